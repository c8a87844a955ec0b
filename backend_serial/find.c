#include "backend_serial/tasks.h"

#include <stdatomic.h>

static void note_match(par_find_task *t, int64_t index) {
    int64_t known = atomic_load(&t->found);
    while (index < known && !atomic_compare_exchange_weak(&t->found, &known, index)) continue;
}

static bool find(par_task *task, const par_worker *w, par_range piece) {
    par_find_task *t = (par_find_task *)task;
    for (par_span span = {.first = piece.first}; span.first < par_end_of(piece); span.first += (int64_t)span.count) {
        if (atomic_load_explicit(&t->found, memory_order_relaxed) < span.first) return false;
        /* Blocks start short and double, so that an early match costs little more than a plain loop would. */
        int64_t most = par_max64(span.first - task->range.first, PAR_FIRST_FIND_BLOCK);
        span.count = (size_t)par_min64(most, (int64_t)par_block_length(&task->plan, span.first, par_end_of(piece)));
        const bool *holds = par_evaluate(t->test, w, &span, NULL), *match = memchr(holds, true, span.count);
        if (!match) continue;
        note_match(t, span.first + (match - holds));
        return false;
    }
    return true;
}

par_status par_find_task_init(par_find_task *t, par_call *call, const par_find_job *job) {
    par_plan *plan = par_task_init(&t->task, call, job->range, find);
    t->test = par_plan_add(plan, job->test);
    atomic_init(&t->found, par_end_of(job->range));
    par_plan_blocks(plan, job->range.count);
    return par_plan_finish(plan, &t->task.worker);
}
