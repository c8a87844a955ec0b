#include "support/harness.h"

// clang-format off
#define STEP 1
PAR_CODE(
    enum { BIAS = -2 };
    typedef uint32_t word;
    static const int primes[] = {2, 3, 5, 7};
    static int helper(void) { return STEP + BIAS; }
);

PAR_FUNCTION(int, uses_helper, (int x), { return x + helper(); });
PAR_FUNCTION(float, uses_all, (word x), { return x > 3 ? INFINITY : (float)(primes[x] * uses_helper(STEP + 2)); });
PAR_FUNCTION(int, look_up, (int i, const int *table), { return table[i]; });
PAR_FUNCTION(double, sum_of, (double a, int8_t b, float c, const int *d, interval e), {
    return a + b + c + *d + e.high;
});
PAR_FUNCTION(void, split, (const record *r, int *key, double *weight), { *key = r->key, *weight += r->weight; });
PAR_FUNCTION(void, note, (int x, int *visits), { visits[x]++; });

PAR_FUNCTION(void, tally, (int x, int *ints, uint64_t *words, float *floats, double *doubles), {
    par_atomic_add(&ints[0], 1), par_atomic_min(&ints[1], -x), par_atomic_max(&ints[2], x);
    par_atomic_add(&words[0], (uint64_t)x << 20), par_atomic_max(&words[1], (uint64_t)x << 40);
    par_atomic_add(&floats[0], 1.0f), par_atomic_min(&floats[1], (float)-x);
    par_atomic_add(&doubles[0], 0.5), par_atomic_max(&doubles[1], x / 4.0);
});
PAR_FUNCTION(int, take_ticket, (int x, int *next), { return par_atomic_add(next, x >= 0); });
PAR_FUNCTION(bool, claim, (int x, int *owners), { return par_atomic_cas(&owners[x % 8], -1, x) == -1; });

PAR_FUNCTION(int, counted_plus, (int a, int b, int *calls), {
    par_atomic_add(calls, 1);
    return a + b;
});
// clang-format on

TEST(a_function_sees_the_code_above_it) {
    int *x = ARRAY(int, 1, 2, 4), *out = NEW(int, 3);
    float *reals = NEW(float, 3);
    RUN(transform_p(TWIN(x), 3, TWIN(out), uses_helper, queue));
    EXPECT(out, 0, 1, 3);
    RUN(transform_p(TWIN(x), 3, TWIN(reals), &uses_all, queue));
    EXPECT(reals, 6, 10, INFINITY);
}

TEST(bound_arguments_convert_to_their_parameters) {
    size_t n = MANY;
    int *x = random_ints(n, 100), *y = random_ints(n, 100), *z = random_ints(n, 100);
    double *out = NEW(double, n), *scalar = ARRAY(double, 1000.5);
    interval value = {1, 20, 3};
    RUN(transform_p(TWIN(x), n, TWIN(out),
                    par_bind(sum_of, par_scalar(TWIN(scalar)), par_each(TWIN(y)), par_each(TWIN(z)), value), queue));
    for (size_t i = 0; i < n; i++) out[i] = sum_of(x[i], INT8_MAX, (float)y[i], &z[i], value);
    VERIFY();
}

TEST(pointer_parameters_are_written_back) {
    size_t n = MANY;
    record *x = random_records(n, 100, 0);
    int *keys = NEW(int, n);
    double *weights = memset(NEW(double, n), 0, n * sizeof(double));
    RUN(for_each_p(TWIN(x), n, par_bind(split, par_each(TWIN(keys)), par_stride(TWIN(weights) + n - 1, -1)), queue));
    for (size_t i = 0; i < n; i++) split(&x[i], &keys[i], &weights[n - 1 - i]);
    VERIFY();
}

TEST(a_table_is_indexed_freely) {
    size_t n = MANY;
    int *table = random_ints(1000, INT_MAX), *x = random_ints(n, 1000), *out = NEW(int, n);
    RUN(transform_p(TWIN(x), n, TWIN(out), par_bind(look_up, par_table(TWIN(table), 1000)), queue));
    for (size_t i = 0; i < n; i++) out[i] = table[x[i]];
    VERIFY();
}

#define ONCE_EACH(call)                                \
    do {                                               \
        RUN(call);                                     \
        FETCH(out, n + 1);                             \
        for (size_t i = 0; i < n; i++) visits[i] += 1; \
        VERIFY();                                      \
    } while (0)

