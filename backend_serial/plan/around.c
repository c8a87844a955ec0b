/* A call with neighbourhoods among its arguments, which runs row by row.
 *
 * Where all its inputs are arrays with the same strides, the function reads their interior in place. Everything else
 * it reads from windows: copies of a few rows with their neighbours, which a worker keeps from one batch to the next.
 */
#include "backend_serial/plan/calls.h"
#include "backend_serial/plan/window.h"

/* What all the windows of a job share. */
typedef struct par_windows {
    const par_range *range; /* the job's */
    const int64_t *extent;
    int radius[3];         /* the largest */
    int64_t largest;       /* element, in bytes */
    int64_t width, height; /* of the area that a window holds */
    int64_t step[3];       /* in a window, as a function is told: 0 along an axis without a radius */
    par_expr step_constant[3];
    par_term *first; /* of the PAR_AROUNDs */
} par_windows;

typedef struct par_around_call {
    const par_windows *windows;
    bool may_read_in_place;
    int64_t margin[3];   /* from the faces, within which some input needs its edge mode */
    int64_t left, right; /* the columns that are read in place */
    size_t held;         /* in a worker's state: the area in this call's windows */
} par_around_call;

/* ---- Planning ---- */

static par_windows *windows_of(par_cpu_plan *plan) {
    if (plan->windows) return plan->windows;
    par_windows *windows = plan->windows = par_plan_memory(plan, sizeof *windows, alignof(par_windows));
    if (!windows) return NULL;
    *windows = (par_windows){.range = plan->range};
    for (int axis = 1; axis < 3; axis++)
        windows->step_constant[axis] = (par_expr){PAR_CONSTANT, par_number(PAR_I64), .value = &windows->step[axis]};
    return windows;
}

void par_plan_neighbour_step(par_cpu_plan *plan, par_term *step) {
    par_windows *windows = windows_of(plan);
    if (!windows) return;
    step->expr = &windows->step_constant[step->expr->axis];
    step->base = &step->expr->value;
}

void par_plan_around(par_cpu_plan *plan, par_term *around) {
    const par_expr *e = around->expr;
    par_windows *windows = windows_of(plan);
    if (!windows) return;
    size_t strips = plan->strips;
    around->child[0] = par_add_indexed_term(plan, e->child[0]);
    if (e->child[0]->kind == PAR_ARRAY) plan->idle_strips += plan->strips - strips;
    around->next = windows->first;
    windows->first = around;
    windows->extent = e->window->extent;
    windows->largest = par_max64(windows->largest, e->type.size);
    for (int axis = 0; axis < 3; axis++)
        if (e->window->radius[axis] > windows->radius[axis]) windows->radius[axis] = e->window->radius[axis];
}

static bool has_child(const par_expr *e, par_expr_kind kind) {
    for (int k = 0; k < e->children; k++)
        if (e->child[k]->kind == kind) return true;
    return false;
}

/* Whether e's value is made from a step, which is then the windows'. Steps that serve other neighbourhoods are not. */
static bool passes_on_a_step(const par_expr *e) {
    if (has_child(e, PAR_AROUND)) return false;
    for (int k = 0; k < e->children; k++)
        if (passes_on_a_step(e->child[k])) return true;
    return e->kind == PAR_NEIGHBOUR_STEP;
}

void par_plan_around_call(par_cpu_plan *plan, par_term *call) {
    par_around_call *a = par_plan_memory(plan, sizeof *a, alignof(par_around_call));
    if (!a || plan->failed) return;
    *a = (par_around_call){plan->windows, true, .held = par_reserve_state(plan, sizeof(par_area), alignof(par_area))};
    int64_t vector = PAR_LINE / (int64_t)sizeof(float); /* elements that the widest loop takes at once */
    for (int k = 0; k < call->expr->children; k++) {
        const par_expr *c = call->expr->child[k];
        if (c->kind != PAR_NEIGHBOUR_STEP && passes_on_a_step(c)) a->may_read_in_place = false;
        if (c->kind != PAR_AROUND) continue;
        if (c->type.size % sizeof(float)) vector = PAR_LINE / 2; /* one loop down, for bytes */
        for (int axis = 0; axis < 3 && c->window->edge != PAR_EDGE_NONE; axis++)
            a->margin[axis] = par_max64(a->margin[axis], c->window->radius[axis]);
    }
    /* The sides are whole vectors too, so that no part of a row is left to a scalar loop unless the width is odd. */
    int64_t width = plan->windows->extent[0];
    a->left = par_ceil_div(a->margin[0], vector) * vector;
    a->right = a->margin[0] ? (width - a->margin[0]) / vector * vector : width;
    if (a->margin[0] && width < PAR_IN_PLACE_SIDES * a->left) a->may_read_in_place = false;
    call->around = a;
    call->way = PAR_AROUND_ROWS;
}

