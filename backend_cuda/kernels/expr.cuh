// The expressions of core/expr.h, as types; spell.c writes their names.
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
        if constexpr (is_large<A>)
            return out_of_line(a, b);
        else
            return value_at<E>(w, 0, operands<A, B>{&a, &b});
    }

    template <class A, class B> __device__ __noinline__ typename E::type out_of_line(const A &a, const B &b) const {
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
        PAR_EACH_ITEM(k, Items) out[k] = own ? related(int(w[0]), a[k], b[k]) : related<relations>(a[k], b[k]);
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

// Within a vector, an item's predecessor is the item before it.
template <class A> struct previous {
    using type = typename A::type;
    static constexpr int words = A::words;

    PAR_GET {
        if constexpr (Items::vector > 1) A::get(w, it, ops, out);
#pragma unroll
        for (int k = Items::size - 1; k >= 0; k--) {
            if (k % Items::vector)
                out[k] = out[k - 1];
            else
                out[k] = it.has(k) ? value_at<A>(w, it.index(k) - (k || it.first)) : type();
        }
    }
};

template <class A, class Index> struct at {
    using type = typename A::type;
    static constexpr int words = A::words + Index::words;

    PAR_GET {
        values<Index, Items> index(w + A::words, it, ops);
        PAR_EACH_ITEM(k, Items) out[k] = it.has(k) ? value_at<A>(w, greater<i64>(index[k], 0)) : type();
    }

    template <class Items> static PAR_DEVICE_FN void put(const u64 *w, Items it, const type *elements) {
        values<Index, Items> index(w + A::words, it);
        PAR_EACH_ITEM(k, Items) if (it.has(k) && index[k] >= 0) A::put_whole_at(w, index[k], elements[k]);
    }
};

// Its words are the length, the flag, and what to store there.
template <class Index> struct checked {
    using type = i64;
    static constexpr int words = 3 + Index::words;

    PAR_GET {
        Index::get(w + 3, it, ops, out);
        PAR_EACH_ITEM(k, Items) {
            if (!it.has(k) || u64(out[k]) < w[0]) continue;
            *global<int>(w[1]) = int(w[2]);
            out[k] = -1;
        }
    }
};

// Its words are the length, and if it is `guided` the directory and its shift. A thread's searches take their steps
// together.
template <bool guided, class Sorted, class Query, class Precedes, class Matches = nothing> struct search {
    using type = either<same<Matches, nothing>, i64, bool>;
    static constexpr int own = guided ? 3 : 1;
    static constexpr int words = own + Sorted::words + Query::words + Precedes::words + Matches::words;

    PAR_GET {
        const i64 length = i64(w[0]);
        const u64 *tests = w + own + Sorted::words + Query::words;
        const functor<Precedes> precedes{tests};
        values<Query, Items> query(w + own + Sorted::words, it, ops);
        i64 low[Items::size] = {};
        const auto advance_within = [&](i64 count, const auto &element) {
#pragma unroll 1
            for (i64 left = count, half; left; left -= half) {
                half = (left + 1) / 2;
                PAR_EACH_ITEM(k, Items) if (it.has(k) && precedes(element(low[k] + left / 2), query[k])) low[k] += half;
            }
        };
        i64 stretch = length;
        if constexpr (guided) {
            const i64 entries = length >> w[2];
            const auto descend = [&](i64 first_entry, int shift, i64 count_below) {
                advance_within(stretch,
                               [&](i64 i) { return value_at<array<typename Sorted::type>>(w + 1, first_entry + i); });
                stretch = (1ll << shift) - 1;
                PAR_EACH_ITEM(k, Items) low[k] = lesser(low[k] << shift, count_below - stretch);
            };
            stretch = entries >> PAR_GPU_TOP_SHIFT;
            descend(entries, PAR_GPU_TOP_SHIFT, entries);
            descend(0, int(w[2]), length);
        }
        advance_within(stretch, [&](i64 i) { return value_at<Sorted>(w + own, i); });
        PAR_EACH_ITEM(k, Items) {
            if constexpr (same<Matches, nothing>)
                out[k] = low[k];
            else
                out[k] = it.has(k) && low[k] < length &&
                         functor<Matches>{tests + Precedes::words}(value_at<Sorted>(w + own, low[k]), query[k]);
        }
    }
};

} // namespace par
