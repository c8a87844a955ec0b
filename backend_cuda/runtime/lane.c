#include "backend_cuda/runtime/lane.h"

#include "core/lock.h"

#include <stdlib.h>

enum { TEAM = 32 };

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
    if (lane->memory) par_driver.cuMemFree((CUdeviceptr)lane->memory);
    for (int stream = 0; stream < PAR_STREAMS; stream++) {
        if (stream != PAR_COMPUTE && lane->stream[stream]) par_driver.cuStreamDestroy(lane->stream[stream]);
        for (int slot = 0; slot < PAR_SLOTS; slot++)
            if (lane->event[stream][slot]) par_driver.cuEventDestroy(lane->event[stream][slot]);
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
    return PAR_DRIVER(call, "clearing device memory",
                      cuMemsetD8Async((CUdeviceptr)memory, 0, bytes, par_enqueue_on(call, PAR_COMPUTE)));
}

par_status par_ready_lane(par_call *call) {
    if (call->lane->memory) return PAR_OK;
    CUdeviceptr memory;
    PAR_OR_RETURN(PAR_DRIVER(call, "allocating device memory", cuMemAlloc(&memory, sizeof(par_lane_memory))));
    par_status status = par_clear(call, (void *)memory, sizeof(par_lane_memory));
    if (status == PAR_OK)
        call->lane->memory = (par_lane_memory *)memory;
    else
        par_driver.cuMemFree(memory);
    return status;
}

/* Each tile and each team of tiles has a notice, which takes a word for each 4 bytes of a total. */
static size_t board_bytes(const par_board *board, int64_t tiles) {
    int64_t words = par_ceil_div(tiles, TEAM) * (TEAM + 1) * par_ceil_div((int64_t)board->total_size, 4);
    return offsetof(par_gpu_board, words) + (size_t)words * sizeof(uint64_t);
}

par_status par_prepare_board(par_call *call, par_board *board, int64_t tiles, size_t total_size) {
    *board = (par_board){total_size, NULL};
    if (board_bytes(board, tiles) <= sizeof(par_gpu_board)) return PAR_OK;
    board->scratch = par_scratch(call, PAR_DEVICE, board_bytes(board, tiles));
    return board->scratch ? PAR_OK : PAR_ERROR_MEMORY;
}

par_status par_take_board(par_call *call, const par_board *board, int64_t tiles, par_gpu_board **memory) {
    size_t bytes = board_bytes(board, tiles);
    bool fits_the_lane = bytes <= sizeof(par_gpu_board);
    *memory = fits_the_lane ? &call->lane->memory->board : board->scratch;
    return fits_the_lane ? PAR_OK : par_clear(call, board->scratch, bytes);
}

int par_gpu_ordinal(const par_call *call) { return call->lane->context->device; }

size_t par_gpu_capacity(const par_call *call) {
    const par_context *context = call->lane->context;
    return context->device_pool.limit < context->memory ? context->device_pool.limit : context->memory;
}

par_pool *par_gpu_pool(par_call *call, par_place place) {
    return place == PAR_PINNED ? &call->lane->context->pinned_pool : &call->lane->context->device_pool;
}

par_status par_gpu_wait(par_call *call) {
    par_lane *lane = call->lane;
    if (lane->is_captured)
        return par_fail(call, PAR_ERROR_ARGUMENT,
                        "the call must wait for the GPU, so it cannot be recorded or captured; align its results, or "
                        "make it outside");
    CUresult result = CUDA_SUCCESS;
    for (int stream = 0; stream < PAR_STREAMS; stream++) {
        CUresult waited = lane->busy[stream] ? par_driver.cuStreamSynchronize(lane->stream[stream]) : CUDA_SUCCESS;
        if (result == CUDA_SUCCESS) result = waited;
        lane->busy[stream] = false;
    }
    return par_driver_check(call, result, "the GPU's work");
}

par_status par_gpu_prepare_streams(par_call *call) {
    par_lane *lane = call->lane;
    for (int stream = 0; stream < PAR_STREAMS; stream++) {
        if (stream != PAR_COMPUTE && !lane->stream[stream])
            PAR_OR_RETURN(
                PAR_DRIVER(call, "making a stream", cuStreamCreate(&lane->stream[stream], CU_STREAM_NON_BLOCKING)));
        for (int slot = 0; slot < PAR_SLOTS; slot++)
            if (!lane->event[stream][slot])
                PAR_OR_RETURN(PAR_DRIVER(call, "making an event",
                                         cuEventCreate(&lane->event[stream][slot], CU_EVENT_DISABLE_TIMING)));
    }
    return PAR_OK;
}

par_status par_gpu_copy(par_call *call, par_stream_id stream, void *to, const void *from, size_t bytes) {
    return PAR_DRIVER(call, "copying",
                      cuMemcpyAsync((CUdeviceptr)to, (CUdeviceptr)from, bytes, par_enqueue_on(call, stream)));
}

par_status par_gpu_mark(par_call *call, par_stream_id stream, int slot) {
    return PAR_DRIVER(call, "marking a stream",
                      cuEventRecord(call->lane->event[stream][slot], call->lane->stream[stream]));
}

par_status par_gpu_await(par_call *call, par_stream_id stream, int slot) {
    return PAR_DRIVER(call, "the GPU's work", cuEventSynchronize(call->lane->event[stream][slot]));
}

par_status par_gpu_follow(par_call *call, par_stream_id stream, int slot) {
    par_lane *lane = call->lane;
    lane->busy[PAR_COMPUTE] = true;
    return PAR_DRIVER(call, "joining streams",
                      cuStreamWaitEvent(lane->stream[PAR_COMPUTE], lane->event[stream][slot], 0));
}
