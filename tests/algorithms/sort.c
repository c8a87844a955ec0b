#include "../../core/tuning.h"
#include "trials/trial.h"

SWEEP(sort)
SWEEP(stable_sort)
SWEEP(sort_by_key)
SWEEP(sort_on)
SWEEP(argsort)
SWEEP(nth_element)
SWEEP(partial_sort)

PAR_FUNCTION(bool, not_below, (int a, int b), { return a >= b; });
PAR_FUNCTION(bool, coin_toss, (int a, int b), { return ((unsigned)a * 2654435761u ^ (unsigned)b * 40503u) >> 9 & 1; });
PAR_FUNCTION(bool, plain_less, (float a, float b), { return a < b; });
PAR_FUNCTION(bool, by_rank, (int a, int b, const int *ranks, int sign), { return sign * ranks[a] < sign * ranks[b]; });
PAR_FUNCTION(float, negated_key, (const record *r), { return (float)-r->key; });

// clang-format off
PAR_CODE(enum { PAGE_WORDS = 1024 }; typedef struct { int word[PAGE_WORDS]; } page;);
// clang-format on
PAR_FUNCTION(bool, page_less, (const page *a, const page *b), { return a->word[0] < b->word[0]; });

enum { RANDOM, FEW, RISING, FALLING, CONSTANT, ORGAN_PIPE, SAWTOOTH, NEARLY_RISING, PATTERNS };

/* All lie in [0, n]. */
static int *patterned_ints(size_t n, int pattern) {
    int *x = NEW(int, n);
    for (size_t i = 0; i < n; i++) {
        size_t any = random_below(n), pipe = i < n / 2 ? i : n - i;
        const size_t values[] = {any, any % 3, i, n - i, n / 2, pipe, i % 1000, any % 100 ? i : any};
        x[i] = (int)values[pattern];
    }
    return x;
}

/* The stable order of x >> shift, by counting. */
static int *counted_order(const int *x, size_t n, int shift) {
    int *next = memset(SCRATCH(int, n + 2), 0, (n + 2) * sizeof(int)), *order = SCRATCH(int, n);
    for (size_t i = 0; i < n; i++) next[(x[i] >> shift) + 1]++;
    for (size_t v = 0; v < n; v++) next[v + 1] += next[v];
    for (size_t i = 0; i < n; i++) order[next[x[i] >> shift]++] = (int)i;
    return order;
}

static int *counting_sorted(const int *x, size_t n, int shift) {
    int *sorted = counted_order(x, n, shift);
    for (size_t i = 0; i < n; i++) sorted[i] = x[sorted[i]];
    return sorted;
}

static void check_sorts(size_t n, int pattern) {
    int *x = patterned_ints(n, pattern), *coarse = memcpy(NEW(int, n), x, n * sizeof *x);
    RUN(sort_p(TWIN(x), TWIN(x) + n, queue));
    OK(stable_sort_p(TWIN(coarse), TWIN(coarse) + n, coarse_less, queue));
    memcpy(coarse, counting_sorted(x, n, 2), n * sizeof *x);
    memcpy(x, counting_sorted(x, n, 0), n * sizeof *x);
    VERIFY();
}

TEST(sorts_at_every_size) { FOR_SIZES(n) check_sorts(n, RANDOM); }

TEST(sorts_every_pattern) { FOR_CASES(pattern, PATTERNS) check_sorts(fit(100003), pattern); }

static void check_stability(size_t n, int pattern) {
    int *keys = patterned_ints(n, pattern), *indices = NEW(int, n);
    double *values = NEW(double, n);
    for (size_t i = 0; i < n; i++) values[i] = (double)i;
    RUN(argsort_p(TWIN(keys), n, TWIN(indices), queue));
    OK(sort_by_key_p(TWIN(keys), n, TWIN(values), queue));
    memcpy(indices, counted_order(keys, n, 0), n * sizeof *keys);
    memcpy(keys, counting_sorted(keys, n, 0), n * sizeof *keys);
    for (size_t i = 0; i < n; i++) values[i] = indices[i];
    VERIFY();
}

TEST(values_follow_their_keys_at_every_size) {
    FOR_SIZES_UP_TO(n, 300000) check_stability(n, (int)random_below(PATTERNS));
}

