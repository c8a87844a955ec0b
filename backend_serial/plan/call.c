/* Calls of a user's function: which of its loops suits the arguments, and running it. */
#include "backend_serial/plan/calls.h"
#include "core/registry.h"

/* Bit k stands for parameter k. The constants may do either, since they can be repeated. */
typedef struct {
    uint64_t walking, standing, constant;
    bool in_order;
} demands;

const par_vector_loops *par_tagged_loops_of(const par_definition *function, uint64_t kind) {
    for (const par_tagged_loops *t = par_list_of(function); t && t->kind; t++)
        if (t->kind == kind && t->vector.by_isa[PAR_ISA_BASE_]) return &t->vector;
    return NULL;
}

static bool suits(const par_vector_loops *loops, demands d) {
    return loops && loops->by_isa[PAR_ISA_BASE_] && !(d.walking & ~loops->walks) && !(d.standing & loops->walks);
}

static const par_vector_loops *choose_loops(const par_definition *function, demands d) {
    if (d.in_order) return NULL;
    if (suits(&function->vector[1], d)) return &function->vector[1];
    const par_vector_loops *around = par_tagged_loops_of(function, PAR_LOOPS_AROUND_);
    return suits(around, d) ? around : suits(&function->vector[0], d) ? &function->vector[0] : NULL;
}

static void plan_arguments(par_cpu_plan *plan, par_term *call, bool indexed) {
    const par_expr *e = call->expr;
    demands d = {0};
    bool looks_around = false;
    for (int k = 0; k < e->children; k++) {
        const par_expr *c = e->child[k];
        if (c->kind == PAR_ADDRESS) { /* it needs no term, since values too are passed by address */
            call->writes_back |= c->writable;
            c = c->child[0];
        }
        call->child[k] = par_new_term(plan, c, indexed);
        if (!call->child[k]) return;
        uint64_t bit = (uint64_t)1 << k;
        looks_around |= c->kind == PAR_AROUND;
        if (c->kind == PAR_CONSTANT && c->type.size <= PAR_REPEATED_BYTES)
            d.constant |= bit;
        else if (c->kind == PAR_CONSTANT || c->kind == PAR_TABLE || c->kind == PAR_NEIGHBOUR_STEP)
            d.standing |= bit, d.in_order |= c->writable;
        else
            d.walking |= bit;
    }
    d.in_order |= par_needs_scalar_math(plan, e->function);
    call->loops = choose_loops(e->function, d);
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
    if (plan->function_count < PAR_PLAN_FUNCTIONS) plan->functions[plan->function_count++] = e->function;
}

/* Each loop leaves what does not fill its vectors to the next. Returns the one that did everything, if any. */
PAR_INLINE_ par_loop *run_loops(const par_term *call, const par_vector_loops *loops, size_t count, void *out,
                                void *const *args) {
    size_t done = 0;
    for (int isa = loops ? call->isa : -1; isa >= 0; isa--) {
        par_loop *loop = loops->by_isa[isa];
        size_t first = done;
        if (loop) done = loop(first, count, out, args, call->walks);
        if (done == count) return first ? NULL : loop;
    }
    call->expr->function->loop(done, count, out, args, call->walks);
    return done ? NULL : call->expr->function->loop;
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
