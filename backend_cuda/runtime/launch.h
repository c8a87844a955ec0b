/* Naming a kernel and loading it, while a step is prepared, and launching it when the step runs:
 *
 *     par_name_kernel(&s->kernel, call, "find<search_shape<%d>", 4);
 *     par_spell(&s->kernel, job->test);
 *     PAR_OR_RETURN(par_load_kernel(call, &s->kernel, "search.cuh"));
 *     ...
 *     return par_launch(call, &s->kernel, blocks, threads, &gpu_job, sizeof gpu_job);
 *
 * The name is the template instance. It is also the key to the precompiled kernels, and to those compiled since. The
 * expressions' pointers and constants are not in it: each launch reads them anew, and passes them as words. */
#ifndef PAR_CUDA_LAUNCH_H
#define PAR_CUDA_LAUNCH_H

#include "backend_cuda/kernels/tuning.h"
#include "backend_cuda/runtime/lane.h"
#include "backend_cuda/runtime/lattice.h"
#include "core/text.h"

enum { PAR_MOST_SEALED = 4 };

typedef struct {
    par_text name;
    par_text functions; /* the par_definition pointers of those that it calls */
    par_text sources;   /* the nodes that give it words */
    size_t words;
    const par_expr *sealed[PAR_MOST_SEALED]; /* tables that are parameters of their own, after the first */
    int sealed_count;
    bool awaits; /* it begins with await_earlier_kernel */
    /* Loading sets the rest. */
    char *parameter;    /* room for a job, then for the words */
    void *device_words; /* where the words go if a parameter cannot hold them all */
    struct par_loaded_kernel *loaded;
} par_kernel;

/* A zeroed struct of `size` bytes that starts with a par_step, which *step then points to; or NULL after par_fail. */
void *par_new_step(par_call *call, size_t size, par_status (*run)(par_call *, par_step *), par_step **step);

/* Makes *array a dense array in device scratch. */
par_status par_scratch_array(par_call *call, par_type type, int64_t count, par_expr *array);

/* Starts the name. The format may have %s, and %d or %u for numbers that are not negative. */
__attribute__((format(printf, 3, 4))) void par_name_kernel(par_kernel *k, par_call *call, const char *format, ...);

/* These add one template argument. A NULL expression is `nothing`. */
void par_spell(par_kernel *k, const par_expr *e);
void par_spell_type(par_kernel *k, par_type type);
void par_spell_stores(par_kernel *k, par_stores stores);

/* The same for a map, whose values go nowhere else and may so be taken as bits. */
void par_spell_map_stores(par_kernel *k, par_stores stores);

/* A copy of one array to another, with the most general layouts, so that few kernels serve all. */
void par_spell_move(par_kernel *k, par_store store);

/* How a kernel that works by coordinates takes its expressions. */
typedef struct {
    par_lattice lattice;
    int vector;        /* neighbouring items of a thread */
    int reach[3];      /* the largest radii of the windows */
    bool names_edges;  /* each edge mode has a kernel of its own, which is quicker */
    bool turns;        /* arrays that are turned go through shared memory */
    size_t tile_cells; /* of each window's copy, if a block makes those; else 0 */
    int64_t count;     /* for map_patches, which prefetches tables of this length; else 0 */
    bool seals_tables; /* no table that is only read shares a byte with anything written */
} par_grid_plan;

void par_spell_stores_on(par_kernel *k, par_stores stores, const par_grid_plan *plan);

/* A value for a kernel whose items are flat. `grid` is a PAR_CONSTANT that holds a par_gpu_grid. */
void par_spell_on_grid(par_kernel *k, const par_expr *grid, const par_expr *value, const par_grid_plan *plan);

/* One template argument for each window of the stores, which copies it. */
void par_spell_copies(par_kernel *k, par_stores stores, const par_grid_plan *plan);

/* Where a window's copy starts, after those that take *bytes. Adds its own to that. */
size_t par_place_copy(size_t *bytes, const par_expr *around, size_t cells);

/* Whether the arrays that were spelled with vectors on a lattice still have them, after being re-aimed. */
bool par_vectors_are_aligned(const par_kernel *k);

/* A job's `init`, or some value of its type if there is none, so that one kernel serves both. */
void par_spell_init(par_kernel *k, const par_expr *init, par_type type);

/* Writes the words of all that was spelled, as the expressions now stand. */
void par_write_words(const par_kernel *k, uint64_t *words);

/* Ends the name, and loads that kernel into the call's context. `header` is the file in kernels/ that defines it.
 * If that is NULL, nothing is compiled, and k->loaded stays NULL unless the kernel is at hand. */
par_status par_load_kernel(par_call *call, par_kernel *k, const char *header);

/* Enqueues it. The job's size is a multiple of 8, up to PAR_MOST_JOB_BYTES. */
par_status par_launch(par_call *call, const par_kernel *k, int64_t blocks, int threads, const void *job,
                      size_t job_size);

/* PAR_ERROR_ARGUMENT if one launch cannot have that many blocks. */
par_status par_check_blocks(const par_call *call, int64_t blocks);

/* How many blocks of a loaded kernel the GPU runs at once. */
int64_t par_resident_blocks(const par_kernel *k, int threads);

/* The bytes of local memory that each of its threads has, for arrays that could not be registers. */
int par_local_bytes(const par_kernel *k);

/* The element size that shapes a tile: that of the widest array, or of any large value on the way. */
int par_widest(int so_far, const par_expr *e);
int par_widest_of_stores(int so_far, par_stores stores);

/* The same for one expression, which may have no array. */
static inline int par_shaping_size(const par_expr *e) {
    int size = par_widest(0, e);
    return size ? size : (int)sizeof(int64_t);
}

par_gpu_layout par_gpu_layout_of(const par_layout *layout);

/* The elements in a tile whose threads each hold up to `bytes`. */
static inline int64_t par_tile_elements(int threads, int bytes, int size) {
    return (int64_t)threads * PAR_FITTING(bytes, size);
}

/* The blocks that with_own_tile needs: one for each whole tile, and one for each `threads` elements of the rest. */
static inline int64_t par_own_tiles(int64_t count, int threads, int64_t tile) {
    return count / tile + par_ceil_div(count % tile, threads);
}

/* The most of those for any count up to this one. */
static inline int64_t par_most_own_tiles(int64_t count, int threads, int64_t tile) {
    return count / tile + par_ceil_div(par_min64(count, tile), threads);
}

#endif
