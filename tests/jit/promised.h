/* Every name that the manual promises a function, for C and for C++. Each list takes the prefix of a standard name. */
#ifndef TESTS_JIT_PROMISED_H
#define TESTS_JIT_PROMISED_H

#include <parallel.h>

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES = 512 };

/* It writes a number for each name to `out`, and returns how many. x is 0.375. */
typedef int names_function(double x, double *out);

typedef struct names_entry {
    const char *name;
    names_function *function;
    struct names_entry *next;
} names_entry;

extern names_entry *promised_names;

// clang-format off
#define NAMES(name, ...)                                                                                               \
    PAR_FUNCTION(int, name, (double x, double *out), {                                                                 \
        int n = 0, k = 0, m = (int)(8 * x);                                                                            \
        double y = 6 * x, whole = 0, cosine = 0;                                                                       \
        float xf = (float)x, yf = (float)y, wholef = 0, cosinef = 0;                                                   \
        __VA_ARGS__                                                                                                    \
        return n;                                                                                                      \
    });                                                                                                                \
    __attribute__((constructor)) static void add_##name(void) {                                                        \
        static names_entry entry = {#name, name, NULL};                                                                \
        entry.next = promised_names;                                                                                   \
        promised_names = &entry;                                                                                       \
    }                                                                                                                  \
    PAR_ASSERT_(1, "")

