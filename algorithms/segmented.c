/* Algorithms on segments that offsets mark out. */
#include "algorithms/algorithm.h"
#include "algorithms/external_sort.h"
#include "algorithms/scan.h"
#include "algorithms/sort.h"
#include "dispatch/segments.h"
#include "dispatch/staging/portions.h"

#include <inttypes.h>

typedef struct {
    int64_t count;
    par_expr *offsets;
    par_range covered;
    int64_t longest;
} segments;

static segments read_segments(par_frame *f, const par_arg *offsets, const par_arg *count) {
    segments s = {.count = par_read_count(f, count, "the number of segments")};
    s.offsets = par_read_input(f, offsets, par_line(f, s.count ? s.count + 1 : 0), "the offsets");
    par_require_index_type(f, s.offsets, 0, "the offsets");
    return s;
}

static int64_t offset_at(par_frame *f, const par_expr *offsets, int64_t i) {
    return par_load_number(par_element_of(f, offsets, i)->value, offsets->type).i;
}

/* INT64_MAX if the offsets ever decrease. */
static int64_t longest_of(par_frame *f, const segments *s) {
    par_expr *start = s->offsets, *end = par_slice(f, start, 1);
    par_expr *length = par_arithmetic(f, PAR_OP_MINUS_, par_cast(f, end, PAR_I64), par_cast(f, start, PAR_I64));
    length = par_choose(f, par_comparison(f, PAR_BELOW, end, start), par_integer(f, PAR_I64, INT64_MAX), length);
    par_expr *larger = par_combiner(f, &PAR_ARG_(par_max), length->type);
    int64_t longest;
    par_add_reduce(f, (par_reduce_job){{0, s->count}, length, .op = larger}, par_local_result(f, &longest));
    par_catch_up(f);
    return longest;
}

/* Checks an array of offsets against a range of n. */
static void check(par_frame *f, segments *s, int64_t n) {
    par_expr *offsets = s->offsets;
    int64_t first = offset_at(f, offsets, 0), end = offset_at(f, offsets, s->count);
    s->longest = longest_of(f, s);
    par_expr *falls = par_comparison(f, PAR_BELOW, offsets, par_previous(f, offsets));
    int64_t fall = s->longest > n ? par_find_now(f, (par_range){1, s->count}, falls) : s->count + 1;
    if (fall <= s->count)
        par_throw(f, PAR_ERROR_RANGE, "offset %" PRId64 " is below the one before it; offsets must not decrease", fall);
    if (first < 0 || end < 0 || end > n)
        par_throw(f, PAR_ERROR_RANGE,
                  "the offsets run from %" PRId64 " to %" PRId64 "; keep them within the range's 0 to %" PRId64, first,
                  end, n);
    s->covered = (par_range){first, end - first};
}

static par_expr *counted_from(par_frame *f, par_expr *offsets, int64_t first) {
    return par_arithmetic(f, PAR_OP_MINUS_, par_cast(f, offsets, PAR_I64), par_integer(f, PAR_I64, first));
}

/* ---- Segments that are larger than the GPU ---- */

static bool needs_portions(par_frame *f, const segments *s, const par_expr *x, int64_t n, const par_expr *out) {
    return s->count && par_on_gpu(f) &&
           par_needs_portions(f, par_bytes_to_bring(f, x, n) + par_bytes_to_bring(f, s->offsets, s->count + 1) +
                                     par_bytes_to_bring(f, out, s->count));
}

/* Checks the offsets, and puts them where the host can read them. */
static void check_on_host(par_frame *f, segments *s, int64_t n) {
    if (!par_is_dense(s->offsets) || s->offsets->place == PAR_DEVICE) {
        par_expr *copy = par_host_temporary(f, s->offsets->type, s->count + 1);
        par_assign(f, copy, s->offsets, s->count + 1);
        s->offsets = copy;
    }
    check(f, s, n);
}

static int64_t start_of(const segments *s, int64_t segment) {
    return par_load_number(par_address_of(&s->offsets->layout, segment), s->offsets->type).i;
}

