// The leaves of an expression: see expr.cuh. Those that can be written also have
//     put(words, items, values)
//     put_at(words, i, value)
//     put_whole_at(words, i, value)    for an element that several threads may write at once
#pragma once

#include "base.cuh"

namespace par {

#define PAR_EACH_ITEM(k, Items) _Pragma("unroll") for (int k = 0; k < Items::size; k++)

// The operands of an expression that has none.
struct no_operands {};

template <class T> struct constant {
    using type = T;
    static constexpr int words = (sizeof(T) + 7) / 8;

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *w, Items, Operands, T *out) {
        PAR_EACH_ITEM(k, Items) {
            if constexpr (alignof(T) <= 8)
                out[k] = *reinterpret_cast<const T *>(w);
            else
                out[k] = bit_cast<T>(*reinterpret_cast<const blob<sizeof(T), 8> *>(w));
        }
    }
};

struct position {
    using type = i64;
    static constexpr int words = 0;

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *, Items it, Operands, i64 *out) {
        PAR_EACH_ITEM(k, Items) out[k] = it.index(k);
    }
};

template <class T, int which> struct operand {
    using type = T;
    static constexpr int words = 0;

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *, Items, Operands ops, T *out) {
        PAR_EACH_ITEM(k, Items) {
            if constexpr (which == 0)
                out[k] = ops.first[k];
            else
                out[k] = ops.second[k];
        }
    }
};

// A null table is one of no elements, so it is not assumed to be global.
struct table {
    using type = void *;
    static constexpr int words = 1;

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *w, Items, Operands, void **out) {
        PAR_EACH_ITEM(k, Items) out[k] = reinterpret_cast<void *>(w[0]);
    }
};

// An array whose elements are moved one by one. Its Layout finds them, at a multiple of `align`.
template <class T, int align, class Layout> struct scattered {
    using type = T;
    using stored = either<align == alignof(T), T, blob<sizeof(T), align>>;
    static constexpr int words = Layout::words;

    static PAR_DEVICE_FN stored *address(const u64 *w, i64 i) { return global<stored>(Layout(w, i).address); }

    template <class Items, class Visit> static PAR_DEVICE_FN void each(const u64 *w, Items it, const Visit &visit) {
        const Layout first(w, it.first);
        if (first.spans(Items::extent)) {
            PAR_EACH_ITEM(k, Items) if (it.has(k)) visit(k, *global<stored>(first.after(it.offset(k))));
        } else {
            PAR_EACH_ITEM(k, Items) if (it.has(k)) visit(k, *address(w, it.index(k)));
        }
    }

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *w, Items it, Operands, T *out) {
        PAR_EACH_ITEM(k, Items) out[k] = T();
        each(w, it, [&](int k, const stored &element) { out[k] = bit_cast<T>(element); });
    }

    template <class Items> static PAR_DEVICE_FN void put(const u64 *w, Items it, const T *values) {
        each(w, it, [&](int k, stored &element) { element = bit_cast<stored>(values[k]); });
    }

    static PAR_DEVICE_FN void put_at(const u64 *w, i64 i, const T &value) { *address(w, i) = bit_cast<stored>(value); }

    // A small struct is stored as one word where it can be, so that one of several writers wins whole.
    static PAR_DEVICE_FN void put_whole_at(const u64 *w, i64 i, const T &value) {
        constexpr int size = sizeof(T);
        if constexpr (size > align && size <= 8 && (size & (size - 1)) == 0) {
            const u64 at = Layout(w, i).address;
            if (at % size == 0) {
                *global<volatile word_of<size>>(at) = bit_cast<word_of<size>>(value);
                return;
            }
        }
        put_at(w, i, value);
    }
};

// A layout finds the `address` of one element. If spans(d), then after(k) cheaply finds the element k further on, k <
// d.
template <int size> struct stepped_layout {
    static constexpr int words = size ? 1 : 2; // the base and, if the size is 0, the step
    u64 step, address;

    PAR_DEVICE_FN stepped_layout(const u64 *w, i64 i)
        : step(size ? size : w[words - 1]), address(w[0] + u64(i) * step) {}
    PAR_DEVICE_FN bool spans(int) const { return true; }
    PAR_DEVICE_FN u64 after(int distance) const { return address + distance * step; }
};

