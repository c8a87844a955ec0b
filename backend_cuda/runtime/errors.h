/* What CUDA's error codes mean for a call: its status, and the remedy in its message. */
#ifndef PAR_CUDA_ERRORS_H
#define PAR_CUDA_ERRORS_H

#include "core/call.h"

#include <cuda.h>
#include <driver_types.h>

/* PAR_OK for success; otherwise these record the failure of `action`, such as "copying to the GPU". */
par_status par_driver_check(const par_call *call, CUresult result, const char *action);
par_status par_runtime_check(const par_call *call, cudaError_t error, const char *action);

/* Whether the error says that the GPU has faulted, after which its context refuses all work. */
bool par_is_fault(CUresult result);

/* Whether the error says only that the library holds no code which this GPU and driver can load. */
bool par_lacks_code(cudaError_t error);

const char *par_driver_error_text(CUresult result);

#endif
