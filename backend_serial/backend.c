/* The serial backend: each task, whole, on the calling thread. */
#include "backend_serial/short_map.h"
#include "backend_serial/sort/sort.h"
#include "backend_serial/tasks.h"

static const char *absence(void) { return NULL; }

static par_status map(par_call *call, const par_map_job *job) {
    par_short_map few;
    if (par_short_map_init(&few, call, job)) {
        par_short_map_run(&few, 0, job->range.count);
        return PAR_OK;
    }
    par_map_task t;
    par_status status = par_map_task_init(&t, call, job);
    if (par_task_ready(call, status)) par_task_run(&t.task);
    return status;
}

static par_status stencil(par_call *call, const par_stencil_job *job) {
    par_stencil_task t;
    par_status status = par_stencil_task_init(&t, call, job);
    if (par_task_ready(call, status)) par_task_run(&t.task);
    return status;
}

static par_status reduce(par_call *call, const par_reduce_job *job) {
    par_reduce_task t;
    par_status status = par_reduce_task_init(&t, call, job);
    if (!par_task_ready(call, status)) return status;
    par_task_run(&t.task);
    par_reduce_finish(&t);
    return PAR_OK;
}

static par_status extreme(par_call *call, const par_extreme_job *job) {
    par_extreme_task t;
    par_status status = par_extreme_task_init(&t, call, job);
    if (!par_task_ready(call, status)) return status;
    par_task_run(&t.task);
    par_extreme_finish(&t);
    return PAR_OK;
}

static par_status find(par_call *call, const par_find_job *job) {
    par_find_task t;
    par_status status = par_find_task_init(&t, call, job);
    if (!par_task_ready(call, status)) return status;
    par_task_run(&t.task);
    *job->index = t.found;
    return PAR_OK;
}

static par_status histogram(par_call *call, const par_histogram_job *job) {
    par_histogram_task t;
    par_status status = par_histogram_task_init(&t, call, job, false);
    if (!par_task_ready(call, status)) return status;
    par_task_run(&t.task);
    par_histogram_collect(&t, &t.task.worker, (par_range){0, job->bins});
    return PAR_OK;
}

static par_status scan(par_call *call, const par_scan_job *job) {
    par_scan_task t;
    par_status status = par_scan_task_init(&t, call, job, false);
    if (!par_task_ready(call, status)) return status;
    par_task_run(&t.task);
    par_scan_finish(&t);
    return PAR_OK;
}

static par_status select_elements(par_call *call, const par_select_job *job) {
    par_select_task t;
    par_status status = par_select_task_init(&t, call, job, false);
    if (!par_task_ready(call, status)) return status;
    par_task_run(&t.task);
    if (job->count) *job->count = t.kept;
    return PAR_OK;
}

const par_backend_table par_serial_backend = {
    .id = USING_SERIAL,
    .absence = absence,
    .map = map,
    .stencil = stencil,
    .reduce = reduce,
    .extreme = extreme,
    .find = find,
    .histogram = histogram,
    .scan = scan,
    .select = select_elements,
    .sort = par_serial_sort,
    .merge = par_serial_merge,
    .set = par_serial_set,
};
