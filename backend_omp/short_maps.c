#include "backend_omp/short_maps.h"

#include "backend_omp/cost.h"
#include "backend_omp/sharing.h"

typedef struct {
    const par_map_job *job;
    int64_t done;
} short_rest;

static void map_element(void *context, int64_t index, int member) {
    (void)member;
    const short_rest *rest = context;
    par_short_map_work(rest->job, rest->done + index, 1);
}

/* The function was cheap last time. Elements are timed one by one until that is confirmed, or they prove worth a team
 * by the rule in estimate.c. */
static par_status run_tiny_map(par_call *call, par_step *step) {
    const par_map_job *job = ((par_short_step *)step)->job;
    bool last_was_slow = false;
    for (int64_t done = 1; done <= job->range.count; done++) {
        int64_t start = par_ticks();
        par_short_map_work(job, done - 1, 1);
        int64_t ticks = par_ticks() - start, left = job->range.count - done;
        if (!par_promises_a_team(ticks, par_cost_of(ticks, 1), left)) {
            par_short_map_work(job, done, left);
            break;
        }
        if (last_was_slow || ticks >= PAR_OMP_SURE_TICKS) {
            par_note_cost(job->stores.store->value->function, par_cost_of(ticks, 1));
            par_omp_for(call, par_omp_threads(call), left, map_element, &(short_rest){job, done});
            break;
        }
        last_was_slow = true;
    }
    return PAR_OK;
}

/* Long shares start at multiples of 64 elements, which keeps their vectors whole. */
static void map_share(void *step, int member, int members) {
    if (member) par_prefetch_job(step, 0);
    const par_map_job *job = ((par_short_step *)step)->job;
    const int64_t count = job->range.count, grain = count / members < PAR_ALIGNED_BLOCK ? 1 : PAR_LINE;
    const int64_t first = count * member / members & -grain;
    const int64_t end = member + 1 == members ? count : count * (member + 1) / members & -grain;
    if (first < end) par_short_map_work(job, first, end - first);
}

static bool is_large_by_guess(const par_call *call, const par_map_job *job) {
    const int64_t count = job->range.count * (call->team ? PAR_OMP_KEPT_GAIN : 1);
    return par_takes((double)(par_short_map_bytes(job) * PAR_COST_BYTE), count, PAR_OMP_TEAM_TICKS);
}

/* A function that neither loops nor calls costs the same for every element, so the shares need no clock. */
static par_status run_straight_map(par_call *call, par_step *step) {
    if (!is_large_by_guess(call, ((par_short_step *)step)->job)) return par_run_short_map(call, step);
    par_omp_run(call, par_omp_threads(call), map_share, step);
    if (!call->team) par_reclaim_job(step, sizeof(par_short_step));
    return PAR_OK;
}

par_short_run *par_choose_short_map(const par_call *call, const par_map_job *job) {
    if (!par_is_short_map(job)) return NULL;
    const par_definition *function = job->stores.store->value->function;
    const double known = par_known_cost(function);
    const int64_t count = job->range.count;
    if (!par_is_straight(function)) return par_is_brief(known, count) && count <= PAR_TINY_MAP ? run_tiny_map : NULL;
    if (par_is_brief(known, count)) return run_straight_map;
    const bool has_short_shares = known > 0 && is_large_by_guess(call, job) &&
                                  !par_takes(known, count / par_omp_threads(call), PAR_OMP_DEALT_TICKS);
    return has_short_shares ? run_straight_map : NULL;
}
