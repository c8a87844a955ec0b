#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/launch.h"

typedef struct {
    par_step step;
    const par_select_job *job;
    par_kernel kernel;
    int64_t tile;
    par_board board;
} select_step;

static par_status run_select(par_call *call, par_step *step) {
    const select_step *s = (select_step *)step;
    const par_select_job *job = s->job;
    par_gpu_select_job gpu = {job->range.first, job->range.first + job->range.count, .count = (long long *)job->count,
                              job->keep_first, job->in_place};
    int64_t tiles = par_own_tiles(job->range.count, PAR_SELECT_THREADS, s->tile);
    PAR_OR_RETURN(par_take_board(call, &s->board, tiles, &gpu.board));
    return par_launch(call, &s->kernel, tiles, PAR_SELECT_THREADS, &gpu, sizeof gpu);
}

par_status par_cuda_select(par_call *call, const par_select_job *job, par_step **step) {
    select_step *s = par_new_step(call, sizeof *s, run_select, step);
    if (!s) return PAR_ERROR_MEMORY;
    /* A thread holds all the values of an element until it knows their place. */
    int size = 0;
    for (int k = 0; k < job->kept.count; k++) size += job->kept.store[k].value->type.size;
    size = par_widest(par_widest(par_widest_of_stores(size, job->kept), job->test), job->rejected);
    s->job = job;
    s->tile = par_tile_elements(PAR_SELECT_THREADS, PAR_SELECT_BYTES, size);

    par_name_kernel(&s->kernel, call, "select<select_shape<%d>", size);
    s->kernel.awaits = true;
    par_spell_stores(&s->kernel, job->kept);
    par_spell(&s->kernel, job->test);
    par_spell(&s->kernel, job->rejected);
    PAR_OR_RETURN(par_load_kernel(call, &s->kernel, "select.cuh"));

    int64_t tiles = par_most_own_tiles(job->range.count, PAR_SELECT_THREADS, s->tile);
    PAR_OR_RETURN(par_check_blocks(call, tiles));
    return par_prepare_board(call, &s->board, tiles, sizeof *job->count);
}
