/* Using the GPU for a call whose data lives on the host. */
#ifndef PAR_VISIT_H
#define PAR_VISIT_H

#include "dispatch/frame.h"

/* Settles a call on the GPU, with nothing pending there. A kernel that needs compiling is left in *postponed. */
void par_visit_gpu(par_frame *f, par_errand **postponed);

/* Runs `body` and its steps on the GPU, as a call of its own on behalf of f's, with `context` as its frame's `answer`.
 * An error is not reported. It is PAR_ERROR_RANGE if the data is at fault; otherwise *wrote says whether the caller's
 * memory may have changed. */
par_status par_run_visit(par_frame *f, par_body *body, void *context, bool *wrote);

/* Times a few copies, which takes some milliseconds. */
par_status par_measure_bus(par_frame *f, par_bus *bus);

/* An errand that starts CUDA on the call's GPU, or NULL if there is no memory. */
par_errand *par_starting_errand(const par_frame *f);

#endif
