/* Our time for the common jobs, and the cases in which the library is its own peer. */
#ifndef BENCH_OWN_HPP
#define BENCH_OWN_HPP

#include "host.hpp"
#include "jobs.hpp"

#include <cmath>

template <class Place> double time_saxpy(size_t n, par_backend backend) {
    float *x = uniform_floats<Place>(n), *y = array<Place, float>(1, n);
    return saxpy_job<Place>(x, y, y, n).ours([&] { return ours_saxpy(2, x, y, y, n, backend); });
}

template <class Place> double time_sum(size_t n, par_backend backend) {
    float *x = step_floats<Place>(n), sum = 0;
    return sum_job(n, &sum).ours([&] { return ours_sum(x, n, &sum, backend); });
}

template <class Place> double time_scan(size_t n, par_backend backend) {
    float *x = step_floats<Place>(n), *out = array<Place, float>(1, n);
    return scan_job<Place>(out, n).ours([&] { return ours_scan(x, out, n, backend); });
}

template <class Place> double time_copy_if(size_t n, par_backend backend) {
    float *x = uniform_floats<Place>(n), *out = array<Place, float>(1, n);
    size_t count = 0;
    return copy_if_job<Place>(x, out, n, &count).ours([&] { return ours_copy_if(x, out, n, &count, backend); });
}

template <class Place> double time_sort(size_t n, par_backend backend) {
    uint32_t *keys = array<Place, uint32_t>(0, n);
    return sort_job<Place>(keys, n).ours([&] { return ours_sort(keys, n, backend); });
}

/* A power of two of elements make a square, or half of one. */
inline size_t blur_height(size_t n) { return size_t{1} << __builtin_ctzll(n) / 2; }

template <class Place> double time_blur(size_t n, par_backend backend) {
    size_t height = blur_height(n), width = n / height;
    float *in = level_floats<Place>(n), *out = array<Place, float>(1, n);
    return blur_job<Place>(in, out, width, height).ours([&] { return ours_blur(in, out, width, height, backend); });
}

using Timer = double (*)(size_t n, par_backend backend);

inline Case tenfold_case(const std::string &name, int log2_size, Timer time, par_backend backend, double limit) {
    return {"tenfold/" + name, log2_size, [=](size_t n) {
                double large = time(10 * n, backend), small = time(n, backend);
                report_time("", small);
                report_time("times_10", large);
                report_limit("", large / small, limit, "x");
            }};
}

template <class Place> void window_case(size_t n, par_backend backend) {
    constexpr size_t width = 4001, pitch = 4100;
    size_t height = n / pitch + 1;
    float *x = uniform_floats<Place>(height * pitch), *out = array<Place, float>(1, height * pitch);
    Job dense = writing<Place>(
        out, height * width, AT(i) { return 2 * x[i] + 1; });
    Job window = writing<Place>(
        out, height * pitch, AT(i) { return i % pitch < width ? 2 * x[i] + 1 : SPOILT; });
    double ours = window.ours([&] { return ours_window(x, out, width, height, pitch, backend); });
    report_ratio("", ours, "dense", dense.ours([&] { return ours_dense(x, out, height * width, backend); }), 0.85);
}

template <class Place> Job three_maps_job(const float *x, float *out, size_t n) {
    return writing<Place>(
        out, n, AT(i) { return (2 * x[i] + 1) * (2 * x[i] + 1) - 3; });
}

template <class Place> void nested_maps_case(size_t n, par_backend backend, double target) {
    float *x = level_floats<Place>(n), *out = array<Place, float>(1, n);
    Job job = three_maps_job<Place>(x, out, n);
    double ours = job.ours([&] { return ours_nested_maps(x, out, n, backend); });
    report_ratio("", ours, "one function", job.ours([&] { return ours_one_function(x, out, n, backend); }), target);
}

/* How much more host memory a call takes on n elements than on a quarter of them. The kernel counts pages loosely, so
 * up to 1% of the array passes for none. */
inline void host_memory_case(size_t n, par_backend backend) {
    float *x = level_floats<Host>(n), *out = array<Host, float>(1, n);
    three_maps_job<Host>(x, out, n).ours([&] { return ours_nested_maps(x, out, n, backend); });
    double small = extra_host_memory([&] { require(ours_nested_maps(x, out, n / 4, backend)); });
    double large = extra_host_memory([&] { require(ours_nested_maps(x, out, n, backend)); });
    report_limit("growth", std::fmax(0, large - small) / 0x1p20, 0.01 * 4 * static_cast<double>(n) / 0x1p20, "MiB");
}

template <class Place> void nth_element_case(size_t n, par_backend backend) {
    uint32_t *keys = array<Place, uint32_t>(0, n);
    double ours =
        nth_element_job<Place>(keys, n, n / 2).ours([&] { return ours_nth_element(keys, n, n / 2, backend); });
    report_ratio("", ours, "sort_p", time_sort<Place>(n, backend), 2);
}

/* `start(s)` is where segment s starts. */
template <class Place, class F> double time_segments(size_t n, size_t segments, par_backend backend, F start) {
    float *x = step_floats<Place>(n), *sums = array<Place, float>(1, segments);
    uint32_t *offsets = array<Place, uint32_t>(2, segments + 1);
    Place::each(
        segments + 1, AT(s) { offsets[s] = static_cast<uint32_t>(s < segments ? start(s) : n); });
    Job job = writing<Place>(
        sums, segments, AT(s) { return level(offsets[s + 1]) - level(offsets[s]); });
    return job.ours([&] { return ours_sum_segments(x, n, offsets, segments, sums, backend); });
}

/* The same number of elements and of segments, shared out in three ways. */
template <class Place> void segments_case(size_t n, size_t mean_length, par_backend backend) {
    size_t segments = (n + mean_length - 1) / mean_length;
    double even = time_segments<Place>(
        n, segments, backend, AT(s) { return s * mean_length; });
    double one_huge = time_segments<Place>(
        n, segments, backend, AT(s) { return s <= segments / 2 ? s : n - (segments - s); });
    double power_law = time_segments<Place>(
        n, segments, backend, AT(s) { return s ? n / (segments - s + 1) : 0; });
    report_ratio("one_huge", one_huge, "even", even, 0.5);
    report_ratio("power_law", power_law, "even", even, 0.5);
}

#endif
