/* Conversions between every two number types, and sums that widen as they read. A bool is read and written as a byte,
 * which compilers vectorise. */
#include "backend_serial/kernels/kernels.h"

/* How x becomes a T, which lies between `least` and `most` if it is an integer. */
#define TRUTH(T, x, least, most) (T)((x) != 0)
#define PLAIN(T, x, least, most) (T)(x)

/* `keep ? x : 0`, by a mask. Given a choice, the compiler would convert x first, which traps if it does not fit. */
#define OR_ZERO(name, F, Bits)             \
    static inline F name(F x, bool keep) { \
        union {                            \
            F value;                       \
            Bits bits;                     \
        } both = {x};                      \
        both.bits &= -(Bits)keep;          \
        return both.value;                 \
    }
OR_ZERO(float_or_zero, float, uint32_t)
OR_ZERO(double_or_zero, double, uint64_t)

#define PAST(x, most) ((__typeof__(x))(((most) >> 1) + 1) * 2)
#define FITTING(x, least, most)      \
    _Generic(x, float                \
             : float_or_zero, double \
             : double_or_zero)(x, ((x) < PAST(x, most)) & ((x) > (__typeof__(x))(least)))
#define SATURATED(T, x, least, most) \
    (T)((x) >= PAST(x, most) ? (most) : (x) <= (__typeof__(x))(least) ? (least) : (T)FITTING(x, least, most))

// clang-format off
#define TARGETS(X, INTEGER, ...)                                                                                       \
    X(PAR_BOOL, uint8_t, TRUTH, 0, 1, __VA_ARGS__)                                                                     \
    X(PAR_I8, int8_t, INTEGER, INT8_MIN, INT8_MAX, __VA_ARGS__)                                                        \
    X(PAR_U8, uint8_t, INTEGER, 0, UINT8_MAX, __VA_ARGS__)                                                             \
    X(PAR_I16, int16_t, INTEGER, INT16_MIN, INT16_MAX, __VA_ARGS__)                                                    \
    X(PAR_U16, uint16_t, INTEGER, 0, UINT16_MAX, __VA_ARGS__)                                                          \
    X(PAR_I32, int32_t, INTEGER, INT32_MIN, INT32_MAX, __VA_ARGS__)                                                    \
    X(PAR_U32, uint32_t, INTEGER, 0, UINT32_MAX, __VA_ARGS__)                                                          \
    X(PAR_I64, int64_t, INTEGER, INT64_MIN, INT64_MAX, __VA_ARGS__)                                                    \
    X(PAR_U64, uint64_t, INTEGER, 0, UINT64_MAX, __VA_ARGS__)                                                          \
    X(PAR_F32, float, PLAIN, 0, 0, __VA_ARGS__)                                                                         \
    X(PAR_F64, double, PLAIN, 0, 0, __VA_ARGS__)

#define KERNEL(to, T, rule, least, most, from, S)                                                                      \
    static void from##_to_##to(size_t n, void *out, const void *a, const void *b) {                                    \
        (void)b;                                                                                                       \
        PAR_SIDE_BY_SIDE(i, n) {                                                                                       \
            S x = ((const S *)a)[i];                                                                                   \
            ((T *)out)[i] = rule(T, x, least, most);                                                                   \
        }                                                                                                              \
    }

TARGETS(KERNEL, PLAIN, i8, int8_t)
TARGETS(KERNEL, PLAIN, u8, uint8_t)
TARGETS(KERNEL, PLAIN, i16, int16_t)
TARGETS(KERNEL, PLAIN, u16, uint16_t)
TARGETS(KERNEL, PLAIN, i32, int32_t)
TARGETS(KERNEL, PLAIN, u32, uint32_t)
TARGETS(KERNEL, PLAIN, i64, int64_t)
TARGETS(KERNEL, PLAIN, u64, uint64_t)
TARGETS(KERNEL, SATURATED, f32, float)
TARGETS(KERNEL, SATURATED, f64, double)

