/* _Float16 in C++, whose text is not rewritten, so that the type itself must make the usual conversions. */
#pragma once

namespace par_user::builtin {

template <class T> constexpr bool is_real = false;
template <> constexpr bool is_real<float> = true;
template <> constexpr bool is_real<double> = true;

// clang-format off
/* The built-in numbers and plain enums. */
template <class T> concept native = !__is_class(T) && requires(T x) { x * 1.0; };

struct float16 {
    half bits;

    float16() = default;
    constexpr explicit float16(half h) : bits(h) {}
    /* The sum leaves a double as it is, and makes a float of anything else. */
    template <native T> constexpr float16(T x) : bits(to_half(x + -0.0F)) {}
    /* If it became an integer unasked, `h > 0 ? h : 0` could go either way. */
    template <native T> constexpr explicit(!is_real<T>) operator T() const { return T(to_float(bits)); }

    constexpr float16 operator+() const { return *this; }
    constexpr float16 operator-() const { return float16(half(unsigned(bits) ^ 0x8000)); }
    constexpr float16 &operator++() { return *this = to_float(bits) + 1; }
    constexpr float16 &operator--() { return *this = to_float(bits) - 1; }
    constexpr float16 operator++(int) { const float16 old = *this; return ++*this, old; }
    constexpr float16 operator--(int) { const float16 old = *this; return --*this, old; }
};

/* The type of an operation on a half and another number. */
template <class A, class B> struct usual {};
template <> struct usual<float16, float16> { using type = float16; };
template <native B> struct usual<float16, B> { using type = float16; };
template <> struct usual<float16, float> { using type = float; };
template <> struct usual<float16, double> { using type = double; };
template <native A> struct usual<A, float16> : usual<float16, A> {};

constexpr float widened(float16 h) { return to_float(h.bits); }
constexpr float widened(float x) { return x; }
constexpr double widened(double x) { return x; }

#define PAR_HALF_OPERATOR(Result, op)                                                                                  \
    template <class A, class B, class T = typename usual<A, B>::type> constexpr Result operator op(A a, B b) {         \
        return widened(T(a)) op widened(T(b));                                                                         \
    }
#define PAR_HALF_ARITHMETIC(op)                                                                                        \
    PAR_HALF_OPERATOR(T, op)                                                                                           \
    template <class A, class B, class = typename usual<A, B>::type> constexpr A &operator op##=(A &a, B b) {           \
        return a = A(a op b);                                                                                          \
    }

PAR_HALF_ARITHMETIC(+) PAR_HALF_ARITHMETIC(-) PAR_HALF_ARITHMETIC(*) PAR_HALF_ARITHMETIC(/)
PAR_HALF_OPERATOR(bool, ==) PAR_HALF_OPERATOR(bool, !=) PAR_HALF_OPERATOR(bool, <) PAR_HALF_OPERATOR(bool, >)
PAR_HALF_OPERATOR(bool, <=) PAR_HALF_OPERATOR(bool, >=)
// clang-format on

} // namespace par_user::builtin
