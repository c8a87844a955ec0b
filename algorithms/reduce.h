#ifndef PAR_ALGORITHMS_REDUCE_H
#define PAR_ALGORITHMS_REDUCE_H

#include "dispatch/primitive.h"

/* Adds the step that counts the elements for which `test` holds. */
void par_count_where(par_frame *f, int64_t n, par_expr *test, par_expr *result);

#endif
