#include "calls.h"

#include "functions.h"

#define WIDE_DEFINE(name, In, Out, call)                                 \
    par_status wide_##name(const wide_arrays *a) {                       \
        const In *x = a->x, *y = a->y;                                   \
        const uint32_t *index = a->index;                                \
        Out *out = a->out, *out2 = a->out2;                              \
        size_t n = a->n, m = a->m, *count = a->count;                    \
        par_backend on = a->on;                                          \
        (void)x, (void)y, (void)index, (void)out2, (void)m, (void)count; \
        return call;                                                     \
    }

WIDE_CALLS(WIDE_DEFINE)
