/* Maps so short that a plan, and its way to the members' caches, would take much of their time. */
#ifndef PAR_OMP_SHORT_MAPS_H
#define PAR_OMP_SHORT_MAPS_H

#include "backend_serial/short_jobs.h"

/* How to run the job, or NULL if it needs a plan. A function's first job does, to find out what it costs. */
par_short_run *par_choose_short_map(const par_call *call, const par_map_job *job);

#endif
