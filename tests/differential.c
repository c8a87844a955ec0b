/* Draws algorithm, types, views, functor, size, offsets, memory and thread count from a seed, and compares every
 * backend with a plain loop.
 *
 *     test-differential [cases [shard shards]]
 *
 * A failure prints its case number, which PAR_TEST_CASE runs alone. The settings in support/harness.h apply too. */
#include "trials/trial.h"

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* A new form may cost CUDA a compilation, so this many cases in a row share one. */
enum { CASES_PER_FORM = 6, QUICK_CASES = 2070, EXIT_SKIPPED = 77 };

#define ENTRY(name) {#name, try_##name},
static const struct {
    const char *name;
    void (*trial)(size_t n);
} algorithms[] = {EVERY_ALGORITHM(ENTRY)};

static jmp_buf after_failure;
static char verdict[100];
static size_t calls[USING_CUDA + 1][MEMORY_KINDS];

void end_failed_test(const char *file, int line) {
    (void)file, (void)line;
    longjmp(after_failure, 1);
}

static void run_case(size_t k, par_backend backend, bool has_gpu) {
    uint64_t seed = number_from_environment("PAR_TEST_SEED", 1);
    size_t group = k / CASES_PER_FORM;
    seed_random(~seed, group);
    trial_form f = random_form();

    seed_random(seed, k);
    memory_kind memory = (memory_kind)random_below(MEMORY_KINDS);
    int threads = random_between(1, 9);
    size_t n =
        random_below(40) ? random_size(30000) : 30000 + random_below(memory == MANAGED && has_gpu ? 10000 : 200000);
    size_t largest = number_from_environment("PAR_TEST_LARGEST", SIZE_MAX);
    test_target t = {backend, backend == USING_MULTI_CORE ? threads : 0, has_gpu ? memory : HOST};

    free_arrays();
    if (!target_is_wanted(t) || !use_target(t)) return;
    calls[backend][t.memory]++;
    run_trial(algorithms[group % LENGTH(algorithms)].trial, f, n < largest ? n : largest);
}

static void report_crash(int signal_number) {
    _exit(write(STDERR_FILENO, verdict, strlen(verdict)) < 0 ? EXIT_FAILURE : 128 + signal_number);
}

static bool passes(size_t k, par_backend backend, bool has_gpu) {
    snprintf(verdict, sizeof verdict, "  FAILED: %s_p on %s, PAR_TEST_CASE=%zu\n",
             algorithms[k / CASES_PER_FORM % LENGTH(algorithms)].name, par_backend_name(backend), k);
    if (setjmp(after_failure)) {
        fputs(verdict, stderr);
        return false;
    }
    run_case(k, backend, has_gpu);
    return true;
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
    bool has_gpu = target_is_wanted((test_target){USING_CUDA, 0, DEVICE}) && par_backend_available(USING_CUDA);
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
