/* The kernels of one number type. arithmetic_tmpl.c includes this once for each, and it clears its parameters. */
#ifndef NARROW
#define NARROW(x) (T)(x)
#define SUMS_IN_LANES /* a bool's sum does not wrap */
#endif

static size_t NAME(locate)(size_t n, const void *in, const void *value) {
    enum { GROUP = 4 * VECTOR_BYTES / SIZE };
    const T *x = in, wanted = *(const T *)value;
    size_t i = 0;
    for (; i + GROUP <= n; i += GROUP) {
        int found = 0;
        for (size_t k = 0; k < GROUP; k++) found |= x[i + k] == wanted;
        if (found) break;
    }
    while (i < n && x[i] != wanted) i++;
    return i;
}

static void NAME(compare)(size_t n, void *out, const void *a, const void *b, int relations) {
#ifdef WRAPPING
    /* Of three relations, a comparison holds for none or one, or is the negation of such. */
    uint8_t negate = __builtin_popcount((unsigned)relations & ORDERED) > 1;
    relations = (negate ? ~relations : relations) & ORDERED;
#else
    /* C's comparisons are false for NaNs, so a set of relations that has them is the negation of one. */
    uint8_t negate = (relations & PAR_BOTH_NAN) != 0;
    relations = negate ? relations ^ PAR_ANY_RELATION : relations;
#endif
    if (HAS(PAR_ABOVE) && !HAS(PAR_BELOW)) {
        const void *first = a;
        a = b, b = first;
        relations ^= PAR_ABOVE | PAR_BELOW;
        if (HAS(PAR_LEFT_NAN) != HAS(PAR_RIGHT_NAN)) relations ^= PAR_LEFT_NAN | PAR_RIGHT_NAN;
    }
    switch (relations) {
    case PAR_BELOW: COMPARE_BY(x < y);
    case PAR_EQUAL: COMPARE_BY(x == y);
#ifdef WRAPPING
    default: memset(out, negate, n);
#else
    case PAR_BELOW | PAR_EQUAL: COMPARE_BY(x <= y);
    case PAR_BELOW | PAR_RIGHT_NAN: COMPARE_BY(!(x >= y) & !IS_NAN(x));
    case PAR_BELOW | PAR_LEFT_NAN: COMPARE_BY(!(x >= y) & !IS_NAN(y));
    default:
        COMPARE_BY((HAS(PAR_BELOW) & (x < y)) | (HAS(PAR_EQUAL) & (x == y)) | (HAS(PAR_ABOVE) & (x > y)) |
                   (HAS(PAR_LEFT_NAN) & IS_NAN(x) & !IS_NAN(y)) | (HAS(PAR_RIGHT_NAN) & !IS_NAN(x) & IS_NAN(y)));
#endif
    }
}

// clang-format off
#ifdef WRAPPING
#define NEGATIVE(x) ((x) < 1 && (x) != 0) /* which draws no warning for an unsigned T */
BINARY(plus, (WRAPPING)x + (WRAPPING)y)
BINARY(minus, (WRAPPING)x - (WRAPPING)y)
BINARY(multiplies, (WRAPPING)x * (WRAPPING)y)
BINARY(divides, y == 0 ? 0 : NEGATIVE(y) && y == (T)-1 ? 0 - (WRAPPING)x : (WRAPPING)(x / y))
BINARY(min, y < x ? y : x)
BINARY(max, y > x ? y : x)
BINARY(bit_and, x & y)
BINARY(bit_or, x | y)
BINARY(bit_xor, x ^ y)
UNARY(negate, 0 - (WRAPPING)x)
UNARY(abs, NEGATIVE(x) ? 0 - (WRAPPING)x : (WRAPPING)x)
UNARY(square, (WRAPPING)x * (WRAPPING)x)
UNARY(sqrt, NEGATIVE(x) ? 0 : (WRAPPING)sqrt((double)x))
FOLD(plus) FOLD(multiplies) FOLD(min) FOLD(max) FOLD(bit_and) FOLD(bit_or) FOLD(bit_xor)
SCAN(bit_and) SCAN(bit_or) SCAN(bit_xor)
CHALLENGE(min, y < x) CHALLENGE(max, y > x)
#undef NEGATIVE
#else
BINARY(plus, x + y)
BINARY(minus, x - y)
BINARY(multiplies, x * y)
BINARY(divides, x / y)
BINARY(min, (y < x) | (IS_NAN(x) & !IS_NAN(y)) ? y : x)
BINARY(max, (y > x) | (IS_NAN(x) & !IS_NAN(y)) ? y : x)
UNARY(negate, -x)
UNARY(abs, _Generic(x, float: fabsf, double: fabs)(x))
UNARY(square, x * x)
UNARY(sqrt, _Generic(x, float: sqrtf, double: sqrt)(x))
CHALLENGE(min, !(y >= x) & !IS_NAN(y))
CHALLENGE(max, !(y <= x) & !IS_NAN(y))
#endif
SCAN(plus) SCAN(multiplies) SCAN(min) SCAN(max)

