/* Staging: bringing a job's arrays to where its backend can reach them.
 *
 * An array that is walked in order is streamed in chunks (stream.c), and one that is indexed freely is copied whole
 * (stage.c). A primitive names its job's expressions, plans, has the backend prepare the job, and wraps the backend's
 * step in a staged one, which aims the job at each chunk in turn. */
#ifndef PAR_STAGE_H
#define PAR_STAGE_H

#include "dispatch/staging/copier.h"

typedef enum {
    PAR_NOT_WRITTEN,
    PAR_IN_STEP,  /* element i is written for i */
    PAR_KEPT,     /* filled from the front, as far as the chunk's tally says */
    PAR_REJECTED, /* likewise, with the rest of the chunk */
} par_writing;

static inline bool par_is_compacted(par_writing writing) { return writing == PAR_KEPT || writing == PAR_REJECTED; }

/* Which elements of an array go with each portion of a call (portions.h). Its pieces lie end to end in the slot. */
typedef struct {
    int64_t length; /* of the array */
    int64_t portions, pieces;
    par_range *piece; /* so many for each portion in turn */
} par_route;

static inline const par_range *par_pieces_on(const par_route *route, int64_t portion) {
    return route->piece + portion * route->pieces;
}

static inline int64_t par_elements_on(const par_route *route, int64_t portion) {
    int64_t count = 0;
    for (int64_t k = 0; k < route->pieces; k++) count += par_pieces_on(route, portion)[k].count;
    return count;
}

/* The elements of an array that a chunk may touch. */
typedef struct {
    int64_t length;        /* of the array */
    int64_t before, after; /* past the chunk's ends */
    int64_t slab,
        own_slab; /* if set, it touches `own_slab` elements for each `slab` of the job's that it has a part of */
    bool wraps;   /* past the array's ends lies its other end */
    bool whole;
    const par_route *route; /* if set, it says which elements those are, and a chunk is a portion */
} par_reach;

/* An array or table that is staged. */
typedef struct par_leaf {
    struct par_leaf *next;
    const par_expr *home; /* the array as the caller has it */
    par_expr *node;       /* what stands for it in the job */
    par_reach reach;
    bool read;
    par_writing writing;
    bool settled;           /* it is not streamed */
    bool copied;            /* `node` is a copy of all of it */
    const par_expr *source; /* if set, it is copied whole to `copy`, which has a `length`, before the job runs */
    par_expr *copy;
    par_copier in, out;      /* between home and the copy, or home and a slot; those that are needed */
    par_collector collector; /* in place of `in`, if a portion has several pieces */
    size_t offset;           /* of a chunk's first element in a slot */
    int64_t filled;          /* elements of a compacted output that have been given a place */
    par_range destination[PAR_SLOTS];
} par_leaf;

typedef struct par_staging {
    par_step step;
    par_frame *f; /* for preparing alone */
    bool on_gpu;
    par_range *range;   /* the job's, which is each chunk in turn while the step runs */
    par_reach reach;    /* for the expressions that are named next */
    int64_t unit;       /* if set, chunks are multiples of it; otherwise powers of two */
    bool one_unit_each; /* chunks are no larger than that, whatever is staged */
    size_t block_bytes; /* the slots' block has at least this size, and what they leave of it is the `workspace` */
    par_leaf *leaves;

    /* A primitive may set these. `aim` points the job's results at those of chunk number `issued - 1`, and `finale`
     * runs after the last chunk, while the tables are still staged. */
    void (*aim)(struct par_staging *s, void *context);
    void *context;
    par_step *body, *finale;

    bool staged, streams;
    int64_t chunk_size;
    size_t slot_bytes;
    char *slots, *pinned_slots;
    par_workspace workspace;
    int64_t *tallies;

    /* The state of a run. */
    par_range whole;
    int64_t chunks;
    int64_t issued, computed, delivered; /* chunks that have got so far */
    int64_t total;                       /* of the tallies */
} par_staging;

par_staging *par_begin_staging(par_frame *f, bool on_gpu, par_range *range);

/* These replace *e, which may be NULL, by an expression that the backend can reach. */
void par_stage_input(par_staging *s, par_expr **e);
void par_stage_output(par_staging *s, par_expr **e, par_writing writing);
void par_stage_stores(par_staging *s, par_stores stores, par_writing writing);

/* Takes all that staging needs, and aims the job at its first chunk. Returns whether anything is staged. */
bool par_plan_staging(par_staging *s);

/* The step that runs `body` on every chunk, and has written everything back when it returns; `body` itself if nothing
 * is staged. Its job may be re-aimed as any other, but must not reach past the end that it was planned for. */
par_step *par_staged_step(par_staging *s, par_step *body);

static inline par_range par_chunk(const par_staging *s, int64_t number) {
    int64_t done = number * s->chunk_size;
    return (par_range){s->whole.first + done, par_min64(s->chunk_size, s->whole.count - done)};
}

/* Where the job of a staged chunk counts what it kept. */
static inline int64_t *par_tally(const par_staging *s) { return &s->tallies[(s->issued - 1) % PAR_SLOTS]; }

/* The most elements that a chunk may have, if `bytes` of each are staged. */
int64_t par_largest_chunk(par_frame *f, int64_t bytes);

/* stream.c's part. Advancing sends home what has been computed, and loads the next chunk if there is one. */
void par_plan_streams(par_staging *s);
par_status par_advance_streams(par_call *call, par_staging *s);
par_layout par_slot_layout(const par_staging *s, const par_leaf *leaf, int64_t chunk);

#endif
