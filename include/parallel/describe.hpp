/* How C++ types and parameters become descriptors. describe.h defines the same macros for C, and those of
 * arguments.hpp too. */
#ifndef PARALLEL_DESCRIBE_HPP
#define PARALLEL_DESCRIBE_HPP

#if __cplusplus < 201703L
#error "parallel.h needs C++17 or later: compile with -std=c++17"
#endif

#include "abi.h"
#include "atomic.h"
#include "compiler.h"
#include "each.h"
#include "loops.h"

/* This holds even where the user has put the include inside extern "C". */
extern "C++" {

#include <iterator>
#include <math.h> /* so that sqrt(x) picks the same overload here as on the GPU */
#include <type_traits>
#include <utility>

/* std::complex is declared here, since <complex> would slow down every file that has no use for it. */
#if defined __GLIBCXX__
namespace std {
_GLIBCXX_BEGIN_NAMESPACE_VERSION
template <class> class complex; // NOLINT(cert-dcl58-cpp): this is the library's own declaration
_GLIBCXX_END_NAMESPACE_VERSION
} // namespace std
#else
#include <complex>
#endif

/* Names that the macros spell out end in an underscore, since the user's own macros are in force there. */
namespace par_ {

/* ---- Types ---- */

template <class Type> inline constexpr bool is_complex_ = false;
template <> inline constexpr bool is_complex_<std::complex<float>> = true;
template <> inline constexpr bool is_complex_<std::complex<double>> = true;

template <class Type> constexpr uint64_t class_of() {
    if constexpr (std::is_enum_v<Type>) return class_of<std::underlying_type_t<Type>>();
    if (std::is_same_v<Type, bool>) return PAR_CLASS_BOOL_;
    if (std::is_integral_v<Type>) return std::is_signed_v<Type> ? PAR_CLASS_SIGNED_ : PAR_CLASS_UNSIGNED_;
    if (std::is_same_v<Type, float> || std::is_same_v<Type, double>) return PAR_CLASS_FLOAT_;
    if (std::is_same_v<Type, par_half_type_>) return PAR_CLASS_HALF_;
    if (is_complex_<Type>) return PAR_CLASS_COMPLEX_;
    if (std::is_same_v<Type, par_view>) return PAR_CLASS_VIEW_;
    if (std::is_same_v<Type, par_functor>) return PAR_CLASS_FUNCTOR_;
    if (std::is_same_v<Type, par_map_needs_par_keep>) return PAR_CLASS_MAP_;
    if (std::is_same_v<Type, par_bind_needs_par_keep>) return PAR_CLASS_BINDING_;
    if (std::is_same_v<Type, par_object>) return PAR_CLASS_OBJECT_;
    if (std::is_same_v<Type, par_shape>) return PAR_CLASS_SHAPE_;
    return std::is_class_v<Type> || std::is_union_v<Type> ? PAR_CLASS_STRUCT_ : PAR_CLASS_OTHER_;
}

/* std::is_trivially_copyable, but for GCC 12 denying it of a lambda once its deleted assignment has been looked at. */
template <class Type> constexpr bool copies_as_bytes() {
    if constexpr (std::is_trivially_copyable_v<Type>)
        return true;
    else
        return std::is_trivially_copy_constructible_v<Type> && !std::is_move_assignable_v<std::remove_cv_t<Type>>;
}

/* Things that have no size are described by their class alone. */
template <class Type> constexpr par_type_code element_code_() {
    if constexpr (std::is_void_v<Type>) {
        return PAR_CLASS_VOID_;
    } else if constexpr (std::is_function_v<Type>) {
        return PAR_CLASS_FUNCTION_;
    } else if constexpr (std::is_same_v<Type, par_queue>) {
        return PAR_CLASS_QUEUE_;
    } else {
        static_assert(copies_as_bytes<std::remove_cv_t<Type>>(),
                      "elements and values must be trivially copyable: use numbers and plain structs, and pass a "
                      "container as v.begin(), v.end()");
        return PAR_SIZE_AND_ALIGN_(sizeof(Type), alignof(Type)) | (std::is_const_v<Type> ? PAR_CONST_ : 0) |
               (std::is_same_v<std::remove_cv_t<Type>, char> ? PAR_PLAIN_CHAR_ : 0) |
               class_of<std::remove_cv_t<Type>>();
    }
}

template <class Type> inline constexpr par_type_code code = element_code_<Type>();
template <class Type> inline constexpr par_type_code code<Type *> = PAR_POINTER_ | element_code_<Type>();

/* Whether a PAR_CLASS_*_ is that of a number or a struct. */
constexpr bool is_element_class(uint64_t kind) {
    return kind != PAR_CLASS_OTHER_ && kind != PAR_CLASS_VIEW_ && kind != PAR_CLASS_FUNCTOR_ &&
           kind != PAR_CLASS_SHAPE_;
}

/* ---- Functions ---- */

/* A function object, as the last parameter of the function that calls it. It stands still in every loop. */
template <class Type> struct last_parameter { Type value; };
template <class Type> inline constexpr bool is_last_parameter = false;
template <class Type> inline constexpr bool is_last_parameter<const last_parameter<Type> &> = true;

/* A const reference is described as a value, and any other reference as a pointer. */
template <class Parameter> struct parameter {
    using target = std::remove_reference_t<Parameter>;
    static constexpr bool is_changed = std::is_lvalue_reference_v<Parameter> && !std::is_const_v<target>;
    using value = std::conditional_t<is_changed, target *, std::remove_cv_t<target>>;
    using element = std::remove_pointer_t<value>;
    static constexpr bool is_pointer = std::is_pointer_v<value>;
    static_assert(!std::is_rvalue_reference_v<Parameter> &&
                      !(std::is_reference_v<Parameter> && std::is_pointer_v<target>),
                  "a parameter is no `T &&`, and no reference to a pointer: take it by value");
    static_assert(std::is_object_v<element> && !std::is_pointer_v<element> && !std::is_array_v<element>,
                  "a PAR_FUNCTION takes numbers, structs and pointers to them: change the parameter, or define a "
                  "helper in PAR_CODE");

    __attribute__((__always_inline__)) static decltype(auto) at(void *first, size_t i) {
        if constexpr (is_changed)
            return static_cast<element *>(first)[i];
        else if constexpr (is_pointer)
            return static_cast<element *>(first) + i;
        else
            return static_cast<const element *>(first)[i];
    }
};

template <class Result> using stored_ = std::conditional_t<std::is_void_v<Result>, char, std::remove_cv_t<Result>>;

template <class Result> inline constexpr par_type_code result_code_ = element_code_<std::remove_cv_t<Result>>();
template <class Result> inline constexpr bool is_bool_ = std::is_same_v<Result, bool>;

template <class Function, class Places> struct signature;
template <class Result, class... Parameter, size_t... Place>
struct signature<Result(Parameter...), std::index_sequence<Place...>> {
    /* Two zeros at the end stand for parameters that are not there. */
    struct code_list {
        par_type_code of_[sizeof...(Place) + 2];
    };
    static constexpr code_list codes_ = {{code<typename parameter<Parameter>::value>...}};
    static constexpr size_t sizes_[sizeof...(Place) + 2] = {
        (is_last_parameter<Parameter> ? 0 : sizeof(typename parameter<Parameter>::element))...};
    static constexpr uint64_t object_bit_ =
        (UINT64_C(0) | ... | (uint64_t{is_last_parameter<Parameter>} << Place % 64));
    static constexpr uint64_t pointer_bits_ =
        (UINT64_C(0) | ... | (uint64_t{parameter<Parameter>::is_pointer} << Place % 64));
    static constexpr uint64_t const_bits_ =
        (UINT64_C(0) | ... | (uint64_t{std::is_const_v<typename parameter<Parameter>::element>} << Place % 64));
    static constexpr uint64_t ptrdiff_bits_ =
        (UINT64_C(0) | ... | (uint64_t{std::is_same_v<typename parameter<Parameter>::value, ptrdiff_t>} << Place % 64));
    static constexpr bool first_is_integer_ =
        (false || ... || (Place == 0 && std::is_integral_v<typename parameter<Parameter>::value>));

    __attribute__((__always_inline__)) static void
    hold_each_([[maybe_unused]] uint64_t walks, [[maybe_unused]] void **args, [[maybe_unused]] par_held_ *copies) {
        (par_hold_(std::integral_constant<par_type_code, codes_.of_[Place]>::value, Place, walks, args, copies + Place),
         ...);
    }

    __attribute__((__always_inline__)) static void place_each_(void **args, char *memory, const size_t *offset) {
        ((args[Place] = memory + offset[Place + 1]), ...);
        args[sizeof...(Place)] = memory + offset[0];
    }

    template <Result (*function)(Parameter...)>
    __attribute__((__always_inline__, __flatten__)) static void
    step_([[maybe_unused]] stored_<Result> *out, [[maybe_unused]] void *const *args, [[maybe_unused]] size_t i,
          [[maybe_unused]] uint64_t walks) {
        if constexpr (std::is_void_v<Result>)
            function(parameter<Parameter>::at(args[Place], walks >> Place & 1 ? i : 0)...);
        else
            out[i] = function(parameter<Parameter>::at(args[Place], walks >> Place & 1 ? i : 0)...);
    }
};

template <size_t Count, class Result, class... Parameter> auto signature_of_(Result (*)(Parameter...)) {
    static_assert(Count == sizeof...(Parameter),
                  "a parameter's type has a comma in it: name it with `using` in PAR_CODE");
    return signature<Result(Parameter...), std::index_sequence_for<Parameter...>>{};
}

/* ---- Atomics ---- */

template <class Type>
inline constexpr bool has_atomics =
    std::is_arithmetic_v<Type> && !std::is_const_v<Type> && (sizeof(Type) == 4 || sizeof(Type) == 8);
template <class Type> inline constexpr bool has_bit_atomics = has_atomics<Type> &&std::is_integral_v<Type>;

} // namespace par_

#define PAR_ATOMIC_OVERLOAD_(name, suffix, T) \
    static inline T name(T *par_p_, T par_v_) { return name##suffix(par_p_, par_v_); }

#define PAR_ATOMIC_OVERLOADS_(suffix, T)                                \
    PAR_ATOMIC_OVERLOAD_(par_atomic_add, suffix, T)                     \
    PAR_ATOMIC_OVERLOAD_(par_atomic_min, suffix, T)                     \
    PAR_ATOMIC_OVERLOAD_(par_atomic_max, suffix, T)                     \
    PAR_ATOMIC_OVERLOAD_(par_atomic_exchange, suffix, T)                \
    static inline T par_atomic_cas(T *par_p_, T par_old_, T par_new_) { \
        return par_atomic_cas##suffix(par_p_, par_old_, par_new_);      \
    }

#define PAR_INTEGER_ATOMIC_OVERLOADS_(suffix, T)    \
    PAR_ATOMIC_OVERLOADS_(suffix, T)                \
    PAR_ATOMIC_OVERLOAD_(par_atomic_or, suffix, T)  \
    PAR_ATOMIC_OVERLOAD_(par_atomic_and, suffix, T) \
    PAR_ATOMIC_OVERLOAD_(par_atomic_xor, suffix, T)

PAR_INTEGER_ATOMIC_OVERLOADS_(_i, int)
PAR_INTEGER_ATOMIC_OVERLOADS_(_u, unsigned)
PAR_INTEGER_ATOMIC_OVERLOADS_(_l, long)
PAR_INTEGER_ATOMIC_OVERLOADS_(_ul, unsigned long)
PAR_INTEGER_ATOMIC_OVERLOADS_(_ll, long long)
PAR_INTEGER_ATOMIC_OVERLOADS_(_ull, unsigned long long)
PAR_ATOMIC_OVERLOADS_(_f, float)
PAR_ATOMIC_OVERLOADS_(_d, double)

/* Any other type gets a refusal in words. */
#define PAR_ATOMIC_REFUSAL_(name, allowed, message)                                          \
    template <class Type, class... Operand, std::enable_if_t<!par_::allowed<Type>, int> = 0> \
    Type name(Type *, Operand...) {                                                          \
        static_assert(par_::allowed<Type>, message);                                         \
        return {};                                                                           \
    }

PAR_ATOMIC_REFUSAL_(par_atomic_add, has_atomics, PAR_ATOMICS_TAKE_)
PAR_ATOMIC_REFUSAL_(par_atomic_min, has_atomics, PAR_ATOMICS_TAKE_)
PAR_ATOMIC_REFUSAL_(par_atomic_max, has_atomics, PAR_ATOMICS_TAKE_)
PAR_ATOMIC_REFUSAL_(par_atomic_exchange, has_atomics, PAR_ATOMICS_TAKE_)
PAR_ATOMIC_REFUSAL_(par_atomic_cas, has_atomics, PAR_ATOMICS_TAKE_)
PAR_ATOMIC_REFUSAL_(par_atomic_or, has_bit_atomics, PAR_BIT_ATOMICS_TAKE_)
PAR_ATOMIC_REFUSAL_(par_atomic_and, has_bit_atomics, PAR_BIT_ATOMICS_TAKE_)
PAR_ATOMIC_REFUSAL_(par_atomic_xor, has_bit_atomics, PAR_BIT_ATOMICS_TAKE_)
}

// clang-format off

#define PAR_LANGUAGE_FLAGS_ PAR_DEFINED_IN_CXX_
#define PAR_ASSERT_ static_assert
#define PAR_INT64_(x) static_cast<int64_t>(x)
#define PAR_LITERAL_(type, ...) (type{__VA_ARGS__})

#define PAR_SIGNATURE_(name, n, ...)                                                                                   \
    enum { par_arity_ = n };                                                                                           \
    using par_signature_ = decltype(::par_::signature_of_<n>(name));
#define PAR_PARAMETER_CODES_(n, ...)                                                                                   \
    static constexpr auto par_codes_ = par_signature_::codes_;                                                         \
    static constexpr const par_type_code *par_parameters_ = par_codes_.of_;
#define PAR_HOLD_EACH_(n, ...)                                                                                         \
    par_held_ par_copies_[n + 1];                                                                                      \
    par_signature_::hold_each_(par_walks_, par_copy_, par_copies_);
#define PAR_LOCAL_ARGUMENTS_(name, n, ...)                                                                             \
    PAR_SIGNATURE_(name, n, __VA_ARGS__)                                                                               \
    void *par_args_[n + 1];                                                                                            \
    par_signature_::place_each_(par_args_, par_local_, par_unknown_);
#define PAR_NOTE_SCOPE_ par_this_.scope_ = __PRETTY_FUNCTION__;
#define PAR_OBJECT_BIT_ par_signature_::object_bit_
#define PAR_POINTER_BITS_(n, ...) par_signature_::pointer_bits_
#define PAR_CONST_BITS_(n, ...) par_signature_::const_bits_
#define PAR_PTRDIFF_BITS_(n, ...) par_signature_::ptrdiff_bits_
#define PAR_FIRST_IS_INTEGER_(n, ...) par_signature_::first_is_integer_
#define PAR_FIRST_SIZE_(n, ...) par_signature_::sizes_[0]
#define PAR_SECOND_SIZE_(n, ...) par_signature_::sizes_[1]

#define PAR_STORED_(type) ::par_::stored_<type>
#define PAR_RESULT_CODE_(type, stored) ::par_::result_code_<type>
#define PAR_RETURNS_BOOL_(type) ::par_::is_bool_<type>
#define PAR_STEP_BODY_(type, name, n, ...)                                                                             \
    PAR_SIGNATURE_(name, n, __VA_ARGS__)                                                                               \
    par_signature_::template step_<name>(par_out_, par_args_, par_i_, par_walks_);

// clang-format on

#endif
