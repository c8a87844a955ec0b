/* A map of one function over a few dense elements, which is over sooner than it could be planned. */
#ifndef PAR_SHORT_MAP_H
#define PAR_SHORT_MAP_H

#include "backend_serial/tuning.h"
#include "core/backend.h"

typedef struct {
    par_definition *function;
    void *out, *args[PAR_SHORT_MAP_ARITY];
    uint64_t walks;
} par_short_map;

/* False if the job is not of that kind. */
static inline bool par_short_map_init(par_short_map *map, const par_call *call, const par_map_job *job) {
    const par_expr *out = job->store[0].out, *value = job->store[0].value;
    if (job->range.count > PAR_SHORT_MAP || call->rehearsal || job->store[1].value || value->kind != PAR_CALL ||
        value->children > PAR_SHORT_MAP_ARITY || (out ? !par_is_dense(out) : value->type.id != PAR_VOID))
        return false;
    map->function = value->function;
    map->out = out ? out->layout.base : NULL;
    map->walks = 0;
    for (int k = 0; k < value->children; k++) {
        const par_expr *e = value->child[k]->kind == PAR_ADDRESS ? value->child[k]->child[0] : value->child[k];
        if (par_is_dense(e))
            map->walks |= (uint64_t)1 << k;
        else if (e->kind != PAR_CONSTANT && e->kind != PAR_TABLE)
            return false;
        map->args[k] = e->kind == PAR_CONSTANT ? (void *)e->value : e->layout.base;
    }
    /* The bases of a staged chunk may lie outside any object. */
    return job->range.first == 0;
}

static inline void par_short_map_run(const par_short_map *map, int64_t first, int64_t end) {
    map->function->loop((size_t)first, (size_t)end, map->out, map->args, map->walks);
}

#endif
