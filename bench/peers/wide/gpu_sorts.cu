/* The GPU's peers that sort and merge. Like ours, a sort must end in the array that it began in. */
#include "gpu_peers.cuh"

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <thrust/merge.h>
#include <thrust/set_operations.h>

namespace wide {

template <class T> struct Buffers : cub::DoubleBuffer<T> {
    size_t n;

    Buffers(T *home, size_t n, int which = 0)
        : cub::DoubleBuffer<T>(home, reinterpret_cast<T *>(scratch() + SCRATCH_BYTES) + which * n), n(n) {}
    ~Buffers() {
        if (this->selector) cudaMemcpyAsync(this->d_buffers[0], this->d_buffers[1], n * sizeof(T), cudaMemcpyDefault);
    }
};

// clang-format off
#define RADIX_SORT PEER("CUB", Buffers keys(out, n); RUN_CUB(DeviceRadixSort::SortKeys, keys, n))
#define OF_TWO_RUNS(name) THRUST(*count = thrust::name(on, x, x + n / 2, y, y + n / 2, out) - out)

void add_gpu_sorts() {
    PEERS(sort_bytes, RADIX_SORT)
    PEERS(sort_words, RADIX_SORT)
    PEERS(sort_doubles, RADIX_SORT)
    PEERS(sort_short_records, CUB(DeviceMergeSort::SortKeys, out, n, by_short_key{}))
    PEERS(sort_records, CUB(DeviceMergeSort::SortKeys, out, n, by_key{}))
    PEERS(sort_on_key, CUB(DeviceMergeSort::SortKeys, out, n, by_key{}))
    PEERS(sort_by_key, PEER("CUB", Buffers keys(out, n), values(out2, n, 1); RUN_CUB(DeviceRadixSort::SortPairs, keys, values, n)))
    PEERS(top_k, CUB(DeviceRadixSort::SortKeys, x, out, n))
    PEERS(sort_segments, PEER("CUB", Buffers keys(out, n); RUN_CUB(DeviceSegmentedSort::StableSortKeys, keys, n, m, index, index + 1)))
    PEERS(merge, OF_TWO_RUNS(merge))
    PEERS(intersect, OF_TWO_RUNS(set_intersection))
    PEERS(unite, OF_TWO_RUNS(set_union))
}
// clang-format on

} // namespace wide
