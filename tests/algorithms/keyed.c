#include "trials/trial.h"

SWEEP(reduce_by_key)
SWEEP(inclusive_scan_by_key)
SWEEP(exclusive_scan_by_key)
SWEEP(unique_by_key)

// clang-format off
PAR_CODE(typedef struct { char tag; int value; } gapped;);
PAR_FUNCTION(bool, gapped_equal, (gapped a, gapped b), { return a.tag == b.tag && a.value == b.value; });

/* Each value carries its key. These calls take no writable table, hence the cast. */
PAR_FUNCTION(record, add_within_run, (record a, record b, const int *alarm), {
    if (a.key != b.key) *(int *)alarm = 1;
    a.id += b.id;
    return a;
});
// clang-format on

TEST(known_answers) {
    int *keys = ARRAY(int, 7, 7, 2, 7, 7, 7), *values = ARRAY(int, 1, 2, 3, 4, 5, 6);
    int *out = NEW(int, 6), *keys_out = NEW(int, 3), *k = TWIN(keys), *v = TWIN(values);
    size_t *count = ARRAY(size_t, 0);
    RUN(inclusive_scan_by_key_p(k, k + 6, v, TWIN(out), par_plus, queue));
    EXPECT(out, 1, 3, 3, 4, 9, 15);
    RUN(exclusive_scan_by_key_p(k, k + 6, v, TWIN(out), 10, par_plus, queue));
    EXPECT(out, 10, 11, 10, 10, 14, 19);
    RUN(reduce_by_key_p(k, k + 6, v, TWIN(keys_out), TWIN(out), par_plus, TWIN(count), queue));
    *count = 3, keys_out[0] = keys_out[2] = 7, keys_out[1] = 2;
    EXPECT(out, 3, 3, 15);
    RUN(unique_by_key_p(k, k + 6, v, TWIN(count), queue));
    FETCH(keys + 3, 3), FETCH(values + 3, 3), keys[1] = 2, keys[2] = 7;
    EXPECT(values, 1, 3, 4);
}

static int *draw_keys(size_t n) { return random_runs(n, 1 + random_size(2 * n)); }

static void check_reduction(int *keys, size_t n) {
    size_t runs = (size_t)keys[n - 1] + 1, *count = NEW(size_t, 1);
    int *keys_out = NEW(int, runs);
    interval *x = unit_intervals(n), *out = NEW(interval, runs);
    for (size_t i = 0; i < n; i++) keys[i] = 4 * keys[i] + (int)random_below(4);
    RUN(reduce_by_key_p(TWIN(keys), n, TWIN(x), TWIN(keys_out), TWIN(out), coarse_equal, join, TWIN(count), queue));
    for (size_t i = n; i--;) out[keys[i] / 4] = x[i], keys_out[keys[i] / 4] = keys[i];
    for (size_t i = 0; i < n; i++) out[keys[i] / 4].high = (int)i;
    EXPECT(count, runs);
}

TEST(reduces_runs_in_order_at_every_size) { FOR_SIZES(n) check_reduction(draw_keys(n), n); }

CAPPED_TEST(a_run_may_span_any_number_of_portions) {
    const size_t n = fit(70001), lengths[] = {1, 3, 5000, SIZE_MAX};
    FOR_CASES(k, LENGTH(lengths)) check_reduction(random_runs(n, lengths[k]), n);
}

TEST(scans_runs_in_order_at_every_size) {
    FOR_SIZES(n) {
        int *keys = draw_keys(n);
        interval *x = unit_intervals(n);
        uint32_t *maps = NEW(uint32_t, n), *before = NEW(uint32_t, n);
        random_bytes(maps, n * sizeof *maps);
        RUN(inclusive_scan_by_key_p(TWIN(keys), n, TWIN(x), TWIN(x), join, queue));
        OK(exclusive_scan_by_key_p(TWIN(keys), n, TWIN(maps), TWIN(before), 0x30005, compose, queue));
        for (size_t i = 0; i < n; i++) {
            bool continues = i && keys[i] == keys[i - 1];
            if (continues) x[i].low = x[i - 1].low;
            before[i] = continues ? compose(before[i - 1], maps[i - 1]) : 0x30005;
        }
        VERIFY();
    }
}

TEST(keeps_the_first_value_of_each_run_at_every_size) {
    FOR_SIZES(n) {
        int *keys = draw_keys(n), *values = counting_ints(n);
        size_t runs = 0, *count = NEW(size_t, 1);
        RUN(unique_by_key_p(TWIN(keys), n, TWIN(values), TWIN(count), queue));
        for (size_t i = 0; i < n; i++)
            if (keys[i] == (int)runs) keys[runs] = keys[i], values[runs++] = (int)i;
        FETCH(keys + runs, n - runs), FETCH(values + runs, n - runs);
        EXPECT(count, runs);
    }
}

TEST(the_operator_never_joins_two_runs) {
    FOR_CASES(k, 3) {
        size_t run = k < 2 ? 5 : 3001, runs = k ? MANY / run + 1 : 99, n = runs * run;
        record *x = NEW(record, n), *out = NEW(record, runs), *twin = TWIN(x);
        int *keys = NEW(int, n), *alarm = ARRAY(int, 0);
        par_functor add = case_functor(par_keep(par_bind(add_within_run, par_table(TWIN(alarm), 1))));
        for (size_t i = 0; i < n; i++) keys[i] = (int)(i / run), x[i] = (record){keys[i], 1, 0};
        RUN(reduce_by_key_p(TWIN(keys), n, twin, par_discard, TWIN(out), add, par_discard, queue));
        OK(inclusive_scan_by_key_p(TWIN(keys), n, twin, twin, add, queue));
        for (size_t i = 0; i < n; i++) x[i].id = (int)(i % run) + 1, out[i / run] = x[i];
        VERIFY();
    }
}

/* A tile or chunk must not read its neighbour's last key after that has been overwritten. */
TEST(a_scan_may_write_over_its_keys) {
    size_t n = fit(1 << 20);
    FOR_CASES(k, 2) {
        int *keys = NEW(int, n);
        for (size_t i = 0; i < n; i++) keys[i] = 1;
        if (k)
            RUN(inclusive_scan_by_key_p(TWIN(keys), n, TWIN(keys), TWIN(keys), par_plus, queue));
        else
            RUN(exclusive_scan_by_key_p(TWIN(keys), n, 1, TWIN(keys), 0, par_plus, queue));
        for (size_t i = 0; i < n; i++) keys[i] = (int)i + k;
        VERIFY();
    }
}

TEST(padding_does_not_tell_keys_apart) {
    gapped *keys = NEW(gapped, 2);
    int *sum = NEW(int, 1);
    size_t count;
    memset(&keys[0], 0, sizeof *keys), memset(&keys[1], 0xff, sizeof *keys);
    keys[0].tag = keys[1].tag = 1, keys[0].value = keys[1].value = 2;
    REFUSED(PAR_ERROR_TYPE, "struct", unique_p(TWIN(keys), 2, &count, queue));
    REFUSED(PAR_ERROR_TYPE, "struct",
            reduce_by_key_p(TWIN(keys), 2, 1, par_discard, TWIN(sum), par_plus, &count, queue));
    RUN(reduce_by_key_p(TWIN(keys), 2, 1, par_discard, TWIN(sum), gapped_equal, par_plus, &count, queue));
    EQUAL(count, 1), EXPECT(sum, 2);
    RUN(unique_p(TWIN(keys), 2, gapped_equal, &count, queue));
    EQUAL(count, 1);
}
