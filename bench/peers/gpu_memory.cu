/* The CUDA backend on host memory, its scratch, and what a function's first call costs. */
#include "device.cuh"
#include "own.hpp"

#include <thrust/device_vector.h>
#include <thrust/transform.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cinttypes>
#include <filesystem>
#include <fstream>
#include <memory>
#include <thread>

namespace {

constexpr par_backend GPU = USING_CUDA;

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

void malloc_saxpy_case(size_t n) {
    double ours = time_saxpy<Host>(n, GPU);
    float *x = array<Host, float>(0, n), *y = array<Host, float>(1, n);
    double thrust = saxpy_job<Host>(x, y, y, n).peer([&] {
        thrust::device_vector<float> u(x, x + n), v(y, y + n);
        thrust::transform(u.begin(), u.end(), v.begin(), v.begin(), Saxpy{2});
        thrust::copy(v.begin(), v.end(), y);
    });
    report_ratio("", ours, "Thrust", thrust, 6);
}

/* The bus's limit is the time that it takes to upload x and y, with nothing going the other way. */
void pinned_saxpy_case(size_t n) {
    size_t bytes = n * sizeof(float);
    std::unique_ptr<void, void (*)(void *)> pinned(par_alloc_pinned(2 * bytes), par_free);
    if (!pinned) throw std::runtime_error(par_last_error());
    float *x = static_cast<float *>(pinned.get()), *y = x + n, *on_device = array<Device, float>(0, 2 * n);
    Host::each(
        n, AT(i) { x[i] = uniform(i); });
    Job job = saxpy_job<Host>(x, y, y, n);
    double ours = job.ours([&] { return ours_saxpy(2, x, y, y, n, GPU); });

    job.reset();
    Job upload = writing<Device>(
        on_device, 2 * n, AT(i) { return uniform(i); });
    double bus =
        upload.peer([&] { check(cudaMemcpyAsync(on_device, x, 2 * bytes, cudaMemcpyHostToDevice)), finish(); });
    report_ratio("", ours, "bus, one way", bus, 0.8);

    /* For comparison, the same upload while as many bytes as saxpy returns come down. */
    cudaStream_t up = nullptr, down = nullptr;
    check(cudaStreamCreate(&up));
    check(cudaStreamCreate(&down));
    float *results = array<Device, float>(1, n);
    Device::each(
        n, AT(i) { results[i] = uniform(n + i); });
    double both = upload.peer([&] {
        check(cudaMemcpyAsync(y, results, bytes, cudaMemcpyDeviceToHost, down));
        check(cudaMemcpyAsync(on_device, x, 2 * bytes, cudaMemcpyHostToDevice, up));
        check(cudaDeviceSynchronize());
    });
    check(cudaStreamDestroy(up));
    check(cudaStreamDestroy(down));
    report_ratio("", ours, "bus, two ways", both, NO_TARGET);
}

/* Asks the driver about every writable part of the address space. */
double pinned_bytes() {
    constexpr uintptr_t stride = 256 << 10;
    double bytes = 0;
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
        uintptr_t at = 0, end = 0;
        char access[5] = "";
        if (sscanf(line.c_str(), "%" SCNxPTR "-%" SCNxPTR " %4s", &at, &end, access) != 3 || access[1] != 'w') continue;
        for (; at < end; at += stride) {
            cudaPointerAttributes attributes{};
            check(cudaPointerGetAttributes(&attributes, reinterpret_cast<void *>(at)));
            if (attributes.type == cudaMemoryTypeHost) bytes += static_cast<double>(std::min(stride, end - at));
        }
    }
    return bytes;
}

struct Streamed {
    double scan, copy_if, stencil, pinned;
};

Streamed stream_with_cap(size_t n, const std::string &cap) {
    Streamed s{};
    in_child("PAR_DEVICE_MEMORY", cap.c_str(), &s, sizeof s, [&] {
        s = {time_scan<Host>(n, GPU), time_copy_if<Host>(n, GPU), time_blur<Host>(n, GPU), pinned_bytes()};
    });
    return s;
}

/* The cap is a sixteenth of the input: 256 MiB for 4 GiB. */
void capped_case(size_t n) {
    Streamed capped = stream_with_cap(n, std::to_string(std::max<size_t>(n / 4, 4 << 20))),
             free = stream_with_cap(n, "");
    report_ratio("scan", capped.scan, "uncapped", free.scan, 0.8);
    report_ratio("copy_if", capped.copy_if, "uncapped", free.copy_if, 0.8);
    report_ratio("stencil", capped.stencil, "uncapped", free.stencil, 0.8);
    report_limit("pinned_held", std::max(capped.pinned, free.pinned) / 0x1p20, 256, "MiB");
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
    return {
        {"scratch", 28, scratch_case},
        {"host/malloc_saxpy", 28, malloc_saxpy_case},
        {"host/pinned_saxpy", 28, pinned_saxpy_case},
        {"host/memory", 28, [](size_t n) { host_memory_case(n, GPU); }},
        {"first_call", 10, first_call_case, true},
        {"host/capped", 30, capped_case, true},
    };
}
