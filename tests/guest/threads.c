/* Calls from many threads, from OpenMP regions and from functors. */
#include "crowd.h"
#include "isolated.h"

#include <dirent.h>
#include <fenv.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#ifdef _OPENMP
#include <omp.h>
#endif
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

PAR_FUNCTION(int, scale, (int x, int by), { return x * by; });
PAR_FUNCTION(bool, above, (int a, int b), { return a > b; });

/* Works on arrays of its own, with functions, scratch and several primitives. */
static void check_a_pipeline(int member, par_queue *on) {
    const int n = (int)fit(60001);
    int *x = par_alloc((size_t)n * sizeof *x, on), *got = malloc((size_t)n * sizeof *got), factor = member + 1;
    int64_t sum;
    CHECK(x && got);
    OK(generate_p(x, n, par_bind(scale, factor), on));
    OK(member % 2 ? sort_p(x, n, above, on) : sort_p(x, n, par_greater, on));
    OK(reduce_p(x, n, 0, par_plus, &sum, on));
    OK(copy_p(x, n, got, on));
    EQUAL(2 * sum, (int64_t)n * (n - 1) * factor);
    for (int i = 0; i < n; i++) EQUAL(got[i], (n - 1 - i) * factor);
    par_free(x);
    free(got);
}

static void use_the_shared_queue(int member) { check_a_pipeline(member, queue); }

static void start_cold(int member) {
    par_queue *own;
    if (!par_backend_available(target.backend)) skip_test();
    OK(par_queue_create(&own, .backend = target.backend, .threads = 2, .async = member % 4 < 2, .no_fallback = true));
    check_a_pipeline(member, own);
    EQUAL(par_last_backend(), target.backend);
    OK(par_queue_destroy(own));
}

static void scan_many_sizes(int member) {
    enum { MOST = 10000 };
    int *x = par_alloc(MOST * sizeof *x, target.backend), got[MOST];
    for (int n = MOST; n > 0; n -= 100) {
        OK(fill_p(x, n, member + 1, target.backend));
        OK(inclusive_scan_p(x, n, x, par_plus, target.backend));
        OK(copy_p(x, n, got, target.backend));
        for (int i = 0; i < n; i++) CHECK(got[i] == (i + 1) * (member + 1));
    }
    par_free(x);
}

static void trim_or_work(int member) {
    for (int round = 0; round < 3; round++) member ? start_cold(member) : par_trim();
}

static int *handed_over;

static void fill_with_seven(int member) { OK(fill_p(handed_over, 1024, 7 + member, target.backend)); }

static void check_a_new_thread(void) {
    size_t sevens;
    handed_over = par_alloc(1024 * sizeof *handed_over, target.backend);
    OK(fill_p(handed_over, 1024, 0, target.backend));
    run_crowd(1, fill_with_seven);
    OK(count_p(handed_over, 1024, 7, &sevens, target.backend));
    EQUAL(sevens, 1024);
    par_free(handed_over);
}

/* Starting CUDA is slow, so one process does all of this. */
BACKEND_TEST(sixteen_threads_start_with_a_cold_cache_and_go_on) {
    setenv("PAR_CACHE_DIR", "cache", 1);
    run_crowd(16, start_cold);
    start_target();
    check_a_new_thread();
    run_crowd(8, scan_many_sizes);
    run_crowd(4, use_the_shared_queue);
    run_crowd(4, trim_or_work);
}

static void fail_in_own_way(int member) {
    char name[16];
    par_backend parsed, own = member % 2 ? USING_SERIAL : USING_MULTI_CORE;
    snprintf(name, sizeof name, "\"name %d\"", member);
    for (int round = 0, x; round < 200; round++) {
        OK(fill_p(&x, 1, 0, own));
        EQUAL(par_backend_parse(name, &parsed), PAR_ERROR_ARGUMENT);
        sched_yield();
        CHECK(strstr(par_last_error(), name));
        EQUAL(par_last_backend(), par_backend_available(own) ? own : USING_SERIAL);
    }
}

CPU_TEST(the_last_error_and_backend_are_each_threads_own) { run_crowd(8, fail_in_own_way); }

static par_backend inner_backend;

static int sum_below(int n) {
    int sum;
    OK(reduce_p(par_index, n, 0, par_plus, &sum, inner_backend));
    return sum;
}

PAR_FUNCTION(int, triangle, (int i), { return sum_below(i * 200); });

static void check_calls_from_a_functor(void) {
    int sums[200];
    inner_backend = target.backend;
    for (par_backend outer = USING_SERIAL; outer <= USING_MULTI_CORE; outer++) {
        if (!par_backend_available(outer)) continue;
        OK(generate_p(sums, LENGTH(sums), triangle, outer));
        EQUAL(par_last_backend(), outer);
        for (int i = 0; i < (int)LENGTH(sums); i++) EQUAL(sums[i], i * 100 * (i * 200 - 1));
    }
}

