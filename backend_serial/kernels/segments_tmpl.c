#include "backend_serial/kernels/read_ahead.h"
#include "backend_serial/kernels/segments.h"
#include "backend_serial/tuning.h"

#include <string.h>

enum {
    VECTOR_BYTES = 16 << PAR_ISA_LEVEL,
    BOUNDS_AT_ONCE = 64,
    SUM_BYTES = 32, /* of a float sum's lanes, for every instruction set, so that all give the same bits */
    SHORT_SEGMENT = 16,
};

/* The difference of two numbers that are in order never wraps, and so tells whether the later is past the limit. */
#define BOUNDS(name, T)                                                                                       \
    static size_t name(size_t n, uint32_t *bounds, const void *offsets, int64_t first, uint32_t limit) {      \
        const T *in = offsets;                                                                                \
        if (!n || (uint64_t)in[0] - (uint64_t)first > limit) return 0;                                        \
        bounds[0] = (uint32_t)in[0] - (uint32_t)first;                                                        \
        size_t done = 1;                                                                                      \
        for (; done + BOUNDS_AT_ONCE <= n; done += BOUNDS_AT_ONCE) {                                          \
            if ((uint64_t)in[done + BOUNDS_AT_ONCE - 1] - (uint64_t)first > limit) break;                     \
            T falls = 0;                                                                                      \
            PAR_SIDE_BY_SIDE(k, BOUNDS_AT_ONCE) {                                                             \
                falls |= in[done + k] < in[done + k - 1];                                                     \
                bounds[done + k] = (uint32_t)in[done + k] - (uint32_t)first;                                  \
            }                                                                                                 \
            if (falls) break;                                                                                 \
        }                                                                                                     \
        for (; done < n && in[done] >= in[done - 1] && (uint64_t)in[done] - (uint64_t)first <= limit; done++) \
            bounds[done] = (uint32_t)in[done] - (uint32_t)first;                                              \
        return done;                                                                                          \
    }

BOUNDS(bounds_i32, int32_t)
BOUNDS(bounds_u32, uint32_t)
BOUNDS(bounds_i64, int64_t)
BOUNDS(bounds_u64, uint64_t)

/* Stores whole vectors, whose excess the next segment overwrites, while they stay within the last end. Returns how
 * many segments it did. */
#define REPEAT(name, T)                                                                 \
    static size_t name(size_t n, char *out, const char *values, const uint32_t *ends) { \
        typedef T vector __attribute__((vector_size(VECTOR_BYTES)));                    \
        const size_t lanes = VECTOR_BYTES / sizeof(T), total = ends[n - 1];             \
        size_t k = 0;                                                                   \
        for (size_t i = 0, end; (end = ends[k]) + lanes <= total; i = end, k++) {       \
            T value;                                                                    \
            memcpy(&value, values + k * sizeof value, sizeof value);                    \
            const vector copies = (vector){0} + value;                                  \
            do memcpy(out + i * sizeof value, &copies, sizeof copies);                  \
            while ((i += lanes) < end);                                                 \
        }                                                                               \
        return k;                                                                       \
    }

REPEAT(repeat_1, uint8_t)
REPEAT(repeat_2, uint16_t)
REPEAT(repeat_4, uint32_t)
REPEAT(repeat_8, uint64_t)

static void repeat(size_t n, size_t size, char *out, const char *values, const uint32_t *ends) {
    size_t k = size == 1   ? repeat_1(n, out, values, ends)
               : size == 2 ? repeat_2(n, out, values, ends)
               : size == 4 ? repeat_4(n, out, values, ends)
               : size == 8 ? repeat_8(n, out, values, ends)
                           : 0;
    for (size_t start = k ? ends[k - 1] : 0; k < n; start = ends[k++])
        if (ends[k] > start)
            PAR_ISA_NAME(par_move_kernels).fill(ends[k] - start, size, out + start * size, values + k * size);
}

/* A short segment is joined one element at a time, which this keeps the compiler from preparing vectors for. */
#define STAY_SCALAR(i) __asm__("" : "+r"(i))

