#include "trials/trial.h"

SWEEP(fill)
SWEEP(transform)
SWEEP(for_each)
SWEEP(generate)
SWEEP(iota)
SWEEP(copy)
SWEEP(swap_ranges)
SWEEP(replace)
SWEEP(replace_if)
SWEEP(adjacent_difference)

PAR_FUNCTION(float, saxpy, (float x, float y, float a), { return a * x + y; });
PAR_FUNCTION(void, age, (record *r, double rate), { r->weight = r->weight * rate + r->key; });
PAR_FUNCTION(int64_t, triangle, (int64_t i), { return i * (i + 1) / 2; });

TEST(fills_and_counts_up_at_every_size) {
    FOR_SIZES(n) {
        uint8_t *bytes = NEW(uint8_t, n);
        int *x = NEW(int, n);
        int64_t *sums = NEW(int64_t, n);
        RUN(fill_p(TWIN(bytes), TWIN(bytes) + n, 7, queue));
        OK(iota_p(TWIN(x), n, -5, queue));
        OK(generate_p(TWIN(sums), n, triangle, queue));
        for (size_t i = 0; i < n; i++) bytes[i] = 7, x[i] = (int)i - 5, sums[i] = (i ? sums[i - 1] : 0) + (int64_t)i;
        VERIFY();
    }
}

/* A fused multiply-add would round differently. */
TEST(transforms_in_place_at_every_size) {
    FOR_SIZES(n) {
        float *x = NEW(float, n), *y = NEW(float, n);
        for (size_t i = 0; i < n; i++) x[i] = (float)random_below(1 << 24) / 7, y[i] = (float)i / 3;
        RUN(transform_p(TWIN(x), TWIN(x) + n, TWIN(y), TWIN(y), par_bind(saxpy, 0.1f), queue));
        for (size_t i = 0; i < n; i++) y[i] = saxpy(x[i], y[i], 0.1f);
        VERIFY();
    }
}

TEST(updates_structs_at_every_size) {
    FOR_SIZES_UP_TO(n, 300000) {
        record *x = random_records(n, 100, 0);
        RUN(for_each_p(TWIN(x), n, par_bind(age, 0.9), queue));
        for (size_t i = 0; i < n; i++) age(&x[i], 0.9);
        VERIFY();
    }
}

TEST(takes_differences_at_every_size) {
    FOR_SIZES(n) {
        int *x = random_ints(n, 1000), *y = NEW(int, n);
        RUN(adjacent_difference_p(TWIN(x), n, TWIN(y), par_minus, queue));
        for (size_t i = 0; i < n; i++) y[i] = x[i] - (i ? x[i - 1] : 0);
        VERIFY();
    }
}

TEST(swaps_and_replaces_many) {
    size_t n = MANY;
    int *x = random_ints(n, 8), *y = counting_ints(n);
    RUN(swap_ranges_p(TWIN(x), n, TWIN(y), queue));
    OK(replace_p(TWIN(y), n, 5, -5, queue));
    OK(replace_if_p(TWIN(x), n, is_marked, 0, queue));
    for (size_t i = 0; i < n; i++) y[i] = x[i] == 5 ? -5 : x[i], x[i] = i & 2 ? 0 : (int)i;
    VERIFY();
}

TEST(fills_and_copies_structs) {
    size_t n = MANY;
    interval *x = NEW(interval, n), *y = unit_intervals(n), *z = NEW(interval, n), value = {-1, 2, 3};
    RUN(fill_p(TWIN(x), n, value, queue));
    OK(copy_p(TWIN(y), n, TWIN(z), queue));
    for (size_t i = 0; i < n; i++) x[i] = value, z[i] = y[i];
    VERIFY();
}

/* Wide loads and stores must not assume that an input and an output are aligned, or aligned alike. */
TEST(works_at_every_pair_of_offsets) {
    enum { N = 1025, SPARE = 16 };
    FOR_CASES(k, SPARE) {
        size_t from = (size_t)k, to = (3 * from + 1) % SPARE;
        uint8_t *bytes = NEW(uint8_t, N + SPARE), *sums = NEW(uint8_t, N + SPARE);
        float *x = NEW(float, N + SPARE), *y = NEW(float, N + SPARE);
        RUN(fill_p(TWIN(bytes) + from, N, 3, queue));
        OK(inclusive_scan_p(TWIN(bytes) + from, N, TWIN(sums) + to, par_plus, queue));
        OK(transform_p(TWIN(sums) + to, N, TWIN(bytes) + from, par_negate, queue));
        OK(fill_p(TWIN(x) + from, N, 0.25f, queue));
        OK(inclusive_scan_p(TWIN(x) + from, N, TWIN(y) + to, par_plus, queue));
        OK(transform_p(TWIN(y) + to, N, TWIN(x) + from, par_negate, queue));
        for (size_t i = 0; i < N; i++) {
            sums[to + i] = (uint8_t)(3 * (i + 1)), bytes[from + i] = (uint8_t)-sums[to + i];
            y[to + i] = (float)(i + 1) / 4, x[from + i] = -y[to + i];
        }
        VERIFY();
    }
}

