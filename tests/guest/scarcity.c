/* Too little memory, and too few processors.
 *
 * Each request that a call makes of the heap or the driver is refused in turn. The call then gives PAR_ERROR_MEMORY,
 * with nothing written and nothing leaked, or it does without and gets the right result.
 *
 * Large ranges and the GPU get one algorithm of each family, or all if PAR_TEST_THOROUGH is set. */
#include "backend_omp/quota.h"
#include "dispatch/frame.h"
#include "jit/shared.h"
#include "ledger.h"
#include "trials/trial.h"

#include <stdio.h>
#include <sys/stat.h>

/* Enough for a team, and with this little room on the GPU, for several chunks. */
enum { N = 50021 };
__attribute__((constructor)) static void cap_scratch(void) { setenv("PAR_DEVICE_MEMORY", "2M", 1); }

static struct {
    bool running;
    bool next_call; /* is the one on trial */
    bool warm;      /* so that the library has no kernel left to load and keep */
    bool finished;  /* the call made no more than `granted` requests */
    long granted, refused;
    const char *algorithm;
} drought;

static balance trimmed_balance(void) {
    on_the_ledger = true;
    par_trim();
    on_the_ledger = false;
    return read_ledger();
}

static void check_balance(balance before) {
    balance now = trimmed_balance();
    for (resource r = 0; r < RESOURCES; r++)
        if (now.held[r] != before.held[r])
            FAIL("%ld %s leaked after %ld requests", now.held[r] - before.held[r], resource_names[r], drought.granted);
}

static void print_drought(void) {
    fprintf(stderr, "  in %s, refusing %ld from request %ld: %s\n", drought.algorithm, drought.refused, drought.granted,
            par_last_error());
    print_form();
}

static void check_message(void) {
    if (!strstr(par_last_error(), "memory") || !strstr(par_last_error(), "; "))
        FAIL("the message lacks a cause or a remedy: %s", par_last_error());
}

/* RUN uploads the arrays just before a trial's call. */
void __real_upload_arrays(void);
void __wrap_upload_arrays(void) {
    __real_upload_arrays();
    drought.next_call = drought.running;
}

/* Tries the call with one more request granted each time, and hands its first other result than PAR_ERROR_MEMORY on to
 * the trial. */
__typeof__(par_run) __real_par_run;
par_status __wrap_par_run(par_site site, const char *name, par_body *body, const par_arg *args, size_t count,
                          void *answer) {
    if (!drought.next_call) return __real_par_run(site, name, body, args, count, answer);
    drought.next_call = false;
    drought.algorithm = name;
    print_case = print_drought;
    for (;; drought.granted++) {
        balance before = trimmed_balance();
        ration(drought.granted, drought.refused);
        on_the_ledger = true;
        par_status status = __real_par_run(site, name, body, args, count, answer);
        drought.finished = !refusals();
        if (drought.warm) check_balance(before);
        on_the_ledger = false;
        if (status != PAR_ERROR_MEMORY || drought.finished) return status;
        check_message();
        VERIFY();
    }
}

/* From each request on, `refused` are refused. */
static void starve(void (*trial)(size_t n), trial_form f, size_t n, long refused, bool warm) {
    watch_driver();
    drought = (__typeof__(drought)){.running = true, .warm = warm, .refused = refused};
    for (; !drought.finished; drought.granted++) {
        free_arrays();
        seed_random(number_from_environment("PAR_TEST_SEED", 1), n);
        run_trial(trial, f, n);
    }
    drought.running = false;
}

static bool stands_for_its_family(const char *name) {
    static const char *const names[] = {"transform",        "stencil",      "rotate",         "reduce",
                                        "histogram",        "find",         "inclusive_scan", "partition",
                                        "sort_by_key",      "set_union",    "reduce_by_key",  "segmented_sort",
                                        "transform_around", "reduce_along", "sort_along"};
    for (size_t k = 0; k < LENGTH(names); k++)
        if (strcmp(name, names[k]) == 0) return true;
    return false;
}

/* The driver is slow to allocate, NVRTC to compile, and the plain loops are slow on many elements. */
static void starve_algorithm(const char *name, void (*trial)(size_t n)) {
    bool on_cpu = target.backend != USING_CUDA && target.memory == HOST, thorough = getenv("PAR_TEST_THOROUGH");
    if (thorough || stands_for_its_family(name)) {
        starve(trial, plain_form(I32, 0), fit(N), on_cpu ? 1 : LONG_MAX, on_cpu);
        starve(trial, plain_form(I32, 0), fit(N), LONG_MAX, true);
    }
    for (size_t k = 0; k < (on_cpu ? 3 : thorough); k++) {
        seed_random(number_from_environment("PAR_TEST_SEED", 1), fingerprint(name, 1, strlen(name)) + k);
        trial_form f = random_form();
        starve(trial, f, fit(100 << 2 * k), 1, on_cpu);
        starve(trial, f, fit(100 << 2 * k), LONG_MAX, true);
    }
}