#ifdef _OPENMP
static void check_calls_from_regions(void) {
    for (int levels = 1; levels <= 2; levels++) {
        omp_set_max_active_levels(levels);
        omp_set_num_threads(3);
#pragma omp parallel
        {
            check_a_pipeline(omp_get_thread_num(), queue);
            /* The others are at a barrier, which a barrier of the library's must not join. */
#pragma omp single
            check_a_pipeline(5, queue);
            EQUAL(omp_get_level(), 1);
        }
        check_a_pipeline(0, queue);
        CHECK(omp_get_max_active_levels() == levels && omp_get_max_threads() == 3 && !omp_get_dynamic());
    }
}
#endif

BACKEND_TEST(calls_nest_in_functors_and_openmp_regions) {
    start_target();
    check_calls_from_a_functor();
#ifdef _OPENMP
    check_calls_from_regions();
#endif
}

/* How many threads a call runs on that could use any number. */
static int threads_at_work(par_queue *on) {
    enum { ONES = 50000000 };
    int before = count_entries("/proc/self/task"), sum;
    OK(reduce_p(1, ONES, 0, par_plus, &sum, on));
    EQUAL(sum, ONES);
    return count_entries("/proc/self/task") - before + 1;
}

static void do_nothing(int member) { (void)member; }

/* A sanitizer starts a thread of its own along with the program's first. */
static void prepare_to_count_threads(void) {
    if (!par_backend_available(USING_MULTI_CORE)) skip_test();
    run_crowd(1, do_nothing);
}

CPU_TEST(a_queue_sets_the_number_of_threads) {
    prepare_to_count_threads();
    OK(par_queue_create(&queue, .backend = USING_MULTI_CORE, .threads = 1));
    CHECK(threads_at_work(queue) <= 1);
    leave_target();
    OK(par_queue_create(&queue, .backend = USING_MULTI_CORE, .threads = 5));
    int threads = threads_at_work(queue);
    CHECK(threads >= 4 && threads <= 5); /* the joined thread may have been counted before */
}

