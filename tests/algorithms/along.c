/* The calls along an axis. */
#include "trials/along.h"

SWEEP(reduce_along)
SWEEP(min_element_along)
SWEEP(max_element_along)
SWEEP(inclusive_scan_along)
SWEEP(exclusive_scan_along)
SWEEP(sort_along)
SWEEP(top_k_along)

#define BAD(status, call) REFUSED_AS(#call, PAR_ERROR_##status, "", call)

/* Lines of every length along x, and side by side along y and z, with few or many others. */
static void try_every_length(along_trial *trial, trial_form f, size_t most) {
    FOR_SIZES_UP_TO(length, most) {
        size_t room = fit(most) / length, others = room > 1 && random_below(8) ? 1 + random_size(room - 1) : room;
        grid g = random_grid(2, others);
        size_t a = g.extent[0], b = g.extent[1];
        run_along(trial, f, GRID(length, a * b), X_AXIS);
        next_case();
        bool along_y = random_below(3);
        run_along(trial, f, along_y ? GRID(a, length, b) : GRID(a, b, length), along_y ? Y_AXIS : Z_AXIS);
    }
}

enum { MOST = 66000 };

/* The user's operator does not commute, and the user's order has many ties. */
static trial_form users_form(number_type t) {
    trial_form f = plain_form(t, 2);
    f.user = true;
    return f;
}

TEST(each_float_sum_has_the_bits_of_its_reduce) { try_every_length(check_reduce_along, plain_form(F32, 0), 2 * MOST); }
TEST(reductions_keep_the_operands_in_order) { try_every_length(check_reduce_along, users_form(U32), MOST); }
TEST(minima_skip_nans_and_take_the_first) { try_every_length(check_min_element_along, plain_form(F32, 0), MOST); }
TEST(maxima_take_the_first_of_ties) { try_every_length(check_max_element_along, users_form(I32), MOST); }
TEST(sums_run_in_place) { try_every_length(check_inclusive_scan_along, plain_form(I32, 0), MOST); }
TEST(scans_keep_the_operands_in_order) { try_every_length(check_exclusive_scan_along, users_form(U32), MOST); }
TEST(float_sorts_are_stable_with_nans_last) { try_every_length(check_sort_along, plain_form(F32, 1), 17000); }
TEST(comparator_sorts_are_stable) { try_every_length(check_sort_along, users_form(I32), 9000); }
TEST(the_first_k_are_those_of_the_stable_order) { try_every_length(check_top_k_along, plain_form(I16, 1), 17000); }

/* These cross threads, blocks and chunks within one line, or within one row of lines. */
TEST_WITH_REACH(large_grids_of_extreme_proportions, MAIN_TARGETS) {
    along_trial *const trials[] = {check_reduce_along, check_min_element_along, check_inclusive_scan_along};
    const grid grids[] = {GRID(300007, 2), GRID(2, 300007), GRID(601, 3, 333)};
    FOR_CASES(k, 2 * LENGTH(grids) * LENGTH(trials)) {
        grid g = fit_grid(grids[k / 2 % 3]);
        run_along(trials[k / 6], plain_form(F32, 0), g, g.axes - 1 - k % 2);
    }
}

TEST(known_answers) {
    int *m = ARRAY(int, 3, 1, 2, 0, 5, 5), *out = NEW(int, 6), *twin = TWIN(m), *to = TWIN(out);
    uint8_t *places = NEW(uint8_t, 4);
    par_shape shape = par_shape(3, 2);
    RUN(reduce_along_p(twin, shape, par_x, to, 100, par_plus, queue));
    EXPECT(out, 106, 110);
    RUN(reduce_along_p(twin, shape, par_y, to, 1, par_max, queue));
    EXPECT(out, 3, 5, 5);
    RUN(min_element_along_p(twin, shape, par_y, TWIN(places), queue));
    EXPECT(places, 1, 0, 0);
    RUN(max_element_along_p(twin, shape, par_x, TWIN(places), queue));
    EXPECT(places, 0, 1);
    RUN(inclusive_scan_along_p(twin, shape, par_x, to, par_plus, queue));
    EXPECT(out, 3, 4, 6, 0, 5, 10);
    RUN(exclusive_scan_along_p(twin, shape, par_y, to, 10, par_plus, queue));
    EXPECT(out, 10, 10, 10, 13, 11, 12);
    RUN(top_k_along_p(twin, shape, par_x, 2, to, TWIN(places), par_greater, queue));
    memcpy(places, (uint8_t[]){0, 2, 1, 2}, 4);
    EXPECT(out, 3, 2, 5, 5);
    RUN(sort_along_p(twin, shape, par_y, queue));
    EXPECT(m, 0, 1, 2, 3, 5, 5);
    RUN(sort_along_p(twin, 6, par_x, par_greater, queue));
    EXPECT(m, 5, 5, 3, 2, 1, 0);
}

