#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/launch.h"

typedef struct {
    par_step step;
    union {
        const par_find_job *find;
        const par_extreme_job *extreme;
    };
    par_kernel kernel;
    int64_t tile;
    long long *partials;
} search_step;

static int64_t blocks_for(const search_step *s, par_range range) {
    return par_min64(par_ceil_div(range.count, s->tile), par_resident_blocks(&s->kernel, PAR_SEARCH_THREADS));
}

static par_status launch(par_call *call, const search_step *s, par_range range, void *index, void *best) {
    par_gpu_search_job gpu = {range.first, range.first + range.count, s->partials, index, best, par_counters(call)};
    return par_launch(call, &s->kernel, blocks_for(s, range), PAR_SEARCH_THREADS, &gpu, sizeof gpu);
}

static par_status run_find(par_call *call, par_step *step) {
    const search_step *s = (search_step *)step;
    return launch(call, s, s->find->range, s->find->index, NULL);
}

par_status par_cuda_find(par_call *call, const par_find_job *job, par_step **step) {
    search_step *s = par_new_step(call, sizeof *s, run_find, step);
    if (!s) return PAR_ERROR_MEMORY;
    int size = par_shaping_size(job->test);
    s->find = job;
    s->tile = par_tile_elements(PAR_SEARCH_THREADS, PAR_SEARCH_BYTES, size);
    par_name_kernel(&s->kernel, call, "find<search_shape<%d>", size);
    par_spell(&s->kernel, job->test);
    return par_load_kernel(call, &s->kernel, "search.cuh");
}

static par_status run_extreme(par_call *call, par_step *step) {
    const search_step *s = (search_step *)step;
    return launch(call, s, s->extreme->range, s->extreme->index, s->extreme->best);
}

par_status par_cuda_extreme(par_call *call, const par_extreme_job *job, par_step **step) {
    search_step *s = par_new_step(call, sizeof *s, run_extreme, step);
    if (!s) return PAR_ERROR_MEMORY;
    int size = par_shaping_size(job->value);
    s->extreme = job;
    s->tile = par_tile_elements(PAR_SEARCH_THREADS, PAR_SEARCH_BYTES, size);
    par_name_kernel(&s->kernel, call, "extreme<search_shape<%d>,%s", size, job->reversed ? "true" : "false");
    par_spell(&s->kernel, job->value);
    par_spell(&s->kernel, job->order);
    PAR_OR_RETURN(par_load_kernel(call, &s->kernel, "search.cuh"));
    s->partials = par_scratch(call, PAR_DEVICE, (size_t)blocks_for(s, job->range) * sizeof *s->partials);
    return s->partials ? PAR_OK : PAR_ERROR_MEMORY;
}
