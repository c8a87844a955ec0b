#include "backend_serial/plan/plan.h"

#define KERNELS(plan, name) PAR_ISA_AT(name, (plan)->isa)

void par_cpu_plan_init(par_cpu_plan *plan, par_call *call) {
    plan->call = call;
    plan->failed = plan->stencil = false;
    plan->strips = plan->room = plan->state = 0;
    plan->constants = NULL;
    plan->rows = NULL;
    plan->cost = plan->function_count = plan->input_count = 0;
    plan->align = PAR_LINE;
    plan->isa = par_isa();
    plan->move = KERNELS(plan, par_move_kernels);
}

static inline par_term *allocate_term(par_cpu_plan *plan, const par_expr *e) {
    size_t bytes = sizeof(par_term) + (size_t)e->children * sizeof(par_term *);
    par_term *term = par_call_memory(plan->call, bytes, alignof(par_term));
    if (term)
        *term = (par_term){.expr = e, .size = e->type.size};
    else
        plan->failed = true;
    return term;
}

const par_number_kernels *par_kernels_of(const par_cpu_plan *plan, par_type type) {
    return KERNELS(plan, par_arithmetic_kernels)->of[type.id];
}

static const par_number_kernels *kernels_for_children(const par_cpu_plan *plan, const par_expr *e) {
    bool mixed = e->children == 2 && e->child[0]->type.id != e->child[1]->type.id;
    return mixed ? &KERNELS(plan, par_arithmetic_kernels)->mixed : par_kernels_of(plan, e->child[0]->type);
}

static inline void note_array(par_cpu_plan *plan, const par_expr *array) {
    const par_layout *l = &array->layout;
    bool runs = l->step == array->type.size;
    plan->cost += array->type.size * PAR_COST_BYTE + (runs ? 0 : PAR_COST_SCALAR);
    if (runs && l->width >= PAR_WIDE_ROW && !plan->rows) plan->rows = l;
}

static void repeat_constant(par_cpu_plan *plan, par_term *term) {
    term->base = NULL;
    term->strip = par_reserve_strip(plan, term->expr->type);
    term->next_constant = plan->constants;
    plan->constants = term;
}

static void plan_children(par_cpu_plan *plan, par_term *term, bool indexed);
static void plan_call(par_cpu_plan *plan, par_term *term, bool indexed);

/* An `indexed` term may be asked for a list of elements. A constant is left as its one value. */
PAR_INLINE_ par_term *new_term(par_cpu_plan *plan, const par_expr *e, bool indexed) {
    par_term *term = allocate_term(plan, e);
    if (!term) return NULL;
    if (e->kind == PAR_ARRAY && !indexed && e->layout.step == e->type.size && plan->input_count < PAR_PLAN_INPUTS)
        plan->inputs[plan->input_count++] = &e->layout;
    if (!indexed && par_is_dense(e)) {
        term->base = (const void *const *)&e->layout.base;
        term->stride = term->size;
        plan->cost += e->type.size * PAR_COST_BYTE;
    } else if (e->kind == PAR_ARRAY) {
        note_array(plan, e);
        term->strip = par_reserve_strip(plan, e->type);
    } else if (e->kind == PAR_CONSTANT) {
        term->base = &e->value;
    } else if (e->kind == PAR_TABLE) {
        term->base = (const void *const *)&e->layout.base;
    } else if (e->kind != PAR_OPERAND) {
        (e->kind == PAR_CALL ? plan_call : plan_children)(plan, term, indexed);
    }
    return term;
}

static par_term *add(par_cpu_plan *plan, const par_expr *e, bool indexed) {
    par_term *term = new_term(plan, e, indexed);
    if (term && e->kind == PAR_CONSTANT) repeat_constant(plan, term);
    return term;
}

const par_term *par_add_term(par_cpu_plan *plan, const par_expr *e) { return e ? add(plan, e, false) : NULL; }

static par_term *add_output(par_cpu_plan *plan, const par_expr *out, bool streaming, bool indexed) {
    par_term *term = allocate_term(plan, out);
    if (!term) return NULL;
    if (out->kind == PAR_ARRAY) {
        term->streaming = streaming;
        note_array(plan, out);
        return term;
    }
    term->child[0] = add_output(plan, out->child[0], false, true);
    term->child[1] = add(plan, out->child[1], indexed);
    if (indexed) term->spare = par_reserve_strip(plan, par_number(PAR_I64));
    if (indexed) term->strip = par_reserve_strip(plan, par_number(PAR_I64));
    plan->cost += 2 * PAR_COST_SCALAR;
    return term;
}

const par_term *par_add_output(par_cpu_plan *plan, const par_expr *out, bool streaming) {
    return out ? add_output(plan, out, streaming, false) : NULL;
}

static void plan_result(par_cpu_plan *plan, par_term *term) {
    term->strip = par_reserve_strip(plan, term->expr->type);
    plan->cost += (int64_t)term->size * PAR_COST_BYTE / 2;
}