#if SIZE >= 4
#include "backend_serial/kernels/arithmetic_lanes.h"
#elif defined SUMS_IN_LANES
#include "backend_serial/kernels/arithmetic_narrow.h"
#endif

static const par_number_kernels NAME(kernels) = {
    .apply[PAR_OP_PLUS_] = NAME(plus),
    .apply[PAR_OP_MINUS_] = NAME(minus),
    .apply[PAR_OP_MULTIPLIES_] = NAME(multiplies),
    .apply[PAR_OP_DIVIDES_] = NAME(divides),
    .apply[PAR_OP_MIN_] = NAME(min),
    .apply[PAR_OP_MAX_] = NAME(max),
    .apply[PAR_OP_NEGATE_] = NAME(negate),
    .apply[PAR_OP_ABS_] = NAME(abs),
    .apply[PAR_OP_SQUARE_] = NAME(square),
    .apply[PAR_OP_SQRT_] = NAME(sqrt),
    .compare = NAME(compare),
    .locate = NAME(locate),
    .challenge = {NAME(challenge_max), NAME(challenge_min)},
    .fold[PAR_OP_PLUS_] = NAME(fold_plus),
    .fold[PAR_OP_MIN_] = NAME(fold_min),
    .fold[PAR_OP_MAX_] = NAME(fold_max),
#ifdef SUMS_IN_LANES
    .scan[PAR_OP_PLUS_] = NAME(scan_plus_in_lanes),
#else
    .scan[PAR_OP_PLUS_] = NAME(scan_plus),
#endif
    .scan[PAR_OP_MULTIPLIES_] = NAME(scan_multiplies),
    .scan[PAR_OP_MIN_] = NAME(scan_min),
    .scan[PAR_OP_MAX_] = NAME(scan_max),
#ifdef WRAPPING
    .apply[PAR_OP_BIT_AND_] = NAME(bit_and),
    .apply[PAR_OP_BIT_OR_] = NAME(bit_or),
    .apply[PAR_OP_BIT_XOR_] = NAME(bit_xor),
    .fold[PAR_OP_MULTIPLIES_] = NAME(fold_multiplies),
    .fold[PAR_OP_BIT_AND_] = NAME(fold_bit_and),
    .fold[PAR_OP_BIT_OR_] = NAME(fold_bit_or),
    .fold[PAR_OP_BIT_XOR_] = NAME(fold_bit_xor),
    .scan[PAR_OP_BIT_AND_] = NAME(scan_bit_and),
    .scan[PAR_OP_BIT_OR_] = NAME(scan_bit_or),
    .scan[PAR_OP_BIT_XOR_] = NAME(scan_bit_xor),
#else
    .sum_rows = NAME(sum_rows),
#endif
};
// clang-format on

#undef ID
#undef T
#undef SIZE
#undef WRAPPING
#undef NARROW
#undef SUMS_IN_LANES
