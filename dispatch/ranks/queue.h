/* A queue that several ranks hold together. core/network.h declares the function that makes one. */
#ifndef PAR_RANKS_QUEUE_H
#define PAR_RANKS_QUEUE_H

#include "dispatch/arguments/argument.h"
#include "dispatch/queue.h"
#include "dispatch/ranks/meeting.h"

/* The ranks of a call's last argument, or NULL if it is no such queue. */
static inline par_ranks *par_ranks_of(const par_arg *backend) {
    const par_queue *queue =
        par_class_of(backend->type) == PAR_CLASS_QUEUE_ ? (par_queue *)par_pointer_in(backend) : NULL;
    return queue ? queue->ranks : NULL;
}

/* The GPU that this rank takes, unless the options or the data name one. */
int par_gpu_in_turn(const par_ranks *r);

/* par_queue_destroy's part: it waits for the other ranks, frees `r`, and returns the status that they share. */
par_status par_leave_ranks(par_ranks *r, par_status status);

#endif
