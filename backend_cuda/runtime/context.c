#include "backend_cuda/runtime/context.h"

#include "backend_cuda/precompiled.h"
#include "core/settings.h"
#include "core/tuning.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_DEVICES = 64 };

/* This list only grows, so it is read without a lock. */
static par_context *_Atomic contexts;

static bool primary_context_is_active(CUdevice device) {
    unsigned flags;
    int active;
    return par_driver.cuDevicePrimaryCtxGetState(device, &flags, &active) == CUDA_SUCCESS && active;
}

static CUstreamCaptureMode swap_capture_mode(CUstreamCaptureMode mode) {
    par_driver.cuThreadExchangeStreamCaptureMode(&mode);
    return mode;
}

/* It is never released, so that device memory lasts. It is retained again if the program has reset the device. */
static par_status primary_context(const par_call *call, int device, CUcontext *handle) {
    static _Atomic(CUcontext) retained[MOST_DEVICES];
    CUdevice id;
    if (device >= MOST_DEVICES || par_driver.cuDeviceGet(&id, device) != CUDA_SUCCESS)
        return par_fail(call, PAR_ERROR_ARGUMENT, "there is no GPU %d; par-info lists those that there are", device);
    *handle = retained[device];
    if (*handle && primary_context_is_active(id)) return PAR_OK;
    CUstreamCaptureMode mode = swap_capture_mode(CU_STREAM_CAPTURE_MODE_RELAXED);
    CUresult result = par_driver.cuDevicePrimaryCtxRetain(handle, id);
    swap_capture_mode(mode);
    PAR_OR_RETURN(par_driver_check(call, result, "starting the GPU"));
    retained[device] = *handle;
    return PAR_OK;
}

par_status par_choose_context(const par_call *call, par_home home, CUcontext *handle) {
    *handle = home.context;
    if (*handle && home.device >= 0) return PAR_OK;
    CUdevice current = -1;
    if (par_driver.cuCtxGetCurrent(handle) == CUDA_SUCCESS && *handle) {
        if (par_driver.cuCtxGetDevice(&current) != CUDA_SUCCESS) current = -1;
        unsigned long long id;
        if (current >= 0 && (home.device < 0 || home.device == current) &&
            par_driver.cuCtxGetId(*handle, &id) == CUDA_SUCCESS)
            return PAR_OK;
    }
    *handle = home.context;
    if (*handle) return PAR_OK;
    return primary_context(call, home.device >= 0 ? home.device : current >= 0 ? current : 0, handle);
}

CUresult par_enter_context(CUcontext handle, par_visit *visit) {
    CUcontext current;
    visit->pushed = par_driver.cuCtxGetCurrent(&current) != CUDA_SUCCESS || current != handle;
    CUresult result = visit->pushed ? par_driver.cuCtxPushCurrent(handle) : CUDA_SUCCESS;
    if (result == CUDA_SUCCESS) visit->capture_mode = swap_capture_mode(CU_STREAM_CAPTURE_MODE_RELAXED);
    return result;
}

void par_leave_context(par_visit visit) {
    CUcontext left;
    swap_capture_mode(visit.capture_mode);
    if (visit.pushed) par_driver.cuCtxPopCurrent(&left);
}

void par_wait_for_legacy_stream(CUcontext handle) {
    par_visit visit;
    CUstreamCaptureStatus capture;
    if (par_enter_context(handle, &visit) != CUDA_SUCCESS) return;
    if (par_driver.cuStreamIsCapturing(CU_STREAM_LEGACY, &capture) == CUDA_SUCCESS)
        par_driver.cuStreamSynchronize(CU_STREAM_LEGACY);
    par_leave_context(visit);
}

static void *obtain_device(par_pool *pool, size_t bytes) {
    CUdeviceptr memory;
    (void)pool;
    return par_driver.cuMemAlloc(&memory, bytes) == CUDA_SUCCESS ? (void *)memory : NULL;
}

static void *obtain_pinned(par_pool *pool, size_t bytes) {
    void *memory;
    (void)pool;
    return par_driver.cuMemHostAlloc(&memory, bytes, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP) ==
                   CUDA_SUCCESS
               ? memory
               : NULL;
}

/* A block may come back after its call has left the context. If the context has been destroyed since, the block went
 * with it, and its address may by now belong to another. */
static void give_up(const par_context *context, void *memory, bool pinned) {
    par_visit visit;
    if (!par_context_exists(context) || par_enter_context(context->handle, &visit) != CUDA_SUCCESS) return;
    if (pinned)
        par_driver.cuMemFreeHost(memory);
    else
        par_driver.cuMemFree((CUdeviceptr)memory);
    par_leave_context(visit);
}

