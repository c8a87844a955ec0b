#include "trials/along.h"

#include "trials/draw.h"

/* The lines of a sequence, read one at a time into `values`. */
typedef struct {
    sequence x;
    int axis;
    size_t count, length;
    number *values;
} lines;

static lines lines_of(sequence x, int axis) {
    size_t length = x.grid.extent[axis];
    return (lines){x, axis, size_of(without_axis(x.grid, axis)), length, SCRATCH(number, length)};
}

static number *read_line(lines all, size_t line) {
    for (size_t place = 0; place < all.length; place++)
        all.values[place] = get(all.x, index_in_line(all.x.grid, all.axis, line, place));
    return all.values;
}

static void put_in_line(sequence out, int axis, size_t line, size_t place, number value) {
    put(out, index_in_line(out.grid, axis, line, place), value);
}

/* A range of one axis has one result, for which no strides are defined. */
static sequence one_per_line(number_type t, grid g, int axis) {
    return g.axes == 1 ? new_sequence(t, 1, DENSE) : grid_output(t, without_axis(g, axis));
}

void check_reduce_along(grid g, int axis) {
    fold f = draw_fold();
    sequence x = with_terms(grid_input(form.type, g), f), out = one_per_line(f.type, g, axis);
    number init = draw_init(f);
    par_view v = scalar(init);
    RUN(reduce_along_p(view_of(x), shape_of(g), axis_view(axis), view_of(out), v, f.functor, queue));
    lines all = lines_of(x, axis);
    for (size_t line = 0; line < all.count; line++)
        put(out, line, reduction(f, init, read_line(all, line), all.length));
}

static void expect_places(sequence x, int axis, sequence out, size_t (*find)(const number *x, size_t n)) {
    lines all = lines_of(x, axis);
    for (size_t line = 0; line < all.count; line++)
        put(out, line, integer((int64_t)find(read_line(all, line), all.length)));
}

void check_min_element_along(grid g, int axis) {
    sequence x = with_values(grid_input(form.type, g)), out = one_per_line(index_type(), g, axis);
    RUN(min_element_along_p(view_of(x), shape_of(g), axis_view(axis), order_functor(), view_of(out), queue));
    expect_places(x, axis, out, first_smallest);
}

void check_max_element_along(grid g, int axis) {
    sequence x = with_values(grid_input(form.type, g)), out = one_per_line(index_type(), g, axis);
    RUN(max_element_along_p(view_of(x), shape_of(g), axis_view(axis), order_functor(), view_of(out), queue));
    expect_places(x, axis, out, first_largest);
}

void check_inclusive_scan_along(grid g, int axis) {
    fold f = draw_fold();
    sequence x = with_operands(grid_input(form.type, g), f), out = draw_scan_output(x, f);
    RUN(inclusive_scan_along_p(view_of(x), shape_of(g), axis_view(axis), view_of(out), f.functor, queue));
    for (size_t i = 0; i < x.n; i++)
        put(out, i, coordinate_of(g, i, axis) ? combine(f, get(out, i - step_along(g, axis)), get(x, i)) : get(x, i));
}

void check_exclusive_scan_along(grid g, int axis) {
    fold f = draw_fold();
    sequence x = with_operands(grid_input(form.type, g), f), out = draw_scan_output(x, f);
    number init = draw_init(f);
    par_view v = scalar(init);
    RUN(exclusive_scan_along_p(view_of(x), shape_of(g), axis_view(axis), view_of(out), v, f.functor, queue));
    const number *old = values_of(x);
    for (size_t i = 0, step = step_along(g, axis); i < x.n; i++)
        put(out, i, coordinate_of(g, i, axis) ? combine(f, get(out, i - step), old[i - step]) : init);
}

/* Puts the first k of each line's stable order in `values`, and their places in `places` unless that is NULL. */
static void expect_first(sequence x, int axis, size_t k, sequence values, const sequence *places) {
    lines all = lines_of(x, axis);
    size_t *order = SCRATCH(size_t, all.length);
    for (size_t line = 0; line < all.count; line++) {
        find_order(read_line(all, line), all.length, order);
        for (size_t rank = 0; rank < k; rank++) {
            put_in_line(values, axis, line, rank, all.values[order[rank]]);
            if (places) put_in_line(*places, axis, line, rank, integer((int64_t)order[rank]));
        }
    }
}

void check_sort_along(grid g, int axis) {
    sequence x = with_values(grid_output(form.type, g));
    RUN(sort_along_p(view_of(x), shape_of(g), axis_view(axis), order_functor(), queue));
    expect_first(x, axis, g.extent[axis], x, NULL);
}

void check_top_k_along(grid g, int axis) {
    size_t k = random_below(2) ? random_size(g.extent[axis]) : draw_position(g.extent[axis]);
    if (g.extent[axis] >= 64 && random_below(2)) k = 1 + random_size(g.extent[axis] / 32 - 1);
    sequence x = with_values(grid_input(form.type, g)), values = grid_output(form.other, with_extent(g, axis, k));
    sequence places = grid_output(index_type(), values.grid);
    RUN(top_k_along_p(view_of(x), shape_of(g), axis_view(axis), k, view_of(values), view_of(places), order_functor(),
                      queue));
    expect_first(x, axis, k, values, &places);
}

void run_along(along_trial *trial, trial_form f, grid g, int axis) {
    start_trial(f, size_of(g));
    trial(g, axis);
    end_trial();
}

#define ON_A_DRAWN_GRID(name)                           \
    void try_##name(size_t n) {                         \
        grid g = draw_grid(n);                          \
        check_##name(g, (int)(form.pick / 7) % g.axes); \
    }

ON_A_DRAWN_GRID(reduce_along)
ON_A_DRAWN_GRID(min_element_along)
ON_A_DRAWN_GRID(max_element_along)
ON_A_DRAWN_GRID(inclusive_scan_along)
ON_A_DRAWN_GRID(exclusive_scan_along)
ON_A_DRAWN_GRID(sort_along)
ON_A_DRAWN_GRID(top_k_along)
