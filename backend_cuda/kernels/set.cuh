// Set operations: a merge, in which each key then decides by itself whether it is kept.
//
// The m-th of equivalent keys in one run pairs with the m-th in the other. In a stable merge, a key of A has passed
// exactly the keys of B that are below it, and a key of B all those of A that are not above it. So a key's rank among
// its equivalents tells where its partner would be, and one comparison tells whether it is there.
#pragma once

#include "lookback.cuh"
#include "merge_path.cuh"

namespace par {

// One run, as a thread walks along it.
template <class Key> struct set_side {
    using Keys = holder<Key>;
    const Key *keys;
    i64 count;
    const typename Keys::Held *held; // the tile's copy of `held_count` keys, from `held_first` on
    i64 held_first;
    int held_count;
    i64 next;
    i64 group = -1; // the first equivalent of the last key walked

    PAR_DEVICE_FN typename Keys::Held operator[](i64 i) const {
        return u64(i - held_first) < u64(held_count) ? held[i - held_first] : Keys::hold(keys[i]);
    }

    // Walks past the next key, and returns how many of its equivalents precede it.
    template <class Less> PAR_DEVICE_FN i64 step(const Less &less) {
        const i64 at = next++;
        const auto equivalent = [&](i64 i) { return !Keys::before(less, (*this)[i], (*this)[at]); };
        if (at == 0 || !equivalent(at - 1)) {
            group = at;
        } else if (group < 0) {
            i64 back = 2;
            while (back <= at && equivalent(at - back)) back *= 2;
            group = bisect(greater<i64>(at - back + 1, 0), at - back / 2, equivalent);
        }
        return at - group;
    }
};

// Bit k says whether the thread's key k is kept. Bit k of `from_b` says which run it comes from.
template <class Key, class Less>
PAR_DEVICE_FN u32 choose_keys(const par_set_plan &plan, set_side<Key> a, set_side<Key> b, u32 from_b, int count,
                              const Less &less) {
    u32 kept = 0;
#pragma unroll 1
    for (int k = 0; k < count; k++) {
        const int side = from_b >> k & 1;
        bool paired;
        if (side == 0) {
            const i64 partner = b.next + a.step(less);
            paired = partner < b.count && !holder<Key>::before(less, a[a.next - 1], b[partner]);
        } else {
            const i64 partner = a.next - 1 - b.step(less);
            paired = partner >= 0 && !holder<Key>::before(less, a[partner], b[b.next - 1]);
        }
        kept |= u32(paired ? plan.keeps_paired[side] : plan.keeps_unpaired[side]) << k;
    }
    return kept;
}

template <class Shape, class Order, class Records>
__global__ void __launch_bounds__(Shape::threads)
    combine_sets(const __grid_constant__ arguments<par_set_plan, Order, Records> a) {
    using Key = typename Shape::Key;
    constexpr int items = Shape::items, warps = Shape::threads / warp_size;
    __shared__ merge_tile<Shape> tile;
    __shared__ i64 tile_first, tile_end;
    const par_set_plan &plan = a.job;
    const key_order<Order, Records> less{a.words()};

    const run_pair<Shape> pair(plan.merge, blockIdx.x);
    tile_share share = find_share(plan.merge, pair, blockIdx.x, less);
    if (share.crossed) share.runs = {};
    typename Shape::Held merged[items];
    int from[items];
    merge_share(tile, plan.merge, pair, share, less, merged, from);

    const int place = threadIdx.x * items, middle = share.runs.middle, end = share.runs.end;
    u32 from_b = 0;
#pragma unroll
    for (int k = 0; k < items; k++) from_b |= u32(from[k] >= middle) << k;
    const int past_b = from_b & 1 ? from[0] - middle : place - from[0];
    const u32 kept = choose_keys<Key>(
        plan, {pair.keys[0], pair.count[0], tile.keys, share.skipped[0], middle, share.skipped[0] + place - past_b},
        {pair.keys[1], pair.count[1], tile.keys + middle, share.skipped[1], end - middle, share.skipped[1] + past_b},
        from_b, lesser(end - place, items), less);

    const auto add = [](auto x, auto y) { return x + y; };
    const i64 in_warp = warp_scan(__popc(kept), true, add), none = 0;
    const i64 after = total_before_warp<warps>(board(plan.board), in_warp, warps, &none, false, add) + in_warp;
    if (threadIdx.x == 0) tile_first = after - __popc(kept);
    if (threadIdx.x == Shape::threads - 1) {
        tile_end = lesser(after, plan.room);
        if (blockIdx.x == gridDim.x - 1) *plan.kept = tile_end;
    }
    if (!plan.merge.keys_out) return;
    __syncthreads();

    int to = int(after - tile_first) - __popc(kept);
#pragma unroll
    for (int k = 0; k < items; k++)
        if (kept >> k & 1) tile.keys[to++] = merged[k];
    __syncthreads();
    if (tile_first < tile_end) store_tile(tile, plan.merge, tile_first, int(tile_end - tile_first));
}

} // namespace par
