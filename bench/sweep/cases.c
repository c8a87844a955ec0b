/* The cases for the type ELEMENT, whose short name is ELEMENT_NAME. */
#include "case.h"

#include <complex.h>
#include <string.h>

#define PASTE(a, b) a##b
#define NAMED(prefix, name) PASTE(prefix, name)
#define TEXT(name) #name
#define TEXT_OF(name) TEXT(name)

#define IS_REAL ((T)0.5 != 0)
#define HALF (IS_REAL ? (T)0.5 : (T)-1 / 2)

PAR_CODE(
    typedef ELEMENT T;
    typedef struct { T first, second; } pair;

    static T level(uint64_t i, uint64_t seed) { return (T)(par_random_bits(i, seed) % 256); }
);

PAR_FUNCTION(T, any, (uint64_t i, uint64_t seed), {
    if (IS_REAL) return (T)par_random_uniform(i, seed);
    return (T)par_random_bits(i, seed);
});
PAR_FUNCTION(T, below, (uint64_t i, uint64_t seed, uint64_t bound), { return (T)(par_random_bits(i, seed) % bound); });
PAR_FUNCTION(T, step, (uint64_t i, uint64_t seed), { return level(i + 1, seed) - level(i, seed); });
PAR_FUNCTION(T, sign, (uint64_t i, uint64_t seed), { return par_random_bits(i, seed) & 1 ? (T)1 : (T)-1; });
PAR_FUNCTION(uint32_t, slot, (uint64_t i, uint64_t seed, uint64_t slots), { return (uint32_t)(par_random_bits(i, seed) % slots); });
PAR_FUNCTION(uint32_t, offset, (uint64_t i, uint64_t segments, uint64_t n), {
    if (i == segments) return (uint32_t)n;
    return i ? (uint32_t)(par_random_bits(i, 0) % n) : 0;
});

PAR_FUNCTION(T, saxpy, (T x, T y, T a), { return a * x + y; });
PAR_FUNCTION(T, box_sum, (const T *at, ptrdiff_t row), {
    const T *up = at - row, *down = at + row;
    return up[-1] + up[0] + up[1] + at[-1] + at[0] + at[1] + down[-1] + down[0] + down[1];
});
PAR_FUNCTION(void, mirror, (size_t x, size_t y, T *to, const T *from, size_t width), { to[y * width + x] = from[y * width + width - 1 - x];
});
PAR_FUNCTION(bool, is_low, (T x), { return x < HALF; });
PAR_FUNCTION(bool, starts_low, (pair p), { return p.first < HALF; });
PAR_FUNCTION(bool, before, (T a, T b), { return a < b; });

static par_status generate_indices(uint32_t *x, const bench_data *shape, array_content content, uint64_t seed) {
    size_t n = content == OFFSETS ? shape->segments + 1 : shape->n;
    if (content == SLOTS) return generate_p(x, n, par_bind(slot, seed, BINS < n ? BINS : n), USING_AUTO);
    par_status status = content == OFFSETS ? generate_p(x, n, par_bind(offset, shape->segments, shape->n), USING_AUTO)
                                           : iota_p(x, n, 0, USING_AUTO);
    if (status != PAR_OK) return status;
    return content == OFFSETS ? sort_p(x, n, USING_AUTO) : shuffle_p(x, n, seed, USING_AUTO);
}

static par_status generate(void *host_array, const bench_data *shape, array_content content, uint64_t seed) {
    if (content == PERMUTATION || content == OFFSETS || content == SLOTS)
        return generate_indices(host_array, shape, content, seed);
    T *x = host_array;
    if (content == SIGNS) return generate_p(x, shape->n, par_bind(sign, seed), USING_AUTO);
    size_t n = shape->n, bound = content == LEVELS ? BINS : n / 16 + 1;
    par_status status = content == LEVELS || content == RUNS
                            ? generate_p(x, n, par_bind(below, seed, bound), USING_AUTO)
                            : generate_p(x, n, par_bind(content == STEPS ? step : any, seed), USING_AUTO);
    if (status != PAR_OK || (content != SORTED && content != RUNS && content != HALVES)) return status;
    size_t split = content == HALVES ? n / 2 : 0;
    status = sort_p(x, split, USING_AUTO);
    return status != PAR_OK ? status : sort_p(x + split, n - split, USING_AUTO);
}

