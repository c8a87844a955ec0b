#include "algorithms/select.h"

#include "dispatch/arguments/argument.h"
#include "dispatch/arguments/functor.h"
#include "dispatch/primitive.h"
#include "dispatch/result.h"
#include "dispatch/temporary.h"

par_select_job par_selection(par_frame *f, int64_t n, par_expr *x, par_expr *out, par_expr *test) {
    par_select_job job = {{0, n}, {{NULL, x}}, test, .in_place = out == x};
    if (out && par_same_type(out->type, x->type))
        job.kept[0].out = out;
    else if (out)
        job.kept[1] = (par_store){out, par_convert(f, x, out->type, "the output")};
    return job;
}

static par_expr *candidate(par_frame *f, const par_expr *x) { return par_operand(f, x->type, 0); }

par_select_job par_selection_of_heads(par_frame *f, int64_t n, par_expr *x, par_expr *out, const par_arg *eq) {
    par_select_job job =
        par_selection(f, n, x, out, par_not(f, par_equivalent(f, eq, par_previous(f, x), candidate(f, x))));
    job.keep_first = true;
    return job;
}

static void run(par_frame *f, par_select_job job) { par_run_select(f, job, par_size_result(f, par_from_end(f, 0))); }

PAR_ALGORITHM(copy_if) {
    int64_t n = par_length(f, f->args);
    par_expr *x = par_input(f, &f->args[0], n, "the input"), *out = par_growing_output(f, &f->args[2], n, "the output");
    f->facts.may_write = true;
    run(f, par_selection(f, n, x, out, par_predicate(f, &f->args[3], n, candidate(f, x))));
}

PAR_ALGORITHM(remove) {
    int64_t n = par_length(f, f->args);
    par_expr *x = par_in_place(f, &f->args[0], n, "the range");
    run(f, par_selection(f, n, x, x, par_not(f, par_equals_value(f, candidate(f, x), &f->args[2]))));
}

PAR_ALGORITHM(remove_if) {
    int64_t n = par_length(f, f->args);
    par_expr *x = par_in_place(f, &f->args[0], n, "the range");
    run(f, par_selection(f, n, x, x, par_not(f, par_predicate(f, &f->args[2], n, candidate(f, x)))));
}

PAR_ALGORITHM(unique) {
    int64_t n = par_length(f, f->args);
    par_expr *x = par_in_place(f, &f->args[0], n, "the range");
    run(f, par_selection_of_heads(f, n, x, x, par_optional(f, 2, 4)));
}

PAR_ALGORITHM(unique_copy) {
    int64_t n = par_length(f, f->args);
    par_expr *x = par_input(f, &f->args[0], n, "the input"), *out = par_growing_output(f, &f->args[2], n, "the output");
    run(f, par_selection_of_heads(f, n, x, out, par_optional(f, 3, 5)));
}

PAR_ALGORITHM(partition) {
    int64_t n = par_length(f, f->args), kept = 0;
    par_expr *x = par_in_place(f, &f->args[0], n, "the range");
    par_select_job job = par_selection(f, n, x, x, par_predicate(f, &f->args[2], n, candidate(f, x)));
    const par_expr *result = par_size_result(f, &f->args[3]);
    job.rejected = par_temporary_beside(f, x, x->type, n);
    PAR_ALL_OR_NOTHING(f) {
        par_run_select(f, job, par_local_result(f, &kept));
        par_assign(f, par_slice(f, x, kept), job.rejected, n - kept);
    }
    par_set_size(f, result, kept);
}

/* Exactly sized outputs that lie end to end start at one place if the first gets no element. */
static bool start_together(const par_expr *a, const par_expr *b) {
    return a && b && a->layout.base == b->layout.base && a->type.size == b->type.size;
}

static void require_one_side(par_frame *f, int64_t n, par_expr *x, par_expr *test) {
    int64_t kept = 0;
    par_run_select(f, par_selection(f, n, x, NULL, test), par_local_result(f, &kept));
    if (kept && kept < n) par_throw(f, PAR_ERROR_OVERLAP, "`out_false` overlaps `out_true`; write to a separate array");
}

PAR_ALGORITHM(partition_copy) {
    int64_t n = par_length(f, f->args);
    par_expr *x = par_input(f, &f->args[0], n, "the input");
    par_expr *yes = par_growing_output(f, &f->args[2], n, "`out_true`");
    struct par_access *without_no = f->facts.accesses;
    par_expr *no = par_growing_output(f, &f->args[3], n, "`out_false`");
    if (start_together(yes, no)) f->facts.accesses = without_no;
    par_expr *result = par_size_result(f, &f->args[5]);
    par_select_job job = par_selection(f, n, x, yes, par_predicate(f, &f->args[4], n, candidate(f, x)));
    if (start_together(yes, no)) require_one_side(f, n, x, job.test);
    if (!no || par_same_type(no->type, x->type)) {
        job.rejected = no;
        par_run_select(f, job, result);
        return;
    }
    par_select_job others = par_selection(f, n, x, no, par_not(f, job.test));
    PAR_ALL_OR_NOTHING(f) {
        par_run_select(f, others, NULL);
        par_run_select(f, job, result);
    }
}
