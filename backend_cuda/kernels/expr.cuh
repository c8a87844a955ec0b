// The expressions of dispatch/expr.h, as types; spell.c writes their names.
//
// An expression has no state. Its pointers and constants are `words` 8-byte words in the kernel's parameter: its own,
// then each child's. Its one function
//     get(words, items, operands, out)
// evaluates all of a thread's items at once, so that every load is under way before the first result is needed. Items
// past the end of the range are not read, and no user's function sees them.
#pragma once

#include "leaves.cuh"
#include "number.cuh"

namespace par {

// One value for each item.
template <class A, class B = A> struct operands {
    const A *first;
    const B *second;
};

template <class E, class Items> struct values {
    typename E::type item[Items::size];

    template <class Operands = no_operands> PAR_DEVICE_FN values(const u64 *w, Items it, Operands ops = {}) {
        E::get(w, it, ops, item);
    }
    PAR_DEVICE_FN typename E::type &operator[](int k) { return item[k]; }
};

template <class E, class Operands = no_operands>
PAR_DEVICE_FN typename E::type value_at(const u64 *w, i64 i, Operands ops = {}) {
    return values<E, single>(w, single{i}, ops)[0];
}

// An operator or an order, as a function of its two operands.
template <class E> struct functor {
    const u64 *w;

    template <class A, class B> PAR_DEVICE_FN typename E::type operator()(const A &a, const B &b) const {
        return value_at<E>(w, 0, operands<A, B>{&a, &b});
    }
};

#define PAR_GET                            \
    template <class Items, class Operands> \
    static PAR_DEVICE_FN void get(const u64 *w, Items it, Operands ops, type *out)

template <class T, class A> struct convert {
    using type = T;
    static constexpr int words = A::words;

    PAR_GET {
        values<A, Items> a(w, it, ops);
        PAR_EACH_ITEM(k, Items) out[k] = converted<T>(a[k]);
    }
};

template <class Op, class A> struct unary {
    using type = typename A::type;
    static constexpr int words = A::words;

    PAR_GET {
        values<A, Items> a(w, it, ops);
        PAR_EACH_ITEM(k, Items) out[k] = Op::of(a[k]);
    }
};

template <class Op, class A, class B> struct binary {
    using type = decltype(Op::of(typename A::type(), typename B::type()));
    static constexpr int words = A::words + B::words;

    PAR_GET {
        values<A, Items> a(w, it, ops);
        values<B, Items> b(w + A::words, it, ops);
        PAR_EACH_ITEM(k, Items) out[k] = Op::of(a[k], b[k]);
    }
};

// With `relations` 0, they are in a word, so that one kernel serves every comparison.
template <int relations, class A, class B> struct compare {
    using type = bool;
    static constexpr int own = !relations, words = own + A::words + B::words;

    PAR_GET {
        values<A, Items> a(w + own, it, ops);
        values<B, Items> b(w + own + A::words, it, ops);
        PAR_EACH_ITEM(k, Items) out[k] = related(own ? int(w[0]) : relations, a[k], b[k]);
    }
};

template <class Test, class Yes, class No> struct choose {
    using type = typename Yes::type;
    static constexpr int words = Test::words + Yes::words + No::words;

    PAR_GET {
        values<Test, Items> test(w, it, ops);
        values<Yes, Items> yes(w + Test::words, it, ops);
        No::get(w + Test::words + Yes::words, it, ops, out);
        PAR_EACH_ITEM(k, Items) if (test[k]) out[k] = yes[k];
    }
};

template <class A> struct previous {
    using type = typename A::type;
    static constexpr int words = A::words;

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *w, Items it, Operands, type *out) {
        PAR_EACH_ITEM(k, Items) out[k] = it.has(k) ? value_at<A>(w, it.index(k) - (it.offset(k) || it.first)) : type();
    }
};

template <class A, class Index> struct at {
    using type = typename A::type;
    static constexpr int words = A::words + Index::words;

    PAR_GET {
        values<Index, Items> index(w + A::words, it, ops);
        PAR_EACH_ITEM(k, Items) out[k] = it.has(k) ? value_at<A>(w, greater<i64>(index[k], 0)) : type();
    }

    // A small struct is stored as one word where it can be, so that one of several writers wins whole.
    template <class Items> static PAR_DEVICE_FN void put(const u64 *w, Items it, const type *elements) {
        constexpr int size = sizeof(type);
        values<Index, Items> index(w + A::words, it);
        PAR_EACH_ITEM(k, Items) {
            if (!it.has(k) || index[k] < 0) continue;
            if constexpr (size > alignof(typename A::stored) && size <= 8 && (size & (size - 1)) == 0) {
                u64 address = reinterpret_cast<u64>(A::address(w, index[k]));
                if (address % size == 0) {
                    *global<volatile word_of<size>>(address) = bit_cast<word_of<size>>(elements[k]);
                    continue;
                }
            }
            A::put_at(w, index[k], elements[k]);
        }
    }
};

