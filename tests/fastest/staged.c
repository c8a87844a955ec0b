/* USING_FASTEST's calls on the stand-in for the GPU. The clock is the tests' own: it moves only when a function says
 * what its element has cost. Each test has a process to itself, and so starts with nothing learnt. */
#include "dispatch/fastest/errand.h"
#include "guest/isolated.h"
#include "staging/device.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { CPU, GPU, N = 150001 };

static _Atomic int64_t nanoseconds, evaluated[2];
static int64_t cost[2] = {100000, 100};
static float x[N], y[N];

double __wrap_par_seconds(void);
double __wrap_par_seconds(void) { return (double)nanoseconds * 1e-9; }

/* ---- The compiler ---- */

static atomic_bool compiled, held_up;
static atomic_int compilations;
static par_status compiler_gives, loading_gives;

static par_status compile(par_errand *errand) {
    (void)errand;
    while (held_up) usleep(100);
    compilations++;
    compiled = compiler_gives == PAR_OK;
    return compiler_gives;
}

static void drop(par_errand *errand) { (void)errand; }

static par_status load(par_call *call) {
    static par_errand errand = {compile, drop};
    CHECK(call->postponed);
    if (compiled) return loading_gives;
    *call->postponed = &errand;
    return PAR_ERROR_UNAVAILABLE;
}

/* ---- The work ---- */

/* Errands take no time on this clock, unless the compiler is held up. */
static void spend(void) {
    while (!held_up && par_errand_is_under_way()) sched_yield();
    int side = stand_in_is_open() ? GPU : CPU;
    evaluated[side]++;
    nanoseconds += cost[side];
}

typedef struct {
    uint32_t times, plus;
} affine;

PAR_FUNCTION(float, costly, (float v), { return spend(), v * 3 + 1; });
PAR_FUNCTION(float, printing, (float v), { return spend(), v < 0 ? (float)printf("negative") : v * 3 + 1; });
PAR_FUNCTION(void, tally, (float v, int *bins), { spend(), bins[v > 0.5f]++; });
PAR_FUNCTION(affine, affine_at, (uint32_t i), { return spend(), (affine){2 * i + 1, i}; });
PAR_FUNCTION(affine, then, (affine a, affine b), { return (affine){a.times * b.times, a.plus * b.times + b.plus}; });

static void begin(void) {
    stand_in_load = load;
    OK(par_queue_create(&queue, .backend = USING_FASTEST, .threads = 1));
    for (size_t i = 0; i < N; i++) x[i] = (float)par_random_uniform(i, 1);
    capture_stderr();
}

/* One kind of call. Returns whether it ended on the GPU. */
static bool transform(float (*function)(float), size_t n) {
    evaluated[CPU] = evaluated[GPU] = 0;
    memcpy(y, x, n * sizeof *x);
    OK(transform_p(y, n, y, function, queue));
    for (size_t i = 0; i < n; i++) CHECK(y[i] == x[i] * 3 + 1);
    EQUAL(evaluated[CPU] + evaluated[GPU], n);
    return par_last_backend() == USING_CUDA;
}

static void check_handed_over(void) {
    EQUAL(par_last_backend(), USING_CUDA);
    CHECK(evaluated[CPU] > 0 && evaluated[CPU] < N / 10);
    EQUAL(evaluated[CPU] + evaluated[GPU], N);
}

static void check_stays(float (*function)(float)) {
    for (int k = 0; k < 2; k++) CHECK(!transform(function, N / 10) && !evaluated[GPU]);
    EQUAL(strlen(output()), 0);
}

/* ---- One long call ---- */

CPU_TEST(a_long_map_hands_over_and_its_next_call_starts_on_the_gpu) {
    begin();
    transform(costly, N);
    check_handed_over();
    CHECK(transform(costly, N) && !evaluated[CPU]);
    EQUAL(compilations, 1);
    EQUAL(strlen(output()), 0);
}

