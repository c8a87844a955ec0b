/* A C++ call: what each of its function objects is given, and the description of all its arguments. */
#ifndef PARALLEL_CALL_HPP
#define PARALLEL_CALL_HPP

#include "deduce.hpp"

extern "C++" {
namespace par_ {

/* ---- Describing ---- */

namespace {

template <class Kind, class Function, class... Held, class Accumulator = void, class... Given>
par_arg describe_list(par_site site, list<Kind, Function, Held...> &x, types<Given...>, identity<Accumulator> = {});

template <class Type> par_arg describe_data(par_site, held<Type> &x) { return {std::addressof(x.value_), code<Type>}; }
template <class Type> par_arg describe_data(par_site, borrowed<Type> &x) {
    return {std::addressof(x.value_), code<std::remove_const_t<Type>>};
}
template <class Type> par_arg describe_data(par_site, reversed<Type> &x) {
    x.view = par_::stride_(x, 1);
    return {&x.view, code<par_view>};
}
template <class... Held> par_arg describe_data(par_site site, list<par_map_needs_par_keep, Held...> &x) {
    return describe_list(site, x, types<>{});
}
template <class... Held> par_arg describe_data(par_site site, list<par_bind_needs_par_keep, Held...> &x) {
    return describe_list(site, x, types<unknown>{});
}

/* `room` is for the description of a function object. */
template <class Accumulator, class Held, class... Given>
par_arg describe_functor(par_site site, Held &x, types<Given...> given, [[maybe_unused]] par_object &room) {
    using Object = typename object_in<Held>::type;
    if constexpr (std::is_void_v<Object>) {
        return describe_data(site, x);
    } else if constexpr (is_built_in<Object, Accumulator>(types<Given...>{})) {
        using Standard = standard<std::remove_const_t<Object>>;
        room = {nullptr, {}, Standard::op, common_unsigned_code<std::decay_t<Given>...>()};
        if constexpr (!std::is_void_v<typename Standard::operand>) room.operand = code<typename Standard::operand>;
        return {&room, code<par_object>};
    } else {
        using Choice = decltype(choose<Object, Accumulator>(given));
        if constexpr (!std::is_same_v<Choice, no_choice>)
            room = describe_object<typename Choice::self, typename Choice::type>(site, x.value_);
        return {&room, code<par_object>};
    }
}

template <class Accumulator, class... Held, class... Given>
par_arg describe_functor(par_site site, list<par_bind_needs_par_keep, Held...> &x, types<Given...> given,
                         par_object &) {
    return describe_list(site, x, given, identity<Accumulator>{});
}

template <size_t... Place, class... Held>
void describe_rest([[maybe_unused]] par_site site, pack_<std::index_sequence<0, Place...>, Held...> &parts,
                   [[maybe_unused]] par_arg *args) {
    ((args[Place] = describe_data(site, par_::at_place<Place>(parts))), ...);
    static_cast<void>(parts);
}

template <class Kind, class Function, class... Held, class Accumulator, class... Given>
par_arg describe_list(par_site site, list<Kind, Function, Held...> &x, types<Given...>, identity<Accumulator>) {
    x.args[0] = describe_functor<Accumulator>(site, par_::at_place<0>(x.parts), types<Given..., read_from<Held>...>{},
                                              x.object);
    describe_rest(site, x.parts, x.args);
    x.whole = {{x.args, 1 + sizeof...(Held)}};
    return {&x.whole, code<Kind>};
}

} // namespace

/* ---- An algorithm's call ---- */

/* What an argument is to a functor of the same call, going by its name in PAR_TAKES_name_. */
enum {
    other_,
    first_,       /* the elements */
    second_,      /* those of a second range, or queries */
    keys_,        /* what is compared in the elements' place */
    accumulator_, /* the output, whose type an operator folds in */
    last_,        /* the end of the range that starts just before */
    function_,
    operator_,
    order_,
    equality_,
};
inline constexpr int optional_ = 16;

/* The algorithms whose functor is given something else than is usual. */
enum { as_usual_, updates_, positions_, neighbours_, neighbour_pairs_, element_then_query_, query_then_element_ };

/* The roles of a call's `Count` arguments. */
template <size_t Count, int... Role> struct roles {
    static constexpr size_t most = sizeof...(Role) + 1, fewest = (most - ... - (Role / optional_));

    static constexpr int at(size_t place) {
        constexpr int all[] = {Role..., other_};
        for (int role : all)
            if ((Count == most || role < optional_) && place-- == 0) return role % optional_;
        return other_;
    }
    /* The backend's place stands for a role that no argument has. */
    static constexpr size_t place_of(int role) {
        size_t place = 0;
        while (place + 1 < Count && at(place) != role) place++;
        return place;
    }
    static constexpr bool has(int role) { return at(place_of(role)) == role; }
};

template <class Roles, int Role, class Pack>
using holder = std::remove_reference_t<decltype(par_::at_place<Roles::place_of(Role)>(std::declval<Pack &>()))>;

/* The element type of the argument in a role or, if there is none, in another. */
template <class Roles, int Role, int Otherwise, class Pack>
using element_in = std::remove_cv_t<element_of<holder<Roles, Roles::has(Role) ? Role : Otherwise, Pack>>>;

template <class Held> struct in_place : identity<read_from<Held>> {};
template <class Type> struct in_place<held<Type *>> : identity<element_of<held<Type *>> &> {};
template <class Type> struct in_place<reversed<Type>> : identity<element_of<reversed<Type>> &> {};

/* One function compares the elements of two ranges both ways round, so numbers meet in their common type. */
template <class First, class Second>
using shared = typename std::conditional_t<std::is_arithmetic_v<First> && std::is_arithmetic_v<Second>,
                                           std::common_type<First, Second>,
                                           identity<std::conditional_t<is_unknown<Second>, unknown, First>>>::type;

/* What the algorithm gives to the functor in a role. */
template <int Use, class Roles, int Role, class Pack> auto given_to() {
    using First = element_in<Roles, keys_, first_, Pack>;
    using Second = std::conditional_t<Roles::has(second_), element_in<Roles, second_, first_, Pack>, First>;
    if constexpr (Use == positions_)
        return types<
            std::conditional_t<std::is_same_v<holder<Roles, last_, Pack>, held<par_shape>>, coordinates, int64_t>>{};
    else if constexpr (Use == updates_)
        return types<typename in_place<holder<Roles, first_, Pack>>::type>{};
    else if constexpr (Use == neighbours_)
        return types<std::conditional_t<is_unknown<First>, unknown, const First *>, ptrdiff_t>{};
    else if constexpr (Use == query_then_element_)
        return types<const Second &, const First &>{};
    else if constexpr (Role == function_ && !Roles::has(second_))
        return types<const First &>{};
    else if constexpr (Role == order_ && Use != element_then_query_)
        return types<const shared<First, Second> &, const shared<First, Second> &>{};
    else
        return types<const First &, const Second &>{};
}

template <class Held> inline constexpr bool is_backend = false;
template <class Type>
inline constexpr bool is_backend<held<Type>> =
    std::is_integral_v<Type> || std::is_enum_v<Type> || std::is_same_v<Type, par_queue *>;

template <class Held> inline constexpr bool is_reversed = false;
template <class Type> inline constexpr bool is_reversed<reversed<Type>> = true;

template <class Held> inline constexpr bool is_view = std::is_same_v<Held, held<par_view>> || is_reversed<Held>;
template <class... Held> inline constexpr bool is_view<list<par_map_needs_par_keep, Held...>> = true;

/* Whether an argument's description depends on the others. */
template <class Held, int Role>
inline constexpr bool needs_others = Role == last_
                                         ? is_reversed<Held>
                                         : Role >= function_ &&
                                               (is_list<Held> || !std::is_void_v<typename object_in<Held>::type>);

namespace {

/* What an argument's description may point to. */
struct description {
    par_object object;
    ptrdiff_t count;
};

/* Most arguments are described alone, by code that all calls share. */
struct alone {
    template <class Held> static par_arg describe(par_site site, Held &x, void *, description &) {
        return describe_data(site, x);
    }
};

template <int Use, class Roles, size_t Place> struct among_others {
    template <class Held, class Pack> static par_arg describe(par_site site, Held &x, Pack *all, description &room) {
        constexpr int role = Roles::at(Place);
        if constexpr (role == last_) {
            constexpr bool pair =
                Place > 0 && is_reversed<std::decay_t<decltype(par_::at_place<Place - (Place > 0)>(*all))>>;
            static_assert(pair, "a reverse iterator ends a range that another starts: write v.rbegin(), v.rend()");
            if constexpr (pair) room.count = par_::at_place<Place - 1>(*all).end - x.end;
            return {&room.count, code<ptrdiff_t>};
        } else if constexpr (role == operator_ && Use != neighbour_pairs_) {
            using Accumulator = element_in<Roles, accumulator_, first_, Pack>;
            return describe_functor<Accumulator>(site, x, types<const Accumulator &, const Accumulator &>{},
                                                 room.object);
        } else {
            return describe_functor<void>(site, x, given_to<Use, Roles, role, Pack>(), room.object);
        }
    }
};

template <bool Among, int Use, class Roles, size_t Place>
using describer = std::conditional_t<Among, among_others<Use, Roles, Place>, alone>;

template <int Use, int... Role, size_t... Place, class... Held>
int call_(par_algorithm *algorithm, par_site site, pack_<std::index_sequence<Place...>, Held...> &&all) {
    constexpr size_t count = sizeof...(Held);
    using Roles = roles<count, Role...>;
    static_assert(count >= Roles::fewest && count <= Roles::most,
                  "the call has too many or too few arguments: compare it with the algorithm's lines in parallel.h");
    static_assert(((Place + 1 < count || is_backend<Held>)&&...), PAR_BACKEND_COMES_LAST_);
    description room[count];
    const par_arg args[] = {describer<needs_others<Held, Roles::at(Place)>, Use, Roles, Place>::describe(
        site, static_cast<slot<Place, Held> &>(all).argument, &all, room[Place])...};
    return algorithm(site, args, count);
}

template <class Places, class Held> auto keep_(par_site site, pack_<Places, Held> &&one) {
    par_object room;
    if constexpr (is_view<Held>)
        return par_call_keep_view(site, describe_data(site, one.argument));
    else
        return par_call_keep_functor(site, describe_functor<void>(site, one.argument, types<unknown>{}, room));
}

/* No algorithm gives it anything, so a generic object takes its types from a par_bind of all its arguments. */
template <class Places, class Held> int compile_check_(par_site site, pack_<Places, Held> &&one) {
    par_object room;
    return par_call_compile_check(site, describe_functor<void>(site, one.argument, types<>{}, room));
}

} // namespace
} // namespace par_
}

