/* Sums of neighbouring rows of one floating-point type, along the tree of a sum. A part of arithmetic_lanes.h. */

/* Lane k of the even rows, and of the odd ones, where a row has `width` lanes. */
#define EVEN_ROWS(k, width) (((k) / (width)*2 * (width) + (k) % (width)) % (2 * LANES))
#define ODD_ROWS(k, width) ((EVEN_ROWS(k, width) + (width)) % (2 * LANES))
#if PAR_ISA_LEVEL == 1
/* AVX2 is slow to cross a vector's halves. So each half adds its own rows, and the quarters are then put in order. */
#define CROSSED(k) ((k) / (LANES / 4) % 3 ? (k) ^ (3 * LANES / 4) : (k))
#define UNCROSS(k, unused) CROSSED(k)
#define CROSSED_EVEN_ROWS(k, width) EVEN_ROWS(CROSSED(k), width)
#define CROSSED_ODD_ROWS(k, width) ODD_ROWS(CROSSED(k), width)
static inline V NAME(uncross)(V x) { return SHUFFLE(x, x, UNCROSS, 0); }
#define ADD_IN_HALVES(a, b, width) (SHUFFLE(a, b, CROSSED_EVEN_ROWS, width) + SHUFFLE(a, b, CROSSED_ODD_ROWS, width))
#define ADD_ROWS(a, b, width)                                         \
    ((width) <= LANES / 4 ? NAME(uncross)(ADD_IN_HALVES(a, b, width)) \
                          : SHUFFLE(a, b, EVEN_ROWS, width) + SHUFFLE(a, b, ODD_ROWS, width))
#else
#define ADD_ROWS(a, b, width) (SHUFFLE(a, b, EVEN_ROWS, width) + SHUFFLE(a, b, ODD_ROWS, width))
#endif

/* Adds neighbouring rows, of which a and b hold a whole number. With a width of 0, they are parts of two rows. */
PAR_INLINE_ V NAME(add_rows)(size_t width, V a, V b) {
    return width == 1   ? ADD_ROWS(a, b, 1)
           : width == 2 ? ADD_ROWS(a, b, 2)
           : width == 4 ? ADD_ROWS(a, b, 4)
           : width == 8 ? ADD_ROWS(a, b, 8)
                        : a + b;
}

/* The same for `count` vectors, 2, 4 or 8, until one is left. */
PAR_INLINE_ V NAME(add_vectors)(int count, size_t width, const T *in, size_t pitch) {
    V v[8];
    PAR_UNROLLED for (int k = 0; k < count; k++) v[k] = NAME(load)(in + (size_t)k * pitch);
    PAR_UNROLLED for (int level = 1; level <= 3; level++) {
        PAR_UNROLLED for (int k = 0; k < 4; k++) {
            if (k < count >> level) v[k] = NAME(add_rows)(width, v[2 * k], v[2 * k + 1]);
        }
    }
    return v[0];
}

PAR_INLINE_ T NAME(add_column)(int rows, const T *in, size_t pitch) {
    T total = in[0] + in[pitch];
    if (rows > 2) total += in[2 * pitch] + in[3 * pitch];
    if (rows > 4) total += (in[4 * pitch] + in[5 * pitch]) + (in[6 * pitch] + in[7 * pitch]);
    return total;
}

/* Dense rows, several to a vector. Returns how many groups it did. */
PAR_INLINE_ size_t NAME(add_short_rows)(int rows, size_t width, size_t groups, T *out, const T *in) {
    if (width >= LANES) return 0;
    size_t vectors = groups * width / LANES;
    for (size_t k = 0; k < vectors; k++) {
        V sums = NAME(add_vectors)(rows, width, in + k * (size_t)rows * LANES, LANES);
        memcpy(out + k * LANES, &sums, sizeof sums);
    }
    return vectors * LANES / width;
}

PAR_INLINE_ void NAME(add_groups)(int rows, size_t groups, size_t width, size_t pitch, T *out, const T *in) {
    size_t g = pitch != width ? 0
               : width == 1   ? NAME(add_short_rows)(rows, 1, groups, out, in)
               : width == 2   ? NAME(add_short_rows)(rows, 2, groups, out, in)
               : width == 4   ? NAME(add_short_rows)(rows, 4, groups, out, in)
               : width == 8   ? NAME(add_short_rows)(rows, 8, groups, out, in)
                              : 0;
    for (; g < groups; g++) {
        const T *group = in + g * (size_t)rows * pitch;
        if (width < LANES) {
            for (size_t i = 0; i < width; i++) out[g * width + i] = NAME(add_column)(rows, group + i, pitch);
            continue;
        }
        for (size_t next = 0; next < width; next += LANES) {
            size_t i = next < width - LANES ? next : width - LANES; /* the last vector overlaps the one before */
            V sums = NAME(add_vectors)(rows, 0, group + i, pitch);
            memcpy(out + g * width + i, &sums, sizeof sums);
        }
    }
}

static void NAME(sum_rows)(int rows, size_t groups, size_t width, size_t pitch, void *out, const void *in) {
    switch (rows) {
    case 2: NAME(add_groups)(2, groups, width, pitch, out, in); break;
    case 4: NAME(add_groups)(4, groups, width, pitch, out, in); break;
    default: NAME(add_groups)(8, groups, width, pitch, out, in);
    }
}
