#include "trials/trial.h"

SWEEP(find)
SWEEP(find_if)
SWEEP(find_if_not)
SWEEP(adjacent_find)
SWEEP(mismatch)
SWEEP(equal)
SWEEP(all_of)
SWEEP(any_of)
SWEEP(none_of)
SWEEP(is_sorted)
SWEEP(is_sorted_until)
SWEEP(is_partitioned)
SWEEP(lower_bound)
SWEEP(upper_bound)
SWEEP(binary_search)

TEST(known_answers) {
    int *x = ARRAY(int, 2, 3, 3, 8, 4), *y = ARRAY(int, 2, 3, 3, 9, 4), *a = TWIN(x), *b = TWIN(y);
    size_t *places = NEW(size_t, 6), *place = TWIN(places);
    bool *answers = NEW(bool, 7), *yes = TWIN(answers);
    RUN(find_p(a, a + 5, 3, place, queue));
    OK(find_p(a, a + 5, 3.5, place + 1, queue));
    OK(find_if_not_p(a, a + 5, is_marked, place + 2, queue));
    OK(adjacent_find_p(a, a + 5, place + 3, queue));
    OK(mismatch_p(a, a + 5, b, place + 4, queue));
    OK(is_sorted_until_p(a, a + 5, place + 5, queue));
    OK(equal_p(a, a + 3, b, yes, queue));
    OK(equal_p(a, a + 5, b, yes + 1, queue));
    OK(is_sorted_p(a, a + 4, yes + 2, queue));
    OK(all_of_p(a, a + 5, is_marked, yes + 3, queue));
    OK(any_of_p(a, a + 5, is_marked, yes + 4, queue));
    OK(none_of_p(a, a + 5, is_marked, yes + 5, queue));
    OK(is_partitioned_p(a, a + 5, is_marked, yes + 6, queue));
    memcpy(places, (size_t[]){1, 5, 3, 1, 3, 4}, 6 * sizeof *places);
    EXPECT(answers, true, false, true, false, true, false, true);
}

/* Every element from `first` on matches, so a later block that reports sooner would show. */
TEST(finds_the_first_match_at_every_size) {
    FOR_SIZES(n) {
        int *x = random_ints(n, 2);
        size_t first = random_below(3) ? random_below(n) : n - 1, *found = NEW(size_t, 3);
        for (size_t i = first; i < n; i++) x[i] = 2;
        RUN(find_p(TWIN(x), n, 2, TWIN(found), queue));
        OK(find_if_p(TWIN(x), n, is_marked, TWIN(found) + 1, queue));
        OK(find_p(TWIN(x), n, 3, TWIN(found) + 2, queue));
        EXPECT(found, first, first, n);
    }
}

/* Element i and the one before it may lie in different tiles, threads or chunks. */
TEST(sees_neighbours_across_every_boundary) {
    size_t n = MANY;
    int *x = counting_ints(n), *twin = TWIN(x);
    upload_arrays();
    for (size_t i = 16; i < n; i *= 2) {
        size_t twice, descent;
        bool partitioned;
        OK(fill_p(twin + i, 1, i - 1, queue));
        OK(adjacent_find_p(twin, n, &twice, queue));
        OK(fill_p(twin + i, 1, -1, queue));
        OK(is_sorted_until_p(twin, n, &descent, queue));
        OK(is_partitioned_p(twin, n, par_bind(par_less, 0), &partitioned, queue));
        OK(fill_p(twin + i, 1, i, queue));
        CHECK(twice == i - 1 && descent == i && !partitioned);
    }
    VERIFY();
}

/* Nothing could look at all of this range. */
TEST(searches_stop_early) {
    const size_t endless = (size_t)1 << 50, first = fit(100003);
    size_t found;
    bool yes;
    RUN(find_p(par_index, endless, first, &found, queue));
    EQUAL(found, first);
    RUN(all_of_p(par_index, endless, par_bind(par_less, (int64_t)first), &yes, queue));
    CHECK(!yes);
}

TEST(compares_records) {
    size_t n = MANY, place = n - 1 - random_below(n / 2), *found = NEW(size_t, 3);
    record *x = random_records(n, 1, 0), *y = random_records(n, 1, 7);
    for (size_t i = 0; i < n; i++) x[i].key = y[i].key = (int)i;
    y[place].key--;
    RUN(mismatch_p(TWIN(x), n, TWIN(y), record_equal, TWIN(found), queue));
    OK(adjacent_find_p(TWIN(y), n, record_equal, TWIN(found) + 1, queue));
    OK(is_sorted_until_p(TWIN(y), n, record_less, TWIN(found) + 2, queue));
    EXPECT(found, place, place - 1, n);
}