/* A case is a call on the arrays x, y, index and out, and then a check. There x, y and index are the inputs as they
 * were, and new_x, new_y, new_index and out are what the call left. */
#define CASE(name, call, ...)                                                                                    \
    static par_status run_##name(bench_data *data, par_backend backend) {                                        \
        __attribute__((unused)) T *x = data->arrays[FIRST], *y = data->arrays[SECOND], *out = data->arrays[OUT], \
                                  *value = (T *)data->value;                                                     \
        __attribute__((unused)) uint32_t *index = data->arrays[INDEX];                                           \
        __attribute__((unused)) size_t n = data->n, *count = &data->count;                                       \
        return call;                                                                                             \
    }                                                                                                            \
    static bool check_##name(const bench_data *data, const bench_data *after) {                                  \
        __attribute__((unused)) const T *x = data->arrays[FIRST], *y = data->arrays[SECOND],                     \
                                        *new_x = after->arrays[FIRST], *new_y = after->arrays[SECOND],           \
                                        *out = after->arrays[OUT], *value = (const T *)after->value;             \
        __attribute__((unused)) const uint32_t *index = data->arrays[INDEX], *new_index = after->arrays[INDEX];  \
        __attribute__((unused)) size_t n = data->n, count = after->count;                                        \
        __VA_ARGS__                                                                                              \
        return true;                                                                                             \
    }

#define EXPECT(condition)               \
    do {                                \
        if (!(condition)) return false; \
    } while (0)
#define FOR_ALL(i, n) for (size_t i = 0; i < (n); i++)

static uint64_t hash(T x) {
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof x);
    bits = (bits + 1) * 0x9E3779B97F4A7C15U;
    return (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9U >> 7;
}

static bool same_elements(const T *a, const T *b, size_t n) {
    uint64_t difference = 0;
    FOR_ALL(i, n) difference += hash(a[i]) - hash(b[i]);
    return difference == 0;
}

static bool same_pairs(const T *a, const T *b, const T *new_a, const T *new_b, size_t n) {
    uint64_t difference = 0;
    FOR_ALL(i, n) difference += hash(a[i]) * (hash(b[i]) >> 9) - hash(new_a[i]) * (hash(new_b[i]) >> 9);
    return difference == 0;
}

static bool is_sorted_copy(const T *sorted, const T *x, size_t n) {
    for (size_t i = 1; i < n; i++) EXPECT(sorted[i - 1] <= sorted[i]);
    return same_elements(sorted, x, n);
}

static T sum_of(const T *x, size_t n) {
    T sum = 0;
    FOR_ALL(i, n) sum += x[i];
    return sum;
}

static T clamped_box_sum(const T *x, size_t width, size_t height, size_t row, size_t column) {
    size_t rows[] = {row - (row > 0), row, row + (row + 1 < height)};
    size_t columns[] = {column - (column > 0), column, column + (column + 1 < width)};
    T sum = 0;
    FOR_ALL(i, 3) FOR_ALL(j, 3) sum += x[rows[i] * width + columns[j]];
    return sum;
}

// clang-format off

CASE(copy, copy_p(x, n, out, backend),
     FOR_ALL(i, n) EXPECT(out[i] == x[i]);)
CASE(fill, fill_p(out, n, 4, backend),
     FOR_ALL(i, n) EXPECT(out[i] == 4);)
CASE(saxpy, transform_p(x, n, y, out, par_bind(saxpy, 2), backend),
     FOR_ALL(i, n) EXPECT(out[i] == 2 * x[i] + y[i]);)
CASE(stencil, stencil_p(x, n / data->height, data->height, out, 1, PAR_EDGE_CLAMP, box_sum, backend),
     size_t height = data->height, width = n / height;
     FOR_ALL(i, height) FOR_ALL(j, width) EXPECT(out[i * width + j] == clamped_box_sum(x, width, height, i, j));)

CASE(gather, gather_p(index, n, x, n, out, backend),
     FOR_ALL(i, n) EXPECT(out[i] == x[index[i]]);)
