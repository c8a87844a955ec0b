/* The elements and the ends of the segments, merged in order, are the steps of one path, which is cut into equal tiles.
 * A cut moves back to the start of a segment that has hardly begun. A tile stores the segments that end in it, but for
 * one that began earlier. Those are joined at the end. The tiles depend on the job alone, so the result does not show
 * who took which. */
#include "backend_serial/plan/gather.h"
#include "backend_serial/plan/parts.h"
#include "backend_serial/plan/segment.h"
#include "backend_serial/tasks.h"

/* The total of no elements, or of some. */
typedef struct {
    bool exists;
    char *value;
} partial;

/* What a tile leaves: its parts of the first segment that ends in it, and of the one that is unfinished. */
typedef struct {
    int64_t first_ended; /* or -1 */
    bool inherits;       /* its first segment began earlier, and has not ended yet */
    bool has_head, has_tail;
} border;

/* Sums of a dense array times a gather, as of a sparse matrix and a vector, which are made in one pass. */
typedef struct {
    const par_product_kernels *kernels; /* NULL for any other job */
    const par_expr *weights;
    par_plain_gather gather;
} sparse_product;

/* The elements of one block: values in memory or, if that is NULL, products. */
typedef struct {
    const char *values;
    par_products products;
} elements;

typedef struct {
    par_task task;
    const par_segmented_reduce_job *job;
    const par_term *value, *op, *out;
    par_bounds_kernel *read_bounds;
    par_fold_segments_kernel *fold_segments;
    par_fold_kernel *fold;
    par_scan_loop *scan;
    sparse_product sparse;
    size_t size;
    size_t bounds, results, totals, heads, open, part; /* in a worker */
    par_range path;                                    /* as long as it can be */
    int64_t origin, steps;                             /* the first element, and the path's real length */
    border *borders;
    char *partials; /* each tile's head and tail */
    bool failed;
} segmented_task;

/* A place on the path: the next element, and the next segment to end. */
typedef struct {
    int64_t element, segment;
    bool is_midway; /* through that segment */
} place;

static place place_after(const segmented_task *t, int64_t steps) {
    int64_t low = par_max64(steps - (t->steps - t->job->segments), 0), high = par_min64(steps, t->job->segments);
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (par_offset_at(t->job->offsets, middle + 1) < t->origin + steps - middle)
            low = middle + 1;
        else
            high = middle;
    }
    const int64_t element = t->origin + steps - low, start = par_offset_at(t->job->offsets, low);
    bool moves = start >= t->origin && start <= element && element - start < t->task.unit / PAR_SEGMENTED_SLACK;
    return (place){moves ? start : element, low, !moves};
}

static void append(const segmented_task *t, const par_worker *w, partial *total, const void *value) {
    if (total->exists)
        par_join(t->op, w, total->value, total->value, value);
    else
        memcpy(total->value, value, t->size);
    total->exists = true;
}

/* A block with a bad index is evaluated like any other, which reports it. */
static elements elements_of(const segmented_task *t, const par_worker *w, const par_batch *batch) {
    const sparse_product *s = &t->sparse;
    if (s->kernels) {
        par_products products = {par_address_of(&s->weights->layout, batch->first),
                                 par_address_of(&s->gather.index->layout, batch->first), s->gather.source->layout.base};
        if (s->kernels->are_below(batch->count, products.indices, s->gather.limit)) return (elements){NULL, products};
    }
    return (elements){.values = par_evaluate(t->value, w, batch, NULL)};
}

static par_fold_segments_kernel *sum_of_products(const segmented_task *t) {
    return t->sparse.kernels->sum[t->size == sizeof(double)];
}

