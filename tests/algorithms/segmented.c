#include "trials/trial.h"

SWEEP(segmented_reduce)
SWEEP(segmented_sort)

enum { ONE_HUGE, SINGLES, TINY_OR_EMPTY, MEDIUM, SKEWED, MOSTLY_EMPTY, BOUNDED, MIXES };

typedef struct {
    int *offsets;
    size_t count;
} segments;

/* They leave out the range's first and last element. */
static segments lay_out(size_t n, int layout) {
    size_t count = 0, end = n > 1 ? n - 1 : n, bound = 2 + random_below((size_t)16 << random_below(10));
    int *cuts = SCRATCH(int, 8 * n + 2), *at = cuts;
    for (*at = 1; (size_t)*at < end && count < 8 * n; count++, at++) {
        size_t dice = random_below(2000), rest = end - (size_t)*at;
        const size_t lengths[] = {
            n, 1, dice % 4, dice, dice ? dice % 8 : n / 3, dice % 100 ? 0 : 40, dice % 2 ? bound : dice % bound};
        at[1] = *at + (int)(lengths[layout] < rest ? lengths[layout] : rest);
    }
    return (segments){memcpy(NEW(int, count + 1), cuts, (count + 1) * sizeof *cuts), count};
}

TEST(known_answers) {
    int *x = ARRAY(int, 9, 3, 1, 2, 8, 7, 0), *out = NEW(int, 3);
    uint8_t *offsets = ARRAY(uint8_t, 1, 4, 4, 6);
    RUN(segmented_reduce_p(TWIN(x), TWIN(x) + 7, TWIN(offsets), 3, TWIN(out), 100, par_plus, queue));
    EXPECT(out, 106, 100, 115);
    RUN(segmented_sort_p(TWIN(x), TWIN(x) + 7, TWIN(offsets), 3, queue));
    EXPECT(x, 9, 1, 2, 3, 7, 8, 0);
}

TEST(offsets_may_be_computed) {
    int *x = counting_ints(6), *out = NEW(int, 2);
    RUN(segmented_reduce_p(TWIN(x), 6, par_map(par_multiplies, par_index, 3), 2, TWIN(out), 0, par_plus, queue));
    EXPECT(out, 3, 12);
}

static void check_reduce(size_t n, int layout) {
    segments s = lay_out(n, layout);
    uint32_t *x = NEW(uint32_t, n), *out = NEW(uint32_t, s.count), *sums = NEW(uint32_t, s.count);
    random_bytes(x, n * sizeof *x);
    RUN(segmented_reduce_p(TWIN(x), n, TWIN(s.offsets), s.count, TWIN(out), 0x30005, compose, queue));
    OK(segmented_reduce_p(TWIN(x), n, TWIN(s.offsets), s.count, TWIN(sums), 7, par_plus, queue));
    for (size_t k = 0; k < s.count; k++) {
        out[k] = 0x30005, sums[k] = 7;
        for (int i = s.offsets[k]; i < s.offsets[k + 1]; i++) out[k] = compose(out[k], x[i]), sums[k] += x[i];
    }
    VERIFY();
}

TEST(reduces_in_order_at_every_size) { FOR_SIZES_UP_TO(n, 300000) check_reduce(n, (int)random_below(MIXES)); }

TEST(reduces_every_layout) { FOR_CASES(layout, MIXES) check_reduce(fit(140001), layout); }

PAR_CODE(typedef struct { uint32_t v[64]; } history;);

/* Word 0 counts the elements, and the rest are the last of them. */
PAR_FUNCTION(history, longer_history, (history a, history b), {
    for (uint32_t k = b.v[0] + 1; k < 64; k++) b.v[k] = a.v[k - b.v[0]];
    b.v[0] += a.v[0];
    return b;
});
PAR_FUNCTION(history, history_of, (uint32_t x), { return (history){{1, x}}; });

BACKEND_TEST(takes_the_largest_accumulator) {
    FOR_CASES(layout, MIXES) {
        size_t n = fit(layout == ONE_HUGE ? 50001 : 3001);
        segments s = lay_out(n, layout);
        history *out = NEW(history, s.count), none = {{0}};
        RUN(segmented_reduce_p(par_map(history_of, par_index), n, TWIN(s.offsets), s.count, TWIN(out), none,
                               longer_history, queue));
        for (size_t k = 0; k < s.count; k++) {
            out[k] = (history){{(uint32_t)(s.offsets[k + 1] - s.offsets[k])}};
            for (uint32_t back = 1; back < 64 && back <= out[k].v[0]; back++)
                out[k].v[back] = (uint32_t)s.offsets[k + 1] - back;
        }
        VERIFY();
    }
}

