/* The library's side of the benchmarks on groups, in plain C. */
#ifndef BENCH_GROUP_CALLS_H
#define BENCH_GROUP_CALLS_H

#include <parallel.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GROUP_CALLS(T)                                                                                            \
    par_status sum_by_key_##T(const T *x, size_t n, const uint32_t *keys, T *sums, size_t slots, par_backend on); \
    par_status sum_##T(const T *x, size_t n, T *sum, par_backend on);                                             \
    par_status largest_##T(const T *x, size_t n, size_t k, T *values, uint32_t *positions, par_backend on);

GROUP_CALLS(float)
GROUP_CALLS(double)
GROUP_CALLS(int32_t)

/* The sums by a user's function, and on a queue that makes them repeat. */
par_status sum_by_key_with_function(const float *x, size_t n, const uint32_t *keys, float *sums, size_t slots,
                                    par_backend on);
par_status sum_by_key_repeatably(const float *x, size_t n, const uint32_t *keys, float *sums, size_t slots,
                                 par_backend on);

#ifdef __cplusplus
}
#endif

#endif
