// Sorting one range of bytes: the first kernel counts them, and the second writes them anew. A block has a thread for
// each value.
#pragma once

#include "lines.h"
#include "warp.cuh"

namespace par {

using byte_vector = blob<16, 16>;

// Calls whole(vector, its place) for this thread's share of the aligned vectors, and single(place) for its share of the
// bytes before and after them.
template <int unrolled, class Whole, class Single>
PAR_DEVICE_FN void each_byte(const par_gpu_bytes_job &job, const Whole &whole, const Single &single) {
    constexpr int size = sizeof(byte_vector);
    const u64 keys = reinterpret_cast<u64>(job.keys);
    const i64 thread = i64(blockIdx.x) * blockDim.x + threadIdx.x, threads = i64(gridDim.x) * blockDim.x;
    const i64 first = lesser<i64>(-keys % size, job.count), end = job.count - (job.count - first) % size;
#pragma unroll(unrolled)
    for (i64 i = first + thread * size; i < end; i += threads * size) whole(*global<byte_vector>(keys + i), i);
    if (thread < first) single(thread);
    if (end + thread < job.count) single(end + thread);
}

// Each lane has its own copy of the block's counts, so that no two meet in a bank.
template <int values>
__global__ void __launch_bounds__(values) count_bytes(const __grid_constant__ arguments<par_gpu_bytes_job> a) {
    __shared__ u32 counts[values][warp_size];
    for (int row = warp_id(); row < values; row += values / warp_size) counts[row][lane_id()] = 0;
    __syncthreads();
    const auto count = [&](u8 key) { atomicAdd(&counts[key][lane_id()], 1u); };
    each_byte<4>(
        a.job,
        [&](const byte_vector keys, i64) {
#pragma unroll
            for (int k = 0; k < int(sizeof keys); k++) count(u8(keys.words[k / 8] >> k % 8 * 8));
        },
        [&](i64 i) { count(a.job.keys[i]); });
    __syncthreads();

    u64 total = 0;
    for (int copy = 0; copy < warp_size; copy++) total += counts[threadIdx.x][(threadIdx.x + copy) % warp_size];
    if (total) atomicAdd(&a.job.counts[threadIdx.x ^ a.job.flip], total);
}

template <int values>
__global__ void __launch_bounds__(values) write_bytes(const __grid_constant__ arguments<par_gpu_bytes_job> a) {
    __shared__ i64 ends[values], of_warps[values / warp_size];
    i64 end = warp_scan(i64(a.job.counts[threadIdx.x]), true, [](i64 x, i64 y) { return x + y; });
    if (lane_id() == warp_size - 1) of_warps[warp_id()] = end;
    __syncthreads();
    for (int warp = 0; warp < warp_id(); warp++) end += of_warps[warp];
    ends[threadIdx.x] = end;
    __syncthreads();

    const auto rank_at = [&](i64 i) {
        int rank = 0;
#pragma unroll
        for (int step = values / 2; step; step /= 2)
            if (ends[rank + step - 1] <= i) rank += step;
        return rank;
    };
    const auto write = [&](i64 i) { a.job.keys[i] = u8(rank_at(i) ^ a.job.flip); };
    each_byte<1>(
        a.job,
        [&](byte_vector &keys, i64 i) {
            const int rank = rank_at(i);
            const u64 word = u64(rank ^ a.job.flip) * 0x0101010101010101;
            if (ends[rank] >= i + i64(sizeof keys)) {
                keys = {{word, word}};
                return;
            }
#pragma unroll 1
            for (int k = 0; k < int(sizeof keys); k++) write(i + k);
        },
        write);
}

} // namespace par
