#!/usr/bin/env bash
# Usage: examples.sh MPIRUN EXAMPLE_FOLDER
# The examples must print on several ranks what they print in one process.
set -euo pipefail
mpirun=$1 folder=$2

launch() { "$(dirname "$0")/launch.sh" "$mpirun" "$1" "$folder/$2" "${@:3}" | grep -v '^ran on'; }

same() {
    printf '%s\n%s\n' "$1" "$2"
    [[ -n $1 && $1 = "$2" ]]
}

same "$(launch 1 sample_sort serial 100003)" "$(launch 3 sample_sort multi_core 100003)"
same "$("$folder/heat" serial 5 | grep -v '^ran on')" "$(launch 3 heat_mpi serial 5)"
