/* A call whose first argument counts up along each row while the others stand still, as in a loop nest.
 *
 * Its arguments are evaluated only at the start of each row, and the function's counting loop does the row. */
#include "backend_serial/plan/calls.h"

typedef struct par_nest {
    const par_vector_loops *loops;
    par_layout rows; /* of which only `width` and `skip` count */
} par_nest;

static const par_expr *unconverted(const par_expr *e) { return e->kind == PAR_CONVERT ? e->child[0] : e; }

static bool counts_up(const par_expr *e) {
    return e->kind == PAR_INDEX || (e->kind == PAR_COORDINATE && e->layout.step == 1);
}

static bool stands_in_a_row(const par_expr *e) {
    return e->kind == PAR_CONSTANT || e->kind == PAR_TABLE || (e->kind == PAR_COORDINATE && e->layout.step == 0);
}

/* Narrows `rows` so that none crosses a row of the coordinate. False if no even rows do that. */
static bool fit_rows(par_layout *rows, const par_layout *coordinate) {
    const par_layout longer = coordinate->width > rows->width ? *coordinate : *rows;
    if (!rows->width || coordinate->width < rows->width) *rows = *coordinate;
    return longer.width % rows->width == 0 && (longer.skip - rows->skip) % rows->width == 0;
}

/* Clang's loops take their output to be no other memory, which a function that writes elsewhere could belie. */
static bool may_alias_output(const par_expr *e) {
    bool writes = false;
    for (int k = 1; k < e->children; k++) writes |= e->child[k]->writable;
    return writes && e->type.id != PAR_VOID && e->function->source.flags & PAR_DEFINED_RESTRICT_;
}

bool par_plan_nest(par_cpu_plan *plan, par_term *call) {
    const par_expr *e = call->expr;
    if (!e->children || !counts_up(unconverted(e->child[0]))) return false;
    par_nest nest = {.loops = par_tagged_loops_of(e->function, PAR_LOOPS_COUNTING_)};
    if (!nest.loops || may_alias_output(e) || par_needs_scalar_math(plan, e->function)) return false;
    for (int k = 0; k < e->children; k++) {
        const par_expr *c = unconverted(e->child[k]);
        if (k && !stands_in_a_row(c)) return false;
        if (c->kind == PAR_COORDINATE && !fit_rows(&nest.rows, &c->layout)) return false;
    }
    if (nest.rows.width && nest.rows.width < PAR_SHORT_NEST_ROW) return false;

    par_nest *kept = par_plan_memory(plan, sizeof nest, alignof(par_nest));
    if (kept) *kept = nest;
    call->nest = kept;
    call->way = PAR_AS_NEST;
    size_t strips = plan->strips;
    int64_t cost = plan->cost;
    for (int k = 0; k < e->children; k++) {
        call->child[k] = par_new_term(plan, e->child[k], true);
        if (call->child[k] && !call->child[k]->base) call->walks |= (uint64_t)1 << k;
    }
    plan->idle_strips += plan->strips - strips;
    plan->cost = cost;
    return true;
}

static void do_rows(const par_term *call, const par_worker *w, int64_t first, int64_t width, int64_t height,
                    char *out) {
    par_arguments args = par_arguments_of(call, w);
    const par_batch starts = {.first = first, .count = (size_t)height, .patch = &(par_patch){1, height, width}};
    for (int k = 0; k < call->expr->children; k++) {
        const par_term *child = call->child[k];
        args.row[k] = (void *)par_evaluate(child, w, &starts, NULL);
        args.pitch[k] = child->base ? 0 : (int64_t)child->size;
    }
    par_call_on_rows(call, call->nest->loops, &args, width, height, out, width * (int64_t)call->size);
}

static void do_range(const par_term *call, const par_worker *w, int64_t first, int64_t count, char *out) {
    const par_layout *rows = &call->nest->rows;
    while (count) {
        int64_t width = (int64_t)par_count_in_row(rows, first, (size_t)count);
        int64_t height = width == rows->width ? count / width : 1;
        do_rows(call, w, first, width, height, out);
        first += width * height, count -= width * height, out += width * height * (int64_t)call->size;
    }
}

static bool fits_first_parameter(const par_term *call, int64_t end) {
    const par_expr *x = unconverted(call->expr->child[0]);
    if (call->child[0]->size == sizeof(int64_t)) return true;
    if (x->kind == PAR_INDEX) return end <= INT32_MAX;
    const par_layout *l = &x->layout;
    return !l->pitch && !l->slice && (uintptr_t)l->base + (uint64_t)l->width <= INT32_MAX && (intptr_t)l->base >= 0;
}

bool par_compute_nest(const par_term *call, const par_worker *w, const par_batch *batch, char *out) {
    par_patch patch = batch->patch ? *batch->patch : (par_patch){(int64_t)batch->count, 1, 0};
    if (batch->index || !fits_first_parameter(call, batch->first + (patch.height - 1) * patch.pitch + patch.width))
        return false;
    for (int64_t y = 0; y < patch.height; y++)
        do_range(call, w, batch->first + y * patch.pitch, patch.width, out + y * patch.width * (int64_t)call->size);
    return true;
}
