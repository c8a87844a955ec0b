#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/launch.h"

par_status par_cuda_select(par_call *call, const par_select_job *job) {
    const par_expr *parts[] = {job->kept[0].out,   job->kept[0].value, job->kept[1].out,
                               job->kept[1].value, job->test,          job->rejected};
    int size =
        parts[1]->type.size + (parts[3] ? parts[3]->type.size : 0); /* a thread holds both until it has its place */
    for (int p = 0; p < 6; p++) size = par_widest(size, parts[p]);
    par_kernel k;
    par_name_kernel(&k, call, "select<select_shape<%d>", size);
    for (int p = 0; p < 6; p++) par_spell(&k, parts[p]);
    PAR_CHECK(par_load_kernel(&k, "select.cuh"));

    int64_t tiles = par_tiles(job->range.count, PAR_SELECT_THREADS, PAR_SELECT_BYTES, size);
    par_gpu_select_job gpu = {job->range.first, job->range.first + job->range.count, .count = (long long *)job->count,
                              job->keep_first, job->in_place};
    PAR_CHECK(par_take_board(call, tiles, sizeof *gpu.count, &gpu.board));
    return par_launch(&k, tiles, PAR_SELECT_THREADS, &gpu, sizeof gpu);
}
