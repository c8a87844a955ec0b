#pragma once

#include "leaves.cuh"

namespace par {

PAR_DEVICE_FN u64 address_in(const par_gpu_layout &l, i64 i) {
    return rows_layout<true, any_step, 0>(reinterpret_cast<const u64 *>(&l), i).address;
}

template <int bytes> PAR_DEVICE_FN void move_units(const par_gpu_move_job &job) {
    using unit = blob<bytes, bytes>;
    for (i64 u = i64(blockIdx.x) * PAR_MOVE_THREADS + threadIdx.x; u < job.units;
         u += i64(gridDim.x) * PAR_MOVE_THREADS) {
        i64 i = job.units_per_element == 1 ? u : u / job.units_per_element, part = u - i * job.units_per_element;
        global<unit>(address_in(job.to, i))[part] = global<const unit>(address_in(job.from, i))[part];
    }
}

// Copies between any two layouts.
template <int threads>
__global__ void __launch_bounds__(threads) move(const __grid_constant__ arguments<par_gpu_move_job> a) {
    switch (a.job.unit) {
    case 1: return move_units<1>(a.job);
    case 2: return move_units<2>(a.job);
    case 4: return move_units<4>(a.job);
    case 8: return move_units<8>(a.job);
    default: return move_units<16>(a.job);
    }
}

} // namespace par
