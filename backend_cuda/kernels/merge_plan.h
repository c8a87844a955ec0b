/* What the host tells the kernels that sort, merge and combine sets. Both C and CUDA read this file. */
#ifndef PAR_MERGE_PLAN_H
#define PAR_MERGE_PLAN_H

#include "jobs.h"

/* Where the merge path crosses the start of a tile. */
typedef struct {
    long long taken; /* keys of the first run that come before the tile */
    /* Only the segment that spans both runs is merged. Counting from the cut, and up to a tile, it starts after `lead`
     * keys of the first run and ends after `reach` keys of the second. */
    int lead, reach;
} par_cut;

/* An inconsistent order can give cuts that cross, and the pass would then lose some keys and repeat others. Its source
 * is still whole, so it stamps a flag, later passes do nothing, and the source is restored if it is not the result. */
enum { PAR_INTACT, PAR_SOURCE_IS_RESULT, PAR_RESTORE_SOURCE };

/* One pass merges each pair of runs. Pair p starts at element p * (run[0] + run[1]) of both sides and of the output.
 * If there are lines, the pairs and the tiles start anew with each. */
typedef struct {
    const void *keys[2], *values[2];
    void *keys_out, *values_out;
    long long count, run[2];
    const long long *offsets; /* NULL without segments */
    long long segments;
    long long window;       /* if set, a tile is the whole segments that start within so many elements */
    long long line;         /* the length of each, or 0 without lines; with segments, the room that each gets */
    par_cut *cuts;          /* one per tile, or NULL if each tile finds its own */
    unsigned char *settled; /* in a sort: whether a tile is the same in the source and the output */
    int *flag;              /* NULL if there is only one tile */
    int stamp;
    int level; /* a pair has up to 2^level tiles */
} par_merge_plan;

typedef struct {
    par_merge_plan merge; /* of one pair; keys_out may be NULL */
    par_gpu_board *board;
    long long room, *kept;
    short keeps_unpaired[2], keeps_paired[2]; /* by side */
} par_set_plan;

#endif