CASE(scatter, scatter_p(x, n, index, out, n, backend),
     FOR_ALL(i, n) EXPECT(out[index[i]] == x[i]);)
CASE(scatter_reduce, scatter_reduce_p(y, n, index, x, BINS < n ? BINS : n, par_plus, backend),
     T sums[BINS] = {0};
     FOR_ALL(i, n) sums[index[i]] += y[i];
     FOR_ALL(i, BINS < n ? BINS : n) EXPECT(new_x[i] == x[i] + sums[i]);)
CASE(reverse, reverse_p(x, n, backend),
     FOR_ALL(i, n) EXPECT(new_x[i] == x[n - 1 - i]);)
CASE(shuffle, shuffle_p(x, n, 1, backend),
     EXPECT(same_elements(new_x, x, n) && (n < 16 || memcmp(new_x, x, n * sizeof *x) != 0));)

CASE(sum, reduce_p(x, n, 0, par_plus, value, backend),
     EXPECT(*value == sum_of(x, n));)
CASE(count_if, count_if_p(x, n, is_low, count, backend),
     FOR_ALL(i, n) count -= x[i] < HALF;
     EXPECT(count == 0);)
CASE(min_element, min_element_p(x, n, count, backend),
     EXPECT(count < n);
     FOR_ALL(i, n) EXPECT(i < count ? x[i] > x[count] : x[i] >= x[count]);)
CASE(histogram, histogram_p(x, n, 0, BINS, index, BINS, backend),
     uint32_t counts[BINS] = {0};
     FOR_ALL(i, n) counts[(size_t)x[i]]++;
     FOR_ALL(i, BINS) EXPECT(new_index[i] == counts[i]);)

CASE(find, find_p(x, n, BINS, count, backend),
     EXPECT(count == n);)
CASE(is_sorted_until, is_sorted_until_p(x, n, count, backend),
     EXPECT(count == n);)
CASE(lower_bound, lower_bound_p(x, n, y, n, index, backend),
     FOR_ALL(i, n) {
         size_t at = new_index[i];
         EXPECT(at <= n && (at == 0 || x[at - 1] < y[i]) && (at == n || x[at] >= y[i]));
     })

CASE(inclusive_scan, inclusive_scan_p(x, n, out, par_plus, backend),
     FOR_ALL(i, n) EXPECT(out[i] == (i ? out[i - 1] : 0) + x[i]);)
CASE(exclusive_scan, exclusive_scan_p(x, n, out, 0, par_plus, backend),
     FOR_ALL(i, n) EXPECT(out[i] == (i ? out[i - 1] + x[i - 1] : 0));)

CASE(copy_if, copy_if_p(x, n, out, is_low, count, backend),
     size_t kept = 0, wrong = 0;
     FOR_ALL(i, n) wrong += (x[i] < HALF) & (out[kept] != x[i]), kept += x[i] < HALF;
     EXPECT(count == kept && !wrong);)
CASE(unique_copy, unique_copy_p(x, n, out, count, backend),
     size_t kept = 0;
     FOR_ALL(i, n) if (i == 0 || x[i] != x[i - 1]) EXPECT(out[kept++] == x[i]);
     EXPECT(count == kept);)
CASE(partition, partition_p(x, n, is_low, count, backend),
     size_t next[] = {count, 0};
     FOR_ALL(i, n) EXPECT(next[x[i] < HALF] < n && new_x[next[x[i] < HALF]++] == x[i]);
     EXPECT(next[1] == count);)

CASE(sort, sort_p(x, n, backend),
     EXPECT(is_sorted_copy(new_x, x, n));)
CASE(sort_comparator, sort_p(x, n, before, backend),
     EXPECT(is_sorted_copy(new_x, x, n));)
CASE(sort_by_key, sort_by_key_p(x, n, y, backend),
     EXPECT(same_pairs(x, y, new_x, new_y, n) && is_sorted_copy(new_x, x, n));)
CASE(nth_element, nth_element_p(x, n, n / 2, backend),
     FOR_ALL(i, n) EXPECT(i < n / 2 ? new_x[i] <= new_x[n / 2] : new_x[i] >= new_x[n / 2]);
     EXPECT(same_elements(new_x, x, n));)
