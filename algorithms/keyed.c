/* Algorithms on runs of equal keys. */
#include "algorithms/algorithm.h"
#include "algorithms/scan.h"
#include "algorithms/select.h"

static par_expr *heads_of(par_frame *f, par_expr *keys, const par_arg *eq) {
    return par_not(f, par_equivalent(f, eq, par_previous(f, keys), keys));
}

/* Outputs that could grow into another array go through scratch, until the number of runs shows whether they do. */
static void reduce_runs_with_care(par_frame *f, par_scan_job job, par_expr *keys_out, par_expr *result) {
    int64_t n = job.range.count, runs;
    par_expr *out = job.out, *keys = keys_out ? par_temporary(f, keys_out->type, n) : NULL;
    job.out = par_temporary(f, out->type, n);
    if (keys) job.keys.store->out = keys;
    par_add_scan(f, job, par_local_result(f, &runs));
    par_catch_up(f);
    par_note_length(f, keys_out, runs);
    par_note_length(f, out, runs);
    par_check_overlaps(f);
    if (keys) par_assign(f, keys_out, keys, runs);
    par_assign(f, out, job.out, runs);
    par_set_size(f, result, runs);
}

PAR_ALGORITHM(reduce_by_key) {
    par_sequence keys = par_read_sequence(f, a.keys, a.keys_last, "the keys");
    par_expr *values = par_read_input(f, a.values, keys.grid, "the values");
    par_expr *keys_out = par_read_growing_output(f, a.keys_out, keys.n, "`keys_out`");
    par_expr *out = par_read_growing_output(f, a.values_out, keys.n, "`values_out`");
    par_expr *result = par_read_size_result(f, a.count);
    par_scan_job job = par_read_scan(f, PAR_RUNS, keys.n, values, out, NULL, a.op);
    if (!out) {
        par_select_to(f, par_selection_of_heads(f, keys, keys_out, a.eq), keys_out, result);
        return;
    }
    job.heads = heads_of(f, keys.x, a.eq);
    if (keys_out) job.keys = PAR_STORES(f, {keys_out, par_convert(f, keys.x, keys_out->type, "`keys_out`")});
    if (par_growth_of(f, keys_out) == PAR_STAYS_CLEAR && par_growth_of(f, out) == PAR_STAYS_CLEAR)
        par_add_scan(f, job, result);
    else
        reduce_runs_with_care(f, job, keys_out, result);
}

typedef struct {
    const par_arg *keys, *keys_last, *values, *out, *init, *eq, *op;
} keyed_scan;

static void scan_by_key(par_frame *f, par_scan_mode mode, keyed_scan a) {
    f->facts.element_wise = true;
    par_sequence keys = par_read_sequence(f, a.keys, a.keys_last, "the keys");
    par_expr *values = par_read_input(f, a.values, keys.grid, "the values");
    par_expr *out = par_read_output(f, a.out, keys.grid, "the output");
    par_scan_job job = par_read_scan(f, mode, keys.n, values, out, a.init, a.op);
    job.heads = heads_of(f, keys.x, a.eq);
    if (!out || !keys.n) return;
    if (par_shares_bytes(keys.x, out, keys.n)) { /* a key would be overwritten before its neighbour has read it */
        job.heads = par_stored_beside(f, job.heads, keys.n);
    }
    par_add_scan(f, job, NULL);
}

PAR_ALGORITHM(inclusive_scan_by_key) {
    scan_by_key(f, PAR_INCLUSIVE, (keyed_scan){a.keys, a.keys_last, a.values, a.out, NULL, a.eq, a.op});
}

PAR_ALGORITHM(exclusive_scan_by_key) {
    scan_by_key(f, PAR_EXCLUSIVE, (keyed_scan){a.keys, a.keys_last, a.values, a.out, a.init, a.eq, a.op});
}

PAR_ALGORITHM(unique_by_key) {
    par_sequence keys = par_read_mutable(f, a.keys, a.keys_last, "the keys");
    par_expr *values = par_read_output(f, a.values, keys.grid, "the values");
    par_select_job job = par_selection_of_heads(f, keys, keys.x, a.eq);
    if (values) job.kept = PAR_STORES(f, {keys.x, keys.x}, {values, values});
    par_add_select(f, job, par_read_size_result(f, a.count));
}
