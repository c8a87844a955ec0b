/* Algorithms on each line of a grid, along one axis. */
#include "algorithms/algorithm.h"
#include "algorithms/reduce.h"
#include "algorithms/scan.h"
#include "algorithms/sort.h"
#include "algorithms/top_k.h"
#include "dispatch/lines.h"

#include <inttypes.h>

/* Some lines, and their outputs. Those have the same grid, but for an extent of `out_length` along the axis. */
typedef struct {
    par_grid grid;
    int axis;
    par_expr *x;
    int64_t out_length;
    par_expr *out[2];
} sheaf;

static int64_t length_of(const sheaf *s) { return s->grid.extent[s->axis]; }

static par_lines lines_of(const sheaf *s) {
    int64_t inner = 1;
    for (int k = 0; k < s->axis; k++) inner *= s->grid.extent[k];
    return (par_lines){{0, s->grid.count}, inner, length_of(s), 0};
}

static sheaf read_sheaf(par_frame *f, const par_arg *first, const par_arg *shape, const par_arg *axis, bool in_place) {
    par_sequence r =
        in_place ? par_read_mutable(f, first, shape, "the range") : par_read_sequence(f, first, shape, "the input");
    const par_view *view = par_view_in(axis);
    if (!view || par_view_kind_(view) != PAR_VIEW_COORDINATE_)
        par_throw(f, PAR_ERROR_ARGUMENT, "the axis is not one; pass par_x, par_y or par_z");
    if (view->a_ >= r.grid->axes)
        par_throw(f, PAR_ERROR_ARGUMENT, "the axis is par_%c, but the shape has %d extent%s; pass an axis that it has",
                  "xyz"[view->a_], r.grid->axes, r.grid->axes == 1 ? "" : "s");
    return (sheaf){*r.grid, (int)view->a_, r.x, .out_length = 1};
}

/* The grid of one result per line: the input's without the axis. */
static const par_grid *grid_of_lines(par_frame *f, const sheaf *s) {
    int64_t extent[] = {1, 1, 1};
    for (int k = 0; k < 2; k++) extent[k] = s->grid.extent[k + (k >= s->axis)];
    return PAR_NEW(f, par_checked_grid(f, s->grid.axes > 1 ? s->grid.axes - 1 : 1, extent));
}

/* ---- Cutting a grid that is too large for the GPU into sheaves ---- */

typedef void sheaf_work(par_frame *f, const sheaf *s, const void *job);

/* Does `work` on parts that have at most `most` lines across the axes below `end`. */
static void by_parts(par_frame *f, const sheaf *s, int end, int64_t most, sheaf_work *work, const void *job) {
    int64_t lines = 1;
    int cut = 0;
    for (int k = 0; k < end; k++)
        if (k != s->axis && s->grid.extent[k] > 1) cut = k, lines *= s->grid.extent[k];
    const par_grid outputs = par_resized(s->grid, s->axis, s->out_length);
    if (lines <= most || !par_can_crop(s->x, &s->grid) || !par_can_crop(s->out[0], &outputs) ||
        !par_can_crop(s->out[1], &outputs)) {
        par_checkpoint start = par_here(f);
        work(f, s, job);
        par_release_since(f, start);
        return;
    }
    int64_t extent = s->grid.extent[cut], width = par_max64(most / (lines / extent), 1);
    for (int64_t first = 0; first < extent; first += width) {
        par_range r = {first, par_min64(width, extent - first)};
        sheaf part = {par_resized(s->grid, cut, r.count),
                      s->axis,
                      par_crop(f, s->x, &s->grid, cut, r),
                      s->out_length,
                      {par_crop(f, s->out[0], &outputs, cut, r), par_crop(f, s->out[1], &outputs, cut, r)}};
        by_parts(f, &part, end, most, work, job);
    }
}

/* The primitives stream by themselves, but for rows that are too wide. */
static void by_strips(par_frame *f, const sheaf *s, sheaf_work *work, const void *job) {
    int64_t in = par_staged_bytes(f, s->x), out = par_staged_bytes(f, s->out[0]);
    int64_t widest = par_widest_block(f, length_of(s), s->out_length > 1 ? in + out : in, out);
    by_parts(f, s, s->axis, widest, work, job);
}