static par_range elements_of(const segments *s, par_range group) {
    int64_t first = start_of(s, group.first);
    return (par_range){first, start_of(s, group.first + group.count) - first};
}

/* The most segments from `first` on that make up to `size` elements, and are no more than that themselves. If the first
 * is longer, it is a group by itself. */
static par_range group_from(const segments *s, int64_t first, int64_t size) {
    int64_t low = 1, high = par_min64(s->count - first, size);
    while (low < high) {
        int64_t middle = high - (high - low) / 2;
        if (elements_of(s, (par_range){first, middle}).count <= size)
            low = middle;
        else
            high = middle - 1;
    }
    return (par_range){first, low};
}

#define EACH_GROUP(group, s, size)                                           \
    for (par_range group = group_from(s, 0, size); group.first < (s)->count; \
         group = group_from(s, group.first + group.count, size))

/* A portion is a group of segments, or a part of a long one. */
typedef struct {
    par_route *elements, *offsets, *results;
} segment_routes;

static void add_portion(segment_routes r, par_range elements, par_range group, bool has_results) {
    r.elements->piece[r.elements->portions++] = elements;
    r.offsets->piece[r.offsets->portions++] = (par_range){group.first, group.count + 1};
    r.results->piece[r.results->portions++] = (par_range){group.first, has_results ? group.count : 0};
}

static int64_t parts_of(par_range elements, int64_t size) { return par_max64(par_ceil_div(elements.count, size), 1); }

/* Long segments are left out, unless they may be split. The last part then has the result. */
static segment_routes route_segments(par_frame *f, const segments *s, int64_t n, int64_t size, bool may_split) {
    int64_t most = 0;
    EACH_GROUP(group, s, size) most += parts_of(elements_of(s, group), size);
    const segment_routes r = {par_new_route(f, n, most, 1), par_new_route(f, s->count + 1, most, 1),
                              par_new_route(f, s->count, most, 1)};
    r.elements->portions = r.offsets->portions = r.results->portions = 0;
    EACH_GROUP(group, s, size) {
        par_range rest = elements_of(s, group);
        if (rest.count > size && !may_split) continue;
        for (; rest.count > size; rest.first += size, rest.count -= size)
            add_portion(r, (par_range){rest.first, size}, group, false);
        add_portion(r, rest, group, true);
    }
    return r;
}

/* The parts of a long segment leave their totals on the GPU, and the last reduces those. */
static void reduce_in_portions(par_frame *f, segments s, par_segmented_reduce_job job) {
    check_on_host(f, &s, job.count);
    if (!job.out) return;
    int64_t fed = par_staged_bytes(f, job.value) + s.offsets->type.size + job.out->type.size;
    int64_t size = par_portion_size(f, fed, sizeof(int64_t)), parts = 0;
    const segment_routes r = route_segments(f, &s, job.count, size, true);
    par_expr *totals = par_temporary(f, job.value->type, parts_of(s.covered, size));

    par_portions *p = par_begin_portions(f, r.elements->portions);
    par_expr *op = par_feed_tables(p, job.op), *init = par_feed_tables(p, job.init);
    par_feed value = par_feed_in(p, job.value, r.elements), offsets = par_feed_in(p, s.offsets, r.offsets);
    par_feed out = par_feed_out(p, job.out, r.results, PAR_IN_STEP);
    PAR_EACH_PORTION(k, p) {
        par_range elements = r.elements->piece[k];
        int64_t results = r.results->piece[k].count;
        if (results && !parts) {
            par_expr *own = counted_from(f, par_portion_of(p, offsets), elements.first);
            par_add_segmented_reduce(f,
                                     (par_segmented_reduce_job){elements.count, results, own, par_portion_of(p, value),
                                                                op, init, .out = par_portion_of(p, out)});
            continue;
        }
        par_add_reduce(f, (par_reduce_job){{0, elements.count}, par_portion_of(p, value), .op = op},
                       par_slice(f, totals, parts++));
        if (!results) continue;
        par_add_reduce(f, (par_reduce_job){{0, parts}, totals, op, .init = init}, par_portion_of(p, out));
        parts = 0;
    }
}