CASE(top_k, top_k_p(x, n, BINS < n ? BINS : n, out, index, par_less, backend),
     size_t k = BINS < n ? BINS : n, last = new_index[k - 1], leaders = 0;
     FOR_ALL(i, k) EXPECT(new_index[i] < n && out[i] == x[new_index[i]]);
     FOR_ALL(i, k - 1) EXPECT(out[i] < out[i + 1] || (out[i] == out[i + 1] && new_index[i] < new_index[i + 1]));
     FOR_ALL(i, n) leaders += x[i] < x[last] || (x[i] == x[last] && i <= last);
     EXPECT(leaders == k);)

CASE(merge, merge_p(x, n / 2, x + n / 2, n - n / 2, out, backend),
     EXPECT(is_sorted_copy(out, x, n));)
CASE(set_union, set_union_p(x, n / 2, x + n / 2, n - n / 2, out, count, backend),
     size_t i = 0, j = n / 2, kept = 0;
     while (i < n / 2 || j < n) {
         bool left = j == n || (i < n / 2 && x[i] <= x[j]), right = i == n / 2 || (j < n && x[j] <= x[i]);
         EXPECT(out[kept++] == x[left ? i : j]);
         i += left, j += right;
     }
     EXPECT(count == kept);)

CASE(reduce_by_key, reduce_by_key_p(x, n, y, par_discard, out, par_plus, count, backend),
     size_t runs = 0, start = 0;
     FOR_ALL(i, n) if (i + 1 == n || x[i + 1] != x[i]) {
         EXPECT(out[runs++] == sum_of(y + start, i + 1 - start));
         start = i + 1;
     }
     EXPECT(count == runs);)
CASE(inclusive_scan_by_key, inclusive_scan_by_key_p(x, n, y, out, par_plus, backend),
     FOR_ALL(i, n) EXPECT(out[i] == (i && x[i] == x[i - 1] ? out[i - 1] : 0) + y[i]);)

CASE(segmented_reduce, segmented_reduce_p(x, n, index, data->segments, out, 0, par_plus, backend),
     FOR_ALL(s, data->segments) EXPECT(out[s] == sum_of(x + index[s], index[s + 1] - index[s]));)
CASE(segment, copy_p(par_gather(x, data->segments, par_segment(index, data->segments)), n, out, backend),
     FOR_ALL(s, data->segments) FOR_ALL(k, index[s + 1] - index[s]) EXPECT(out[index[s] + k] == x[s]);)
CASE(segmented_sort, segmented_sort_p(x, n, index, data->segments, backend),
     FOR_ALL(s, data->segments) EXPECT(is_sorted_copy(new_x + index[s], x + index[s], index[s + 1] - index[s]));)

CASE(scan_from, inclusive_scan_p(x, n, out, par_plus, 7, backend),
     FOR_ALL(i, n) EXPECT(out[i] == (i ? out[i - 1] : 7) + x[i]);)
CASE(gather_sum, reduce_p(par_gather(x, n, index), n, 0, par_plus, value, backend),
     EXPECT(*value == sum_of(x, n));)
CASE(zip_partition, partition_p(par_zip(x, y), n, starts_low, count, backend),
     size_t next[] = {count, 0};
     FOR_ALL(i, n) {
         size_t at = next[x[i] < HALF]++;
         EXPECT(at < n && new_x[at] == x[i] && new_y[at] == y[i]);
     }
     EXPECT(next[1] == count);)
CASE(zip_sort, sort_p(par_zip(x, y), n, backend),
     FOR_ALL(i, n - 1) EXPECT(new_x[i] < new_x[i + 1] || new_y[i] <= new_y[i + 1]);
     EXPECT(same_pairs(x, y, new_x, new_y, n) && is_sorted_copy(new_x, x, n));)
CASE(complex_square, transform_p(par_map(par_plus, x, 1 + I), n, out, par_square, backend),
     FOR_ALL(i, n) EXPECT(out[i] == x[i] * (x[i] + 2));)
#ifdef __FLT16_MAX__
CASE(to_halves, copy_p(x, n, (_Float16 *)index, backend),
     FOR_ALL(i, n) EXPECT((T)((const _Float16 *)new_index)[i] == x[i]);)
