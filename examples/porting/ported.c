/* original.c after docs/porting.md. It prints the same, on the backend that its argument names. */
#include "embedded.h"
#include "scene.h"

#include <parallel.h>
#include <stdlib.h>

PAR_FUNCTION(float, light_up, (const surface *s, const light *lights, int count), {
    float sum = 0;
    for (int k = 0; k < count; k++) sum += shade(s, &lights[k]);
    return sum;
});

static surface surfaces[SURFACES];
static float brightness[SURFACES];

int main(int argc, char **argv) {
    par_backend backend = USING_AUTO;
    if (argc > 1 && par_backend_parse(argv[1], &backend)) return EXIT_FAILURE;

    light lights[LIGHTS];
    make_surfaces(surfaces, SURFACES);
    surface *resident = par_alloc(sizeof surfaces, backend);
    if (!resident || copy_p(surfaces, SURFACES, resident, backend)) return EXIT_FAILURE;
    for (int frame = 0; frame < FRAMES; frame++) {
        place_lights(lights, LIGHTS, frame);
        if (transform_p(resident, SURFACES, brightness, par_bind(light_up, par_table(lights, LIGHTS), LIGHTS), backend))
            return EXIT_FAILURE;
        report(brightness, SURFACES);
    }
    par_free(resident);
    return EXIT_SUCCESS;
}
