/* Makes a scene, and reports on its picture. */
#ifndef SCENE_H
#define SCENE_H

#include "material.h"

#include <stddef.h>

enum { SURFACES = 200000, LIGHTS = 16, FRAMES = 4 };

void make_surfaces(surface *surfaces, size_t count);
void place_lights(light *lights, int count, int frame);
void report(const float *brightness, size_t count);

#endif
