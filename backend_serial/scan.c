/* A tile is scanned by itself, and the total before it is then joined to its elements up to the first start of a run.
 * Where the grouping cannot show, a lone thread skips that and scans straight on from the total. */
#include "backend_serial/plan/parts.h"
#include "backend_serial/tasks.h"

static char *totals_of(const par_scan_task *t, const par_worker *w) { return w->room + t->totals; }
static bool *flags_of(const par_scan_task *t, const par_worker *w) { return (bool *)(w->room + t->flags); }

/* Without keys, `init` is simply the total before element 0. */
static bool has_carry(const par_scan_task *t, int64_t first) { return first > 0 || (t->job->init && !t->keyed); }

static void mark_heads(const par_scan_task *t, const par_worker *w, const par_batch *batch, bool *heads) {
    if (t->heads)
        par_evaluate_to(t->heads, w, batch, heads);
    else
        memset(heads, false, batch->count);
    if (batch->first == 0) heads[0] = true;
}

static const bool *next_head(const bool *from, const bool *end) { return memchr(from, true, (size_t)(end - from)); }

static void join_init(const par_scan_task *t, const par_worker *w, size_t n, const bool *heads, char *values) {
    for (const bool *head = heads; (head = next_head(head, heads + n)); head++) {
        char *value = values + (size_t)(head - heads) * t->size;
        par_join(t->op, w, value, t->job->init->value, value);
    }
}

/* Scans a range into `out`, going on from *running unless it is `fresh`. */
static void scan_range(const par_scan_task *t, const par_worker *w, par_range range, char *out, void *running,
                       bool fresh) {
    bool *heads = t->keyed ? flags_of(t, w) : NULL;
    for (par_batch batch = {.first = range.first}; batch.first < par_end_of(range);
         batch.first += (int64_t)batch.count) {
        size_t n = batch.count = (size_t)par_min64(par_end_of(range) - batch.first, (int64_t)w->block);
        par_prefetch_next(&t->task.plan, &batch, par_end_of(range));
        const char *in = par_evaluate(t->value, w, &batch, NULL);
        if (heads) mark_heads(t, w, &batch, heads);
        if (heads && t->job->init) {
            in = memmove(out, in, n * t->size);
            join_init(t, w, n, heads, out);
        }
        size_t skip = fresh && !t->zero;
        if (fresh) memcpy(running, t->zero ? t->zero : in, t->size);
        if (skip) memcpy(out, running, t->size);
        par_scan_with(t->scan, t->op, w, n - skip, in + skip * t->size, heads ? heads + skip : NULL,
                      out + skip * t->size, running);
        fresh = false;
        out += n * t->size;
        if (heads) heads += n;
    }
}

static void count_runs(const par_scan_task *t, const par_worker *w, par_chained_tile *tile) {
    tile->marked = t->job->mode == PAR_RUNS ? (int64_t)w->move->count((size_t)tile->range.count, flags_of(t, w)) : 0;
}

static void load(par_task *task, const par_worker *w, par_chained_tile *tile) {
    const par_scan_task *t = (par_scan_task *)task;
    scan_range(t, w, tile->range, totals_of(t, w), w->room + t->running, true);
    const bool *flags = flags_of(t, w), *head = t->keyed ? next_head(flags, flags + tile->range.count) : NULL;
    tile->open = head ? head - flags : has_carry(t, tile->range.first) ? tile->range.count : 0;
    count_runs(t, w, tile);
}

/* The total before the tile goes just before its totals. */
static void take_carry(par_scan_task *t, const par_worker *w, par_chained_tile *tile) {
    if (has_carry(t, tile->range.first)) memcpy(totals_of(t, w) - t->size, t->carry, t->size);
    tile->place = t->runs;
}

static void link_tile(par_task *task, const par_worker *w, par_chained_tile *tile) {
    par_scan_task *t = (par_scan_task *)task;
    take_carry(t, w, tile);
    if (tile->marked) t->runs += tile->marked;
    if (tile->open == tile->range.count)
        par_join(t->op, w, t->carry, t->carry, w->room + t->running);
    else
        memcpy(t->carry, w->room + t->running, t->size);
}

