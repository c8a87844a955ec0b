#include "trials/trial.h"

SWEEP(reduce)
SWEEP(transform_reduce)
SWEEP(inner_product)
SWEEP(count)
SWEEP(count_if)
SWEEP(min_element)
SWEEP(max_element)
SWEEP(minmax_element)

PAR_FUNCTION(double, float_times, (double a, double b), { return a * b; });
PAR_FUNCTION(interval, unit, (int i), {
    interval alone = {i, i, 1};
    return alone;
});

TEST(sums_and_counts_at_every_size) {
    FOR_SIZES(n) {
        int *x = random_ints(n, INT_MAX);
        int64_t *sum = ARRAY(int64_t, -7);
        size_t *count = ARRAY(size_t, 0);
        RUN(reduce_p(TWIN(x), TWIN(x) + n, -7, par_plus, TWIN(sum), queue));
        OK(count_if_p(TWIN(x), TWIN(x) + n, is_marked, TWIN(count), queue));
        for (size_t i = 0; i < n; i++) *sum += x[i], *count += (x[i] & 2) != 0;
        VERIFY();
    }
}

/* A swapped, repeated or made-up operand leaves the interval broken. */
TEST(keeps_the_operands_in_order_at_every_size) {
    FOR_SIZES(n) {
        interval *x = unit_intervals(n), *all = NEW(interval, 2), init = {-9, -1, 1}, wanted = {-9, (int)n - 1, 1};
        RUN(reduce_p(TWIN(x), n, init, join, TWIN(all), queue));
        OK(transform_reduce_p(par_index, n, init, join, unit, TWIN(all) + 1, queue));
        EXPECT(all, wanted, wanted);
    }
}

static float tree_sum(float *x, size_t n) {
    for (; n > 1; n = (n + 1) / 2)
        for (size_t i = 0; i < n; i += 2) x[i / 2] = i + 1 < n ? x[i] + x[i + 1] : x[i];
    return x[0];
}

TEST(a_float_sum_has_the_same_bits_at_every_size) {
    FOR_SIZES(n) {
        float *x = NEW(float, n), *squares = SCRATCH(float, n), *sums = NEW(float, 4);
        for (size_t i = 0; i < n; i++) x[i] = (float)random_between(-9999999, 9999999) / 7, squares[i] = x[i] * x[i];
        RUN(reduce_p(TWIN(x), n, 0.3f, par_plus, TWIN(sums), queue));
        OK(reduce_p(par_rect(TWIN(x), 37, 37), n, 0.3f, par_plus, TWIN(sums) + 1, queue));
        OK(transform_reduce_p(TWIN(x), n, 0, par_plus, par_square, TWIN(sums) + 2, queue));
        OK(inner_product_p(TWIN(x), n, TWIN(x), 0, TWIN(sums) + 3, queue));
        float sum = 0.3f + tree_sum(SAVED(x, n), n), sum_of_squares = tree_sum(squares, n);
        EXPECT(sums, sum, sum, sum_of_squares, sum_of_squares);
    }
}

TEST(a_float_sum_keeps_growing) {
    size_t n = fit(1 << 25);
    float *sum = NEW(float, 1);
    RUN(reduce_p(1.0f, n, 0, par_plus, TWIN(sum), queue));
    EXPECT(sum, (float)n);
}

TEST(a_float_sum_has_a_small_error) {
    size_t n = MANY;
    float *x = NEW(float, n), sum;
    for (size_t i = 0; i < n; i++) x[i] = 0.1f;
    RUN(reduce_p(TWIN(x), n, 0, par_plus, &sum, queue));
    CHECK(fabs(sum / (0.1f * (double)n) - 1) < log2((double)n) * FLT_EPSILON);
}

TEST(a_sum_of_negative_zeros_is_negative) {
    size_t n = fit(5001);
    double *x = NEW(double, n), *sum = NEW(double, 1);
    for (size_t i = 0; i < n; i++) x[i] = -0.0;
    RUN(reduce_p(TWIN(x), n, -0.0, par_plus, TWIN(sum), queue));
    EXPECT(sum, -0.0);
}

