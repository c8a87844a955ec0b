/* The CUDA backend's scratch, what a function's first call costs, and the peers of gpu_host.cpp. */
#include "device.cuh"
#include "own.hpp"

#include <thrust/device_vector.h>
#include <thrust/transform.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>
#include <memory>
#include <thread>

namespace {

double free_device_memory() {
    size_t free = 0, total = 0;
    check(cudaMemGetInfo(&free, &total));
    return static_cast<double>(free);
}

/* The most that the driver's count of used memory grows, as another thread sees it while `call` repeats. */
double extra_device_memory(const std::function<par_status()> &call) {
    double before = free_device_memory(), least = before;
    std::atomic<bool> done{false};
    std::thread watcher([&] {
        for (size_t free = 0, total = 0; !done && cudaMemGetInfo(&free, &total) == cudaSuccess;)
            least = std::min(least, static_cast<double>(free));
    });
    par_status status = PAR_OK;
    for (int i = 0; i < 5 && status == PAR_OK; i++) status = call();
    done = true;
    watcher.join();
    require(status);
    return before - std::min(least, free_device_memory());
}

void scratch_case(size_t n) {
    auto measure = [n](const std::string &name, double percent, const std::function<par_status()> &call) {
        require(call());
        par_trim();
        report_limit(name, 100 * extra_device_memory(call) / static_cast<double>(4 * n), percent, "%");
        report_limit(name + "/again", extra_device_memory(call), 0, "bytes");
    };
    float *x = step_floats<Device>(n), *out = array<Device, float>(1, n), sum = 0;
    uint32_t *keys = array<Device, uint32_t>(2, n);
    sort_job<Device>(keys, n).reset();
    measure("sum", 1, [&] { return ours_sum(x, n, &sum, GPU); });
    measure("scan", 1, [&] { return ours_scan(x, out, n, GPU); });
    measure("sort", 120, [&] { return ours_sort(keys, n, GPU); });
}

using FirstCalls = std::array<double, NEW_FUNCTIONS>;

/* Calls each function once, in a new process in which a built-in operation has started CUDA. */
FirstCalls first_calls(size_t n, const char *cache) {
    FirstCalls seconds{};
    in_child("PAR_CACHE_DIR", cache, &seconds, sizeof seconds, [&] {
        float *x = array<Device, float>(0, n);
        for (int k = 0; k < NEW_FUNCTIONS; k++) {
            require(ours_fill(x, n, 4, GPU));
            double start = bench_seconds();
            require(ours_new_function(k, x, n, GPU));
            seconds[k] = bench_seconds() - start;
            if (!always<Device>(
                    n, AT(i) { return x[i] == static_cast<float>(5 + k); }))
                throw std::runtime_error("our result is wrong");
        }
    });
    std::sort(seconds.begin() + 1, seconds.end());
    return seconds;
}

/* A process's first function also pays for loading NVRTC, or for opening the cache. "next" is the others' median. */
void first_call_case(size_t n) {
    std::string path = std::filesystem::temp_directory_path() / "par-bench-XXXXXX";
    std::unique_ptr<char, void (*)(char *)> cache(mkdtemp(path.data()),
                                                  [](char *p) { std::filesystem::remove_all(p); });
    if (!cache) throw std::runtime_error("cannot make " + path);
    FirstCalls cold = first_calls(n, cache.get()), warm = first_calls(n, cache.get());
    report_limit("cold", cold[0], 0.3, "s");
    report_limit("cold/next", cold[NEW_FUNCTIONS / 2], 0.3, "s");
    report_limit("disk", warm[0], 0.005, "s");
    report_limit("disk/next", warm[NEW_FUNCTIONS / 2], 0.005, "s");
}

} // namespace

std::vector<Case> memory_cases() {
    return {Case{"scratch", 28, scratch_case}.with_ours_at(NOT_TIMED), {"first_call", 10, first_call_case, true}};
}

void thrust_saxpy_with_copies(const float *x, float *y, size_t n) {
    thrust::device_vector<float> u(x, x + n), v(y, y + n);
    thrust::transform(u.begin(), u.end(), v.begin(), v.begin(), Saxpy{2});
    thrust::copy(v.begin(), v.end(), y);
}

double time_bus(float *pinned, size_t up, size_t down) {
    float *source = uniform_floats<Device>(up), *target = array<Device, float>(1, up);
    check(cudaMemcpy(pinned, source, up * sizeof(float), cudaMemcpyDeviceToHost));
    cudaStream_t streams[2];
    for (cudaStream_t &stream : streams) check(cudaStreamCreate(&stream));
    /* What comes down is what is there already, so it does not disturb the upload. */
    double seconds =
        writing<Device>(
            target, up, AT(i) { return source[i]; })
            .peer([&] {
                check(cudaMemcpyAsync(target, pinned, up * sizeof(float), cudaMemcpyHostToDevice, streams[0]));
                check(cudaMemcpyAsync(pinned, source, down * sizeof(float), cudaMemcpyDeviceToHost, streams[1]));
                check(cudaDeviceSynchronize());
            });
    for (cudaStream_t stream : streams) check(cudaStreamDestroy(stream));
    return seconds;
}