static void join_carry(const par_scan_task *t, const par_worker *w, size_t open) {
    char *totals = totals_of(t, w), *carries = par_strip(w, t->repeated);
    if (open) w->move->fill(open < w->block ? open : w->block, t->size, carries, totals - t->size);
    for (size_t done = 0; done < open; done += w->block) {
        char *block = totals + done * t->size;
        par_batch pairs = {.count = open - done < w->block ? open - done : w->block, .operand = {carries, block}};
        par_evaluate_to(t->op, w, &pairs, block);
    }
}

/* Each start of a run but the very first ends the run before it. */
static void store_runs(const par_scan_task *t, const par_worker *w, const par_chained_tile *tile) {
    const char *before = totals_of(t, w) - t->size;
    char *packed = w->room + t->packed;
    int64_t run = tile->place, end = par_end_of(tile->range);
    for (par_batch batch = {.first = tile->range.first}; batch.first < end; batch.first += (int64_t)batch.count) {
        size_t n = batch.count = (size_t)par_min64(end - batch.first, (int64_t)w->block);
        size_t done = (size_t)(batch.first - tile->range.first), skip = batch.first == 0;
        const bool *heads = flags_of(t, w) + done;
        size_t ends =
            w->move->compress(n - skip, t->size, packed, before + (done + skip) * t->size, heads + skip, true);
        par_store_range(t->out, w, run - 1 + (int64_t)skip, ends, packed);
        for (int k = 0; k < t->job->keys.count && ends + skip; k++) {
            const par_outlet *key = &t->keys[k];
            if (!key->out) continue;
            w->move->compress(n, key->value->size, packed, par_evaluate(key->value, w, &batch, NULL), heads, true);
            par_store_range(key->out, w, run, ends + skip, packed);
        }
        run += (int64_t)(ends + skip);
    }
}

static void store(par_task *task, const par_worker *w, const par_chained_tile *tile) {
    const par_scan_task *t = (par_scan_task *)task;
    const par_scan_job *job = t->job;
    size_t n = (size_t)tile->range.count;
    join_carry(t, w, (size_t)tile->open);
    if (job->mode == PAR_RUNS) {
        store_runs(t, w, tile);
        return;
    }
    char *totals = totals_of(t, w) - (job->mode == PAR_EXCLUSIVE ? t->size : 0);
    const bool *heads = flags_of(t, w);
    if (job->mode == PAR_EXCLUSIVE && t->keyed)
        for (const bool *head = heads; (head = next_head(head, heads + n)); head++)
            memcpy(totals + (size_t)(head - heads) * t->size, job->init->value, t->size);
    par_store_range(t->out, w, tile->range.first, n, totals);
}

static const par_tile_phases phases = {load, link_tile, store};

static void scan_straight_on(par_scan_task *t, const par_worker *w, par_chained_tile *tile) {
    par_range range = tile->range;
    bool direct = t->job->mode == PAR_INCLUSIVE && !t->streaming;
    char *out = direct ? par_dense_output_at(t->out, range.first, (size_t)range.count) : NULL;
    take_carry(t, w, tile);
    scan_range(t, w, range, out ? out : totals_of(t, w), t->carry, !has_carry(t, range.first));
    if (out) return;
    count_runs(t, w, tile);
    t->runs += tile->marked;
    store(&t->task, w, tile);
}

static bool scan(par_task *task, const par_worker *w, par_range piece) {
    par_scan_task *t = (par_scan_task *)task;
    int64_t length = t->by_tiles ? t->tile : (int64_t)w->block;
    for (int64_t first = piece.first, count; first < par_end_of(piece); first += count) {
        count = par_min64(length, par_end_of(piece) - first);
        par_chained_tile tile = {.range = {first, count}};
        if (t->by_tiles && has_carry(t, first)) {
            load(task, w, &tile);
            link_tile(task, w, &tile);
            store(task, w, &tile);
        } else {
            scan_straight_on(t, w, &tile);
        }
    }
    if (t->streaming) par_end_streaming();
    return true;
}

static void begin(par_task *task) {
    par_scan_task *t = (par_scan_task *)task;
    int64_t first = task->range.first;
    t->runs = 0;
    t->carry = task->worker.state + t->carry_place;
    if (has_carry(t, first)) memcpy(t->carry, first ? t->job->carry_in : t->job->init->value, t->size);
}

