// How a tile learns the total of all tiles before it, within one kernel, grouped the same way on every run.
//
// Tiles form teams of 32. Each posts its own total, and scans those of its team along a fixed tree. A team's last tile
// posts the team's total, and then the running total after the team. Teams are joined strictly from left to right, so
// it makes no difference at which running total a tile picks up.
//
// Block b has tile b. Blocks start in order, so a block only ever waits for one that is running.
#pragma once

#include "leaves.cuh"
#include "warp.cuh"

namespace par {

// One launch's use of a board. Its postings carry tags that no recent launch has used, so the board needs no clearing.
// The tags come from a count on the board itself, which lets a CUDA graph repeat a launch with the same parameters.
struct board {
    par_gpu_board *memory;
    u32 launch;

    // A tile does this first, so that the count arrives along with its elements. Only warp 0 has a use for it.
    PAR_DEVICE_FN explicit board(par_gpu_board *memory)
        : memory(memory), launch(warp_id() ? 0 : *global<volatile u32>(reinterpret_cast<u64>(&memory->launches))) {}

    // The tags of a tile's or team's own total, and of a running total. Neither is ever 0.
    PAR_DEVICE_FN u32 own_tag() const { return 4 * launch + 1; }
    PAR_DEVICE_FN u32 running_tag() const { return 4 * launch + 2; }

    // For warp 0 of the last tile, once it has looked back: by then every other tile has read the count.
    PAR_DEVICE_FN void end_launch() const {
        if (lane_id() == 0) memory->launches = launch + 1;
        if ((launch + 1) % PAR_LAUNCHES_PER_WIPE == 0) wipe_old_words();
    }

