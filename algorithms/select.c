#include "algorithms/select.h"

#include "algorithms/algorithm.h"
#include "algorithms/ranks/ranks.h"
#include "algorithms/reduce.h"
#include "dispatch/recordings/recording.h"

par_select_job par_selection(par_frame *f, int64_t n, par_expr *x, par_expr *out, par_expr *test) {
    par_stores kept = out && !par_identical_types(out->type, x->type)
                          ? PAR_STORES(f, {NULL, x}, {out, par_convert(f, x, out->type, "the output")})
                          : PAR_STORES(f, {out, x});
    return (par_select_job){{0, n}, kept, test, .in_place = out == x};
}

static par_expr *candidate(par_frame *f, const par_expr *x) { return par_operand(f, x->type, 0); }

par_select_job par_selection_of_heads(par_frame *f, par_sequence in, par_expr *out, const par_arg *eq) {
    par_expr *differs = par_not(f, par_equivalent(f, eq, par_previous(f, in.x), candidate(f, in.x)));
    par_select_job job = par_selection(f, in.n, in.x, out, differs);
    job.keep_first = true;
    return job;
}

/* Adds a job, then a copy of what it left in `aside` to the front or the rest of `to`, and then the count. */
static void select_and_copy(par_frame *f, par_select_job job, par_expr *to, par_expr *aside, bool rest,
                            par_expr *result) {
    int64_t *kept = par_new(f, sizeof *kept, alignof(int64_t));
    par_add_select(f, job, par_local_result(f, kept));
    par_add_counted_copy(f, to, aside, job.range.count, kept, rest);
    par_deliver(f, result, kept);
}

/* The same for the front, where the host cannot wait for the count: positions past it are stored nowhere. */
static void select_and_scatter(par_frame *f, par_select_job job, par_expr *to, par_expr *aside, par_expr *result) {
    int64_t n = job.range.count;
    par_expr *kept = par_temporary(f, par_number(PAR_I64), 1), *each = par_clone(f, kept), *i = par_position(f);
    each->layout.step = 0;
    par_add_select(f, job, kept);
    par_expr *place = par_choose(f, par_comparison(f, PAR_BELOW, i, each), i, par_integer(f, PAR_I64, -1));
    par_assign(f, par_at(f, to, n, place), aside, n);
    if (result) par_assign(f, result, par_retyped(f, kept, result->type), 1);
}

void par_select_to(par_frame *f, par_select_job job, par_expr *out, par_expr *result) {
    par_growth growth = par_growth_of(f, out);
    if (growth != PAR_MAY_COLLIDE) {
        job.in_place = growth == PAR_TRAILS_INPUT;
        par_add_select(f, job, result);
        return;
    }
    par_expr *aside = job.kept.store[job.kept.count - 1].out = par_temporary_like(f, out, job.range.count);
    if (out->kind == PAR_ARRAY) {
        if (par_records_on_gpu(f))
            select_and_scatter(f, job, out, aside, result);
        else
            select_and_copy(f, job, out, aside, false, result);
        return;
    }
    if (f->facts.functor_writes) par_require_room(f, out, job.range.count); /* a refusal must come before its writes */
    int64_t kept = par_select_now(f, job);
    par_require_room(f, out, kept);
    par_assign(f, out, aside, kept);
    par_set_size(f, result, kept);
}

static par_expr *passes(par_frame *f, par_sequence in, const par_arg *pred) {
    return par_predicate(f, pred, in.grid, candidate(f, in.x));
}

PAR_ALGORITHM(copy_if) {
    par_sequence in = par_read_sequence(f, a.first, a.last, "the input");
    par_expr *out = par_read_growing_output(f, a.out, in.n, "the output");
    f->facts.may_write = true;
    par_select_job job = par_selection(f, in.n, in.x, out, passes(f, in, a.pred));
    par_select_to(f, job, out, par_read_size_result(f, a.count));
}

