/* Floating point. Only functions that IEEE 754 rounds exactly appear, since the others may differ by ulps. */
#include "corpus.h"

// clang-format off
// NOLINTBEGIN
CASE(sqrt_is_double, { return bits(sqrt(fabs(x))); });
CASE(sqrtf_is_float, { return bits(sqrtf(fabsf(x))); });
CASE(sqrt_of_an_integer, { return bits(sqrt(u)); });
CASE(fabs_is_double, { return bits(fabs(x) * x / 3); });
CASE(pow_is_double, { return sizeof pow(x, 2) + 10 * sizeof exp(x) + 100 * sizeof powf(1.0, 2.0); });
CASE(fmaxf_narrows, { return bits(fmaxf(u * 0.1, 0.3)); });
CASE(fmin_widens, { return bits(fmin(x, 0.1) * x); });
CASE(no_contraction, { float y = x / 3; return mix(bits(x * x - y * y), bits(x * 0.1 + a)); });
CASE(no_contraction_across_statements, { float p = x * x; p += a; double q = x * 0.1; return mix(bits(p), bits(q - b)); });
CASE(fused_on_request, { return mix(bits(fmaf(x, x, a)), bits(fma(x, 0.1, b))); });
CASE(exact_division, { return mix(bits(1 / (fabsf(x) + 1)), bits(x / 7.0)); });
CASE(subnormals_are_kept, { return mix(bits(x * FLT_MIN / 4096), bits(x * DBL_MIN / 4096)); });
CASE(float_limits, { return bits(FLT_MAX) ^ bits(FLT_EPSILON * x) ^ bits(FLT_TRUE_MIN) ^ FLT_DIG; });
CASE(double_limits, { return bits(-DBL_MAX) ^ bits(DBL_EPSILON * x) ^ bits(DBL_TRUE_MIN); });
CASE(infinities, { return mix(bits(INFINITY), bits(-HUGE_VAL)) + (x < HUGE_VALF) + bits(1 / 0.0); });
CASE(not_a_number, { float n = a > 0 ? NAN : x; return (n != n) + 2 * !!isnan(n) + 4 * !!isnan(nan("")) + 8 * (fmaxf(n, 1e9f) > 0); });
CASE(classification, { float y = x * 1e37f; return !!isinf(y) + 2 * !!isfinite(y) + 4 * !!isnormal(x) + 8 * !!signbit(x); });
CASE(fp_classes, { return fpclassify(x) + 8 * fpclassify((double)x) + 64 * (fpclassify(x * 1e38f) == FP_INFINITE); });
CASE(quiet_comparisons, { return isgreater(x, 1.0) + 2 * islessequal(x, 2.0f) + 4 * isunordered(x, NAN); });
CASE(negative_zero, { return mix(bits(-0.0 * a), bits(copysign(2, x))) + bits(0.0f - x); });
CASE(rounding, { return bits(floor(x) + 3 * ceilf(x) + 5 * trunc(x) + 7 * round(x) + 11 * rintf(x) + nearbyint(x)); });
CASE(rounding_to_integers, { return mix(lround(x), lrintf(x)) + llround(a / 2.0); });
CASE(remainders, { return mix(bits(fmod(x, 0.7)), bits(remainderf(x, 3))) + bits(fdim(x, a)); });
CASE(exponents, { int e; double m = frexp(x, &e); return mix(bits(ldexp(m, a)), e) + bits(scalbnf(1, b)); });
CASE(whole_and_fraction, { float w; float f = modff(x, &w); return mix(bits(w), bits(f)); });
CASE(next_float, { return mix(bits(nextafterf(x, 2000)), bits(nextafter(x, -2000))); });
CASE(real_literals, { return bits(1e3 + .5 + 5. + 1E-3f + 0x1.8p1 + 010.5 + 0.1f) ^ bits(1.00000005960464478f); });
CASE(math_constants, { return bits(x * M_PI / 180 + (float)M_SQRT2); });
CASE(integers_to_reals, { return bits((float)u) ^ bits((double)mix(u, a)) ^ bits((float)mix(a, u)) ^ bits((float)16777217); });
CASE(reals_to_integers, { return mix((int)x, (long)(x * 1e10)) + (uint8_t)fabsf(x / 4) + (int)-2.9; });
CASE(conditional_widens, { return bits((a > 0 ? x : b) / 3 + (a > 0 ? x : 1.0) / 3); });
CASE(kahan_sum, {
    float sum = 0, lost = 0;
    for (int k = 1; k < 20; k++) {
        float y = x / k - lost, t = sum + y;
        lost = t - sum - y;
        sum = t;
    }
    return mix(bits(sum), bits(lost));
});
CASE(real_conditions, { float y = x; y++; return (x ? 1 : 0) + 2 * !x + 4 * (x && 0.5) + bits(y); });
CASE(math_through_a_pointer, { double (*f)(double) = a > 0 ? floor : fabs; return bits(f(x) + (*f)(a)); });
CASE(random_numbers, { return par_random_bits(u, a) ^ bits(par_random_uniform(b, 7)); });
// NOLINTEND