TEST(the_other_axes_are_renumbered_from_x) {
    int *out = NEW(int, 6), *to = TWIN(out);
    par_shape shape = par_shape(2, 2, 3);
    RUN(reduce_along_p(par_index, shape, par_x, to, 0, par_plus, queue));
    EXPECT(out, 1, 5, 9, 13, 17, 21);
    RUN(reduce_along_p(par_index, shape, par_y, par_strides(to, 3, 1), 0, par_plus, queue));
    EXPECT(out, 2, 10, 18, 4, 12, 20);
    RUN(reduce_along_p(par_map(par_multiplies, par_z, par_index), shape, par_z, to, 0, par_plus, queue));
    EXPECT(out, 20, 23, 26, 29);
}

TEST(an_empty_line_gives_init_or_zero) {
    int *out = NEW(int, 3), *to = TWIN(out), *none = NULL;
    RUN(reduce_along_p(none, par_shape(0, 3), par_x, to, 7, par_plus, queue));
    EXPECT(out, 7, 7, 7);
    RUN(min_element_along_p(none, par_shape(2, 0), par_y, to, queue));
    EXPECT(out, 0, 0, 7);
    RUN(max_element_along_p(none, par_shape(3, 1, 0), par_z, to, queue));
    EXPECT(out, 0, 0, 0);
    RUN(reduce_along_p(none, par_shape(0, 3), par_y, none, 7, par_plus, queue));
    RUN(inclusive_scan_along_p(none, par_shape(0, 3), par_x, none, par_plus, queue));
    RUN(exclusive_scan_along_p(none, par_shape(0, 3), par_y, none, 1, par_plus, queue));
    RUN(sort_along_p(none, par_shape(3, 0), par_x, queue));
    RUN(top_k_along_p(none, par_shape(0, 3), par_x, 0, none, none, par_less, queue));
    RUN(top_k_along_p(to, par_shape(3, 1), par_x, 0, none, none, par_less, queue));
    VERIFY();
}

TEST(extremes_skip_nans_unless_all_are) {
    float *x = ARRAY(float, NAN, NAN, NAN, NAN, 2, 1, -0.0f, 0.0f, NAN), *least = NEW(float, 3);
    int *places = NEW(int, 3);
    RUN(min_element_along_p(TWIN(x), par_shape(3, 3), par_x, TWIN(places), queue));
    EXPECT(places, 0, 2, 0);
    RUN(max_element_along_p(TWIN(x), par_shape(3, 3), par_y, TWIN(places), queue));
    EXPECT(places, 2, 1, 1);
    RUN(reduce_along_p(TWIN(x), par_shape(3, 3), par_x, TWIN(least), NAN, par_min, queue));
    EXPECT(least, NAN, 1, -0.0f);
}

TEST(a_sum_of_negative_zeros_is_negative) {
    double *sums = NEW(double, 37);
    for (int axis = X_AXIS; axis <= Y_AXIS; axis++) {
        RUN(reduce_along_p(-0.0, par_shape(37, 37), axis_view(axis), TWIN(sums), -0.0, par_plus, queue));
        for (int i = 0; i < 37; i++) sums[i] = -0.0;
        VERIFY();
    }
}

