/* The bytes that some elements of an array occupy. */
#ifndef PAR_FOOTPRINT_H
#define PAR_FOOTPRINT_H

#include "core/backend.h"

/* The addresses from the lowest to just past the highest that some elements touch. */
typedef struct {
    uintptr_t start, end;
} par_span;

par_span par_span_of(const par_expr *array, par_range range);

static inline bool par_spans_meet(par_span a, par_span b) { return a.start < b.end && b.start < a.end; }

/* These two are exact for strided arrays, windows, and boxes of one array. For axes that are finely interleaved, they
 * may answer true although no byte is shared. */
bool par_ranges_meet(const par_expr *a, par_range in_a, const par_expr *b, par_range in_b);
bool par_overlaps_itself(const par_expr *array, int64_t count);

#endif
