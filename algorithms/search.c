/* Searches for a first match. */
#include "dispatch/arguments/argument.h"
#include "dispatch/arguments/functor.h"
#include "dispatch/primitive.h"
#include "dispatch/result.h"

typedef struct {
    int64_t n;
    par_expr *x;
} range;

static range read_range(par_frame *f) {
    int64_t n = par_length(f, f->args);
    return (range){n, par_input(f, &f->args[0], n, "the input")};
}

static int64_t first_from(par_frame *f, range r, int64_t first, par_expr *test) {
    return par_run_find(f, (par_range){first, r.n - first}, test);
}

static void report_position(par_frame *f, range r, int64_t first, par_expr *test) {
    const par_expr *result = par_size_result(f, par_from_end(f, 0));
    par_set_size(f, result, first_from(f, r, first, test));
}

/* The answer is `if_found` when there is a match. */
static void report_answer(par_frame *f, range r, int64_t first, par_expr *test, bool if_found) {
    const par_expr *result = par_bool_result(f, par_from_end(f, 0));
    par_set_answer(f, result, (first_from(f, r, first, test) < r.n) == if_found);
}

static par_expr *satisfied(par_frame *f, range r) { return par_predicate(f, &f->args[2], r.n, r.x); }

static par_expr *different(par_frame *f, range r) {
    par_expr *other = par_second_input(f, &f->args[2], r.n, r.x);
    return par_not(f, par_equivalent(f, par_optional(f, 3, 5), r.x, other));
}

static par_expr *out_of_order(par_frame *f, range r) {
    return par_ordered(f, par_optional(f, 2, 4), r.x, par_previous(f, r.x));
}

PAR_ALGORITHM(find) {
    range r = read_range(f);
    report_position(f, r, 0, par_equals_value(f, r.x, &f->args[2]));
}

PAR_ALGORITHM(find_if) {
    range r = read_range(f);
    report_position(f, r, 0, satisfied(f, r));
}

PAR_ALGORITHM(find_if_not) {
    range r = read_range(f);
    report_position(f, r, 0, par_not(f, satisfied(f, r)));
}

PAR_ALGORITHM(adjacent_find) {
    range r = read_range(f);
    par_expr *test = par_equivalent(f, par_optional(f, 2, 4), par_previous(f, r.x), r.x);
    const par_expr *result = par_size_result(f, par_from_end(f, 0));
    int64_t second = first_from(f, r, 1, test);
    par_set_size(f, result, second < r.n ? second - 1 : r.n);
}

PAR_ALGORITHM(mismatch) {
    range r = read_range(f);
    report_position(f, r, 0, different(f, r));
}

PAR_ALGORITHM(equal) {
    range r = read_range(f);
    report_answer(f, r, 0, different(f, r), false);
}

PAR_ALGORITHM(all_of) {
    range r = read_range(f);
    report_answer(f, r, 0, par_not(f, satisfied(f, r)), false);
}

PAR_ALGORITHM(any_of) {
    range r = read_range(f);
    report_answer(f, r, 0, satisfied(f, r), true);
}

PAR_ALGORITHM(none_of) {
    range r = read_range(f);
    report_answer(f, r, 0, satisfied(f, r), false);
}

PAR_ALGORITHM(is_sorted) {
    range r = read_range(f);
    report_answer(f, r, 1, out_of_order(f, r), false);
}

PAR_ALGORITHM(is_sorted_until) {
    range r = read_range(f);
    report_position(f, r, 1, out_of_order(f, r));
}

PAR_ALGORITHM(is_partitioned) {
    range r = read_range(f);
    par_expr *test = satisfied(f, r);
    const par_expr *result = par_bool_result(f, &f->args[3]);
    int64_t first_reject = first_from(f, r, 0, par_not(f, test));
    par_set_answer(f, result, first_from(f, r, first_reject + 1, test) == r.n);
}
