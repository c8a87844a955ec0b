#include "trials/trial.h"

SWEEP(inclusive_scan)
SWEEP(inclusive_scan_from)
SWEEP(exclusive_scan)

TEST(known_answers) {
    uint8_t *x = ARRAY(uint8_t, 200, 100, 7, 255);
    int *out = NEW(int, 4);
    RUN(inclusive_scan_p(TWIN(x), TWIN(x) + 4, TWIN(out), par_plus, queue));
    EXPECT(out, 200, 300, 307, 562);
    RUN(exclusive_scan_p(TWIN(x), TWIN(x) + 4, TWIN(out), 150, par_min, queue));
    EXPECT(out, 150, 150, 100, 7);
    RUN(inclusive_scan_p(TWIN(x), 4, TWIN(out), par_min, 150, queue));
    EXPECT(out, 150, 100, 7, 7);
    RUN(inclusive_scan_p(TWIN(x), 4, TWIN(x), par_plus, queue));
    EXPECT(x, 200, 44, 51, 50);
}

TEST(sums_at_every_size) {
    FOR_SIZES(n) {
        int *x = random_ints(n, 1000), sum = 0;
        int64_t *through = NEW(int64_t, n);
        RUN(inclusive_scan_p(TWIN(x), n, TWIN(through), par_plus, queue));
        OK(exclusive_scan_p(TWIN(x), n, TWIN(x), -5, par_plus, queue));
        for (size_t i = 0; i < n; i++) {
            through[i] = sum + x[i];
            x[i] = sum - 5;
            sum = (int)through[i];
        }
        VERIFY();
    }
}

TEST(sums_floats_at_every_size) {
    FOR_SIZES(n) {
        float *x = NEW(float, n);
        for (size_t i = 0; i < n; i++) x[i] = (float)random_below(8);
        RUN(inclusive_scan_p(TWIN(x), n, TWIN(x), par_plus, queue));
        for (size_t i = 1; i < n; i++) x[i] += x[i - 1];
        VERIFY();
    }
}

/* A swapped, repeated or made-up operand leaves an interval broken. */
TEST(keeps_the_operands_in_order_at_every_size) {
    FOR_SIZES(n) {
        interval *x = unit_intervals(n), *out = NEW(interval, n), init = {-9, -1, 1};
        RUN(inclusive_scan_p(TWIN(x), n, TWIN(out), join, queue));
        OK(exclusive_scan_p(TWIN(x), n, TWIN(x), init, join, queue));
        for (int i = 0; i < (int)n; i++) out[i] = (interval){0, i, 1}, x[i] = (interval){-9, i - 1, 1};
        VERIFY();
    }
}

TEST(an_inclusive_scan_takes_an_init_once_and_first) {
    FOR_SIZES_UP_TO(n, 70000) {
        interval *spans = unit_intervals(n), init = {-9, -1, 1};
        int *x = random_ints(n, 1000);
        int64_t *sums = NEW(int64_t, n), *start = ARRAY(int64_t, INT64_C(1) << 40), sum = *start;
        RUN(inclusive_scan_p(TWIN(spans), n, TWIN(spans), join, init, queue));
        OK(inclusive_scan_p(TWIN(x), n, TWIN(sums), par_plus, par_scalar(TWIN(start)), queue));
        for (int i = 0; i < (int)n; i++) spans[i] = (interval){-9, i, 1}, sums[i] = sum += x[i];
        VERIFY();
    }
}

/* A scan may drop a result unseen, so the operator itself reports. Scans take no writable table, hence the cast. */
PAR_FUNCTION(int, add_thousands, (int a, int b, const int *alarm), {
    if (a < 1000 || b < 1000 || a % 1000 || b % 1000) *(int *)alarm = 1;
    return a + b;
});

TEST(the_operator_sees_no_padding) {
    FOR_SIZES_UP_TO(n, 70000) {
        int *x = NEW(int, n), *alarm = ARRAY(int, 0), *sum = NEW(int, 1);
        for (size_t i = 0; i < n; i++) x[i] = 1000;
        RUN(reduce_p(TWIN(x), n, 1000, par_bind(add_thousands, par_table(TWIN(alarm), 1)), TWIN(sum), queue));
        OK(exclusive_scan_p(TWIN(x), n, TWIN(x), 1000, par_bind(add_thousands, par_table(TWIN(alarm), 1)), queue));
        for (size_t i = 0; i < n; i++) x[i] = 1000 * ((int)i + 1);
        EXPECT(sum, 1000 * ((int)n + 1));
    }
}

TEST(running_extremes_skip_nans) {
    size_t n = MANY, first = n / 3;
    float *x = NEW(float, n), *out = NEW(float, n);
    for (size_t i = 0; i < n; i++) x[i] = i < first || i % 5 == 4 ? NAN : i % 2 ? 0.0f : -0.0f;
    x[first] = -0.0f;
    RUN(inclusive_scan_p(TWIN(x), n, TWIN(out), par_max, queue));
    for (size_t i = 0; i < n; i++) out[i] = i < first ? NAN : -0.0f;
    VERIFY();
}

TEST(float_scans_repeat) {
    size_t n = fit(250000);
    double *x = NEW(double, n), *out = NEW(double, n), *keyed = NEW(double, n);
    int *keys = random_ints(n, 1);
    int rounds = target.memory == (target.backend == USING_CUDA ? DEVICE : HOST) && n == 250000 ? 100 : 3;
    for (size_t i = 0; i < n; i++) x[i] = 0.1;
    upload_arrays();
    for (int round = 0; round < rounds; round++) {
        OK(inclusive_scan_p(TWIN(x), n, TWIN(out), par_plus, queue));
        OK(inclusive_scan_by_key_p(TWIN(keys), n, TWIN(x), TWIN(keyed), par_plus, queue));
        if (round == 0) FETCH(out, n), FETCH(keyed, n);
        VERIFY();
    }
    for (size_t i = 0; i < n; i++) CHECK(fabs(out[i] * 10 - (double)i - 1) < 1e-4 && fabs(out[i] - keyed[i]) < 1e-5);
}