TEST(copy_acts_like_memmove) {
    size_t n = fit(500000);
    const size_t shifts[] = {0, 1, 33, n / 10, n / 2 + 1};
    FOR_CASES(k, 2 * LENGTH(shifts)) {
        int *x = counting_ints(n);
        size_t shift = shifts[k / 2], from = k % 2 ? shift : 0, to = shift - from;
        RUN(copy_p(TWIN(x) + from, n - shift, TWIN(x) + to, queue));
        memmove(x + to, x + from, (n - shift) * sizeof *x);
        VERIFY();
    }
}

TEST(mixes_the_targets_memory_with_the_hosts) {
    size_t n = MANY;
    int *x = random_ints(n, 1000), *y = NEW(int, n), *on_host = SAVED(x, n);
    RUN(transform_p(TWIN(x), n, on_host, on_host, par_plus, queue));
    OK(transform_p(on_host, n, TWIN(x), TWIN(y), par_multiplies, queue));
    for (size_t i = 0; i < n; i++) {
        EQUAL(on_host[i], 2 * x[i]);
        y[i] = 2 * x[i] * x[i];
    }
    VERIFY();
}

TEST(floats_saturate_into_integers) {
    double *x = ARRAY(double, NAN, INFINITY, -INFINITY, 255.9, 256, -0.9, -129, 0x1p31, 0x1p63, 0x1p64);
    uint8_t *bytes = NEW(uint8_t, 10);
    int *ints = NEW(int, 10);
    uint64_t *words = NEW(uint64_t, 10);
    RUN(copy_p(TWIN(x), 10, TWIN(bytes), queue));
    EXPECT(bytes, 0, 255, 0, 255, 255, 0, 0, 255, 255, 255);
    RUN(copy_p(TWIN(x), 10, TWIN(ints), queue));
    EXPECT(ints, 0, INT_MAX, INT_MIN, 255, 256, 0, -129, INT_MAX, INT_MAX, INT_MAX);
    RUN(copy_p(TWIN(x), 10, TWIN(words), queue));
    EXPECT(words, 0, UINT64_MAX, 0, 255, 256, 0, 0, UINT64_C(1) << 31, UINT64_C(1) << 63, UINT64_MAX);
}

TEST(takes_chars_enums_and_unions) {
    typedef enum { RED, GREEN, BLUE } colour;
    typedef union {
        float real;
        uint8_t bytes[8];
    } either;
    char *text = NEW(char, 3);
    colour *colours = ARRAY(colour, RED, BLUE, GREEN);
    either *pair = NEW(either, 2), value = {.bytes = {1, 2, 3, 4, 5, 6, 7, 8}};
    RUN(iota_p(TWIN(text), 3, 'x', queue));
    EXPECT(text, 'x', 'y', 'z');
    RUN(replace_p(TWIN(colours), 3, BLUE, RED, queue));
    EXPECT(colours, RED, RED, GREEN);
    RUN(fill_p(TWIN(pair), 2, value, queue));
    EXPECT(pair, value, value);
}

TEST(iota_keeps_a_fraction) {
    double *x = NEW(double, 3);
    RUN(iota_p(TWIN(x), 3, -0.5, queue));
    EXPECT(x, -0.5, 0.5, 1.5);
}

TEST(iota_from_an_unsigned_start_stays_positive) {
    double *x = NEW(double, 2);
    RUN(iota_p(TWIN(x), 2, (uint64_t)INT64_MAX, queue));
    EXPECT(x, 0x1p63, 0x1p63);
}

TEST(evaluates_each_argument_once) {
    int *x = NEW(int, 4), *at = TWIN(x), value = 7, count = 2, step = 2, calls = 0;
    RUN(transform_p(par_index, count++, par_stride(at++, step++), par_bind(par_plus, value++), (calls++, queue)));
    CHECK(at == TWIN(x) + 1 && value == 8 && count == 3 && step == 3 && calls == 1);
    x[0] = 7, x[2] = 8;
    VERIFY();
}
