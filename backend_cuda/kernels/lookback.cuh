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

// A place for one T. Every word has a tag beside 32 bits of the value, so it needs no fence and the board no clearing.
template <class T> struct notice {
    static constexpr int size = halfwords_in<T>;
    volatile u64 *words;

    PAR_DEVICE_FN notice(par_gpu_board board, u64 place)
        : words(global<volatile u64>(reinterpret_cast<u64>(board.words + place * size))) {}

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

// One whole warp calls this, with the tile's total in every lane, and every lane gets the total of the tiles before.
// Tile 0 gets nothing, and the last tile's own total is never used.
template <int items, class T, class Join>
PAR_DEVICE_FN T look_back(par_gpu_board board, const T &total, const Join &join) {
    const u32 tile = blockIdx.x, team = tile / warp_size, own = u32(board.epoch), running = own + 1;
    const u64 teams = (gridDim.x + u64(warp_size - 1)) / warp_size * warp_size; // their notices follow the tiles'
    const int rank = int(tile % warp_size), lane = lane_id();
    const bool posts = tile + 1 < gridDim.x, closes = posts && rank == warp_size - 1;
    if (posts && lane == 0) notice<T>(board, tile).post(total, own);

    // Lane l watches the team's tile l, and the team l + 1 back.
    T mate = total, earlier = T();
    u32 earlier_tag = 0;
    const auto look_at_teams = [&] {
        if (earlier_tag != running && u32(lane) < team)
            earlier_tag = notice<T>(board, teams + team - 1 - lane).read(earlier);
    };
    // Polling a word slows its writer, so it pays to wait first, once the GPU is full.
    const bool patient = tile >= PAR_EAGER_TILES;
    if (patient) __nanosleep(PAR_FIRST_PAUSE_NS * items);
    for (bool seen = lane >= rank;;) {
        if (!seen) seen = notice<T>(board, tile - rank + lane).read(mate) == own;
        look_at_teams();
        if (__all_sync(all_lanes, seen)) break;
        if (patient) __nanosleep(PAR_PAUSE_NS * items);
    }
    mate = warp_scan(mate, lane < rank + closes, join);
    if (closes && lane == rank) notice<T>(board, teams + team).post(mate, team ? own : running);
    const T in_team = from_lane(mate, rank - 1);
    if (team == 0) return in_team;

    int from; // the nearest team with a running total, once all nearer ones have their own
    for (;;) {
        from = __ffs(int(__ballot_sync(all_lanes, earlier_tag != own))) - 1;
        if (__any_sync(all_lanes, lane == from && earlier_tag == running)) break;
        if (patient) __nanosleep(PAR_PAUSE_NS * items);
        look_at_teams();
    }
    T before = from_lane(earlier, from);
#pragma unroll 1
    while (from--) before = join(before, from_lane(earlier, from));
    if (closes && lane == rank) notice<T>(board, teams + team).post(join(before, mate), running);
    return rank ? join(before, in_team) : before;
}

// Keeps the memory busy while this tile waits for those before it: a later tile's elements start on their way.
template <class E, int warps, class Items>
PAR_DEVICE_FN void prefetch_later_tile(const u64 *w, Items, i64 first, i64 end) {
    const i64 i =
        first + ((i64(blockIdx.x) + PAR_PREFETCH_ITEMS / greater(Items::size, 20)) * warps * warp_size + threadIdx.x) *
                    Items::size;
    if (Items::size > 1 && i < end) prefetch(static_cast<const E *>(nullptr), w, i);
}

// Every thread calls this, with its warp's total in lane 31, and gets the total of all before its warp. Of the warps,
// `complete` have a total. In tile 0, `carry` comes first unless it is null; without it, warp 0 there gets nothing.
template <int warps, int items = 16, class T, class Join>
PAR_DEVICE_FN T total_before_warp(par_gpu_board board, const T &total, int complete, const T *carry, bool fence,
                                  const Join &join) {
    __shared__ T of_warps[warps];
    const int lane = lane_id();
    if (lane == warp_size - 1) of_warps[warp_id()] = total;
    __syncthreads();
    if (warp_id() == 0) {
        const bool first = blockIdx.x == 0;
        T own = lane < warps ? of_warps[lane] : T();
        if (first && carry && lane == 0 && complete) own = join(*carry, own);
        own = warp_scan<warps>(own, lane < complete, join);
        if (fence) __threadfence();
        T before = look_back<items>(board, from_lane(own, warps - 1), join);
        if (fence) __threadfence();
        if (first && carry) before = *carry;
        const T in_tile = from_below(own, 1);
        if (lane < warps && lane <= complete)
            of_warps[lane] = lane == 0 ? before : first ? in_tile : join(before, in_tile);
    }
    __syncthreads();
    return of_warps[warp_id()];
}

} // namespace par
