/* The passes around a radix sort that let it skip digits. */
#include "backend_cuda/kernels/warp.cuh"
#include "backend_cuda/radix_orders.cuh"

namespace par {
namespace {

constexpr int threads = PAR_RADIX_SAMPLES, at_once = 4; /* keys of a thread */

/* Calls take(i, load(i)) for each i below `count`, with several loads under way. */
template <class Load, class Take> PAR_DEVICE_FN void each_key(i64 count, const Load &load, const Take &take) {
    for (i64 first = i64(blockIdx.x) * threads * at_once + threadIdx.x; first < count;
         first += i64(gridDim.x) * threads * at_once) {
        decltype(load(0)) key[at_once];
#pragma unroll
        for (int k = 0; k < at_once; k++) key[k] = load(lesser(first + k * threads, count - 1));
#pragma unroll
        for (int k = 0; k < at_once; k++)
            if (first + k * threads < count) take(first + k * threads, key[k]);
    }
}

PAR_DEVICE_FN par_key_span span_of_lanes(par_key_span span) {
    for (int distance = 1; distance < warp_size; distance *= 2)
        span = par_join_spans(span, from_lane(span, lane_id() ^ distance));
    return span;
}

template <class Order>
__global__ void __launch_bounds__(threads)
    survey_keys(const typename Order::Bits *keys, i64 count, Order order, par_key_survey survey) {
    using Bits = typename Order::Bits;
    constexpr int warps = threads / warp_size;
    __shared__ par_key_span of_warps[warps];
    Bits least = order.rank(keys[0]), most = least, any = least, every = least;
    each_key(
        count, [&](i64 i) { return keys[i * survey.stride]; },
        [&](i64 i, Bits key) {
            const Bits rank = order.rank(key);
            least = lesser(least, rank), most = greater(most, rank), any |= rank, every &= rank;
            if (sizeof key == sizeof(u64) && survey.low_words) survey.low_words[i] = u32(rank);
        });
    par_key_span span = span_of_lanes({least, most, any, every});
    if (lane_id() == 0) of_warps[warp_id()] = span;
    __syncthreads();
    span = span_of_lanes(of_warps[lane_id() % warps]);
    if (threadIdx.x == 0) survey.spans[blockIdx.x] = span;
}

__global__ void __launch_bounds__(threads)
    widen_keys(uint64_t *keys, const uint32_t *low_words, i64 count, IntegerOrder<uint64_t> order) {
    each_key(
        count, [&](i64 i) { return low_words[i]; },
        [&](i64 i, u32 low) { keys[i] = order.key_of(low - u32(order.least)); });
}

} // namespace
} // namespace par

using namespace par;

cudaError_t par_load_surveys(const par_radix_task *task) {
    cudaFuncAttributes unused;
    const cudaError_t error = cudaFuncGetAttributes(&unused, widen_keys);
    if (error != cudaSuccess) return error;
    return with_order(*task, [&](auto order) { return cudaFuncGetAttributes(&unused, survey_keys<decltype(order)>); });
}

cudaError_t par_survey_keys(const par_radix_task *task, const par_key_survey *survey) {
    (void)cudaGetLastError();
    return with_order(*task, [&](auto order) {
        const auto *keys = static_cast<const typename decltype(order)::Bits *>(task->keys[0]);
        survey_keys<<<survey->blocks, threads, 0, task->stream>>>(keys, task->count / survey->stride, order, *survey);
        return cudaGetLastError();
    });
}

cudaError_t par_widen_keys(const par_radix_task *task, const uint32_t *low_words) {
    const unsigned blocks = unsigned((task->count - 1) / (threads * at_once) + 1);
    widen_keys<<<blocks, threads, 0, task->stream>>>(static_cast<uint64_t *>(task->keys[0]), low_words, task->count,
                                                     IntegerOrder<uint64_t>(*task));
    return cudaGetLastError();
}
