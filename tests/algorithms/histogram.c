#include "trials/trial.h"

SWEEP(histogram)

TEST(counts_bytes_at_every_size) {
    FOR_SIZES(n) {
        uint8_t *x = NEW(uint8_t, n);
        unsigned *counts = NEW(unsigned, 256);
        random_bytes(x, n);
        if (random_below(3) == 0) memset(x, x[0], n);
        RUN(histogram_p(TWIN(x), TWIN(x) + n, 0, 256, TWIN(counts), 256, queue));
        memset(counts, 0, 256 * sizeof *counts);
        for (size_t i = 0; i < n; i++) counts[x[i]]++;
        VERIFY();
    }
}

TEST(takes_any_number_of_bins) {
    static const size_t bin_counts[] = {1, 2, 255, 257, 2730, 4096, 12289, 50001};
    FOR_CASES(k, 2 * LENGTH(bin_counts)) {
        size_t n = k % 2 ? MANY : fit(5001), bins = bin_counts[k / 2], *counts = NEW(size_t, bins);
        int *x = random_ints(n, 1000003);
        RUN(histogram_p(TWIN(x), n, 17, 999983, TWIN(counts), bins, queue));
        memset(counts, 0, bins * sizeof *counts);
        for (size_t i = 0; i < n; i++)
            if (x[i] >= 17 && x[i] < 999983) counts[(size_t)(x[i] - 17) * bins / (999983 - 17)]++;
        VERIFY();
    }
}

TEST(bounds_keep_their_own_types) {
    int8_t *x = ARRAY(int8_t, -128, -1, 0, 1, 2, 127);
    int *counts = NEW(int, 4);
    RUN(histogram_p(TWIN(x), 6, -256, 256, TWIN(counts), 4, queue));
    EXPECT(counts, 0, 2, 4, 0);
    RUN(histogram_p(TWIN(x), 6, -0.5, 1.5, TWIN(counts), 4, queue));
    EXPECT(counts, 0, 1, 0, 1);
    RUN(histogram_p(TWIN(x), 6, 0u, UINT64_MAX, TWIN(counts), 4, queue));
    EXPECT(counts, 4, 0, 0, 0);
}

/* A double cannot tell these neighbours apart. */
TEST(wide_integers_bin_exactly) {
    const uint64_t third = UINT64_MAX / 3;
    uint64_t *x = ARRAY(uint64_t, third - 1, third, 2 * third - 1, 2 * third, UINT64_MAX - 1, UINT64_MAX);
    int64_t *y = ARRAY(int64_t, INT64_MIN, -1, 0, INT64_MAX - 1, INT64_MAX);
    int *counts = NEW(int, 3);
    RUN(histogram_p(TWIN(x), 6, 0, UINT64_MAX, TWIN(counts), 3, queue));
    EXPECT(counts, 1, 2, 2);
    RUN(histogram_p(TWIN(y), 5, INT64_MIN, INT64_MAX, TWIN(counts), 2, queue));
    EXPECT(counts, 2, 2, 2);
    RUN(histogram_p(TWIN(y), 5, INT64_MIN, UINT64_MAX, TWIN(counts), 3, queue));
    EXPECT(counts, 2, 3, 0);
}

TEST(floats_outside_the_bounds_are_dropped) {
    float *x = ARRAY(float, NAN, -INFINITY, INFINITY, -FLT_TRUE_MIN, -0.0f, 0.5f, 1 - FLT_EPSILON / 2, 1);
    double *y = ARRAY(double, -DBL_MAX, -1e300, 1e300, DBL_MAX, 0.3 - 0x1p-54);
    int *counts = NEW(int, 3);
    RUN(histogram_p(TWIN(x), 8, 0, 1, TWIN(counts), 3, queue));
    EXPECT(counts, 1, 1, 1);
    RUN(histogram_p(TWIN(y), 5, -DBL_MAX, DBL_MAX, TWIN(counts), 3, queue));
    EXPECT(counts, 1, 3, 0);
    RUN(histogram_p(TWIN(y), 5, -0.7, 0.3, TWIN(counts), 3, queue));
    EXPECT(counts, 0, 0, 1);
}

/* Every value lies on the edge of a bin, where another formula would round the other way. */
TEST(floats_bin_alike_everywhere) {
    enum { BINS = 997 };
    size_t n = MANY;
    double *x = NEW(double, n);
    int *counts = NEW(int, BINS);
    for (size_t i = 0; i < n; i++) x[i] = -0.3 + (double)random_below(BINS) * (1.4 / BINS);
    RUN(histogram_p(TWIN(x), n, -0.3, 1.1, TWIN(counts), BINS, queue));
    OK(histogram_p(x, n, -0.3, 1.1, counts, BINS, USING_SERIAL));
    VERIFY();
    for (size_t bin = 0; bin < BINS; bin++) n -= (size_t)counts[bin];
    EQUAL(n, 0);
}

