#ifndef PAR_SCATTER_REDUCE_H
#define PAR_SCATTER_REDUCE_H

#include "dispatch/node.h"

/* out[indices[i]] = op(out[indices[i]], value[i]) for i < n. The values have the accumulator's type. */
typedef struct par_scattering {
    int64_t n, slots;
    par_expr *indices, *value, *out;
    par_expr *op;
    int builtin; /* the operator that `op` was made from, or 0 */
} par_scattering;

void par_scatter_reduce(par_frame *f, par_scattering given);

/* The constant that a built-in operator leaves any value of the type unchanged with, or NULL if none is known. */
par_expr *par_identity_of(par_frame *f, int builtin, par_type type);

#endif
