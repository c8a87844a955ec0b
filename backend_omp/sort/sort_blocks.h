/* A round of the sample sort that leaves most of the spare untouched, since fresh pages cost more than the round.
 *
 * Each thread reads a stripe of the range into a buffer for each bucket, and writes full buffers back over what it has
 * read, as blocks. The blocks then change places, so that each bucket has its own in order. Last, a bucket is settled:
 * its blocks move up, to let in what stayed in the buffers. This is the distribution of IPS4o (Axtmann and others,
 * 2017), made stable by giving each block its place beforehand. */
#ifndef PAR_OMP_SORT_BLOCKS_H
#define PAR_OMP_SORT_BLOCKS_H

#include "backend_omp/sort/sort.h"

#include <stdatomic.h>

typedef struct {
    size_t size[PAR_SAMPLE_BUCKETS];
    size_t blocks_before[PAR_SAMPLE_BUCKETS]; /* that earlier stripes have for the bucket */
} par_stripe;

typedef struct {
    const par_sort_team *team;
    par_sample_range range;
    size_t block;     /* items; the range is cut into slots of this size */
    par_items rooms;  /* one for each thread, at the end of the spare */
    par_items firsts; /* each bucket's first block, whose slot may reach into the bucket before */
    par_stripe *stripes;
    atomic_size_t *labels; /* of the block in each slot */
    const par_splitters *splitters;
    size_t *starts;
} par_blocks;

/* Of the team's memory. */
size_t par_blocks_bytes(const par_sort_team *team, size_t count);

/* False if the range is too short to gain. The first `reserved` items of the spare are left to the caller. */
bool par_plan_blocks(par_blocks *blocks, const par_sort_team *team, par_sample_range range, size_t reserved);

/* Writes where each bucket starts, and the last one ends. Each must then be settled, by any thread. */
void par_divide_into_blocks(par_blocks *blocks, const par_splitters *splitters, size_t *starts);
void par_settle_bucket(const par_blocks *blocks, size_t bucket);

#endif
