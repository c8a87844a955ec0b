/* The loops over segments that lie within one block, compiled once for each instruction set. */
#ifndef PAR_KERNELS_SEGMENTS_H
#define PAR_KERNELS_SEGMENTS_H

#include "backend_serial/kernels/kernels.h"

/* bounds[k] = offsets[k] - first, for as many of the first n as lie in [first, first + limit] and do not decrease.
 * Returns how many that is. It may spoil the rest of the n bounds. */
typedef size_t par_bounds_kernel(size_t n, uint32_t *bounds, const void *offsets, int64_t first, uint32_t limit);

/* out[k] = *init op in[bounds[k]] op ... op in[bounds[k + 1] - 1], for k < n. */
typedef void par_fold_segments_kernel(size_t n, void *out, const void *in, const uint32_t *bounds, const void *init);

/* Part of a sparse matrix, and a vector. Element i is weights[i] * source[indices[i]]. */
typedef struct {
    const void *weights, *indices, *source;
} par_products;

typedef struct {
    /* Whether n indices, read as unsigned, are all below the limit. */
    bool (*are_below)(size_t n, const void *indices, uint64_t limit);
    /* A par_fold_segments_kernel for their sums. Its `in` is a par_products. */
    par_fold_segments_kernel *sum[2]; /* of floats, and of doubles */
} par_product_kernels;

typedef struct {
    par_product_kernels products[2];       /* for indices of 4 bytes, and of 8 */
    par_bounds_kernel *bounds[PAR_STRUCT]; /* for integers of 4 and 8 bytes */
    /* Fills `out` from ends[k - 1], or from 0, up to ends[k] with value k, for k < n. */
    void (*repeat)(size_t n, size_t size, char *out, const char *values, const uint32_t *ends);
    par_fold_segments_kernel *fold[PAR_STRUCT][PAR_OP_BIT_XOR_ + 1]; /* plus, min and max of 4 and 8 bytes */
} par_segment_kernels;

extern const par_segment_kernels PAR_ISA_ALL(par_segment_kernels);

#endif
