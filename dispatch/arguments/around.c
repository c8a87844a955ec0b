#include "dispatch/arguments/around.h"

#include "dispatch/arguments/argument.h"
#include "dispatch/arguments/overlap.h"
#include "dispatch/ranks/halo.h"

#include <inttypes.h>
#include <string.h>

int par_read_radius(par_frame *f, const par_arg *arg, int limit) {
    int64_t radius = par_read_count(f, arg, "the radius");
    if (radius > limit)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "the radius is %" PRId64 ", and the limit is %d%s; use generate_p with a par_table", radius, limit,
                  limit == PAR_MAX_RADIUS ? "" : " in a shape of three extents");
    return (int)radius;
}

par_edge par_read_edge(par_frame *f, const par_arg *arg) {
    int64_t edge = par_read_count(f, arg, "the edge mode");
    if (edge > PAR_EDGE_NONE)
        par_throw(f, PAR_ERROR_ARGUMENT, "the edge mode is %" PRId64 "; use one of the PAR_EDGE_* names", edge);
    return (par_edge)edge;
}

/* A window of a larger array, together with its real neighbours. */
static par_expr *with_border(par_frame *f, const par_arg *in, const par_grid *grid, const par_window *w) {
    const par_view *view = par_view_in(in);
    uint64_t kind = view ? par_view_kind_(view) : 0;
    bool is_rect = (kind == PAR_VIEW_RECT_ || kind == PAR_VIEW_RECT_BYTES_) && view->a_ == grid->extent[0];
    if (!is_rect && kind != PAR_VIEW_STRIDES_)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "PAR_EDGE_NONE reads a window's real neighbours; pass the input as par_rect(p, %" PRId64
                  ", pitch) or as a par_strides, or choose another edge mode",
                  grid->extent[0]);
    par_expr *e = par_read_storage(f, in, grid, "the input");
    par_grid larger = *grid;
    for (int k = 0; k < 3; k++) larger.extent[k] += 2 * w->radius[k];
    larger = par_checked_grid(f, grid->axes, larger.extent);

    int64_t stride[3];
    par_strides_of(f, view, e->type.size, grid, stride, "the input");
    uintptr_t corner = (uintptr_t)view->data_;
    for (int k = 0; k < 3; k++) corner -= (uintptr_t)(w->radius[k] * stride[k]);
    e->layout = par_box_layout((void *)corner, larger.extent, stride);
    par_note_access(f, e, larger.count, false, "the input");
    return e;
}

par_expr *par_neighbours_of(par_frame *f, const par_arg *in, const par_grid *grid, par_window window, int depth) {
    /* Its elements are read any number of times, and for other elements than their own. */
    const par_facts outside = f->facts;
    f->facts.element_wise = f->facts.may_write = f->facts.has_around = f->facts.has_neighbour_step = false;
    memcpy(window.extent, grid->extent, sizeof window.extent);
    par_expr *x = window.edge == PAR_EDGE_NONE && grid->count ? with_border(f, in, grid, &window)
                                                              : par_read_nested_input(f, in, grid, "the input", depth);
    if (x->kind == PAR_AROUND) par_refuse_around(f, "the input of a par_around");
    par_check_neighbour_steps(f);
    f->facts.nests_arounds |= f->facts.has_around;
    f->facts.element_wise = outside.element_wise, f->facts.may_write = outside.may_write;
    f->facts.has_around = true, f->facts.has_neighbour_step = outside.has_neighbour_step;

    par_expr *e = PAR_NODE(f, PAR_AROUND, x->type, x);
    e->window = PAR_NEW(f, window);
    if (f->ranks) par_note_halo(f, e, grid);
    return e;
}

par_expr *par_read_around(par_frame *f, const par_arg_list *around, const par_grid *grid, int depth) {
    if (!f->facts.may_look_around)
        par_throw(
            f, PAR_ERROR_ARGUMENT,
            "par_around stands only in element-wise calls, reduce_p, transform_reduce_p and count_if_p; store its "
            "function's values with transform_p first");
    const par_arg *in = &around->args[1], *radii = in + 1;
    int given = (int)around->count - 3;
    if (given < 1 || given > 3)
        par_throw(
            f, PAR_ERROR_ARGUMENT,
            "par_around has %d arguments; write par_around(in, radius, edge) or par_around(in, rx, ry[, rz], edge)",
            given + 2);

    par_window window = {.edge = par_read_edge(f, &radii[given])};
    for (int k = 0; k < given; k++)
        window.radius[k] = par_read_radius(f, &radii[k], grid->axes == 3 ? PAR_MAX_VOLUME_RADIUS : PAR_MAX_RADIUS);
    for (int k = 1; k < 3; k++) {
        if (given == 1 && k < grid->axes) window.radius[k] = window.radius[0];
        if (window.radius[k] && k >= grid->axes)
            par_throw(
                f, PAR_ERROR_ARGUMENT,
                "par_around has a radius along %c, but the range has no such axis; pass a par_shape of %d extents",
                "xyz"[k], k + 1);
    }
    return par_neighbours_of(f, in, grid, window, depth);
}

par_expr *par_neighbour_step(par_frame *f, int axis) {
    par_expr *e = par_node(f, PAR_NEIGHBOUR_STEP, par_number(PAR_I64), 0, NULL);
    e->axis = axis;
    f->facts.has_neighbour_step = true;
    return e;
}

void par_check_neighbour_steps(par_frame *f) {
    if (f->facts.has_neighbour_step && !f->facts.has_around)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "par_row and par_plane are steps between the neighbours of a par_around, and there is none; add one, "
                  "or pass the array's own pitch as a number");
}

void par_refuse_around(par_frame *f, const char *role) {
    par_throw(
        f, PAR_ERROR_TYPE,
        "%s is a par_around, which only a const T * parameter takes; apply a PAR_FUNCTION of such a pointer to it",
        role);
}
