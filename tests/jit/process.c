/* Compiling at the edges of a process's life, and on a small stack; and a fault, which spoils its process. */
#include "scene.h"

#undef NDEBUG
#include <assert.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#define DEEP_1(x) (1 + (x))
#define DEEP_4(x) DEEP_1(DEEP_1(DEEP_1(DEEP_1(x))))
#define DEEP_16(x) DEEP_4(DEEP_4(DEEP_4(DEEP_4(x))))
#define DEEP_48(x) DEEP_16(DEEP_16(DEEP_16(x)))

PAR_FUNCTION(int, plain, (int x), { return x + 1; });
PAR_FUNCTION(int, deeply_nested, (int x), { return DEEP_48(DEEP_48(x)); });

static void check_and_print(void) {
    par_status status = par_compile_check(plain);
    printf("%s %s\n", par_status_name(status), status == PAR_OK ? "" : par_last_error());
}

SCENE(handler_before_the_first_compile) {
    atexit(check_and_print);
    check_and_print();
}

SCENE(handler_after_the_first_compile) {
    OK(par_compile_check(plain));
    atexit(check_and_print);
}

SCENE(first_compile_in_a_handler) { atexit(check_and_print); }

static void *compile_while_possible(void *unused) {
    while (par_compile_check(plain) == PAR_OK) continue;
    return unused;
}

/* It keeps the process alive after NVRTC's destructors, long enough for a thread that still uses NVRTC to crash. */
static void linger(void) { usleep(100000); }

SCENE(exit_while_a_thread_compiles) {
    pthread_t thread;
    atexit(linger);
    if (pthread_create(&thread, NULL, compile_while_possible, NULL) != 0) exit(EXIT_FAILURE);
    pthread_detach(thread);
    usleep((useconds_t)number_from_environment("DELAY_MS", 0) * 1000);
}

static void *check_deep_nesting(void *unused) {
    puts(par_status_name(par_compile_check(deeply_nested)));
    return unused;
}

SCENE(compile_on_a_small_stack) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    if (pthread_attr_setstacksize(&attributes, 64 << 10) != 0)
        pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
    if (pthread_create(&thread, &attributes, check_deep_nesting, NULL) != 0) exit(EXIT_FAILURE);
    pthread_join(thread, NULL);
}

SCENE(load_a_plugin_that_compiles) {
    alarm(60);
    if (!dlopen(beside_this_program("eager-plugin.so"), RTLD_NOW)) exit(EXIT_FAILURE);
}

CPU_TEST(an_exit_handler_compiles_or_is_told_why_not) {
    need_nvrtc();
    enter_new_folder();
    PLAY("first_compile_in_a_handler");
    CHECK_OUTPUT("PAR_OK");
    PLAY("handler_after_the_first_compile");
    CHECK_OUTPUT("PAR_OK");
    PLAY("handler_before_the_first_compile");
    CHECK_OUTPUT("PAR_ERROR_UNAVAILABLE");
    CHECK_OUTPUT("the process is exiting");
}

/* The delays fall before NVRTC is loaded, in its loading, in its first compilation and in later ones. */
CPU_TEST(a_process_may_exit_while_a_thread_compiles) {
    static const char *const delays[] = {"DELAY_MS=0",  "DELAY_MS=10",  "DELAY_MS=30",  "DELAY_MS=60",
                                         "DELAY_MS=90", "DELAY_MS=150", "DELAY_MS=300", "DELAY_MS=500"};
    need_nvrtc();
    enter_new_folder();
    for (size_t k = 0; k < LENGTH(delays); k++) {
        PLAY("exit_while_a_thread_compiles", delays[k]);
        if (*output()) CHECK_OUTPUT("the process is exiting");
    }
}

CPU_TEST(a_compile_fits_a_64_kib_stack) {
    need_nvrtc();
    enter_new_folder();
    PLAY("compile_on_a_small_stack");
    CHECK_OUTPUT("PAR_OK");
}

CPU_TEST(a_plugin_may_compile_in_its_constructor) {
    need_nvrtc();
    if (access(beside_this_program("eager-plugin.so"), R_OK) != 0) skip_test();
    enter_new_folder();
    PLAY("load_a_plugin_that_compiles");
    CHECK_OUTPUT("PAR_OK");
}

PAR_FUNCTION(int, half, (int x), {
    assert(x % 2 == 0);
    return x / 2;
});

SCENE(fail_an_assertion) {
    int x[] = {2, 4, 6};
    printf("even: %s\n", par_status_name(transform_p(x, 3, x, half, USING_CUDA)));
    printf("odd: %s\n", par_status_name(transform_p(x, 3, x, half, USING_CUDA)));
}

GPU_TEST(a_failed_assert_prints_its_message_and_is_a_fault) {
    enter_new_folder();
    PLAY("fail_an_assertion");
    CHECK_OUTPUT("even: PAR_OK");
    CHECK_OUTPUT("odd: PAR_ERROR_DEVICE");
    CHECK_OUTPUT("x % 2 == 0");
    CHECK_OUTPUT("process.c");
}