static void starve_algorithms(void) {
#define STARVE(name) starve_algorithm(#name, try_##name);
    STREAMING_ALGORITHMS(STARVE)
    OTHER_ALGORITHMS(STARVE)
}

TEST_WITH_REACH(each_request_of_an_algorithm_may_be_refused, MAIN_TARGETS) { starve_algorithms(); }

GPU_TEST(each_request_of_staging_for_the_cpu_may_be_refused) {
    CHECK(use_target((test_target){USING_SERIAL, 0, DEVICE}));
    starve_algorithms();
}

/* Takes all that a user can, and gives it back. False if any of it failed. */
static bool take_and_give_back(void) {
    par_queue *made = NULL;
    par_status status = par_queue_create(&made, .backend = target.backend, .device = 0, .async = true);
    CHECK(made ? status == PAR_OK : status == PAR_ERROR_MEMORY);
    int *x = par_alloc(100 * sizeof *x, made ? made : queue), *pinned = NULL;
    if (target.backend == USING_CUDA) pinned = par_alloc_pinned(sizeof *pinned);
    par_functor kept = par_keep(par_bind(par_plus, 1));
    bool all = made && x && (pinned || target.backend != USING_CUDA) && for_each_p(x, 100, kept, made) == PAR_OK;
    par_release(kept);
    par_free(x);
    par_free(pinned);
    OK(par_queue_destroy(made));
    return all;
}

BACKEND_TEST(each_request_for_the_users_own_things_may_be_refused) {
    watch_driver();
    par_free(par_alloc(1, queue)); /* a queue gets its stream on first need */
    CHECK(take_and_give_back());
    for (long refused = 1; refused <= 3; refused++) {
        bool all;
        drought.granted = 0;
        do {
            balance before = trimmed_balance();
            ration(drought.granted++, refused);
            on_the_ledger = true;
            all = take_and_give_back();
            check_balance(before);
        } while (refusals());
        CHECK(all && drought.granted > 3);
    }
}

/* The scratch of calls that are still queued counts against the cap. */
GPU_TEST(an_async_queue_has_all_the_room_that_a_plain_one_has) {
    enum { MOST = 250000 };
    par_queue *async;
    int *x = take_block(MOST * sizeof *x), first;
    OK(par_queue_create(&async, .backend = USING_CUDA, .async = true));
    OK(iota_p(x, MOST, 0, async));
    for (size_t n = MOST / 10; n <= MOST; n += MOST / 10) OK(sort_p(x, n, par_greater, async));
    OK(sort_p(x, MOST, par_greater, queue));
    OK(copy_p(x, 1, &first, async));
    OK(par_queue_destroy(async));
    EQUAL(first, MOST - 1);
}

GPU_TEST(auto_moves_to_the_cpu_when_the_gpu_has_no_room) {
    enum { MOST = 1 << 20 };
    int *x = take_block(MOST * sizeof *x), first;
    OK(iota_p(x, MOST, 0, queue));
    EQUAL(sort_p(x, MOST, par_greater, USING_CUDA), PAR_ERROR_MEMORY);
    OK(sort_p(x, MOST, par_greater, USING_AUTO));
    CHECK(par_last_backend() != USING_CUDA);
    OK(copy_p(x, 1, &first, queue));
    EQUAL(first, MOST - 1);
}

#ifdef _OPENMP
static void write_text(const char *path, const char *text) { write_file(path, text, strlen(text)); }

static int quota_of(const char *membership) {
    write_text("membership", membership);
    return par_cpu_quota("membership", ".");
}

CPU_TEST(the_tightest_cpu_quota_counts) {
    enter_new_folder();
    CHECK(!mkdir("job", 0700) && !mkdir("job/step", 0700) && !mkdir("cpu", 0700) && !mkdir("cpu/job", 0700));
    EQUAL(quota_of("0::/job/step\n"), INT_MAX);
    write_text("job/step/cpu.max", "max 100000\n");
    EQUAL(quota_of("0::/job/step\n"), INT_MAX);
    write_text("job/cpu.max", "200000 100000\n");
    EQUAL(quota_of("0::/job/step\n"), 2);
    write_text("job/step/cpu.max", "50000 100000\n");
    EQUAL(quota_of("0::/job/step\n"), 1);
    write_text("cpu.max", "450000 100000\n");
    EQUAL(quota_of("0::/the/hosts/name/for/it\n"), 5);

    write_text("cpu/job/cpu.cfs_period_us", "100000\n");
    write_text("cpu/job/cpu.cfs_quota_us", "-1\n");
    EQUAL(quota_of("3:cpu,cpuacct:/job\n"), INT_MAX);
    write_text("cpu/job/cpu.cfs_quota_us", "300000\n");
    EQUAL(quota_of("4:memory:/\n3:cpu,cpuacct:/job\n"), 3);
    EQUAL(quota_of("3:cpuset:/job\n"), INT_MAX);
    EQUAL(quota_of(""), INT_MAX);
}
#endif
