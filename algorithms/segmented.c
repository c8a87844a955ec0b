/* Algorithms on segments that offsets mark out. */
#include "algorithms/algorithm.h"
#include "algorithms/scan.h"
#include "algorithms/sort.h"

#include <inttypes.h>

typedef struct {
    int64_t count;
    par_expr *offsets;
    par_range covered;
} segments;

static segments read_segments(par_frame *f, const par_arg *offsets, const par_arg *count) {
    segments s = {.count = par_read_count(f, count, "the number of segments")};
    s.offsets = par_read_input(f, offsets, par_line(f, s.count ? s.count + 1 : 0), "the offsets");
    par_require_index_type(f, s.offsets, 0, "the offsets");
    return s;
}

static int64_t offset_at(par_frame *f, const par_expr *offsets, int64_t i) {
    return *(const int64_t *)par_element_of(f, offsets, i)->value;
}

/* Checks the offsets against a range of n, and stores them as PAR_I64, counted from the first. */
static void settle(par_frame *f, segments *s, int64_t n) {
    par_expr *offsets = par_stored(f, par_cast(f, s->offsets, PAR_I64), s->count + 1);
    int64_t first = offset_at(f, offsets, 0), end = offset_at(f, offsets, s->count);
    int64_t fall =
        par_find_now(f, (par_range){1, s->count}, par_comparison(f, PAR_BELOW, offsets, par_previous(f, offsets)));
    if (fall <= s->count)
        par_throw(f, PAR_ERROR_RANGE, "offset %" PRId64 " is below the one before it; offsets must not decrease", fall);
    if (first < 0 || end > n)
        par_throw(f, PAR_ERROR_RANGE,
                  "the offsets run from %" PRId64 " to %" PRId64 "; keep them within the range's 0 to %" PRId64, first,
                  end, n);
    if (first)
        par_assign(f, offsets, par_arithmetic(f, PAR_OP_MINUS_, offsets, par_integer(f, PAR_I64, first)), s->count + 1);
    s->offsets = offsets;
    s->covered = (par_range){first, end - first};
}

/* Marks the first element of each segment that is `filled`. */
static par_expr *heads_of(par_frame *f, const segments *s, par_expr *filled) {
    par_expr *heads = par_temporary(f, par_number(PAR_BOOL), s->covered.count);
    par_expr *starts = par_choose(f, filled, s->offsets, par_integer(f, PAR_I64, -1));
    par_assign(f, heads, par_integer(f, PAR_BOOL, 0), s->covered.count);
    par_assign(f, par_at(f, heads, s->covered.count, starts), par_integer(f, PAR_BOOL, 1), s->count);
    return heads;
}

/* For each segment, how many before it are `filled`. */
static par_expr *ranks_of(par_frame *f, const segments *s, par_expr *filled) {
    par_expr *ranks = par_temporary(f, par_index_type(s->count), s->count);
    par_add_scan(f, par_read_scan(f, PAR_EXCLUSIVE, s->count, filled, ranks, &PAR_ARG_(0), &PAR_ARG_(par_plus)), NULL);
    return ranks;
}

/* The segments that have elements are runs, whose cost does not depend on their lengths. */
PAR_ALGORITHM(segmented_reduce) {
    const par_grid *grid = par_read_grid(f, a.first, a.last);
    int64_t n = grid->count;
    segments s = read_segments(f, a.offsets, a.segments);
    par_expr *x = par_read_input(f, a.first, grid, "the input"),
             *out = par_read_output(f, a.out, par_line(f, s.count), "the output");
    par_scan_job job = par_read_scan(f, PAR_RUNS, n, n || !out ? x : out, out, a.init, a.op);
    if (!s.count) return;
    settle(f, &s, n);
    if (!out) return;
    if (!s.covered.count) {
        par_assign(f, out, job.init, s.count);
        return;
    }
    par_expr *filled = par_comparison(f, PAR_BELOW, s.offsets, par_slice(f, s.offsets, 1));
    job.range.count = s.covered.count;
    job.value = par_slice(f, job.value, s.covered.first);
    job.heads = heads_of(f, &s, filled);
    job.out = par_temporary(f, out->type, s.count);
    par_add_scan(f, job, NULL);
    par_assign(f, out, par_choose(f, filled, par_at(f, job.out, s.count, ranks_of(f, &s, filled)), job.init), s.count);
}

PAR_ALGORITHM(segmented_sort) {
    const par_grid *grid = par_read_grid(f, a.first, a.last);
    int64_t n = grid->count;
    segments s = read_segments(f, a.offsets, a.segments);
    par_expr *x = par_read_in_place(f, a.first, grid, "the range");
    par_sort_job job = {.order = par_order(f, a.less, x->type), .stable = true, .segments = s.count};
    if (!s.count) return;
    settle(f, &s, n);
    job.count = s.covered.count;
    job.offsets = (const int64_t *)s.offsets->layout.base;
    par_sort_array(f, job, par_slice(f, x, s.covered.first), NULL);
}
