/* The CPU backends beside oneTBB, libstdc++'s parallel mode, vqsort, qsort and plain loops. */
#include "allocations.h"
#include "loops.h"
#include "own.hpp"

#include <algorithm>
#include <execution>
#include <numeric>
#include <omp.h>
#include <parallel/algorithm>

#ifdef HAVE_VQSORT
#include <hwy/contrib/sort/vqsort.h>
#endif

namespace {

using std::execution::par_unseq;
constexpr par_backend CORES = USING_MULTI_CORE;

void fill_case(size_t n) {
    float *out = array<Host, float>(1, n);
    Job job = fill_job<Host>(out, n);
    double ours = job.ours([&] { return ours_fill(out, n, 4, CORES); });
    report_ratio("", ours, "oneTBB", job.peer([&] { std::fill(par_unseq, out, out + n, 4.0f); }), 0.95);
}

void saxpy_case(size_t n) {
    float *x = uniform_floats<Host>(n), *y = array<Host, float>(1, n), a = 2;
    for (float *out : {y, array<Host, float>(2, n)}) {
        Job job = saxpy_job<Host>(x, y, out, n);
        double ours = job.ours([&] { return ours_saxpy(a, x, y, out, n, CORES); });
        double peer =
            job.peer([&] { std::transform(par_unseq, x, x + n, y, out, [a](float u, float v) { return a * u + v; }); });
        report_ratio(out == y ? "in_place" : "", ours, "oneTBB", peer, 0.95);
    }
}

void serial_saxpy_case(size_t n) {
    double ours = time_saxpy<Host>(n, USING_SERIAL);
    float *x = uniform_floats<Host>(n), *y = array<Host, float>(1, n);
    report_ratio("", ours, "plain loop", saxpy_job<Host>(x, y, y, n).peer([&] { loop_saxpy(2, x, y, n); }), 0.8);
}

void polynomial_case(size_t n) {
    float *x = uniform_floats<Host>(n), *out = array<Host, float>(1, n), *expected = array<Host, float>(2, n);
    loop_polynomial(x, expected, n);
    Job job = writing<Host>(
        out, n, AT(i) { return expected[i]; });
    double ours = job.ours([&] { return ours_polynomial(x, out, n, USING_SERIAL); });
    report_ratio("", ours, "plain loop", job.peer([&] { loop_polynomial(x, out, n); }), 0.8);
}

void small_call_case(size_t n) {
    float *x = step_floats<Host>(n), *y = array<Host, float>(1, n), sum = 0;
    auto measure = [](const std::string &name, const Job &job, const std::function<par_status()> &call) {
        report_limit(name, job.ours(call), 300e-9, "s");
        size_t before = allocations_so_far();
        for (int i = 0; i < 100; i++) require(call());
        size_t made = allocations_so_far() - before;
        report_limit(name + "/malloc", static_cast<double>(made), 0, "calls");
    };
    measure("fill", fill_job<Host>(y, n), [&] { return ours_fill(y, n, 4, USING_SERIAL); });
    measure("saxpy", saxpy_job<Host>(x, y, y, n), [&] { return ours_saxpy(2, x, y, y, n, USING_SERIAL); });
    measure("sum", sum_job(n, &sum), [&] { return ours_sum(x, n, &sum, USING_SERIAL); });
}

void blur_with_openmp(const float *__restrict in, float *__restrict out, size_t width, size_t height) {
#pragma omp parallel for
    for (size_t y = 0; y < height; y++) {
        const float *mid = in + y * width, *up = y ? mid - width : mid, *down = y + 1 < height ? mid + width : mid;
        float *row = out + y * width;
        row[0] = BLUR(up, mid, down, 0, 0, 1);
#pragma omp simd
        for (size_t x = 1; x < width - 1; x++) row[x] = BLUR(up, mid, down, x - 1, x, x + 1);
        row[width - 1] = BLUR(up, mid, down, width - 2, width - 1, width - 1);
    }
}

void stencil_case(size_t n) {
    double ours = time_blur<Host>(n, CORES);
    size_t height = blur_height(n), width = n / height;
    float *in = level_floats<Host>(n), *out = array<Host, float>(1, n);
    Job job = blur_job<Host>(in, out, width, height);
    report_ratio("", ours, "OpenMP loops", job.peer([&] { blur_with_openmp(in, out, width, height); }), 0.9);
}

/* The target is 12 times on 16 cores, and in proportion on others. */
void mandelbrot_case(size_t height) {
    size_t n = height * MANDELBROT_WIDTH;
    uint32_t *steps = array<Host, uint32_t>(0, n), *out = array<Host, uint32_t>(1, n);
    Host::each(
        n, AT(i) { steps[i] = mandelbrot_pixel_directly(i, height); });
    auto clear = [=] { std::fill_n(out, n, 0); };
    Job pixels{clear, [=] { return std::equal(out, out + n, steps); }};
    Job rows{clear, [=] {
                 return always<Host>(
                     height, AT(y) {
                         return out[y] == std::reduce(steps + y * MANDELBROT_WIDTH, steps + (y + 1) * MANDELBROT_WIDTH);
                     });
             }};
    auto compare = [&](const char *name, const Job &job, par_status (*call)(uint32_t *, size_t, par_backend)) {
        double serial = job.ours([&] { return call(out, height, USING_SERIAL); });
        report_ratio(name, job.ours([&] { return call(out, height, CORES); }), "serial", serial,
                     0.75 * omp_get_max_threads());
    };
    compare("rows", rows, ours_mandelbrot_rows);
    compare("pixels", pixels, ours_mandelbrot_pixels);
}

void sum_case(size_t n) {
    double ours = time_sum<Host>(n, CORES);
    float *x = step_floats<Host>(n), sum = 0;
    report_ratio("", ours, "oneTBB", sum_job(n, &sum).peer([&] { sum = std::reduce(par_unseq, x, x + n); }), 0.95);
}

void min_element_case(size_t n) {
    float *x = uniform_floats<Host>(n);
    size_t index = 0;
    Job job = min_element_job<Host>(x, n, &index);
    double ours = job.ours([&] { return ours_min_element(x, n, &index, CORES); });
    double peer = job.peer([&] { index = static_cast<size_t>(std::min_element(par_unseq, x, x + n) - x); });
    report_ratio("", ours, "oneTBB", peer, 1.5);
}

void scan_case(size_t n) {
    double ours = time_scan<Host>(n, CORES);
    float *x = step_floats<Host>(n), *out = array<Host, float>(1, n);
    report_ratio("", ours, "oneTBB",
                 scan_job<Host>(out, n).peer([&] { std::inclusive_scan(par_unseq, x, x + n, out); }), 1.5);
}

void copy_if_case(size_t n) {
    float *x = uniform_floats<Host>(n), *out = array<Host, float>(1, n);
    size_t count = 0;
    Job job = copy_if_job<Host>(x, out, n, &count);
    double ours = job.ours([&] { return ours_copy_if(x, out, n, &count, CORES); });
    double peer = job.peer([&] {
        count = static_cast<size_t>(std::copy_if(par_unseq, x, x + n, out, [](float v) { return v < 0.5f; }) - out);
    });
    report_ratio("", ours, "oneTBB", peer, 4);
}

void sort_case(size_t n, Pattern pattern, bool with_tbb) {
    uint32_t *keys = array<Host, uint32_t>(0, n);
    Job job = sort_job<Host>(keys, n, pattern);
    double ours = job.ours([&] { return ours_sort(keys, n, CORES); });
    double peer = job.peer([&] { __gnu_parallel::sort(keys, keys + n); });
    report_ratio("", ours, "gnu parallel", peer, pattern == RANDOM ? 4 : NO_TARGET);
    if (with_tbb) report_ratio("", ours, "oneTBB", job.peer([&] { std::sort(par_unseq, keys, keys + n); }), NO_TARGET);
}

void comparator_case(size_t n) {
    uint32_t *keys = array<Host, uint32_t>(0, n);
    Job job = sort_job<Host>(keys, n);
    double ours = job.ours([&] { return ours_sort_by_comparator(keys, n, CORES); });
    double peer = job.peer([&] { __gnu_parallel::sort(keys, keys + n, [](uint32_t a, uint32_t b) { return a < b; }); });
    report_ratio("", ours, "gnu parallel", peer, 1.2);
}

#ifdef HAVE_VQSORT
void vqsort_case(size_t n, Pattern pattern) {
    uint32_t *keys = array<Host, uint32_t>(0, n);
    Job job = sort_job<Host>(keys, n, pattern);
    hwy::Sorter vqsort;
    double ours = job.ours([&] { return ours_sort(keys, n, USING_SERIAL); });
    double peer = job.peer([&] { vqsort(keys, n, hwy::SortAscending()); });
    report_ratio("", ours, "vqsort", peer, pattern == RANDOM ? 0.7 : NO_TARGET);
}
#endif

int compare_keys(const void *left, const void *right) {
    uint32_t a = *static_cast<const uint32_t *>(left), b = *static_cast<const uint32_t *>(right);
    return (a > b) - (a < b);
}

void qsort_case(size_t n) {
    uint32_t *keys = array<Host, uint32_t>(0, n);
    Job job = sort_job<Host>(keys, n);
    double peer = job.peer([&] { qsort(keys, n, sizeof *keys, compare_keys); });
    report_ratio("", job.ours([&] { return ours_sort(keys, n, USING_SERIAL); }), "qsort", peer, NO_TARGET);
    double ours = job.ours([&] { return ours_sort_by_comparator(keys, n, USING_SERIAL); });
    report_ratio("comparator", ours, "qsort", peer, NO_TARGET);
}

void sort_scratch_case(size_t n) {
    uint32_t *keys = array<Host, uint32_t>(0, n);
    Job job = sort_job<Host>(keys, n);
    for (par_backend backend : {USING_SERIAL, CORES}) {
        job.reset();
        double extra = extra_host_memory([&] { require(ours_sort(keys, n, backend)); });
        if (!job.is_right()) throw std::runtime_error("our result is wrong");
        report_limit(par_backend_name(backend), extra / static_cast<double>(n * sizeof *keys), 1.2, "x data");
    }
}

/* Once serial takes milliseconds and is twice as slow as multi-core, it is not timed at larger sizes. */
void auto_case(size_t largest, Timer time) {
    bool serial_has_lost = false;
    for (size_t n = 16; n <= largest; n *= 4) {
        double serial = serial_has_lost ? INFINITY : time(n, USING_SERIAL), cores = time(n, CORES);
        double best = std::min(serial, cores), allowed = std::max(1.2 * best, best + 100e-9);
        serial_has_lost = serial > 2e-3 && serial > 2 * cores;
        double ours = time(n, USING_AUTO);
        std::string name = std::string("at_") + bench_count_text(n).text;
        report_time(name + "/serial", serial);
        report_time(name + "/multi_core", cores);
        report_ratio(name, ours, serial < cores ? "serial" : "multi_core", best, best / allowed);
    }
}

/* After one thread pool hands over to the other, the scheduler can take tens of milliseconds to spread it out. */
Case beside_tbb(const char *name, void (*run)(size_t)) { return {name, 26, run, false, 5}; }

std::vector<Case> cases() {
    std::vector<Case> list = {
        {"serial/small_call", 4, small_call_case},
        {"serial/saxpy", 16, serial_saxpy_case},
        {"serial/polynomial", 16, polynomial_case},
        Case{"stencil", 28, stencil_case}.with_ours_at(26),
        beside_tbb("fill", fill_case),
        beside_tbb("saxpy", saxpy_case),
        beside_tbb("sum", sum_case),
        beside_tbb("min_element", min_element_case),
        beside_tbb("scan", scan_case),
        beside_tbb("copy_if", copy_if_case),
        {"nested_maps", 26, [](size_t n) { nested_maps_case<Host>(n, CORES, NO_TARGET); }},
        {"rect", 26, [](size_t n) { window_case<Host>(n, CORES); }},
        {"serial/rect", 24, [](size_t n) { window_case<Host>(n, USING_SERIAL); }},
        {"mandelbrot", 10, mandelbrot_case},
        {"sort/random", 23, [](size_t n) { sort_case(n, RANDOM, true); }},
        {"sort/random", 25, [](size_t n) { sort_case(n, RANDOM, false); }},
        {"sort/comparator", 23, comparator_case},
        {"sort/comparator", 25, comparator_case},
    };
    for (Pattern p : {SORTED, REVERSED, FEW_DISTINCT})
        list.push_back({std::string("sort/") + pattern_names[p], 23, [p](size_t n) { sort_case(n, p, false); }});
#ifdef HAVE_VQSORT
    for (Pattern p : {RANDOM, SORTED, REVERSED, FEW_DISTINCT})
        list.push_back({std::string("serial/sort/") + pattern_names[p], 23, [p](size_t n) { vqsort_case(n, p); }});
#endif
    list.insert(
        list.end(),
        {
            {"serial/qsort", 20, qsort_case},
            {"nth_element", 26, [](size_t n) { nth_element_case<Host>(n, CORES); }},
            {"segments_of_16", 26, [](size_t n) { segments_case<Host>(n, 16, CORES); }},
            {"segments_of_1024", 26, [](size_t n) { segments_case<Host>(n, 1024, CORES); }},
            Case{"sort_scratch", 24, sort_scratch_case}.with_ours_at(NOT_TIMED),
            Case{"host_memory", 27, [](size_t n) { host_memory_case(n, CORES); }}.with_ours_at(NOT_TIMED),
            Case{"serial/host_memory", 26, [](size_t n) { host_memory_case(n, USING_SERIAL); }}.with_ours_at(NOT_TIMED),
            Case{"auto/saxpy", 28, [](size_t n) { auto_case(n, time_saxpy<Host>); }}.with_ours_at(24),
            Case{"auto/sum", 28, [](size_t n) { auto_case(n, time_sum<Host>); }}.with_ours_at(24),
            Case{"auto/sort", 28, [](size_t n) { auto_case(n, time_sort<Host>); }}.with_ours_at(22),
            tenfold_case("saxpy", 26, time_saxpy<Host>, CORES, 12).with_ours_at(23),
            /* It has one array, and a server's cache can hold much of 2^26 floats. */
            tenfold_case("sum", 28, time_sum<Host>, CORES, 12).with_ours_at(23),
            tenfold_case("scan", 26, time_scan<Host>, CORES, 12).with_ours_at(23),
            tenfold_case("sort", 25, time_sort<Host>, CORES, 15).with_ours_at(22),
        });
    return list;
}

std::string describe_machine() { return describe_host() + "; peers built with -O3 -march=" PEERS_MARCH; }

} // namespace

int main(int argc, char **argv) {
    return run_suite(argc, argv, {describe_machine, [] { return true; }, 0.045, cases()});
}
