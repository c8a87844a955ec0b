/* Algorithms on runs of equal keys. */
#include "algorithms/scan.h"
#include "algorithms/select.h"
#include "dispatch/arguments/argument.h"
#include "dispatch/arguments/functor.h"
#include "dispatch/arguments/overlap.h"
#include "dispatch/primitive.h"
#include "dispatch/temporary.h"

static par_expr *heads_of(par_frame *f, par_expr *keys, const par_arg *eq) {
    return par_not(f, par_equivalent(f, eq, par_previous(f, keys), keys));
}

PAR_ALGORITHM(reduce_by_key) {
    int64_t n = par_length(f, f->args);
    par_expr *keys = par_input(f, &f->args[0], n, "the keys"), *values = par_input(f, &f->args[2], n, "the values");
    par_expr *keys_out = par_growing_output(f, &f->args[3], n, "`keys_out`");
    par_expr *out = par_growing_output(f, &f->args[4], n, "`values_out`"),
             *runs = par_size_result(f, par_from_end(f, 0));
    const par_arg *eq = par_optional(f, 5, 8);
    par_scan_job job = par_read_scan(f, PAR_RUNS, n, values, out, NULL, par_from_end(f, 1));
    if (!out) {
        par_run_select(f, par_selection_of_heads(f, n, keys, keys_out, eq), runs);
        return;
    }
    job.heads = heads_of(f, keys, eq);
    if (keys_out) job.keys = (par_store){keys_out, par_convert(f, keys, keys_out->type, "`keys_out`")};
    par_run_scan(f, job, runs);
}

static void scan_by_key(par_frame *f, par_scan_mode mode, const par_arg *init, const par_arg *eq) {
    f->facts.element_wise = true;
    int64_t n = par_length(f, f->args);
    par_expr *keys = par_input(f, &f->args[0], n, "the keys"), *values = par_input(f, &f->args[2], n, "the values");
    par_expr *out = par_output(f, &f->args[3], n, "the output");
    par_scan_job job = par_read_scan(f, mode, n, values, out, init, par_from_end(f, 0));
    job.heads = heads_of(f, keys, eq);
    if (!out || !n) return;
    if (par_shares_bytes(keys, out, n)) { /* a key would be overwritten before its neighbour has read it */
        par_expr *heads = par_temporary_beside(f, keys, job.heads->type, n);
        par_assign(f, heads, job.heads, n);
        job.heads = heads;
    }
    par_run_scan(f, job, NULL);
}

PAR_ALGORITHM(inclusive_scan_by_key) { scan_by_key(f, PAR_INCLUSIVE, NULL, par_optional(f, 4, 6)); }
PAR_ALGORITHM(exclusive_scan_by_key) { scan_by_key(f, PAR_EXCLUSIVE, &f->args[4], par_optional(f, 5, 7)); }

PAR_ALGORITHM(unique_by_key) {
    int64_t n = par_length(f, f->args);
    par_expr *keys = par_in_place(f, &f->args[0], n, "the keys"), *values = par_output(f, &f->args[2], n, "the values");
    par_select_job job = par_selection_of_heads(f, n, keys, keys, par_optional(f, 3, 5));
    job.kept[1] = (par_store){values, values};
    par_run_select(f, job, par_size_result(f, par_from_end(f, 0)));
}