TEST(runs_exactly_once_per_element) {
    const size_t sizes[] = {1, 33, 4097, fit(100001)};
    FOR_CASES(k, LENGTH(sizes)) {
        size_t n = sizes[k];
        int *visits = random_ints(n, 1), *out = NEW(int, n + 1), *to = TWIN(out), *x = TWIN(shuffled_ints(n));
        par_view table = par_table(TWIN(visits), n);
        par_functor fn = case_functor(par_keep(par_bind(visit, table)));
        ONCE_EACH(for_each_p(x, n, par_bind(note, table), queue));
        ONCE_EACH(transform_p(x, n, to, fn, queue));
        ONCE_EACH(transform_p(x, n, par_discard, fn, queue));
        ONCE_EACH(generate_p(to, n, fn, queue));
        ONCE_EACH(copy_p(par_map(visit, x, table), n, to, queue));
        ONCE_EACH(transform_p(par_map(visit, x, table), n, to, par_square, queue));
        ONCE_EACH(transform_reduce_p(x, n, 0, par_plus, fn, to, queue));
        ONCE_EACH(reduce_p(par_map(visit, x, table), n, 0, par_max, to, queue));
        ONCE_EACH(copy_if_p(x, n, to, fn, par_discard, queue));
        memcpy(out, counting_ints(n), n * sizeof *out);
        ONCE_EACH(replace_if_p(to, n, fn, -1, queue));
    }
}

TEST(a_reduction_joins_each_pair_once) {
    FOR_SIZES_UP_TO(n, 70000) {
        int *x = random_ints(n, 10), *calls = ARRAY(int, 0), *sum = ARRAY(int, 5);
        RUN(reduce_p(TWIN(x), n, 5, par_bind(counted_plus, par_table(TWIN(calls), 1)), TWIN(sum), queue));
        for (size_t i = 0; i < n; i++) *sum += x[i];
        EXPECT(calls, (int)n);
    }
}

TEST(atomics_lose_no_update) {
    size_t n = fit(60001), last = n - 1;
    int *x = shuffled_ints(n), *ints = ARRAY(int, 0, 0, 0);
    uint64_t *words = ARRAY(uint64_t, 0, 0);
    float *floats = ARRAY(float, 0, 0);
    double *doubles = ARRAY(double, 0, 0);
    RUN(for_each_p(TWIN(x), n,
                   par_bind(tally, par_table(TWIN(ints), 3), par_table(TWIN(words), 2), par_table(TWIN(floats), 2),
                            par_table(TWIN(doubles), 2)),
                   queue));
    words[0] = n * last / 2 << 20, words[1] = last << 40;
    floats[0] = (float)n, floats[1] = -(float)last;
    doubles[0] = (double)n / 2, doubles[1] = (double)last / 4;
    EXPECT(ints, (int)n, -(int)last, (int)last);
}

TEST(atomics_return_the_old_value) {
    size_t n = fit(60001), winners = 0;
    int *x = counting_ints(n), *tickets = NEW(int, n), *next = ARRAY(int, 0);
    int *owners = ARRAY(int, -1, -1, -1, -1, -1, -1, -1, -1);
    bool *won = NEW(bool, n);
    RUN(transform_p(TWIN(x), n, TWIN(tickets), par_bind(take_ticket, par_table(TWIN(next), 1)), queue));
    OK(transform_p(TWIN(x), n, TWIN(won), par_bind(claim, par_table(TWIN(owners), 8)), queue));
    FETCH(tickets, n), FETCH(won, n), FETCH(owners, 8);
    EQUAL(FINGERPRINT(tickets, n), FINGERPRINT(x, n));
    for (size_t i = 0; i < n; i++) {
        CHECK(won[i] == (owners[i % 8] == (int)i));
        winners += won[i];
    }
    EQUAL(winners, 8);
    EXPECT(next, (int)n);
}

static void check_close(double got, double wanted, double epsilon) {
    if (!(fabs(got - wanted) <= 4 * epsilon * fabs(wanted))) FAIL("%a is not within 4 ulps of %a", got, wanted);
}

