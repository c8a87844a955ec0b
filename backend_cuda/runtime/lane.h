/* A lane is what one call uses of a context: streams, events, and a little device memory. */
#ifndef PAR_CUDA_LANE_H
#define PAR_CUDA_LANE_H

#include "backend_cuda/kernels/jobs.h"
#include "backend_cuda/runtime/context.h"

typedef struct par_lane {
    struct par_lane *next;
    par_context *context;
    par_gpu_queue *queue;
    par_visit visit;
    CUstream stream[PAR_STAGES]; /* the compute stream is borrowed; the others are made on first need */
    bool busy[PAR_STAGES];
    CUevent event[PAR_STAGES][PAR_SLOTS];
    CUdeviceptr memory; /* the counters, then the board; made on first need */
    uint32_t epoch;
    par_block *scratch; /* of detached calls */
} par_lane;

/* In the current context. */
par_status par_take_lane(const par_call *call, par_context *context, par_lane **lane);

/* Gives a call's lane clear memory, if it has none or its epochs have run out. */
par_status par_ready_lane(par_call *call);

/* Once its work has finished. */
void par_return_lane(par_lane *lane);

/* Gives up a context's idle lanes. */
void par_trim_lanes(par_context *context);

/* The compute stream, for work that the call will then wait for. */
static inline CUstream par_stream(par_call *call) {
    call->lane->busy[PAR_COMPUTE] = true;
    return call->lane->stream[PAR_COMPUTE];
}

static inline par_gpu_counters *par_counters(const par_call *call) { return (par_gpu_counters *)call->lane->memory; }

par_status par_clear(par_call *call, void *memory, size_t bytes);

/* A board for one launch, on which `tiles` tiles post totals of `size` bytes. */
par_status par_take_board(par_call *call, int64_t tiles, size_t size, par_gpu_board *board);

#endif
