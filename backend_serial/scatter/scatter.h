/* Scatter: pieces may run in any order, and side by side once `shared` is set.
 *
 * With many elements for each slot, a worker has private copies of the totals, which start as the identity. Otherwise
 * one thread joins straight into the totals, and a team goes through partitions (partitions.c). */
#ifndef PAR_SCATTER_H
#define PAR_SCATTER_H

#include "backend_serial/tasks.h"

/* Neighbours go to different copies, so that equal slots do not wait for each other's stores. */
enum { PAR_SCATTER_COPIES = 8 };

/* The slots of some elements: unsigned integers of `size` bytes. */
typedef struct {
    const void *at;
    size_t size, count;
} par_slot_list;

PAR_INLINE_ uint64_t par_slot_at(const void *at, size_t size, size_t i) {
    return size == 1   ? ((const uint8_t *)at)[i]
           : size == 2 ? ((const uint16_t *)at)[i]
           : size == 4 ? ((const uint32_t *)at)[i]
                       : ((const uint64_t *)at)[i];
}

/* At most so many of them, from one on. */
static inline par_slot_list par_slots_from(par_slot_list slots, size_t first, size_t most) {
    size_t left = slots.count - first;
    return (par_slot_list){(const char *)slots.at + first * slots.size, slots.size, left < most ? left : most};
}

/* One total for each slot below `count`. With a `stride`, there are PAR_SCATTER_COPIES, so many elements apart. */
typedef struct {
    void *at;
    size_t count, stride;
} par_cells;

/* Joins each value into its slot's cell. Returns whether a slot had none. */
typedef bool par_scatter_loop(par_slot_list slots, const void *values, par_cells cells);

typedef struct {
    par_scatter_loop *scatter;
    /* For plus on integers: adds 1 in place of each value. It reports nothing, and needs a spare cell past the last. */
    par_scatter_loop *tally;
    /* totals[i] = op(totals[i], copy[i]), wherever the copy has not the bits of `identity`. */
    void (*merge)(size_t n, void *totals, const void *copy, const void *identity);
} par_scatter_loops;

/* For the op of a column that has an identity. */
const par_scatter_loops *par_scatter_loops_for(const par_expr *op);

typedef struct {
    const par_term *value, *op;
    const par_scatter_loops *loops; /* or NULL, and then it has an `op` */
    size_t size;
    size_t cells, queued, packed; /* in a worker's room: its copies or its cache, its queues, and some of a piece */
} par_planned_column;

typedef struct {
    size_t count, shift; /* a power of two; and the slots that agree above `shift` bits share one */
    struct par_partition_lock *locks;
    int64_t round; /* the elements that fill a worker's queues, with a margin */
    size_t piece;  /* the most elements that are queued at once */
    size_t queue_length, queue_pitch, slot_size, cache_entries;
    size_t queue_fills, cache_tags, cache_rest; /* in a worker's state */
    size_t queued_slots, packed_slots;          /* in its room */
} par_partitions;

typedef struct {
    par_task task;
    const par_scatter_job *job;
    const par_range *part; /* of the job's range, that a run does; at first all of it */
    const par_term *slot;
    par_planned_column column[PAR_MAX_COLUMNS];
    size_t copies, stride; /* of the totals in each worker */
    size_t has_copies;     /* a flag in its state, set once it has filled them */
    bool tallies, shared;
    par_partitions partitions;
} par_scatter_task;

par_status par_prepare_scatter_task(par_call *call, const par_scatter_job *job, bool for_team, par_step **step);

/* A par_scatter_loop for any column. */
bool par_scatter_values(const par_planned_column *c, const par_worker *w, par_slot_list slots, const void *values,
                        par_cells cells);

/* Joins a worker's copies of some slots into the totals. */
void par_scatter_collect(const par_scatter_task *t, const par_worker *w, par_range slots);

/* partitions.c's part. Posting takes a batch, with each column's values, and returns whether a slot was out of range.
 * Once every worker has emptied its cache, one thread at a time may deliver any worker's queue for a partition. */
void par_plan_partitions(par_scatter_task *t);
bool par_scatter_post(const par_scatter_task *t, const par_worker *w, par_slot_list slots, const char *const *values);
void par_scatter_empty_cache(const par_scatter_task *t, const par_worker *w);
void par_scatter_deliver(const par_scatter_task *t, const par_worker *w, const par_worker *from, size_t partition);

#endif
