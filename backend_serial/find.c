#include "backend_serial/tasks.h"

#include <stdatomic.h>

static void note_match(par_find_task *t, int64_t index) {
    int64_t known = atomic_load(&t->found);
    while (index < known && !atomic_compare_exchange_weak(&t->found, &known, index)) continue;
}

static bool find(par_task *task, const par_worker *w, par_range piece) {
    par_find_task *t = (par_find_task *)task;
    for (par_batch batch = {.first = piece.first}; batch.first < par_end_of(piece);
         batch.first += (int64_t)batch.count) {
        if (atomic_load_explicit(&t->found, memory_order_relaxed) < batch.first) return false;
        /* Blocks start short and double, so that an early match costs little more than a plain loop would. */
        int64_t most = par_max64(batch.first - task->range.first, PAR_FIRST_FIND_BLOCK);
        batch.count = (size_t)par_min64(most, (int64_t)par_block_length(&task->plan, batch.first, par_end_of(piece)));
        const bool *holds = par_evaluate(t->test, w, &batch, NULL), *match = memchr(holds, true, batch.count);
        if (!match) continue;
        note_match(t, batch.first + (match - holds));
        return false;
    }
    return true;
}

par_status par_find_task_init(par_find_task *t, par_call *call, const par_find_job *job) {
    par_cpu_plan *plan = par_task_init(&t->task, call, job->range, find);
    t->test = par_plan_add(plan, job->test);
    atomic_init(&t->found, par_end_of(job->range));
    par_plan_blocks(plan, job->range.count);
    return par_plan_finish(plan, &t->task.worker);
}
