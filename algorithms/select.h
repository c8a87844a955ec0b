#ifndef PAR_SELECT_H
#define PAR_SELECT_H

#include "dispatch/arguments/argument.h"

/* Copies the n elements of x that pass `test`, which gets each as operand 0, to `out`, which may be NULL. */
par_select_job par_selection(par_frame *f, int64_t n, par_expr *x, par_expr *out, par_expr *test);

/* The same for the first element of each run. */
par_select_job par_selection_of_heads(par_frame *f, par_sequence in, par_expr *out, const par_arg *eq);

/* Adds such a job, whose `out` is a growing output of the caller's, and gives the right answer wherever that ends. */
void par_select_to(par_frame *f, par_select_job job, par_expr *out, par_expr *result);

#endif
