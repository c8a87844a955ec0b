/* How surfaces reflect light. */
#ifndef MATERIAL_H
#define MATERIAL_H

#include "vec3.h"

typedef enum { CHALK, PLASTIC, STEEL, MATERIALS } material;

typedef struct {
    vec3 position, normal;
    material made_of;
} surface;

typedef struct {
    vec3 position;
    float power;
} light;

/* The brightness that one light gives a surface, seen from the origin. */
float shade(const surface *s, const light *l);

#endif