/* A swapped, repeated or made-up operand leaves an interval broken. */
TEST(structs_are_joined_in_order) {
    const grid grids[] = {GRID(5, 7), GRID(3, 5003), GRID(5003, 3), GRID(130, 131)};
    FOR_CASES(k, 2 * LENGTH(grids)) {
        grid g = fit_grid(grids[k / 2]);
        int axis = k % 2, length = (int)g.extent[axis];
        size_t n = size_of(g), lines = n / (size_t)length;
        interval *x = NEW(interval, n), *totals = NEW(interval, lines), *running = NEW(interval, n), init = {-9, -1, 1};
        for (size_t i = 0; i < n; i++)
            x[i] = (interval){(int)coordinate_of(g, i, axis), (int)coordinate_of(g, i, axis), 1};
        RUN(reduce_along_p(TWIN(x), shape_of(g), axis_view(axis), TWIN(totals), init, join, queue));
        OK(inclusive_scan_along_p(TWIN(x), shape_of(g), axis_view(axis), TWIN(running), join, queue));
        for (size_t line = 0; line < lines; line++) totals[line] = (interval){-9, length - 1, 1};
        for (size_t i = 0; i < n; i++) running[i] = (interval){0, x[i].high, 1};
        VERIFY();
    }
}

TEST(records_are_sorted_stably) {
    enum { WIDTH = 67, HEIGHT = 45 };
    record *x = random_records(WIDTH * HEIGHT, 9, 0), *best = NEW(record, WIDTH * 2), column[HEIGHT];
    int *places = NEW(int, WIDTH);
    par_shape shape = par_shape(WIDTH, HEIGHT);
    RUN(top_k_along_p(TWIN(x), shape, par_y, 2, TWIN(best), par_discard, record_less, queue));
    OK(top_k_along_p(TWIN(x), shape, par_y, 1, par_discard, TWIN(places), record_less, queue));
    OK(sort_along_p(TWIN(x), shape, par_y, record_less, queue));
    for (int i = 0; i < WIDTH; i++) {
        for (int y = 0; y < HEIGHT; y++) column[y] = x[y * WIDTH + i];
        sort_records(column, HEIGHT);
        for (int y = 0; y < HEIGHT; y++) x[y * WIDTH + i] = column[y];
        best[i] = column[0], best[WIDTH + i] = column[1], places[i] = column[0].id / WIDTH;
    }
    VERIFY();
}

PAR_FUNCTION(float, squared_distance, (float x, float mean), { return (x - mean) * (x - mean); });

TEST(a_map_may_use_a_value_of_each_line) {
    float *x = ARRAY(float, 1, 2, 3, 10, 20, 60), *means = ARRAY(float, 2, 30), *out = NEW(float, 3);
    RUN(reduce_along_p(par_map(squared_distance, TWIN(x), par_strides(TWIN(means), 0, 1)), par_shape(3, 2), par_x,
                       TWIN(out), 0, par_plus, queue));
    EXPECT(out, 2, 1400);
    RUN(reduce_along_p(par_strides(TWIN(means), 0, 1), par_shape(3, 2), par_y, TWIN(out), 0, par_plus, queue));
    EXPECT(out, 32, 32, 32);
}

TEST(the_accumulator_has_the_outputs_type) {
    uint8_t *x = ARRAY(uint8_t, 200, 100, 255, 255);
    int *wide = NEW(int, 4);
    RUN(reduce_along_p(TWIN(x), par_shape(2, 2), par_y, TWIN(wide), 0.9, par_plus, queue));
    EXPECT(wide, 455, 355);
    RUN(inclusive_scan_along_p(TWIN(x), par_shape(2, 2), par_x, TWIN(wide), par_plus, queue));
    EXPECT(wide, 200, 300, 255, 510);
    RUN(reduce_along_p(TWIN(x), par_shape(2, 2), par_x, par_discard, 0, par_plus, queue));
    RUN(min_element_along_p(TWIN(x), par_shape(2, 2), par_x, par_discard, queue));
    RUN(inclusive_scan_along_p(TWIN(x), par_shape(2, 2), par_x, par_discard, par_plus, queue));
    VERIFY();
}

/* The positions need only hold a coordinate, however many elements there are. */
TEST(narrow_positions_serve_short_lines) {
    uint8_t *places = NEW(uint8_t, 300);
    RUN(max_element_along_p(par_index, par_shape(200, 300), par_x, TWIN(places), queue));
    memset(places, 199, 300);
    VERIFY();
    BAD(TYPE, max_element_along_p(par_index, par_shape(200, 300), par_y, TWIN(places), queue));
    BAD(TYPE, top_k_along_p(par_index, par_shape(200, 300), par_y, 1, par_discard, TWIN(places), par_less, queue));
}

