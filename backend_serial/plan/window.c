#include "backend_serial/plan/window.h"

/* The input's own neighbours past each face. */
static int64_t border_of(const par_window *w, int axis) { return w->edge == PAR_EDGE_NONE ? w->radius[axis] : 0; }
static int64_t input_extent(const par_window *w, int axis) { return w->extent[axis] + 2 * border_of(w, axis); }

bool par_find_lattice(const par_expr *around, par_lattice *lattice) {
    const par_expr *in = around->child[0];
    const par_window *w = around->window;
    const par_layout *l = &in->layout;
    if (in->kind != PAR_ARRAY || l->skip) return false;
    int64_t width = input_extent(w, 0), height = input_extent(w, 1);
    if (!l->width)
        *lattice = (par_lattice){l->base, {l->step, width * l->step, width * height * l->step}};
    else if (l->width == width && (!l->height || l->height == height))
        *lattice = (par_lattice){l->base, {l->step, l->pitch, l->height ? l->slice : height * l->pitch}};
    else if (l->width == width * height && !l->height)
        *lattice = (par_lattice){l->base, {l->step, width * l->step, l->pitch}};
    else
        return false;
    lattice->origin = par_lattice_at(lattice, border_of(w, 0), border_of(w, 1), border_of(w, 2));
    return true;
}

/* Consecutive coordinates that stand for consecutive ones of the input, or for zeros. */
typedef struct {
    int64_t source, count;
    bool zeros;
} stretch;

/* The longest such stretch that starts at i and ends by `end`. */
static stretch stretch_at(const par_window *w, int axis, int64_t i, int64_t end) {
    int64_t length = w->extent[axis];
    if (w->edge == PAR_EDGE_NONE) return (stretch){i, end - i, false};
    if (i >= 0 && i < length) return (stretch){i, par_min64(end, length) - i, false};
    if (w->edge == PAR_EDGE_ZERO) return (stretch){0, (i < 0 ? par_min64(end, 0) : end) - i, true};
    if (w->edge == PAR_EDGE_CLAMP) return (stretch){i < 0 ? 0 : length - 1, 1, false};
    int64_t period = w->edge == PAR_EDGE_WRAP ? length : 2 * length, k = i;
    while (k < 0) k += period; /* i is within a radius of the grid, so these are short */
    while (k >= period) k -= period;
    if (k >= length) return (stretch){period - 1 - k, 1, false};
    return (stretch){k, par_min64(end - i, length - k), false};
}

/* Evaluates a box of an input that has no lattice, a block at a time. */
static void compute_box(const par_term *around, const par_worker *w, stretch x, stretch y, int64_t z, par_box to) {
    const par_window *window = around->expr->window;
    int64_t pitch = input_extent(window, 0), size = (int64_t)around->size, block = (int64_t)w->block;
    int64_t row = (z + border_of(window, 2)) * input_extent(window, 1) + y.source + border_of(window, 1);
    int64_t first = row * pitch + x.source + border_of(window, 0), rows = par_max64(block / x.count, 1);
    for (int64_t top = 0; top < y.count; top += rows) {
        for (int64_t left = 0; left < x.count; left += block) {
            par_patch patch = {par_min64(block, x.count - left), par_min64(rows, y.count - top), pitch};
            par_batch batch = par_batch_of(first + top * pitch + left, &patch);
            par_box values = {(char *)par_evaluate(around->child[0], w, &batch, NULL), size, patch.width * size};
            par_box there = {to.start + top * to.pitch + left * size, size, to.pitch};
            w->move->copy_box(patch.width, patch.height, around->size, there, values);
        }
    }
}

void par_fill_window(const par_term *around, const par_worker *w, par_area area, const par_lattice *to) {
    static char zeros[PAR_MAX_ELEMENT];
    const par_window *window = around->expr->window;
    const int *radius = window->radius;
    const int64_t right = area.right + radius[0], bottom = area.bottom + radius[1];
    par_lattice in;
    const bool has_lattice = par_find_lattice(around->expr, &in);
    stretch x, y;
    for (int64_t plane = area.z - radius[2]; plane <= area.z + radius[2]; plane++) {
        stretch z = stretch_at(window, 2, plane, plane + 1);
        for (int64_t top = area.top - radius[1]; top < bottom; top += y.count) {
            y = stretch_at(window, 1, top, bottom);
            for (int64_t left = area.left - radius[0]; left < right; left += x.count) {
                x = stretch_at(window, 0, left, right);
                par_box there = {par_lattice_at(to, left, top, plane), to->stride[0], to->stride[1]};
                if (x.zeros || y.zeros || z.zeros)
                    w->move->copy_box(x.count, y.count, around->size, there, (par_box){zeros, 0, 0});
                else if (has_lattice)
                    w->move->copy_box(
                        x.count, y.count, around->size, there,
                        (par_box){par_lattice_at(&in, x.source, y.source, z.source), in.stride[0], in.stride[1]});
                else
                    compute_box(around, w, x, y, z.source, there);
            }
        }
    }
}
