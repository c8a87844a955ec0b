// One pass of merges: all of merge_p, and each doubling of a sort.
#pragma once

#include "merge_path.cuh"

namespace par {

template <class Shape, class Order, class Records>
__global__ void __launch_bounds__(PAR_CUT_THREADS)
    find_cuts(const __grid_constant__ arguments<par_merge_plan, Order, Records> a) {
    const par_merge_plan &plan = a.job;
    const key_order<Order, Records> less{a.words()};
    const i64 tile = i64(blockIdx.x) * PAR_CUT_THREADS + threadIdx.x;
    const run_pair<Shape> pair(plan, tile);
    if (pair.start + pair.place_of(tile) < plan.count) plan.cuts[tile] = pair.template cut<false>(plan, tile, less);
}

template <class Shape, class Order, class Records>
__global__ void __launch_bounds__(Shape::threads)
    merge_pass(const __grid_constant__ arguments<par_merge_plan, Order, Records> a) {
    const par_merge_plan &plan = a.job;
    const key_order<Order, Records> less{a.words()};
    __shared__ merge_tile<Shape> tile;
    __shared__ bool abandoned, settled;
    if (threadIdx.x == Shape::threads - 1) {
        abandoned = plan.flag && *plan.flag != PAR_INTACT;
        settled = plan.settled && plan.settled[blockIdx.x];
    }
    const run_pair<Shape> pair(plan, blockIdx.x);
    const tile_share share = find_share(plan, pair, blockIdx.x, less);
    if (abandoned) return;
    if (share.crossed) {
        if (threadIdx.x == 0) *plan.flag = plan.stamp;
        return;
    }

    // Between short segments, and in sorted input, most tiles stay where they are, pass after pass.
    const bool stays =
        share.skipped[0] == pair.count[0] || (share.skipped[1] == 0 && share.runs.middle == share.runs.end);
    if (stays && settled) return;
    if (threadIdx.x == 0 && plan.settled) plan.settled[blockIdx.x] = stays;

    typename Shape::Held merged[Shape::items];
    int from[Shape::items];
    merge_share(tile, plan, pair, share, less, merged, from);
    tile.replace(thread_team{Shape::threads}, merged, from);
    __syncthreads();
    store_tile(tile, plan, pair.start + pair.place_of(blockIdx.x), share.runs.end);
}

PAR_DEVICE_FN void concatenate(void *out, const void *const (&sides)[2], i64 first_bytes, i64 bytes) {
    for (i64 i = i64(blockIdx.x) * blockDim.x + threadIdx.x; i < bytes; i += i64(gridDim.x) * blockDim.x)
        elements<u8>(out)[i] = i < first_bytes ? elements<u8>(sides[0])[i] : elements<u8>(sides[1])[i - first_bytes];
}

// Follows the last pass, with its plan. It has work only if the order or the input was at fault.
template <int key_size, int value_size> __global__ void restore(const __grid_constant__ arguments<par_merge_plan> a) {
    const par_merge_plan &plan = a.job;
    if (*plan.flag != PAR_RESTORE_SOURCE) return;
    concatenate(plan.keys_out, plan.keys, plan.run[0] * key_size, plan.count * key_size);
    concatenate(plan.values_out, plan.values, plan.run[0] * value_size, plan.count * value_size);
}

} // namespace par
