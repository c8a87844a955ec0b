#!/usr/bin/env bash
# Usage: launch.sh MPIRUN RANKS PROGRAM [ARGUMENT...]
# Starts ranks on this host, over shared memory and loopback alone. They do not spin, since they may outnumber the cores.
set -euo pipefail
mpirun=$1 ranks=$2
shift 2

export OMP_WAIT_POLICY=passive
# MPI libraries do not free everything.
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0

if [[ $("$mpirun" --version) = *HYDRA* ]]; then
    export MPIR_CVAR_CH4_NETMOD=ofi FI_PROVIDER=sockets FI_SOCKETS_IFACE=lo MPIR_CVAR_ENABLE_HEAVY_YIELD=1
    exec "$mpirun" -launcher fork -hosts localhost -iface lo -n "$ranks" "$@"
fi
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm=isolated OMPI_MCA_mpi_yield_when_idle=1
if [ "$(id -u)" = 0 ]; then export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1; fi
exec "$mpirun" --host "localhost:$ranks" --bind-to none -n "$ranks" "$@"
