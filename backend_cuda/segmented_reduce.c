#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/launch.h"

_Static_assert((int)PAR_GPU_BAD_OFFSET == (int)PAR_BAD_OFFSET, "the kernels raise the same flag");

typedef struct {
    par_step step;
    const par_segmented_reduce_job *job;
    par_kernel kernel;
    int64_t blocks;
    int threads;
    par_gpu_border *borders;
    void *partials;
} segmented_step;

static par_status run_segmented_reduce(par_call *call, par_step *step) {
    const segmented_step *s = (segmented_step *)step;
    const par_segmented_reduce_job *job = s->job;
    const par_gpu_segmented_job gpu = {job->count,  job->segments,      s->borders,
                                       s->partials, par_counters(call), job->flag};
    return par_launch(call, &s->kernel, s->blocks, s->threads, &gpu, sizeof gpu);
}

par_status par_cuda_segmented_reduce(par_call *call, const par_segmented_reduce_job *job, par_step **step) {
    segmented_step *s = par_new_step(call, sizeof *s, run_segmented_reduce, step);
    if (!s) return PAR_ERROR_MEMORY;
    int size = par_widest(job->value->type.size, job->value), items = PAR_SEGMENTED_ITEMS(size);
    s->job = job;
    s->threads = PAR_SEGMENTED_THREADS(size);

    par_kernel *k = &s->kernel;
    par_name_kernel(k, call, "segmented_reduce<%d,%d", s->threads, items);
    k->awaits = true;
    par_spell(k, job->out);
    par_spell(k, job->value);
    par_spell(k, job->op);
    par_spell(k, job->init);
    par_spell(k, job->offsets);
    PAR_OR_RETURN(par_load_kernel(call, k, "segmented_reduce.cuh"));

    int64_t tiles = par_ceil_div(job->count + job->segments, (int64_t)s->threads * items);
    s->blocks = par_min64(tiles, par_resident_blocks(k, s->threads) * PAR_SEGMENTED_WAVES);
    size_t partial_bytes = par_round_up(2 * (size_t)s->blocks * job->value->type.size, _Alignof(par_gpu_border));
    s->partials = par_scratch(call, PAR_DEVICE, partial_bytes + (size_t)s->blocks * sizeof *s->borders);
    if (!s->partials) return PAR_ERROR_MEMORY;
    s->borders = (par_gpu_border *)((char *)s->partials + partial_bytes);
    return PAR_OK;
}
