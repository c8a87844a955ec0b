/* Merging two runs, and cutting a merge into parts that are independent. */
#include "backend_serial/sort/sort.h"

par_merge_point par_find_merge_point(const par_comparer *comparer, const par_stretch runs[2], par_merge_point previous,
                                     size_t total) {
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
    return (par_merge_point){{low, total - low}};
}

static void merge_in_halves(const par_comparer *comparer, par_stretch a, par_stretch b, par_items to) {
    const par_stretch runs[2] = {a, b};
    size_t half = (a.count + b.count) / 2;
    par_merge_point start = {{0, 0}}, middle = par_find_merge_point(comparer, runs, start, half),
                    end = {{a.count, b.count}};
    par_merge_runs(comparer, par_stretch_between(comparer, runs, 0, start, middle),
                   par_stretch_between(comparer, runs, 1, start, middle), to);
    par_merge_runs(comparer, par_stretch_between(comparer, runs, 0, middle, end),
                   par_stretch_between(comparer, runs, 1, middle, end), par_items_at(comparer->sizes, to, half));
}

/* Halving finds the long stretches that come from one run, as with few distinct keys, and those are only copied. */
void par_merge_runs(const par_comparer *comparer, par_stretch a, par_stretch b, par_items to) {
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

par_status par_prepare_merging(par_call *call, par_merging_step wanted, size_t part_bytes, par_step **step) {
    par_merging_step *s = par_call_memory(call, sizeof *s, alignof(par_merging_step));
    if (!s) return PAR_ERROR_MEMORY;
    *s = wanted;
    *step = &s->step;
    if (!part_bytes) return PAR_OK;
    s->parts = par_scratch(call, PAR_HOST, (size_t)s->threads * part_bytes);
    return s->parts ? PAR_OK : PAR_ERROR_MEMORY;
}

static par_status run_merge(par_call *call, par_step *step) {
    (void)call;
    const par_merge_job *job = ((par_merging_step *)step)->job;
    par_comparer comparer;
    par_comparer_for_merge(&comparer, job);
    par_merge_runs(&comparer, par_merge_input(job, 0), par_merge_input(job, 1),
                   (par_items){job->keys_out, job->values_out});
    return PAR_OK;
}

par_status par_serial_merge(par_call *call, const par_merge_job *job, par_step **step) {
    return par_prepare_merging(call, (par_merging_step){{run_merge}, job, .threads = 1}, 0, step);
}
