/* What a function object or a PAR_LAMBDA becomes, once its types are chosen: a definition with a PAR_FUNCTION's loops,
 * whose last parameter is the object, and the names from which the library writes its text for the GPU. */
#ifndef PARALLEL_OBJECT_HPP
#define PARALLEL_OBJECT_HPP

#include "arguments.hpp"
#include "function.h"

extern "C++" {

#if defined __clang__ && defined __cpp_rtti
#include <typeinfo>
#endif

namespace par_ {

template <class... Type> struct types {};

/* ---- PAR_LAMBDA ---- */

/* A PAR_LAMBDA is a closure that knows its own text. `Order` is its place among its file's definitions. */
template <unsigned Order, class Closure, class... Capture> struct lambda : Closure { par_lambda_text (*text_)(); };

template <class Type, class = void> inline constexpr bool is_container = false;
template <class Type>
inline constexpr bool is_container<Type, std::void_t<typename Type::iterator>> = !std::is_aggregate_v<Type>;

template <class Type> inline constexpr bool is_lambda = false;
template <unsigned Order, class... Parts> inline constexpr bool is_lambda<lambda<Order, Parts...>> = true;

template <class Type>
inline constexpr bool is_plain = copies_as_bytes<Type>() && is_element_class(class_of<Type>()) && !is_iterator<Type> &&
                                 !is_container<Type> && !is_list<Type>;

template <class... Capture> types<std::remove_cv_t<Capture>...> captures_(const Capture &...);

template <unsigned Order, class Closure, class... Capture>
lambda<Order, Closure, Capture...> lambda_(types<Capture...>, Closure closure, par_lambda_text (*text)()) {
    static_assert((is_plain<Capture> && ...), "a PAR_LAMBDA captures numbers and plain structs: for an array, add a "
                                              "pointer parameter, and pass par_table or par_each in a par_bind");
    static_assert(!(is_lambda<Capture> || ...),
                  "a PAR_LAMBDA cannot capture another: make that one a class in PAR_CODE, or join them with par_map");
    static_assert(sizeof(Closure) <= largest_object,
                  "a PAR_LAMBDA captures up to 4096 bytes: pass a large array as a par_table in a par_bind");
    return {static_cast<Closure &&>(closure), text};
}

/* ---- Names ---- */

template <class Type> const char *spelling() { return __PRETTY_FUNCTION__; }

/* Clang spells a class inside a function by its name alone, which may also be that of a class in PAR_CODE. */
template <class Type> bool hides_its_function() {
#if defined __clang__ && defined __cpp_rtti
    if constexpr (!std::is_arithmetic_v<Type> && !std::is_void_v<Type>) return *typeid(Type).name() == 'Z';
#endif
    return false;
}

/* Each file has its own definitions, since they see its PAR_CODE, and a plug-in's must go when it is unloaded. */
namespace {

/* ---- Loops ---- */

PAR_BEGIN_USER_CODE_
PAR_BEGIN_GENERATED_

template <class Result, size_t Count, auto par_called_> struct routines {
    PAR_ROUTINES_(Result, par_called_, Count, ~)

    static par_definition *describe() {
        enum { par_packing_ = 0 };
        PAR_DEFINITION_(Result, par_called_, (PAR_SOURCE_(0, ), nullptr, nullptr), Count, ~)
        static par_object_text text;
        par_this_.object = &text;
        return &par_this_;
    }
};

/* Numbers convert on their way to an operator() as they would in the STL, whose headers do not warn of it either. */
PAR_IGNORE_("-Wconversion")
PAR_IGNORE_("-Wsign-conversion")
PAR_IGNORE_("-Wfloat-conversion")
PAR_IGNORE_("-Wdouble-promotion")

#define PAR_CALLER_ __attribute__((__always_inline__, __flatten__)) static

/* The three ways to reach an object of the type `Self`. */
template <class Self, class Signature> struct caller;
template <class Self, class Result, class... Parameter> struct caller<Self, Result(Parameter...)> {
    PAR_CALLER_ Result by_value(Parameter... x, const last_parameter<std::remove_const_t<Self>> &object) noexcept {
        return static_cast<Result>(object.value(static_cast<Parameter &&>(x)...));
    }
    PAR_CALLER_ Result by_address(Parameter... x, const last_parameter<Self *> &object) noexcept {
        return static_cast<Result>((*object.value)(static_cast<Parameter &&>(x)...));
    }
    /* An empty class needs no argument, but a lambda's type has no constructor to make one with. */
    PAR_CALLER_ Result without_state(Parameter... x) noexcept {
        alignas(Self) char bytes[sizeof(Self)] = {};
        return static_cast<Result>((*static_cast<Self *>(static_cast<void *>(bytes)))(static_cast<Parameter &&>(x)...));
    }
};

PAR_END_GENERATED_
PAR_END_USER_CODE_

/* ---- Definitions ---- */

template <class Self, class Result, class... Parameter>
par_definition *define(par_definition **made, par_object_text text, Result (*)(Parameter...)) {
    static_assert(sizeof...(Parameter) < 64, "a function object takes up to 63 parameters: gather some in a struct");
    using calls = caller<Self, Result(Parameter...)>;
    constexpr size_t arity = sizeof...(Parameter);
    text.signature = spelling<Result(Parameter...)>();
    if ((hides_its_function<typename parameter<Parameter>::element>() || ...)) text.flags |= PAR_OBJECT_LOCAL_TYPE_;
    if constexpr (!std::is_const_v<Self> || !can_travel<Self>) {
        text.flags |= PAR_OBJECT_BY_ADDRESS_;
        return par_define(made, routines<Result, arity + 1, calls::by_address>::describe, &text);
    } else if constexpr (std::is_empty_v<Self>) {
        text.flags |= PAR_OBJECT_EMPTY_;
        return par_define(made, routines<Result, arity, calls::without_state>::describe, &text);
    } else {
        return par_define(made, routines<Result, arity + 1, calls::by_value>::describe, &text);
    }
}

template <class Self, class Signature> par_definition *definition_of;

/* `Self` is const unless the call changes the object. `text` is run on first use only. */
template <class Self, class Signature, class Text> par_object object_of(Self &self, Text text) {
    par_definition *&made = definition_of<Self, Signature>;
    par_definition *definition = __atomic_load_n(&made, __ATOMIC_ACQUIRE);
    if (!definition) definition = define<Self>(&made, text(), static_cast<Signature *>(nullptr));
    par_type_code type = 0;
    if constexpr (copies_as_bytes<Self>()) type = PAR_SIZE_AND_ALIGN_(sizeof self, alignof(Self));
    return {definition, {std::addressof(self), type ? type | PAR_CLASS_STRUCT_ : 0}, 0, 0};
}

template <class Self, class Signature, class Object> par_object describe_object(par_site site, Object &object) {
    return object_of<Self, Signature>(object, [site] {
        par_object_text text = {};
        text.lambda.site = site;
        text.type = spelling<std::remove_const_t<Self>>();
        if (hides_its_function<Self>()) text.flags = PAR_OBJECT_LOCAL_TYPE_;
        return text;
    });
}

template <class, class Signature, unsigned Order, class Closure, class... Capture>
par_object describe_object(par_site, lambda<Order, Closure, Capture...> &object) {
    return object_of<const Closure, Signature>(object, [&object] {
        par_object_text text = {};
        text.lambda = object.text_();
        text.order = Order;
        text.type = spelling<void(Capture...)>();
        if ((hides_its_function<Capture>() || ...)) text.flags = PAR_OBJECT_LOCAL_TYPE_;
        return text;
    });
}

} // namespace
} // namespace par_
}

// clang-format off

/* `x = x` also captures what `x` alone cannot: a member, a global or a structured binding. */
#define PAR_CAPTURE_(k, x) , x = x
#define PAR_AFTER_FIRST_(first, ...) __VA_ARGS__
#define PAR_WITHOUT_FIRST_(...) PAR_AFTER_FIRST_(__VA_ARGS__)
#define PAR_CAPTURES_0(...) PAR_WITHOUT_FIRST_(PAR_EACH_(PAR_COUNT_(__VA_ARGS__), PAR_CAPTURE_, __VA_ARGS__))
#define PAR_CAPTURES_1(...)

#define PAR_LAMBDA_(captures, parameters, ...)                                                                         \
    (::par_::lambda_<PAR_COUNTER_>(                                                                                    \
        decltype(::par_::captures_ captures){},                                                                        \
        [PAR_CAT_(PAR_CAPTURES_, PAR_NO_PARAMETERS_ captures) captures] parameters PAR_LAMBDA_BODY_(__VA_ARGS__),      \
        [] { return par_lambda_text{PAR_HERE_, __PRETTY_FUNCTION__, #captures, #parameters, #__VA_ARGS__}; }))

// clang-format on

#endif
