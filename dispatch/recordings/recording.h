/* A recording keeps the prepared steps of some calls on a queue, and all that those steps use.
 *
 * A recorded call runs its body as any other does, but in the recording's arena, scratch and lane, and hands its steps
 * over rather than run them. A call that meets the program's own graph capture is recorded too, and its steps then run
 * once, into that graph. */
#ifndef PAR_RECORDING_H
#define PAR_RECORDING_H

#include "dispatch/frame.h"

#include <pthread.h>

typedef struct par_recorded_call {
    struct par_recorded_call *next;
    par_site site;
    const char *algorithm;
    const par_pending *steps;
} par_recorded_call;

struct par_recording {
    par_queue *queue;    /* NULL once that is destroyed */
    par_recording *next; /* of the queue's */
    uint64_t recorder;   /* the number of the thread that is recording, or 0 */
    uint64_t capture;    /* the number of the program's capture that it serves, or 0 */
    unsigned forks;      /* that this process had come through */
    pthread_mutex_t in_use;

    bool on_gpu;
    int threads;
    par_recorded_call *calls, **last_call;
    par_status status; /* of the first call that failed */
    char *message;

    par_arena arena;
    par_block *shared, *apart; /* scratch, as in a frame */
    par_device_graph *graph;
    int *range_flag;  /* of all its calls on the GPU */
    bool cuda_memory; /* as in par_facts */
    bool spread;      /* its last replay used a second thread */
};

/* ---- recording.c ---- */

/* What this thread is recording on a queue, or NULL. */
par_recording *par_open_recording(par_queue *queue);

/* The one that serves the capture which the call has met. */
par_recording *par_recording_for_capture(par_frame *f);

bool par_came_through_fork(const par_recording *r);

/* For a queue that is going. The recordings that the program still holds are emptied, and the others freed. */
void par_drop_recordings(par_queue *queue);

/* ---- calls.c ---- */

/* Makes the call part of a recording, if this thread has one open on its queue or the call has met a capture. */
void par_join_recording(par_frame *f);

/* Gives the frame the recording's backend, arena and scratch, until par_leave_recording. */
void par_enter_recording(par_frame *f, par_recording *r);
void par_leave_recording(par_frame *f, par_status status);

/* Points the call at the backend that the recording is for. */
void par_follow_recording(par_frame *f, const par_recording *r);

/* In place of running the frame's steps. */
void par_hand_over_steps(par_frame *f);

/* Refuses an array that the recording's backend would have to stage. */
void par_require_in_place(par_frame *f, const par_expr *array, const char *role);

/* For a value that is the same for all elements, but may differ between replays. The CPU's loops want a constant, so
 * there it becomes one that a step sets anew in each replay. Outside a recording on the CPU, this is e itself. */
par_expr *par_as_late_constant(par_frame *f, par_expr *e);

static inline bool par_records_on_gpu(const par_frame *f) { return f->recording && f->recording->on_gpu; }

/* ---- replay.c ---- */

/* A step that runs a list of calls, so many times over. A bad index ends only its own call, as it does in a loop. */
typedef struct {
    par_step step;
    const par_recorded_call *calls;
    int64_t times;
} par_playback;

par_playback par_playback_of(const par_recorded_call *calls, int64_t times);

#endif
