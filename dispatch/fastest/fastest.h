/* USING_FASTEST, for calls on host data; others go where USING_AUTO sends them.
 *
 *   policy.c   decides, from costs alone
 *   ledger.c   keeps those costs, for each kind of call that survey.c tells apart
 *   fastest.c  times each call, and gets the GPU ready once the policy wants it
 *   errand.c   starts CUDA and compiles, on another thread
 *   relay.c    hands the rest of a long call over
 *   visit.c    runs a call, or a piece of one, on the GPU */
#ifndef PAR_FASTEST_H
#define PAR_FASTEST_H

#include "dispatch/frame.h"

/* Sets the facts `timed` and `relays`, and the frame's contest if the first is true. */
const par_backend_table *par_choose_fastest(par_frame *f);

/* Takes note that a timed call, or a piece of it, has failed on the GPU. Returns whether the CPU should do it. */
bool par_retreat_from_gpu(par_frame *f, par_status status);

/* Takes note of a timed call that has succeeded. Returns whether it ended on the GPU. */
bool par_end_contest(const par_frame *f);

/* ---- For relay.c ---- */

typedef enum { PAR_GPU_READY, PAR_GPU_NOT_YET, PAR_GPU_RULED_OUT } par_readiness;

/* Whether the call can go to the GPU now. If not, this takes the next step towards that, if it pays. `prospect` is what
 * the GPU might save on the rest of the call. */
par_readiness par_ready_gpu(par_frame *f, double prospect);

/* Deals with the failure of a piece that has written nothing. */
par_readiness par_note_setback(par_frame *f, double prospect);

/* A line about the call, for PAR_LOG. */
__attribute__((format(printf, 2, 3))) void par_log_contest(const par_frame *f, const char *format, ...);

#endif
