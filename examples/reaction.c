/* The Gray-Scott model of two chemicals that react as they spread: one pass reads both fields and writes both. */
#include "example.h"
#include "picture.h"

#include <parallel.h>
#include <stdio.h>

PAR_CODE(
    typedef struct { uint8_t r, g, b; } pixel;

    static float spread(const float *at, ptrdiff_t row) { return at[-1] + at[1] + at[-row] + at[row] - 4 * at[0]; }
);

/* The square starts full of u, with drops of v in a few of its 8 x 8 blocks. */
PAR_FUNCTION(void, seed, (int x, int y, float *u, float *v), {
    bool drop = par_random_bits((uint64_t)(y / 8 * 65536 + x / 8), 1) % 50 == 0;
    *u = drop ? 0.5f : 1;
    *v = drop ? 0.25f : 0;
});

/* u is fed in, v turns it into more v, and v drains away. */
PAR_FUNCTION(void, react, (float *next_u, float *next_v, const float *u, const float *v, ptrdiff_t row), {
    const float feed = 0.037f, kill = 0.06f;
    float reaction = *u * *v * *v;
    float new_u = *u + 0.2f * spread(u, row) - reaction + feed * (1 - *u);
    float new_v = *v + 0.1f * spread(v, row) + reaction - (feed + kill) * *v;
    *next_u = new_u;
    *next_v = new_v < 1e-20f ? 0 : new_v; /* subnormal numbers would slow a CPU down */
});

/* From deep blue, where there is no v, to sand. */
PAR_FUNCTION(pixel, shade, (float v), {
    float t = v < 0.35f ? v / 0.35f : 1;
    return (pixel){(uint8_t)(15 + 235 * t * t), (uint8_t)(35 + 190 * t), (uint8_t)(85 + 85 * t)};
});

int main(int argc, char **argv) {
    par_backend backend = example_start(argc, argv, 3, "[side [steps [out.ppm]]]");
    size_t side = example_count(argc, argv, 2, 384, 1 << 16), steps = example_count(argc, argv, 3, 6000, 1 << 30);
    const char *path = argc > 4 ? argv[4] : "reaction.ppm";
    par_shape square = par_shape(side, side);
    size_t n = side * side;
    float *fields = par_alloc(4 * n * sizeof *fields, backend);
    float *u[] = {fields, fields + n}, *v[] = {fields + 2 * n, fields + 3 * n};
    for_each_index_p(square, par_bind(seed, par_each(u[0]), par_each(v[0])), backend);

    double start = example_seconds();
    for (size_t step = 0; step < steps; step++) {
        size_t now = step % 2, next = 1 - now;
        for_each_p(u[next], square,
                   par_bind(react, par_each(v[next]), par_around(u[now], 1, PAR_EDGE_WRAP),
                            par_around(v[now], 1, PAR_EDGE_WRAP), par_row),
                   backend);
    }
    example_report(start);

    ppm_image image = {side, side, example_alloc(n, sizeof(pixel))};
    transform_p(v[steps % 2], square, (pixel *)image.rgb, shade, backend);
    par_free(fields);
    picture_close(&image, path);
    printf("wrote %s\n", path);
    return 0;
}
