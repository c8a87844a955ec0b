/* Compiled kernels on disk, one file each. Whatever goes wrong here costs only a compilation. */
#ifndef PAR_JIT_CACHE_H
#define PAR_JIT_CACHE_H

#include "backend_cuda/jit/compile.h"
#include "backend_cuda/text.h"

/* `key` is all that the code depends on. An entry holds its whole key, so no hash has to be trusted. */
bool par_cache_load(const char *key, int driver_version, par_kernel_image *image);
void par_cache_store(const char *key, int oldest_driver, const par_kernel_image *image);

/* An entry's bytes. Decoding fails if they are damaged, for another key, or too new for the driver. */
void par_encode_entry(const char *key, int oldest_driver, const par_kernel_image *image, par_text *entry);
bool par_decode_entry(const char *bytes, size_t size, const char *key, int driver_version, par_kernel_image *image);

/* The folder and how full it is; or false, and why there is none and what to do. */
bool par_describe_cache(char *text, size_t size);

#endif
