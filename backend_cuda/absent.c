/* Stands in for the CUDA backend in a build without it. */
#include "core/backend.h"

static const char *absence(void) {
    return "this libparallel was built without CUDA; install the CUDA Toolkit, and rebuild it with -Dcuda=enabled";
}

const par_backend_table par_cuda_backend = {.id = USING_CUDA, .absence = absence};
