#include "backend_serial/patches.h"
#include "backend_serial/tasks.h"

typedef struct {
    par_task task;
    int outlets;
    par_outlet *outlet;
    par_patches patches;
} map_task;

void par_outlet_init(par_outlet *outlet, par_cpu_plan *plan, par_store store, bool streaming) {
    outlet->out = par_add_output(plan, store.out, streaming);
    outlet->value = par_add_term(plan, store.value);
}

static bool is_streaming(const par_outlet *outlet) { return outlet->out && outlet->out->streaming; }

/* Ends a block at the start of a cache line. An output that vector stores write gets there at once. */
static size_t until_aligned(const par_outlet *outlet, const char *out, size_t count, size_t left) {
    size_t size = outlet->value->size, before_line = par_count_before_line(out, size, count);
    if (!before_line) return count;
    if (!is_streaming(outlet)) return before_line;
    return count < left && PAR_LINE % size == 0 ? count - (uintptr_t)(out + count * size) % PAR_LINE / size : count;
}

static void fill_outlet(const par_outlet *outlet, const par_cpu_plan *plan, const par_worker *w, par_range piece) {
    int64_t end = par_end_of(piece);
    for (par_batch batch = {.first = piece.first}; batch.first < end; batch.first += (int64_t)batch.count) {
        batch.count = par_block_length(plan, batch.first, end);
        void *out = par_dense_output_at(outlet->out, batch.first, batch.count);
        if (out) batch.count = until_aligned(outlet, out, batch.count, (size_t)(end - batch.first));
        par_prefetch_next(plan, &batch, end);
        const void *values = par_evaluate(outlet->value, w, &batch, is_streaming(outlet) ? NULL : out);
        if (values != out) par_store_batch(outlet->out, w, &batch, values);
    }
}

static bool map_one(par_task *task, const par_worker *w, par_range piece) {
    const par_outlet *outlet = ((map_task *)task)->outlet;
    par_batch batch = {.first = piece.first, .count = (size_t)piece.count};
    bool is_copy = outlet->value->base && outlet->out && outlet->out->expr->kind == PAR_ARRAY;
    if (is_copy)
        par_store_batch(outlet->out, w, &batch, par_evaluate(outlet->value, w, &batch, NULL));
    else
        fill_outlet(outlet, &task->plan, w, piece);
    if (is_streaming(outlet)) par_end_streaming();
    return true;
}

static void fill_by_rows(const par_outlet *outlet, const par_cpu_plan *plan, const par_worker *w, int64_t first,
                         par_patch patch) {
    const par_term *value = outlet->value, *out = outlet->out;
    par_batch batch = par_batch_of(first, &patch);
    par_box to;
    bool in_place =
        out && out->expr->kind == PAR_ARRAY && !out->streaming && par_find_dense_rows(out->expr, first, patch, &to);
    if (!in_place) to = (par_box){par_strip(w, value->strip), (int64_t)value->size, patch.width * (int64_t)value->size};
    par_prefetch_pages(plan, first + (int64_t)batch.count);
    if (!par_compute_rows(value, w, first, patch, to))
        par_store_batch(out, w, &batch, par_evaluate(value, w, &batch, NULL));
    else if (!in_place)
        par_store_batch(out, w, &batch, to.start);
}

/* For arrays with several rows to a block. A block is a part of one row, or whole rows of one plane. */
static bool map_rows(par_task *task, const par_worker *w, par_range piece) {
    const par_outlet *outlet = ((map_task *)task)->outlet;
    const par_layout *l = task->plan.rows;
    for (int64_t first = piece.first, end = par_end_of(piece); first < end;) {
        int64_t row = (first + l->skip) / l->width, x = (first + l->skip) % l->width;
        int64_t width = par_min64(l->width - x, end - first), height = 1;
        if (width == l->width) height = par_min64(end - first, (int64_t)w->block) / width;
        if (l->height) height = par_min64(height, l->height - row % l->height);
        fill_by_rows(outlet, &task->plan, w, first, (par_patch){width, height, width});
        first += width * height;
    }
    if (is_streaming(outlet)) par_end_streaming();
    return true;
}

