#include "segment_calls.h"

#define DEFINE_SEGMENT_CALLS(T)                                                                                      \
    par_status sum_segments_##T(segment_list s, const T *x, T *sums, par_backend backend) {                          \
        return segmented_reduce_p(x, s.elements, s.offsets, s.count, sums, 0, par_plus, backend);                    \
    }                                                                                                                \
    par_status multiply_sparse_##T(segment_list rows, const T *value, const int *column, const T *x, size_t columns, \
                                   T *y, par_backend backend) {                                                      \
        return segmented_reduce_p(par_map(par_multiplies, value, par_gather(x, columns, column)), rows.elements,     \
                                  rows.offsets, rows.count, y, 0, par_plus, backend);                                \
    }                                                                                                                \
    par_status repeat_by_segment_##T(segment_list s, const T *x, T *out, par_backend backend) {                      \
        return copy_p(par_gather(x, s.count, par_segment(s.offsets, s.count)), s.elements, out, backend);            \
    }

DEFINE_SEGMENT_CALLS(float)
DEFINE_SEGMENT_CALLS(double)

par_status number_segments(segment_list s, int *out, par_backend backend) {
    return copy_p(par_segment(s.offsets, s.count), s.elements, out, backend);
}

par_status copy_offsets(const int *from, size_t count, int *to, par_backend backend) {
    return copy_p(from, count, to, backend);
}
