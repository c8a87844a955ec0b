#ifndef PAR_CUDA_QUEUE_H
#define PAR_CUDA_QUEUE_H

#include "backend_cuda/runtime/lane.h"

#include <pthread.h>
#include <stdatomic.h>

struct par_device_queue {
    par_device_queue *next;
    par_context *context;
    CUstream stream;
    bool owns_stream;
    CUevent done; /* after the latest detached call */
    pthread_mutex_t marking;
    int waiters; /* in par_gpu_wait_for_all_queues */
    par_lane *parked;
    atomic_ullong detached, finished; /* counts of calls */
};

/* Makes the queue's context current, if it can still be used. */
par_status par_enter_queue(const par_call *call, const par_device_queue *queue, par_visit *visit);

#endif
