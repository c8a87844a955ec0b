/* How C++ expressions and parameters become descriptors. describe.h defines the same macros for C. */
#ifndef PARALLEL_DESCRIBE_HPP
#define PARALLEL_DESCRIBE_HPP

#if __cplusplus < 201703L
#error "parallel.h needs C++17 or later: compile with -std=c++17"
#endif

#include "abi.h"
#include "atomic.h"
#include "compiler.h"
#include "each.h"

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
    if (std::is_same_v<Type, par_shape>) return PAR_CLASS_SHAPE_;
    return std::is_class_v<Type> || std::is_union_v<Type> ? PAR_CLASS_STRUCT_ : PAR_CLASS_OTHER_;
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
        static_assert(std::is_trivially_copyable_v<std::remove_cv_t<Type>>,
                      "elements and values must be trivially copyable: use numbers and plain structs, and pass a "
                      "container as v.begin(), v.end()");
        return PAR_SIZE_AND_ALIGN_(sizeof(Type), alignof(Type)) | (std::is_const_v<Type> ? PAR_CONST_ : 0) |
               (std::is_same_v<std::remove_cv_t<Type>, char> ? PAR_PLAIN_CHAR_ : 0) |
               class_of<std::remove_cv_t<Type>>();
    }
}

template <class Type> inline constexpr par_type_code code = element_code_<Type>();
template <class Type> inline constexpr par_type_code code<Type *> = PAR_POINTER_ | element_code_<Type>();

/* In a class that derives from both, the name is ambiguous exactly if Type has a call operator, generic or not. */
struct callable {
    void operator()();
};
template <class Type> struct call_probe : Type, callable {};
template <class Type, class = void> inline constexpr bool has_call = true;
template <class Type>
inline constexpr bool has_call<Type, std::void_t<decltype(&call_probe<Type>::operator())>> = false;

/* A lambda, a std::function or a std::less, but not a matrix that is indexed as m(i, j). */
template <class Type> constexpr bool is_function_object() {
    if constexpr (std::is_class_v<Type> && !std::is_final_v<Type>)
        return has_call<Type> && (std::is_empty_v<Type> || !std::is_trivially_copy_assignable_v<Type>);
    return false;
}

/* ---- Iterators ---- */

template <class Type, class = void> inline constexpr bool is_iterator = false;
template <class Type> inline constexpr bool is_iterator<Type, std::void_t<typename Type::iterator_category>> = true;

/* An iterator's pointer, found without dereferencing it. C++17 cannot ask whether one is contiguous, so the standard
 * libraries' own are named. */
template <class Iterator> auto unwrap(const Iterator &at) {
#ifdef __cpp_lib_ranges
    if constexpr (std::contiguous_iterator<Iterator>)
        return std::to_address(at);
    else
#endif
    {
        static_assert(!is_iterator<Iterator>, "this iterator is not contiguous: keep the elements in a std::vector "
                                              "(of char, for bool) or an array, and go backwards with par_stride");
        return static_cast<const char *>(static_cast<const void *>(&at));
    }
}
#if defined __GLIBCXX__
template <class Type, class Owner> Type *unwrap(const __gnu_cxx::__normal_iterator<Type *, Owner> &at) {
    return at.base();
}
#elif defined _LIBCPP_VERSION && !defined __cpp_lib_ranges
template <class Type> Type *unwrap(const std::__wrap_iter<Type *> &at) { return at.base(); }
#endif
#if defined __GLIBCXX__ && defined _GLIBCXX_DEBUG
template <class... Parts> auto unwrap(const __gnu_debug::_Safe_iterator<Parts...> &at) { return unwrap(at.base()); }
#endif

/* ---- Arguments ---- */

/* The copy of an argument. As a temporary, it lasts until the call has returned. */
template <class Type> struct held {
    Type value_;
    par_arg arg_() const { return {&value_, code<Type>}; }
};

template <size_t Place, class Held> struct slot : Held {};

