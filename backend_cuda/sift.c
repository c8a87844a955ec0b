#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/launch.h"

typedef struct {
    par_step step;
    const par_sift_job *job;
    par_kernel kernel;
    int64_t tile;
} sift_step;

static par_status run_sift(par_call *call, par_step *step) {
    const sift_step *s = (sift_step *)step;
    const par_sift_job *job = s->job;
    par_gpu_sift_job gpu = {job->range.first,
                            job->range.first + job->range.count,
                            job->bound,
                            job->bound_position,
                            job->positions,
                            job->room,
                            (long long *)job->count,
                            par_counters(call)};
    int64_t blocks =
        par_min64(par_resident_blocks(&s->kernel, PAR_SEARCH_THREADS), par_ceil_div(job->range.count, s->tile));
    return par_launch(call, &s->kernel, blocks, PAR_SEARCH_THREADS, &gpu, sizeof gpu);
}

par_status par_cuda_sift(par_call *call, const par_sift_job *job, par_step **step) {
    sift_step *s = par_new_step(call, sizeof *s, run_sift, step);
    if (!s) return PAR_ERROR_MEMORY;
    int size = par_shaping_size(job->value);
    s->job = job;
    s->tile = par_tile_elements(PAR_SEARCH_THREADS, PAR_SEARCH_BYTES, size);
    par_name_kernel(&s->kernel, call, "sift<search_shape<%d>,%s", size, job->wide ? "u64" : "u32");
    par_spell(&s->kernel, job->value);
    par_spell(&s->kernel, job->order);
    return par_load_kernel(call, &s->kernel, "sift.cuh");
}
