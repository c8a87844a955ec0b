#include "dispatch/queue.h"

#include "core/error.h"
#include "core/version.h"
#include "dispatch/range_check.h"
#include "dispatch/ranks/queue.h"
#include "dispatch/recordings/recording.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1024 };

par_status par_queue_on_gpu(par_call *call, par_queue *queue, par_home home, par_device_queue **gpu) {
    *gpu = queue->gpu;
    if (*gpu) return PAR_OK;
    const par_queue_options *options = &queue->options;
    bool elsewhere = options->device >= 0 && options->device != home.device;
    if (elsewhere || options->stream) home = (par_home){.device = options->device};
    if (queue->ranks && home.device < 0 && !options->stream) home = (par_home){.device = par_gpu_in_turn(queue->ranks)};
    par_device_queue *made;
    par_status status = par_device()->create_queue(call, &made, home, options->stream);
    if (status != PAR_OK) return status;
    if (atomic_compare_exchange_strong(&queue->gpu, gpu, made))
        *gpu = made;
    else
        par_device()->destroy_queue(made);
    return PAR_OK;
}

par_status par_queue_range_flag(par_call *call, par_queue *queue, int **flag) {
    *flag = queue->range_flag;
    if (*flag) return PAR_OK;
    void *made;
    PAR_OR_RETURN(call->device->alloc(call, PAR_PINNED, sizeof **flag, &made));
    *(int *)made = 0;
    if (atomic_compare_exchange_strong(&queue->range_flag, flag, made))
        *flag = made;
    else
        call->device->free(made);
    return PAR_OK;
}

/* The options that the caller's header had, and zeros for the rest. */
static par_queue_options options_of(const par_queue_options *given, uint32_t version) {
    enum { VERSION_1_BYTES = offsetof(par_queue_options, no_fallback) + sizeof given->no_fallback };
    par_queue_options options = {0};
    memcpy(&options, given, version < 2 ? VERSION_1_BYTES : offsetof(par_queue_options, end_));
    return options;
}

par_status par_create_queue(par_call *call, par_queue **out, const par_queue_options *given) {
    if (!out)
        return par_fail(call, PAR_ERROR_ARGUMENT, "the first argument is NULL; pass the address of a par_queue *");
    *out = NULL;
    par_status status = par_check_version(call);
    if (status != PAR_OK) return status;
    const par_queue_options known = options_of(given, call->site.version), *options = &known;
    if ((unsigned)options->backend > USING_FASTEST)
        return par_fail(call, PAR_ERROR_ARGUMENT, ".backend is %d; use one of the USING_* names", options->backend);
    if (options->threads < 0 || options->threads > MOST_THREADS)
        return par_fail(call, PAR_ERROR_ARGUMENT, ".threads is %d; use 1 to %d, or leave it out", options->threads,
                        MOST_THREADS);
    if (options->device < -1)
        return par_fail(call, PAR_ERROR_ARGUMENT, ".device is %d; GPUs count from 0", options->device);

    par_queue *queue = malloc(sizeof *queue);
    if (!queue) return par_fail(call, PAR_ERROR_MEMORY, "there is no host memory left for a queue; free some");
    *queue = (par_queue){.options = *options};

    /* A wrong device or stream is reported here, where it was named. */
    par_device_queue *gpu;
    if (options->backend == USING_CUDA && (options->device >= 0 || options->stream) && !par_cuda_backend.absence())
        status = par_queue_on_gpu(call, queue, (par_home){.device = -1}, &gpu);
    if (status == PAR_OK)
        *out = queue;
    else
        free(queue);
    return status;
}

int par_call_queue_create(par_site site, par_queue **queue, const par_queue_options *options) {
    par_call call = {.site = site, .algorithm = "par_queue_create"};
    return par_report(par_create_queue(&call, queue, options));
}

static par_status wait_for(par_queue *queue, const char *name) {
    par_call call = {.algorithm = name};
    if (!queue) return par_fail(&call, PAR_ERROR_ARGUMENT, "the queue is NULL; make one with par_queue_create");
    if (!queue->gpu) return PAR_OK;
    PAR_OR_RETURN(par_device()->wait_for_queue(&call, queue->gpu));
    /* The flag's memory goes if the program destroys the context. */
    int *flag = queue->range_flag;
    bool has_flag = flag && par_device()->place(flag, &(par_home){NULL, -1}) == PAR_PINNED;
    return has_flag ? par_take_range_error(&call, flag, -1) : PAR_OK;
}

par_status par_queue_wait(par_queue *queue) { return par_report(wait_for(queue, "par_queue_wait")); }

par_status par_queue_destroy(par_queue *queue) {
    if (!queue) return PAR_OK;
    par_status status = wait_for(queue, "par_queue_destroy");
    if (queue->ranks) status = par_leave_ranks(queue->ranks, status);
    par_drop_recordings(queue);
    if (queue->gpu) par_device()->destroy_queue(queue->gpu);
    if (queue->range_flag) par_device()->free(queue->range_flag);
    free(queue);
    return par_report(status);
}
