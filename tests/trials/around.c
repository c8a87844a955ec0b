#include "trials/draw.h"
#include "trials/stencil.h"

PAR_FUNCTION(int, shared_weigh_box, (const int *at, ptrdiff_t row, ptrdiff_t plane, int rx, int ry, int rz), {
    unsigned sum = 0;
    for (int dz = -rz; dz <= rz; dz++)
        for (int dy = -ry; dy <= ry; dy++)
            for (int dx = -rx; dx <= rx; dx++) sum = sum * 31 + (unsigned)at[dz * plane + dy * row + dx];
    return (int)sum;
});
int (*const weigh_box)(const int *at, ptrdiff_t row, ptrdiff_t plane, int rx, int ry, int rz) = shared_weigh_box;

padded_grid padded_copy(sequence in, radii r, par_edge edge) {
    ptrdiff_t w = (ptrdiff_t)in.grid.extent[0], h = (ptrdiff_t)in.grid.extent[1], d = (ptrdiff_t)in.grid.extent[2];
    ptrdiff_t row = w + 2 * r.x, plane = row * (h + 2 * r.y);
    if (!in.n) return (padded_grid){0};
    int *origin = SCRATCH(int, (size_t)(plane * (d + 2 * r.z))) + r.z * plane + r.y * row + r.x;
    for (ptrdiff_t z = -r.z; z < d + r.z; z++)
        for (ptrdiff_t y = -r.y; y < h + r.y; y++)
            for (ptrdiff_t x = -r.x; x < w + r.x; x++) {
                ptrdiff_t from_z = inside(z, d, edge), from_y = inside(y, h, edge), from_x = inside(x, w, edge);
                bool zero = from_z < 0 || from_y < 0 || from_x < 0;
                origin[z * plane + y * row + x] =
                    zero ? 0 : *(int *)element_of(in, (size_t)((from_z * h + from_y) * w + from_x));
            }
    return (padded_grid){origin, in.grid, row, plane};
}

const int *around(padded_grid p, size_t i) {
    return p.origin + (ptrdiff_t)coordinate_of(p.grid, i, Z_AXIS) * p.plane +
           (ptrdiff_t)coordinate_of(p.grid, i, Y_AXIS) * p.row + coordinate_of(p.grid, i, X_AXIS);
}

static par_view neighbours_of(sequence in, radii r, par_edge edge) {
    int axes = in.grid.axes;
    if ((axes < 2 || r.y == r.x) && (axes < 3 || r.z == r.x))
        return case_view(par_keep(par_around(view_of(in), r.x, edge)));
    if (!r.z) return case_view(par_keep(par_around(view_of(in), r.x, r.y, edge)));
    return case_view(par_keep(par_around(view_of(in), r.x, r.y, r.z, edge)));
}

void run_around(sequence in, sequence out, radii r, par_edge edge) {
    par_view neighbours = neighbours_of(in, r, edge);
    RUN(transform_p(neighbours, last_of(in), view_of(out), par_bind(weigh_box, par_row, par_plane, r.x, r.y, r.z),
                    queue));
    padded_grid p = padded_copy(in, r, edge);
    for (size_t i = 0; i < in.n; i++)
        put(out, i, (number){I32, weigh_box(around(p, i), p.row, p.plane, r.x, r.y, r.z)});
}

/* Large radii are for small grids, on which they take little time. */
static radii draw_radii(grid g) {
    int most = g.axes == 1 ? 32 : size_of(g) > 100 ? 4 - g.axes : g.axes == 2 ? 32 : 8, same = random_between(0, most);
    radii r = {same, same, same};
    if (random_below(2)) r.y = random_between(0, most), r.z = random_between(0, most);
    return (radii){r.x, g.axes > 1 ? r.y : 0, g.axes > 2 ? r.z : 0};
}

static par_edge draw_edge(void) { return (par_edge)(form.pick % PAR_EDGE_NONE); }

void try_transform_around(size_t n) {
    grid g = draw_grid(n);
    sequence in = with_values(grid_input(I32, g)), out = grid_output(form.other, g);
    run_around(in, out, draw_radii(g), draw_edge());
}

/* With a user's operator, the order of the elements shows too. */
void try_reduce_around(size_t n) {
    grid g = draw_grid(n);
    sequence in = with_values(grid_input(I32, g));
    radii r = draw_radii(g);
    par_view neighbours = neighbours_of(in, r, draw_edge());
    par_functor op = form.user ? case_functor(par_keep(compose)) : par_plus;
    uint32_t *total = NEW(uint32_t, 1);
    RUN(reduce_p(par_map(weigh_box, neighbours, par_row, par_plane, r.x, r.y, r.z), last_of(in), 7, op, TWIN(total),
                 queue));
    padded_grid p = padded_copy(in, r, draw_edge());
    *total = 7;
    for (size_t i = 0; i < in.n; i++) {
        uint32_t term = (uint32_t)weigh_box(around(p, i), p.row, p.plane, r.x, r.y, r.z);
        *total = form.user ? compose(*total, term) : *total + term;
    }
}
