/* What a frame holds for a USING_FASTEST call on host data, from the choice of its side to its end. */
#ifndef PAR_CONTEST_H
#define PAR_CONTEST_H

#include "core/call.h"
#include "dispatch/fastest/policy.h"

typedef struct {
    uint64_t kind; /* see survey.h */
    par_load load;
    double start;
    double brief;          /* a call that takes less has nothing to teach */
    bool disturbed;        /* an errand was competing for the cores */
    par_errand *postponed; /* by a step for the GPU */
    double saved;          /* by the pieces that were handed over */
    bool ended_on_gpu;
} par_contest;

#endif
