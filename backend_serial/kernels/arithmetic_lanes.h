/* The kernels of one 4- or 8-byte type that no compiler vectorises, because their order of operations matters. */
#define LANES (VECTOR_BYTES / SIZE)
#if LANES == 2
#define EACH_LANE(f, x) f(0, x), f(1, x)
#elif LANES == 4
#define EACH_LANE(f, x) FOUR_LANES(f, 0, x)
#elif LANES == 8
#define EACH_LANE(f, x) FOUR_LANES(f, 0, x), FOUR_LANES(f, 4, x)
#else
#define EACH_LANE(f, x) FOUR_LANES(f, 0, x), FOUR_LANES(f, 4, x), FOUR_LANES(f, 8, x), FOUR_LANES(f, 12, x)
#endif
#define FOUR_LANES(f, k, x) f((k), x), f((k) + 1, x), f((k) + 2, x), f((k) + 3, x)
#define SAME(k, x) (x)
#define EVERY_OTHER(k, from) (2 * (k) + (from))
#define MOVED_UP(k, by) ((k) < (by) ? (k) : LANES + (k) - (by))

#define V NAME(vector)
#define MASK NAME(mask)
#ifdef WRAPPING
#define LANE WRAPPING
#else
#define LANE T
#endif
typedef LANE V __attribute__((vector_size(VECTOR_BYTES)));
typedef __typeof__(__builtin_choose_expr(SIZE == 4, (int32_t)0, (int64_t)0)) MASK
    __attribute__((vector_size(VECTOR_BYTES)));

/* Lane k of the result is lane f(k, x) of a and b together. */
#ifdef __clang__
#define SHUFFLE(a, b, f, x) __builtin_shufflevector(a, b, EACH_LANE(f, x))
#else
#define SHUFFLE(a, b, f, x) __builtin_shuffle(a, b, (MASK){EACH_LANE(f, x)})
#endif
#define SPLAT(x) ((V){EACH_LANE(SAME, (LANE)(x))})
#define NOTHING SPLAT(-0.0) /* adding it changes no number, not even a zero's sign */

static inline V NAME(load)(const T *in) {
    V x;
    memcpy(&x, in, sizeof x);
    return x;
}

static inline V NAME(load_padded)(const T *in, size_t n) {
    if (n == LANES) return NAME(load)(in);
    V x = NOTHING;
    memcpy(&x, in, n * SIZE);
    return x;
}

static inline V NAME(prefix_sums)(V x) {
    x += SHUFFLE(NOTHING, x, MOVED_UP, 1);
    if (LANES > 2) x += SHUFFLE(NOTHING, x, MOVED_UP, 2);
    if (LANES > 4) x += SHUFFLE(NOTHING, x, MOVED_UP, 4);
    if (LANES > 8) x += SHUFFLE(NOTHING, x, MOVED_UP, 8);
    return x;
}

/* Every lane gets the same word, whose bit k says that lane k starts a run. */
static inline MASK NAME(load_heads)(const bool *heads) {
    int32_t bits = 0;
    PAR_UNROLLED for (int k = 0; k < LANES; k += 8) {
        uint64_t bytes = 0;
        memcpy(&bytes, heads + k, LANES < 8 ? LANES : 8);
        bits |= (int32_t)(bytes * UINT64_C(0x0102040810204080) >> 56) << k;
    }
    return (MASK){EACH_LANE(SAME, bits)};
}

/* The sum in those lanes where no head parts the two, and x in the others. */
static inline V NAME(add_unless_parted)(V earlier, V x, MASK heads_between) {
    MASK joins = heads_between == 0, sum = (MASK)((V)((MASK)earlier & joins) + x);
#ifndef WRAPPING
    sum = (sum & joins) | ((MASK)x & ~joins); /* adding zero would lose the sign of a zero */
#endif
    return (V)sum;
}

/* The bits of lane k and of those just below it, `count` in all. */
#define BITS_UP_TO(k, count) (((1 << (count)) - 1) << (k) >> ((count)-1))
#define ADD_WITHIN_RUNS(x, heads, by) \
    NAME(add_unless_parted)(SHUFFLE(NOTHING, x, MOVED_UP, by), x, (heads) & (MASK){EACH_LANE(BITS_UP_TO, by)})

/* Returns how many elements it did: those that fill vectors. */
static size_t NAME(scan_runs)(size_t n, const T *in, const bool *flags, T *out, T *total) {
    V before = SPLAT(*total);
    size_t i = 0;
    for (; LANES > 2 && i + LANES <= n; i += LANES) {
        MASK heads = NAME(load_heads)(flags + i);
        V x = NAME(load)(in + i);
        x = ADD_WITHIN_RUNS(x, heads, 1);
        x = ADD_WITHIN_RUNS(x, heads, 2);
        if (LANES > 4) x = ADD_WITHIN_RUNS(x, heads, 4);
        if (LANES > 8) x = ADD_WITHIN_RUNS(x, heads, 8);
        V totals = NAME(add_unless_parted)(before, x, heads & (MASK){EACH_LANE(BITS_UP_TO, LANES)});
        memcpy(out + i, &totals, sizeof totals);
        before = NAME(add_unless_parted)(before, SHUFFLE(x, x, SAME, LANES - 1), heads);
    }
    *total = (T)before[0];
    return i;
}

