/* Queues, and the start and end of a call on the GPU.
 *
 * A call that returns before its work is done parks its lane, with its scratch, on its queue. The queue's next call
 * may use both at once, since the stream keeps the order. */
#include "backend_cuda/runtime/queue.h"

#include "core/backend.h"
#include "core/lock.h"

#include <stdlib.h>

static par_device_queue *queues;
static pthread_mutex_t queues_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t waiter_left = PTHREAD_COND_INITIALIZER;
static atomic_bool ever_detached;

static par_status enter(const par_call *call, CUcontext handle, par_visit *visit) {
    return par_driver_check(call, par_enter_context(handle, visit), "entering the GPU's context");
}

static par_status equip(par_call *call, par_device_queue *queue, CUcontext handle, int device) {
    PAR_OR_RETURN(par_find_context(call, handle, &queue->context));
    if (device >= 0 && device != queue->context->device)
        return par_fail(call, PAR_ERROR_ARGUMENT, ".stream is on GPU %d, but .device is %d; leave .device out",
                        queue->context->device, device);
    PAR_OR_RETURN(PAR_DRIVER(call, "making an event", cuEventCreate(&queue->done, CU_EVENT_DISABLE_TIMING)));
    if (queue->stream) return PAR_OK;
    queue->owns_stream = true;
    par_status status = PAR_DRIVER(call, "making a stream", cuStreamCreate(&queue->stream, CU_STREAM_DEFAULT));
    if (status != PAR_OK) par_driver.cuEventDestroy(queue->done);
    return status;
}

