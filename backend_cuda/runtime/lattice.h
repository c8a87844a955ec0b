/* A lattice gives a job's flat indices coordinates. Arrays that have one stride along each of its axes lie on it, and
 * the kernels of kernels/grid.cuh reach those with no division. */
#ifndef PAR_CUDA_LATTICE_H
#define PAR_CUDA_LATTICE_H

#include "backend_cuda/kernels/jobs.h"
#include "core/backend.h"

/* The extent of an axis that only the range limits. */
#define PAR_ENDLESS (INT64_C(1) << 62)

typedef struct {
    int64_t extent[3];
    bool swapped; /* the kernel's y is the grid's z, and the other way round */
    int start;    /* the x at which the first vector of a row starts; it may be negative */
} par_lattice;

/* The lattice on which a window's input lies. `outer` is the job's, or NULL. */
par_lattice par_lattice_of_input(const par_lattice *outer, const par_window *window);

/* Whether a layout lies on the lattice. If so, it gets its strides along the kernel's axes. */
bool par_strides_on(const par_lattice *lattice, const par_layout *layout, int64_t stride[3]);

/* Whether every `vector` elements along the first stride, from the lattice's start on, are contiguous and aligned. */
bool par_has_vectors(const par_lattice *lattice, const par_expr *array, const int64_t stride[3], int vector);

/* Whether neighbours along the kernel's y lie closer than those along x, though not in one place. */
bool par_is_turned(const int64_t stride[3]);

/* Exchanges the strides along x and y. */
void par_turn(int64_t stride[3]);

/* Calls `visit` for e and for each node below it that walks with the job's elements. A window's input has a lattice of
 * its own. `written` says whether the job stores to the node. */
typedef void par_node_visitor(void *context, const par_expr *node, const par_lattice *lattice, bool written);
void par_visit_walkers(const par_expr *e, const par_lattice *lattice, bool written, par_node_visitor *visit,
                       void *context);
void par_visit_stores(par_stores stores, const par_lattice *lattice, par_node_visitor *visit, void *context);

/* Starts a job with the least box that holds the range. */
par_gpu_grid_job par_box_of(const par_lattice *lattice, par_range range);

/* Covers the job's box with tiles of these extents, in bands of 2^job->band. */
void par_cover_box(par_gpu_grid_job *job, const int64_t tile[3]);

static inline par_gpu_divisor par_divisor(int64_t value) {
    return (par_gpu_divisor){(uint64_t)value, UINT64_MAX / (uint64_t)value};
}

/* The least s with 2^s >= n. */
static inline int par_log2_above(int64_t n) { return n > 1 ? par_bit_width((uint64_t)n - 1) : 0; }

#endif
