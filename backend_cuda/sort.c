/* A radix sort for the built-in orders, and a merge sort for comparators and segments. Both are stable. */
#include "backend_cuda/merge.h"
#include "backend_cuda/primitives.h"
#include "backend_cuda/radix.h"

#include <cuda_runtime_api.h>

/* The data, then spare arrays of its size. */
typedef struct {
    void *keys[2], *values[2];
    size_t key_bytes, value_bytes;
} buffers;

static unsigned value_size(const par_sort_job *job) { return job->values ? job->value_size : 0; }

static buffers buffers_of(const par_sort_job *job) {
    size_t count = (size_t)job->count;
    return (buffers){{job->keys}, {job->values}, count * job->key_type.size, count * value_size(job)};
}

static par_status take_spares(par_call *call, buffers *b) {
    b->keys[1] = par_scratch(call, PAR_DEVICE, b->key_bytes);
    if (!b->keys[1]) return PAR_ERROR_MEMORY;
    if (!b->value_bytes) return PAR_OK;
    b->values[1] = par_scratch(call, PAR_DEVICE, b->value_bytes);
    return b->values[1] ? PAR_OK : PAR_ERROR_MEMORY;
}

static par_status radix_sort(par_call *call, const par_sort_job *job) {
    buffers b = buffers_of(job);
    PAR_CHECK(take_spares(call, &b));
    par_radix_task task = {.count = job->count,
                           .keys = {b.keys[0], b.keys[1]},
                           .values = {b.values[0], b.values[1]},
                           .key_size = job->key_type.size,
                           .value_size = value_size(job),
                           .is_signed = par_is_signed(job->key_type),
                           .is_float = par_is_float(job->key_type),
                           .descending = job->order->relations == PAR_DESCENDING};
    /* CUB would report a runtime that cannot start as a wrong device number. */
    PAR_CHECK(par_runtime_check(call, cudaGetDevice(&(int){0}), "starting the CUDA runtime"));
    PAR_CHECK(par_runtime_check(call, (cudaError_t)par_cub_sort(&task), "planning a sort"));
    task.workspace = par_scratch(call, PAR_DEVICE, task.workspace_size);
    if (!task.workspace) return PAR_ERROR_MEMORY;
    if (call->rehearsal) return PAR_OK;

    task.stream = par_stream(call);
    PAR_CHECK(par_runtime_check(call, (cudaError_t)par_cub_sort(&task), "sorting"));
    if (!task.in_spare) return PAR_OK;
    if (b.value_bytes) PAR_CHECK(par_gpu_copy(call, PAR_COMPUTE, b.values[0], b.values[1], b.value_bytes));
    return par_gpu_copy(call, PAR_COMPUTE, b.keys[0], b.keys[1], b.key_bytes);
}

static par_status prepare_passes(par_merger *m, buffers *b) {
    PAR_CHECK(take_spares(m->call, b));
    m->plan.settled = par_scratch(m->call, PAR_DEVICE, par_round_up((size_t)m->tiles, PAR_MERGE_TILES_PER_SORT_TILE));
    if (!m->plan.settled) return PAR_ERROR_MEMORY;
    return par_prepare_passes(m);
}

/* Points the plan from one buffer to another, with the second side `run` elements on. */
static void aim(par_merger *m, const buffers *b, int from, int to, int64_t run) {
    par_merge_plan *plan = &m->plan;
    for (int side = 0; side < 2; side++) {
        plan->run[side] = run;
        plan->keys[side] = (char *)b->keys[from] + side * run * m->key_type.size;
        if (m->value_size) plan->values[side] = (char *)b->values[from] + side * run * m->value_size;
    }
    plan->keys_out = b->keys[to];
    plan->values_out = b->values[to];
    plan->stamp = from ? PAR_RESTORE_SOURCE : PAR_SOURCE_IS_RESULT;
}

static par_status merge_sort(par_call *call, const par_sort_job *job, bool segmented) {
    par_merger m = {.call = call,
                    .key_type = job->key_type,
                    .value_size = value_size(job),
                    .order = job->order,
                    .records = job->records,
                    .plan = {.count = job->count,
                             .offsets = segmented ? (const long long *)job->offsets : NULL,
                             .segments = job->segments}};
    par_shape_tiles(&m);
    const int threads = m.threads * PAR_MERGE_TILES_PER_SORT_TILE;
    const int64_t runs = par_ceil_div(m.tiles, PAR_MERGE_TILES_PER_SORT_TILE);
    int passes = 0;
    while (INT64_C(1) << passes < runs) passes++;

    buffers b = buffers_of(job);
    par_kernel sort_tiles;
    if (passes) PAR_CHECK(prepare_passes(&m, &b));
    PAR_CHECK(par_load_merging(&m, &sort_tiles, "sort_tiles", threads, "sort.cuh"));

    /* The tiles go to whichever buffer makes the last pass end in the data. */
    int side = passes % 2;
    aim(&m, &b, 0, side, 0);
    PAR_CHECK(par_launch(&sort_tiles, runs, threads, &m.plan, sizeof m.plan));
    for (int pass = 0; pass < passes; pass++, side = !side) {
        aim(&m, &b, side, !side, (int64_t)threads * m.items << pass);
        m.plan.level = __builtin_ctz(PAR_MERGE_TILES_PER_SORT_TILE) + pass + 1;
        PAR_CHECK(par_run_pass(&m));
    }
    return par_end_passes(&m);
}

par_status par_cuda_sort(par_call *call, const par_sort_job *job) {
    bool segmented = job->offsets && job->segments > 1;
    return job->order->kind == PAR_COMPARE && !segmented ? radix_sort(call, job) : merge_sort(call, job, segmented);
}
