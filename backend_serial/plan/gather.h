/* The commonest par_gather in one pass: from a dense array of 4- or 8-byte elements, at a dense array of indices. */
#ifndef PAR_PLAN_GATHER_H
#define PAR_PLAN_GATHER_H

#include "backend_serial/plan/plan.h"

/* Evaluates a PAR_AT into `out` if it is such a one, and returns whether it was. */
bool par_gather_directly(const par_term *at, const par_batch *batch, void *out);

#endif
