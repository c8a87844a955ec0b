#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/launch.h"

static int64_t blocks_for(const par_kernel *k, par_range range, int size) {
    return par_min64(par_ceil_div(range.count, par_tile(PAR_SEARCH_THREADS, PAR_SEARCH_BYTES, size)),
                     par_resident_blocks(k, PAR_SEARCH_THREADS));
}

par_status par_cuda_find(par_call *call, const par_find_job *job) {
    int size = par_shaping_size(job->test);
    par_kernel k;
    par_name_kernel(&k, call, "find<search_shape<%d>", size);
    par_spell(&k, job->test);
    PAR_CHECK(par_load_kernel(&k, "search.cuh"));
    par_gpu_search_job gpu = {job->range.first, job->range.first + job->range.count, .index = (long long *)job->index,
                              .counters = par_counters(call)};
    return par_launch(&k, blocks_for(&k, job->range, size), PAR_SEARCH_THREADS, &gpu, sizeof gpu);
}

par_status par_cuda_extreme(par_call *call, const par_extreme_job *job) {
    int size = par_shaping_size(job->value);
    par_kernel k;
    par_name_kernel(&k, call, "extreme<search_shape<%d>,%s", size, job->reversed ? "true" : "false");
    par_spell(&k, job->value);
    par_spell(&k, job->order);
    PAR_CHECK(par_load_kernel(&k, "search.cuh"));
    int64_t blocks = blocks_for(&k, job->range, size);
    par_gpu_search_job gpu = {job->range.first,
                              job->range.first + job->range.count,
                              par_scratch(call, PAR_DEVICE, (size_t)blocks * sizeof *gpu.partials),
                              (long long *)job->index,
                              job->best,
                              par_counters(call)};
    return gpu.partials ? par_launch(&k, blocks, PAR_SEARCH_THREADS, &gpu, sizeof gpu) : PAR_ERROR_MEMORY;
}
