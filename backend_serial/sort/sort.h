/* Sorting on one thread, and the pieces of it that the multi-core backend runs side by side.
 *
 * A comparator gets a sample sort, or a merge sort. A built-in order gets a counting sort or a vector quicksort if ties
 * cannot be told apart, and else a stable radix sort. All work on items that lie at `home` and an equally large
 * `spare`. */
#ifndef PAR_SERIAL_SORT_H
#define PAR_SERIAL_SORT_H

#include "backend_serial/sort/merge.h"
#include "backend_serial/sort/sample.h"
#include "backend_serial/sort/sort_keys.h"

#include <stdalign.h>

par_status par_serial_sort(par_call *call, const par_sort_job *job, par_step **step);
par_status par_serial_merge(par_call *call, const par_merge_job *job, par_step **step);
par_status par_serial_set(par_call *call, const par_set_job *job, par_step **step);

/* The step of a merge or a set operation. A team also has memory for its `parts`. */
typedef struct {
    par_step step;
    const void *job;
    int threads;
    void *parts;
} par_merging_step;

/* Gets `part_bytes` of scratch for each thread. */
par_status par_prepare_merging(par_call *call, par_merging_step wanted, size_t part_bytes, par_step **step);

/* How to sort one job's items. Threads share it. */
typedef struct {
    par_item_sizes sizes;
    par_items items;
    const par_key_kernels *kernels; /* NULL with a comparator */
    const par_key_kernels *value_kernels, *tag_kernels;
    par_key_order order;
    bool stable;
    par_comparer comparer;
    const char *spare_keys;   /* where the whole spare starts, */
    par_chunk_counts *counts; /* and what a sample sort needs beside it */
} par_sorter;

void par_sorter_init(par_sorter *sorter, const par_sort_job *job);

/* Whether it matters in which order tied items end up, given whether there are twins among the keys. */
static inline bool par_minds_ties(const par_sorter *sorter, bool twins) {
    return sorter->sizes.value || (twins && sorter->stable);
}

/* Whether the quicksort can take the items, whatever their keys are. */
static inline bool par_is_always_quick(const par_sorter *sorter) {
    return sorter->kernels && sorter->kernels->quicksort && !par_minds_ties(sorter, sorter->order.is_float);
}

/* Whether the sorted items follow from how many there are of each rank. */
static inline bool par_is_countable(const par_sorter *sorter) {
    return !sorter->sizes.value && !sorter->order.is_float;
}

/* Whether reversing the surveyed items sorts them. */
static inline bool par_is_reversed(const par_sorter *sorter, par_survey survey) {
    return !survey.rises && !(survey.stays && par_minds_ties(sorter, survey.twins));
}

/* As the kernel of that name, for keys and values. */
void par_mirror(const par_sorter *sorter, par_items items, size_t count, size_t first, size_t last);

/* Gets room for `count` items. */
par_status par_sort_scratch(par_call *call, par_sorter *sorter, size_t count, par_items *spare);

/* `spare` is a part of that room. */
static inline par_sample_range par_whole_sample_range(const par_sorter *sorter, par_items home, par_items spare,
                                                      size_t count) {
    par_sample_range range = {home, spare, NULL, count, PAR_SAMPLE_ROUNDS};
    if (sorter->counts && count >= 2 * PAR_SAMPLE_CHUNK)
        range.counts =
            sorter->counts + (size_t)(spare.keys - sorter->spare_keys) / sorter->sizes.key / PAR_SAMPLE_CHUNK;
    return range;
}

static inline size_t par_segment_count(const par_sort_job *job) {
    return (size_t)(job->offsets ? job->segments : job->line ? job->count / job->line : 1);
}

/* Where segment s starts, or the last one ends. */
static inline size_t par_segment_start(const par_sort_job *job, size_t s) {
    return job->offsets ? (size_t)job->offsets[s] : s * (size_t)(job->line ? job->line : job->count);
}

/* Sorts those of the segments [first, end) that have at most `longest` items. The spare has room for any one. */
void par_sort_segments(const par_sorter *sorter, const par_sort_job *job, size_t first, size_t end, size_t longest,
                       par_items spare);

/* Sorts the items at `home`, and leaves them there or, if `to_spare`, at `spare`. */
void par_merge_sort(const par_comparer *comparer, par_items home, par_items spare, size_t count, bool to_spare);

/* The same for each `run` items by themselves. That is a power of two, unless it is all of them. */
void par_sort_in_runs(const par_comparer *comparer, par_items home, par_items spare, size_t count, size_t run,
                      bool to_spare);

/* Sorts the items at `home` or, if `in_spare`, at `spare`, and leaves them at `home`. */
void par_radix_sort(const par_sorter *sorter, par_items home, par_items spare, size_t count, bool in_spare);

/* The widest digit of at most `bits` bits that covers the surveyed keys. */
par_digit par_leading_digit(par_survey survey, int bits);

/* Adds one to counts[d] for each key whose digit is d. */
void par_radix_count(const par_sorter *sorter, par_digit digit, const char *keys, size_t count, size_t *counts);

/* Copies each item to place next[b]++, where b is its digit, or bucket_of[its digit] unless that is NULL. */
void par_radix_scatter(const par_sorter *sorter, par_digit digit, const uint16_t *bucket_of, par_items from,
                       size_t count, par_items to, size_t *next);

#endif