CPU_TEST(a_long_sum_keeps_its_bits) {
    begin();
    for (size_t n = N; n > 20000; n = n == N ? 1 << 16 : n / 3) {
        float sum, serial;
        OK(transform_reduce_p(x, n, 7, par_plus, costly, &serial, USING_SERIAL));
        evaluated[CPU] = evaluated[GPU] = 0;
        OK(transform_reduce_p(x, n, 7, par_plus, costly, &sum, queue));
        CHECK(sum == serial && evaluated[CPU] > 0 && evaluated[GPU] > 0);
        EQUAL(evaluated[CPU] + evaluated[GPU], n);
    }
}

CPU_TEST(a_long_reduction_keeps_its_order) {
    begin();
    affine init = {3, 5}, got, wanted = init;
    OK(transform_reduce_p(par_index, N, init, then, affine_at, &got, queue));
    check_handed_over();
    for (uint32_t i = 0; i < N; i++) wanted = then(wanted, affine_at(i));
    CHECK(got.times == wanted.times && got.plus == wanted.plus);
}

CPU_TEST(views_are_handed_over_and_a_bad_index_is_reported) {
    static int index[N];
    begin();
    for (int i = 0; i < N; i++) index[i] = i * 7 % 1000;
    OK(transform_p(par_gather(x, 1000, index), N, par_stride(y + N - 1, -1), costly, queue));
    check_handed_over();
    for (int i = 0; i < N; i++) CHECK(y[N - 1 - i] == x[index[i]] * 3 + 1);
    index[N - 1] = 1000;
    EQUAL(transform_p(par_gather(x, 1000, index), N, y, costly, queue), PAR_ERROR_RANGE);
    CHECK(strstr(par_last_error(), "1000"));
}

CPU_TEST(a_call_with_a_writable_table_moves_only_as_a_whole) {
    begin();
    for (int k = 0; k < 5; k++) {
        int bins[2] = {0, 0};
        evaluated[CPU] = evaluated[GPU] = 0;
        OK(for_each_p(x, N / 10, par_bind(tally, par_table(bins, 2)), queue));
        CHECK(bins[0] + bins[1] == N / 10 && !(evaluated[CPU] && evaluated[GPU]));
    }
    CHECK(evaluated[GPU] == N / 10);
}

CPU_TEST(a_long_call_comes_back_from_a_slower_gpu) {
    begin();
    cost[GPU] = 2 * cost[CPU];
    CHECK(!transform(costly, N));
    CHECK(evaluated[GPU] > 0 && evaluated[GPU] < N / 2);
}

/* ---- Loops ---- */

CPU_TEST(a_loop_of_short_calls_moves_once_that_pays) {
    begin();
    cost[CPU] = 10000;
    int calls = 0;
    while (!transform(costly, 500)) CHECK(++calls < 200);
    CHECK(calls > 50);
    for (int k = 0; k < 50; k++) CHECK(transform(costly, 500));
}

CPU_TEST(a_loop_that_is_slower_on_the_gpu_comes_back) {
    begin();
    cost[CPU] = 10000, cost[GPU] = 30000;
    int on_gpu = 0;
    for (int k = 0; k < 200; k++) on_gpu += transform(costly, 500);
    EQUAL(on_gpu, 3);
}

CPU_TEST(cheap_calls_never_start_the_gpu_and_one_that_grows_costly_does) {
    begin();
    cost[CPU] = 1;
    for (int k = 0; k < 100; k++) CHECK(!transform(costly, 500));
    EQUAL(compilations, 0);
    cost[CPU] = 1000000;
    for (int k = 0; k < 7; k++) transform(costly, 500);
    CHECK(transform(costly, 500));
}

/* ---- What stays on the CPU, in silence ---- */

CPU_TEST(a_function_with_a_hazard_stays) {
    begin();
    check_stays(printing);
    EQUAL(compilations, 0);
}

CPU_TEST(a_function_that_the_compiler_refuses_stays) {
    begin();
    compiler_gives = PAR_ERROR_COMPILE;
    check_stays(costly);
    EQUAL(compilations, 1);
}

