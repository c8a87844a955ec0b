/* How the ranks of a queue keep in step, so that all of them return one status and none hangs.
 *
 * A meeting is one small collective operation, of the same form wherever it is held. Each transfer directly follows
 * one, with nothing between them that can fail. A rank that fails goes to a meeting too, and so finds the others at
 * whichever they have reached. They learn of the failure there, and leave the call. */
#ifndef PAR_MEETING_H
#define PAR_MEETING_H

#include "core/network.h"
#include "dispatch/frame.h"

typedef enum {
    PAR_TOGETHER,
    PAR_AT_FAULT,  /* the call has ended, with an error of this rank's own */
    PAR_BLAMELESS, /* it has ended for the sake of another */
    PAR_CUT_OFF,   /* the network has failed */
} par_standing;

/* The ranks of a queue, as one of them sees them. */
typedef struct par_ranks {
    par_network network;

    /* The call in progress. */
    par_standing standing;
    int64_t *slabs;         /* where each rank's part starts along the split axis, and then where the last one ends */
    int64_t slab;           /* the elements in one */
    struct par_halo *halos; /* see halo.h */
    int seam;               /* the largest radius along the split axis */
} par_ranks;

/* What a meeting is about. All ranks must name the same one. */
typedef struct {
    const char *subject; /* it completes "the ranks disagree on" */
    uint64_t terms;
} par_topic;

static inline uint64_t par_hash_in(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

uint64_t par_hash_text(uint64_t hash, const char *text);

/* A subject, and the numbers that must agree. */
#define PAR_TOPIC(subject, ...) \
    par_make_topic(subject, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t), (int64_t[]){__VA_ARGS__})
par_topic par_make_topic(const char *subject, size_t count, const int64_t *terms);

/* Fails if a rank has, or if they disagree. Otherwise *largest, unless NULL, becomes the largest of any rank's. */
par_status par_meet(const par_call *call, par_ranks *r, par_topic topic, int64_t *largest);

/* The same for a body: it runs the steps so far, and returns the largest `own`. */
int64_t par_largest_of_ranks(par_frame *f, par_topic topic, int64_t own);

/* The meeting between preparing and running, before which no rank writes the caller's memory. */
void par_agree_to_run(par_frame *f);

/* The status for what a function of the network returned. */
par_status par_network_status(const par_call *call, par_ranks *r, const char *problem);

/* Ends a call that has no body, and gave `status` here. Returns that of the lowest rank which failed, with its message.
 */
par_status par_conclude(const par_call *call, par_ranks *r, par_status status);

/* The same for an attempt at a body. Returns whether all ranks make another. */
bool par_conclude_attempt(par_frame *f, par_status *status);

#endif