#define EVERY_CALL(X, first, shape, axis)                                 \
    X(reduce_along_p(first, shape, axis, y, 0, par_plus, queue));         \
    X(min_element_along_p(first, shape, axis, y, queue));                 \
    X(max_element_along_p(first, shape, axis, y, queue));                 \
    X(inclusive_scan_along_p(first, shape, axis, y, par_plus, queue));    \
    X(exclusive_scan_along_p(first, shape, axis, y, 0, par_plus, queue)); \
    X(sort_along_p(first, shape, axis, queue));                           \
    X(top_k_along_p(first, shape, axis, 1, y, par_discard, par_less, queue))

#define BAD_ARGUMENT(call) REFUSED_AS(#call, PAR_ERROR_ARGUMENT, "", call)

BACKEND_TEST(every_call_checks_its_shape_and_axis) {
    const struct {
        bool null;
        par_shape shape;
        par_view axis;
    } cases[] = {{false, par_shape(3, 4), par_z},     {false, par_shape(12), par_y},
                 {false, par_shape(3, 4), par_index}, {false, par_shape(3, 4), par_row},
                 {false, par_shape(3, -4), par_x},    {false, par_shape(INT64_MAX / 2, 3), par_x},
                 {false, par_shape(0, 4), par_z},     {true, par_shape(3, 4), par_x}};
    FOR_CASES(k, LENGTH(cases)) {
        int *x = cases[k].null ? NULL : TWIN(counting_ints(12)), *y = TWIN(counting_ints(12));
        EVERY_CALL(BAD_ARGUMENT, x, cases[k].shape, cases[k].axis);
    }
}

PAR_FUNCTION(int, three_way, (int a, int b), { return (a > b) - (a < b); });

BACKEND_TEST(other_mistakes) {
    int *x = TWIN(counting_ints(12)), *y = TWIN(counting_ints(12));
    float *reals = TWIN(NEW(float, 12));
    record *records = TWIN(random_records(12, 3, 0));
    par_shape shape = par_shape(3, 4);
    BAD(ARGUMENT, reduce_along_p(x, shape, 0, y, 0, par_plus, queue));
    BAD(ARGUMENT, reduce_along_p(x, shape, par_x, (const int *)y, 0, par_plus, queue));
    BAD(ARGUMENT, reduce_along_p(x, shape, par_x, (int *)NULL, 0, par_plus, queue));
    BAD(ARGUMENT, reduce_along_p(x, shape, par_x, par_strides(y, 1, 4), 0, par_plus, queue));
    BAD(ARGUMENT, inclusive_scan_along_p(x, shape, par_x, par_strides(y, 1), par_plus, queue));
    BAD(ARGUMENT, sort_along_p(par_index, shape, par_x, queue));
    BAD(ARGUMENT, top_k_along_p(x, shape, par_x, 4, y, par_discard, par_less, queue));
    BAD(ARGUMENT, top_k_along_p(x, shape, par_y, -1, y, par_discard, par_less, queue));
    BAD(TYPE, reduce_along_p(x, shape, par_x, y, 0, par_minus, queue));
    BAD(TYPE, exclusive_scan_along_p(x, shape, par_y, y, 0, par_divides, queue));
    BAD(TYPE, inclusive_scan_along_p(x, shape, par_y, reals, compose, queue));
    BAD(TYPE, min_element_along_p(x, shape, par_x, reals, queue));
    BAD(TYPE, min_element_along_p(records, shape, par_x, y, queue));
    BAD(TYPE, sort_along_p(records, shape, par_y, queue));
    BAD(TYPE, sort_along_p(x, shape, par_x, three_way, queue));
    BAD(TYPE, top_k_along_p(x, shape, par_x, 1, y, reals, par_less, queue));
    BAD(OVERLAP, reduce_along_p(x, shape, par_y, x, 0, par_plus, queue));
    BAD(OVERLAP, min_element_along_p(x, shape, par_x, x + 8, queue));
    BAD(OVERLAP, inclusive_scan_along_p(x, par_shape(3, 3), par_y, x + 3, par_plus, queue));
    BAD(OVERLAP, inclusive_scan_along_p(x, shape, par_x, par_strides(x, 4, 1), par_plus, queue));
    BAD(OVERLAP, sort_along_p(par_strides(x, 1, 0), shape, par_x, queue));
    BAD(OVERLAP, top_k_along_p(x, shape, par_x, 1, x, y, par_less, queue));
    BAD(OVERLAP, top_k_along_p(x, shape, par_x, 1, y, y + 3, par_less, queue));
}
