/* nth_element_p and partial_sort_p.
 *
 * Two pivots from a sorted sample enclose element k, almost surely. Two selections split the range at them, and only
 * the small part in the middle needs more work. The parts lie in scratch until all of that is done.
 *
 * A partial sort of a few elements finds them as top_k_p does, and moves only those and the ones in their way.
 * A range that is larger than the GPU is sorted whole, which takes no more passes over the bus than splitting it. */
#include "algorithms/algorithm.h"
#include "algorithms/external_sort.h"
#include "algorithms/select.h"
#include "algorithms/sort.h"
#include "algorithms/top_k.h"
#include "core/tuning.h"

#include <math.h>

enum { MOST_LEVELS = 8 }; /* after which sorting bounds the time */

typedef struct {
    par_expr *order;
    bool sort_front;  /* whether the elements before k must be sorted too */
    bool tests_twice; /* whether the smaller side is selected only on its way back, which saves writing it once */
} task;

/* The first `count` elements of `array`; or, with a `test`, the `count` that pass it among the first `among`. */
typedef struct {
    par_expr *array;
    int64_t count;
    par_expr *test;
    int64_t among;
} part;

static void write_part(par_frame *f, part p, par_expr *out) {
    if (p.test)
        par_add_select(f, par_selection(f, p.among, p.array, out, p.test), NULL);
    else
        par_assign(f, out, p.array, p.count);
}

static part packed(par_frame *f, part *p) {
    if (p->test) write_part(f, *p, p->array);
    return *p = (part){p->array, .count = p->count};
}

static void sort_part(par_frame *f, const task *t, part p) {
    par_sort_array(f, (par_sort_job){p.count, .order = t->order}, p.array, NULL);
}

/* With `one_pivot`, both are the same element, so that whatever lies between them is equivalent. */
static void choose_pivots(par_frame *f, const task *t, part all, int64_t k, bool one_pivot, par_expr *pivot[2]) {
    int64_t count = par_min64(all.count / 16, par_on_gpu(f) ? PAR_GPU_PIVOT_SAMPLES : PAR_CPU_PIVOT_SAMPLES);
    int64_t stride = (all.count / count - 1) | 1; /* odd, so as not to fall in step with a pattern */
    par_expr *spaced = par_clone(f, all.array);
    spaced->layout.step *= stride;
    part sample = {par_stored(f, spaced, count), .count = count};
    sort_part(f, t, sample);
    int64_t rank = (int64_t)((double)k / (double)all.count * (double)count);
    int64_t margin = one_pivot ? 0 : (int64_t)(1.25 * sqrt((double)count)); /* 2.5 standard deviations */
    pivot[0] = par_element_of(f, sample.array, par_max64(par_min64(rank, count - 1) - margin, 0));
    pivot[1] = par_element_of(f, sample.array, par_min64(rank + margin, count - 1));
}

/* Sends the elements of `from` that pass `test` to yes->array and the others to no->array, and counts both. */
static void split(par_frame *f, part from, par_expr *test, part *yes, part *no) {
    par_select_job job = par_selection(f, from.count, from.array, yes->array, test);
    job.rejected = no->array;
    job.in_place |= no->array == from.array;
    yes->count = par_select_now(f, job);
    no->count = from.count - yes->count;
}

/* Copies the elements of `from` that pass `test` to taken->array, and moves no other. */
static void take(par_frame *f, part *from, par_expr *test, part *taken) {
    taken->count = par_select_now(f, par_selection(f, from->count, from->array, taken->array, test));
    *from = (part){from->array, from->count - taken->count, par_not(f, test), from->count};
}

/* The side that is likely the larger is split off first. The middle goes where one of the two buffers is unused. */
static void split_in_three(par_frame *f, const task *t, part all, int64_t k, par_expr *pivot[2], part parts[3]) {
    par_type type = all.array->type;
    par_expr *x = par_operand(f, type, 0);
    par_expr *low = par_with_operands(f, t->order, x, pivot[0]);
    par_expr *not_high = par_not(f, par_with_operands(f, t->order, pivot[1], x));
    bool early = k < all.count / 2;
    parts[0].array = par_temporary(f, type, all.count);
    parts[2].array = par_temporary(f, type, all.count);
    split(f, all, early ? not_high : low, &parts[0], &parts[2]);
    const part *finished = &parts[early ? 2 : 0];
    parts[1].array = par_slice(f, finished->array, finished->count);
    if (t->tests_twice)
        take(f, &parts[early ? 0 : 2], early ? par_not(f, low) : not_high, &parts[1]);
    else if (early)
        split(f, parts[0], low, &parts[0], &parts[1]);
    else
        split(f, parts[2], not_high, &parts[1], &parts[2]);
}

