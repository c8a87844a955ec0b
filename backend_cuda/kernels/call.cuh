// Calling a user's function inside an expression. Here its own types meet the blobs of the same size.
#pragma once

#include "parts.cuh"
#include "segment.cuh"

namespace par {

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

// Where a large element lies already, so that it need not be copied on its way to a function.
template <class E> struct resting_place { static constexpr bool exists = false; };

template <class T> struct resting_place<constant<T>> {
    static constexpr bool exists = is_large<T> && alignof(T) <= 8;
    template <class Operands> static PAR_DEVICE_FN const void *of(const u64 *w, i64, Operands) { return w; }
};

template <class T> struct resting_place<array<T>> {
    static constexpr bool exists = is_large<T>;
    template <class Operands> static PAR_DEVICE_FN const void *of(const u64 *w, i64 i, Operands) {
        return array<T>::address(w, i);
    }
};

template <class T, int which> struct resting_place<operand<T, which>> {
    static constexpr bool exists = sizeof(T) > 8;
    template <class Operands> static PAR_DEVICE_FN const void *of(const u64 *, i64, Operands ops) {
        return which ? static_cast<const void *>(ops.second) : ops.first;
    }
};

// One argument of a call, for each item.
template <class E, class Items, bool rests = resting_place<E>::exists &&Items::size == 1>
struct argument : values<E, Items> {
    using values<E, Items>::values;
    PAR_DEVICE_FN const typename E::type &passed(int k) { return this->item[k]; }
    PAR_DEVICE_FN void write_back(const u64 *, Items) {}
};

template <class E, class Items> struct argument<E, Items, true> {
    const void *place;

    template <class Operands>
    PAR_DEVICE_FN argument(const u64 *w, Items it, Operands ops) : place(resting_place<E>::of(w, it.first, ops)) {}
    PAR_DEVICE_FN const typename E::type &passed(int) { return *static_cast<const typename E::type *>(place); }
    PAR_DEVICE_FN void write_back(const u64 *, Items) {}
};

template <class A, class Items> struct argument<copy_of<false, A>, Items, false> : argument<A, Items> {
    using copy = argument<A, Items>;
    using copy::copy;
    PAR_DEVICE_FN void *passed(int k) { return const_cast<typename A::type *>(&copy::passed(k)); }
};

// All items share a constant, which stays among the words if it is aligned there.
template <class T, class Items>
requires(alignof(T) <= 8) struct argument<copy_of<false, constant<T>>, Items, false> {
    const u64 *w;

    template <class Operands> PAR_DEVICE_FN argument(const u64 *w, Items, Operands) : w(w) {}
    PAR_DEVICE_FN void *passed(int) { return const_cast<u64 *>(w); }
    PAR_DEVICE_FN void write_back(const u64 *, Items) {}
};

template <class A, class Items> struct argument<copy_of<true, A>, Items, false> : values<A, Items> {
    using values<A, Items>::values;
    PAR_DEVICE_FN void *passed(int k) { return &this->item[k]; }
    PAR_DEVICE_FN void write_back(const u64 *w, Items it) { A::put(w, it, this->item); }
};

template <class T> struct referent { using type = T; };
template <class T> struct referent<const T &> { using type = T; };

template <class Parameter, class T> PAR_DEVICE_FN decltype(auto) as_parameter(const T &value) {
    if constexpr (same<T, void *>)
        return static_cast<Parameter>(value);
    else if constexpr (is_large<T>)
        return reinterpret_cast<const typename referent<Parameter>::type &>(value);
    else
        return bit_cast<typename referent<Parameter>::type>(value);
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

} // namespace par
