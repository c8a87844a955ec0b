/* The bytes of one file in the disk cache. */
#ifndef PAR_JIT_ENTRY_H
#define PAR_JIT_ENTRY_H

#include "backend_cuda/jit/compile.h"
#include "core/text.h"

/* Decoding fails if the bytes are damaged, for another key, or too new for the driver. */
void par_encode_entry(const char *key, int oldest_driver, const par_kernel_image *image, par_text *entry);
bool par_decode_entry(const char *bytes, size_t size, const char *key, int driver_version, par_kernel_image *image);

#endif
