/* Prints what the library finds on this machine. For whatever is missing, it says why and what to do. */
#include "backend_serial/kernels/isa.h"
#include "core/backend.h"
#include "core/error.h"
#include "core/settings.h"

#ifdef PAR_INFO_CUDA
#include "backend_cuda/jit/cache.h"
#include "backend_cuda/jit/nvrtc.h"
#include "backend_cuda/runtime/driver.h"
#endif

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void label(const char *name) { printf("%-17s", name); }

/* A backend counts as available only if a call has just run on it. */
static void print_backend(const par_backend_table *backend) {
    const char *absence = backend->absence();
    int numbers[4];
    label(par_backend_name(backend->id));
    if (absence)
        printf("absent: %s\n", absence);
    else if (fill_p(numbers, 4, 1, backend->id) != PAR_OK)
        printf("failing: %s\n", par_last_cause());
    else
        puts("available");
}

static void print_processor(void) {
    static const char *const isas[PAR_ISA_COUNT_] = {"baseline", "avx2", "avx512"};
    label("cores");
    printf("%ld online; multi_core uses up to %d\n", sysconf(_SC_NPROCESSORS_ONLN), par_default_threads());
    label("instruction set");
    printf("%s%s\n", isas[par_isa()], par_get_settings()->isa < PAR_ISA_AVX512_ ? " (limited by PAR_ISA)" : "");
}

#ifdef PAR_INFO_CUDA
static int attribute(CUdevice device, CUdevice_attribute which) {
    int value = 0;
    par_driver.cuDeviceGetAttribute(&value, which, device);
    return value;
}

static void print_gpu(int number) {
    char name[256];
    CUdevice device;
    size_t bytes;
    snprintf(name, sizeof name, "GPU %d", number);
    label(name);
    CUresult result = par_driver.cuDeviceGet(&device, number);
    if (result == CUDA_SUCCESS) result = par_driver.cuDeviceGetName(name, sizeof name, device);
    if (result == CUDA_SUCCESS) result = par_driver.cuDeviceTotalMem(&bytes, device);
    if (result != CUDA_SUCCESS) {
        par_driver_check(&(par_call){0}, result, "describing the GPU");
        puts(par_last_cause());
        return;
    }
    printf("%s, sm_%d%d, %d multiprocessors, %.1f GiB\n", name,
           attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
           attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
           attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT), (double)bytes / (1 << 30));
}

static void print_driver(void) {
    int version = 0, count = 0;
    if (par_driver_absence()) return; /* the backend's line has said why */
    par_driver.cuDriverGetVersion(&version);
    par_driver.cuDeviceGetCount(&count);
    label("driver");
    printf("CUDA %d.%d\n", version / 1000, version % 1000 / 10);
    for (int number = 0; number < count; number++) print_gpu(number);
}

static void print_part(const char *name, bool (*describe)(char *text, size_t size)) {
    char text[2048];
    bool present = describe(text, sizeof text);
    label(name);
    printf("%s%s\n", present ? "" : "absent: ", text);
}
#endif

int main(int argc, char **argv) {
    if (argc > 1) {
        fprintf(stderr, "usage: %s\nIt prints the backends, cores, GPUs, NVRTC and kernel cache.\n", argv[0]);
        return EXIT_FAILURE;
    }
    if (*par_get_settings()->problem) {
        fprintf(stderr, "par-info: %s\n", par_get_settings()->problem);
        return EXIT_FAILURE;
    }
    par_set_error_handler(NULL, NULL);
    par_set_fallback(false);

    label("libparallel");
    puts(par_version());
    print_backend(&par_serial_backend);
    print_backend(&par_omp_backend);
    print_backend(&par_cuda_backend);
    print_processor();
#ifdef PAR_INFO_CUDA
    print_driver();
    print_part("NVRTC", par_describe_nvrtc);
    print_part("kernel cache", par_describe_cache);
#endif
    return EXIT_SUCCESS;
}
