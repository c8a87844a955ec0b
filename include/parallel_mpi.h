/* libparallel-mpi: the same calls on a range that is spread over MPI ranks.
 *
 *     par_queue *all;
 *     par_mpi_queue_create(&all, MPI_COMM_WORLD, .backend = USING_CUDA);
 *     sort_p(mine, n, all);
 *     par_queue_destroy(all);
 *
 * Every rank makes the same calls on the queue, from one thread at a time. Each passes its own part, of any length, and
 * the range is those parts in rank order. A shape is split along its last axis. Results are those of one process on the
 * whole range, and an error on one rank is returned on all. */
#ifndef PARALLEL_MPI_H
#define PARALLEL_MPI_H

#include <mpi.h>
#include <parallel.h>

/* par_mpi_queue_create(&queue, comm, options...) takes the options of par_queue_create, but for .async and .repeatable.
 * By default, the ranks of a host take its GPUs in turn and share its cores. MPI_THREAD_FUNNELED is enough. All ranks
 * of `comm` create the queue together, and destroy it together before MPI_Finalize. */
#define par_mpi_queue_create(...) PAR_MPI_QUEUE_CREATE_(__VA_ARGS__, .end_ = 0)

#define PAR_MPI_QUEUE_CREATE_(queue, comm, ...)                            \
    __extension__({                                                        \
        par_queue_options par_options_;                                    \
        __builtin_memset(&par_options_, 0, sizeof par_options_);           \
        par_options_.device = -1;                                          \
        PAR_EACH_(PAR_COUNT_(__VA_ARGS__), PAR_QUEUE_OPTION_, __VA_ARGS__) \
        par_call_mpi_queue_create(PAR_HERE_, queue, comm, &par_options_);  \
    })

#ifdef __cplusplus
extern "C" {
#endif

PAR_API_ int par_call_mpi_queue_create(par_site, par_queue **, MPI_Comm, const par_queue_options *);

#ifdef __cplusplus
}
#endif

#endif