TEST(other_reductions_repeat) {
    size_t n = MANY;
    double *x = NEW(double, n), first[2], again[2];
    for (size_t i = 0; i < n; i++) x[i] = 1 + random_between(-1000, 1000) * 1e-6;
    upload_arrays();
    for (int round = 0; round < 10; round++) {
        double *products = round ? again : first;
        OK(reduce_p(TWIN(x), n, 1, par_multiplies, &products[0], queue));
        OK(reduce_p(TWIN(x), n, 1, float_times, &products[1], queue));
        CHECK(memcmp(products, first, sizeof first) == 0);
    }
}

TEST(the_accumulator_has_the_results_type) {
    uint8_t *bytes = ARRAY(uint8_t, 200, 100, 255), *narrow = NEW(uint8_t, 1);
    double *halves = ARRAY(double, 0.5, 1.5, 2.5), *real = NEW(double, 1);
    int *ints = ARRAY(int, INT_MAX, INT_MAX), *whole = NEW(int, 1);
    int64_t *wide = NEW(int64_t, 1);
    RUN(reduce_p(TWIN(bytes), 3, 0, par_plus, TWIN(whole), queue));
    EXPECT(whole, 555);
    RUN(reduce_p(TWIN(bytes), 3, 0, par_plus, TWIN(narrow), queue));
    EXPECT(narrow, 43);
    RUN(reduce_p(TWIN(halves), 3, 0, par_plus, TWIN(real), queue));
    EXPECT(real, 4.5);
    RUN(reduce_p(TWIN(halves), 3, 0.9, par_plus, TWIN(whole), queue));
    EXPECT(whole, 3);
    RUN(inner_product_p(TWIN(ints), 2, TWIN(ints), 1, TWIN(wide), queue));
    EXPECT(wide, 2 * (int64_t)INT_MAX * INT_MAX + 1);
}

TEST(an_inner_product_multiplies_before_it_converts) {
    float *halves = ARRAY(float, 2.5f, 0.5f), *single = NEW(float, 1);
    double *huge = ARRAY(double, 0x1p200), *tiny = ARRAY(double, 0x1p-199);
    int *ints = ARRAY(int, 2, 8), *whole = NEW(int, 2);
    uint8_t *bytes = ARRAY(uint8_t, 16);
    bool *any = NEW(bool, 1);
    RUN(inner_product_p(TWIN(halves), 2, TWIN(ints), 0, TWIN(whole), queue));
    OK(inner_product_p(TWIN(ints), 2, TWIN(halves), 0, TWIN(whole) + 1, queue));
    OK(inner_product_p(TWIN(huge), 1, TWIN(tiny), 0, TWIN(single), queue));
    OK(inner_product_p(TWIN(bytes), 1, TWIN(bytes), 0, TWIN(any), queue));
    *single = 2, *any = true;
    EXPECT(whole, 9, 9);
}

TEST(a_scalar_carries_a_result_into_the_next_call) {
    int *x = ARRAY(int, 1, 2, 3), *sums = NEW(int, 2);
    RUN(reduce_p(TWIN(x), 3, 10, par_plus, TWIN(sums), queue));
    OK(reduce_p(TWIN(x), 3, par_scalar(TWIN(sums)), par_plus, TWIN(sums) + 1, queue));
    EXPECT(sums, 16, 22);
}

TEST(counts_compare_by_value) {
    uint8_t *bytes = ARRAY(uint8_t, 255, 44, 0, 44);
    float *reals = ARRAY(float, NAN, -0.0f, 0.0f, 0.1f);
    size_t *counts = NEW(size_t, 7), *to = TWIN(counts);
    RUN(count_p(TWIN(bytes), 4, 44, to, queue));
    OK(count_p(TWIN(bytes), 4, 300, to + 1, queue));
    OK(count_p(TWIN(bytes), 4, -1, to + 2, queue));
    OK(count_p(TWIN(bytes), 4, 44.5, to + 3, queue));
    OK(count_p(TWIN(reals), 4, NAN, to + 4, queue));
    OK(count_p(TWIN(reals), 4, 0, to + 5, queue));
    OK(count_p(TWIN(reals), 4, 0.1, to + 6, queue));
    EXPECT(counts, 2, 0, 0, 0, 0, 2, 0);
}

