#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/launch.h"

enum { MOST_ROUNDS = 32 };

par_status par_cuda_reduce(par_call *call, const par_reduce_job *job) {
    par_type type = job->value->type;
    int size = par_shaping_size(job->value);
    par_kernel k;
    par_name_kernel(&k, call, "reduce<reduce_shape<%d>", size);
    par_spell(&k, job->value);
    par_spell(&k, job->op);
    par_spell_init(&k, job->init, type);
    PAR_CHECK(par_load_kernel(&k, "reduce.cuh"));

    int64_t tile = par_tile(PAR_REDUCE_THREADS, PAR_REDUCE_BYTES, size), tiles = par_ceil_div(job->range.count, tile);
    par_gpu_reduce_job gpu = {
        job->range.first, job->range.first + job->range.count, NULL, job->result, par_counters(call), 1,
        job->init != NULL};
    while (gpu.rounds < MOST_ROUNDS && tiles > (int64_t)gpu.rounds * PAR_REDUCE_BLOCKS) gpu.rounds *= 2;
    int64_t blocks = par_ceil_div(tiles, gpu.rounds);
    if (blocks > 1) {
        gpu.partials = par_scratch(call, PAR_DEVICE, (size_t)blocks * type.size);
        if (!gpu.partials) return PAR_ERROR_MEMORY;
    }
    if (blocks <= MOST_ROUNDS * tile) return par_launch(&k, blocks, PAR_REDUCE_THREADS, &gpu, sizeof gpu);

    /* The partials are too many for the last block, so they are a job of their own. */
    par_expr partials = {PAR_ARRAY, type, .place = PAR_DEVICE, .layout = par_dense_layout(gpu.partials, type)};
    const par_reduce_job rest = {{0, blocks}, &partials, job->op, job->init, job->result};
    bool rehearsal = call->rehearsal;
    call->rehearsal = true;
    par_status status = par_cuda_reduce(call, &rest);
    call->rehearsal = rehearsal;
    PAR_CHECK(status);
    gpu.result = NULL;
    PAR_CHECK(par_launch(&k, blocks, PAR_REDUCE_THREADS, &gpu, sizeof gpu));
    return par_cuda_reduce(call, &rest);
}
