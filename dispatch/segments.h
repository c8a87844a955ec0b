/* Offsets that mark out segments: the view par_segment, and the segmented reduction. */
#ifndef PAR_SEGMENTS_H
#define PAR_SEGMENTS_H

#include "dispatch/node.h"

/* Element i's segment, for i < n. There are segments + 1 offsets, of any integer type. */
par_expr *par_segment_of(par_frame *f, par_expr *offsets, int64_t segments, int64_t n);

/* Adds the steps that such views need before any other. The backend has just been settled. */
void par_settle_segment_views(par_frame *f);

/* As primitive.h's, with offsets of any integer type in any memory. Without an output, it only checks those. */
void par_add_segmented_reduce(par_frame *f, par_segmented_reduce_job job);

#endif
