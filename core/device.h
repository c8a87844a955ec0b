/* What dispatch needs of a device besides its primitives: where memory lives, streams, and transfers. Calls on the CPU
 * backends use it too, to reach device memory. */
#ifndef PAR_DEVICE_H
#define PAR_DEVICE_H

#include "core/call.h"

/* The context and GPU that own some memory. Either may be unknown: NULL and -1. A context without a GPU is that of
 * pinned or managed memory, which any context can use. */
typedef struct {
    void *context;
    int device;
} par_home;

/* A queue's stream, and what its unfinished calls still hold. */
typedef struct par_device_queue par_device_queue;

/* What a recording keeps on the device: a lane, and its steps in a form that one launch runs. */
typedef struct par_device_graph par_device_graph;

typedef enum {
    PAR_AS_TRIAL,           /* to see whether a graph can hold the work */
    PAR_AS_OWN_GRAPH,       /* for `launch` */
    PAR_INTO_QUEUES_CAPTURE /* the one that the program has begun on the queue's stream */
} par_capture_aim;

/* A lane has three streams, so that chunks go up, are computed and come down at the same time. Primitives run on the
 * middle one. A mark is a point in a stream; there is one per stream and slot. */
typedef enum { PAR_UP, PAR_COMPUTE, PAR_DOWN, PAR_STREAMS } par_stream_id;
enum { PAR_SLOTS = 3 };

/* Copies elements between any layouts in memory that the device can address, on the compute stream and with no run-time
 * compiler. Two contiguous layouts may also be pageable. Between runs, the count may change up to what it was at first,
 * and the layouts may move as a job's arrays may (backend.h). */
typedef struct {
    par_layout to, from;
    par_type type;
    int64_t count;
} par_move_job;

typedef struct par_device_table {
    /* ---- Memory ---- */

    /* Whether any pointer might be other than plain host memory. This never starts the device. */
    bool (*memory_exists)(void);
    par_place (*place)(const void *pointer, par_home *home);
    /* For the user. `free` returns false if the memory is not the device's. */
    par_status (*alloc)(par_call *call, par_place place, size_t bytes, void **memory);
    bool (*free)(void *memory);
    void (*trim)(void);
    /* The most device memory that scratch could take, and the pools that it comes from. */
    size_t (*capacity)(const par_call *call);
    struct par_pool *(*pool)(par_call *call, par_place place);

    /* ---- Queues ---- */

    /* How many GPUs there are, where the backend is not absent. */
    int (*count)(void);
    par_status (*create_queue)(par_call *call, par_device_queue **queue, par_home home, void *stream);
    par_status (*wait_for_queue)(par_call *call, par_device_queue *queue);
    void (*destroy_queue)(par_device_queue *queue);
    /* Waits for what all queues have enqueued, and leaves their errors to them. Returns whether there was any work. */
    bool (*wait_for_all_queues)(void);

    /* ---- A call ---- */

    /* Whether a call on host memory would find a context that is running already, and has not faulted. */
    bool (*in_use)(void);
    /* Gives the call a lane, on the queue's stream or else on the legacy default stream, and makes its context current.
     * Without a queue, the unfinished work of all queues is waited for. It fails on a stream that is being captured,
     * and then sets call->capture. */
    par_status (*open)(par_call *call, par_device_queue *queue, par_home home);
    /* The number of the GPU that the lane is on. */
    int (*ordinal)(const par_call *call);
    par_status (*wait)(par_call *call);
    /* Takes back the lane and restores the context. With `detach`, the call's work may go on, and its queue keeps the
     * scratch; otherwise the work is waited for. */
    par_status (*close)(par_call *call, bool detach);

    /* ---- Graphs ---- */

    /* In place of `open`: gives the call the graph's lane, which `close` leaves with it. A NULL *graph is made first.
     */
    par_status (*open_graph)(par_call *call, par_device_queue *queue, par_device_graph **graph);
    /* Runs a step on that lane, so that its work is noted and not done. A step that waits fails. */
    par_status (*capture)(par_call *call, par_step *step, par_capture_aim aim);
    /* Enqueues the graph's work on any call's lane. */
    par_status (*launch)(par_call *call, const par_device_graph *graph);
    /* Waits for queued work first. */
    void (*destroy_graph)(par_device_graph *graph);

    /* ---- Transfers ---- */

    par_status (*prepare_move)(par_call *call, const par_move_job *job, par_step **step);
    /* Makes the two outer streams and the marks, so that the four below need nothing more. */
    par_status (*prepare_streams)(par_call *call);
    par_status (*copy)(par_call *call, par_stream_id stream, void *to, const void *from, size_t bytes);
    par_status (*mark)(par_call *call, par_stream_id stream, int slot);
    par_status (*await)(par_call *call, par_stream_id stream, int slot);  /* the host waits for the mark */
    par_status (*follow)(par_call *call, par_stream_id stream, int slot); /* the compute stream does */

    /* Whether the device's compiler accepts a function. It needs no lane. */
    par_status (*compile_check)(par_call *call, par_definition *function);
    /* Whether it has that compiler at all. */
    bool (*can_compile)(void);
    /* NULL, or what in a function's text might fail on the device though it works on the CPU, as in "it prints". This
     * needs neither a lane nor the compiler. */
    const char *(*hazard)(par_definition *function);
} par_device_table;

#endif
