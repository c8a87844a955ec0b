/* From what C++ can call to what a kernel can: a function of values, const references and pointers. */
#pragma once

namespace par_user {

/* A kernel passes a `T &` as a `T *`. */
template <class T> struct passing {
    using type = T;
    static T &&take(T &x) { return static_cast<T &&>(x); }
};
template <class T> struct passing<const T &> {
    using type = const T &;
    static const T &take(const T &x) { return x; }
};
template <class T> struct passing<T &> {
    using type = T *;
    static T &take(T *x) { return *x; }
};

template <auto function> struct with_pointers;
template <class Result, class... Parameters, Result (*function)(Parameters...)> struct with_pointers<function> {
    static Result call(typename passing<Parameters>::type... x) { return function(passing<Parameters>::take(x)...); }
};

template <class T> constexpr bool changes = false;
template <class T> constexpr bool changes<T &> = true;
template <class T> constexpr bool changes<const T &> = false;

template <auto function, class Result, class... Parameters> constexpr auto for_kernels(Result (*)(Parameters...)) {
    if constexpr ((changes<Parameters> || ...))
        return &with_pointers<function>::call;
    else
        return function;
}

template <class Object, class Signature> struct par_caller;
template <class Object, class Result, class... Parameters> struct par_caller<Object, Result(Parameters...)> {
    static Result by_value(Parameters... x, const Object &object) {
        return static_cast<Result>(object(static_cast<Parameters &&>(x)...));
    }
    /* The class may have no constructor to make one with. */
    static Result without_state(Parameters... x) {
        alignas(Object) const char bytes[sizeof(Object)] = {};
        return by_value(static_cast<Parameters &&>(x)..., reinterpret_cast<const Object &>(bytes));
    }
};

template <int place, class Signature> struct parameter;
template <int place, class Result, class First, class... Rest>
struct parameter<place, Result(First, Rest...)> : parameter<place - 1, Result(Rest...)> {};
template <class Result, class First, class... Rest> struct parameter<0, Result(First, Rest...)> { using type = First; };

template <int place, class Signature> using par_parameter = typename parameter<place, Signature>::type;

} // namespace par_user
