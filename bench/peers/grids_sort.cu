/* CUB's segmented sort, for grids_gpu.cu. */
#include <cub/device/device_segmented_sort.cuh>

template <class T>
cudaError_t sort_segments(void *scratch, size_t &bytes, const T *keys, T *sorted, size_t n, const int *offsets,
                          size_t segments) {
    return cub::DeviceSegmentedSort::SortKeys(scratch, bytes, keys, sorted, n, segments, offsets, offsets + 1);
}

template cudaError_t sort_segments(void *, size_t &, const float *, float *, size_t, const int *, size_t);
template cudaError_t sort_segments(void *, size_t &, const double *, double *, size_t, const int *, size_t);
template cudaError_t sort_segments(void *, size_t &, const uint8_t *, uint8_t *, size_t, const int *, size_t);
