/* The shapes of the kernels' tiles, for the kernels and for the C that launches them.
 *
 * `size` is the bytes of a job's widest element. A thread holds `GROUPS` vectors of `VECTOR` neighbouring elements.
 * docs/performance.md has the machine and the commands. */
#ifndef PAR_KERNELS_TUNING_H
#define PAR_KERNELS_TUNING_H

/* The largest power of two, from 1 to 32, of elements that fit in `bytes`. */
#define PAR_FITTING(bytes, size) \
    ((size)*32 <= (bytes)   ? 32 \
     : (size)*16 <= (bytes) ? 16 \
     : (size)*8 <= (bytes)  ? 8  \
     : (size)*4 <= (bytes)  ? 4  \
     : (size)*2 <= (bytes)  ? 2  \
                            : 1)

#define PAR_VECTOR(size) PAR_FITTING(16, size)
#define PAR_GROUPS(bytes, size) (PAR_FITTING(bytes, size) / PAR_VECTOR(size))

/* The times are for 2^28 elements on an H100. What costs most is a shape that spills registers. */
enum {
    PAR_MOST_EARLY_BLOCKS = 4096, /* a longer launch gains nothing from an early start, and each block would pay */

    PAR_MAP_THREADS = 256, /* 128 to 512 threads, and 16 or 32 bytes, are within 0.4% */
    PAR_MAP_BYTES = 16,    /* per thread, as are the others */
    PAR_ROWS_MAP_BYTES = 32,
    PAR_STRIPED_MAP_BYTES = 32,
    PAR_SEGMENT_MAP_BYTES = 64, /* on an H200, 2^26 doubles in rows of 32 take 192 us, against 221 with 32 */

    PAR_REDUCE_THREADS = 256,
    PAR_REDUCE_BYTES = 128,
    PAR_REDUCE_HELD_BYTES = 384, /* of values, which are joined as soon as they are made */
    PAR_REDUCE_BLOCKS = 2048,    /* past this, a block takes several tiles */

    PAR_SEARCH_THREADS = 256, /* find and extreme */
    PAR_SEARCH_BYTES = 64,    /* 348 us, against 358 with 128 */

    PAR_SIFT_LIST = 1024, /* positions that a block collects before it asks for room */

    PAR_SCAN_THREADS = 512, /* 739 us, against 786 with 256 */
    PAR_SCAN_BYTES = 128,
    PAR_KEYED_SCAN_BYTES = 64,

    PAR_SELECT_THREADS = 384, /* 633 us; 512 spill, and take 738 */
    PAR_SELECT_BYTES = 128,

    /* Look-back. The pauses are for each item of a thread; without them a selection takes 11% longer. */
    PAR_EAGER_TILES = 256,
    PAR_FIRST_PAUSE_NS = 45,
    PAR_PAUSE_NS = 15,
    PAR_PREFETCH_ITEMS = 2048, /* how far ahead, over a thread's items: a scan takes 794 us with no prefetch */

    /* Grids. These times are for 2^26 floats, or 512^3, on an H200. */
    PAR_GRID_THREADS_SHIFT = 8,
    PAR_GRID_THREADS = 1 << PAR_GRID_THREADS_SHIFT,
    PAR_LARGEST_ON_LATTICE = 16, /* bytes; larger elements go by the flat index, one to a thread */
    PAR_WINDOW_REGISTERS = 128,  /* for the cells around a thread's patch, of which a function may use few */
    PAR_PATCH_VECTOR = 8,
    PAR_PATCH_GROUPS = 4,        /* a 5x5 stencil takes 183 us, against 213 with 2 */
    PAR_PATCH_BYTES = 32,        /* without windows: a box takes 301 us, against 324 with 64 */
    PAR_COLUMN_GROUPS = 8,       /* where a patch is one element wide */
    PAR_LONG_COLUMN_GROUPS = 16, /* for elements of up to 4 bytes: a 5x5 stencil takes 247 us, against 289 with 8 */
    PAR_SHORT_COLUMN_GROUPS = 4, /* where stores straddle sectors: on an H100, 501 us against 549 with 8 */
    PAR_TURNED_BYTES = 64,
    PAR_TURNED_BAND_SHIFT = 4,
    PAR_TABLE_PREFETCH_BYTES = 1 << 20, /* on an H100, 429 us against 542 with no prefetch and 565 with 8 MiB */

