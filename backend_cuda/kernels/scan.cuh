// Scans in one pass. The items' running totals start within each vector, and are extended to the left twice: to the
// start of the warp's stretch, then to the start of the range. An item's total stops growing once it includes a head.
#pragma once

#include "lookback.cuh"
#include "stores.cuh"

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

// One thread's part in the scan of a tile. The kernel below calls the phases in order.
template <bool keyed, class Value, class Op, class Init, class Items> struct thread_scan {
    using T = typename Value::type;
    using near_count = either<keyed, int, void>; // of the heads in a warp
    using far_count = either<keyed, i64, void>;  // and in the range
    static constexpr int vector = Items::vector;

    const par_gpu_scan_job &job;
    const Items it;
    const functor<Op> op;
    const u64 *const init;
    values<Value, Items> total;
    u32 heads = 0;                   // bit k: a run starts at item k
    u32 closed = 0;                  // bit k: total[k] reaches back to a head, and is final
    int heads_before[Items::groups]; // each vector, within the warp

    PAR_DEVICE_FN bool is_head(int k) const { return heads >> k & 1; }
    PAR_DEVICE_FN bool is_open(int k) const { return !(closed >> k & 1) && it.has(k); }
    PAR_DEVICE_FN bool has_last() const { return it.index(Items::size - 1) == job.end - 1; }

    // Finds the heads, and gives each the initial value.
    template <class Heads> PAR_DEVICE_FN void start_runs(const u64 *w) {
        values<Heads, Items> head(w, it);
        heads = it.first == 0;
        PAR_EACH_ITEM(k, Items) heads |= u32(head[k]) << k;
        if (!job.has_init) return;
        PAR_EACH_ITEM(k, Items) if (is_head(k) && it.has(k)) total[k] = op(value_at<Init>(init, 0), total[k]);
    }

    // Scans the vector that starts at item `first`, and returns its total.
    PAR_DEVICE_FN stretch<T, near_count> scan_vector(int first) {
        int count = 0;
#pragma unroll
        for (int k = first; k < first + vector; k++) {
            if (k > first && !is_head(k) && it.has(k)) total[k] = op(total[k - 1], total[k]);
            count += keyed && is_head(k);
            closed |= u32(count > 0) << k;
        }
        return stretch_of<T, near_count>(total[first + vector - 1], count);
    }

    // Extends the totals to the start of the warp's stretch, and returns that stretch's total.
    PAR_DEVICE_FN stretch<T, near_count> scan_warp() {
        const join_stretches<Op> join{op};
        stretch<T, near_count> so_far = {};
#pragma unroll
        for (int g = 0; g < Items::groups; g++) {
            const int first = g * vector, last = first + vector - 1;
            auto through = warp_scan(scan_vector(first), it.has(last), join);
            if (g && it.has(last)) through = join(so_far, through);
            const auto left = from_below(through, 1), before = lane_id() ? left : so_far;
            so_far = from_lane(through, warp_size - 1);
            heads_before[g] = before.heads;
#pragma unroll
            for (int k = first; k <= last; k++) {
                if ((g || lane_id()) && is_open(k)) total[k] = op(before.value, total[k]);
                closed |= u32(before.heads > 0) << k;
            }
        }
        return so_far;
    }

    // Extends them to the start of the range, and returns the total before the warp.
    template <int warps>
    PAR_DEVICE_FN stretch<T, far_count> scan_range(const board &b, const stretch<T, near_count> &own, int complete) {
        stretch<T, far_count> carry = {};
        if (job.carry_in && blockIdx.x == 0) carry.value = *static_cast<const T *>(job.carry_in);
        const auto before =
            total_before_warp<warps, Items::size>(b, stretch_of<T, far_count>(own.value, own.heads), complete,
                                                  job.carry_in ? &carry : nullptr, false, join_stretches<Op>{op});
        if (blockIdx.x || warp_id() || job.carry_in) {
            PAR_EACH_ITEM(k, Items) if (is_open(k)) total[k] = op(before.value, total[k]);
        }
        return before;
    }

    // Writes a total for each element.
    template <class Out> PAR_DEVICE_FN void store_totals(const u64 *out, const T &before) {
        if (job.carry_out && has_last()) *static_cast<T *>(job.carry_out) = total[Items::size - 1];
        if (job.exclusive) {
            shift_right<Items>(total.item, before);
            PAR_EACH_ITEM(k, Items) if (is_head(k)) total[k] = value_at<Init>(init, 0);
        }
        Out::put(out, it, total.item);
    }

    // Writes a total and the keys for each run. A head writes its own run's keys, and the total of the run before.
    template <class Out, class Keys>
    PAR_DEVICE_FN void store_runs(const u64 *out, const u64 *key_words, const stretch<T, far_count> &before) {
        const pending<Keys, Items> keys(key_words, it);
        const i64 runs_before = blockIdx.x || warp_id() ? before.heads : 0;
        const T last = total[Items::size - 1];
        shift_right<Items>(total.item, before.value);
        int run = 0; // the next, within the warp
        PAR_EACH_ITEM(k, Items) {
            if (k % vector == 0) run = heads_before[k / vector];
            if (!is_head(k) || !it.has(k)) continue;
            if (k || it.first) Out::put_at(out, runs_before + run - 1, total[k]);
            keys.put_at(key_words, runs_before + run++, k);
        }
        if (has_last()) Out::put_at(out, runs_before + run - 1, last), *job.runs = runs_before + run;
    }
};

// With `runs`, each run gives one output, and one element of each store in Keys.
template <class Shape, bool runs, class Out, class Value, class Op, class Init, class Heads, class Keys>
__global__ void __launch_bounds__(Shape::threads, Shape::blocks)
    scan(const __grid_constant__ arguments<par_gpu_scan_job, Out, Value, Op, Init, Heads, Keys> a) {
    const u64 *out = a.words(), *value = a.template words<1>(), *op = a.template words<2>();
    const u64 *init = a.template words<3>(), *heads = a.template words<4>(), *keys = a.template words<5>();
    with_own_tile<Shape>(a.job.first, a.job.end, [&](auto it, int complete) {
        using Items = decltype(it);
        const board b(a.job.board);
        thread_scan<runs || !same<Heads, nothing>, Value, Op, Init, Items> s{a.job, it, {op}, init, {value, it}};
        s.template start_runs<Heads>(heads);
        const auto own = s.scan_warp();
        prefetch_later_tile<Shape::warps, Items>(a.job.first, a.job.end, [&](i64 i) {
            prefetch<Value>(value, i);
            pending<Keys, Items>::prefetch_first(keys, i);
        });
        const auto before = s.template scan_range<Shape::warps>(b, own, complete);
        if constexpr (runs)
            s.template store_runs<Out, Keys>(out, keys, before);
        else
            s.template store_totals<Out>(out, before.value);
    });
}

} // namespace par