TEST(sorts_bytes_at_every_size) {
    FOR_SIZES(n) {
        int8_t *x = NEW(int8_t, n);
        size_t counts[256] = {0}, kinds = 1 + random_below(256), done = 0;
        bool falls = random_below(2);
        for (size_t i = 0; i < n; i++) x[i] = (int8_t)(random_below(kinds) * 37), counts[x[i] + 128]++;
        RUN(sort_p(TWIN(x), n, falls ? par_greater : par_less, queue));
        for (int rank = 0; rank < 256; rank++) {
            int value = falls ? 127 - rank : rank - 128;
            memset(x + done, value, counts[value + 128]);
            done += counts[value + 128];
        }
        VERIFY();
    }
}

/* Each key is `least` + `step` * a small number. An outlier is one key far above the others, where no sample looks. */
GPU_TEST(long_sorts_skip_the_digits_that_keys_share) {
    static const struct {
        number_type type;
        int pattern;
        int64_t least, step, outlier;
    } cases[] = {{U64, RANDOM, 0, 1, 0},
                 {I64, RANDOM, -1000000, 1, 0},
                 {I64, SAWTOOTH, INT64_C(0x7ffffff00), -4, 0},
                 {U64, RANDOM, 5, INT64_C(1) << 20, 0},
                 {I64, FEW, 0, 1, INT64_C(1) << 40},
                 {I64, CONSTANT, 7, 1, 0},
                 {I32, SAWTOOTH, -500, 1, 0},
                 {U32, FEW, 1 << 20, -256, 0},
                 {F64, SAWTOOTH, 1024, 1, 0},
                 {F32, FEW, -9, -1, 0}};
    FOR_CASES(k, LENGTH(cases)) {
        size_t n = fit(6000011);
        int *small = patterned_ints(n, cases[k].pattern);
        int64_t *values = NEW(int64_t, n), *exact = SCRATCH(int64_t, n);
        for (size_t i = 0; i < n; i++) values[i] = (int64_t)i, exact[i] = cases[k].least + cases[k].step * small[i];
        if (cases[k].outlier) small[1] = (int)n, exact[1] = cases[k].outlier;
        sequence keys = new_sequence(cases[k].type, n, DENSE), alone = new_sequence(cases[k].type, n, DENSE);
        for (size_t i = 0; i < n; i++) put(keys, i, integer(exact[i])), put(alone, i, integer(exact[i]));
        RUN(sort_by_key_p(view_of(keys), n, TWIN(values), cases[k].step < 0 ? par_greater : par_less, queue));
        OK(sort_p(view_of(alone), n, cases[k].step < 0 ? par_greater : par_less, queue));
        const int *order = counted_order(small, n, 0);
        for (size_t i = 0; i < n; i++)
            values[i] = order[i], put(keys, i, integer(exact[order[i]])), put(alone, i, integer(exact[order[i]]));
        VERIFY();
    }
}

/* ---- With less room on the GPU than the arrays take ---- */

CAPPED_TEST(ties_keep_their_order_across_runs) { FOR_CASES(pattern, PATTERNS) check_stability(fit(150001), pattern); }

/* So few fit at once that the runs are external sorts themselves. */
CAPPED_TEST(sorts_the_largest_records) {
    size_t n = fit(700);
    const int *keys = patterned_ints(n, FEW), *order = counted_order(keys, n, 0);
    page *x = NEW(page, n), *y = NEW(page, n);
    for (size_t i = 0; i < n; i++) x[i] = y[i] = (page){.word[0] = keys[i], .word[PAGE_WORDS - 1] = (int)i};
    RUN(stable_sort_p(TWIN(x), n, page_less, queue));
    OK(sort_on_p(TWIN(y), n, TWIN(keys), queue));
    for (size_t i = 0; i < n; i++) x[i] = y[i] = (page){.word[0] = keys[order[i]], .word[PAGE_WORDS - 1] = order[i]};
    VERIFY();
}

CAPPED_TEST(sorts_a_zip_that_is_partly_on_the_gpu) {
    size_t n = fit(200003);
    int *high = patterned_ints(n, FEW), *low = counting_ints(n), *on_gpu = par_alloc(n * sizeof *low, queue);
    const int *order = counted_order(high, n, 0);
    double *values = NEW(double, n);
    for (size_t i = 0; i < n; i++) values[i] = (double)i;
    RUN(copy_p(TWIN(low), n, on_gpu, queue));
    OK(sort_by_key_p(par_zip(TWIN(high), on_gpu), n, TWIN(values), queue));
    OK(copy_p(on_gpu, n, TWIN(low), queue));
    par_free(on_gpu);
    memcpy(high, counting_sorted(high, n, 0), n * sizeof *high);
    for (size_t i = 0; i < n; i++) values[i] = low[i] = order[i];
    VERIFY();
}

