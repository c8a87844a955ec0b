// The built-in operators, comparisons and conversions, as core/expr.h defines them.
#pragma once

#include "base.cuh"

namespace par {

template <class To, class From> PAR_DEVICE_FN To converted(From x) {
    if constexpr (is_float<From> && !is_float<To> && !same<To, bool>) {
        constexpr int digits = 8 * sizeof(To) - is_signed<To>;
        constexpr To most = To(~0ull >> (64 - digits)), least = is_signed<To> ? To(~most) : To(0);
        constexpr From past = From(2) * From(1ull << (digits - 1));
        return x >= past ? most : x <= From(least) ? least : x == x ? To(x) : To(0);
    } else {
        return To(x);
    }
}

enum : int { below = 1, equal = 2, above = 4, left_nan = 8, right_nan = 16, both_nan = 32 };

template <class A, class B> PAR_DEVICE_FN bool related(int relations, A a, B b) {
    if constexpr (!same<A, B>) { // an i64 and a u64
        return a < 0 ? relations & below : related(relations, u64(a), b);
    } else {
        bool holds = (relations & below && a < b) | (relations & equal && a == b) | (relations & above && a > b);
        if constexpr (is_float<A>)
            holds |= (relations & left_nan && a != a && b == b) | (relations & right_nan && a == a && b != b) |
                     (relations & both_nan && a != a && b != b);
        return holds;
    }
}

// The same for relations that are known. The built-in orders of floats take two comparisons this way, and not three.
template <int relations, class A, class B> PAR_DEVICE_FN bool related(A a, B b) {
    if constexpr (is_float<A> && relations == (below | right_nan))
        return !(a >= b) & (a == a);
    else if constexpr (is_float<A> && relations == (above | right_nan))
        return !(a <= b) & (a == a);
    else
        return related(relations, a, b);
}

// Integers wrap, so they are computed without a sign.
template <class T> using wrapping = either<is_float<T>, T, either<sizeof(T) == 8, u64, u32>>;

#define PAR_WRAPPING_OPERATOR(name, symbol)                                                                        \
    struct name {                                                                                                  \
        template <class T> static PAR_DEVICE_FN T of(T a, T b) { return T(wrapping<T>(a) symbol wrapping<T>(b)); } \
    }
PAR_WRAPPING_OPERATOR(minus, -);
PAR_WRAPPING_OPERATOR(bit_and, &);
PAR_WRAPPING_OPERATOR(bit_or, |);
PAR_WRAPPING_OPERATOR(bit_xor, ^);
PAR_WRAPPING_OPERATOR(plus, +);
#undef PAR_WRAPPING_OPERATOR

// A product by intrinsic is never contracted, even in a kernel whose functions may be.
struct multiplies {
    static PAR_DEVICE_FN f32 of(f32 a, f32 b) { return __fmul_rn(a, b); }
    static PAR_DEVICE_FN f64 of(f64 a, f64 b) { return __dmul_rn(a, b); }
    template <class T> static PAR_DEVICE_FN T of(T a, T b) { return T(wrapping<T>(a) * wrapping<T>(b)); }
};

struct square {
    template <class T> static PAR_DEVICE_FN T of(T a) { return multiplies::of(a, a); }
};

struct negate {
    template <class T> static PAR_DEVICE_FN T of(T a) { return is_float<T> ? T(-a) : minus::of(T(0), a); }
};

struct divides {
    template <class T> static PAR_DEVICE_FN T of(T a, T b) {
        if constexpr (is_float<T>)
            return a / b;
        else
            return !b ? T(0) : is_signed<T> && b == T(-1) ? negate::of(a) : T(a / b);
    }
};

struct minimum {
    template <class A, class B> static PAR_DEVICE_FN A of(A a, B b) {
        return related(above | left_nan, a, b) ? A(b) : a;
    }
};

struct maximum {
    template <class A, class B> static PAR_DEVICE_FN B of(A a, B b) {
        return related(below | left_nan, a, b) ? b : B(a);
    }
};

struct absolute {
    static PAR_DEVICE_FN f32 of(f32 a) { return fabsf(a); }
    static PAR_DEVICE_FN f64 of(f64 a) { return fabs(a); }
    template <class T> static PAR_DEVICE_FN T of(T a) { return related(below, a, T(0)) ? negate::of(a) : a; }
};

struct root {
    static PAR_DEVICE_FN f32 of(f32 a) { return sqrtf(a); }
    template <class T> static PAR_DEVICE_FN T of(T a) { return converted<T>(sqrt(f64(a))); }
};

} // namespace par