// Its words are the length and the flag.
template <class Index> struct checked {
    using type = i64;
    static constexpr int words = 2 + Index::words;

    PAR_GET {
        Index::get(w + 2, it, ops, out);
        PAR_EACH_ITEM(k, Items) {
            if (!it.has(k) || u64(out[k]) < w[0]) continue;
            *global<int>(w[1]) = 1;
            out[k] = -1;
        }
    }
};

// Its word is the length. A thread's searches take their steps together.
template <class Sorted, class Query, class Precedes, class Matches = nothing> struct search {
    using type = either<same<Matches, nothing>, i64, bool>;
    static constexpr int words = 1 + Sorted::words + Query::words + Precedes::words + Matches::words;

    PAR_GET {
        const i64 length = i64(w[0]);
        const u64 *tests = w + 1 + Sorted::words + Query::words;
        const functor<Precedes> precedes{tests};
        values<Query, Items> query(w + 1 + Sorted::words, it, ops);
        i64 low[Items::size] = {};
        for (i64 left = length, half; left; left -= half) {
            half = (left + 1) / 2;
            PAR_EACH_ITEM(k, Items) {
                if (it.has(k) && precedes(value_at<Sorted>(w + 1, low[k] + left / 2), query[k])) low[k] += half;
            }
        }
        PAR_EACH_ITEM(k, Items) {
            if constexpr (same<Matches, nothing>)
                out[k] = low[k];
            else
                out[k] = it.has(k) && low[k] < length &&
                         functor<Matches>{tests + Precedes::words}(value_at<Sorted>(w + 1, low[k]), query[k]);
        }
    }
};

// ---- Calls ----

// An argument that goes by a pointer to a copy.
template <bool written, class A> struct copy_of : A {};

// One that goes by its own address.
template <class A> struct address_of {
    using type = void *;
    static constexpr int words = A::words;

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *w, Items it, Operands, void **out) {
        PAR_EACH_ITEM(k, Items) out[k] = A::address(w, it.index(k));
    }
};

template <class E, class Items> struct argument : values<E, Items> {
    using values<E, Items>::values;
    PAR_DEVICE_FN const typename E::type &passed(int k) { return this->item[k]; }
    PAR_DEVICE_FN void write_back(const u64 *, Items) {}
};

template <class A, bool written, class Items> struct argument<copy_of<written, A>, Items> : values<A, Items> {
    using values<A, Items>::values;
    PAR_DEVICE_FN void *passed(int k) { return &this->item[k]; }
    PAR_DEVICE_FN void write_back(const u64 *w, Items it) {
        if constexpr (written) A::put(w, it, this->item);
    }
};

template <class Parameter, class T> PAR_DEVICE_FN Parameter as_parameter(const T &value) {
    if constexpr (same<T, void *>)
        return static_cast<Parameter>(value);
    else
        return bit_cast<Parameter>(value);
}

// The result of a void function is a bool that nobody reads.
template <auto function, class Result, class... Arguments> struct call {
    using type = either<same<Result, void>, bool, Result>;
    static constexpr int words = (0 + ... + Arguments::words);

    template <class R, class... Parameters, class... Ready>
    static PAR_DEVICE_FN type invoke(R (*)(Parameters...), int k, Ready &...ready) {
        if constexpr (same<Result, void>)
            return function(as_parameter<Parameters>(ready.passed(k))...), false;
        else
            return bit_cast<type>(function(as_parameter<Parameters>(ready.passed(k))...));
    }

    template <class Next, class... Rest, class Items, class Operands, class... Ready>
    static PAR_DEVICE_FN void gather(const u64 *w, Items it, Operands ops, type *out, Ready &...ready) {
        argument<Next, Items> next(w, it, ops);
        if constexpr (sizeof...(Rest) > 0) {
            gather<Rest...>(w + Next::words, it, ops, out, ready..., next);
        } else {
            PAR_EACH_ITEM(k, Items) out[k] = it.has(k) ? invoke(function, k, ready..., next) : type();
        }
        next.write_back(w, it);
    }

    PAR_GET {
        if constexpr (sizeof...(Arguments) > 0) {
            gather<Arguments...>(w, it, ops, out);
        } else {
            PAR_EACH_ITEM(k, Items) out[k] = it.has(k) ? invoke(function, k) : type();
        }
    }
};

#undef PAR_GET

} // namespace par
