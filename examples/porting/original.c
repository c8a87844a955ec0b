/* A program as it was before docs/porting.md: it lights a scene for some frames. */
#include "scene.h"

#include <stdlib.h>

static surface surfaces[SURFACES];
static float brightness[SURFACES];

int main(void) {
    light lights[LIGHTS];
    make_surfaces(surfaces, SURFACES);
    for (int frame = 0; frame < FRAMES; frame++) {
        place_lights(lights, LIGHTS, frame);
        for (size_t i = 0; i < SURFACES; i++) {
            float sum = 0;
            for (int k = 0; k < LIGHTS; k++) sum += shade(&surfaces[i], &lights[k]);
            brightness[i] = sum;
        }
        report(brightness, SURFACES);
    }
    return EXIT_SUCCESS;
}
