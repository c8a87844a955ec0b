/* What merges, set operations and the merge sort share. */
#ifndef PAR_CUDA_MERGE_H
#define PAR_CUDA_MERGE_H

#include "backend_cuda/kernels/merge_plan.h"
#include "backend_cuda/runtime/launch.h"

typedef struct {
    par_type key_type;
    unsigned value_size; /* or 0 */
    const par_expr *order, *records;
    par_merge_plan plan;
    /* The functions below set the rest. */
    int threads, items;
    int64_t tiles;
    par_cut *cuts;
    par_kernel find_cuts, merge_pass, restore;
} par_merger;

/* A plan for one pair of runs. */
par_merge_plan par_plan_pair(const int64_t count[2], const void *const keys[2], void *keys_out);

void par_shape_tiles(par_merger *m);

/* An instance of the kernel `name` for the merger's types and order. */
par_status par_load_merging(par_call *call, const par_merger *m, par_kernel *k, const char *name, int threads,
                            const char *header);

/* Where there are many tiles, a kernel of its own finds their cuts. Otherwise these do nothing. */
par_status par_prepare_cuts(par_call *call, par_merger *m);
par_status par_find_cuts(par_call *call, par_merger *m);

/* Gets all that passes need, cuts included. The caller clears the flag. par_end_passes follows the last. */
par_status par_prepare_passes(par_call *call, par_merger *m);
par_status par_run_pass(par_call *call, par_merger *m);
par_status par_end_passes(par_call *call, par_merger *m);

#endif
