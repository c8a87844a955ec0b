/* Naming a kernel, getting it, and launching it:
 *
 *     par_kernel k;
 *     par_name_kernel(&k, call, "find<search_shape<%d>", 4);
 *     par_spell(&k, job->test);
 *     PAR_CHECK(par_load_kernel(&k, "search.cuh"));
 *     return par_launch(&k, blocks, threads, &gpu_job, sizeof gpu_job);
 *
 * The name is the template instance. It is also the key to the precompiled kernels, and to those compiled since. */
#ifndef PAR_CUDA_LAUNCH_H
#define PAR_CUDA_LAUNCH_H

#include "backend_cuda/kernels/tuning.h"
#include "backend_cuda/runtime/lane.h"
#include "core/backend.h"

#include <stdalign.h>

/* It moves to the call's scratch when it outgrows `room`. */
typedef struct {
    char *data;
    size_t length, capacity;
    alignas(8) char room[512];
} par_bytes;

typedef struct {
    par_call *call;
    par_bytes name, words, functions;
    bool out_of_memory;
    CUkernel handle;
    struct par_loaded *loaded;
} par_kernel;

/* The format may have %s, and %d or %u for numbers that are not negative. */
__attribute__((format(printf, 3, 4))) void par_name_kernel(par_kernel *k, par_call *call, const char *format, ...);

/* These add one template argument. A NULL expression is `nothing`. */
void par_spell(par_kernel *k, const par_expr *e);
void par_spell_type(par_kernel *k, par_type type);

/* For a stencil's value, whose operand 0 is already an address. */
void par_spell_stencil(par_kernel *k, const par_expr *e);

/* A job's `init`, or some value of its type if there is none, so that one kernel serves both. */
void par_spell_init(par_kernel *k, const par_expr *init, par_type type);

void par_add_bytes(par_kernel *k, par_bytes *to, const void *bytes, size_t count);

/* `header` is the file in kernels/ that defines the template. */
par_status par_load_kernel(par_kernel *k, const char *header);

/* Enqueues it, unless this is a rehearsal. The job's size is a multiple of 8, up to PAR_MOST_JOB_BYTES. */
par_status par_launch(par_kernel *k, int64_t blocks, int threads, const void *job, size_t job_size);

/* The element size that shapes a tile: that of the widest array, or of any large value on the way. */
int par_widest(int so_far, const par_expr *e);

/* The same for one expression, which may have no array. */
static inline int par_shaping_size(const par_expr *e) {
    int size = par_widest(0, e);
    return size ? size : (int)sizeof(int64_t);
}

par_gpu_layout par_gpu_layout_of(const par_layout *layout);

/* How many blocks of a loaded kernel the GPU runs at once. */
int64_t par_resident_blocks(const par_kernel *k, int threads);

static inline int64_t par_tile(int threads, int bytes, int size) { return (int64_t)threads * PAR_FITTING(bytes, size); }

/* As with_own_tile deals them. */
static inline int64_t par_tiles(int64_t count, int threads, int bytes, int size) {
    int64_t tile = par_tile(threads, bytes, size);
    return count / tile + par_ceil_div(count % tile, threads);
}

#endif
