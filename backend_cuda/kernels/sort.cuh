// The first step of the merge sort: each block sorts a tile.
#pragma once

#include "merge_path.cuh"

namespace par {

// The part of a tile that one segment covers.
struct segment_extent {
    i16 first, last;
};

// The elements that a block sorts.
template <class Shape> struct sorted_tile {
    i64 start;
    int count;
    i64 low_segment, high_segment; // bounds on those that hold them

    // With segments, it includes a barrier.
    PAR_DEVICE_FN explicit sorted_tile(const par_merge_plan &plan) {
        const i64 size = Shape::segmented && plan.window ? plan.window : Shape::size;
        i64 end = lesser((start = blockIdx.x * size) + size, plan.count);
        if constexpr (Shape::segmented) {
            __shared__ i64 next_segment[2];
            if (const i64 from = warp_id() ? end : start; warp_id() < 2) {
                const i64 found =
                    search_together<warp_size>(0, plan.segments, [&](i64 s) { return plan.offsets[s] >= from; });
                if (lane_id() == 0) next_segment[warp_id()] = found;
            }
            __syncthreads();
            low_segment = greater(next_segment[0] - 1, 0LL), high_segment = next_segment[1] - 1;
            if (plan.window) start = plan.offsets[next_segment[0]], end = plan.offsets[next_segment[1]];
        }
        count = int(end - start);
    }

    // Bit k says that a segment starts at the thread's element k. `extent` is of the one that holds its element 0.
    PAR_DEVICE_FN u32 find_heads(const par_merge_plan &plan, segment_extent &extent) const {
        const i64 first = start + threadIdx.x * Shape::items, end = lesser(first + Shape::items, start + count);
        if (first >= end) return 0;
        i64 segment = segment_of(plan, low_segment, high_segment, first);
        extent = {i16(greater(plan.offsets[segment] - start, 0LL)),
                  i16(lesser<i64>(plan.offsets[segment + 1] - start, Shape::size))};
        u32 heads = 0;
        for (i64 head; (head = plan.offsets[segment + 1]) < end;
             segment = segment_of(plan, segment + 1, high_segment, head))
            heads |= 1u << (head - first);
        return heads;
    }
};

template <class T> PAR_DEVICE_FN void swap_if(bool condition, T &a, T &b) {
    const T first = condition ? b : a;
    b = condition ? a : b;
    a = first;
}

// Odd-even transposition, which is stable. Element k never passes element k - 1 if bit k of `walls` is set. The outer
// loop stays rolled, because the comparator may be long.
template <class Shape, class Less> PAR_DEVICE_FN void sort_own(merge_tile<Shape> &tile, u32 walls, const Less &less) {
    constexpr int items = Shape::items;
    const int place = threadIdx.x * items;
    typename Shape::Held keys[items];
    typename Shape::Value values[items];
#pragma unroll
    for (int k = 0; k < items; k++) {
        keys[k] = tile.keys[place + k];
        if constexpr (Shape::has_values) values[k] = tile.values[place + k];
    }
#pragma unroll 1
    for (int round = 0; round < items; round += 2) {
#pragma unroll
        for (int parity = 1; parity <= 2; parity++) {
#pragma unroll
            for (int k = parity; k < items; k += 2) {
                const bool passes = !(walls >> k & 1) && Shape::Keys::before(less, keys[k], keys[k - 1]);
                swap_if(passes, keys[k - 1], keys[k]);
                if constexpr (Shape::has_values) swap_if(passes, values[k - 1], values[k]);
            }
        }
    }
#pragma unroll
    for (int k = 0; k < items; k++) {
        tile.keys[place + k] = keys[k];
        if constexpr (Shape::has_values) tile.values[place + k] = values[k];
    }
}

// Merges each pair of runs that `half` threads hold, as far as the keys go: up to place `limit` of the tile. If they
// are `staggered`, the first run has no partner, and the others pair the other way.
template <class Shape, class Less>
PAR_DEVICE_FN void double_runs(merge_tile<Shape> &tile, int half, bool staggered, int limit,
                               const segment_extent *extents, const Less &less) {
    constexpr int items = Shape::items;
    const thread_team team{staggered ? Shape::threads : 2 * half};
    const int shift = staggered ? half : 0, leader = ((int(threadIdx.x) + shift) & -(2 * half)) - shift;
    const int begin = (staggered ? greater(leader, 0) : leader) * items;
    const int end = clamp(limit, begin, (leader + 2 * half) * items);
    tile_runs runs{begin, lesser((leader + half) * items, end), end};
    if (Shape::segmented && runs.middle < limit)
        runs.first = extents[leader + half].first, runs.last = extents[leader + half].last;
    typename Shape::Held merged[items];
    int from[items];
    team.sync();
    tile.merge(team, runs, less, merged, from);
    tile.replace(team, merged, from);
}

// The source is side 0 of the plan, and may be the output.
template <class Shape, class Order, class Records>
__global__ void __launch_bounds__(Shape::threads)
    sort_tiles(const __grid_constant__ arguments<par_merge_plan, Order, Records> a) {
    const par_merge_plan &plan = a.job;
    const key_order<Order, Records> less{a.words()};
    using Key = typename Shape::Key;
    constexpr int items = Shape::items;
    __shared__ merge_tile<Shape> tile;
    __shared__ segment_extent extents[Shape::segmented ? Shape::threads : 1];
    const sorted_tile<Shape> own(plan);
    const int count = own.count, place = threadIdx.x * items;
    if (!count) return;

    if (plan.flag && blockIdx.x == 0 && threadIdx.x == 0) *plan.flag = PAR_INTACT;
    if (plan.settled && threadIdx.x < PAR_MERGE_TILES_PER_SORT_TILE)
        plan.settled[i64(blockIdx.x) * PAR_MERGE_TILES_PER_SORT_TILE + threadIdx.x] = false;

    const auto source_of = [&](int i) { return own.start + lesser(i, count - 1); };
    Shape::Keys::template load<Shape>(tile.keys, Shape::size,
                                      [&](int i) { return elements<const Key>(plan.keys[0]) + source_of(i); });
    if constexpr (Shape::has_values)
        copy_tile<Shape>(tile.values, Shape::size,
                         [&](int i) { return elements<const typename Shape::Value>(plan.values[0])[source_of(i)]; });
    u32 walls = ~0u << clamp(count - place, 0, items);
    int reach = Shape::threads; // no segment spans more than two runs of so many threads
    if constexpr (Shape::segmented) {
        segment_extent extent = {};
        walls |= own.find_heads(plan, extent);
        extents[threadIdx.x] = extent;
        for (reach = 1; __syncthreads_or(extent.last - extent.first > reach * items + 1);) reach *= 2;
    } else {
        __syncthreads();
    }
    sort_own(tile, walls, less);

    // Once the runs are that long, merging them with the neighbour on either side finishes all segments.
#pragma unroll 1
    for (int half = 1; half * items < count && half <= 2 * reach; half *= 2)
        double_runs(tile, lesser(half, reach), Shape::segmented && half > reach, count, extents, less);
    __syncthreads();
    store_tile(tile, plan, own.start, count);
}

} // namespace par
