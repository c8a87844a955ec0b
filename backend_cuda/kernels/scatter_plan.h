/* What the scattering kernels are told, and the numbers that tune them. Both C and CUDA read this. */
#ifndef PAR_KERNELS_SCATTER_PLAN_H
#define PAR_KERNELS_SCATTER_PLAN_H

/* The times are for a histogram of 2^28 bytes on an H100. */
enum {
    PAR_SCATTER_THREADS = 512,
    PAR_SCATTER_BYTES = 32,            /* per thread: 95 us, against 118 with 16 */
    PAR_SCATTER_BLOCKS = 3,            /* on a multiprocessor, for one small column; 4 spill, and take 343 us */
    PAR_SCATTER_CELL_BYTES = 41 << 10, /* of a block's 48 KiB of shared memory; the rest finds the hot slots */
    PAR_SCATTER_COPY_BYTES = 256,      /* of all the copies of a slot... */
    PAR_SCATTER_FEWEST_COPIES = 4,     /* ...unless they would be fewer than this */
    PAR_SCATTER_FEWEST_HOT = 16,       /* slots, beside a cell for every other... */
    PAR_SCATTER_MOST_HOT = 192,        /* ...and however much room there is */
    PAR_SCATTER_VOTES = 1024,          /* elements that choose them... */
    PAR_SCATTER_TERM = 16,             /* ...for this many tiles */
    PAR_SCATTER_RUN_LANES = 8,         /* that must continue a run of one slot, for a warp to join it first */
    PAR_JOIN_BLOCKS_THREADS = 256,
};

typedef struct {
    long long first, end;
    unsigned long long slots;
    int *flag;
    /* Without an identity, block b leaves its total of slot s at [b * slots + s], and whether it has one. */
    void *partials;
    unsigned char *present;
    unsigned hot_slots, blocks;
    int resets; /* there is one block, which overwrites the totals */
} par_gpu_scatter_job;

#endif
