/* Conversions of _Float16, on its bits, so that the library needs no compiler that has the type. */
#include "dispatch/arguments/functor.h"
#include "dispatch/tuple.h"

#include <string.h>

/* A half has a sign, 5 bits of exponent and 10 of fraction. A float's exponent is biased by 112 more. */
// clang-format off
PAR_FUNCTION(float, float_of_half, (uint16_t half), {
    uint32_t magnitude = half & 0x7fffU, subnormal, bits;
    float x = (float)(int32_t)magnitude * 0x1p-24F;
    memcpy(&subnormal, &x, sizeof x);
    bits = (magnitude << 13) + (magnitude >= 0x7c00 ? 224U << 23 : 112U << 23);
    bits = (magnitude < 0x400 ? subnormal : bits) | (half & 0x8000U) << 16;
    memcpy(&x, &bits, sizeof x);
    return x;
});

/* Rounds to the nearest, and a tie to the even one. A subnormal half drops more of the float's digits than others do. */
PAR_FUNCTION(uint16_t, half_of_float, (float x), {
    uint32_t bits;
    memcpy(&bits, &x, sizeof x);
    uint32_t magnitude = bits & 0x7fffffffU, exponent = magnitude >> 23;
    uint32_t digits = exponent > 112 ? magnitude - (112U << 23) : (magnitude & 0x7fffff) | 0x800000;
    uint32_t dropped = exponent > 112 ? 13 : exponent > 100 ? 126 - exponent : 26;
    uint32_t half = (digits + (1U << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
    half = magnitude > 0x7f800000 ? 0x7e00 : half < 0x7c00 ? half : 0x7c00;
    return (uint16_t)(half | (bits >> 16 & 0x8000));
});

/* Cuts a double to a float's digits, with a last bit of 1 if any were lost. Rounding that again is like rounding once. */
PAR_FUNCTION(double, cut_to_odd, (double x), {
    uint64_t bits, lost = (UINT64_C(1) << 29) - 1;
    memcpy(&bits, &x, sizeof x);
    bits = (bits | ((bits & lost) + lost)) & ~lost;
    memcpy(&x, &bits, sizeof x);
    return x;
});
// clang-format on

par_expr *par_widen_half(par_frame *f, par_expr *e) {
    if (e->type.parts != PAR_HALF_PARTS) return e;
    return PAR_APPLY_OWN(f, float_of_half, par_bytes_of(f, e, 0, par_number(PAR_U16)));
}

/* An integer that a float would round is infinite as a half anyway. */
par_expr *par_round_to_half(par_frame *f, par_expr *number) {
    if (number->type.id == PAR_F64) number = PAR_APPLY_OWN(f, cut_to_odd, number);
    return par_bytes_of(f, PAR_APPLY_OWN(f, half_of_float, number), 0, PAR_HALF_TYPE);
}
