#include "trials/trial.h"

#include <complex.h>

/* With so little room on the GPU, a trial's output may not fit. */
TEST(scatter_reduce_agrees_with_a_loop) {
    if (scratch_is_capped()) skip_test();
    sweep("scatter_reduce", try_scatter_reduce);
}

// clang-format off
PAR_CODE(
    typedef struct { int least, most, count; } extent;
    typedef struct { uint8_t byte[3]; } odd_bytes;
    typedef struct { int64_t sum[32]; } widest;
);
PAR_FUNCTION(extent, widen, (extent a, extent b), {
    return (extent){a.least < b.least ? a.least : b.least, a.most > b.most ? a.most : b.most, a.count + b.count};
});
PAR_FUNCTION(odd_bytes, add_bytes, (odd_bytes a, odd_bytes b), {
    for (int k = 0; k < 3; k++) a.byte[k] = (uint8_t)(a.byte[k] + b.byte[k]);
    return a;
});
PAR_FUNCTION(widest, add_widest, (const widest *a, const widest *b), {
    widest c;
    for (int k = 0; k < 32; k++) c.sum[k] = a->sum[k] + b->sum[k];
    return c;
});
PAR_FUNCTION(int, add_modulo, (int a, int b, const int *modulus), { return (a + b) % *modulus; });
// clang-format on

typedef enum { UNIFORM, SKEWED, ONE_SLOT, RUNS, SPREADS } spread;

static int *spread_slots(size_t n, size_t slots, spread how) {
    int *indices = how == RUNS ? random_runs(n, 200) : random_ints(n, slots);
    for (size_t i = 0; i < n; i++) {
        if (how == SKEWED) indices[i] >>= random_below(20);
        if (how == ONE_SLOT) indices[i] = (int)slots - 1;
        indices[i] %= (int)slots;
    }
    return indices;
}

/* Each backend has another method for each of these. */
static size_t slot_count(int k) {
    const size_t counts[] = {1, 200, 1500, 4096, 90000};
    return scratch_is_capped() && counts[k] > 4096 ? 12000 : counts[k];
}
enum { SLOT_COUNTS = 5 };

TEST(known_answers) {
    int *shop = ARRAY(int, 2, 0, 2, 1, 0, 2), *quantity = ARRAY(int, 1, 5, 3, 2, 3, 1);
    float *price = ARRAY(float, 0.5f, 2, 2, 1, 1, 8), *dearest = ARRAY(float, NAN, 4, 0, NAN);
    int64_t *sales = ARRAY(int64_t, 0, 0, 0, 0), *units = ARRAY(int64_t, 0, 0, 0, 7);
    double *takings = ARRAY(double, 0, 0, 0, -0.0);
    RUN(scatter_reduce_p(par_zip(1, TWIN(quantity), TWIN(price)), 6, TWIN(shop),
                         par_zip(TWIN(sales), TWIN(units), TWIN(takings)), 4, par_plus, queue));
    OK(scatter_reduce_p(TWIN(price), 6, TWIN(shop), TWIN(dearest), 4, par_max, queue));
    sales[0] = 2, sales[1] = 1, sales[2] = 3, units[0] = 8, units[1] = 2, units[2] = 5;
    takings[0] = 3, takings[1] = 1, takings[2] = 10.5;
    EXPECT(dearest, 2, 4, 8, NAN);
}

TEST(counts_at_every_size) {
    FOR_SIZES(n) {
        int *indices = random_ints(n, 700), *counts = ZEROS(int, 700);
        RUN(scatter_reduce_p(-3, n, TWIN(indices), TWIN(counts), 700, par_plus, queue));
        for (size_t i = 0; i < n; i++) counts[indices[i]] -= 3;
        VERIFY();
    }
}

TEST_WITH_REACH(sums_however_slots_collide, MAIN_TARGETS) {
    FOR_CASES(k, SLOT_COUNTS * SPREADS) {
        size_t n = MANY, slots = slot_count(k / SPREADS);
        int *indices = spread_slots(n, slots, k % SPREADS), *x = random_ints(n, 9);
        float *sums = ZEROS(float, slots);
        RUN(scatter_reduce_p(TWIN(x), n, TWIN(indices), TWIN(sums), slots, par_plus, queue));
        for (size_t i = 0; i < n; i++) sums[indices[i]] += (float)x[i];
        VERIFY();
    }
}