static void finish(par_task *task) {
    const par_scan_task *t = (par_scan_task *)task;
    const par_scan_job *job = t->job;
    if (job->carry_out) memcpy(job->carry_out, t->carry, t->size);
    if (job->mode != PAR_RUNS) return;
    par_store_range(t->out, &task->worker, t->runs - 1, 1, t->carry);
    if (job->runs) *job->runs = t->runs;
}

/* A sum starts from this rather than from its first element, which keeps its vectors whole. */
static const void *zero_of(const par_expr *op) {
    static const float single = -0.0F;
    static const double twice = -0.0;
    static const uint64_t integer = 0;
    if (op->kind != PAR_OPERATOR || op->op != PAR_OP_PLUS_) return NULL;
    return op->type.id == PAR_F32 ? (const void *)&single : op->type.id == PAR_F64 ? (const void *)&twice : &integer;
}

/* Tiles keep the rounding error of a long sum small, so built-in operators always use them. */
static bool needs_tiles(const par_expr *op, bool for_team) {
    if (par_is_integer(op->type)) return false;
    return op->kind == PAR_CALL ? for_team : op->kind == PAR_LET || !par_operators[op->op].selects;
}

static void plan_memory(par_scan_task *t, par_cpu_plan *plan, bool for_team) {
    const par_scan_job *job = t->job;
    par_type type = job->value->type;
    t->repeated = par_reserve_strip(plan, type);
    par_choose_prefetched_block(plan, job->range.count);
    t->tile = par_floor_power(PAR_TILE_BYTES / type.size);
    if (t->by_tiles) t->task.unit = t->tile;
    size_t most = for_team || t->by_tiles ? (size_t)par_min64(t->tile, job->range.count) : plan->block;
    size_t align = type.align > PAR_LINE ? type.align : PAR_LINE, before = (type.size + align - 1) & -align;
    t->totals = par_reserve_room(plan, before + most * type.size, align) + before;
    t->flags = par_reserve_room(plan, t->keyed ? most : 0, 1);
    t->running = par_reserve_room(plan, type.size, type.align);
    if (job->mode != PAR_RUNS) return;
    size_t widest = type.size;
    for (int k = 0; k < job->keys.count; k++)
        if (job->keys.store[k].out && job->keys.store[k].value->type.size > widest)
            widest = job->keys.store[k].value->type.size;
    t->packed = par_reserve_room(plan, (plan->block + 1) * widest + PAR_LINE, 1);
}

par_status par_prepare_scan_task(par_call *call, const par_scan_job *job, bool for_team, par_step **step) {
    static const par_task_parts parts = {begin, scan, finish};
    par_scan_task *t = PAR_NEW_TASK(par_scan_task, call, &parts, &job->range);
    if (!t) return PAR_ERROR_MEMORY;
    par_cpu_plan *plan = &t->task.plan;
    par_type type = job->value->type;
    t->task.phases = &phases;
    t->job = job;
    t->size = type.size;
    t->keyed = job->heads || job->mode == PAR_RUNS;
    t->by_tiles = needs_tiles(job->op, for_team);
    t->streaming = job->mode != PAR_RUNS && par_streaming_pays(job->out, job->range.count, job->value);
    t->zero = zero_of(job->op);
    t->scan = par_scan_loop_of(plan, job->op);
    t->value = par_add_term(plan, job->value);
    t->op = par_add_term(plan, job->op);
    t->heads = par_add_term(plan, job->heads);
    t->out = par_add_output(plan, job->out, t->streaming);
    t->keys = par_call_memory(call, (size_t)job->keys.count * sizeof *t->keys, alignof(par_outlet));
    if (!t->keys) return PAR_ERROR_MEMORY;
    for (int k = 0; k < job->keys.count; k++)
        par_outlet_init(&t->keys[k], plan, job->keys.store[k].out ? job->keys.store[k] : (par_store){0}, false);
    if (t->by_tiles) plan->cost += 4 * type.size * PAR_COST_BYTE;
    if (t->keyed || !t->zero) plan->cost += PAR_COST_SCALAR;
    plan_memory(t, plan, for_team);
    t->carry_place = par_reserve_state(plan, type.size, type.align);

    return par_task_to_step(&t->task, step);
}
