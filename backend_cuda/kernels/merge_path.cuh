// Merge path (Green, McColl and Bader, 2012) for a thread, a team of threads and a grid.
//
// The first d keys of a stable merge are i keys of run A and d - i of run B; a binary search finds i. The order may be
// inconsistent and the runs unsorted, so each level checks that its pieces meet end to end.
#pragma once

#include "held.cuh"
#include "merge_plan.h"
#include "warp.cuh"

namespace par {

// A block has `threads`, each with `items` elements. An odd number of items avoids bank conflicts.
template <int threads_, int items_, bool segmented_, class K, class V = nothing> struct merge_shape {
    using Key = K;
    using Keys = holder<K>;
    using Held = typename Keys::Held;
    using Value = V;
    static constexpr int threads = threads_, items = items_, size = threads * items;
    static constexpr bool segmented = segmented_, has_values = !same<V, nothing>;
};

template <class T> PAR_DEVICE_FN T *elements(const void *array) { return global<T>(reinterpret_cast<u64>(array)); }
template <class T> PAR_DEVICE_FN T clamp(T x, T low, T high) { return lesser(greater(x, low), high); }

// The first i in [low, high) at which `holds`, else high.
template <class Index, class Test> PAR_DEVICE_FN Index bisect(Index low, Index high, const Test &holds) {
    while (low < high) {
        const Index middle = (low + high) >> 1;
        if (holds(middle))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// The block, or a warp of it when no more than that share their data.
struct thread_team {
    int threads;

    PAR_DEVICE_FN void sync() const {
        if (threads <= warp_size)
            __syncwarp();
        else
            __syncthreads();
    }
    PAR_DEVICE_FN bool any(bool vote) const {
        if (threads > warp_size) return __syncthreads_or(vote);
        __syncwarp();
        return __any_sync(all_lanes, vote);
    }
};

// A is [begin, middle) of a tile, and B is [middle, end). Only keys within [first, last) change places.
struct tile_runs {
    int begin, middle, end, first, last;
};

// A tile in shared memory.
template <class Shape> struct merge_tile {
    using Held = typename Shape::Held;
    static constexpr int items = Shape::items;

    Held keys[Shape::size];
    typename Shape::Value values[Shape::has_values ? Shape::size : 1];
    i16 starts[Shape::threads];

    // Gives each thread the merged keys for places threadIdx.x * items and on, and where they came from. The team must
    // have synchronised since it wrote the tile, and may write the keys again at once.
    template <class Less>
    PAR_DEVICE_FN void merge(thread_team team, tile_runs runs, const Less &less, Held (&merged)[items],
                             int (&from)[items]) {
        const auto overtakes = [&](int j, const Held &b, int i, const Held &a) {
            return (!Shape::segmented || (i >= runs.first && j < runs.last)) && Shape::Keys::before(less, b, a);
        };
        const int place = threadIdx.x * items, sum = place + runs.middle;
        int i = bisect(clamp(sum - runs.end, runs.begin, runs.middle), lesser(place, runs.middle),
                       [&](int at) { return overtakes(sum - 1 - at, keys[sum - 1 - at], at, keys[at]); });
        int j = lesser(sum - i, runs.end);
        starts[threadIdx.x] = i16(i);
        team.sync();

        // A merge fetches one key past its end, which must not be another team's.
        const int top = int(threadIdx.x | (team.threads - 1)) * items + items - 1;
        Held a = keys[lesser(i, top)], b = keys[lesser(j, top)];
#pragma unroll
        for (int k = 0; k < items; k++) {
            const bool second = j < runs.end && (i >= runs.middle || overtakes(j, b, i, a));
            merged[k] = second ? b : a;
            from[k] = second ? j++ : i++;
            const Held next = keys[lesser(from[k] + 1, top)];
            a = second ? a : next;
            b = second ? next : b;
        }
        if (!team.any(place + items < runs.end && i != starts[threadIdx.x + 1])) return;

#pragma unroll
        for (int k = 0; k < items; k++) merged[k] = keys[from[k] = place + k];
        team.sync();
    }

    // Puts a merge's result in place.
    PAR_DEVICE_FN void replace(thread_team team, const Held (&merged)[items], const int (&from)[items]) {
        const int place = threadIdx.x * items;
        if constexpr (Shape::has_values) {
            typename Shape::Value moved[items];
#pragma unroll
            for (int k = 0; k < items; k++) moved[k] = values[from[k]];
            team.sync();
#pragma unroll
            for (int k = 0; k < items; k++) values[place + k] = moved[k];
        }
#pragma unroll
        for (int k = 0; k < items; k++) keys[place + k] = merged[k];
    }
};

// The segment that holds element `at`, known to be one from `low` to `high`.
PAR_DEVICE_FN i64 segment_of(const par_merge_plan &plan, i64 low, i64 high, i64 at) {
    const auto ends_later = [&](i64 segment) { return plan.offsets[segment + 1] > at; };
    return ends_later(low) ? low : bisect(low + 1, high, ends_later);
}

// The pair of runs that a tile belongs to.
template <class Shape> struct run_pair {
    using Key = typename Shape::Key;
    i64 first_tile, start, count[2];
    const Key *keys[2];

    PAR_DEVICE_FN run_pair(const par_merge_plan &plan, i64 tile) {
        const i64 tiles_per_line = (plan.line + Shape::size - 1) / Shape::size;
        const i64 line = plan.line ? u32(tile) / u32(tiles_per_line) : 0;
        const i64 tiles_before = (tile - line * tiles_per_line) >> plan.level << plan.level; // in the line
        first_tile = line * tiles_per_line + tiles_before;
        start = line * plan.line + tiles_before * Shape::size;
        const i64 left = (plan.line ? plan.line : plan.count) - tiles_before * Shape::size;
        count[0] = lesser(plan.run[0], left);
        count[1] = lesser(plan.run[1], left - count[0]);
        for (int side = 0; side < 2; side++) keys[side] = elements<const Key>(plan.keys[side]) + start;
    }
    PAR_DEVICE_FN i64 total() const { return count[0] + count[1]; }
    PAR_DEVICE_FN i64 place_of(i64 tile) const { return (tile - first_tile) * Shape::size; }

    template <bool by_warp, class Less>
    PAR_DEVICE_FN par_cut cut(const par_merge_plan &plan, i64 tile, const Less &less) const {
        const i64 place = lesser(place_of(tile), total());
        i64 first = 0, last = count[1];
        if (Shape::segmented && count[1]) {
            const i64 middle = start + count[0], segment = segment_of(plan, 0, plan.segments - 1, middle);
            first = greater(first, plan.offsets[segment] - start);
            last = lesser(last, plan.offsets[segment + 1] - middle);
        }
        const i64 high = lesser(place, count[0]), low = lesser(high, greater(first, place - last));
        const auto overtaken = [&](i64 i) { return less(keys[1][place - 1 - i], keys[0][i]); };
        const i64 taken = by_warp ? search_together<warp_size>(low, high, overtaken) : bisect(low, high, overtaken);
        return {taken, int(clamp<i64>(first - taken, 0, Shape::size)),
                int(clamp<i64>(last - (place - taken), 0, Shape::size))};
    }
};

// What one tile takes from its pair.
struct tile_share {
    i64 skipped[2];
    tile_runs runs;
    bool crossed; // its cuts do not bound a tile
};

// Includes a barrier. The block must have at least two warps.
template <class Shape, class Less>
PAR_DEVICE_FN tile_share find_share(const par_merge_plan &plan, const run_pair<Shape> &pair, i64 tile,
                                    const Less &less) {
    __shared__ par_cut cuts[2];
    const i64 place = pair.place_of(tile);
    const int count = int(lesser<i64>(pair.total() - place, Shape::size)), warp = warp_id();
    if (warp < 2) {
        const par_cut cut = warp == 1 && place + count == pair.total() ? par_cut{pair.count[0]}
                            : plan.cuts                                ? plan.cuts[tile + warp]
                                        : pair.template cut<true>(plan, tile + warp, less);
        if (lane_id() == 0) cuts[warp] = cut;
    }
    __syncthreads();
    const i64 from_a = cuts[1].taken - cuts[0].taken;
    return {{cuts[0].taken, place - cuts[0].taken},
            {0, int(from_a), count, cuts[0].lead, int(from_a) + cuts[0].reach},
            from_a < 0 || from_a > count};
}

// Loads a tile's share of both runs, and merges it.
template <class Shape, class Less>
PAR_DEVICE_FN void merge_share(merge_tile<Shape> &tile, const par_merge_plan &plan, const run_pair<Shape> &pair,
                               const tile_share &share, const Less &less, typename Shape::Held (&merged)[Shape::items],
                               int (&from)[Shape::items]) {
    const int middle = share.runs.middle;
    const auto *a = pair.keys[0] + share.skipped[0], *b = pair.keys[1] + share.skipped[1] - middle;
    Shape::Keys::template load<Shape>(tile.keys, share.runs.end, [&](int i) { return (i < middle ? a : b) + i; });
    if constexpr (Shape::has_values) {
        using Value = typename Shape::Value;
        const Value *x = elements<const Value>(plan.values[0]) + pair.start + share.skipped[0];
        const Value *y = elements<const Value>(plan.values[1]) + pair.start + share.skipped[1] - middle;
        copy_tile<Shape>(tile.values, share.runs.end, [&](int i) { return (i < middle ? x : y)[i]; });
    }
    __syncthreads();
    tile.merge(thread_team{Shape::threads}, share.runs, less, merged, from);
}

// Writes a tile to the output, from element `start` on.
template <class Shape>
PAR_DEVICE_FN void store_tile(const merge_tile<Shape> &tile, const par_merge_plan &plan, i64 start, int count) {
    using Key = typename Shape::Key;
    Shape::Keys::template store<Shape>(elements<Key>(plan.keys_out) + start, tile.keys, count);
    if constexpr (Shape::has_values)
        copy_tile<Shape>(elements<typename Shape::Value>(plan.values_out) + start, count,
                         [&](int i) { return tile.values[i]; });
}

} // namespace par