TEST_WITH_REACH(sums_a_zip_however_slots_collide, MAIN_TARGETS) {
    FOR_CASES(k, SLOT_COUNTS * SPREADS) {
        size_t n = MANY, slots = slot_count(k / SPREADS);
        int *indices = spread_slots(n, slots, k % SPREADS), *x = random_ints(n, INT_MAX);
        int *counts = ZEROS(int, slots);
        int64_t *negated = ZEROS(int64_t, slots);
        double *sums = ZEROS(double, slots);
        RUN(scatter_reduce_p(par_zip(1, par_map(par_negate, TWIN(x)), TWIN(x)), n, TWIN(indices),
                             par_zip(TWIN(counts), TWIN(negated), TWIN(sums)), slots, par_plus, queue));
        for (size_t i = 0; i < n; i++) counts[indices[i]]++, negated[indices[i]] -= x[i], sums[indices[i]] += x[i];
        VERIFY();
    }
}

TEST_WITH_REACH(joins_structs_with_no_identity_however_slots_collide, MAIN_TARGETS) {
    FOR_CASES(k, SLOT_COUNTS * SPREADS) {
        size_t n = MANY, slots = slot_count(k / SPREADS);
        int *indices = spread_slots(n, slots, k % SPREADS), *x = random_ints(n, 1000000);
        extent *out = NEW(extent, slots);
        for (size_t s = 0; s < slots; s++) out[s] = (extent){500000, 500000, (int)s};
        RUN(scatter_reduce_p(par_zip(TWIN(x), TWIN(x), 1), n, TWIN(indices), TWIN(out), slots, widen, queue));
        for (size_t i = 0; i < n; i++) out[indices[i]] = widen(out[indices[i]], (extent){x[i], x[i], 1});
        VERIFY();
    }
}

TEST_WITH_REACH(takes_the_smallest_and_the_largest_structs, MAIN_TARGETS) {
    FOR_CASES(k, 3) {
        size_t n = fit(20011), slots = (size_t[]){5, 120, 300}[k];
        int *indices = spread_slots(n, 15 * slots, SKEWED);
        odd_bytes *small = NEW(odd_bytes, n), *small_sums = NEW(odd_bytes, 15 * slots);
        random_bytes(small, n * sizeof *small);
        RUN(scatter_reduce_p(TWIN(small), n, TWIN(indices), TWIN(small_sums), 15 * slots, add_bytes, queue));
        for (size_t i = 0; i < n; i++) small_sums[indices[i]] = add_bytes(small_sums[indices[i]], small[i]);
        VERIFY();

        indices = random_ints(n, slots);
        widest *large = NEW(widest, n), *large_sums = ZEROS(widest, slots);
        for (size_t i = 0; i < 32 * n; i++) large[i / 32].sum[i % 32] = (int64_t)i;
        RUN(scatter_reduce_p(TWIN(large), n, TWIN(indices), TWIN(large_sums), slots, add_widest, queue));
        for (size_t i = 0; i < n; i++) large_sums[indices[i]] = add_widest(&large_sums[indices[i]], &large[i]);
        VERIFY();
    }
}

TEST(an_operator_may_have_a_table) {
    FOR_CASES(k, 2) {
        size_t n = MANY, slots = k ? 9000 : 10;
        int *indices = random_ints(n, slots), *x = random_ints(n, 1009), *out = ZEROS(int, slots);
        int *modulus = ARRAY(int, 1009);
        RUN(scatter_reduce_p(TWIN(x), n, TWIN(indices), TWIN(out), slots,
                             par_bind(add_modulo, par_table(TWIN(modulus), 1)), queue));
        for (size_t i = 0; i < n; i++) out[indices[i]] = (out[indices[i]] + x[i]) % 1009;
        VERIFY();
    }
}

TEST(the_minimum_of_a_zip_says_where_it_was) {
    FOR_CASES(k, 2) {
        size_t n = MANY, slots = k ? 9000 : 10;
        int *indices = random_ints(n, slots), *x = random_ints(n, 100), *least = NEW(int, slots);
        int64_t *where = NEW(int64_t, slots);
        for (size_t s = 0; s < slots; s++) least[s] = INT_MAX, where[s] = -1;
        RUN(scatter_reduce_p(par_zip(TWIN(x), par_index), n, TWIN(indices), par_zip(TWIN(least), TWIN(where)), slots,
                             par_min, queue));
        for (size_t i = 0; i < n; i++)
            if (x[i] < least[indices[i]]) least[indices[i]] = x[i], where[indices[i]] = (int64_t)i;
        VERIFY();
    }
}