static void remove_where(par_frame *f, par_sequence r, par_expr *test, const par_arg *count) {
    par_add_select(f, par_selection(f, r.n, r.x, r.x, par_not(f, test)), par_read_size_result(f, count));
}

PAR_ALGORITHM(remove) {
    par_sequence r = par_read_mutable(f, a.first, a.last, "the range");
    remove_where(f, r, par_equals_value(f, candidate(f, r.x), a.value), a.count);
}

PAR_ALGORITHM(remove_if) {
    par_sequence r = par_read_mutable(f, a.first, a.last, "the range");
    remove_where(f, r, passes(f, r, a.pred), a.count);
}

PAR_ALGORITHM(unique) {
    par_sequence r = par_read_mutable(f, a.first, a.last, "the range");
    par_select_job job = par_selection_of_heads(f, r, r.x, a.eq);
    par_expr *result = par_read_size_result(f, a.count);
    par_add_select(f, f->ranks ? par_heads_on_ranks(f, job) : job, result);
}

PAR_ALGORITHM(unique_copy) {
    par_sequence in = par_read_sequence(f, a.first, a.last, "the input");
    par_expr *out = par_read_growing_output(f, a.out, in.n, "the output");
    par_select_job job = par_selection_of_heads(f, in, out, a.eq);
    par_expr *result = par_read_size_result(f, a.count);
    par_select_to(f, f->ranks ? par_heads_on_ranks(f, job) : job, out, result);
}

PAR_ALGORITHM(partition) {
    par_sequence r = par_read_mutable(f, a.first, a.last, "the range");
    par_select_job job = par_selection(f, r.n, r.x, r.x, passes(f, r, a.pred));
    par_expr *result = par_read_size_result(f, a.count);
    job.rejected = par_temporary_like(f, r.x, r.n);
    select_and_copy(f, job, r.x, job.rejected, true, result);
}

/* A selection's test, with x in the candidate's place. A search and a formula have operands of their own. */
static par_expr *applied_to(par_frame *f, par_expr *test, par_expr *x) {
    if (test->kind == PAR_OPERAND) return x;
    if (!test->children || test->kind == PAR_SEARCH) return test;
    par_expr *e = par_clone(f, test);
    for (int k = 0; k < e->children - (e->kind == PAR_LET); k++) e->child[k] = applied_to(f, test->child[k], x);
    return e;
}

/* Two outputs may lie end to end, or even start at one place if the first gets no element. Counting first tells. */
static void check_both_lengths(par_frame *f, par_sequence in, par_expr *test, par_expr *yes, par_expr *no) {
    if (yes && no && par_shares_bytes(yes, no, 1)) par_note_length(f, no, 0);
    int64_t kept;
    par_count_where(f, in.n, applied_to(f, test, in.x),
                    par_retyped(f, par_local_result(f, &kept), par_number(PAR_U64)));
    par_catch_up(f);
    par_note_length(f, yes, kept);
    par_note_length(f, no, in.n - kept);
    par_check_overlaps(f);
}

PAR_ALGORITHM(partition_copy) {
    par_sequence in = par_read_sequence(f, a.first, a.last, "the input");
    par_expr *yes = par_read_growing_output(f, a.out_true, in.n, "`out_true`");
    par_expr *no = par_read_growing_output(f, a.out_false, in.n, "`out_false`");
    par_expr *result = par_read_size_result(f, a.count);
    par_select_job job = par_selection(f, in.n, in.x, yes, passes(f, in, a.pred));
    if (par_growth_of(f, yes) != PAR_STAYS_CLEAR || par_growth_of(f, no) != PAR_STAYS_CLEAR)
        check_both_lengths(f, in, job.test, yes, no);
    if (!no || par_identical_types(no->type, in.x->type))
        job.rejected = no;
    else
        par_add_select(f, par_selection(f, in.n, in.x, no, par_not(f, job.test)), NULL);
    par_add_select(f, job, result);
}
