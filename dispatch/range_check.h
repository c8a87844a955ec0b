/* Indices and offsets that the data gives. A backend raises a flag for one that is out of range, and goes on safely. */
#ifndef PAR_RANGE_CHECK_H
#define PAR_RANGE_CHECK_H

#include "dispatch/node.h"

/* Indices that raise the call's flag when they leave [0, length), and are then -1. An empty range fails at once. */
par_expr *par_watched(par_frame *f, par_expr *indices, int64_t length);

/* The part of that for a job which checks its own indices. */
void par_watch_length(par_frame *f, int64_t length);

/* Has *place point to the call's flag, now or once the backend is settled. */
void par_want_range_flag(par_frame *f, int **place);
void par_settle_range_flag(par_frame *f);

/* The frame looks at the flag after the last step, or leaves that to par_queue_wait if the call returns early. This
 * makes it look before it returns, whatever the queue; call it before reading the arguments. */
static inline void par_report_range_at_once(par_frame *f) { f->facts.range_at_once = true; }

/* Adds a step that waits, and fails if the flag is up. It does nothing in a call that leaves that to its queue. */
void par_add_range_check(par_frame *f);

/* Lowers a flag, and gives the error that it stood for, if any. `length` is -1 if it is not known. */
par_status par_take_range_error(const par_call *call, int *flag, int64_t length);

#endif