#define OWNER(pool, member) ((par_context *)((char *)(pool)-offsetof(par_context, member)))
static void give_up_device(par_pool *pool, void *memory) { give_up(OWNER(pool, device_pool), memory, false); }
static void give_up_pinned(par_pool *pool, void *memory) { give_up(OWNER(pool, pinned_pool), memory, true); }

static CUresult ask_allocation_id(CUdeviceptr memory, unsigned long long *id) {
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_BUFFER_ID;
    *id = 0;
    return par_driver.cuPointerGetAttributes(1, &attribute, (void *[]){id}, memory);
}

static par_status read_device(const par_call *call, par_context *c) {
    const char *action = "asking about the GPU";
    int major, minor;
    const struct {
        int *value;
        CUdevice_attribute name;
    } attributes[] = {{&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
                      {&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
                      {&c->multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT}};
    PAR_OR_RETURN(PAR_DRIVER(call, action, cuCtxGetDevice(&c->device)));
    PAR_OR_RETURN(PAR_DRIVER(call, action, cuDeviceTotalMem(&c->memory, c->device)));
    for (size_t k = 0; k < sizeof attributes / sizeof *attributes; k++)
        PAR_OR_RETURN(
            PAR_DRIVER(call, action, cuDeviceGetAttribute(attributes[k].value, attributes[k].name, c->device)));
    c->architecture = 10 * major + minor;
    return PAR_DRIVER(call, "allocating device memory", cuMemAlloc(&c->anchor, 1));
}

/* The CUDA runtime, which holds the precompiled kernels, registers an exit handler of its own when it starts. */
static void start_runtime(void) {
    par_find_precompiled("move<PAR_MOVE_THREADS>", &(CUkernel){0});
    par_driver_watch_exit();
}

static par_context *look_up(unsigned long long id) {
    par_context *c = contexts;
    while (c && c->id != id) c = c->next;
    return c;
}

static par_status add_context(const par_call *call, CUcontext handle, unsigned long long id) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    par_context *c = calloc(1, sizeof *c);
    if (!c) return par_fail(call, PAR_ERROR_MEMORY, "there is no host memory left to start the GPU; free some");
    par_status status = read_device(call, c);
    if (status != PAR_OK) {
        free(c);
        return status;
    }
    pthread_once(&once, start_runtime);
    c->handle = handle;
    c->id = id;
    ask_allocation_id(c->anchor, &c->anchor_id);
    c->device_pool =
        (par_pool){obtain_device, give_up_device, par_get_settings()->device_memory, .idle_limit = c->memory / 8};
    c->pinned_pool = (par_pool){obtain_pinned, give_up_pinned, SIZE_MAX, .idle_limit = PAR_IDLE_PINNED_BYTES};
    c->next = contexts;
    contexts = c;
    return PAR_OK;
}

par_status par_find_context(const par_call *call, CUcontext handle, par_context **context) {
    static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;
    unsigned long long id;
    PAR_OR_RETURN(PAR_DRIVER(call, "entering the GPU's context", cuCtxGetId(handle, &id)));
    *context = look_up(id);
    if (*context) return PAR_OK;
    pthread_mutex_lock(&adding);
    par_status status = look_up(id) ? PAR_OK : add_context(call, handle, id);
    pthread_mutex_unlock(&adding);
    *context = look_up(id);
    return status;
}

/* A context that has faulted may refuse the question, but it exists, and has an error to report. */
bool par_context_exists(const par_context *context) {
    if (par_driver_lost()) return false;
    unsigned long long id;
    CUresult result = ask_allocation_id(context->anchor, &id);
    return result == CUDA_SUCCESS ? id == context->anchor_id : par_is_fault(result);
}

par_context *par_contexts(void) { return contexts; }

bool par_gpu_in_use(void) {
    CUcontext handle = NULL;
    if (!par_driver_running() || par_driver.cuCtxGetCurrent(&handle) != CUDA_SUCCESS) return false;
    if (!handle && (!primary_context_is_active(0) || primary_context(NULL, 0, &handle) != PAR_OK)) return false;
    par_visit visit;
    if (par_enter_context(handle, &visit) != CUDA_SUCCESS) return false;
    /* Unlike a query of the legacy stream, this spoils no graph that is being captured. */
    CUevent probe;
    bool healthy = par_driver.cuEventCreate(&probe, CU_EVENT_DISABLE_TIMING) == CUDA_SUCCESS;
    if (healthy) par_driver.cuEventDestroy(probe);
    par_leave_context(visit);
    return healthy;
}
