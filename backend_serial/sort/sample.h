/* The sample sort, for a user's comparator, and the pieces of it that the multi-core backend runs side by side.
 *
 * Splitters from a sample divide the items into buckets, which are then sorted alone. The items get there in two moves:
 * each chunk is grouped by bucket into the spare, within the cache, and then the groups go home. Both keep ties in
 * order. Each key is placed once, so even an inconsistent order leaves a permutation. */
#ifndef PAR_SERIAL_SAMPLE_H
#define PAR_SERIAL_SAMPLE_H

#include "backend_serial/sort/merge.h"

#include <stdalign.h>

enum { PAR_SAMPLE_BUCKETS = 256 }; /* a bucket's number is a byte */

/* How many items of one chunk are in each bucket. */
typedef struct {
    uint16_t of[PAR_SAMPLE_BUCKETS];
} par_chunk_counts;

/* Items, and the room in which they are sorted. A range of several chunks has `counts` for each. */
typedef struct {
    par_items home, spare;
    par_chunk_counts *counts;
    size_t count;
    int rounds; /* that may still be made, before the merge sort takes over */
} par_sample_range;

typedef struct {
    int levels;
    bool has_ties; /* each splitter has a bucket of its own, for the keys that tie with it */
    size_t buckets;
    alignas(64) char tree[PAR_SAMPLE_BUCKETS *
                          PAR_MAX_SORT_KEY]; /* from key 1 on; with ties, all splitters follow in order */
} par_splitters;

/* Such a bucket needs no sorting. */
static inline bool par_holds_ties(bool has_ties, size_t buckets, size_t bucket) {
    return has_ties && bucket % 2 && bucket + 1 < buckets;
}

/* The merge sort is the better for few items, and for those that seem to be in order or in reverse. */
bool par_suits_sampling(const par_comparer *comparer, const par_sample_range *range);

void par_sample_sort(const par_comparer *comparer, par_sample_range range);

/* Chooses a tree of up to that many levels. It spoils the spare. */
void par_choose_splitters(const par_comparer *comparer, const par_sample_range *range, int levels,
                          par_splitters *splitters);

/* The levels of the next round, so that all rounds are alike and the last leaves small buckets. */
int par_sample_levels(size_t count);

/* A chunk has PAR_SAMPLE_CHUNK items, but the last takes the rest too. */
static inline size_t par_chunk_count(const par_sample_range *range) { return range->count / PAR_SAMPLE_CHUNK; }

/* Copies the items of one chunk, bucket after bucket. */
void par_group_chunk(const par_comparer *comparer, const par_splitters *splitters, par_items from, size_t count,
                     par_items to, par_chunk_counts *counts);

/* Groups the chunks [first, end), and adds the size of each bucket to `totals`. */
void par_group_chunks(const par_comparer *comparer, const par_splitters *splitters, const par_sample_range *range,
                      size_t first, size_t end, size_t *totals);

/* Copies those chunks' groups home, to next[their bucket], which moves on. */
void par_bring_groups_home(const par_comparer *comparer, const par_sample_range *range, size_t buckets, size_t first,
                           size_t end, size_t *next);

/* The `count` items from `first` on, for the next round. */
par_sample_range par_bucket_of(const par_comparer *comparer, const par_sample_range *range, size_t first, size_t count);

#endif
