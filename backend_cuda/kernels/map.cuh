#pragma once

#include "stores.cuh"

namespace par {

template <int size> using dense_map = vector_shape<PAR_MAP_THREADS, PAR_MAP_BYTES, size>;
template <int size> using rows_map = vector_shape<PAR_MAP_THREADS, PAR_ROWS_MAP_BYTES, size>;
template <int size> using segment_map = vector_shape<PAR_MAP_THREADS, PAR_SEGMENT_MAP_BYTES, size>;
template <int size> using striped_map = striped_shape<PAR_MAP_THREADS, PAR_STRIPED_MAP_BYTES, size>;

// Each block maps one tile. A tile that the range cuts short goes one element at a time.
template <class Shape, class Stores>
__global__ void __launch_bounds__(Shape::threads) map(const __grid_constant__ arguments<par_gpu_map_job, Stores> a) {
    using Whole = typename Shape::thread_items;
    await_earlier_kernel();
    const auto &job = a.job;
    const i64 first = job.origin + blockIdx.x * job.tile, end = lesser(first + job.tile, job.end);
    if (Whole::size > 1 && first >= job.first && end - first == Shape::tile) {
        const Whole it{first + (warp_id() * Shape::per_warp + lane_id() * Whole::vector)};
        pending<Stores, Whole>(a.words(), it).put(a.words(), it);
    } else {
#pragma unroll 1
        for (i64 i = greater(first, job.first) + threadIdx.x; i < end; i += Shape::threads)
            pending<Stores, single>(a.words(), {i}).put(a.words(), {i});
    }
}

} // namespace par
