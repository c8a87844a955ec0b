#pragma once

#include "leaves.cuh"

namespace par {

PAR_DEVICE_FN u64 address_in(const par_gpu_layout &l, i64 i) {
    return l.width ? rows_layout(l, i).address : l.base + u64(i) * l.step;
}

// Copies between any two layouts, in units of `bytes`.
template <int bytes>
__global__ void __launch_bounds__(PAR_MOVE_THREADS) move(const __grid_constant__ arguments<par_gpu_move_job> a) {
    using unit = blob<bytes, bytes>;
    const auto &job = a.job;
    for (i64 u = i64(blockIdx.x) * PAR_MOVE_THREADS + threadIdx.x; u < job.units;
         u += i64(gridDim.x) * PAR_MOVE_THREADS) {
        i64 i = job.units_per_element == 1 ? u : u / job.units_per_element, part = u - i * job.units_per_element;
        global<unit>(address_in(job.to, i))[part] = global<const unit>(address_in(job.from, i))[part];
    }
}

} // namespace par
