#ifndef PAR_CUDA_PRECOMPILED_H
#define PAR_CUDA_PRECOMPILED_H

#include <cuda.h>
#include <driver_types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sets *kernel to the one of this name that nvcc built into the library, or to NULL if there is none. A context must
 * be current. */
cudaError_t par_find_precompiled(const char *name, CUkernel *kernel);

/* Whether such a handle is only the address of the kernel's stub on the host, as that of the CUDA 12.4 runtime is. The
 * driver does not know those. */
bool par_is_stub(CUkernel kernel);

/* The function behind one, in the current context. */
cudaError_t par_function_of_stub(CUkernel kernel, CUfunction *function);

#ifdef __cplusplus
}
#endif

#endif
