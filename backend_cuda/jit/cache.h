/* Compiled kernels on disk, one file each. Whatever goes wrong here costs only a compilation. */
#ifndef PAR_JIT_CACHE_H
#define PAR_JIT_CACHE_H

#include "backend_cuda/jit/compile.h"

/* `key` is all that the code depends on. An entry holds its whole key, so no hash has to be trusted. */
bool par_cache_load(const char *key, int driver_version, par_kernel_image *image);
void par_cache_store(const char *key, int oldest_driver, const par_kernel_image *image);

/* The folder and how full it is; or false, and why there is none and what to do. */
bool par_describe_cache(char *text, size_t size);

#endif
