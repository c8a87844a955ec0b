#include "backend_serial/plan/calls.h"
#include "backend_serial/plan/parts.h"
#include "backend_serial/plan/segment.h"

#include <stdlib.h>

#define KERNELS(plan, name) PAR_ISA_AT(name, (plan)->isa)

void par_cpu_plan_init(par_cpu_plan *plan, par_call *call, const par_range *range) {
    plan->call = call;
    plan->failed = plan->may_vary = plan->stops_at_rows = plan->reads_far = plan->may_loop = false;
    plan->range = range;
    plan->windows = NULL;
    plan->strips = plan->idle_strips = plan->room = plan->state = 0;
    plan->constants = NULL;
    plan->rows = NULL;
    plan->cost = plan->function_count = plan->input_count = 0;
    plan->align = PAR_LINE;
    plan->isa = par_isa();
    plan->move = KERNELS(plan, par_move_kernels);
}

static inline par_term *allocate_term(par_cpu_plan *plan, const par_expr *e) {
    size_t bytes = sizeof(par_term) + (size_t)e->children * sizeof(par_term *);
    par_term *term = par_plan_memory(plan, bytes, alignof(par_term));
    if (term) *term = (par_term){.expr = e, .size = e->type.size};
    return term;
}

const par_number_kernels *par_kernels_of(const par_cpu_plan *plan, par_type type) {
    return KERNELS(plan, par_arithmetic_kernels)->of[type.id];
}

par_apply_kernel *par_conversion_of(const par_cpu_plan *plan, par_type from, par_type to) {
    return KERNELS(plan, par_conversion_kernels)->from_to[from.id][to.id];
}

static const par_number_kernels *kernels_for_children(const par_cpu_plan *plan, const par_expr *e) {
    bool mixed = e->children == 2 && e->child[0]->type.id != e->child[1]->type.id;
    return mixed ? &KERNELS(plan, par_arithmetic_kernels)->mixed : par_kernels_of(plan, e->child[0]->type);
}

static inline void note_array(par_cpu_plan *plan, const par_expr *array) {
    const par_layout *l = &array->layout;
    bool runs = l->step == array->type.size;
    plan->cost += array->type.size * PAR_COST_BYTE + (runs || !l->step ? 0 : PAR_COST_SCALAR);
    if (!runs || l->width < PAR_VECTOR_ROW || plan->stops_at_rows) return;
    plan->stops_at_rows = l->width * l->step >= PAR_WIDE_ROW_BYTES;
    if (!plan->rows || plan->stops_at_rows) plan->rows = l;
}

void par_repeat_constant(par_cpu_plan *plan, par_term *term) {
    term->base = NULL;
    term->strip = par_reserve_strip(plan, term->expr->type);
    term->next = plan->constants;
    plan->constants = term;
}

static void plan_children(par_cpu_plan *plan, par_term *term, bool indexed);

static void plan_result(par_cpu_plan *plan, par_term *term) {
    term->strip = par_reserve_strip(plan, term->expr->type);
    plan->cost += (int64_t)term->size * PAR_COST_BYTE / 2;
}

/* Fields of the same records count once. */
static void note_input(par_cpu_plan *plan, const par_expr *array) {
    const par_layout *l = &array->layout;
    const int64_t step = llabs(l->step);
    if (step < array->type.size || (step > array->type.size && step > PAR_LINE)) return;
    for (int k = 0; k < plan->input_count; k++)
        if ((uintptr_t)l->base - (uintptr_t)plan->inputs[k]->base + PAR_LINE < 2 * PAR_LINE) return;
    if (plan->input_count < PAR_PLAN_INPUTS) plan->inputs[plan->input_count++] = l;
}

par_term *par_new_term(par_cpu_plan *plan, const par_expr *e, bool indexed) {
    par_term *term = allocate_term(plan, e);
    if (!term) return NULL;
    if (e->kind == PAR_ARRAY && !indexed) note_input(plan, e);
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
    } else if (e->kind == PAR_CALL) {
        par_plan_call(plan, term, indexed);
        plan_result(plan, term);
    } else if (e->kind == PAR_AROUND) {
        par_plan_around(plan, term);
    } else if (e->kind == PAR_NEIGHBOUR_STEP) {
        par_plan_neighbour_step(plan, term);
    } else if (e->kind != PAR_OPERAND) {
        plan_children(plan, term, indexed);
    }
    return term;
}

static par_term *add(par_cpu_plan *plan, const par_expr *e, bool indexed) {
    par_term *term = par_new_term(plan, e, indexed);
    if (term && term->expr->kind == PAR_CONSTANT) par_repeat_constant(plan, term);
    return term;
}

par_term *par_add_indexed_term(par_cpu_plan *plan, const par_expr *e) { return add(plan, e, true); }
const par_term *par_add_term(par_cpu_plan *plan, const par_expr *e) { return e ? add(plan, e, false) : NULL; }

