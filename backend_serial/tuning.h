/* The numbers that tune the serial backend. */
#ifndef PAR_SERIAL_TUNING_H
#define PAR_SERIAL_TUNING_H

/* Blocks and tiles. Measured with floats on a 16-core Xeon that has 2 MiB of L2 cache a core:
 *     strips of 4, 8, 16 KiB            saxpy on 2^16 takes 10.2, 9.0, 9.0 us, and count_if_p 10.2, 8.5, 7.6 us
 *     tiles of 16, 64, 128, 512 KiB    a scan of 2^26 takes 11.2, 6.8, 6.0, 5.7 ms; past 128, scratch is over 1%
 *     outputs of 16, 32, 64, 256 MiB   a map takes 0.09, 0.24, 0.50, 5.8 ms, and streamed 0.13, 0.25, 0.48, 4.0 ms */
enum {
    PAR_SHORT_MAP_BYTES = 2 << 20,    /* in the arrays of a map that is not planned... */
    PAR_SHORT_MAP_ARITY = 8,          /* ...with up to this many arguments... */
    PAR_SHORT_MAP_REPEATS = 2048,     /* ...and this many bytes for copies of its constants */
    PAR_TINY_MAP = 32,                /* elements that a scalar loop does in less time than a plan takes... */
    PAR_TINY_VECTOR_MAP = 8,          /* ...and from which the narrowest vector loop does them sooner */
    PAR_SHORT_BUILT_IN = 1024,        /* elements of a fill or a fold that is neither planned nor shared */
    PAR_SMALL_WORKER_BYTES = 3072,    /* up to here, a worker lies in the call's arena and takes no scratch */
    PAR_BLOCK_BYTES = 16 << 10,       /* of all a worker's strips, half of the L1 cache... */
    PAR_SHORT_BLOCK = 256,            /* ...unless a block would then have fewer elements than this... */
    PAR_LARGE_BLOCK_BYTES = 32 << 10, /* ...in which case they may take this much */
    PAR_LONG_BLOCK = 4096,            /* the most elements in a block */
    PAR_ALIGNED_BLOCK = 512,          /* elements from which a block is worth aligning */
    PAR_WIDE_ROW_BYTES = 1024,        /* from which an array's rows are used in place */
    PAR_IDLE_STRIP_BYTES = 256 << 10, /* of the strips that are seldom full */
    PAR_REPEATED_BYTES = 64,          /* the largest constant that is repeated to suit a vector loop */
    PAR_FIRST_FIND_BLOCK = 64,        /* elements */
    PAR_TILE_BYTES = 128 << 10,       /* of a scan or a select; it stays in the L2 cache between its phases */
    PAR_STREAM_BYTES = 32 << 20,      /* of an output that is written past the caches */
    PAR_STREAM_ROW_BYTES = 1536,      /* the least for a row of one */
    PAR_PREFETCH_BYTES = 128,         /* of each page of a map's inputs; it gains saxpy on 2^26 floats 3% */
    PAR_FAR_INPUT_BYTES = 32 << 20,   /* from here, a block is prefetched whole... */
    PAR_FAR_BLOCK_BYTES = 4 << 10,    /* ...and has this much of the inputs: is_sorted_p gains 35%, and saxpy 10%... */
    PAR_SHORTEST_FAR_BLOCK = 128,     /* ...but at least so many elements */
    PAR_SUM_BYTES_AHEAD = 2048,       /* that a sum, or a fold of segments, prefetches */
    PAR_PLACES_AHEAD = 32,            /* that a scatter prefetches... */
    PAR_FAR_SOURCE_BYTES = 4 << 20,   /* ...and a gather, from a source of more than this... */
    PAR_FAR_SPAN_BYTES = 256 << 10,   /* ...or whose batch spans more than this */
};

/* Scattering. The bytes are those of one worker. On a 16-core Xeon, 2^26 floats take 11 ms in copies of 256 KiB, and
 * 58 ms in copies of 4 MiB. */
enum {
    PAR_SCATTER_NEAR_BYTES = 9 << 10, /* up to here, it keeps several copies of the totals... */
    PAR_SCATTER_COPY_BYTES = 5 << 20, /* ...and up to here, one... */
    PAR_SCATTER_USES = 16,            /* ...given this many elements for each of several cells... */
    PAR_SCATTER_TEAM_USES = 4,        /* ...or for one */
    PAR_SCATTER_PARTITIONS = 64,      /* into 2^24 floats, 32 take 32 to 58 ms, 128 take 37 to 55, and 512 take 72 */
    PAR_SCATTER_LEAST_QUEUED = 512 << 10, /* bytes of all its queues: a 32nd of the totals, within these bounds */
    PAR_SCATTER_MOST_QUEUED = 2 << 20,
    PAR_SCATTER_STRIPE = 1024,         /* the most neighbouring slots in one partition */
    PAR_SCATTER_CACHE_BYTES = 1 << 20, /* of a cache that has an entry for every slot... */
    PAR_SCATTER_CACHE_ENTRIES = 1024,  /* ...or else it has this many */
    PAR_SCATTER_CACHE_HITS = 8,        /* a piece in which fewer than one element in so many hit it... */
    PAR_SCATTER_CACHE_REST = 15,       /* ...has this many bypass it */
};

/* Grids. These are estimates from the sizes of caches and pages, checked together by bench/peers/grids-cpu on a 16-core
 * Xeon. */
