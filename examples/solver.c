/* Conjugate gradient on a sparse matrix: the shape of a square membrane under an even load. One step is recorded and
 * then replayed. Its scalars stay in the queue's memory, so the host only looks now and then whether it has converged.
 */
#include "example.h"

#include <math.h>
#include <parallel.h>
#include <stdio.h>

enum { PER_ROW = 5, STEPS_PER_LOOK = 20 };

/* A point's row has itself and its four neighbours. One that lies past the edge gets a weight of 0. */
PAR_FUNCTION(void, assemble, (int k, int x, int y, int side, int *column, double *value), {
    int nx = x + (k == 1) - (k == 2), ny = y + (k == 3) - (k == 4);
    bool inside = nx >= 0 && nx < side && ny >= 0 && ny < side;
    *column = inside ? ny * side + nx : y * side + x;
    *value = !k ? 4 : inside ? -1 : 0;
});

/* Moves x along p, and returns the square of what is left of the residual. */
PAR_FUNCTION(double, descend, (double p, double q, double *x, double *r, double rr, double pq), {
    double length = pq > 0 ? rr / pq : 0;
    *x += length * p;
    *r -= length * q;
    return *r * *r;
});

PAR_FUNCTION(double, turn, (double r, double p, double rr, double next), { return rr > 0 ? r + next / rr * p : 0; });

int main(int argc, char **argv) {
    par_queue *queue;
    par_queue_create(&queue, .backend = example_start(argc, argv, 1, "[side]"), .async = true);
    size_t side = example_count(argc, argv, 2, 256, 8192), n = side * side, entries = PER_ROW * n;
    int *column = par_alloc(entries * sizeof *column, queue), *offsets = par_alloc((n + 1) * sizeof *offsets, queue);
    double *value = par_alloc(entries * sizeof *value, queue), *x = par_alloc((4 * n + 3) * sizeof *x, queue);
    double *r = x + n, *p = r + n, *q = p + n, *rr = q + n, *next = rr + 1, *pq = next + 1;
    for_each_index_p(par_shape(PER_ROW, side, side), par_bind(assemble, side, par_each(column), par_each(value)),
                     queue);
    transform_p(par_index, n + 1, offsets, par_bind(par_multiplies, PER_ROW), queue);
    fill_p(par_zip(x, r, p), n, par_zip(0, 1, 1), queue);
    inner_product_p(r, n, r, 0, rr, queue);

    par_recording *step;
    par_record(queue);
    segmented_reduce_p(par_map(par_multiplies, value, par_gather(p, n, column)), entries, offsets, n, q, 0, par_plus,
                       queue);
    inner_product_p(p, n, q, 0, pq, queue);
    reduce_p(par_map(descend, p, q, par_each(x), par_each(r), par_scalar(rr), par_scalar(pq)), n, 0, par_plus, next,
             queue);
    transform_p(r, n, p, p, par_bind(turn, par_scalar(rr), par_scalar(next)), queue);
    copy_p(next, 1, rr, queue);
    par_record_end(queue, &step);

    double start = example_seconds(), left, deepest;
    int steps = 0;
    do {
        par_replay(step, STEPS_PER_LOOK);
        steps += STEPS_PER_LOOK;
        copy_p(rr, 1, &left, queue);
    } while (sqrt(left / (double)n) > 1e-9);
    example_report(start);

    reduce_p(x, n, 0, par_max, &deepest, queue);
    printf("after %d steps the membrane sags by %.6f\n", steps, deepest);
    par_recording_free(step);
    par_free(column), par_free(offsets), par_free(value), par_free(x);
    return par_queue_destroy(queue);
}
