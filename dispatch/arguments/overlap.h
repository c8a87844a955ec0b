/* The overlap rule. */
#ifndef PAR_OVERLAP_H
#define PAR_OVERLAP_H

#include "dispatch/frame.h"

/* Notes that the call reads or writes an array's first `count` elements. `role` names it in an error. */
void par_note_access(par_frame *f, const par_expr *array, int64_t count, bool written, const char *role);

/* Notes that only the first `count` elements of an output, which may be NULL, are sure to be written. */
void par_note_length(par_frame *f, const par_expr *out, int64_t count);

/* What would happen if an output of a data-dependent length, which may be NULL, grew as long as it can. An array that
 * is exactly sized may well have another right behind it, so this alone is no error. */
typedef enum {
    PAR_STAYS_CLEAR,
    PAR_TRAILS_INPUT, /* it would reach only inputs, and only elements that a walk in order has read by then */
    PAR_MAY_COLLIDE,
} par_growth;

par_growth par_growth_of(const par_frame *f, const par_expr *out);

/* Once its length is known: throws if the parts of a zip run into each other, or into anything else. */
void par_require_room(par_frame *f, const par_expr *out, int64_t count);

/* Throws if two parts of a written zip start at one place, which the rule for elements in step would let pass. */
void par_require_separate_parts(par_frame *f, const par_expr *zip, const char *role);

/* Whether the first `count` elements of `array` share a byte with a noted access. */
bool par_is_accessed(const par_frame *f, const par_expr *array, int64_t count);

/* Throws PAR_ERROR_OVERLAP if the noted accesses break the rule. */
void par_check_overlaps(par_frame *f);

/* Whether the first `count` elements of the output `array` share a byte with those of any array that walks in e. */
bool par_shares_bytes(const par_expr *e, const par_expr *array, int64_t count);

#endif