TEST(sums_and_multiplies_complex_numbers) {
    size_t n = fit(50021), slots = 77;
    int *indices = random_ints(n, slots);
    float complex *z = NEW(float complex, n), *products = NEW(float complex, slots);
    double complex *sums = ZEROS(double complex, slots);
    for (size_t i = 0; i < n; i++) z[i] = random_below(2) ? I : -1;
    for (size_t s = 0; s < slots; s++) products[s] = 3 + 4 * I;
    RUN(scatter_reduce_p(TWIN(z), n, TWIN(indices), TWIN(sums), slots, par_plus, queue));
    OK(scatter_reduce_p(TWIN(z), n, TWIN(indices), TWIN(products), slots, par_multiplies, queue));
    for (size_t i = 0; i < n; i++) sums[indices[i]] += z[i], products[indices[i]] *= z[i];
    VERIFY();
}

#ifdef __FLT16_MAX__
/* A half stops growing at 2048, if it is rounded after each 1. */
TEST(a_sum_of_halves_rounds_once) {
    __extension__ typedef _Float16 half;
    size_t n = 10000;
    half *ones = NEW(half, n), *sums = ARRAY(half, 0, 8), *most = ARRAY(half, -1, 8);
    int *indices = NEW(int, n);
    for (size_t i = 0; i < n; i++) ones[i] = 1, indices[i] = i % 2;
    RUN(scatter_reduce_p(TWIN(ones), n, TWIN(indices), TWIN(sums), 2, par_plus, queue));
    OK(scatter_reduce_p(TWIN(ones), n, TWIN(indices), TWIN(most), 2, par_max, queue));
    most[0] = 1;
    EXPECT(sums, 5000, 5008);
}
#endif

TEST(subnormal_numbers_add_up) {
    FOR_CASES(k, SLOT_COUNTS) {
        size_t n = fit(30011), slots = slot_count(k);
        int *indices = random_ints(n, slots);
        float *x = NEW(float, n), *sums = ZEROS(float, slots);
        for (size_t i = 0; i < n; i++) x[i] = (float)random_below(3) * FLT_TRUE_MIN;
        RUN(scatter_reduce_p(TWIN(x), n, TWIN(indices), TWIN(sums), slots, par_plus, queue));
        for (size_t i = 0; i < n; i++) sums[indices[i]] += x[i];
        VERIFY();
    }
}

/* The guards around the output show that nothing outside it was touched. */
TEST_WITH_REACH(an_index_out_of_range_is_reported, MAIN_TARGETS) {
    FOR_CASES(k, 3 * SLOT_COUNTS) {
        size_t n = MANY, slots = slot_count(k / 3);
        int *indices = random_ints(n, slots), *x = random_ints(n, 9), *sums = ZEROS(int, slots);
        extent *extents = ZEROS(extent, slots);
        indices[random_below(n)] = (int[]){-1, (int)slots, INT_MIN}[k % 3];
        OUT_OF_RANGE(scatter_reduce_p(TWIN(x), n, TWIN(indices), TWIN(sums), slots, par_plus, queue));
        FETCH(sums, slots);
        OUT_OF_RANGE(
            scatter_reduce_p(par_zip(TWIN(x), TWIN(x), 1), n, TWIN(indices), TWIN(extents), slots, widen, queue));
        FETCH(extents, slots);
        VERIFY();
    }
    int *out = ZEROS(int, 300);
    int8_t *narrow = ARRAY(int8_t, -1);
    int64_t *wide = ARRAY(int64_t, INT64_C(1) << 32);
    OUT_OF_RANGE(scatter_reduce_p(1, 1, TWIN(narrow), TWIN(out), 300, par_plus, queue));
    OUT_OF_RANGE(scatter_reduce_p(1, 1, TWIN(wide), TWIN(out), 300, par_plus, queue));
    OUT_OF_RANGE(scatter_reduce_p(1, 1, TWIN(wide), par_discard, 300, par_plus, queue));
    OUT_OF_RANGE(scatter_reduce_p(1, 1, TWIN(out), TWIN(out) + 1, 0, par_plus, queue));
    VERIFY();
}

#define JOIN_BY_INDICES_OF(T, slots, bad)                                                                      \
    do {                                                                                                       \
        size_t n = MANY;                                                                                       \
        int *x = random_ints(n, 1000000);                                                                      \
        __typeof__(T) *indices = NEW(T, n);                                                                    \
        extent *out = ZEROS(extent, slots);                                                                    \
        for (size_t i = 0; i < n; i++) indices[i] = (T)(2 * random_below((slots) / 2));                        \
        RUN(scatter_reduce_p(par_zip(TWIN(x), TWIN(x), 1), n, TWIN(indices), TWIN(out), slots, widen, queue)); \
        for (size_t i = 0; i < n; i++) out[indices[i]] = widen(out[indices[i]], (extent){x[i], x[i], 1});      \
        VERIFY();                                                                                              \
        indices = ZEROS(T, n), indices[n - 1] = (bad);                                                         \
        OUT_OF_RANGE(scatter_reduce_p(par_zip(1, 1, 1), n, TWIN(indices), TWIN(out), slots, widen, queue));    \
        FETCH(out, slots);                                                                                     \
        VERIFY();                                                                                              \
    } while (0)

