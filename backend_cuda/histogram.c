#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/launch.h"

typedef struct {
    par_step step;
    const par_histogram_job *job;
    par_kernel kernel;
    int64_t tile;
} histogram_step;

static par_status run_histogram(par_call *call, par_step *step) {
    const histogram_step *s = (histogram_step *)step;
    const par_histogram_job *job = s->job;
    par_gpu_histogram_job gpu = {job->range.first, job->range.first + job->range.count,
                                 (unsigned long long *)job->counts, job->bins};
    if (job->restart) PAR_CHECK(par_clear(call, job->counts, (size_t)job->bins * sizeof *job->counts));

    /* A block's own counters have 32 bits, which limits its share. */
    int64_t blocks =
        par_max64(par_resident_blocks(&s->kernel, PAR_HISTOGRAM_THREADS), par_ceil_div(job->range.count, INT32_MAX));
    blocks = par_min64(blocks, par_ceil_div(job->range.count, s->tile));
    return par_launch(call, &s->kernel, blocks, PAR_HISTOGRAM_THREADS, &gpu, sizeof gpu);
}

par_status par_cuda_histogram(par_call *call, const par_histogram_job *job, par_step **step) {
    histogram_step *s = par_new_step(call, sizeof *s, run_histogram, step);
    if (!s) return PAR_ERROR_MEMORY;
    int size = par_shaping_size(job->bin);
    int copies = job->bins <= PAR_HISTOGRAM_COUNTERS ? PAR_FITTING(PAR_HISTOGRAM_COUNTERS, job->bins) : 0;
    s->job = job;
    s->tile = par_tile_elements(PAR_HISTOGRAM_THREADS, PAR_HISTOGRAM_BYTES, size);
    par_name_kernel(&s->kernel, call, "histogram<histogram_shape<%d>,%d", size, copies);
    par_spell(&s->kernel, job->bin);
    return par_load_kernel(call, &s->kernel, "histogram.cuh");
}
