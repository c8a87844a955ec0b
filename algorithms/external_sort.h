/* Sorting more than the GPU holds. */
#ifndef PAR_EXTERNAL_SORT_H
#define PAR_EXTERNAL_SORT_H

#include "dispatch/node.h"

/* A stable sort of `count` rows of keys and values. It reads all of `from` before it writes any of `to`, which gets the
 * first `wanted` rows, converted. There need be no values, and either output may be NULL. */
typedef struct {
    int64_t count, wanted;
    par_expr *order;
    par_expr *from[2], *to[2];
    par_expr *key; /* if set, the first column is records, there is no second, and this is their par_key_of_records */
} par_external_job;

/* Such a job for arrays in place; and one that stores the first `wanted` keys, and where they were. */
par_external_job par_sorting_in_place(par_expr *order, par_expr *keys, par_expr *values, int64_t n);
par_external_job par_ranking(par_frame *f, par_expr *order, par_expr *keys, int64_t n, par_expr *keys_out,
                             par_expr *positions_out, int64_t wanted);

/* How to compute `keys` from a record wherever it has moved to, or NULL if they depend on anything else. */
par_expr *par_key_of_records(par_frame *f, const par_expr *keys, const par_expr *records);

/* It runs the steps so far. */
void par_sort_externally(par_frame *f, par_external_job job);

/* The same in two halves, for a call that has several. Only the first catches up, and it writes only scratch. */
typedef struct par_sorted_runs par_sorted_runs;
par_sorted_runs *par_sort_runs(par_frame *f, par_external_job job);
void par_combine_runs(par_frame *f, const par_sorted_runs *runs);

#endif
