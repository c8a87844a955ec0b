/* Reading offsets, and evaluating a PAR_SEGMENT. */
#ifndef PAR_PLAN_SEGMENT_H
#define PAR_PLAN_SEGMENT_H

#include "backend_serial/kernels/segments.h"
#include "backend_serial/plan/plan.h"

/* Element k of dense offsets of 4 or 8 bytes. One above INT64_MAX gives that. */
static inline int64_t par_offset_at(const par_expr *offsets, int64_t k) {
    const void *base = offsets->layout.base;
    switch (offsets->type.id) {
    case PAR_I32: return ((const int32_t *)base)[k];
    case PAR_U32: return ((const uint32_t *)base)[k];
    case PAR_I64: return ((const int64_t *)base)[k];
    default: return ((const int64_t *)base)[k] < 0 ? INT64_MAX : ((const int64_t *)base)[k];
    }
}

/* For a term whose children have been planned. */
void par_plan_segment(par_cpu_plan *plan, par_term *term);

/* Fills `out` with the batch's segments or, if there is a dense array of `values`, with those segments' values. */
void par_compute_segment(const par_term *term, const par_worker *w, const par_batch *batch, const par_expr *values,
                         void *out);

/* Whether a PAR_AT is such a repetition of values. */
static inline bool par_repeats_by_segment(const par_expr *at) {
    return at->child[1]->kind == PAR_SEGMENT && par_is_dense(at->child[0]);
}

#endif
