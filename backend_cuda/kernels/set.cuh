// Set operations: a merge, in which each key then decides by itself whether it is kept.
//
// A stable merge puts equivalent keys in one group, those of A first, and the m-th of A pairs with the m-th of B. A
// thread pairs the keys within its own groups as it passes them. Its first and last group may reach past it, so for
// those it counts the equivalents in both runs.
#pragma once

#include "lookback.cuh"
#include "merge_path.cuh"

namespace par {

// One run, as a thread sees it.
template <class Key> struct set_side {
    using Keys = holder<Key>;
    const Key *keys;
    i64 count;
    const typename Keys::Held *held; // the tile's copy of `held_count` keys, from `held_first` on
    i64 held_first;
    int held_count;

    PAR_DEVICE_FN typename Keys::Held operator[](i64 i) const {
        return u64(i - held_first) < u64(held_count) ? held[i - held_first] : Keys::hold(keys[i]);
    }

    // How many equivalents of a key lie just before place `at`, or with `onward` from there on.
    template <bool onward, class Less>
    PAR_DEVICE_FN i64 equivalents(const typename Keys::Held &key, i64 at, const Less &less) const {
        const auto differs = [&](const typename Keys::Held &other) {
            return onward ? Keys::before(less, key, other) : Keys::before(less, other, key);
        };
        // Where keys seldom repeat, the two nearest in the tile settle it.
        const int nearest = int(at - held_first) - !onward, second = nearest + (onward ? 1 : -1);
        if (u32(nearest) < u32(held_count) && u32(second) < u32(held_count) && differs(held[second]))
            return !differs(held[nearest]);

        i64 low = 0, high = onward ? count - at : at;
#pragma unroll 1
        for (i64 probe = 0; low < high; probe = lesser(2 * low, (low + high) >> 1)) {
            if (differs((*this)[onward ? at + probe : at - 1 - probe]))
                high = probe;
            else
                low = probe + 1;
        }
        return low;
    }
};

PAR_DEVICE_FN u32 low_bits(int count) { return (1u << count) - 1; }

// One thread's stretch of the merge. In each mask, bit k stands for its key k.
template <class Key> struct set_stretch {
    set_side<Key> a, b;
    i64 next_a, next_b; // where it starts in each
    u32 from_b;

    // Which are paired of the keys from `first` up to `end`. They are equivalent, and may be only part of their group.
    template <class Less> PAR_DEVICE_FN u32 pair_by_counting(int first, int end, const Less &less) const {
        const int b_before = __popc(from_b & low_bits(first)), own_b = __popc(from_b & low_bits(end)) - b_before;
        const int own_a = end - first - own_b;
        const i64 at_a = next_a + first - b_before, at_b = next_b + b_before;
        const auto key = own_a ? a[at_a] : b[at_b];
        const i64 passed_a = a.template equivalents<false>(key, at_a, less);
        const i64 passed_b = own_a ? 0 : b.template equivalents<false>(key, at_b, less);
        const i64 all_b = own_a ? own_b + b.template equivalents<true>(key, at_b + own_b, less) : 0;
        return low_bits(int(clamp<i64>(all_b - passed_a, 0, own_a))) << first |
               low_bits(int(clamp<i64>(passed_a + own_a - passed_b, 0, own_b))) << (first + own_a);
    }

    // Which of its `count` keys are paired.
    template <int items, class Held, class Less>
    PAR_DEVICE_FN u32 pair_keys(const Held (&merged)[items], int count, const Less &less) const {
        u32 starts = 1, paired = 0, waiting = ~from_b & 1;
#pragma unroll
        for (int k = 1; k < items; k++) {
            if (k < count && holder<Key>::before(less, merged[k - 1], merged[k])) starts |= 1u << k, waiting = 0;
            const u32 partner = from_b >> k & 1 ? waiting & -waiting : 0;
            if (partner) paired |= partner | 1u << k;
            waiting ^= partner | (~from_b & 1u << k);
        }
        const int second_group = __ffs(int((starts | 1u << count) & ~1u)) - 1, last_group = 31 - __clz(int(starts));
        paired &= low_bits(last_group) & ~low_bits(second_group);
#pragma unroll 1
        for (int first = 0, end = second_group;; first = last_group, end = count) {
            paired |= pair_by_counting(first, end, less);
            if (end == count) return paired;
        }
    }
};

// Which keys go out, given which come from B and which are paired.
PAR_DEVICE_FN u32 keys_to_keep(const par_set_plan &plan, u32 from_b, u32 paired) {
    u32 kept = 0;
#pragma unroll
    for (int side = 0; side < 2; side++)
        kept |= (side ? from_b : ~from_b) &
                ((plan.keeps_paired[side] ? paired : 0) | (plan.keeps_unpaired[side] ? ~paired : 0));
    return kept;
}

template <class Shape, class Order, class Records>
__global__ void __launch_bounds__(Shape::threads, sizeof(typename Shape::Held) <= 8 ? PAR_SET_BLOCKS : 1)
    combine_sets(const __grid_constant__ arguments<par_set_plan, Order, Records> a) {
    using Key = typename Shape::Key;
    constexpr int items = Shape::items, warps = Shape::threads / warp_size;
    __shared__ merge_tile<Shape> tile;
    __shared__ i64 tile_first, tile_end;
    const par_set_plan &plan = a.job;
    const key_order<Order, Records> less{a.words()};

    const board b(plan.board);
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
    from_b = in_one_register(from_b);
    const int past_b = from_b & 1 ? from[0] - middle : place - from[0];
    const set_stretch<Key> own = {{pair.keys[0], pair.count[0], tile.keys, share.skipped[0], middle},
                                  {pair.keys[1], pair.count[1], tile.keys + middle, share.skipped[1], end - middle},
                                  share.skipped[0] + place - past_b,
                                  share.skipped[1] + past_b,
                                  from_b};
    const int count = lesser(end - place, items);
    const u32 kept = count > 0 ? keys_to_keep(plan, from_b, own.pair_keys(merged, count, less)) & low_bits(count) : 0;

    const auto add = [](auto x, auto y) { return x + y; };
    const i64 in_warp = warp_scan(__popc(kept), true, add);
    const i64 after = total_before_warp<warps>(b, in_warp, warps, {0, true}, false, add) + in_warp;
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
