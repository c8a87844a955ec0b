#ifndef PAR_ALGORITHMS_REDUCE_H
#define PAR_ALGORITHMS_REDUCE_H

#include "dispatch/arguments/argument.h"

/* Adds the step that counts the elements for which `test` holds. */
void par_count_where(par_frame *f, int64_t n, par_expr *test, par_expr *result);

/* The search for a range's first smallest element, or with `largest` for its first largest. */
par_extreme_job par_extreme_of(par_frame *f, par_sequence in, const par_arg *less, bool largest);

#endif
