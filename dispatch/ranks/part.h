/* Each rank's part of a call's range. */
#ifndef PAR_PART_H
#define PAR_PART_H

#include "dispatch/grid.h"
#include "dispatch/ranks/meeting.h"

/* Opens a call on several ranks, once its body has read the grid of this rank's part. It checks that all ranks make the
 * call alike. Returns the grid, with its place in the whole. */
const par_grid *par_join_parts(par_frame *f, const par_grid *own, const par_arg *last);

/* Throws unless the call is one that can be split. */
void par_require_splitting(par_frame *f);

/* The elements of the whole range that a rank holds. */
static inline par_range par_part_of_rank(const par_ranks *r, int rank) {
    return (par_range){r->slabs[rank] * r->slab, (r->slabs[rank + 1] - r->slabs[rank]) * r->slab};
}

static inline par_range par_own_part(const par_ranks *r) { return par_part_of_rank(r, r->network.rank); }
static inline int64_t par_all_parts(const par_ranks *r) { return r->slabs[r->network.size] * r->slab; }

/* The rank that holds a slab of the whole range. */
int par_holder_of(const par_ranks *r, int64_t slab);

/* Whether more than one rank has elements. */
bool par_is_split(const par_ranks *r);

#endif
