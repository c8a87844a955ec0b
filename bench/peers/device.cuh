/* Device memory, as a place for the jobs of jobs.hpp. */
#ifndef BENCH_DEVICE_CUH
#define BENCH_DEVICE_CUH

#include "gpu.hpp"

/* Waits for the default stream. */
inline void finish() {
    check(cudaGetLastError());
    check(cudaStreamSynchronize(nullptr));
}

constexpr unsigned BLOCK = 256;

inline unsigned blocks_for(size_t threads) { return static_cast<unsigned>((threads + BLOCK - 1) / BLOCK); }

__device__ inline size_t thread_index() { return size_t{blockIdx.x} * BLOCK + threadIdx.x; }

template <class F> __global__ void each_kernel(size_t n, F f) {
    if (thread_index() < n) f(thread_index());
}

template <class F> __global__ void sum_kernel(size_t n, F f, unsigned long long *total) {
    unsigned long long mine = 0;
    for (size_t i = thread_index(); i < n; i += size_t{gridDim.x} * BLOCK) mine += f(i);
    if (mine) atomicAdd(total, mine);
}

struct Device {
    enum { CUB_SCRATCH = 6, TOTAL, SLOTS };

    /* Cases share a few numbered buffers, which come from cudaMalloc and only grow. */
    static void *buffer(int slot, size_t bytes) {
        static void *memory[SLOTS];
        static size_t sizes[SLOTS];
        if (bytes <= sizes[slot]) return memory[slot];
        check(cudaFree(memory[slot]));
        memory[slot] = nullptr, sizes[slot] = 0;
        check(cudaMalloc(&memory[slot], bytes));
        sizes[slot] = bytes;
        return memory[slot];
    }

    template <class F> static void each(size_t n, F f) {
        if (n) each_kernel<<<blocks_for(n), BLOCK>>>(n, f);
        finish();
    }

    template <class F> static uint64_t sum(size_t n, F f) {
        unsigned long long total = 0, *on_device = static_cast<unsigned long long *>(buffer(TOTAL, sizeof total));
        check(cudaMemset(on_device, 0, sizeof total));
        sum_kernel<<<std::min(blocks_for(n + 1), 1024U), BLOCK>>>(n, f, on_device);
        finish();
        check(cudaMemcpy(&total, on_device, sizeof total, cudaMemcpyDeviceToHost));
        return total;
    }
};

/* A variable that kernels write and the host reads, with no copy between. */
template <class T> T *mapped() {
    static T *variable;
    if (!variable) check(cudaMallocHost(&variable, sizeof(T)));
    return variable;
}

/* Times `call(scratch, bytes)`, with the scratch allocated beforehand. */
template <class F> double time_cub(const Job &job, F call) {
    size_t bytes = 0;
    check(call(nullptr, bytes));
    void *scratch = Device::buffer(Device::CUB_SCRATCH, bytes + 1);
    return job.peer([&] { check(call(scratch, bytes)), finish(); });
}

struct Saxpy {
    float a;
    __device__ float operator()(float x, float y) const { return a * x + y; }
};

#endif
