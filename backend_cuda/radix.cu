/* CUB sorts by a key's bits, so it would part the NaNs by sign, and each type and direction would cost kernels of its
 * own. Here it moves keys untouched and asks an order for their digits, so six orders serve every built-in sort. */
#include "backend_cuda/radix.h"

#include <cub/device/device_radix_sort.cuh>

namespace {

template <class Bits> constexpr Bits sign_bit = Bits(Bits(1) << (8 * sizeof(Bits) - 1));

template <class Order> struct Key { typename Order::Bits bits; };

/* An order maps a key to its rank, an unsigned number. CUB pads tiles with last(), whose rank is the highest. */
template <class B> struct IntegerOrder {
    using Bits = B;
    Bits flip;

    explicit IntegerOrder(const par_radix_task &task)
        : flip(Bits((task.is_signed ? sign_bit<Bits> : 0) ^ (task.descending ? ~Bits(0) : 0))) {}
    __host__ __device__ Bits rank(Bits key) const { return key ^ flip; }
    __host__ __device__ Bits last() const { return Bits(~flip); }
};

template <class Float, class B> struct FloatOrder {
    using Bits = B;
    Float direction;

    explicit FloatOrder(const par_radix_task &task) : direction(task.descending ? -1 : 1) {}
    __device__ Bits rank(Bits key) const {
        /* Adding +0.0 turns -0.0 into it. */
        const Float x = fma(cuda::std::bit_cast<Float>(key), direction, Float(0));
        const Bits bits = cuda::std::bit_cast<Bits>(x);
        return isnan(x) ? ~Bits(0) : bits ^ (sign_bit<Bits> | -(bits >> (8 * sizeof(Bits) - 1)));
    }
    __host__ __device__ Bits last() const { return ~Bits(0); }
};

/* CUB hands its decomposer to the traits below, which is how the order reaches them. It only checks the call. */
template <class Order> struct Decomposer : Order {
    using Order::Order;
    __host__ __device__ cuda::std::tuple<typename Order::Bits &> operator()(Key<Order> &key) const {
        return {key.bits};
    }
};

} // namespace

template <class Order> struct cub::detail::radix::traits_t<Key<Order>, false> {
    using bit_ordered_type = typename Order::Bits;

    struct Untouched {
        static __device__ bit_ordered_type to_bit_ordered(Order, bit_ordered_type key) { return key; }
        static __device__ bit_ordered_type from_bit_ordered(Order, bit_ordered_type key) { return key; }
    };
    struct Digits {
        Order order;
        int shift;
        uint32_t mask;
        __device__ uint32_t Digit(bit_ordered_type key) const { return uint32_t(order.rank(key) >> shift) & mask; }
    };

    using bit_ordered_conversion_policy = Untouched;
    using bit_ordered_inversion_policy = Untouched;
    template <class, class> using digit_extractor_t = Digits;

    template <class> static __device__ Digits digit_extractor(int first_bit, int bits, Order order) {
        return {order, first_bit, (1U << bits) - 1};
    }
    static __host__ __device__ bit_ordered_type max_raw_binary_key(Order order) { return order.last(); }
    static __host__ __device__ bit_ordered_type min_raw_binary_key(Order order) { return order.last(); }
    static __host__ __device__ int default_end_bit(Order) { return 8 * sizeof(bit_ordered_type); }
};

namespace {

template <class T> cub::DoubleBuffer<T> buffers(void *const (&arrays)[2]) {
    return {static_cast<T *>(arrays[0]), static_cast<T *>(arrays[1])};
}

template <class Order, class Value> cudaError_t sort(par_radix_task &task) {
    auto keys = buffers<Key<Order>>(task.keys);
    auto values = buffers<Value>(task.values);
    const cudaError_t error = cub::DeviceRadixSort::SortPairs(task.workspace, task.workspace_size, keys, values,
                                                              task.count, Decomposer<Order>(task), task.stream);
    task.in_spare = keys.selector != 0;
    return error;
}

template <class Order> cudaError_t sort_any_values(par_radix_task &task) {
    switch (task.value_size) {
    case 4: return sort<Order, uint32_t>(task);
    case 8: return sort<Order, uint64_t>(task);
    default: return sort<Order, cub::NullType>(task);
    }
}

cudaError_t sort_any_keys(par_radix_task &task) {
    if (task.is_float && task.key_size == 4) return sort_any_values<FloatOrder<float, uint32_t>>(task);
    if (task.is_float) return sort_any_values<FloatOrder<double, uint64_t>>(task);
    switch (task.key_size) {
    case 1: return sort_any_values<IntegerOrder<uint8_t>>(task);
    case 2: return sort_any_values<IntegerOrder<uint16_t>>(task);
    case 4: return sort_any_values<IntegerOrder<uint32_t>>(task);
    default: return sort_any_values<IntegerOrder<uint64_t>>(task);
    }
}

} // namespace

/* CUB takes any error that is pending in the runtime for its own. It would also report a runtime that cannot start as a
 * wrong device number, so the runtime is asked first. */
cudaError_t par_cub_sort(par_radix_task *task) {
    int device;
    (void)cudaGetLastError();
    const cudaError_t error = cudaGetDevice(&device);
    return error == cudaSuccess ? sort_any_keys(*task) : error;
}
