/* The primitives along an axis, on arrays in any memory. Their ranges start at element 0, and are not empty. */
#ifndef PAR_LINES_H
#define PAR_LINES_H

#include "dispatch/node.h"

void par_add_reduce_along(par_frame *f, par_reduce_along_job job);
void par_add_extreme_along(par_frame *f, par_extreme_along_job job); /* with a `best`, nothing may need staging */
void par_add_scan_along(par_frame *f, par_scan_along_job job);

/* The largest `inner` with which those stream well, for lines of `length` elements. The bytes are those that are staged
 * for each element, and for each line. */
int64_t par_widest_block(par_frame *f, int64_t length, int64_t element_bytes, int64_t line_bytes);

#endif
