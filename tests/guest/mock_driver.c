/* See mock_driver.h. It does without cuda.h, so that the functions which only succeed or fail need no parameters. */
#include "mock_driver.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { MULTIPROCESSORS = 16, MAJOR = 75, LATEST_VERSION = 99000 };

driver_failure mock_failure;

static int answer(const char *function) {
    const char *failing = mock_failure.function;
    return failing && strncmp(function, failing, strlen(failing)) == 0 ? mock_failure.error : 0;
}

/* A function that does `action`, unless it is to fail. */
#define MOCK(name, action, ...)     \
    int name(__VA_ARGS__) {         \
        int error = answer(#name);  \
        if (!error) (void)(action); \
        return error;               \
    }
#define IDLE(name) MOCK(name, 0, void)
#define MAKES_A_HANDLE(name) MOCK(name, *handle = &mock_failure, void **handle)

static const char *name_of(int error) {
    static char name[32];
    snprintf(name, sizeof name, "driver error %d", error);
    return name;
}

// clang-format off
MOCK(cuGetErrorName, *name = name_of(code), int code, const char **name)
MOCK(cuGetErrorString, *text = "mocked", int code, const char **text)
MOCK(cuDriverGetVersion, *version = mock_failure.old_version ? mock_failure.old_version : LATEST_VERSION, int *version)
MOCK(cuDeviceGetCount, *count = 1, int *count)
MOCK(cuDeviceGet, *device = 0, int *device)
MOCK(cuCtxGetDevice, *device = 0, int *device)
MOCK(cuDeviceGetAttribute, *value = name == MAJOR ? (mock_failure.old_gpu ? 6 : 9) : name == MULTIPROCESSORS ? 4 : 0, int *value, int name)
MOCK(cuDeviceTotalMem_v2, *bytes = 1 << 30, size_t *bytes)
MOCK(cuDevicePrimaryCtxGetState, *active = 1, int device, const unsigned *flags, int *active)
MOCK(cuCtxGetCurrent, *context = NULL, void **context)
MOCK(cuCtxGetId, *id = 1, void *context, uint64_t *id)
MOCK(cuStreamIsCapturing, *status = 0, void *stream, int *status)
MOCK(cuStreamGetCaptureInfo_v3, *status = 0, void *stream, int *status)
MOCK(cuStreamEndCapture, *graph = &mock_failure, void *stream, void **graph)
MOCK(cuMemAlloc_v2, *memory = malloc(bytes), void **memory, size_t bytes)
MOCK(cuMemHostAlloc, *memory = malloc(bytes), void **memory, size_t bytes)
MOCK(cuMemFree_v2, (free(memory), 0), void *memory)
MOCK(cuMemFreeHost, (free(memory), 0), void *memory)
MOCK(cuMemcpyAsync, memmove(to, from, bytes), void *to, const void *from, size_t bytes)
MOCK(cuMemsetD8Async, memset(to, byte, bytes), void *to, unsigned char byte, size_t bytes)
MOCK(cuFuncGetAttribute, *value = 0, int *value)
MOCK(cuOccupancyMaxActiveBlocksPerMultiprocessor, *blocks = 2, int *blocks)

MAKES_A_HANDLE(cuDevicePrimaryCtxRetain) MAKES_A_HANDLE(cuStreamCreate) MAKES_A_HANDLE(cuEventCreate)
MAKES_A_HANDLE(cuLibraryLoadData) MAKES_A_HANDLE(cuLibraryGetKernel) MAKES_A_HANDLE(cuKernelGetFunction)
MAKES_A_HANDLE(cuGraphInstantiateWithFlags)

IDLE(cuInit) IDLE(cuDeviceGetName) IDLE(cuCtxPushCurrent_v2) IDLE(cuCtxPopCurrent_v2) IDLE(cuPointerGetAttributes)
IDLE(cuStreamDestroy_v2) IDLE(cuStreamSynchronize) IDLE(cuStreamQuery) IDLE(cuStreamWaitEvent) IDLE(cuStreamGetCtx)
IDLE(cuThreadExchangeStreamCaptureMode) IDLE(cuEventDestroy_v2) IDLE(cuEventRecord) IDLE(cuEventSynchronize)
IDLE(cuLibraryUnload) IDLE(cuFuncLoad) IDLE(cuLaunchKernel) IDLE(cuLaunchKernelEx)
IDLE(cuStreamBeginCapture_v2) IDLE(cuGraphLaunch) IDLE(cuGraphDestroy) IDLE(cuGraphExecDestroy)
    // clang-format on
