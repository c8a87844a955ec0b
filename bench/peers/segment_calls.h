/* The library's side of the benchmarks on segments. */
#ifndef BENCH_SEGMENT_CALLS_H
#define BENCH_SEGMENT_CALLS_H

#include <parallel.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    size_t count, elements;
    const int *offsets;
} segment_list;

#define DECLARE_SEGMENT_CALLS(T)                                                                                     \
    par_status sum_segments_##T(segment_list s, const T *x, T *sums, par_backend backend);                           \
    par_status multiply_sparse_##T(segment_list rows, const T *value, const int *column, const T *x, size_t columns, \
                                   T *y, par_backend backend);                                                       \
    par_status repeat_by_segment_##T(segment_list s, const T *x, T *out, par_backend backend);

DECLARE_SEGMENT_CALLS(float)
DECLARE_SEGMENT_CALLS(double)

par_status number_segments(segment_list s, int *out, par_backend backend);
par_status copy_offsets(const int *from, size_t count, int *to, par_backend backend);

#ifdef __cplusplus
}
#endif

#endif
