#include "backend_serial/plan/plan.h"

#define KERNELS(plan, name) PAR_ISA_AT(name, (plan)->isa)

void par_plan_init(par_cpu_plan *plan, par_call *call) {
    plan->call = call;
    plan->failed = plan->stencil = false;
    plan->lanes = plan->room = plan->state = 0;
    plan->constants = NULL;
    plan->rows = NULL;
    plan->cost = plan->function_count = plan->input_count = 0;
    plan->align = PAR_LINE;
    plan->isa = par_isa();
    plan->move = KERNELS(plan, par_move_kernels);
    plan->free = plan->first_page;
    plan->free_end = plan->first_page + sizeof plan->first_page;
}

static bool add_page(par_cpu_plan *plan, size_t least) {
    size_t bytes = least > PAR_PLAN_PAGE ? least : PAR_PLAN_PAGE;
    char *memory = plan->failed ? NULL : par_scratch(plan->call, PAR_HOST, bytes);
    plan->failed = !memory;
    if (!memory) return false;
    plan->free = memory;
    plan->free_end = memory + bytes;
    return true;
}

static inline void *allocate(par_cpu_plan *plan, size_t bytes) {
    if (bytes > (size_t)(plan->free_end - plan->free) && !add_page(plan, bytes)) return NULL;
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

static inline void note_array(par_cpu_plan *plan, const par_expr *array) {
    const par_layout *l = &array->layout;
    bool runs = l->step == array->type.size;
    plan->cost += array->type.size * PAR_COST_BYTE + (runs ? 0 : PAR_COST_SCALAR);
    if (runs && l->width >= PAR_WIDE_ROW && !plan->rows) plan->rows = l;
}

void par_plan_output(par_cpu_plan *plan, const par_expr *array) {
    if (array) note_array(plan, array);
}

static void repeat_constant(par_cpu_plan *plan, par_step *step) {
    step->base = NULL;
    step->lane = par_plan_lane(plan, step->expr->type);
    step->next_constant = plan->constants;
    plan->constants = step;
}

static void plan_children(par_cpu_plan *plan, par_step *step, bool indexed);
static void plan_call(par_cpu_plan *plan, par_step *step, bool indexed);

/* An `indexed` step may be asked for a list of elements. A constant is left as its one value. */
PAR_INLINE_ par_step *new_step(par_cpu_plan *plan, const par_expr *e, bool indexed) {
    par_step *step = allocate(plan, sizeof *step + (size_t)e->children * sizeof(par_step *));
    if (!step) return NULL;
    *step = (par_step){.expr = e, .size = e->type.size};
    if (e->kind == PAR_ARRAY && !indexed && e->layout.step == e->type.size && plan->input_count < PAR_PLAN_INPUTS)
        plan->inputs[plan->input_count++] = &e->layout;
    if (!indexed && par_is_dense(e) && e->layout.base) {
        step->base = e->layout.base;
        step->stride = step->size;
        plan->cost += e->type.size * PAR_COST_BYTE;
    } else if (e->kind == PAR_ARRAY) {
        note_array(plan, e);
        step->lane = par_plan_lane(plan, e->type);
    } else if (e->kind == PAR_CONSTANT) {
        step->base = e->value;
    } else if (e->kind == PAR_TABLE) {
        step->base = e->layout.base;
    } else if (e->kind != PAR_OPERAND) {
        (e->kind == PAR_CALL ? plan_call : plan_children)(plan, step, indexed);
    }
    return step;
}

static par_step *add(par_cpu_plan *plan, const par_expr *e, bool indexed) {
    par_step *step = new_step(plan, e, indexed);
    if (step && e->kind == PAR_CONSTANT) repeat_constant(plan, step);
    return step;
}

const par_step *par_plan_add(par_cpu_plan *plan, const par_expr *e) { return e ? add(plan, e, false) : NULL; }

static void plan_result(par_cpu_plan *plan, par_step *step) {
    step->lane = par_plan_lane(plan, step->expr->type);
    plan->cost += (int64_t)step->size * PAR_COST_BYTE / 2;
}

/* Bit k stands for parameter k. The constants may do either, since they can be repeated. */
typedef struct {
    uint64_t walking, standing, constant;
    bool in_order;
} demands;

static void choose_loops(par_cpu_plan *plan, par_step *step, demands d) {
    const par_definition *function = step->expr->function;
    step->isa = -1;
    step->walks = d.walking;
    for (int v = 1; v >= 0 && !d.in_order; v--) {
        const par_vector_loops *loops = &function->vector[v];
        if (!loops->by_isa[PAR_ISA_BASE_] || (d.walking & ~loops->walks) || (d.standing & loops->walks)) continue;
        step->loops = loops;
        step->isa = plan->isa;
        step->walks = loops->walks;
        step->exclusive = function->source.flags & PAR_DEFINED_RESTRICT_;
        break;
    }
    for (uint64_t rest = d.constant & step->walks; rest; rest &= rest - 1)
        repeat_constant(plan, step->child[__builtin_ctzll(rest)]);
}

static void plan_call(par_cpu_plan *plan, par_step *step, bool indexed) {
    const par_expr *e = step->expr;
    demands d = {0};
    for (int k = 0; k < e->children; k++) {
        const par_expr *c = e->child[k];
        if (c->kind == PAR_ADDRESS) { /* it needs no step, since values too are passed by address */
            step->writes_back |= c->writable;
            c = c->child[0];
        }
        step->child[k] = new_step(plan, c, indexed);
        if (!step->child[k]) return;
        uint64_t bit = (uint64_t)1 << k;
        if (c->kind == PAR_CONSTANT && c->type.size <= PAR_REPEATED_BYTES)
            d.constant |= bit;
        else if (c->kind == PAR_CONSTANT || c->kind == PAR_TABLE ||
                 (c->kind == PAR_OPERAND && c->operand && plan->stencil))
            d.standing |= bit, d.in_order |= c->writable;
        else
            d.walking |= bit;
    }
    choose_loops(plan, step, d);
    plan_result(plan, step);
    step->spare = par_plan_room(plan, (size_t)e->children * sizeof(void *), alignof(void *));
    if (plan->function_count < PAR_PLAN_FUNCTIONS) plan->functions[plan->function_count++] = e->function;
}

static void plan_children(par_cpu_plan *plan, par_step *step, bool indexed) {
    const par_expr *e = step->expr;
    bool picks = e->kind == PAR_PREVIOUS || e->kind == PAR_AT || e->kind == PAR_SEARCH; /* among its first child's */
    for (int k = 0; k < e->children; k++) step->child[k] = add(plan, e->child[k], indexed || (picks && k == 0));
    if (picks) step->spare = par_plan_lane(plan, par_number(PAR_I64));
    switch (e->kind) {
    case PAR_PREVIOUS: return;
    case PAR_AT: plan->cost += 2 * PAR_COST_SCALAR; return;
    case PAR_SEARCH: plan->cost += 2 * PAR_COST_SCALAR * (64 - __builtin_clzll((uint64_t)e->length | 1)); break;
    case PAR_CONVERT:
        step->kernel = KERNELS(plan, par_conversion_kernels)->from_to[e->child[0]->type.id][e->type.id];
        break;
    case PAR_OPERATOR:
        step->kernel = kernels_for_children(plan, e)->apply[e->op];
        if (e->op == PAR_OP_DIVIDES_ || e->op == PAR_OP_SQRT_) plan->cost += PAR_COST_SCALAR;
        break;
    case PAR_COMPARE: step->compare = kernels_for_children(plan, e)->compare; break;
    default: break;
    }
    plan_result(plan, step);
}

void par_plan_blocks(par_cpu_plan *plan, int64_t count) {
    plan->block = (size_t)par_ceil_power(par_min64(count, PAR_LONG_BLOCK));
    while (plan->block > 1 &&
           plan->block * plan->lanes > (plan->block > PAR_SHORT_BLOCK ? PAR_BLOCK_BYTES : PAR_LARGE_BLOCK_BYTES))
        plan->block /= 2;
}

size_t par_worker_bytes(const par_cpu_plan *plan) {
    return plan->state + plan->room + plan->lanes * plan->block + 3 * plan->align;
}

static char *aligned(const par_cpu_plan *plan, char *memory) {
    return memory + (-(uintptr_t)memory & (plan->align - 1));
}

void par_worker_init(par_worker *w, const par_cpu_plan *plan, char *memory) {
    w->move = plan->move;
    w->block = plan->block;
    w->state = aligned(plan, memory);
    w->room = aligned(plan, w->state + plan->state);
    w->lanes = aligned(plan, w->room + plan->room);
    if (plan->state) memset(w->state, 0, plan->state);
    for (const par_step *c = plan->constants; c; c = c->next_constant)
        w->move->fill(w->block, c->size, par_lane(w, c->lane), c->expr->value);
}

par_status par_plan_finish(par_cpu_plan *plan, par_worker *w) {
    char *memory = allocate(plan, par_worker_bytes(plan));
    if (plan->failed) return PAR_ERROR_MEMORY;
    if (!plan->call->rehearsal) par_worker_init(w, plan, memory);
    return PAR_OK;
}