static void NAME(scan_plus_in_lanes)(size_t n, const void *in, const bool *heads, void *out, void *total,
                                     void *const *args) {
    if (!n) return;
    if (heads) {
        size_t done = NAME(scan_runs)(n, in, heads, out, total);
        NAME(scan_plus)(n - done, (const T *)in + done, heads + done, (T *)out + done, total, args);
        return;
    }
    V before = SPLAT(*(T *)total);
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        V sums = NAME(prefix_sums)(NAME(load)((const T *)in + i)), totals = before + sums;
        memcpy((T *)out + i, &totals, sizeof totals);
        before += SHUFFLE(sums, sums, SAME, LANES - 1);
    }
    if (i < n) {
        V totals = before + NAME(prefix_sums)(NAME(load_padded)((const T *)in + i, n - i));
        memcpy((T *)out + i, &totals, (n - i) * SIZE);
    }
    *(T *)total = ((T *)out)[n - 1];
}

#ifndef WRAPPING

#include "backend_serial/kernels/arithmetic_rows.h"

static inline V NAME(add_pairs)(V a, V b) { return NAME(add_rows)(1, a, b); }

#if PAR_ISA_LEVEL == 1
/* AVX2's halves keep apart for as many levels as they can: one of doubles, and both of floats. */
#define INTERLEAVED(k, unused) ((k) / 2 + (k) % 2 * LANES / 2)
static inline V NAME(add_fours)(V a, V b, V c, V d) {
    V left = ADD_IN_HALVES(a, b, 1), right = ADD_IN_HALVES(c, d, 1);
    if (LANES == 4) return NAME(add_rows)(2, left, right);
    V sums = ADD_IN_HALVES(left, right, 1);
    return SHUFFLE(sums, sums, INTERLEAVED, 0);
}
#else
static inline V NAME(add_fours)(V a, V b, V c, V d) {
    return NAME(add_pairs)(NAME(add_pairs)(a, b), NAME(add_pairs)(c, d));
}
#endif

/* The compiler orders the loads as it likes, which would confuse the processor's own prefetcher. */
static inline V NAME(load_fours)(const T *in) {
    PAR_UNROLLED for (size_t at = 0; at < 4 * VECTOR_BYTES; at += PAR_LINE) par_read_ahead((const char *)in + at);
    return NAME(add_fours)(NAME(load)(in), NAME(load)(in + LANES), NAME(load)(in + 2 * LANES),
                           NAME(load)(in + 3 * LANES));
}

PAR_INLINE_ V NAME(load_sixteens)(const T *in) {
    V a = NAME(load_fours)(in), b = NAME(load_fours)(in + 4 * LANES);
    V c = NAME(load_fours)(in + 8 * LANES), d = NAME(load_fours)(in + 12 * LANES);
    return NAME(add_fours)(a, b, c, d);
}

/* The level of the sum's tree that has LANES nodes, for n elements padded to `width`, a power of two. */
static V NAME(subtrees)(const T *in, size_t n, size_t width) {
    if (n == width && n == 64 * LANES) {
        V part[4];
        for (size_t k = 0; k < 4; k++) part[k] = NAME(load_sixteens)(in + k * 16 * LANES);
        return NAME(add_fours)(part[0], part[1], part[2], part[3]);
    }
    if (n == width && n == 16 * LANES) return NAME(load_sixteens)(in);
    if (n == width && n == 4 * LANES) return NAME(load_fours)(in);
    if (width == LANES) return NAME(load_padded)(in, n);
    size_t half = width / 2;
    V left = NAME(subtrees)(in, n < half ? n : half, half);
    return NAME(add_pairs)(left, n > half ? NAME(subtrees)(in + half, n - half, half) : NOTHING);
}

static void NAME(fold_plus)(size_t n, const void *in, void *result) {
    size_t width = LANES;
    while (width < n) width *= 2;
    V sums = NAME(subtrees)(in, n, width);
    for (int lanes = LANES; lanes > 1; lanes /= 2) sums = NAME(add_pairs)(sums, sums);
    *(T *)result = sums[0];
}

static inline V NAME(better)(V best, V x, bool least) {
    MASK wins = least ? x < best : x > best;
    return (V)(((MASK)x & wins) | ((MASK)best & ~wins));
}

PAR_INLINE_ T NAME(extreme)(size_t n, const T *in, bool least) {
    const T worst = least ? (T)INFINITY : (T)-INFINITY;
    V a = SPLAT(worst), b = a, c = a, d = a;
    size_t i = 0;
    for (; i + 4 * LANES <= n; i += 4 * LANES) {
        a = NAME(better)(a, NAME(load)(in + i), least);
        b = NAME(better)(b, NAME(load)(in + i + LANES), least);
        c = NAME(better)(c, NAME(load)(in + i + 2 * LANES), least);
        d = NAME(better)(d, NAME(load)(in + i + 3 * LANES), least);
    }
    a = NAME(better)(NAME(better)(a, b, least), NAME(better)(c, d, least), least);
    for (int lanes = LANES; lanes > 1; lanes /= 2)
        a = NAME(better)(SHUFFLE(a, a, EVERY_OTHER, 0), SHUFFLE(a, a, EVERY_OTHER, 1), least);
    T best = a[0];
    for (; i < n; i++) best = (least ? in[i] < best : in[i] > best) ? in[i] : best;
    if (best != 0 && best != worst) return best;
    /* The lanes do not know which of two zeros came first, nor whether all they saw were NaNs. */
    size_t first = NAME(locate)(n, in, &best);
    return in[first < n ? first : 0];
}

static void NAME(fold_min)(size_t n, const void *in, void *result) { *(T *)result = NAME(extreme)(n, in, true); }
static void NAME(fold_max)(size_t n, const void *in, void *result) { *(T *)result = NAME(extreme)(n, in, false); }

#endif

#undef LANES
#undef EACH_LANE
#undef LANE
