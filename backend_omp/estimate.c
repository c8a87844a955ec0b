/* Finding out whether a task is worth a team.
 *
 * The plan guesses what built-in work costs. A user's function may cost anything, and not the same as last time, so
 * unless the task is plainly large, the calling thread does its first parts with an eye on the clock. */
#include "backend_omp/cost.h"
#include "backend_omp/sharing.h"

/* Works alone until the task is done or the rest has proved worth a team, and returns the cost. One slow part may be a
 * page fault, so the proof takes two in a row, or a very slow one. `known` is 0 for a new function. */
static double time_parts(par_sharing *s, double known) {
    const bool is_new = known == 0;
    const int64_t part = par_max64(s->task->range.count / PAR_OMP_TRIALS, 1);
    int64_t count = is_new ? 1 : part, before = par_ticks();
    int64_t timed_since = before, untimed = s->done;
    for (bool last_was_slow = false;;) {
        int64_t done_before = s->done;
        par_work_alone(s, count);
        int64_t now = par_ticks(), ticks = now - before, left = par_elements_left(s);
        if (!left) return par_cost_of(now - timed_since, s->done - untimed);

        double cost = par_cost_of(ticks, s->done - done_before);
        bool is_slow = par_promises_a_team(ticks, cost, left);
        if (is_slow && (last_was_slow || ticks >= PAR_OMP_SURE_TICKS)) return cost;
        bool code_was_cold = is_new && !done_before;
        if (code_was_cold) timed_since = now, untimed = s->done;
        last_was_slow = is_slow;
        before = now;
        if (is_new)
            count = par_min64(s->done, part); /* the parts double */
        else if (!is_slow)
            count = par_max64(part, par_elements_in(PAR_OMP_TIMED_TICKS, known));
    }
}

/* Times one small part, to see that a brief task is as cheap as last time. Whole vectors are quickest. */
static bool is_still_cheap(par_sharing *s) {
    int64_t count = par_elements_left(s), start = par_ticks();
    int64_t least = count >= 4 * PAR_OMP_VECTOR ? PAR_OMP_VECTOR : 1;
    par_work_alone(s, par_max64(count / PAR_OMP_TRIALS, least));
    return par_ticks() - start < PAR_OMP_TRIAL_TICKS || !par_elements_left(s);
}

double par_estimate_cost(par_sharing *s) {
    const par_cpu_plan *plan = &s->task->plan;
    /* A team that stands ready pays for less work. */
    int64_t count = par_elements_left(s) * (s->call->team ? PAR_OMP_KEPT_GAIN : 1);
    double guess = (double)par_max64(plan->cost, 1);
    bool is_tiled_chain = s->task->phases && s->task->unit;
    bool large_by_guess = par_takes(guess, count, is_tiled_chain ? PAR_OMP_TILED_TICKS : PAR_OMP_TEAM_TICKS);
    if (!plan->function_count) return large_by_guess ? guess : 0;

    double known = par_recall_cost(plan);
    bool large_by_memory = par_takes(known, count, PAR_OMP_TIMED_TICKS);
    bool each_part_is_large = par_takes(guess, count, (int64_t)PAR_OMP_TRIALS * PAR_OMP_TEAM_TICKS);
    bool needs_no_timing = known > 0 ? large_by_guess || large_by_memory : each_part_is_large;
    if (needs_no_timing) return known > guess ? known : guess;
    if (par_is_brief(known, count) && (!plan->may_loop || is_still_cheap(s))) return 0;

    double cost = time_parts(s, known);
    bool may_have_stopped_early = s->may_stop && !par_elements_left(s);
    if (!may_have_stopped_early) par_remember_cost(plan, cost);
    return cost;
}
