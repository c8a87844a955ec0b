/* The slots of par_cuda_backend. */
#ifndef PAR_CUDA_PRIMITIVES_H
#define PAR_CUDA_PRIMITIVES_H

#include "core/backend.h"

par_status par_cuda_map(par_call *call, const par_map_job *job, par_step **step);
par_status par_cuda_reduce(par_call *call, const par_reduce_job *job, par_step **step);
par_status par_cuda_extreme(par_call *call, const par_extreme_job *job, par_step **step);
par_status par_cuda_find(par_call *call, const par_find_job *job, par_step **step);
par_status par_cuda_sift(par_call *call, const par_sift_job *job, par_step **step);
par_status par_cuda_scatter(par_call *call, const par_scatter_job *job, par_step **step);
par_status par_cuda_scan(par_call *call, const par_scan_job *job, par_step **step);
par_status par_cuda_reduce_along(par_call *call, const par_reduce_along_job *job, par_step **step);
par_status par_cuda_extreme_along(par_call *call, const par_extreme_along_job *job, par_step **step);
par_status par_cuda_scan_along(par_call *call, const par_scan_along_job *job, par_step **step);
par_status par_cuda_segmented_reduce(par_call *call, const par_segmented_reduce_job *job, par_step **step);
par_status par_cuda_select(par_call *call, const par_select_job *job, par_step **step);
par_status par_cuda_sort(par_call *call, const par_sort_job *job, par_step **step);
par_status par_cuda_merge(par_call *call, const par_merge_job *job, par_step **step);
par_status par_cuda_set(par_call *call, const par_set_job *job, par_step **step);

/* And the one slot of its device table that launches a kernel. */
par_status par_cuda_move(par_call *call, const par_move_job *job, par_step **step);

/* A map that copies one array of words to another. *step is NULL unless a precompiled kernel serves. */
par_status par_cuda_map_words(par_call *call, const par_map_job *job, par_step **step);

#endif
