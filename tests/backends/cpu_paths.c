/* Reaches the paths of the CPU primitives that only size, cost or timing selects. It is run once for each instruction
 * set. */
#include "../../backend_serial/tuning.h"
#include "support/harness.h"

#include <math.h>

/* Doubles that are written past the caches, and a window of as many whose rows start anywhere in a cache line. */
enum { STREAMED = PAR_STREAM_BYTES / sizeof(double) + 5, WIDTH = 1001, PITCH = 1003, HEIGHT = STREAMED / WIDTH + 1 };

PAR_FUNCTION(double, halved, (double x), { return x / 2; });
PAR_FUNCTION(double, between_rows, (const double *at, ptrdiff_t row), { return at[-row] + at[row]; });
PAR_FUNCTION(bool, is_not_seven, (int x), { return x != 7; });

/* As RUN, for a call that does not go to the test's own backend. */
#define ON_TEAM(call) (upload_arrays(), OK(call))

static par_queue *team_of(int threads) {
    par_queue *team;
    OK(par_queue_create(&team, .threads = threads));
    return team;
}

static double *large_doubles(size_t n) {
    if (fit(n) < n) skip_test();
    double *x = NEW(double, n);
    for (size_t i = 0; i < n; i++) x[i] = (double)(i % 11);
    return x;
}

CPU_TEST(streamed_maps_and_scans_stay_within_their_outputs) {
    double *x = large_doubles(STREAMED), *y = NEW(double, STREAMED), total = 0;
    par_queue *team = team_of(3);
    ON_TEAM(transform_p(TWIN(x), STREAMED, TWIN(y), halved, team));
    for (size_t i = 0; i < STREAMED; i++) y[i] = x[i] / 2;
    VERIFY();
    ON_TEAM(exclusive_scan_p(TWIN(x), STREAMED, TWIN(y), 0, par_plus, team));
    for (size_t i = 0; i < STREAMED; i++) y[i] = total, total += x[i];
    VERIFY();
    par_queue_destroy(team);
}

CPU_TEST(streamed_rows_leave_their_padding_alone) {
    double *x = large_doubles((size_t)WIDTH * HEIGHT), *y = NEW(double, (size_t)PITCH *HEIGHT);
    par_queue *team = team_of(3);
    ON_TEAM(stencil_p(TWIN(x), WIDTH, HEIGHT, par_rect(TWIN(y), WIDTH, PITCH), 1, PAR_EDGE_WRAP, between_rows, team));
    for (size_t row = 0; row < HEIGHT; row++)
        for (size_t k = 0; k < WIDTH; k++)
            y[row * PITCH + k] = x[(row + HEIGHT - 1) % HEIGHT * WIDTH + k] + x[(row + 1) % HEIGHT * WIDTH + k];
    VERIFY();
    par_queue_destroy(team);
}

CPU_TEST(a_streamed_selection_stops_at_its_count) {
    size_t n = 4 * (size_t)STREAMED, kept, expected = 0;
    if (fit(n) < n) skip_test();
    int *x = NEW(int, n), *y = NEW(int, n);
    for (size_t i = 0; i < n; i++) x[i] = (int)(i % 11);
    RUN(copy_if_p(TWIN(x), n, TWIN(y), is_not_seven, &kept, queue));
    for (size_t i = 0; i < n; i++)
        if (x[i] != 7) y[expected++] = x[i];
    EQUAL(kept, expected);
    VERIFY();
}

/* Takes a millisecond or so for each million rounds. */
PAR_FUNCTION(uint32_t, stirred, (int64_t i, int rounds), {
    uint32_t x = (uint32_t)i;
    for (int k = 0; k < rounds; k++) x = (x ^ x >> 15) * 0x2c1b3c6dU + 1;
    return x;
});

/* Auto names the multi-core backend only if threads were used. */
CPU_TEST(few_elements_spread_once_they_are_costly) {
    if (!par_backend_available(USING_MULTI_CORE) || getenv("PAR_BACKEND")) skip_test();
    par_queue *team = team_of(2);
    static const size_t sizes[] = {8, PAR_TINY_MAP + 1};
    FOR_CASES(k, LENGTH(sizes)) {
        size_t n = sizes[k];
        uint32_t *x = NEW(uint32_t, n);
        for (int cheap = 0; cheap < 4; cheap++) ON_TEAM(generate_p(TWIN(x), n, par_bind(stirred, 0), team));
        ON_TEAM(generate_p(TWIN(x), n, par_bind(stirred, 1000000), team));
        EQUAL(par_last_backend(), USING_MULTI_CORE);
        for (size_t i = 0; i < n; i++) x[i] = stirred((int64_t)i, 1000000);
        VERIFY();
        ON_TEAM(fill_p(TWIN(x), n, 1, team));
        EQUAL(par_last_backend(), USING_SERIAL);
    }
    par_queue_destroy(team);
}

