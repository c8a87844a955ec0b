/* Orders as the merge, the merge sort and the set operations use them, and the pieces of those on one thread. */
#ifndef PAR_SERIAL_MERGE_H
#define PAR_SERIAL_MERGE_H

#include "backend_serial/tuning.h"
#include "core/backend.h"

#include <string.h>

typedef struct par_items par_items;

/* In bytes; 0 for an array that is absent. */
typedef struct {
    size_t key, value;
} par_item_sizes;

static inline par_items par_items_at(par_item_sizes sizes, par_items items, size_t i) {
    /* An absent or empty array is NULL, to which C allows no addition. */
    return (par_items){(char *)((uintptr_t)items.keys + i * sizes.key),
                       (char *)((uintptr_t)items.values + i * sizes.value)};
}

/* The two places may overlap. */
static inline void par_copy_items(par_item_sizes sizes, par_items from, size_t count, par_items to) {
    if (count && sizes.key) memmove(to.keys, from.keys, count * sizes.key);
    if (count && sizes.value) memmove(to.values, from.values, count * sizes.value);
}

/* Consecutive items. */
typedef struct {
    par_items items;
    size_t count;
} par_stretch;

static inline bool par_are_lopsided(par_stretch a, par_stretch b) {
    return a.count / PAR_MERGE_LOPSIDED > b.count || b.count / PAR_MERGE_LOPSIDED > a.count;
}

/* How many items of each of two runs come before some point of their merge. */
typedef struct {
    size_t taken[2];
} par_merge_point;

struct par_comparer;

/* Keeps at most `room` keys, writes them unless `out` is NULL, and returns how many. */
typedef size_t par_set_loop(const struct par_comparer *comparer, par_stretch a, par_stretch b, int keep, char *out,
                            size_t room);

typedef struct par_comparer {
    par_item_sizes sizes;
    par_once *less;
    par_merge_loop *merge;
    par_set_loop *set;
    par_descend_loop *descend; /* NULL if the items cannot have a sample sort */
    const char *records;       /* as in par_merge_task */
    size_t record_size;
    int arity;
    void *args[PAR_MAX_PARAMETERS]; /* from the third on, what is bound */
} par_comparer;

/* With `records`, the items are values alone, which index them. */
void par_comparer_init(par_comparer *comparer, const par_expr *order, par_type key_type, size_t value_size,
                       const par_expr *records);
void par_comparer_for_merge(par_comparer *comparer, const par_merge_job *job);

/* Whether a[i] comes strictly before b[j]. */
bool par_precedes(const par_comparer *comparer, par_items a, size_t i, par_items b, size_t j);

/* The part of run `side` between two cuts. */
static inline par_stretch par_stretch_between(const par_comparer *comparer, const par_stretch runs[2], int side,
                                              par_merge_point from, par_merge_point to) {
    return (par_stretch){par_items_at(comparer->sizes, runs[side].items, from.taken[side]),
                         to.taken[side] - from.taken[side]};
}

/* The cut after `total` items of the stable merge. It lies at or past `previous` in both runs, whatever the order. */
par_merge_point par_find_merge_point(const par_comparer *comparer, const par_stretch runs[2], par_merge_point previous,
                                     size_t total);

/* A cut near par_find_merge_point's that parts no two keys that a set operation pairs. */
par_merge_point par_find_set_point(const par_comparer *comparer, const par_stretch runs[2], par_merge_point previous,
                                   size_t total);

void par_merge_runs(const par_comparer *comparer, par_stretch a, par_stretch b, par_items to);

par_set_loop par_set_runs;

static inline par_stretch par_merge_input(const par_merge_job *job, int side) {
    return (par_stretch){{(char *)job->keys[side], (char *)job->values[side]}, (size_t)job->count[side]};
}

static inline par_stretch par_set_input(const par_set_job *job, int side) {
    return (par_stretch){{(char *)job->keys[side], NULL}, (size_t)job->count[side]};
}

#endif
