#include "backend_serial/tasks.h"

enum { OF_WORKER, OF_PIECE };

/* The best element so far. Its place is one more than its index, so that a new worker's 0 means none. */
typedef struct {
    int64_t *place;
    void *value;
} record;

static record record_of(const par_extreme_search *s, const par_worker *w, int which) {
    return (record){(int64_t *)(w->state + s->place[which]), w->state + s->best[which]};
}

static void set_record(const par_extreme_search *s, record r, int64_t index, const void *value) {
    *r.place = index + 1;
    memcpy(r.value, value, s->value->size);
}

static const bool *which_beat(const par_extreme_search *s, const par_worker *w, size_t n, const void *a,
                              const void *b) {
    return s->job->reversed ? par_evaluate_pairs(s->order, w, n, b, a, NULL)
                            : par_evaluate_pairs(s->order, w, n, a, b, NULL);
}

/* Most blocks hold nothing better, so the place is looked for only in those that do. */
static void visit_numbers(const par_extreme_search *s, const par_worker *w, const par_batch *batch, const char *in,
                          record r) {
    void *winner = par_strip(w, s->rivals);
    s->kernels->fold[s->job->order->relations == PAR_ASCENDING ? PAR_OP_MIN_ : PAR_OP_MAX_](batch->count, in, winner);
    if (!*which_beat(s, w, 1, winner, r.value)) return;
    set_record(s, r, batch->first + (int64_t)s->kernels->locate(batch->count, in, winner), winner);
}

/* One vector pass against the record finds the few elements that are worth comparing one by one. */
static void visit_by_order(const par_extreme_search *s, const par_worker *w, const par_batch *batch, const char *in,
                           record r) {
    size_t n = batch->count, size = s->value->size;
    char *rivals = par_strip(w, s->rivals);
    int64_t *repeated = (int64_t *)(w->state + s->repeated);
    if (*repeated != *r.place) w->move->fill(w->block, size, rivals, r.value);
    *repeated = *r.place;
    const bool *hopeful = which_beat(s, w, n, in, rivals), *first = memchr(hopeful, true, n);
    if (!first) return;

    size_t best = (size_t)(first - hopeful);
    void **args = par_bound_arguments(s->order, w);
    for (size_t i = best + 1; i < n; i++) {
        if (!hopeful[i]) continue;
        bool beats;
        args[s->job->reversed] = (void *)(in + i * size);
        args[!s->job->reversed] = (void *)(in + best * size);
        s->job->order->function->once(&beats, args);
        if (beats) best = i;
    }
    set_record(s, r, batch->first + (int64_t)best, in + best * size);
}

/* Of two that tie, the earlier stays. */
static void challenge(const par_extreme_search *s, const par_worker *w, record held, record rival) {
    if (!*rival.place) return;
    bool wins = !*held.place || (*rival.place < *held.place ? !*which_beat(s, w, 1, held.value, rival.value)
                                                            : *which_beat(s, w, 1, rival.value, held.value));
    if (wins) set_record(s, held, *rival.place - 1, rival.value);
}

static bool extreme(par_task *task, const par_worker *w, par_range piece) {
    const par_extreme_task *t = (par_extreme_task *)task;
    const int searches = t->searches;
    record r[2];
    for (int k = 0; k < searches; k++) {
        r[k] = record_of(&t->search[k], w, OF_WORKER);
        if (*r[k].place <= piece.first) continue; /* the piece follows that record, and so can go on with it */
        r[k] = record_of(&t->search[k], w, OF_PIECE);
        *r[k].place = 0;
    }
    for (par_batch batch = {.first = piece.first}; batch.first < par_end_of(piece);
         batch.first += (int64_t)batch.count) {
        batch.count = par_block_length(&task->plan, batch.first, par_end_of(piece));
        par_prefetch_next(&task->plan, &batch, par_end_of(piece));
        for (int k = 0; k < searches; k++) {
            const par_extreme_search *s = &t->search[k];
            const char *in = par_evaluate(s->value, w, &batch, NULL);
            if (!*r[k].place) set_record(s, r[k], batch.first, in);
            (s->kernels ? visit_numbers : visit_by_order)(s, w, &batch, in, r[k]);
        }
    }
    for (int k = 0; k < searches; k++) {
        record held = record_of(&t->search[k], w, OF_WORKER);
        if (r[k].place != held.place) challenge(&t->search[k], w, held, r[k]);
    }
    return true;
}

void par_extreme_collect(par_extreme_task *t, const par_worker *other) {
    const par_worker *w = &t->task.worker;
    for (const par_extreme_search *s = t->search; s < t->search + t->searches; s++)
        challenge(s, w, record_of(s, w, OF_WORKER), record_of(s, other, OF_WORKER));
}

static void end(par_task *task) {
    const par_extreme_task *t = (par_extreme_task *)task;
    for (const par_extreme_search *s = t->search; s < t->search + t->searches; s++) {
        record r = record_of(s, &t->task.worker, OF_WORKER);
        *s->job->index = *r.place - 1;
        if (s->job->best) memcpy(s->job->best, r.value, s->value->size);
    }
}

static void plan_search(par_cpu_plan *plan, par_extreme_search *s, const par_extreme_job *job) {
    par_type type = job->value->type;
    s->job = job;
    s->value = par_add_term(plan, job->value);
    s->order = par_add_term(plan, job->order);
    s->kernels = job->order->kind == PAR_COMPARE ? par_kernels_of(plan, type) : NULL;
    s->rivals = par_reserve_strip(plan, type);
    s->repeated = par_reserve_state(plan, sizeof(int64_t), alignof(int64_t));
    for (int k = 0; k < 2; k++) {
        s->place[k] = par_reserve_state(plan, sizeof(int64_t), alignof(int64_t));
        s->best[k] = par_reserve_state(plan, type.size, type.align);
    }
}

par_status par_prepare_extreme_task(par_call *call, const par_extreme_job *job, par_step **step) {
    static const par_task_parts parts = {.work = extreme, .end = end};
    par_extreme_task *t = PAR_NEW_TASK(par_extreme_task, call, &parts, &job->range);
    if (!t) return PAR_ERROR_MEMORY;
    t->searches = job->also ? 2 : 1;
    for (int k = 0; k < t->searches; k++) plan_search(&t->task.plan, &t->search[k], k ? job->also : job);
    par_choose_prefetched_block(&t->task.plan, job->range.count);
    return par_task_to_step(&t->task, step);
}
