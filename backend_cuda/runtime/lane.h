/* A lane is what one call uses of a context: streams, events, and a little device memory. */
#ifndef PAR_CUDA_LANE_H
#define PAR_CUDA_LANE_H

#include "backend_cuda/kernels/jobs.h"
#include "backend_cuda/runtime/context.h"

typedef struct par_lane {
    struct par_lane *next;
    par_context *context;
    par_device_queue *queue;
    par_device_graph *graph; /* that keeps it, or NULL */
    bool is_captured;        /* its compute stream only notes work */
    par_visit visit;
    CUstream stream[PAR_STREAMS]; /* the compute stream is borrowed; the others are made on first need */
    bool busy[PAR_STREAMS];
    CUevent event[PAR_STREAMS][PAR_SLOTS];
    struct par_lane_memory *memory; /* on the device; made on first need */
    par_block *scratch;             /* of detached calls */
} par_lane;

typedef struct par_lane_memory {
    par_gpu_board board;
    par_gpu_counters counters;
} par_lane_memory;

/* Takes an idle lane of the context, or a new one. */
par_status par_take_lane(const par_call *call, par_context *context, par_lane **lane);

/* Gives a call's lane its device memory, if it has none. */
par_status par_ready_lane(par_call *call);

/* Makes a lane idle. Its work must have finished. */
void par_return_lane(par_lane *lane);

/* Gives up a context's idle lanes. */
void par_trim_lanes(par_context *context);

/* The stream, for one more launch or copy, which the call will then wait for. */
static inline CUstream par_enqueue_on(par_call *call, par_stream_id stream) {
    call->enqueued++;
    call->lane->busy[stream] = true;
    return call->lane->stream[stream];
}

static inline par_gpu_counters *par_counters(const par_call *call) { return &call->lane->memory->counters; }

par_status par_clear(par_call *call, void *memory, size_t bytes);

/* A step's claim to a board for look-back. Launches use the lane's where it is large enough, and else scratch. */
typedef struct {
    size_t total_size;
    par_gpu_board *scratch;
} par_board;

/* For launches of up to `tiles` tiles, which post totals of `total_size` bytes. */
par_status par_prepare_board(par_call *call, par_board *board, int64_t tiles, size_t total_size);

/* The memory for the next launch. */
par_status par_take_board(par_call *call, const par_board *board, int64_t tiles, par_gpu_board **memory);

#endif