struct rows_layout {
    static constexpr int words = sizeof(par_gpu_layout) / 8;
    par_gpu_layout l;
    u64 address;
    i64 left_in_row;

    // The reciprocal's quotient is at most one too small.
    PAR_DEVICE_FN rows_layout(const par_gpu_layout &layout, i64 i) : l(layout) {
        u64 row = __umul64hi(u64(i + l.skip), l.reciprocal), column = u64(i + l.skip) - row * l.width;
        if (column >= u64(l.width)) row++, column -= l.width;
        address = l.base + row * l.pitch + column * l.step;
        left_in_row = l.width - i64(column);
    }

    PAR_DEVICE_FN rows_layout(const u64 *w, i64 i)
        : rows_layout({w[0], i64(w[1]), i64(w[2]), i64(w[3]), i64(w[4]), w[5]}, i) {}
    PAR_DEVICE_FN bool spans(int distance) const { return distance == 1 || distance <= l.width; }
    PAR_DEVICE_FN u64 after(int distance) const {
        return address + distance * l.step + (distance && distance >= left_in_row ? l.pitch - l.width * l.step : 0);
    }
};

template <class T, int align> using strided = scattered<T, align, stepped_layout<0>>;
template <class T, int align> using rows = scattered<T, align, rows_layout>;

// A dense array. A thread's neighbouring elements move as vectors wherever their address allows.
template <class T> struct array : scattered<T, alignof(T), stepped_layout<sizeof(T)>> {
    using elements = scattered<T, alignof(T), stepped_layout<sizeof(T)>>;

    template <class Items> struct vectors {
        static constexpr int bytes = Items::vector * sizeof(T), align = (bytes | 16) & -(bytes | 16);
        static constexpr bool pay = align > alignof(T) && bytes <= 64;
        using vector = blob<bytes, align>;
        struct run {
            T element[Items::vector];
        };

        static PAR_DEVICE_FN vector *at(const u64 *w, Items it, int group) {
            return global<vector>(w[0] + u64(it.index(group * Items::vector)) * sizeof(T));
        }

        static PAR_DEVICE_FN bool fit(const u64 *w, Items it) {
            return it.full() && (w[0] + u64(it.first) * sizeof(T)) % align == 0;
        }
    };

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *w, Items it, Operands ops, T *out) {
        using v = vectors<Items>;
        if constexpr (v::pay) {
            if (v::fit(w, it)) {
#pragma unroll
                for (int g = 0; g < Items::groups; g++) {
                    typename v::vector loaded = *v::at(w, it, g);
                    auto run = bit_cast<typename v::run>(loaded);
#pragma unroll
                    for (int k = 0; k < Items::vector; k++) out[g * Items::vector + k] = run.element[k];
                }
                return;
            }
        }
        elements::get(w, it, ops, out);
    }

    template <class Items> static PAR_DEVICE_FN void put(const u64 *w, Items it, const T *values) {
        using v = vectors<Items>;
        if constexpr (v::pay) {
            if (v::fit(w, it)) {
#pragma unroll
                for (int g = 0; g < Items::groups; g++) {
                    typename v::run run;
#pragma unroll
                    for (int k = 0; k < Items::vector; k++) run.element[k] = values[g * Items::vector + k];
                    *v::at(w, it, g) = bit_cast<typename v::vector>(run);
                }
                return;
            }
        }
        elements::put(w, it, values);
    }
};

template <class E> constexpr bool is_array = false;
template <class T> constexpr bool is_array<array<T>> = true;

// Asks for element i to be brought to the L2 cache, if the expression is a plain array.
template <class E> PAR_DEVICE_FN void prefetch([[maybe_unused]] const u64 *w, [[maybe_unused]] i64 i) {
#ifdef __CUDA_ARCH__
    if constexpr (is_array<E>) asm volatile("prefetch.global.L2 [%0];" ::"l"(w[0] + u64(i) * sizeof(typename E::type)));
#endif
}

// Stands for an absent expression, and for an output that nobody wants.
struct nothing {
    using type = bool;
    static constexpr int words = 0;

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *, Items, Operands, bool *out) {
        PAR_EACH_ITEM(k, Items) out[k] = false;
    }
    template <class T> static PAR_DEVICE_FN void put_at(const u64 *, i64, const T &) {}
    template <class Items, class T> static PAR_DEVICE_FN void put(const u64 *, Items, const T *) {}
};

} // namespace par
