/* The environment's settings and the fallback rule. A process reads its settings once, so each case runs in a child,
 * and this one never calls the library. */
#include <parallel.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#define NO_GPU "CUDA_VISIBLE_DEVICES="
#define IN_CHILD(call, ...) in_child(call, (const char *[]){__VA_ARGS__, NULL})

typedef struct {
    par_status status;
    par_backend backend, best_on_host;
    int sum;
    char message[1024], printed[4096];
} outcome;

static outcome in_child(par_status (*call)(int *sum), const char *const *settings) {
    outcome *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int log = memfd_create("stderr", 0), status;
    assert_true(shared != MAP_FAILED && log >= 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(log, STDERR_FILENO);
        unsetenv("PAR_BACKEND"), unsetenv("PAR_FALLBACK"), unsetenv("PAR_LOG");
        for (; *settings; settings++) putenv((char *)*settings);
        shared->status = call(&shared->sum);
        shared->backend = par_last_backend();
        snprintf(shared->message, sizeof shared->message, "%s", par_last_error());
        shared->best_on_host = par_backend_available(USING_MULTI_CORE) ? USING_MULTI_CORE : USING_SERIAL;
        _exit(0);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    outcome result = *shared;
    assert_true(pread(log, result.printed, sizeof result.printed - 1, 0) >= 0);
    close(log);
    munmap(shared, sizeof *shared);
    return result;
}

static int lines(const char *text) {
    int count = 0;
    for (; *text; text++) count += *text == '\n';
    return count;
}

static par_status sum_on(par_backend backend, int *sum) {
    const int x[] = {1, 2, 3};
    return reduce_p(x, 3, 0, par_plus, sum, backend);
}

static par_status sum_on_auto(int *sum) { return sum_on(USING_AUTO, sum); }
static par_status sum_on_serial(int *sum) { return sum_on(USING_SERIAL, sum); }
static par_status sum_on_cuda(int *sum) { return sum_on(USING_CUDA, sum); }
static par_status sum_on_cuda_twice(int *sum) { return sum_on_cuda(sum) | sum_on_cuda(sum); }
static par_status forbid_fallback_and_sum(int *sum) { return par_set_fallback(false), sum_on_cuda(sum); }
static par_status allow_fallback_and_sum(int *sum) { return par_set_fallback(true), sum_on_cuda(sum); }
static par_status silence_and_sum(int *sum) { return par_set_error_handler(NULL, NULL), sum_on_cuda(sum); }

static par_status sum_on_a_strict_queue(int *sum) {
    par_queue *queue = NULL;
    par_status status = par_queue_create(&queue, .backend = USING_CUDA, .no_fallback = true);
    return status ? status : reduce_p(par_index, 4, 0, par_plus, sum, queue);
}

static par_status sum_in_memory_for(par_backend backend, int *sum) {
    int *x = par_alloc(3 * sizeof *x, backend);
    if (!x) return PAR_ERROR_MEMORY;
    x[0] = 1, x[1] = 2, x[2] = 3;
    return reduce_p(x, 3, 0, par_plus, sum, USING_CUDA);
}

static par_status sum_in_allocated_memory(int *sum) { return sum_in_memory_for(USING_CUDA, sum); }
static par_status sum_in_memory_for_auto(int *sum) { return sum_in_memory_for(USING_AUTO, sum); }
static par_status sum_many_on_auto(int *sum) { return reduce_p(par_index, 1 << 24, 0, par_max, sum, USING_AUTO); }

static void assert_summed(outcome o, par_backend backend) {
    assert_int_equal(o.status, PAR_OK);
    assert_int_equal(o.sum, 6);
    assert_int_equal(o.backend, backend);
}

static void assert_refused(outcome o, par_status status, const char *words) {
    assert_int_equal(o.status, status);
    assert_int_equal(o.sum, 0);
    assert_non_null(strstr(o.message, words));
}

static void an_absent_backend_falls_back_and_says_so_once(void **state) {
    (void)state;
    outcome o = IN_CHILD(sum_on_cuda_twice, NO_GPU);
    assert_summed(o, o.best_on_host);
    assert_int_equal(lines(o.printed), 1);
    assert_non_null(strstr(o.printed, "cuda"));
    assert_summed(IN_CHILD(sum_in_allocated_memory, NO_GPU), o.best_on_host);
    assert_summed(IN_CHILD(allow_fallback_and_sum, NO_GPU, "PAR_FALLBACK=never"), o.best_on_host);
}

static void fallback_can_be_turned_off(void **state) {
    (void)state;
    assert_refused(IN_CHILD(sum_on_cuda, NO_GPU, "PAR_FALLBACK=never"), PAR_ERROR_UNAVAILABLE, "cuda");
    assert_refused(IN_CHILD(sum_on_cuda, NO_GPU, "PAR_FALLBACK= NEVER "), PAR_ERROR_UNAVAILABLE, "cuda");
    assert_refused(IN_CHILD(forbid_fallback_and_sum, NO_GPU), PAR_ERROR_UNAVAILABLE, "cuda");
    assert_refused(IN_CHILD(sum_on_a_strict_queue, NO_GPU), PAR_ERROR_UNAVAILABLE, "cuda");
    assert_summed(IN_CHILD(sum_on_auto, NO_GPU, "PAR_FALLBACK=never"), USING_SERIAL);
}

static void an_error_is_printed_unless_silenced(void **state) {
    (void)state;
    outcome o = IN_CHILD(sum_on_cuda, NO_GPU, "PAR_FALLBACK=never");
    assert_int_equal(lines(o.printed), 1);
    assert_non_null(strstr(o.printed, o.message));
    o = IN_CHILD(silence_and_sum, NO_GPU, "PAR_FALLBACK=never");
    assert_refused(o, PAR_ERROR_UNAVAILABLE, "cuda");
    assert_string_equal(o.printed, "");
}

static void par_backend_overrides_auto_alone(void **state) {
    (void)state;
    outcome o = IN_CHILD(sum_on_auto, "PAR_BACKEND= OMP");
    assert_summed(o, o.best_on_host);
    assert_summed(IN_CHILD(sum_on_serial, "PAR_BACKEND=omp"), USING_SERIAL);
    assert_summed(IN_CHILD(sum_on_auto, "PAR_BACKEND="), USING_SERIAL);
    assert_int_equal(IN_CHILD(sum_in_memory_for_auto, "PAR_BACKEND=cuda").sum, 6);
    assert_refused(IN_CHILD(sum_on_auto, NO_GPU, "PAR_BACKEND=CUDA", "PAR_FALLBACK=never"), PAR_ERROR_UNAVAILABLE,
                   "cuda");
}

static void fastest_is_auto_in_silence_without_a_gpu(void **state) {
    (void)state;
    outcome o = IN_CHILD(sum_on_auto, NO_GPU, "PAR_BACKEND=Fastest", "PAR_FALLBACK=never");
    assert_summed(o, USING_SERIAL);
    assert_string_equal(o.printed, "");
    o = IN_CHILD(sum_many_on_auto, NO_GPU, "PAR_BACKEND=fastest", "OMP_NUM_THREADS=2");
    assert_int_equal(o.backend, o.best_on_host);
    assert_string_equal(o.printed, "");
}

static void auto_spreads_a_large_range(void **state) {
    (void)state;
    outcome o = IN_CHILD(sum_many_on_auto, "OMP_NUM_THREADS=2");
    assert_int_equal(o.sum, (1 << 24) - 1);
    assert_int_equal(o.backend, o.best_on_host);
}

static void par_log_says_what_ran_where(void **state) {
    (void)state;
    outcome o = IN_CHILD(sum_on_serial, "PAR_LOG=1");
    assert_true(strstr(o.printed, __FILE__) && strstr(o.printed, "reduce_p") && strstr(o.printed, "serial"));
    o = IN_CHILD(sum_on_serial, "PAR_LOG=0");
    assert_string_equal(o.printed, "");
}

static void settings_are_read_as_people_type_them(void **state) {
    static const char *const settings[] = {
        "PAR_DEVICE_MEMORY= 2G", "PAR_DEVICE_MEMORY=512MiB", "PAR_DEVICE_MEMORY=1.5 gb", "PAR_DEVICE_MEMORY=1000000",
        "PAR_DEVICE_MEMORY=",    "PAR_CACHE_SIZE=64m",       "PAR_FALLBACK=Always",      "PAR_LOG=off",
        "PAR_ISA=AVX2",          "PAR_ISA=baseline"};
    (void)state;
    for (size_t k = 0; k < sizeof settings / sizeof *settings; k++)
        assert_summed(IN_CHILD(sum_on_serial, settings[k]), USING_SERIAL);
}

static void bad_settings_are_refused_by_name(void **state) {
    static const char *const settings[] = {"PAR_BACKEND=gpu0",
                                           "PAR_FALLBACK=sometimes",
                                           "PAR_LOG=loud",
                                           "PAR_CHECK=all",
                                           "PAR_ISA=mmx",
                                           "PAR_DEVICE_MEMORY=-1",
                                           "PAR_DEVICE_MEMORY=2 gigs",
                                           "PAR_DEVICE_MEMORY=99999999999T",
                                           "PAR_CACHE_SIZE=lots"};
    (void)state;
    for (size_t k = 0; k < sizeof settings / sizeof *settings; k++) {
        char name[32];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(settings[k], "="), settings[k]);
        outcome o = IN_CHILD(sum_on_serial, settings[k]);
        assert_refused(o, PAR_ERROR_ARGUMENT, name);
        assert_non_null(strstr(o.message, strchr(settings[k], '=') + 1));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_absent_backend_falls_back_and_says_so_once),
        cmocka_unit_test(fallback_can_be_turned_off),
        cmocka_unit_test(an_error_is_printed_unless_silenced),
        cmocka_unit_test(par_backend_overrides_auto_alone),
        cmocka_unit_test(fastest_is_auto_in_silence_without_a_gpu),
        cmocka_unit_test(auto_spreads_a_large_range),
        cmocka_unit_test(par_log_says_what_ran_where),
        cmocka_unit_test(settings_are_read_as_people_type_them),
        cmocka_unit_test(bad_settings_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
