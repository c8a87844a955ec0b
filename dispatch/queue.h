#ifndef PAR_QUEUE_H
#define PAR_QUEUE_H

#include "core/device.h"

struct par_queue {
    par_queue_options options;
    par_device_queue *_Atomic gpu; /* made on first need, so that a queue for the CPU never starts CUDA */
    int *_Atomic range_flag;       /* pinned, for calls that return early; made on first need too */
    par_recording *recordings;     /* under par_lock */
    _Atomic int recorders;         /* threads that are recording on it */
    struct par_ranks *ranks;       /* if several hold it together */
};

/* par_queue_create, without telling the error handler. */
par_status par_create_queue(par_call *call, par_queue **out, const par_queue_options *given);

/* The queue's GPU side. A queue that names neither a device nor a stream settles where its first data lives. */
par_status par_queue_on_gpu(par_call *call, par_queue *queue, par_home home, par_device_queue **gpu);

/* That flag, for a call that has its lane. */
par_status par_queue_range_flag(par_call *call, par_queue *queue, int **flag);

static inline bool par_queue_has_stream(const par_queue *queue) { return queue->gpu || queue->options.stream; }

#endif