/* A par_map or a par_bind. It owns its arguments, because `auto` would otherwise make it dangle. */
template <class Kind, class Places, class... Held> struct list;
template <class Kind, size_t... Place, class... Held> struct list<Kind, std::index_sequence<Place...>, Held...> {
    struct : slot<Place, Held>... {
    } slots;
    par_arg args[sizeof...(Held)];
    Kind whole;

    par_arg arg_() {
        ((args[Place] = static_cast<slot<Place, Held> &>(slots).arg_()), ...);
        whole = {{args, sizeof...(Held)}};
        return {&whole, code<Kind>};
    }

    template <class Lasting,
              class = std::enable_if_t<std::is_same_v<Lasting, par_view> || std::is_same_v<Lasting, par_functor>>>
    operator Lasting() const {
        static_assert(std::is_void_v<Lasting>, "a par_map or par_bind is a temporary: write par_keep(...) around it");
        return {};
    }
};

template <class Kind, class... Held>
list<Kind, std::index_sequence_for<Held...>, Held...> make_list_(const Held &...x) {
    return {{{x}...}, {}, {}};
}

template <class Type> inline constexpr bool is_object = std::is_class_v<Type> || std::is_union_v<Type>;

/* Passing by value makes arrays and functions decay, and takes bit-fields. */
template <class Type, std::enable_if_t<!is_object<Type>, int> = 0> held<Type> hold_(Type x) { return {x}; }

template <class Type, std::enable_if_t<is_object<Type>, int> = 0> auto hold_(const Type &x) {
    if constexpr (is_iterator<Type>) {
        return hold_(unwrap(x));
    } else if constexpr (is_function_object<Type>()) {
        static_assert(!is_function_object<Type>(),
                      "a lambda or function object cannot run on every backend: define "
                      "the function with PAR_FUNCTION, or use an operator such as par_plus");
        return held<int>{};
    } else {
        static_assert(code<Type> != 0); /* so that a refusal in words comes before any error from the copy */
        return held<Type>{x};
    }
}

template <class... Parts> list<Parts...> hold_(const list<Parts...> &x) { return x; }
inline held<void *> hold_(std::nullptr_t) { return {nullptr}; }

/* An overloaded <math.h> name means what it means in C: the function of doubles. */
inline held<double (*)(double)> hold_(double (*x)(double)) { return {x}; }
inline held<double (*)(double, double)> hold_(double (*x)(double, double)) { return {x}; }
inline held<int (*)(double)> hold_(int (*x)(double)) { return {x}; }
inline held<long (*)(double)> hold_(long (*x)(double)) { return {x}; }
inline held<long long (*)(double)> hold_(long long (*x)(double)) { return {x}; }

template <class Held> inline constexpr bool is_backend = false;
template <class Type>
inline constexpr bool is_backend<held<Type>> =
    std::is_integral_v<Type> || std::is_enum_v<Type> || std::is_same_v<Type, par_queue *>;

template <bool Last, class Held> par_arg call_arg_(Held &&x) {
    static_assert(!Last || is_backend<Held>, PAR_BACKEND_COMES_LAST_);
    return x.arg_();
}

template <size_t Count> struct arguments_ {
    par_arg args[Count];
    const par_arg *first_() const { return args; }
};

template <class Type> par_view view_(uint64_t kind, const held<Type> &pointer, int64_t a, int64_t b) {
    static_assert(std::is_pointer_v<Type>, PAR_VIEW_NEEDS_POINTER_);
    if constexpr (std::is_pointer_v<Type>) return par_make_view_(kind, code<Type>, pointer.value_, a, b);
    return {};
}

template <unsigned Count> constexpr uint64_t axes_() {
    static_assert(Count <= 3, PAR_THREE_AXES_);
    return Count;
}

template <class Member, class Record> par_view field_(const held<Record *> &records, size_t offset) {
    return par_make_view_(PAR_VIEW_FIELD_, code<std::remove_reference_t<Member> *>, records.value_,
                          int64_t{sizeof(Record)}, static_cast<int64_t>(offset));
}

template <class Held> using target_ = std::remove_pointer_t<decltype(Held::value_)>;

template <class Held> inline constexpr bool is_view = std::is_same_v<Held, held<par_view>>;
template <class... Parts> inline constexpr bool is_view<list<par_map_needs_par_keep, Parts...>> = true;

