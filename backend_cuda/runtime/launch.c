/* The kernels that are in memory, and launching them. They are never unloaded, so their lists are read without a lock.
 */
#include "backend_cuda/runtime/launch.h"

#include "backend_cuda/jit/compile.h"
#include "backend_cuda/precompiled.h"
#include "backend_cuda/runtime/postponed.h"
#include "backend_cuda/runtime/queue.h"
#include "core/lock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 1021, FIRST_THAT_AWAITS = 90 /* architecture */ };

/* A kernel as one context has it. */
typedef struct par_loaded_kernel {
    struct par_loaded_kernel *next;
    const par_context *context;
    CUfunction function;
    int local_bytes;
    int ptx_version;                      /* the architecture that its source was compiled for */
    atomic_int blocks_per_multiprocessor; /* once it is known */
} par_loaded_kernel;

/* The key is the kernel's name, the architecture, and each function's digest. */
typedef struct known_kernel {
    struct known_kernel *next;
    par_loaded_kernel *_Atomic loaded;
    pthread_mutex_t loading; /* so that threads which need one kernel compile it once */
    CUkernel handle;
    par_image_slot waiting;
    size_t key_length;
    char key[];
} known_kernel;

static known_kernel *_Atomic buckets[BUCKETS];

static known_kernel *find(known_kernel *e, const par_text *key) {
    while (e && (e->key_length != key->length || memcmp(e->key, key->data, key->length) != 0)) e = e->next;
    return e;
}

