// Joining values into slots. Threads that want the same cell take turns, so a block gives the slots that are wanted
// most a copy for each lane, in shared memory. With few slots, that is all of them. Otherwise a sample of the elements
// elects the hot ones, and each other slot has one cell in shared memory or, if they are too many, only its total.
#pragma once

#include "scatter_cells.cuh"

namespace par {

enum scatter_method { copied, hot_or_shared, hot_or_total };

template <int size, int blocks_> struct scatter_shape : vector_shape<PAR_SCATTER_THREADS, PAR_SCATTER_BYTES, size> {
    static constexpr int blocks = blocks_;
};

template <class Column, class Items> struct column_values {
    const Column &column;
    typename Column::T item[Items::size];

    PAR_DEVICE_FN column_values(const Column &c, Items it) : column(c) { c.load(it, item); }
};

// Joins and clears the copies of one slot. Neighbouring threads start at different ones, and so in different banks.
template <int copies, class Column>
PAR_DEVICE_FN maybe<typename Column::T> take_copies(const Column &column, u32 entry) {
    maybe<typename Column::T> total = {zero<typename Column::T>(), false};
#pragma unroll(unrolling <typename Column::T, 4>)
    for (u32 c = 0; c < copies; c++) {
        const u32 cell = entry * copies + (entry + c) % copies;
        total.take(column.read(cell), column);
        column.clear(cell);
    }
    return total;
}

// A slot can be hot in one entry alone, by a hash that differs between blocks and terms, so that two hot slots seldom
// keep each other out.
template <class Slot> struct hot_slots {
    static constexpr Slot none = Slot(~Slot(0));
    Slot *tag;
    u32 count, multiplier;

    PAR_DEVICE_FN u32 hash(Slot slot) const { return (u32(slot) ^ u32(u64(slot) >> 32)) * multiplier; }
    PAR_DEVICE_FN u32 entry_of(Slot slot) const { return __umulhi(hash(slot), count); }

    // Each entry goes to the slot with the most votes, of those that `voter(v)` gives.
    template <class Voter> PAR_DEVICE_FN void elect(u32 term, const Voter &voter) {
        constexpr int threads = PAR_SCATTER_THREADS, each = PAR_SCATTER_VOTES / threads;
        __shared__ u32 votes[PAR_SCATTER_VOTES], most[PAR_SCATTER_MOST_HOT];
        const u32 mixed = (term * gridDim.x + blockIdx.x + 1) * 0x9e3779b9u;
        multiplier = (mixed ^ mixed >> 15) * 0x85ebca6bu | 1;
        const auto votes_for = [&](Slot slot) { return &votes[__umulhi(hash(slot), PAR_SCATTER_VOTES)]; };
        Slot slot[each];
        for (int k = 0; k < each; k++) slot[k] = voter(k * threads + threadIdx.x), votes[k * threads + threadIdx.x] = 0;
        if (threadIdx.x < count) most[threadIdx.x] = 0, tag[threadIdx.x] = none;
        __syncthreads();
        for (Slot s : slot)
            if (s != none) atomicAdd(votes_for(s), 1u);
        __syncthreads();
        // A voter's number breaks ties, so that one alone writes the tag.
        const auto rank = [&](int k) { return *votes_for(slot[k]) * PAR_SCATTER_VOTES + k * threads + threadIdx.x; };
        for (int k = 0; k < each; k++)
            if (slot[k] != none) atomicMax(&most[entry_of(slot[k])], rank(k));
        __syncthreads();
        for (int k = 0; k < each; k++)
            if (slot[k] != none && most[entry_of(slot[k])] == rank(k)) tag[entry_of(slot[k])] = slot[k];
        __syncthreads();
    }
};

// Sorted slots come in runs, which change too often for an election. If many lanes' vectors continue a run, its first
// item takes all their values, and the others' slots become `none`.
template <int vector, class Slot, class... Values>
PAR_DEVICE_FN void join_runs(int first, Slot *slot, Values &...values) {
    constexpr Slot none = hot_slots<Slot>::none;
    Slot own = slot[first];
#pragma unroll
    for (int k = 1; k < vector; k++)
        if (slot[first + k] != slot[first]) own = none;
    const bool follows = (from_below(own, 1) == own) & (own != none) & (lane_id() > 0);
    const u32 followers = __ballot_sync(all_lanes, follows);
    if (__popc(followers) < PAR_SCATTER_RUN_LANES) return;

    const int above = __ffs(~(followers >> lane_id() >> 1)) - 1;
    const auto join = [&](auto &v) {
        auto total = v.item[first];
#pragma unroll
        for (int k = 1; k < vector; k++)
            if (own != none) total = v.column(total, v.item[first + k]);
#pragma unroll 1
        for (int distance = 1; distance < warp_size; distance *= 2) {
            const auto other = from_above(total, distance);
            if (distance <= above) total = v.column(total, other);
        }
        v.item[first] = total;
    };
    (join(values), ...);
#pragma unroll
    for (int k = 0; k < vector; k++)
        if (own != none && (k || follows)) slot[first + k] = none;
}

// One block's work. The cells are the copies of each entry in turn, and then with hot_or_shared one for each slot. With
// `copied`, each slot is an entry, and one more takes what is dropped.
template <class Shape, scatter_method method, int copies, class Slots> struct scatterer {
    using Slot = either<sizeof(typename Slots::type) == 8, u64, u32>;
    static constexpr Slot none = hot_slots<Slot>::none;

    const par_gpu_scatter_job &job;
    const u64 *const w;
    hot_slots<Slot> hot;
    const Slot slots = Slot(job.slots);
    const u32 copied_cells = (method == copied ? u32(slots) + 1 : hot.count) * copies, copy = threadIdx.x % copies;
    bool dropped = false;

    template <class... Values> PAR_DEVICE_FN void join_item(Slot slot, int k, const Values &...values) const {
        if constexpr (method == copied) {
            (values.column.join(u32(lesser(slot, slots)) * copies + copy, values.item[k]), ...);
        } else if (slot != none) {
            const u32 entry = hot.entry_of(slot);
            const bool is_hot = hot.tag[entry] == slot;
            if constexpr (method == hot_or_shared)
                (values.column.join(is_hot ? entry * copies + copy : copied_cells + u32(slot), values.item[k]), ...);
            else if (is_hot)
                (values.column.join(entry * copies + copy, values.item[k]), ...);
            else
                (values.column.join_total(slot, values.item[k]), ...);
        }
    }

    template <class Items, class... Values> PAR_DEVICE_FN void join_items(Items it, Values... loaded) {
        values<Slots, Items> given(w, it);
        Slot slot[Items::size];
        PAR_EACH_ITEM(k, Items) {
            dropped |= given[k] >= slots;
            slot[k] = method == copied || given[k] < slots ? given[k] : none;
        }
        PAR_EACH_ITEM(k, Items) {
            if constexpr (method != copied && !same<Items, single>)
                if (k % Items::vector == 0) join_runs<Items::vector>(k, slot, loaded...);
            join_item(slot[k], k, loaded...);
        }
    }

    template <class... Columns> PAR_DEVICE_FN void join_tile(i64 first, const Columns &...columns) {
        using Whole = typename Shape::thread_items;
        if (job.end - first >= Shape::tile) {
            const Whole it{Shape::of_tile(first, job.end).first};
            join_items(it, column_values<Columns, Whole>(columns, it)...);
            return;
        }
#pragma unroll 1
        for (i64 i = first + threadIdx.x; i < job.end; i += Shape::threads)
            join_items(single{i}, column_values<Columns, single>(columns, single{i})...);
    }

    PAR_DEVICE_FN void elect(u32 term, i64 first) {
        hot.elect(term, [&](u32 v) {
            const Slot slot = first + v < job.end ? value_at<Slots>(w, first + v) : none;
            return slot < slots ? slot : none;
        });
    }

    // Moves this thread's entry to where its slot's other values go.
    template <class Column> PAR_DEVICE_FN void retire(const Column &column) const {
        const auto total = take_copies<copies>(column, threadIdx.x);
        if (!total.present) return;
        if constexpr (method == hot_or_shared)
            column.join(copied_cells + u32(hot.tag[threadIdx.x]), total.value);
        else if constexpr (method == hot_or_total)
            column.join_total(hot.tag[threadIdx.x], total.value);
    }

    template <class... Columns> PAR_DEVICE_FN void run(const Columns &...columns) {
        const u32 cells = copied_cells + (method == hot_or_shared ? u32(slots) : 0);
        for (u32 c = threadIdx.x; c < cells; c += Shape::threads) (columns.clear(c), ...);
        __syncthreads();

        const i64 step = i64(gridDim.x) * Shape::tile;
        i64 first = job.first + i64(blockIdx.x) * Shape::tile;
        for (u32 term = 0; first < job.end; term++) {
            if constexpr (method != copied) elect(term, first);
#pragma unroll 1
            for (int t = 0; (method == copied || t < PAR_SCATTER_TERM) && first < job.end; t++, first += step)
                join_tile(first, columns...);
            __syncthreads();
            if (method != copied && threadIdx.x < hot.count) (retire(columns), ...);
        }

        if constexpr (method != hot_or_total) {
            __syncthreads();
            for (u32 slot = threadIdx.x; slot < slots; slot += Shape::threads)
                (columns.finish(job, slot,
                                method == copied ? take_copies<copies>(columns, slot)
                                                 : columns.read(copied_cells + slot)),
                 ...);
        }
    }
};

template <class Shape, scatter_method method, int copies, int cells, bool checks, class Slots, class... Columns>
__global__ void __launch_bounds__(Shape::threads, Shape::blocks)
    scatter(const __grid_constant__ arguments<par_gpu_scatter_job, Slots, Columns...> a) {
    __shared__ __align__(256) char memory[PAR_SCATTER_CELL_BYTES];
    using Scatterer = scatterer<Shape, method, copies, Slots>;
    __shared__ typename Scatterer::Slot tags[method == copied ? 1 : PAR_SCATTER_MOST_HOT];
    Scatterer block{a.job, a.words(), {tags, a.job.hot_slots, 0}};
    block.run(Columns(a.words(), memory, cells)...);
    if (checks && block.dropped) *a.job.flag = 1;
}

} // namespace par
