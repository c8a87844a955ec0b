// The leaves of an expression: see expr.cuh. Those that can be written also have
//     put(words, items, values)
//     put_at(words, i, value)
//     put_whole_at(words, i, value)    for an element that several threads may write at once
#pragma once

#include "layouts.cuh"

namespace par {

#define PAR_EACH_ITEM(k, Items) _Pragma("unroll") for (int k = 0; k < Items::size; k++)
#define PAR_EACH_VECTOR(k, Items) _Pragma("unroll") for (int k = 0; k < Items::size; k += Items::vector)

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

// Calls visit(k, address) for each item that exists.
template <class Layout, class Items, class Visit>
PAR_DEVICE_FN void each_address(const u64 *w, Items it, const Visit &visit) {
    if constexpr (is_flat<Items>) {
        if (const Layout first(w, it.first); first.spans(Items::extent)) {
            PAR_EACH_ITEM(k, Items) if (it.has(k)) visit(k, first.after(it.offset(k)));
            return;
        }
    }
    PAR_EACH_ITEM(k, Items) if (it.has(k)) visit(k, Layout(w, it.index(k)).address);
}

// A sum of multiples of x, y and z, which is what a layout computes.
template <bool planes> struct coordinate {
    using type = i64;
    using Layout = rows_layout<planes, any_step, 0>;
    static constexpr int words = Layout::words;

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *w, Items it, Operands, i64 *out) {
        PAR_EACH_ITEM(k, Items) out[k] = 0;
        each_address<Layout>(w, it, [&](int k, u64 value) { out[k] = i64(value); });
    }
};

