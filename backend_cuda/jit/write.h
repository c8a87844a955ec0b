/* From a PAR_FUNCTION to C++ that NVRTC accepts, and that means the same. */
#ifndef PAR_JIT_WRITE_H
#define PAR_JIT_WRITE_H

#include "core/text.h"

#include <parallel.h>

/* The most text that a function and all that it uses may have, after macro expansion. */
enum { PAR_MAX_SOURCE = 1 << 20 };

typedef struct {
    const par_source *where; /* the PAR_FUNCTION or PAR_CODE at fault */
    char text[1000];         /* the cause and the remedy */
    const char *undefined;   /* during the translation, the name if the cause is that it has no definition */
} par_refusal;

/* Appends a namespace that holds the function and what it uses, and `par::f<index>()`, its address. Lines that start
 * with #line only say where the text came from. Fails with PAR_ERROR_COMPILE or _ARGUMENT and a refusal, or _MEMORY. */
par_status par_write_function(const par_definition *function, int index, par_text *out, par_refusal *refusal);

#endif
