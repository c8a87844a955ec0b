/* Set operations on two runs, and cutting one into parts that are independent. */
#include "backend_serial/sort.h"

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
par_cut par_set_cut(const par_comparer *comparer, const par_run runs[2], par_cut previous, size_t total) {
    par_cut cut = par_merge_cut(comparer, runs, previous, total);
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

par_status par_serial_set(par_call *call, const par_set_job *job) {
    if (call->rehearsal) return PAR_OK;
    par_comparer comparer;
    par_comparer_init(&comparer, job->order, job->key_type, 0, NULL);
    *job->kept = (int64_t)comparer.set(&comparer, par_set_input(job, 0), par_set_input(job, 1), job->keep, job->out,
                                       (size_t)job->room);
    return PAR_OK;
}
