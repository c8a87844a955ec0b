/* The terms that put values together from parts and take them apart, and operators that are made of those. */
#ifndef PAR_PLAN_PARTS_H
#define PAR_PLAN_PARTS_H

#include "backend_serial/plan/plan.h"

/* For a PAR_ZIP, a PAR_PART or a PAR_LET whose children have their terms. */
void par_plan_parts(par_cpu_plan *plan, par_term *term);
void par_plan_zip_output(par_cpu_plan *plan, par_term *term);
const void *par_compute_parts(const par_term *term, const par_worker *w, const par_batch *batch, void *out);

/* par_store_batch, for a PAR_ZIP or a PAR_CONVERTING. */
void par_store_parts(const par_term *out, const par_worker *w, const par_batch *batch, const void *values);

/* The loop that scans with an operator, or NULL for a PAR_LET. */
par_scan_loop *par_scan_loop_of(const par_cpu_plan *plan, const par_expr *op);

/* What such a loop does, for a PAR_LET. */
void par_scan_by_formula(const par_term *op, const par_worker *w, size_t n, const char *in, const bool *heads,
                         char *out, char *running);

static inline void par_scan_with(par_scan_loop *loop, const par_term *op, const par_worker *w, size_t n, const char *in,
                                 const bool *heads, char *out, void *running) {
    if (loop)
        loop(n, in, heads, out, running, par_bound_arguments(op, w));
    else
        par_scan_by_formula(op, w, n, in, heads, out, running);
}

#endif
