/* The operators of <functional>. Like prelude_cxx.cuh, it is included once for each function that may need it. */

namespace file::std {

#define PAR_UNARY_OPERATOR(name, Result, op)                                            \
    template <class T = void> struct name {                                             \
        constexpr Result operator()(const T &a) const { return op a; }                  \
    };                                                                                  \
    template <> struct name<void> {                                                     \
        template <class A> constexpr auto operator()(const A &a) const { return op a; } \
    };
#define PAR_BINARY_OPERATOR(name, Result, op)                                                                  \
    template <class T = void> struct name {                                                                    \
        constexpr Result operator()(const T &a, const T &b) const { return a op b; }                           \
    };                                                                                                         \
    template <> struct name<void> {                                                                            \
        template <class A, class B> constexpr auto operator()(const A &a, const B &b) const { return a op b; } \
    };

PAR_BINARY_OPERATOR(plus, T, +)
PAR_BINARY_OPERATOR(minus, T, -)
PAR_BINARY_OPERATOR(multiplies, T, *)
PAR_BINARY_OPERATOR(divides, T, /)
PAR_BINARY_OPERATOR(modulus, T, %)
PAR_BINARY_OPERATOR(bit_and, T, &)
PAR_BINARY_OPERATOR(bit_or, T, |)
PAR_BINARY_OPERATOR(bit_xor, T, ^)
PAR_BINARY_OPERATOR(logical_and, bool, &&)
PAR_BINARY_OPERATOR(logical_or, bool, ||)
PAR_BINARY_OPERATOR(equal_to, bool, ==)
PAR_BINARY_OPERATOR(not_equal_to, bool, !=)
PAR_BINARY_OPERATOR(less, bool, <)
PAR_BINARY_OPERATOR(greater, bool, >)
PAR_BINARY_OPERATOR(less_equal, bool, <=)
PAR_BINARY_OPERATOR(greater_equal, bool, >=)
PAR_UNARY_OPERATOR(negate, T, -)
PAR_UNARY_OPERATOR(bit_not, T, ~)
PAR_UNARY_OPERATOR(logical_not, bool, !)

struct identity {
    template <class A> constexpr A &&operator()(A &&a) const { return static_cast<A &&>(a); }
};

namespace ranges {
using equal_to = std::equal_to<>;
using not_equal_to = std::not_equal_to<>;
using less = std::less<>;
using greater = std::greater<>;
using less_equal = std::less_equal<>;
using greater_equal = std::greater_equal<>;
} // namespace ranges

} // namespace file::std
