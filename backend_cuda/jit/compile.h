/* From the user's functions and a kernel's name to machine code, through the disk cache or NVRTC. It needs no GPU. */
#ifndef PAR_JIT_COMPILE_H
#define PAR_JIT_COMPILE_H

#include "core/call.h"

typedef struct {
    const char *header; /* the file in backend_cuda/kernels that defines the template, such as "map.cuh" */
    const char *kernel; /* an instance of it, as written inside namespace par; function k is spelled `f<k>` */
    par_definition *const *functions;
    int function_count;
    int architecture;   /* such as 90 */
    int driver_version; /* as from cuDriverGetVersion */
} par_kernel_request;

/* A cubin, or PTX, for cuLibraryLoadData. */
typedef struct {
    void *code;
    size_t size;
    char *symbol; /* of the kernel */
} par_kernel_image;

/* In the generated source, `f0` is the constant `&the_function`, and so on; the function's own types are
 * laid out as on the host. Fails with PAR_ERROR_COMPILE, _UNAVAILABLE (no NVRTC) or _MEMORY. Safe from any thread. */
par_status par_compile_kernel(const par_call *call, const par_kernel_request *request, par_kernel_image *image);
void par_free_image(par_kernel_image *image);

/* Whether the GPU compiler accepts a function by itself. */
par_status par_compile_function(const par_call *call, par_definition *function);

/* Equal for two functions only if they compile to the same code. Cheap after the first time. */
void par_function_digest(par_definition *function, uint64_t digest[2]);

#endif
