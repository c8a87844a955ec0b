/* y = A x for a matrix in compressed sparse rows. One segmented reduction shares out rows of very different lengths,
 * and the products are never stored. */
#include "example.h"

#include <math.h>
#include <parallel.h>
#include <stdio.h>

/* The first rows are long, and some of the later ones are empty. */
PAR_FUNCTION(size_t, row_length, (size_t row, size_t n), { return n / (row + 1) + row % 8 - 1; });
PAR_FUNCTION(uint32_t, any_column, (uint64_t i, uint64_t n), { return (uint32_t)(par_random_bits(i, 1) % n); });

int main(int argc, char **argv) {
    par_backend backend = example_start(argc, argv, 1, "[rows]");
    size_t n = example_count(argc, argv, 2, 500000, UINT32_MAX), entries;
    size_t *offsets = par_alloc((n + 1) * sizeof *offsets, backend);
    exclusive_scan_p(par_map(row_length, par_index, n), n + 1, offsets, 0, par_plus, backend);
    copy_p(offsets + n, 1, &entries, backend);
    uint32_t *column = par_alloc(entries * sizeof *column, backend);
    float *value = par_alloc(entries * sizeof *value, backend);
    double *x = par_alloc(n * sizeof *x, backend), *y = par_alloc(n * sizeof *y, backend), squares, last;
    generate_p(column, entries, par_bind(any_column, n), backend);
    generate_p(value, entries, par_bind(par_random_uniform, 2), backend);
    generate_p(x, n, par_bind(par_random_uniform, 3), backend);

    double start = example_seconds();
    segmented_reduce_p(par_map(par_multiplies, value, par_gather(x, n, column)), entries, offsets, n, y, 0, par_plus,
                       backend);
    example_report(start);

    inner_product_p(y, n, y, 0, &squares, backend);
    copy_p(y + n - 1, 1, &last, backend);
    printf("%zu rows, %zu entries: y has length %.6f and ends in %.6f\n", n, entries, sqrt(squares), last);
    par_free(offsets), par_free(column), par_free(value), par_free(x), par_free(y);
    return 0;
}
