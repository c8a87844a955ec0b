#ifndef PAR_SORT_H
#define PAR_SORT_H

#include "dispatch/node.h"

/* Sorts job.count elements of any type and layout in place, by job.order. `values` move with them, unless NULL. */
void par_sort_array(par_frame *f, par_sort_job job, par_expr *keys, par_expr *values);

/* Fills the ready words `indices` with the order of `keys`, which stay as they are. */
void par_sort_indices(par_frame *f, par_sort_job job, par_expr *keys, par_expr *indices);

#endif
