/* Errors that leave the GPU unharmed are reported as what they are, and calls fall back. The driver here is a mock. */
#include "isolated.h"
#include "mock_driver.h"

#include <cuda.h>
#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>

PAR_FUNCTION(int, twice, (int x), { return 2 * x; });

static driver_failure *failure;
static int x[3];

/* The mock has the driver's soname, so the library finds it in the driver's place. */
static void use_the_mock(void) {
    char program[PATH_MAX], path[PATH_MAX + 32];
    CHECK(realpath("/proc/self/exe", program));
    snprintf(path, sizeof path, "%s/mock-libcuda.so", dirname(program));
    void *mock = dlopen(path, RTLD_NOW);
    CHECK(mock && (failure = dlsym(mock, "mock_failure")));
    setenv("PAR_CACHE_DIR", "cache", 1);
    capture_stderr();
}

static par_status transform(void) { return transform_p(x, 3, x, twice, USING_CUDA); }
static par_status negate(void) { return for_each_p(x, 3, par_negate, USING_CUDA); }
static par_status sort(void) { return sort_p(x, 3, USING_CUDA); }

static void check_message(const char *words) {
    if (!strstr(par_last_error(), words)) FAIL("\"%s\" is not in: %s", words, par_last_error());
}

/* Without fallback the call is refused, with the cause and a remedy. With it, the CPU leaves `first` in x[0]. */
static void check_absence(par_status (*call)(void), const char *cause, const char *remedy, int first) {
    memcpy(x, (int[]){3, 1, 2}, sizeof x);
    par_set_fallback(false);
    EQUAL(call(), PAR_ERROR_UNAVAILABLE);
    check_message(cause);
    check_message(remedy);
    CHECK(x[0] == 3 && x[1] == 1 && x[2] == 2);
    par_set_fallback(true);
    OK(call());
    CHECK(par_last_backend() != USING_CUDA);
    EQUAL(x[0], first);
}

static void check_error(const char *function, CUresult error, const char *remedy) {
    char name[32];
    snprintf(name, sizeof name, "driver error %d", error);
    *failure = (driver_failure){function, .error = (int)error};
    check_absence(transform, name, remedy, 6);
}

CPU_TEST(an_old_driver_is_absent) {
    use_the_mock();
    failure->old_version = 12020;
    CHECK(!par_backend_available(USING_CUDA));
    check_absence(transform, "driver is too old", CUDA_VERSION < 13000 ? "CUDA 12.4" : ".0 or later", 6);
}

CPU_TEST(an_old_gpu_is_absent) {
    use_the_mock();
    failure->old_gpu = true;
    CHECK(!par_backend_available(USING_CUDA));
    check_absence(transform, "is an sm_60", "needs sm_", 6);
}

CPU_TEST(a_gpu_that_refuses_a_context_is_absent) {
    use_the_mock();
    check_error("cuDevicePrimaryCtxRetain", CUDA_ERROR_MPS_CONNECTION_FAILED, "MPS server");
    check_error("cuDevicePrimaryCtxRetain", CUDA_ERROR_MPS_MAX_CLIENTS_REACHED, "MPS server");
    check_error("cuDevicePrimaryCtxRetain", CUDA_ERROR_DEVICE_UNAVAILABLE, "other process");
    check_error("cuDevicePrimaryCtxRetain", CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, "reinstall");
    check_error("cuDevicePrimaryCtxRetain", CUDA_ERROR_DEVICE_NOT_LICENSED, "nvidia-smi");
    check_error("cuDevicePrimaryCtxRetain", CUDA_ERROR_OPERATING_SYSTEM, "nvidia-smi");
}

CPU_TEST(a_driver_that_cannot_load_a_kernel_is_absent) {
    use_the_mock();
    need_nvrtc();
    check_error("cuLibraryLoadData", CUDA_ERROR_JIT_COMPILER_NOT_FOUND, "PTX compiler");
    check_error("cuLibraryLoadData", CUDA_ERROR_JIT_COMPILATION_DISABLED, "CUDA_DISABLE_PTX_JIT");
    check_error("cuLibraryLoadData", CUDA_ERROR_INVALID_PTX, "upgrade the driver");
    check_error("cuLibraryGetKernel", CUDA_ERROR_NO_BINARY_FOR_GPU, "-Dgpu_architectures");
}

/* The CUDA runtime takes the mock for a driver that is too old, with a code that only the runtime has. */
CPU_TEST(the_runtimes_own_errors_are_named) {
    use_the_mock();
    check_absence(sort, "cudaError", "NVIDIA driver", 1);
    check_absence(negate, "loading a precompiled kernel failed with cudaError", "NVIDIA driver", -3);
}

CPU_TEST(a_fault_does_not_fall_back) {
    use_the_mock();
    need_nvrtc();
    *failure = (driver_failure){"cuStreamSynchronize", .error = CUDA_ERROR_ILLEGAL_ADDRESS};
    EQUAL(transform(), PAR_ERROR_DEVICE);
    check_message("index out of range");
}
