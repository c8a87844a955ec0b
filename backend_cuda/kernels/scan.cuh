// Scans in one pass. The items' running totals start within each vector, and are extended to the left twice: to the
// start of the warp's stretch, then to the start of the range. An item's total stops growing once it includes a head.
#pragma once

#include "lookback.cuh"
#include "stores.cuh"

namespace par {

template <int size> using scan_shape = vector_shape<PAR_SCAN_THREADS, PAR_SCAN_BYTES, size>;
template <int size> using keyed_scan_shape = vector_shape<PAR_SCAN_THREADS, PAR_KEYED_SCAN_BYTES, size>;

// The total of a stretch since its last head, and its heads: their number, or a bool for whether it has any. A plain
// scan has none.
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
template <class Count, class Value, class Op, class Init, class Items> struct thread_scan {
    using T = typename Value::type;
    using Stretch = stretch<T, Count>;
    static constexpr bool keyed = !same<Count, void>;
    static constexpr int vector = Items::vector;

    const par_gpu_scan_job &job;
    const Items it;
    const functor<Op> op;
    const u64 *const init;
    values<Value, Items> total;
    u32 heads = 0;  // bit k: a run starts at item k
    u32 closed = 0; // bit k: total[k] reaches back to a head, and is final

    PAR_DEVICE_FN bool is_head(int k) const { return heads >> k & 1; }
    PAR_DEVICE_FN bool is_open(int k) const { return !(closed >> k & 1) && it.has(k); }
    PAR_DEVICE_FN bool has_last() const { return it.index(Items::size - 1) == job.end - 1; }

    // Finds the heads, and gives each the initial value.
    template <class Heads> PAR_DEVICE_FN void start_runs(const u64 *w) {
        values<Heads, Items> head(w, it);
        heads = it.first == 0;
        PAR_EACH_ITEM(k, Items) heads |= u32(head[k] && it.has(k)) << k;
        if constexpr (keyed) heads = in_one_register(heads);
        if (!job.has_init) return;
        PAR_EACH_ITEM(k, Items) if (is_head(k) && it.has(k)) total[k] = op(value_at<Init>(init, 0), total[k]);
    }

    static PAR_DEVICE_FN u32 vector_bits(int first) { return ((1u << vector) - 1) << first; }

    // Scans the vector that starts at item `first`.
    PAR_DEVICE_FN void scan_vector(int first) {
#pragma unroll
        for (int k = first + 1; k < first + vector; k++)
            if (!is_head(k) && it.has(k)) total[k] = op(total[k - 1], total[k]);
        const u32 own = keyed ? heads & vector_bits(first) : 0;
        closed |= (own | -own) & vector_bits(first);
    }

    // Extends the totals to the start of the warp's stretch, and returns that stretch's total.
    PAR_DEVICE_FN Stretch scan_warp() {
        T so_far = T();
        bool had_head = false;
#pragma unroll
        for (int first = 0; first < Items::size; first += vector) {
            const int last = first + vector - 1;
            scan_vector(first);
            // The lanes up to this one that have a head, the nearest in the top bit.
            const u32 with_heads = keyed ? __ballot_sync(all_lanes, heads & vector_bits(first)) : 0;
            const u32 near_heads = with_heads << (warp_size - 1 - lane_id());
            const int reach = !it.has(last) ? 0 : near_heads ? __clz(int(near_heads)) : lane_id();
            T through = warp_scan_back(total[last], reach, op);
            if (first && it.has(last) && !near_heads) through = op(so_far, through);
            const T left = from_below(through, 1), before = lane_id() ? left : so_far;
            so_far = from_lane(through, warp_size - 1);
#pragma unroll
            for (int k = first; k <= last; k++)
                if ((first || lane_id()) && is_open(k)) total[k] = op(before, total[k]);
            if (had_head || near_heads << 1) closed |= vector_bits(first);
            had_head |= with_heads != 0;
        }
        return stretch_of<T, Count>(so_far, keyed && !same<Count, bool> ? warp_sum(__popc(heads)) : had_head);
    }

    // Extends them to the start of the range, and returns the total before the warp.
    template <int warps> PAR_DEVICE_FN Stretch scan_range(const board &b, const Stretch &own, int complete) {
        maybe<Stretch> carry = {{}, job.carry_in != nullptr};
        if (job.carry_in && blockIdx.x == 0) carry.value.value = *static_cast<const T *>(job.carry_in);
        const auto before =
            total_before_warp<warps, Items::size>(b, own, complete, carry, false, join_stretches<Op>{op});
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

    // Calls visit(k, rank) for each head, with its rank among the warp's.
    template <class Visit> PAR_DEVICE_FN void each_head(u64 ranks, const Visit &visit) const {
        int rank = 0;
        PAR_EACH_ITEM(k, Items) {
            if (k % vector == 0) rank = u16(ranks >> 16 * (k / vector));
            if (is_head(k)) visit(k, rank++);
        }
    }

    // How many of the warp's heads come before each of the thread's vectors, in 16 bits each.
    PAR_DEVICE_FN u64 rank_vectors() const {
        static_assert(Items::groups <= 4);
        u64 own = 0;
        PAR_EACH_VECTOR(k, Items) own |= u64(__popc(heads & vector_bits(k))) << 16 * (k / vector);
        const u64 through = warp_scan(own, true, [](u64 x, u64 y) { return x + y; });
        return through - own + from_lane(through, warp_size - 1) * 0x1000100010000;
    }

    // Writes a total and the keys for each run. A head stands for its own run's keys, and the total of the run before.
    // A warp lists those in shared memory first, so that its stores lie side by side.
    template <int warps, class Out, class Keys>
    PAR_DEVICE_FN void store_runs(const u64 *out, const u64 *key_words, int count, const Stretch &before) {
        const i64 runs_before = blockIdx.x || warp_id() ? before.heads : 0, start = it.first - lane_id() * vector;
        if (has_last())
            Out::put_at(out, runs_before + count - 1, total[Items::size - 1]), *job.runs = runs_before + count;
        if (!count) return;
        shift_right<Items>(total.item, before.value);
        const u64 ranks = rank_vectors();
        if constexpr (Items::size == 1) {
            const i64 run = runs_before + u16(ranks);
            if (heads && it.first) Out::put_at(out, run - 1, total[0]);
            if (heads) pending<Keys, Items>(key_words, it).put_at(key_words, run, 0);
        } else {
            __shared__ blob<warp_size * Items::size *(sizeof(T) < 2 ? 2 : sizeof(T)), 64> lists[warps];
            T *const totals = reinterpret_cast<T *>(&lists[warp_id()]);
            each_head(ranks, [&](int k, int rank) { totals[rank] = total[k]; });
            __syncwarp();
#pragma unroll 2
            for (int rank = lane_id(); rank < count; rank += warp_size)
                if (runs_before + rank) Out::put_at(out, runs_before + rank - 1, totals[rank]);
            __syncwarp();

            u16 *const places = reinterpret_cast<u16 *>(totals);
            each_head(ranks, [&](int k, int rank) { places[rank] = u16(lane_id() * vector + it.offset(k)); });
            __syncwarp();
#pragma unroll 1
            for (int rank = lane_id(); rank < count; rank += 2 * warp_size) {
                const bool has_second = rank + warp_size < count;
                const pending<Keys, single> first(key_words, {start + places[rank]});
                const pending<Keys, single> second(key_words,
                                                   {has_second ? start + places[rank + warp_size] : start, has_second});
                first.put_at(key_words, runs_before + rank, 0);
                if (has_second) second.put_at(key_words, runs_before + rank + warp_size, 0);
            }
        }
    }
};

// Unless Runs is void, it counts the runs, and each gives one output and one element of each store in Keys.
template <class Shape, class Runs, class Out, class Value, class Op, class Init, class Heads, class Keys>
__global__ void __launch_bounds__(Shape::threads, Shape::blocks)
    scan(const __grid_constant__ arguments<par_gpu_scan_job, Out, Value, Op, Init, Heads, Keys> a) {
    constexpr bool runs = !same<Runs, void>;
    await_earlier_kernel();
    const u64 *out = a.words(), *value = a.template words<1>(), *op = a.template words<2>();
    const u64 *init = a.template words<3>(), *heads = a.template words<4>(), *keys = a.template words<5>();
    with_own_tile<Shape>(a.job.first, a.job.end, [&](auto it, int complete) {
        using Items = decltype(it);
        const board b(a.job.board);
        using Count = either<runs, Runs, either<same<Heads, nothing>, void, bool>>;
        thread_scan<Count, Value, Op, Init, Items> s{a.job, it, {op}, init, {value, it}};
        s.template start_runs<Heads>(heads);
        const auto own = s.scan_warp();
        prefetch_later_tile<Shape::warps, Items>(a.job.first, a.job.end, [&](i64 i) {
            prefetch<Value>(value, i);
            pending<Keys, Items>::prefetch_first(keys, i);
        });
        const auto before = s.template scan_range<Shape::warps>(b, own, complete);
        if constexpr (runs)
            s.template store_runs<Shape::warps, Out, Keys>(out, keys, int(own.heads), before);
        else
            s.template store_totals<Out>(out, before.value);
    });
}

} // namespace par
