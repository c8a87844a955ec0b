/* The program's own contexts, several GPUs, and what is left after a fault. */
#include "crowd.h"
#include "isolated.h"
#include "own_cuda.h"

PAR_FUNCTION(int, plus_one, (int x), { return x + 1; });
PAR_FUNCTION(int, read_at, (int i, uint64_t address), { return ((const int *)(uintptr_t)address)[i]; });

static int *data;

/* A compiled kernel, a precompiled one and the radix sort, on whatever `data` is. */
#define USE_EACH_KIND_OF_KERNEL(on)                    \
    do {                                               \
        int got[3], sum;                               \
        OK(copy_p(((int[]){2, 0, 1}), 3, data, on));   \
        OK(transform_p(data, 3, data, plus_one, on));  \
        OK(sort_p(data, 3, on));                       \
        OK(reduce_p(data, 3, 0, par_plus, &sum, on));  \
        OK(copy_p(data, 3, got, on));                  \
        CHECK(got[0] == 1 && got[2] == 3 && sum == 6); \
    } while (0)

static void work_with_no_context(int member) {
    par_queue *own;
    (void)member;
    USE_EACH_KIND_OF_KERNEL(USING_CUDA);
    USE_EACH_KIND_OF_KERNEL(USING_SERIAL);
    OK(par_queue_create(&own, .backend = USING_CUDA));
    USE_EACH_KIND_OF_KERNEL(own);
    OK(par_queue_destroy(own));
    CHECK(!current_context());
}

/* On device memory and on pinned memory of the current context. */
static void work_in(void *context) {
    for (int pinned = 0; pinned < 2; pinned++) {
        EQUAL(pinned ? cu.MemHostAlloc(&data, 3 * sizeof *data, 0) : cu.MemAlloc(&data, 3 * sizeof *data), 0);
        USE_EACH_KIND_OF_KERNEL(USING_CUDA);
        CHECK(current_context() == context);
        run_crowd(1, work_with_no_context);
        par_free(data);
        CHECK(!cuda_knows(data));
    }
}

GPU_TEST(the_programs_own_contexts_come_and_go) {
    void *context, *popped;
    int *orphan = NULL, x = 0;
    par_queue *stale = NULL;
    start_cuda();
    start_target();
    for (int round = 0; round < 2; round++) {
        CU(CtxCreate(&context, 0, 0));
        work_in(context);
        if (round == 0) {
            OK(par_queue_create(&stale, .backend = USING_CUDA, .async = true));
            orphan = par_alloc(100000 * sizeof *orphan, stale);
            OK(iota_p(orphan, 100000, 0, stale));
            OK(sort_p(orphan, 100000, stale));
        } else {
            /* The new context may have the old one's handle and addresses. */
            EQUAL(fill_p(&x, 1, 7, stale), PAR_ERROR_ARGUMENT);
            CHECK(strstr(par_last_error(), "destroyed") && x == 0);
            par_queue_destroy(stale);
            par_free(orphan);
            par_trim();
            work_in(context);
        }
        CU(CtxPopCurrent(&popped));
        CHECK(popped == context && !current_context());
        CU(CtxDestroy(context));
        if (round == 0) EQUAL(fill_p(&x, 1, 7, stale), PAR_ERROR_ARGUMENT);
    }
    par_trim();
    CHECK(!primary_context_is_active(0));
}

GPU_TEST(work_on_a_second_gpu_leaves_the_first_alone) {
    par_queue *second, *first;
    int sum;
    if (start_cuda() < 2) skip_test();
    start_target();
    OK(par_queue_create(&second, .backend = USING_CUDA, .device = 1));
    data = par_alloc(3 * sizeof *data, second);
    USE_EACH_KIND_OF_KERNEL(second);
    run_crowd(1, work_with_no_context);
    par_trim();
    CHECK(!current_context() && !primary_context_is_active(0));

    OK(par_queue_create(&first, .backend = USING_CUDA, .device = 0));
    REFUSED(PAR_ERROR_ARGUMENT, ".device = 1", reduce_p(data, 3, 0, par_plus, &sum, first));
    REFUSED(PAR_ERROR_ARGUMENT, "two GPUs", copy_p(data, 3, (int *)par_alloc(3 * sizeof *data, first), USING_CUDA));
    use_primary_context();
    void *context = current_context();
    USE_EACH_KIND_OF_KERNEL(USING_CUDA);
    CHECK(current_context() == context);
}

/* Memcheck stops the kernel at its fault, and the driver then says that the launch failed. */
static bool names_the_fault(void) {
    return strstr(par_last_error(), "ILLEGAL_ADDRESS") || strstr(par_last_error(), "LAUNCH_FAILED");
}

GPU_TEST(a_fault_is_reported_by_the_wait_and_the_cpu_goes_on) {
    enum { N = 1 << 22, NOWHERE = 64, PATIENCE_MS = 4000 };
    par_queue *async;
    start_target();
    OK(par_queue_create(&async, .backend = USING_CUDA, .async = true));
    data = par_alloc(sizeof *data, async);
    OK(generate_p(data, 1, par_bind(read_at, (uint64_t)(uintptr_t)data), async));
    use_primary_context();
    start_late_fill(LEGACY_STREAM, data, 1, PATIENCE_MS);
    OK(generate_p(data, 1, par_bind(read_at, (uint64_t)NOWHERE), async));
    release_late_fill();
    par_trim(); /* it waits, but leaves the error to the queue */
    EQUAL(par_queue_wait(async), PAR_ERROR_DEVICE);
    CHECK(strstr(par_last_error(), "par_queue_wait") && names_the_fault());
    EQUAL(fill_p(data, 1, 0, USING_CUDA), PAR_ERROR_DEVICE);
    CHECK(!par_alloc(1, USING_CUDA) && names_the_fault());
    EQUAL(par_queue_destroy(async), PAR_ERROR_DEVICE);
    par_free(data);

    int *x = SCRATCH(int, N);
    /* A sanitizer's threads were running when this process was forked, and so leave it no OpenMP. */
    OK(iota_p(x, N, 0, par_backend_available(USING_MULTI_CORE) ? USING_MULTI_CORE : USING_SERIAL));
    OK(sort_p(x, N, par_greater, USING_AUTO));
    CHECK(x[0] == N - 1 && x[N - 1] == 0);
}
