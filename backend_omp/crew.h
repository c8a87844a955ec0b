/* Spreading one task over a team, if and when that pays. */
#ifndef PAR_CREW_H
#define PAR_CREW_H

#include "backend_omp/team.h"
#include "backend_serial/tasks.h"

typedef struct par_crew {
    par_task *task;
    /* Options, which start as zeros. */
    int64_t unit; /* if set, pieces must be multiples of this power of two */
    bool may_stop;
    /* In place of the task's own work, for the team's pieces. */
    bool (*work)(struct par_crew *crew, const par_worker *w, par_range piece);
    /* Runs on each member after its last piece. */
    void (*leave)(struct par_crew *crew, int member, int members);
    void *context;

    /* Set by par_crew_hire. */
    int threads;
    double cost;   /* see cost.h */
    int64_t done;  /* elements that the calling thread did alone */
    int64_t grain; /* a power of two; the team's pieces end at its multiples, counted from the range's start */
    struct par_seat *seats;
    char *memory;

    int members; /* that took part */
    int shares;
} par_crew;

/* Works on the calling thread for as long as a team would not pay. Returns whether there is a rest for one. */
bool par_crew_hire(par_crew *crew);

/* Each does that rest. The first gives every member a stretch of its own, and lets it help others afterwards. The
 * second starts the pieces in order. The third also takes each through a tile's phases. */
void par_crew_share(par_crew *crew);
void par_crew_in_order(par_crew *crew, int64_t longest);
void par_crew_chain(par_crew *crew, const par_tile_phases *phases, int64_t longest);
void par_crew_dismiss(par_crew *crew); /* does it on the calling thread after all */

const par_worker *par_crew_worker(const par_crew *crew, int member);

#endif
