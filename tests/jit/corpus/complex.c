/* Complex numbers. Quotients and functions may differ by ulps, so they are only compared with known values. */
#include "corpus.h"

#include <complex.h>

// clang-format off
// NOLINTBEGIN
PAR_CODE(
    static uint64_t both(double complex z) { return mix(bits(creal(z)), bits(cimag(z))); }
    static float complex made(float re, float im) { return __builtin_complex(re, im); }
    static int near(double complex z, double re, double im) { return cabs(z - re - im * I) < 1e-5; }
    static const float complex turns[] = {1, I, -1, -I, 0.5 + 2 * I, (1 + I) * (3 - I)};
    typedef struct { char tag; double complex z; float complex w[2]; } wave;
    static const wave still = {1, 2.5 - I, {[1] = 3}};
    typedef struct __attribute__((packed)) { char tag; float complex z; } tight;
);

CASE(complex_arithmetic, { float complex z = made(x / 3, a), w = made(0.1f * b, x); return mix(both(z * w), both(z + w)) + mix(both(z - w), both(-z * z)); });
CASE(complex_beside_a_real, { float complex z = made(a, -0.0f); return mix(both(z + x), both(x - z)) + mix(both(z * x), both(x * z)) + mix(both(z - x), both(x + z)) + both(z / 7.0f); });
CASE(complex_beside_an_integer, { double complex z = made(0.25f + a, 0.1f); return mix(both(z * u + 1), both(b - z)) + both((a < b) + z); });
CASE(complex_zeros_beside_an_integer, { float complex z = made(x, -0.0f), w = z, v = z; w += a, v++; return mix(both(1 - conjf(z)), both(z * b)) + mix(both(w), both(v)); });
CASE(complex_precisions, { float complex z = made(x, 0.3f); return mix(both(z * 0.1), both(z * (0.1 + 0.7 * I))) + sizeof(z * 0.1) + 32 * sizeof(z * u) + 1024 * _Alignof(float complex); });
CASE(complex_types, { _Complex plain = x; __complex__ float f = x; return _Generic(f + 1, float complex: 1, default: 2) + _Generic(plain, long double complex: 4, double complex: 8) + 16 * sizeof(f == f); });
CASE(complex_literals, { return mix(both(x + 2.5i), both(0.1fi + a)) + both(1e-2jF * I) + both(_Complex_I * x); });
CASE(complex_conversions, { double complex z = 0.1 * x + 0.3 * I; float complex w = z; float f = z; int n = z; bool t = a * I; return mix(both(w), bits(f)) + n + t + both(u) + (long)(float complex)b; });
CASE(complex_conditions, { float complex z = made(a % 2, b % 2); int n = !z + 2 * (z && x) + 4 * (z || 0) + (z ? 8 : 0); if (z) n += 16; for (; z; z = 0) n += 32; return n; });
CASE(complex_equality, { float complex z = made(a % 2, b % 2); return (z == 1) + 2 * (z != I) + 4 * (0.0 == z) + 8 * (z == (double complex)z) + 16 * (z * 0.1f == z * 0.1); });
CASE(complex_choice, { float complex z = made(x, 1); return mix(both(a > 0 ? z : b), both(b > 0 ? 0.1 : z)) + sizeof(a ? z : 0.1); });
CASE(complex_assignments, { float complex v[] = {made(x, 1), 2}, *p = v; *p++ *= 0.1 + I; *p += x; *p -= I; v[0] /= 3.0f; float r = 2; r *= v[0]; int n = a; n += v[1]; return mix(both(v[0]), both(v[1] *= v[1])) + bits(r) + n + (p - v); });
CASE(complex_steps, { double complex z = made(x, 2), old = z++; --z, z--; return mix(both(old), both(++z)); });
CASE(complex_parts, { float complex z; __real__ z = x, __imag__ z = a; __imag__ z *= 2; float *im = &__imag__ z; ++*im; return mix(both(~z), bits(__real__(z * z))) + bits(__imag__ x + __real__ b) + bits(((float *)&z)[1]); });
CASE(complex_tables, { return mix(both(turns[u % 6]), both(still.z + still.w[u & 1])) + sizeof still; });
CASE(complex_members, { wave v = {.z = x, .w = {I}}; v.w[1] = v.z * v.w[0]; v.z += v.w[1]; union { float complex z; uint64_t word; } pun = {v.w[1]}; tight t = {1, v.z}; t.z = t.z * I; return mix(both(v.z), pun.word) + both(t.z) + offsetof(wave, w) + sizeof t; });
CASE(complex_after_a_jump, { switch (a & 1) { case 0:; float complex z = x * I; return both(z); default: return both((double complex){b}); } });
CASE(complex_exact_functions, { float complex z = made(x, a); double complex (*f)(double complex) = b > 0 ? conj : cproj; return mix(both(conjf(z)), both(f(z))) + bits(crealf(z) - cimagf(z) + cimag(x)) + both(cprojf(made(INFINITY, -1))); });
CASE(complex_quotients, { return near((1 + 2 * I) / (3 - 4 * I), -0.2, 0.4) + 2 * near(5 / made(2, 1), 2, -1) + 4 * near((1e300 + 1e300 * I) / (1e300 * I), 1, -1); });
CASE(complex_functions, { return near(csqrt(-4), 0, 2) + 2 * near(cexpf(M_PI / 2 * I), 0, 1) + 4 * near(clog(made(-1, -0.0f)), 0, -M_PI) + 8 * near(cpow(I, 2), -1, 0) + 16 * near(cargf(I), M_PI / 2, 0) + 32 * near(casin(csin(0.5 + I)), 0.5, 1); });
// NOLINTEND
