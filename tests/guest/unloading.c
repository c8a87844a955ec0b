/* A program that links neither the library nor OpenMP, and gets them with a plug-in. PAR_TEST_TARGETS may be "cpu" or
 * "gpu". */
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum { ROUNDS = 100, EXIT_SKIPPED = 77 };

static char folder[PATH_MAX];
static int backends_tried;

static void *load(const char *name, int mode) {
    char path[sizeof folder + 32];
    snprintf(path, sizeof path, "%s/%s.so", folder, name);
    return dlopen(path, mode);
}

static void plugins_come_and_go(void **backend) {
    const char *targets = getenv("PAR_TEST_TARGETS");
    if (targets && strcmp(targets, strcmp(*backend, "cuda") == 0 ? "cpu" : "gpu") == 0) skip();
    int n = strcmp(*backend, "multi_core") == 0 ? 1 << 22 : 1000;
    for (int round = 0; round < ROUNDS; round++) {
        int step = 1 + round % 2;
        const char *name = step == 1 ? "plugin-1" : "plugin-2";
        void *plugin = load(name, RTLD_NOW);
        if (!plugin) {
            fail_msg("%s", dlerror());
            return;
        }
        int sum = ((int (*)(const char *, int))dlsym(plugin, "plugin_sum"))(*backend, n);
        assert_int_equal(dlclose(plugin), 0);
        assert_null(load(name, RTLD_NOW | RTLD_NOLOAD));
        if (sum == 0 && round == 0) skip();
        backends_tried += round == 0;
        assert_int_equal(sum, step * n);
    }
}

/* The exit status of a child that runs `body`, or -1 if it was killed or hung. */
static int status_of_child(int (*body)(void)) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        alarm(20);
        _exit(body());
    }
    return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

enum { WRONG = 1, HAS_THREADS, LACKS_THREADS };

static int try_the_plugin(void) {
    enum { N = 1 << 22 };
    void *plugin = load("plugin-1", RTLD_NOW);
    if (!plugin) return WRONG;
    int (*sum)(const char *, int) = (int (*)(const char *, int))dlsym(plugin, "plugin_sum");
    if (sum("auto", N) != N) return WRONG;
    return sum("multi_core", N) == N ? HAS_THREADS : LACKS_THREADS;
}

static int use_openmp(void) {
    void *team = load("own-team", RTLD_NOW);
    return team ? ((int (*)(void))dlsym(team, "start_own_team"))() : 0;
}

static int fork_after_openmp(void) { return use_openmp() > 1 ? status_of_child(try_the_plugin) : EXIT_SKIPPED; }

static void *do_nothing(void *context) { return context; }

static int fork_after_a_plain_thread(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, do_nothing, NULL) || pthread_join(thread, NULL)) return WRONG;
    return status_of_child(try_the_plugin);
}

static void a_plugin_may_first_be_loaded_after_a_fork(void **state) {
    (void)state;
    const char *targets = getenv("PAR_TEST_TARGETS");
    int status = targets && strcmp(targets, "gpu") == 0 ? EXIT_SKIPPED : status_of_child(fork_after_openmp);
    if (status == EXIT_SKIPPED) skip();
    assert_int_equal(status, LACKS_THREADS);
#ifndef __SANITIZE_THREAD__ /* it forbids new threads after a fork */
    assert_int_equal(status_of_child(fork_after_a_plain_thread), HAS_THREADS);
#endif
}

int main(void) {
    if (!realpath("/proc/self/exe", folder)) return EXIT_FAILURE;
    *strrchr(folder, '/') = '\0';
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plugin_may_first_be_loaded_after_a_fork), /* first, while the library is not loaded */
        {"plugins_come_and_go on serial", plugins_come_and_go, .initial_state = "serial"},
        {"plugins_come_and_go on multi_core", plugins_come_and_go, .initial_state = "multi_core"},
        {"plugins_come_and_go on cuda", plugins_come_and_go, .initial_state = "cuda"},
    };
    return cmocka_run_group_tests(tests, NULL, NULL) ? EXIT_FAILURE : backends_tried ? EXIT_SUCCESS : EXIT_SKIPPED;
}