const par_term *par_add_final_term(par_cpu_plan *plan, const par_expr *e) {
    plan->may_vary = !par_is_integer(e->type) && e->type.id != PAR_BOOL;
    const par_term *term = add(plan, e, false);
    plan->may_vary = false;
    return term;
}

static par_term *add_output(par_cpu_plan *plan, const par_expr *out, bool streaming, bool indexed) {
    par_term *term = allocate_term(plan, out);
    if (!term) return NULL;
    if (out->kind == PAR_ARRAY) {
        term->streaming = streaming;
        note_array(plan, out);
        return term;
    }
    if (out->kind != PAR_AT) {
        for (int k = 0; k < out->children; k++)
            term->child[k] = k < par_output_children(out) ? add_output(plan, out->child[k], streaming, indexed)
                                                          : add(plan, out->child[k], false);
        if (out->kind == PAR_ZIP) par_plan_zip_output(plan, term);
        term->streaming = streaming;
        plan->cost += out->children * PAR_COST_SCALAR;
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

static void plan_children(par_cpu_plan *plan, par_term *term, bool indexed) {
    const par_expr *e = term->expr;
    bool picks = par_kinds[e->kind].indexes_first || par_kinds[e->kind].shifts_first;
    for (int k = 0; k < e->children; k++) term->child[k] = add(plan, e->child[k], indexed || (picks && k == 0));
    if (picks && e->kind != PAR_SEGMENT) term->spare = par_reserve_strip(plan, par_number(PAR_I64));
    switch (e->kind) {
    case PAR_PREVIOUS: return;
    case PAR_AT: plan->cost += 2 * PAR_COST_SCALAR; return;
    case PAR_SEARCH: plan->cost += 2 * PAR_COST_SCALAR * par_bit_width((uint64_t)e->length | 1); break;
    case PAR_SEGMENT: par_plan_segment(plan, term); break;
    case PAR_CONVERT: term->kernel = par_conversion_of(plan, e->child[0]->type, e->type); break;
    case PAR_OPERATOR:
        term->kernel = kernels_for_children(plan, e)->apply[e->op];
        if (par_operators[e->op].slow) plan->cost += PAR_COST_SCALAR;
        break;
    case PAR_COMPARE: term->compare = kernels_for_children(plan, e)->compare; break;
    case PAR_ZIP:
    case PAR_PART:
    case PAR_LET: par_plan_parts(plan, term); break;
    default: break;
    }
    plan_result(plan, term);
}

void par_choose_block(par_cpu_plan *plan, int64_t count) {
    size_t bytes = plan->strips - plan->idle_strips;
    plan->block = (size_t)par_ceil_power(par_min64(count, PAR_LONG_BLOCK));
    while (plan->block > 1 &&
           (plan->block * bytes > (plan->block > PAR_SHORT_BLOCK ? PAR_BLOCK_BYTES : PAR_LARGE_BLOCK_BYTES) ||
            plan->block * plan->idle_strips > PAR_IDLE_STRIP_BYTES))
        plan->block /= 2;
    if (plan->windows) par_plan_windows(plan);
}

void par_choose_prefetched_block(par_cpu_plan *plan, int64_t count) {
    int64_t bytes = 0;
    for (int k = 0; k < plan->input_count; k++) bytes += llabs(plan->inputs[k]->step);
    plan->reads_far = !plan->windows && !plan->rows && bytes && count >= PAR_FAR_INPUT_BYTES / bytes;
    if (plan->reads_far) count = par_max64(par_floor_power(PAR_FAR_BLOCK_BYTES / bytes), PAR_SHORTEST_FAR_BLOCK);
    par_choose_block(plan, count);
}

void par_choose_patch_block(par_cpu_plan *plan, int64_t count) {
    int64_t fitting = par_floor_power(PAR_PATCH_BYTES / (int64_t)(plan->strips ? plan->strips : 1));
    plan->block = (size_t)par_min64(par_ceil_power(count), fitting);
}

void par_prefetch_pages(const par_cpu_plan *plan, int64_t first) {
    enum { PAGE = 4096 };
    for (int k = 0; k < plan->input_count; k++) {
        const par_layout *input = plan->inputs[k];
        const int64_t bytes = (int64_t)plan->block * input->step;
        uintptr_t at = (uintptr_t)par_moved(par_address_of(input, first), par_min64(bytes, 0));
        const uintptr_t end = at + (uintptr_t)llabs(bytes);
        for (; plan->reads_far && at < end; at += PAR_LINE) __builtin_prefetch((void *)at);
        for (; at < end; at += PAGE - at % PAGE)
            for (uintptr_t line = at; line < at + PAR_PREFETCH_BYTES; line += PAR_LINE)
                __builtin_prefetch((void *)line, 0, 2);
    }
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
    for (const par_term *c = plan->constants; c; c = c->next)
        w->move->fill(w->block, c->size, par_strip(w, c->strip), c->expr->value);
}
