/* USING_FASTEST with the real library and clock. Without a GPU, a mock of the driver lets it get as far as compiling.
 * Each test has a process to itself, in which CUDA has not started. */
#include "guest/isolated.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { N = 1 << 22, SHORT = 1 << 14, PATIENCE_SECONDS = 40 };

PAR_CODE(
    typedef struct { const float *at; } reference;

    /* It keeps the same-bits promise, and each result depends on its input. */
    static float churn(float x, int rounds) {
        float y = x;
        for (int k = 0; k < rounds; k++) y = sqrtf(y + x);
        return y;
    }
);

PAR_FUNCTION(float, costly, (float x, int rounds), { return churn(x, rounds); });
PAR_FUNCTION(float, follows, (reference r), { return churn(*r.at, 100); });

static int rounds_outside_par_code = 100;
PAR_FUNCTION(float, refused, (float x), { return churn(x, rounds_outside_par_code); });

static float x[N], y[N];

static void begin(void) {
    if (target.backend == USING_CUDA) IN_CHILD(start_target);
    setenv("PAR_CACHE_DIR", "cache", 1);
    OK(par_queue_create(&queue, .backend = USING_FASTEST, .threads = 1, .no_fallback = true));
    for (size_t i = 0; i < N; i++) x[i] = (float)(i % 1009);
    capture_stderr();
}

static void check_outputs(const float *out, size_t n, int rounds) {
    for (size_t i = 0; i < n; i++) CHECK(out[i] == (i < 1009 ? churn(x[i], rounds) : out[i - 1009]));
}

#define UNTIL(condition) for (time_t end = time(NULL) + PATIENCE_SECONDS; CHECK(time(NULL) < end), !(condition);)

static bool short_call_ends_on_gpu(float *out) {
    memset(out, 0, SHORT * sizeof *out);
    OK(transform_p(x, SHORT, out, par_bind(costly, 100), queue));
    check_outputs(out, SHORT, 100);
    return par_last_backend() == USING_CUDA;
}

static void *loop_until_it_moves(void *out) {
    UNTIL(short_call_ends_on_gpu(out)) {}
    return NULL;
}

/* ---- On a GPU ---- */

/* Either of these takes one core about half a minute. */
GPU_TEST(a_long_map_and_a_long_sum_hand_over) {
    float sum, wanted;
    begin();
    OK(transform_p(x, N - 3, y, par_bind(costly, 1000), queue));
    EQUAL(par_last_backend(), USING_CUDA);
    check_outputs(y, N - 3, 1000);
    OK(transform_reduce_p(x, N - 3, 0, par_plus, par_bind(costly, 1000), &sum, queue));
    EQUAL(par_last_backend(), USING_CUDA);
    OK(reduce_p(y, N - 3, 0, par_plus, &wanted, USING_SERIAL));
    EQUAL(sum, wanted);
    EQUAL(strlen(output()), 0);
}

static void call_in_child(void) {
    for (int k = 0; k < 3; k++) CHECK(!short_call_ends_on_gpu(y));
}

GPU_TEST(loops_on_several_threads_move_and_a_forked_child_stays) {
    pthread_t threads[4];
    begin();
    CHECK(!short_call_ends_on_gpu(y));
    for (size_t k = 0; k < LENGTH(threads); k++)
        CHECK(!pthread_create(&threads[k], NULL, loop_until_it_moves, y + k * SHORT));
    for (size_t k = 0; k < LENGTH(threads); k++) pthread_join(threads[k], NULL);
    IN_CHILD(call_in_child);
    EQUAL(strlen(output()), 0);
}

GPU_TEST(what_would_fail_on_the_gpu_stays_and_a_sort_goes) {
    static reference references[SHORT];
    begin();
    OK(fill_p(y, 1, 0, USING_CUDA));
    for (size_t i = 0; i < SHORT; i++) references[i].at = &x[i];
    for (int k = 0; k < 50; k++) {
        OK(transform_p(references, SHORT, y, follows, queue));
        CHECK(par_last_backend() != USING_CUDA);
        OK(transform_p(x, SHORT, y + SHORT, refused, queue));
        CHECK(par_last_backend() != USING_CUDA);
    }
    check_outputs(y, SHORT, 100), check_outputs(y + SHORT, SHORT, 100);
    OK(sort_p(x, N, queue));
    EQUAL(par_last_backend(), USING_CUDA);
    for (size_t i = 1; i < N; i++) CHECK(x[i - 1] <= x[i]);
    EQUAL(strlen(output()), 0);
}

/* ---- In the middle of an errand ---- */

static bool is_logged(const char *words) {
    bool found = strstr(output(), words);
    if (!found && strlen(output()) > 30000) CHECK(truncate("output", 0) == 0);
    return found;
}

static void begin_with_a_driver(void) {
    setenv("PAR_LOG", "1", 1);
    begin();
    if (target.backend == USING_CUDA) return;
    IN_CHILD(need_nvrtc);
    CHECK(dlopen(beside_this_program("../guest/mock-libcuda.so"), RTLD_NOW));
}

static void *exit_once_logged(void *words) {
    UNTIL(is_logged(words)) short_call_ends_on_gpu(y);
    exit(EXIT_SUCCESS);
}

GPU_TEST(a_program_may_exit_while_cuda_starts) {
    begin_with_a_driver();
    exit_once_logged("starting CUDA");
}

static void exit_from_a_thread_while_compiling(void) {
    pthread_t thread;
    begin_with_a_driver();
    CHECK(!pthread_create(&thread, NULL, exit_once_logged, "being compiled"));
    pthread_join(thread, NULL);
}

static void unload_while_compiling(void) {
    begin_with_a_driver();
    void *plugin = dlopen(beside_this_program("fastest-plugin.so"), RTLD_NOW);
    CHECK(plugin);
    int (*call)(par_queue *) = (int (*)(par_queue *))dlsym(plugin, "plugin_call");
    UNTIL(is_logged("being compiled")) OK(call(queue));
    CHECK(dlclose(plugin) == 0 && !dlopen(beside_this_program("fastest-plugin.so"), RTLD_NOW | RTLD_NOLOAD));
    IN_CHILD(call_in_child);
    UNTIL(is_logged("compiled: roots")) usleep(1000);
}

GPU_TEST(a_thread_may_exit_during_a_compilation) { exit_from_a_thread_while_compiling(); }
GPU_TEST(a_plugin_may_be_unloaded_during_its_compilation) { unload_while_compiling(); }

#ifdef HAVE_CUDA
CPU_TEST(a_thread_may_exit_during_a_compilation_for_a_mock) { exit_from_a_thread_while_compiling(); }
CPU_TEST(a_plugin_may_be_unloaded_during_its_compilation_for_a_mock) { unload_while_compiling(); }

/* ---- With no GPU ---- */

CPU_TEST(calls_go_on_once_cuda_has_failed_to_start) {
    setenv("PAR_LOG", "1", 1), setenv("CUDA_VISIBLE_DEVICES", "", 1);
    begin();
    UNTIL(is_logged("all calls stay on the CPU")) CHECK(!short_call_ends_on_gpu(y));
    call_in_child();
}
#endif
