/* Lloyd's k-means on points in two columns. A round is one pass: each point's nearest centre is the index by which its
 * coordinates are summed. */
#include "example.h"

#include <inttypes.h>
#include <parallel.h>
#include <stdio.h>

PAR_CODE(
    enum { CLUSTERS = 5, ROUNDS = 10 };
    typedef struct { float x, y; } point;
);

/* Point i lies in one of five overlapping squares. */
PAR_FUNCTION(point, invent, (uint64_t i), {
    float square = (float)(i % CLUSTERS), lifted = (float)(i % CLUSTERS % 2);
    return (point){square + 2 * par_random_uniformf(i, 1), lifted + 2 * par_random_uniformf(i, 2)};
});

PAR_FUNCTION(int, nearest, (float x, float y, const point *centres), {
    int best = 0;
    float least = 0;
    for (int c = 0; c < CLUSTERS; c++) {
        float dx = x - centres[c].x, dy = y - centres[c].y, distance = dx * dx + dy * dy;
        if (c == 0 || distance < least) best = c, least = distance;
    }
    return best;
});

int main(int argc, char **argv) {
    par_backend backend = example_start(argc, argv, 1, "[points]");
    size_t n = example_count(argc, argv, 2, 5000000, (size_t)1 << 40);
    float *x = par_alloc(n * sizeof *x, backend), *y = par_alloc(n * sizeof *y, backend);
    generate_p(par_zip(x, y), n, invent, backend);

    point centres[CLUSTERS];
    int64_t members[CLUSTERS];
    for (int c = 0; c < CLUSTERS; c++) centres[c] = invent((uint64_t)c);
    double start = example_seconds();
    for (int round = 0; round < ROUNDS; round++) {
        double sum_x[CLUSTERS] = {0}, sum_y[CLUSTERS] = {0};
        for (int c = 0; c < CLUSTERS; c++) members[c] = 0;
        scatter_reduce_p(par_zip(1, x, y), n, par_map(nearest, x, y, par_table(centres, CLUSTERS)),
                         par_zip(members, sum_x, sum_y), CLUSTERS, par_plus, backend);
        for (int c = 0; c < CLUSTERS; c++)
            if (members[c])
                centres[c] = (point){(float)(sum_x[c] / (double)members[c]), (float)(sum_y[c] / (double)members[c])};
    }
    example_report(start);

    for (int c = 0; c < CLUSTERS; c++)
        printf("%" PRId64 " points around (%.7f, %.7f)\n", members[c], centres[c].x, centres[c].y);
    par_free(x);
    par_free(y);
    return 0;
}
