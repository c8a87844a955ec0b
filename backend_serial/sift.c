/* Nearly every block has nothing that passes, and costs one comparison in vectors. */
#include "backend_serial/tasks.h"

typedef struct {
    par_task task;
    const par_sift_job *job;
    const par_term *value, *order;
    size_t bounds;    /* a strip full of the bound */
    int64_t ties_end; /* elements that tie with the bound pass if they stand before this */
    alignas(PAR_LINE) int64_t count;
} sift_task;

enum { HELD = 256 };

/* What one thread has found and not yet listed. All threads add to one count, so each does that seldom. */
typedef struct {
    int count;
    int64_t position[HELD];
} finds;

static void list(sift_task *t, finds *found) {
    const par_sift_job *job = t->job;
    int64_t place = __atomic_fetch_add(&t->count, found->count, __ATOMIC_RELAXED);
    for (int k = 0; k < found->count && place < job->room; k++, place++) {
        if (job->wide)
            ((int64_t *)job->positions)[place] = found->position[k];
        else
            ((uint32_t *)job->positions)[place] = (uint32_t)found->position[k];
    }
    found->count = 0;
}

static void find(sift_task *t, finds *found, const par_batch *batch, const bool *flags, bool wanted) {
    const bool *end = flags + batch->count;
    for (const bool *next = flags; (next = memchr(next, wanted, (size_t)(end - next))); next++) {
        found->position[found->count++] = batch->first + (next - flags);
        if (found->count == HELD) list(t, found);
    }
}

static bool sift(par_task *task, const par_worker *w, par_range piece) {
    sift_task *t = (sift_task *)task;
    char *bounds = par_strip(w, t->bounds);
    w->move->fill((size_t)par_min64(piece.count, (int64_t)w->block), t->value->size, bounds, t->job->bound);
    finds found;
    found.count = 0;
    for (par_batch batch = {.first = piece.first}; batch.first < par_end_of(piece);
         batch.first += (int64_t)batch.count) {
        bool ties_pass = batch.first < t->ties_end;
        int64_t end = ties_pass ? par_min64(t->ties_end, par_end_of(piece)) : par_end_of(piece);
        batch.count = par_block_length(&task->plan, batch.first, end);
        par_prefetch_next(&task->plan, &batch, par_end_of(piece));
        const void *in = par_evaluate(t->value, w, &batch, NULL);
        if (ties_pass)
            find(t, &found, &batch, par_evaluate_pairs(t->order, w, batch.count, bounds, in, NULL), false);
        else
            find(t, &found, &batch, par_evaluate_pairs(t->order, w, batch.count, in, bounds, NULL), true);
    }
    if (found.count) list(t, &found);
    return true;
}

static void begin(par_task *task) {
    sift_task *t = (sift_task *)task;
    const void *position = t->job->bound_position;
    t->ties_end = 1 + (t->job->wide ? *(const int64_t *)position : *(const uint32_t *)position);
    t->count = 0;
}

static void end(par_task *task) {
    const sift_task *t = (sift_task *)task;
    *t->job->count = t->count;
}

par_status par_prepare_sift_task(par_call *call, const par_sift_job *job, par_step **step) {
    static const par_task_parts parts = {begin, sift, end};
    sift_task *t = PAR_NEW_TASK(sift_task, call, &parts, &job->range);
    if (!t) return PAR_ERROR_MEMORY;
    par_cpu_plan *plan = &t->task.plan;
    t->job = job;
    t->value = par_add_term(plan, job->value);
    t->order = par_add_term(plan, job->order);
    t->bounds = par_reserve_strip(plan, job->value->type);
    par_choose_prefetched_block(plan, job->range.count);
    return par_task_to_step(&t->task, step);
}