// clang-format off

/* A name that is listed here puts its meaning in second place, and any other gets the default. */
#define PAR_ROLE_first_ ~, first_
#define PAR_ROLE_keys_ ~, first_
#define PAR_ROLE_in_ ~, first_
#define PAR_ROLE_first2_ ~, second_
#define PAR_ROLE_keys2_ ~, second_
#define PAR_ROLE_queries_ ~, second_
#define PAR_ROLE_key_view_ ~, keys_
#define PAR_ROLE_result_ ~, accumulator_
#define PAR_ROLE_out_ ~, accumulator_
#define PAR_ROLE_values_out_ ~, accumulator_
#define PAR_ROLE_last_ ~, last_
#define PAR_ROLE_last2_ ~, last_
#define PAR_ROLE_keys_last_ ~, last_
#define PAR_ROLE_keys2_last_ ~, last_
#define PAR_ROLE_queries_last_ ~, last_
#define PAR_ROLE_indices_last_ ~, last_
#define PAR_ROLE_shape_ ~, last_
#define PAR_ROLE_fn_ ~, function_
#define PAR_ROLE_pred_ ~, function_
#define PAR_ROLE_op_ ~, operator_
#define PAR_ROLE_less_ ~, order_
#define PAR_ROLE_eq_ ~, equality_

