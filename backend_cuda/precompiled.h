#ifndef PAR_CUDA_PRECOMPILED_H
#define PAR_CUDA_PRECOMPILED_H

#include <cuda.h>
#include <driver_types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sets *kernel to the one of this name that nvcc built into the library, or to NULL if there is none. A context must
 * be current. */
cudaError_t par_find_precompiled(const char *name, CUkernel *kernel);

#ifdef __cplusplus
}
#endif

#endif
