/* NVRTC, loaded on first need. */
#ifndef PAR_JIT_NVRTC_H
#define PAR_JIT_NVRTC_H

#include "backend_cuda/jit/compile.h"
#include "core/text.h"

typedef struct {
    const char *source;
    const char *kernel; /* an expression for its address */
    bool contract;
    int architecture;   /* 0 for any */
    int driver_version; /* 0 for any */
} par_nvrtc_job;

/* The options that depend on no job. */
enum { PAR_NVRTC_OPTIONS = 5 };
extern const char *const par_nvrtc_options[PAR_NVRTC_OPTIONS];

/* Sets `oldest_driver` to the first driver version that can load the image. On PAR_ERROR_COMPILE and _UNAVAILABLE,
 * `log` says why. */
par_status par_nvrtc_compile(const par_nvrtc_job *job, par_kernel_image *image, int *oldest_driver, par_text *log);

/* Its file and version; or false, and where the library looked and what to do. */
bool par_describe_nvrtc(char *text, size_t size);

#endif
