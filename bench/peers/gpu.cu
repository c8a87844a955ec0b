/* The CUDA backend beside Thrust, CUB and plain kernels: element-wise calls, reductions, scans and selections. */
#include "device.cuh"
#include "own.hpp"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/fill.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform.h>

namespace {

/* At the size that fills the GPU, each case is also held to 90% of the best kernel at hand. */
struct Targets {
    double thrust, best_kernel;
};

struct BelowHalf {
    __device__ bool operator()(float x) const { return x < 0.5f; }
};

__global__ void fill_kernel(float4 *out, size_t quads, float value) {
    if (thread_index() < quads) out[thread_index()] = {value, value, value, value};
}

__global__ void saxpy_kernel(float a, const float4 *x, const float4 *y, float4 *out, size_t quads) {
    if (thread_index() >= quads) return;
    float4 u = x[thread_index()], v = y[thread_index()];
    out[thread_index()] = {a * u.x + v.x, a * u.y + v.y, a * u.z + v.z, a * u.w + v.w};
}

float4 *quads(float *x) { return reinterpret_cast<float4 *>(x); }

void fill_case(size_t n, Targets targets) {
    float *out = array<Device, float>(1, n);
    Job job = fill_job<Device>(out, n);
    double ours = job.ours([&] { return ours_fill(out, n, 4, GPU); });
    report_ratio("", ours, "Thrust", job.peer([&] { thrust::fill(thrust::device, out, out + n, 4.0f); }),
                 targets.thrust);
    double plain = job.peer([&] { fill_kernel<<<blocks_for(n / 4), BLOCK>>>(quads(out), n / 4, 4), finish(); });
    report_ratio("", ours, "plain kernel", plain, targets.best_kernel);
}

void saxpy_case(size_t n, Targets targets) {
    float *x = uniform_floats<Device>(n), *y = array<Device, float>(1, n), *out = array<Device, float>(2, n);
    Job job = saxpy_job<Device>(x, y, out, n);
    double ours = job.ours([&] { return ours_saxpy(2, x, y, out, n, GPU); });
    report_ratio("", ours, "Thrust", job.peer([&] { thrust::transform(thrust::device, x, x + n, y, out, Saxpy{2}); }),
                 targets.thrust);
    double plain = job.peer(
        [&] { saxpy_kernel<<<blocks_for(n / 4), BLOCK>>>(2, quads(x), quads(y), quads(out), n / 4), finish(); });
    double cub = job.peer(
        [&] { check(cub::DeviceTransform::Transform(cuda::std::make_tuple(x, y), out, n, Saxpy{2})), finish(); });
    report_ratio("", ours, plain < cub ? "plain kernel" : "CUB", std::min(plain, cub), targets.best_kernel);

    Job in_place = saxpy_job<Device>(x, y, y, n);
    double thrust = in_place.peer([&] { thrust::transform(thrust::device, x, x + n, y, y, Saxpy{2}); });
    report_ratio("in_place", time_saxpy<Device>(n, GPU), "Thrust", thrust, targets.thrust);
}

void sum_case(size_t n, Targets targets) {
    double ours = time_sum<Device>(n, GPU);
    float *x = step_floats<Device>(n), *sum = mapped<float>();
    Job job = sum_job(n, sum);
    report_ratio("", ours, "Thrust", job.peer([&] { *sum = thrust::reduce(thrust::device, x, x + n); }),
                 targets.thrust);
    double cub = time_cub(job, [&](void *scratch, size_t &bytes) {
        return cub::DeviceReduce::Sum(scratch, bytes, x, sum, static_cast<int>(n));
    });
    report_ratio("", ours, "CUB", cub, targets.best_kernel);
}

void min_element_case(size_t n, Targets targets) {
    float *x = uniform_floats<Device>(n), *least = mapped<float>();
    size_t index = 0, *cub_index = mapped<size_t>();
    Job job = min_element_job<Device>(x, n, &index);
    double ours = job.ours([&] { return ours_min_element(x, n, &index, GPU); });
    report_ratio("", ours, "Thrust", job.peer([&] { index = thrust::min_element(thrust::device, x, x + n) - x; }),
                 targets.thrust);
    double cub = time_cub(min_element_job<Device>(x, n, cub_index), [&](void *scratch, size_t &bytes) {
        return cub::DeviceReduce::ArgMin(scratch, bytes, x, least, cub_index, n);
    });
    report_ratio("", ours, "CUB", cub, targets.best_kernel);
}

void scan_case(size_t n, Targets targets) {
    double ours = time_scan<Device>(n, GPU);
    float *x = step_floats<Device>(n), *out = array<Device, float>(1, n);
    Job job = scan_job<Device>(out, n);
    report_ratio("", ours, "Thrust", job.peer([&] { thrust::inclusive_scan(thrust::device, x, x + n, out); }),
                 targets.thrust);
    double cub = time_cub(job, [&](void *scratch, size_t &bytes) {
        return cub::DeviceScan::InclusiveSum(scratch, bytes, x, out, static_cast<int>(n));
    });
    report_ratio("", ours, "CUB", cub, targets.best_kernel);
}

void copy_if_case(size_t n, Targets targets) {
    double ours = time_copy_if<Device>(n, GPU);
    float *x = uniform_floats<Device>(n), *out = array<Device, float>(1, n);
    size_t *count = mapped<size_t>();
    Job job = copy_if_job<Device>(x, out, n, count);
    double thrust = job.peer([&] { *count = thrust::copy_if(thrust::device, x, x + n, out, BelowHalf()) - out; });
    report_ratio("", ours, "Thrust", thrust, targets.thrust);
    double cub = time_cub(job, [&](void *scratch, size_t &bytes) {
        return cub::DeviceSelect::If(scratch, bytes, x, out, count, n, BelowHalf());
    });
    report_ratio("", ours, "CUB", cub, targets.best_kernel);
}

void user_plus_case(size_t n) {
    double built_in_sum = time_sum<Device>(n, GPU), built_in_scan = time_scan<Device>(n, GPU);
    float *x = step_floats<Device>(n), *out = array<Device, float>(1, n), sum = 0;
    report_ratio("sum", sum_job(n, &sum).ours([&] { return ours_sum_by_function(x, n, &sum, GPU); }), "par_plus",
                 built_in_sum, 0.9);
    report_ratio("scan", scan_job<Device>(out, n).ours([&] { return ours_scan_by_function(x, out, n, GPU); }),
                 "par_plus", built_in_scan, 0.9);
}

void histogram_case(size_t n, bool constant) {
    uint8_t *x = array<Device, uint8_t>(0, n);
    uint32_t *counts = array<Device, uint32_t>(1, 256);
    Device::each(
        n, AT(i) { x[i] = constant ? 42 : static_cast<uint8_t>(scramble(i)); });
    uint64_t checksum = Device::sum(
        n, AT(i) { return scramble(x[i]); });
    Job job{[=] {
                Device::each(
                    256, AT(bin) { counts[bin] = 7; });
            },
            [=] {
                return Device::sum(
                           256, AT(bin) { return counts[bin] * scramble(bin); }) == checksum;
            }};
    double ours = job.ours([&] { return ours_histogram(x, n, counts, GPU); });
    double cub = time_cub(job, [&](void *scratch, size_t &bytes) {
        return cub::DeviceHistogram::HistogramEven(scratch, bytes, x, counts, 257, 0, 256, static_cast<int>(n));
    });
    report_ratio("", ours, "CUB", cub, 0.9);
}

void stencil_case(size_t n) {
    double ours = time_blur<Device>(n, GPU);
    float *in = level_floats<Device>(n), *out = array<Device, float>(1, n);
    Job copy = writing<Device>(
        out, n, AT(i) { return in[i]; });
    double peer =
        copy.peer([&] { check(cudaMemcpyAsync(out, in, n * sizeof *in, cudaMemcpyDeviceToDevice)), finish(); });
    report_ratio("", ours, "device copy", peer, 0.7);
}

Case sized(const char *name, int log2_size, void (*run)(size_t, Targets), Targets targets) {
    return {name, log2_size, [=](size_t n) { run(n, targets); }};
}

std::vector<Case> streaming_cases() {
    return {
        sized("fill", 28, fill_case, {0.98, 0.9}),
        sized("fill", 20, fill_case, {0.98, NO_TARGET}),
        sized("saxpy", 28, saxpy_case, {0.98, 0.9}),
        sized("saxpy", 20, saxpy_case, {0.98, NO_TARGET}),
        sized("sum", 28, sum_case, {1.0, 0.9}),
        sized("sum", 20, sum_case, {1.8, NO_TARGET}),
        sized("min_element", 28, min_element_case, {1.35, 0.9}),
        sized("min_element", 20, min_element_case, {1.8, NO_TARGET}),
        sized("scan", 28, scan_case, {1.0, NO_TARGET}),
        sized("scan", 20, scan_case, {1.25, NO_TARGET}),
        sized("copy_if", 28, copy_if_case, {1.05, NO_TARGET}),
        sized("copy_if", 20, copy_if_case, {1.5, NO_TARGET}),
        {"user_plus", 28, user_plus_case},
        {"histogram/uniform", 28, [](size_t n) { histogram_case(n, false); }},
        {"histogram/constant", 28, [](size_t n) { histogram_case(n, true); }},
        {"nested_maps", 28, [](size_t n) { nested_maps_case<Device>(n, GPU, 0.95); }},
        {"stencil", 28, stencil_case},
        {"rect", 28, [](size_t n) { window_case<Device>(n, GPU); }},
        tenfold_case("saxpy", 25, time_saxpy<Device>, GPU, 12),
        tenfold_case("sum", 25, time_sum<Device>, GPU, 12),
        tenfold_case("scan", 25, time_scan<Device>, GPU, 12),
        tenfold_case("copy_if", 25, time_copy_if<Device>, GPU, 12),
    };
}

} // namespace

int main(int argc, char **argv) {
    Suite suite{describe_gpu, gpu_is_usable, 0.02, {}};
    for (const std::vector<Case> &part : {streaming_cases(), sort_cases(), memory_cases(), host_cases()})
        suite.cases.insert(suite.cases.end(), part.begin(), part.end());
    return run_suite(argc, argv, suite);
}
