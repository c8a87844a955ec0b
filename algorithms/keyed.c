/* Algorithms on runs of equal keys. */
#include "algorithms/algorithm.h"
#include "algorithms/scan.h"
#include "algorithms/select.h"
#include "dispatch/staging/portions.h"

static par_expr *heads_of(par_frame *f, par_expr *keys, const par_arg *eq) {
    return par_not(f, par_equivalent(f, eq, par_previous(f, keys), keys));
}

/* An array's element 0, at every position. */
static par_expr *repeated(par_frame *f, const par_expr *array) {
    par_expr *e = par_clone(f, array);
    e->layout.step = 0;
    return e;
}

/* The total so far and the first key of the run that a portion ends in. */
typedef struct {
    par_expr *total, *key;
} open_run;

/* The job's element 0 stands for the open run. Its last run stays open, and is not counted, unless `is_last`. */
static void reduce_portion(par_frame *f, par_scan_job job, open_run open, par_expr *tally, bool is_last) {
    int64_t n = job.range.count;
    par_expr *out = job.out, *keys_out = open.key ? job.keys.store->out : NULL;
    par_expr *runs = par_temporary(f, par_number(PAR_I64), 1), *keys = NULL;
    par_expr *is_first = par_comparison(f, PAR_EQUAL, par_position(f), par_integer(f, PAR_I64, 0));
    job.value = par_choose(f, is_first, repeated(f, open.total), job.value);
    job.out = par_temporary(f, job.value->type, n);
    if (keys_out) keys = job.keys.store->out = par_temporary(f, keys_out->type, n);
    par_add_scan(f, job, runs);

    par_expr *last = par_arithmetic(f, PAR_OP_MINUS_, runs, par_integer(f, PAR_I64, 1));
    par_assign(f, tally, par_arithmetic(f, PAR_OP_MINUS_, runs, par_integer(f, PAR_I64, !is_last)), 1);
    par_assign(f, out, job.out, n);
    par_assign(f, open.total, par_at(f, job.out, n, last), 1);
    if (!keys) return;
    par_assign(f, keys, open.key, 1);
    par_assign(f, keys_out, keys, n);
    par_assign(f, open.key, par_at(f, keys, n, last), 1);
}

/* Each portion starts with the last element of the one before. */
static void reduce_runs_in_portions(par_frame *f, par_scan_job job, par_expr *result) {
    const par_store keys = job.keys.count ? *job.keys.store : (par_store){0};
    int64_t row = job.value->type.size + (keys.out ? keys.out->type.size : 0);
    int64_t size = par_portion_size(f, par_staged_bytes(f, job.value) + par_staged_bytes(f, job.heads) / 2 + row, row);
    const par_route *route = par_even_route(f, job.range.count, size, size - 1);

    const open_run open = {par_stored(f, job.value, 1), keys.out ? par_stored(f, keys.value, 1) : NULL};
    par_catch_up(f);
    par_portions *p = par_begin_portions(f, route->portions);
    job.op = par_feed_tables(p, job.op);
    par_feed value = par_feed_in(p, job.value, route), heads = par_feed_in(p, job.heads, route);
    par_feed key = par_feed_in(p, keys.value, route), keys_out = par_feed_out(p, keys.out, route, PAR_KEPT);
    par_feed out = par_feed_out(p, job.out, route, PAR_KEPT);
    PAR_EACH_PORTION(k, p) {
        job.range.count = route->piece[k].count;
        job.value = par_portion_of(p, value), job.heads = par_portion_of(p, heads), job.out = par_portion_of(p, out);
        if (keys.out) job.keys = PAR_STORES(f, {par_portion_of(p, keys_out), par_portion_of(p, key)});
        reduce_portion(f, job, open, par_portion_tally(p), k == route->portions - 1);
    }
    par_deliver(f, result, par_total_of_tallies(p));
}

static void reduce_runs(par_frame *f, par_scan_job job, par_expr *result, bool in_portions) {
    (in_portions ? reduce_runs_in_portions : par_add_scan)(f, job, result);
}

/* Outputs that could grow into another array go through scratch, until the number of runs shows whether they do. */
static void reduce_runs_with_care(par_frame *f, par_scan_job job, par_expr *keys_out, par_expr *result,
                                  bool in_portions) {
    int64_t n = job.range.count, runs;
    __typeof__(par_temporary) *aside = in_portions ? par_host_temporary : par_temporary;
    par_expr *out = job.out, *keys = keys_out ? aside(f, keys_out->type, n) : NULL;
    job.out = aside(f, out->type, n);
    if (keys) job.keys.store->out = keys;
    reduce_runs(f, job, par_local_result(f, &runs), in_portions);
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
    bool in_portions =
        par_on_gpu(f) &&
        par_needs_portions(f, par_bytes_to_bring(f, keys.x, keys.n) + par_bytes_to_bring(f, values, keys.n) +
                                  par_bytes_to_bring(f, keys_out, keys.n) + par_bytes_to_bring(f, out, keys.n));
    if (par_growth_of(f, keys_out) == PAR_STAYS_CLEAR && par_growth_of(f, out) == PAR_STAYS_CLEAR)
        reduce_runs(f, job, result, in_portions);
    else
        reduce_runs_with_care(f, job, keys_out, result, in_portions);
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
