/* Blurs a photo and finds its edges: two stencils, the first of which reads its input through a map. */
#include "example.h"
#include "picture.h"

#include <math.h>
#include <parallel.h>

PAR_CODE(typedef struct { uint8_t r, g, b; } pixel;);

PAR_FUNCTION(int, brightness, (pixel p), { return (77 * p.r + 150 * p.g + 29 * p.b) / 256; });

PAR_FUNCTION(float, blur, (const int *at, ptrdiff_t row), {
    const int weights[] = {1, 4, 6, 4, 1};
    int sum = 0;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++) sum += weights[dy + 2] * weights[dx + 2] * at[dy * row + dx];
    return (float)sum / 256;
});

PAR_FUNCTION(pixel, sobel, (const float *at, ptrdiff_t row), {
    float across = at[1 - row] + 2 * at[1] + at[1 + row] - at[-1 - row] - 2 * at[-1] - at[-1 + row];
    float down = at[row - 1] + 2 * at[row] + at[row + 1] - at[-row - 1] - 2 * at[-row] - at[-row + 1];
    float slope = sqrtf(across * across + down * down);
    uint8_t level = (uint8_t)(slope < 255 ? slope : 255);
    return (pixel){level, level, level};
});

int main(int argc, char **argv) {
    par_backend backend = example_start(argc, argv, 2, "[in.ppm [out.ppm]]");
    ppm_image image = picture_open(argc > 2 ? argv[2] : NULL);
    pixel *pixels = (pixel *)image.rgb;
    float *blurred = par_alloc(image.width * image.height * sizeof *blurred, backend);

    double start = example_seconds();
    stencil_p(par_map(brightness, pixels), image.width, image.height, blurred, 2, PAR_EDGE_CLAMP, blur, backend);
    stencil_p(blurred, image.width, image.height, pixels, 1, PAR_EDGE_CLAMP, sobel, backend);
    example_report(start);

    par_free(blurred);
    picture_close(&image, argc > 3 ? argv[3] : NULL);
    return 0;
}