/* No address space holds a copy of such a range. */
CAPPED_TEST(without_room_on_the_host_nothing_is_touched) {
    int *x = shuffled_ints(1000);
    REFUSED(PAR_ERROR_MEMORY, "host memory", sort_p(TWIN(x), (size_t)1 << 53, queue));
}

/* ---- With any ---- */

TEST(sorts_many_of_every_type) {
    FOR_NUMBERS(t) run_trial(t % 2 ? try_sort : try_stable_sort, plain_form(t, t / 2), fit(20011));
}

TEST(sorts_records_stably_at_every_size) {
    FOR_SIZES_UP_TO(n, 140000) {
        record *x = random_records(n, n / 4 + 2, 0), *y = memcpy(NEW(record, n), x, n * sizeof *x);
        RUN(stable_sort_p(TWIN(x), n, record_less, queue));
        OK(sort_on_p(TWIN(y), n, par_field(TWIN(y), key), queue));
        sort_records(x, n);
        memcpy(y, x, n * sizeof *x);
        VERIFY();
    }
}

TEST(sorts_on_a_computed_key) {
    size_t n = fit(50001);
    record *x = random_records(n, 1000, 0);
    RUN(sort_on_p(TWIN(x), n, par_map(negated_key, par_each(TWIN(x))), par_greater, queue));
    sort_records(x, n);
    VERIFY();
}

TEST(sorts_one_field_alone) {
    record *x = ARRAY(record, {3, 0, 0.5}, {1, 1, 1.5}, {2, 2, 2.5});
    RUN(sort_by_key_p(par_field(TWIN(x), key), 3, par_field(TWIN(x), weight), queue));
    EXPECT(x, {1, 0, 1.5}, {2, 1, 2.5}, {3, 2, 0.5});
}

TEST(a_comparator_may_bind_values_and_tables) {
    size_t n = fit(50001);
    int *x = shuffled_ints(n), *ranks = shuffled_ints(n), *sign = ARRAY(int, -1);
    RUN(sort_p(TWIN(x), n, par_bind(by_rank, par_table(TWIN(ranks), n), par_scalar(TWIN(sign))), queue));
    for (size_t i = 0; i < n; i++) x[n - 1 - (size_t)ranks[i]] = (int)i;
    VERIFY();
}

TEST(nans_come_last_in_both_directions) {
    const size_t sizes[] = {32, 129, 5001, fit(1 << 20)};
    const uint32_t negative_nan = 0xffc00000;
    FOR_CASES(k, 2 * LENGTH(sizes)) {
        size_t n = sizes[k / 2];
        float *x = NEW(float, n);
        for (size_t i = 0; i < n; i++) x[i] = (float)i;
        for (size_t i = 0; i < 6; i++) memcpy(&x[i], &negative_nan, sizeof *x);
        RUN(sort_p(TWIN(x), n, k % 2 ? par_greater : par_less, queue));
        for (size_t i = 0; i < n; i++) x[i] = i >= n - 6 ? NAN : (float)(k % 2 ? n - 1 - i : i + 6);
        VERIFY();
    }
}

/* The mirror holds bits, so that the NaNs' signs and payloads count. */
TEST(zeros_tie_and_so_do_nans) {
    const uint32_t sign = 0x80000000, quiet_nan = 0x7fc00000;
    FOR_CASES(k, 4) {
        size_t n = k < 2 ? 20 : fit(70000) / 2 * 2;
        uint32_t *bits = NEW(uint32_t, n);
        for (size_t i = 0; i < n; i++) bits[i] = (random_below(2) ? sign : 0) | (i % 2 ? 0 : quiet_nan | (uint32_t)i);
        const uint32_t *old = SAVED(bits, n);
        RUN(stable_sort_p((float *)TWIN(bits), n, k % 2 ? par_greater : par_less, queue));
        for (size_t i = 0; i < n; i++) bits[i / 2 + (i % 2 ? 0 : n / 2)] = old[i];
        VERIFY();
    }
}

#define STILL_A_PERMUTATION(x, n, call)      \
    do {                                     \
        uint64_t before = FINGERPRINT(x, n); \
        RUN(call);                           \
        FETCH(x, n);                         \
        EQUAL(FINGERPRINT(x, n), before);    \
    } while (0)

