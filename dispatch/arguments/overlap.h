/* The overlap rule. */
#ifndef PAR_OVERLAP_H
#define PAR_OVERLAP_H

#include "dispatch/frame.h"

/* Notes that the call reads or writes an array's first `count` elements. `role` names it in an error. */
void par_note_access(par_frame *f, const par_expr *array, int64_t count, bool written, const char *role);

/* Throws PAR_ERROR_OVERLAP if the noted accesses break the rule. */
void par_check_overlaps(par_frame *f);

/* Whether the first `count` elements of `array` share a byte with those of any array in e. */
bool par_shares_bytes(const par_expr *e, const par_expr *array, int64_t count);

/* The addresses from the lowest to just past the highest that some elements touch. */
typedef struct {
    uintptr_t start, end;
} par_span;

par_span par_span_of(const par_layout *layout, size_t size, par_range range);

static inline bool par_spans_meet(par_span a, par_span b) { return a.start < b.end && b.start < a.end; }

#endif
