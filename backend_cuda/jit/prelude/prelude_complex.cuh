/* C's complex numbers, and the functions of <complex.h>. They follow Annex G for finite values, the signs of zeros on
 * branch cuts included. An infinite part may give NaN. */
#pragma once

namespace par_user::builtin {

template <class T> struct complex {
    T re, im;

    constexpr explicit operator bool() const { return re != 0 || im != 0; }
    friend constexpr bool operator==(complex a, complex b) { return a.re == b.re && a.im == b.im; }
    friend constexpr bool operator!=(complex a, complex b) { return !(a == b); }

    friend constexpr complex operator-(complex z) { return {-z.re, -z.im}; }
    friend constexpr complex operator~(complex z) { return {z.re, -z.im}; }

    friend constexpr complex operator+(complex a, complex b) { return {a.re + b.re, a.im + b.im}; }
    friend constexpr complex operator+(complex a, T b) { return {a.re + b, a.im}; }
    friend constexpr complex operator+(T a, complex b) { return {a + b.re, b.im}; }

    friend constexpr complex operator-(complex a, complex b) { return {a.re - b.re, a.im - b.im}; }
    friend constexpr complex operator-(complex a, T b) { return {a.re - b, a.im}; }
    friend constexpr complex operator-(T a, complex b) { return {a - b.re, -b.im}; }

    friend constexpr complex operator*(complex a, complex b) {
        return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }
    friend constexpr complex operator*(complex a, T b) { return {a.re * b, a.im * b}; }
    friend constexpr complex operator*(T a, complex b) { return {a * b.re, a * b.im}; }

    /* Dividing through by the divisor's larger part keeps the products from overflowing (Smith, 1962). */
    friend constexpr complex operator/(complex a, complex b) {
        if (b.im == 0) return a / b.re;
        if ((b.re < 0 ? -b.re : b.re) < (b.im < 0 ? -b.im : b.im)) a = {a.im, -a.re}, b = {b.im, -b.re};
        const T ratio = b.im / b.re;
        return complex{a.re + a.im * ratio, a.im - a.re * ratio} / (b.re + b.im * ratio);
    }
    friend constexpr complex operator/(complex a, T b) { return {a.re / b, a.im / b}; }
    friend constexpr complex operator/(T a, complex b) { return complex{a, 0} / b; }
};

template <class To, class T> constexpr complex<To> in_precision(complex<T> z) { return {To(z.re), To(z.im)}; }

/* Exact products with i and -i. */
template <class T> complex<T> turned_left(complex<T> z) { return {-z.im, z.re}; }
template <class T> complex<T> turned_right(complex<T> z) { return {z.im, -z.re}; }

template <class T> constexpr T creal(complex<T> z) { return z.re; }
template <class T> constexpr T cimag(complex<T> z) { return z.im; }
template <class T> constexpr complex<T> conj(complex<T> z) { return ~z; }
template <class T> T cabs(complex<T> z) { return ::hypot(z.re, z.im); }
template <class T> T carg(complex<T> z) { return ::atan2(z.im, z.re); }

template <class T> complex<T> cproj(complex<T> z) {
    const T endless = infinityf();
    return ::fabs(z.re) == endless || ::fabs(z.im) == endless ? complex<T>{endless, ::copysign(T(0), z.im)} : z;
}

/* The larger part comes from a sum that cannot cancel, and the smaller from that. The scale keeps the sum in range. */
template <class T> complex<T> csqrt(complex<T> z) {
    if (!z || ::fabs(z.im) == infinityf()) return {::fabs(z.im), z.im};
    const T scale = ::fabs(z.re) < 1 && ::fabs(z.im) < 1 ? T(0x1p54) : T(0.5);
    const complex<T> scaled = z * (scale * scale);
    const T larger = ::sqrt((::fabs(scaled.re) + cabs(scaled)) / 2) / scale, smaller = ::fabs(z.im) / (2 * larger);
    return {z.re < 0 ? smaller : larger, ::copysign(z.re < 0 ? larger : smaller, z.im)};
}

template <class T> complex<T> cexp(complex<T> z) {
    const T length = ::exp(z.re);
    return z.im == 0 ? complex<T>{length, z.im} : length * complex<T>{::cos(z.im), ::sin(z.im)};
}

/* Near the unit circle, rounding the length would lose most of its logarithm's digits. */
template <class T> complex<T> clog(complex<T> z) {
    const T larger = ::fmax(::fabs(z.re), ::fabs(z.im)), smaller = ::fmin(::fabs(z.re), ::fabs(z.im)), length = cabs(z);
    const bool near_one = length > T(0.7) && length < 2;
    return {near_one ? ::log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2 : ::log(length), carg(z)};
}

template <class T> complex<T> cpow(complex<T> base, complex<T> power) {
    return !base && power.re > 0 ? complex<T>{} : cexp(power * clog(base));
}

template <class T> complex<T> csinh(complex<T> z) { return {::sinh(z.re) * ::cos(z.im), ::cosh(z.re) * ::sin(z.im)}; }
template <class T> complex<T> ccosh(complex<T> z) { return {::cosh(z.re) * ::cos(z.im), ::sinh(z.re) * ::sin(z.im)}; }

template <class T> complex<T> ctanh(complex<T> z) {
    const T sine = ::sin(z.im), cosine = ::cos(z.im);
    if (::fabs(z.re) > 20) return {::copysign(T(1), z.re), 4 * sine * cosine * ::exp(-2 * ::fabs(z.re))};
    const T growth = ::sinh(z.re);
    return complex<T>{growth * ::cosh(z.re), sine * cosine} / (growth * growth + cosine * cosine);
}

/* The inverses take two square roots, whose products do not cancel (Kahan, 1987). */
template <class T> complex<T> casin(complex<T> z) {
    const complex<T> below = csqrt(1 - z), above = csqrt(1 + z);
    return {::atan2(z.re, (below * above).re), ::asinh((~below * above).im)};
}

template <class T> complex<T> cacos(complex<T> z) {
    const complex<T> below = csqrt(1 - z), above = csqrt(1 + z);
    return {2 * ::atan2(below.re, above.re), ::asinh((~above * below).im)};
}

template <class T> complex<T> cacosh(complex<T> z) {
    const complex<T> angle = cacos(z);
    return {::fabs(angle.im), ::copysign(angle.re, z.im)};
}

/* Half of log(1 + z) - log(1 - z), on the side where the real part is positive. */
template <class T> complex<T> catanh(complex<T> z) {
    const complex<T> above{1 + ::fabs(z.re), z.im}, below{1 - ::fabs(z.re), z.im};
    const T distance = cabs(below);
    const T re = distance < T(0.5) ? (::log(cabs(above)) - ::log(distance)) / 2
                                   : ::log1p(4 * (::fabs(z.re) / distance) / distance) / 4;
    return {::copysign(re, z.re), (carg(above) + carg(below)) / 2};
}

template <class T> complex<T> csin(complex<T> z) { return turned_right(csinh(turned_left(z))); }
template <class T> complex<T> ccos(complex<T> z) { return ccosh(turned_left(z)); }
template <class T> complex<T> ctan(complex<T> z) { return turned_right(ctanh(turned_left(z))); }
template <class T> complex<T> casinh(complex<T> z) { return turned_right(casin(turned_left(z))); }
template <class T> complex<T> catan(complex<T> z) { return turned_right(catanh(turned_left(z))); }

} // namespace par_user::builtin
