// The expressions that put values together from parts, and take them apart. See expr.cuh.
#pragma once

#include "expr.cuh"

namespace par {

template <int... offset> struct offsets {};

template <class Part, int offset, class Whole> PAR_DEVICE_FN Part bytes_at(const Whole &whole) {
    Part part;
    memcpy(&part, reinterpret_cast<const char *>(&whole) + offset, sizeof part);
    return part;
}

// The members of a zip, from one of them on.
template <class T, class Offsets, class... Members> struct members {
    template <class Items, class Operands> static PAR_DEVICE_FN void insert(const u64 *, Items, Operands, T *) {}
    template <class Items> static PAR_DEVICE_FN void put(const u64 *, Items, const T *) {}
    static PAR_DEVICE_FN void put_at(const u64 *, i64, const T &) {}
};

template <class T, int offset, int... later, class First, class... Rest>
struct members<T, offsets<offset, later...>, First, Rest...> {
    using Part = typename First::type;
    using Others = members<T, offsets<later...>, Rest...>;

    template <class Items, class Operands>
    static PAR_DEVICE_FN void insert(const u64 *w, Items it, Operands ops, T *out) {
        values<First, Items> part(w, it, ops);
        Others::insert(w + First::words, it, ops, out);
        PAR_EACH_ITEM(k, Items) memcpy(reinterpret_cast<char *>(&out[k]) + offset, &part[k], sizeof(Part));
    }

    template <class Items> static PAR_DEVICE_FN void put(const u64 *w, Items it, const T *whole) {
        Part part[Items::size];
        PAR_EACH_ITEM(k, Items) part[k] = bytes_at<Part, offset>(whole[k]);
        First::put(w, it, part);
        Others::put(w + First::words, it, whole);
    }

    static PAR_DEVICE_FN void put_at(const u64 *w, i64 i, const T &whole) {
        First::put_at(w, i, bytes_at<Part, offset>(whole));
        Others::put_at(w + First::words, i, whole);
    }
};

template <class T, class Offsets, class... Members> struct zip : members<T, Offsets, Members...> {
    using type = T;
    using all = members<T, Offsets, Members...>;
    static constexpr int words = (0 + ... + Members::words);

    PAR_GET {
        PAR_EACH_ITEM(k, Items) out[k] = zero<T>();
        all::insert(w, it, ops, out);
    }

    // Dispatch has left one writer for each element of a zip.
    static PAR_DEVICE_FN void put_whole_at(const u64 *w, i64 i, const T &whole) { all::put_at(w, i, whole); }
};

template <class T, int offset, class A> struct part {
    using type = T;
    static constexpr int words = A::words;

    PAR_GET {
        values<A, Items> a(w, it, ops);
        PAR_EACH_ITEM(k, Items) out[k] = bytes_at<T, offset>(a[k]);
    }
};

template <class... Children> struct let;

template <class A, class Formula> struct let<A, Formula> {
    using type = typename Formula::type;
    static constexpr int words = A::words + Formula::words;

    PAR_GET {
        values<A, Items> a(w, it, ops);
        Formula::get(w + A::words, it, operands<typename A::type>{a.item, a.item}, out);
    }
};

template <class A, class B, class Formula> struct let<A, B, Formula> {
    using type = typename Formula::type;
    static constexpr int own = A::words + B::words, words = own + Formula::words;

    PAR_GET {
        values<A, Items> a(w, it, ops);
        values<B, Items> b(w + A::words, it, ops);
        Formula::get(w + own, it, operands<typename A::type, typename B::type>{a.item, b.item}, out);
    }
};

template <class T, class Out, class Formula> struct converting {
    using type = T;
    static constexpr int words = Out::words + Formula::words;

    template <class Items> static PAR_DEVICE_FN void put(const u64 *w, Items it, const T *given) {
        Out::put(w, it, values<Formula, Items>(w + Out::words, it, operands<T>{given, given}).item);
    }

    static PAR_DEVICE_FN void put_at(const u64 *w, i64 i, const T &given) {
        Out::put_at(w, i, value_at<Formula>(w + Out::words, 0, operands<T>{&given, &given}));
    }
};

} // namespace par
