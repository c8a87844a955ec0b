/* Algorithms on segments that offsets mark out. */
#include "algorithms/algorithm.h"
#include "algorithms/scan.h"
#include "algorithms/sort.h"
#include "dispatch/segments.h"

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

PAR_ALGORITHM(segmented_reduce) {
    const par_grid *grid = par_read_grid(f, a.first, a.last);
    int64_t n = grid->count;
    segments s = read_segments(f, a.offsets, a.segments);
    par_expr *x = par_read_input(f, a.first, grid, "the input"),
             *out = par_read_output(f, a.out, par_line(f, s.count), "the output");
    par_scan_job fold = par_read_scan(f, PAR_RUNS, n, n || !out ? x : out, out, a.init, a.op);
    par_add_segmented_reduce(
        f, (par_segmented_reduce_job){n, s.count, s.offsets, fold.value, fold.op, fold.init, .out = fold.out});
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
