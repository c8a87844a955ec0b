/* The text that calls a C++ function object on the GPU. */
#ifndef PAR_JIT_OBJECT_H
#define PAR_JIT_OBJECT_H

#include "backend_cuda/jit/tokens.h"

/* The declarations that go after its file's, which must have been read. They see no source whose order is above
 * *horizon. */
const char *par_object_source(par_translation *t, uint32_t *horizon);

/* The function among those. */
const char *par_object_function(const par_definition *function);

#endif
