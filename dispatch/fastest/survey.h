/* What USING_FASTEST reads from a call's arguments, once the body has checked them. */
#ifndef PAR_FASTEST_SURVEY_H
#define PAR_FASTEST_SURVEY_H

#include "dispatch/frame.h"

/* A hash, never 0, that is equal for calls which should cost about the same: those from one place in the program, with
 * the same functors, types, sort of memory and threads, and of a similar size. Nothing but speed depends on it. */
uint64_t par_kind_of_call(const par_frame *f, par_load load);

/* NULL, or why one of the call's functions must stay on the CPU. *name is then that function's. */
const char *par_hazard_in_call(const par_frame *f, const char **name);

#endif
