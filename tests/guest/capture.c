/* Calls made while the program captures a CUDA graph in global mode, which forbids every thread to allocate or wait. */
#include "crowd.h"
#include "isolated.h"
#include "own_cuda.h"

PAR_FUNCTION(int, one_less, (int x), { return x - 1; });

enum { GLOBAL = 0, BLOCKING = 0, N = 1 << 20, MARK = 77 };

static void *captured, *other;
static int *marked, *spare;
static par_queue *behind; /* has work on the captured stream, from before the capture */

static void begin_capture(unsigned flags) {
    use_primary_context();
    CU(StreamCreate(&captured, flags));
    CU(StreamCreate(&other, NON_BLOCKING));
    CU(MemAlloc(&marked, sizeof *marked));
    CHECK(spare = par_alloc(sizeof *spare, USING_CUDA));
    OK(par_queue_create(&behind, .backend = USING_CUDA, .stream = captured, .async = true));
    OK(fill_p(marked, 1, 0, behind));
    CU(StreamBeginCapture(captured, GLOBAL));
    CU(MemsetD32Async(marked, MARK, 1, captured));
}

static void check_that_the_capture_is_whole(void) {
    void *graph, *runnable;
    int mark = 0;
    CU(StreamEndCapture(captured, &graph));
    CU(GraphInstantiateWithFlags(&runnable, graph, 0));
    CU(GraphLaunch(runnable, captured));
    OK(copy_p(marked, 1, &mark, behind));
    EQUAL(mark, MARK);
}

/* Allocations, scratch, a compiled kernel, precompiled ones, the radix sort and streamed host memory. */
static void use_everything(par_queue *on) {
    int *x = par_alloc(N * sizeof *x, on), *host = calloc(N, sizeof *host);
    int64_t sum;
    CHECK(x && host);
    OK(iota_p(x, N, 1, on));
    OK(transform_p(x, N, x, one_less, on));
    OK(sort_p(x, N, par_greater, on));
    OK(par_queue_wait(on));
    OK(transform_p(x, N, host, par_negate, on));
    OK(reduce_p(host, N, 0, par_plus, &sum, on));
    EQUAL(par_last_backend(), USING_CUDA);
    CHECK(sum == -(int64_t)N * (N - 1) / 2 && host[0] == 1 - N);
    par_free(x);
    free(host);
    OK(par_queue_destroy(on));
}

static void use_queues(int member) {
    par_queue *made;
    int mode = GLOBAL;
    (void)member;
    OK(par_queue_create(&made, .backend = USING_CUDA, .stream = other));
    use_everything(made);
    OK(par_queue_create(&made, .backend = USING_CUDA, .async = true));
    use_everything(made);
    par_free(spare);
    par_trim();
    CU(ThreadExchangeStreamCaptureMode(&mode));
    EQUAL(mode, GLOBAL);
}

static void use_plain_enums(int member) {
    int *x = par_alloc(N * sizeof *x, USING_CUDA), *pinned = par_alloc_pinned(sizeof *pinned);
    (void)member;
    CHECK(x && pinned);
    OK(fill_p(x, N, 2, USING_AUTO));
    OK(reduce_p(x, N, 0, par_plus, pinned, USING_SERIAL));
    EQUAL(*pinned, 2 * N);
    par_free(x);
    par_free(pinned);
}

static void be_refused(int member) {
    par_queue *legacy;
    OK(par_queue_create(&legacy, .backend = USING_CUDA, .stream = LEGACY_STREAM));
    EQUAL(fill_p(marked, 1, 1, USING_CUDA), PAR_ERROR_ARGUMENT);
    CHECK(strstr(par_last_error(), "captured"));
    EQUAL(fill_p(marked, 1, 1, USING_SERIAL), PAR_ERROR_ARGUMENT);
    EQUAL(fill_p(marked, 1, 1, legacy), PAR_ERROR_ARGUMENT);
    EQUAL(reverse_p(marked, 1, behind), PAR_ERROR_ARGUMENT);
    EQUAL(copy_p(marked, 1, &member, behind), PAR_ERROR_ARGUMENT);
    CHECK(!par_alloc(1, behind));
    OK(par_queue_destroy(legacy));
}

GPU_TEST(calls_succeed_beside_another_threads_capture) {
    begin_capture(NON_BLOCKING);
    run_crowd(1, use_queues);
    run_crowd(1, use_plain_enums);
    check_that_the_capture_is_whole();
}

GPU_TEST(calls_succeed_beside_this_threads_capture) {
    begin_capture(NON_BLOCKING);
    use_plain_enums(0);
    use_queues(0);
    check_that_the_capture_is_whole();
}

PAR_FUNCTION(int, plus_scalar, (int x, int more), { return x + more; });

/* Each kernel is first used, and CUB first sorts, within the capture. */
GPU_TEST(calls_on_an_async_queue_join_the_capture) {
    int *x = par_alloc(N * sizeof *x, USING_CUDA), *total = par_alloc(sizeof *total, USING_CUDA), ends[2] = {0};
    void *graph, *runnable;
    CHECK(x && total);
    OK(fill_p(x, N, 0, USING_CUDA));
    begin_capture(BLOCKING);
    OK(transform_p(x, N, x, par_bind(plus_scalar, par_scalar(marked)), behind));
    OK(inclusive_scan_p(x, N, x, par_bit_xor, behind));
    OK(sort_p(x, N, par_greater, behind));
    OK(reduce_p(x, N, 0, par_plus, total, behind));
    CU(StreamEndCapture(captured, &graph));
    CU(GraphInstantiateWithFlags(&runnable, graph, 0));
    OK(copy_p(x, 1, ends, behind));
    EQUAL(ends[0], 0);

    for (int round = 0; round < 2; round++) {
        OK(fill_p(x, N, round, behind));
        par_trim();
        CU(GraphLaunch(runnable, captured));
        OK(copy_p(x, 1, &ends[0], behind));
        OK(copy_p(total, 1, &ends[1], behind));
        EQUAL(ends[0], MARK + round);
        EQUAL(ends[1], (MARK + round) * (N >> 1));
    }
    OK(par_queue_destroy(behind));
}

GPU_TEST(calls_that_would_wait_for_a_capture_are_refused) {
    begin_capture(BLOCKING);
    run_crowd(1, be_refused);
    run_crowd(1, use_queues);
    check_that_the_capture_is_whole();
}
