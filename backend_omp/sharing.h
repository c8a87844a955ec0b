/* Sharing one run of a task among a team, if and when that pays.
 *
 * The calling thread starts alone, and finds out what an element costs (estimate.c). The rest is then cut into pieces,
 * which the team's members take in any order (sharing.c), or as a chain of tiles (chain.c). */
#ifndef PAR_SHARING_H
#define PAR_SHARING_H

#include "backend_omp/team.h"
#include "backend_omp/tuning.h"
#include "backend_serial/tasks.h"

#include <semaphore.h>

/* Processors fetch cache lines in pairs, so what different threads write lies this far apart. */
enum { PAR_APART = 2 * PAR_LINE };

typedef struct par_member {
    /* The pieces of its share that nobody has taken. */
    alignas(PAR_APART) _Atomic int64_t next;
    int64_t end;

    /* A gate of the chain, at which any member's tile may wait. */
    alignas(PAR_APART) _Atomic int64_t turn;
    struct par_member *sleeper;

    alignas(PAR_APART) par_worker worker;
    int64_t ticks, count; /* of the work that it did */

    /* While it sleeps in the chain. */
    par_chained_tile *tile;
    struct par_member *next_linked;
    sem_t linked;
} par_member;

typedef struct par_sharing {
    par_call *call;
    par_task *task;
    /* Options, which start as zeros. */
    size_t result_size; /* asks for `results`, with this many bytes for each piece */
    bool may_stop;      /* the task may end early, as a search does */
    /* In place of the task's own work, for the team's pieces. */
    bool (*work)(struct par_sharing *s, par_member *member, par_range piece);
    /* Runs on each member after its last piece. */
    void (*after_work)(struct par_sharing *s, int member, int members);

    /* Set by par_sharing_begin. */
    int threads;
    double cost;   /* of an element: see cost.h */
    int64_t done;  /* elements that the calling thread did alone */
    int64_t grain; /* a power of two; the team's pieces end at its multiples, counted from the range's start */
    struct par_block *block;
    par_member *member;
    char *worker_memory, *results;

    int members;       /* that took part */
    int shares;        /* that they take pieces from; with none, each has only its own */
    size_t task_bytes; /* of the task and its terms, which members prefetch */
} par_sharing;

/* Begins the task, and works on the calling thread for as long as a team would not pay. Returns whether there is a
 * rest for a team. Either way par_sharing_end must follow, which ends the task. */
bool par_sharing_begin(par_sharing *s);
par_status par_sharing_end(par_sharing *s);

/* Each of these does that rest. The first gives every member a stretch of its own, and in a long task lets it help
 * others afterwards. The second starts pieces of up to `longest` elements in order. The third also takes each through
 * the task's phases. */
void par_share_evenly(par_sharing *s);
void par_share_in_order(par_sharing *s, int64_t longest);
void par_share_as_chain(par_sharing *s, int64_t longest);

/* The calling thread has just written a job, and after it a step of that many bytes. Following their pointers would
 * fetch them from its cache one after the other, so a member asks for them all at once. */
static inline void par_prefetch_job(const void *step, size_t bytes) {
    for (int64_t at = -PAR_OMP_JOB_BYTES; at < (int64_t)bytes; at += PAR_LINE) __builtin_prefetch(par_moved(step, at));
}

/* The next call will write those same lines, and would take them back from the members one after the other. */
static inline void par_reclaim_job(const void *step, size_t bytes) {
    for (int64_t at = -PAR_OMP_JOB_BYTES; at < (int64_t)bytes; at += PAR_LINE)
        __builtin_prefetch(par_moved(step, at), 1);
}

/* For the three files themselves. */

static inline int64_t par_elements_left(const par_sharing *s) { return s->task->range.count - s->done; }

/* Does about `count` more elements on the calling thread. */
void par_work_alone(par_sharing *s, int64_t count);

/* The cost of an element, or 0 if the task is better finished alone. It may do some of the task to find out. */
double par_estimate_cost(par_sharing *s);

/* Many pieces for each thread, but none shorter than `ticks` unless some thread would then have none. */
int64_t par_grain_for(const par_sharing *s, int64_t ticks);

#endif