/* `join` is an expression of x and y, and `fold_long` gives the total of `count` elements `from` some place. */
#define FOLD(name, T, join, fold_long)                                                                         \
    static inline T name##_of(T x, T y) { return join; }                                                       \
    static void name(size_t n, void *out, const void *in, const uint32_t *bounds, const void *init) {          \
        const T first = *(const T *)init, *from = (const T *)in + bounds[0];                                   \
        for (size_t k = 0; k < n; k++) {                                                                       \
            const T *end = (const T *)in + bounds[k + 1];                                                      \
            size_t count = (size_t)(end - from);                                                               \
            T total = first;                                                                                   \
            par_read_ahead(from);                                                                              \
            if (count >= SHORT_SEGMENT) total = name##_of(total, fold_long), from = end;                       \
            for (; end - from >= 4; from += 4) {                                                               \
                total = name##_of(total, name##_of(name##_of(from[0], from[1]), name##_of(from[2], from[3]))); \
                STAY_SCALAR(from);                                                                             \
            }                                                                                                  \
            for (; from < end; from++) {                                                                       \
                total = name##_of(total, *from);                                                               \
                STAY_SCALAR(from);                                                                             \
            }                                                                                                  \
            ((T *)out)[k] = total;                                                                             \
        }                                                                                                      \
    }

#define BY_KERNEL(T, id, op)                                                          \
    __extension__({                                                                   \
        T result_;                                                                    \
        PAR_ISA_NAME(par_arithmetic_kernels).of[id]->fold[op](count, from, &result_); \
        result_;                                                                      \
    })

/* The last vector ends with the segment, and those of its lanes that were already added count as nothing. */
#define SUM(name, T, Bits)                                                                                         \
    static inline T name(size_t count, const T *in) {                                                              \
        enum { LANES = SUM_BYTES / sizeof(T) };                                                                    \
        typedef T vector __attribute__((vector_size(SUM_BYTES), aligned(sizeof(T)), may_alias));                   \
        typedef Bits mask __attribute__((vector_size(SUM_BYTES), aligned(sizeof(T)), may_alias));                  \
        static const Bits zeros_then_ones[16] = {[8] = -1, -1, -1, -1, -1, -1, -1, -1};                            \
        const vector nothing = -(vector){0};                                                                       \
        const mask fresh = *(const mask *)(zeros_then_ones + 8 - LANES + count % LANES);                           \
        vector even = (vector)((*(const mask *)(in + count - LANES) & fresh) | ((mask)nothing & ~fresh));          \
        vector odd = count & LANES ? *(const vector *)(in + count / LANES * LANES - LANES) : nothing;              \
        for (size_t i = 0; i + 2 * LANES <= count; i += 2 * LANES) {                                               \
            even += *(const vector *)(in + i), odd += *(const vector *)(in + i + LANES);                           \
            par_read_ahead(in + i);                                                                                \
        }                                                                                                          \
        even += odd;                                                                                               \
        T lane[LANES];                                                                                             \
        memcpy(lane, &even, sizeof lane);                                                                          \
        PAR_UNROLLED for (size_t half = LANES / 2; half; half /= 2) PAR_UNROLLED for (size_t k = 0; k < half; k++) \
            lane[k] += lane[k + half];                                                                             \
        return lane[0];                                                                                            \
    }

SUM(sum_f32, float, int32_t)
SUM(sum_f64, double, int64_t)
SUM(sum_u32, uint32_t, int32_t)
SUM(sum_u64, uint64_t, int64_t)

enum { LONGEST_IN_LANES = 256 }; /* past this, the general kernel is faster, and rounds less */

