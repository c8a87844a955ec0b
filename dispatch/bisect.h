/* Reading and searching ranges that may be larger than the GPU. The host fetches the few elements that are wanted, and
 * the GPU computes with them. */
#ifndef PAR_BISECT_H
#define PAR_BISECT_H

#include "dispatch/node.h"

typedef struct {
    par_expr *x;
    int64_t length;
} par_searched;

/* The elements at `count` positions. The steps that this adds read those anew each time that they run. */
par_expr *par_picked(par_frame *f, par_searched range, const int64_t *positions, int64_t count);

/* A search of the elements from `low` up to `high` for the first that does not precede a bound. Both end up there. */
typedef struct {
    int64_t low, high;
    int64_t bound; /* its position */
    bool ties_precede;
    bool crosswise; /* the bound of element i is at `bound - i`, as on a diagonal of a merge */
} par_bisection;

/* Runs the steps so far, and then all these searches side by side. */
void par_bisect(par_frame *f, const par_expr *order, par_searched sorted, par_searched bounds, par_bisection *search,
                int64_t count);

#endif
