/* The ways in which a user's function is run on a batch. Only the files of this folder need them. */
#ifndef PAR_CALLS_H
#define PAR_CALLS_H

#include "backend_serial/plan/plan.h"

/* A term for any expression. A constant is left as its one value, until par_repeat_constant gives it a strip. */
par_term *par_new_term(par_cpu_plan *plan, const par_expr *e, bool indexed);
void par_repeat_constant(par_cpu_plan *plan, par_term *term);

static inline bool par_needs_scalar_math(const par_cpu_plan *plan, const par_definition *function) {
    return function->source.flags & PAR_DEFINED_VECTOR_MATH_ && !plan->may_vary;
}

/* ---- call.c: over whole batches ---- */

void par_plan_call(par_cpu_plan *plan, par_term *call, bool indexed);
const void *par_compute_call(const par_term *call, const par_worker *w, const par_batch *batch, void *out);

/* A call has room for three lists, each with a place for every parameter. */
typedef struct {
    void **batch;   /* the arguments for a batch's first element */
    void **row;     /* those for the first element of a row */
    int64_t *pitch; /* the bytes by which those move with each row */
} par_arguments;

static inline par_arguments par_arguments_of(const par_term *call, const par_worker *w) {
    void **lists = (void **)(w->room + call->spare);
    return (par_arguments){lists, lists + call->expr->children, (int64_t *)(lists + 2 * call->expr->children)};
}

/* Runs the function on rows of `width` elements, with the arguments in `row` and `pitch`. It uses those up. */
void par_call_on_rows(const par_term *call, const par_vector_loops *loops, const par_arguments *args, int64_t width,
                      int64_t height, char *out, int64_t out_pitch);

/* ---- nest.c: row by row, with a first parameter that counts up ---- */

/* Plans the call that way and returns true, if its arguments and its function allow it. */
bool par_plan_nest(par_cpu_plan *plan, par_term *call);

/* False, with nothing done, if the first parameter's type is too narrow for this batch. */
bool par_compute_nest(const par_term *call, const par_worker *w, const par_batch *batch, char *out);

/* ---- around.c: row by row, on neighbourhoods ---- */

/* The term of a PAR_AROUND or a PAR_NEIGHBOUR_STEP. */
void par_plan_around(par_cpu_plan *plan, par_term *around);
void par_plan_neighbour_step(par_cpu_plan *plan, par_term *step);

/* For a call that has a PAR_AROUND, once its children are planned. */
void par_plan_around_call(par_cpu_plan *plan, par_term *call);

/* Settles the sizes of the windows, once all are known. */
void par_plan_windows(par_cpu_plan *plan);

/* Every other argument of the batch has been evaluated. */
void par_compute_around_call(const par_term *call, const par_worker *w, const par_batch *batch, char *out);

#endif
