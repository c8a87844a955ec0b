/* Bins particles into a grid: a sort on a computed key, then a search for where each cell starts. */
#include "example.h"

#include <parallel.h>
#include <stdio.h>

PAR_CODE(
    enum { SIDE = 64, CELLS = SIDE * SIDE };
    typedef struct { float x, y; } particle;

    /* In [0, 1), and likeliest in the middle. */
    static float coordinate(uint64_t bits) { return (float)((bits & 0xFFFF) + (bits >> 48)) / 0x1p17f; }
);

PAR_FUNCTION(particle, place, (uint64_t i), {
    float x = coordinate(par_random_bits(i, 1)), y = coordinate(par_random_bits(i, 2));
    return (particle){x, y};
});
PAR_FUNCTION(int, cell_of, (particle p), { return (int)(p.y * SIDE) * SIDE + (int)(p.x * SIDE); });

int main(int argc, char **argv) {
    par_backend backend = example_start(argc, argv, 1, "[particles]");
    size_t n = example_count(argc, argv, 2, 5000000, (size_t)1 << 40), empty, fullest;
    particle *particles = par_alloc(n * sizeof *particles, backend), first;
    generate_p(particles, n, place, backend);

    /* Cell c will hold the particles from starts[c] up to starts[c + 1]. */
    size_t starts[CELLS + 1];
    double start = example_seconds();
    sort_on_p(particles, n, par_map(cell_of, particles), backend);
    lower_bound_p(par_map(cell_of, particles), n, par_index, CELLS + 1, starts, backend);
    example_report(start);

    count_p(par_map(par_minus, starts + 1, starts), CELLS, 0, &empty, backend);
    max_element_p(par_map(par_minus, starts + 1, starts), CELLS, &fullest, backend);
    copy_p(particles + starts[fullest], 1, &first, backend);
    printf("%zu cells are empty; the fullest is cell %zu, with %zu particles, the first at %.6f %.6f\n", empty, fullest,
           starts[fullest + 1] - starts[fullest], first.x, first.y);
    par_free(particles);
    return 0;
}
