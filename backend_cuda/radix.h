/* CUB's radix sort, precompiled, in the built-in orders. */
#ifndef PAR_CUDA_RADIX_H
#define PAR_CUDA_RADIX_H

#include <cuda.h>
#include <driver_types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    int64_t count;
    void *keys[2], *values[2];     /* the data, then a spare array of its size */
    unsigned key_size, value_size; /* with no values, 0 */
    bool is_signed, is_float, descending;
    CUstream stream;
    void *workspace;
    size_t workspace_size;
    bool in_spare; /* where the result will be */
} par_radix_task;

/* Enqueues a stable sort in the current context. Without a workspace, it only sets workspace_size. */
cudaError_t par_cub_sort(par_radix_task *task);

#ifdef __cplusplus
}
#endif

#endif
