// How the merging kernels hold and compare keys. A holder has
//     Held                          what stands for a key in shared memory and in registers
//     hold(key)
//     before(less, held, held)
//     load(tile, count, address)    by the whole block, from address(i)
//     store(out, tile, count)
#pragma once

#include "call.cuh"

namespace par {

// An order on keys or, if there are `Records`, on indices of those.
template <class Order, class Records> struct key_order {
    const u64 *w;

    template <class Key> PAR_DEVICE_FN bool operator()(const Key &a, const Key &b) const {
        if constexpr (same<Records, nothing>)
            return functor<Order>{w}(a, b);
        else
            return functor<Order>{w}(*Records::address(w + Order::words, a), *Records::address(w + Order::words, b));
    }
};

// to[i] = get(i) for i < count, by the whole block, with all of a thread's loads in flight together.
template <class Shape, class T, class Get> PAR_DEVICE_FN void copy_tile(T *to, int count, const Get &get) {
    const int first = threadIdx.x;
    if (count < Shape::size) {
#pragma unroll 4
        for (int i = first; i < count; i += Shape::threads) to[i] = get(i);
        return;
    }
    T held[Shape::items];
#pragma unroll
    for (int k = 0; k < Shape::items; k++) held[k] = get(first + k * Shape::threads);
#pragma unroll
    for (int k = 0; k < Shape::items; k++) to[first + k * Shape::threads] = held[k];
}

// Moves the words of `count` keys from from(i) to to(i), neighbouring words by neighbouring threads.
template <class Shape, class To, class From> PAR_DEVICE_FN void copy_words(int count, const To &to, const From &from) {
    using Key = typename Shape::Key;
    constexpr int size = alignof(Key) < 16 ? alignof(Key) : 16, words = sizeof(Key) / size;
    using word = blob<size, size>;
#pragma unroll 4
    for (int w = threadIdx.x; w < count * words; w += Shape::threads)
        reinterpret_cast<word *>(to(w / words))[w % words] = reinterpret_cast<const word *>(from(w / words))[w % words];
}

template <class Key> struct by_value {
    using Held = Key;

    static PAR_DEVICE_FN Held hold(const Key &key) { return key; }
    template <class Less> static PAR_DEVICE_FN bool before(Less less, const Held &a, const Held &b) {
        return less(a, b);
    }
    template <class Shape, class At> static PAR_DEVICE_FN void load(Held *tile, int count, const At &address) {
        copy_tile<Shape>(tile, count, [&](int i) { return *address(i); });
    }
    template <class Shape> static PAR_DEVICE_FN void store(Key *out, const Held *tile, int count) {
        copy_tile<Shape>(out, count, [&](int i) { return tile[i]; });
    }
};

// A struct of bytes, such as a name, would take a register for each. It travels as whole words, and is taken apart in
// one function that is not inlined: inlining it at every comparison takes the compiler many seconds.
template <class Key> struct padded {
    union Held {
        u32 words[(sizeof(Key) + 3) / 4];
        Key key;
    };

    static __device__ __noinline__ Held hold(const Key &key) { return {.key = key}; }
    template <class Less> static __device__ __noinline__ bool before(Less less, Held a, Held b) {
        return less(a.key, b.key);
    }
    template <class Shape, class At> static PAR_DEVICE_FN void load(Held *tile, int count, const At &address) {
        copy_words<Shape>(
            count, [&](int i) { return &tile[i].key; }, address);
    }
    template <class Shape> static PAR_DEVICE_FN void store(Key *out, const Held *tile, int count) {
        copy_words<Shape>(
            count, [&](int i) { return out + i; }, [&](int i) { return &tile[i].key; });
    }
};

// A large key stays in device memory until it is stored, so this cannot work in place.
template <class Key> struct by_address {
    using Held = const Key *;

    static PAR_DEVICE_FN Held hold(const Key &key) { return &key; }
    template <class Less> static __device__ __noinline__ bool before(Less less, Held a, Held b) { return less(*a, *b); }
    template <class Shape, class At> static PAR_DEVICE_FN void load(Held *tile, int count, const At &address) {
        copy_tile<Shape>(tile, count, address);
    }
    template <class Shape> static PAR_DEVICE_FN void store(Key *out, const Held *tile, int count) {
        copy_words<Shape>(
            count, [&](int i) { return out + i; }, [&](int i) { return tile[i]; });
    }
};

template <class Key>
using holder = either<(sizeof(Key) > PAR_LARGEST_HELD_KEY), by_address<Key>,
                      either<PAR_IS_PADDED(sizeof(Key), alignof(Key)), padded<Key>, by_value<Key>>>;

} // namespace par