static void append_elements(const segmented_task *t, const par_worker *w, partial *total, const elements *block,
                            uint32_t first, uint32_t end) {
    size_t n = end - first;
    if (!n) return;
    char *part = w->room + t->part, *unwanted = t->op->expr->kind == PAR_CALL ? NULL : w->room + t->totals;
    const char *in = par_moved(block->values, (int64_t)(first * t->size));
    if (!block->values) {
        const void *nothing = t->size == sizeof(double) ? (const void *)&(double){-0.0} : &(float){-0.0F};
        sum_of_products(t)(1, part, &block->products, (uint32_t[]){first, end}, nothing);
    } else if (t->fold) {
        t->fold(n, in, part);
    } else {
        memcpy(part, in, t->size);
        if (n > 1) par_scan_with(t->scan, t->op, w, n - 1, in + t->size, NULL, unwanted, part);
    }
    append(t, w, total, part);
}

/* For an operator whose calls are too costly to make one for each segment: scans all, and picks the last totals. */
static void fold_by_one_scan(const segmented_task *t, const par_worker *w, size_t n, char *out, const char *in,
                             const uint32_t *bounds) {
    const char *init = t->job->init->value;
    size_t size = t->size, first = bounds[0], count = bounds[n] - first;
    char *totals = w->room + t->totals, *running = memcpy(w->room + t->part, init, size);
    bool *heads = memset(w->room + t->heads, false, count);
    for (size_t k = 0; k < n; k++) heads[bounds[k] - first] = true;
    if (count) par_scan_with(t->scan, t->op, w, count, in + first * size, heads, totals, running);
    for (size_t k = 0; k < n; k++)
        memcpy(out + k * size, bounds[k] < bounds[k + 1] ? totals + (bounds[k + 1] - 1 - first) * size : init, size);
    w->move->fill(n, size, totals, init);
    memmove(out, par_evaluate_pairs(t->op, w, n, totals, out, NULL), n * size);
    for (size_t k = 0; k < n; k++)
        if (bounds[k] == bounds[k + 1]) memcpy(out + k * size, init, size);
}

/* Stores n segments that lie within one block. */
static void store_whole(const segmented_task *t, const par_worker *w, int64_t segment, size_t n, const elements *block,
                        const uint32_t *bounds) {
    const char *in = block->values;
    char *out = t->out->streaming ? NULL : par_dense_output_at(t->out, segment, n);
    char *results = out ? out : w->room + t->results;
    if (!in) {
        sum_of_products(t)(n, results, &block->products, bounds, t->job->init->value);
    } else if (t->fold_segments) {
        t->fold_segments(n, results, in, bounds, t->job->init->value);
    } else if (t->op->expr->kind == PAR_CALL) {
        void *const *arguments = par_bound_arguments(t->op, w);
        w->move->fill(n, t->size, results, t->job->init->value);
        for (size_t k = 0; k < n; k++)
            t->scan(bounds[k + 1] - bounds[k], in + bounds[k] * t->size, NULL, NULL, results + k * t->size, arguments);
    } else {
        fold_by_one_scan(t, w, n, results, in, bounds);
    }
    if (!out) par_store_range(t->out, w, segment, n, results);
}

static void store_one(const segmented_task *t, const par_worker *w, int64_t segment, partial *total) {
    if (total->exists) par_join(t->op, w, total->value, t->job->init->value, total->value);
    par_store_range(t->out, w, segment, 1, total->exists ? total->value : t->job->init->value);
    total->exists = false;
}

static char *head_of(const segmented_task *t, int64_t tile) { return t->partials + (size_t)(2 * tile) * t->size; }
static char *tail_of(const segmented_task *t, int64_t tile) { return head_of(t, tile) + t->size; }

