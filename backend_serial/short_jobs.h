/* Common jobs on short dense ranges, which need no plan and would spend much of their time on one. */
#ifndef PAR_SHORT_JOBS_H
#define PAR_SHORT_JOBS_H

#include "backend_serial/tuning.h"
#include "core/backend.h"

#include <stdalign.h>

typedef struct {
    par_step step;
    const void *job;
} par_short_step;

typedef par_status par_short_run(par_call *call, par_step *step);

static inline par_status par_prepare_short(par_call *call, const void *job, par_short_run *run, par_step **step) {
    par_short_step *s = par_call_memory(call, sizeof *s, alignof(par_short_step));
    if (!s) return PAR_ERROR_MEMORY;
    *s = (par_short_step){{run}, job};
    *step = &s->step;
    return PAR_OK;
}

/* A fill. */
static inline bool par_is_short_fill(const par_map_job *job) {
    const par_store *store = job->stores.store;
    return store->value->kind == PAR_CONSTANT && job->range.count <= PAR_SHORT_BUILT_IN && job->stores.count == 1 &&
           store->out && par_is_dense(store->out) && store->out->type.size <= sizeof(uint64_t);
}
par_short_run par_run_short_fill;

/* A reduction of an array with a built-in operator. */
bool par_is_short_fold(const par_reduce_job *job);
par_short_run par_run_short_fold;

/* A map of one function over arrays, constants and tables. */
bool par_is_short_map(const par_map_job *job);
par_short_run par_run_short_map;

/* What such a map reads and writes for each element. */
int64_t par_short_map_bytes(const par_map_job *job);

/* Does `count` elements of such a map, after the range's first `done`. */
void par_short_map_work(const par_map_job *job, int64_t done, int64_t count);

#endif