#define AS_SUMS(name)                                                                                                  \
    static void name##_sum32(size_t n, const void *in, void *out) { *(uint32_t *)out = (uint32_t)sum_of_##name(n, in); } \
    static void name##_sum64(size_t n, const void *in, void *out) { *(uint64_t *)out = sum_of_##name(n, in); }

/* A group's sum fits a `Part`, which is narrow so that a vector holds many. */
#define WIDENING_SUM(name, S, Part, group)                                                                             \
    static inline uint64_t sum_of_##name(size_t n, const S *in) {                                                      \
        uint64_t total = 0;                                                                                            \
        for (size_t length; n; n -= length, in += length) {                                                            \
            Part part = 0;                                                                                             \
            length = n < (group) ? n : (group);                                                                        \
            for (size_t i = 0; i < length; i++) part = (Part)(part + in[i]);                                           \
            total += (uint64_t)part;                                                                                   \
        }                                                                                                              \
        return total;                                                                                                  \
    }                                                                                                                  \
    AS_SUMS(name)

WIDENING_SUM(i8, int8_t, int32_t, 1 << 23)
WIDENING_SUM(u8, uint8_t, uint32_t, 1 << 23)
WIDENING_SUM(i16, int16_t, int32_t, 1 << 15)
WIDENING_SUM(u16, uint16_t, uint32_t, 1 << 15)
WIDENING_SUM(i32, int32_t, int64_t, 1 << 30)
WIDENING_SUM(u32, uint32_t, uint64_t, 1 << 30)

/* Flags are added as whole words, in groups too short for a byte to carry into the next. */
static inline uint64_t sum_of_flag(size_t n, const uint8_t *in) {
    typedef uint64_t __attribute__((may_alias, aligned(1))) word;
    enum { WORDS = 128 };
    const uint64_t even_bytes = UINT64_C(0x00ff00ff00ff00ff), each_quarter = UINT64_C(0x0001000100010001);
    uint64_t total = 0;
    for (size_t words; n >= sizeof(word); n -= words * sizeof(word), in += words * sizeof(word)) {
        uint64_t bytes = 0;
        words = n / sizeof(word) < WORDS ? n / sizeof(word) : WORDS;
        for (size_t i = 0; i < words; i++) bytes += ((const word *)in)[i];
        total += ((bytes & even_bytes) + (bytes >> 8 & even_bytes)) * each_quarter >> 48;
    }
    return total + sum_of_u8(n, in);
}
AS_SUMS(flag)

#define SUMS(name) {name##_sum32, name##_sum64}
#define ENTRY(to, T, rule, least, most, from) [to] = from##_to_##to,

const par_conversion_kernels PAR_ISA_NAME(par_conversion_kernels) = {{
    [PAR_BOOL] = {TARGETS(ENTRY, , u8)},
    [PAR_I8] = {TARGETS(ENTRY, , i8)},
    [PAR_U8] = {TARGETS(ENTRY, , u8)},
    [PAR_I16] = {TARGETS(ENTRY, , i16)},
    [PAR_U16] = {TARGETS(ENTRY, , u16)},
    [PAR_I32] = {TARGETS(ENTRY, , i32)},
    [PAR_U32] = {TARGETS(ENTRY, , u32)},
    [PAR_I64] = {TARGETS(ENTRY, , i64)},
    [PAR_U64] = {TARGETS(ENTRY, , u64)},
    [PAR_F32] = {TARGETS(ENTRY, , f32)},
    [PAR_F64] = {TARGETS(ENTRY, , f64)},
}, {
    [PAR_BOOL] = SUMS(flag), [PAR_I8] = SUMS(i8), [PAR_U8] = SUMS(u8), [PAR_I16] = SUMS(i16), [PAR_U16] = SUMS(u16),
    [PAR_I32] = SUMS(i32), [PAR_U32] = SUMS(u32),
}};
// clang-format on
