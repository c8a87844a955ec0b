#include "backend_serial/plan.h"

#define KERNELS(plan, name) PAR_ISA_AT(name, (plan)->isa)

void par_plan_init(par_cpu_plan *plan, par_call *call) {
    memset(plan, 0, offsetof(par_cpu_plan, free));
    plan->call = call;
    plan->isa = par_isa();
    plan->move = KERNELS(plan, par_move_kernels);
    plan->free = plan->first_page;
    plan->free_end = plan->first_page + sizeof plan->first_page;
}

static void *allocate(par_cpu_plan *plan, size_t bytes) {
    if (bytes > (size_t)(plan->free_end - plan->free)) {
        size_t page = bytes > PAR_PLAN_PAGE ? bytes : PAR_PLAN_PAGE;
        char *memory = plan->failed ? NULL : par_scratch(plan->call, PAR_HOST, page);
        plan->failed = !memory;
        if (!memory) return NULL;
        plan->free = memory;
        plan->free_end = memory + page;
    }
    plan->free += bytes;
    return plan->free - bytes;
}

const par_number_kernels *par_kernels_of(const par_cpu_plan *plan, par_type type) {
    return KERNELS(plan, par_arithmetic_kernels)->of[type.id];
}

static const par_number_kernels *kernels_for_children(const par_cpu_plan *plan, const par_expr *e) {
    bool mixed = e->children == 2 && e->child[0]->type.id != e->child[1]->type.id;
    return mixed ? &KERNELS(plan, par_arithmetic_kernels)->mixed : par_kernels_of(plan, e->child[0]->type);
}

static void note_array(par_cpu_plan *plan, const par_expr *array) {
    const par_layout *l = &array->layout;
    bool runs = l->step == array->type.size;
    plan->cost += array->type.size * PAR_COST_BYTE + (runs ? 0 : PAR_COST_SCALAR);
    if (runs && l->width >= PAR_WIDE_ROW && !plan->rows) plan->rows = l;
}

void par_plan_output(par_cpu_plan *plan, const par_expr *array) {
    if (array) note_array(plan, array);
}

static const par_expr *pointee(const par_expr *e) { return e->kind == PAR_ADDRESS ? e->child[0] : e; }

/* Takes vector loops that fit the arguments, if there are any. A constant fits both ways, since it can be repeated. */
static void choose_loop(par_cpu_plan *plan, par_step *step) {
    const par_expr *e = step->expr;
    par_definition *function = e->function;
    uint64_t walking = 0, standing = 0;
    bool in_order = false;
    for (int k = 0; k < e->children; k++) {
        const par_expr *c = pointee(e->child[k]);
        bool row = plan->stencil && c->kind == PAR_OPERAND && c->operand == 1;
        if (c->kind == PAR_TABLE || row || (c->kind == PAR_CONSTANT && c->type.size > PAR_REPEATED_BYTES))
            standing |= (uint64_t)1 << k;
        else if (c->kind != PAR_CONSTANT)
            walking |= (uint64_t)1 << k;
        in_order |= c->kind == PAR_TABLE && c->writable;
        step->writes_back |= e->child[k]->kind == PAR_ADDRESS && e->child[k]->writable && !par_is_dense(c);
    }
    step->loop = function->loop;
    step->walks = walking;
    for (int v = 0; v < 2 && !in_order; v++) {
        const par_vector_loops *loops = &function->vector[v];
        if ((walking & ~loops->walks) || (standing & loops->walks)) continue;
        for (int isa = 0; isa <= plan->isa; isa++) {
            if (!loops->by_isa[isa]) continue;
            step->loop = loops->by_isa[isa];
            step->walks = loops->walks;
            step->exclusive = function->source.flags & PAR_DEFINED_RESTRICT_;
        }
    }
    step->spare = par_reserve(&plan->room, (size_t)(e->children + 1) * sizeof(void *), alignof(void *));
    if (plan->function_count < PAR_PLAN_FUNCTIONS) plan->functions[plan->function_count++] = function;
}

