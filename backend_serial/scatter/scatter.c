#include "backend_serial/scatter/scatter.h"

#include "core/registry.h"

enum { BYTE_VALUES = 256, NARROWED = 256 };

/* For an operator that has no loop. */
static bool join_one_by_one(const par_term *op, const par_worker *w, par_slot_list slots, const char *values,
                            par_cells cells) {
    bool dropped = false;
    for (size_t i = 0; i < slots.count; i++) {
        uint64_t slot = par_slot_at(slots.at, slots.size, i);
        char *cell = par_moved(cells.at, (int64_t)(slot * op->size));
        if (slot < cells.count)
            par_join(op, w, cell, cell, values + i * op->size);
        else
            dropped = true;
    }
    return dropped;
}

/* A function's own loop takes slots of 32 bits. Any that is larger becomes one that no cell has. */
static bool join_by_loop(par_slot_loop *loop, const par_term *op, const par_worker *w, par_slot_list slots,
                         const char *values, par_cells cells) {
    void **args = par_bound_arguments(op, w);
    if (slots.size == sizeof(uint32_t)) return loop(slots.count, slots.at, values, cells.at, cells.count, args);
    bool dropped = false;
    for (size_t done = 0; done < slots.count; done += NARROWED) {
        const par_slot_list some = par_slots_from(slots, done, NARROWED);
        uint32_t narrowed[NARROWED];
        for (size_t i = 0; i < some.count; i++) {
            uint64_t slot = par_slot_at(some.at, some.size, i);
            narrowed[i] = slot < UINT32_MAX ? (uint32_t)slot : UINT32_MAX;
        }
        dropped |= loop(some.count, narrowed, values + done * op->size, cells.at, cells.count, args);
    }
    return dropped;
}

bool par_scatter_values(const par_planned_column *c, const par_worker *w, par_slot_list slots, const void *values,
                        par_cells cells) {
    if (c->loops) return c->loops->scatter(slots, values, cells);
    const par_expr *op = c->op->expr;
    par_slot_loop *loop = op->kind == PAR_CALL && cells.count <= UINT32_MAX ? par_slot_loop_of(op->function) : NULL;
    return loop ? join_by_loop(loop, c->op, w, slots, values, cells) : join_one_by_one(c->op, w, slots, values, cells);
}

static bool *has_copies(const par_scatter_task *t, const par_worker *w) { return (bool *)(w->state + t->has_copies); }

static void fill_copies(const par_scatter_task *t, const par_worker *w) {
    for (int k = 0; k < t->job->columns; k++)
        w->move->fill(t->copies * t->stride, t->column[k].size, w->room + t->column[k].cells,
                      t->job->column[k].identity->value);
    *has_copies(t, w) = true;
}

static par_cells cells_of(const par_scatter_task *t, const par_worker *w, int k) {
    return (par_cells){t->copies ? w->room + t->column[k].cells : t->job->column[k].totals->layout.base,
                       (size_t)t->job->slots, t->copies > 1 ? t->stride : 0};
}

/* Returns whether a slot was out of range. */
static bool scatter_batch(const par_scatter_task *t, const par_worker *w, const par_batch *batch) {
    par_slot_list slots = {par_evaluate(t->slot, w, batch, NULL), t->slot->size, batch->count};
    if (t->tallies) return t->column->loops->tally(slots, NULL, cells_of(t, w, 0));
    const char *values[PAR_MAX_COLUMNS];
    for (int k = 0; k < t->job->columns; k++) values[k] = par_evaluate(t->column[k].value, w, batch, NULL);
    if (t->shared && !t->copies) return par_scatter_post(t, w, slots, values);
    bool dropped = false;
    for (int k = 0; k < t->job->columns; k++)
        dropped |= par_scatter_values(&t->column[k], w, slots, values[k], cells_of(t, w, k));
    return dropped;
}

static bool scatter(par_task *task, const par_worker *w, par_range piece) {
    const par_scatter_task *t = (par_scatter_task *)task;
    if (t->copies && !*has_copies(t, w)) fill_copies(t, w);
    bool dropped = false;
    for (par_batch batch = {.first = piece.first}; batch.first < par_end_of(piece);
         batch.first += (int64_t)batch.count) {
        batch.count = par_block_length(&task->plan, batch.first, par_end_of(piece));
        par_prefetch_next(&task->plan, &batch, par_end_of(piece));
        dropped |= scatter_batch(t, w, &batch);
    }
    if (dropped && t->job->flag) __atomic_store_n(t->job->flag, PAR_BAD_INDEX, __ATOMIC_RELAXED);
    return true;
}