static void sort_groups(par_frame *f, const segments *s, segment_routes r, par_expr *x, par_expr *order) {
    par_portions *p = par_begin_portions(f, r.elements->portions);
    order = par_feed_tables(p, order);
    par_feed_in(p, x, r.elements);
    par_feed keys = par_feed_out(p, x, r.elements, PAR_IN_STEP), offsets = par_feed_in(p, s->offsets, r.offsets);
    PAR_EACH_PORTION(k, p) {
        par_range elements = r.elements->piece[k];
        int64_t count = r.results->piece[k].count;
        const par_expr *own = par_stored(f, counted_from(f, par_portion_of(p, offsets), elements.first), count + 1);
        par_sort_job job = {elements.count,    .order = order,
                            .stable = true,    .offsets = (const int64_t *)own->layout.base,
                            .segments = count, .longest_segment = s->longest};
        par_sort_array(f, job, par_portion_of(p, keys), NULL);
    }
}

/* Each long segment is an external sort. All of those have made their runs before anything is written. */
static void sort_in_portions(par_frame *f, segments s, par_expr *x, int64_t n, par_expr *order) {
    check_on_host(f, &s, n);
    int64_t scratch = x->type.size + par_scratch_to_sort(f, order, x, NULL) + (int64_t)sizeof(int64_t);
    int64_t size = par_portion_size(f, x->type.size + s.offsets->type.size, scratch), count = 0;
    par_sorted_runs **runs = par_new(f, (size_t)(n / size) * sizeof(par_sorted_runs *), alignof(par_sorted_runs *));
    EACH_GROUP(group, &s, size) {
        par_range all = elements_of(&s, group);
        if (all.count > size)
            runs[count++] = par_sort_runs(f, par_sorting_in_place(order, par_slice(f, x, all.first), NULL, all.count));
    }
    const segment_routes r = route_segments(f, &s, n, size, false);
    if (r.elements->portions) sort_groups(f, &s, r, x, order);
    for (int64_t k = 0; k < count; k++) par_combine_runs(f, runs[k]);
}

/* ---- The algorithms ---- */

PAR_ALGORITHM(segmented_reduce) {
    const par_grid *grid = par_read_grid(f, a.first, a.last);
    int64_t n = grid->count;
    segments s = read_segments(f, a.offsets, a.segments);
    par_expr *x = par_read_input(f, a.first, grid, "the input"),
             *out = par_read_output(f, a.out, par_line(f, s.count), "the output");
    par_scan_job fold = par_read_scan(f, PAR_RUNS, n, n || !out ? x : out, out, a.init, a.op);
    const par_segmented_reduce_job job = {n, s.count, s.offsets, fold.value, fold.op, fold.init, .out = fold.out};
    if (needs_portions(f, &s, x, out ? n : 0, out))
        reduce_in_portions(f, s, job);
    else
        par_add_segmented_reduce(f, job);
}

PAR_ALGORITHM(segmented_sort) {
    const par_grid *grid = par_read_grid(f, a.first, a.last);
    int64_t n = grid->count;
    segments s = read_segments(f, a.offsets, a.segments);
    par_expr *x = par_read_in_place(f, a.first, grid, "the range");
    par_sort_job job = {.order = par_order(f, a.less, x->type), .stable = true, .segments = s.count};
    if (!s.count) return;
    if (needs_portions(f, &s, x, n, NULL)) {
        sort_in_portions(f, s, x, n, job.order);
        return;
    }
    s.offsets = par_stored(f, par_cast(f, s.offsets, PAR_I64), s.count + 1);
    check(f, &s, n);
    if (s.covered.first) par_assign(f, s.offsets, counted_from(f, s.offsets, s.covered.first), s.count + 1);
    job.count = s.covered.count, job.longest_segment = s.longest;
    job.offsets = (const int64_t *)s.offsets->layout.base;
    par_sort_array(f, job, par_slice(f, x, s.covered.first), NULL);
}