#define PLUS(suffix, T, id)       \
    FOLD(plus_##suffix, T, x + y, \
         count <= LONGEST_IN_LANES ? sum_##suffix(count, from) : BY_KERNEL(T, id, PAR_OP_PLUS_))

/* A NaN loses to any number. */
#define EXTREMES(suffix, T, id, is_nan)                                                              \
    FOLD(min_##suffix, T, (y < x) | (is_nan(x) & !is_nan(y)) ? y : x, BY_KERNEL(T, id, PAR_OP_MIN_)) \
    FOLD(max_##suffix, T, (y > x) | (is_nan(x) & !is_nan(y)) ? y : x, BY_KERNEL(T, id, PAR_OP_MAX_))
#define IS_NAN(x) ((x) != (x))
#define NEVER(x) 0

PLUS(f32, float, PAR_F32)
PLUS(f64, double, PAR_F64)
PLUS(u32, uint32_t, PAR_U32)
PLUS(u64, uint64_t, PAR_U64)
EXTREMES(f32, float, PAR_F32, IS_NAN)
EXTREMES(f64, double, PAR_F64, IS_NAN)
EXTREMES(i32, int32_t, PAR_I32, NEVER)
EXTREMES(u32, uint32_t, PAR_U32, NEVER)
EXTREMES(i64, int64_t, PAR_I64, NEVER)
EXTREMES(u64, uint64_t, PAR_U64, NEVER)

/* A long segment has four running sums, so that they do not wait for each other. */
#define SUM_PRODUCTS(name, T, Index)                                                                  \
    static void name(size_t n, void *out, const void *in, const uint32_t *bounds, const void *init) { \
        const par_products *p = in;                                                                   \
        const T *weights = p->weights, *source = p->source, first = *(const T *)init;                 \
        const Index *indices = p->indices;                                                            \
        for (size_t k = 0, i = bounds[0]; k < n; k++) {                                               \
            const size_t end = bounds[k + 1];                                                         \
            T total = first;                                                                          \
            READ_PRODUCTS_AHEAD(i);                                                                   \
            if (end - i >= SHORT_SEGMENT) {                                                           \
                T a = PRODUCT(i), b = PRODUCT(i + 1), c = PRODUCT(i + 2), d = PRODUCT(i + 3);         \
                for (i += 4; end - i >= 4; i += 4) {                                                  \
                    a += PRODUCT(i), b += PRODUCT(i + 1), c += PRODUCT(i + 2), d += PRODUCT(i + 3);   \
                    READ_PRODUCTS_AHEAD(i);                                                           \
                    STAY_SCALAR(i);                                                                   \
                }                                                                                     \
                total += (a + b) + (c + d);                                                           \
            }                                                                                         \
            for (; i + 2 <= end; i += 2) {                                                            \
                total += PRODUCT(i) + PRODUCT(i + 1);                                                 \
                STAY_SCALAR(i);                                                                       \
            }                                                                                         \
            if (i < end) total += PRODUCT(i), i++;                                                    \
            ((T *)out)[k] = total;                                                                    \
        }                                                                                             \
    }
#define PRODUCT(i) (weights[i] * source[indices[i]])
/* A block's indices are all checked before its products are made, so they are asked for a whole block ahead. */
#define READ_PRODUCTS_AHEAD(i)      \
    (par_read_ahead(weights + (i)), \
     __builtin_prefetch((const void *)((uintptr_t)(indices + (i)) + PAR_LONG_BLOCK * sizeof *indices), 0, 2))

#define PRODUCTS(bits)                                                            \
    static bool are_below_##bits(size_t n, const void *indices, uint64_t limit) { \
        uint##bits##_t most = 0;                                                  \
        const uint##bits##_t *index = indices;                                    \
        for (size_t i = 0; i < n; i++) most = index[i] > most ? index[i] : most;  \
        return most < limit;                                                      \
    }                                                                             \
    SUM_PRODUCTS(sum_f32_by_##bits, float, uint##bits##_t)                        \
    SUM_PRODUCTS(sum_f64_by_##bits, double, uint##bits##_t)

PRODUCTS(32)
PRODUCTS(64)

#define ROW(summed_as, own) \
    { [PAR_OP_PLUS_] = plus_##summed_as, [PAR_OP_MIN_] = min_##own, [PAR_OP_MAX_] = max_##own }

const par_segment_kernels PAR_ISA_NAME(par_segment_kernels) = {
    .bounds = {[PAR_I32] = bounds_i32, [PAR_U32] = bounds_u32, [PAR_I64] = bounds_i64, [PAR_U64] = bounds_u64},
    .repeat = repeat,
    .products = {{are_below_32, {sum_f32_by_32, sum_f64_by_32}}, {are_below_64, {sum_f32_by_64, sum_f64_by_64}}},
    .fold = {[PAR_I32] = ROW(u32, i32),
             [PAR_U32] = ROW(u32, u32),
             [PAR_I64] = ROW(u64, i64),
             [PAR_U64] = ROW(u64, u64),
             [PAR_F32] = ROW(f32, f32),
             [PAR_F64] = ROW(f64, f64)},
};
