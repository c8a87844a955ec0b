#include "dispatch/bisect.h"

#include "dispatch/bundle.h"
#include "dispatch/choice.h"
#include "dispatch/primitive.h"
#include "dispatch/temporary.h"

#include <string.h>

static par_expr *picked_by_host(par_frame *f, par_searched array, par_expr *positions, int64_t count) {
    par_expr *picked = par_host_temporary(f, array.x->type, count);
    par_stores stores = PAR_STORES(f, {picked, par_at(f, array.x, array.length, positions)});
    par_step *step;
    par_try(f, par_host_backend()->map(&f->call, PAR_NEW(f, (par_map_job){{0, count}, stores, false}), &step));
    par_add_step(f, step, false);
    return picked;
}

static par_expr *picked(par_frame *f, par_searched range, par_expr *positions, int64_t count) {
    par_expr *e = range.x;
    if (e->kind == PAR_INDEX) return positions;
    if (e->kind == PAR_ARRAY && !par_reaches(true, e->place)) return picked_by_host(f, range, positions, count);
    if (e->kind == PAR_ARRAY || e->kind == PAR_COORDINATE) return par_at(f, e, range.length, positions);
    e = par_clone(f, e);
    for (int k = par_first_walking_child(e); k < e->children; k++)
        e->child[k] = picked(f, (par_searched){e->child[k], range.length}, positions, count);
    return e;
}

par_expr *par_picked(par_frame *f, par_searched range, const int64_t *positions, int64_t count) {
    par_type type = par_number(PAR_I64);
    return picked(f, range, par_array(f, type, par_dense_layout(positions, type), PAR_HOST), count);
}

/* Whether each a precedes its b. The precompiled kernels answer in the type that they compare. */
static par_expr *compared(par_frame *f, const par_expr *order, par_expr *a, par_expr *b, int64_t count) {
    par_type type = par_number(order->kind == PAR_COMPARE ? order->child[0]->type.id : PAR_BOOL);
    par_expr *answers = par_host_temporary(f, type, count);
    par_assign(f, answers, par_with_operands(f, order, a, b), count);
    return answers;
}

static bool holds_at(const par_expr *answers, int64_t i) {
    uint64_t bits = 0;
    memcpy(&bits, par_address_of(&answers->layout, i), answers->type.size);
    return bits;
}

static bool is_open(const par_bisection *s) { return s->low < s->high; }

/* Chooses each search's next pair of elements. Returns whether any is still open. */
static bool aim(const par_bisection *search, int64_t count, int64_t *middle, int64_t *bound) {
    bool any = false;
    for (int64_t k = 0; k < count; k++) {
        const par_bisection *s = &search[k];
        middle[k] = bound[k] = 0;
        if (!is_open(s)) continue;
        middle[k] = s->low + (s->high - s->low) / 2;
        bound[k] = s->crosswise ? s->bound - middle[k] : s->bound;
        any = true;
    }
    return any;
}

void par_bisect(par_frame *f, const par_expr *order, par_searched sorted, par_searched bounds, par_bisection *search,
                int64_t count) {
    par_catch_up(f);
    int64_t *middle = par_new(f, 2 * (size_t)count * sizeof *middle, alignof(int64_t)), *bound = middle + count;
    if (!aim(search, count, middle, bound)) return;

    par_checkpoint start = par_here(f);
    par_expr *x = par_picked(f, sorted, middle, count), *y = par_picked(f, bounds, bound, count);
    const par_expr *below = compared(f, order, x, y, count), *above = compared(f, order, y, x, count);
    par_step *round = par_bundle_steps(f, &f->pending);
    do {
        par_try(f, round->run(&f->call, round));
        for (int64_t k = 0; k < count; k++) {
            par_bisection *s = &search[k];
            if (!is_open(s)) continue;
            if (s->ties_precede ? !holds_at(above, k) : holds_at(below, k))
                s->low = middle[k] + 1;
            else
                s->high = middle[k];
        }
    } while (aim(search, count, middle, bound));
    par_release_since(f, start);
}
