/* A radix sort for the built-in orders, and a merge sort for comparators, segments and lines. Long lines of
 * bytes are counted instead. All are stable. */
#include "backend_cuda/kernels/lines.h"
#include "backend_cuda/merge.h"
#include "backend_cuda/primitives.h"
#include "backend_cuda/radix.h"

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

/* ---- The radix sort ---- */

/* Too many for CUB's path that sorts in one block. */
enum { KEYS_OF_SEVERAL_TILES = 1 << 16 };

typedef struct {
    par_step step;
    buffers buffers;
    par_radix_task task;
} radix_step;

static par_status enqueue_radix(par_call *call, par_radix_task *task) {
    task->stream = par_enqueue_on(call, PAR_COMPUTE);
    return par_runtime_check(call, par_cub_sort(task), "sorting");
}

static par_status run_radix(par_call *call, par_step *step) {
    radix_step *s = (radix_step *)step;
    const buffers *b = &s->buffers;
    PAR_OR_RETURN(enqueue_radix(call, &s->task));
    if (!s->task.in_spare) return PAR_OK;
    if (b->value_bytes) PAR_OR_RETURN(par_gpu_copy(call, PAR_COMPUTE, b->values[0], b->values[1], b->value_bytes));
    return par_gpu_copy(call, PAR_COMPUTE, b->keys[0], b->keys[1], b->key_bytes);
}

/* A number below 64 for the set of CUB's kernels that a task uses. One block needs no workspace. */
static unsigned kind_of(const par_radix_task *task) {
    unsigned keys = (unsigned)__builtin_ctz(task->key_size) + 4 * task->is_float, values = task->value_size / 4;
    return (keys * 3 + values) * 2 + (task->workspace_size > 1);
}

/* CUB loads its kernels only by launching them, so the first sort of a kind in a context is tried on some zeros in the
 * spare arrays. Equal keys stay where they are, so both of its buffers can be the same memory. */
static par_status load_radix_kernels(par_call *call, par_radix_task task) {
    _Atomic uint64_t *loaded = &call->lane->context->loaded_sorts;
    uint64_t bit = UINT64_C(1) << kind_of(&task);
    if (*loaded & bit) return PAR_OK;
    task.count = par_min64(task.count, KEYS_OF_SEVERAL_TILES);
    task.keys[0] = task.keys[1];
    task.values[0] = task.values[1];
    PAR_OR_RETURN(par_clear(call, task.keys[0], (size_t)task.count * task.key_size));
    PAR_OR_RETURN(enqueue_radix(call, &task));
    *loaded |= bit;
    return PAR_OK;
}

static par_status prepare_radix(par_call *call, const par_sort_job *job, par_step **step) {
    radix_step *s = par_new_step(call, sizeof *s, run_radix, step);
    if (!s) return PAR_ERROR_MEMORY;
    buffers *b = &s->buffers;
    *b = buffers_of(job);
    PAR_OR_RETURN(take_spares(call, b));
    s->task = (par_radix_task){.count = job->count,
                               .keys = {b->keys[0], b->keys[1]},
                               .values = {b->values[0], b->values[1]},
                               .key_size = job->key_type.size,
                               .value_size = value_size(job),
                               .is_signed = par_is_signed(job->key_type),
                               .is_float = par_is_float(job->key_type),
                               .descending = job->order->relations == PAR_DESCENDING};
    PAR_OR_RETURN(par_runtime_check(call, par_cub_sort(&s->task), "planning a sort"));
    s->task.workspace = par_scratch(call, PAR_DEVICE, s->task.workspace_size);
    return s->task.workspace ? load_radix_kernels(call, s->task) : PAR_ERROR_MEMORY;
}

/* ---- The counting sort ---- */

typedef struct {
    par_step step;
    const par_sort_job *job;
    par_kernel kernel;
} counting_step;

static bool suits_counting(const par_sort_job *job) {
    return job->order->kind == PAR_COMPARE && job->key_type.size == 1 && !job->values &&
           job->line >= PAR_COUNTED_LINE &&
           job->line <= par_min64(job->count / job->line * PAR_COUNTED_ASPECT, INT32_MAX / 2);
}

static par_status run_counting(par_call *call, par_step *step) {
    const counting_step *s = (counting_step *)step;
    const par_sort_job *job = s->job;
    const int flip = (par_is_signed(job->key_type) ? 0x80 : 0) ^ (job->order->relations == PAR_DESCENDING ? 0xff : 0);
    const par_gpu_count_job gpu = {job->keys, (int)job->line, flip};
    return par_launch(call, &s->kernel, job->count / job->line, PAR_BYTE_VALUES, &gpu, sizeof gpu);
}

