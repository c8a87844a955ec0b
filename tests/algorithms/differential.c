/* Draws algorithm, types, views, functor, size, offsets, memory and thread count from a seed, and compares every
 * backend with a plain loop.
 *
 *     test-differential [cases [shard shards]]
 *
 * Under PAR_DEVICE_MEMORY, CUDA runs only the algorithms that stream, on ranges that take several chunks.
 * A failure prints its case number, which PAR_TEST_CASE runs alone. The settings in support/harness.h apply too. */
#include "trials/trial.h"

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* A new form may cost CUDA a compilation, so this many cases in a row share one. */
enum { CASES_PER_FORM = 6, QUICK_CASES = 2370, EXIT_SKIPPED = 77 };

#define STREAMING(name) {#name, try_##name, true},
#define OTHER(name) {#name, try_##name, false},
static const struct algorithm {
    const char *name;
    void (*trial)(size_t n);
    bool streams;
} algorithms[] = {STREAMING_ALGORITHMS(STREAMING) OTHER_ALGORITHMS(OTHER)};

_Static_assert(LENGTH(algorithms) == 91 WITH_HALVES(+1), "every algorithm has a trial");

static jmp_buf after_failure;
static char verdict[100];
static size_t calls[USING_CUDA + 1][MEMORY_KINDS];

void end_failed_test(const char *file, int line) {
    (void)file, (void)line;
    longjmp(after_failure, 1);
}

static const struct algorithm *algorithm_of(size_t k) { return &algorithms[k / CASES_PER_FORM % LENGTH(algorithms)]; }

static void run_case(size_t k, par_backend backend, bool has_gpu) {
    if (!passes_filter(algorithm_of(k)->name)) return;
    uint64_t seed = number_from_environment("PAR_TEST_SEED", 1);
    seed_random(~seed, k / CASES_PER_FORM);
    trial_form f = random_form();

    seed_random(seed, k);
    memory_kind memory = (memory_kind)random_below(MEMORY_KINDS);
    int threads = random_between(1, 9);
    test_target t = {backend, backend == USING_MULTI_CORE ? threads : 0, has_gpu ? memory : HOST};
    free_arrays();
    if (!target_is_wanted(t) || !use_target(t) || (scratch_is_capped() && !algorithm_of(k)->streams)) return;

    bool large = random_below(40) == 0 || scratch_is_capped();
    calls[backend][t.memory]++;
    run_trial(algorithm_of(k)->trial, f, fit(large ? 30000 + random_below(200000) : random_size(30000)));
}

static void report_crash(int signal_number) {
    _exit(write(STDERR_FILENO, verdict, strlen(verdict)) < 0 ? EXIT_FAILURE : 128 + signal_number);
}

static bool passes(size_t k, par_backend backend, bool has_gpu) {
    snprintf(verdict, sizeof verdict, "  FAILED: %s_p on %s, PAR_TEST_CASE=%zu\n", algorithm_of(k)->name,
             par_backend_name(backend), k);
    if (setjmp(after_failure)) {
        fputs(verdict, stderr);
        return false;
    }
    run_case(k, backend, has_gpu);
    return true;
}

static bool wants_gpu(void) {
    for (memory_kind m = HOST; m < MEMORY_KINDS; m++)
        if (target_is_wanted((test_target){USING_CUDA, 0, m})) return true;
    return false;
}

static size_t argument(int argc, char **argv, int k, size_t otherwise) {
    return k < argc ? strtoull(argv[k], NULL, 10) : otherwise;
}

int main(int argc, char **argv) {
    size_t only = number_from_environment("PAR_TEST_CASE", SIZE_MAX), failures = 0, total = 0;
    size_t end = only == SIZE_MAX ? argument(argc, argv, 1, QUICK_CASES) : only + 1;
    size_t shard = argument(argc, argv, 2, 0), shards = argument(argc, argv, 3, 1);
    if (shard >= shards) {
        fprintf(stderr, "usage: %s [cases [shard shards]], where shards count from 0\n", argv[0]);
        return EXIT_FAILURE;
    }
    bool has_gpu = wants_gpu() && par_backend_available(USING_CUDA);
    par_set_error_handler(NULL, NULL);
    signal(SIGSEGV, report_crash);

    for (size_t k = only == SIZE_MAX ? 0 : only; k < end && failures < 20; k++)
        for (par_backend b = USING_SERIAL; b <= USING_CUDA && k / CASES_PER_FORM % shards == shard; b++)
            failures += !passes(k, b, has_gpu);
    free_arrays();
    leave_target();

    for (par_backend b = USING_SERIAL; b <= USING_CUDA; b++)
        for (memory_kind m = HOST; m < MEMORY_KINDS; m++) {
            if (calls[b][m]) printf("%s/%s: %zu cases\n", par_backend_name(b), memory_names[m], calls[b][m]);
            total += calls[b][m];
        }
    printf("%zu failed\n", failures);
    return failures ? EXIT_FAILURE : total ? EXIT_SUCCESS : EXIT_SKIPPED;
}
