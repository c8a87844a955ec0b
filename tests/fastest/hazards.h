#ifndef TESTS_FASTEST_HAZARDS_H
#define TESTS_FASTEST_HAZARDS_H

#include <parallel.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Checks that a function's or an object's hazard has those words, or that it has none if they are NULL, and that a
 * snapshot of it stands for the same code. */
void check_hazard(par_arg functor, const char *words);

void check_cxx_hazards(void);

#ifdef __cplusplus
}
#endif

#endif
