// A map in which each thread has a patch of the grid, and each block a box of patches.
#pragma once

#include "window.cuh"

namespace par {

// The host arranges the block's threads to suit the grid's extents.
PAR_DEVICE_FN point corner_of_patch(const par_gpu_grid_job &job) {
    const int across = job.shift[0], down = job.shift[1], deep = PAR_GRID_THREADS_SHIFT - across - down;
    const point tile = corner_of_tile(job, blockIdx.x, {job.patch[0] << across, job.patch[1] << down, 1 << deep});
    const u32 x = threadIdx.x & ((1 << across) - 1), y = threadIdx.x >> across & ((1 << down) - 1);
    return {tile.x + x * job.patch[0], tile.y + y * job.patch[1], tile.z + (threadIdx.x >> (across + down))};
}

// A patch that the grid or the range cuts short goes one element at a time.
template <int vector, int groups, class Stores>
__global__ void __launch_bounds__(PAR_GRID_THREADS)
    map_patches(const __grid_constant__ arguments<par_gpu_grid_job, Stores> a) {
    using Whole = patch<vector, groups>;
    using Single = patch<1, 1>;
    const auto &job = a.job;
    const point corner = corner_of_patch(job);
    if (const Whole it(corner, job.row, job.plane); Whole::size > 1 && job.whole && is_within(job, it)) {
        pending<Stores, Whole>(a.words(), it).put(a.words(), it);
        return;
    }
#pragma unroll 1
    for (int dy = 0; dy < job.patch[1] && corner.y + dy < job.high[1]; dy++) {
#pragma unroll 1
        for (int dx = 0; dx < job.patch[0] && corner.x + dx < job.high[0]; dx++) {
            const Single it({corner.x + dx, corner.y + dy, corner.z}, job.row, job.plane);
            if (is_within(job, it)) pending<Stores, Single>(a.words(), it).put(a.words(), it);
        }
    }
}

} // namespace par
