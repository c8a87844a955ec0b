/* std::complex, on the numbers of prelude_complex.cuh. It is included after prelude_cxx.cuh, once for each function
 * that names it. */

namespace file::std {

/* The translator spells the literals out. */
inline namespace literals {
inline namespace complex_literals {}
} // namespace literals

template <class T> struct complex {
    using value_type = T;
    builtin::complex<T> par_;

    constexpr complex(T re = 0, T im = 0) : par_{re, im} {}
    constexpr complex(builtin::complex<T> z) : par_(z) {}
    template <class U>
    constexpr explicit(sizeof(U) > sizeof(T)) complex(const complex<U> &z) : par_(builtin::in_precision<T>(z.par_)) {}
    template <class U> constexpr complex &operator=(const complex<U> &z) { return *this = complex(z); }

    constexpr T real() const { return par_.re; }
    constexpr T imag() const { return par_.im; }
    constexpr void real(T re) { par_.re = re; }
    constexpr void imag(T im) { par_.im = im; }

    /* As in libstdc++, a sum of two precisions is made in the wider, and a product in this one. */
#define PAR_COMPLEX_ASSIGNMENT(op, ...)                                                                            \
    constexpr complex &operator op##=(T x) { return par_ = par_ op x, *this; }                                     \
    template <class U, class Wide = __VA_ARGS__> constexpr complex &operator op##=(const complex<U> &z) {          \
        par_ = builtin::in_precision<T>(builtin::in_precision<Wide>(par_) op builtin::in_precision<Wide>(z.par_)); \
        return *this;                                                                                              \
    }
    PAR_COMPLEX_ASSIGNMENT(+, par_common_<T, U>)
    PAR_COMPLEX_ASSIGNMENT(-, par_common_<T, U>)
    PAR_COMPLEX_ASSIGNMENT(*, T)
    PAR_COMPLEX_ASSIGNMENT(/, T)
};

// clang-format off
#define PAR_COMPLEX_OPERATOR(op)                                                                                       \
    template <class T> constexpr complex<T> operator op(const complex<T> &a, const complex<T> &b) {                    \
        return a.par_ op b.par_;                                                                                       \
    }                                                                                                                  \
    template <class T> constexpr complex<T> operator op(const complex<T> &a, const T &b) { return a.par_ op b; }       \
    template <class T> constexpr complex<T> operator op(const T &a, const complex<T> &b) { return a op b.par_; }
PAR_COMPLEX_OPERATOR(+) PAR_COMPLEX_OPERATOR(-) PAR_COMPLEX_OPERATOR(*) PAR_COMPLEX_OPERATOR(/)

#define PAR_COMPLEX_FUNCTION(name)                                                                                     \
    template <class T> complex<T> name(const complex<T> &z) { return builtin::c##name(z.par_); }
#define PAR_COMPLEX_FUNCTIONS(X)                                                                                       \
    X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cos) X(cosh) X(exp) X(log) X(proj) X(sin) X(sinh) X(sqrt)     \
    X(tan) X(tanh)
PAR_COMPLEX_FUNCTIONS(PAR_COMPLEX_FUNCTION)
    // clang-format on

    template <class T>
    constexpr complex<T> operator+(const complex<T> &z) {
    return z;
}
template <class T> constexpr complex<T> operator-(const complex<T> &z) { return -z.par_; }
template <class T> constexpr bool operator==(const complex<T> &a, const complex<T> &b) { return a.par_ == b.par_; }
template <class T> constexpr bool operator==(const complex<T> &a, const T &b) { return a == complex<T>(b); }

template <class T> constexpr T real(const complex<T> &z) { return z.real(); }
template <class T> constexpr T imag(const complex<T> &z) { return z.imag(); }
template <class T> constexpr T norm(const complex<T> &z) { return z.real() * z.real() + z.imag() * z.imag(); }
template <class T> constexpr complex<T> conj(const complex<T> &z) { return ~z.par_; }
template <class T> T abs(const complex<T> &z) { return builtin::cabs(z.par_); }
template <class T> T arg(const complex<T> &z) { return builtin::carg(z.par_); }
template <class T> complex<T> log10(const complex<T> &z) { return log(z) / ::log(T(10)); }
template <class T> complex<T> polar(const T &length, const T &angle = T()) {
    return {length * ::cos(angle), length * ::sin(angle)};
}

/* A real number counts as a complex one. */
template <class A, class R = par_common_<A>> constexpr R real(A x) { return R(x); }
template <class A, class R = par_common_<A>> constexpr R imag(A) { return 0; }
template <class A, class R = par_common_<A>> constexpr R norm(A x) { return R(x) * R(x); }
template <class A, class R = par_common_<A>> constexpr complex<R> conj(A x) { return conj(complex<R>(R(x))); }
template <class A, class R = par_common_<A>> R arg(A x) { return arg(complex<R>(R(x))); }

template <class A, class B, class R = par_common_<A, B>> complex<R> pow(const complex<A> &a, const complex<B> &b) {
    return builtin::cpow(complex<R>(a).par_, complex<R>(b).par_);
}
template <class A, class B, class R = par_common_<A, B>> complex<R> pow(const complex<A> &a, const B &b) {
    return pow(a, complex<R>(R(b)));
}
template <class A, class B, class R = par_common_<A, B>> complex<R> pow(const A &a, const complex<B> &b) {
    return pow(complex<R>(R(a)), b);
}

/* As in libstdc++, a whole power keeps the precision, and goes by squaring. */
template <class T> complex<T> pow(const complex<T> &z, int power) {
    unsigned left = power < 0 ? -unsigned(power) : unsigned(power);
    complex<T> square = z, product = left % 2 ? z : complex<T>(1);
    while (left /= 2) {
        square *= square;
        if (left % 2) product *= square;
    }
    return power < 0 ? complex<T>(1) / product : product;
}

} // namespace file::std
