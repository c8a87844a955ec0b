/* What the host tells the kernels that work along an axis. Both C and CUDA read this file. */
#ifndef PAR_KERNELS_LINES_H
#define PAR_KERNELS_LINES_H

#include "jobs.h"

/* The times are for 2^26 floats on an H100. */
enum {
    PAR_LINE_THREADS = 256,
    PAR_LINE_TILE_BYTES = 32768,
    PAR_LINE_BATCHES = 4,     /* at most */
    PAR_LINE_SMALL_VALUE = 8, /* bytes; a tile of larger values is half as large, which leaves room for its totals */
    PAR_STRIP_BYTES = 256,    /* of a row, in a tile of long columns */

    PAR_FOLD_SHORT_LINE = 64,   /* up to this, the runs of one line share few banks */
    PAR_FOLD_RESULTS = 1 << 19, /* of pieces; past this, a thread block takes several tiles of a long line */
    PAR_FOLD_DOUBLINGS = 5,     /* up to 2^5 of them */

    PAR_CHAIN_PREFETCH_TILES = 128,
    PAR_CHAIN_PAUSE_NS = 100,
    PAR_CHAIN_WORDS = 1 << 19, /* on a scan's board; a grid that needs more is scanned in several launches */

    PAR_BYTE_VALUES = 256,
    PAR_COUNTED_LINE = 512, /* lines of bytes from this length on are sorted by counting */
    PAR_COUNTED_ASPECT =
        1024, /* unless they are this many times as long as they are many, and would leave the GPU idle */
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

#endif
