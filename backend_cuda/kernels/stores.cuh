// A job's list of stores. Every kernel writes its outputs through this, whatever kind of tree each is.
#pragma once

#include "call.cuh"

namespace par {

// An output, its value, the next output, and so on.
template <class... Parts> struct stores { static constexpr int words = (0 + ... + Parts::words); };

// All the values of a list for a thread's items. They are evaluated first, since an output may overwrite any input.
template <class Stores, class Items> struct pending {
    PAR_DEVICE_FN pending(const u64 *, Items) {}
    PAR_DEVICE_FN void put(const u64 *, Items) const {}
    PAR_DEVICE_FN void put_at(const u64 *, i64, int) const {}
    static PAR_DEVICE_FN void prefetch_first(const u64 *, i64) {}
};

template <class Out, class Value, class... Rest, class Items> struct pending<stores<Out, Value, Rest...>, Items> {
    using type = typename Value::type;
    static constexpr int own = Out::words + Value::words;

    values<Value, Items> first;
    pending<stores<Rest...>, Items> rest;

    PAR_DEVICE_FN pending(const u64 *w, Items it) : first(w + Out::words, it), rest(w + own, it) {}

    // Stores each item at its own index.
    PAR_DEVICE_FN void put(const u64 *w, Items it) const {
        Out::put(w, it, first.item);
        rest.put(w + own, it);
    }

    // Stores item k as element i.
    PAR_DEVICE_FN void put_at(const u64 *w, i64 i, int k) const {
        Out::put_at(w, i, first.item[k]);
        rest.put_at(w + own, i, k);
    }

    static PAR_DEVICE_FN void prefetch_first(const u64 *w, i64 i) { prefetch<Value>(w + Out::words, i); }
};

} // namespace par
