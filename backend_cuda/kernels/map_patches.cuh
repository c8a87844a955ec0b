// A map in which each thread has a patch of the grid, and each block a box of patches.
#pragma once

#include "window.cuh"

namespace par {

// The corner of a thread's patch. The host arranges the block's threads to suit the grid's extents.
template <class Patch> PAR_DEVICE_FN point corner_of_patch(const par_gpu_grid_job &job, u32 thread) {
    const int across = job.shift[0], down = job.shift[1];
    const point tile = corner_of_tile(job, blockIdx.x, Patch::vector << across, Patch::groups << down,
                                      PAR_GRID_THREADS >> (across + down));
    const u32 x = thread & ((1 << across) - 1), y = thread >> across & ((1 << down) - 1);
    return {tile.x + x * Patch::vector, tile.y + y * Patch::groups, tile.z + (thread >> (across + down))};
}

// A patch that also knows the tables that nothing writes to.
template <int vector, int groups> struct patch_with_tables : patch<vector, groups> { const void *const *sealed; };

// A table that is only read. If it is `sealed`, it is that one of the kernel's further parameters, counting from 1.
//
// If it is just as long as the range, each item probably reads near its own index. A function's loads often come one
// after the other, so elements further on are sent to the L2 cache meanwhile. The words are the address, the size in
// bytes (0 for no prefetch), and an element's size.
template <int sealed> struct read_table {
    using type = void *;
    static constexpr int words = 3;

    PAR_GET {
        PAR_EACH_ITEM(k, Items) out[k] = const_cast<void *>(sealed ? it.sealed[sealed - 1] : global<const void>(w[0]));
        const u64 ahead = it.first * w[2] + PAR_TABLE_PREFETCH_BYTES, row = it.row * w[2];
        if (ahead + Items::groups * row >= w[1]) return;
        u64 address = w[0] + ahead;
#pragma unroll
        for (int g = 0; g < Items::groups; g++, address = kept(address + row)) prefetch_address(address);
    }
};

// A patch that the grid or the range cuts short is shared out among its warp, an element to a lane.
template <class Patch, class Stores>
PAR_DEVICE_FN void map_ragged(const par_gpu_grid_job &job, const u64 *w, const void *const *sealed, u32 lanes) {
    using Single = patch_with_tables<1, 1>;
    static_assert(Patch::size <= warp_size);
    for (; lanes; lanes &= lanes - 1) {
        const point corner = corner_of_patch<Patch>(job, warp_id() * warp_size + __ffs(int(lanes)) - 1);
        const point own = {corner.x + lane_id() % Patch::vector, corner.y + lane_id() / Patch::vector, corner.z};
        const Single it{{own, job.row, job.plane}, sealed};
        if (lane_id() < Patch::size && is_within(job, it)) pending<Stores, Single>(w, it).put(w, it);
    }
}

template <class Patch> PAR_DEVICE_FN bool may_touch(const par_gpu_grid_job &job, const Patch &it) {
    return it.corner.x + Patch::vector > 0 && it.corner.x < job.high[0] && it.corner.y < job.high[1] &&
           it.corner.z < job.high[2] && it.first < job.end && it.index(Patch::size - 1) >= job.first;
}

// Only a kernel's own parameter can promise that no store changes a table. The compiler can then start the loads of all
// a thread's items before the first item stores to another table.
template <int vector, int groups, class Stores, class... Sealed>
__global__ void __launch_bounds__(PAR_GRID_THREADS)
    map_patches(const __grid_constant__ arguments<par_gpu_grid_job, Stores> a, const Sealed *__restrict__... tables) {
    using Patch = patch_with_tables<vector, groups>;
    await_earlier_kernel();
    const auto &job = a.job;
    const void *const sealed[] = {tables..., nullptr};
    const Patch it{{corner_of_patch<Patch>(job, threadIdx.x), job.row, job.plane}, sealed};
    const bool whole = job.whole & is_within(job, it);
    u32 ragged = 0;
    if (Patch::size > 1 && !__all_sync(all_lanes, whole))
        ragged = __ballot_sync(all_lanes, !whole && may_touch(job, it));
    if (whole) pending<Stores, Patch>(a.words(), it).put(a.words(), it);
    map_ragged<Patch, Stores>(job, a.words(), sealed, ragged);
}

} // namespace par
