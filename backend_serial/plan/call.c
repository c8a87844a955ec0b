/* Calls of a user's function over whole batches. */
#include "backend_serial/plan/calls.h"

static void plan_arguments(par_cpu_plan *plan, par_term *call, bool indexed) {
    const par_expr *e = call->expr;
    par_demands d = {0};
    bool looks_around = false;
    for (int k = 0; k < e->children; k++) {
        const par_expr *c = e->child[k];
        if (c->kind == PAR_ADDRESS) { /* it needs no term, since values too are passed by address */
            call->writes_back |= c->writable;
            c = c->child[0];
        }
        call->child[k] = par_new_term(plan, c, indexed);
        if (!call->child[k]) return;
        looks_around |= c->kind == PAR_AROUND;
        par_add_demand(&d, k, c);
    }
    d.in_order |= par_needs_scalar_math(plan, e->function);
    call->loops = par_choose_loops(e->function, d);
    call->walks = call->loops ? call->loops->walks : d.walking;
    call->exclusive = call->loops && e->function->source.flags & PAR_DEFINED_RESTRICT_;
    for (uint64_t rest = d.constant & call->walks; rest; rest &= rest - 1)
        par_repeat_constant(plan, call->child[__builtin_ctzll(rest)]);
    if (looks_around) par_plan_around_call(plan, call);
}

void par_plan_call(par_cpu_plan *plan, par_term *call, bool indexed) {
    const par_expr *e = call->expr;
    call->isa = plan->isa;
    if (!par_plan_nest(plan, call)) plan_arguments(plan, call, indexed);
    call->spare = par_reserve_room(plan, 3 * (size_t)e->children * sizeof(int64_t), alignof(int64_t));
    plan->may_loop |= !par_is_straight(e->function);
    if (plan->function_count < PAR_PLAN_FUNCTIONS) plan->functions[plan->function_count++] = e->function;
}

PAR_INLINE_ par_loop *run_loops(const par_term *call, const par_vector_loops *loops, size_t count, void *out,
                                void *const *args) {
    return par_run_loops(call->expr->function, loops, call->isa, call->walks, count, out, args);
}

void par_call_on_rows(const par_term *call, const par_vector_loops *loops, const par_arguments *args, int64_t width,
                      int64_t height, char *out, int64_t out_pitch) {
    void **row = args->row;
    const int64_t *pitch = args->pitch;
    int moving = call->expr->children;
    while (moving > 1 && !pitch[moving - 1]) moving--;
    /* The rows are alike, so a loop that did all of the first does the others. */
    par_loop *only = run_loops(call, loops, (size_t)width, out, row);
    while (--height) {
        out += out_pitch;
        row[0] = par_moved(row[0], pitch[0]);
        for (int k = 1; k < moving; k++) row[k] = par_moved(row[k], pitch[k]);
        if (only)
            only(0, (size_t)width, out, row, call->walks);
        else
            run_loops(call, loops, (size_t)width, out, row);
    }
}

static void write_back(const par_term *call, const par_worker *w, const par_batch *batch, void *const *args) {
    for (int k = 0; k < call->expr->children; k++) {
        const par_expr *address = call->expr->child[k];
        if (address->kind != PAR_ADDRESS || !address->writable) continue;
        const par_term *array = call->child[k];
        bool is_copy = !array->base && args[k] == par_strip(w, array->strip);
        if (is_copy) par_store_batch(array, w, batch, args[k]);
    }
}

const void *par_compute_call(const par_term *call, const par_worker *w, const par_batch *batch, void *out) {
    if (call->way == PAR_AS_NEST && par_compute_nest(call, w, batch, out)) return out;
    void **args = par_arguments_of(call, w).batch;
    for (int k = 0; k < call->expr->children; k++) {
        args[k] = (void *)par_evaluate(call->child[k], w, batch, NULL);
        if (call->exclusive && args[k] == out) out = par_strip(w, call->strip);
    }
    if (call->way == PAR_AROUND_ROWS)
        par_compute_around_call(call, w, batch, out);
    else
        run_loops(call, call->loops, batch->count, out, args);
    if (call->writes_back) write_back(call, w, batch, args);
    return out;
}

void **par_bound_arguments(const par_term *op, const par_worker *w) {
    if (op->expr->kind != PAR_CALL) return NULL;
    void **args = par_arguments_of(op, w).batch;
    for (int k = 2; k < op->expr->children; k++)
        args[k] = (void *)par_evaluate(op->child[k], w, &(par_batch){.count = 1}, NULL);
    return args;
}

static void join_by_call(const par_term *op, const par_worker *w, void *result, const void *left, const void *right) {
    void **args = par_bound_arguments(op, w);
    args[0] = (void *)left;
    args[1] = (void *)right;
    op->expr->function->once(par_strip(w, op->strip), args);
    memcpy(result, par_strip(w, op->strip), op->size);
}

void par_join(const par_term *op, const par_worker *w, void *result, const void *left, const void *right) {
    if (op->expr->kind == PAR_OPERATOR)
        op->kernel(1, result, left, right);
    else if (op->expr->kind == PAR_LET)
        memmove(result, par_evaluate_pairs(op, w, 1, left, right, NULL), op->size);
    else
        join_by_call(op, w, result, left, right);
}
