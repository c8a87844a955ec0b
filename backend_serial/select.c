/* A tile is read once and packed in the worker. It is copied out when the count before it is known, by which time all
 * earlier tiles have been read, so the output may be the input. */
#include "backend_serial/tasks.h"

enum { REJECTED = 2 };

static const bool *test_block(const par_select_task *t, const par_worker *w, const par_batch *batch) {
    if (batch->first > 0 || !t->job->keep_first) return par_evaluate(t->test, w, batch, NULL);
    bool *flags = par_lane(w, t->flags);
    par_evaluate_to(t->test, w, batch, flags);
    flags[0] = true;
    return flags;
}

static size_t pack(const par_select_task *t, const par_worker *w, int k, int64_t place, size_t n, const void *values,
                   const bool *flags) {
    size_t size = t->out[k]->type.size;
    return w->move->compress(n, size, w->room + t->packed[k] + (size_t)place * size, values, flags, k != REJECTED);
}

static void load(par_task *task, const par_worker *w, par_tile *tile) {
    const par_select_task *t = (par_select_task *)task;
    int64_t kept = 0, end = par_end_of(tile->range);
    for (par_batch batch = {.first = tile->range.first}; batch.first < end; batch.first += (int64_t)batch.count) {
        size_t n = batch.count = par_block_length(&task->plan, batch.first, end);
        const void *values = batch.operand[0] = par_evaluate(t->value[0], w, &batch, NULL);
        const bool *flags = test_block(t, w, &batch);
        if (t->out[1]) pack(t, w, 1, kept, n, par_evaluate(t->value[1], w, &batch, NULL), flags);
        if (t->out[REJECTED]) pack(t, w, REJECTED, batch.first - tile->range.first - kept, n, values, flags);
        kept += (int64_t)(t->out[0] ? pack(t, w, 0, kept, n, values, flags) : w->move->count(n, flags));
    }
    tile->marked = kept;
}

static void link_tile(par_task *task, const par_worker *w, par_tile *tile) {
    (void)w;
    par_select_task *t = (par_select_task *)task;
    tile->place = t->kept;
    t->kept += tile->marked;
}

/* Such a tile must not be written: the next one may be reading its last element. */
static bool is_already_there(const par_expr *out, par_range places, const par_expr *value, par_range tile) {
    return places.count == tile.count && value->kind == PAR_ARRAY && value->layout.step == out->layout.step &&
           par_address_of(&value->layout, tile.first) == par_address_of(&out->layout, places.first);
}

static void store(par_task *task, const par_worker *w, const par_tile *tile) {
    const par_select_task *t = (par_select_task *)task;
    par_range kept = {tile->place, tile->marked};
    par_range rejected = {tile->range.first - task->range.first - kept.first, tile->range.count - kept.count};
    for (int k = 0; k < PAR_SELECT_OUTPUTS; k++) {
        if (!t->out[k]) continue;
        par_range places = k == REJECTED ? rejected : kept;
        if (t->job->in_place && is_already_there(t->out[k], places, t->value[k == 1]->expr, tile->range)) continue;
        par_write_array(w, t->out[k], places.first, (size_t)places.count, w->room + t->packed[k], t->streaming);
    }
}

const par_tile_phases par_select_phases = {load, link_tile, store};

static bool select_piece(par_task *task, const par_worker *w, par_range piece) {
    const par_select_task *t = (par_select_task *)task;
    int64_t length = t->streaming ? t->tile : par_min64(t->tile, (int64_t)w->block);
    for (int64_t first = piece.first; first < par_end_of(piece); first += length) {
        par_tile tile = {.range = {first, par_min64(length, par_end_of(piece) - first)}};
        load(task, w, &tile);
        link_tile(task, w, &tile);
        store(task, w, &tile);
    }
    if (t->streaming) par_end_streaming();
    return true;
}

par_status par_select_task_init(par_select_task *t, par_call *call, const par_select_job *job, bool for_team) {
    par_cpu_plan *plan = par_task_init(&t->task, call, job->range, select_piece);
    t->job = job;
    t->kept = 0;
    t->out[0] = job->kept[0].out;
    t->out[1] = job->kept[1].out;
    t->out[REJECTED] = job->rejected;
    t->streaming = !job->in_place && par_streaming_pays(t->out[0], job->range.count / 2, job->kept[0].value);
    t->value[0] = par_plan_add(plan, job->kept[0].value);
    t->value[1] = par_plan_add(plan, t->out[1] ? job->kept[1].value : NULL);
    t->test = par_plan_add(plan, job->test);
    t->flags = par_plan_lane(plan, par_number(PAR_BOOL));
    par_plan_blocks(plan, job->range.count);

    int64_t bytes = job->kept[0].value->type.size + (t->out[1] ? t->out[1]->type.size : 0);
    t->tile = par_floor_power(PAR_TILE_BYTES / bytes);
    size_t most = (size_t)par_min64(t->tile, for_team || t->streaming ? job->range.count : (int64_t)plan->block);
    for (int k = 0; k < PAR_SELECT_OUTPUTS; k++) {
        if (!t->out[k]) continue;
        t->packed[k] = par_plan_room(plan, (most + 1) * t->out[k]->type.size + PAR_LINE, 1);
        plan->cost += 2 * t->out[k]->type.size * PAR_COST_BYTE;
    }
    return par_plan_finish(plan, &t->task.worker);
}