/* Takes the path through the next `count` elements, and the ends among them up to segment `last`. */
static void reduce_block(const segmented_task *t, const par_worker *w, int64_t tile, place *at, size_t count,
                         int64_t last, partial *open) {
    const par_batch batch = {.first = at->element, .count = count};
    const elements block = count ? elements_of(t, w, &batch) : (elements){.values = open->value};
    uint32_t *bounds = (uint32_t *)(w->room + t->bounds), used = 0;
    border *b = &t->borders[tile];
    /* The last end of one round is the first bound of the next. */
    for (int64_t again = 0;; again = 1) {
        int64_t segment = at->segment - again;
        size_t most = (size_t)par_min64(last - segment, (int64_t)w->block + 1);
        size_t n = t->read_bounds(most, bounds, par_address_of(&t->job->offsets->layout, segment + 1), batch.first,
                                  (uint32_t)count);
        if (!n) break;
        if (!again) append_elements(t, w, open, &block, 0, bounds[0]);
        if (!again && !b->inherits) store_one(t, w, segment, open);
        if (b->inherits) {
            *b = (border){.first_ended = segment, .has_head = open->exists};
            if (open->exists) memcpy(head_of(t, tile), open->value, t->size);
            open->exists = false;
        }
        if (n > 1) store_whole(t, w, segment + 1, n - 1, &block, bounds);
        used = bounds[n - 1];
        at->segment = segment + (int64_t)n;
        if (n < most || at->segment == last) break;
    }
    append_elements(t, w, open, &block, used, (uint32_t)count);
    at->element += (int64_t)count;
}

/* Returns false for bad offsets. One that is out of order is never read as a bound, so the tile stops short. */
static bool reduce_tile(const segmented_task *t, const par_worker *w, int64_t tile, place at, place end) {
    if (end.element < at.element || end.segment < at.segment) return false;
    partial open = {false, w->room + t->open};
    t->borders[tile] = (border){-1, .inherits = at.is_midway};
    do reduce_block(t, w, tile, &at, par_block_length(&t->task.plan, at.element, end.element), end.segment, &open);
    while (at.element < end.element);
    t->borders[tile].has_tail = open.exists;
    if (open.exists) memcpy(tail_of(t, tile), open.value, t->size);
    return at.segment == end.segment;
}

static bool reduce_tiles(par_task *task, const par_worker *w, par_range piece) {
    segmented_task *t = (segmented_task *)task;
    const int64_t last = par_min64(par_end_of(piece), t->steps);
    place at = last > piece.first ? place_after(t, piece.first) : (place){0};
    for (int64_t tile = piece.first / task->unit; tile * task->unit < last; tile++) {
        place end = place_after(t, par_min64((tile + 1) * task->unit, t->steps));
        if (!reduce_tile(t, w, tile, at, end)) __atomic_store_n(&t->failed, true, __ATOMIC_RELAXED);
        at = end;
    }
    if (t->out->streaming) par_end_streaming();
    return true;
}

static void begin(par_task *task) {
    segmented_task *t = (segmented_task *)task;
    const par_segmented_reduce_job *job = t->job;
    int64_t end = par_offset_at(job->offsets, job->segments);
    t->origin = par_offset_at(job->offsets, 0);
    t->failed = t->origin < 0 || t->origin > end || end > job->count;
    t->steps = t->failed ? 0 : end - t->origin + job->segments;
    task->range.count = par_max64(t->steps, 1);
}

static void join_tiles(par_task *task) {
    const segmented_task *t = (segmented_task *)task;
    const par_worker *w = &task->worker;
    partial open = {false, w->room + t->open};
    if (t->failed) {
        *t->job->flag = PAR_BAD_OFFSET;
        return;
    }
    for (int64_t tile = 0; tile * task->unit < t->steps; tile++) {
        const border *b = &t->borders[tile];
        if (b->first_ended >= 0 && b->has_head) append(t, w, &open, head_of(t, tile));
        if (b->first_ended >= 0) store_one(t, w, b->first_ended, &open);
        if (b->has_tail) append(t, w, &open, tail_of(t, tile));
    }
    if (t->out->streaming) par_end_streaming();
}