PAR_FUNCTION(uint32_t, stirred_by_call, (int64_t i, int rounds), { return stirred(i, rounds); });
PAR_FUNCTION(uint32_t, stirred_by_goto, (int64_t i, int rounds), {
    uint32_t x = (uint32_t)i;
again:
    if (rounds-- == 0) return x;
    x = (x ^ x >> 15) * 0x2c1b3c6dU + 1;
    goto again;
});

/* Only a function that can neither loop nor call is trusted to stay cheap. */
CPU_TEST(a_short_array_spreads_once_its_function_is_costly) {
    if (!par_backend_available(USING_MULTI_CORE) || getenv("PAR_BACKEND")) skip_test();
    enum { ROUNDS = 1000000 };
    par_queue *team = team_of(2);
    FOR_CASES(k, 6) {
        size_t n = k % 2 ? 8 : PAR_TINY_MAP + 1;
        int64_t *x = NEW(int64_t, n);
        uint32_t *y = NEW(uint32_t, n);
        for (size_t i = 0; i < n; i++) x[i] = (int64_t)i;
        for (int call = 0; call < 5; call++) {
            int rounds = call < 4 ? 0 : ROUNDS;
            ON_TEAM(k < 2   ? transform_p(TWIN(x), n, TWIN(y), par_bind(stirred, rounds), team)
                    : k < 4 ? transform_p(TWIN(x), n, TWIN(y), par_bind(stirred_by_call, rounds), team)
                            : transform_p(TWIN(x), n, TWIN(y), par_bind(stirred_by_goto, rounds), team));
        }
        EQUAL(par_last_backend(), USING_MULTI_CORE);
        for (size_t i = 0; i < n; i++) y[i] = stirred(x[i], ROUNDS);
        VERIFY();
    }
    par_queue_destroy(team);
}

PAR_CODE(typedef struct { int part[15]; } fifteen;);
PAR_FUNCTION(int, weighed, (int8_t a, fifteen b, int x, double c), { return a * x + b.part[x & 7] + (int)c; });
PAR_FUNCTION(int, scaled, (int x, int by), { return x * by; });

/* Each call is made again, since the multi-core backend plans one until its function is known to be cheap. */
TEST(a_short_map_repeats_constants_of_any_size) {
    const fifteen b = {{1, 20, 300, 4000, 5, 60, 700, 8000}};
    FOR_SIZES_UP_TO(n, PAR_SHORT_MAP_BYTES / 8 + 1) {
        int *x = random_ints(n, 1000), *z = NEW(int, n);
        for (int call = 0; call < 3; call++) {
            RUN(copy_p(par_map(weighed, 3 + call, b, TWIN(x), 9.5), n, TWIN(z), queue));
            OK(transform_p(TWIN(z), n, TWIN(z), par_bind(scaled, -2), queue));
        }
        for (size_t i = 0; i < n; i++) z[i] = -2 * weighed(5, b, x[i], 9.5);
        VERIFY();
    }
}

/* The map is in place, so an element that two members took would show. */
CPU_TEST(any_team_shares_a_short_map_whole) {
    if (!par_backend_available(USING_MULTI_CORE)) skip_test();
    FOR_CASES(k, 6) {
        const size_t n = 80000 + random_below(1000);
        par_queue *team = team_of(2 + k);
        int *x = random_ints(n, 1000);
        upload_arrays();
        for (int call = 0; call < 4; call++) OK(transform_p(TWIN(x), n, TWIN(x), par_bind(scaled, 3), team));
        EQUAL(par_last_backend(), USING_MULTI_CORE);
        for (size_t i = 0; i < n; i++) x[i] *= 81;
        VERIFY();
        par_queue_destroy(team);
    }
}

