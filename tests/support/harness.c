#include "support/harness.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum { MOST_RUNS = 2048, EXIT_SKIPPED = 77 };

typedef struct {
    char name[160];
    void (*body)(void);
    test_target target;
} test_run;

static const test_target targets[] = {
    {USING_SERIAL, 0, HOST},       {USING_MULTI_CORE, 2, HOST},    {USING_MULTI_CORE, 3, HOST},
    {USING_MULTI_CORE, 7, HOST},   {USING_CUDA, 0, DEVICE},        {USING_CUDA, 0, HOST},
    {USING_CUDA, 0, PINNED},       {USING_CUDA, 0, MANAGED},       {USING_SERIAL, 0, DEVICE},
    {USING_SERIAL, 0, PINNED},     {USING_SERIAL, 0, MANAGED},     {USING_MULTI_CORE, 3, DEVICE},
    {USING_MULTI_CORE, 2, PINNED}, {USING_MULTI_CORE, 7, MANAGED},
};

static test_run runs[MOST_RUNS];
static size_t run_count, skipped_count;
static uint64_t case_number;

/* Whether it is the one target that stands for its backend. */
static bool is_at_home(test_target t) {
    return t.backend == USING_CUDA ? t.memory == DEVICE : t.memory == HOST && t.threads != 2 && t.threads != 7;
}

static bool reaches(test_reach reach, test_target t) {
    bool cuda = t.backend == USING_CUDA;
    switch (reach) {
    case MAIN_TARGETS: return (cuda && t.memory == HOST) || is_at_home(t);
    case EVERY_BACKEND: return is_at_home(t);
    case CUDA_TARGETS: return cuda;
    case ONE_CPU_TARGET: return t.backend == USING_SERIAL && t.memory == HOST;
    case ONE_GPU_TARGET: return cuda && t.memory == DEVICE;
    default: return true;
    }
}

void add_test(const char *name, void (*body)(void), test_reach reach) {
    for (size_t k = 0; k < LENGTH(targets); k++) {
        if (!reaches(reach, targets[k]) || !target_is_wanted(targets[k]) || !passes_filter(name)) continue;
        if (run_count == MOST_RUNS) {
            fprintf(stderr, "This program has too many tests: split it.\n");
            exit(EXIT_FAILURE);
        }
        test_run *run = &runs[run_count++];
        *run = (test_run){.body = body, .target = targets[k]};
        snprintf(run->name, sizeof run->name, "%s on %s", name, target_name(targets[k]));
    }
}

void next_case(void) {
    free_arrays();
    seed_random(number_from_environment("PAR_TEST_SEED", 1), case_number++);
}

/* The targets that differ from another only in their memory or threads each take a different share of the sizes. */
static bool takes_size(size_t k) {
    bool main_target = reaches(MAIN_TARGETS, target);
    size_t step = number_from_environment("PAR_TEST_STEP", 1) * (main_target ? 1 : target.memory == HOST ? 2 : 5);
    return step < 2 || (k + target.memory + (size_t)target.threads) % step == 0;
}

size_t next_size(size_t previous, size_t most) {
    static const size_t sizes[] = {1,    2,    3,     7,     31,    32,    33,    64,    127,    255,    256,
                                   257,  511,  513,   1023,  1024,  1025,  2047,  2049,  4095,   4096,   4097,
                                   8191, 8193, 16383, 16384, 16385, 32769, 65535, 65536, 131073, 262143, 1048577};
    next_case();
    for (size_t k = 0; k < LENGTH(sizes); k++)
        if (sizes[k] > previous && takes_size(k)) return sizes[k] <= fit(most) ? sizes[k] : 0;
    return 0;
}

void skip_test(void) {
    skipped_count++;
    skip();
    abort();
}

void end_failed_test(const char *file, int line) {
    _fail(file, line);
    abort();
}

static void run_on_target(void **state) {
    const test_run *run = *state;
    free_arrays();
    print_case = NULL;
    par_set_fallback(false);
    par_set_error_handler(NULL, NULL);
    if (!use_target(run->target)) skip_test();
    case_number = 0;
    next_case();
    run->body();
}

int main(void) {
    static struct CMUnitTest tests[MOST_RUNS];
    for (size_t k = 0; k < run_count; k++)
        tests[k] = (struct CMUnitTest){.name = runs[k].name, .test_func = run_on_target, .initial_state = &runs[k]};
    int failures = _cmocka_run_group_tests("parallel", tests, run_count, NULL, NULL);
    free_arrays();
    leave_target();
    return failures ? EXIT_FAILURE : skipped_count == run_count ? EXIT_SKIPPED : EXIT_SUCCESS;
}
