/* The backends' primitives as the algorithms use them: on arrays and results in any memory, and on empty ranges too.
 * A result is an array of one element, or NULL. */
#ifndef PAR_PRIMITIVE_H
#define PAR_PRIMITIVE_H

#include "dispatch/node.h"

void par_run_map(par_frame *f, par_map_job job);
void par_run_stencil(par_frame *f, par_stencil_job job);
void par_run_reduce(par_frame *f, par_reduce_job job, par_expr *result);
void par_run_extreme(par_frame *f, par_extreme_job job, par_expr *index);
int64_t par_run_find(par_frame *f, par_range range, par_expr *test);
void par_run_histogram(par_frame *f, par_histogram_job job);
void par_run_scan(par_frame *f, par_scan_job job, par_expr *runs);
void par_run_select(par_frame *f, par_select_job job, par_expr *count);

/* The keys and values of these must be within the backend's reach. */
void par_run_sort(par_frame *f, par_sort_job job);
void par_run_merge(par_frame *f, par_merge_job job);
int64_t par_run_set(par_frame *f, par_set_job job);

/* out[i] = value[i], converted, for i < n. `out` may be NULL. */
void par_assign(par_frame *f, par_expr *out, par_expr *value, int64_t n);

#endif
