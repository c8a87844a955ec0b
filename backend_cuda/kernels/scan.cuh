// Scans in one pass. The items' running totals start within each vector, and are extended to the left twice: to the
// start of the warp's stretch, then to the start of the range. An item's total stops growing once it includes a head.
#pragma once

#include "call.cuh"
#include "lookback.cuh"

namespace par {

template <int size> using scan_shape = vector_shape<PAR_SCAN_THREADS, PAR_SCAN_BYTES, size>;
template <int size> using keyed_scan_shape = vector_shape<PAR_SCAN_THREADS, PAR_KEYED_SCAN_BYTES, size>;

// The total of a stretch since its last head, and its number of heads. A plain scan has none.
template <class T, class Count> struct stretch {
    T value;
    Count heads;
};

template <class T> struct stretch<T, void> {
    T value;
    static constexpr int heads = 0;
};

template <class T, class Count> PAR_DEVICE_FN stretch<T, Count> stretch_of(const T &value, i64 heads) {
    if constexpr (same<Count, void>)
        return {value};
    else
        return {value, Count(heads)};
}

template <class Op> struct join_stretches {
    functor<Op> op;

    template <class T, class Count>
    PAR_DEVICE_FN stretch<T, Count> operator()(const stretch<T, Count> &a, const stretch<T, Count> &b) const {
        return stretch_of<T, Count>(b.heads ? b.value : op(a.value, b.value), a.heads + b.heads);
    }
};

// The running total just before each item, given that before the warp's first.
template <class Items, class T> PAR_DEVICE_FN void shift_right(T *total, T before) {
#pragma unroll
    for (int k = 0; k < Items::size; k += Items::vector) {
        const T left = from_below(total[k + Items::vector - 1], 1); // lane 0 gets lane 31's
#pragma unroll
        for (int v = Items::vector - 1; v > 0; v--) total[k + v] = total[k + v - 1];
        total[k] = lane_id() ? left : before;
        before = left;
    }
}

template <int warps, bool runs, class Out, class Value, class Op, class Init, class Heads, class KeysOut, class Keys,
          class Items>
PAR_DEVICE_FN void scan_tile(const arguments<par_gpu_scan_job, Out, Value, Op, Init, Heads, KeysOut, Keys> &a, Items it,
                             int complete) {
    using T = typename Value::type;
    constexpr bool keyed = runs || !same<Heads, nothing>;
    constexpr int vector = Items::vector;
    using near = either<keyed, int, void>;
    using far = either<keyed, i64, void>;

    const auto &job = a.job;
    const u64 *out = a.words();
    const functor<Op> op{out + Out::words + Value::words};
    const join_stretches<Op> join{op};
    const u64 *init = op.w + Op::words, *keys_out = init + Init::words + Heads::words;

    values<Value, Items> total(out + Out::words, it);
    values<Heads, Items> head(init + Init::words, it);
    u32 heads = it.first == 0; // a bit for each item
    PAR_EACH_ITEM(k, Items) heads |= u32(head[k]) << k;
    if (job.has_init) {
        PAR_EACH_ITEM(k, Items) if (heads >> k & 1 && it.has(k)) total[k] = op(value_at<Init>(init, 0), total[k]);
    }

    u32 closed = 0; // the items whose totals include a head
    int heads_before[Items::groups];
    stretch<T, near> so_far = {};
#pragma unroll
    for (int g = 0; g < Items::groups; g++) {
        const int k0 = g * vector, last = k0 + vector - 1;
        int count = 0;
#pragma unroll
        for (int k = k0; k <= last; k++) {
            if (k > k0 && !(heads >> k & 1) && it.has(k)) total[k] = op(total[k - 1], total[k]);
            count += keyed && heads >> k & 1;
            closed |= u32(count > 0) << k;
        }
        auto through = warp_scan(stretch_of<T, near>(total[last], count), it.has(last), join);
        if (g && it.has(last)) through = join(so_far, through);
        const auto left = from_below(through, 1), before = lane_id() ? left : so_far;
        so_far = from_lane(through, warp_size - 1);
        heads_before[g] = before.heads;
#pragma unroll
        for (int k = k0; k <= last; k++) {
            if ((g || lane_id()) && !(closed >> k & 1) && it.has(k)) total[k] = op(before.value, total[k]);
            closed |= u32(before.heads > 0) << k;
        }
    }

    prefetch_later_tile<Value, warps>(out + Out::words, it, job.first, job.end);
    prefetch_later_tile<Keys, warps>(keys_out + KeysOut::words, it, job.first, job.end);
    stretch<T, far> carry = {};
    if (job.carry_in && blockIdx.x == 0) carry.value = *static_cast<const T *>(job.carry_in);
    const auto before = total_before_warp<warps, Items::size>(job.board, stretch_of<T, far>(so_far.value, so_far.heads),
                                                              complete, job.carry_in ? &carry : nullptr, false, join);
    if (blockIdx.x || warp_id() || job.carry_in) {
        PAR_EACH_ITEM(k, Items) if (!(closed >> k & 1) && it.has(k)) total[k] = op(before.value, total[k]);
    }
    const bool has_last = it.index(Items::size - 1) == job.end - 1;

    if constexpr (runs) {
        values<Keys, Items> key(keys_out + KeysOut::words, it);
        const i64 runs_before = blockIdx.x || warp_id() ? before.heads : 0;
        const T last = total[Items::size - 1];
        shift_right<Items>(total.item, before.value);
        int run = 0; // the next, within the warp
        PAR_EACH_ITEM(k, Items) {
            if (k % vector == 0) run = heads_before[k / vector];
            if (!(heads >> k & 1) || !it.has(k)) continue;
            if (k || it.first) Out::put_at(out, runs_before + run - 1, total[k]);
            KeysOut::put_at(keys_out, runs_before + run++, key[k]);
        }
        if (has_last) Out::put_at(out, runs_before + run - 1, last), *job.runs = runs_before + run;
    } else {
        if (job.carry_out && has_last) *static_cast<T *>(job.carry_out) = total[Items::size - 1];
        if (job.exclusive) {
            shift_right<Items>(total.item, before.value);
            PAR_EACH_ITEM(k, Items) if (heads >> k & 1) total[k] = value_at<Init>(init, 0);
        }
        Out::put(out, it, total.item);
    }
}

// With `runs`, each run gives one output and one key.
template <class Shape, bool runs, class... Expressions>
__global__ void __launch_bounds__(Shape::threads, Shape::blocks)
    scan(const __grid_constant__ arguments<par_gpu_scan_job, Expressions...> a) {
    with_own_tile<Shape>(a.job.first, a.job.end,
                         [&](auto it, int complete) { scan_tile<Shape::warps, runs>(a, it, complete); });
}

} // namespace par
