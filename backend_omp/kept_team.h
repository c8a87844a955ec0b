/* One team for many steps. Between their tasks its members wait for the next, and do not go back to OpenMP. */
#ifndef PAR_KEPT_TEAM_H
#define PAR_KEPT_TEAM_H

#include "backend_omp/team.h"

typedef struct par_kept_team par_kept_team;

/* Runs a step on the calling thread, with call->team set. */
par_status par_run_with_kept_team(par_call *call, par_step *step);

int par_kept_team_size(const par_kept_team *team);

/* par_omp_run, on the team's first `members`. */
void par_command_team(par_kept_team *team, int members, par_team_work *work, void *context);

#endif