#endif

#define MATRIX par_shape(n / data->height, data->height)
#define SIDES size_t height = data->height, width = n / height

CASE(transpose, copy_p(par_strides(x, n / data->height, 1), par_shape(data->height, n / data->height), out, backend),
     SIDES;
     FOR_ALL(i, height) FOR_ALL(j, width) EXPECT(out[j * height + i] == x[i * width + j]);)
CASE(loop_nest, for_each_index_p(MATRIX, par_bind(mirror, par_table(out, n), par_table(x, n), n / data->height), backend),
     SIDES;
     FOR_ALL(i, height) FOR_ALL(j, width) EXPECT(out[i * width + j] == x[i * width + width - 1 - j]);)
CASE(around_reduce, reduce_p(par_map(box_sum, par_around(x, 1, PAR_EDGE_CLAMP), par_row), MATRIX, 0, par_max, value, backend),
     SIDES;
     T most = 0;
     FOR_ALL(i, height) FOR_ALL(j, width) {
         T sum = clamped_box_sum(x, width, height, i, j);
         if (sum > most) most = sum;
     }
     EXPECT(*value == most);)
CASE(row_totals, reduce_along_p(x, MATRIX, par_x, out, 0, par_plus, backend),
     SIDES;
     FOR_ALL(i, height) EXPECT(out[i] == sum_of(x + i * width, width));)
CASE(column_totals, reduce_along_p(x, MATRIX, par_y, out, 0, par_plus, backend),
     SIDES;
     FOR_ALL(j, width) {
         T sum = 0;
         FOR_ALL(i, height) sum += x[i * width + j];
         EXPECT(out[j] == sum);
     })
CASE(row_minima, min_element_along_p(x, MATRIX, par_x, index, backend),
     SIDES;
     FOR_ALL(i, height) {
         const T *row = x + i * width;
         size_t at = new_index[i];
         EXPECT(at < width);
         FOR_ALL(j, width) EXPECT(j < at ? row[j] > row[at] : row[j] >= row[at]);
     })
CASE(row_scans, inclusive_scan_along_p(x, MATRIX, par_x, out, par_plus, backend),
     SIDES;
     FOR_ALL(i, n) EXPECT(out[i] == (i % width ? out[i - 1] : 0) + x[i]);)
CASE(column_scans, inclusive_scan_along_p(x, MATRIX, par_y, out, par_plus, backend),
     SIDES;
     FOR_ALL(i, n) EXPECT(out[i] == (i >= width ? out[i - width] : 0) + x[i]);)
CASE(row_sorts, sort_along_p(x, MATRIX, par_x, backend),
     SIDES;
     FOR_ALL(i, height) EXPECT(is_sorted_copy(new_x + i * width, x + i * width, width));)

