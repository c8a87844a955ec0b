// Passing values of any type between the lanes of a warp, and the last block's turn.
#pragma once

#include "base.cuh"

namespace par {

template <class T> constexpr int halfwords_in = (sizeof(T) + 3) / 4;

// A value as 32-bit pieces. Loops over them are unrolled only if it could live in registers.
template <class T> struct pieces {
    static constexpr bool bulky = sizeof(T) > 32 * (alignof(T) < 8 ? alignof(T) : 8);
    static constexpr int unrolled = bulky ? 1 : halfwords_in<T>;
    using bytes = blob<sizeof(T), (alignof(T) < 4 ? 1 : 4)>;
    u32 piece[halfwords_in<T>];

    static PAR_DEVICE_FN pieces of(const T &value) {
        pieces p;
        p.piece[halfwords_in<T> - 1] = 0;
        if constexpr (bulky)
            reinterpret_cast<bytes &>(p) = reinterpret_cast<const bytes &>(value);
        else
            memcpy(p.piece, &value, sizeof value);
        return p;
    }

    PAR_DEVICE_FN T joined() const {
        T value;
        if constexpr (bulky)
            reinterpret_cast<bytes &>(value) = reinterpret_cast<const bytes &>(*this);
        else
            memcpy(&value, piece, sizeof value);
        return value;
    }
};

// Every lane of the warp must call these. Lane numbers wrap around.
template <class T> PAR_DEVICE_FN T from_lane(const T &value, int lane) {
    auto p = pieces<T>::of(value);
#pragma unroll(pieces <T>::unrolled)
    for (u32 &piece : p.piece) piece = __shfl_sync(all_lanes, piece, lane);
    return p.joined();
}

template <class T> PAR_DEVICE_FN T from_below(const T &value, int distance) {
    return from_lane(value, lane_id() - distance);
}
template <class T> PAR_DEVICE_FN T from_above(const T &value, int distance) {
    return from_lane(value, lane_id() + distance);
}

// Lane l gets the join of lanes l - reach to l. Those must all reach back as far as it does.
template <int lanes = warp_size, class T, class Join>
PAR_DEVICE_FN T warp_scan_back(T value, int reach, const Join &join) {
#pragma unroll(unrolling <T, 5>)
    for (int distance = 1; distance < lanes; distance *= 2) {
        T left = from_below(value, distance);
        if (distance <= reach) value = join(left, value);
    }
    return value;
}

// Lane l gets the join of lanes 0 to l. A lane that is not `valid` joins nothing, nor may any after it.
template <int lanes = warp_size, class T, class Join>
PAR_DEVICE_FN T warp_scan(const T &value, bool valid, const Join &join) {
    return warp_scan_back<lanes>(value, valid ? lane_id() : 0, join);
}

// The first i in [low, high) at which `holds`, else high. So many neighbouring lanes search together, and so take fewer
// trips to memory. The whole warp must call it.
template <int lanes, class Test> PAR_DEVICE_FN i64 search_together(i64 low, i64 high, const Test &holds) {
    const int own = lane_id() % lanes;
    while (__any_sync(all_lanes, low < high)) {
        const i64 step = u64(high - low) / (lanes + 1) + 1, probe = low + (own + 1) * step - 1;
        const u32 votes = __ballot_sync(all_lanes, probe >= high || holds(probe)) >> (lane_id() - own) &
                          all_lanes >> (warp_size - lanes);
        low += (votes ? __ffs(votes) - 1 : lanes) * step;
        if (votes) high = lesser(high, low + step - 1);
    }
    return low;
}

PAR_DEVICE_FN u32 warp_sum(u32 value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    return __reduce_add_sync(all_lanes, value);
#else
    for (int distance = 1; distance < warp_size; distance *= 2) value += from_lane(value, lane_id() ^ distance);
    return value;
#endif
}

// Whether all other blocks have come here, with what their thread 0 wrote now visible. The whole block must call it.
PAR_DEVICE_FN bool is_last_block(par_gpu_counters *counters) {
    __shared__ bool last;
    if (threadIdx.x == 0) {
        __threadfence();
        last = atomicAdd(&counters->finished_blocks, 1u) == gridDim.x - 1;
        if (last) counters->finished_blocks = 0;
        __threadfence();
    }
    __syncthreads();
    return last;
}

} // namespace par