/* A sort needs whole lines on the backend, and scratch for each of their elements. */
static void by_batches(par_frame *f, const sheaf *s, int64_t scratch_per_element, sheaf_work *work, const void *job) {
    int64_t room = par_room_for(f, scratch_per_element, 2);
    by_parts(f, s, 3, par_max64(room / length_of(s), 1), work, job);
}

/* ---- Reductions and scans ---- */

static void reduce_lines(par_frame *f, const sheaf *s, const void *context) {
    const par_reduce_job *job = context;
    par_add_reduce_along(f, (par_reduce_along_job){lines_of(s), s->x, job->op, job->init, s->out[0]});
}

PAR_ALGORITHM(reduce_along) {
    sheaf s = read_sheaf(f, a.first, a.shape, a.axis, false);
    const par_grid *results = grid_of_lines(f, &s);
    par_expr *out = par_read_output(f, a.out, results, "the output");
    par_type type = par_accumulator(f, a.op, &out, s.x->type);
    s.out[0] = out;
    par_reduce_job job = {.op = par_combiner(f, a.op, type)};
    job.init = par_read_init(f, a.init, type);
    if (s.grid.count) s.x = par_convert(f, s.x, type, "the output");
    if (out && s.grid.count)
        by_strips(f, &s, reduce_lines, &job);
    else if (out)
        par_assign(f, out, job.init, results->count);
}

static void search_lines(par_frame *f, const sheaf *s, const void *context) {
    const par_extreme_job *job = context;
    par_add_extreme_along(f, (par_extreme_along_job){lines_of(s), s->x, job->order, job->reversed, s->out[0], NULL});
}

static void extreme_along(par_frame *f, sheaf s, const par_arg *less, bool largest, const par_arg *indices) {
    const par_grid *results = grid_of_lines(f, &s);
    par_expr *out = s.out[0] = par_read_output(f, indices, results, "the indices");
    par_extreme_job job = par_extreme_of(f, (par_sequence){&s.grid, s.grid.count, s.x}, less, largest);
    if (!out) return;
    par_require_index_type(f, out, par_max64(length_of(&s) - 1, 0), "the indices");
    s.x = job.value;
    if (s.grid.count)
        by_strips(f, &s, search_lines, &job);
    else
        par_assign(f, out, par_integer(f, PAR_I32, 0), results->count);
}

PAR_ALGORITHM(min_element_along) {
    extreme_along(f, read_sheaf(f, a.first, a.shape, a.axis, false), a.less, false, a.indices);
}

PAR_ALGORITHM(max_element_along) {
    extreme_along(f, read_sheaf(f, a.first, a.shape, a.axis, false), a.less, true, a.indices);
}

static void scan_lines(par_frame *f, const sheaf *s, const void *context) {
    const par_scan_job *job = context;
    par_add_scan_along(f, (par_scan_along_job){lines_of(s), job->mode, s->x, job->op, job->init, .out = s->out[0]});
}

static void scan_along(par_frame *f, sheaf s, par_scan_mode mode, const par_arg *out, const par_arg *init,
                       const par_arg *op) {
    s.out_length = length_of(&s);
    s.out[0] = par_read_output(f, out, &s.grid, "the output");
    par_scan_job job = par_read_scan(f, mode, s.grid.count, s.x, s.out[0], init, op);
    s.x = job.value, s.out[0] = job.out;
    if (s.out[0] && s.grid.count) by_strips(f, &s, scan_lines, &job);
}

PAR_ALGORITHM(inclusive_scan_along) {
    f->facts.element_wise = true;
    scan_along(f, read_sheaf(f, a.first, a.shape, a.axis, false), PAR_INCLUSIVE, a.out, NULL, a.op);
}

PAR_ALGORITHM(exclusive_scan_along) {
    f->facts.element_wise = true;
    scan_along(f, read_sheaf(f, a.first, a.shape, a.axis, false), PAR_EXCLUSIVE, a.out, a.init, a.op);
}

/* ---- Sorts ---- */