TEST(sums_zips_and_complex_numbers) {
    FOR_CASES(layout, MIXES) {
        size_t n = fit(30011);
        segments s = lay_out(n, layout);
        int *x = random_ints(n, 100), *counts = NEW(int, s.count);
        double *sums = NEW(double, s.count);
        float _Complex *z = NEW(float _Complex, n), *totals = NEW(float _Complex, s.count);
        for (size_t i = 0; i < n; i++) z[i] = __builtin_complex((float)x[i], 1.0f);
        RUN(segmented_reduce_p(par_zip(1, TWIN(x)), n, TWIN(s.offsets), s.count, par_zip(TWIN(counts), TWIN(sums)), 2,
                               par_plus, queue));
        OK(segmented_reduce_p(TWIN(z), n, TWIN(s.offsets), s.count, TWIN(totals), 2, par_plus, queue));
        for (size_t k = 0; k < s.count; k++) {
            counts[k] = 2, sums[k] = 2, totals[k] = 2;
            for (int i = s.offsets[k]; i < s.offsets[k + 1]; i++) counts[k]++, sums[k] += x[i], totals[k] += z[i];
        }
        VERIFY();
    }
}

#ifdef __FLT16_MAX__
/* A sum in halves would stop growing at 2048. */
TEST(sums_halves_as_floats) {
    __extension__ typedef _Float16 half;
    half *out = NEW(half, 2), one = 1;
    RUN(segmented_reduce_p(one, 5003, par_map(par_multiplies, par_index, 2500), 2, TWIN(out), 2, par_plus, queue));
    EXPECT(out, 2502, 2502);
}
#endif

/* The elements outside the segments have bad columns, which nothing may look at. */
TEST(multiplies_a_sparse_matrix) {
    enum { COLUMNS = 1000 };
    FOR_CASES(layout, MIXES) {
        size_t n = MANY;
        segments s = lay_out(n, layout);
        int *value = random_ints(n, 9), *column = random_ints(n, COLUMNS), *x = random_ints(COLUMNS, 5);
        float *y = NEW(float, s.count);
        column[0] = column[n - 1] = COLUMNS;
        RUN(segmented_reduce_p(par_map(par_multiplies, TWIN(value), par_gather(TWIN(x), COLUMNS, TWIN(column))), n,
                               TWIN(s.offsets), s.count, TWIN(y), 0, par_plus, queue));
        for (size_t k = 0; k < s.count; k++) {
            y[k] = 0;
            for (int i = s.offsets[k]; i < s.offsets[k + 1]; i++) y[k] += (float)(value[i] * x[column[i]]);
        }
        VERIFY();
    }
}

/* The numbers are small and whole, so every order of addition is exact. */
TEST(multiplies_sparse_floats_and_doubles) {
    enum { COLUMNS = 1000 };
    FOR_CASES(layout, MIXES) {
        size_t n = fit(50021);
        segments s = lay_out(n, layout);
        int *column = random_ints(n, COLUMNS);
        uint64_t *wide_column = NEW(uint64_t, n);
        float *value = NEW(float, n), *x = NEW(float, COLUMNS), *y = NEW(float, s.count);
        double *long_value = NEW(double, n), *long_x = NEW(double, COLUMNS), *long_y = NEW(double, s.count);
        for (size_t i = 0; i < COLUMNS; i++) long_x[i] = x[i] = (float)random_between(1, 5);
        for (size_t i = 0; i < n; i++)
            long_value[i] = value[i] = (float)random_between(1, 9), wide_column[i] = column[i];
        RUN(segmented_reduce_p(par_map(par_multiplies, TWIN(value), par_gather(TWIN(x), COLUMNS, TWIN(column))), n,
                               TWIN(s.offsets), s.count, TWIN(y), 3, par_plus, queue));
        OK(segmented_reduce_p(
            par_map(par_multiplies, par_gather(TWIN(long_x), COLUMNS, TWIN(wide_column)), TWIN(long_value)), n,
            TWIN(s.offsets), s.count, TWIN(long_y), 3, par_plus, queue));
        for (size_t k = 0; k < s.count; k++) {
            y[k] = 3;
            for (int i = s.offsets[k]; i < s.offsets[k + 1]; i++) y[k] += value[i] * x[column[i]];
            long_y[k] = y[k];
        }
        VERIFY();
    }
}

TEST(a_bad_column_of_a_sparse_product_is_found) {
    const int wrong[] = {-1, 10, INT_MAX};
    FOR_CASES(k, LENGTH(wrong)) {
        size_t n = fit(30011);
        segments s = lay_out(n, MEDIUM);
        int *column = random_ints(n, 10);
        float *value = ZEROS(float, n), *x = ZEROS(float, 10), *y = NEW(float, s.count);
        column[1 + random_below(n - 2)] = wrong[k];
        OUT_OF_RANGE(segmented_reduce_p(par_map(par_multiplies, TWIN(value), par_gather(TWIN(x), 10, TWIN(column))), n,
                                        TWIN(s.offsets), s.count, TWIN(y), 0, par_plus, queue));
        FETCH(y, s.count), VERIFY();
    }
}

TEST(float_sums_repeat) {
    size_t n = MANY;
    segments s = lay_out(n, SKEWED);
    float *first = NEW(float, s.count), *again = NEW(float, s.count);
    RUN(segmented_reduce_p(par_map(par_sqrt, par_map(par_plus, par_index, 0.5f)), n, TWIN(s.offsets), s.count,
                           TWIN(first), 0, par_plus, queue));
    OK(segmented_reduce_p(par_map(par_sqrt, par_map(par_plus, par_index, 0.5f)), n, TWIN(s.offsets), s.count,
                          TWIN(again), 0, par_plus, queue));
    FETCH(first, s.count), FETCH(again, s.count);
    CHECK(memcmp(first, again, s.count * sizeof *first) == 0);
}