static void place_nth(par_frame *f, const task *t, part all, int64_t k, int level, bool one_pivot) {
    if (all.count <= (par_on_gpu(f) ? PAR_GPU_SORT_OUTRIGHT : PAR_CPU_SORT_OUTRIGHT) || level == MOST_LEVELS) {
        sort_part(f, t, all);
        return;
    }
    par_checkpoint start = par_here(f);
    bool has_one_stride = all.array->kind == PAR_ARRAY && !all.array->layout.width;
    part source = {has_one_stride ? all.array : par_stored(f, all.array, all.count), .count = all.count};
    part parts[3] = {0};
    par_expr *pivot[2];
    choose_pivots(f, t, source, k, one_pivot, pivot);
    split_in_three(f, t, source, k, pivot, parts);

    for (int p = 0; p < 3 && k >= 0; k -= parts[p++].count) {
        if (p == 1 && one_pivot) continue;
        if (k < parts[p].count)
            place_nth(f, t, packed(f, &parts[p]), k, level + 1, parts[p].count > all.count / 4 * 3);
        else if (t->sort_front)
            sort_part(f, t, parts[p]);
    }
    int64_t first = 0;
    for (int p = 0; p < 3; first += parts[p++].count) write_part(f, parts[p], par_slice(f, all.array, first));
    par_release_since(f, start);
}

/* The elements among the first k that are not leaders go to the places that the other leaders leave. */
static void bring_leaders_forward(par_frame *f, par_sequence r, int64_t k, par_expr *order) {
    par_leaders leaders = par_top_k(f, r.x, r.n, k, order);
    par_type type = leaders.positions->type;
    par_expr *end = par_integer(f, type.id, k), *vacated = par_temporary(f, type, k);
    par_expr *is_behind = par_comparison(f, PAR_EQUAL | PAR_ABOVE, par_operand(f, type, 0), end);
    int64_t moved = par_select_now(f, par_selection(f, k, leaders.positions, vacated, is_behind));

    par_expr *in_the_way = par_stored(f, par_integer(f, PAR_BOOL, 1), k), *displaced = par_temporary(f, r.x->type, k);
    par_expr *place_in_front = par_choose(f, par_comparison(f, PAR_BELOW, leaders.positions, end),
                                          par_cast(f, leaders.positions, PAR_I64), par_integer(f, PAR_I64, -1));
    par_assign(f, par_at(f, in_the_way, k, place_in_front), par_integer(f, PAR_BOOL, 0), k);
    par_add_select(f, par_selection(f, k, r.x, displaced, in_the_way), NULL);
    par_assign(f, par_at(f, r.x, r.n, vacated), displaced, moved);
    par_assign(f, r.x, leaders.values, k);
}

/* On a GPU without a compiler, the other path still has precompiled kernels for numbers. */
static bool has_few_leaders(par_frame *f, par_sequence r, int64_t k) {
    if (k > r.n / PAR_TOP_SHARE || par_staged_bytes(f, r.x)) return false;
    return par_on_gpu(f) ? r.n > PAR_GPU_SORT_OUTRIGHT && par_device()->can_compile() : r.n > PAR_CPU_SORT_OUTRIGHT;
}

static void select_nth(par_frame *f, par_sequence r, const par_arg *position, const par_arg *less, bool sort_front) {
    int64_t k = par_read_position(f, position, r.n, "k") - sort_front;
    task t = {par_order(f, less, r.x->type), .sort_front = sort_front};
    /* A user's comparator might answer otherwise the second time, and elements would be lost. */
    t.tests_twice = t.order->kind == PAR_COMPARE && !sort_front && par_is_ready(f, r.x);
    if (k < 0 || k >= r.n) return;
    if (par_sort_is_external(f, r.x, NULL, r.n))
        par_sort_externally(f, par_sorting_in_place(t.order, r.x, NULL, r.n));
    else if (sort_front && has_few_leaders(f, r, k + 1))
        bring_leaders_forward(f, r, k + 1, t.order);
    else
        place_nth(f, &t, (part){r.x, .count = r.n}, k, 0, false);
}

PAR_ALGORITHM(nth_element) { select_nth(f, par_read_mutable(f, a.first, a.last, "the range"), a.k, a.less, false); }
PAR_ALGORITHM(partial_sort) { select_nth(f, par_read_mutable(f, a.first, a.last, "the range"), a.k, a.less, true); }
