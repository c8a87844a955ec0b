/* What an element costs, in 1/PAR_COST_SCALE ticks. Only a clock can tell that of a user's function, so each remembers
 * the cost of the last task that it was in. */
#ifndef PAR_COST_H
#define PAR_COST_H

#include "backend_omp/tuning.h"
#include "backend_serial/plan/plan.h"

#include <time.h>

/* Roughly processor cycles. They steer only how work is shared, never what is computed. */
static inline int64_t par_ticks(void) {
#ifdef __x86_64__
    return (int64_t)__builtin_ia32_rdtsc();
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 2 * ((int64_t)now.tv_sec * 1000000000 + now.tv_nsec);
#endif
}

/* One round of a spinning wait. */
static inline void par_pause(void) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static inline double par_cost_of(int64_t ticks, int64_t count) {
    return (double)par_max64(ticks, 1) * PAR_COST_SCALE / (double)count;
}

static inline bool par_takes(double cost, int64_t count, int64_t ticks) {
    return cost * (double)count >= (double)ticks * PAR_COST_SCALE;
}

static inline int64_t par_elements_in(int64_t ticks, double cost) {
    return (int64_t)((double)(ticks * PAR_COST_SCALE) / cost);
}

/* Whether a part that took `ticks`, at that cost, says that `left` more elements are worth a team. */
static inline bool par_promises_a_team(int64_t ticks, double cost, int64_t left) {
    return ticks >= PAR_OMP_TRIAL_TICKS && par_takes(cost, left, PAR_OMP_TIMED_TICKS);
}

/* 0 if the function is new. */
static inline double par_known_cost(const par_definition *function) {
    return (double)(int64_t)__atomic_load_n(&function->state.cost, __ATOMIC_RELAXED);
}

static inline bool par_is_brief(double known, int64_t count) {
    return known > 0 && known * (double)count < (double)PAR_OMP_BRIEF_TICKS * PAR_COST_SCALE;
}

/* A cheap function may last have run beside a costly one, so the least counts. */
static inline double par_recall_cost(const par_cpu_plan *plan) {
    double least = par_known_cost(plan->functions[0]);
    for (int k = 1; k < plan->function_count; k++) {
        double cost = par_known_cost(plan->functions[k]);
        if (cost < least) least = cost;
    }
    return least;
}

/* Small changes are not stored, so that threads which share a function do not fight over its cache line. */
static inline void par_note_cost(par_definition *function, double cost) {
    double old = par_known_cost(function);
    if (cost + 1 > 1.5 * old || 1.5 * (cost + 1) < old)
        __atomic_store_n(&function->state.cost, (uint64_t)cost + 1, __ATOMIC_RELAXED);
}

static inline void par_remember_cost(const par_cpu_plan *plan, double cost) {
    for (int k = 0; k < plan->function_count; k++) par_note_cost(plan->functions[k], cost);
}

#endif
