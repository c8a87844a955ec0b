/* The backends' primitives as the algorithms use them: on arrays and results in any memory, and on empty ranges too.
 * Each par_add_* prepares its job and adds it to the call's steps. It has not run when the function returns. */
#ifndef PAR_PRIMITIVE_H
#define PAR_PRIMITIVE_H

#include "dispatch/node.h"

/* A job's list of stores: PAR_STORES(f, {out, value}, ...) */
#define PAR_STORES(f, ...) \
    par_new_stores(f, sizeof((par_store[]){__VA_ARGS__}) / sizeof(par_store), (par_store[]){__VA_ARGS__})

static inline par_stores par_new_stores(par_frame *f, int count, const par_store *store) {
    par_stores stores = {count, par_new(f, (size_t)count * sizeof *store, alignof(par_store))};
    for (int k = 0; k < count; k++) stores.store[k] = store[k];
    return stores;
}

void par_add_map(par_frame *f, par_range range, par_stores stores);
void par_add_reduce(par_frame *f, par_reduce_job job, par_expr *result);
void par_add_extreme(par_frame *f, par_extreme_job given, par_expr *index);
/* The same for two searches of one range, which the CPU reads once for both. */
void par_add_two_extremes(par_frame *f, par_extreme_job given[2], par_expr *index[2]);
/* The totals are within the backend's reach. With `checked`, a slot out of range raises the call's flag. */
void par_add_scatter(par_frame *f, par_scatter_job given, bool checked);
void par_add_scan(par_frame *f, par_scan_job given, par_expr *runs);
void par_add_select(par_frame *f, par_select_job given, par_expr *count);

/* The arrays of these are dense, and within the backend's reach. Values may be NULL. */
void par_add_sort(par_frame *f, par_sort_job given, const par_expr *keys, const par_expr *values);
void par_add_merge(par_frame *f, par_merge_job given, const par_expr *keys_out, const par_expr *values_out);
void par_add_set(par_frame *f, par_set_job given, const par_expr *out, par_expr *kept);

/* out[i] = value[i], converted, for i < n. `out` may be NULL. */
void par_assign(par_frame *f, par_expr *out, par_expr *value, int64_t n);

/* The same through scratch, a piece at a time, for a value that reads `out` on one side of i: the side that the pieces
 * reach last. */
void par_assign_by_pieces(par_frame *f, par_expr *out, par_expr *value, par_range range, bool backwards);

/* Copies the first elements of `from` to one end of `to`, which has n: to the front, as many as *kept says when the
 * step runs, or with `rest` those that fill the places after them. Both are arrays, or zips of the same arrays. */
void par_add_counted_copy(par_frame *f, par_expr *to, par_expr *from, int64_t n, const int64_t *kept, bool rest);

/* These run the steps so far, and then their own job, and return its answer. */
int64_t par_find_now(par_frame *f, par_range range, par_expr *test);
int64_t par_select_now(par_frame *f, par_select_job job);
int64_t par_sift_now(par_frame *f, par_sift_job job); /* whose value is never streamed */

#endif
