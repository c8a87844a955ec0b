/* Which of <functional>'s operators are also the library's own. */
#ifndef PARALLEL_FUNCTIONAL_HPP
#define PARALLEL_FUNCTIONAL_HPP

#include "describe.hpp"

extern "C++" {

/* All of <functional> would double the time that this header takes, and declare std::vector and std::array. */
#ifdef __GLIBCXX__
#include <bits/stl_function.h>
#else
#include <functional>
#endif

namespace par_ {

/* `operand` is the type that the arguments are converted to, or void. */
template <uint64_t Operator, class Operand> struct built_in {
    static constexpr uint64_t op = Operator;
    static constexpr bool compares = Operator >= PAR_OP_LESS_ && Operator <= PAR_OP_NOT_EQUAL_TO_;
    using operand = Operand;
};

template <class Object> struct standard : built_in<0, void> {};

/* Only an operator that the user has written can be called by its name. */
#define PAR_STANDARD_(name, op, symbol)                                                                       \
    template <class Operand> struct standard<name<Operand>> : built_in<op, Operand> {                         \
        template <class... Type> static auto overloaded(Type... x) -> decltype(operator symbol(x...), int{}); \
        static char overloaded(...);                                                                          \
    };

PAR_STANDARD_(std::plus, PAR_OP_PLUS_, +)
PAR_STANDARD_(std::minus, PAR_OP_MINUS_, -)
PAR_STANDARD_(std::multiplies, PAR_OP_MULTIPLIES_, *)
PAR_STANDARD_(std::divides, PAR_OP_DIVIDES_, /)
PAR_STANDARD_(std::negate, PAR_OP_NEGATE_, -)
PAR_STANDARD_(std::bit_and, PAR_OP_BIT_AND_, &)
PAR_STANDARD_(std::bit_or, PAR_OP_BIT_OR_, |)
PAR_STANDARD_(std::bit_xor, PAR_OP_BIT_XOR_, ^)
PAR_STANDARD_(std::less, PAR_OP_LESS_, <)
PAR_STANDARD_(std::greater, PAR_OP_GREATER_, >)
PAR_STANDARD_(std::less_equal, PAR_OP_LESS_EQUAL_, <=)
PAR_STANDARD_(std::greater_equal, PAR_OP_GREATER_EQUAL_, >=)
PAR_STANDARD_(std::equal_to, PAR_OP_EQUAL_TO_, ==)
PAR_STANDARD_(std::not_equal_to, PAR_OP_NOT_EQUAL_TO_, !=)

/* Whether the library's operator means on a `Type` what C++'s does. */
template <class Standard, class Type> constexpr bool means_the_same() {
    if constexpr (std::is_enum_v<Type> && Standard::compares)
        return sizeof(Standard::overloaded(Type{}, Type{})) == sizeof(char);
    else
        return !std::is_enum_v<Type> && class_of<Type>() != PAR_CLASS_STRUCT_ && is_element_class(class_of<Type>());
}

/* The type that C++ converts integers of mixed signs to. The library would compare them by value. */
template <class... Type> constexpr par_type_code common_unsigned_code() {
    if constexpr ((std::is_integral_v<Type> && ...) && (std::is_signed_v<Type> || ...))
        return std::is_unsigned_v<std::common_type_t<int, Type...>> ? code<std::common_type_t<int, Type...>> : 0;
    else
        return 0;
}

} // namespace par_
}

#endif
