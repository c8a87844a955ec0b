/* _Float16, as its bits: a sign, 5 of exponent and 10 of fraction. It is only ever converted. The GPU does that in one
 * instruction, and constants are worked out by arithmetic. */
#pragma once

namespace par_user::builtin {

enum class half : unsigned short {};

constexpr float value_of_bits(unsigned bits) {
    const unsigned exponent = bits >> 10 & 31, fraction = bits & 1023;
    float x = exponent ? float(1024 + fraction) * float(1U << exponent) * 0x1p-25F : float(fraction) * 0x1p-24F;
    if (exponent == 31) x = fraction ? par_user::nanf() : infinityf();
    return bits >> 15 ? -x : x;
}

/* Adding 2^52 rounds to a whole number, and a tie to the even one. A carry out of the fraction raises the exponent. */
constexpr unsigned nearest_bits(double x) {
    const unsigned long bits = __builtin_bit_cast(unsigned long, x);
    const unsigned sign = unsigned(bits >> 63) << 15;
    const int exponent = int(bits >> 52 & 2047) - 1023, steps = exponent < -14 ? 0 : exponent + 14;
    if (exponent > 15) return sign | (bits << 1 > 0x7ffUL << 53 ? 0x7e00 : 0x7c00);
    const double digits = (sign ? -x : x) * 0x1p24 / double(1U << steps);
    return sign | ((unsigned(steps) << 10) + unsigned(digits + 0x1p52 - 0x1p52));
}

#ifdef __CUDA_ARCH__
inline float gpu_value(unsigned short bits) {
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
}

template <class Real> unsigned short gpu_bits(Real x) {
    unsigned short bits;
    if constexpr (sizeof x == sizeof(float))
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    else
        asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(x));
    return bits;
}
#endif

constexpr float to_float(half h) {
#ifdef __CUDA_ARCH__
    if (!__builtin_is_constant_evaluated()) return gpu_value((unsigned short)h);
#endif
    return value_of_bits(unsigned(h));
}

/* From a float or a double. */
template <class Real> constexpr half to_half(Real x) {
#ifdef __CUDA_ARCH__
    if (!__builtin_is_constant_evaluated()) return half(gpu_bits(x));
#endif
    return half(nearest_bits(x));
}

} // namespace par_user::builtin