/* An input that is too large for the caches is read in shorter blocks. */
CPU_TEST(a_long_scan_of_floats_starts_as_a_short_one_does) {
    const size_t n = PAR_FAR_INPUT_BYTES / sizeof(double), start = PAR_TILE_BYTES / 2;
    double *x = SCRATCH(double, n), *expected = SCRATCH(double, start);
    for (size_t i = 0; i < n; i++) x[i] = 1 / (double)(i % 997 + 1);
    OK(inclusive_scan_p(x, start, expected, par_plus, queue));
    OK(inclusive_scan_p(x, n, x, par_plus, queue));
    for (size_t i = 0; i < start; i++) CHECK(x[i] == expected[i]);
}

/* Every element is the furthest from 0 that its type has, and there are more than a narrow part could hold. */
CPU_TEST(a_widening_sum_does_not_wrap_early) {
    size_t n = fit(200003);
    int64_t wide;
    int32_t word;
#define CHECK_SUM_OF(T, value)                                            \
    do {                                                                  \
        T *x = NEW(T, n);                                                 \
        for (size_t i = 0; i < n; i++) x[i] = value;                      \
        OK(reduce_p(x, n, 5, par_plus, &wide, queue));                    \
        OK(reduce_p(x, n, 5, par_plus, &word, queue));                    \
        CHECK(wide == 5 + (int64_t)n * (value) && word == (int32_t)wide); \
    } while (0)
    CHECK_SUM_OF(bool, true);
    CHECK_SUM_OF(int8_t, INT8_MIN);
    CHECK_SUM_OF(uint8_t, UINT8_MAX);
    CHECK_SUM_OF(int16_t, INT16_MIN);
    CHECK_SUM_OF(uint16_t, UINT16_MAX);
    CHECK_SUM_OF(int32_t, INT32_MIN);
    CHECK_SUM_OF(uint32_t, UINT32_MAX);
}

PAR_FUNCTION(float, rough, (int64_t i), { return (float)stirred(i, 3) / 3e9F; });
PAR_FUNCTION(float, added, (float a, float b), { return a + b; });

/* Where the calling thread hands over to the team differs between a function's first call and its later ones. */
CPU_TEST(a_users_sum_does_not_show_how_it_was_shared) {
    if (!par_backend_available(USING_MULTI_CORE)) skip_test();
    size_t n = fit(PAR_TILE_BYTES + 77);
    float *first = NEW(float, n), *again = NEW(float, n), expected, sum;
    par_view values = par_keep(par_map(rough, par_index));
    OK(reduce_p(values, n, 0, par_plus, &expected, queue));
    for (int threads = 1; threads <= 5; threads++) {
        par_queue *team = team_of(threads);
        OK(reduce_p(values, n, 0, added, &sum, team));
        CHECK(sum == expected);
        OK(inclusive_scan_p(values, n, threads == 1 ? first : again, added, team));
        CHECK(threads == 1 || memcmp(first, again, n * sizeof *first) == 0);
        par_queue_destroy(team);
    }
    par_release(values);
}

/* Each 16 elements have another pattern of runs. Every fifth run has values that would show in a neighbour. */
CPU_TEST(sums_by_key_keep_within_runs_of_every_pattern) {
    size_t n = fit((16 << 16) + 3);
    int *keys = NEW(int, n);
    for (size_t i = 0; i < n; i++) keys[i] = i ? keys[i - 1] + (int)(i / 16 >> i % 16 & 1) : 0;
#define CHECK_RUNS_OF(T, odd_one)                                                                      \
    do {                                                                                               \
        T *x = NEW(T, n), *sums = NEW(T, n), sum = 0;                                                  \
        for (size_t i = 0; i < n; i++) x[i] = keys[i] % 5 ? (T)(i % 7 + 1) : (odd_one);                \
        OK(inclusive_scan_by_key_p(keys, n, x, sums, par_plus, queue));                                \
        for (size_t i = 0; i < n; i++) {                                                               \
            sum = i && keys[i] == keys[i - 1] ? sum + x[i] : x[i];                                     \
            CHECK(sums[i] == sum && (sum != 0 || !signbit((double)sums[i]) == !signbit((double)sum))); \
        }                                                                                              \
    } while (0)
    CHECK_RUNS_OF(uint32_t, UINT32_MAX);
    CHECK_RUNS_OF(int64_t, -1);
    CHECK_RUNS_OF(float, INFINITY);
    CHECK_RUNS_OF(double, -0.0);
}
