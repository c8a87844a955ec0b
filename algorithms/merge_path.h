/* Cutting two sorted ranges into portions that can be merged by themselves. */
#ifndef PAR_MERGE_PATH_H
#define PAR_MERGE_PATH_H

#include "dispatch/bisect.h"
#include "dispatch/staging/stage.h"

/* Gives each side a route, on which the two together have from 1 to `size` elements in a portion, even if they are not
 * sorted. With `keep_pairs`, keys that a set operation pairs are in one portion. It runs the steps so far. */
void par_cut_merge(par_frame *f, const par_expr *order, const par_searched side[2], int64_t size, bool keep_pairs,
                   par_route *route[2]);

#endif