par_status par_gpu_create_queue(par_call *call, par_device_queue **queue, par_home home, void *stream) {
    if (par_driver_absence()) return par_fail(call, PAR_ERROR_UNAVAILABLE, "%s", par_driver_absence());
    CUcontext handle;
    par_visit visit;
    if (stream && stream != CU_STREAM_LEGACY && stream != CU_STREAM_PER_THREAD)
        PAR_OR_RETURN(PAR_DRIVER(call, "asking for the stream's context", cuStreamGetCtx(stream, &handle)));
    else
        PAR_OR_RETURN(par_choose_context(call, home, &handle));
    PAR_OR_RETURN(enter(call, handle, &visit));
    par_device_queue *made = malloc(sizeof *made);
    if (made) *made = (par_device_queue){.stream = stream, .marking = PTHREAD_MUTEX_INITIALIZER};
    par_status status = made ? equip(call, made, handle, home.device)
                             : par_fail(call, PAR_ERROR_MEMORY, "there is no host memory left for a queue; free some");
    par_leave_context(visit);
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

static bool has_work(const par_device_queue *queue) { return queue->detached != queue->finished; }

/* A context that has been destroyed finished its work first. */
static CUresult wait_until_done(const par_device_queue *queue) {
    if (!par_context_exists(queue->context)) return CUDA_SUCCESS;
    par_visit visit;
    CUresult result = par_enter_context(queue->context->handle, &visit);
    if (result != CUDA_SUCCESS) return result;
    result = par_driver.cuEventSynchronize(queue->done);
    par_leave_context(visit);
    return result;
}

/* Waits for the detached calls, and takes back what they held. */
static CUresult settle(par_device_queue *queue) {
    unsigned long long detached = queue->detached;
    par_lock();
    par_lane *lanes = queue->parked;
    queue->parked = NULL;
    par_unlock();
    if (!lanes && !has_work(queue)) return CUDA_SUCCESS;
    CUresult result = wait_until_done(queue);
    if (result == CUDA_SUCCESS) queue->finished = detached;
    while (lanes) {
        par_lane *lane = lanes;
        lanes = lane->next;
        par_return_lane(lane);
    }
    return result;
}

par_status par_gpu_wait_for_queue(par_call *call, par_device_queue *queue) {
    if (par_driver_lost() && has_work(queue))
        return par_fail(call, PAR_ERROR_UNAVAILABLE, "the queue's work is out of reach: %s", par_driver_absence());
    return par_driver_check(call, settle(queue), "the GPU's work");
}

/* The lock is let go while it waits, since a queue's work may itself be waiting for a thread that makes queues. */
bool par_gpu_wait_for_all_queues(void) {
    if (!ever_detached || par_driver_lost()) return false;
    bool any = false;
    pthread_mutex_lock(&queues_lock);
    for (par_device_queue *queue = queues; queue; queue = queue->next) {
        if (!has_work(queue)) continue;
        any = true;
        queue->waiters++;
        pthread_mutex_unlock(&queues_lock);
        settle(queue);
        pthread_mutex_lock(&queues_lock);
        if (!--queue->waiters) pthread_cond_broadcast(&waiter_left);
    }
    pthread_mutex_unlock(&queues_lock);
    return any;
}

void par_gpu_destroy_queue(par_device_queue *queue) {
    if (par_driver_lost()) return; /* after a fork, the list's lock may be taken */
    pthread_mutex_lock(&queues_lock);
    while (queue->waiters) pthread_cond_wait(&waiter_left, &queues_lock);
    par_device_queue **link = &queues;
    while (*link != queue) link = &(*link)->next;
    *link = queue->next;
    pthread_mutex_unlock(&queues_lock);
    par_visit visit;
    if (par_context_exists(queue->context) && par_enter_context(queue->context->handle, &visit) == CUDA_SUCCESS) {
        par_driver.cuEventDestroy(queue->done);
        if (queue->owns_stream) par_driver.cuStreamDestroy(queue->stream);
        par_leave_context(visit);
    }
    free(queue);
}

/* Any use of the legacy stream would spoil the capture of a blocking stream, and asking about it then is an error. */
static par_status refuse_capture(par_call *call, CUstream stream) {
    CUstreamCaptureStatus capture;
    PAR_OR_RETURN(PAR_DRIVER(call, "asking about the stream", cuStreamIsCapturing(stream, &capture)));
    if (capture == CU_STREAM_CAPTURE_STATUS_NONE) return PAR_OK;
    cuuint64_t number = 0;
    PAR_OR_RETURN(PAR_DRIVER(call, "asking about the stream",
                             cuStreamGetCaptureInfo(stream, &capture, &number, NULL, NULL, NULL, NULL)));
    if (capture == CU_STREAM_CAPTURE_STATUS_ACTIVE) call->capture = number + 1;
    return par_fail(call, PAR_ERROR_ARGUMENT,
                    "the stream is being captured, which only algorithms on an async queue can be; make the call "
                    "before or after the capture");
}

static par_status take_lane(par_call *call, par_device_queue *queue, CUcontext handle, par_lane **lane) {
    if (!queue || !queue->owns_stream) PAR_OR_RETURN(refuse_capture(call, queue ? queue->stream : CU_STREAM_LEGACY));
    if (!queue) {
        par_context *context;
        PAR_OR_RETURN(par_find_context(call, handle, &context));
        return par_take_lane(call, context, lane);
    }
    par_lock();
    *lane = queue->parked;
    if (*lane) queue->parked = (*lane)->next;
    par_unlock();
    return *lane ? PAR_OK : par_take_lane(call, queue->context, lane);
}

/* CU_STREAM_PER_THREAD is another stream on each thread, so the queue's order takes an event. */
static CUresult join(const par_device_queue *queue) {
    return queue->stream == CU_STREAM_PER_THREAD ? par_driver.cuStreamWaitEvent(queue->stream, queue->done, 0)
                                                 : CUDA_SUCCESS;
}

/* Moves `done` past this thread's work, and keeps it past that of the others. */
static bool mark_done(par_device_queue *queue) {
    pthread_mutex_lock(&queue->marking);
    bool marked = join(queue) == CUDA_SUCCESS && par_driver.cuEventRecord(queue->done, queue->stream) == CUDA_SUCCESS;
    pthread_mutex_unlock(&queue->marking);
    return marked;
}

static par_status require_driver(const par_call *call) {
    const char *why = par_driver_absence();
    return why ? par_fail(call, PAR_ERROR_UNAVAILABLE, "device memory is out of reach: %s", why) : PAR_OK;
}

par_status par_enter_queue(const par_call *call, const par_device_queue *queue, par_visit *visit) {
    PAR_OR_RETURN(require_driver(call));
    /* The driver does not check a context's handle, which may even be another's by now. */
    if (par_context_exists(queue->context)) return enter(call, queue->context->handle, visit);
    par_fail(call, PAR_ERROR_ARGUMENT, "the queue's CUDA context has been destroyed; make a new queue");
    return PAR_ERROR_ARGUMENT;
}

static par_status enter_home(const par_call *call, par_home home, CUcontext *handle, par_visit *visit) {
    PAR_OR_RETURN(require_driver(call));
    par_gpu_wait_for_all_queues();
    PAR_OR_RETURN(par_choose_context(call, home, handle));
    return enter(call, *handle, visit);
}

par_status par_gpu_open(par_call *call, par_device_queue *queue, par_home home) {
    CUcontext handle = NULL;
    par_visit visit;
    par_lane *lane = NULL;
    PAR_OR_RETURN(queue ? par_enter_queue(call, queue, &visit) : enter_home(call, home, &handle, &visit));
    par_status status = take_lane(call, queue, handle, &lane);
    if (!lane) {
        par_leave_context(visit);
        return status;
    }
    call->lane = lane;
    lane->queue = queue;
    lane->visit = visit;
    lane->stream[PAR_COMPUTE] = queue ? queue->stream : CU_STREAM_LEGACY;
    lane->busy[PAR_COMPUTE] = true; /* with the program's own work */
    par_block **end = &call->spare;
    while (*end) end = &(*end)->next;
    *end = lane->scratch;
    lane->scratch = NULL;
    if (queue) PAR_OR_RETURN(par_driver_check(call, join(queue), "joining streams"));
    /* A CPU backend only copies. A call that has no backend yet may still get this one. */
    return call->backend && call->backend != &par_cuda_backend ? PAR_OK : par_ready_lane(call);
}

par_status par_gpu_close(par_call *call, bool detach) {
    par_lane *lane = call->lane;
    par_device_queue *queue = lane->queue;
    par_visit visit = lane->visit;
    detach = detach && !lane->graph && mark_done(queue);
    par_status status = detach ? PAR_OK : par_gpu_wait(call);
    call->lane = NULL;
    if (detach) {
        lane->scratch = call->spare;
        call->spare = NULL;
        ever_detached = true;
        par_lock();
        lane->next = queue->parked;
        queue->parked = lane;
        queue->detached++;
        par_unlock();
    } else if (!lane->graph) {
        par_return_lane(lane);
    }
    par_leave_context(visit);
    return status;
}
