/* Turns each row of scores into probabilities, and picks its likeliest classes: work along one axis of a matrix. */
#include "example.h"

#include <math.h>
#include <parallel.h>
#include <stdio.h>
#include <stdlib.h>

enum { CLASSES = 1000, BEST = 3 };

/* The exponential of such a score would overflow, so each row's largest is taken off first. */
PAR_FUNCTION(float, score, (uint64_t i), { return (float)(200 * par_random_uniform(i, 1)); });
PAR_FUNCTION(float, weight, (float x, float largest), { return expf(x - largest); });

/* One value for each row, repeated along it. */
static par_view per_row(float *values) { return par_strides(values, 0, 1); }

int main(int argc, char **argv) {
    par_backend backend = example_start(argc, argv, 1, "[rows]");
    size_t rows = example_count(argc, argv, 2, 8192, 1 << 30);
    par_shape matrix = par_shape(CLASSES, rows);
    float *x = par_alloc(rows * CLASSES * sizeof *x, backend), *scale = par_alloc(rows * sizeof *scale, backend);
    float *chances = example_alloc(rows * BEST, sizeof *chances);
    int *classes = example_alloc(rows * BEST, sizeof *classes);
    generate_p(x, matrix, score, backend);

    double start = example_seconds();
    reduce_along_p(x, matrix, par_x, scale, -INFINITY, par_max, backend);
    transform_p(x, matrix, per_row(scale), x, weight, backend);
    reduce_along_p(x, matrix, par_x, scale, 0, par_plus, backend);
    transform_p(x, matrix, per_row(scale), x, par_divides, backend);
    top_k_along_p(x, matrix, par_x, BEST, chances, classes, par_greater, backend);
    example_report(start);

    for (size_t row = rows > 2 ? rows - 2 : 0; row < rows; row++)
        for (size_t i = row * BEST; i < (row + 1) * BEST; i++)
            printf("row %zu is of class %3d with probability %.6f\n", row, classes[i], chances[i]);
    par_free(x);
    par_free(scale);
    free(chances);
    free(classes);
    return 0;
}
