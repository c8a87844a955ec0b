#include "trials/trial.h"

SWEEP(gather)
SWEEP(scatter)
SWEEP(reverse)
SWEEP(rotate)
SWEEP(shuffle)

TEST(known_answers) {
    int *x = ARRAY(int, 10, 11, 12, 13, 14), *out = ARRAY(int, 0, 0, 0, 0, 0);
    uint8_t *indices = ARRAY(uint8_t, 4, 0, 2);
    RUN(gather_p(TWIN(indices), TWIN(indices) + 3, TWIN(x), 5, TWIN(out), queue));
    EXPECT(out, 14, 10, 12, 0, 0);
    RUN(scatter_p(TWIN(x), TWIN(x) + 3, TWIN(indices), TWIN(out), 5, queue));
    EXPECT(out, 11, 10, 12, 0, 10);
    RUN(rotate_p(TWIN(x), TWIN(x) + 5, 2, queue));
    EXPECT(x, 12, 13, 14, 10, 11);
    RUN(reverse_p(TWIN(x), TWIN(x) + 5, queue));
    EXPECT(x, 11, 10, 14, 13, 12);
}

TEST(scatter_undoes_gather_at_every_size) {
    FOR_SIZES_UP_TO(n, 300000) {
        interval *x = unit_intervals(n), *mixed = NEW(interval, n), *restored = NEW(interval, n);
        int *indices = shuffled_ints(n);
        RUN(gather_p(TWIN(indices), n, TWIN(x), n, TWIN(mixed), queue));
        OK(scatter_p(TWIN(mixed), n, TWIN(indices), TWIN(restored), n, queue));
        for (size_t i = 0; i < n; i++) mixed[i] = x[indices[i]], restored[i] = x[i];
        VERIFY();
    }
}

TEST(gathers_many_from_a_few) {
    size_t n = MANY;
    int *table = random_ints(100, INT_MAX), *indices = random_ints(n, 100), *out = NEW(int, n);
    RUN(gather_p(TWIN(indices), n, TWIN(table), 100, TWIN(out), queue));
    for (size_t i = 0; i < n; i++) out[i] = table[indices[i]];
    VERIFY();
}

TEST(reverses_and_rotates_at_every_size) {
    FOR_SIZES(n) {
        int *x = counting_ints(n), *y = counting_ints(n);
        size_t middle = random_below(n + 1);
        RUN(reverse_p(TWIN(x), n, queue));
        OK(rotate_p(TWIN(y), n, middle, queue));
        for (size_t i = 0; i < n; i++) x[i] = (int)(n - 1 - i), y[i] = (int)((i + middle) % n);
        VERIFY();
    }
}

TEST(one_duplicate_wins_whole) {
    enum { SLOTS = 7 };
    size_t n = MANY;
    interval *x = NEW(interval, n), *out = NEW(interval, SLOTS + 1);
    int *indices = random_ints(n, SLOTS);
    for (int i = 0; i < (int)n; i++) x[i] = (interval){i, ~i, 3 * i};
    RUN(scatter_p(TWIN(x), n, TWIN(indices), TWIN(out), SLOTS + 1, queue));
    FETCH(out, SLOTS);
    for (int slot = 0; slot < SLOTS; slot++) {
        int winner = out[slot].low;
        CHECK((size_t)winner < n && indices[winner] == slot);
        out[slot] = x[winner];
    }
    VERIFY();
}

/* The indices are shuffled or rise. They are distinct, or one repeats the one before, or one is out of range. */
BACKEND_TEST(a_long_scatter_of_structs_sees_one_odd_index) {
    FOR_CASES(c, 6) {
        const int k = c % 3;
        size_t n = fit(1100003), odd = 1 + random_below(n - 1);
        interval *x = NEW(interval, n), *out = NEW(interval, n);
        int *indices = shuffled_ints(n);
        for (int i = 0; i < (int)n; i++) x[i] = (interval){i, ~i, 3 * i};
        for (int i = 0; c >= 3 && i < (int)n; i++) indices[i] = i;
        if (k) indices[odd] = k == 1 ? indices[odd - 1] : (int)n;
        if (k == 2) {
            OUT_OF_RANGE(scatter_p(TWIN(x), n, TWIN(indices), TWIN(out), n, queue));
            FETCH(out, n), VERIFY();
            continue;
        }
        RUN(scatter_p(TWIN(x), n, TWIN(indices), TWIN(out), n, queue));
        FETCH(out + indices[odd], 1);
        size_t winner = k && out[indices[odd]].low != (int)odd ? odd - 1 : odd;
        for (size_t i = 0; i < n; i++) out[indices[i]] = x[i];
        out[indices[odd]] = x[winner];
        VERIFY();
    }
}