/* Bit k stands for parameter k. The constants may do either, since they can be repeated. */
typedef struct {
    uint64_t walking, standing, constant;
    bool in_order;
} demands;

static void choose_loops(par_cpu_plan *plan, par_term *term, demands d) {
    const par_definition *function = term->expr->function;
    term->isa = -1;
    term->walks = d.walking;
    for (int v = 1; v >= 0 && !d.in_order; v--) {
        const par_vector_loops *loops = &function->vector[v];
        if (!loops->by_isa[PAR_ISA_BASE_] || (d.walking & ~loops->walks) || (d.standing & loops->walks)) continue;
        term->loops = loops;
        term->isa = plan->isa;
        term->walks = loops->walks;
        term->exclusive = function->source.flags & PAR_DEFINED_RESTRICT_;
        break;
    }
    for (uint64_t rest = d.constant & term->walks; rest; rest &= rest - 1)
        repeat_constant(plan, term->child[__builtin_ctzll(rest)]);
}

static void plan_call(par_cpu_plan *plan, par_term *term, bool indexed) {
    const par_expr *e = term->expr;
    demands d = {0};
    for (int k = 0; k < e->children; k++) {
        const par_expr *c = e->child[k];
        if (c->kind == PAR_ADDRESS) { /* it needs no term, since values too are passed by address */
            term->writes_back |= c->writable;
            c = c->child[0];
        }
        term->child[k] = new_term(plan, c, indexed);
        if (!term->child[k]) return;
        uint64_t bit = (uint64_t)1 << k;
        if (c->kind == PAR_CONSTANT && c->type.size <= PAR_REPEATED_BYTES)
            d.constant |= bit;
        else if (c->kind == PAR_CONSTANT || c->kind == PAR_TABLE ||
                 (c->kind == PAR_OPERAND && c->operand && plan->stencil))
            d.standing |= bit, d.in_order |= c->writable;
        else
            d.walking |= bit;
    }
    choose_loops(plan, term, d);
    plan_result(plan, term);
    term->spare = par_reserve_room(plan, (size_t)e->children * sizeof(void *), alignof(void *));
    if (plan->function_count < PAR_PLAN_FUNCTIONS) plan->functions[plan->function_count++] = e->function;
}

static void plan_children(par_cpu_plan *plan, par_term *term, bool indexed) {
    const par_expr *e = term->expr;
    bool picks = par_kinds[e->kind].indexes_first || par_kinds[e->kind].shifts_first;
    for (int k = 0; k < e->children; k++) term->child[k] = add(plan, e->child[k], indexed || (picks && k == 0));
    if (picks) term->spare = par_reserve_strip(plan, par_number(PAR_I64));
    switch (e->kind) {
    case PAR_PREVIOUS: return;
    case PAR_AT: plan->cost += 2 * PAR_COST_SCALAR; return;
    case PAR_SEARCH: plan->cost += 2 * PAR_COST_SCALAR * (64 - __builtin_clzll((uint64_t)e->length | 1)); break;
    case PAR_CONVERT:
        term->kernel = KERNELS(plan, par_conversion_kernels)->from_to[e->child[0]->type.id][e->type.id];
        break;
    case PAR_OPERATOR:
        term->kernel = kernels_for_children(plan, e)->apply[e->op];
        if (par_operators[e->op].slow) plan->cost += PAR_COST_SCALAR;
        break;
    case PAR_COMPARE: term->compare = kernels_for_children(plan, e)->compare; break;
    default: break;
    }
    plan_result(plan, term);
}

void par_choose_block(par_cpu_plan *plan, int64_t count) {
    plan->block = (size_t)par_ceil_power(par_min64(count, PAR_LONG_BLOCK));
    while (plan->block > 1 &&
           plan->block * plan->strips > (plan->block > PAR_SHORT_BLOCK ? PAR_BLOCK_BYTES : PAR_LARGE_BLOCK_BYTES))
        plan->block /= 2;
}

size_t par_worker_bytes(const par_cpu_plan *plan) {
    return plan->state + plan->room + plan->strips * plan->block + 3 * plan->align;
}

static char *aligned(const par_cpu_plan *plan, char *memory) {
    return memory + (-(uintptr_t)memory & (plan->align - 1));
}

void par_worker_init(par_worker *w, const par_cpu_plan *plan, char *memory) {
    w->move = plan->move;
    w->block = plan->block;
    w->state = aligned(plan, memory);
    w->room = aligned(plan, w->state + plan->state);
    w->strips = aligned(plan, w->room + plan->room);
    if (plan->state) memset(w->state, 0, plan->state);
    for (const par_term *c = plan->constants; c; c = c->next_constant)
        w->move->fill(w->block, c->size, par_strip(w, c->strip), c->expr->value);
}
