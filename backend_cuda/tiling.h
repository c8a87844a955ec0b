/* Cutting a grid's lines into tiles, for the primitives that work along an axis. */
#ifndef PAR_CUDA_TILING_H
#define PAR_CUDA_TILING_H

#include "backend_cuda/kernels/lines.h"
#include "backend_cuda/runtime/launch.h"

typedef struct {
    par_line_tiling tiling; /* of all the lines that it was made for */
    bool flat, spaced;      /* as line_tile.cuh means them */
    int threads, vector, groups, batches;
} par_tiler;

/* For tiles that hold values of `held` bytes, come from `in` and go to `out`, which may be NULL. With `pairwise`, the
 * pieces of a line suit the pairwise tree, and may be several tiles long. */
par_tiler par_tile_lines(const par_lines *lines, unsigned held, const par_expr *in, const par_expr *out, bool pairwise);

/* The same tiles over a box of that grid. One that is shorter than the lines is of one block. */
par_line_tiling par_tile_box(const par_tiler *t, int64_t first, int64_t blocks, int64_t rows, int64_t columns);

/* The same tiles over the lines as they are now aimed. */
par_line_tiling par_tile_range(const par_tiler *t, par_range range);

static inline int64_t par_thread_blocks(const par_line_tiling *t) {
    return par_ceil_div(t->blocks, t->tile_blocks) * t->pieces * t->strips;
}

/* Starts a kernel's name, with the tiles' shape as its first argument. */
void par_name_tiled_kernel(par_kernel *k, par_call *call, const char *name, const par_tiler *t);

#endif
