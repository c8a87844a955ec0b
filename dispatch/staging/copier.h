/* A prepared copy between two arrays of one type, which can be aimed at other elements of them for each run. */
#ifndef PAR_COPIER_H
#define PAR_COPIER_H

#include "dispatch/node.h"

typedef struct {
    par_step *step;
    par_layout *to, *from; /* in the step's job */
    int64_t *count;
} par_copier;

/* Each prepares to copy up to `count` elements. The host's processors do the first, and the device the second. The
 * third takes arrays in any places, and stages them as needed. */
par_copier par_host_copier(par_frame *f, par_layout to, par_layout from, par_type type, int64_t count,
                           bool bypass_cache);
par_copier par_device_copier(par_frame *f, par_layout to, par_layout from, par_type type, int64_t count);
par_copier par_any_copier(par_frame *f, const par_expr *to, const par_expr *from, int64_t count);

static inline par_status par_copy(par_call *call, const par_copier *c, par_layout to, par_layout from, int64_t count) {
    if (!count) return PAR_OK;
    *c->to = to, *c->from = from, *c->count = count;
    return c->step->run(call, c->step);
}

/* A prepared copy, by the host's processors, of scattered pieces of a dense array to one place. */
typedef struct {
    par_step *step;
    const par_expr *from;
    struct par_parcel *parcels;
    int64_t *count; /* of those, in the step's job */
} par_collector;

/* Prepares for up to so many pieces, of up to `count` elements in all. */
par_collector par_host_collector(par_frame *f, const par_expr *from, int64_t pieces, int64_t count);
par_status par_collect(par_call *call, const par_collector *c, char *to, const par_range *piece, int64_t pieces);

#endif