#define ROW(name, family, passes, rewrites, ...) \
    {#name, family, {__VA_ARGS__}, rewrites, (passes) * sizeof(T), run_##name, check_##name}

/* A row's passes are the arrays of n elements that it must read or write, at the least. An array of indices is IX. */
#define IX (4.0 / sizeof(T))
enum { X = 1 << FIRST, Y = 1 << SECOND };

static const bench_case cases[] = {
    ROW(copy,                  "elementwise", 2,      0,     RANDOM, [OUT] = WRITTEN),
    ROW(fill,                  "elementwise", 1,      0,     [OUT] = WRITTEN),
    ROW(saxpy,                 "elementwise", 3,      0,     RANDOM, RANDOM, [OUT] = WRITTEN),
    ROW(stencil,               "stencil",     2,      0,     LEVELS, [OUT] = WRITTEN),
    ROW(gather,                "permute",     2 + IX, 0,     RANDOM, [INDEX] = PERMUTATION, WRITTEN),
    ROW(scatter,               "permute",     2 + IX, 0,     RANDOM, [INDEX] = PERMUTATION, WRITTEN),
    ROW(scatter_reduce,        "permute",     1 + IX, X,     LEVELS, SIGNS, [INDEX] = SLOTS),
    ROW(reverse,               "permute",     2,      X,     RANDOM),
    ROW(shuffle,               "permute",     2,      X,     RANDOM),
    ROW(sum,                   "reduce",      1,      0,     STEPS),
    ROW(count_if,              "reduce",      1,      0,     RANDOM),
    ROW(min_element,           "reduce",      1,      0,     RANDOM),
    ROW(histogram,             "reduce",      1,      0,     LEVELS, [INDEX] = WRITTEN),
    ROW(find,                  "search",      1,      0,     LEVELS),
    ROW(is_sorted_until,       "search",      1,      0,     SORTED),
    ROW(lower_bound,           "search",      2 + IX, 0,     SORTED, RANDOM, WRITTEN),
    ROW(inclusive_scan,        "scan",        2,      0,     STEPS, [OUT] = WRITTEN),
    ROW(scan_from,             "scan",        2,      0,     STEPS, [OUT] = WRITTEN),
    ROW(exclusive_scan,        "scan",        2,      0,     STEPS, [OUT] = WRITTEN),
    ROW(copy_if,               "select",      1.5,    0,     RANDOM, [OUT] = WRITTEN),
    ROW(unique_copy,           "select",      1.0625, 0,     RUNS, [OUT] = WRITTEN),
    ROW(partition,             "select",      2,      X,     RANDOM),
    ROW(sort,                  "sorting",     2,      X,     RANDOM),
    ROW(sort_comparator,       "sorting",     2,      X,     RANDOM),
    ROW(sort_by_key,           "sorting",     4,      X | Y, RANDOM, RANDOM),
    ROW(nth_element,           "sorting",     2,      X,     RANDOM),
    ROW(top_k,                 "sorting",     1,      0,     RANDOM, [INDEX] = WRITTEN, WRITTEN),
    ROW(merge,                 "sorted",      2,      0,     HALVES, [OUT] = WRITTEN),
    ROW(set_union,             "sorted",      2,      0,     HALVES, [OUT] = WRITTEN),
    ROW(reduce_by_key,         "by_key",      2.0625, 0,     RUNS, STEPS, [OUT] = WRITTEN),
    ROW(inclusive_scan_by_key, "by_key",      3,      0,     RUNS, STEPS, [OUT] = WRITTEN),
    ROW(segmented_reduce,      "by_segment",  1,      0,     STEPS, [INDEX] = OFFSETS, WRITTEN),
    ROW(segment,               "by_segment",  1,      0,     RANDOM, [INDEX] = OFFSETS, WRITTEN),
    ROW(segmented_sort,        "by_segment",  2,      X,     RANDOM, [INDEX] = OFFSETS),
    ROW(gather_sum,            "columns",     1 + IX, 0,     SIGNS, [INDEX] = PERMUTATION),
    ROW(zip_partition,         "columns",     4,      X | Y, RANDOM, RANDOM),
    ROW(zip_sort,              "columns",     4,      X | Y, LEVELS, RANDOM),
    ROW(complex_square,        "columns",     2,      0,     LEVELS, [OUT] = WRITTEN),
#ifdef __FLT16_MAX__
    ROW(to_halves,             "columns",     1 + IX / 2, 0, LEVELS, [INDEX] = WRITTEN),
#endif
    ROW(transpose,             "grid",        2,      0,     RANDOM, [OUT] = WRITTEN),
    ROW(loop_nest,             "grid",        2,      0,     RANDOM, [OUT] = WRITTEN),
    ROW(around_reduce,         "grid",        1,      0,     LEVELS),
    ROW(row_totals,            "grid",        1,      0,     STEPS, [OUT] = WRITTEN),
    ROW(column_totals,         "grid",        1,      0,     STEPS, [OUT] = WRITTEN),
    ROW(row_minima,            "grid",        1,      0,     RANDOM, [INDEX] = WRITTEN),
    ROW(row_scans,             "grid",        2,      0,     STEPS, [OUT] = WRITTEN),
    ROW(column_scans,          "grid",        2,      0,     STEPS, [OUT] = WRITTEN),
    ROW(row_sorts,             "grid",        2,      X,     RANDOM),
    {0},
};

// clang-format on

const bench_type NAMED(bench_, ELEMENT_NAME) = {TEXT_OF(ELEMENT_NAME), sizeof(T), generate, cases};
