#include "scene.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

static float between(float low, float high) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return low + (high - low) * (float)(state >> 8) * 0x1p-24F;
}

static vec3 within(float reach) {
    vec3 v;
    v.x = between(-reach, reach), v.y = between(-reach, reach), v.z = between(-reach, reach);
    return v;
}

void make_surfaces(surface *surfaces, size_t count) {
    for (size_t i = 0; i < count; i++) {
        surfaces[i].normal = unit(within(1));
        surfaces[i].position = add((vec3){0, 0, 10}, scale(surfaces[i].normal, 2));
        surfaces[i].made_of = (material)(i % MATERIALS);
    }
}

void place_lights(light *lights, int count, int frame) {
    for (int k = 0; k < count; k++) lights[k] = (light){within(5), (float)(10 + frame)};
}

void report(const float *brightness, size_t count) {
    double sum = 0;
    uint32_t checksum = 0, bits;
    for (size_t i = 0; i < count; i++) {
        memcpy(&bits, &brightness[i], sizeof bits);
        sum += brightness[i];
        checksum = checksum * 31 + bits;
    }
    printf("mean %.6f, checksum %08x\n", sum / (double)count, (unsigned)checksum);
}