enum {
    PAR_SHORT_NEST_ROW = 8,       /* elements from which a row gets a call of the counting loop */
    PAR_PATCH_BYTES = 128 << 10,  /* of all the strips of a map that transposes */
    PAR_PATCH_COLUMN_BYTES = 512, /* that a patch reads in a run from a transposed array... */
    PAR_PATCH_ROWS = 256,         /* ...in up to this many rows */
    PAR_ALIASING_BYTES = 2 << 10, /* a power of two that the rows of a patch avoid */

    PAR_WINDOW_BYTES = 16 << 10,        /* of a window of short rows */
    PAR_WINDOW_ROWS = 16,               /* in a window of long rows... */
    PAR_LARGE_WINDOW_BYTES = 256 << 10, /* ...as far as this allows */
    PAR_IN_PLACE_SIDES = 8, /* a row is read in place if it is this many times as long as one of its sides */

    PAR_VECTOR_ROW = 32,               /* elements from which a row is worth a call of a kernel */
    PAR_BAND_BYTES = 4 << 10,          /* of a band's row... */
    PAR_NARROWEST_BAND_BYTES = 512,    /* ...which a scan narrows down to this, to give each thread one */
    PAR_BAND_ROWS_AHEAD = 2,           /* that are prefetched in a band... */
    PAR_LINE_BYTES_AHEAD = 8 << 10,    /* ...or in whole rows... */
    PAR_PREFETCHED_ELEMENTS = 1 << 20, /* ...of a job of at least this many */
    PAR_UNITS_PER_THREAD = 8,          /* that lines are cut into chunks for... */
    PAR_SMALLEST_CHUNK = 1 << 13,      /* ...though none has fewer elements... */
    PAR_FEWEST_CHUNK_ROWS = 64,        /* ...or rows */
    PAR_LONGEST_CHUNK = 1 << 30,       /* rows, so that their numbers fit 32 bits */
    PAR_ABREAST = 64,                  /* elements of short rows that a search takes as one row... */
    PAR_ABREAST_ROUNDS = 8,            /* ...if that leaves this many */
    PAR_ENOUGH_SLABS = 64,             /* for a team to scan without a chain... */
    PAR_ENOUGH_ROW_BYTES = 16 << 10,   /* ...and the same of one row */
    PAR_SCAN_CHUNK_ROWS = 128,         /* so that a chunk's link is short beside its work... */
    PAR_LARGE_TILE_BYTES = 512 << 10,  /* ...as far as this allows */
};

/* A segmented reduction has about this many tiles, whose borders one thread joins, but none of fewer steps. Without
 * a user's function, steps are known to be cheap. */
enum { PAR_SEGMENTED_TILES = 512, PAR_LEAST_SEGMENTED_TILE = 1024, PAR_LEAST_BUILT_IN_TILE = 4096 };
enum { PAR_SEGMENTED_SLACK = 8 }; /* a cut may move by one step in so many of a tile */

/* Guesses at the cost of an element, in 1/PAR_COST_SCALE cycles. */
enum {
    PAR_COST_SCALE = 256,
    PAR_COST_BYTE = 8,     /* read or written in vectors, from the L2 cache */
    PAR_COST_SCALAR = 256, /* a step that is not vectorised */
};

/* The sample sort. On an EPYC, leaves of 8 to 32 and runs of 16 to 64 come within about 10% of these, and sorting
 * each leaf by itself takes up to a fifth longer. */
enum {
    PAR_SAMPLE_SORT_MIN = 1024, /* items */
    PAR_SAMPLE_LEAF = 32,       /* items that the last round should leave in a bucket */
    PAR_SAMPLE_RUN = 32,        /* items that are then sorted together, whatever their buckets; a power of two */
    PAR_SAMPLE_CHUNK = 4096,    /* items that are grouped at once */
    PAR_SAMPLE_AHEAD = 4,       /* groups whose places at home are prefetched */
    PAR_SAMPLE_SHARE = 16,      /* a sample has one item in so many... */
    PAR_SAMPLE_GAP = 8,         /* ...but no more than this for each splitter */
    PAR_SAMPLE_ROUNDS = 6,      /* enough for 2^47 items */
    PAR_SAMPLE_GLANCE = 256,    /* items looked at first, to see whether all may be in order */
};

/* Sorting. On one core of a Xeon with AVX-512, random 4-byte keys take 5.3 ns each at 2^23, 14 ns with values at 2^22,
 * and 42 ns with a comparator at 2^20. Blocks of 64, digits of 10 bits and no prefetching each cost 6 to 10% more.
 * Blocks of 1024, leaves of 512 and prefetching twice as far changed little. The other numbers are estimates. */
enum {
    PAR_MERGE_SORT_BLOCK = 256, /* items that are merged bottom-up; a power of two */
    PAR_RADIX_BITS = 8,         /* of one digit */
    PAR_RADIX_BUCKET = 256,     /* items that a digit should leave in a bucket */
    PAR_RADIX_LEAF = 2048,      /* items that are sorted by their tags */
    PAR_SORT_UNSURVEYED = 256,  /* keys that go to the quicksort unseen */
    PAR_COUNTING_BINS = 2048,   /* the most ranks that a counting sort spans */
    PAR_COUNTING_REPEATS = 16,  /* the fewest keys that it needs for each */
    PAR_MERGE_PIECE = 4096,     /* items that are merged without a look at whether they interleave */
    PAR_MERGE_LOPSIDED = 64,    /* from this ratio of lengths, searching the longer run beats reading it */
    PAR_MERGE_SORT_GLANCE = 32, /* the fewest items in which a merge sort looks for order */
    PAR_PARTITION_AHEAD = 2048, /* bytes that the quicksort prefetches on each side */
    PAR_SORT_GLANCE = 33,       /* keys looked at before a quicksort, to see whether all may be in order */
};

#endif
