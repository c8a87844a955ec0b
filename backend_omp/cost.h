/* What an element costs, in 1/PAR_COST_SCALE ticks. Only a clock can tell that of a user's function, so each remembers
 * the cost of the last task that it was in. */
#ifndef PAR_COST_H
#define PAR_COST_H

#include "backend_serial/plan.h"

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

static inline double par_cost_of(int64_t ticks, int64_t count) {
    return (double)par_max64(ticks, 1) * PAR_COST_SCALE / (double)count;
}

/* 0 if one of the functions is new. A cheap function may last have run beside a costly one, so the least counts. */
static inline double par_recall_cost(const par_cpu_plan *plan) {
    uint64_t least = UINT64_MAX;
    for (int k = 0; k < plan->function_count; k++) {
        uint64_t cost = __atomic_load_n(&plan->functions[k]->state.cost, __ATOMIC_RELAXED);
        if (cost < least) least = cost;
    }
    return (double)least;
}

/* Small changes are not stored, so that threads which share a function do not fight over its cache line. */
static inline void par_remember_cost(const par_cpu_plan *plan, double cost) {
    for (int k = 0; k < plan->function_count; k++) {
        uint64_t *known = &plan->functions[k]->state.cost;
        double old = (double)__atomic_load_n(known, __ATOMIC_RELAXED);
        if (cost + 1 > 1.5 * old || 1.5 * (cost + 1) < old)
            __atomic_store_n(known, (uint64_t)cost + 1, __ATOMIC_RELAXED);
    }
}

#endif