TEST(a_comparator_gets_its_operands_in_order) {
    int *x = ARRAY(int, 20, 10, 30), *y = ARRAY(int, 25, 15, 5);
    size_t *found = NEW(size_t, 2);
    RUN(adjacent_find_p(TWIN(x), 3, coarse_less, TWIN(found), queue));
    OK(mismatch_p(TWIN(x), 3, TWIN(y), coarse_less, TWIN(found) + 1, queue));
    EXPECT(found, 1, 2);
}

TEST(nans_are_last_and_never_equal) {
    float *x = ARRAY(float, 0.0f, -0.0f, 0.0f, INFINITY, NAN, -NAN, 1), *queries = ARRAY(float, -0.0f, NAN, 5);
    size_t *found = NEW(size_t, 3), *to = TWIN(found);
    RUN(is_sorted_until_p(TWIN(x), 7, to, queue));
    OK(mismatch_p(TWIN(x), 7, TWIN(x), to + 1, queue));
    OK(find_p(TWIN(x), 7, NAN, to + 2, queue));
    EXPECT(found, 6, 4, 7);
    RUN(lower_bound_p(TWIN(x), 6, TWIN(queries), 3, to, queue));
    EXPECT(found, 0, 4, 3);
    RUN(upper_bound_p(TWIN(x), 6, TWIN(queries), 3, to, queue));
    EXPECT(found, 3, 6, 3);
}

/* The range is 0, 0, 0, 2, 2, 2, 4, ... */
static void check_bounds(size_t n, size_t count) {
    int *x = NEW(int, n), *queries = random_ints(count, n + 2), *lower = NEW(int, count), *upper = NEW(int, count);
    bool *present = NEW(bool, count);
    for (size_t i = 0; i < n; i++) x[i] = (int)i / 3 * 2;
    RUN(lower_bound_p(TWIN(x), TWIN(x) + n, TWIN(queries), TWIN(queries) + count, TWIN(lower), queue));
    OK(upper_bound_p(TWIN(x), n, TWIN(queries), count, TWIN(upper), queue));
    OK(binary_search_p(TWIN(x), n, TWIN(queries), count, TWIN(present), queue));
    for (size_t q = 0; q < count; q++) {
        int below = (queries[q] + 1) / 2 * 3, through = queries[q] / 2 * 3 + 3;
        lower[q] = below < (int)n ? below : (int)n, upper[q] = through < (int)n ? through : (int)n;
        present[q] = lower[q] < upper[q];
    }
    VERIFY();
}

TEST(bounds_at_every_size) {
    FOR_SIZES_UP_TO(n, scratch_is_capped() ? 20000 : 300000)
    check_bounds(n, n < 5000 ? 2 * n : random_below(3) ? 1000 : MANY);
}

/* The last stretch of the directory is whole, or has one element, or lacks one. */
GPU_TEST(bounds_in_a_range_that_outgrows_the_cache) {
    FOR_CASES(k, 3) check_bounds(fit(9000000 - 1 + (size_t)k), fit(9000000));
}

TEST(queries_are_not_rounded_to_the_ranges_type) {
    uint8_t *x = ARRAY(uint8_t, 1, 2, 3, 255), *out = NEW(uint8_t, 4);
    double *queries = ARRAY(double, 2.5, -1, 300, 3);
    RUN(lower_bound_p(TWIN(x), 4, TWIN(queries), 4, TWIN(out), queue));
    EXPECT(out, 2, 0, 4, 2);
}

TEST(bounds_among_records) {
    record *x = random_records(5, 1, 0), *queries = random_records(2, 1, 0);
    int *out = NEW(int, 2);
    x[2].key = x[3].key = queries[0].key = 4, x[4].key = queries[1].key = 9;
    RUN(lower_bound_p(TWIN(x), 5, TWIN(queries), 2, TWIN(out), record_less, queue));
    EXPECT(out, 2, 4);
    RUN(upper_bound_p(TWIN(x), 5, TWIN(queries), 2, TWIN(out), record_less, queue));
    EXPECT(out, 4, 5);
}
