/* The running sums of one 1- or 2-byte integer type, 16 bytes at a time. A part of arithmetic_type.h. */
#define NARROW_LANES (16 / SIZE)
#define NARROW_VECTOR NAME(narrow_vector)
typedef __typeof__(__builtin_choose_expr(SIZE == 1, (uint8_t)0, (uint16_t)0)) NARROW_VECTOR
    __attribute__((vector_size(16)));

#define EIGHT_LANES(f, k, x) \
    f(k, x), f(k + 1, x), f(k + 2, x), f(k + 3, x), f(k + 4, x), f(k + 5, x), f(k + 6, x), f(k + 7, x)
#if SIZE == 1
#define EACH_NARROW_LANE(f, x) EIGHT_LANES(f, 0, x), EIGHT_LANES(f, 8, x)
#else
#define EACH_NARROW_LANE(f, x) EIGHT_LANES(f, 0, x)
#endif
#define SHIFTED_IN(k, by) ((NARROW_LANES + (k) - (by)) % (2 * NARROW_LANES))
#define ONE_LANE(k, lane) (lane)
#ifdef __clang__
#define NARROW_SHUFFLE(a, b, f, x) __builtin_shufflevector(a, b, EACH_NARROW_LANE(f, x))
#else
#define NARROW_SHUFFLE(a, b, f, x) __builtin_shuffle(a, b, (NARROW_VECTOR){EACH_NARROW_LANE(f, x)})
#endif

static void NAME(scan_plus_in_lanes)(size_t n, const void *in, const bool *heads, void *out, void *total,
                                     void *const *args) {
    size_t i = 0;
    if (!heads) {
        const NARROW_VECTOR zero = {0};
        NARROW_VECTOR before = zero, x;
        memcpy(&before, total, SIZE);
        before = NARROW_SHUFFLE(before, before, ONE_LANE, 0);
        for (; i + NARROW_LANES <= n; i += NARROW_LANES) {
            memcpy(&x, (const T *)in + i, sizeof x);
            x += NARROW_SHUFFLE(zero, x, SHIFTED_IN, 1);
            x += NARROW_SHUFFLE(zero, x, SHIFTED_IN, 2);
            x += NARROW_SHUFFLE(zero, x, SHIFTED_IN, 4);
            if (SIZE == 1) x += NARROW_SHUFFLE(zero, x, SHIFTED_IN, 8);
            NARROW_VECTOR totals = before + x;
            memcpy((T *)out + i, &totals, sizeof totals);
            before += NARROW_SHUFFLE(x, x, ONE_LANE, NARROW_LANES - 1);
        }
        memcpy(total, &before, SIZE);
    }
    NAME(scan_plus)(n - i, (const T *)in + i, heads, (T *)out + i, total, args);
}

#undef EACH_NARROW_LANE