// An array whose elements are moved one by one. Its Layout finds them, at a multiple of `align`.
template <class T, int align, class Layout> struct scattered {
    using type = T;
    using stored = either<align == alignof(T), T, blob<sizeof(T), align>>;
    static constexpr int words = Layout::words;

    static PAR_DEVICE_FN stored *address(const u64 *w, i64 i) { return global<stored>(Layout(w, i).address); }

    template <class Items, class Visit> static PAR_DEVICE_FN void each(const u64 *w, Items it, const Visit &visit) {
        each_address<Layout>(w, it, [&](int k, u64 at) { visit(k, *global<stored>(at)); });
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

template <class T, int align> using strided = scattered<T, align, stepped_layout<0>>;

// Neighbouring elements that move as one vector, from an address that is a multiple of `align`.
template <class T, int count> struct run {
    static constexpr int bytes = count * sizeof(T), align = (bytes | 16) & -(bytes | 16);
    static constexpr bool pays = align > alignof(T) && bytes <= 64;
    using vector = blob<bytes, align>;
    T element[count];

    PAR_DEVICE_FN void unpack(T *out) const {
#pragma unroll
        for (int k = 0; k < count; k++) out[k] = element[k];
    }

    static PAR_DEVICE_FN void load(u64 address, T *out) {
        const vector loaded = *global<vector>(address);
        bit_cast<run>(loaded).unpack(out);
    }

    static PAR_DEVICE_FN void store(u64 address, const T *values) {
        run r;
#pragma unroll
        for (int k = 0; k < count; k++) r.element[k] = values[k];
        vector bits = bit_cast<vector>(r);
        if constexpr (align == 16 && alignof(T) == 8) {
#pragma unroll
            for (u64 &word : bits.words) word = as_plain_bits(word);
        }
        *global<vector>(address) = bits;
    }

    // Elements of less than 4 bytes are also loaded together from any address: as the words that hold them, shifted.
    static constexpr bool shifts = sizeof(T) < 4 && bytes % 4 == 0;

    static PAR_DEVICE_FN void load_shifted(u64 address, T *out) {
        const u32 *const from = global<const u32>(address & ~3ull), shift = address % 4 * 8;
        u32 held[bytes / 4 + 1];
        blob<bytes, 4> shifted;
#pragma unroll
        for (int k = 0; k <= bytes / 4; k++) held[k] = k < bytes / 4 || shift ? from[k] : 0;
#pragma unroll
        for (int k = 0; k < bytes / 4; k++) shifted.words[k] = __funnelshift_r(held[k], held[k + 1], shift);
        bit_cast<run>(shifted).unpack(out);
    }
};

// A dense array. A thread's neighbouring elements move as vectors wherever their address allows.
template <class T> struct array : scattered<T, alignof(T), stepped_layout<sizeof(T)>> {
    using elements = scattered<T, alignof(T), stepped_layout<sizeof(T)>>;

    static PAR_DEVICE_FN u64 at(const u64 *w, i64 i) { return w[0] + u64(i) * sizeof(T); }

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *w, Items it, Operands ops, T *out) {
        using Run = run<T, Items::vector>;
        if constexpr (is_flat<Items> && Run::pays) {
            if (it.full() && at(w, it.first) % Run::align == 0) {
                PAR_EACH_VECTOR(k, Items) Run::load(at(w, it.index(k)), out + k);
                return;
            }
        }
        elements::get(w, it, ops, out);
    }

    template <class Items> static PAR_DEVICE_FN void put(const u64 *w, Items it, const T *values) {
        using Run = run<T, Items::vector>;
        if constexpr (is_flat<Items> && Run::pays) {
            if (it.full() && at(w, it.first) % Run::align == 0) {
                PAR_EACH_VECTOR(k, Items) Run::store(at(w, it.index(k)), values + k);
                return;
            }
        }
        elements::put(w, it, values);
    }
};

// An array with rows. A thread's neighbouring elements move together if no row ends among them.
template <class T, int align, bool planes, step_kind kind>
struct rows : scattered<T, align, rows_layout<planes, kind, sizeof(T)>> {
    using Layout = rows_layout<planes, kind, sizeof(T)>;
    using elements = scattered<T, align, Layout>;

    template <class Items> static constexpr bool has_runs = is_flat<Items> &&Items::vector > 1 && kind != any_step;

    // The address of each vector.
    template <class Items> struct runs {
        u64 start[Items::size];
        bool unbroken, aligned = true;

        PAR_DEVICE_FN runs(const u64 *w, Items it) {
            const Layout first(w, it.first);
            unbroken = it.full();
            PAR_EACH_VECTOR(k, Items) {
                const bool near = first.spans(Items::extent);
                const Layout from = near ? first : Layout(w, it.index(k));
                const int offset = near ? int(it.offset(k)) : 0;
                start[k] = from.after(offset);
                unbroken &= from.rows_within(offset) == from.rows_within(offset + Items::vector - 1);
                aligned &= start[k] % run<T, Items::vector>::align == 0;
            }
        }
    };

    // Returns whether it could.
    template <class Items> static PAR_DEVICE_FN bool get_runs(const u64 *w, Items it, T *out) {
        using Run = run<T, Items::vector>;
        const runs<Items> r(w, it);
        if (!r.unbroken) return false;
        if constexpr (kind == no_step) {
            PAR_EACH_ITEM(k, Items)
            out[k] = bit_cast<T>(*global<typename elements::stored>(r.start[k - k % Items::vector]));
        } else if (Run::pays && r.aligned) {
            PAR_EACH_VECTOR(k, Items) Run::load(r.start[k], out + k);
        } else if constexpr (Run::shifts) {
            PAR_EACH_VECTOR(k, Items) Run::load_shifted(r.start[k], out + k);
        } else {
            PAR_EACH_ITEM(k, Items)
            out[k] = bit_cast<T>(global<typename elements::stored>(r.start[k - k % Items::vector])[k % Items::vector]);
        }
        return true;
    }

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *w, Items it, Operands ops, T *out) {
        if constexpr (has_runs<Items>)
            if (get_runs(w, it, out)) return;
        elements::get(w, it, ops, out);
    }

    template <class Items> static PAR_DEVICE_FN void put(const u64 *w, Items it, const T *values) {
        using Run = run<T, Items::vector>;
        if constexpr (has_runs<Items> && kind == unit_step && Run::pays) {
            if (const runs<Items> r(w, it); r.unbroken && r.aligned) {
                PAR_EACH_VECTOR(k, Items) Run::store(r.start[k], values + k);
                return;
            }
        }
        elements::put(w, it, values);
    }
};

template <class E> constexpr bool is_array = false;
template <class T> constexpr bool is_array<array<T>> = true;

// Asks for memory to be brought to the L2 cache.
PAR_DEVICE_FN void prefetch_address([[maybe_unused]] u64 address) {
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

// The same for element i, if the expression is a plain array.
template <class E> PAR_DEVICE_FN void prefetch([[maybe_unused]] const u64 *w, [[maybe_unused]] i64 i) {
    if constexpr (is_array<E>) prefetch_address(E::at(w, i));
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
