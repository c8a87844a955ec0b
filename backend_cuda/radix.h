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
    bool has_short_count;   /* below 2^31, which makes a sort of 4-byte keys and values a tenth faster */
    uint64_t least;         /* is taken off each integer's rank... */
    int first_bit, end_bit; /* ...of which only these bits count */
    CUstream stream;
    void *workspace;
    size_t workspace_size;
    bool in_spare; /* where the result will be */
} par_radix_task;

/* Enqueues a stable sort in the current context. Without a workspace, it only sets workspace_size. */
cudaError_t par_cub_sort(par_radix_task *task);

/* Of some keys' ranks: the extremes, the bits that any has, and those that every one has. */
typedef struct {
    uint64_t least, most, any, every;
} par_key_span;

#ifdef __CUDACC__
__host__ __device__
#endif
    static inline par_key_span
    par_join_spans(par_key_span a, par_key_span b) {
    const par_key_span both = {a.least < b.least ? a.least : b.least, a.most > b.most ? a.most : b.most, a.any | b.any,
                               a.every & b.every};
    return both;
}

typedef struct {
    par_key_span *spans; /* gets one from each block */
    int blocks;
    int64_t stride;      /* between the keys that it takes */
    uint32_t *low_words; /* gets the low word of each rank of 8 bytes, unless NULL */
} par_key_survey;

/* Loads the kernels of the next two, so that they cannot fail for that. */
cudaError_t par_load_surveys(const par_radix_task *task);

/* These enqueue a survey of the task's keys, and their return from low words that were sorted in their place. */
cudaError_t par_survey_keys(const par_radix_task *task, const par_key_survey *survey);
cudaError_t par_widen_keys(const par_radix_task *task, const uint32_t *low_words);

#ifdef __cplusplus
}
#endif

#endif
