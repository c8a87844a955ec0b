// Listing the few elements that do not come after a bound. A block collects their positions in shared memory, and asks
// for room once; only those that do not fit there ask by themselves.
#pragma once

#include "search.cuh"

namespace par {

template <class Shape, class Position, class Value, class Order>
__global__ void __launch_bounds__(Shape::threads)
    sift(const __grid_constant__ arguments<par_gpu_sift_job, Value, Order> a) {
    using Items = typename Shape::thread_items;
    __shared__ Position list[PAR_SIFT_LIST];
    __shared__ u32 listed;
    __shared__ u64 list_place;
    const auto &job = a.job;
    const functor<Order> before{a.words() + Value::words};
    const auto bound = *static_cast<const typename Value::type *>(job.bound);
    const i64 bound_position = i64(*static_cast<const Position *>(job.bound_position));
    u64 *count = &job.counters->found;
    const auto store = [&](u64 at, Position position) {
        if (at < u64(job.room)) static_cast<Position *>(job.positions)[at] = position;
    };
    u32 place = 0; // in the list, which this thread stops asking once it is full
    if (threadIdx.x == 0) listed = 0;
    __syncthreads();

    for (i64 first = job.first + i64(blockIdx.x) * Shape::tile; first < job.end;
         first += i64(gridDim.x) * Shape::tile) {
        const Items it = Shape::of_tile(first, job.end);
        const int last_tie = int(greater<i64>(lesser<i64>(bound_position - it.first, Items::extent), -1));
        values<Value, Items> value(a.words(), it);
        u32 passed = 0;
        PAR_EACH_ITEM(k, Items) {
            if (it.has(k) && (it.offset(k) <= last_tie ? !before(bound, value[k]) : before(value[k], bound)))
                passed |= 1u << k;
        }
        for (; passed; passed &= passed - 1) {
            const Position position = Position(it.index(__ffs(passed) - 1));
            if (place < PAR_SIFT_LIST) place = atomicAdd(&listed, 1u);
            if (place < PAR_SIFT_LIST)
                list[place] = position;
            else
                store(atomicAdd(count, 1ull), position);
        }
    }

    __syncthreads();
    const u32 length = lesser<u32>(listed, PAR_SIFT_LIST);
    if (threadIdx.x == 0 && length) list_place = atomicAdd(count, u64(length));
    __syncthreads();
    for (u32 k = threadIdx.x; k < length; k += Shape::threads) store(list_place + k, list[k]);
    if (is_last_block(job.counters) && threadIdx.x == 0) *job.count = i64(atomicExch(count, 0ull));
}

} // namespace par
