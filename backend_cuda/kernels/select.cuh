// Stable compaction in one pass. Lanes hold neighbouring elements, so a ballot gives each its place, and a warp's
// stores stay together. A tile stores only after all earlier tiles have loaded, so it may work in place.
#pragma once

#include "call.cuh"
#include "lookback.cuh"

namespace par {

template <int size> using select_shape = striped_shape<PAR_SELECT_THREADS, PAR_SELECT_BYTES, size>;

PAR_DEVICE_FN u32 warp_sum(u32 value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    return __reduce_add_sync(all_lanes, value);
#else
    for (int distance = 1; distance < warp_size; distance *= 2) value += from_lane(value, lane_id() ^ distance);
    return value;
#endif
}

template <int warps, class Out, class Value, class Out2, class Value2, class Test, class Rejected, class Items>
PAR_DEVICE_FN void select_tile(const arguments<par_gpu_select_job, Out, Value, Out2, Value2, Test, Rejected> &a,
                               Items it) {
    const auto &job = a.job;
    const u64 *out = a.words(), *out2 = out + Out::words + Value::words, *tests = out2 + Out2::words + Value2::words;

    values<Value, Items> value(out + Out::words, it);
    values<Value2, Items> value2(out2 + Out2::words, it);
    values<Test, Items> test(tests, it, operands<typename Value::type>{value.item, nullptr});
    u32 passed = job.keep_first && it.first == 0;
    PAR_EACH_ITEM(k, Items) passed |= u32(test[k] && it.has(k)) << k;

    prefetch_later_tile<Value, warps>(out + Out::words, it, job.first, job.end);
    const i64 kept = warp_sum(__popc(passed)), none = 0;
    const i64 before = total_before_warp<warps, Items::size>(job.board, kept, warps, &none, job.in_place,
                                                             [](i64 x, i64 y) { return x + y; });
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == warps * warp_size - 1) *job.count = before + kept;

    const i64 rejected_before = it.first - job.first - before;
    int in_warp = 0;
    PAR_EACH_ITEM(k, Items) {
        const bool passes = passed >> k & 1;
        const u32 lanes = __ballot_sync(all_lanes, passes);
        const int rank = in_warp + __popc(lanes & ((1u << lane_id()) - 1));
        if (passes) {
            Out::put_at(out, before + rank, value[k]);
            Out2::put_at(out2, before + rank, value2[k]);
        } else if (it.has(k)) {
            Rejected::put_at(tests + Test::words, rejected_before + (it.offset(k) - rank), value[k]);
        }
        in_warp += __popc(lanes);
    }
}

template <class Shape, class... Expressions>
__global__ void __launch_bounds__(Shape::threads, Shape::blocks)
    select(const __grid_constant__ arguments<par_gpu_select_job, Expressions...> a) {
    with_own_tile<Shape>(a.job.first, a.job.end, [&](auto it, int) { select_tile<Shape::warps>(a, it); });
}

} // namespace par
