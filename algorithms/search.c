/* Searches for a first match. */
#include "algorithms/algorithm.h"
#include "algorithms/ranks/ranks.h"
#include "dispatch/range_check.h"

#define READ_RANGE(a) par_read_sequence(f, (a).first, (a).last, "the input")

static int64_t first_from(par_frame *f, par_sequence r, int64_t first, par_expr *test) {
    par_report_range_at_once(f);
    if (f->ranks) return par_find_on_ranks(f, first, test);
    int64_t match = par_find_now(f, (par_range){first, r.n - first}, test);
    /* The search may have looked past its answer, and a bad index, or an element of no segment, there is no error. */
    int *flag = f->facts.range_flag;
    if (flag && *flag && match < r.n) {
        *flag = 0;
        par_add_map(f, (par_range){first, match + 1 - first}, PAR_STORES(f, {NULL, test}));
    }
    par_add_range_check(f);
    return match;
}

static void report_position(par_frame *f, par_sequence r, int64_t first, par_expr *test, const par_arg *index) {
    const par_expr *result = par_read_size_result(f, index);
    par_set_size(f, result, first_from(f, r, first, test));
}

/* The answer is `if_found` when there is a match. */
static void report_answer(par_frame *f, par_sequence r, int64_t first, par_expr *test, bool if_found,
                          const par_arg *yes) {
    const par_expr *result = par_read_bool_result(f, yes);
    par_set_answer(f, result, (first_from(f, r, first, test) < par_whole_count(r.grid)) == if_found);
}

static par_expr *satisfied(par_frame *f, par_sequence r, const par_arg *pred) {
    return par_predicate(f, pred, r.grid, r.x);
}

static par_expr *different(par_frame *f, par_sequence r, const par_arg *first2, const par_arg *eq) {
    return par_not(f, par_equivalent(f, eq, r.x, par_read_second_input(f, first2, r)));
}

static par_expr *out_of_order(par_frame *f, par_sequence r, const par_arg *less) {
    return par_ordered(f, less, r.x, par_previous(f, r.x));
}

PAR_ALGORITHM(find) {
    par_sequence r = READ_RANGE(a);
    report_position(f, r, 0, par_equals_value(f, r.x, a.value), a.index);
}

PAR_ALGORITHM(find_if) {
    par_sequence r = READ_RANGE(a);
    report_position(f, r, 0, satisfied(f, r, a.pred), a.index);
}

PAR_ALGORITHM(find_if_not) {
    par_sequence r = READ_RANGE(a);
    report_position(f, r, 0, par_not(f, satisfied(f, r, a.pred)), a.index);
}

PAR_ALGORITHM(adjacent_find) {
    par_sequence r = READ_RANGE(a);
    par_expr *test = par_equivalent(f, a.eq, par_previous(f, r.x), r.x);
    const par_expr *result = par_read_size_result(f, a.index);
    int64_t second = first_from(f, r, 1, test), n = par_whole_count(r.grid);
    par_set_size(f, result, second < n ? second - 1 : n);
}

PAR_ALGORITHM(mismatch) {
    par_sequence r = READ_RANGE(a);
    report_position(f, r, 0, different(f, r, a.first2, a.eq), a.index);
}

PAR_ALGORITHM(equal) {
    par_sequence r = READ_RANGE(a);
    report_answer(f, r, 0, different(f, r, a.first2, a.eq), false, a.yes);
}

PAR_ALGORITHM(all_of) {
    par_sequence r = READ_RANGE(a);
    report_answer(f, r, 0, par_not(f, satisfied(f, r, a.pred)), false, a.yes);
}

PAR_ALGORITHM(any_of) {
    par_sequence r = READ_RANGE(a);
    report_answer(f, r, 0, satisfied(f, r, a.pred), true, a.yes);
}

PAR_ALGORITHM(none_of) {
    par_sequence r = READ_RANGE(a);
    report_answer(f, r, 0, satisfied(f, r, a.pred), false, a.yes);
}

PAR_ALGORITHM(is_sorted) {
    par_sequence r = READ_RANGE(a);
    report_answer(f, r, 1, out_of_order(f, r, a.less), false, a.yes);
}

PAR_ALGORITHM(is_sorted_until) {
    par_sequence r = READ_RANGE(a);
    report_position(f, r, 1, out_of_order(f, r, a.less), a.index);
}

PAR_ALGORITHM(is_partitioned) {
    par_sequence r = READ_RANGE(a);
    par_expr *test = satisfied(f, r, a.pred);
    const par_expr *result = par_read_bool_result(f, a.yes);
    int64_t first_reject = first_from(f, r, 0, par_not(f, test));
    par_set_answer(f, result, first_from(f, r, first_reject + 1, test) == par_whole_count(r.grid));
}
