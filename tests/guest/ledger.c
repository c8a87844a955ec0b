#include "ledger.h"

#include <errno.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>

const char *const resource_names[] = {"host blocks", "device blocks", "pinned blocks", "streams", "events"};
_Thread_local bool on_the_ledger;

static atomic_long held[RESOURCES];
static long to_grant, to_refuse, refused_so_far;

void ration(long granted, long refused) { to_grant = granted, to_refuse = refused, refused_so_far = 0; }

long refusals(void) { return refused_so_far; }

balance read_ledger(void) {
    balance now;
    for (resource r = 0; r < RESOURCES; r++) now.held[r] = held[r];
    return now;
}

static bool is_refused(void) {
    if (!on_the_ledger || refused_so_far == to_refuse || to_grant-- > 0) return false;
    refused_so_far++;
    errno = ENOMEM;
    return true;
}

static void enter(resource r, long change) {
    if (on_the_ledger) held[r] += change;
}

#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

static void *taken(void *memory) { return enter(HOST_BLOCKS, memory != NULL), memory; }

WRAP(void *, malloc, size_t size) { return is_refused() ? NULL : taken(__real_malloc(size)); }
WRAP(void *, calloc, size_t n, size_t size) { return is_refused() ? NULL : taken(__real_calloc(n, size)); }
WRAP(char *, strdup, const char *text) { return is_refused() ? NULL : taken(__real_strdup(text)); }
WRAP(char *, strndup, const char *text, size_t n) { return is_refused() ? NULL : taken(__real_strndup(text, n)); }

WRAP(void *, realloc, void *memory, size_t size) {
    return is_refused() ? NULL : memory ? __real_realloc(memory, size) : taken(__real_realloc(NULL, size));
}

WRAP(int, posix_memalign, void **memory, size_t alignment, size_t size) {
    int error = is_refused() ? ENOMEM : __real_posix_memalign(memory, alignment, size);
    enter(HOST_BLOCKS, !error);
    return error;
}

WRAP(void *, tsearch, const void *key, void **root, int (*compare)(const void *, const void *)) {
    return is_refused() ? NULL : __real_tsearch(key, root, compare);
}

WRAP(void, free, void *memory) {
    enter(HOST_BLOCKS, -(memory != NULL));
    __real_free(memory);
}

#ifdef HAVE_CUDA
#include "backend_cuda/precompiled.h"
#include "backend_cuda/radix.h"
#include "backend_cuda/runtime/driver.h"

/* The CUDA runtime is linked in as well, but its heap is its own affair. */
#define OFF_THE_LEDGER(call)          \
    bool was_on = on_the_ledger;      \
    on_the_ledger = false;            \
    __typeof__(call) result = (call); \
    on_the_ledger = was_on;           \
    return result

WRAP(cudaError_t, par_find_precompiled, const char *name, CUkernel *kernel) {
    OFF_THE_LEDGER(__real_par_find_precompiled(name, kernel));
}
WRAP(cudaError_t, par_cub_sort, par_radix_task *task) { OFF_THE_LEDGER(__real_par_cub_sort(task)); }
WRAP(cudaError_t, par_load_surveys, const par_radix_task *task) { OFF_THE_LEDGER(__real_par_load_surveys(task)); }
WRAP(cudaError_t, par_survey_keys, const par_radix_task *task, const par_key_survey *survey) {
    OFF_THE_LEDGER(__real_par_survey_keys(task, survey));
}
WRAP(cudaError_t, par_widen_keys, const par_radix_task *task, const uint32_t *low_words) {
    OFF_THE_LEDGER(__real_par_widen_keys(task, low_words));
}
WRAP(cudaError_t, par_function_of_stub, CUkernel kernel, CUfunction *function) {
    OFF_THE_LEDGER(__real_par_function_of_stub(kernel, function));
}

static par_driver_table real;

static CUresult entered(resource r, long change, CUresult result) {
    if (result == CUDA_SUCCESS) enter(r, change);
    return result;
}

#define TAKE(r, call) (is_refused() ? CUDA_ERROR_OUT_OF_MEMORY : entered(r, 1, real.call))

static CUresult take_device(CUdeviceptr *memory, size_t size) { return TAKE(DEVICE_BLOCKS, cuMemAlloc(memory, size)); }
static CUresult take_stream(CUstream *stream, unsigned flags) { return TAKE(STREAMS, cuStreamCreate(stream, flags)); }
static CUresult take_event(CUevent *event, unsigned flags) { return TAKE(EVENTS, cuEventCreate(event, flags)); }
static CUresult take_pinned(void **memory, size_t size, unsigned flags) {
    return TAKE(PINNED_BLOCKS, cuMemHostAlloc(memory, size, flags));
}

static CUresult give_device(CUdeviceptr memory) { return entered(DEVICE_BLOCKS, -1, real.cuMemFree(memory)); }
static CUresult give_stream(CUstream stream) { return entered(STREAMS, -1, real.cuStreamDestroy(stream)); }
static CUresult give_event(CUevent event) { return entered(EVENTS, -1, real.cuEventDestroy(event)); }
static CUresult give_pinned(void *memory) { return entered(PINNED_BLOCKS, -1, real.cuMemFreeHost(memory)); }

void watch_driver(void) {
    if (real.cuInit || !par_driver_running()) return;
    real = par_driver;
    par_driver.cuMemAlloc = take_device, par_driver.cuMemFree = give_device;
    par_driver.cuStreamCreate = take_stream, par_driver.cuStreamDestroy = give_stream;
    par_driver.cuEventCreate = take_event, par_driver.cuEventDestroy = give_event;
    par_driver.cuMemHostAlloc = take_pinned, par_driver.cuMemFreeHost = give_pinned;
}
#else
void watch_driver(void) {}
#endif