TEST(any_one_bad_offset_is_found) {
    FOR_CASES(k, 4 * MIXES) {
        size_t n = fit(30011);
        segments s = lay_out(n, k % MIXES);
        int *x = random_ints(n, 100), *out = NEW(int, s.count), *at = &s.offsets[random_below(s.count)];
        const int wrong[] = {at[1] + 1, at[1] + 5000, INT_MAX, -1};
        *at = wrong[k / MIXES];
        OUT_OF_RANGE(segmented_reduce_p(TWIN(x), n, TWIN(s.offsets), s.count, TWIN(out), 0, par_plus, queue));
        FETCH(out, s.count), VERIFY();
    }
}

GPU_TEST(an_async_queue_leaves_bad_offsets_to_its_wait) {
    int *x = counting_ints(5), *offsets = ARRAY(int, 0, 4, 3, 5), *out = NEW(int, 5);
    par_queue *async;
    OK(par_queue_create(&async, .backend = USING_CUDA, .async = true));
    upload_arrays();
    OK(segmented_reduce_p(TWIN(x), 5, TWIN(offsets), 3, TWIN(out), 0, par_plus, async));
    EQUAL(par_queue_wait(async), PAR_ERROR_RANGE);
    OK(copy_p(par_segment(TWIN(offsets), 3), 5, TWIN(out), async));
    EQUAL(par_queue_wait(async), PAR_ERROR_RANGE);
    OK(par_queue_wait(async));
    par_queue_destroy(async);
}

static void check_sort_in(size_t n, segments s) {
    record *x = random_records(n, 50, 0);
    int *keys = NEW(int, n);
    for (size_t i = 0; i < n; i++) keys[i] = x[i].key;
    RUN(segmented_sort_p(TWIN(x), n, TWIN(s.offsets), s.count, record_less, queue));
    OK(segmented_sort_p(TWIN(keys), n, TWIN(s.offsets), s.count, queue));
    for (size_t k = 0; k < s.count; k++) sort_records(x + s.offsets[k], (size_t)(s.offsets[k + 1] - s.offsets[k]));
    for (size_t i = 0; i < n; i++) keys[i] = x[i].key;
    VERIFY();
}

static void check_sort(size_t n, int layout) { check_sort_in(n, lay_out(n, layout)); }

TEST(sorts_stably_at_every_size) { FOR_SIZES_UP_TO(n, 70000) check_sort(n, (int)random_below(MIXES)); }

TEST(sorts_segments_of_any_greatest_length) { FOR_CASES(k, 24) check_sort(fit(30011), BOUNDED); }

/* The GPU sorts these as lines. Enough of the short ones are empty to leave a block with nothing. */
TEST(sorts_segments_that_are_much_alike) {
    static const int longest[] = {2, 5, 16, 21, 22, 100, 1000, 5000};
    FOR_CASES(k, LENGTH(longest)) {
        const int n = (int)fit(50001), empty = longest[k] < 100 ? 600 : 1;
        int *cuts = SCRATCH(int, n + empty + 1), count = 0;
        for (cuts[0] = 0; cuts[count] < n; count++) {
            const int length = count >= 3 && count < 3 + empty ? 0 : longest[k] - !random_below(4);
            cuts[count + 1] = length < n - cuts[count] ? cuts[count] + length : n;
        }
        const size_t offsets = (size_t)count + 1;
        check_sort_in((size_t)n, (segments){memcpy(NEW(int, offsets), cuts, offsets * sizeof *cuts), (size_t)count});
    }
}

TEST(sorts_every_layout) { FOR_CASES(layout, MIXES) check_sort(fit(100003), layout); }

TEST(bad_offsets_touch_nothing_outside) {
    const int64_t n = (int64_t)fit(20000), half = n / 2;
    const int64_t bad[][4] = {
        {-1, 2, 3, 4},        {0, half, n, n + 1},  {0, half, half - 1, n}, {n + 1, n + 1, n + 1, n + 1},
        {0, INT64_MAX, 3, n}, {0, INT64_MIN, 3, n}, {n, half, 1, 0}};
    FOR_CASES(k, LENGTH(bad)) {
        int *x = shuffled_ints((size_t)n), *out = NEW(int, 3);
        int64_t *offsets = memcpy(NEW(int64_t, 4), bad[k], sizeof *bad);
        OUT_OF_RANGE(segmented_reduce_p(TWIN(x), n, TWIN(offsets), 3, TWIN(out), 0, par_plus, queue));
        FETCH(out, 3), VERIFY();
        OUT_OF_RANGE(segmented_reduce_p(TWIN(x), n, TWIN(offsets), 3, par_discard, 0, par_plus, queue));
        OUT_OF_RANGE(segmented_sort_p(TWIN(x), n, TWIN(offsets), 3, queue));
        FETCH(x, (size_t)n), VERIFY();
    }
}