void par_plan_windows(par_cpu_plan *plan) {
    par_windows *windows = plan->windows;
    if (!windows->first) return; /* there was no memory */
    const int64_t *extent = windows->extent, halo_x = 2 * (int64_t)windows->radius[0];
    const int64_t halo_y = 2 * (int64_t)windows->radius[1], planes = 2 * (int64_t)windows->radius[2] + 1;
    /* Whole rows if a few of them fit. Else no row could serve the next batch, and a window is a part of one. */
    int64_t rows = PAR_LARGE_WINDOW_BYTES / (planes * (extent[0] + halo_x) * windows->largest) - halo_y;
    int64_t cached_rows = PAR_WINDOW_BYTES / (planes * (extent[0] + halo_x) * windows->largest) - halo_y;
    windows->height = par_min64(par_min64(rows, par_max64(cached_rows, PAR_WINDOW_ROWS)), extent[1]);
    windows->width = extent[0];
    if (rows < 1 || (extent[1] == 1 && cached_rows < 1)) {
        int64_t fitting = par_floor_power(PAR_WINDOW_BYTES / (planes * (halo_y + 1) * windows->largest));
        windows->width = par_min64(extent[0], par_max64(fitting, 2 * halo_x));
        windows->height = 1;
    }
    int64_t row = windows->width + halo_x, plane = row * (windows->height + halo_y);
    windows->step[1] = halo_y ? row : 0;
    windows->step[2] = planes > 1 ? plane : 0;
    for (par_term *around = windows->first; around; around = around->next)
        around->spare = par_reserve_room(plan, (size_t)(planes * plane) * around->size, around->expr->type.align);
}

/* ---- Running ---- */

/* One batch of a call. */
typedef struct {
    const par_term *call;
    const par_worker *w;
    const par_windows *windows;
    par_arguments args;
    par_area *held;
    int64_t first;
    char *out;
    int64_t step[3]; /* in the arrays, if they are read in place */
} pass;

static bool is_around(const par_term *term) { return term->expr->kind == PAR_AROUND; }

/* Whether the inputs can be read in place in this run, and if so with which steps. */
static bool find_steps(pass *p) {
    bool found = false;
    for (int k = 0; k < p->call->expr->children; k++) {
        const par_expr *e = p->call->child[k]->expr;
        par_lattice in;
        if (e->kind != PAR_AROUND) continue;
        int64_t size = e->type.size;
        if (!par_find_lattice(e, &in) || in.stride[0] != size) return false;
        if (par_alignment_of(&e->child[0]->layout, e->type) != e->type.align) return false;
        for (int axis = 1; axis < 3; axis++) {
            if (!p->windows->radius[axis]) continue;
            if (!found) p->step[axis] = in.stride[axis] / size;
            if (p->step[axis] * size != in.stride[axis]) return false;
        }
        found = true;
    }
    return true;
}

/* Where an input's elements lie in its window, while that holds an area. */
static par_lattice window_lattice(const pass *p, const par_term *around, par_area held) {
    const par_windows *windows = p->windows;
    const int *radius = windows->radius;
    int64_t size = (int64_t)around->size, row = (windows->width + 2 * (int64_t)radius[0]) * size;
    par_lattice l = {p->w->room + around->spare, {size, row, row * (windows->height + 2 * (int64_t)radius[1])}};
    l.origin = par_lattice_at(&l, radius[0] - held.left, radius[1] - held.top, radius[2] - held.z);
    return l;
}

/* Runs the function on an area, which the windows hold unless it is read in place. */
static void run_area(const pass *p, par_area area, bool in_place) {
    const par_term *call = p->call;
    const int64_t *extent = p->windows->extent, *step = in_place ? p->step : p->windows->step;
    int64_t offset = (area.z * extent[1] + area.top) * extent[0] + area.left - p->first;
    for (int k = 0; k < call->expr->children; k++) {
        const par_term *child = call->child[k];
        if (is_around(child)) {
            par_lattice in;
            if (!in_place || !par_find_lattice(child->expr, &in)) in = window_lattice(p, child, *p->held);
            p->args.row[k] = par_lattice_at(&in, area.left, area.top, area.z);
            p->args.pitch[k] = in.stride[1];
        } else if (call->expr->child[k]->kind == PAR_NEIGHBOUR_STEP) {
            p->args.row[k] = (void *)&step[call->expr->child[k]->axis];
            p->args.pitch[k] = 0;
        } else {
            int64_t size = PAR_WALKS_(call->walks, k) ? (int64_t)child->size : 0;
            p->args.row[k] = par_moved(p->args.batch[k], offset * size);
            p->args.pitch[k] = extent[0] * size;
        }
    }
    par_call_on_rows(call, call->loops, &p->args, area.right - area.left, area.bottom - area.top,
                     p->out + offset * (int64_t)call->size, extent[0] * (int64_t)call->size);
}

