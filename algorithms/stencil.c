/* stencil_p: transform_p of one par_around, with par_row. */
#include "algorithms/algorithm.h"
#include "dispatch/arguments/around.h"
#include "dispatch/ranks/part.h"

static void require_stencil(par_frame *f, const par_arg *functor) {
    par_callee callee;
    par_read_callee(f, functor, &callee);
    const par_definition *fn = callee.function;
    if (!fn || fn->arity < 2 || !(fn->parameters[0] & PAR_POINTER_) || (fn->parameters[1] & PAR_POINTER_) ||
        par_decode(fn->parameters[1]).id != PAR_I64)
        par_throw(f, PAR_ERROR_TYPE,
                  "the functor is no stencil; pass a PAR_FUNCTION that starts (const T *at, ptrdiff_t row, ...)");
}

PAR_ALGORITHM(stencil) {
    int64_t width = par_read_count(f, a.width, "the width"), height = par_read_count(f, a.height, "the height");
    par_grid grid = par_checked_grid(f, 2, (int64_t[]){width, height, 1});
    if (f->ranks) grid = *par_join_parts(f, &grid, NULL);
    height += grid.before + grid.after;
    int radius = par_read_radius(f, a.radius, PAR_MAX_RADIUS);
    par_edge edge = par_read_edge(f, a.edge);
    /* A single row is its own neighbour above and below, which a `row` of 0 gives for nothing. */
    const par_window window = {.radius = {radius, height > 1 || edge == PAR_EDGE_ZERO ? radius : 0}, edge};

    f->facts.may_look_around = true;
    par_expr *at = par_neighbours_of(f, a.in, &grid, window, 0), *out = par_read_output(f, a.out, &grid, "the output");
    if (!grid.count) return;
    require_stencil(f, a.fn);
    par_expr *value = par_apply(f, a.fn, &grid, at, par_neighbour_step(f, 1));
    if (out) par_assign(f, out, value, grid.count);
}
