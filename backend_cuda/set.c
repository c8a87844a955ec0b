#include "backend_cuda/merge.h"
#include "backend_cuda/primitives.h"

typedef struct {
    par_step step;
    const par_set_job *job;
    par_merger merger;
    par_kernel combine;
    par_board board;
} set_step;

static par_status run_set(par_call *call, par_step *step) {
    set_step *s = (set_step *)step;
    const par_set_job *job = s->job;
    par_merger *m = &s->merger;
    par_set_plan plan = {
        .room = job->room,
        .kept = (long long *)job->kept,
        .keeps_unpaired = {(job->keep & PAR_KEEP_FIRST_ONLY) != 0, (job->keep & PAR_KEEP_SECOND_ONLY) != 0},
        .keeps_paired = {(job->keep & PAR_KEEP_PAIRED) != 0, false}};
    PAR_OR_RETURN(par_take_board(call, &s->board, m->tiles, &plan.board));
    PAR_OR_RETURN(par_find_cuts(call, m));
    plan.merge = m->plan;
    return par_launch(call, &s->combine, m->tiles, m->threads, &plan, sizeof plan);
}

par_status par_cuda_set(par_call *call, const par_set_job *job, par_step **step) {
    set_step *s = par_new_step(call, sizeof *s, run_set, step);
    if (!s) return PAR_ERROR_MEMORY;
    par_merger *m = &s->merger;
    s->job = job;
    *m = (par_merger){
        .key_type = job->key_type, .order = job->order, .plan = par_plan_pair(job->count, job->keys, job->out)};
    par_shape_tiles(m);
    PAR_OR_RETURN(par_prepare_cuts(call, m));
    PAR_OR_RETURN(par_load_merging(call, m, &s->combine, "combine_sets", m->threads, "set.cuh"));
    return par_prepare_board(call, &s->board, m->tiles, sizeof *job->kept);
}
