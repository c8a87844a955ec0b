/* The CUDA driver, loaded on first need, so that the library itself loads without one. */
#ifndef PAR_CUDA_DRIVER_H
#define PAR_CUDA_DRIVER_H

#include "backend_cuda/runtime/errors.h"

/* This form is in every toolkit and driver that the library takes, and the only one from CUDA 13 on. */
#undef cuStreamGetCaptureInfo
#define cuStreamGetCaptureInfo cuStreamGetCaptureInfo_v3

// clang-format off
#define PAR_DRIVER_FUNCTIONS(X)                                                                                        \
    X(cuInit) X(cuDriverGetVersion) X(cuGetErrorName) X(cuGetErrorString)                                              \
    X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetAttribute) X(cuDeviceGetName) X(cuDeviceTotalMem)                  \
    X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxGetState)                                                          \
    X(cuCtxGetCurrent) X(cuCtxPushCurrent) X(cuCtxPopCurrent) X(cuCtxGetId) X(cuCtxGetDevice)                          \
    X(cuStreamCreate) X(cuStreamDestroy) X(cuStreamSynchronize) X(cuStreamQuery) X(cuStreamWaitEvent)                  \
    X(cuStreamGetCtx) X(cuStreamIsCapturing) X(cuThreadExchangeStreamCaptureMode)                                      \
    X(cuStreamGetCaptureInfo) X(cuStreamBeginCapture) X(cuStreamEndCapture)                                            \
    X(cuGraphInstantiate) X(cuGraphLaunch) X(cuGraphDestroy) X(cuGraphExecDestroy)                                     \
    X(cuEventCreate) X(cuEventDestroy) X(cuEventRecord) X(cuEventSynchronize)                                          \
    X(cuMemAlloc) X(cuMemFree) X(cuMemHostAlloc) X(cuMemFreeHost) X(cuMemcpyAsync) X(cuMemsetD8Async)                  \
    X(cuPointerGetAttributes)                                                                                          \
    X(cuLibraryLoadData) X(cuLibraryUnload) X(cuLibraryGetKernel) X(cuKernelGetFunction) X(cuFuncLoad)                 \
    X(cuFuncGetAttribute) X(cuLaunchKernel) X(cuLaunchKernelEx) X(cuOccupancyMaxActiveBlocksPerMultiprocessor)
// clang-format on

#define PAR_DRIVER_SLOT(name) __typeof__(name) *name;
typedef struct {
    PAR_DRIVER_FUNCTIONS(PAR_DRIVER_SLOT)
} par_driver_table;

/* Valid once par_driver_absence has returned NULL, or par_driver_running true. */
extern par_driver_table par_driver;

/* Loads and starts the driver. NULL if there is a GPU to run on, else why not and what to do. */
const char *par_driver_absence(void);

/* Whether anyone in this process has started the driver. Asking does not start it. */
bool par_driver_running(void);

/* Whether CUDA was in use, but has been lost to a fork or to the process's exit. */
bool par_driver_lost(void);

/* Takes CUDA for lost once the exit handlers that are registered so far have their turn. */
void par_driver_watch_exit(void);

/* Such as 12040 for CUDA 12.4, or 0 until the driver has been loaded. */
int par_driver_version(void);

/* PAR_DRIVER(call, "copying to the GPU", cuMemcpyAsync(...)) */
#define PAR_DRIVER(call, action, ...) par_driver_check(call, par_driver.__VA_ARGS__, action)

#endif