CPU_TEST(the_default_team_fits_the_affinity_mask) {
    cpu_set_t allowed;
    CHECK(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
    int kept = CPU_COUNT(&allowed) > 2 ? 2 : 1;
    for (size_t cpu = 0; CPU_COUNT(&allowed) > kept; cpu++) CPU_CLR(cpu, &allowed);
    CHECK(sched_setaffinity(0, sizeof allowed, &allowed) == 0);
    prepare_to_count_threads();
#ifdef _OPENMP
    omp_set_num_threads(64);
#endif
    OK(par_queue_create(&queue, .backend = USING_MULTI_CORE));
    CHECK(threads_at_work(queue) <= kept);
}

static void use_four_threads(void) {
    target = (test_target){USING_MULTI_CORE, 4, HOST};
    start_target();
}

enum { LONG = 1 << 20 };

static pid_t caller;
static atomic_bool a_worker_came;

/* Holds the calling thread back in the middle of its share until another has begun, so that it cannot do all. */
static bool is_on_a_worker(int64_t i) {
    if (gettid() != caller) {
        a_worker_came = true;
        return true;
    }
    if (i == LONG / 8)
        while (!a_worker_came) sched_yield();
    return false;
}

PAR_FUNCTION(float, worker_divides, (int64_t i, float a, float b), {
    volatile float divisor = b;
    return i % 1024 == 0 && is_on_a_worker(i) ? a / divisor : -1;
});

/* What a / b gives on threads other than this one, which must agree. */
static float quotient_on_workers(float a, float b) {
    static float x[LONG];
    float quotient = -1;
    caller = gettid(), a_worker_came = false;
    OK(generate_p(x, LONG, par_bind(worker_divides, a, b), queue));
    for (size_t i = 0; i < LONG; i += 1024) {
        if (x[i] == -1) continue;
        CHECK(quotient == -1 || quotient == x[i]);
        quotient = x[i];
    }
    return quotient;
}

static const float third_down = 0x1.555554p-2F, third_up = 0x1.555556p-2F;

CPU_TEST(workers_round_as_the_caller_does_for_that_call_alone) {
    use_four_threads();
    fesetround(FE_DOWNWARD); /* the threads start in this mode */
    CHECK(quotient_on_workers(1, 3) == third_down);
    fesetround(FE_UPWARD);
    CHECK(quotient_on_workers(1, 3) == third_up);
    EQUAL(fegetround(), FE_UPWARD);
#if defined _OPENMP && !defined __clang__ /* Clang's runtime gives every team the caller's mode by itself */
#pragma omp parallel num_threads(4)
    EQUAL(fegetround(), omp_get_thread_num() ? FE_DOWNWARD : FE_UPWARD);
#endif
}

CPU_TEST(a_sum_has_the_serial_bits_in_every_rounding_mode) {
    use_four_threads();
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    static float x[4 * LONG];
    OK(generate_p(x, LENGTH(x), par_bind(par_random_uniform, 1), queue));
    for (size_t k = 0; k < LENGTH(modes); k++) {
        float alone, shared;
        fesetround(modes[k]);
        OK(reduce_p(x, LENGTH(x), 0, par_plus, &alone, USING_SERIAL));
        OK(reduce_p(x, LENGTH(x), 0, par_plus, &shared, queue));
        CHECK(alone == shared);
    }
}

CPU_TEST(workers_flush_subnormals_as_the_caller_does) {
#ifdef __x86_64__
    use_four_threads();
    CHECK(quotient_on_workers(FLT_MIN, 2) > 0);
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    CHECK(quotient_on_workers(FLT_MIN, 2) == 0);
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
    CHECK(quotient_on_workers(FLT_MIN, 2) > 0);
#else
    skip_test();
#endif
}

/* Whatever flags a worker has of its own, it neither passes them on nor loses them. They hide no new one, and spring no
 * trap of the caller's. */
CPU_TEST(a_workers_own_flags_stay_its_own) {
#if defined _OPENMP && !defined __clang__
    use_four_threads();
    static const int owned[] = {0, FE_INEXACT, FE_OVERFLOW, FE_DIVBYZERO | FE_INEXACT};
    for (size_t k = 0; k < LENGTH(owned); k++) {
#pragma omp parallel num_threads(4)
        feclearexcept(FE_ALL_EXCEPT), feraiseexcept(omp_get_thread_num() ? owned[k] : 0);
        feenableexcept(FE_OVERFLOW);
        CHECK(isinf(quotient_on_workers(1, 0)));
        fedisableexcept(FE_OVERFLOW);
        EQUAL(fetestexcept(FE_DIVBYZERO | FE_OVERFLOW), FE_DIVBYZERO);
#pragma omp parallel num_threads(4)
        if (omp_get_thread_num()) EQUAL(fetestexcept(FE_ALL_EXCEPT), owned[k]);
    }
#else
    skip_test();
#endif
}

static void pass_on_signal(int number) { (void)number, _exit(EXIT_SUCCESS); }

CPU_TEST(a_workers_exceptions_reach_the_callers_flags_and_traps) {
    use_four_threads();
    feclearexcept(FE_ALL_EXCEPT);
    CHECK(isinf(quotient_on_workers(1, 0)));
    CHECK(fetestexcept(FE_DIVBYZERO));
    feclearexcept(FE_ALL_EXCEPT);
    CHECK(quotient_on_workers(1, 1) == 1 && !fetestexcept(FE_DIVBYZERO));

    if (feenableexcept(FE_DIVBYZERO) < 0) return; /* this processor cannot trap */
    signal(SIGFPE, pass_on_signal);
    quotient_on_workers(1, 0);
    FAIL("a division by zero did not trap");
}

static int running_threads(void) {
    int running = 0;
    DIR *listing = opendir("/proc/self/task");
    CHECK(listing);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char path[300];
        snprintf(path, sizeof path, "/proc/self/task/%s/stat", entry->d_name);
        if (entry->d_name[0] != '.') running += strstr(read_file(path, NULL), ") R ") != NULL;
    }
    closedir(listing);
    return running;
}

/* Stands for a thread that has lost its processor, until it is the only one that wants one. */
static void stall(void) {
    for (int tries = 0; running_threads() > 1; tries++) {
        if (tries == 10000) FAIL("the threads behind a stalled tile keep their processors");
        usleep(1000);
    }
}

PAR_FUNCTION(int, stalling_index, (int64_t i), {
    if (i % (LONG / 2) == LONG / 4) stall();
    return (int)i;
});
PAR_FUNCTION(bool, is_odd, (int x), { return x % 2; });

CPU_TEST(threads_sleep_behind_a_stalled_tile) {
    use_four_threads();
    static int64_t sums[LONG];
    static int odd[LONG];
    size_t kept;
    OK(inclusive_scan_p(par_map(stalling_index, par_index), LONG, sums, par_plus, queue));
    for (int64_t i = 0; i < LONG; i++) CHECK(sums[i] == i * (i + 1) / 2);
    OK(copy_if_p(par_map(stalling_index, par_index), LONG, odd, is_odd, &kept, queue));
    EQUAL(2 * kept, LONG);
    for (int i = 0; i < LONG / 2; i++) CHECK(odd[i] == 2 * i + 1);
}