PAR_FUNCTION(double, small_fraction, (int x), { return x / 1024.0; });
PAR_FUNCTION(int64_t, high_bits, (int x), { return (int64_t)x << 32; });

TEST(a_predicate_is_true_for_anything_but_zero) {
    int *x = ARRAY(int, 0, 1, 256, 0, 3);
    size_t *counts = NEW(size_t, 3);
    RUN(count_if_p(TWIN(x), 5, small_fraction, TWIN(counts), queue));
    OK(count_if_p(TWIN(x), 5, high_bits, TWIN(counts) + 1, queue));
    OK(count_if_p(TWIN(x), 5, par_identity, TWIN(counts) + 2, queue));
    EXPECT(counts, 3, 3, 3);
}

TEST(finds_the_first_extreme_at_every_size) {
    FOR_SIZES(n) {
        int *x = random_ints(n, n / 3 + 2);
        size_t *found = NEW(size_t, 4), *to = TWIN(found), low = 0, high = 0, coarse_low = 0, coarse_high = 0;
        RUN(minmax_element_p(TWIN(x), n, to, to + 1, queue));
        OK(min_element_p(TWIN(x), n, coarse_less, to + 2, queue));
        OK(max_element_p(TWIN(x), n, coarse_less, to + 3, queue));
        for (size_t i = 0; i < n; i++) {
            if (x[i] < x[low]) low = i;
            if (x[i] > x[high]) high = i;
            if (coarse_less(x[i], x[coarse_low])) coarse_low = i;
            if (coarse_less(x[coarse_high], x[i])) coarse_high = i;
        }
        EXPECT(found, low, high, coarse_low, coarse_high);
    }
}

TEST(finds_the_extreme_records) {
    size_t n = MANY, *found = NEW(size_t, 2), low = random_below(n / 2), high = n / 2 + random_below(n / 2 - 1);
    record *x = random_records(n, 100, 0);
    x[low].key = x[n / 2 - 1].key = -1;
    x[high].key = x[n - 1].key = 100;
    RUN(minmax_element_p(TWIN(x), n, record_less, TWIN(found), TWIN(found) + 1, queue));
    EXPECT(found, low, high);
}

/* Most of the range is `filler`, and elements 1/3 and 2/3 of the way along are a and b. */
TEST(extremes_come_from_the_input) {
    static const struct {
        float filler, a, b;
        size_t low, high;
    } cases[] = {{INFINITY, INFINITY, INFINITY, 0, 0},
                 {-INFINITY, -INFINITY, -INFINITY, 0, 0},
                 {NAN, NAN, NAN, 0, 0},
                 {NAN, INFINITY, -INFINITY, 2, 1},
                 {-NAN, INFINITY, INFINITY, 1, 1},
                 {NAN, 0.0f, -0.0f, 1, 1},
                 {NAN, -0.0f, 0.0f, 1, 1},
                 {1, NAN, 2, 0, 2}};
    FOR_CASES(k, 2 * LENGTH(cases)) {
        size_t third = k % 2 ? MANY / 3 : 3, n = 3 * third + 1, *found = NEW(size_t, 2);
        float *x = NEW(float, n), *values = NEW(float, 2);
        for (size_t i = 0; i < n; i++) x[i] = cases[k / 2].filler;
        x[third] = cases[k / 2].a, x[2 * third] = cases[k / 2].b;
        RUN(minmax_element_p(TWIN(x), n, TWIN(found), TWIN(found) + 1, queue));
        OK(reduce_p(TWIN(x), n, NAN, par_min, TWIN(values), queue));
        OK(reduce_p(TWIN(x), n, NAN, par_max, TWIN(values) + 1, queue));
        found[0] = cases[k / 2].low * third, found[1] = cases[k / 2].high * third;
        EXPECT(values, x[found[0]], x[found[1]]);
    }
}
