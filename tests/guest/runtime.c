/* A program with a CUDA runtime of its own, beside the one inside the library. */
#include "crowd.h"
#include "isolated.h"

#include <cuda_runtime_api.h>
#include <unistd.h>

#define CUDA(call) EQUAL(cuda##call, cudaSuccess)

PAR_FUNCTION(int, minus_one, (int x), { return x - 1; });

enum { N = 1000 };

static int *x;

/* A compiled kernel, precompiled ones and the radix sort. */
static void use_each_kind_of_kernel(int member) {
    int sum, first;
    (void)member;
    OK(iota_p(x, N, 1, USING_AUTO));
    EQUAL(par_last_backend(), USING_CUDA);
    OK(transform_p(x, N, x, minus_one, USING_CUDA));
    OK(sort_p(x, N, par_greater, USING_CUDA));
    OK(reduce_p(x, N, 0, par_plus, &sum, USING_CUDA));
    CUDA(Memcpy(&first, x, sizeof first, cudaMemcpyDeviceToHost));
    CHECK(sum == 499500 && first == N - 1);
}

static void check_that_errors_stay_apart(void) {
    struct cudaDeviceProp properties;
    EQUAL(cudaGetDeviceProperties(&properties, 100), cudaErrorInvalidDevice);
    use_each_kind_of_kernel(0);
    EQUAL(cudaGetLastError(), cudaErrorInvalidDevice);

    CHECK(!par_alloc((size_t)1 << 40, USING_CUDA));
    use_each_kind_of_kernel(0);
    CUDA(GetLastError());
}

static void check_a_stream_of_the_runtime(void) {
    cudaStream_t stream;
    par_queue *async;
    int *y, sum = 0;
    CUDA(StreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    OK(par_queue_create(&async, .stream = stream, .async = true));
    CUDA(MallocAsync((void **)&y, (N + 1) * sizeof *y, stream));
    OK(iota_p(y, N, 0, async));
    OK(reduce_p(y, N, 0, par_plus, y + N, async));
    CUDA(MemcpyAsync(&sum, y + N, sizeof sum, cudaMemcpyDeviceToHost, stream));
    CUDA(FreeAsync(y, stream));
    CUDA(StreamSynchronize(stream));
    EQUAL(sum, 499500);
    CUDA(StreamDestroy(stream));
    OK(par_queue_destroy(async));
}

/* cudaDeviceReset ends this process's context, with all that the library had in it. */
static void check_a_reset(void) {
    int *before = par_alloc(N * sizeof *before, USING_CUDA);
    OK(fill_p(before, N, 0, queue));
    CUDA(DeviceReset());
    par_free(before);
    par_trim();
    EQUAL(fill_p(&(int){0}, 1, 0, queue), PAR_ERROR_ARGUMENT);
    leave_target();

    x = par_alloc(N * sizeof *x, USING_CUDA);
    CHECK(x);
    use_each_kind_of_kernel(0);
    CUDA(DeviceReset());
    CUDA(Malloc((void **)&x, N * sizeof *x));
    use_each_kind_of_kernel(0);
}

static void call_after_the_runtime_has_ended(void) {
    int sum = -1;
    par_status status = reduce_p(x, N, 0, par_plus, &sum, USING_AUTO);
    CHECK(status == PAR_OK ? sum == 499500 : status == PAR_ERROR_UNAVAILABLE && sum == -1);
    par_free(x);
    _exit(EXIT_SUCCESS);
}

GPU_TEST(two_runtimes_share_a_gpu) {
    int device = -1;
    CHECK(atexit(call_after_the_runtime_has_ended) == 0);
    if (cudaMalloc((void **)&x, N * sizeof *x) != cudaSuccess) skip_test();
    use_each_kind_of_kernel(0);
    run_crowd(1, use_each_kind_of_kernel);
    start_target();
    check_that_errors_stay_apart();
    check_a_stream_of_the_runtime();
    check_a_reset();
    CUDA(GetDevice(&device));
    EQUAL(device, 0);
    exit(EXIT_FAILURE); /* unless the handler gets to its end */
}
