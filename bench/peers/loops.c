#include "loops.h"

#include "ours.h"

void loop_saxpy(float a, const float *restrict x, float *restrict y, size_t n) {
    for (size_t i = 0; i < n; i++) y[i] = a * x[i] + y[i];
}

void loop_polynomial(const float *restrict x, float *restrict out, size_t n) {
    for (size_t i = 0; i < n; i++) out[i] = POLYNOMIAL(x[i]);
}
