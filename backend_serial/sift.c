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

static void list(sift_task *t, const par_worker *w, const par_batch *batch, const bool *flags, bool wanted) {
    const par_sift_job *job = t->job;
    const bool *next = memchr(flags, wanted, batch->count), *end = flags + batch->count;
    if (!next) return;
    size_t set = w->move->count(batch->count, flags);
    int64_t place = __atomic_fetch_add(&t->count, (int64_t)(wanted ? set : batch->count - set), __ATOMIC_RELAXED);
    for (; next && place < job->room; next = memchr(next + 1, wanted, (size_t)(end - next - 1)), place++) {
        int64_t position = batch->first + (next - flags);
        if (job->wide)
            ((int64_t *)job->positions)[place] = position;
        else
            ((uint32_t *)job->positions)[place] = (uint32_t)position;
    }
}

static bool sift(par_task *task, const par_worker *w, par_range piece) {
    sift_task *t = (sift_task *)task;
    char *bounds = par_strip(w, t->bounds);
    w->move->fill((size_t)par_min64(piece.count, (int64_t)w->block), t->value->size, bounds, t->job->bound);
    for (par_batch batch = {.first = piece.first}; batch.first < par_end_of(piece);
         batch.first += (int64_t)batch.count) {
        bool ties_pass = batch.first < t->ties_end;
        int64_t end = ties_pass ? par_min64(t->ties_end, par_end_of(piece)) : par_end_of(piece);
        batch.count = par_block_length(&task->plan, batch.first, end);
        par_prefetch_next(&task->plan, &batch, par_end_of(piece));
        const void *in = par_evaluate(t->value, w, &batch, NULL);
        if (ties_pass)
            list(t, w, &batch, par_evaluate_pairs(t->order, w, batch.count, bounds, in, NULL), false);
        else
            list(t, w, &batch, par_evaluate_pairs(t->order, w, batch.count, in, bounds, NULL), true);
    }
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