void par_scatter_collect(const par_scatter_task *t, const par_worker *w, par_range slots) {
    if (!*has_copies(t, w)) return;
    for (int k = 0; k < t->job->columns; k++) {
        const par_planned_column *c = &t->column[k];
        const par_scatter_column *given = &t->job->column[k];
        for (size_t copy = 0; copy < t->copies; copy++)
            c->loops->merge((size_t)slots.count, par_address_of(&given->totals->layout, slots.first),
                            w->room + c->cells + (copy * t->stride + (size_t)slots.first) * c->size,
                            given->identity->value);
    }
}

static void begin(par_task *task) {
    par_scatter_task *t = (par_scatter_task *)task;
    task->range = *t->part;
    t->shared = false;
}

/* A team collects its own copies. */
static void end(par_task *task) {
    const par_scatter_task *t = (par_scatter_task *)task;
    if (!t->shared) par_scatter_collect(t, &task->worker, (par_range){0, t->job->slots});
}

/* Copies must be filled and joined, which pays only if there are many more elements than cells. */
static size_t copies_for(int64_t cells, int64_t row_bytes, int64_t count, bool for_team) {
    if (cells > PAR_SCATTER_COPY_BYTES || cells * row_bytes > PAR_SCATTER_COPY_BYTES) return 0;
    if (cells * row_bytes <= PAR_SCATTER_NEAR_BYTES && count >= cells * PAR_SCATTER_COPIES * PAR_SCATTER_USES)
        return PAR_SCATTER_COPIES;
    return for_team && count >= cells * PAR_SCATTER_TEAM_USES;
}

static bool is_histogram(const par_scatter_job *job) {
    const par_expr *value = job->column->value;
    return !job->flag && job->columns == 1 && value->kind == PAR_CONSTANT &&
           par_slot_at(value->value, value->type.size, 0) == 1;
}

static void plan_copies(par_scatter_task *t, bool for_team) {
    const par_scatter_job *job = t->job;
    int64_t row_bytes = 0;
    for (int k = 0; k < job->columns; k++) row_bytes += (int64_t)t->column[k].size;
    /* A copy has a cell for each byte that is tallied, and spare ones that keep a slot's copies in different sets of
     * the cache. */
    size_t line = PAR_LINE / sizeof(uint32_t);
    t->stride = par_round_up((size_t)par_max64(job->slots, t->slot->size == 1 ? BYTE_VALUES : 0), 2 * line) + line;
    t->copies = copies_for((int64_t)t->stride, row_bytes, job->range.count, for_team);
    t->tallies = t->copies && t->column->loops->tally && is_histogram(job);
    for (int k = 0; k < job->columns; k++)
        t->column[k].cells = par_reserve_room(&t->task.plan, t->copies * t->stride * t->column[k].size, PAR_LINE);
}

par_status par_prepare_scatter_task(par_call *call, const par_scatter_job *job, bool for_team, par_step **step) {
    static const par_task_parts parts = {begin, scatter, end};
    par_scatter_task *t = PAR_NEW_TASK(par_scatter_task, call, &parts, &job->range);
    if (!t) return PAR_ERROR_MEMORY;
    par_cpu_plan *plan = &t->task.plan;
    t->job = job;
    t->part = &job->range;
    t->slot = par_add_term(plan, job->slot);
    for (int k = 0; k < job->columns; k++) {
        const par_scatter_column *c = &job->column[k];
        t->column[k] =
            (par_planned_column){par_add_term(plan, c->value), par_add_term(plan, c->identity ? NULL : c->op),
                                 c->identity ? par_scatter_loops_for(c->op) : NULL, .size = c->value->type.size};
        plan->cost += PAR_COST_SCALAR;
    }
    if (plan->failed) return PAR_ERROR_MEMORY;
    t->copies = 0, t->tallies = false;
    t->has_copies = par_reserve_state(plan, sizeof(bool), alignof(bool));
    if (job->column->identity) plan_copies(t, for_team);
    if (for_team && !t->copies) par_plan_partitions(t);
    par_choose_block(plan, job->range.count);
    return par_task_to_step(&t->task, step);
}
