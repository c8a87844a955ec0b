/* The steady temperature in a cube with one hot face, by Jacobi's method. One pass over the volume both takes a step
 * and measures how much that changed. */
#include "example.h"

#include <math.h>
#include <parallel.h>
#include <stdio.h>

PAR_FUNCTION(double, relax, (double *next, const double *at, ptrdiff_t row, ptrdiff_t plane), {
    double mean = (at[-1] + at[1] + at[-row] + at[row] + at[-plane] + at[plane]) / 6, change = fabs(mean - at[0]);
    *next = mean;
    return change;
});

PAR_FUNCTION(double, at_first, (int64_t z), { return z == 0 ? 100 : 0; });

/* A cube without its faces, which keep their temperatures. */
static par_view inside(double *cube, size_t side) {
    return par_strides(cube + side * side + side + 1, 1, side, side * side);
}

int main(int argc, char **argv) {
    par_backend backend = example_start(argc, argv, 1, "[cells along an edge]");
    size_t cells = example_count(argc, argv, 2, 47, 1 << 14), side = cells + 2, n = side * side * side;
    double *now = par_alloc(n * sizeof *now, backend), *next = par_alloc(n * sizeof *next, backend);
    transform_p(par_z, par_shape(side, side, side), now, at_first, backend);
    copy_p(now, n, next, backend);

    double start = example_seconds(), change, centre;
    size_t steps = 0;
    do {
        reduce_p(
            par_map(relax, inside(next, side), par_around(inside(now, side), 1, PAR_EDGE_NONE), par_row, par_plane),
            par_shape(cells, cells, cells), 0, par_max, &change, backend);
        double *old = now;
        now = next, next = old, steps++;
    } while (change > 1e-5);
    example_report(start);

    /* By symmetry, the very centre tends to a sixth of the hot face's temperature. */
    copy_p(now + side / 2 * (side * side + side + 1), 1, &centre, backend);
    printf("settled after %zu steps, with the centre at %.6f degrees\n", steps, centre);
    par_free(now);
    par_free(next);
    return 0;
}
