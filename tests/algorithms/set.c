#include "trials/trial.h"

SWEEP(set_union)
SWEEP(set_intersection)
SWEEP(set_difference)
SWEEP(set_symmetric_difference)
SWEEP(includes)

enum { UNION, INTERSECTION, DIFFERENCE, SYMMETRIC_DIFFERENCE, OPERATIONS };

static par_status operate_on_sets(int operation, const int *a, size_t n, const int *b, size_t m, int *out,
                                  par_functor less, size_t *count) {
    switch (operation) {
    case UNION: return set_union_p(a, a + n, b, b + m, out, less, count, queue);
    case INTERSECTION: return set_intersection_p(a, a + n, b, b + m, out, less, count, queue);
    case DIFFERENCE: return set_difference_p(a, a + n, b, b + m, out, less, count, queue);
    default: return set_symmetric_difference_p(a, a + n, b, b + m, out, less, count, queue);
    }
}

TEST(known_answers) {
    int *x = ARRAY(int, 1, 1, 1, 2, 4), *y = ARRAY(int, 1, 2, 2, 3), *out = NEW(int, 7), *a = TWIN(x), *b = TWIN(y);
    size_t count;
    bool yes;
    RUN(set_intersection_p(a, 5, b, 4, TWIN(out), &count, queue));
    EQUAL(count, 2), EXPECT(out, 1, 2);
    RUN(set_difference_p(a, 5, b, 4, TWIN(out), &count, queue));
    EQUAL(count, 3), EXPECT(out, 1, 1, 4);
    RUN(set_symmetric_difference_p(a, 5, b, 4, TWIN(out), &count, queue));
    EQUAL(count, 5), EXPECT(out, 1, 1, 2, 3, 4);
    RUN(set_union_p(a, 5, b, 4, TWIN(out), &count, queue));
    EQUAL(count, 7), EXPECT(out, 1, 1, 1, 2, 2, 3, 4);
    RUN(includes_p(a, 5, b, 2, &yes, queue));
    CHECK(yes);
    RUN(includes_p(a, 5, b, 3, &yes, queue));
    CHECK(!yes);
}

/* Each key's run on one side is set against its run on the other, as the STL words it. */
static size_t by_runs(int operation, const int *a, size_t n, const int *b, size_t m, int *out) {
    size_t count = 0, i = 0, j = 0;
    for (int key = 0; i < n || j < m; key++) {
        size_t in_a = 0, in_b = 0;
        while (i + in_a < n && a[i + in_a] >> 2 == key) in_a++;
        while (j + in_b < m && b[j + in_b] >> 2 == key) in_b++;
        size_t pairs = in_a < in_b ? in_a : in_b;
        for (size_t k = operation <= INTERSECTION ? 0 : pairs; k < (operation == INTERSECTION ? pairs : in_a); k++)
            out[count++] = a[i + k];
        for (size_t k = pairs; k < in_b && (operation == UNION || operation == SYMMETRIC_DIFFERENCE); k++)
            out[count++] = b[j + k];
        i += in_a, j += in_b;
    }
    return count;
}

/* With `coarse`, the low bits show which copy of a key was taken. */
static int *set_of(size_t n, size_t mean_run, bool coarse) {
    int *x = random_runs(n, mean_run);
    for (size_t i = 0; i < n; i++) x[i] = 4 * x[i] + (coarse ? (int)random_below(4) : 0);
    return x;
}

static void check_operation(int operation, size_t n, size_t m, size_t mean_run, bool coarse) {
    int *a = set_of(n, mean_run, coarse), *b = set_of(m, mean_run, coarse), *wanted = SCRATCH(int, n + m);
    size_t kept = by_runs(operation, a, n, b, m, wanted), *count = NEW(size_t, 1);
    int *out = NEW(int, kept);
    par_functor less = coarse ? case_functor(par_keep(coarse_less)) : par_less;
    RUN(operate_on_sets(operation, TWIN(a), n, TWIN(b), m, TWIN(out), less, TWIN(count)));
    memcpy(out, wanted, kept * sizeof *out);
    EXPECT(count, kept);
}

TEST(fills_exactly_sized_outputs_at_every_size) {
    int k = 0;
    FOR_SIZES(n) check_operation(k++ % OPERATIONS, n, random_below(n + 1), 2, random_below(2));
}