    // Tags come round again after 2^30 launches, so no word may stay that long. Other tiles may still be posting.
    PAR_DEVICE_FN void wipe_old_words() const {
#pragma unroll 1
        for (int k = lane_id(); k < PAR_BOARD_WORDS; k += warp_size) {
            const u64 word = memory->words[k];
            if (word && u32(word >> 32) - own_tag() > 1) atomicCAS(&memory->words[k], word, 0ull);
        }
    }
};

// A place on the board for one T. Every word has a tag beside 32 bits of the value, so reading it needs no fence.
template <class T> struct notice {
    static constexpr int size = halfwords_in<T>;
    volatile u64 *words;

    PAR_DEVICE_FN notice(par_gpu_board *memory, u64 place)
        : words(global<volatile u64>(reinterpret_cast<u64>(memory->words) + place * size * sizeof(u64))) {}
    PAR_DEVICE_FN notice(const board &b, u64 place) : notice(b.memory, place) {}

    PAR_DEVICE_FN void post(const T &value, u32 tag) const {
        const auto p = pieces<T>::of(value);
#pragma unroll(pieces <T>::unrolled)
        for (int k = 0; k < size; k++) words[k] = u64(tag) << 32 | p.piece[k];
    }

    // Returns the tag, or 0 if the words are not all of one posting.
    PAR_DEVICE_FN u32 read(T &value) const {
        pieces<T> p;
        u32 tag = 0;
#pragma unroll(pieces <T>::unrolled)
        for (int k = 0; k < size; k++) {
            const u64 word = words[k];
            p.piece[k] = u32(word);
            tag = k == 0 || tag == u32(word >> 32) ? u32(word >> 32) : 0;
        }
        value = p.joined();
        return tag;
    }
};

// A tile's look back, by one whole warp. Lane l watches tile l of the team, and the team that is l + 1 back.
template <class T, int items> struct lookout {
    const board b;
    const u32 tile = blockIdx.x, team = tile / warp_size;
    const int rank = int(tile % warp_size), lane = lane_id();
    const bool posts = tile + 1 < gridDim.x, closes_team = posts && rank == warp_size - 1;
    u32 earlier_tag = 0;

    // The teams' notices follow the tiles'.
    PAR_DEVICE_FN notice<T> of_team(u32 which) const {
        return {b, (gridDim.x + u64(warp_size - 1)) / warp_size * warp_size + which};
    }

    // Polling a word slows its writer, so it pays to wait once the GPU is full.
    PAR_DEVICE_FN void pause(int nanoseconds) const {
        if (tile >= PAR_EAGER_TILES) __nanosleep(nanoseconds * items);
    }

    PAR_DEVICE_FN void look_at_teams(T &earlier) {
        if (earlier_tag != b.running_tag() && u32(lane) < team) earlier_tag = of_team(team - 1 - lane).read(earlier);
    }

    // Gives each lane below `rank` the total of its tile.
    PAR_DEVICE_FN void wait_for_mates(T &mate, T &earlier) {
        pause(PAR_FIRST_PAUSE_NS);
        for (bool seen = lane >= rank;; pause(PAR_PAUSE_NS)) {
            if (!seen) seen = notice<T>(b, tile - rank + lane).read(mate) == b.own_tag();
            look_at_teams(earlier);
            if (__all_sync(all_lanes, seen)) return;
        }
    }

    // Returns the lane that watches the nearest team with a running total, once all nearer ones have their own.
    PAR_DEVICE_FN int wait_for_teams(T &earlier) {
        for (;; pause(PAR_PAUSE_NS), look_at_teams(earlier)) {
            const int from = __ffs(int(__ballot_sync(all_lanes, earlier_tag != b.own_tag()))) - 1;
            if (__any_sync(all_lanes, lane == from && earlier_tag == b.running_tag())) return from;
        }
    }

    // Takes the tile's total in every lane, and gives every lane the total of the tiles before. Tile 0 gets nothing,
    // and the last tile's own total is never used.
    template <class Join> PAR_DEVICE_FN T total_before(const T &total, const Join &join) {
        if (posts && lane == 0) notice<T>(b, tile).post(total, b.own_tag());
        T mate = total, earlier = T();
        wait_for_mates(mate, earlier);
        mate = warp_scan(mate, lane < rank + closes_team, join);
        if (closes_team && lane == rank) of_team(team).post(mate, team ? b.own_tag() : b.running_tag());
        const T in_team = from_lane(mate, rank - 1);
        if (team == 0) return in_team;

        int from = wait_for_teams(earlier);
        T before = from_lane(earlier, from);
#pragma unroll 1
        while (from--) before = join(before, from_lane(earlier, from));
        if (closes_team && lane == rank) of_team(team).post(join(before, mate), b.running_tag());
        return rank ? join(before, in_team) : before;
    }
};

// Keeps the memory busy while this tile waits for those before it: calls prefetch(i) for an element of a later tile.
template <int warps, class Items, class Prefetch>
PAR_DEVICE_FN void prefetch_later_tile(i64 first, i64 end, const Prefetch &prefetch) {
    const i64 tile = i64(blockIdx.x) + PAR_PREFETCH_ITEMS / greater(Items::size, 20);
    const i64 i = first + (tile * warps * warp_size + threadIdx.x) * Items::size;
    if (Items::size > 1 && i < end) prefetch(i);
}

// Completes the loads that the block made before its last barrier, so that a later tile may overwrite what they read.
// That tile needs no fence of its own, because the places of its stores depend on what it has seen posted.
PAR_DEVICE_FN void release_loads() {
#ifdef __CUDA_ARCH__
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
#endif
}

// Every thread calls this, with its warp's total in lane 31, and gets the total of all before its warp. Of the warps,
// `complete` have a total. In tile 0, a total that is in `carry` comes first; without one, warp 0 there gets nothing.
template <int warps, int items = 16, class T, class Join>
PAR_DEVICE_FN T total_before_warp(const board &b, const T &total, int complete, const maybe<T> &carry, bool fence,
                                  const Join &join) {
    __shared__ T of_warps[warps];
    const int lane = lane_id();
    if (lane == warp_size - 1) of_warps[warp_id()] = total;
    __syncthreads();
    if (warp_id() == 0) {
        const bool first = blockIdx.x == 0;
        T own = lane < warps ? of_warps[lane] : T();
        if (first && carry.present && lane == 0 && complete) own = join(carry.value, own);
        own = warp_scan<warps>(own, lane < complete, join);
        if (fence) release_loads();
        T before = lookout<T, items>{b}.total_before(from_lane(own, warps - 1), join);
        if (blockIdx.x == gridDim.x - 1) b.end_launch();
        if (first && carry.present) before = carry.value;
        const T in_tile = from_below(own, 1);
        if (lane < warps && lane <= complete)
            of_warps[lane] = lane == 0 ? before : first ? in_tile : join(before, in_tile);
    }
    __syncthreads();
    return of_warps[warp_id()];
}

} // namespace par