CPU_TEST(a_call_stays_while_the_gpu_fails) {
    static const par_status failures[] = {PAR_ERROR_MEMORY, PAR_ERROR_DEVICE, PAR_ERROR_ARGUMENT};
    begin();
    for (size_t k = 0; k < LENGTH(failures); k++) {
        loading_gives = failures[k];
        check_stays(costly);
    }
    loading_gives = PAR_OK;
    transform(costly, N / 10);
    CHECK(transform(costly, N / 10));
}

CPU_TEST(a_call_stays_while_the_float_mode_is_not_the_default) {
    begin();
    CHECK(transform(costly, N / 10));
    fesetround(FE_UPWARD);
    check_stays(costly);
    fesetround(FE_TONEAREST);
    CHECK(transform(costly, N / 10) || transform(costly, N / 10));
}

CPU_TEST(a_recording_stays) {
    par_recording *recording;
    begin();
    OK(par_record(queue));
    OK(transform_p(x, N / 10, y, costly, queue));
    OK(par_record_end(queue, &recording));
    OK(par_replay(recording, 3));
    CHECK(evaluated[CPU] == 3 * (N / 10) && !evaluated[GPU]);
    par_recording_free(recording);
}

CPU_TEST(the_log_has_the_decisions_and_their_figures) {
    setenv("PAR_LOG", "1", 1);
    begin();
    transform(costly, N), transform(costly, N), transform(printing, N / 10);
    CHECK_OUTPUT("CPU for 150001 elements");
    CHECK_OUTPUT("starting CUDA");
    CHECK_OUTPUT("the bus carries");
    CHECK_OUTPUT("being compiled");
    CHECK_OUTPUT("the GPU did");
    CHECK_OUTPUT("GPU, on trial, for 150001 elements and 1200008 bytes: CPU 15000100.0 us");
    CHECK_OUTPUT("`printing` stays on the CPU, because it prints");
}

/* ---- While an errand is under way ---- */

static void hold_up_the_compiler(void) {
    begin();
    CHECK(transform(costly, N / 10));
    compiled = false;
    held_up = true;
    CHECK(!transform(costly, N / 20) && par_errand_is_under_way());
}

static void *call_often(void *output) {
    for (size_t n = 100; n < 2000; n += 37) {
        OK(transform_p(x, n, (float *)output, costly, queue));
        CHECK(((float *)output)[n - 1] == x[n - 1] * 3 + 1 && par_last_backend() != USING_CUDA);
    }
    return NULL;
}

CPU_TEST(other_threads_go_on_during_an_errand) {
    pthread_t threads[3];
    hold_up_the_compiler();
    for (size_t k = 0; k < LENGTH(threads); k++) CHECK(!pthread_create(&threads[k], NULL, call_often, y + 2000 * k));
    for (size_t k = 0; k < LENGTH(threads); k++) pthread_join(threads[k], NULL);
    held_up = false;
    CHECK(transform(costly, N / 20) || transform(costly, N / 20));
    EQUAL(compilations, 2);
}

static void call_and_exit(void) {
    CHECK(!par_errand_is_under_way() && !transform(costly, N / 20) && !par_errand_is_under_way());
}

CPU_TEST(a_child_that_is_forked_during_an_errand_sends_none) {
    hold_up_the_compiler();
    IN_CHILD(call_and_exit);
    held_up = false;
}

static void *release_the_compiler(void *unused) {
    usleep(50000);
    held_up = false;
    return unused;
}

static void require_compilation(void) {
    if (compilations != 2) _exit(EXIT_FAILURE);
}

/* The handler stands for one that NVRTC registers as it starts. */
CPU_TEST(exit_waits_for_an_errand_before_any_handler_runs) {
    pthread_t thread;
    hold_up_the_compiler();
    CHECK(!atexit(require_compilation) && !pthread_create(&thread, NULL, release_the_compiler, NULL));
    pthread_detach(thread);
}
