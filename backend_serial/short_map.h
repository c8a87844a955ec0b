/* A map of one function over a few dense elements, which is over sooner than it could be planned. */
#ifndef PAR_SHORT_MAP_H
#define PAR_SHORT_MAP_H

#include "backend_serial/tuning.h"
#include "core/backend.h"

#include <stdalign.h>

typedef struct {
    par_step step;
    const par_map_job *job;
} par_short_map;

static inline const par_expr *par_short_map_argument(const par_expr *call, int k) {
    return call->child[k]->kind == PAR_ADDRESS ? call->child[k]->child[0] : call->child[k];
}

static inline bool par_is_short_map(const par_map_job *job) {
    const par_expr *out = job->stores.store->out, *value = job->stores.store->value;
    if (job->range.count > PAR_SHORT_MAP || job->stores.count > 1 || value->kind != PAR_CALL ||
        value->children > PAR_SHORT_MAP_ARITY || (out ? !par_is_dense(out) : value->type.id != PAR_VOID))
        return false;
    for (int k = 0; k < value->children; k++) {
        const par_expr *e = par_short_map_argument(value, k);
        if (!par_is_dense(e) && e->kind != PAR_CONSTANT && e->kind != PAR_TABLE) return false;
    }
    return true;
}

static inline par_status par_prepare_short_map(par_call *call, const par_map_job *job,
                                               par_status (*run)(par_call *, par_step *), par_step **step) {
    par_short_map *map = par_call_memory(call, sizeof *map, alignof(par_short_map));
    if (!map) return PAR_ERROR_MEMORY;
    *map = (par_short_map){{run}, job};
    *step = &map->step;
    return PAR_OK;
}

/* Does `count` elements, after the range's first `done`. */
static inline void par_short_map_work(const par_map_job *job, int64_t done, int64_t count) {
    const par_expr *out = job->stores.store->out, *value = job->stores.store->value;
    int64_t first = job->range.first + done;
    void *args[PAR_SHORT_MAP_ARITY];
    uint64_t walks = 0;
    for (int k = 0; k < value->children; k++) {
        const par_expr *e = par_short_map_argument(value, k);
        if (e->kind == PAR_ARRAY) {
            walks |= (uint64_t)1 << k;
            args[k] = par_address_of(&e->layout, first);
        } else {
            args[k] = e->kind == PAR_CONSTANT ? (void *)e->value : e->layout.base;
        }
    }
    value->function->loop(0, (size_t)count, out ? par_address_of(&out->layout, first) : NULL, args, walks);
}

#endif
