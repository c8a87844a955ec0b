/* Plain loops, built for the host's processor with no contraction. */
#ifndef BENCH_LOOPS_H
#define BENCH_LOOPS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void loop_saxpy(float a, const float *x, float *y, size_t n);
void loop_polynomial(const float *x, float *out, size_t n);

#ifdef __cplusplus
}
#endif

#endif
