#include "backend_cuda/runtime/errors.h"

#include "backend_cuda/runtime/driver.h"

#include <cuda_runtime_api.h>

typedef enum { REFUSAL, FAULT, ASSERTION, NO_ROOM, NO_CODE, NO_JIT, OLD_DRIVER, BUSY, MPS, BAD_HANDLE, CAPTURE } cause;

/* Faults that a driver may report though the toolkit of the build has no name for them. */
enum { CONTAINED = 226, TENSOR_MEMORY_LEAK = 721 };

static const struct {
    par_status status;
    const char *remedy;
} causes[] = {
    [REFUSAL] = {PAR_ERROR_UNAVAILABLE, "check the driver and the GPU with nvidia-smi, or use USING_MULTI_CORE"},
    [FAULT] = {PAR_ERROR_DEVICE, "CUDA may now be unusable until the process restarts; look for an index out of range "
                                 "in a function, an array shorter than its count, or a host pointer inside a struct"},
    [ASSERTION] = {PAR_ERROR_DEVICE, "an assert failed in a function, and CUDA is now unusable until the process "
                                     "restarts; its message is on stderr"},
    [NO_ROOM] = {PAR_ERROR_MEMORY, "free some GPU memory, or use USING_MULTI_CORE"},
    [NO_CODE] = {PAR_ERROR_UNAVAILABLE,
                 "upgrade the driver, or build libparallel with this GPU in -Dgpu_architectures"},
    [NO_JIT] = {PAR_ERROR_UNAVAILABLE, "install the driver's PTX compiler and unset CUDA_DISABLE_PTX_JIT, or build "
                                       "libparallel with this GPU in -Dgpu_architectures"},
    [OLD_DRIVER] = {PAR_ERROR_UNAVAILABLE, "upgrade or reinstall the NVIDIA driver"},
    [BUSY] = {PAR_ERROR_UNAVAILABLE,
              "make the call before the process exits, and while no other process has the GPU to itself"},
    [MPS] = {PAR_ERROR_UNAVAILABLE, "check that the MPS server is running, and has room for another client"},
    [BAD_HANDLE] =
        {PAR_ERROR_ARGUMENT,
         "check that the arrays are as long as their counts, and that the stream and its context still exist"},
    [CAPTURE] = {PAR_ERROR_ARGUMENT,
                 "the call would have to wait for a stream that is being captured into a CUDA graph; "
                 "use a queue, or capture a non-blocking stream"},
};

/* The runtime gives the driver's errors the same numbers, and has some more of its own. Faults are listed one by one,
 * since every other error leaves the GPU as it was. */
static cause cause_of(int code) {
    switch (code) {
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CONTAINED:
    case TENSOR_MEMORY_LEAK:
    case CUDA_ERROR_MPS_CLIENT_TERMINATED:
    case CUDA_ERROR_EXTERNAL_DEVICE:
    case CUDA_ERROR_UNKNOWN: return FAULT;
    case CUDA_ERROR_ASSERT: return ASSERTION;
    case CUDA_ERROR_OUT_OF_MEMORY: return NO_ROOM;
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    case CUDA_ERROR_INVALID_PTX:
    case CUDA_ERROR_INVALID_IMAGE:
    case cudaErrorInvalidDeviceFunction: return NO_CODE;
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    case CUDA_ERROR_JIT_COMPILATION_DISABLED: return NO_JIT;
    case CUDA_ERROR_STUB_LIBRARY:
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
    case cudaErrorInsufficientDriver:
    case cudaErrorCallRequiresNewerDriver: return OLD_DRIVER;
    case CUDA_ERROR_DEINITIALIZED:
    case CUDA_ERROR_DEVICE_UNAVAILABLE: return BUSY;
    case CUDA_ERROR_MPS_CONNECTION_FAILED:
    case CUDA_ERROR_MPS_RPC_FAILURE:
    case CUDA_ERROR_MPS_SERVER_NOT_READY:
    case CUDA_ERROR_MPS_MAX_CLIENTS_REACHED:
    case CUDA_ERROR_MPS_MAX_CONNECTIONS_REACHED: return MPS;
    case CUDA_ERROR_INVALID_VALUE:
    case CUDA_ERROR_INVALID_HANDLE:
    case CUDA_ERROR_INVALID_CONTEXT:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED: return BAD_HANDLE;
    case CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED:
    case CUDA_ERROR_STREAM_CAPTURE_INVALIDATED:
    case CUDA_ERROR_STREAM_CAPTURE_ISOLATION:
    case CUDA_ERROR_STREAM_CAPTURE_IMPLICIT:
    case CUDA_ERROR_CAPTURED_EVENT: return CAPTURE;
    default: return REFUSAL;
    }
}

bool par_is_fault(CUresult result) { return causes[cause_of((int)result)].status == PAR_ERROR_DEVICE; }

bool par_lacks_code(cudaError_t error) { return cause_of((int)error) == NO_CODE || cause_of((int)error) == NO_JIT; }

static par_status fail(const par_call *call, int code, const char *action, const char *name, const char *text) {
    cause c = cause_of(code);
    return par_fail(call, causes[c].status, "%s failed with %s (%s); %s", action, name, text, causes[c].remedy);
}

static const char *describe(CUresult result, __typeof__(par_driver.cuGetErrorName) by) {
    const char *text = NULL;
    return by(result, &text) == CUDA_SUCCESS && text ? text : "an unknown error";
}

const char *par_driver_error_text(CUresult result) { return describe(result, par_driver.cuGetErrorString); }

par_status par_driver_check(const par_call *call, CUresult result, const char *action) {
    if (result == CUDA_SUCCESS) return PAR_OK;
    return fail(call, (int)result, action, describe(result, par_driver.cuGetErrorName), par_driver_error_text(result));
}

par_status par_runtime_check(const par_call *call, cudaError_t error, const char *action) {
    if (error == cudaSuccess) return PAR_OK;
    return fail(call, (int)error, action, cudaGetErrorName(error), cudaGetErrorString(error));
}
