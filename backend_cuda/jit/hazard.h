/* What might make a function fail or act otherwise on the GPU, though NVRTC accepts it. */
#ifndef PAR_JIT_HAZARD_H
#define PAR_JIT_HAZARD_H

#include <parallel.h>

/* NULL, or a reason such as "it prints". It is cheap after the first time. */
const char *par_hazard_of(par_definition *function);

#endif
