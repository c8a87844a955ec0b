/* How a C++ call gathers its arguments, before it knows which are data and which are functors. */
#ifndef PARALLEL_ARGUMENTS_HPP
#define PARALLEL_ARGUMENTS_HPP

#include "describe.hpp"

extern "C++" {
namespace par_ {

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
                                              "(of char, for bool) or an array");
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

/* ---- Classes that can be called ---- */

/* In a class that derives from both, the name is ambiguous exactly if Type has a call operator, generic or not. */
struct callable {
    void operator()();
};
template <class Type> struct call_probe : Type, callable {};
template <class Type, class = void> inline constexpr bool has_call = true;
template <class Type>
inline constexpr bool has_call<Type, std::void_t<decltype(&call_probe<Type>::operator())>> = false;

/* A final class cannot be asked, and is given the benefit of the doubt. */
template <class Type> constexpr bool may_be_called() {
    if constexpr (std::is_class_v<Type> && !std::is_final_v<Type>)
        return has_call<Type>;
    else
        return std::is_class_v<Type>;
}

/* What an operator() is like that is neither a template nor overloaded. */
template <bool Const, class Result, class... Parameter> struct call_facts {
    static constexpr bool is_const = Const;
    static constexpr size_t arity = sizeof...(Parameter);
    using type = Result(Parameter...);
};
#define PAR_FACTS_OF_(is_const, qualifiers)                  \
    template <class Result, class Owner, class... Parameter> \
    call_facts<is_const, Result, Parameter...> facts_of(Result (Owner::*)(Parameter...) qualifiers);
PAR_FACTS_OF_(true, const)
PAR_FACTS_OF_(true, const &)
PAR_FACTS_OF_(false, )
PAR_FACTS_OF_(false, &)
template <class Result, class... Parameter> call_facts<true, Result, Parameter...> facts_of(Result (*)(Parameter...));

template <class Type> using fixed_call = decltype(par_::facts_of(&Type::operator()));
template <class Type, class = void> inline constexpr bool has_fixed_call = false;
template <class Type> inline constexpr bool has_fixed_call<Type, std::void_t<fixed_call<Type>>> = true;

inline constexpr size_t largest_object = 4096;

template <class Type> inline constexpr bool can_travel = copies_as_bytes<Type>() && sizeof(Type) <= largest_object;

/* Whether a copy would be costly, or would hide changes: a std::function, or a lambda that is mutable or owns much. A
 * class that can be assigned may be data, such as a matrix that is indexed as m(i, j), and data is always copied. */
template <class Type> constexpr bool stays_in_place() {
    if constexpr (!may_be_called<Type>() || is_iterator<Type>)
        return false;
    else if constexpr (copies_as_bytes<Type>() && std::is_copy_assignable_v<Type>)
        return false;
    else if constexpr (has_fixed_call<Type>)
        return !can_travel<Type> || !fixed_call<Type>::is_const;
    else
        return !can_travel<Type>;
}

/* ---- One argument ---- */

/* The copy of an argument. */
template <class Type> struct held { Type value_; };

/* The caller's own function object. */
template <class Type> struct borrowed { Type &value_; };

/* A reverse iterator. Its elements lie before `end`. */
template <class Type> struct reversed {
    Type *end;
    par_view view;

    /* The range may be empty, and then has no such element to point to. */
    Type *first() const {
        return end ? reinterpret_cast<Type *>(reinterpret_cast<uintptr_t>(end) - sizeof(Type)) : end;
    }
};

template <class Type> reversed<Type> turned(held<Type *> pointer) { return {pointer.value_, {}}; }
template <class Type> held<Type *> turned(reversed<Type> iterator) { return {iterator.end}; }

template <class Type> inline constexpr bool is_object = std::is_class_v<Type> || std::is_union_v<Type>;

/* Passing by value makes arrays and functions decay, and takes bit-fields. */
template <class Type, std::enable_if_t<!is_object<Type>, int> = 0> held<Type> hold_(Type x) { return {x}; }
inline held<void *> hold_(std::nullptr_t) { return {nullptr}; }

template <class Type, std::enable_if_t<is_object<Type>, int> = 0> auto hold_(const Type &x) {
    if constexpr (is_iterator<Type>) {
        return par_::hold_(par_::unwrap(x));
    } else {
        static_assert(code<Type> != 0); /* so that a refusal in words comes before any error from the copy */
        return held<Type>{x};
    }
}

template <class Iterator> auto hold_(const std::reverse_iterator<Iterator> &x) {
    return par_::turned(par_::hold_(x.base()));
}
template <class Iterator> auto hold_(const std::reverse_iterator<std::reverse_iterator<Iterator>> &x) {
    return par_::hold_(x.base().base());
}

/* ---- Lists of arguments ---- */

template <size_t Place, class Held> struct slot { Held argument; };
template <size_t Place, class Held> Held &at_place(slot<Place, Held> &x) { return x.argument; }

/* The macros write `(pack_<>{}, a, b, c)`. So the compiler parts the arguments, and not the preprocessor, which would
 * take the commas of `[a, b]` and `point{1, 2}` for its own. The arguments are evaluated from left to right. */
template <class Places = std::index_sequence<>, class... Held> struct pack_;
template <size_t... Place, class... Held>
struct pack_<std::index_sequence<Place...>, Held...> : slot<Place, Held>... {};

template <class Next, size_t... Place, class... Held>
pack_<std::index_sequence<Place..., sizeof...(Place)>, Held..., Next>
append(pack_<std::index_sequence<Place...>, Held...> &before, Next next) {
    return {static_cast<slot<Place, Held> &&>(before)..., {static_cast<Next &&>(next)}};
}

/* A par_map or a par_bind. It owns its arguments, because `auto` would otherwise make it dangle. */
template <class Kind, class... Held> struct list {
    pack_<std::index_sequence_for<Held...>, Held...> parts;

    /* Its description, which is written when it is used. */
    par_arg args[sizeof...(Held)];
    par_object object;
    Kind whole;

    template <class Lasting,
              class = std::enable_if_t<std::is_same_v<Lasting, par_view> || std::is_same_v<Lasting, par_functor>>>
    operator Lasting() const {
        static_assert(std::is_void_v<Lasting>, "a par_map or par_bind is a temporary: write par_keep(...) around it");
        return {};
    }
};

template <class Kind, class Places, class... Held> list<Kind, Held...> make_list_(pack_<Places, Held...> &&parts) {
    return {static_cast<pack_<Places, Held...> &&>(parts), {}, {}, {}};
}

template <class Type> inline constexpr bool is_list = false;
template <class... Parts> inline constexpr bool is_list<list<Parts...>> = true;

/* Whether it matters if an argument of this type is a temporary. */
template <class Type> inline constexpr bool is_moved = is_list<Type> || stays_in_place<Type>();

template <class... Parts, class Type, std::enable_if_t<!is_object<Type>, int> = 0>
auto operator,(pack_<Parts...> &&before, Type x) {
    return par_::append(before, par_::hold_(x));
}

template <class... Parts, class Type, std::enable_if_t<is_object<Type> && !is_moved<Type>, int> = 0>
auto operator,(pack_<Parts...> &&before, const Type &x) {
    return par_::append(before, par_::hold_(x));
}

template <class... Parts, class Given, class Type = std::decay_t<Given>, std::enable_if_t<is_moved<Type>, int> = 0>
auto operator,(pack_<Parts...> &&before, Given &&x) {
    if constexpr (is_list<Type>)
        return par_::append<Type>(before, static_cast<Given &&>(x));
    else if constexpr (std::is_lvalue_reference_v<Given>)
        return par_::append(before, borrowed<std::remove_reference_t<Given>>{x});
    else
        return par_::append(before, held<Type>{static_cast<Given &&>(x)});
}

/* An overloaded <math.h> name means what it means in C: the function of doubles. */
#define PAR_TAKE_MATH_(Result, ...)                                                                \
    template <class... Parts> auto operator,(pack_<Parts...> &&before, Result (*x)(__VA_ARGS__)) { \
        return par_::append(before, par_::hold_(x));                                               \
    }
PAR_TAKE_MATH_(double, double)
PAR_TAKE_MATH_(double, double, double)
PAR_TAKE_MATH_(int, double)
PAR_TAKE_MATH_(long, double)
PAR_TAKE_MATH_(long long, double)

/* ---- Views ---- */

template <class Type> par_arg arg_(const held<Type> &x) { return {&x.value_, code<Type>}; }

template <class Type> par_view view_(uint64_t kind, const held<Type> &pointer, int64_t a, int64_t b) {
    static_assert(std::is_pointer_v<Type>, PAR_VIEW_NEEDS_POINTER_);
    if constexpr (std::is_pointer_v<Type>) return par_make_view_(kind, code<Type>, pointer.value_, a, b);
    return {};
}

template <class Type> par_view view_(uint64_t, const reversed<Type> &, int64_t, int64_t) {
    static_assert(std::is_void_v<Type>, "a reverse iterator stands alone, or in par_each or par_stride: make this view "
                                        "from a pointer");
    return {};
}

template <class Type> par_view stride_(const held<Type> &pointer, int64_t step) {
    return par_::view_(PAR_VIEW_STRIDE_, pointer, step, 0);
}
template <class Type> par_view stride_(const reversed<Type> &iterator, int64_t step) {
    return par_make_view_(PAR_VIEW_STRIDE_, code<Type *>, iterator.first(), -step, 0);
}

template <unsigned Count> constexpr uint64_t axes_() {
    static_assert(Count <= 3, PAR_THREE_AXES_);
    return Count;
}

template <class Member, class Record> par_view field_(const held<Record *> &records, size_t offset) {
    return par_make_view_(PAR_VIEW_FIELD_, code<std::remove_reference_t<Member> *>, records.value_,
                          int64_t{sizeof(Record)}, static_cast<int64_t>(offset));
}
template <class Member, class Record> par_view field_(const reversed<Record> &records, size_t offset) {
    return par_make_view_(PAR_VIEW_FIELD_, code<std::remove_reference_t<Member> *>, records.first(),
                          -int64_t{sizeof(Record)}, static_cast<int64_t>(offset));
}

template <class Type> Type *pointer_in_(const held<Type *> &);
template <class Type> Type *pointer_in_(const reversed<Type> &);
template <class Pointer> using target_ = std::remove_pointer_t<Pointer>;

} // namespace par_
}

// clang-format off

#define PAR_AXES_(n) ::par_::axes_<n>()
#define PAR_ARG_(x) ::par_::arg_(::par_::hold_(x))
#define PAR_PACK_(...) (::par_::pack_<>{}, __VA_ARGS__)
#define PAR_LIST_(type, n, ...) ::par_::make_list_<type>(PAR_PACK_(__VA_ARGS__))
#define PAR_VIEW_(kind, p, a, b) ::par_::view_(kind, ::par_::hold_(p), static_cast<int64_t>(a), static_cast<int64_t>(b))
#define PAR_STRIDE_(p, step) ::par_::stride_(::par_::hold_(p), static_cast<int64_t>(step))
#define PAR_POINTER_IN_(p) ::par_::pointer_in_(::par_::hold_(p))
#define PAR_FIELD_(p, member)                                                                                          \
    ::par_::field_<decltype((PAR_POINTER_IN_(p)->member))>(                                                            \
        ::par_::hold_(p), offsetof(::par_::target_<decltype(PAR_POINTER_IN_(p))>, member))

// clang-format on

#endif
