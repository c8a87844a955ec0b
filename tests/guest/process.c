/* Forks, exit handlers, and processes that have no use for a GPU or cannot see one. */
#include "crowd.h"
#include "isolated.h"
#include "own_cuda.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <unistd.h>

PAR_FUNCTION(int, twice, (int x), { return 2 * x; });

enum { N = 1 << 22 };

static const int small[] = {1, 2, 3};
static int *ones;

/* Whatever PAR_FALLBACK says. */
__attribute__((constructor)) static void allow_fallback(void) { par_set_fallback(true); }

static void sum_ones(void) {
    int sum;
    OK(reduce_p(ones, N, 0, par_plus, &sum, queue));
    EQUAL(sum, N);
}

static void make_and_sum_ones(void) {
    start_target();
    ones = par_alloc(N * sizeof *ones, queue);
    OK(fill_p(ones, N, 1, queue));
    sum_ones();
}

static void sum_small(par_backend backend) {
    int sum;
    OK(reduce_p(small, 3, 0, par_plus, &sum, backend));
    EQUAL(sum, 6);
}

static void check_that_the_fork_lost(par_backend backend) {
    int sum;
    CHECK(!par_backend_available(backend));
    sum_small(backend);
    sum_small(backend);
    CHECK(par_last_backend() != backend);
    CHECK_OUTPUT("fork");
    CHECK(strchr(output(), '\n') == strrchr(output(), '\n'));
    par_set_fallback(false);
    EQUAL(reduce_p(small, 3, 0, par_plus, &sum, backend), PAR_ERROR_UNAVAILABLE);
    CHECK(strstr(par_last_error(), "fork"));
    par_set_fallback(true);
}

static void use_the_target(void) {
    start_target();
    sum_small(target.backend);
    EQUAL(par_last_backend(), target.backend);
}

BACKEND_TEST(a_fork_after_serial_calls_loses_nothing) {
    sum_small(USING_SERIAL);
    par_free(par_alloc(100, USING_AUTO));
    par_trim();
    IN_CHILD(use_the_target);
}

static void go_on_without_threads(void) {
    int sum;
    check_that_the_fork_lost(USING_MULTI_CORE);
    OK(reduce_p(ones, N, 0, par_plus, &sum, USING_MULTI_CORE));
    EQUAL(sum, N);
    OK(sort_p(ones, N, USING_AUTO));
}

CPU_TEST(a_fork_after_a_team_falls_back_to_one_thread) {
    target = (test_target){USING_MULTI_CORE, 4, HOST};
    capture_stderr();
    make_and_sum_ones();
    IN_CHILD(go_on_without_threads);
    sum_ones();
    par_free(ones);
}

static void go_on_without_cuda(void) { check_that_the_fork_lost(USING_CUDA); }

static par_queue *busy_queue;

static void give_up_what_was_inherited(void) {
    int sum = -1;
    go_on_without_cuda();
    for (par_backend backend = USING_AUTO; backend <= USING_CUDA; backend++) {
        EQUAL(reduce_p(ones, N, 0, par_plus, &sum, backend), PAR_ERROR_UNAVAILABLE);
        CHECK(strstr(par_last_error(), "fork") && sum == -1);
    }
    EQUAL(par_queue_destroy(busy_queue), PAR_ERROR_UNAVAILABLE);
    OK(par_queue_destroy(queue));
    par_free(ones);
    par_trim();
}

/* The driver is started first by the program, then by the library. */
GPU_TEST(a_fork_after_cuda_has_started_falls_back_and_says_why) {
    start_cuda();
    capture_stderr();
    IN_CHILD(go_on_without_cuda);

    clear_output();
    make_and_sum_ones();
    OK(par_queue_create(&busy_queue, .backend = USING_CUDA, .async = true));
    OK(fill_p(ones, N, 1, busy_queue));
    IN_CHILD(give_up_what_was_inherited);
    OK(par_queue_destroy(busy_queue));
    sum_ones();
    par_free(ones);
}

static void make_mixed_calls(void) {
    int x[3000], sum;
    par_queue *own;
    OK(par_queue_create(&own, .backend = target.backend, .threads = 2, .async = true));
    int *y = par_alloc(sizeof x, own);
    OK(generate_p(y, LENGTH(x), twice, own));
    OK(stable_sort_p(y, LENGTH(x), par_greater, own));
    OK(copy_p(y, LENGTH(x), x, own));
    OK(reduce_p(x, 2, 0, par_plus, &sum, own));
    EQUAL(sum, 5998 + 5996);
    EQUAL(fill_p(x, -1, 0, own), PAR_ERROR_ARGUMENT);
    par_free(y);
    par_trim();
    OK(par_queue_destroy(own));
}

