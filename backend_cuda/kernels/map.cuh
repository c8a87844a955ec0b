#pragma once

#include "call.cuh"

namespace par {

template <int size> using dense_map = vector_shape<PAR_MAP_THREADS, PAR_MAP_BYTES, size>;
template <int size> using striped_map = striped_shape<PAR_MAP_THREADS, PAR_STRIPED_MAP_BYTES, size>;

template <class Out, class Value, class Out2, class Value2, class Items>
PAR_DEVICE_FN void map_items(const u64 *w, Items it) {
    const u64 *w2 = w + Out::words + Value::words;
    values<Value, Items> value(w + Out::words, it);
    values<Value2, Items> value2(w2 + Out2::words, it);
    Out::put(w, it, value.item);
    Out2::put(w2, it, value2.item);
}

template <class Shape, class Out, class Value, class Out2, class Value2>
__global__ void __launch_bounds__(Shape::threads)
    map(const __grid_constant__ arguments<par_gpu_map_job, Out, Value, Out2, Value2> a) {
    using whole = typename Shape::thread_items;
    const auto &job = a.job;
    const i64 first = job.origin + blockIdx.x * job.tile, end = lesser(first + job.tile, job.end);
    if (whole::size > 1 && first >= job.first && end - first == Shape::tile) {
        map_items<Out, Value, Out2, Value2>(a.words(),
                                            whole{first + (warp_id() * Shape::per_warp + lane_id() * whole::vector)});
    } else {
#pragma unroll 1
        for (i64 i = greater(first, job.first) + threadIdx.x; i < end; i += Shape::threads)
            map_items<Out, Value, Out2, Value2>(a.words(), single{i});
    }
}

} // namespace par