    PAR_MOVE_THREADS = 256,

    /* A radix sort whose passes move this much looks for digits to skip. */
    PAR_RADIX_LOOK_BYTES = 256 << 20,
    PAR_RADIX_SAMPLES = 512, /* one for each thread of a block */
    PAR_RADIX_SURVEY_BLOCKS = 1024,
};

/* A reduction of arrays of elements of `size` bytes, through values of up to `held`; and of its blocks' results. */
#define PAR_LESSER(a, b) ((a) < (b) ? (a) : (b))
#define PAR_REDUCE_ITEMS(size, held) \
    PAR_LESSER(PAR_FITTING(PAR_REDUCE_BYTES, size), PAR_FITTING((held) <= 64 ? PAR_REDUCE_HELD_BYTES : 1, held))
#define PAR_REDUCE_VECTOR(size, held) PAR_LESSER(PAR_VECTOR(size), PAR_REDUCE_ITEMS(size, held))
#define PAR_PARTIALS_VECTOR(size) PAR_LESSER(PAR_FITTING(128, size), 8)

/* A segmented reduction. A thread's items are odd in number, and a tile must fit in 48 KiB. */
#define PAR_SEGMENTED_THREADS(size) ((size) <= 128 ? 256 : 128)
#define PAR_SEGMENTED_ITEMS(size) ((size) <= 4 ? 15 : (size) <= 8 ? 9 : (size) <= 16 ? 5 : (size) <= 32 ? 3 : 1)

enum {
    PAR_SEGMENTED_BLOCKS = 4, /* on a multiprocessor, at least */
    PAR_SEGMENTED_WAVES = 1,  /* of as many blocks as the GPU runs at once */
};

/* log2 of a block's threads along x, y and z, for patches. */
#define PAR_PLANE_THREAD_SHIFTS 6, 2, 0
#define PAR_VOLUME_THREAD_SHIFTS 5, 1, 2
#define PAR_COLUMN_THREAD_SHIFTS 7, 0, 1

/* Merges, set operations and the merge sort. Microseconds to sort uint32_t with a comparator, on an H100:
 *
 *     threads x items      2^20         2^26           2^28
 *     256 x 17           73 / 126   3499 / 3604   15670 / 15250    with each tile's own cuts / a kernel for them
 *     256 x 21           78 / 131   3361 / 3540   14864 / 14917
 *     128 x 31           87 / 149   3683 / 3698   16472 / 15565
 *
 * A tile pads some keys to a multiple of 4 bytes. */
#define PAR_IS_PADDED(size, align) ((size) > 4 && (align) < 4)

enum {
    PAR_MERGE_THREADS = 256,
    PAR_MERGE_TILES_PER_SORT_TILE = 2,
    PAR_MERGE_ITEMS = 21,         /* per thread, where they fit */
    PAR_MERGE_FEWEST_ITEMS = 7,   /* rather than go below this, a block has fewer threads */
    PAR_MERGE_TILE_BYTES = 22528, /* a sort's tile must fit in 48 KiB, with 6 more bytes for each thread */
    PAR_LARGEST_HELD_KEY = 32,    /* bytes; larger keys stay in device memory */
    PAR_MERGE_LARGE_ITEMS = 3,    /* of those */

    PAR_SET_BLOCKS = 4, /* on a multiprocessor, for keys of up to 8 bytes */

    PAR_SORT_LINES_THREADS = 256, /* in a block, unless one line needs more */

    /* Segments are sorted as lines if that takes at most this much room for 100 elements. On an H200, 2^25 words in
     * segments of 8 then take 181 us, against 321. With 1 to 15 in each they take 268, and with a comparator 361. */
    PAR_LINE_ROOM_PERCENT = 140,
    PAR_NETWORK_ROOM_PERCENT = 260, /* for keys alone, in a built-in order */

    PAR_SHORT_SEGMENTS_THREADS = 128, /* where the longest segment is at most a quarter of such a tile */

    PAR_CUT_THREADS = 128,
    PAR_OWN_CUTS_TILES = 8192, /* up to this, tiles find their own cuts, which saves a launch */
    PAR_OWN_CUTS_LEVEL = 9,    /* as they do in a pair of up to 2^9 tiles, where the search is short */
};

#endif
