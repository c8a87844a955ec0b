#ifndef PAR_TOP_K_H
#define PAR_TOP_K_H

#include "dispatch/node.h"

/* Two temporaries: some elements of a range, and their positions in it. */
typedef struct {
    par_expr *values, *positions;
    int64_t count;
} par_leaders;

/* At least the first k of x's n elements, sorted stably by `order`, for k of at least 1. It runs the steps so far. */
par_leaders par_top_k(par_frame *f, par_expr *x, int64_t n, int64_t k, par_expr *order);

/* For dense keys in which each line is in one piece: the places, rising, of some of each line's elements, among which
 * are its first k. *lines then describes those. NULL if k is too large for that to pay. */
par_expr *par_shortlist(par_frame *f, const par_expr *keys, par_lines *lines, int64_t k, par_expr *order);

#endif
