/* What the code that the library writes around a user's function relies on. */
#pragma once

namespace par_user {

using size_t = unsigned long;

struct alignas(16) max_align_t {
    char bytes[32];
};

/* With these, any type can be written to the left of a name. */
template <class T, size_t length> using array = T[length];
template <class Result, class... Parameters> using function = Result(Parameters...);

/* Any object, in a form that can be assigned even if it is an array. */
template <class T> struct box { T value; };

/* b++ and b--, which C has for a bool. */
inline bool step_after(volatile bool &b, int step) {
    bool old = b;
    b = old + step;
    return old;
}

/* Arithmetic on a pointer to variable-length arrays. The lengths come by reference, since the pointer's own expression
 * may be the cast that sets them. */
template <class... L> long product(L... factors) { return (factors * ...); }
template <class T, class... L> T *moved_by_arrays(T *p, long n, const L &...lengths) {
    return p + product(n, lengths...);
}
template <class P, class... L> P advance_by_arrays(P &p, long n, const L &...lengths) {
    return p += product(n, lengths...);
}
template <class A, class B, class... L> long arrays_apart(A *a, B *b, const L &...lengths) {
    return (a - b) / product(lengths...);
}

constexpr float infinityf() { return __builtin_bit_cast(float, 0x7f800000); }
constexpr float nanf() { return __builtin_bit_cast(float, 0x7fc00000); }
constexpr double infinity() { return __builtin_bit_cast(double, 0x7ff0000000000000); }
constexpr double nan() { return __builtin_bit_cast(double, 0x7ff8000000000000); }

template <int position, class T, class... Rest> struct nth : nth<position - 1, Rest...> {};
template <class T, class... Rest> struct nth<0, T, Rest...> { using type = T; };
template <class T, class... Rest> struct nth<0, T *, Rest...> : nth<0, T> {};

/* Position 0 is the result. Of a pointer, it is the target that counts. */
template <int position, class Result, class... Parameters>
constexpr bool laid_out(Result (*)(Parameters...), size_t size, size_t alignment) {
    using T = typename nth<position, Result, Parameters...>::type;
    return sizeof(T) == size && alignof(T) == alignment;
}

} // namespace par_user
