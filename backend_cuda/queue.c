/* Queues, and the start and end of a call on the GPU.
 *
 * A call that returns before its work is done parks its lane, with its scratch, on its queue. The queue's next call
 * may use both at once, since the stream keeps the order. */
#include "backend_cuda/queue.h"

#include "backend_cuda/lane.h"
#include "dispatch/lock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct par_gpu_queue {
    par_gpu_queue *next;
    par_context *context;
    CUstream stream;
    bool owns_stream;
    CUevent done; /* after the latest detached call */
    par_lane *parked;
    atomic_ullong detached, finished; /* counts of calls */
};

static par_gpu_queue *queues;
static pthread_mutex_t queues_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool ever_detached;

static par_status equip(par_call *call, par_gpu_queue *queue, CUcontext handle, int device) {
    PAR_CHECK(par_find_context(call, handle, &queue->context));
    if (device >= 0 && device != queue->context->device)
        return par_fail(call, PAR_ERROR_ARGUMENT, ".stream is on GPU %d, but .device is %d; leave .device out",
                        queue->context->device, device);
    PAR_CHECK(PAR_DRIVER(call, "making an event", cuEventCreate(&queue->done, CU_EVENT_DISABLE_TIMING)));
    if (queue->stream) return PAR_OK;
    queue->owns_stream = true;
    par_status status = PAR_DRIVER(call, "making a stream", cuStreamCreate(&queue->stream, CU_STREAM_DEFAULT));
    if (status != PAR_OK) par_driver.cuEventDestroy(queue->done);
    return status;
}

par_status par_gpu_queue_create(par_call *call, par_gpu_queue **queue, int device, void *stream) {
    if (par_driver_absence()) return par_fail(call, PAR_ERROR_UNAVAILABLE, "%s", par_driver_absence());
    CUcontext handle;
    bool pushed;
    if (stream && stream != CU_STREAM_LEGACY && stream != CU_STREAM_PER_THREAD)
        PAR_CHECK(PAR_DRIVER(call, "asking for the stream's context", cuStreamGetCtx(stream, &handle)));
    else
        PAR_CHECK(par_choose_context(call, (par_home){.device = device}, &handle));
    PAR_CHECK(par_enter_context(call, handle, &pushed));
    par_gpu_queue *made = calloc(1, sizeof *made);
    if (made) made->stream = stream;
    par_status status = made ? equip(call, made, handle, device)
                             : par_fail(call, PAR_ERROR_MEMORY, "there is no host memory left for a queue; free some");
    par_leave_context(pushed);
    if (!made || status != PAR_OK) {
        free(made);
        return status;
    }
    pthread_mutex_lock(&queues_lock);
    made->next = queues;
    *queue = queues = made;
    pthread_mutex_unlock(&queues_lock);
    return PAR_OK;
}

static bool is_usable(const par_gpu_queue *queue) { return !par_driver_lost() && par_context_exists(queue->context); }

/* Waits for the detached calls, and takes back what they held. */
static CUresult settle(par_gpu_queue *queue) {
    unsigned long long detached = queue->detached;
    par_lock();
    par_lane *lanes = queue->parked;
    queue->parked = NULL;
    par_unlock();
    if ((!lanes && detached == queue->finished) || !is_usable(queue)) return CUDA_SUCCESS;
    CUresult result = par_driver.cuEventSynchronize(queue->done);
    if (result == CUDA_SUCCESS) queue->finished = detached;
    while (lanes) {
        par_lane *lane = lanes;
        lanes = lane->next;
        par_return_lane(lane);
    }
    return result;
}

par_status par_gpu_queue_wait(par_call *call, par_gpu_queue *queue) {
    return par_driver_check(call, settle(queue), "the GPU's work");
}

void par_wait_for_queues(void) {
    if (!ever_detached) return;
    pthread_mutex_lock(&queues_lock);
    for (par_gpu_queue *queue = queues; queue; queue = queue->next) settle(queue);
    pthread_mutex_unlock(&queues_lock);
}

void par_gpu_queue_destroy(par_gpu_queue *queue) {
    if (par_driver_lost()) return; /* after a fork, the list's lock may be taken */
    pthread_mutex_lock(&queues_lock);
    par_gpu_queue **link = &queues;
    while (*link != queue) link = &(*link)->next;
    *link = queue->next;
    pthread_mutex_unlock(&queues_lock);
    if (is_usable(queue)) {
        par_driver.cuEventDestroy(queue->done);
        if (queue->owns_stream) par_driver.cuStreamDestroy(queue->stream);
    }
    free(queue);
}

static par_status take_lane(par_call *call, par_gpu_queue *queue, CUcontext handle, par_lane **lane) {
    par_context *context;
    PAR_CHECK(par_find_context(call, handle, &context));
    *lane = NULL;
    if (queue) {
        if (context != queue->context)
            return par_fail(call, PAR_ERROR_ARGUMENT, "the queue's CUDA context has been destroyed; make a new queue");
        par_lock();
        *lane = queue->parked;
        if (*lane) queue->parked = (*lane)->next;
        par_unlock();
    }
    return *lane ? PAR_OK : par_take_lane(call, context, lane);
}

par_status par_gpu_open(par_call *call, par_gpu_queue *queue, par_home home) {
    if (par_driver_absence())
        return par_fail(call, PAR_ERROR_UNAVAILABLE, "device memory is out of reach: %s", par_driver_absence());
    if (!queue) par_wait_for_queues();
    CUcontext handle = queue ? queue->context->handle : NULL;
    bool pushed;
    par_lane *lane;
    if (!queue) PAR_CHECK(par_choose_context(call, home, &handle));
    PAR_CHECK(par_enter_context(call, handle, &pushed));
    par_status status = take_lane(call, queue, handle, &lane);
    if (status != PAR_OK) {
        par_leave_context(pushed);
        return status;
    }
    call->lane = lane;
    lane->queue = queue;
    lane->pushed = pushed;
    lane->stream[PAR_COMPUTE] = queue ? queue->stream : CU_STREAM_LEGACY;
    lane->busy[PAR_COMPUTE] = true; /* with the program's own work */
    par_block **end = &call->spare;
    while (*end) end = &(*end)->next;
    *end = lane->scratch;
    lane->scratch = NULL;
    /* That name stands for another stream on each thread. */
    if (queue && queue->stream == CU_STREAM_PER_THREAD)
        PAR_CHECK(PAR_DRIVER(call, "joining streams", cuStreamWaitEvent(queue->stream, queue->done, 0)));
    return par_ready_lane(call);
}

par_status par_gpu_close(par_call *call, bool detach) {
    par_lane *lane = call->lane;
    par_gpu_queue *queue = lane->queue;
    bool pushed = lane->pushed;
    detach = detach && par_driver.cuEventRecord(queue->done, queue->stream) == CUDA_SUCCESS;
    par_status status = detach ? PAR_OK : par_gpu_wait(call);
    call->lane = NULL;
    if (detach) {
        lane->scratch = call->spare;
        call->spare = NULL;
        ever_detached = true;
        queue->detached++;
        par_lock();
        lane->next = queue->parked;
        queue->parked = lane;
        par_unlock();
    } else {
        par_return_lane(lane);
    }
    par_leave_context(pushed);
    return status;
}
