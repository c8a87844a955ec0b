/* What the host tells the kernels that work along an axis. Both C and CUDA read this file. */
#ifndef PAR_KERNELS_LINES_H
#define PAR_KERNELS_LINES_H

#include "jobs.h"

/* The figures are fractions of a device copy's speed, for 2^26 floats on an H100. */
enum {
    PAR_LINE_THREADS = 256,
    PAR_LINE_TILE_BYTES = 32768, /* a scan of rows of 1024 reaches 1.00, and 0.84 with half */
    PAR_LINE_SMALL_VALUE = 8,    /* bytes; a tile of larger values is half as large, which leaves room for its totals */
    PAR_LINE_BATCHES = 4,        /* at most, in which a tile moves */
    PAR_STRIP_BYTES = 256,       /* of a row, in a tile of long columns */

    PAR_FOLD_SHORT_LINE = 64, /* up to this, the runs of one line share few banks */
    /* Past so many results of pieces, a thread block takes several tiles of a long line, up to 2^DOUBLINGS. That
     * bounds the scratch, and costs up to 0.06. */
    PAR_FOLD_RESULTS = 1 << 19,
    PAR_FOLD_DOUBLINGS = 5,

    PAR_CHAIN_PREFETCH_TILES = 128, /* ahead: rows of 2^22 reach 0.82, 0.77 with 400, and 0.75 with no prefetch */
    PAR_CHAIN_PAUSE_NS = 100,       /* between looks at the board */
    PAR_CHAIN_WORDS = 1 << 19,      /* on a scan's board; a grid that needs more is scanned in several launches */

    /* Lines of bytes are sorted by counting if they have at least LINE elements, and at most ASPECT times as many as
     * there are lines. Fewer lines would leave the GPU idle. */
    PAR_COUNTED_LINE = 512,
    PAR_COUNTED_ASPECT = 1024,
    PAR_COUNTED_RANGE = 8192,     /* the fewest in a range without lines... */
    PAR_COUNTED_SHARE = 16 << 10, /* ...and for each block there */
    PAR_BYTE_VALUES = 256,
};

/* The most columns in a tile of `size` elements whose lines go on in other tiles. It then has at least 32 rows. */
#define PAR_PIECE_COLUMNS(size) ((size) < 64 * 32 ? (size) / 32 : 64)

/* How a launch cuts a par_lines into tiles. A tile is one of:
 *   - several whole blocks;
 *   - some whole rows of one block;
 *   - some rows of a strip of one block's columns. The strips' width is a power of two.
 * The first two are flat: they are one stretch of the range. A line that is longer than a thread block's share is cut
 * into pieces. Thread blocks count through the strips first, then the pieces, then the blocks. */
typedef struct {
    long long first;
    long long inner, length;
    long long blocks, columns; /* that the launch covers */
    int tile_blocks, tile_rows, tile_columns;
    int rounds; /* the tiles in a piece; a power of two */
    long long strips, pieces;
} par_line_tiling;

/* There is one result for each piece. They make a grid like the input, with lines of `pieces` elements. */
typedef struct {
    par_line_tiling tiling;
    long long first_result;
    const long long *positions; /* if the elements are the extremes of pieces: where each lies along its line */
    long long has_init;
} par_gpu_fold_job;

typedef struct {
    par_line_tiling tiling;
    par_gpu_board *board; /* cleared; NULL if there is one piece */
    const void *carry_in;
    void *carry_out; /* it may be carry_in */
    long long exclusive;
} par_gpu_scan_along_job;

typedef struct {
    void *keys;
    int length;
    int flip; /* the bits to invert in a key, so that the keys' order is that of unsigned bytes */
} par_gpu_count_job;

typedef struct {
    unsigned char *keys;
    long long count;
    unsigned long long *counts; /* by rank */
    int flip;
} par_gpu_bytes_job;

#endif
