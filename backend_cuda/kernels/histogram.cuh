#pragma once

#include "call.cuh"

namespace par {

template <int size> using histogram_shape = vector_shape<PAR_HISTOGRAM_THREADS, PAR_HISTOGRAM_BYTES, size>;

// A block counts in shared memory, with a copy of each counter for every lane if there is room. Each lane then has a
// bank of its own, and equal elements are as quick as different ones.
template <class Shape, bool in_shared, class Bin>
__global__ void __launch_bounds__(Shape::threads)
    histogram(const __grid_constant__ arguments<par_gpu_histogram_job, Bin> a) {
    using Items = typename Shape::thread_items;
    __shared__ u32 counters[in_shared ? PAR_HISTOGRAM_COUNTERS : 1];
    const auto &job = a.job;
    for (u32 c = threadIdx.x; c < job.bins * job.copies; c += Shape::threads) counters[c] = 0;
    __syncthreads();

    u32 *const own = counters + (in_shared ? threadIdx.x & (job.copies - 1) : 0);
    const auto count = [&](u32 bin) {
        if (bin >= job.bins) return;
        if constexpr (in_shared)
            atomicAdd(&own[bin * job.copies], 1u);
        else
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

    __syncthreads();
    for (u32 bin = threadIdx.x; in_shared && bin < job.bins; bin += Shape::threads) {
        u64 total = 0;
        for (u32 c = 0; c < job.copies; c++) total += counters[bin * job.copies + ((bin + c) & (job.copies - 1))];
        if (total) atomicAdd(&job.counts[bin], total);
    }
}

} // namespace par
