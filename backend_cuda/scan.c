#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/launch.h"

typedef struct {
    par_step step;
    const par_scan_job *job;
    par_kernel kernel;
    int64_t tile;
    par_board board;
} scan_step;

static par_status run_scan(par_call *call, par_step *step) {
    const scan_step *s = (scan_step *)step;
    const par_scan_job *job = s->job;
    par_gpu_scan_job gpu = {.first = job->range.first,
                            .end = job->range.first + job->range.count,
                            .carry_in = job->carry_in,
                            .carry_out = job->carry_out,
                            .runs = (long long *)job->runs,
                            .exclusive = job->mode == PAR_EXCLUSIVE,
                            .has_init = job->init != NULL};
    int64_t tiles = par_own_tiles(job->range.count, PAR_SCAN_THREADS, s->tile);
    PAR_OR_RETURN(par_take_board(call, &s->board, tiles, &gpu.board));
    return par_launch(call, &s->kernel, tiles, PAR_SCAN_THREADS, &gpu, sizeof gpu);
}

/* The size of a total together with a count of heads. */
static size_t size_with_count(par_type type, size_t count) {
    return par_round_up(par_round_up(type.size, count) + count, type.align);
}

par_status par_cuda_scan(par_call *call, const par_scan_job *job, par_step **step) {
    scan_step *s = par_new_step(call, sizeof *s, run_scan, step);
    if (!s) return PAR_ERROR_MEMORY;
    par_type type = job->value->type;
    bool runs = job->mode == PAR_RUNS, keyed = runs || job->heads;
    int size = par_widest_of_stores(par_widest(par_widest(type.size, job->value), job->heads), job->keys);
    s->job = job;
    s->tile = par_tile_elements(PAR_SCAN_THREADS, keyed ? PAR_KEYED_SCAN_BYTES : PAR_SCAN_BYTES, size);

    /* The type of a tile's count of heads, or of its note that it has some. */
    const par_type count = par_number(!runs ? PAR_BOOL : job->range.count <= INT32_MAX ? PAR_I32 : PAR_I64);
    par_kernel *k = &s->kernel;
    par_name_kernel(k, call, "scan<%sscan_shape<%d>,%s", keyed ? "keyed_" : "", size,
                    runs ? par_types[count.id].spelling : "void");
    k->awaits = true;
    par_spell(k, job->out);
    par_spell(k, job->value);
    par_spell(k, job->op);
    par_spell_init(k, job->init, type);
    par_spell(k, job->heads);
    par_spell_stores(k, job->keys);
    PAR_OR_RETURN(par_load_kernel(call, k, "scan.cuh"));

    int64_t tiles = par_most_own_tiles(job->range.count, PAR_SCAN_THREADS, s->tile);
    PAR_OR_RETURN(par_check_blocks(call, tiles));
    return par_prepare_board(call, &s->board, tiles, keyed ? size_with_count(type, count.size) : type.size);
}
