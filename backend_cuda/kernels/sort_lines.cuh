// The first step of the merge sort, for lines and for short segments.
//
// Each line has a team of threads, whose number is a power of two, and starts at the first of their places in the tile.
// So it may be followed by a gap. Only a line's own team merges it, so short lines take few doublings.
#pragma once

#include "network.cuh"
#include "sort.cuh"

namespace par {

template <class Shape> PAR_DEVICE_FN int team_bits_for(int length) { return 32 - __clz((length - 1) / Shape::items); }

// What a block takes of the plan's lines: several whole ones, or a piece of one.
template <class Shape> struct line_share {
    int length, team_bits, gap; // of a whole line or piece
    u32 reciprocal;             // of the length
    i64 start;
    int count;

    PAR_DEVICE_FN explicit line_share(const par_merge_plan &plan)
        : length(int(lesser<i64>(plan.line, Shape::size))), team_bits(team_bits_for<Shape>(length)),
          gap((Shape::items << team_bits) - length), reciprocal(~0u / length + 1) {
        const int most = (Shape::threads >> team_bits) * length;
        const u32 pieces = u32((plan.line + Shape::size - 1) / Shape::size), line = blockIdx.x / pieces;
        start = pieces == 1 ? i64(blockIdx.x) * most : line * plan.line + i64(blockIdx.x % pieces) * Shape::size;
        count = int(lesser<i64>((pieces == 1 ? plan.count : (line + 1) * plan.line) - start, most));
    }

    // A place that has no element is filled with some other one, and never looked at.
    PAR_DEVICE_FN i64 source_of(u32 place) const {
        return start + lesser(place - (place / Shape::items >> team_bits) * gap, u32(count - 1));
    }

    // The place after the last element of this thread's line.
    PAR_DEVICE_FN int limit() const {
        const int line = threadIdx.x >> team_bits;
        return line * (length + gap) + clamp(count - line * length, 0, length);
    }

    PAR_DEVICE_FN void store(const merge_tile<Shape> &tile, const par_merge_plan &plan) const {
        const auto place_of = [&](int element) { return element + int(__umulhi(element, reciprocal)) * gap; };
        copy_words<Shape>(
            count, [&](int i) { return elements<typename Shape::Key>(plan.keys_out) + start + i; },
            [&](int i) { return tile.keys + place_of(i); });
        if constexpr (Shape::has_values)
            copy_tile<Shape>(elements<typename Shape::Value>(plan.values_out) + start, count,
                             [&](int i) { return tile.values[place_of(i)]; });
    }
};

// The same of its segments, each of which has the room of a line.
template <class Shape> struct segment_share {
    int team_bits;
    i64 start;
    int count;
    const u32 *starts; // of the block's segments, counted from `start`

    // It includes a barrier.
    PAR_DEVICE_FN explicit segment_share(const par_merge_plan &plan) : team_bits(team_bits_for<Shape>(int(plan.line))) {
        __shared__ u32 own[Shape::threads + 1];
        const int lines = Shape::threads >> team_bits;
        const auto offset = [&](int line) {
            return plan.offsets[lesser(i64(blockIdx.x) * lines + line, plan.segments)];
        };
        start = offset(0), count = int(offset(lines) - start), starts = own;
        own[threadIdx.x + 1] = u32(offset(lesser<int>(threadIdx.x + 1, lines)) - start);
        if (threadIdx.x == 0) own[0] = 0;
        __syncthreads();
    }

    PAR_DEVICE_FN u32 line_of(u32 place) const { return place / Shape::items >> team_bits; }
    PAR_DEVICE_FN u32 element_at(u32 place) const {
        return starts[line_of(place)] + place - line_of(place) * (Shape::items << team_bits);
    }
    PAR_DEVICE_FN i64 source_of(u32 place) const { return start + lesser(element_at(place), u32(count - 1)); }

    PAR_DEVICE_FN int limit() const {
        const int line = threadIdx.x >> team_bits;
        return line * (Shape::items << team_bits) + int(starts[line + 1] - starts[line]);
    }

    PAR_DEVICE_FN void store(const merge_tile<Shape> &tile, const par_merge_plan &plan) const {
        using Key = typename Shape::Key;
#pragma unroll 4
        for (u32 place = threadIdx.x; place < Shape::size; place += Shape::threads) {
            const u32 element = element_at(place);
            if (element >= starts[line_of(place) + 1]) continue;
            elements<Key>(plan.keys_out)[start + element] = *reinterpret_cast<const Key *>(tile.keys + place);
            if constexpr (Shape::has_values)
                elements<typename Shape::Value>(plan.values_out)[start + element] = tile.values[place];
        }
    }
};

// The source is side 0 of the plan, and may be the output.
template <class Shape, class Order, class Records>
__global__ void __launch_bounds__(Shape::threads)
    sort_lines(const __grid_constant__ arguments<par_merge_plan, Order, Records> a) {
    using Key = typename Shape::Key;
    using Value = typename Shape::Value;
    using Lines = merge_shape<Shape::threads, Shape::items, false, Key, Value>; // a team merges no second segment
    const par_merge_plan &plan = a.job;
    const key_order<Order, Records> less{a.words()};
    __shared__ merge_tile<Lines> tile;
    const either<Shape::segmented, segment_share<Lines>, line_share<Lines>> share(plan);
    if (Shape::segmented && !share.count) return;
    if (plan.flag && blockIdx.x == 0 && threadIdx.x == 0) *plan.flag = PAR_INTACT;

    Shape::Keys::template load<Shape>(tile.keys, Shape::size,
                                      [&](int i) { return elements<const Key>(plan.keys[0]) + share.source_of(i); });
    if constexpr (Shape::has_values)
        copy_tile<Shape>(tile.values, Shape::size,
                         [&](int i) { return elements<const Value>(plan.values[0])[share.source_of(i)]; });
    __syncthreads();

    const int limit = share.limit(), place = threadIdx.x * Shape::items, own = clamp(limit - place, 0, Shape::items);
    bool sorted = false;
    if constexpr (plain_order<Order>::exists && !Shape::has_values)
        sorted = sort_by_network<plain_order<Order>, Shape::items>(tile.keys + place, own);
    if (!sorted) sort_own(tile, ~0u << own, less);
#pragma unroll 1
    for (int half = 1; half < 1 << share.team_bits; half *= 2) double_runs(tile, half, false, limit, nullptr, less);
    __syncthreads();
    share.store(tile, plan);
}

} // namespace par