/* The values lie within a few steps of an edge, or just far enough for a float to tell. */
TEST(floats_bin_as_their_doubles_do) {
    FOR_CASES(k, 12) {
        size_t n = fit(20011), bins = 1 + random_below((size_t)2 << k);
        double low = ldexp(random_between(-900, 900) / 7.0, k - 9), high = low + random_between(1, 900) / 11.0;
        float *x = NEW(float, n);
        double *wide = SCRATCH(double, n);
        int *counts = NEW(int, bins);
        for (size_t i = 0; i < n; i++) {
            double place = (double)random_below(bins + 2) - 1 + ldexp(random_between(-3, 3), -random_between(1, 24));
            wide[i] = x[i] = (float)(low + place * (high - low) / (double)bins);
        }
        RUN(histogram_p(TWIN(x), n, low, high, TWIN(counts), bins, queue));
        OK(histogram_p(wide, n, low, high, counts, bins, USING_SERIAL));
        VERIFY();
    }
}

TEST(tiny_values_keep_their_side_of_zero) {
    float *x = ARRAY(float, -1e-20f, -1e-30f, 1e-30f);
    double *y = ARRAY(double, -DBL_TRUE_MIN, -0.0, DBL_TRUE_MIN);
    int *counts = NEW(int, 3);
    RUN(histogram_p(TWIN(x), 3, -1, 1, TWIN(counts), 2, queue));
    EXPECT(counts, 2, 1);
    RUN(histogram_p(TWIN(y), 3, -DBL_MAX, DBL_MAX, TWIN(counts), 2, queue));
    EXPECT(counts, 1, 2);
    RUN(histogram_p(TWIN(y), 3, -0.1, 0.2, TWIN(counts), 3, queue));
    EXPECT(counts, 1, 2, 0);
    RUN(histogram_p(TWIN(y), 3, -DBL_TRUE_MIN, 2 * DBL_TRUE_MIN, TWIN(counts), 3, queue));
    EXPECT(counts, 1, 1, 1);
}

/* The bounds and every `parts`-th edge are whole multiples of one power of two, with up to 53 digits. Each such edge
 * must fall in the bin that it starts, and the double before it in the bin before. */
TEST(an_exact_edge_divides_exactly) {
    FOR_CASES(k, 60) {
        size_t edges = 1 + random_below(40), parts = 1 + random_below(11), bins = edges * parts;
        int64_t step = (INT64_C(1) << 20) + (int64_t)(random_bits() >> random_between(18, 50));
        int64_t first = random_between(-45, 5) * step + (k % 3 ? random_between(-k, k) : 0);
        int exponent = k % 4 ? random_between(-70, 10) : k % 8 ? -1074 : 970, *counts = NEW(int, bins);
        double *x = NEW(double, 2 * edges + 2);
        for (size_t e = 0; e <= edges; e++) {
            x[2 * e] = ldexp((double)(first + (int64_t)e * step), exponent);
            x[2 * e + 1] = nextafter(x[2 * e], -INFINITY);
        }
        RUN(histogram_p(TWIN(x), 2 * edges + 2, x[0], x[2 * edges], TWIN(counts), bins, queue));
        memset(counts, 0, bins * sizeof *counts);
        for (size_t e = 0; e < edges; e++) counts[e * parts]++, counts[(e + 1) * parts - 1]++;
        VERIFY();
    }
}

TEST(other_edges_are_the_nearest_doubles) {
    enum { BINS = 1000 };
    double *x = NEW(double, BINS);
    int *counts = NEW(int, BINS);
    for (int k = 0; k < BINS; k++) x[k] = (k - 300) / 100.0;
    RUN(histogram_p(TWIN(x), BINS, -3, 7, TWIN(counts), BINS, queue));
    for (int k = 0; k < BINS; k++) counts[k] = 1;
    VERIFY();
}

PAR_FUNCTION(char, same_letter, (char c), { return c; });

TEST(plain_chars_count_as_bytes) {
    char *text = memcpy(NEW(char, 5), "caf\xc3\xa9", 5);
    int *counts = NEW(int, 4);
    RUN(histogram_p(TWIN(text), 5, 0, 256, TWIN(counts), 4, queue));
    EXPECT(counts, 0, 3, 1, 1);
    RUN(histogram_p(par_stride((const char *)TWIN(text), 2), 3, 0, 256, TWIN(counts), 4, queue));
    EXPECT(counts, 0, 2, 1, 0);
    RUN(histogram_p(par_map(same_letter, TWIN(text)), 5, 0, 256, TWIN(counts), 4, queue));
    EXPECT(counts, 0, 3, 1, 1);
    RUN(histogram_p(case_view(par_keep(par_map(par_identity, TWIN(text)))), 5, 0, 256, TWIN(counts), 4, queue));
    EXPECT(counts, 0, 3, 1, 1);
    RUN(histogram_p((int8_t *)TWIN(text), 5, 0, 256, TWIN(counts), 4, queue));
    EXPECT(counts, 0, 3, 0, 0);
    RUN(histogram_p(TWIN(text), 5, -128, 128, TWIN(counts), 4, queue));
    EXPECT(counts, CHAR_MIN < 0, CHAR_MIN < 0, 0, 3);
}

TEST(narrow_counts_serve_short_ranges) {
    uint8_t *counts = NEW(uint8_t, 2);
    RUN(histogram_p(1, 255, 0, 2, TWIN(counts), 2, queue));
    EXPECT(counts, 0, 255);
    REFUSED(PAR_ERROR_TYPE, "", histogram_p(1, 256, 0, 2, TWIN(counts), 2, queue));
}