/* A store may overwrite what a later one's value is made from, so those values are set aside first. */
static void map_batch(const map_task *t, const par_worker *w, const par_batch *batch) {
    const par_outlet *outlet = t->outlet;
    const void *first = par_evaluate(outlet[0].value, w, batch, NULL);
    for (int k = 1; k < t->outlets; k++) par_evaluate_to(outlet[k].value, w, batch, par_strip(w, outlet[k].copy));
    for (int k = 0; k < t->outlets; k++)
        par_store_batch(outlet[k].out, w, batch, k ? par_strip(w, outlet[k].copy) : first);
}

static bool map_several(par_task *task, const par_worker *w, par_range piece) {
    int64_t end = par_end_of(piece);
    for (par_batch batch = {.first = piece.first}; batch.first < end; batch.first += (int64_t)batch.count) {
        batch.count = par_block_length(&task->plan, batch.first, end);
        par_prefetch_next(&task->plan, &batch, end);
        map_batch((map_task *)task, w, &batch);
    }
    return true;
}

/* The first unit is the parts of rows at the range's ends, and each other is a patch. */
static void begin_patches(par_task *task) {
    map_task *t = (map_task *)task;
    int64_t patches = par_aim_patches(&t->patches, task->range, task->plan.block, t->outlet->out);
    par_work_in_units(task, 1 + patches, par_min64(t->patches.width * t->patches.height, task->range.count));
}

static bool map_patches(par_task *task, const par_worker *w, par_range piece) {
    const map_task *t = (map_task *)task;
    PAR_EACH_UNIT(number, task, piece) {
        if (number) {
            par_patch patch;
            par_batch batch = par_patch_at(&t->patches, number - 1, &patch);
            map_batch(t, w, &batch);
        } else {
            map_several(task, w, t->patches.head);
            map_several(task, w, t->patches.tail);
        }
    }
    if (is_streaming(t->outlet)) par_end_streaming();
    return true;
}

static void choose_rows(map_task *t) {
    static const par_task_parts by_rows = {.work = map_rows};
    par_cpu_plan *plan = &t->task.plan;
    int64_t width = plan->rows->width, block = (int64_t)plan->block;
    /* A block that ends with an input's row would leave a line of a dense output half written, which costs more than a
     * copy of the row if the output is streamed. */
    if (is_streaming(t->outlet) && !t->outlet->out->expr->layout.width)
        plan->stops_at_rows &= width >= 2 * block;
    else if (2 * width <= block && par_can_compute_rows(t->outlet->value))
        t->task.parts = &by_rows;
}

par_status par_prepare_map_task(par_call *call, const par_map_job *job, par_step **step) {
    static const par_task_parts one = {.work = map_one}, several = {.work = map_several};
    static const par_task_parts patches = {.begin = begin_patches, .work = map_patches};
    int stores = job->stores.count;
    map_task *t = PAR_NEW_TASK(map_task, call, stores == 1 ? &one : &several, &job->range);
    par_outlet *outlet = par_call_memory(call, (size_t)stores * sizeof *outlet, alignof(par_outlet));
    if (!t || !outlet) return PAR_ERROR_MEMORY;
    par_cpu_plan *plan = &t->task.plan;
    t->outlets = stores;
    t->outlet = outlet;
    bool by_patches = job->range.count > PAR_LONG_BLOCK && par_find_patches(job->stores, &t->patches);
    int64_t written = job->bypass_cache ? PAR_STREAM_BYTES : job->range.count;
    for (int k = 0; k < stores; k++) {
        par_store store = job->stores.store[k];
        outlet[k].out =
            par_add_output(plan, store.out, stores == 1 && par_streaming_pays(store.out, written, store.value));
        outlet[k].value = by_patches ? par_add_indexed_term(plan, store.value) : par_add_final_term(plan, store.value);
        if (k) outlet[k].copy = par_reserve_strip(plan, store.value->type);
    }
    if (by_patches) {
        t->task.parts = &patches;
        par_choose_patch_block(plan, job->range.count);
    } else {
        par_choose_prefetched_block(plan, job->range.count);
    }
    if (plan->rows && !by_patches && stores == 1 && !plan->failed) choose_rows(t);
    return par_task_to_step(&t->task, step);
}
