// Stable compaction in one pass. Lanes hold neighbouring elements, so a ballot gives each its place, and a warp's
// stores stay together. A tile stores only after all earlier tiles have loaded, so it may work in place.
#pragma once

#include "lookback.cuh"
#include "stores.cuh"

namespace par {

template <int size> using select_shape = striped_shape<PAR_SELECT_THREADS, PAR_SELECT_BYTES, size>;

// Calls keep(k, place) or reject(k, place) for each item, by its bit in `passed`. Places count from the warp's first.
template <class Items, class Keep, class Reject>
PAR_DEVICE_FN void place_items(Items it, u32 passed, const Keep &keep, const Reject &reject) {
    int in_warp = 0;
    PAR_EACH_ITEM(k, Items) {
        const bool passes = passed >> k & 1;
        const u32 lanes = __ballot_sync(all_lanes, passes);
        const int rank = in_warp + __popc(lanes & ((1u << lane_id()) - 1));
        if (passes)
            keep(k, rank);
        else if (it.has(k))
            reject(k, lane_id() + it.offset(k) - rank);
        in_warp += __popc(lanes);
    }
}

template <int warps, class Kept, class Test, class Rejected, class Items>
PAR_DEVICE_FN void select_tile(const arguments<par_gpu_select_job, Kept, Test, Rejected> &a, Items it) {
    using Pending = pending<Kept, Items>;
    const auto &job = a.job;
    const u64 *kept_words = a.words(), *test_words = a.template words<1>(), *rejected_words = a.template words<2>();
    const board b(job.board);

    // Load and test.
    const Pending kept(kept_words, it);
    values<Test, Items> test(test_words, it, operands<typename Pending::type>{kept.first.item, nullptr});
    u32 passed = job.keep_first && it.first == 0;
    PAR_EACH_ITEM(k, Items) passed |= u32(test[k] && it.has(k)) << k;
    passed = in_one_register(passed);

    // Count what passed before this warp.
    prefetch_later_tile<warps, Items>(job.first, job.end, [&](i64 i) { Pending::prefetch_first(kept_words, i); });
    const i64 own = warp_sum(__popc(passed));
    const i64 before = total_before_warp<warps, Items::size>(b, own, warps, {0, true}, job.in_place,
                                                             [](i64 x, i64 y) { return x + y; });
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == warps * warp_size - 1) *job.count = before + own;

    // Store.
    const i64 rejected_before = it.first - lane_id() - job.first - before;
    place_items(
        it, passed, [&](int k, int place) { kept.put_at(kept_words, before + place, k); },
        [&](int k, int place) { Rejected::put_at(rejected_words, rejected_before + place, kept.first.item[k]); });
}

template <class Shape, class... Expressions>
__global__ void __launch_bounds__(Shape::threads, Shape::blocks)
    select(const __grid_constant__ arguments<par_gpu_select_job, Expressions...> a) {
    await_earlier_kernel();
    with_own_tile<Shape>(a.job.first, a.job.end, [&](auto it, int) { select_tile<Shape::warps>(a, it); });
}

} // namespace par
