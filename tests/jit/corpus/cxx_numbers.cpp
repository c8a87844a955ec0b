/* std::complex, and _Float16 in C++. */
#include <complex>

#include "corpus.h"

// clang-format off
// NOLINTBEGIN
PAR_CODE(
    using cf = std::complex<float>;
    using cd = std::complex<double>;
    static uint64_t both(cd z) { return mix(bits(z.real()), bits(imag(z))); }
    static int near(cd z, double re, double im) { return abs(z - cd(re, im)) < 1e-5; }
    constexpr cf turns[] = {1, {0, 1}, cf(-1)};
);

CASE(cxx_complex_arithmetic, { cf z(x / 3, a), w{0.1f * b, x}; return mix(both(z * w + z), both(-z - w)) + mix(both(z * x + 1.0f), both(2.0f - z / 7.0f)) + both(+turns[u % 3]); });
CASE(cxx_complex_assignments, { cf z, w = x; z += w; z.imag(a); z *= cd(0.1, 0.7); z -= 2; z += cd(0.1, 0.3); z /= 4; w = cd(0.1, b); w.real(1); cd wide = z; wide *= w; w = 3; return mix(both(wide), both(cf(wide) + w)); });
CASE(cxx_complex_equality, { cf z(a % 2, b % 2); return (z == 1.0f) + 2 * (z != cf(0, 1)) + 4 * (0.0f == z) + 8 * (1.0f != z); });
CASE(cxx_complex_literals, { using namespace std::complex_literals; return mix(both(1.0 + 0.1i), both(x * 0.1if)) + both(2i); });
CASE(cxx_complex_exact_functions, { cf z(x, a); return mix(both(conj(z)), bits(norm(z))) + both(std::pow(z, 3)) + both(std::proj(z)) + bits(std::real(z) + std::norm(a) + std::imag(x)); });
CASE(cxx_complex_functions, { using namespace std; return near(sqrt(cf(-4)), 0, 2) + 2 * near(exp(cd(0, M_PI)), -1, 0) + 4 * near(polar(2.0, M_PI / 2), 0, 2) + 8 * near(pow(cf(0, 1), 2.0), -1, 0) + 16 * near(pow(2.0, cd(3)), 8, 0) + 32 * near(pow(cd(0, 2), -2), -0.25, 0) + 64 * near(log10(cd(100)) / cd(0, arg(cf(0, 1))), 0, -4 / M_PI); });

#ifdef __FLT16_MAX__
PAR_CODE(
    using half = _Float16;
    static uint64_t raw(half h) { uint16_t word; memcpy(&word, &h, sizeof h); return word; }
    constexpr half levels[] = {half(0.1), half(-0.0), 3, half(1e-7f)};
);

CASE(cxx_half_conversions, { half h = half(x), g = half(x * 0.1); float f = h; double d = g; return mix(raw(half(a * 77)), bits(f + d)) + int(h) + raw(levels[u % 4]) + bits(sqrtf(fabsf(h))); });
CASE(cxx_half_arithmetic, { half h = half(x), g = half(a / 7.0 + 0.01); return mix(raw(h + g), raw(h / g)) + mix(raw(2 * h), raw(-h)) + bits(h * 0.1f) + bits(0.1 - h) + sizeof(h * a) + raw(h > 0 ? h : 0); });
CASE(cxx_half_assignments, { half h = half(x), old = h++; h *= old; h /= 3; float f = 1; f += old; --old; return mix(raw(h), raw(old)) + bits(f) + !old + 2 * (h < old) + 4 * (old && h != 0.5); });
#endif
// NOLINTEND
