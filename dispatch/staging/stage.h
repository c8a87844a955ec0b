/* Staging: bringing a job's arrays to where its backend can reach them.
 *
 * An array that is walked in order is streamed in chunks (stream.c), and one that is indexed freely is copied whole
 * (stage.c). A job names its expressions, calls par_plan, and runs once for each par_next_chunk. */
#ifndef PAR_STAGE_H
#define PAR_STAGE_H

#include "dispatch/node.h"

typedef enum {
    PAR_NOT_WRITTEN,
    PAR_IN_STEP,  /* element i is written for i */
    PAR_KEPT,     /* filled from the front, as far as the chunk's tally says */
    PAR_REJECTED, /* likewise, with the rest of the chunk */
} par_writing;

/* The elements of an array that a chunk may touch. */
typedef struct {
    int64_t length;          /* of the array */
    int64_t before, after;   /* past the chunk's ends */
    int64_t row, padded_row; /* if set, the array has `padded_row` elements for every `row` of the job's */
    bool wraps;              /* past the array's ends lies its other end */
    bool whole;
} par_reach;

typedef struct par_leaf {
    struct par_leaf *next;
    par_expr home;  /* the array as the caller has it */
    par_expr *node; /* what stands for it in the job */
    par_reach reach;
    bool read;
    par_writing writing;
    bool settled;   /* it is not streamed */
    bool copied;    /* `node` is a copy of all of it */
    size_t offset;  /* of a chunk's first element in a slot */
    int64_t filled; /* elements of a compacted output that have been given a place */
    par_range destination[PAR_SLOTS];
} par_leaf;

typedef struct {
    par_frame *f;
    bool on_gpu;
    par_range range;
    par_reach reach; /* for the expressions that are named next */
    int64_t unit;    /* if set, chunks are multiples of it; otherwise powers of two */
    par_leaf *leaves;

    bool streams;
    int64_t chunk_size, chunks;
    int64_t issued, computed, delivered; /* chunks that have got so far */
    size_t slot_bytes;
    char *slots, *pinned_slots;
    int64_t *tallies, total;
} par_staging;

static inline bool par_reaches(bool on_gpu, par_place place) {
    return on_gpu ? place >= PAR_MANAGED : place != PAR_DEVICE;
}

static inline par_staging par_begin_staging(par_frame *f, bool on_gpu, par_range range) {
    return (par_staging){f, on_gpu, range, .reach.length = range.first + range.count, .chunks = 1};
}

/* These replace *e, which may be NULL, by an expression that the backend can reach. */
void par_stage_input(par_staging *s, par_expr **e);
void par_stage_output(par_staging *s, par_expr **e, par_writing writing);

/* Takes all the memory, and copies what goes whole. Returns whether anything is staged. */
bool par_plan(par_staging *s);

/* Makes the next chunk ready. When there is none, all that was staged has been written back. */
bool par_next_chunk(par_staging *s, par_range *chunk);

static inline par_range par_chunk(const par_staging *s, int64_t number) {
    int64_t done = number * s->chunk_size;
    return (par_range){s->range.first + done, par_min64(s->chunk_size, s->range.count - done)};
}

/* Where the job of a staged chunk counts what it kept. s->total is the sum of those. */
static inline int64_t *par_tally(const par_staging *s) { return &s->tallies[(s->issued - 1) % PAR_SLOTS]; }

/* Copies between arrays of one type in any two places, through the GPU. */
void par_transfer(par_frame *f, par_expr *to, par_expr *from, par_range range);

/* stream.c's part. */
void par_plan_streams(par_staging *s);
bool par_advance_streams(par_staging *s);

#endif
