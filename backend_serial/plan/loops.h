/* Which of a user's function's loops suits its arguments, and running it. */
#ifndef PAR_PLAN_LOOPS_H
#define PAR_PLAN_LOOPS_H

#include "backend_serial/tuning.h"
#include "core/expr.h"
#include "core/registry.h"

/* Bit k stands for parameter k. The constants may walk or stand, since they can be repeated. */
typedef struct {
    uint64_t walking, standing, constant;
    bool in_order;
} par_demands;

static inline void par_add_demand(par_demands *d, int k, const par_expr *argument) {
    uint64_t bit = (uint64_t)1 << k;
    if (argument->kind == PAR_CONSTANT && argument->type.size <= PAR_REPEATED_BYTES)
        d->constant |= bit;
    else if (argument->kind == PAR_CONSTANT || argument->kind == PAR_TABLE || argument->kind == PAR_NEIGHBOUR_STEP)
        d->standing |= bit, d->in_order |= argument->writable;
    else
        d->walking |= bit;
}

/* A function's loops of one PAR_LOOPS_*_ kind, or NULL. */
static inline const par_vector_loops *par_tagged_loops_of(const par_definition *function, uint64_t kind) {
    for (const par_tagged_loops *t = par_list_of(function); t && t->kind; t++)
        if (t->kind == kind && t->vector.by_isa[PAR_ISA_BASE_]) return &t->vector;
    return NULL;
}

static inline bool par_loops_suit(const par_vector_loops *loops, par_demands d) {
    return loops && loops->by_isa[PAR_ISA_BASE_] && !(d.walking & ~loops->walks) && !(d.standing & loops->walks);
}

/* NULL if only the plain loop will do. */
static inline const par_vector_loops *par_choose_loops(const par_definition *function, par_demands d) {
    if (d.in_order) return NULL;
    if (par_loops_suit(&function->vector[1], d)) return &function->vector[1];
    const par_vector_loops *around = par_tagged_loops_of(function, PAR_LOOPS_AROUND_);
    return par_loops_suit(around, d) ? around : par_loops_suit(&function->vector[0], d) ? &function->vector[0] : NULL;
}

/* From `isa` down, each loop leaves what does not fill its vectors to the next. Returns the one that did everything, if
 * any. */
PAR_INLINE_ par_loop *par_run_loops(const par_definition *function, const par_vector_loops *loops, int isa,
                                    uint64_t walks, size_t count, void *out, void *const *args) {
    size_t done = 0;
    for (; loops && isa >= 0; isa--) {
        par_loop *loop = loops->by_isa[isa];
        size_t first = done;
        if (loop) done = loop(first, count, out, args, walks);
        if (done == count) return first ? NULL : loop;
    }
    function->loop(done, count, out, args, walks);
    return done ? NULL : function->loop;
}

/* Vector stores are fastest from the start of a cache line. This is how many of `count` elements at `out` lie before
 * one, or 0 if it is not worth stopping there. */
static inline size_t par_count_before_line(const void *out, size_t size, size_t count) {
    size_t gap = -(uintptr_t)out % PAR_LINE;
    return count < PAR_ALIGNED_BLOCK || !gap || gap % size ? 0 : gap / size;
}

#endif
