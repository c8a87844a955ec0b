/* A tile is read once and packed in the worker. It is copied out when the count before it is known, by which time all
 * earlier tiles have been read, so the output may be the input. */
#include "backend_serial/tasks.h"

static const bool *test_block(const par_select_task *t, const par_worker *w, const par_batch *batch) {
    if (batch->first > 0 || !t->job->keep_first) return par_evaluate(t->test, w, batch, NULL);
    bool *flags = par_strip(w, t->flags);
    par_evaluate_to(t->test, w, batch, flags);
    flags[0] = true;
    return flags;
}

static void load(par_task *task, const par_worker *w, par_chained_tile *tile) {
    const par_select_task *t = (par_select_task *)task;
    int64_t kept = 0, end = par_end_of(tile->range);
    for (par_batch batch = {.first = tile->range.first}; batch.first < end; batch.first += (int64_t)batch.count) {
        size_t n = batch.count = par_block_length(&task->plan, batch.first, end);
        const void *tested = batch.operand[0] = par_evaluate(t->tested, w, &batch, NULL);
        const bool *flags = test_block(t, w, &batch);
        size_t passed = t->outputs ? 0 : w->move->count(n, flags);
        for (const par_select_output *o = t->output; o < t->output + t->outputs; o++) {
            const void *values = o->value == t->tested ? tested : par_evaluate(o->value, w, &batch, NULL);
            size_t size = o->out->size, place = (size_t)(o->passes ? kept : batch.first - tile->range.first - kept);
            size_t packed = w->move->compress(n, size, w->room + o->packed + place * size, values, flags, o->passes);
            passed = o->passes ? packed : n - packed;
        }
        kept += (int64_t)passed;
    }
    tile->marked = kept;
}

static void link_tile(par_task *task, const par_worker *w, par_chained_tile *tile) {
    (void)w;
    par_select_task *t = (par_select_task *)task;
    tile->place = t->kept;
    t->kept += tile->marked;
}

/* Such a tile must not be written: the next one may be reading its last element. */
static bool is_already_there(const par_expr *out, par_range places, const par_expr *value, par_range tile) {
    return places.count == tile.count && value->kind == PAR_ARRAY && out->kind == PAR_ARRAY &&
           value->layout.step == out->layout.step &&
           par_address_of(&value->layout, tile.first) == par_address_of(&out->layout, places.first);
}

static void store(par_task *task, const par_worker *w, const par_chained_tile *tile) {
    const par_select_task *t = (par_select_task *)task;
    par_range kept = {tile->place, tile->marked};
    par_range rejected = {tile->range.first - task->range.first - kept.first, tile->range.count - kept.count};
    for (const par_select_output *o = t->output; o < t->output + t->outputs; o++) {
        par_range places = o->passes ? kept : rejected;
        if (t->job->in_place && is_already_there(o->out->expr, places, o->value->expr, tile->range)) continue;
        par_store_range(o->out, w, places.first, (size_t)places.count, w->room + o->packed);
    }
}

static const par_tile_phases phases = {load, link_tile, store};

static bool select_piece(par_task *task, const par_worker *w, par_range piece) {
    const par_select_task *t = (par_select_task *)task;
    int64_t length = t->streaming ? t->tile : par_min64(t->tile, (int64_t)w->block);
    for (int64_t first = piece.first; first < par_end_of(piece); first += length) {
        par_chained_tile tile = {.range = {first, par_min64(length, par_end_of(piece) - first)}};
        load(task, w, &tile);
        link_tile(task, w, &tile);
        store(task, w, &tile);
    }
    if (t->streaming) par_end_streaming();
    return true;
}

static void begin(par_task *task) { ((par_select_task *)task)->kept = 0; }

static void finish(par_task *task) {
    const par_select_task *t = (par_select_task *)task;
    if (t->job->count) *t->job->count = t->kept;
}

/* Whether both are zips of one layout, and the value's members cost nothing to read again. */
static bool goes_by_columns(const par_expr *out, const par_expr *value) {
    bool alike = out->kind == PAR_ZIP && value->kind == PAR_ZIP && out->children == value->children;
    for (int k = 0; alike && k < out->children; k++)
        alike = value->child[k]->kind == PAR_ARRAY && out->offsets[k] == value->offsets[k] &&
                out->child[k]->type.size == value->child[k]->type.size;
    return alike;
}

static size_t most_outputs_for(const par_expr *out) { return out && out->kind == PAR_ZIP ? (size_t)out->children : 1; }

static void add_output(par_select_task *t, const par_expr *out, const par_term *value, bool passes) {
    par_cpu_plan *plan = &t->task.plan;
    if (value && goes_by_columns(out, value->expr)) {
        for (int k = 0; k < out->children; k++) add_output(t, out->child[k], value->child[k], passes);
        return;
    }
    t->output[t->outputs++] = (par_select_output){par_add_output(plan, out, t->streaming), value, .passes = passes};
    plan->cost += 2 * out->type.size * PAR_COST_BYTE;
}

par_status par_prepare_select_task(par_call *call, const par_select_job *job, bool for_team, par_step **step) {
    static const par_task_parts parts = {begin, select_piece, finish};
    par_select_task *t = PAR_NEW_TASK(par_select_task, call, &parts, &job->range);
    size_t most_outputs = most_outputs_for(job->rejected);
    for (int k = 0; k < job->kept.count; k++) most_outputs += most_outputs_for(job->kept.store[k].out);
    par_select_output *output = par_call_memory(call, most_outputs * sizeof *output, alignof(par_select_output));
    if (!t || !output) return PAR_ERROR_MEMORY;
    par_cpu_plan *plan = &t->task.plan;
    const par_store *kept = job->kept.store;
    t->task.phases = &phases;
    t->job = job;
    t->outputs = 0;
    t->output = output;
    t->streaming = !job->in_place && par_streaming_pays(kept[0].out, job->range.count / 2, kept[0].value);
    t->tested = par_add_term(plan, kept[0].value);
    t->test = par_add_term(plan, job->test);
    t->flags = par_reserve_strip(plan, par_number(PAR_BOOL));
    int64_t bytes = kept[0].value->type.size;
    if (kept[0].out) add_output(t, kept[0].out, t->tested, true);
    for (int k = 1; k < job->kept.count; k++) {
        if (!kept[k].out) continue;
        add_output(t, kept[k].out, par_add_term(plan, kept[k].value), true);
        bytes += kept[k].out->type.size;
    }
    if (job->rejected) add_output(t, job->rejected, t->tested, false);
    if (plan->failed) return PAR_ERROR_MEMORY;
    par_choose_block(plan, job->range.count);

    t->tile = par_floor_power(PAR_TILE_BYTES / bytes);
    size_t most = (size_t)par_min64(t->tile, for_team || t->streaming ? job->range.count : (int64_t)plan->block);
    for (int k = 0; k < t->outputs; k++)
        output[k].packed = par_reserve_room(plan, (most + 1) * output[k].out->size + PAR_LINE, 1);
    return par_task_to_step(&t->task, step);
}
