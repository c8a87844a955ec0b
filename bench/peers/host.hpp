/* Host memory, as a place for the jobs of jobs.hpp. */
#ifndef BENCH_HOST_HPP
#define BENCH_HOST_HPP

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <new>
#include <string>

struct Host {
    /* Cases share a few numbered buffers, which come from malloc and only grow. */
    static void *buffer(int slot, size_t bytes);

    template <class F> static void each(size_t n, F f) {
#pragma omp parallel for if (n > 1 << 18)
        for (size_t i = 0; i < n; i++) f(i);
    }

    template <class F> static uint64_t sum(size_t n, F f) {
        uint64_t total = 0;
#pragma omp parallel for reduction(+ : total) if (n > 1 << 18)
        for (size_t i = 0; i < n; i++) total += f(i);
        return total;
    }
};

/* The processor's name, and how many threads will run. */
std::string describe_host();

/* The most that resident memory grows during `work`, in bytes, once the library's pools and malloc's are empty. */
double extra_host_memory(const std::function<void()> &work);

#endif
