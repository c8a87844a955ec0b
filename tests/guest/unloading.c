/* A program that links neither the library nor OpenMP, and gets them with a plug-in. PAR_TEST_TARGETS may be "cpu" or
 * "gpu". */
#include <dlfcn.h>
#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { ROUNDS = 100, EXIT_SKIPPED = 77 };

static char folder[PATH_MAX];
static int backends_tried;

static void plugins_come_and_go(void **backend) {
    const char *targets = getenv("PAR_TEST_TARGETS");
    if (targets && strcmp(targets, strcmp(*backend, "cuda") == 0 ? "cpu" : "gpu") == 0) skip();
    int n = strcmp(*backend, "multi_core") == 0 ? 1 << 22 : 1000;
    for (int round = 0; round < ROUNDS; round++) {
        char path[sizeof folder + 32];
        int step = 1 + round % 2;
        snprintf(path, sizeof path, "%s/plugin-%d.so", folder, step);
        void *plugin = dlopen(path, RTLD_NOW);
        if (!plugin) {
            fail_msg("%s", dlerror());
            return;
        }
        int sum = ((int (*)(const char *, int))dlsym(plugin, "plugin_sum"))(*backend, n);
        assert_int_equal(dlclose(plugin), 0);
        assert_null(dlopen(path, RTLD_NOW | RTLD_NOLOAD));
        if (sum == 0 && round == 0) skip();
        backends_tried += round == 0;
        assert_int_equal(sum, step * n);
    }
}

int main(void) {
    if (!realpath("/proc/self/exe", folder)) return EXIT_FAILURE;
    *strrchr(folder, '/') = '\0';
    const struct CMUnitTest tests[] = {
        {"plugins_come_and_go on serial", plugins_come_and_go, .initial_state = "serial"},
        {"plugins_come_and_go on multi_core", plugins_come_and_go, .initial_state = "multi_core"},
        {"plugins_come_and_go on cuda", plugins_come_and_go, .initial_state = "cuda"},
    };
    return cmocka_run_group_tests(tests, NULL, NULL) ? EXIT_FAILURE : backends_tried ? EXIT_SUCCESS : EXIT_SKIPPED;
}
