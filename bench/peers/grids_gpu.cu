/* Grids and matrices on the CUDA backend, beside a device copy and CUB's segmented sort. */
#include "device.cuh"
#include "grids.hpp"

/* In grids_sort.cu, which takes long to compile. */
template <class T>
cudaError_t sort_segments(void *scratch, size_t &bytes, const T *keys, T *sorted, size_t n, const int *offsets,
                          size_t segments);

namespace {

/* The time in which a copy would move as many bytes as `work` must. */
template <class T, class Out> void beside_copy(const Work<T, Out> &work, size_t n, double target) {
    const T *in = work.in;
    T *out = array<Device, T>(1, n);
    double copy =
        leaving<Device>(
            out, n, AT(i) { return in[i]; })
            .peer([&] { check(cudaMemcpyAsync(out, in, n * sizeof *in, cudaMemcpyDeviceToDevice)), finish(); });
    report_ratio("", work.ours, "device copy", copy * work.bytes / bytes_of<T>(2 * n), target_for<T>(target));
}

/* Likewise for the library's own call on dense arrays. */
template <class T> void beside_dense(const Work<T> &work, size_t n) {
    const T *in = work.in;
    double dense = leaving<Device>(
                       work.out, n, AT(i) { return in[i] - 1; })
                       .ours([&] { return calls<T>().decrement(in, n, work.out, GPU); });
    report_ratio("", work.ours, "dense", dense * work.bytes / bytes_of<T>(2 * n), target_for<T>(0.9));
}

template <class T> void beside_cub(const Sorts<T> &work) {
    Lines m = work.m;
    T *keys = work.out, *sorted = array<Device, T>(1, m.size());
    int *offsets = filled<Device, int>(
        2, m.height + 1, AT(row) { return row * m.width; });
    double cub = time_cub(sorting_rows<Device>(keys, sorted, m), [&](void *scratch, size_t &bytes) {
        return sort_segments(scratch, bytes, keys, sorted, m.size(), offsets, m.height);
    });
    report_ratio("", work.ours, "CUB", cub, target_for<T>(PARITY));
}

struct OnGpu {
    using Place = Device;
    static constexpr par_backend backend = GPU;

    template <class T> static void compare(const Sums<T> &w) { beside_copy(w, w.m.size(), 0.7); }
    template <class T> static void compare(const Minima<T> &w) { beside_copy(w, w.m.size(), 0.7); }
    template <class T> static void compare(const Scans<T> &w) { beside_copy(w, w.m.size(), 0.7); }
    template <class T> static void compare(const Sorts<T> &w) { beside_cub(w); }
    template <class T> static void compare(const Transposition<T> &w) { beside_copy(w, w.m.size(), 0.8); }
    template <class T> static void compare(const Subtraction<T> &w) { beside_dense(w, w.m.size()); }
    template <class T> static void compare(const Box<T> &w) { beside_dense(w, inside_of(w.side)); }
    template <class T> static void compare(const Heat<T> &w) { beside_copy(w, w.side * w.side * w.side, 0.7); }
    template <class T> static void compare(const Coupling<T> &w) { beside_copy(w, w.side * w.side, 0.8); }
    template <class T, int radius> static void compare(const Blur<T, radius> &w) {
        beside_copy(w, w.m.size(), NO_TARGET);
    }
};

} // namespace

int main(int argc, char **argv) {
    return run_suite(argc, argv, {describe_gpu, gpu_is_usable, 0.004, grid_cases<OnGpu>()});
}
