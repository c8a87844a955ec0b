/* The multi-core backend: the serial backend's tasks, cut into pieces for a team. */
#include "backend_omp/kept_team.h"
#include "backend_omp/sharing.h"
#include "backend_omp/short_maps.h"
#include "backend_omp/sort/sort.h"
#include "backend_omp/tuning.h"
#include "backend_serial/scatter/scatter.h"

/* Gives a task that was prepared with that status another way to run. */
static par_status run_by(par_status (*run)(par_call *, par_step *), par_status status, par_step **step) {
    if (status == PAR_OK) (*step)->run = run;
    return status;
}

/* For tasks that need nothing but their pieces done. A piece of a chain is one unit. */
static par_status run_tasks(par_call *call, par_step *step) {
    for (par_task *task = (par_task *)step; task; task = (par_task *)task->next) {
        par_sharing s = {call, .task = task};
        bool has_team = par_sharing_begin(&s);
        if (has_team && task->phases)
            par_share_as_chain(&s, task->unit);
        else if (has_team)
            par_share_evenly(&s);
        par_sharing_end(&s);
    }
    return PAR_OK;
}

static par_status map(par_call *call, const par_map_job *job, par_step **step) {
    if (par_is_short_fill(job)) return par_prepare_short(call, job, par_run_short_fill, step);
    par_short_run *run = par_choose_short_map(call, job);
    if (run) return par_prepare_short(call, job, run, step);
    return run_by(run_tasks, par_prepare_map_task(call, job, step), step);
}

/* Only the first piece can start within a subtree, and it goes on from where the calling thread stopped. */
static bool reduce_piece(par_sharing *s, par_member *self, par_range piece) {
    par_reduce_task *t = (par_reduce_task *)s->task;
    int64_t offset = piece.first - t->task.range.first;
    if (offset % s->grain) return t->task.parts->work(&t->task, &self->worker, piece);
    par_reduce_subtree(t, &self->worker, piece, s->results + (size_t)(offset / s->grain) * t->size);
    return true;
}

static par_status run_reduce(par_call *call, par_step *step) {
    par_reduce_task *t = (par_reduce_task *)step;
    par_sharing s = {call, &t->task, .result_size = t->size, .work = reduce_piece};
    if (par_sharing_begin(&s)) {
        par_share_evenly(&s);
        for (int64_t k = par_ceil_div(s.done, s.grain); k * s.grain < t->task.range.count; k++)
            par_reduce_append(t, s.results + (size_t)k * t->size, s.grain);
    }
    return par_sharing_end(&s);
}

static par_status reduce(par_call *call, const par_reduce_job *job, par_step **step) {
    if (par_is_short_fold(job)) return par_prepare_short(call, job, par_run_short_fold, step);
    return run_by(run_reduce, par_prepare_reduce_task(call, job, step), step);
}

static par_status run_extreme(par_call *call, par_step *step) {
    par_extreme_task *t = (par_extreme_task *)step;
    par_sharing s = {call, .task = &t->task};
    if (par_sharing_begin(&s)) par_share_evenly(&s);
    for (int k = 1; k < s.members; k++) par_extreme_collect(t, &s.member[k].worker);
    return par_sharing_end(&s);
}

static par_status extreme(par_call *call, const par_extreme_job *job, par_step **step) {
    return run_by(run_extreme, par_prepare_extreme_task(call, job, step), step);
}

static par_status run_find(par_call *call, par_step *step) {
    par_sharing s = {call, (par_task *)step, .may_stop = true};
    if (par_sharing_begin(&s)) par_share_in_order(&s, PAR_OMP_FIND_PIECE);
    return par_sharing_end(&s);
}

static par_status find(par_call *call, const par_find_job *job, par_step **step) {
    return run_by(run_find, par_prepare_find_task(call, job, step), step);
}

static par_status sift(par_call *call, const par_sift_job *job, par_step **step) {
    return run_by(run_tasks, par_prepare_sift_task(call, job, step), step);
}

/* Each member joins all copies of a stretch of the slots. */
static void collect_copies(par_sharing *s, int member, int members) {
    const par_scatter_task *t = (par_scatter_task *)s->task;
    int64_t first = t->job->slots * member / members, end = t->job->slots * (member + 1) / members;
    par_omp_barrier(members);
    for (int k = 0; k < members; k++) par_scatter_collect(t, &s->member[k].worker, (par_range){first, end - first});
}

