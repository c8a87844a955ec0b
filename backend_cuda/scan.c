#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/launch.h"

par_status par_cuda_scan(par_call *call, const par_scan_job *job) {
    par_type type = job->value->type;
    bool runs = job->mode == PAR_RUNS, keyed = runs || job->heads;
    int size = par_widest(par_widest(type.size, job->value), job->heads);
    size = par_widest(size, job->keys.value);
    par_kernel k;
    par_name_kernel(&k, call, "scan<%sscan_shape<%d>,%s", keyed ? "keyed_" : "", size, runs ? "true" : "false");
    par_spell(&k, job->out);
    par_spell(&k, job->value);
    par_spell(&k, job->op);
    par_spell_init(&k, job->init, type);
    par_spell(&k, job->heads);
    par_spell(&k, job->keys.out);
    par_spell(&k, job->keys.value);
    PAR_CHECK(par_load_kernel(&k, "scan.cuh"));

    int64_t tiles = par_tiles(job->range.count, PAR_SCAN_THREADS, keyed ? PAR_KEYED_SCAN_BYTES : PAR_SCAN_BYTES, size);
    par_gpu_scan_job gpu = {
        job->range.first,       job->range.first + job->range.count, .carry_in = job->carry_in, job->carry_out,
        (long long *)job->runs, job->mode == PAR_EXCLUSIVE,          job->init != NULL};
    size_t with_count = par_round_up(par_round_up(type.size, 8) + 8, type.align);
    PAR_CHECK(par_take_board(call, tiles, keyed ? with_count : type.size, &gpu.board));
    return par_launch(&k, tiles, PAR_SCAN_THREADS, &gpu, sizeof gpu);
}
