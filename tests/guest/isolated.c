#include "isolated.h"

#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include <cmocka.h>

enum { MOST_RUNS = 128, EXIT_SKIPPED = 77, CHILD_SECONDS = 60 };

typedef struct {
    char name[160];
    void (*body)(void);
    test_target target;
} test_run;

const char *program_argument;

static test_run runs[MOST_RUNS];
static size_t run_count, skipped_count;
static int real_stderr = -1;

void add_test(const char *name, void (*body)(void), test_reach reach) {
    static const test_target targets[] = {
        {USING_SERIAL, 0, HOST}, {USING_MULTI_CORE, 4, HOST}, {USING_CUDA, 0, DEVICE}};
    for (size_t k = 0; k < LENGTH(targets) && run_count < MOST_RUNS; k++) {
        if (reach == ONE_CPU_TARGET && targets[k].backend != USING_SERIAL) continue;
        if (reach == ONE_GPU_TARGET && targets[k].backend != USING_CUDA) continue;
        if (!target_is_wanted(targets[k]) || !passes_filter(name)) continue;
        test_run *run = &runs[run_count++];
        *run = (test_run){.body = body, .target = targets[k]};
        snprintf(run->name, sizeof run->name, "%s on %s", name, target_name(targets[k]));
    }
}

void skip_test(void) { _exit(EXIT_SKIPPED); }

void end_failed_test(const char *file, int line) {
    (void)file, (void)line;
    if (real_stderr >= 0) dprintf(real_stderr, "%s", output());
    _exit(EXIT_FAILURE);
}

void start_target(void) {
    if (!use_target(target)) skip_test();
}

void capture_stderr(void) {
    real_stderr = dup(STDERR_FILENO);
    int file = open("output", O_WRONLY | O_CREAT | O_APPEND, 0600);
    CHECK(file >= 0 && dup2(file, STDERR_FILENO) >= 0);
    close(file);
}

void run_in_child(const char *file, int line, void (*body)(void)) {
    pid_t child = fork();
    if (child == 0) {
        alarm(CHILD_SECONDS);
        body();
        _exit(EXIT_SUCCESS);
    }
    int status = wait_for(child);
    if (status == EXIT_SKIPPED) skip_test();
    if (status != EXIT_SUCCESS) fail_at(file, line, "the child ended with status %d", status);
}

static void run_alone(void **state) {
    static const int caught_by_cmocka[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGSYS};
    const test_run *run = *state;
    enter_new_folder();
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        for (size_t k = 0; k < LENGTH(caught_by_cmocka); k++) signal(caught_by_cmocka[k], SIG_DFL);
        target = run->target;
        par_set_error_handler(NULL, NULL);
        run->body();
        exit(EXIT_SUCCESS);
    }
    int status = wait_for(child);
    if (status == EXIT_SKIPPED) {
        skipped_count++;
        skip();
    }
    assert_int_equal(status, EXIT_SUCCESS);
}

int main(int argc, char **argv) {
    static struct CMUnitTest tests[MOST_RUNS];
    program_argument = argc > 1 ? argv[1] : NULL;
    for (size_t k = 0; k < run_count; k++)
        tests[k] = (struct CMUnitTest){.name = runs[k].name, .test_func = run_alone, .initial_state = &runs[k]};
    int failures = _cmocka_run_group_tests("parallel", tests, run_count, NULL, NULL);
    return failures ? EXIT_FAILURE : skipped_count == run_count ? EXIT_SKIPPED : EXIT_SUCCESS;
}