/* A word at a time: this is on the path of every launch. */
static uint64_t hash_of(const par_text *key) {
    uint64_t hash = key->length, word;
    for (size_t at = 0; at + sizeof word <= key->length; at += sizeof word) {
        memcpy(&word, key->data + at, sizeof word);
        hash = (hash ^ hash >> 29 ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return hash;
}

static known_kernel *find_or_add(const par_text *key) {
    known_kernel *_Atomic *bucket = &buckets[hash_of(key) % BUCKETS];
    known_kernel *e = find(*bucket, key);
    if (e) return e;
    known_kernel *made = malloc(sizeof *made + key->length);
    if (!made) return NULL;
    *made = (known_kernel){.loading = PTHREAD_MUTEX_INITIALIZER, .key_length = key->length};
    memcpy(made->key, key->data, key->length);
    par_lock();
    made->next = *bucket;
    e = find(made->next, key);
    if (!e) *bucket = made;
    par_unlock();
    if (e) free(made);
    return e ? e : made;
}

static par_status compile(const par_call *call, known_kernel *known, const par_kernel_request *request,
                          CUkernel *handle) {
    if (!request->header) return *handle = NULL, PAR_OK;
    par_kernel_image image;
    CUlibrary library;
    PAR_OR_RETURN(par_obtain_image(call, request, &known->waiting, &image));
    CUresult result = par_driver.cuLibraryLoadData(&library, image.code, NULL, NULL, 0, NULL, NULL, 0);
    if (result == CUDA_SUCCESS) {
        result = par_driver.cuLibraryGetKernel(handle, library, image.symbol);
        if (result != CUDA_SUCCESS) par_driver.cuLibraryUnload(library);
    }
    par_free_image(&image);
    return par_driver_check(call, result, "loading a kernel");
}

/* Left to itself, the driver would load a kernel at its first launch, which could then fail. */
static CUresult load_function(CUkernel handle, CUfunction *function) {
#if CUDA_VERSION < 13000
    if (par_is_stub(handle)) {
        CUresult found = (CUresult)par_function_of_stub(handle, function);
        return found == CUDA_SUCCESS ? par_driver.cuFuncLoad(*function) : found;
    }
#endif
    CUresult result = par_driver.cuKernelGetFunction(function, handle);
    return result == CUDA_SUCCESS ? par_driver.cuFuncLoad(*function) : result;
}

/* Where the precompiled kernels do not suit the GPU, NVRTC can still build them for it. */
static par_status obtain(const par_call *call, known_kernel *known, const par_kernel_request *request,
                         CUkernel *handle) {
    if (request->function_count) return compile(call, known, request, handle);
    cudaError_t error = par_find_precompiled(request->kernel, handle);
    if (error == cudaSuccess && *handle) error = (cudaError_t)load_function(*handle, &(CUfunction){0});
    if (error == cudaSuccess) return *handle ? PAR_OK : compile(call, known, request, handle);
    par_status status = par_lacks_code(error) ? compile(call, known, request, handle) : PAR_ERROR_UNAVAILABLE;
    return status == PAR_ERROR_UNAVAILABLE ? par_runtime_check(call, error, "loading a precompiled kernel") : status;
}

static par_status no_host_memory(const par_call *call) {
    return par_fail(call, PAR_ERROR_MEMORY, "there is no host memory left to describe a kernel; free some");
}

static par_loaded_kernel *in_context(const known_kernel *known, const par_context *context) {
    par_loaded_kernel *loaded = known->loaded;
    while (loaded && loaded->context != context) loaded = loaded->next;
    return loaded;
}

/* The caller holds known->loading. */
static par_status add_to_context(const par_call *call, known_kernel *known, const par_kernel_request *request) {
    if (in_context(known, call->lane->context)) return PAR_OK;
    CUkernel handle = known->handle;
    if (!handle) PAR_OR_RETURN(obtain(call, known, request, &handle));
    if (!handle) return PAR_OK;
    known->handle = handle;
    CUfunction function;
    PAR_OR_RETURN(par_driver_check(call, load_function(handle, &function), "loading a kernel"));
    int local_bytes, ptx_version;
    PAR_OR_RETURN(PAR_DRIVER(call, "loading a kernel",
                             cuFuncGetAttribute(&ptx_version, CU_FUNC_ATTRIBUTE_PTX_VERSION, function)));
    PAR_OR_RETURN(PAR_DRIVER(call, "loading a kernel",
                             cuFuncGetAttribute(&local_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function)));
    par_loaded_kernel *loaded = malloc(sizeof *loaded);
    if (!loaded) return no_host_memory(call);
    *loaded = (par_loaded_kernel){.next = known->loaded, call->lane->context, function, local_bytes, ptx_version};
    known->loaded = loaded;
    return PAR_OK;
}

/* Turns the name into a key. It still starts with the name, as a string. */
static void finish_key(par_kernel *k, const par_kernel_request *request) {
    par_text_add(&k->name, ">", sizeof ">");
    par_text_add(&k->name, &request->architecture, sizeof request->architecture);
    for (int f = 0; f < request->function_count; f++) {
        uint64_t digest[2];
        par_function_digest(request->functions[f], digest);
        par_text_add(&k->name, digest, sizeof digest);
    }
}

/* A kernel without words still has room for one. */
static par_status take_room_for_words(par_call *call, par_kernel *k) {
    k->parameter = par_call_memory(call, PAR_MOST_JOB_BYTES + (k->words + 1) * sizeof(uint64_t), sizeof(uint64_t));
    if (!k->parameter) return PAR_ERROR_MEMORY;
    if (k->words <= PAR_INLINE_WORDS) return PAR_OK;
    k->device_words = par_scratch(call, PAR_DEVICE, k->words * sizeof(uint64_t));
    return k->device_words ? PAR_OK : PAR_ERROR_MEMORY;
}

par_status par_load_kernel(par_call *call, par_kernel *k, const char *header) {
    const par_context *context = call->lane->context;
    par_kernel_request request = {header, .functions = (par_definition *const *)k->functions.data,
                                  (int)(k->functions.length / sizeof(par_definition *)), context->architecture,
                                  par_driver_version()};
    finish_key(k, &request);
    request.kernel = k->name.data;
    known_kernel *known = k->name.failed || k->functions.failed || k->sources.failed ? NULL : find_or_add(&k->name);
    if (!known) return no_host_memory(call);
    if (!in_context(known, context)) {
        pthread_mutex_lock(&known->loading);
        par_status status = add_to_context(call, known, &request);
        pthread_mutex_unlock(&known->loading);
        PAR_OR_RETURN(status);
    }
    k->loaded = in_context(known, context);
    return take_room_for_words(call, k);
}

void *par_new_step(par_call *call, size_t size, par_status (*run)(par_call *, par_step *), par_step **step) {
    *step = par_call_memory(call, size, _Alignof(max_align_t));
    if (!*step) return NULL;
    memset(*step, 0, size);
    (*step)->run = run;
    return *step;
}

par_status par_scratch_array(par_call *call, par_type type, int64_t count, par_expr *array) {
    void *memory = par_scratch(call, PAR_DEVICE, (size_t)count * type.size);
    *array = (par_expr){PAR_ARRAY, type, .place = PAR_DEVICE, .layout = par_dense_layout(memory, type)};
    return memory ? PAR_OK : PAR_ERROR_MEMORY;
}

int64_t par_resident_blocks(const par_kernel *k, int threads) {
    par_loaded_kernel *loaded = k->loaded;
    int blocks = loaded->blocks_per_multiprocessor;
    if (!blocks) {
        par_driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, loaded->function, threads, 0);
        loaded->blocks_per_multiprocessor = blocks = blocks > 1 ? blocks : 1;
    }
    return (int64_t)blocks * loaded->context->multiprocessors;
}

int par_local_bytes(const par_kernel *k) { return k->loaded->local_bytes; }

par_status par_check_blocks(const par_call *call, int64_t blocks) {
    if (blocks <= INT32_MAX) return PAR_OK;
    return par_fail(call, PAR_ERROR_ARGUMENT, "the range is too long for one launch on the GPU; split it");
}

/* A graph reads host memory only when it is launched, and by then the kernel may have had other words. */
static par_status send_words(par_call *call, const par_kernel *k, const uint64_t *words) {
    size_t bytes = k->words * sizeof *words;
    if (call->lane->is_captured) {
        void *own = par_call_memory(call, bytes, sizeof *words);
        if (!own) return PAR_ERROR_MEMORY;
        words = memcpy(own, words, bytes);
    }
    return par_gpu_copy(call, PAR_COMPUTE, k->device_words, words, bytes);
}

/* In a recording, a kernel that awaits the one before it is launched early, which hides a launch's delay. */
static CUresult launch(const par_lane *lane, const par_kernel *k, unsigned blocks, unsigned threads,
                       void **parameters) {
    CUfunction function = k->loaded->function;
    CUstream stream = lane->stream[PAR_COMPUTE];
    bool is_recorded = lane->is_captured && stream != lane->queue->stream;
    if (!is_recorded || !k->awaits || blocks > PAR_MOST_EARLY_BLOCKS || k->loaded->ptx_version < FIRST_THAT_AWAITS)
        return par_driver.cuLaunchKernel(function, blocks, 1, 1, threads, 1, 1, 0, stream, parameters, NULL);
    CUlaunchAttribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                               .value.programmaticStreamSerializationAllowed = 1};
    const CUlaunchConfig config = {blocks, 1, 1, threads, 1, 1, 0, stream, &early, 1};
    return par_driver.cuLaunchKernelEx(&config, function, parameters, NULL);
}

par_status par_launch(par_call *call, const par_kernel *k, int64_t blocks, int threads, const void *job,
                      size_t job_size) {
    uint64_t *words = (uint64_t *)(k->parameter + PAR_MOST_JOB_BYTES);
    par_write_words(k, words);
    if (k->device_words) {
        PAR_OR_RETURN(send_words(call, k, words));
        words[0] = (uintptr_t)k->device_words;
    }
    void *parameters[1 + PAR_MOST_SEALED] = {memcpy((char *)words - job_size, job, job_size)};
    for (int t = 0; t < k->sealed_count; t++) parameters[1 + t] = (void *)&k->sealed[t]->layout.base;
    CUresult result = launch(call->lane, k, (unsigned)blocks, (unsigned)threads, parameters);
    PAR_OR_RETURN(par_driver_check(call, result, "launching a kernel"));
    /* A launch that the driver refused has written nothing, so only this one counts. */
    par_enqueue_on(call, PAR_COMPUTE);
    return PAR_OK;
}