#define V(value) out[n++] = (double)(value);
#define ONE(S, name, a) V(S name(a)) V(S name##f(a##f))
#define TWO(S, name) V(S name(y, x)) V(S name##f(yf, xf))
#define SCALED(S, name) V(S name(x, m)) V(S name##f(xf, m))
#define INTEGER(S, name) V(sizeof(S name)) V((S name)-1 < 0)
#define WIDTHS(S, kind) INTEGER(S, kind##8_t) INTEGER(S, kind##16_t) INTEGER(S, kind##32_t) INTEGER(S, kind##64_t)
#define RANGE(signed_name, unsigned_name) V(signed_name##_MIN) V(signed_name##_MAX) V(unsigned_name##_MAX)
#define RANGES(kind)                                                                                                   \
    RANGE(INT##kind##8, UINT##kind##8) RANGE(INT##kind##16, UINT##kind##16) RANGE(INT##kind##32, UINT##kind##32)       \
    RANGE(INT##kind##64, UINT##kind##64)
#define REAL_LIMITS(T)                                                                                                 \
    V(T##_MANT_DIG) V(T##_DIG) V(T##_DECIMAL_DIG) V(T##_MIN_EXP) V(T##_MIN_10_EXP) V(T##_MAX_EXP) V(T##_MAX_10_EXP)    \
    V(T##_MAX) V(T##_EPSILON) V(T##_MIN) V(T##_TRUE_MIN) V(T##_HAS_SUBNORM)
#define BITS(name) V(__builtin_##name(m + 9)) V(__builtin_##name##l(m + 9)) V(__builtin_##name##ll(m + 9))

#define MATH_NAMES(S)                                                                                                  \
    ONE(S, acos, x) ONE(S, asin, x) ONE(S, atan, x) ONE(S, cos, x) ONE(S, sin, x) ONE(S, tan, x) ONE(S, acosh, y)      \
    ONE(S, asinh, x) ONE(S, atanh, x) ONE(S, cosh, x) ONE(S, sinh, x) ONE(S, tanh, x) ONE(S, exp, x) ONE(S, exp2, x)   \
    ONE(S, expm1, x) ONE(S, ilogb, x) ONE(S, log, x) ONE(S, log10, x) ONE(S, log1p, x) ONE(S, log2, x)                 \
    ONE(S, logb, x) ONE(S, cbrt, x) ONE(S, fabs, x) ONE(S, sqrt, x) ONE(S, erf, x) ONE(S, erfc, x) ONE(S, lgamma, x)   \
    ONE(S, tgamma, x) ONE(S, ceil, y) ONE(S, floor, y) ONE(S, nearbyint, y) ONE(S, rint, y) ONE(S, lrint, y)           \
    ONE(S, llrint, y) ONE(S, round, y) ONE(S, lround, y) ONE(S, llround, y) ONE(S, trunc, y)                           \
    TWO(S, atan2) TWO(S, hypot) TWO(S, pow) TWO(S, fmod) TWO(S, remainder) TWO(S, copysign) TWO(S, nextafter)          \
    TWO(S, fdim) TWO(S, fmax) TWO(S, fmin) SCALED(S, ldexp) SCALED(S, scalbn) SCALED(S, scalbln)                       \
    V(S frexp(y, &k)) V(k) V(S frexpf(xf, &k)) V(k) V(S modf(y, &whole)) V(whole) V(S modff(yf, &wholef)) V(wholef)    \
    V(S remquo(y, 1.0, &k)) V(k) V(S remquof(yf, 0.5F, &k)) V(k) V(S fma(x, y, x)) V(S fmaf(xf, yf, xf))               \
    V(!!S isnan(S nan(""))) V(!!S isnan(S nanf(""))) V(!!S isinf(x)) V(!!S isfinite(x)) V(!!S isnormal(x))             \
    V(!!S signbit(-x)) V(S isgreater(x, y)) V(S isgreaterequal(x, y)) V(S isless(x, y)) V(S islessequal(x, y))         \
    V(S islessgreater(x, y)) V(S isunordered(x, y))                                                                    \
    V(S fpclassify(x)) V(S fpclassify(x - x)) V(S fpclassify(xf * FLT_MIN)) V(S fpclassify(x * INFINITY))              \
    V(S fpclassify(x * NAN))

#define TYPE_NAMES(S)                                                                                                  \
    WIDTHS(S, int) WIDTHS(S, uint) WIDTHS(S, int_least) WIDTHS(S, uint_least) WIDTHS(S, int_fast)                      \
    WIDTHS(S, uint_fast) INTEGER(S, intptr_t) INTEGER(S, uintptr_t) INTEGER(S, intmax_t) INTEGER(S, uintmax_t)         \
    INTEGER(S, ptrdiff_t) INTEGER(S, size_t) V(sizeof(S float_t)) V(sizeof(S double_t)) V(sizeof(S max_align_t))       \
    V(__alignof__(S max_align_t))

#define LIBRARY_NAMES(S)                                                                                               \
    char text[8] = "abc";                                                                                              \
    V(S abs(-m)) V(S labs(-m)) V(S llabs(-m))                                                                          \
    S memcpy(text + 3, text, 2), S memmove(text + 1, text, m), S memset(text, 'z', 1);                                 \
    V(S memcmp(text, "zabcb", 6) == 0) V(S strlen(text))                                                               \
    if (m < 0) S printf("%d", m);

/* These take NVRTC seconds, so `use` may be one that only looks the names up. */
#define BESSEL_NAMES(use)                                                                                              \
    use(j0(x)) use(j0f(xf)) use(j1(x)) use(j1f(xf)) use(jn(m, y)) use(jnf(m, yf))                                      \
    use(y0(x)) use(y0f(xf)) use(y1(x)) use(y1f(xf)) use(yn(m, y)) use(ynf(m, yf))
#define SIZE(value) V(sizeof(value))

/* Macros, and names that have no place in std. */
#define OTHER_NAMES                                                                                                    \
    struct two { char c; double d; };                                                                                  \
    bool yes = true, no = false;                                                                                       \
    V(yes) V(no) V(offsetof(struct two, d)) V(out != NULL) V(sizeof(wchar_t)) V(sizeof(ssize_t))                       \
    V(HUGE_VAL) V(HUGE_VALF) V(INFINITY) V(NAN != NAN) V(FP_INFINITE) V(FP_NAN) V(FP_NORMAL) V(FP_SUBNORMAL)           \
    V(FP_ZERO) V(FP_ILOGB0) V(FP_ILOGBNAN) V(MATH_ERRNO) V(MATH_ERREXCEPT) V(math_errhandling) V(M_PI) V(M_E)          \
    RANGES() RANGES(_LEAST) RANGES(_FAST) RANGE(INTPTR, UINTPTR) RANGE(INTMAX, UINTMAX) RANGE(PTRDIFF, SIZE)           \
    V(INT8_C(1)) V(UINT16_C(1)) V(INT32_C(1)) V(UINT64_C(1)) V(INTMAX_C(1)) V(UINTMAX_C(1)) V(WCHAR_MIN) V(WCHAR_MAX)  \
    V(CHAR_BIT) V(CHAR_MIN) V(CHAR_MAX) V(MB_LEN_MAX) RANGE(SCHAR, UCHAR) RANGE(SHRT, USHRT) RANGE(INT, UINT)          \
    RANGE(LONG, ULONG) RANGE(LLONG, ULLONG)                                                                            \
    V(FLT_RADIX) V(FLT_ROUNDS) V(FLT_EVAL_METHOD) V(DECIMAL_DIG) REAL_LIMITS(FLT) REAL_LIMITS(DBL)                     \
    ONE(, exp10, x)                                                                                                    \
    sincos(x, &whole, &cosine), sincosf(xf, &wholef, &cosinef);                                                        \
    V(whole) V(cosine) V(wholef) V(cosinef)                                                                            \
    BITS(popcount) BITS(clz) BITS(ctz) BITS(ffs) BITS(parity)                                                          \
    V(__builtin_bswap16(m)) V(__builtin_bswap32(m)) V(__builtin_bswap64(m)) V(__builtin_expect(m, 3))                  \
    if (m < 0) __builtin_unreachable();                                                                                \
    assert(m == 3);                                                                                                    \
    V(par_random_bits(m, 1)) V(par_random_uniform(m, 1)) V(par_random_uniformf(m, 1)) V(par_random_normal(m, 1))       \
    V(1) par_atomic_add(out + n - 1, x), par_atomic_min(out + n - 1, y), par_atomic_max(out + n - 1, x);               \
    whole = par_atomic_cas(out + n - 1, 1.375, 2.0); V(whole)                                                          \
    V(m) whole = par_atomic_exchange(out + n - 1, y); V(whole)                                                         \
    uint64_t *word = (uint64_t *)(out + n);                                                                            \
    V(1) par_atomic_or(word, 3UL << 50), par_atomic_and(word, ~(1UL << 50)), par_atomic_xor(word, 1UL << 63);
// clang-format on

#endif
