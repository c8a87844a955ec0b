/* What each kernel is told, in front of its expressions' words. Both C and CUDA read this. */
#ifndef PAR_KERNELS_JOBS_H
#define PAR_KERNELS_JOBS_H

enum {
    PAR_INLINE_WORDS = 4000, /* with more, a kernel's parameter holds their address */
    PAR_MOST_JOB_BYTES = 160,
};

/* A par_layout, with what it takes to divide by its width. */
typedef struct {
    unsigned long long base;
    long long step, width, pitch, skip;
    unsigned long long reciprocal; /* (2^64 - 1) / width */
} par_gpu_layout;

/* These are zero between kernels. */
typedef struct {
    unsigned long long found;
    unsigned finished_blocks;
} par_gpu_counters;

/* Where the tiles of a launch leave totals for each other: see lookback.cuh. It is zero before its first launch. */
enum { PAR_BOARD_WORDS = 1 << 15, PAR_LAUNCHES_PER_WIPE = 1 << 20 };

typedef struct {
    unsigned launches;
    unsigned padding[63];
    unsigned long long words[PAR_BOARD_WORDS]; /* a board that is cleared before each launch may have more */
} par_gpu_board;

typedef struct {
    long long first, end;
    long long origin; /* of tile 0; at most `first` */
    long long tile;   /* elements per block: a whole tile, or one per thread */
} par_gpu_map_job;

typedef struct {
    par_gpu_layout to, from;
    long long unit; /* the bytes of one access: 1, 2, 4, 8 or 16 */
    long long units, units_per_element;
} par_gpu_move_job;

typedef struct {
    long long x_first, x_end, y_first, y_end; /* of the outputs */
    long long width, height;
    long long tiles_across, tiles;
    void *scratch; /* for tiles that do not fit in shared memory */
    long long edge;
} par_gpu_stencil_job;

typedef struct {
    long long first, end;
    void *partials, *result; /* without a result, the blocks only leave their partials */
    par_gpu_counters *counters;
    int rounds, has_init;
} par_gpu_reduce_job;

typedef struct {
    long long first, end;
    long long *partials, *index;
    void *best;
    par_gpu_counters *counters;
} par_gpu_search_job;

typedef struct {
    long long first, end;
    unsigned long long *counts;
    long long bins;
} par_gpu_histogram_job;

typedef struct {
    long long first, end;
    par_gpu_board *board;
    const void *carry_in;
    void *carry_out;
    long long *runs;
    int exclusive, has_init;
} par_gpu_scan_job;

typedef struct {
    long long first, end;
    par_gpu_board *board;
    long long *count;
    int keep_first, in_place;
} par_gpu_select_job;

#endif