/* Everything about a step but its children. */
static void prepare(par_cpu_plan *plan, par_step *step, bool indexed) {
    const par_expr *e = step->expr;
    switch (e->kind) {
    case PAR_TABLE:
    case PAR_OPERAND: return;
    case PAR_CONSTANT:
        if (step->stands) return;
        step->next_constant = plan->constants;
        plan->constants = step;
        break;
    case PAR_ARRAY:
        note_array(plan, e);
        if (indexed) break;
        if (par_is_dense(e)) step->dense = e->layout.base;
        if (step->dense) return;
        break;
    case PAR_CONVERT:
        step->kernel = KERNELS(plan, par_conversion_kernels)->from_to[e->child[0]->type.id][e->type.id];
        break;
    case PAR_OPERATOR:
        step->kernel = kernels_for_children(plan, e)->apply[e->op];
        if (e->op == PAR_OP_DIVIDES_ || e->op == PAR_OP_SQRT_) plan->cost += PAR_COST_SCALAR;
        break;
    case PAR_COMPARE: step->compare = kernels_for_children(plan, e)->compare; break;
    case PAR_CALL: choose_loop(plan, step); break;
    case PAR_SEARCH:
    case PAR_AT:
        plan->cost += 2 * PAR_COST_SCALAR * (e->kind == PAR_AT ? 1 : 64 - __builtin_clzll((uint64_t)e->length | 1));
        /* fall through */
    case PAR_PREVIOUS: step->spare = par_plan_lane(plan, par_number(PAR_I64)); break;
    default: break;
    }
    if (e->kind == PAR_AT || e->kind == PAR_PREVIOUS) return;
    step->lane = par_plan_lane(plan, e->type);
    if (e->kind != PAR_ARRAY && e->kind != PAR_CONSTANT) plan->cost += e->type.size * PAR_COST_BYTE / 2;
}

/* An `indexed` step may be asked for a list of elements. An address needs no step: values are passed by address. */
static par_step *add(par_cpu_plan *plan, const par_expr *e, bool indexed, bool stands) {
    e = pointee(e);
    par_step *step = allocate(plan, sizeof *step + (size_t)e->children * sizeof(par_step *));
    if (!step) return NULL;
    *step = (par_step){.expr = e, .size = e->type.size, .stands = stands};
    prepare(plan, step, indexed);
    bool picks = e->kind == PAR_PREVIOUS || e->kind == PAR_AT || e->kind == PAR_SEARCH;
    for (int k = 0; k < e->children; k++)
        step->child[k] =
            add(plan, e->child[k], indexed || (picks && k == 0), e->kind == PAR_CALL && !(step->walks >> k & 1));
    return step;
}

const par_step *par_plan_add(par_cpu_plan *plan, const par_expr *e) { return e ? add(plan, e, false, false) : NULL; }

void par_plan_blocks(par_cpu_plan *plan, int64_t count) {
    int64_t lanes = par_ceil_power((int64_t)plan->lanes.bytes), shift = __builtin_ctzll((uint64_t)lanes);
    int64_t block = par_max64(PAR_BLOCK_BYTES >> shift, par_min64(PAR_SHORT_BLOCK, PAR_LARGE_BLOCK_BYTES >> shift));
    plan->block = (size_t)par_max64(1, par_min64(par_min64(block, PAR_LONG_BLOCK), par_ceil_power(count)));
}

static size_t padded(par_extent extent, size_t times) {
    return extent.bytes * times + (extent.align > PAR_LINE ? extent.align : PAR_LINE);
}

size_t par_worker_bytes(const par_cpu_plan *plan) {
    return padded(plan->state, 1) + padded(plan->room, 1) + padded(plan->lanes, plan->block);
}

static char *aligned(char *memory, par_extent extent) {
    return memory + (-(uintptr_t)memory & ((extent.align > PAR_LINE ? extent.align : PAR_LINE) - 1));
}

void par_worker_init(par_worker *w, const par_cpu_plan *plan, char *memory) {
    w->move = plan->move;
    w->block = plan->block;
    w->state = aligned(memory, plan->state);
    w->room = aligned(w->state + plan->state.bytes, plan->room);
    w->lanes = aligned(w->room + plan->room.bytes, plan->lanes);
    if (plan->state.bytes) memset(w->state, 0, plan->state.bytes);
    for (const par_step *c = plan->constants; c; c = c->next_constant)
        w->move->fill(w->block, c->size, par_lane(w, c->lane), c->expr->value);
}

par_status par_plan_finish(par_cpu_plan *plan, par_worker *w) {
    char *memory = allocate(plan, par_worker_bytes(plan));
    if (plan->failed) return PAR_ERROR_MEMORY;
    if (!plan->call->rehearsal) par_worker_init(w, plan, memory);
    return PAR_OK;
}