TEST(an_inconsistent_comparator_leaves_a_permutation) {
    const size_t sizes[] = {13, 1000, 10000, fit(70001)};
    FOR_CASES(k, 2 * LENGTH(sizes)) {
        size_t n = sizes[k / 2];
        bool (*less)(int, int) = k % 2 ? coin_toss : not_below;
        int *keys = NEW(int, n), *values = counting_ints(n), *x = shuffled_ints(n);
        float *reals = NEW(float, n);
        for (size_t i = 0; i < n; i++)
            keys[i] = n == 10000 ? 1 : 5 * (int)i % 13, reals[i] = i % 97 ? (float)x[i] : NAN;
        const int *old_keys = SAVED(keys, n);
        STILL_A_PERMUTATION(values, n, sort_by_key_p(TWIN(keys), n, TWIN(values), less, queue));
        for (size_t i = 0; i < n; i++) keys[i] = old_keys[values[i]];
        VERIFY();
        STILL_A_PERMUTATION(x, n, sort_p(TWIN(x), n, less, queue));
        STILL_A_PERMUTATION(x, n, nth_element_p(TWIN(x), n, n / 2, less, queue));
        STILL_A_PERMUTATION(keys, n, partial_sort_p(TWIN(keys), n, n / 3, less, queue));
        STILL_A_PERMUTATION(reals, n, sort_p(TWIN(reals), n, plain_less, queue));
        VERIFY();
    }
}

static void check_selections(int *x, size_t n, size_t k, bool coarse) {
    int *y = memcpy(NEW(int, n), x, n * sizeof *x), shift = coarse ? 2 : 0;
    const int *sorted = counting_sorted(x, n, shift);
    par_functor less = coarse ? case_functor(par_keep(coarse_less)) : par_less;
    STILL_A_PERMUTATION(x, n, nth_element_p(TWIN(x), n, k, less, queue));
    STILL_A_PERMUTATION(y, n, partial_sort_p(TWIN(y), n, k, less, queue));
    for (size_t i = 0; i < n; i++) {
        CHECK(i > k || x[i] >> shift <= sorted[k] >> shift);
        CHECK(i < k || x[i] >> shift >= sorted[k] >> shift);
        CHECK(i >= k || y[i] >> shift == sorted[i] >> shift);
    }
    VERIFY();
}

TEST(selects_at_every_size) {
    FOR_SIZES_UP_TO(n, 300000) check_selections(patterned_ints(n, RANDOM), n, random_below(n), n % 2);
}

TEST(selects_from_every_pattern) {
    size_t n = fit(140001);
    const size_t ranks[] = {0, n / 2, n - 1, 10};
    FOR_CASES(k, 2 * PATTERNS)
    check_selections(patterned_ints(n, k % PATTERNS), n, ranks[(k + k / PATTERNS) % 4], k % 3 == 0);
}

/* The GPU sorts shorter ranges outright. */
GPU_TEST(selects_from_millions) {
    size_t n = fit(5000011);
    FOR_CASES(k, 3) check_selections(patterned_ints(n, k), n, k ? n / (3 + (size_t)k) : n / 2, k == 2);
}

/* The sample holds only the lowest or the highest values, so element k lies on one side of both pivots. */
static void check_misleading_sample(size_t samples, size_t stride) {
    size_t n = fit(samples * stride + samples);
    FOR_CASES(c, 4) {
        int *x = patterned_ints(n, RANDOM);
        for (size_t i = 0; i < n; i += stride) x[i] = c % 2 ? x[i] / 64 : (int)n - x[i] / 64;
        check_selections(x, n, c / 2 ? n / 3 : n - n / 3, false);
    }
}

TEST(selects_despite_a_misleading_sample) { check_misleading_sample(4096, 15); }

GPU_TEST(selects_from_millions_despite_a_misleading_sample) {
    check_misleading_sample(PAR_GPU_PIVOT_SAMPLES, PAR_GPU_SORT_OUTRIGHT / PAR_GPU_PIVOT_SAMPLES + 1);
}

TEST(selects_among_many_floats_and_records) {
    run_trial(try_nth_element, plain_form(F32, 0), fit(140001));
    run_trial(try_partial_sort, plain_form(F64, 1), fit(140001));
    size_t n = fit(140001), k = n / 5;
    record *x = random_records(n, 1, 0);
    const int *keys = shuffled_ints(n);
    for (size_t i = 0; i < n; i++) x[i].key = keys[i];
    STILL_A_PERMUTATION(x, n, partial_sort_p(TWIN(x), n, k, record_less, queue));
    for (size_t i = 0; i < k; i++) EQUAL(x[i].key, i);
}
