/* The serial backend: each task, whole, on the calling thread. */
#include "backend_serial/scatter/scatter.h"
#include "backend_serial/short_jobs.h"
#include "backend_serial/sort/sort.h"
#include "backend_serial/tasks.h"

static const char *absence(void) { return NULL; }

static par_status map(par_call *call, const par_map_job *job, par_step **step) {
    if (par_is_short_fill(job)) return par_prepare_short(call, job, par_run_short_fill, step);
    if (par_is_short_map(job)) return par_prepare_short(call, job, par_run_short_map, step);
    return par_prepare_map_task(call, job, step);
}

static par_status reduce(par_call *call, const par_reduce_job *job, par_step **step) {
    if (par_is_short_fold(job)) return par_prepare_short(call, job, par_run_short_fold, step);
    return par_prepare_reduce_task(call, job, step);
}

static par_status scatter(par_call *call, const par_scatter_job *job, par_step **step) {
    return par_prepare_scatter_task(call, job, false, step);
}

static par_status scan(par_call *call, const par_scan_job *job, par_step **step) {
    return par_prepare_scan_task(call, job, false, step);
}

static par_status reduce_along(par_call *call, const par_reduce_along_job *job, par_step **step) {
    return par_prepare_reduce_along_task(call, job, 0, step);
}

static par_status extreme_along(par_call *call, const par_extreme_along_job *job, par_step **step) {
    return par_prepare_extreme_along_task(call, job, 0, step);
}

static par_status scan_along(par_call *call, const par_scan_along_job *job, par_step **step) {
    return par_prepare_scan_along_task(call, job, 0, step);
}

static par_status select_elements(par_call *call, const par_select_job *job, par_step **step) {
    return par_prepare_select_task(call, job, false, step);
}

const par_backend_table par_serial_backend = {
    .id = USING_SERIAL,
    .absence = absence,
    .map = map,
    .reduce = reduce,
    .extreme = par_prepare_extreme_task,
    .find = par_prepare_find_task,
    .sift = par_prepare_sift_task,
    .scatter = scatter,
    .scan = scan,
    .reduce_along = reduce_along,
    .extreme_along = extreme_along,
    .scan_along = scan_along,
    .segmented_reduce = par_prepare_segmented_reduce_task,
    .select = select_elements,
    .sort = par_serial_sort,
    .merge = par_serial_merge,
    .set = par_serial_set,
};
