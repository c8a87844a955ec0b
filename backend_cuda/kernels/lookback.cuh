// How a tile learns the total of all tiles before it, within one kernel, grouped the same way on every run.
//
// Tiles form teams of 32. Each posts its own total, and scans those of its team along a fixed tree. A team's last tile
// posts the team's total, and then the running total after the team. Teams are joined strictly from left to right, so
// it makes no difference at which running total a tile picks up.
//
// Block b has tile b. Blocks start in order, so a block only ever waits for one that is running.
#pragma once

#include "warp.cuh"

namespace par {

// Every word carries the epoch beside 32 bits of the value, so it needs no fence and the board no clearing.
template <class T> struct board {
    static constexpr int size = halfwords_in<T>;
    par_gpu_board b;

    static PAR_DEVICE_FN u64 of_tile(u32 tile) { return tile / warp_size * u64(warp_size + 2) + tile % warp_size; }
    static PAR_DEVICE_FN u64 of_team(u32 team) { return team * u64(warp_size + 2) + warp_size; }
    static PAR_DEVICE_FN u64 after_team(u32 team) { return of_team(team) + 1; }

    PAR_DEVICE_FN volatile u64 *words(u64 place) const {
        return global<volatile u64>(reinterpret_cast<u64>(b.words + place * size));
    }

    PAR_DEVICE_FN void post(u64 place, const T &value) const {
        const auto p = pieces<T>::of(value);
#pragma unroll
        for (int k = 0; k < size; k++) words(place)[k] = b.epoch << 32 | p.piece[k];
    }

    PAR_DEVICE_FN bool read(u64 place, T &value) const {
        pieces<T> p;
        bool posted = true;
#pragma unroll
        for (int k = 0; k < size; k++) {
            u64 word = words(place)[k];
            p.piece[k] = u32(word);
            posted &= u32(word >> 32) == u32(b.epoch);
        }
        value = p.joined();
        return posted;
    }
};

// What a warp has seen of the teams before its own: lane l looks l + 1 teams back.
template <class T> struct teams_seen {
    T value = T();
    bool running = false, posted = false;

    PAR_DEVICE_FN void look(const board<T> &board, u32 team) {
        if (running || u32(lane_id()) >= team) return;
        T total;
        running = board.read(board.after_team(team - 1 - lane_id()), value);
        posted = board.read(board.of_team(team - 1 - lane_id()), total);
        if (!running) value = total;
    }

    // The lane of the nearest running total, if every nearer team has posted; else -1.
    PAR_DEVICE_FN int start() const {
        int nearest = __ffs(int(__ballot_sync(all_lanes, running))) - 1;
        int missing = __ffs(int(__ballot_sync(all_lanes, !posted && !running))) - 1;
        return missing >= 0 && missing < nearest ? -1 : nearest;
    }
};

// One whole warp calls this, with the tile's total in every lane, and every lane gets the total of the tiles before.
// Tile 0 gets nothing, and the last tile's own total is never used.
template <class T, class Join> PAR_DEVICE_FN T look_back(par_gpu_board shared_board, const T &total, const Join &join) {
    const board<T> board{shared_board};
    const u32 tile = blockIdx.x, team = tile / warp_size;
    const int rank = int(tile % warp_size), lane = lane_id();
    const bool posts = tile + 1 < gridDim.x, closes = posts && rank == warp_size - 1;
    if (posts && lane == 0) board.post(board.of_tile(tile), total);

    T mate = total;
    teams_seen<T> teams;
    for (bool seen = lane >= rank;;) {
        if (!seen) seen = board.read(board.of_tile(tile - rank + lane), mate);
        teams.look(board, team);
        if (__all_sync(all_lanes, seen)) break;
    }
    mate = warp_scan(mate, lane < rank + closes, join);
    if (closes && lane == rank) board.post(team ? board.of_team(team) : board.after_team(team), mate);
    const T in_team = from_lane(mate, rank - 1);
    if (team == 0) return in_team;

    int from;
    while ((from = teams.start()) < 0) teams.look(board, team);
    T before = from_lane(teams.value, from);
#pragma unroll 1
    while (from--) before = join(before, from_lane(teams.value, from));
    if (closes && lane == rank) board.post(board.after_team(team), join(before, mate));
    return rank ? join(before, in_team) : before;
}

// Every thread calls this, with its warp's total in lane 31, and gets the total of all before its warp. Of the warps,
// `complete` have a total. In tile 0, `carry` comes first unless it is null; without it, warp 0 there gets nothing.
template <int warps, class T, class Join>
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
        T before = look_back(board, from_lane(own, warps - 1), join);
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
