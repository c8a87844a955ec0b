/* Choosing a sort, and the merge sort, which takes comparators, segments and lines. */
#include "backend_cuda/sort.h"

#include "backend_cuda/merge.h"
#include "backend_cuda/primitives.h"

par_sort_buffers par_buffers_of(const par_sort_job *job) {
    size_t count = (size_t)job->count;
    return (par_sort_buffers){{job->keys}, {job->values}, count * job->key_type.size, count * par_value_size(job)};
}

par_status par_take_spares(par_call *call, par_sort_buffers *b) {
    b->keys[1] = par_scratch(call, PAR_DEVICE, b->key_bytes);
    if (!b->keys[1]) return PAR_ERROR_MEMORY;
    if (!b->value_bytes) return PAR_OK;
    b->values[1] = par_scratch(call, PAR_DEVICE, b->value_bytes);
    return b->values[1] ? PAR_OK : PAR_ERROR_MEMORY;
}

typedef struct {
    par_step step;
    par_sort_buffers buffers;
    par_merger merger;
    par_kernel sort_tiles;
    int threads, passes;
    int64_t blocks; /* of the first kernel */
} merge_sort_step;

static par_status prepare_passes(par_call *call, par_merger *m, par_sort_buffers *b) {
    PAR_OR_RETURN(par_take_spares(call, b));
    if (m->plan.line) return par_prepare_passes(call, m);
    m->plan.settled = par_scratch(call, PAR_DEVICE, par_round_up((size_t)m->tiles, PAR_MERGE_TILES_PER_SORT_TILE));
    if (!m->plan.settled) return PAR_ERROR_MEMORY;
    return par_prepare_passes(call, m);
}

/* Points the plan from one buffer to another, with the second side `run` elements on. */
static void aim(par_merger *m, const par_sort_buffers *b, int from, int to, int64_t run) {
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
static void fit_to_short_lines(merge_sort_step *s, int64_t lines) {
    par_merger *m = &s->merger;
    int team = 1;
    while ((int64_t)team * m->items < m->plan.line) team *= 2;
    m->items = (int)par_ceil_div(m->plan.line, team) | 1;
    s->threads = (int)par_max64(team, par_min64(s->threads, PAR_SORT_LINES_THREADS));
    s->blocks = par_ceil_div(lines, s->threads / team);
}

/* The room for each segment if they are alike enough to be sorted as lines, or 0. A thread's items are rounded up to
 * one more than a multiple of 4, so that a longest segment which varies from call to call needs few kernels. */
static int64_t room_as_lines(const par_sort_job *job, const par_merger *m) {
    if (job->longest_segment < 2 || job->longest_segment > (int64_t)m->threads * m->items) return 0;
    const int64_t team = par_ceil_power(par_ceil_div(job->longest_segment, m->items));
    const int64_t room =
        team * par_min64(4 * par_ceil_div(par_ceil_div(job->longest_segment, team) - 1, 4) + 1, m->items);
    const bool by_network = job->order->kind == PAR_COMPARE && !m->value_size;
    const int64_t percent = by_network ? PAR_NETWORK_ROOM_PERCENT : PAR_LINE_ROOM_PERCENT;
    return room * job->segments <= job->count * percent / 100 ? room : 0;
}

static par_status prepare_merge_sort(par_call *call, const par_sort_job *job, bool segmented, par_step **step) {
    merge_sort_step *s = par_new_step(call, sizeof *s, run_merge_sort, step);
    if (!s) return PAR_ERROR_MEMORY;
    par_merger *m = &s->merger;
    *m = (par_merger){.key_type = job->key_type,
                      .value_size = par_value_size(job),
                      .order = job->order,
                      .records = job->records,
                      .plan = {.count = job->count,
                               .offsets = segmented ? (const long long *)job->offsets : NULL,
                               .segments = job->segments,
                               .line = job->line}};
    par_shape_tiles(m);
    s->buffers = par_buffers_of(job);
    s->threads = m->threads * PAR_MERGE_TILES_PER_SORT_TILE;
    if (segmented && job->longest_segment && 4 * job->longest_segment <= PAR_SHORT_SEGMENTS_THREADS * m->items)
        s->threads = PAR_SHORT_SEGMENTS_THREADS;
    const int64_t length = job->line ? job->line : job->count, tile = (int64_t)s->threads * m->items;
    const int64_t runs = par_ceil_div(length, tile); /* that the first kernel leaves in a line */
    s->passes = par_log2_above(runs);
    s->blocks = job->count / length * runs;
    if (job->line && runs == 1) fit_to_short_lines(s, job->count / job->line);
    if (segmented) m->plan.line = room_as_lines(job, m);
    if (segmented && m->plan.line) {
        s->threads = m->threads;
        fit_to_short_lines(s, job->segments);
        s->passes = 0;
    } else if (segmented && job->longest_segment && job->longest_segment <= tile / 2) {
        m->plan.window = tile - job->longest_segment;
        s->blocks = par_ceil_div(job->count, m->plan.window);
        s->passes = 0;
    }
    PAR_OR_RETURN(par_check_blocks(call, s->blocks));
    if (s->passes) PAR_OR_RETURN(prepare_passes(call, m, &s->buffers));
    if (m->plan.line) return par_load_merging(call, m, &s->sort_tiles, "sort_lines", s->threads, "sort_lines.cuh");
    return par_load_merging(call, m, &s->sort_tiles, "sort_tiles", s->threads, "sort.cuh");
}

par_status par_cuda_sort(par_call *call, const par_sort_job *job, par_step **step) {
    bool segmented = job->offsets && job->segments > 1;
    if (par_suits_counting(job)) return par_prepare_counting_sort(call, job, step);
    if (job->order->kind == PAR_COMPARE && !segmented && !job->line) return par_prepare_radix_sort(call, job, step);
    return prepare_merge_sort(call, job, segmented, step);
}
