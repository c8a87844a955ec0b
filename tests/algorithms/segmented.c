#include "trials/trial.h"

SWEEP(segmented_reduce)
SWEEP(segmented_sort)

enum { ONE_HUGE, SINGLES, TINY_OR_EMPTY, MEDIUM, SKEWED, MOSTLY_EMPTY, LAYOUTS };

typedef struct {
    int *offsets;
    size_t count;
} segments;

/* They leave out the range's first and last element. */
static segments lay_out(size_t n, int layout) {
    size_t count = 0, end = n > 1 ? n - 1 : n;
    int *cuts = SCRATCH(int, 8 * n + 2), *at = cuts;
    for (*at = 1; (size_t)*at < end && count < 8 * n; count++, at++) {
        size_t dice = random_below(2000), rest = end - (size_t)*at;
        const size_t lengths[] = {n, 1, dice % 4, dice, dice ? dice % 8 : n / 3, dice % 100 ? 0 : 40};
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

TEST(reduces_in_order_at_every_size) { FOR_SIZES_UP_TO(n, 300000) check_reduce(n, (int)random_below(LAYOUTS)); }

TEST(reduces_every_layout) { FOR_CASES(layout, LAYOUTS) check_reduce(fit(140001), layout); }

static void check_sort(size_t n, int layout) {
    segments s = lay_out(n, layout);
    record *x = random_records(n, 50, 0);
    int *keys = NEW(int, n);
    for (size_t i = 0; i < n; i++) keys[i] = x[i].key;
    RUN(segmented_sort_p(TWIN(x), n, TWIN(s.offsets), s.count, record_less, queue));
    OK(segmented_sort_p(TWIN(keys), n, TWIN(s.offsets), s.count, queue));
    for (size_t k = 0; k < s.count; k++) sort_records(x + s.offsets[k], (size_t)(s.offsets[k + 1] - s.offsets[k]));
    for (size_t i = 0; i < n; i++) keys[i] = x[i].key;
    VERIFY();
}

TEST(sorts_stably_at_every_size) { FOR_SIZES_UP_TO(n, 70000) check_sort(n, (int)random_below(LAYOUTS)); }

TEST(sorts_every_layout) { FOR_CASES(layout, LAYOUTS) check_sort(fit(100003), layout); }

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
        OUT_OF_RANGE(segmented_sort_p(TWIN(x), n, TWIN(offsets), 3, queue));
        FETCH(x, (size_t)n), VERIFY();
    }
}