/* An array in which each line is in one piece, seen in the grid's own order, as far as each line's first `count`. */
static par_expr *across_lines(par_frame *f, const par_expr *array, par_lines lines, int64_t count) {
    int64_t block = lines.inner * lines.length, size = array->type.size;
    par_expr *view = par_clone(f, array);
    view->layout = par_box_layout(array->layout.base, (int64_t[]){lines.inner, count, lines.range.count / block},
                                  (int64_t[]){lines.length * size, size, block * size});
    return view;
}

static par_expr *line_by_line(par_frame *f, par_expr *x, par_lines lines) {
    par_expr *copy = par_temporary(f, x->type, lines.range.count);
    par_assign(f, across_lines(f, copy, lines, lines.length), x, lines.range.count);
    return copy;
}

static par_sort_job sort_job(par_lines lines, par_expr *order) {
    int64_t n = lines.range.count;
    return (par_sort_job){n, .order = order, .stable = true, .line = lines.length < n ? lines.length : 0};
}

static void sort_lines(par_frame *f, const sheaf *s, const void *order) {
    par_lines lines = lines_of(s);
    par_expr *keys = lines.inner == 1 ? s->x : line_by_line(f, s->x, lines);
    par_sort_array(f, sort_job(lines, (par_expr *)order), keys, NULL);
    if (keys != s->x) par_assign(f, s->x, across_lines(f, keys, lines, lines.length), s->grid.count);
}

/* The bytes of scratch for an element: its copies, the sort's own, and an index with its spare. */
static int64_t sort_scratch(const par_expr *x, const par_expr *order) {
    return 2 * (x->type.size + par_operand_type(order).size + (int64_t)sizeof(uint32_t));
}

PAR_ALGORITHM(sort_along) {
    sheaf s = read_sheaf(f, a.first, a.shape, a.axis, true);
    par_expr *order = par_order(f, a.less, s.x->type);
    if (s.grid.count && length_of(&s) > 1) by_batches(f, &s, sort_scratch(s.x, order), sort_lines, order);
}

static void take_first_of_lines(par_frame *f, const sheaf *s, const void *order) {
    par_lines lines = lines_of(s);
    int64_t n = s->grid.count, k = s->out_length, taken = n / lines.length * k, block = lines.inner * lines.length;
    par_expr *keys = lines.inner == 1 ? par_ready(f, s->x, n) : line_by_line(f, s->x, lines);
    par_lines sorted = lines;
    par_expr *places = par_shortlist(f, keys, &sorted, k, (par_expr *)order);
    int64_t count = sorted.range.count;
    par_expr *indices = par_temporary(f, par_index_type(count), count);
    if (sorted.length > 1)
        par_sort_indices(f, sort_job(sorted, (par_expr *)order), places ? par_at(f, keys, n, places) : keys, indices);
    else
        par_number_from(f, indices, par_integer(f, PAR_I64, 0), count);

    par_expr *first = across_lines(f, indices, sorted, k);
    first = par_cast(f, places ? par_at(f, places, count, first) : first, PAR_I64);
    par_expr *line_start =
        par_weighted_position(f, (int64_t[]){lines.inner, k, n / block}, (int64_t[]){lines.length, 0, block}, 0);
    if (s->out[0]) par_assign(f, s->out[0], par_at(f, keys, n, first), taken);
    if (s->out[1]) par_assign(f, s->out[1], par_arithmetic(f, PAR_OP_MINUS_, first, line_start), taken);
}

PAR_ALGORITHM(top_k_along) {
    sheaf s = read_sheaf(f, a.first, a.shape, a.axis, false);
    s.out_length = par_read_count(f, a.k, "k");
    if (s.out_length > length_of(&s))
        par_throw(f, PAR_ERROR_ARGUMENT, "k is %" PRId64 ", but a line has %" PRId64 " elements; ask for no more",
                  s.out_length, length_of(&s));
    const par_grid results = par_resized(s.grid, s.axis, s.out_length);
    s.out[0] = par_read_output(f, a.values, &results, "the values");
    s.out[1] = par_read_output(f, a.indices, &results, "the indices");
    par_expr *order = par_order(f, a.less, s.x->type);
    if (s.out[1]) par_require_index_type(f, s.out[1], par_max64(length_of(&s) - 1, 0), "the indices");
    if (results.count && (s.out[0] || s.out[1]))
        by_batches(f, &s, sort_scratch(s.x, order), take_first_of_lines, order);
}