/* Every other slot gets no element. The wide index would be a good one if it were cut to 32 bits. */
TEST_WITH_REACH(a_function_joins_by_indices_of_any_width, MAIN_TARGETS) {
    JOIN_BY_INDICES_OF(uint8_t, 200, 200);
    JOIN_BY_INDICES_OF(uint16_t, 1000, UINT16_MAX);
    JOIN_BY_INDICES_OF(int64_t, 1000, (INT64_C(1) << 32) + 2);
}

GPU_TEST(an_async_queue_reports_a_bad_index_when_it_is_waited_for) {
    par_queue *early;
    OK(par_queue_create(&early, .backend = USING_CUDA, .async = true));
    int *indices = ARRAY(int, 0, 2, 1), *out = ARRAY(int, 0, 0);
    upload_arrays();
    OK(scatter_reduce_p(1, 3, TWIN(indices), TWIN(out), 2, par_plus, early));
    EQUAL(par_queue_wait(early), PAR_ERROR_RANGE);
    OK(par_queue_wait(early));
    par_queue_destroy(early);
}

BACKEND_TEST(refuses_what_it_cannot_do) {
    int *x = counting_ints(9), *out = ZEROS(int, 9);
    float *reals = ZEROS(float, 9);
    RUN(scatter_reduce_p(TWIN(x), 0, TWIN(x), TWIN(out), 0, par_plus, queue));
    REFUSED(PAR_ERROR_TYPE, "associative", scatter_reduce_p(TWIN(x), 9, TWIN(x), TWIN(out), 9, par_minus, queue));
    REFUSED(PAR_ERROR_TYPE, "integer", scatter_reduce_p(TWIN(x), 9, TWIN(reals), TWIN(out), 9, par_plus, queue));
    REFUSED(PAR_ERROR_TYPE, "needs a struct", scatter_reduce_p(TWIN(x), 9, TWIN(x), TWIN(out), 9, widen, queue));
    REFUSED(PAR_ERROR_OVERLAP, "", scatter_reduce_p(TWIN(out), 9, TWIN(x), TWIN(out), 9, par_plus, queue));
}

TEST_WITH_REACH(repeatable_sums_have_the_bits_of_reduce_p, MAIN_TARGETS) {
    if (scratch_is_capped()) skip_test();
    FOR_CASES(k, 3 * SPREADS) {
        size_t n = fit(100003), slots = (size_t[]){3, 150, 33000}[k / SPREADS];
        int *indices = spread_slots(n, slots, k % SPREADS), *counts = ZEROS(int, slots);
        float *x = NEW(float, n), *sums = NEW(float, slots), *grouped = SCRATCH(float, n);
        double *wide_sums = ZEROS(double, slots);
        for (size_t i = 0; i < n; i++) x[i] = ldexpf((float)random_between(-9999999, 9999999), random_between(-40, 0));
        for (size_t s = 0; s < slots; s++) sums[s] = (float)s / 3;
        par_queue *repeating;
        OK(par_queue_create(&repeating, .backend = target.backend, .threads = target.threads, .repeatable = true));
        RUN(scatter_reduce_p(par_zip(TWIN(x), 1, TWIN(x)), n, TWIN(indices),
                             par_zip(TWIN(sums), TWIN(counts), TWIN(wide_sums)), slots, par_plus, repeating));
        par_queue_destroy(repeating);

        size_t *next = SCRATCH(size_t, slots), start = 0;
        for (size_t i = 0; i < n; i++) counts[indices[i]]++;
        for (size_t s = 0; s < slots; start += (size_t)counts[s++]) next[s] = start;
        for (size_t i = 0; i < n; i++) grouped[next[indices[i]]++] = x[i];
        for (size_t s = 0; s < slots; s++) {
            OK(reduce_p(grouped + next[s] - counts[s], counts[s], sums[s], par_plus, &sums[s], USING_SERIAL));
            OK(reduce_p(grouped + next[s] - counts[s], counts[s], 0, par_plus, &wide_sums[s], USING_SERIAL));
        }
        VERIFY();
    }
}
