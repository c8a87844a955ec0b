/* Tones a photo: one function over a pixel struct, on any backend. */
#include "example.h"
#include "picture.h"

#include <parallel.h>

PAR_CODE(
    typedef struct { uint8_t r, g, b; } pixel;

    static uint8_t mix(pixel p, float red, float green, float blue) {
        int level = (int)(red * p.r + green * p.g + blue * p.b + 0.5f);
        return (uint8_t)(level < 255 ? level : 255);
    }
);

PAR_FUNCTION(pixel, sepia, (pixel p), {
    pixel toned;
    toned.r = mix(p, 0.393f, 0.769f, 0.189f);
    toned.g = mix(p, 0.349f, 0.686f, 0.168f);
    toned.b = mix(p, 0.272f, 0.534f, 0.131f);
    return toned;
});

int main(int argc, char **argv) {
    par_backend backend = example_start(argc, argv, 2, "[in.ppm [out.ppm]]");
    ppm_image image = picture_open(argc > 2 ? argv[2] : NULL);
    pixel *pixels = (pixel *)image.rgb;

    double start = example_seconds();
    transform_p(pixels, pixels + image.width * image.height, pixels, sepia, backend);
    example_report(start);

    picture_close(&image, argc > 3 ? argv[3] : NULL);
    return 0;
}
