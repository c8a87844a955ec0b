#ifndef PAR_QUEUE_H
#define PAR_QUEUE_H

#include "core/device.h"

struct par_queue {
    par_queue_options options;
    par_device_queue *_Atomic gpu; /* made on first need, so that a queue for the CPU never starts CUDA */
};

/* The queue's GPU side. A queue that names neither a device nor a stream settles where its first data lives. */
par_status par_queue_on_gpu(par_call *call, par_queue *queue, par_home home, par_device_queue **gpu);

static inline bool par_queue_has_stream(const par_queue *queue) { return queue->gpu || queue->options.stream; }

#endif