#define PAR_USE_for_each_ ~, updates_
#define PAR_USE_for_each_index_ ~, positions_
#define PAR_USE_generate_ ~, positions_
#define PAR_USE_stencil_ ~, neighbours_
#define PAR_USE_adjacent_difference_ ~, neighbour_pairs_
#define PAR_USE_lower_bound_ ~, element_then_query_
#define PAR_USE_upper_bound_ ~, query_then_element_

#define PAR_ROLE_(name) , ::par_::PAR_PICK_SECOND_(PAR_ROLE_##name##_, other_, ~)
#define PAR_OPTIONAL_ROLE_(name) , ::par_::PAR_PICK_SECOND_(PAR_ROLE_##name##_, other_, ~) + ::par_::optional_

#define PAR_CALL_(name, ...)                                                                                           \
    (PAR_REQUIRE_(PAR_COUNT_(__VA_ARGS__) >= PAR_FEWEST_(PAR_TAKES_##name##_),                                         \
                  "write " #name "_p" PAR_USAGE_(PAR_TAKES_##name##_) ", with a backend such as USING_AUTO"),          \
     ::par_::call_<::par_::PAR_PICK_SECOND_(PAR_USE_##name##_, as_usual_, ~)                                           \
                   PAR_TAKES_##name##_(PAR_ROLE_, PAR_OPTIONAL_ROLE_, PAR_ROLE_)>(                                     \
         par_call_##name, PAR_HERE_, PAR_PACK_(__VA_ARGS__)))
#define PAR_KEEP_(...) ::par_::keep_(PAR_HERE_, PAR_PACK_(__VA_ARGS__))
#define PAR_COMPILE_CHECK_(...) ::par_::compile_check_(PAR_HERE_, PAR_PACK_(__VA_ARGS__))

// clang-format on

#endif
