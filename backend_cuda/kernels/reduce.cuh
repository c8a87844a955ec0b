// Reduction along the pairwise tree of core/backend.h. Its levels are, from the bottom: a thread's neighbouring
// items, the lanes, a thread's groups, a warp's rounds, the warps, the blocks.
#pragma once

#include "call.cuh"
#include "warp.cuh"

namespace par {

template <int size> using reduce_shape = vector_shape<PAR_REDUCE_THREADS, PAR_REDUCE_BYTES, size>;

// Lane 0 gets the join of the lanes' values. Each stands for `span` elements, of which `left` exist from this lane's
// on.
template <int lanes, class T, class Op> PAR_DEVICE_FN T reduce_lanes(T value, int span, int left, const Op &op) {
#pragma unroll(unrolling <T, 5>)
    for (int distance = 1; distance < lanes; distance *= 2) {
        T right = from_above(value, distance);
        if (lane_id() % (2 * distance) == 0 && distance * span < left) value = op(value, right);
    }
    return value;
}

// Joins `count` items that lie `step` apart into the first, item k.
template <int count, int step, class T, class Items, class Op>
PAR_DEVICE_FN void reduce_items(T *item, int k, Items it, const Op &op) {
    if constexpr (count > 1) {
        int right = k + count / 2 * step;
        reduce_items<count / 2, step>(item, k, it, op);
        reduce_items<count / 2, step>(item, right, it, op);
        if (it.has(right)) item[k] = op(item[k], item[right]);
    }
}

// Lane 0 gets the result.
template <class Value, class Items, class Op>
PAR_DEVICE_FN typename Value::type reduce_warp(const u64 *w, Items it, const Op &op) {
    values<Value, Items> value(w, it);
#pragma unroll
    for (int k = 0; k < Items::size; k += Items::vector) {
        reduce_items<Items::vector, 1>(value.item, k, it, op);
        value[k] = reduce_lanes<warp_size>(value[k], Items::vector, it.limit - it.offset(k), op);
    }
    if (lane_id() == 0) reduce_items<Items::groups, Items::vector>(value.item, 0, it, op);
    return value[0];
}

// Thread 0 gets the reduction of `count` elements, at most `rounds` tiles. The rounds are a power of two up to 32.
template <class Shape, class Value, class T, class Op>
PAR_DEVICE_FN T reduce_block(const u64 *w, i64 first, int count, int rounds, T *of_warps, const Op &op) {
    const int span = rounds * Shape::per_warp, own = lesser(count - warp_id() * span, span);
    const i64 start = first + warp_id() * span;
    T kept = T(); // by lane r, for round r
#pragma unroll 1
    for (int round = 0; round * Shape::per_warp < own; round++) {
        T total = from_lane(reduce_warp<Value>(w, Shape::of_warp(start + round * Shape::per_warp, start + own), op), 0);
        if (lane_id() == round) kept = total;
    }
    if (rounds > 1) kept = reduce_lanes<warp_size>(kept, Shape::per_warp, own - lane_id() * Shape::per_warp, op);
    if (lane_id() == 0) of_warps[warp_id()] = kept;
    __syncthreads();
    if (warp_id() == 0)
        kept = reduce_lanes<Shape::warps>(of_warps[lane_id() % Shape::warps], span, count - lane_id() * span, op);
    return kept;
}

template <class Shape, class Value, class Op, class Init>
__global__ void __launch_bounds__(Shape::threads)
    reduce(const __grid_constant__ arguments<par_gpu_reduce_job, Value, Op, Init> a) {
    using T = typename Value::type;
    __shared__ T of_warps[Shape::warps];
    const auto &job = a.job;
    const functor<Op> op{a.words() + Value::words};

    const i64 span = i64(job.rounds) * Shape::tile, first = job.first + blockIdx.x * span;
    T total =
        reduce_block<Shape, Value>(a.words(), first, int(lesser(job.end - first, span)), job.rounds, of_warps, op);

    if (gridDim.x > 1) {
        const u64 partials = reinterpret_cast<u64>(job.partials);
        if (threadIdx.x == 0) array<T>::put_at(&partials, blockIdx.x, total);
        if (!job.result || !is_last_block(job.counters)) return;
        int rounds = 1;
        while (u32(rounds * Shape::tile) < gridDim.x) rounds *= 2;
        total = reduce_block<Shape, array<T>>(&partials, 0, int(gridDim.x), rounds, of_warps, op);
    }
    if (threadIdx.x == 0)
        *static_cast<T *>(job.result) = job.has_init ? op(value_at<Init>(op.w + Op::words, 0), total) : total;
}

} // namespace par
