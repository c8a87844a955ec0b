#include "backend_cuda/runtime/lane.h"

#include "core/lock.h"

#include <stdlib.h>

enum { COUNTER_BYTES = 256, BOARD_BYTES = 256 << 10, TEAM = 32 };

par_status par_take_lane(const par_call *call, par_context *context, par_lane **lane) {
    par_lock();
    *lane = context->idle_lanes;
    if (*lane) context->idle_lanes = (*lane)->next;
    par_unlock();
    if (*lane) return PAR_OK;

    *lane = calloc(1, sizeof **lane);
    if (!*lane) return par_fail(call, PAR_ERROR_MEMORY, "there is no host memory left for a GPU call; free some");
    (*lane)->context = context;
    return PAR_OK;
}

void par_return_lane(par_lane *lane) {
    par_pool_return(lane->scratch);
    lane->scratch = NULL;
    par_lock();
    lane->next = lane->context->idle_lanes;
    lane->context->idle_lanes = lane;
    par_unlock();
}

static void give_up_belongings(const par_lane *lane) {
    if (lane->memory) par_driver.cuMemFree(lane->memory);
    for (int stage = 0; stage < PAR_STAGES; stage++) {
        if (stage != PAR_COMPUTE && lane->stream[stage]) par_driver.cuStreamDestroy(lane->stream[stage]);
        for (int slot = 0; slot < PAR_SLOTS; slot++)
            if (lane->event[stage][slot]) par_driver.cuEventDestroy(lane->event[stage][slot]);
    }
}

void par_trim_lanes(par_context *context) {
    par_lock();
    par_lane *lanes = context->idle_lanes;
    context->idle_lanes = NULL;
    par_unlock();
    par_visit visit;
    bool entered = lanes && par_context_exists(context) && par_enter_context(context->handle, &visit) == CUDA_SUCCESS;
    while (lanes) {
        par_lane *lane = lanes;
        lanes = lane->next;
        if (entered) give_up_belongings(lane);
        free(lane);
    }
    if (entered) par_leave_context(visit);
}

par_status par_clear(par_call *call, void *memory, size_t bytes) {
    return PAR_DRIVER(call, "clearing device memory", cuMemsetD8Async((CUdeviceptr)memory, 0, bytes, par_stream(call)));
}

par_status par_ready_lane(par_call *call) {
    par_lane *lane = call->lane;
    if (lane->epoch && lane->epoch < INT32_MAX) return PAR_OK;
    if (!lane->memory) {
        CUdeviceptr memory;
        PAR_CHECK(PAR_DRIVER(call, "allocating device memory", cuMemAlloc(&memory, COUNTER_BYTES + BOARD_BYTES)));
        lane->memory = memory;
    }
    PAR_CHECK(par_clear(call, (void *)lane->memory, COUNTER_BYTES + BOARD_BYTES));
    lane->epoch = 1;
    return PAR_OK;
}

par_status par_take_board(par_call *call, int64_t tiles, size_t size, par_gpu_board *board) {
    size_t bytes = (size_t)par_ceil_div(tiles, TEAM) * (TEAM + 1) * par_round_up(size, 4) * 2;
    if (bytes <= BOARD_BYTES) {
        PAR_CHECK(par_ready_lane(call));
        *board = (par_gpu_board){(unsigned long long *)(call->lane->memory + COUNTER_BYTES), call->lane->epoch += 2};
        return PAR_OK;
    }
    *board = (par_gpu_board){par_scratch(call, PAR_DEVICE, bytes), 1};
    if (!board->words) return PAR_ERROR_MEMORY;
    return call->rehearsal ? PAR_OK : par_clear(call, board->words, bytes);
}

int par_gpu_device(const par_call *call) { return call->lane->context->device; }

size_t par_gpu_capacity(const par_call *call) {
    const par_context *context = call->lane->context;
    return context->device_pool.limit < context->memory ? context->device_pool.limit : context->memory;
}

par_pool *par_gpu_pool(par_call *call, par_place place) {
    return place == PAR_PINNED ? &call->lane->context->pinned_pool : &call->lane->context->device_pool;
}

par_status par_gpu_wait(par_call *call) {
    par_lane *lane = call->lane;
    CUresult result = CUDA_SUCCESS;
    for (int stage = 0; stage < PAR_STAGES; stage++) {
        CUresult waited = lane->busy[stage] ? par_driver.cuStreamSynchronize(lane->stream[stage]) : CUDA_SUCCESS;
        if (result == CUDA_SUCCESS) result = waited;
        lane->busy[stage] = false;
    }
    return par_driver_check(call, result, "the GPU's work");
}

/* The streams and events for chunks. They are made before a call's first chunk goes up, so before anything is written.
 */
static par_status ready_pipeline(par_call *call) {
    par_lane *lane = call->lane;
    for (int stage = 0; stage < PAR_STAGES; stage++) {
        if (stage != PAR_COMPUTE && !lane->stream[stage])
            PAR_CHECK(
                PAR_DRIVER(call, "making a stream", cuStreamCreate(&lane->stream[stage], CU_STREAM_NON_BLOCKING)));
        for (int slot = 0; slot < PAR_SLOTS; slot++)
            if (!lane->event[stage][slot])
                PAR_CHECK(PAR_DRIVER(call, "making an event",
                                     cuEventCreate(&lane->event[stage][slot], CU_EVENT_DISABLE_TIMING)));
    }
    return PAR_OK;
}

par_status par_gpu_copy(par_call *call, par_stage stage, void *to, const void *from, size_t bytes) {
    if (stage != PAR_COMPUTE) PAR_CHECK(ready_pipeline(call));
    call->lane->busy[stage] = true;
    return PAR_DRIVER(call, "copying",
                      cuMemcpyAsync((CUdeviceptr)to, (CUdeviceptr)from, bytes, call->lane->stream[stage]));
}

par_status par_gpu_mark(par_call *call, par_stage stage, int slot) {
    PAR_CHECK(ready_pipeline(call));
    return PAR_DRIVER(call, "marking a stream",
                      cuEventRecord(call->lane->event[stage][slot], call->lane->stream[stage]));
}

par_status par_gpu_await(par_call *call, par_stage stage, int slot) {
    return PAR_DRIVER(call, "the GPU's work", cuEventSynchronize(call->lane->event[stage][slot]));
}

par_status par_gpu_follow(par_call *call, par_stage stage, int slot) {
    return PAR_DRIVER(call, "joining streams", cuStreamWaitEvent(par_stream(call), call->lane->event[stage][slot], 0));
}