static void plan_memory(segmented_task *t, par_cpu_plan *plan) {
    par_type type = t->job->value->type;
    bool scans_all = !t->fold_segments && t->op->expr->kind != PAR_CALL;
    par_choose_block(plan, t->path.count);
    t->bounds = par_reserve_room(plan, (plan->block + 1) * sizeof(uint32_t), alignof(uint32_t));
    t->results = par_reserve_room(plan, plan->block * type.size, type.align);
    t->totals = par_reserve_room(plan, scans_all ? plan->block * type.size : 0, type.align);
    t->heads = par_reserve_room(plan, scans_all ? plan->block + 1 : 0, 1);
    t->open = par_reserve_room(plan, type.size, type.align);
    t->part = par_reserve_room(plan, type.size, type.align);

    t->task.unit = par_max64(par_ceil_power(t->path.count / PAR_SEGMENTED_TILES),
                             plan->function_count ? PAR_LEAST_SEGMENTED_TILE : PAR_LEAST_BUILT_IN_TILE);
    size_t tiles = (size_t)par_ceil_div(t->path.count, t->task.unit);
    size_t partial_bytes = par_round_up(2 * tiles * type.size, alignof(border));
    size_t bytes = partial_bytes + tiles * sizeof(border);
    t->partials = bytes <= PAR_SMALL_WORKER_BYTES ? par_call_memory(plan->call, bytes, plan->align)
                                                  : par_scratch(plan->call, PAR_HOST, bytes);
    if (t->partials)
        t->borders = (border *)(t->partials + partial_bytes);
    else
        plan->failed = true;
}

static sparse_product sparse_product_of(const par_segmented_reduce_job *job, const par_segment_kernels *kernels) {
    const par_expr *value = job->value;
    sparse_product s = {0};
    if (job->op->kind != PAR_OPERATOR || job->op->op != PAR_OP_PLUS_ || !par_is_float(value->type) ||
        value->kind != PAR_OPERATOR || value->op != PAR_OP_MULTIPLIES_)
        return s;
    for (int k = 0; k < 2 && !s.kernels; k++) {
        s.weights = value->child[k];
        if (par_is_dense(s.weights) && par_find_plain_gather(value->child[!k], &s.gather))
            s.kernels = &kernels->products[s.gather.index->type.size == sizeof(uint64_t)];
    }
    return s;
}

par_status par_prepare_segmented_reduce_task(par_call *call, const par_segmented_reduce_job *job, par_step **step) {
    static const par_task_parts parts = {begin, reduce_tiles, join_tiles};
    segmented_task *t = PAR_NEW_TASK(segmented_task, call, &parts, NULL);
    if (!t) return PAR_ERROR_MEMORY;
    par_cpu_plan *plan = &t->task.plan;
    const par_segment_kernels *kernels = PAR_ISA_AT(par_segment_kernels, plan->isa);
    par_type type = job->value->type;
    bool built_in = job->op->kind == PAR_OPERATOR;
    t->job = job;
    t->size = type.size;
    t->path = (par_range){0, job->count + job->segments};
    plan->range = &t->path;
    t->read_bounds = kernels->bounds[job->offsets->type.id];
    t->fold_segments = built_in ? kernels->fold[type.id][job->op->op] : NULL;
    t->fold = built_in ? par_kernels_of(plan, type)->fold[job->op->op] : NULL;
    t->scan = par_scan_loop_of(plan, job->op);
    t->sparse = sparse_product_of(job, kernels);
    t->value = par_add_term(plan, job->value);
    if (t->sparse.kernels) plan->idle_strips = plan->strips;
    t->op = par_add_term(plan, job->op);
    t->out = par_add_output(plan, job->out, par_streaming_pays(job->out, job->segments, job->value));
    if (plan->failed) return PAR_ERROR_MEMORY;
    plan->cost += t->fold ? 4 * PAR_COST_SCALAR / (t->path.count / job->segments) : PAR_COST_SCALAR;
    plan_memory(t, plan);
    return par_task_to_step(&t->task, step);
}
