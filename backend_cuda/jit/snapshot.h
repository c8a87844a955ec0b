/* A copy of a request with all the text that compiling it reads. It stays good when the functions' file is unloaded. */
#ifndef PAR_JIT_SNAPSHOT_H
#define PAR_JIT_SNAPSHOT_H

#include "backend_cuda/jit/compile.h"

/* The copy lives in the arena, and its functions have no code for the CPU. Returns false if memory ran out. */
bool par_snapshot_request(par_arena *arena, const par_kernel_request *request, par_kernel_request *copy);

#endif
