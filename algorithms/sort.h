#ifndef PAR_SORT_H
#define PAR_SORT_H

#include "dispatch/node.h"

/* Sorts job.count elements of any type and layout in place, by job.order. `values` move with them, unless NULL. */
void par_sort_array(par_frame *f, par_sort_job job, par_expr *keys, par_expr *values);

/* Sorts `records` in place by `keys`, which are read first. */
void par_sort_records(par_frame *f, par_sort_job job, par_expr *keys, par_expr *records);

/* The most bytes for each element that either asks for on the GPU, all told, once the arrays are dense and there. */
int64_t par_scratch_to_sort(par_frame *f, par_expr *order, const par_expr *keys, const par_expr *values);

/* Whether a sort of n rows must leave that to external_sort.h. The second column may be NULL. */
bool par_sort_is_external(par_frame *f, const par_expr *first, const par_expr *second, int64_t n);

/* Fills the ready words `indices` with the order of `keys`, which stay as they are. */
void par_sort_indices(par_frame *f, par_sort_job job, par_expr *keys, par_expr *indices);

#endif
