/* Merging two runs, and cutting a merge into parts that are independent. */
#include "backend_serial/sort/sort.h"

par_cut par_merge_cut(const par_comparer *comparer, const par_run runs[2], par_cut previous, size_t total) {
    size_t low = total > runs[1].count ? total - runs[1].count : 0, high = total - previous.taken[1];
    if (low < previous.taken[0]) low = previous.taken[0];
    if (high > runs[0].count) high = runs[0].count;
    while (low < high) {
        size_t i = low + (high - low) / 2;
        if (par_precedes(comparer, runs[1].items, total - 1 - i, runs[0].items, i))
            high = i;
        else
            low = i + 1;
    }
    return (par_cut){{low, total - low}};
}

static void merge_in_halves(const par_comparer *comparer, par_run a, par_run b, par_items to) {
    const par_run runs[2] = {a, b};
    size_t half = (a.count + b.count) / 2;
    par_cut start = {{0, 0}}, middle = par_merge_cut(comparer, runs, start, half), end = {{a.count, b.count}};
    par_merge_runs(comparer, par_run_between(comparer, runs, 0, start, middle),
                   par_run_between(comparer, runs, 1, start, middle), to);
    par_merge_runs(comparer, par_run_between(comparer, runs, 0, middle, end),
                   par_run_between(comparer, runs, 1, middle, end), par_items_at(comparer->sizes, to, half));
}

/* Halving finds the long stretches that come from one run, as with few distinct keys, and those are only copied. */
void par_merge_runs(const par_comparer *comparer, par_run a, par_run b, par_items to) {
    par_item_sizes sizes = comparer->sizes;
    if (!a.count || !b.count || !par_precedes(comparer, b.items, 0, a.items, a.count - 1)) {
        par_copy_items(sizes, a.items, a.count, to);
        par_copy_items(sizes, b.items, b.count, par_items_at(sizes, to, a.count));
    } else if (par_precedes(comparer, b.items, b.count - 1, a.items, 0)) {
        par_copy_items(sizes, b.items, b.count, to);
        par_copy_items(sizes, a.items, a.count, par_items_at(sizes, to, b.count));
    } else if (a.count + b.count > PAR_MERGE_PIECE || par_are_lopsided(a, b)) {
        merge_in_halves(comparer, a, b, to);
    } else {
        struct par_merge_task task = {{a.items, b.items}, to, {a.count, b.count}, 1, sizes.value, comparer->records};
        comparer->merge(&task, comparer->args);
    }
}

par_status par_serial_merge(par_call *call, const par_merge_job *job) {
    if (call->rehearsal) return PAR_OK;
    par_comparer comparer;
    par_comparer_for_merge(&comparer, job);
    par_merge_runs(&comparer, par_merge_input(job, 0), par_merge_input(job, 1),
                   (par_items){job->keys_out, job->values_out});
    return PAR_OK;
}
