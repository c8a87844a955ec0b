#include "material.h"

#include <assert.h>

#ifndef SHARPNESS
#define SHARPNESS 4
#endif

static const struct {
    float diffuse, glossy;
} reflectance[MATERIALS] = {[CHALK] = {0.9F, 0}, [PLASTIC] = {0.6F, 0.3F}, [STEEL] = {0.1F, 0.8F}};

static float highlight(float cosine) {
    for (int k = 0; k < SHARPNESS; k++) cosine *= cosine;
    return cosine;
}

float shade(const surface *s, const light *l) {
    assert(s->made_of < MATERIALS);
    vec3 to_eye = scale(s->position, -1), to_light = add(l->position, to_eye);
    float facing = dot(s->normal, unit(to_light));
    if (facing <= 0) return 0;
    float gloss = highlight(dot(s->normal, unit(add(unit(to_light), unit(to_eye)))));
    float reflected = reflectance[s->made_of].diffuse * facing + reflectance[s->made_of].glossy * gloss;
    return reflected * l->power / dot(to_light, to_light);
}
