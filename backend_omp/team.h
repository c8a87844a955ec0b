/* Teams of OpenMP threads. No other file starts one.
 *
 * Work on a team calls neither par_scratch nor par_fail: it gets its memory beforehand. */
#ifndef PAR_TEAM_H
#define PAR_TEAM_H

#include "core/call.h"

/* NULL if teams can be started in this process, else why not. */
const char *par_omp_absence(void);

/* The most threads that this call may use, at least 1. It may cost a system call, so small jobs do not ask. */
int par_omp_threads(const par_call *call);

/* Runs work(context, member, members) once on each member of a team, and waits for all. The runtime may grant fewer
 * than `threads` members. Member 0 is the calling thread. Sets call->spread if there was another.
 * All members have the caller's rounding, flushing and traps, and the caller gets the exception flags of all. */
typedef void par_team_work(void *context, int member, int members);
void par_omp_run(par_call *call, int threads, par_team_work *work, void *context);

/* Within such work, waits for all of its `members`. The work must have asked for all of par_omp_threads. */
void par_omp_barrier(int members);

/* Runs task(context, index, member) for each index below `count`, on up to `threads` threads, and waits for all.
 * Tasks start in order, each on the next member that is free. */
typedef void par_team_task(void *context, int64_t index, int member);
void par_omp_for(par_call *call, int threads, int64_t count, par_team_task *task, void *context);

#endif
