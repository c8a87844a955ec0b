/* The numbers that tune the serial backend. */
#ifndef PAR_SERIAL_TUNING_H
#define PAR_SERIAL_TUNING_H

/* Sorting. Measured on one Zen 3 core, with 2^23 random keys. */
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
