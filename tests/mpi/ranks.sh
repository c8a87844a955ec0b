#!/usr/bin/env bash
# Usage: ranks.sh MPIRUN SAMPLE_SORT BACKEND PAR_INFO
# Several ranks on this host must give what one process gives on the serial backend.
set -euo pipefail
mpirun=$1 program=$2 backend=$3 info=$4

if ! "$info" | grep -E "^$backend +available"; then exit 77; fi

# For Open MPI: shared memory and loopback only, and no spinning, since there may be more ranks than cores.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm=isolated OMPI_MCA_mpi_yield_when_idle=1
if [ "$(id -u)" = 0 ]; then export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1; fi
# MPI libraries do not free everything.
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 PAR_FALLBACK=never

launch() { "$mpirun" --host "localhost:$1" --bind-to none -n "$1" "$program" "${@:2}"; }

check() {
    local one many
    one=$(launch 1 serial "$2")
    many=$(launch "$1" "$backend" "$2")
    printf '1 rank:  %s\n%s ranks: %s\n' "$one" "$1" "$many"
    [[ $one = "$2 keys sorted"* && $many = "$one" ]]
}

check 4 1000003
check 3 2 # a rank with no key
