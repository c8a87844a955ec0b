/* The commonest par_gather in one pass: from a dense array of 4- or 8-byte elements, at a dense array of indices. */
#ifndef PAR_PLAN_GATHER_H
#define PAR_PLAN_GATHER_H

#include "backend_serial/plan/plan.h"

/* A gather of elements of 4 or 8 bytes from a dense array, by a dense array of indices. */
typedef struct {
    const par_expr *source, *index;
    uint64_t limit; /* an index is good if, read as unsigned, it is below this */
} par_plain_gather;

bool par_find_plain_gather(const par_expr *e, par_plain_gather *gather);

/* Evaluates a PAR_AT into `out` if it is such a one, and returns whether it was. */
bool par_gather_directly(const par_term *at, const par_batch *batch, void *out);

#endif
