/* What each kernel is told, in front of its expressions' words. Both C and CUDA read this. */
#ifndef PAR_KERNELS_JOBS_H
#define PAR_KERNELS_JOBS_H

enum {
    PAR_INLINE_WORDS = 4000, /* with more, a kernel's parameter holds their address */
    PAR_MOST_JOB_BYTES = 192,
    PAR_GPU_BAD_OFFSET = 2,
    PAR_GPU_TOP_SHIFT = 9,
    PAR_ROWS_WORDS = 6,       /* of a par_gpu_layout that has no planes */
    PAR_TILE_ALIGNMENT = 256, /* of the copies of windows; an element that needs more is copied to scratch */
};

typedef struct {
    unsigned long long value, reciprocal; /* (2^64 - 1) / value */
} par_gpu_divisor;

/* A par_layout. Where that has no rows or planes, this has a single one that never ends. */
typedef struct {
    unsigned long long base;
    long long step, skip;
    par_gpu_divisor width;
    long long pitch;
    par_gpu_divisor height;
    long long slice;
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

/* A map over the tiles of a box, which holds the range. The box may start before x = 0, so that vectors are aligned. */
typedef struct {
    long long first, end;
    long long low[3], high[3];
    long long row, plane; /* the strides of the flat index along y and z */
    par_gpu_divisor tiles_across, tiles_down;
    long long tiles;
    unsigned long long scratch, scratch_per_block; /* for windows that do not fit in shared memory */
    int shift[2];                                  /* log2 of a tile's extents, or of its threads', along x and y */
    int band;                                      /* log2 of the tiles along y that come before the next along x */
    int whole;                                     /* whether threads may take their items as aligned vectors */
} par_gpu_grid_job;

/* The grid of a reduction's windows. */
typedef struct {
    par_gpu_divisor width, height;
    long long whole;
} par_gpu_grid;

typedef struct {
    long long first, end;
    void *partials, *result; /* without a result, the blocks only leave their partials */
    par_gpu_counters *counters;
    int span; /* elements for each warp */
    int has_init;
} par_gpu_reduce_job;

typedef struct {
    long long first, end;
    long long *partials, *index;
    void *best;
    par_gpu_counters *counters;
} par_gpu_search_job;

typedef struct {
    long long first, end;
    const void *bound, *bound_position;
    void *positions;
    long long room, *count;
    par_gpu_counters *counters;
} par_gpu_sift_job;

typedef struct {
    long long first, end;
    par_gpu_board *board;
    const void *carry_in;
    void *carry_out;
    long long *runs;
    int exclusive, has_init;
} par_gpu_scan_job;

/* What a block of a segmented reduction says of the segments that it shares with others. */
typedef struct {
    long long segment; /* the one that began before its stretch and ends in it, or -1 */
    int has_head;      /* whether the stretch has any of that one's elements */
    int inherits_tail; /* whether one segment passes through all of the stretch */
} par_gpu_border;

typedef struct {
    long long count, segments;
    par_gpu_border *borders;
    void *partials; /* two for each block */
    par_gpu_counters *counters;
    int *flag;
} par_gpu_segmented_job;

typedef struct {
    long long first, end;
    par_gpu_board *board;
    long long *count;
    int keep_first, in_place;
} par_gpu_select_job;

#endif
