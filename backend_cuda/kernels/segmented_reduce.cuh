// Reducing segments of any lengths, in one launch.
//
// The elements and the ends of the segments, merged in order, are the steps of one path. Each block takes an equal
// stretch of it, a tile at a time, and carries the total of the unfinished segment from tile to tile. The last block to
// finish joins the segments that lie in several stretches.
//
// Bad offsets raise the flag. Even then, no index leaves its array, and the operator sees only real values.
#pragma once

#include "stores.cuh"
#include "warp.cuh"

namespace par {

// A block's values in shared memory, cut into runs at their heads. A thread scans `count` neighbours, which is odd so
// that the threads of a warp use different banks.
template <class T, int threads, int count> struct run_tile {
    static constexpr int size = threads * count, warps = threads / warp_size;
    static constexpr int shorts = ((size + 1) * (sizeof(T) < 2 ? 2 : sizeof(T)) + 3) / 2;

    alignas(short) alignas(T) short storage[shorts];
    T warp_total[warps];
    u32 heads[threads];
    bool warp_has_head[warps];

    // Slot -1 is the carry: the total so far of the run that the tile starts in.
    PAR_DEVICE_FN T &slot(int k) { return reinterpret_cast<T *>(storage)[k + 1]; }

    // The room that a tile's elements leave holds its segments' bounds, from the top down.
    PAR_DEVICE_FN short &bound(int k) { return storage[shorts - 1 - k]; }

    PAR_DEVICE_FN void mark_head(int k) { atomicOr(&heads[u32(k) / count], 1u << u32(k) % count); }

    // The total of the run that reaches this warp from the left.
    template <class Join> PAR_DEVICE_FN T before_warp(const Join &join) {
        int w = warp_id() - 1;
        T total = w < 0 ? slot(-1) : warp_total[w];
#pragma unroll 1
        while (w >= 0 && !warp_has_head[w--]) total = join(w < 0 ? slot(-1) : warp_total[w], total);
        return total;
    }

    // Leaves each run's total in its last slot, among the first n, and clears the heads. The whole block calls it.
    template <class Join> PAR_DEVICE_FN void total_runs(int n, const Join &join) {
        __syncthreads();
        T *const own = &slot(int(threadIdx.x) * count);
        const int lane = lane_id(), owned = greater(lesser(n - int(threadIdx.x) * count, count), 0);
        const u32 own_heads = heads[threadIdx.x] & ((1u << owned) - 1);
        heads[threadIdx.x] = 0;

        // Within the thread.
        T total = owned ? own[0] : zero<T>();
#pragma unroll
        for (int k = 1; k < count; k++) {
            if (k >= owned) break;
            const T x = own[k];
            if (own_heads >> k & 1)
                own[k - 1] = total, total = x;
            else
                total = join(total, x);
        }

        // Within the warp, back to the nearest lane that has a head.
        const u32 with_heads = __ballot_sync(all_lanes, own_heads), up_to_own = with_heads << (warp_size - 1 - lane);
        const int reach = !owned ? 0 : up_to_own ? __clz(int(up_to_own)) : lane;
        total = warp_scan_back(total, reach, join);
        if (lane == warp_size - 1) warp_total[warp_id()] = total, warp_has_head[warp_id()] = with_heads;
        __syncthreads();

        // Within the block.
        const T before = owned ? before_warp(join) : total;
        if (owned && !up_to_own) total = join(before, total);
        const T left = from_below(total, 1);
        if (const int head = __ffs(int(own_heads)) - 1; head > 0)
            own[head - 1] = join(lane ? left : before, own[head - 1]);
        if (owned) own[owned - 1] = total;
        __syncthreads();
    }
};

// One block's work. The kernel below calls the phases in order.
template <int threads, int count, class Out, class Value, class Op, class Init, class Offsets> struct segment_reducer {
    using T = typename Value::type;
    using Tile = run_tile<T, threads, count>;
    using Arguments = arguments<par_gpu_segmented_job, Out, Value, Op, Init, Offsets>;
    static constexpr int searchers = 8, cuts_at_once = threads / searchers;

    const Arguments &a;
    Tile &tile;
    const functor<Op> op{a.template words<2>()};
    const i64 origin = offset(0), end = offset(a.job.segments); // of the elements that lie in segments

    PAR_DEVICE_FN i64 offset(i64 k) const { return i64(value_at<Offsets>(a.template words<4>(), k)); }
    PAR_DEVICE_FN T init() const { return value_at<Init>(a.template words<3>(), 0); }
    PAR_DEVICE_FN void store(i64 segment, const T &result) const { Out::put_at(a.words(), segment, result); }
    PAR_DEVICE_FN void raise_flag() const { *a.job.flag = PAR_GPU_BAD_OFFSET; }

    // A stretch's part of the segment that it starts in, if that ends there; and of the segment that it ends in.
    PAR_DEVICE_FN T &head_of(int block) const { return static_cast<T *>(a.job.partials)[2 * block]; }
    PAR_DEVICE_FN T &tail_of(int block) const { return static_cast<T *>(a.job.partials)[2 * block + 1]; }

    // How many segments end in the path's first `steps`. Whole warps call it.
    PAR_DEVICE_FN i64 ends_within(i64 steps) const {
        return search_together<searchers>(greater<i64>(steps - (end - origin), 0), lesser(steps, a.job.segments),
                                          [&](i64 segment) { return offset(segment + 1) >= origin + steps - segment; });
    }

    // Loads n elements from `first` on, and the bounds of the segments from `segment` on that end among them. A start
    // before the tile is -1.
    PAR_DEVICE_FN void load(i64 first, int n, i64 segment, int ends) const {
        using Items = items<1, count, threads>;
        const Items it{first + threadIdx.x, n - int(threadIdx.x)};
        values<Value, Items> x(a.template words<1>(), it);
        __syncthreads();
#pragma unroll 4
        for (int k = int(threadIdx.x); k <= ends; k += threads) {
            const u64 place = u64(offset(segment + k)) - u64(first);
            const bool inside = place <= u64(n);
            if (inside && int(place) < n) tile.mark_head(int(place));
            if (k && !inside) raise_flag();
            tile.bound(k) = short(inside ? int(place) : k ? 0 : -1);
        }
        PAR_EACH_ITEM(k, Items) if (it.has(k)) tile.slot(int(threadIdx.x) + Items::offset(k)) = x[k];
    }

    // Stores the segments that end in the tile, from number `from` on.
    PAR_DEVICE_FN void store_ended(i64 segment, int from, int ends) const {
        for (int k = int(threadIdx.x); k < ends; k += threads) {
            const int start = tile.bound(k), stop = tile.bound(k + 1);
            if (start > stop) raise_flag();
            if (k >= from) store(segment + k, start < stop ? op(init(), tile.slot(stop - 1)) : init());
        }
    }

    // Takes the path from step `from` up to step `to`, and fills in the stretch's border.
    PAR_DEVICE_FN void reduce_stretch(i64 from, i64 to) const {
        __shared__ i64 cuts[cuts_at_once];
        par_gpu_border &border = a.job.borders[blockIdx.x];
        bool has_carry = false;
        bool inherits = false; // whether the unfinished segment began before the stretch; only thread 0 knows
        if (threadIdx.x == 0) border.segment = -1, tile.slot(-1) = init();
        int cut = cuts_at_once - 1;
        for (i64 step = from; step < to; step += Tile::size, cut++) {
            if (cut == cuts_at_once - 1) {
                const i64 found = ends_within(lesser(step + i64(threadIdx.x / searchers) * Tile::size, to));
                __syncthreads();
                if (threadIdx.x % searchers == 0) cuts[threadIdx.x / searchers] = found;
                __syncthreads();
                cut = 0;
            }
            const i64 segment = cuts[cut], steps = lesser<i64>(to - step, Tile::size);
            if (u64(cuts[cut + 1] - segment) > u64(steps)) {
                raise_flag();
                continue;
            }
            const int ends = int(cuts[cut + 1] - segment), n = int(steps) - ends;
            load(origin + step - segment, n, segment, ends);
            if (threadIdx.x == 0 && !has_carry) tile.mark_head(0);
            tile.total_runs(n, op);
            if (threadIdx.x == 0 && step == from) inherits = tile.bound(0) < 0;
            store_ended(segment, inherits, ends);
            if (inherits && ends) {
                border.segment = segment;
                border.has_head = has_carry || tile.bound(1) > 0;
                head_of(int(blockIdx.x)) = tile.slot(tile.bound(1) - 1);
                inherits = false;
            }
            if (threadIdx.x == 0 && n) tile.slot(-1) = tile.slot(n - 1);
            has_carry |= n > 0;
        }
        if (threadIdx.x == 0) tail_of(int(blockIdx.x)) = tile.slot(-1), border.inherits_tail = inherits;
    }

    // The tails of the stretches that one segment passes through are a run, and the next stretch has its end.
    PAR_DEVICE_FN void finish_crossings(int stretches) const {
        for (int first = 0; first < stretches; first += Tile::size) {
            const int n = lesser(stretches - first, Tile::size);
            for (int k = int(threadIdx.x); k < n; k += threads) {
                tile.slot(k) = tail_of(first + k);
                if (!a.job.borders[first + k].inherits_tail) tile.mark_head(k);
            }
            tile.total_runs(n, op);
            for (int k = int(threadIdx.x); k < n; k += threads) {
                const par_gpu_border border = a.job.borders[first + k];
                if (border.segment < 0) continue;
                const T total = op(init(), tile.slot(k - 1));
                store(border.segment, border.has_head ? op(total, head_of(first + k)) : total);
            }
            if (threadIdx.x == 0) tile.slot(-1) = tile.slot(n - 1);
            __syncthreads();
        }
    }
};

template <int threads, int count, class Out, class Value, class Op, class Init, class Offsets>
__global__ void __launch_bounds__(threads, count > 1 ? PAR_SEGMENTED_BLOCKS : 1)
    segmented_reduce(const __grid_constant__ arguments<par_gpu_segmented_job, Out, Value, Op, Init, Offsets> a) {
    using Reducer = segment_reducer<threads, count, Out, Value, Op, Init, Offsets>;
    __shared__ typename Reducer::Tile tile;
    tile.heads[threadIdx.x] = 0;
    await_earlier_kernel();
    const Reducer r{a, tile};
    if (r.origin < 0 || r.origin > r.end || r.end > a.job.count) {
        if (blockIdx.x == 0) r.raise_flag();
        return;
    }
    const i64 steps = r.end - r.origin + a.job.segments;
    const i64 each = greater<i64>((steps + gridDim.x - 1) / gridDim.x, Reducer::Tile::size), from = blockIdx.x * each;
    if (from < steps) r.reduce_stretch(from, lesser(from + each, steps));
    if (steps > each && is_last_block(a.job.counters)) r.finish_crossings(int((steps + each - 1) / each));
}

} // namespace par
