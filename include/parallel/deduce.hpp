/* Choosing the types of a function object's call, from what it is given. */
#ifndef PARALLEL_DEDUCE_HPP
#define PARALLEL_DEDUCE_HPP

#include "functional.hpp"
#include "object.hpp"

extern "C++" {
namespace par_ {

/* ---- What a functor is given ---- */

struct unknown {};     /* the elements of a par_view, whose type shows only at run time */
struct coordinates {}; /* one to three int64_ts, by the extents of a shape */

template <class Type> struct identity { using type = Type; };

template <class Given> inline constexpr bool is_unknown = std::is_same_v<std::decay_t<Given>, unknown>;
template <class Given> inline constexpr bool is_open = is_unknown<Given> || std::is_same_v<Given, coordinates>;

/* A parameter as the library describes it. */
template <class Parameter> struct described : identity<Parameter> {};
template <class Type> struct described<Type &&> : identity<std::remove_const_t<Type>> {};
template <class Type> struct described<Type *const &> : identity<Type *> {};

/* How an object is called. `self` is const unless the call changes the object. */
template <class Self, class Result, class... Parameter> struct choice {
    using self = Self;
    using result = std::decay_t<Result>;
    using type = result(typename described<Parameter>::type...);
};

/* It follows a refusal in words, and keeps further errors from following. */
using no_choice = choice<void, int>;

template <class Self, class Result, class... Parameter>
choice<Self, Result, Parameter...> as_declared(Result (*)(Parameter...));

/* The choice for an operator() that is a template or overloaded. An `Accumulator` that is not void is its result. */
template <class Object, class Accumulator, class... Given> auto deduce(types<Given...>) {
    if constexpr ((is_open<Given> || ...)) {
        static_assert(!(is_open<Given> || ...), "only pointers, iterators, values and their par_maps can choose the "
                                                "types of a generic operator(): give it fixed parameter types");
        return no_choice{};
    } else {
        using Self = std::conditional_t<std::is_invocable_v<const Object &, Given...>, const Object, Object>;
        static_assert(std::is_invocable_v<Self &, Given...>,
                      "this function object cannot be called with these elements: check their number and types, and "
                      "that only for_each_p changes them, or give it fixed parameter types");
        if constexpr (!std::is_invocable_v<Self &, Given...>)
            return no_choice{};
        else if constexpr (std::is_void_v<Accumulator>)
            return choice<Self, std::invoke_result_t<Self &, Given...>, Given...>{};
        else
            return choice<Self, Accumulator, Given...>{};
    }
}

template <class Object, class Accumulator, class... Bound> auto deduce(types<coordinates, Bound...>) {
    if constexpr ((is_open<Bound> || ...)) {
        return deduce<Object, void>(types<unknown>{});
    } else {
        constexpr bool one = std::is_invocable_v<Object &, int64_t, Bound...>;
        constexpr bool two = std::is_invocable_v<Object &, int64_t, int64_t, Bound...>;
        constexpr bool three = std::is_invocable_v<Object &, int64_t, int64_t, int64_t, Bound...>;
        static_assert(one + two + three <= 1, "a shape's extents are counted at run time, too late to choose among "
                                              "these overloads: give the function object one list of parameters");
        using more =
            std::conditional_t<two, types<int64_t, int64_t, Bound...>, types<int64_t, int64_t, int64_t, Bound...>>;
        return deduce<Object, void>(std::conditional_t<one, types<int64_t, Bound...>, more>{});
    }
}

template <class Object, class... Given> constexpr bool uses_default_arguments() {
    if constexpr (sizeof...(Given) < fixed_call<Object>::arity && !(is_open<Given> || ...) && !is_lambda<Object>)
        return std::is_invocable_v<Object &, Given...>;
    else
        return false;
}

/* A std::plus<float> may fold into a double, as in the STL. */
template <class Object, class Accumulator> constexpr bool converts_to_accumulate() {
    return standard<std::remove_const_t<Object>>::op && !std::is_void_v<Accumulator> && !is_unknown<Accumulator>;
}

template <class Object, class Accumulator, class... Given> auto choose(types<Given...> given) {
    if constexpr (!has_fixed_call<Object> || converts_to_accumulate<Object, Accumulator>()) {
        return deduce<Object, Accumulator>(given);
    } else if constexpr (uses_default_arguments<Object, Given...>()) {
        return deduce<Object, Accumulator>(given);
    } else {
        using Self = std::conditional_t<fixed_call<Object>::is_const, const Object, Object>;
        return decltype(as_declared<Self>(static_cast<typename fixed_call<Object>::type *>(nullptr))){};
    }
}

/* Whether the object is an operator of <functional> for which a built-in one can stand. */
template <class Object, class Accumulator, class... Given> constexpr bool is_built_in(types<Given...>) {
    using Standard = standard<std::remove_const_t<Object>>;
    using Operand = typename Standard::operand;
    if constexpr (!Standard::op)
        return false;
    else if constexpr (std::is_void_v<Operand>)
        return ((is_open<Given> || means_the_same<Standard, std::decay_t<Given>>()) && ...);
    else
        return means_the_same<Standard, Operand>() &&
               (!converts_to_accumulate<Object, Accumulator>() || std::is_same_v<Operand, Accumulator>);
}

/* ---- The elements of each kind of argument ---- */

/* `type` is the object that a holder has, with the const that it was given. */
template <class Held> struct object_in : identity<void> {};
template <class Type> struct object_in<held<Type>> : identity<std::conditional_t<may_be_called<Type>(), Type, void>> {};
template <class Type> struct object_in<borrowed<Type>> : identity<Type> {};

template <class Held> struct element : identity<unknown> {};
template <class Held> using element_of = typename element<Held>::type;
template <class Held> using read_from = const element_of<Held> &;

template <class Type>
using if_element = identity<std::conditional_t<is_element_class(class_of<std::remove_cv_t<Type>>()), Type, unknown>>;
template <class Type> struct element<held<Type>> : if_element<Type> {};
template <class Type> struct element<held<Type *>> : if_element<Type> {};
template <class Type> struct element<reversed<Type>> : if_element<Type> {};

template <class Held, class... Given> struct result_of {
    static auto find() {
        using Object = typename object_in<Held>::type;
        if constexpr (std::is_void_v<Object>)
            return identity<unknown>{};
        else if constexpr (!has_fixed_call<Object> && (is_open<Given> || ...))
            return identity<unknown>{};
        else
            return if_element<typename decltype(choose<Object, void>(types<Given...>{}))::result>{};
    }
    using type = typename decltype(find())::type;
};
template <class Result, class... Parameter, class... Given>
struct result_of<held<Result (*)(Parameter...)>, Given...> : if_element<Result> {};
template <class Result, class... Parameter, class... Given>
struct result_of<held<Result (*)(Parameter...) noexcept>, Given...> : if_element<Result> {};
template <class Function, class... Bound, class... Given>
struct result_of<list<par_bind_needs_par_keep, Function, Bound...>, Given...>
    : result_of<Function, Given..., read_from<Bound>...> {};

template <class Function, class... Input>
struct element<list<par_map_needs_par_keep, Function, Input...>> : result_of<Function, read_from<Input>...> {};

} // namespace par_
}

#endif
