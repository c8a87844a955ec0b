/* The numbers that tune the serial backend. */
#ifndef PAR_SERIAL_TUNING_H
#define PAR_SERIAL_TUNING_H

/* Sorting. Measured on one Zen 3 core, with 2^23 random keys. */
enum {
    PAR_MERGE_SORT_BLOCK = 256, /* items that are merged bottom-up; a power of two */
    PAR_RADIX_BITS = 8,         /* of one digit */
    PAR_RADIX_BUCKET = 256,     /* items that a digit should leave in a bucket */
    PAR_RADIX_LEAF = 2048,      /* items that are sorted by their tags */
    PAR_SORT_GLANCE = 33,       /* keys looked at before a quicksort, to see whether all may be in order */
};

#endif
