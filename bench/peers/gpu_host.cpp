/* The CUDA backend on host memory. nvcc does not inline the jobs' lambdas on the host, so it does not build this. */
#include "gpu.hpp"
#include "own.hpp"

#include <fstream>
#include <memory>
#include <sstream>

namespace {

void malloc_saxpy_case(size_t n) {
    double ours = time_saxpy<Host>(n, GPU);
    float *x = array<Host, float>(0, n), *y = array<Host, float>(1, n);
    report_ratio("", ours, "Thrust", saxpy_job<Host>(x, y, y, n).peer([&] { thrust_saxpy_with_copies(x, y, n); }), 6);
}

/* The bus's limit is the time that it takes to upload x and y, with nothing going the other way. */
void pinned_saxpy_case(size_t n) {
    std::unique_ptr<void, void (*)(void *)> pinned(par_alloc_pinned(2 * n * sizeof(float)), par_free);
    if (!pinned) throw std::runtime_error(par_last_error());
    float *x = static_cast<float *>(pinned.get()), *y = x + n;
    Host::each(
        n, AT(i) { x[i] = uniform(i); });
    double ours = saxpy_job<Host>(x, y, y, n).ours([&] { return ours_saxpy(2, x, y, y, n, GPU); });
    report_ratio("", ours, "bus, one way", time_bus(x, 2 * n, 0), 0.8);
    report_ratio("", ours, "bus, two ways", time_bus(x, 2 * n, n), NO_TARGET);
}

/* Asks the driver about every writable part of the address space. */
double pinned_bytes() {
    constexpr uintptr_t stride = 256 << 10;
    double bytes = 0;
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
        uintptr_t at = 0, end = 0;
        char dash = 0;
        std::string access;
        if (!(std::istringstream(line) >> std::hex >> at >> dash >> end >> access) || access[1] != 'w') continue;
        for (; at < end; at += stride) {
            cudaPointerAttributes attributes{};
            check(cudaPointerGetAttributes(&attributes, reinterpret_cast<void *>(at)));
            if (attributes.type == cudaMemoryTypeHost) bytes += static_cast<double>(std::min(stride, end - at));
        }
    }
    return bytes;
}

/* A block of known size shows that the search works on this system. */
double pinned_bytes_held() {
    constexpr size_t known = 4 << 20;
    void *block = nullptr;
    check(cudaMallocHost(&block, known));
    double found = pinned_bytes();
    check(cudaFreeHost(block));
    if (found < known) throw std::runtime_error("pinned memory cannot be found in /proc/self/maps");
    return found - known;
}

struct Streamed {
    double scan, copy_if, stencil, pinned;
};

Streamed stream_with_cap(size_t n, const std::string &cap) {
    Streamed s{};
    in_child("PAR_DEVICE_MEMORY", cap.c_str(), &s, sizeof s, [&] {
        s = {time_scan<Host>(n, GPU), time_copy_if<Host>(n, GPU), time_blur<Host>(n, GPU), pinned_bytes_held()};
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

} // namespace

std::vector<Case> host_cases() {
    return {
        Case{"host/malloc_saxpy", 28, malloc_saxpy_case}.with_ours_at(26),
        Case{"host/pinned_saxpy", 28, pinned_saxpy_case}.with_ours_at(26),
        Case{"host/memory", 28, [](size_t n) { host_memory_case(n, GPU); }}.with_ours_at(NOT_TIMED),
        Case{"host/capped", 30, capped_case, true}.with_ours_at(26),
    };
}
