/* The built-in orders. Each maps a key to its rank, an unsigned number; last() is a key of the highest. */
#pragma once

#include "backend_cuda/radix.h"

namespace par {

template <class Bits> constexpr Bits sign_bit = Bits(Bits(1) << (8 * sizeof(Bits) - 1));

template <class B> struct IntegerOrder {
    using Bits = B;
    Bits flip, least;

    explicit IntegerOrder(const par_radix_task &task)
        : flip(Bits((task.is_signed ? sign_bit<Bits> : 0) ^ (task.descending ? ~Bits(0) : 0))),
          least(Bits(task.least)) {}
    __host__ __device__ Bits rank(Bits key) const { return Bits((key ^ flip) - least); }
    __host__ __device__ Bits key_of(Bits rank) const { return Bits(Bits(rank + least) ^ flip); }
    __host__ __device__ Bits last() const { return key_of(Bits(~Bits(0))); }
};

template <class Float, class B> struct FloatOrder {
    using Bits = B;
    Float direction;

    explicit FloatOrder(const par_radix_task &task) : direction(task.descending ? -1 : 1) {}
    __device__ Bits rank(Bits key) const {
        /* Adding +0.0 turns -0.0 into it. */
        const Float x = fma(__builtin_bit_cast(Float, key), direction, Float(0));
        const Bits bits = __builtin_bit_cast(Bits, x);
        return isnan(x) ? ~Bits(0) : bits ^ (sign_bit<Bits> | -(bits >> (8 * sizeof(Bits) - 1)));
    }
    __host__ __device__ Bits last() const { return ~Bits(0); }
};

template <class Body> cudaError_t with_order(const par_radix_task &task, const Body &body) {
    if (task.is_float && task.key_size == 4) return body(FloatOrder<float, uint32_t>(task));
    if (task.is_float) return body(FloatOrder<double, uint64_t>(task));
    switch (task.key_size) {
    case 1: return body(IntegerOrder<uint8_t>(task));
    case 2: return body(IntegerOrder<uint16_t>(task));
    case 4: return body(IntegerOrder<uint32_t>(task));
    default: return body(IntegerOrder<uint64_t>(task));
    }
}

} // namespace par
