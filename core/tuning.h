/* Dispatch's tuning numbers. docs/performance.md has the machine and the commands. */
#ifndef PAR_DISPATCH_TUNING_H
#define PAR_DISPATCH_TUNING_H

enum {
    /* Scratch that a pool keeps unused. The device's pool keeps an eighth of the GPU's memory. */
    PAR_IDLE_HOST_BYTES = 1 << 30,
    PAR_IDLE_PINNED_BYTES = 208 << 20,

    /* A streamed call is cut into about PAR_CHUNKS chunks, within these bounds on all its arrays together.
     * With an H200, saxpy on 2^28 malloc floats takes 87, 54, 42 and 59 ms in chunks of 8, 16, 32 and 64 MiB, and 41 ms
     * on pinned arrays. With small chunks the host waits for the bus, and with large ones for its own copies. */
    PAR_CHUNKS = 8,
    PAR_LEAST_CHUNK_BYTES = 2 << 20,
    PAR_MOST_CHUNK_BYTES = 32 << 20,

    /* A call in portions takes half of the device's scratch up to PAR_PORTION_BLOCK_BYTES, or one PAR_PORTION_SHARE of
     * it if that is more, and as much pinned memory. Some of it is set aside for scratch that has a fixed size. */
    PAR_PORTION_BLOCK_BYTES = 128 << 20,
    PAR_PORTION_SHARE = 128,
    PAR_PORTION_FIXED_BYTES = 1 << 20,
    PAR_LEAST_PORTION = 16,      /* elements */
    PAR_MOST_SHRINKS = 4,        /* times that a call runs again with less of the device's memory */
    PAR_SAMPLES_PER_RUN = 4,     /* and bucket of an external sort: buckets are three quarters full on average */
    PAR_LEAST_MEAN_PIECE = 1024, /* elements of a bucket's room for each run */
    PAR_PARCEL_BYTES = 16 << 10, /* that a thread copies at once when the host collects a bucket */

    /* Up to here, the driver copies pageable memory sooner than the pipeline can start. */
    PAR_DIRECT_COPY_BYTES = 256 << 10,

    /* The pieces in which an output that would overwrite its input goes through scratch. */
    PAR_PIECE_BYTES = 16 << 20,

    /* log2 of the fewest elements for each entry of a par_segment's directory. */
    PAR_LEAST_DIRECTORY_SHIFT = 7,

    /* A binary search on the GPU has a directory of up to that size, in a range of at least this. */
    PAR_DIRECTORY_BYTES = 8 << 20,
    PAR_LEAST_DIRECTED_BYTES = 32 << 20,

    /* From here, a scatter of structs first looks whether its indices are distinct. */
    PAR_LEAST_MARKED = 1 << 20,

    /* From here, USING_AUTO sends a sort of host numbers to a GPU that is already running. Against 16 cores, it
     * takes 1.3 times as long at 2^16, 0.65 at 2^18 and 0.5 at 2^20. */
    PAR_GPU_SORT_PAYS = 1 << 19,

    /* nth_element_p sorts up to this many elements outright, and draws up to this many to choose its pivots. */
    PAR_CPU_SORT_OUTRIGHT = 1 << 12,
    PAR_GPU_SORT_OUTRIGHT = 1 << 22,
    PAR_CPU_PIVOT_SAMPLES = 1 << 15,
    PAR_GPU_PIVOT_SAMPLES = 1 << 17, /* 731 us on 2^26 keys, against 744 with 2^15 and 728 with 2^18 */

    /* A round of an exchange between ranks moves up to this much of an array each way, in messages of at least that. */
    PAR_ROUND_BYTES = 32 << 20,
    PAR_LEAST_MESSAGE_BYTES = 64 << 10,

    /* A sort on ranks draws this many samples in a round, and at least that many for each boundary between two parts.
     */
    PAR_SPLIT_SAMPLES = 2048,
    PAR_LEAST_SPLIT_SAMPLES = 16,
    PAR_MOST_MERGED_RUNS = 32, /* in a built-in order, more are sorted again: a merge costs a sixth of a sort */

    /* top_k_p sorts up to this many elements outright. The GPU sorts its sample in one block. */
    PAR_CPU_TOP_OUTRIGHT = 1 << 10,
    PAR_GPU_TOP_OUTRIGHT = 1 << 16,
    PAR_TOP_SAMPLE_BYTES = 16 << 10,
    PAR_TOP_LEAST_SAMPLES = 2048,
    PAR_TOP_PIECE_BYTES = 256 << 20, /* of a range that is out of reach, at once */
    PAR_TOP_SHARE = 16,              /* partial_sort_p takes that path for up to one element in so many */
};

#endif
