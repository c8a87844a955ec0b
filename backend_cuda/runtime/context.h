/* What the library keeps for each CUDA context that it has worked in. */
#ifndef PAR_CUDA_CONTEXT_H
#define PAR_CUDA_CONTEXT_H

#include "backend_cuda/runtime/device.h"
#include "backend_cuda/runtime/driver.h"
#include "core/pool.h"

typedef struct par_context {
    struct par_context *next;
    CUcontext handle;
    unsigned long long id; /* unlike the handle, never used again */
    int device, architecture, multiprocessors;
    size_t memory;
    par_pool device_pool, pinned_pool;
    struct par_lane *idle_lanes;
    _Atomic uint64_t loaded_sorts; /* a bit for each kind of radix sort whose kernels it has */
    CUdeviceptr anchor;            /* an allocation that goes when the program destroys the context */
    unsigned long long anchor_id;
} par_context;

/* The context for data at `home`: that of its device memory; else the current one, if that is on its GPU; else that of
 * its other memory; else the primary one. */
par_status par_choose_context(const par_call *call, par_home home, CUcontext *handle);

/* What par_enter_context changed on this thread. */
typedef struct {
    bool pushed;
    CUstreamCaptureMode capture_mode;
} par_visit;

/* Makes a context current, and lets this thread allocate, free and wait while a CUDA graph is being captured: by
 * default the driver refuses those, and spoils the capture. Every driver call that acts in a context comes between
 * these two. If entering fails, there is nothing to leave. */
CUresult par_enter_context(CUcontext handle, par_visit *visit);
void par_leave_context(par_visit visit);

/* Does nothing while the legacy stream is tied to a stream that is being captured. */
void par_wait_for_legacy_stream(CUcontext handle);

/* The state of the current context, which is `handle`. */
par_status par_find_context(const par_call *call, CUcontext handle, par_context **context);

/* Whether it may be used: the program has not destroyed it, and the driver is not lost. */
bool par_context_exists(const par_context *context);

/* All that the library has worked in, newest first. */
par_context *par_contexts(void);

#endif
