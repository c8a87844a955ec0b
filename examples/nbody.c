/* An n-body simulation: each body reads all the others through a table.
 *
 * Under `fastest` the arrays are in host memory. The kicks, which cost n * n, move to the GPU once that pays, as in
 * `nbody fastest 32768 100`, and the light calls stay on the CPU. */
#include "example.h"

#include <math.h>
#include <parallel.h>
#include <stdio.h>

PAR_CODE(
    typedef struct { float x, y, z; } vector;

    static float coordinate(uint64_t i) { return (float)par_random_uniform(i, 1) - 0.5f; }
    static vector advance(vector from, vector rate, float time) {
        from.x += rate.x * time, from.y += rate.y * time, from.z += rate.z * time;
        return from;
    }
);

PAR_FUNCTION(vector, in_cube, (uint64_t i), {
    uint64_t first = 3 * i;
    return (vector){coordinate(first), coordinate(first + 1), coordinate(first + 2)};
});

/* The bodies share a mass of 1. Softening keeps close pairs finite, and a body's pull on itself zero. */
PAR_FUNCTION(void, kick, (vector *velocity, vector here, const vector *bodies, size_t n, float dt), {
    vector pull = {0, 0, 0};
    for (size_t j = 0; j < n; j++) {
        vector d = advance(bodies[j], here, -1);
        float squared = d.x * d.x + d.y * d.y + d.z * d.z + 0.01f;
        pull = advance(pull, d, 1 / (squared * sqrtf(squared)));
    }
    *velocity = advance(*velocity, pull, dt / (float)n);
});

PAR_FUNCTION(vector, drift, (vector position, vector velocity, float dt), { return advance(position, velocity, dt); });
PAR_FUNCTION(float, half_square, (vector v), { return (v.x * v.x + v.y * v.y + v.z * v.z) / 2; });

int main(int argc, char **argv) {
    par_backend backend = example_start(argc, argv, 2, "[bodies [steps]]");
    size_t n = example_count(argc, argv, 2, 8192, 1 << 24), steps = example_count(argc, argv, 3, 1, 1 << 24);
    vector *positions = par_alloc(n * sizeof *positions, backend), first;
    vector *velocities = par_alloc(n * sizeof *velocities, backend), at_rest = {0, 0, 0};
    generate_p(positions, n, in_cube, backend);
    fill_p(velocities, n, at_rest, backend);

    float dt = 0.1f;
    double start = example_seconds(), energy;
    size_t kicks_on_gpu = 0;
    for (size_t step = 0; step < steps; step++) {
        for_each_p(velocities, n, par_bind(kick, par_each(positions), par_table(positions, n), n, dt), backend);
        kicks_on_gpu += par_last_backend() == USING_CUDA;
        transform_p(positions, n, velocities, positions, par_bind(drift, dt), backend);
    }
    transform_reduce_p(velocities, n, 0, par_plus, half_square, &energy, backend);
    example_report(start);
    if (backend == USING_FASTEST) printf("%zu of %zu kicks ended on the GPU\n", kicks_on_gpu, steps);

    copy_p(positions, 1, &first, backend);
    printf("kinetic energy %.7f\nfirst body at %.6f %.6f %.6f\n", energy / (double)n, first.x, first.y, first.z);
    par_free(positions);
    par_free(velocities);
    return 0;
}
