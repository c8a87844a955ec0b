/* A launch that is repeated with the very same parameters, as a CUDA graph repeats it, works on the data of that time.
 */
#include "backend_cuda/runtime/lane.h"
#include "support/harness.h"

enum { N = 3000017 };

static __typeof__(cuLaunchKernel) *real_launch;
static int *input, *decoy, *wanted;

/* Launches on other data first. */
static CUresult launch_twice(CUfunction kernel, unsigned blocks, unsigned down, unsigned deep, unsigned threads,
                             unsigned y, unsigned z, unsigned shared, CUstream stream, void **parameters,
                             void **extra) {
    CUresult result = CUDA_SUCCESS;
    for (int round = 0; round < 2 && result == CUDA_SUCCESS; round++) {
        par_driver.cuMemcpyAsync((CUdeviceptr)input, (CUdeviceptr)(round ? wanted : decoy), N * sizeof *input, stream);
        result = real_launch(kernel, blocks, down, deep, threads, y, z, shared, stream, parameters, extra);
    }
    return result;
}

#define TWICE(call)                                                                        \
    do {                                                                                   \
        real_launch = par_driver.cuLaunchKernel, par_driver.cuLaunchKernel = launch_twice; \
        par_status status = call;                                                          \
        par_driver.cuLaunchKernel = real_launch;                                           \
        OK(status);                                                                        \
    } while (0)

static int fetch(const int *element) {
    int value;
    copy_bytes(&value, element, sizeof value);
    return value;
}

GPU_TEST(a_repeated_launch_sees_nothing_of_the_one_before) {
    int *out = take_block(N * sizeof *out), sum;
    size_t found;
    input = take_block(N * sizeof *input), decoy = take_block(N * sizeof *decoy),
    wanted = take_block(N * sizeof *wanted);
    OK(fill_p(decoy, N, 2, queue));
    OK(fill_p(wanted, N, 1, queue));
    TWICE(inclusive_scan_p(input, N, out, par_plus, queue));
    EQUAL(fetch(out + N - 1), N);
    TWICE(copy_if_p(input, N, out, par_bind(par_equal_to, 1), &found, queue));
    EQUAL(found, N);
    TWICE(reduce_p(input, N, 0, par_plus, &sum, queue));
    EQUAL(sum, N);
    TWICE(find_p(input, N, 2, &found, queue));
    EQUAL(found, N);

    OK(iota_p(decoy, N, -N, queue));
    OK(iota_p(wanted, N, 0, queue));
    TWICE(set_intersection_p(input, N / 4, wanted, N / 4, out, &found, queue));
    EQUAL(found, (size_t)N >> 2);
}

GPU_TEST(look_back_stays_right_when_its_tags_come_round_again) {
    int *x = take_block(N * sizeof *x);
    const unsigned last_of_the_cycle = (1U << 30) - 1;
    par_trim(); /* so that the next call has a new lane, whose count of launches is 0 */
    OK(fill_p(x, N, 2, queue));
    OK(inclusive_scan_p(x, N, x, par_plus, queue));
    par_gpu_board *board = &par_contexts()->idle_lanes->memory->board;
    EQUAL(fetch((int *)&board->launches), 1);
    CHECK(fetch((int *)&board->words[100]));

    copy_bytes(&board->launches, &last_of_the_cycle, sizeof last_of_the_cycle);
    OK(inclusive_scan_p(x, 1, x, par_plus, queue));
    EQUAL(fetch((int *)&board->words[100]), 0);
    OK(fill_p(x, N, 1, queue));
    OK(inclusive_scan_p(x, N, x, par_plus, queue));
    EQUAL(fetch(x + N - 1), N);
}
