/* What the library offers inside a function: random numbers, atomics and printf. */
#include "shared.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* The known answers that come with Random123, the generator's reference implementation. */
CPU_TEST(philox_gives_the_published_answers) {
    static const uint32_t rows[][10] = {
        {0, 0, 0, 0, 0, 0, 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
        {~0U, ~0U, ~0U, ~0U, ~0U, ~0U, 0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
        {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0, 0xd16cfe09, 0x94fdcceb, 0x5001e420,
         0x24126ea1},
    };
    for (size_t k = 0; k < LENGTH(rows); k++) {
        uint64_t pairs[5];
        for (int i = 0; i < 5; i++) pairs[i] = (uint64_t)rows[k][2 * i + 1] << 32 | rows[k][2 * i];
        par_philox_words_ words = par_philox_(pairs[0], pairs[1], pairs[2]);
        EQUAL(words.par_low_, pairs[3]);
        EQUAL(words.par_high_, pairs[4]);
    }
}

BACKEND_TEST(random_functors_match_direct_calls) {
    enum { N = 1000 };
    const uint64_t seed = UINT64_C(0x123456789abcdef0);
    uint64_t *bits = NEW(uint64_t, N);
    double *uniform = NEW(double, N);
    RUN(generate_p(TWIN(bits), 1, par_bind(par_random_bits, 0), queue));
    EXPECT(bits, UINT64_C(0xe169c58d6627e8d5));
    RUN(generate_p(TWIN(bits), N, par_bind(par_random_bits, seed), queue));
    OK(generate_p(TWIN(uniform), N, par_bind(par_random_uniform, seed), queue));
    for (uint64_t i = 0; i < N; i++) {
        bits[i] = par_philox_(i, 0, seed).par_low_;
        uniform[i] = ldexp((double)(bits[i] >> 11), -53);
    }
    VERIFY();
}

BACKEND_TEST(normal_numbers_have_the_right_moments) {
    enum { N = 40000 };
    double *x = SCRATCH(double, N), moments[4] = {0};
    OK(generate_p(x, N, par_bind(par_random_normal, 42), queue));
    for (uint64_t i = 0; i < N; i++) {
        CHECK(fabs(x[i] - par_random_normal(i, 42)) < 1e-13);
        for (int k = 0; k < 4; k++) moments[k] += pow(x[i], k + 1) / N;
    }
    /* Each bound is four standard errors. */
    CHECK(fabs(moments[0]) < 0.02 && fabs(moments[1] - 1) < 0.03 && fabs(moments[2]) < 0.08 &&
          fabs(moments[3] - 3) < 0.2);
}

/* Slot 0 hands out tickets, 1 and 2 are the extremes, and 3 counts through a loop of exchanges. */
#define ATOMIC_TEST(name, T, low, high)                                                                         \
    PAR_FUNCTION(T, update_##name, (T x, T *slots), {                                             \
        par_atomic_min(&slots[1], x);                                                             \
        par_atomic_max(&slots[2], x);                                                             \
        for (T old = 0, found; (found = par_atomic_cas(&slots[3], old, old + 1)) != old;) old = found; \
        return par_atomic_add(slots, 1);                                                          \
    });             \
    CPU_TEST(atomics_compile_for_##name) { need_nvrtc(), OK(par_compile_check(update_##name)); }                \
    BACKEND_TEST(atomics_work_on_##name) {                                                                      \
        enum { N = 3000 };                                                                                      \
        T *x = NEW(T, N), *tickets = NEW(T, N), *slots = ARRAY(T, 0, 50, 50, 0);                                \
        bool seen[N] = {false};                                                                                 \
        for (int i = 0; i < N; i++) x[i] = i == 1234 ? (low) : i == 2345 ? (high) : (T)(i % 90 + 5);            \
        RUN(transform_p(TWIN(x), N, TWIN(tickets), par_bind(update_##name, par_table(TWIN(slots), 4)), queue)); \
        FETCH(tickets, N);                                                                                      \
        EXPECT(slots, N, low, high, N);                                                                         \
        for (int i = 0; i < N; i++) seen[(size_t)tickets[i] % N] = true;                                        \
        CHECK(!memchr(seen, false, N));                                                                         \
    }

ATOMIC_TEST(int, int, INT_MIN, INT_MAX)
ATOMIC_TEST(unsigned, unsigned, 0, UINT_MAX)
ATOMIC_TEST(long, long, LONG_MIN, LONG_MAX)
ATOMIC_TEST(unsigned_long, unsigned long, 0, ULONG_MAX)
ATOMIC_TEST(long_long, long long, LLONG_MIN, LLONG_MAX)
ATOMIC_TEST(float, float, -INFINITY, FLT_MAX)
ATOMIC_TEST(double, double, -DBL_MAX, INFINITY)

PAR_FUNCTION(void, track_extremes, (float x, float *slots), { par_atomic_min(slots, x), par_atomic_max(slots + 1, x); });

BACKEND_TEST(atomic_extremes_skip_nans) {
    float *x = ARRAY(float, 3, NAN, -2, NAN), *slots = ARRAY(float, NAN, NAN);
    RUN(for_each_p(TWIN(x), 4, par_bind(track_extremes, par_table(TWIN(slots), 2)), queue));
    EXPECT(slots, -2, 3);
}

PAR_FUNCTION(void, say, (int x), { printf("%d %5.2f %s %c %zu %#lx \"100%%\"\n", x, (float)x / 4, "text", 'a' + x, sizeof x << 32, 1UL << 40);
});

BACKEND_TEST(printf_prints) {
    int x = 3;
    enter_new_folder();
    fflush(stdout);
    int terminal = dup(STDOUT_FILENO), file = open("output", O_WRONLY | O_CREAT, 0600);
    dup2(file, STDOUT_FILENO);
    par_status status = for_each_p(&x, 1, say, queue);
    fflush(stdout);
    dup2(terminal, STDOUT_FILENO);
    close(terminal);
    close(file);
    OK(status);
    CHECK_OUTPUT("3  0.75 text d 17179869184 0x10000000000 \"100%\"\n");
}

CPU_TEST(printf_and_math_functors_compile) {
    need_nvrtc();
    OK(par_compile_check(say));
    OK(par_compile_check(par_random_normal));
    OK(par_compile_check(expf));
}

PAR_FUNCTION(double, all_of_math, (double x, double y), {
    int n;
    double sum = acos(x) + acosh(y) + asin(x) + asinh(x) + atan(x) + atan2(x, y) + atanh(x) + cbrt(x) + cos(x) + cosh(x);
    sum += erf(x) + erfc(x) + exp(x) + exp2(x) + exp10(x) + expm1(x) + hypot(x, y) + ilogb(y) + lgamma(y) + log(y);
    sum += log10(y) + log1p(x) + log2(y) + logb(y) + pow(y, x) + remquo(y, x, &n) + scalbln(x, 2) + sin(x) + sinh(x);
    sum += j0(x) + j1(x) + y0(y) + y1(y) + jn(2, x) + yn(2, y) + (double)llrint(y);
    return sum + tan(x) + tanh(x) + tgamma(y) + sinf((float)x) + powf((float)y, 2);
});

CPU_TEST(all_of_math_compiles) { need_nvrtc(), OK(par_compile_check(all_of_math)); }

BACKEND_TEST(inexact_math_is_close) {
    double x = 0.375, y = 2.25, got;
    OK(transform_p(&x, 1, &y, &got, all_of_math, queue));
    CHECK(fabs(got - all_of_math(x, y)) < 2e-6);
}