/* The nearest bad indices would reach the guard bytes. */
TEST(indices_out_of_range_touch_nothing_outside) {
    size_t n = fit(20001);
    const int64_t bad[] = {-1, (int64_t)n, INT64_C(1) << 32, INT64_MIN, INT64_MAX};
    FOR_CASES(k, LENGTH(bad)) {
        int64_t *indices = NEW(int64_t, n);
        int *x = counting_ints(n), *out = NEW(int, n);
        interval *structs = unit_intervals(n), *structs_out = NEW(interval, n);
        for (size_t i = 0; i < n; i++) indices[i] = (int64_t)i;
        indices[k % 2 ? n - 1 : random_below(n)] = bad[k];
        OUT_OF_RANGE(gather_p(TWIN(indices), n, TWIN(x), n, TWIN(out), queue));
        FETCH(out, n), VERIFY();
        OUT_OF_RANGE(scatter_p(TWIN(x), n, (uint64_t *)TWIN(indices), TWIN(out), n, queue));
        FETCH(out, n), VERIFY();
        OUT_OF_RANGE(scatter_p(TWIN(structs), n, TWIN(indices), TWIN(structs_out), n, queue));
        FETCH(structs_out, n), VERIFY();
    }
}

TEST(every_index_is_out_of_an_empty_range) {
    int *zero = ARRAY(int, 0), *out = NEW(int, 1);
    OUT_OF_RANGE(gather_p(TWIN(zero), 1, (int *)NULL, 0, TWIN(out), queue));
    OUT_OF_RANGE(scatter_p(TWIN(zero), 1, TWIN(zero), (int *)NULL, 0, queue));
}

TEST(shuffles_alike_at_every_size) { FOR_SIZES_UP_TO(n, 140000) run_trial(try_shuffle, plain_form(I32, 0), n); }

BACKEND_TEST(a_seed_gives_the_same_order_in_every_version) {
    static const struct {
        size_t n;
        uint32_t hash;
    } known[] = {
        {1000, 0x3bdeebce},
        {65537, 0x159f7606},
        {100003, 0x1808748b},
        {131072, 0xb2de5172},
    };
    FOR_CASES(k, LENGTH(known)) {
        int *x = counting_ints(known[k].n);
        RUN(shuffle_p(TWIN(x), known[k].n, 7, queue));
        FETCH(x, known[k].n);
        uint32_t hash = 0;
        for (size_t i = 0; i < known[k].n; i++) hash = hash * 31 + (uint32_t)x[i];
        EQUAL(hash, known[k].hash);
    }
}

/* The place of x among all orders of 0 to n - 1. */
static size_t rank_of_order(const int *x, size_t n) {
    size_t rank = 0;
    for (size_t i = 0; i < n; i++) {
        rank *= n - i;
        for (size_t j = i + 1; j < n; j++) rank += x[j] < x[i];
    }
    return rank;
}

/* With fair orders, chi-squared passes each limit about once in a million times. */
CPU_TEST(every_order_is_as_likely) {
    enum { ROUNDS = 14400 };
    static const struct {
        size_t n, orders;
        double limit;
    } cases[] = {{2, 2, 24}, {3, 6, 36}, {4, 24, 71}, {5, 120, 208}, {6, 720, 914}};
    FOR_CASES(k, LENGTH(cases)) {
        int counts[720] = {0};
        for (int seed = 0; seed < ROUNDS; seed++) {
            int x[] = {0, 1, 2, 3, 4, 5};
            OK(shuffle_p(x, cases[k].n, seed, queue));
            counts[rank_of_order(x, cases[k].n)]++;
        }
        double chi_squared = 0, expected = (double)ROUNDS / (double)cases[k].orders;
        for (size_t order = 0; order < cases[k].orders; order++) {
            CHECK(counts[order] > 0);
            chi_squared += (counts[order] - expected) * (counts[order] - expected) / expected;
        }
        CHECK(chi_squared < cases[k].limit);
    }
}

/* Sorts an order of 0 to n - 1 by swaps, and says whether their number was odd. */
static bool undo_order(int *x, int n) {
    bool odd = false;
    for (int i = 0; i < n; i++)
        for (int j; (j = x[i]) != i; odd = !odd) x[i] = x[j], x[j] = j;
    return odd;
}

/* The count of odd orders is 100, give or take 7. */
CPU_TEST(half_of_the_orders_are_odd) {
    static const int sizes[] = {2, 3, 100, 254, 255, 256, 257, 511, 512, 4095, 4096};
    FOR_CASES(k, LENGTH(sizes)) {
        int n = sizes[k], *x = counting_ints((size_t)n), odd = 0;
        for (int seed = 0; seed < 200; seed++) {
            OK(shuffle_p(x, n, seed, queue));
            odd += undo_order(x, n);
        }
        if (abs(odd - 100) > 35) FAIL("%d of 200 orders of %d elements are odd", odd, n);
    }
}

/* A random order rises at half of its steps, give or take sqrt(n / 12), and fixes about one element. */
CPU_TEST(a_long_shuffle_leaves_no_order) {
    enum { N = 120000 };
    int *x = counting_ints(N), rises = 0, fixed = 0;
    OK(shuffle_p(x, N, 1, queue));
    for (int i = 1; i < N; i++) rises += x[i] > x[i - 1], fixed += x[i] == i;
    CHECK(abs(rises - N / 2) < 500 && fixed < 10);
}

TEST(scatter_checks_its_indices_without_an_output) {
    int *x = ARRAY(int, 0, 2);
    RUN(scatter_p(TWIN(x), 2, TWIN(x), par_discard, 3, queue));
    OUT_OF_RANGE(scatter_p(TWIN(x), 2, TWIN(x), par_discard, 2, queue));
    OUT_OF_RANGE(scatter_p(TWIN(x), 2, TWIN(x), NULL, 0, queue));
}