TEST(runs_may_span_tiles_and_threads) {
    const size_t n = fit(100003), runs[] = {1, 700, n / 4, SIZE_MAX};
    FOR_CASES(k, OPERATIONS * LENGTH(runs))
    check_operation(k % OPERATIONS, n, n - n / 3 + random_below(n / 2), runs[k / OPERATIONS], true);
}

/* Multiples of 2 and of 3, each twice. A few threads take several rounds over them. */
BACKEND_TEST(long_ranges_keep_their_order) {
    size_t n = fit(1000002) / 6 * 6, *count = NEW(size_t, 1);
    int64_t *a = NEW(int64_t, n), *b = NEW(int64_t, n), *out = NEW(int64_t, n / 3);
    for (size_t i = 0; i < n; i++) a[i] = (int64_t)(i / 2 * 2), b[i] = (int64_t)(i / 2 * 3);
    RUN(set_intersection_p(TWIN(a), n, TWIN(b), n, TWIN(out), TWIN(count), queue));
    *count = n / 3;
    for (size_t i = 0; i < *count; i++) out[i] = (int64_t)(i / 2 * 6);
    VERIFY();
}

TEST(one_copy_too_many_is_not_included) {
    size_t n = MANY, m = n / 2, place = random_below(m - 1);
    int *a = counting_ints(n), *b = NEW(int, m);
    bool *answers = NEW(bool, 2);
    for (size_t j = 0; j < m; j++) b[j] = 2 * (int)j;
    RUN(includes_p(TWIN(a), n, TWIN(b), m, TWIN(answers), queue));
    OK(fill_p(TWIN(b) + place + 1, 1, b[place], queue));
    OK(includes_p(TWIN(a), n, TWIN(b), m, TWIN(answers) + 1, queue));
    b[place + 1] = b[place];
    EXPECT(answers, true, false);
}

TEST(sets_of_records) {
    record *a = ARRAY(record, {1, 0, 0}, {1, 1, 0}, {3, 2, 0}), *b = ARRAY(record, {1, 3, 0}, {3, 4, 0}, {3, 5, 0});
    record *out = NEW(record, 4);
    RUN(set_symmetric_difference_p(TWIN(a), 3, TWIN(b), 3, TWIN(out), record_less, par_discard, queue));
    EXPECT(out, a[1], b[2]);
    RUN(set_union_p(TWIN(a), 3, TWIN(b), 3, TWIN(out), record_less, par_discard, queue));
    EXPECT(out, a[0], a[1], a[2], b[2]);
}

TEST(a_comparator_must_hold_the_keys_that_go_out) {
    double *a = ARRAY(double, 1.5, 9.5), *out = NEW(double, 4);
    REFUSED(PAR_ERROR_TYPE, "comparator",
            set_union_p(TWIN(a), 2, TWIN(a), 2, TWIN(out), coarse_less, par_discard, queue));
}

/* An output as long as the longest right answer is enough, even then. */
TEST(unsorted_input_writes_nothing_past_the_count) {
    FOR_CASES(k, 3 * OPERATIONS) {
        size_t n = k < 4 ? 50 : k < 8 ? 5000 : fit(100003), m = n / 3, count;
        const size_t most[] = {n + m, m, n, n + m};
        int *a = random_ints(n, 20), *b = random_ints(m, 20), *out = NEW(int, most[k % OPERATIONS]);
        RUN(operate_on_sets(k % OPERATIONS, TWIN(a), n, TWIN(b), m, TWIN(out), par_less, &count));
        CHECK(count <= most[k % OPERATIONS]);
        FETCH(out, count);
        VERIFY();
    }
}

TEST(a_value_takes_the_type_of_the_other_range) {
    uint64_t *ids = ARRAY(uint64_t, 1, 5, UINT64_MAX), *more = NEW(uint64_t, 4);
    float *reals = ARRAY(float, 0, 0.5F, 2), *fewer = NEW(float, 2);
    RUN(set_union_p(7, 1, TWIN(ids), 3, TWIN(more), par_discard, queue));
    EXPECT(more, 1, 5, 7, UINT64_MAX);
    RUN(set_difference_p(TWIN(reals), 3, 0, 1, TWIN(fewer), par_discard, queue));
    EXPECT(fewer, 0.5F, 2);
}
