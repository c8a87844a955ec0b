/* What a program does with CUDA by itself. It needs no CUDA header, so these tests build, and skip, anywhere. */
#ifndef TESTS_GUEST_OWN_CUDA_H
#define TESTS_GUEST_OWN_CUDA_H

#include "support/harness.h"

#define LEGACY_STREAM ((void *)1)
#define PER_THREAD_STREAM ((void *)2)
enum { NON_BLOCKING = 1, NOT_READY = 600 };

/* The driver's functions, without their prefix and version. */
// clang-format off
#define OWN_CUDA_FUNCTIONS(X)                                                                                          \
    X(Init, , unsigned)                                                                                                \
    X(DeviceGetCount, , int *)                                                                                         \
    X(DevicePrimaryCtxRetain, , void **, int)                                                                          \
    X(DevicePrimaryCtxGetState, , int, unsigned *, int *)                                                              \
    X(CtxCreate, _v2, void **, unsigned, int)                                                                          \
    X(CtxDestroy, _v2, void *)                                                                                         \
    X(CtxGetCurrent, , void **)                                                                                        \
    X(CtxSetCurrent, , void *)                                                                                         \
    X(CtxPopCurrent, _v2, void **)                                                                                     \
    X(StreamCreate, , void **, unsigned)                                                                               \
    X(StreamDestroy, _v2, void *)                                                                                      \
    X(StreamSynchronize, , void *)                                                                                     \
    X(StreamBeginCapture, _v2, void *, int)                                                                            \
    X(StreamEndCapture, , void *, void **)                                                                             \
    X(ThreadExchangeStreamCaptureMode, , int *)                                                                        \
    X(GraphInstantiateWithFlags, , void **, void *, unsigned long long)                                                \
    X(GraphLaunch, , void *, void *)                                                                                   \
    X(MemsetD32Async, , void *, unsigned, size_t, void *)                                                              \
    X(GraphDestroy, , void *)                                                                                          \
    X(MemAlloc, _v2, void *, size_t)                                                                                   \
    X(MemAllocAsync, , void *, size_t, void *)                                                                         \
    X(MemAllocManaged, , void *, size_t, unsigned)                                                                     \
    X(MemHostAlloc, , void *, size_t, unsigned)                                                                        \
    X(MemHostRegister, _v2, void *, size_t, unsigned)                                                                  \
    X(MemHostUnregister, , void *)                                                                                     \
    X(MemFree, _v2, void *)                                                                                            \
    X(MemcpyAsync, , void *, const void *, size_t, void *)                                                             \
    X(PointerGetAttribute, , void *, int, const void *)                                                                \
    X(ModuleLoadData, , void **, const void *)                                                                         \
    X(ModuleGetFunction, , void **, void *, const char *)                                                              \
    X(LaunchKernel, , void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *, void **,   \
      void **)
// clang-format on

#define OWN_CUDA_SLOT(name, version, ...) int (*name)(__VA_ARGS__);
extern struct own_cuda { OWN_CUDA_FUNCTIONS(OWN_CUDA_SLOT) } cu;

/* CU(MemFree(p)) succeeds. */
#define CU(call) EQUAL(cu.call, 0)

/* Loads the driver and fills `cu`, or skips the test. */
void load_cuda(void);
/* Starts it as well. Returns the number of GPUs. */
int start_cuda(void);
/* Then makes GPU 0's primary context the current one. */
void use_primary_context(void);

void *current_context(void);
bool primary_context_is_active(int device);
/* Whether the driver has an allocation there. */
bool cuda_knows(const void *pointer);

/* Enqueues a kernel that idles until it is released, or for that long, and then writes n ones. One runs at a time,
 * always in one context. */
void start_late_fill(void *stream, int *ones, size_t n, unsigned milliseconds);
void release_late_fill(void);
bool late_fill_has_finished(void);

#endif
