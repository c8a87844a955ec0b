/* The multi-core backend: the serial backend's tasks, cut into pieces for a crew. */
#include "backend_omp/cost.h"
#include "backend_omp/crew.h"
#include "backend_omp/sort/sort.h"
#include "backend_omp/tuning.h"
#include "backend_serial/short_map.h"

static void spread(par_task *task) {
    par_crew crew = {.task = task};
    if (par_crew_hire(&crew)) par_crew_share(&crew);
}

/* Does a short map whose function was cheap last time, or only its first element if that shows otherwise. Returns how
 * many elements are done. */
static int64_t try_short_map(const par_short_map *few, int64_t count) {
    if (!par_is_brief(par_known_cost(few->function), count)) return 0;
    int64_t start = par_ticks();
    par_short_map_run(few, 0, 1);
    if (par_ticks() - start >= PAR_OMP_TRIAL_TICKS) return 1;
    par_short_map_run(few, 1, count);
    return count;
}

static par_status map(par_call *call, const par_map_job *job) {
    par_short_map few;
    int64_t done = par_short_map_init(&few, call, job) ? try_short_map(&few, job->range.count) : 0;
    if (done == job->range.count) return PAR_OK;

    par_map_task t;
    par_status status = par_map_task_init(&t, call, job);
    t.task.range = (par_range){job->range.first + done, job->range.count - done};
    if (par_task_ready(call, status)) {
        spread(&t.task);
    } else if (done) { /* it is too late to fail */
        par_short_map_run(&few, done, job->range.count);
        return PAR_OK;
    }
    return status;
}

static par_status stencil(par_call *call, const par_stencil_job *job) {
    par_stencil_task t;
    par_status status = par_stencil_task_init(&t, call, job);
    if (par_task_ready(call, status)) spread(&t.task);
    return status;
}

/* Only the first piece can start within a subtree, and it goes on from where the calling thread stopped. */
static bool reduce_piece(par_crew *crew, const par_worker *w, par_range piece) {
    par_reduce_task *t = (par_reduce_task *)crew->task;
    int64_t offset = piece.first - t->task.range.first;
    if (offset % crew->grain) return t->task.work(&t->task, w, piece);
    par_reduce_subtree(t, w, piece, (char *)crew->context + (size_t)(offset / crew->grain) * t->size);
    return true;
}

static void reduce_rest(par_call *call, par_reduce_task *t, par_crew *crew) {
    int64_t pieces = par_ceil_div(t->task.range.count, crew->grain);
    char *totals = crew->context = par_scratch(call, PAR_HOST, (size_t)pieces * t->size);
    if (!totals) {
        par_crew_dismiss(crew);
        return;
    }
    par_crew_share(crew);
    for (int64_t k = par_ceil_div(crew->done, crew->grain); k < pieces; k++)
        par_reduce_append(t, totals + (size_t)k * t->size, crew->grain);
}

static par_status reduce(par_call *call, const par_reduce_job *job) {
    par_reduce_task t;
    par_status status = par_reduce_task_init(&t, call, job);
    if (!par_task_ready(call, status)) return status;
    par_crew crew = {.task = &t.task, .work = reduce_piece};
    if (par_crew_hire(&crew)) reduce_rest(call, &t, &crew);
    par_reduce_finish(&t);
    return PAR_OK;
}

static par_status extreme(par_call *call, const par_extreme_job *job) {
    par_extreme_task t;
    par_status status = par_extreme_task_init(&t, call, job);
    if (!par_task_ready(call, status)) return status;
    par_crew crew = {.task = &t.task};
    if (par_crew_hire(&crew)) par_crew_share(&crew);
    for (int k = 1; k < crew.members; k++) par_extreme_collect(&t, par_crew_worker(&crew, k));
    par_extreme_finish(&t);
    return PAR_OK;
}

static par_status find(par_call *call, const par_find_job *job) {
    par_find_task t;
    par_status status = par_find_task_init(&t, call, job);
    if (!par_task_ready(call, status)) return status;
    par_crew crew = {.task = &t.task, .may_stop = true};
    if (par_crew_hire(&crew)) par_crew_in_order(&crew, PAR_OMP_FIND_PIECE);
    *job->index = t.found;
    return PAR_OK;
}

/* Each member adds up a stretch of the bins. */
static void collect_counts(par_crew *crew, int member, int members) {
    const par_histogram_task *t = (par_histogram_task *)crew->task;
    int64_t first = t->job->bins * member / members, end = t->job->bins * (member + 1) / members;
    par_omp_barrier(members);
    for (int k = 0; k < members; k++)
        par_histogram_collect(t, par_crew_worker(crew, k), (par_range){first, end - first});
}

static par_status histogram(par_call *call, const par_histogram_job *job) {
    par_histogram_task t;
    par_status status = par_histogram_task_init(&t, call, job, true);
    if (!par_task_ready(call, status)) return status;
    par_crew crew = {.task = &t.task, .leave = collect_counts};
    t.shared = par_crew_hire(&crew);
    if (t.shared)
        par_crew_share(&crew);
    else
        par_histogram_collect(&t, &t.task.worker, (par_range){0, job->bins});
    return PAR_OK;
}

static par_status scan(par_call *call, const par_scan_job *job) {
    par_scan_task t;
    par_status status = par_scan_task_init(&t, call, job, true);
    if (!par_task_ready(call, status)) return status;
    par_crew crew = {.task = &t.task, .unit = t.by_tiles ? t.tile : 0};
    if (par_crew_hire(&crew)) par_crew_chain(&crew, &par_scan_phases, t.tile);
    par_scan_finish(&t);
    return PAR_OK;
}

static par_status select_elements(par_call *call, const par_select_job *job) {
    par_select_task t;
    par_status status = par_select_task_init(&t, call, job, true);
    if (!par_task_ready(call, status)) return status;
    par_crew crew = {.task = &t.task};
    if (par_crew_hire(&crew)) par_crew_chain(&crew, &par_select_phases, t.tile);
    if (job->count) *job->count = t.kept;
    return PAR_OK;
}

const par_backend_table par_omp_backend = {
    .id = USING_MULTI_CORE,
    .absence = par_omp_absence,
    .map = map,
    .stencil = stencil,
    .reduce = reduce,
    .extreme = extreme,
    .find = find,
    .histogram = histogram,
    .scan = scan,
    .select = select_elements,
    .sort = par_omp_sort,
    .merge = par_omp_merge,
    .set = par_omp_set,
};
