#include "backend_serial/tasks.h"

static par_status run_alone(par_call *call, par_step *step) {
    (void)call;
    for (par_task *task = (par_task *)step; task; task = (par_task *)task->next) {
        par_task_begin(task);
        task->parts->work(task, &task->worker, task->range);
        par_task_end(task);
    }
    return PAR_OK;
}

void *par_new_task(par_call *call, size_t bytes, size_t align, const par_task_parts *parts, const par_range *aim) {
    par_task *task = par_call_memory(call, bytes, align);
    if (!task) return NULL;
    task->step.run = run_alone;
    task->parts = parts;
    task->phases = NULL;
    task->next = NULL;
    task->unit = 0;
    par_cpu_plan_init(&task->plan, call, aim);
    return task;
}

par_status par_task_to_step(par_task *task, par_step **step) {
    if (task->plan.failed) return PAR_ERROR_MEMORY;
    par_call *call = task->plan.call;
    task->plan_end = call->arena.free;
    size_t bytes = par_worker_bytes(&task->plan);
    task->worker_memory =
        bytes <= PAR_SMALL_WORKER_BYTES ? par_call_memory(call, bytes, 1) : par_scratch(call, PAR_HOST, bytes);
    *step = &task->step;
    return task->worker_memory ? PAR_OK : PAR_ERROR_MEMORY;
}

void par_task_begin(par_task *task) {
    task->range = *task->plan.range;
    par_worker_init(&task->worker, &task->plan, task->worker_memory);
    if (task->parts->begin) task->parts->begin(task);
}
