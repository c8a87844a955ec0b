/* Which backend runs a call. */
#ifndef PAR_CHOICE_H
#define PAR_CHOICE_H

#include "dispatch/frame.h"

/* Sets f->wanted, f->queue and the thread count from the call's last argument. */
void par_read_backend(par_frame *f, const par_arg *arg);

/* The wanted backend or, if it is absent, the next. */
const par_backend_table *par_choose_backend(par_frame *f);

/* Whether USING_AUTO takes this call's host data to the GPU. */
bool par_is_sure_to_pay(const par_frame *f);

/* Whether a call that failed with `status` should run again: with the scratch that queued calls were holding, or on the
 * CPU, which the user has then been told. */
bool par_should_try_again(par_frame *f, par_status status);

/* Notes where the call went, for par_last_backend and the log. */
void par_note_backend(const par_frame *f);

/* The fastest backend that the host has. */
const par_backend_table *par_host_backend(void);

#endif