static par_status prepare_counting(par_call *call, const par_sort_job *job, par_step **step) {
    counting_step *s = par_new_step(call, sizeof *s, run_counting, step);
    if (!s) return PAR_ERROR_MEMORY;
    s->job = job;
    par_name_kernel(&s->kernel, call, "count_lines<%d", PAR_BYTE_VALUES);
    return par_load_kernel(call, &s->kernel, "count_lines.cuh");
}

/* ---- The merge sort ---- */

typedef struct {
    par_step step;
    buffers buffers;
    par_merger merger;
    par_kernel sort_tiles;
    int threads, passes;
    int64_t blocks; /* of the first kernel */
} merge_sort_step;

static par_status prepare_passes(par_call *call, par_merger *m, buffers *b) {
    PAR_OR_RETURN(take_spares(call, b));
    if (m->plan.line) return par_prepare_passes(call, m);
    m->plan.settled = par_scratch(call, PAR_DEVICE, par_round_up((size_t)m->tiles, PAR_MERGE_TILES_PER_SORT_TILE));
    if (!m->plan.settled) return PAR_ERROR_MEMORY;
    return par_prepare_passes(call, m);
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

static par_status run_merge_sort(par_call *call, par_step *step) {
    merge_sort_step *s = (merge_sort_step *)step;
    par_merger *m = &s->merger;
    /* The tiles go to whichever buffer makes the last pass end in the data. */
    int side = s->passes % 2;
    aim(m, &s->buffers, 0, side, 0);
    PAR_OR_RETURN(par_launch(call, &s->sort_tiles, s->blocks, s->threads, &m->plan, sizeof m->plan));
    for (int pass = 0; pass < s->passes; pass++, side = !side) {
        aim(m, &s->buffers, side, !side, (int64_t)s->threads * m->items << pass);
        m->plan.level = __builtin_ctz(PAR_MERGE_TILES_PER_SORT_TILE) + pass + 1;
        PAR_OR_RETURN(par_run_pass(call, m));
    }
    return par_end_passes(call, m);
}

/* Lines that fit in a tile need no passes. Each gets the fewest threads that can hold it, and they the fewest items. */
static void fit_to_short_lines(merge_sort_step *s) {
    par_merger *m = &s->merger;
    int team = 1;
    while ((int64_t)team * m->items < m->plan.line) team *= 2;
    m->items = (int)par_ceil_div(m->plan.line, team) | 1;
    s->threads = (int)par_max64(team, par_min64(s->threads, PAR_SORT_LINES_THREADS));
    s->blocks = par_ceil_div(m->plan.count / m->plan.line, s->threads / team);
}

static par_status prepare_merge_sort(par_call *call, const par_sort_job *job, bool segmented, par_step **step) {
    merge_sort_step *s = par_new_step(call, sizeof *s, run_merge_sort, step);
    if (!s) return PAR_ERROR_MEMORY;
    par_merger *m = &s->merger;
    *m = (par_merger){.key_type = job->key_type,
                      .value_size = value_size(job),
                      .order = job->order,
                      .records = job->records,
                      .plan = {.count = job->count,
                               .offsets = segmented ? (const long long *)job->offsets : NULL,
                               .segments = job->segments,
                               .line = job->line}};
    par_shape_tiles(m);
    s->buffers = buffers_of(job);
    s->threads = m->threads * PAR_MERGE_TILES_PER_SORT_TILE;
    const int64_t length = job->line ? job->line : job->count;
    const int64_t runs =
        par_ceil_div(length, (int64_t)s->threads * m->items); /* that the first kernel leaves in a line */
    while (INT64_C(1) << s->passes < runs) s->passes++;
    s->blocks = job->count / length * runs;
    if (job->line && runs == 1) fit_to_short_lines(s);
    PAR_OR_RETURN(par_check_blocks(call, s->blocks));
    if (s->passes) PAR_OR_RETURN(prepare_passes(call, m, &s->buffers));
    return par_load_merging(call, m, &s->sort_tiles, job->line ? "sort_lines" : "sort_tiles", s->threads, "sort.cuh");
}

par_status par_cuda_sort(par_call *call, const par_sort_job *job, par_step **step) {
    bool segmented = job->offsets && job->segments > 1;
    if (suits_counting(job)) return prepare_counting(call, job, step);
    if (job->order->kind == PAR_COMPARE && !segmented && !job->line) return prepare_radix(call, job, step);
    return prepare_merge_sort(call, job, segmented, step);
}
