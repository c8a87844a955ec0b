/* Many types and algorithms on the GPU, each beside the best of CUB with its scratch, Thrust with a caching allocator,
 * and a plain kernel. */
#include "cases.hpp"
#include "gpu_peers.cuh"

#include <cub/cub.cuh>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/mismatch.h>
#include <thrust/random.h>
#include <thrust/reverse.h>
#include <thrust/shuffle.h>
#include <thrust/transform.h>
#include <thrust/unique.h>

namespace wide {

/* A function of two arguments, or of a point, on the rows of two columns. */
template <class F> struct OfColumns {
    template <class Row> __device__ auto operator()(Row row) const -> double {
        return F{}(thrust::get<0>(row), thrust::get<1>(row));
    }
};

struct IsLow {
    __device__ bool operator()(thrust::tuple<float, float> row) const {
        return is_low{}({thrust::get<0>(row), thrust::get<1>(row)});
    }
};

struct Times {
    int factor;
    __host__ __device__ int operator()(int i) const { return i * factor; }
};

struct Over {
    int divisor;
    __host__ __device__ int operator()(int i) const { return i / divisor; }
};

/* An element's index where it is -1 or, given y, differs from that. Elsewhere it is n. */
struct IndexIfFound {
    const int32_t *x, *y;
    int n;
    __host__ __device__ int operator()(int i) const { return (y ? x[i] != y[i] : x[i] == -1) ? i : n; }
};

template <class F> auto numbers(F f) { return thrust::make_transform_iterator(thrust::make_counting_iterator(0), f); }

constexpr int TILE = 32;

/* Each block takes a square through shared memory. */
__global__ void transpose_tiles(const float *in, int width, int height, float *out) {
    __shared__ float tile[TILE][TILE + 1];
    const int left = blockIdx.x * TILE, top = blockIdx.y * TILE, k = threadIdx.x;
    for (int r = threadIdx.y; r < TILE; r += blockDim.y)
        if (left + k < width && top + r < height) tile[r][k] = in[(top + r) * width + left + k];
    __syncthreads();
    for (int c = threadIdx.y; c < TILE; c += blockDim.y)
        if (left + c < width && top + k < height) out[(left + c) * height + top + k] = tile[k][c];
}

/* Each block sums into shared memory first. */
__global__ void sum_in_blocks(const uint32_t *slot, const float *x, int n, int m, float *out) {
    extern __shared__ float sums[];
    for (int k = threadIdx.x; k < m; k += blockDim.x) sums[k] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(sums + slot[i], x[i]);
    __syncthreads();
    for (int k = threadIdx.x; k < m; k += blockDim.x) atomicAdd(out + k, sums[k]);
}

// clang-format off
#define MAPS(f) THRUST(thrust::transform(on, x, x + n, out, f{})), KERNEL(LAUNCH(n, out[i] = f{}(x[i])))
#define MAPS_TWO(...) THRUST(thrust::transform(on, x, x + n, y, out, [=] __device__(Call::In a, Call::In b) -> Call::Out { return __VA_ARGS__; }))
#define PLUS thrust::plus<Call::Out>()
#define SUMS CUB(DeviceReduce::Reduce, x, out, n, PLUS, Call::Out{})
#define REDUCES_TWO(f) CUB(DeviceReduce::TransformReduce, thrust::make_zip_iterator(x, y), out, n, PLUS, OfColumns<f>{}, 0.0)
#define FINDS(y) CUB(DeviceReduce::Reduce, numbers(IndexIfFound{x, y, n}), out, n, thrust::minimum<int>(), n)
#define CLEAR check(cudaMemsetAsync(out, 0, m * sizeof *out))

void add_maps() {
    PEERS(saxpy, MAPS_TWO(saxpy{}(a, b, 2)))
    PEERS(lighten, MAPS(lighter))
    PEERS(mix, MAPS_TWO(mixed{}(a, b, m)))
    PEERS(luma, MAPS(luma))
    PEERS(shear, MAPS(sheared))
    PEERS(from_fields, KERNEL(LAUNCH(n, out[i] = x[i].x * x[i].w)))
    PEERS(into_field, KERNEL(LAUNCH(n, out[i].w = out[i].x * out[i].y)))
    PEERS(distance, MAPS_TWO(distance{}(a, b)))
    PEERS(step, MAPS(stepped))
    PEERS(look_up, KERNEL(LAUNCH(n, out[i] = x[reinterpret_cast<const uint8_t *>(index)[i]])))
}

void add_reductions() {
    PEERS(sum_bytes, SUMS)
    PEERS(sum_shorts, SUMS)
    PEERS(sum_doubles, SUMS)
    PEERS(sum_as_doubles, SUMS)
    PEERS(sum_gaps, REDUCES_TWO(squared_gap))
    PEERS(dot, REDUCES_TWO(thrust::multiplies<double>))
    PEERS(largest, CUB(DeviceReduce::Reduce, x, out, n, larger{}, 0.0F))
    PEERS(summarise, CUB(DeviceReduce::TransformReduce, x, out, n, joined{}, summary_of{}, summary{0, 99, -99}))
    PEERS(count_small, CUB(DeviceReduce::TransformReduce, x, out, n, PLUS, is_small{}, size_t{0}))
    PEERS(least_record, THRUST(*out = thrust::min_element(on, x, x + n, by_key{}) - x))
    PEERS(histogram, CUB(DeviceHistogram::HistogramEven, x, out, m + 1, 0.0F, 1.0F, n), KERNEL(CLEAR; LAUNCH(n, if (x[i] >= 0 && x[i] < 1) atomicAdd(out + int(x[i] * m), 1))))
    PEERS(find, THRUST(*out = thrust::find(on, x, x + n, -1) - x), FINDS(nullptr))
    PEERS(mismatch, THRUST(*out = thrust::mismatch(on, x, x + n, y).first - x), FINDS(y))
    PEERS(lower_bound, THRUST(thrust::lower_bound(on, x, x + n, index, index + n, out)))
}

void add_scans_and_selections() {
    PEERS(scan, CUB(DeviceScan::InclusiveSum, x, out, n))
    PEERS(scan_doubles, CUB(DeviceScan::InclusiveSum, x, out, n))
    PEERS(scan_larger, CUB(DeviceScan::InclusiveScan, x, out, larger_int{}, n))
    PEERS(scan_composed, CUB(DeviceScan::InclusiveScan, x, out, composed{}, n))
    PEERS(scan_by_key, CUB(DeviceScan::InclusiveSumByKey, index, x, out, n))
    PEERS(reduce_by_key, CUB(DeviceReduce::ReduceByKey, index, out2, x, out, count, PLUS, n))
    PEERS(keep_small, CUB(DeviceSelect::If, x, out, count, n, is_small{}))
    PEERS(keep_records, CUB(DeviceSelect::If, x, out, count, n, has_odd_key{}))
    PEERS(remove_odd, CUB(DeviceSelect::If, out, count, n, cuda::std::not_fn(is_odd{})))
    PEERS(unique, THRUST(*count = thrust::unique(on, out, out + n) - out))
}

void add_permutations() {
    PEERS(reverse, THRUST(thrust::reverse(on, out, out + n)))
    PEERS(rotate, THRUST(auto *old = reinterpret_cast<uint32_t *>(scratch()); thrust::copy(on, out, out + n, old); thrust::copy(on, old, old + n / 5, thrust::copy(on, old + n / 5, old + n, out))))
    PEERS(shuffle, THRUST(thrust::shuffle(on, out, out + n, thrust::default_random_engine())))
    PEERS(gather, KERNEL(LAUNCH(n, out[i] = x[index[i]])))
    PEERS(gather_records, KERNEL(LAUNCH(n, out[i] = x[index[i]])))
    PEERS(scatter, KERNEL(LAUNCH(n, out[index[i]] = x[i])))
    PEERS(scatter_records, KERNEL(LAUNCH(n, out[index[i]] = x[i])))
}

void add_segments_and_grids() {
    PEERS(sum_segments, CUB(DeviceSegmentedReduce::Sum, x, out, m, index, index + 1), KERNEL(LAUNCH(m, float s = 0; for (uint32_t k = index[i]; k < index[i + 1]; k++) s += x[k]; out[i] = s)))
    PEERS(row_sums, CUB(DeviceSegmentedReduce::Sum, x, out, m, numbers(Times{n / m}), numbers(Times{n / m}) + 1))
    PEERS(column_sums, KERNEL(CLEAR; LAUNCH((n / m + 63) / 64 * m, float s = 0; for (int k = int(i) / m * 64 * m + int(i) % m, r = 0; r < 64 && k < n; r++, k += m) s += x[k]; atomicAdd(out + int(i) % m, s))))
    PEERS(row_scans, CUB(DeviceScan::InclusiveSumByKey, numbers(Over{n / m}), x, out, n))
    PEERS(transpose, KERNEL(transpose_tiles<<<dim3((m + TILE - 1) / TILE, (n / m + TILE - 1) / TILE), dim3(TILE, 8)>>>(x, m, n / m, out)))
    PEERS(cross_sums, KERNEL(LAUNCH(n, const int k = int(i), c = k % m; out[k] = x[k < m ? k : k - m] + x[k - (c > 0)] + x[k] + x[k + (c < m - 1)] + x[k + m < n ? k + m : k])))
}

void add_columns() {
    PEERS(turn_columns, KERNEL(LAUNCH(n, const point p = turned{}({x[i], y[i]}); out[i] = p.x, out2[i] = p.y)))
    PEERS(keep_columns, CUB(DeviceSelect::If, thrust::make_zip_iterator(x, y), thrust::make_zip_iterator(out, out2), count, n, IsLow{}))
    PEERS(sum_groups, KERNEL(CLEAR; if (m <= 4096) sum_in_blocks<<<1024, BLOCK, m * sizeof(float)>>>(index, x, n, m, out); else LAUNCH(n, atomicAdd(out + index[i], x[i]))))
}
// clang-format on

struct OnGpu : Device {
    static constexpr par_backend backend = GPU;

    static void *cell() { return mapped<summary>(); }
    static void copy(void *to, const void *from, size_t bytes) {
        check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault)), finish();
    }
    static void spoil(void *to, size_t bytes) { check(cudaMemset(to, 0x5A, bytes)), finish(); }
    static void finish() { ::finish(); }
};

} // namespace wide

int main(int argc, char **argv) {
    using namespace wide;
    for (auto add : {add_maps, add_reductions, add_scans_and_selections, add_permutations, add_gpu_sorts,
                     add_segments_and_grids, add_columns})
        add();
    return run_suite(argc, argv, {describe_gpu, gpu_is_usable, 0.004, cases<OnGpu>()});
}
