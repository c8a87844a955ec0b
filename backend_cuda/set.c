#include "backend_cuda/merge.h"
#include "backend_cuda/primitives.h"

par_status par_cuda_set(par_call *call, const par_set_job *job) {
    par_merger m = {.call = call,
                    .key_type = job->key_type,
                    .order = job->order,
                    .plan = par_plan_pair(job->count, job->keys, job->out)};
    par_kernel combine;
    par_shape_tiles(&m);
    PAR_CHECK(par_prepare_cuts(&m));
    PAR_CHECK(par_load_merging(&m, &combine, "combine_sets", m.threads, "set.cuh"));

    par_set_plan plan = {
        .room = job->room,
        .kept = (long long *)job->kept,
        .keeps_unpaired = {(job->keep & PAR_KEEP_FIRST_ONLY) != 0, (job->keep & PAR_KEEP_SECOND_ONLY) != 0},
        .keeps_paired = {(job->keep & PAR_KEEP_PAIRED) != 0, false}};
    PAR_CHECK(par_take_board(call, m.tiles, sizeof(int64_t), &plan.board));
    PAR_CHECK(par_find_cuts(&m));
    plan.merge = m.plan;
    return par_launch(&combine, m.tiles, m.threads, &plan, sizeof plan);
}