TEST(math_functions_are_functors) {
    enum { N = 1000 };
    float *x = NEW(float, N), *powers = NEW(float, N), *roots = NEW(float, N);
    double *angles = NEW(double, N), *floors = NEW(double, N), *lengths = NEW(double, N);
    for (size_t i = 0; i < N; i++) x[i] = (float)(i + 1) / 37;
    RUN(transform_p(TWIN(x), N, TWIN(powers), expf, queue));
    OK(transform_p(TWIN(x), N, TWIN(roots), sqrtf, queue));
    OK(transform_p(TWIN(x), N, TWIN(floors), floor, queue));
    OK(transform_p(TWIN(x), N, par_index, TWIN(angles), atan2, queue));
    OK(transform_p(TWIN(x), N, TWIN(lengths), par_bind(hypot, 3), queue));
    FETCH(powers, N), FETCH(angles, N), FETCH(lengths, N);
    for (size_t i = 0; i < N; i++) {
        roots[i] = sqrtf(x[i]), floors[i] = floor((double)x[i]);
        check_close(powers[i], expf(x[i]), FLT_EPSILON);
        check_close(angles[i], atan2((double)x[i], (double)i), DBL_EPSILON);
        check_close(lengths[i], hypot((double)x[i], 3), DBL_EPSILON);
    }
    VERIFY();
}

/* Philox4x32-10 as Salmon, Moraes, Dror and Shaw (2011) define it. */
static void philox(uint32_t x[4], uint32_t key0, uint32_t key1) {
    for (int round = 0; round < 10; round++, key0 += 0x9e3779b9, key1 += 0xbb67ae85) {
        uint64_t p = x[0] * UINT64_C(0xd2511f53), q = x[2] * UINT64_C(0xcd9e8d57);
        x[0] = (uint32_t)(q >> 32) ^ x[1] ^ key0, x[1] = (uint32_t)q;
        x[2] = (uint32_t)(p >> 32) ^ x[3] ^ key1, x[3] = (uint32_t)p;
    }
}

/* The answers are those that its authors publish with Random123. */
CPU_TEST(philox_gives_the_published_answers) {
    uint32_t ones[] = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};
    uint32_t pi[] = {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344};
    philox(ones, UINT32_MAX, UINT32_MAX);
    philox(pi, 0xa4093822, 0x299f31d0);
    CHECK(ones[0] == 0x408f276d && ones[1] == 0x41c83b0e && ones[2] == 0xa20bc7c6 && ones[3] == 0x6d5451fd);
    CHECK(pi[0] == 0xd16cfe09 && pi[1] == 0x94fdcceb && pi[2] == 0x5001e420 && pi[3] == 0x24126ea1);
    EQUAL(par_random_bits(0, 0), UINT64_C(0xe169c58d6627e8d5));
}

TEST(random_numbers_are_philox) {
    size_t n = fit(20001);
    uint64_t seed = random_bits(), start = UINT32_MAX - 100, *bits = NEW(uint64_t, n);
    double *uniform = NEW(double, n);
    RUN(transform_p(par_map(par_plus, par_index, start), n, TWIN(bits), par_bind(par_random_bits, seed), queue));
    OK(generate_p(TWIN(uniform), n, par_bind(par_random_uniform, seed), queue));
    for (size_t i = 0; i < n; i++) {
        uint32_t x[] = {(uint32_t)(start + i), (uint32_t)((start + i) >> 32), 0, 0};
        philox(x, (uint32_t)seed, (uint32_t)(seed >> 32));
        bits[i] = (uint64_t)x[1] << 32 | x[0];
        uniform[i] = (double)(par_random_bits(i, seed) >> 11) * 0x1p-53;
    }
    VERIFY();
}

/* Each bound is five standard errors. */
TEST(normal_numbers_have_the_right_moments) {
    size_t n = fit(40001);
    double *x = NEW(double, n), moments[5] = {0}, error = 5 / sqrt((double)n);
    RUN(generate_p(TWIN(x), n, par_bind(par_random_normal, 42), queue));
    FETCH(x, n);
    for (size_t i = 0; i < n; i++) {
        CHECK(fabs(x[i] - par_random_normal(i, 42)) < 1e-13);
        for (int k = 1; k < 5; k++) moments[k] += pow(x[i], k) / (double)n;
    }
    CHECK(fabs(moments[1]) < error && fabs(moments[2] - 1) < error * sqrt(2));
    CHECK(fabs(moments[3]) < error * sqrt(15) && fabs(moments[4] - 3) < error * sqrt(96));
}
