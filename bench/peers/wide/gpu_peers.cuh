/* How a GPU peer is written: statements on x, y, index, out, out2, n, m and *count. */
#ifndef BENCH_WIDE_GPU_PEERS_CUH
#define BENCH_WIDE_GPU_PEERS_CUH

#include "../device.cuh"
#include "row.hpp"

#include <map>
#include <thrust/execution_policy.h>

namespace wide {

/* Keeps what Thrust gives back, for its next call. */
struct CachingAllocator {
    using value_type = char;
    std::multimap<size_t, char *> idle;

    char *allocate(size_t bytes) {
        char *memory;
        if (auto block = idle.extract(bytes)) return block.mapped();
        return check(cudaMalloc(&memory, bytes)), memory;
    }
    void deallocate(char *memory, size_t bytes) { idle.emplace(bytes, memory); }
};

inline CachingAllocator cached;

/* Enough for any of CUB's calls here, and then for the second buffers of a sort. */
constexpr size_t SCRATCH_BYTES = size_t{1} << 30;
inline char *scratch() { return static_cast<char *>(Device::buffer(Device::CUB_SCRATCH, 2 * SCRATCH_BYTES)); }

void add_gpu_sorts();

} // namespace wide

// clang-format off
#define PEER(name, ...)                                                                                                \
    {name, [](Arrays<Call::In, Call::Out> a) {                                                                         \
        [[maybe_unused]] const auto x = a.x, y = a.y;                                                                  \
        [[maybe_unused]] const auto index = a.index;                                                                   \
        [[maybe_unused]] const auto out = a.out, out2 = a.out2;                                                        \
        [[maybe_unused]] const int n = static_cast<int>(a.n), m = static_cast<int>(a.m);                               \
        [[maybe_unused]] size_t *count = a.count, bytes = SCRATCH_BYTES;                                               \
        [[maybe_unused]] const auto on = thrust::cuda::par_nosync(cached);                                             \
        __VA_ARGS__;                                                                                                   \
    }}
#define RUN_CUB(call, ...) check(cub::call(scratch(), bytes, __VA_ARGS__))
#define CUB(...) PEER("CUB", RUN_CUB(__VA_ARGS__))
#define THRUST(...) PEER("Thrust", __VA_ARGS__)
#define LAUNCH(threads, ...) each_kernel<<<blocks_for(threads), BLOCK>>>(threads, [=] __device__(size_t i) { __VA_ARGS__; })
#define KERNEL(...) PEER("kernel", __VA_ARGS__)
// clang-format on

#endif