/* A member has the same partitions in every round, so their totals may stay in its cache. */
static void deliver_queues(par_sharing *s, int member, int members) {
    const par_scatter_task *t = (par_scatter_task *)s->task;
    const par_worker *own = &s->member[member].worker;
    par_scatter_empty_cache(t, own);
    par_omp_barrier(members);
    for (size_t partition = (size_t)member; partition < t->partitions.count; partition += (size_t)members)
        for (int k = 0; k < members; k++) par_scatter_deliver(t, own, &s->member[k].worker, partition);
}

/* Without copies, the range goes in rounds that about fill the team's queues. */
static par_status run_scatter(par_call *call, par_step *step) {
    par_scatter_task *t = (par_scatter_task *)step;
    par_range whole = t->job->range, round = {whole.first, whole.count};
    if (!t->copies && whole.count > t->partitions.round) round.count = t->partitions.round * par_omp_threads(call);
    for (t->part = &round; round.first < par_end_of(whole); round.first += round.count) {
        round.count = par_min64(round.count, par_end_of(whole) - round.first);
        par_sharing s = {call, &t->task, .after_work = t->copies ? collect_copies : deliver_queues};
        t->shared = par_sharing_begin(&s);
        if (t->shared) par_share_evenly(&s);
        par_sharing_end(&s);
    }
    t->part = &t->job->range;
    return PAR_OK;
}

static par_status scatter(par_call *call, const par_scatter_job *job, par_step **step) {
    return run_by(run_scatter, par_prepare_scatter_task(call, job, true, step), step);
}

static par_status run_scan(par_call *call, par_step *step) {
    par_scan_task *t = (par_scan_task *)step;
    par_sharing s = {call, .task = &t->task};
    if (par_sharing_begin(&s)) par_share_as_chain(&s, t->tile);
    return par_sharing_end(&s);
}

static par_status scan(par_call *call, const par_scan_job *job, par_step **step) {
    return run_by(run_scan, par_prepare_scan_task(call, job, true, step), step);
}

/* Asking for the number may cost a system call, and a small job is hardly cut anyway. */
static int threads_for(const par_call *call, par_lines lines) {
    return lines.range.count > PAR_LONG_BLOCK ? par_omp_threads(call) : 1;
}

static par_status reduce_along(par_call *call, const par_reduce_along_job *job, par_step **step) {
    return run_by(run_tasks, par_prepare_reduce_along_task(call, job, threads_for(call, job->lines), step), step);
}

static par_status extreme_along(par_call *call, const par_extreme_along_job *job, par_step **step) {
    return run_by(run_tasks, par_prepare_extreme_along_task(call, job, threads_for(call, job->lines), step), step);
}

static par_status scan_along(par_call *call, const par_scan_along_job *job, par_step **step) {
    return run_by(run_tasks, par_prepare_scan_along_task(call, job, threads_for(call, job->lines), step), step);
}

static par_status run_select(par_call *call, par_step *step) {
    par_select_task *t = (par_select_task *)step;
    par_sharing s = {call, .task = &t->task};
    if (par_sharing_begin(&s)) par_share_as_chain(&s, t->tile);
    return par_sharing_end(&s);
}

static par_status select_elements(par_call *call, const par_select_job *job, par_step **step) {
    return run_by(run_select, par_prepare_select_task(call, job, true, step), step);
}

static par_status segmented_reduce(par_call *call, const par_segmented_reduce_job *job, par_step **step) {
    return run_by(run_tasks, par_prepare_segmented_reduce_task(call, job, step), step);
}

const par_backend_table par_omp_backend = {
    .id = USING_MULTI_CORE,
    .absence = par_omp_absence,
    .run_with_team = par_run_with_kept_team,
    .map = map,
    .reduce = reduce,
    .extreme = extreme,
    .find = find,
    .sift = sift,
    .scatter = scatter,
    .scan = scan,
    .reduce_along = reduce_along,
    .extreme_along = extreme_along,
    .scan_along = scan_along,
    .segmented_reduce = segmented_reduce,
    .select = select_elements,
    .sort = par_omp_sort,
    .merge = par_omp_merge,
    .set = par_omp_set,
};
