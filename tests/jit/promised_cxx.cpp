/* The manual's names in C++, with and without std::. promised.c checks them. */
#include "promised.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>

// clang-format off
// NOLINTBEGIN
NAMES(cxx_math, MATH_NAMES());
NAMES(cxx_types_and_library, TYPE_NAMES() LIBRARY_NAMES());
NAMES(cxx_others, OTHER_NAMES BESSEL_NAMES(SIZE));

/* Older libraries lack the float names, such as std::sqrtf. */
namespace std {
#define FLOAT_NAME(name) using ::name##f;
FLOAT_NAME(acos) FLOAT_NAME(asin) FLOAT_NAME(atan) FLOAT_NAME(atan2) FLOAT_NAME(ceil) FLOAT_NAME(cos) FLOAT_NAME(cosh)
FLOAT_NAME(exp) FLOAT_NAME(fabs) FLOAT_NAME(floor) FLOAT_NAME(fmod) FLOAT_NAME(frexp) FLOAT_NAME(ldexp) FLOAT_NAME(log)
FLOAT_NAME(log10) FLOAT_NAME(modf) FLOAT_NAME(pow) FLOAT_NAME(sin) FLOAT_NAME(sinh) FLOAT_NAME(sqrt) FLOAT_NAME(tan)
FLOAT_NAME(tanh)
}

NAMES(std_math, MATH_NAMES(std::) V(std::hypot(x, y, 1)) V(std::hypot(xf, yf, xf)) V(sizeof std::remquo(xf, yf, &k)));
NAMES(std_types_and_library, TYPE_NAMES(std::) LIBRARY_NAMES(std::)
    std::nullptr_t null = nullptr;
    std::byte b = ~std::byte(m) << 1 & std::byte{0xf0};
    b ^= std::byte{1} | b >> 4;
    V(out != null) V(std::to_integer<int>(b))

    auto greater = [](double p, double q) { return p > q; };
    double left[] = {x, y}, right[] = {y, x};
    std::swap(left, right), std::swap(x, y);
    V(left[0]) V(std::min(x, y)) V(std::max(x, y)) V(std::clamp(x, 0.0, 1.0)) V(std::min({x, y, 1.0})) V(std::max({x, y}))
    V(std::min(x, y, greater)) V(std::max(x, y, greater)) V(std::clamp(y, 1.0, 0.5, greater))
    V(std::min({x, y, 1.0}, greater)) V(std::max({x, y, 1.0}, greater))
);

PAR_CODE(
    template <class T> static void limits_of(double *out, int &n) {
        using L = std::numeric_limits<T>;
        V(L::is_specialized + 2 * L::is_integer + 4 * L::is_exact + 8 * L::is_bounded + 16 * L::is_signed +
          32 * L::is_modulo + 64 * L::is_iec559 + 128 * L::has_infinity + 256 * L::has_quiet_NaN +
          512 * L::has_signaling_NaN)
        V(L::has_denorm) V(L::round_style) V(L::radix) V(L::digits) V(L::digits10) V(L::max_digits10) V(L::min_exponent)
        V(L::min_exponent10) V(L::max_exponent) V(L::max_exponent10) V(L::max()) V(L::min()) V(L::lowest())
        V(L::epsilon()) V(L::round_error()) V(L::infinity()) V(L::denorm_min()) V(L::quiet_NaN() != L::quiet_NaN())
        V(L::signaling_NaN() != L::signaling_NaN())
    }
    template <class... T> static void limits_of_each(double *out, int &n) { (limits_of<T>(out, n), ...); }
);
NAMES(std_numeric_limits,
    limits_of_each<bool, char, signed char, unsigned char, short, unsigned short, int, unsigned, long, unsigned long,
                   long long, unsigned long long, float, double, const int>(out, n);
);
// NOLINTEND
