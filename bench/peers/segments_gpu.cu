/* Segments on the CUDA backend, beside CUB's segmented reduction and a device copy. */
#include "device.cuh"
#include "segments.hpp"

#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

using namespace segments;

namespace {

/* The time in which a copy would move as many bytes as the work must. */
void beside_copy(const Work &w, double target) {
    const size_t n = w.list.elements;
    const float *in = step_floats<Device>(n);
    float *out = array<Device, float>(3, n);
    Job job = judged_by<Device>(
        out, n, AT(i) { return out[i] == in[i]; });
    double copy =
        job.peer([&] { check(cudaMemcpyAsync(out, in, n * sizeof *in, cudaMemcpyDeviceToDevice)), finish(); });
    report_ratio("", w.ours, "device copy", copy * w.bytes / static_cast<double>(2 * n * sizeof *in), target);
}

template <class In, class T> void beside_cub(const Work &w, In in, T *out) {
    const segment_list s = w.list;
    double cub = time_cub(w.job, [&](void *scratch, size_t &bytes) {
        return cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, out, static_cast<int>(s.count), s.offsets,
                                               s.offsets + 1);
    });
    report_ratio("", w.ours, "CUB", cub, PARITY);
}

template <class T> struct Term {
    const T *value, *x;
    const int *column;
    __host__ __device__ T operator()(int i) const { return value[i] * x[column[i]]; }
};

struct OnGpu {
    using Place = Device;
    static constexpr par_backend backend = GPU;

    template <class T> static void compare(const Sums<T> &w) { beside_cub(w, w.x, w.out); }

    template <class T> static void compare(const Product<T> &w) {
        const Term<T> term{w.value, w.x, w.column};
        beside_cub(w, thrust::make_transform_iterator(thrust::counting_iterator<int>(0), term), w.out);
        if (w.banded) beside_copy(w, 0.6);
    }

    template <class T> static void compare(const Repetition<T> &w) { beside_copy(w, 0.6); }
};

} // namespace

int main(int argc, char **argv) { return run_suite(argc, argv, {describe_gpu, gpu_is_usable, 0.004, cases<OnGpu>()}); }
