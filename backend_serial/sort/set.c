/* Set operations on two runs, and cutting one into parts that are independent. */
#include "backend_serial/sort/sort.h"

/* The first place in [low, high) of `items` whose key does not come before keys[k] or, if `past`, comes after it. */
static size_t bound(const par_comparer *comparer, par_items items, size_t low, size_t high, par_items keys, size_t k,
                    bool past) {
    while (low < high) {
        size_t i = low + (high - low) / 2;
        if (past ? !par_precedes(comparer, keys, k, items, i) : par_precedes(comparer, items, i, keys, k))
            low = i + 1;
        else
            high = i;
    }
    return low;
}

/* A merge takes all of the first run's equivalent keys before the second's. This takes as many, but pair by pair. */
par_merge_point par_find_set_point(const par_comparer *comparer, const par_stretch runs[2], par_merge_point previous,
                                   size_t total) {
    par_merge_point cut = par_find_merge_point(comparer, runs, previous, total);
    size_t i = cut.taken[0], j = cut.taken[1];
    if (i == runs[0].count && j == runs[1].count) return cut;
    int next = i == runs[0].count || (j < runs[1].count && par_precedes(comparer, runs[1].items, j, runs[0].items, i));

    size_t start[2], length[2], passed = 0;
    for (int side = 0; side < 2; side++) {
        par_items items = runs[side].items, keys = runs[next].items;
        size_t at = cut.taken[side], k = cut.taken[next];
        start[side] = bound(comparer, items, previous.taken[side], at, keys, k, false);
        length[side] = bound(comparer, items, at, runs[side].count, keys, k, true) - start[side];
        passed += at - start[side];
    }
    int longer = length[1] > length[0];
    size_t pairs = length[!longer];
    cut.taken[!longer] = start[!longer] + (passed < 2 * pairs ? passed / 2 : pairs);
    cut.taken[longer] = start[longer] + (passed < 2 * pairs ? passed / 2 : passed - pairs);
    return cut;
}

typedef struct {
    char *out;
    size_t size, kept, room;
} keeper;

static void keep_keys(keeper *k, const char *keys, size_t first, size_t last) {
    size_t count = last - first < k->room - k->kept ? last - first : k->room - k->kept;
    if (k->out && count) memcpy(k->out + k->kept * k->size, keys + first * k->size, count * k->size);
    k->kept += count;
}

/* Seeks each key of the shorter run in the longer one. */
static size_t set_by_search(const par_comparer *comparer, par_stretch a, par_stretch b, int keep, keeper k) {
    bool first_is_longer = a.count > b.count;
    par_stretch many = first_is_longer ? a : b, few = first_is_longer ? b : a;
    bool keep_many = keep & (first_is_longer ? PAR_KEEP_FIRST_ONLY : PAR_KEEP_SECOND_ONLY);
    bool keep_few = keep & (first_is_longer ? PAR_KEEP_SECOND_ONLY : PAR_KEEP_FIRST_ONLY);
    size_t i = 0;
    for (size_t j = 0; j < few.count; j++) {
        size_t low = i, high = i + PAR_MERGE_LOPSIDED;
        while (high < many.count && par_precedes(comparer, many.items, high, few.items, j))
            low = high + 1, high += high - i;
        size_t at = bound(comparer, many.items, low, high < many.count ? high : many.count, few.items, j, false);
        if (keep_many) keep_keys(&k, many.items.keys, i, at);
        bool paired = at < many.count && !par_precedes(comparer, few.items, j, many.items, at);
        size_t in_first = first_is_longer ? at : j;
        if (paired && keep & PAR_KEEP_PAIRED) keep_keys(&k, a.items.keys, in_first, in_first + 1);
        if (!paired && keep_few) keep_keys(&k, few.items.keys, j, j + 1);
        i = at + paired;
    }
    if (keep_many) keep_keys(&k, many.items.keys, i, many.count);
    return k.kept;
}

size_t par_set_runs(const par_comparer *comparer, par_stretch a, par_stretch b, int keep, char *out, size_t room) {
    if (!par_are_lopsided(a, b)) return comparer->set(comparer, a, b, keep, out, room);
    return set_by_search(comparer, a, b, keep, (keeper){out, comparer->sizes.key, 0, room});
}

static par_status run_set(par_call *call, par_step *step) {
    (void)call;
    const par_set_job *job = ((par_merging_step *)step)->job;
    par_comparer comparer;
    par_comparer_init(&comparer, job->order, job->key_type, 0, NULL);
    *job->kept = (int64_t)par_set_runs(&comparer, par_set_input(job, 0), par_set_input(job, 1), job->keep, job->out,
                                       (size_t)job->room);
    return PAR_OK;
}

par_status par_serial_set(par_call *call, const par_set_job *job, par_step **step) {
    return par_prepare_merging(call, (par_merging_step){{run_set}, job, .threads = 1}, 0, step);
}
