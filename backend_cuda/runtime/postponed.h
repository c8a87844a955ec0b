/* Compiling for a call that will not wait for it; see par_call's `postponed`. */
#ifndef PAR_CUDA_POSTPONED_H
#define PAR_CUDA_POSTPONED_H

#include "backend_cuda/jit/compile.h"

/* Where an errand leaves a kernel's image. It starts as NULL, and lasts as long as the process. */
typedef struct par_waiting_image *_Atomic par_image_slot;

/* Takes the image that waits in the slot. If there is none, it compiles one, or leaves the call an errand that will. */
par_status par_obtain_image(const par_call *call, const par_kernel_request *request, par_image_slot *slot,
                            par_kernel_image *image);

#endif
