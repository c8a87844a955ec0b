#ifndef PAR_REDUCE_H
#define PAR_REDUCE_H

#include "dispatch/arguments/argument.h"

/* The search for a range's first smallest element, or with `largest` for its first largest. */
par_extreme_job par_extreme_of(par_frame *f, par_sequence in, const par_arg *less, bool largest);

#endif
