// Kernels that look for one element. The blocks take the tiles in turn, so all move through the range together.
#pragma once

#include "call.cuh"
#include "warp.cuh"

namespace par {

template <int size> using search_shape = vector_shape<PAR_SEARCH_THREADS, PAR_SEARCH_BYTES, size>;

// A search of one tile needs no device memory but for its answer. The whole block calls this, with ~0 for no match.
PAR_DEVICE_FN void report_first(const par_gpu_search_job &job, u32 match) {
    __shared__ u32 first;
    if (threadIdx.x == 0) first = u32(job.end - job.first);
    __syncthreads();
    if (match != ~0u) atomicMin(&first, match);
    __syncthreads();
    if (threadIdx.x == 0) *job.index = job.first + first;
}

// The first match so far is kept as its complement, so that zero means none. All blocks watch that one word, so each
// does it with one thread.
template <class Shape, class Test>
__global__ void __launch_bounds__(Shape::threads) find(const __grid_constant__ arguments<par_gpu_search_job, Test> a) {
    using Items = typename Shape::thread_items;
    const auto &job = a.job;
    u64 *found = &job.counters->found;
    const auto so_far = [&] { return ~*static_cast<volatile u64 *>(found); };
    const bool is_alone = job.end - job.first <= Shape::tile;
    for (i64 first = job.first + i64(blockIdx.x) * Shape::tile; first < job.end;
         first += i64(gridDim.x) * Shape::tile) {
        const u64 seen = threadIdx.x || is_alone ? ~0ull : so_far();
        const Items it = Shape::of_tile(first, job.end);
        values<Test, Items> test(a.words(), it);
        int match = Items::extent;
#pragma unroll
        for (int k = Items::size - 1; k >= 0; k--)
            if (test[k]) match = it.offset(k);
        const bool matched = match < lesser(it.limit, Items::extent);
        if (is_alone) return report_first(job, matched ? u32(it.first + match - first) : ~0u);
        if (matched && u64(it.first + match) < so_far()) atomicMax(found, ~u64(it.first + match));
        if (__syncthreads_or(matched || seen < u64(first))) break;
    }
    if (is_last_block(job.counters) && threadIdx.x == 0)
        *job.index = i64(lesser(~atomicExch(found, 0ull), u64(job.end)));
}

template <class T> struct candidate {
    T value;
    i64 index; // or -1, for none

    template <class Before> PAR_DEVICE_FN void meet(const candidate &other, const Before &before) {
        if (other.index < 0) return;
        if (index < 0 || (other.index < index ? !before(value, other.value) : before(other.value, value)))
            *this = other;
    }
};

template <int lanes, class T, class Before> PAR_DEVICE_FN void meet_lanes(candidate<T> &best, const Before &before) {
#pragma unroll 1
    for (int distance = 1; distance < lanes; distance *= 2) best.meet(from_lane(best, lane_id() ^ distance), before);
}

// Thread 0 gets the block's best.
template <int warps, class T, class Before> PAR_DEVICE_FN void meet_block(candidate<T> &best, const Before &before) {
    __shared__ candidate<T> of_warps[warps];
    meet_lanes<warp_size>(best, before);
    if (lane_id() == 0) of_warps[warp_id()] = best;
    __syncthreads();
    if (warp_id() != 0) return;
    best = of_warps[lane_id() % warps];
    meet_lanes<warps>(best, before);
}

template <class Shape, bool reversed, class Value, class Order>
__global__ void __launch_bounds__(Shape::threads)
    extreme(const __grid_constant__ arguments<par_gpu_search_job, Value, Order> a) {
    constexpr bool by_index = is_large<typename Value::type>;
    using Held = either<by_index, position, Value>;
    using T = typename Held::type;
    using Items = typename Shape::thread_items;
    const auto &job = a.job;
    const functor<Order> order{a.words() + Value::words};
    const auto element = [&](const T &held) {
        if constexpr (by_index)
            return value_at<Value>(a.words(), held);
        else
            return held;
    };
    const auto before = [&](const T &x, const T &y) {
        return order(element(reversed ? y : x), element(reversed ? x : y));
    };

    candidate<T> best = {T(), -1};
    for (i64 first = job.first + i64(blockIdx.x) * Shape::tile; first < job.end;
         first += i64(gridDim.x) * Shape::tile) {
        const Items it = Shape::of_tile(first, job.end);
        if (!it.has(0)) break;
        values<Held, Items> value(a.words(), it);
        int better = -1;
        PAR_EACH_ITEM(k, Items) {
            if ((k == 0 && best.index < 0) || (it.has(k) && before(value[k], best.value)))
                best.value = value[k], better = it.offset(k);
        }
        if (better >= 0) best.index = it.first + better;
    }
    meet_block<Shape::warps>(best, before);

    if (gridDim.x > 1) {
        if (threadIdx.x == 0) job.partials[blockIdx.x] = best.index;
        if (!is_last_block(job.counters)) return;
        best.index = -1;
        for (u32 block = threadIdx.x; block < gridDim.x; block += Shape::threads)
            best.meet({value_at<Held>(a.words(), job.partials[block]), job.partials[block]}, before);
        meet_block<Shape::warps>(best, before);
    }
    if (threadIdx.x != 0) return;
    *job.index = best.index;
    if (job.best) *static_cast<typename Value::type *>(job.best) = element(best.value);
}

} // namespace par
