// Sorting one thread's numbers by a network of minima and maxima. That takes a quarter of the instructions of a stable
// sort, and gives the same result wherever equal keys have equal bits and no values go with them.
#pragma once

#include "expr.cuh"

namespace par {

// Whether an order is a built-in one, and which way it goes.
template <class Order> struct plain_order { static constexpr bool exists = false; };

template <int relations, class T> struct plain_order<compare<relations, operand<T, 0>, operand<T, 1>>> {
    static constexpr bool exists = true, rises = relations & below;

    static PAR_DEVICE_FN T extreme(bool least, T a, T b) {
        if constexpr (same<T, f32>)
            return least ? fminf(a, b) : fmaxf(a, b);
        else
            return least ? lesser(a, b) : b < a ? a : b;
    }
    static PAR_DEVICE_FN T earlier(T a, T b) { return extreme(rises, a, b); }
    static PAR_DEVICE_FN T later(T a, T b) { return extreme(!rises, a, b); }

    // NaNs and -0 are equivalent to keys with other bits.
    static PAR_DEVICE_FN bool has_twins(T key) {
        if constexpr (is_float<T>)
            return (key != key) | (bit_cast<word_of<sizeof(T)>>(key) == bit_cast<word_of<sizeof(T)>>(T(-0.0)));
        else
            return false;
    }
};

// Batcher's merge exchange, with the letters of Knuth's algorithm 5.2.2M: this pass, and all that follow it.
template <class Order, int top, int p = top, int q = top, int r = 0, int d = p, class T, int items>
PAR_DEVICE_FN void merge_exchange(T (&keys)[items]) {
#pragma unroll
    for (int i = 0; i + d < items; i++) {
        if ((i & p) != r) continue;
        const T a = keys[i], b = keys[i + d];
        keys[i] = Order::earlier(a, b), keys[i + d] = Order::later(a, b);
    }
    if constexpr (q > p)
        merge_exchange<Order, top, p, q / 2, p, q - p>(keys);
    else if constexpr (p > 1)
        merge_exchange<Order, top, p / 2>(keys);
}

// Sorts the first `count` of `items` keys, unless that might not be stable in some lane. The whole warp must call it.
template <class Order, int items, class T> PAR_DEVICE_FN bool sort_by_network(T *own, int count) {
    T keys[items], last = own[0];
    bool twins = false;
#pragma unroll
    for (int k = 0; k < items; k++) {
        // The missing keys are copies of the last in order, and so stay at the end.
        keys[k] = k < count ? own[k] : last;
        twins |= Order::has_twins(keys[k]);
        last = Order::later(last, keys[k]);
    }
    if (__any_sync(all_lanes, twins)) return false;
    merge_exchange<Order, PAR_FITTING(items - 1, 1)>(keys);
#pragma unroll
    for (int k = 0; k < items; k++) own[k] = keys[k];
    return true;
}

} // namespace par