static bool holds_corner(par_area held, par_area area) {
    return area.z == held.z && area.left >= held.left && area.left < held.right && area.top >= held.top &&
           area.top < held.bottom;
}

/* Runs the function on an area through the windows. They are filled as far as `ahead`, for the batches to come. */
static void run_through_windows(const pass *p, par_area area, par_area ahead) {
    const par_windows *windows = p->windows;
    par_area *held = p->held, part = area;
    for (; part.top < area.bottom; part.top = part.bottom) {
        for (part.left = area.left; part.left < area.right; part.left = part.right) {
            bool continues_row = part.left > area.left;
            if (continues_row || !holds_corner(*held, part)) {
                int64_t left = ahead.right - ahead.left <= windows->width ? ahead.left : part.left;
                int64_t bottom = continues_row ? part.bottom : par_min64(part.top + windows->height, ahead.bottom);
                *held = (par_area){left, par_min64(left + windows->width, ahead.right), part.top, bottom, area.z};
                for (int k = 0; k < p->call->expr->children; k++) {
                    if (!is_around(p->call->child[k])) continue;
                    par_lattice to = window_lattice(p, p->call->child[k], *held);
                    par_fill_window(p->call->child[k], p->w, *held, &to);
                }
            }
            part.right = par_min64(area.right, held->right);
            part.bottom = par_min64(area.bottom, held->bottom);
            run_area(p, part, false);
        }
    }
}

/* What windows may hold of the rows from an area's on, down to `bottom`. An input may be missing outside the job's
 * range, but for the rest of the range's last row or plane, and its neighbours. */
static par_area ahead_of(const pass *p, par_area area, int64_t bottom) {
    const int64_t *extent = p->windows->extent, end = par_end_of(*p->windows->range);
    if (extent[1] * extent[2] == 1) return (par_area){area.left, end, 0, 1, 0};
    int64_t rows_in_range = par_ceil_div(end, extent[0]) - area.z * extent[1];
    return (par_area){0, extent[0], area.top, par_min64(bottom, rows_in_range), area.z};
}

static void run_side(const pass *p, par_area side) {
    if (side.left < side.right) run_through_windows(p, side, side);
}

/* The sides come after the interior, which has brought their neighbours into the cache. */
static void run_in_place(const pass *p, par_area area) {
    const par_around_call *a = p->call->around;
    const int64_t *extent = p->windows->extent;
    bool near_a_face = area.z < a->margin[2] || area.z >= extent[2] - a->margin[2];
    int64_t top = near_a_face ? extent[1] : par_min64(a->margin[1], extent[1]);
    int64_t bottom = par_max64(extent[1] - a->margin[1], top);

    par_area above = area, inner = area, below = area;
    above.bottom = par_min64(area.bottom, top);
    inner.top = par_max64(area.top, top), inner.bottom = par_min64(area.bottom, bottom);
    below.top = par_max64(area.top, bottom);
    if (above.top < above.bottom) run_through_windows(p, above, ahead_of(p, above, top));
    if (inner.top < inner.bottom) {
        par_area left = inner, right = inner;
        left.right = par_min64(area.right, a->left);
        inner.left = par_max64(area.left, a->left), inner.right = par_min64(area.right, a->right);
        right.left = par_max64(area.left, a->right);
        if (inner.left < inner.right) run_area(p, inner, true);
        run_side(p, left);
        run_side(p, right);
    }
    if (below.top < below.bottom) run_through_windows(p, below, ahead_of(p, below, extent[1]));
}

void par_compute_around_call(const par_term *call, const par_worker *w, const par_batch *batch, char *out) {
    const par_around_call *a = call->around;
    pass p = {call, w, a->windows, par_arguments_of(call, w), (par_area *)(w->state + a->held), batch->first, out, {0}};
    const bool in_place = a->may_read_in_place && find_steps(&p);
    const int64_t width = a->windows->extent[0], height = a->windows->extent[1];
    for (int64_t i = batch->first, end = i + (int64_t)batch->count; i < end;) {
        int64_t x = i % width, y = i / width % height, z = i / width / height;
        int64_t rows = x ? 0 : par_min64((end - i) / width, height - y);
        par_area area =
            rows ? (par_area){0, width, y, y + rows, z} : (par_area){x, par_min64(width, x + end - i), y, y + 1, z};
        if (in_place)
            run_in_place(&p, area);
        else
            run_through_windows(&p, area, ahead_of(&p, area, height));
        i += (area.right - area.left) * (area.bottom - area.top);
    }
}