template <class Held> auto keep_(par_site site, Held x) {
    if constexpr (is_view<Held>)
        return par_call_keep_view(site, x.arg_());
    else
        return par_call_keep_functor(site, x.arg_());
}

/* ---- Functions ---- */

/* A const reference is described, and supplied, as a value. */
template <class Parameter> struct parameter {
    using value = std::remove_cv_t<std::remove_reference_t<Parameter>>;
    using element = std::remove_pointer_t<value>;
    static constexpr bool is_pointer = std::is_pointer_v<value>;
    static_assert(!std::is_reference_v<Parameter> ||
                      std::is_same_v<Parameter, std::add_lvalue_reference_t<const element>>,
                  "a PAR_FUNCTION changes an element through a pointer: write `T *x` for `T &x`");
    static_assert(std::is_object_v<element> && !std::is_pointer_v<element> && !std::is_array_v<element>,
                  "a PAR_FUNCTION takes numbers, structs and pointers to them: change the parameter, or define a "
                  "helper in PAR_CODE");

    __attribute__((__always_inline__)) static decltype(auto) at(void *first, size_t i) {
        if constexpr (is_pointer)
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
    static constexpr par_type_code codes_[sizeof...(Place) + 2] = {code<typename parameter<Parameter>::value>...};
    static constexpr size_t sizes_[sizeof...(Place) + 2] = {sizeof(typename parameter<Parameter>::element)...};
    static constexpr uint64_t pointer_bits_ =
        (UINT64_C(0) | ... | (uint64_t{parameter<Parameter>::is_pointer} << Place % 64));
    static constexpr uint64_t const_bits_ =
        (UINT64_C(0) | ... | (uint64_t{std::is_const_v<typename parameter<Parameter>::element>} << Place % 64));
    static constexpr uint64_t ptrdiff_bits_ =
        (UINT64_C(0) | ... | (uint64_t{std::is_same_v<Parameter, ptrdiff_t>} << Place % 64));
    static constexpr bool first_is_integer_ = (false || ... || (Place == 0 && std::is_integral_v<Parameter>));

    template <Result (*function)(Parameter...)>
    __attribute__((__always_inline__)) static void step_([[maybe_unused]] stored_<Result> *out,
                                                         [[maybe_unused]] void *const *args, [[maybe_unused]] size_t i,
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
#define PAR_AXES_(n) ::par_::axes_<n>()

#define PAR_ARG_(x) ::par_::hold_(x).arg_()
#define PAR_CALL_ARG_(k, x) ::par_::call_arg_<k == 1>(::par_::hold_(x)),
#define PAR_ARGS_(n, describe, ...) ::par_::arguments_<n>{{PAR_EACH_(n, describe, __VA_ARGS__)}}.first_()
#define PAR_LIST_ARG_(k, x) , ::par_::hold_(x)
#define PAR_AFTER_FIRST_(first, ...) __VA_ARGS__
#define PAR_LIST_(type, n, ...) ::par_::make_list_<type>(PAR_APPLY_(PAR_AFTER_FIRST_, PAR_EACH_(n, PAR_LIST_ARG_, __VA_ARGS__)))
#define PAR_VIEW_(kind, p, a, b) ::par_::view_(kind, ::par_::hold_(p), static_cast<int64_t>(a), static_cast<int64_t>(b))
#define PAR_FIELD_(p, member)                                                                                          \
    ::par_::field_<decltype((::par_::hold_(p).value_->member))>(                                                          \
        ::par_::hold_(p), offsetof(::par_::target_<decltype(::par_::hold_(p))>, member))
#define PAR_KEEP_(x) ::par_::keep_(PAR_HERE_, ::par_::hold_(x))

#define PAR_SIGNATURE_(name, n, ...)                                                                                   \
    enum { par_arity_ = n };                                                                                           \
    using par_signature_ = decltype(::par_::signature_of_<n>(name));
#define PAR_PARAMETER_CODE_(k, declaration) par_signature_::codes_[par_arity_ - k],
#define PAR_PARAMETER_CODES_(n, ...) PAR_EACH_(n, PAR_PARAMETER_CODE_, __VA_ARGS__)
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
    par_signature_::step_<name>(par_out_, par_args_, par_i_, par_walks_);

// clang-format on

#endif
