/* The numbers that tune the multi-core backend. */
#ifndef PAR_OMP_TUNING_H
#define PAR_OMP_TUNING_H

/* Sharing a task. A tick is about a cycle. On a 16-core Xeon at 2 GHz, an empty team takes 4 us and one with a task
 * 9 us, a link of a scan up to 0.45 us, and a look at the clock 18 ns. Saxpy and sums break even there. */
enum {
    PAR_OMP_TEAM_TICKS = 20000,   /* the least work that is worth a team... */
    PAR_OMP_TIMED_TICKS = 45000,  /* ...by the clock, which also counts fetching data from other cores' caches... */
    PAR_OMP_TILED_TICKS = 160000, /* ...and in tiles of a fixed size */
    PAR_OMP_KEPT_GAIN = 4,        /* divides those three, for a team that is kept */
    PAR_OMP_PIECE_TICKS = 4000,   /* the least in a piece of it... */
    PAR_OMP_LINK_TICKS = 2000,    /* ...and in a tile, for each thread */
    PAR_OMP_DEALT_TICKS = 16000,  /* for each thread, from which threads help each other */
    PAR_OMP_PIECES = 64,          /* for each thread; Mandelbrot rows then run 14.4 times as fast on 16 */
    PAR_OMP_FIND_PIECE = 16384,   /* the most elements in a piece of a search */
    PAR_OMP_SPIN_TICKS = 200000,  /* that a thread waits for its tile's turn, or for its team, before it sleeps */
    PAR_OMP_MASK_TICKS = 1000000, /* for which a thread trusts the affinity mask that it last read */
    PAR_OMP_CONTEXT_BYTES = 192,  /* of its context that a member prefetches as it starts */
    PAR_OMP_JOB_BYTES = 768,      /* that a member prefetches before a task, enough for the trees of a saxpy... */
    PAR_OMP_TASK_BYTES = 2048,    /* ...and the most from its start on */

    PAR_OMP_TRIALS = 16,         /* parts of a task between looks at the clock */
    PAR_OMP_VECTOR = 16,         /* elements that fill the widest loop of a function of floats */
    PAR_OMP_TRIAL_TICKS = 1000,  /* a part that took less says nothing about the rest... */
    PAR_OMP_SURE_TICKS = 500000, /* ...and one that took more needs no second */
    PAR_OMP_BRIEF_TICKS = 8000,  /* a task that should take less is timed only in its first part */
    PAR_OMP_JOIN_TICKS = 8000,   /* taken off a member's time, for its cold start... */
    PAR_OMP_TAKE_TICKS = 1000,   /* ...and for each piece */
    PAR_OMP_DISCOUNT = 2,        /* divides what is left */
};

/* Sorting, on a 16-core Xeon. At each minimum, one thread and a waiting team take, in us: merge 33 and 11, comparator
 * 41 and 32, keys 110 and 61, with values 130 and 71, bytes 132 and 58. At half the size, the first four take 17 and 9,
 * 18 and 22, 51 and 53, 53 and 50. Neither 256 nor 1024 buckets were consistently faster than 512. */
enum {
    PAR_OMP_MERGE_MIN = 1 << 14,      /* items in a merge or set operation */
    PAR_OMP_SET_PART_BYTES = 1 << 20, /* that a thread takes of a set operation at once */
    PAR_OMP_MERGE_SORT_MIN = 1 << 11, /* items in a sort with a comparator */
    PAR_OMP_RADIX_MIN = 1 << 15,      /* keys in a sort in a built-in order; half as many with values */
    PAR_OMP_BYTE_MIN = 1 << 17,       /* 1-byte keys alone, which one thread counts in 0.6 ns each */
    PAR_OMP_SORT_RUN = 256,           /* the fewest items for each thread of a merge sort */
    PAR_OMP_SAMPLE_PARTS = 4,         /* of a round of a sample sort, for each thread... */
    PAR_OMP_BUCKETS_EACH = 16,        /* ...and the fewest buckets */
    PAR_OMP_SORT_BATCHES = 16,        /* of segments, for each thread */
    PAR_OMP_BLOCK_BYTES = 2048,       /* that a long range's round moves at once; no more than a chunk has items */
    PAR_OMP_BLOCKS_GAIN = 6,          /* long means this many times the buffers that the blocks need */
    PAR_OMP_HEAVY_DIVISOR = 3,        /* a segment or bucket above a third of a thread's items takes the whole team */
    PAR_OMP_RADIX_PART = 2048,        /* the fewest items for each thread of a radix sort */
    PAR_OMP_BYTE_PART = 1 << 14,      /* the same, of 1-byte keys alone */
    PAR_OMP_RADIX_BITS = 12,          /* of the bins: no bin then holds over 2% of uniform floats */
    PAR_OMP_RADIX_BUCKET = 1 << 14,   /* items that a bucket should hold */
    PAR_OMP_RADIX_BUCKETS =
        512, /* the most to aim for, half as many with values: their write streams fit the L1 cache */
};

#endif
