#include "trials/trial.h"

SWEEP(merge)
SWEEP(merge_by_key)

/* Keys that rise by 1 after runs of about the length given, from `start`. */
static record *rising_records(size_t n, size_t mean_run, int start, int first_id) {
    record *x = random_records(n, 1, first_id);
    for (size_t i = 0; i < n; i++) x[i].key = start += random_below(mean_run) == 0;
    return x;
}

static void merge_records(const record *a, size_t n, const record *b, size_t m, record *out) {
    for (const record *a_end = a + n, *b_end = b + m; a < a_end || b < b_end;)
        *out++ = a == a_end || (b < b_end && b->key < a->key) ? *b++ : *a++;
}

TEST(known_answers) {
    float *a = ARRAY(float, -1, 0.0f, 2, NAN), *b = ARRAY(float, -0.0f, 2, INFINITY), *out = NEW(float, 7);
    char *letters = ARRAY(char, 'a', 'b', 'c', 'd', 'X', 'Y', 'Z'), *letters_out = NEW(char, 7);
    RUN(merge_p(TWIN(a), TWIN(a) + 4, TWIN(b), TWIN(b) + 3, TWIN(out), queue));
    EXPECT(out, -1, 0.0f, -0.0f, 2, 2, INFINITY, NAN);
    RUN(merge_by_key_p(TWIN(a), 4, TWIN(b), 3, TWIN(letters), TWIN(letters) + 4, par_discard, TWIN(letters_out),
                       queue));
    EXPECT(letters_out, 'a', 'b', 'X', 'c', 'Y', 'Z', 'd');
}

TEST(ranges_of_different_types_merge_by_value) {
    int *a = ARRAY(int, -1, 2, 5);
    double *b = ARRAY(double, -1.5, 2.5), *out = NEW(double, 5);
    RUN(merge_p(TWIN(a), 3, TWIN(b), 2, TWIN(out), queue));
    EXPECT(out, -1.5, -1, 2, 2.5, 5);
}

TEST(merges_ints_at_every_size) {
    FOR_SIZES(n) {
        int *all = random_runs(n, 1 + random_size(100)), *a = NEW(int, n), *b = NEW(int, n), *out = NEW(int, n);
        size_t share = 1 + random_below(9), in_a = 0;
        for (size_t i = 0; i < n; i++) *(random_below(10) < share ? &a[in_a++] : &b[i - in_a]) = all[i];
        RUN(merge_p(TWIN(a), in_a, TWIN(b), n - in_a, TWIN(out), queue));
        memcpy(out, all, n * sizeof *out);
        VERIFY();
    }
}

static void check_records(size_t n, size_t m, size_t mean_run, int second_start) {
    record *a = rising_records(n, mean_run, 0, 0), *b = rising_records(m, mean_run, second_start, (int)n);
    record *out = NEW(record, n + m), *by_key = NEW(record, n + m);
    RUN(merge_p(TWIN(a), n, TWIN(b), m, TWIN(out), record_less, queue));
    OK(merge_by_key_p(par_field(TWIN(a), key), n, par_field(TWIN(b), key), m, TWIN(a), TWIN(b), par_discard,
                      TWIN(by_key), queue));
    merge_records(a, n, b, m, out);
    memcpy(by_key, out, (n + m) * sizeof *out);
    VERIFY();
}

TEST(merges_records_stably_at_every_size) {
    FOR_SIZES_UP_TO(n, 140000) check_records(n, 1 + random_below(n), 1 + random_size(n), 0);
}

TEST(one_side_may_be_tiny_or_all_before_the_other) {
    size_t n = fit(70001);
    const size_t sizes[][2] = {{n, 0}, {0, n}, {1, n}, {n, 1}, {n, n}, {n, n}};
    FOR_CASES(k, LENGTH(sizes)) check_records(sizes[k][0], sizes[k][1], 2, k < 4 ? 0 : k == 4 ? (int)n : -(int)n);
}

/* The even numbers are computed, and the odd ones lie on the GPU. */
CAPPED_TEST(only_the_output_need_be_too_large) {
    size_t n = fit(150001);
    int *odd = par_alloc(n * sizeof *odd, queue), *out = NEW(int, 2 * n);
    RUN(transform_p(par_map(par_multiplies, par_index, 2), n, odd, par_bind(par_plus, 1), queue));
    OK(merge_p(par_map(par_multiplies, par_index, 2), n, odd, n, TWIN(out), queue));
    par_free(odd);
    for (size_t i = 0; i < 2 * n; i++) out[i] = (int)i;
    VERIFY();
}

TEST(unsorted_input_writes_nothing_out_of_bounds) {
    FOR_SIZES_UP_TO(n, 140000) {
        size_t m = random_below(2 * n);
        int *a = random_ints(n, 1000), *b = random_ints(m, 1000), *out = NEW(int, n + m), *values = NEW(int, n + m);
        RUN(merge_p(TWIN(a), n, TWIN(b), m, TWIN(out), queue));
        OK(merge_by_key_p(TWIN(a), n, TWIN(b), m, TWIN(a), TWIN(b), TWIN(out), TWIN(values), coarse_less, queue));
        FETCH(out, n + m), FETCH(values, n + m);
        VERIFY();
    }
}

PAR_FUNCTION(bool, real_less, (double a, double b), { return a < b; });

BACKEND_TEST(integers_compared_as_doubles_still_wrap) {
    int *a = ARRAY(int, -2, 3), *b = ARRAY(int, -1);
    unsigned *merged = NEW(unsigned, 3), *joined = NEW(unsigned, 3);
    RUN(merge_p(TWIN(a), 2, TWIN(b), 1, TWIN(merged), real_less, queue));
    OK(set_union_p(TWIN(a), 2, TWIN(b), 1, TWIN(joined), real_less, par_discard, queue));
    merged[0] = joined[0] = -2U, merged[1] = joined[1] = -1U, merged[2] = joined[2] = 3;
    VERIFY();
}
