#include "backend_serial/tasks.h"

#include <stdatomic.h>

typedef struct {
    par_task task;
    const par_find_job *job;
    const par_term *test;
    _Atomic int64_t found;
} find_task;

static void note_match(find_task *t, int64_t index) {
    int64_t known = atomic_load(&t->found);
    while (index < known && !atomic_compare_exchange_weak(&t->found, &known, index)) continue;
}

static bool find(par_task *task, const par_worker *w, par_range piece) {
    find_task *t = (find_task *)task;
    for (par_batch batch = {.first = piece.first}; batch.first < par_end_of(piece);
         batch.first += (int64_t)batch.count) {
        if (atomic_load_explicit(&t->found, memory_order_relaxed) < batch.first) return false;
        /* Blocks start short and double, so that an early match costs little more than a plain loop would. */
        int64_t most = par_max64(batch.first - task->range.first, PAR_FIRST_FIND_BLOCK);
        batch.count = (size_t)par_min64(most, (int64_t)par_block_length(&task->plan, batch.first, par_end_of(piece)));
        par_prefetch_next(&task->plan, &batch, par_end_of(piece));
        const bool *holds = par_evaluate(t->test, w, &batch, NULL), *match = memchr(holds, true, batch.count);
        if (!match) continue;
        note_match(t, batch.first + (match - holds));
        return false;
    }
    return true;
}

static void begin(par_task *task) { atomic_init(&((find_task *)task)->found, par_end_of(task->range)); }

static void end(par_task *task) {
    find_task *t = (find_task *)task;
    *t->job->index = t->found;
}

par_status par_prepare_find_task(par_call *call, const par_find_job *job, par_step **step) {
    static const par_task_parts parts = {begin, find, end};
    find_task *t = PAR_NEW_TASK(find_task, call, &parts, &job->range);
    if (!t) return PAR_ERROR_MEMORY;
    par_cpu_plan *plan = &t->task.plan;
    t->test = par_add_term(plan, job->test);
    t->job = job;
    par_choose_prefetched_block(plan, job->range.count);
    return par_task_to_step(&t->task, step);
}
