/* The library's side of each wide case, in plain C. A call names the types of x and y, and of out. */
#ifndef BENCH_WIDE_CALLS_H
#define BENCH_WIDE_CALLS_H

#include <parallel.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Calls in place work on `out`. `index` has n indices or keys, or m + 1 offsets. A grid has m rows or m columns. */
typedef struct {
    const void *x, *y;
    const uint32_t *index;
    void *out, *out2;
    size_t n, m, *count;
    par_backend on;
} wide_arrays;

typedef par_status wide_call(const wide_arrays *);

// clang-format off
#define WIDE_CALLS(X)                                                                                                  \
    X(saxpy, float, float, transform_p(x, n, y, out, par_bind(saxpy, 2), on))                                          \
    X(lighten, uint8_t, uint8_t, transform_p(x, n, out, lighter, on))                                                  \
    X(mix, uint8_t, uint8_t, transform_p(x, n, y, out, par_bind(mixed, (int)m), on))                                   \
    X(luma, colour, uint8_t, transform_p(x, n, out, luma, on))                                                         \
    X(shear, quad, quad, transform_p(x, n, out, sheared, on))                                                          \
    X(from_fields, quad, float, transform_p(par_field(x, x), n, par_field(x, w), out, product, on))                    \
    X(into_field, quad, quad, transform_p(par_field(out, x), n, par_field(out, y), par_field(out, w), product, on))    \
    X(distance, float, float, transform_p(x, n, y, out, distance, on))                                                 \
    X(step, float, float, transform_p(x, n, out, stepped, on))                                                         \
    X(look_up, float, float, transform_p((const uint8_t *)index, n, out, par_bind(entry, par_table(x, 256)), on))      \
    X(sum_bytes, uint8_t, uint64_t, reduce_p(x, n, 0, par_plus, out, on))                                              \
    X(sum_shorts, int16_t, int64_t, reduce_p(x, n, 0, par_plus, out, on))                                              \
    X(sum_doubles, double, double, reduce_p(x, n, 0, par_plus, out, on))                                               \
    X(sum_as_doubles, float, double, reduce_p(x, n, 0, par_plus, out, on))                                             \
    X(largest, float, float, reduce_p(x, n, 0, larger, out, on))                                                       \
    X(summarise, double, summary, transform_reduce_p(x, n, ((summary){0, 99, -99}), joined, summary_of, out, on))      \
    X(sum_gaps, double, double, reduce_p(par_map(squared_gap, x, y), n, 0, par_plus, out, on))                         \
    X(dot, double, double, inner_product_p(x, n, y, 0, out, on))                                                       \
    X(count_small, float, size_t, count_if_p(x, n, is_small, out, on))                                                 \
    X(least_record, long_record, size_t, min_element_p(x, n, by_key, out, on))                                         \
    X(find, int32_t, size_t, find_p(x, n, -1, out, on))                                                                \
    X(mismatch, int32_t, size_t, mismatch_p(x, n, y, out, on))                                                         \
    X(lower_bound, uint32_t, uint32_t, lower_bound_p(x, n, index, n, out, on))                                         \
    X(scan, int64_t, int64_t, inclusive_scan_p(x, n, out, par_plus, on))                                               \
    X(scan_doubles, double, double, inclusive_scan_p(x, n, out, par_plus, on))                                         \
    X(scan_larger, int32_t, int32_t, inclusive_scan_p(x, n, out, larger_int, on))                                      \
    X(scan_composed, long_record, long_record, inclusive_scan_p(x, n, out, composed, on))                              \
    X(keep_small, float, float, copy_if_p(x, n, out, is_small, count, on))                                             \
    X(keep_records, long_record, long_record, copy_if_p(x, n, out, has_odd_key, count, on))                            \
    X(remove_odd, uint32_t, uint32_t, remove_if_p(out, n, is_odd, count, on))                                          \
    X(unique, uint32_t, uint32_t, unique_p(out, n, count, on))                                                         \
    X(reverse, uint32_t, uint32_t, reverse_p(out, n, on))                                                              \
    X(rotate, uint32_t, uint32_t, rotate_p(out, n, n / 5, on))                                                         \
    X(shuffle, uint32_t, uint32_t, shuffle_p(out, n, 1, on))                                                           \
    X(gather, uint32_t, uint32_t, gather_p(index, n, x, n, out, on))                                                   \
    X(gather_records, long_record, long_record, gather_p(index, n, x, n, out, on))                                     \
    X(scatter, uint32_t, uint32_t, scatter_p(x, n, index, out, n, on))                                                 \
    X(scatter_records, long_record, long_record, scatter_p(x, n, index, out, n, on))                                   \
    X(sort_words, uint64_t, uint64_t, sort_p(out, n, on))                                                              \
    X(sort_doubles, double, double, sort_p(out, n, on))                                                                \
    X(sort_short_records, short_record, short_record, sort_p(out, n, by_short_key, on))                                \
    X(sort_records, long_record, long_record, sort_p(out, n, by_key, on))                                              \
    X(sort_on_key, long_record, long_record, sort_on_p(out, n, par_field(out, key), on))                               \
    X(merge, uint64_t, uint64_t, merge_p(x, n / 2, y, n / 2, out, on))                                                 \
    X(intersect, uint64_t, uint64_t, set_intersection_p(x, n / 2, y, n / 2, out, count, on))                           \
    X(unite, uint64_t, uint64_t, set_union_p(x, n / 2, y, n / 2, out, count, on))                                      \
    X(sum_segments, float, float, segmented_reduce_p(x, n, index, m, out, 0, par_plus, on))                            \
    X(sort_segments, uint32_t, uint32_t, segmented_sort_p(out, n, index, m, on))                                       \
    X(histogram, float, uint32_t, histogram_p(x, n, 0, 1, out, m, on))                                                 \
    X(scan_by_key, uint32_t, uint32_t, inclusive_scan_by_key_p(index, n, x, out, par_plus, on))                        \
    X(reduce_by_key, uint32_t, uint32_t, reduce_by_key_p(index, n, x, out2, out, par_plus, count, on))                 \
    X(sort_bytes, uint8_t, uint8_t, sort_p(out, n, on))                                                                \
    X(sort_by_key, uint32_t, uint32_t, sort_by_key_p(out, n, out2, on))                                                \
    X(row_sums, float, float, reduce_along_p(x, par_shape(n / m, m), par_x, out, 0, par_plus, on))                     \
    X(column_sums, float, float, reduce_along_p(x, par_shape(m, n / m), par_y, out, 0, par_plus, on))                  \
    X(row_scans, float, float, inclusive_scan_along_p(x, par_shape(n / m, m), par_x, out, par_plus, on))               \
    X(transpose, float, float, copy_p(par_strides(x, m, 1), par_shape(n / m, m), out, on))                             \
    X(cross_sums, float, float, stencil_p(x, m, n / m, out, 1, PAR_EDGE_CLAMP, cross_sum, on))                         \
    X(turn_columns, float, float, transform_p(par_zip(x, y), n, par_zip(out, out2), turned, on))                       \
    X(keep_columns, float, float, copy_if_p(par_zip(x, y), n, par_zip(out, out2), is_low, count, on))                  \
    X(sum_groups, float, float, fill_p(out, m, 0, on) | scatter_reduce_p(x, n, index, out, m, par_plus, on))           \
    X(top_k, uint32_t, uint32_t, top_k_p(x, n, m, out, par_discard, par_less, on))
// clang-format on

#define WIDE_DECLARE(name, ...) wide_call wide_##name;
WIDE_CALLS(WIDE_DECLARE)

/* waves.c has these, of floats: the library under PAR_FAST_MATH, and a loop under -ffast-math. */
wide_call wide_waves, wide_waves_by_loop;

#ifdef __cplusplus
}
#endif

#endif
