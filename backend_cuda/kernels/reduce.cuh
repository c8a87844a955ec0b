// Reduction along the pairwise tree of core/backend.h. Its levels are, from the bottom: a thread's neighbouring
// items, the lanes, a thread's groups, a warp's rounds, the warps, the blocks.
#pragma once

#include "call.cuh"
#include "warp.cuh"

namespace par {

// For arrays of elements of `size` bytes, and values of up to `held`.
template <int size, int held = size>
using reduce_shape = shape<PAR_REDUCE_THREADS, PAR_REDUCE_VECTOR(size, held),
                           PAR_REDUCE_ITEMS(size, held) / PAR_REDUCE_VECTOR(size, held)>;

// Lane 0 gets the join of the lanes' values. Each stands for `span` elements, of which `left` exist from this lane's
// on.
template <int lanes, class T, class Op> PAR_DEVICE_FN T reduce_lanes(T value, int span, int left, const Op &op) {
#pragma unroll(unrolling <T, 5>)
    for (int distance = 1; distance < lanes; distance *= 2) {
        T right = from_above(value, distance);
        if ((lane_id() & (2 * distance - 1)) == 0 && distance * span < left) value = op(value, right);
    }
    return value;
}

// Joins `count` neighbouring items into the first, item k.
template <int count, class T, class Items, class Op>
PAR_DEVICE_FN void reduce_items(T *item, int k, Items it, const Op &op) {
    if constexpr (count > 1) {
        reduce_items<count / 2>(item, k, it, op);
        reduce_items<count / 2>(item, k + count / 2, it, op);
        if (it.has(k + count / 2)) item[k] = op(item[k], item[k + count / 2]);
    }
}

// Reduces `count` groups, from item k on, over each `count` neighbouring lanes. The first of those lanes gets the first
// group's total, and so on. Two lanes that join their totals thus work on different groups, and none is idle.
template <int count, class T, class Items, class Op>
PAR_DEVICE_FN T reduce_groups(T *item, int k, Items it, const Op &op) {
    if constexpr (count == 1) {
        reduce_items<Items::vector>(item, k, it, op);
        return item[k];
    } else {
        constexpr int half = count / 2;
        T left = reduce_groups<half>(item, k, it, op);
        T right = reduce_groups<half>(item, k + half * Items::vector, it, op);
        const bool upper = lane_id() & half;
        T traded = right;
        if (upper) traded = left;
        traded = from_lane(traded, lane_id() ^ half);
        if (upper) left = traded;
        if (!upper) right = traded;
        const int own = lane_id() % count,
                  right_offset = it.offset(k + own * Items::vector) + (half - own) * Items::vector;
        if (right_offset < it.limit) left = op(left, right);
        return left;
    }
}

// Lane 0 gets the result.
template <class Value, class Items, class Op>
PAR_DEVICE_FN typename Value::type reduce_warp(const u64 *w, Items it, const Op &op) {
    constexpr int groups = Items::groups, vector = Items::vector;
    values<Value, Items> value(w, it);
    auto total = reduce_groups<groups>(value.item, 0, it, op);
    const int group = lane_id() % groups, left = it.limit + group * vector - it.offset(group * vector);
#pragma unroll(unrolling <typename Value::type, 5>)
    for (int distance = groups; distance < warp_size; distance *= 2) {
        const auto right = from_above(total, distance);
        if ((lane_id() & (2 * distance - 1)) < groups && distance * vector < left) total = op(total, right);
    }
    return reduce_lanes<groups>(total, warp_size * vector, lane_id() < groups ? left : 0, op);
}

// Bounds checks would cost narrow elements, or wide totals, more than reading does, so their whole rounds have none.
template <class Shape, class Value, class Op>
PAR_DEVICE_FN typename Value::type reduce_round(const u64 *w, i64 first, int left, const Op &op) {
    using Items = typename Shape::thread_items;
    first += lane_id() * Items::vector;
    if constexpr ((Items::vector > 4 || sizeof(typename Value::type) > 8) && Items::groups > 1)
        if (left >= Shape::per_warp) return reduce_warp<Value>(w, Items{first, 2 * Shape::per_warp}, op);
    return reduce_warp<Value>(w, Items{first, lesser(left, Shape::per_warp + 1) - lane_id() * Items::vector}, op);
}

// Thread 0 gets the reduction of `count` elements. Each warp takes `span` of them, which is a power of two, in up to 32
// rounds.
template <class Shape, class Value, class T, class Op>
PAR_DEVICE_FN T reduce_block(const u64 *w, i64 first, int count, int span, T *of_warps, const Op &op) {
    const int own = lesser(count - warp_id() * span, span);
    const i64 start = first + warp_id() * span;
    T kept = T(); // by lane r, for round r
#pragma unroll 1
    for (int round = 0; round * Shape::per_warp < own; round++) {
        const int done = round * Shape::per_warp;
        const T total = from_lane(reduce_round<Shape, Value>(w, start + done, own - done, op), 0);
        if (lane_id() == round) kept = total;
    }
    if (span > Shape::per_warp)
        kept = reduce_lanes<warp_size>(kept, Shape::per_warp, own - lane_id() * Shape::per_warp, op);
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
    await_earlier_kernel();
    const auto &job = a.job;
    const functor<Op> op{a.words() + Value::words};

    const i64 share = i64(job.span) * Shape::warps, first = job.first + blockIdx.x * share;
    T total = reduce_block<Shape, Value>(a.words(), first, int(lesser(job.end - first, share)), job.span, of_warps, op);

    if (gridDim.x > 1) {
        using Partials = shape<Shape::threads, PAR_PARTIALS_VECTOR(sizeof(T)), 1>;
        const u64 partials = reinterpret_cast<u64>(job.partials);
        if (threadIdx.x == 0) array<T>::put_at(&partials, blockIdx.x, total);
        if (!job.result || !is_last_block(job.counters)) return;
        int span = Partials::per_warp;
        while (u32(span * Shape::warps) < gridDim.x) span *= 2;
        total = reduce_block<Partials, array<T>>(&partials, 0, int(gridDim.x), span, of_warps, op);
    }
    if (threadIdx.x == 0)
        *static_cast<T *>(job.result) = job.has_init ? op(value_at<Init>(op.w + Op::words, 0), total) : total;
}

} // namespace par
