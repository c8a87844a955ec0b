#include "backend_serial/tasks.h"

enum { OF_WORKER, OF_PIECE };

/* The best element so far. Its place is one more than its index, so that a new worker's 0 means none. */
typedef struct {
    int64_t *place;
    void *value;
} record;

static record record_of(const par_extreme_task *t, const par_worker *w, int which) {
    return (record){(int64_t *)(w->state + t->place[which]), w->state + t->best[which]};
}

static void set_record(const par_extreme_task *t, record r, int64_t index, const void *value) {
    *r.place = index + 1;
    memcpy(r.value, value, t->value->size);
}

static const bool *which_beat(const par_extreme_task *t, const par_worker *w, size_t n, const void *a, const void *b) {
    return t->job->reversed ? par_evaluate_pairs(t->order, w, n, b, a, NULL)
                            : par_evaluate_pairs(t->order, w, n, a, b, NULL);
}

/* Most blocks hold nothing better, so the place is looked for only in those that do. */
static void visit_numbers(const par_extreme_task *t, const par_worker *w, const par_batch *batch, const char *in,
                          record r) {
    void *winner = par_strip(w, t->rivals);
    t->kernels->fold[t->job->order->relations == PAR_ASCENDING ? PAR_OP_MIN_ : PAR_OP_MAX_](batch->count, in, winner);
    if (!*which_beat(t, w, 1, winner, r.value)) return;
    set_record(t, r, batch->first + (int64_t)t->kernels->locate(batch->count, in, winner), winner);
}

/* One vector pass against the record finds the few elements that are worth comparing one by one. */
static void visit_by_order(const par_extreme_task *t, const par_worker *w, const par_batch *batch, const char *in,
                           record r) {
    size_t n = batch->count, size = t->value->size;
    char *rivals = par_strip(w, t->rivals);
    int64_t *repeated = (int64_t *)(w->state + t->repeated);
    if (*repeated != *r.place) w->move->fill(w->block, size, rivals, r.value);
    *repeated = *r.place;
    const bool *hopeful = which_beat(t, w, n, in, rivals), *first = memchr(hopeful, true, n);
    if (!first) return;

    size_t best = (size_t)(first - hopeful);
    void **args = par_bound_arguments(t->order, w);
    for (size_t i = best + 1; i < n; i++) {
        if (!hopeful[i]) continue;
        bool beats;
        args[t->job->reversed] = (void *)(in + i * size);
        args[!t->job->reversed] = (void *)(in + best * size);
        t->job->order->function->once(&beats, args);
        if (beats) best = i;
    }
    set_record(t, r, batch->first + (int64_t)best, in + best * size);
}

/* Of two that tie, the earlier stays. */
static void challenge(const par_extreme_task *t, const par_worker *w, record held, record rival) {
    if (!*rival.place) return;
    bool wins = !*held.place || (*rival.place < *held.place ? !*which_beat(t, w, 1, held.value, rival.value)
                                                            : *which_beat(t, w, 1, rival.value, held.value));
    if (wins) set_record(t, held, *rival.place - 1, rival.value);
}

static bool extreme(par_task *task, const par_worker *w, par_range piece) {
    const par_extreme_task *t = (par_extreme_task *)task;
    record held = record_of(t, w, OF_WORKER);
    bool follows = *held.place <= piece.first;
    record r = follows ? held : record_of(t, w, OF_PIECE);
    if (!follows) *r.place = 0;
    for (par_batch batch = {.first = piece.first}; batch.first < par_end_of(piece);
         batch.first += (int64_t)batch.count) {
        batch.count = par_block_length(&task->plan, batch.first, par_end_of(piece));
        const char *in = par_evaluate(t->value, w, &batch, NULL);
        if (!*r.place) set_record(t, r, batch.first, in);
        (t->kernels ? visit_numbers : visit_by_order)(t, w, &batch, in, r);
    }
    if (!follows) challenge(t, w, held, r);
    return true;
}

void par_extreme_collect(par_extreme_task *t, const par_worker *other) {
    const par_worker *w = &t->task.worker;
    challenge(t, w, record_of(t, w, OF_WORKER), record_of(t, other, OF_WORKER));
}

static void end(par_task *task) {
    const par_extreme_task *t = (par_extreme_task *)task;
    record r = record_of(t, &t->task.worker, OF_WORKER);
    *t->job->index = *r.place - 1;
    if (t->job->best) memcpy(t->job->best, r.value, t->value->size);
}

par_status par_prepare_extreme_task(par_call *call, const par_extreme_job *job, par_step **step) {
    static const par_task_parts parts = {.work = extreme, .end = end};
    par_extreme_task *t = PAR_NEW_TASK(par_extreme_task, call, &parts, &job->range);
    if (!t) return PAR_ERROR_MEMORY;
    par_cpu_plan *plan = &t->task.plan;
    par_type type = job->value->type;
    t->job = job;
    t->value = par_add_term(plan, job->value);
    t->order = par_add_term(plan, job->order);
    t->kernels = job->order->kind == PAR_COMPARE ? par_kernels_of(plan, type) : NULL;
    t->rivals = par_reserve_strip(plan, type);
    t->repeated = par_reserve_state(plan, sizeof(int64_t), alignof(int64_t));
    for (int k = 0; k < 2; k++) {
        t->place[k] = par_reserve_state(plan, sizeof(int64_t), alignof(int64_t));
        t->best[k] = par_reserve_state(plan, type.size, type.align);
    }
    par_choose_block(plan, job->range.count);
    return par_task_to_step(&t->task, step);
}
