/* CUB sorts by a key's bits, so it would part the NaNs by sign, and each type and direction would cost kernels of its
 * own. Here it moves keys untouched and asks an order for their digits, so six orders serve every built-in sort.
 *
 * That takes one of CUB's private traits, and so only the versions that it is known to fit. Others get CUB's public
 * calls: the radix sort for integers, between two passes that rank them and back, and the merge sort for floats. */
#include "backend_cuda/radix_orders.cuh"

#include <cub/version.cuh>

#ifndef PAR_PRIVATE_CUB
#define PAR_PRIVATE_CUB (CUB_VERSION >= 200300 && CUB_VERSION < 300300)
#endif

#include <cub/device/device_radix_sort.cuh>
#if !PAR_PRIVATE_CUB
#include <cub/device/device_merge_sort.cuh>
#endif

namespace {

using namespace par;

template <class T> cub::DoubleBuffer<T> buffers(void *const (&arrays)[2]) {
    return {static_cast<T *>(arrays[0]), static_cast<T *>(arrays[1])};
}

#if PAR_PRIVATE_CUB

template <class Order> struct Key { typename Order::Bits bits; };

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

template <class Value, class Count = int64_t, class Order> cudaError_t sort(par_radix_task &task, Order) {
    auto keys = buffers<Key<Order>>(task.keys);
    auto values = buffers<Value>(task.values);
    const cudaError_t error =
        cub::DeviceRadixSort::SortPairs(task.workspace, task.workspace_size, keys, values, Count(task.count),
                                        Decomposer<Order>(task), task.first_bit, task.end_bit, task.stream);
    task.in_spare = keys.selector != 0;
    return error;
}

#else

template <class Bits> __global__ void exchange_ranks(Bits *keys, int64_t count, IntegerOrder<Bits> order, bool back) {
    const int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < count) keys[i] = back ? order.key_of(keys[i]) : order.rank(keys[i]);
}

/* Turns keys into ranks, or `back`. */
template <class Bits>
cudaError_t rank_keys(const par_radix_task &task, Bits *keys, IntegerOrder<Bits> order, bool back) {
    constexpr int threads = 256;
    const unsigned blocks = unsigned((task.count - 1) / threads + 1);
    if (task.workspace && (order.flip || order.least))
        exchange_ranks<<<blocks, threads, 0, task.stream>>>(keys, task.count, order, back);
    return cudaGetLastError();
}

template <class Value, class Bits> cudaError_t sort(par_radix_task &task, IntegerOrder<Bits> order) {
    auto keys = buffers<Bits>(task.keys);
    auto values = buffers<Value>(task.values);
    cudaError_t error = rank_keys(task, keys.Current(), order, false);
    if (error == cudaSuccess)
        error = cub::DeviceRadixSort::SortPairs(task.workspace, task.workspace_size, keys, values, task.count,
                                                task.first_bit, task.end_bit, task.stream);
    task.in_spare = keys.selector != 0;
    return error == cudaSuccess ? rank_keys(task, keys.Current(), order, true) : error;
}

template <class Order> struct ByRank {
    Order order;
    __device__ bool operator()(typename Order::Bits a, typename Order::Bits b) const {
        return order.rank(a) < order.rank(b);
    }
};

template <class Value, class Float, class Bits> cudaError_t sort(par_radix_task &task, FloatOrder<Float, Bits> order) {
    task.in_spare = false;
    return cub::DeviceMergeSort::StableSortPairs(task.workspace, task.workspace_size, static_cast<Bits *>(task.keys[0]),
                                                 static_cast<Value *>(task.values[0]), task.count,
                                                 ByRank<decltype(order)>{order}, task.stream);
}

#endif

template <class Order> cudaError_t sort_any_values(par_radix_task &task, Order order) {
    switch (task.value_size) {
    case 4:
#if PAR_PRIVATE_CUB
        if constexpr (sizeof(typename Order::Bits) == 4)
            if (task.has_short_count) return sort<uint32_t, uint32_t>(task, order);
#endif
        return sort<uint32_t>(task, order);
    case 8: return sort<uint64_t>(task, order);
    default: return sort<cub::NullType>(task, order);
    }
}

} // namespace

/* CUB takes any error that is pending in the runtime for its own. It would also report a runtime that cannot start as a
 * wrong device number, so the runtime is asked first. */
cudaError_t par_cub_sort(par_radix_task *task) {
    int device;
    (void)cudaGetLastError();
    const cudaError_t error = cudaGetDevice(&device);
    if (error != cudaSuccess) return error;
    return with_order(*task, [&](auto order) { return sort_any_values(*task, order); });
}
