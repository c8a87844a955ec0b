/* Each kernel load and each launch of a call fails in turn, as when the GPU runs out of memory.
 *
 * The call then has the right result, or gives PAR_ERROR_MEMORY with nothing written. Only a launch that fails after
 * another has written may give PAR_ERROR_DEVICE. With PAR_TEST_THOROUGH set, every algorithm is tried. */
#include "backend_cuda/radix.h"
#include "backend_cuda/runtime/launch.h"
#include "dispatch/frame.h"
#include "trials/trial.h"

#include <stdio.h>

#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

/* With this little room, host arrays go through the GPU in several chunks. */
enum { N = 50021, MOST_ARGUMENTS = 16 };
__attribute__((constructor)) static void cap_scratch(void) { setenv("PAR_DEVICE_MEMORY", "2M", 1); }

typedef enum { LOAD, LAUNCH } event;

static struct {
    bool running;
    bool next_call; /* is the one on trial */
    bool armed;     /* that call is under way */
    bool struck;
    event kind;
    long victim, seen; /* the events of that kind count from 0 */
    par_backend backend;
    const char *algorithm;
} fault;

static bool strikes(event kind) {
    if (!fault.armed || kind != fault.kind || fault.seen++ != fault.victim) return false;
    return fault.struck = true;
}

WRAP(par_status, par_load_kernel, par_call *call, par_kernel *k, const char *header) {
    if (strikes(LOAD)) return par_driver_check(call, CUDA_ERROR_OUT_OF_MEMORY, "loading a kernel");
    return __real_par_load_kernel(call, k, header);
}

WRAP(cudaError_t, par_cub_sort, par_radix_task *task) {
    return strikes(task->workspace ? LAUNCH : LOAD) ? cudaErrorMemoryAllocation : __real_par_cub_sort(task);
}

static __typeof__(cuLaunchKernel) *real_launch;

static CUresult launch(CUfunction kernel, unsigned blocks, unsigned down, unsigned deep, unsigned threads, unsigned y,
                       unsigned z, unsigned shared, CUstream stream, void **parameters, void **extra) {
    if (strikes(LAUNCH)) return CUDA_ERROR_OUT_OF_MEMORY;
    return real_launch(kernel, blocks, down, deep, threads, y, z, shared, stream, parameters, extra);
}

static void print_fault(void) {
    fprintf(stderr, "  in %s on %s, failing %s %ld: %s\n", fault.algorithm, par_backend_name(fault.backend),
            fault.kind == LOAD ? "load" : "launch", fault.victim, par_last_error());
}

/* RUN uploads the arrays just before a trial's call. */
WRAP(void, upload_arrays, void) {
    __real_upload_arrays();
    fault.next_call = fault.running;
}

/* USING_AUTO may have gone to the CPU. */
WRAP(void, check_ran, const char *file, int line, par_status status) {
    (fault.backend == USING_AUTO ? check_ok : __real_check_ran)(file, line, status);
}

/* A success goes on to the trial, which checks its result. An error is checked here, and the next event then fails. */
WRAP(par_status, par_run, par_site site, const char *name, par_body *body, const par_arg *args, size_t count,
     void *answer) {
    if (!fault.next_call) return __real_par_run(site, name, body, args, count, answer);
    fault.next_call = false;
    fault.algorithm = name;
    print_case = print_fault;
    par_arg redirected[MOST_ARGUMENTS];
    memcpy(redirected, args, count * sizeof *args);
    const par_arg automatic = PAR_ARG_(USING_AUTO);
    if (fault.backend == USING_AUTO) redirected[count - 1] = automatic;
    for (;; fault.victim++) {
        fault.seen = 0, fault.struck = false, fault.armed = true;
        par_status status = __real_par_run(site, name, body, redirected, count, answer);
        fault.armed = false;
        if (status == PAR_OK || !fault.struck) return status;
        if (status == PAR_ERROR_MEMORY && fault.backend == USING_CUDA) {
            VERIFY();
        } else {
            EQUAL(status, PAR_ERROR_DEVICE);
            CHECK(fault.kind == LAUNCH && strstr(par_last_error(), "restore its outputs"));
            __real_upload_arrays();
        }
    }
}

/* Returns how many events of that kind the call has. */
static long fail_each(event kind, par_backend backend, void (*trial)(size_t n), size_t n) {
    fault = (__typeof__(fault)){.running = true, .struck = true, .kind = kind, .backend = backend};
    for (; fault.struck; fault.victim++) {
        free_arrays();
        seed_random(number_from_environment("PAR_TEST_SEED", 1), n);
        fault.struck = false;
        run_trial(trial, plain_form(I32, 0), n);
    }
    fault.running = false;
    return fault.victim - 1;
}

static long fail_everything(void (*trial)(size_t n), size_t n) {
    if (!real_launch) real_launch = par_driver.cuLaunchKernel, par_driver.cuLaunchKernel = launch;
    long events = 0;
    for (event kind = LOAD; kind <= LAUNCH; kind++) {
        events += fail_each(kind, USING_CUDA, trial, n);
        fail_each(kind, USING_AUTO, trial, n);
    }
    return events;
}

static long fail_algorithm(const char *name, void (*trial)(size_t n)) {
    static const char *const families = " transform stencil reverse shuffle gather reduce minmax_element histogram find"
                                        " lower_bound inclusive_scan partition unique sort_by_key sort_on nth_element"
                                        " merge_by_key set_union reduce_by_key segmented_reduce segmented_sort "
                                        "transform_around reduce_around reduce_along"
                                        " inclusive_scan_along sort_along ";
    char word[40];
    snprintf(word, sizeof word, " %s ", name);
    return strstr(families, word) || getenv("PAR_TEST_THOROUGH") ? fail_everything(trial, fit(N)) : 0;
}

static bool takes_part(void) { return target.memory == DEVICE || target.memory == HOST; }

CUDA_TEST(each_load_and_launch_of_an_algorithm_may_fail) {
    if (!takes_part()) return;
    long events = 0;
#define FAIL_ALGORITHM(name) events += fail_algorithm(#name, try_##name);
    STREAMING_ALGORITHMS(FAIL_ALGORITHM)
    OTHER_ALGORITHMS(FAIL_ALGORITHM)
    CHECK(events > 60);
}

/* Values of two bytes follow their keys in launches after the sort. A retry then would pair them with sorted keys. */
static void sort_keys_with_short_values(size_t n) {
    int *keys = ARRAY(int, 3, 1, 2);
    short *values = ARRAY(short, 30, 10, 20);
    RUN(sort_by_key_p(TWIN(keys), n, TWIN(values), queue));
    memcpy(keys, (int[]){1, 2, 3}, n * sizeof *keys);
    EXPECT(values, 10, 20, 30);
}

CUDA_TEST(a_sort_that_fails_midway_never_pairs_keys_with_the_wrong_values) {
    if (takes_part()) CHECK(fail_everything(sort_keys_with_short_values, 3) > 2);
}
