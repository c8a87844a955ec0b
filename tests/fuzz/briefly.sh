#!/bin/sh
# briefly.sh TARGET SEEDS: a short, repeatable run that adds nothing to the seeds.
set -eu
found=$(mktemp -d)
trap 'rm -r "$found"' EXIT
"$1" -seed=1 -runs=10000 "$found" "$2"
