// The leaves of an expression: see expr.cuh. Those that can be written also have
//     put(words, items, values)    and    put_at(words, i, value)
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

// An array whose elements are moved one by one. Layout::address finds them, at a multiple of `align`.
template <class T, int align, class Layout> struct scattered {
    using type = T;
    using stored = either<align == alignof(T), T, blob<sizeof(T), align>>;
    static constexpr int words = Layout::words;

    static PAR_DEVICE_FN stored *address(const u64 *w, i64 i) { return global<stored>(Layout::address(w, i)); }

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *w, Items it, Operands, T *out) {
        PAR_EACH_ITEM(k, Items) out[k] = it.has(k) ? bit_cast<T>(*address(w, it.index(k))) : T();
    }

    static PAR_DEVICE_FN void put_at(const u64 *w, i64 i, const T &value) { *address(w, i) = bit_cast<stored>(value); }

    template <class Items> static PAR_DEVICE_FN void put(const u64 *w, Items it, const T *values) {
        PAR_EACH_ITEM(k, Items) if (it.has(k)) put_at(w, it.index(k), values[k]);
    }
};

template <int size> struct dense_layout {
    static constexpr int words = 1;
    static PAR_DEVICE_FN u64 address(const u64 *w, i64 i) { return w[0] + u64(i) * size; }
};

struct strided_layout {
    static constexpr int words = 2;
    static PAR_DEVICE_FN u64 address(const u64 *w, i64 i) { return w[0] + u64(i) * w[1]; }
};

struct rows_layout {
    static constexpr int words = sizeof(par_gpu_layout) / 8;

    // The reciprocal's quotient is at most one too small.
    static PAR_DEVICE_FN u64 address(const par_gpu_layout &l, i64 i) {
        u64 row = __umul64hi(u64(i + l.skip), l.reciprocal), column = u64(i + l.skip) - row * l.width;
        if (column >= u64(l.width)) row++, column -= l.width;
        return l.base + row * l.pitch + column * l.step;
    }

    static PAR_DEVICE_FN u64 address(const u64 *w, i64 i) {
        return address({w[0], i64(w[1]), i64(w[2]), i64(w[3]), i64(w[4]), w[5]}, i);
    }
};

template <class T, int align> using strided = scattered<T, align, strided_layout>;
template <class T, int align> using rows = scattered<T, align, rows_layout>;

// A dense array. A thread's neighbouring elements move as vectors wherever their address allows.
template <class T> struct array : scattered<T, alignof(T), dense_layout<sizeof(T)>> {
    using elements = scattered<T, alignof(T), dense_layout<sizeof(T)>>;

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
