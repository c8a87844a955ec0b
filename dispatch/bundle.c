#include "dispatch/bundle.h"

typedef struct {
    par_step step;
    const par_pending *steps;
} bundle;

static par_status run_bundle(par_call *call, par_step *step) {
    for (const par_pending *p = ((bundle *)step)->steps; p; p = p->next) PAR_OR_RETURN(p->step->run(call, p->step));
    return PAR_OK;
}

par_step *par_bundle_steps(par_frame *f, par_pending **first) {
    bundle *b = PAR_NEW(f, (bundle){{run_bundle}, *first});
    *first = NULL;
    f->last_pending = first;
    return &b->step;
}
