#pragma once

#include "call.cuh"

namespace par {

template <int size> using histogram_shape = vector_shape<PAR_HISTOGRAM_THREADS, PAR_HISTOGRAM_BYTES, size>;

// A block counts in shared memory, with a copy of each counter for every lane if there is room. Each lane then has a
// bank of its own, and equal elements are as quick as different ones. One more bin takes what is dropped.
template <class Shape, int copies, class Bin>
__global__ void __launch_bounds__(Shape::threads, PAR_HISTOGRAM_BLOCKS)
    histogram(const __grid_constant__ arguments<par_gpu_histogram_job, Bin> a) {
    using Items = typename Shape::thread_items;
    __shared__ u32 counters[copies ? PAR_HISTOGRAM_COUNTERS + copies : 1];
    const auto &job = a.job;
    const u32 bins = u32(job.bins);
    for (u32 c = threadIdx.x; c < bins * copies; c += Shape::threads) counters[c] = 0;
    __syncthreads();

    const auto count = [&](u32 bin) {
        if constexpr (copies > 0)
            atomicAdd(&counters[lesser(bin, bins) * copies + threadIdx.x % copies], 1u);
        else if (bin < bins)
            atomicAdd(&job.counts[bin], 1ull);
    };
    for (i64 first = job.first + i64(blockIdx.x) * Shape::tile; first < job.end;
         first += i64(gridDim.x) * Shape::tile) {
        if (job.end - first >= Shape::tile) {
            values<Bin, Items> bin(a.words(), Items{Shape::of_tile(first, job.end).first});
            PAR_EACH_ITEM(k, Items) count(bin[k]);
        } else {
#pragma unroll 1
            for (i64 i = first + threadIdx.x; i < job.end; i += Shape::threads) count(value_at<Bin>(a.words(), i));
        }
    }

    if constexpr (copies > 0) {
        __syncthreads();
        for (u32 bin = threadIdx.x; bin < bins; bin += Shape::threads) {
            u64 total = 0;
            for (u32 c = 0; c < copies; c++) total += counters[bin * copies + (bin + c) % copies];
            if (total) atomicAdd(&job.counts[bin], total);
        }
    }
}

} // namespace par
