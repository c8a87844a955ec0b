/* A map or a reduction that begins on the CPU, a piece at a time, and hands the rest to the GPU once that is ready and
 * worth it. Each element is still done once, and a reduction's tree stays the same. These are for a frame whose fact
 * `relays` is set, so every array is within the CPU's reach. */
#ifndef PAR_RELAY_H
#define PAR_RELAY_H

#include "dispatch/frame.h"

/* Whether the job has a function, and can be cut anywhere. */
bool par_can_relay_map(const par_frame *f, const par_map_job *job);
bool par_can_relay_reduce(const par_frame *f, const par_reduce_job *job);

/* These steps run once, and their jobs are never re-aimed. */
par_step *par_prepare_map_relay(par_frame *f, par_map_job *job);
par_step *par_prepare_reduce_relay(par_frame *f, par_reduce_job *job);

#endif
