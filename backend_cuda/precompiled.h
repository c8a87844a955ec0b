#ifndef PAR_CUDA_PRECOMPILED_H
#define PAR_CUDA_PRECOMPILED_H

#include <cuda.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The kernel of this name that nvcc built into the library, or NULL. A context must be current. */
CUkernel par_find_precompiled(const char *name);

#ifdef __cplusplus
}
#endif

#endif