static void fork_or_call(int member) {
    static atomic_bool done;
    if (member == 0) {
        /* The first forks come while the others are still starting the backend. */
        for (int k = 0; k < 20; k++) IN_CHILD(make_mixed_calls);
        done = true;
    }
    do make_mixed_calls();
    while (!done);
}

BACKEND_TEST(a_fork_while_other_threads_call_leaves_no_lock_taken) {
#ifdef __SANITIZE_ADDRESS__
    skip_test(); /* its allocator's locks do not survive a fork */
#endif
    if (target.backend == USING_CUDA) load_cuda();
    capture_stderr();
    run_crowd(4, fork_or_call);
    start_target();
}

static void call_at_exit(void) {
    int sum = -1;
    par_status status = reduce_p(ones, N, 0, par_plus, &sum, USING_AUTO);
    if (target.backend == USING_CUDA && status == PAR_ERROR_UNAVAILABLE)
        CHECK(sum == -1 && strstr(par_last_error(), "exit"));
    else
        CHECK(status == PAR_OK && sum == N);
    par_free(ones);
    par_trim();
    OK(par_queue_destroy(queue));
    sum_small(target.backend);
    _exit(EXIT_SUCCESS);
}

BACKEND_TEST(exit_handlers_may_call) {
    CHECK(atexit(call_at_exit) == 0);
    make_and_sum_ones();
    CHECK(atexit(sum_ones) == 0);
    exit(EXIT_FAILURE); /* unless the handler gets to its end */
}

GPU_TEST(a_process_may_end_with_work_in_a_queue) {
    make_and_sum_ones();
    OK(par_queue_create(&busy_queue, .backend = USING_CUDA, .async = true));
    OK(sort_p(ones, N, busy_queue));
}

static void use_all_but_cuda(void) {
    for (par_backend backend = USING_AUTO; backend <= USING_MULTI_CORE; backend++) {
        OK(par_queue_create(&queue, .backend = backend, .async = true));
        int *x = par_alloc(N * sizeof *x, queue);
        OK(generate_p(x, N, twice, queue));
        OK(sort_p(x, N, queue));
        CHECK(x[N - 1] == 2 * (N - 1) && par_last_backend() != USING_CUDA);
        OK(par_queue_wait(queue));
        par_free(x);
        par_trim();
        leave_target();
    }
}

CPU_TEST(a_program_on_the_cpu_never_loads_cuda) {
    dlerror();
    use_all_but_cuda();
    CHECK(!dlerror());
    CHECK(!dlopen("libcuda.so.1", RTLD_NOLOAD | RTLD_LAZY) && !dlopen("libnvrtc.so.13", RTLD_NOLOAD | RTLD_LAZY));
}

GPU_TEST(a_program_on_the_cpu_starts_neither_the_driver_nor_a_context) {
    enum { NOT_INITIALIZED = 3 };
    int devices;
    load_cuda();
    use_all_but_cuda();
    EQUAL(cu.DeviceGetCount(&devices), NOT_INITIALIZED);
    start_cuda();
    use_all_but_cuda();
    CHECK(!primary_context_is_active(0));
}

static void do_without_a_gpu(void) {
    int sum = -1;
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    capture_stderr();
    CHECK(!par_backend_available(USING_CUDA));
    ones = par_alloc(N * sizeof *ones, USING_CUDA);
    int *pinned = par_alloc_pinned(sizeof *pinned);
    OK(fill_p(ones, N, 1, USING_CUDA));
    OK(reduce_p(ones, N, 0, par_plus, pinned, USING_CUDA));
    CHECK(*pinned == N && ones[N - 1] == 1 && par_last_backend() != USING_CUDA);
    CHECK_OUTPUT("in place of cuda");
    CHECK(strchr(output(), '\n') == strrchr(output(), '\n'));

    OK(par_queue_create(&queue, .backend = USING_CUDA, .device = 0, .async = true, .no_fallback = true));
    EQUAL(reduce_p(ones, N, 0, par_plus, &sum, queue), PAR_ERROR_UNAVAILABLE);
    CHECK(sum == -1 && !par_alloc(1, queue));
    OK(par_queue_wait(queue));
    par_free(ones);
    par_free(pinned);
}

CPU_TEST(with_no_gpu_calls_fall_back_and_say_so_once) { do_without_a_gpu(); }

GPU_TEST(a_hidden_gpu_is_named_as_the_cause) {
    load_cuda();
    do_without_a_gpu();
    if (strstr(output(), "without CUDA")) skip_test();
    CHECK_OUTPUT("CUDA_VISIBLE_DEVICES");
}
