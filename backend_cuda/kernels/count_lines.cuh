// Sorting lines of bytes by counting them. A block takes a line, and has a thread for each value.
#pragma once

#include "lines.h"
#include "warp.cuh"

namespace par {

template <int values>
__global__ void __launch_bounds__(values) count_lines(const __grid_constant__ arguments<par_gpu_count_job> a) {
    __shared__ int counts[values], of_warps[values / warp_size];
    const auto &job = a.job;
    u8 *const line = global<u8>(reinterpret_cast<u64>(job.keys) + u64(blockIdx.x) * job.length);

    counts[threadIdx.x] = 0;
    __syncthreads();
#pragma unroll 8
    for (int i = threadIdx.x; i < job.length; i += values) atomicAdd(&counts[line[i]], 1);
    __syncthreads();

    // Each thread finds where its value ends, among those of its warp.
    const int end = warp_scan(counts[threadIdx.x ^ job.flip], true, [](int left, int right) { return left + right; });
    if (lane_id() == warp_size - 1) of_warps[warp_id()] = end;
    __syncthreads();
    u8 *out = line;
    for (int warp = 0; warp < warp_id(); warp++) out += of_warps[warp];

    // The warp writes those values, and each lane searches the others for the one that belongs at its place.
    for (int first = 0; first < of_warps[warp_id()]; first += warp_size) {
        const int place = first + lane_id();
        int lane = 0;
#pragma unroll
        for (int step = warp_size / 2; step; step /= 2)
            if (from_lane(end, lane + step - 1) <= place) lane += step;
        if (place < of_warps[warp_id()]) out[place] = u8((warp_id() * warp_size + lane) ^ job.flip);
    }
}

} // namespace par
