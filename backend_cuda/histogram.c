#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/launch.h"

par_status par_cuda_histogram(par_call *call, const par_histogram_job *job) {
    int size = par_shaping_size(job->bin);
    par_gpu_histogram_job gpu = {job->range.first, job->range.first + job->range.count,
                                 (unsigned long long *)job->counts, job->bins};
    int copies = job->bins <= PAR_HISTOGRAM_COUNTERS ? PAR_FITTING(PAR_HISTOGRAM_COUNTERS, job->bins) : 0;
    par_kernel k;
    par_name_kernel(&k, call, "histogram<histogram_shape<%d>,%d", size, copies);
    par_spell(&k, job->bin);
    PAR_CHECK(par_load_kernel(&k, "histogram.cuh"));
    if (job->restart && !call->rehearsal)
        PAR_CHECK(par_clear(call, job->counts, (size_t)job->bins * sizeof *job->counts));

    /* A block's own counters have 32 bits. */
    int64_t blocks =
        par_max64(par_resident_blocks(&k, PAR_HISTOGRAM_THREADS), par_ceil_div(job->range.count, INT32_MAX));
    blocks =
        par_min64(blocks, par_ceil_div(job->range.count, par_tile(PAR_HISTOGRAM_THREADS, PAR_HISTOGRAM_BYTES, size)));
    return par_launch(&k, blocks, PAR_HISTOGRAM_THREADS, &gpu, sizeof gpu);
}
