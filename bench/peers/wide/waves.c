/* Built twice: as the library's side, and with OpenMP and -ffast-math as the peer. */
#define PAR_FAST_MATH
#include "calls.h"

#include <math.h>

PAR_FUNCTION(float, wave, (float x), { return expf(x) * sinf(x); });

#ifdef _OPENMP
par_status wide_waves_by_loop(const wide_arrays *a) {
    const float *x = a->x;
    float *out = a->out;
#pragma omp parallel for simd
    for (size_t i = 0; i < a->n; i++) out[i] = expf(x[i]) * sinf(x[i]);
    return PAR_OK;
}
#else
par_status wide_waves(const wide_arrays *a) {
    return transform_p((const float *)a->x, a->n, (float *)a->out, wave, a->on);
}
#endif
