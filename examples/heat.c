/* The steady temperature in a cube with one hot face, by Jacobi's method. One pass over the volume both takes a step
 * and measures how much that changed.
 *
 * Built with -DWITH_MPI, each rank holds some layers of the cube. Only the set-up differs:
 *
 *     mpirun -n 4 heat_mpi cuda 200
 */
#include "example.h"

#include <math.h>
#include <parallel.h>
#include <stdio.h>
#ifdef WITH_MPI
#include <parallel_mpi.h>
#endif

PAR_FUNCTION(double, relax, (double *next, const double *at, ptrdiff_t row, ptrdiff_t plane), {
    double mean = (at[-1] + at[1] + at[-row] + at[row] + at[-plane] + at[plane]) / 6, change = fabs(mean - at[0]);
    *next = mean;
    return change;
});

PAR_FUNCTION(double, if_at, (double value, int64_t i, int64_t place), { return i == place ? value : 0; });

/* Layers without the faces around them, which keep their temperatures. */
static par_view inside(double *layers, size_t side) {
    return par_strides(layers + side * side + side + 1, 1, side, side * side);
}

int main(int argc, char **argv) {
    par_backend backend = example_start(argc, argv, 1, "[cells along an edge]");
    int rank = 0, ranks = 1;
    par_queue *queue;
#ifdef WITH_MPI
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    par_mpi_queue_create(&queue, MPI_COMM_WORLD, .backend = backend);
#else
    par_queue_create(&queue, .backend = backend);
#endif
    size_t cells = example_count(argc, argv, 2, 47, 1 << 14), side = cells + 2;
    size_t below = cells * rank / ranks, layers = cells * (rank + 1) / ranks - below, n = side * side * (layers + 2);
    double *now = par_alloc(n * sizeof *now, queue), *next = par_alloc(n * sizeof *next, queue);
    fill_p(now, n, 0, queue);
    fill_p(now, below ? 0 : side * side, 100, queue);
    copy_p(now, n, next, queue);

    const par_shape shape = par_shape(cells, cells, layers);
    double start = example_seconds(), change, centre;
    size_t steps = 0;
    do {
        reduce_p(
            par_map(relax, inside(next, side), par_around(inside(now, side), 1, PAR_EDGE_NONE), par_row, par_plane),
            shape, 0, par_max, &change, queue);
        double *old = now;
        now = next, next = old, steps++;
    } while (change > 1e-5);
    if (rank == 0) example_report(start);

    /* By symmetry, the very centre tends to a sixth of the hot face's temperature. */
    size_t middle = (side / 2 - 1) * (cells * cells + cells + 1);
    reduce_p(par_map(if_at, inside(now, side), par_index, middle), shape, 0, par_plus, &centre, queue);
    if (rank == 0) printf("settled after %zu steps, with the centre at %.6f degrees\n", steps, centre);
    par_free(now);
    par_free(next);
    par_queue_destroy(queue);
#ifdef WITH_MPI
    MPI_Finalize();
#endif
    return 0;
}
