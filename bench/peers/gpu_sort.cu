/* The CUDA backend beside Thrust and CUB: sorts, merges, and keyed and segmented calls. */
#include "device.cuh"
#include "own.hpp"

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <thrust/execution_policy.h>
#include <thrust/merge.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

namespace {

struct Before {
    __device__ bool operator()(uint32_t a, uint32_t b) const { return a < b; }
    __device__ bool operator()(const record &a, const record &b) const { return a.key < b.key; }
};

void sort_case(size_t n, Pattern pattern, double target) {
    uint32_t *keys = array<Device, uint32_t>(0, n), *spare = array<Device, uint32_t>(1, n);
    Job job = sort_job<Device>(keys, n, pattern);
    double ours = job.ours([&] { return ours_sort(keys, n, GPU); });
    report_ratio("", ours, "Thrust", job.peer([&] { thrust::sort(thrust::device, keys, keys + n); }), target);
    if (pattern != RANDOM) return;
    double cub = time_cub(job, [&](void *scratch, size_t &bytes) {
        cub::DoubleBuffer<uint32_t> both(keys, spare);
        cudaError_t error = cub::DeviceRadixSort::SortKeys(scratch, bytes, both, static_cast<int>(n));
        if (error || both.Current() == keys) return error;
        return cudaMemcpyAsync(keys, spare, n * sizeof *keys, cudaMemcpyDeviceToDevice);
    });
    report_ratio("", ours, "CUB", cub, NO_TARGET);
}

void comparator_case(size_t n, double target) {
    uint32_t *keys = array<Device, uint32_t>(0, n);
    Job job = sort_job<Device>(keys, n);
    double ours = job.ours([&] { return ours_sort_by_comparator(keys, n, GPU); });
    report_ratio("", ours, "Thrust", job.peer([&] { thrust::sort(thrust::device, keys, keys + n, Before()); }), target);
    double cub = time_cub(job, [&](void *scratch, size_t &bytes) {
        return cub::DeviceMergeSort::SortKeys(scratch, bytes, keys, static_cast<int>(n), Before());
    });
    report_ratio("", ours, "CUB", cub, NO_TARGET);
}

ANYWHERE record record_at(size_t i) {
    return {static_cast<uint32_t>(i), static_cast<uint32_t>(scramble(i)), level(i), uniform(i)};
}

/* Whole records in strictly rising order of key and id can only be the stable sort of the input. */
void records_case(size_t n) {
    record *r = array<Device, record>(0, n);
    Job job{[=] {
                Device::each(
                    n, AT(i) { r[i] = record_at(i); });
            },
            [=] {
                return always<Device>(
                    n, AT(i) {
                        record whole = record_at(r[i].id);
                        return r[i].id < n && r[i].key == whole.key && r[i].x == whole.x && r[i].y == whole.y &&
                               (i == 0 || r[i - 1].key < r[i].key ||
                                (r[i - 1].key == r[i].key && r[i - 1].id < r[i].id));
                    });
            },
            true};
    double ours = job.ours([&] { return ours_sort_records(r, n, GPU); });
    report_ratio("", ours, "Thrust", job.peer([&] { thrust::stable_sort(thrust::device, r, r + n, Before()); }), 2);
}

void merge_case(size_t n) {
    uint32_t *a = array<Device, uint32_t>(0, n), *b = a + n / 2, *out = array<Device, uint32_t>(1, n);
    Device::each(
        n, AT(i) { a[i] = key_at(i, n, RANDOM); });
    thrust::sort(thrust::device, a, b);
    thrust::sort(thrust::device, b, a + n);
    Job job{[=] {
                Device::each(
                    n, AT(i) { out[i] = 0; });
            },
            [=] { return ascends<Device>(out, n) && keys_checksum<Device>(out, n) == keys_checksum<Device>(a, n); }};
    double ours = job.ours([&] { return ours_merge(a, b, n / 2, out, GPU); });
    report_ratio("", ours, "Thrust", job.peer([&] { thrust::merge(thrust::device, a, b, b, a + n, out); }), 0.9);
}

/* A key is the index at which its run starts. One element in 16 starts a run, at random. */
ANYWHERE size_t run_start(size_t i) {
    while (i > 0 && scramble(i) % 16) i--;
    return i;
}

void reduce_by_key_case(size_t n) {
    float *values = step_floats<Device>(n), *sums = array<Device, float>(1, n);
    uint32_t *keys = array<Device, uint32_t>(2, n), *firsts = array<Device, uint32_t>(3, n);
    Device::each(
        n, AT(i) { keys[i] = static_cast<uint32_t>(run_start(i)); });
    size_t runs = Device::sum(
               n, AT(i) { return keys[i] == i; }),
           count = 0;
    Job job{[&] { count = 0, spoil<Device>(sums, n), check(cudaMemset(firsts, 0xFF, n * sizeof *firsts)), finish(); },
            [=, &count] {
                return count == runs && always<Device>(
                                            runs, AT(r) {
                                                size_t start = firsts[r], end = r + 1 < runs ? firsts[r + 1] : n;
                                                return start < end && end <= n && keys[start] == start &&
                                                       sums[r] == level(end) - level(start);
                                            });
            }};
    double ours = job.ours([&] { return ours_sum_by_key(keys, values, n, firsts, sums, &count, GPU); });
    double thrust = job.peer(
        [&] { count = thrust::reduce_by_key(thrust::device, keys, keys + n, values, firsts, sums).first - firsts; });
    report_ratio("", ours, "Thrust", thrust, 0.9);
}

} // namespace

std::vector<Case> sort_cases() {
    return {
        {"sort/random", 28, [](size_t n) { sort_case(n, RANDOM, 0.95); }},
        {"sort/random", 20, [](size_t n) { sort_case(n, RANDOM, 1.7); }},
        {"sort/sorted", 28, [](size_t n) { sort_case(n, SORTED, NO_TARGET); }},
        {"sort/reversed", 28, [](size_t n) { sort_case(n, REVERSED, NO_TARGET); }},
        {"sort/few_distinct", 28, [](size_t n) { sort_case(n, FEW_DISTINCT, NO_TARGET); }},
        {"sort/comparator", 28, [](size_t n) { comparator_case(n, 1.0); }},
        {"sort/comparator", 20, [](size_t n) { comparator_case(n, 1.5); }},
        {"sort_on", 26, records_case},
        {"merge", 26, merge_case},
        {"reduce_by_key", 26, reduce_by_key_case},
        {"nth_element", 26, [](size_t n) { nth_element_case<Device>(n, GPU); }},
        {"segments_of_16", 26, [](size_t n) { segments_case<Device>(n, 16, GPU); }},
        {"segments_of_1024", 26, [](size_t n) { segments_case<Device>(n, 1024, GPU); }},
        tenfold_case("sort", 25, time_sort<Device>, GPU, 15),
    };
}
