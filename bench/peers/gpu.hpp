/* What the files of the GPU benchmark share. */
#ifndef BENCH_GPU_HPP
#define BENCH_GPU_HPP

#include "host.hpp"
#include "suite.hpp"

#include <cuda_runtime_api.h>
#include <stdexcept>

constexpr par_backend GPU = USING_CUDA;

inline void check(cudaError_t error) {
    if (error != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(error));
}

inline std::string describe_gpu() {
    int device = 0;
    cudaDeviceProp properties{};
    if (!par_backend_available(GPU)) throw std::runtime_error("the CUDA backend is not available; par-info says why");
    check(cudaGetDevice(&device));
    check(cudaGetDeviceProperties(&properties, device));
    return std::string(properties.name) + "; " + describe_host();
}

inline bool gpu_is_usable() { return cudaGetLastError(), cudaDeviceSynchronize() == cudaSuccess; }

std::vector<Case> sort_cases();
std::vector<Case> memory_cases();
std::vector<Case> host_cases();

/* y = 2 * x + y on host arrays, through thrust::device_vector. */
void thrust_saxpy_with_copies(const float *x, float *y, size_t n);

/* The seconds for `up` floats to go from pinned memory to the GPU, while `down` come back. It overwrites them. */
double time_bus(float *pinned, size_t up, size_t down);

#endif
