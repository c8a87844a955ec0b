/* What the files that add primitives share. */
#ifndef PAR_PREPARE_H
#define PAR_PREPARE_H

#include "dispatch/staging/stage.h"

/* The backend's step for a job. */
#define PAR_PREPARE(f, primitive, job)                                     \
    __extension__({                                                        \
        par_step *step_;                                                   \
        par_try(f, par_backend_of(f)->primitive(&(f)->call, job, &step_)); \
        step_;                                                             \
    })

/* Whether an output, which may be NULL, is the caller's memory. */
static inline bool par_is_callers(const par_expr *out) {
    return out && (out->kind == PAR_ARRAY ? !out->temporary : par_is_callers(out->child[0]));
}

static inline bool par_writes_callers(const par_frame *f, par_stores stores) {
    bool writes = f->facts.functor_writes;
    for (int k = 0; k < stores.count; k++) writes |= par_is_callers(stores.store[k].out);
    return writes;
}

/* Without a lane, the call has seen host memory alone, and has nothing to stage. */
static inline bool par_all_on_host(par_frame *f) { return par_backend_of(f), !f->call.lane; }

static inline par_staging *par_stage_job(par_frame *f, par_range *range) {
    return par_begin_staging(f, par_on_gpu(f), range);
}

/* The backends take no neighbourhood of a value that has neighbourhoods itself, so this stores such values in e. */
void par_store_inner_maps(par_frame *f, par_expr *e, int64_t n);

#endif
