/* The sorts that par_cuda_sort chooses among. All are stable. */
#ifndef PAR_CUDA_SORT_H
#define PAR_CUDA_SORT_H

#include "core/backend.h"

/* The data, then spare arrays of its size. */
typedef struct {
    void *keys[2], *values[2];
    size_t key_bytes, value_bytes;
} par_sort_buffers;

static inline unsigned par_value_size(const par_sort_job *job) { return job->values ? job->value_size : 0; }

par_sort_buffers par_buffers_of(const par_sort_job *job);
par_status par_take_spares(par_call *call, par_sort_buffers *b);

/* For a built-in order, with no segments or lines. */
par_status par_prepare_radix_sort(par_call *call, const par_sort_job *job, par_step **step);

/* For bytes alone, in a built-in order. */
bool par_suits_counting(const par_sort_job *job);
par_status par_prepare_counting_sort(par_call *call, const par_sort_job *job, par_step **step);

#endif
