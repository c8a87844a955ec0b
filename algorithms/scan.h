#ifndef PAR_SCAN_H
#define PAR_SCAN_H

#include "dispatch/node.h"

/* A scan of n values into `out`, in its type, or in the values' if it is NULL. `init` may be NULL. */
par_scan_job par_read_scan(par_frame *f, par_scan_mode mode, int64_t n, par_expr *value, par_expr *out,
                           const par_arg *init, const par_arg *op);

#endif
