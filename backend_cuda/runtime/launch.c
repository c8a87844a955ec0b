/* The kernels that are in memory, and launching them. A loaded kernel works in any context, and is never unloaded. */
#include "backend_cuda/runtime/launch.h"

#include "backend_cuda/jit/compile.h"
#include "backend_cuda/precompiled.h"
#include "core/lock.h"

#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 1021 };

/* The key is the kernel's name, the architecture, and each function's digest. */
typedef struct par_loaded {
    struct par_loaded *next;
    atomic_int blocks_per_multiprocessor; /* once it is known */
    _Atomic(CUkernel) handle;
    pthread_mutex_t loading; /* so that threads which need one kernel compile it once */
    size_t key_length;
    char key[];
} entry;

static entry *_Atomic buckets[BUCKETS];

static entry *find(entry *e, const par_bytes *key) {
    while (e && (e->key_length != key->length || memcmp(e->key, key->data, key->length) != 0)) e = e->next;
    return e;
}

/* A word at a time: this is on the path of every launch. */
static uint64_t hash_of(const par_bytes *key) {
    uint64_t hash = key->length, word;
    for (size_t at = 0; at + sizeof word <= key->length; at += sizeof word) {
        memcpy(&word, key->data + at, sizeof word);
        hash = (hash ^ hash >> 29 ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return hash;
}

static entry *find_or_add(const par_bytes *key) {
    entry *_Atomic *bucket = &buckets[hash_of(key) % BUCKETS];
    entry *e = find(*bucket, key);
    if (e) return e;
    entry *made = malloc(sizeof *made + key->length);
    if (!made) return NULL;
    *made = (entry){.loading = PTHREAD_MUTEX_INITIALIZER, .key_length = key->length};
    memcpy(made->key, key->data, key->length);
    par_lock();
    made->next = *bucket;
    e = find(made->next, key);
    if (!e) *bucket = made;
    par_unlock();
    if (e) free(made);
    return e ? e : made;
}

static par_status compile(const par_call *call, const par_kernel_request *request, CUkernel *handle) {
    par_kernel_image image;
    CUlibrary library;
    PAR_CHECK(par_compile_kernel(call, request, &image));
    CUresult result = par_driver.cuLibraryLoadData(&library, image.code, NULL, NULL, 0, NULL, NULL, 0);
    if (result == CUDA_SUCCESS) {
        result = par_driver.cuLibraryGetKernel(handle, library, image.symbol);
        if (result != CUDA_SUCCESS) par_driver.cuLibraryUnload(library);
    }
    par_free_image(&image);
    return par_driver_check(call, result, "loading a kernel");
}

/* The driver loads a kernel into a context lazily, at its first launch, unless it is asked to. */
static CUresult load_into_context(CUkernel handle) {
    CUfunction function;
    CUresult result = par_driver.cuKernelGetFunction(&function, handle);
    return result == CUDA_SUCCESS ? par_driver.cuFuncLoad(function) : result;
}

/* Where the precompiled kernels do not suit the GPU, NVRTC can still build them for it. */
static par_status load(const par_call *call, const par_kernel_request *request, CUkernel *handle) {
    if (request->function_count) return compile(call, request, handle);
    (void)cudaGetLastError();
    *handle = par_find_precompiled(request->kernel);
    cudaError_t error = *handle ? (cudaError_t)load_into_context(*handle) : cudaGetLastError();
    if (error == cudaSuccess) return *handle ? PAR_OK : compile(call, request, handle);
    par_status status = par_lacks_code(error) ? compile(call, request, handle) : PAR_ERROR_UNAVAILABLE;
    return status == PAR_ERROR_UNAVAILABLE ? par_runtime_check(call, error, "loading a precompiled kernel") : status;
}

/* Words that do not fit in a kernel's parameter go to device memory, and their address takes their place. */
static par_status place_words(par_kernel *k) {
    size_t bytes = k->words.length - PAR_MOST_JOB_BYTES;
    if (bytes <= PAR_INLINE_WORDS * sizeof(uint64_t)) return PAR_OK;
    char *words = k->words.data + PAR_MOST_JOB_BYTES, *copy = par_scratch(k->call, PAR_DEVICE, bytes);
    if (!copy) return PAR_ERROR_MEMORY;
    PAR_CHECK(par_gpu_copy(k->call, PAR_COMPUTE, copy, words, bytes));
    memcpy(words, &copy, sizeof copy);
    return PAR_OK;
}

par_status par_load_kernel(par_kernel *k, const char *header) {
    par_kernel_request request = {header, .functions = (par_definition *const *)k->functions.data,
                                  (int)(k->functions.length / sizeof(par_definition *)),
                                  k->call->lane->context->architecture, par_driver_version()};
    par_add_bytes(k, &k->name, ">", sizeof ">");
    par_add_bytes(k, &k->name, &request.architecture, sizeof request.architecture);
    for (int f = 0; f < request.function_count; f++) {
        uint64_t digest[2];
        par_function_digest(request.functions[f], digest);
        par_add_bytes(k, &k->name, digest, sizeof digest);
    }
    request.kernel = k->name.data;
    entry *e = k->out_of_memory ? NULL : find_or_add(&k->name);
    if (!e) return par_fail(k->call, PAR_ERROR_MEMORY, "there is no host memory left to describe a kernel; free some");

    k->loaded = e;
    k->handle = e->handle;
    if (!k->handle) {
        pthread_mutex_lock(&e->loading);
        k->handle = e->handle;
        par_status status = k->handle ? PAR_OK : load(k->call, &request, &k->handle);
        if (status == PAR_OK) e->handle = k->handle;
        pthread_mutex_unlock(&e->loading);
        PAR_CHECK(status);
    }
    return place_words(k);
}

int64_t par_resident_blocks(const par_kernel *k, int threads) {
    int blocks = k->loaded->blocks_per_multiprocessor;
    if (!blocks) par_driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, (CUfunction)k->handle, threads, 0);
    k->loaded->blocks_per_multiprocessor = blocks;
    return par_max64(blocks, 1) * k->call->lane->context->multiprocessors;
}

par_status par_launch(par_kernel *k, int64_t blocks, int threads, const void *job, size_t job_size) {
    if (blocks > INT32_MAX)
        return par_fail(k->call, PAR_ERROR_ARGUMENT, "the range is too long for one launch on the GPU; split it");
    if (k->call->rehearsal) return PAR_OK;
    void *parameter = memcpy(k->words.data + PAR_MOST_JOB_BYTES - job_size, job, job_size);
    return PAR_DRIVER(k->call, "launching a kernel",
                      cuLaunchKernel((CUfunction)k->handle, (unsigned)blocks, 1, 1, (unsigned)threads, 1, 1, 0,
                                     par_stream(k->call), &parameter, NULL));
}
