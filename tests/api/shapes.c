/* Shapes, coordinates, strides and loop nests. The trials also give every algorithm shapes and strides. */
#include "trials/trial.h"

SWEEP(for_each_index)

#define BAD(status, call) REFUSED_AS(#call, PAR_ERROR_##status, "", call)

PAR_FUNCTION(int, label, (int x, int y, int z), { return (x * 7 + y * 131 + z * 1009) % 997; });
PAR_FUNCTION(int, digits, (int x, int y), { return 10 * y + x; });

static int label_of(grid g, size_t i) {
    return label((int)coordinate_of(g, i, X_AXIS), (int)coordinate_of(g, i, Y_AXIS), (int)coordinate_of(g, i, Z_AXIS));
}

/* Rows that are shorter than a vector, just longer than one, and longer than a block or a chunk. */
#define FOR_VOLUMES(g)                                                                                \
    const grid volumes[] = {GRID(1, 1, 1),   GRID(1, 5, 1),     GRID(1, 1, 5),    GRID(2, 3, 4),      \
                            GRID(17, 9, 33), GRID(3, 2, 20011), GRID(4, 9001, 3), GRID(150001, 2, 1), \
                            GRID(64, 32, 8), GRID(257, 131, 7)};                                      \
    FOR_CASES(volume, LENGTH(volumes)) for (grid g = fit_grid(volumes[volume]); g.axes; g.axes = 0)

TEST(coordinates_count_along_their_axes) {
    FOR_VOLUMES(g) {
        size_t n = size_of(g);
        int *mapped = NEW(int, n), *generated = NEW(int, n);
        int64_t *y = NEW(int64_t, n);
        RUN(copy_p(par_map(label, par_x, par_y, par_z), shape_of(g), TWIN(mapped), queue));
        OK(generate_p(TWIN(generated), shape_of(g), label, queue));
        OK(transform_p(par_y, shape_of(g), par_index, TWIN(y), par_minus, queue));
        for (size_t i = 0; i < n; i++) {
            mapped[i] = generated[i] = label_of(g, i);
            y[i] = (int64_t)coordinate_of(g, i, Y_AXIS) - (int64_t)i;
        }
        VERIFY();
    }
}

TEST(a_count_is_a_shape_of_one_extent) {
    int *x = ARRAY(int, 1, 2, 3, 4, 5), *out = NEW(int, 3);
    RUN(transform_p(par_x, 3, par_strides(TWIN(x), 2), TWIN(out), par_plus, queue));
    EXPECT(out, 1, 4, 7);
    RUN(transform_p(TWIN(x), TWIN(x) + 3, par_x, par_strides(TWIN(out) + 2, -1), par_minus, queue));
    EXPECT(out, 1, 1, 1);
}

TEST(generate_passes_as_many_coordinates_as_are_unbound) {
    int *out = NEW(int, 6), *to = TWIN(out);
    RUN(generate_p(to, par_shape(3, 2), digits, queue));
    EXPECT(out, 0, 1, 2, 10, 11, 12);
    RUN(generate_p(par_strides(to, 2, 1), par_shape(3, 2), par_bind(label, 0), queue));
    EXPECT(out, 0, 131, 7, 138, 14, 145);
    RUN(generate_p(to, par_shape(3, 2), par_bind(digits, 2), queue));
    EXPECT(out, 20, 21, 22, 23, 24, 25);
    RUN(generate_p(to, par_shape(1, 3, 2), par_square, queue));
    EXPECT(out, 0, 1, 4, 9, 16, 25);
    BAD(TYPE, generate_p(to, par_shape(3, 2), label, queue));
    BAD(TYPE, generate_p(to, par_shape(3, 2, 1), digits, queue));
    BAD(TYPE, generate_p(to, 6, digits, queue));
}

PAR_FUNCTION(void, mirror_cell, (int x, int y, int z, int *to, const int *from, int width, int height), {
    int row = (z * height + y) * width;
    to[row + x] += from[row + width - 1 - x];
});

TEST(a_loop_nest_visits_each_cell_once) {
    FOR_VOLUMES(g) {
        size_t n = size_of(g), width = g.extent[0];
        if (scratch_is_capped() && n > 20000) continue; /* tables must fit */
        int *from = random_ints(n, 1000), *to = random_ints(n, 1000);
        RUN(for_each_index_p(
            shape_of(g), par_bind(mirror_cell, par_table(TWIN(to), n), par_table(TWIN(from), n), width, g.extent[1]),
            queue));
        for (size_t i = 0; i < n; i++) to[i] += from[i - i % width + width - 1 - i % width];
        VERIFY();
    }
}

PAR_FUNCTION(void, tally, (int x, int y, int *counts), { par_atomic_add(&counts[(x ^ y) & 3], 1); });
PAR_FUNCTION(void, carry_on, (int x, int y, int *sums), { sums[y * 65 + x + 1] = sums[y * 65 + x] + 1; });
PAR_FUNCTION(void, store_index, (size_t i, int *table), { table[i] = (int)i; });

TEST(a_loop_nest_takes_atomics_and_counts) {
    int *counts = ARRAY(int, 0, 0, 0, 0);
    RUN(for_each_index_p(par_shape(400, 300), par_bind(tally, par_table(TWIN(counts), 4)), queue));
    EXPECT(counts, 30000, 30000, 30000, 30000);
    RUN(for_each_index_p(3, par_bind(store_index, par_table(TWIN(counts), 4)), queue));
    EXPECT(counts, 0, 1, 2, 30000);
    RUN(for_each_index_p(par_shape(2, 1, 2), par_bind(store_index, par_table(TWIN(counts), 4)), queue));
    EXPECT(counts, 0, 1, 2, 3);
}

CPU_TEST(a_serial_loop_nest_is_the_plain_loop) {
    int *sums = random_ints(65 * 3, 1);
    RUN(for_each_index_p(par_shape(64, 3), par_bind(carry_on, par_table(TWIN(sums), 65 * 3)), queue));
    for (int i = 0; i < 65 * 3; i++) sums[i] = i % 65;
    VERIFY();
}

BACKEND_TEST(a_loop_nest_checks_its_function) {
    int *x = TWIN(counting_ints(12));
    par_view table = par_table(x, 12);
    RUN(for_each_index_p(par_shape(0, 3), par_bind(tally, table), queue));
    BAD(TYPE, for_each_index_p(par_shape(3, 4), digits, queue));
    BAD(TYPE, for_each_index_p(12, par_bind(tally, table), queue));
    BAD(TYPE, for_each_index_p(par_shape(3, 2, 2), par_bind(tally, table), queue));
    BAD(TYPE, for_each_index_p(12, par_negate, queue));
    BAD(ARGUMENT, for_each_index_p(par_shape(3, -4), par_bind(tally, table), queue));
    BAD(ARGUMENT, for_each_index_p(x + 12, par_bind(store_index, table), queue));
}

/* Tiles are transposed in another way for each size of element. */
TEST(transposes_every_size_of_element_in_both_directions) {
    static const size_t sides[][2] = {{1, 9},   {2, 4099}, {4, 30001}, {3, 70},
                                      {31, 33}, {64, 128}, {129, 67},  {517, 401}};
    static const number_type types[] = {U8, I16, F32, U64};
    FOR_CASES(k, 2 * LENGTH(sides) * LENGTH(types)) {
        grid g = fit_grid(GRID(sides[k / 8][k % 2], sides[k / 8][1 - k % 2]));
        size_t w = g.extent[0], h = g.extent[1], n = w * h;
        number_type t = types[k / 2 % 4];
        sequence x = new_sequence(t, n, DENSE), read = new_sequence(t, n, DENSE), written = new_sequence(t, n, DENSE);
        random_bytes(x.storage, x.storage_bytes);
        RUN(copy_p(traits[t].strides(twin_of(x.first), 2, (ptrdiff_t[]){(ptrdiff_t)w, 1}), par_shape(h, w),
                   view_of(read), queue));
        OK(copy_p(view_of(x), par_shape(w, h),
                  traits[t].strides(twin_of(written.first), 2, (ptrdiff_t[]){(ptrdiff_t)h, 1}), queue));
        for (size_t i = 0, size = traits[t].size; i < n; i++)
            memcpy(read.first + (i % w * h + i / w) * size, x.first + i * size, size);
        memcpy(written.first, read.first, read.storage_bytes);
        VERIFY();
    }
}

TEST(transposes_structs_and_adds_a_transposed_matrix) {
    enum { W = 131, H = 70 };
    interval *x = unit_intervals(W * H), *turned = NEW(interval, W * H);
    int *a = random_ints(W * H, 1000), *b = random_ints(W * H, 1000);
    RUN(copy_p(par_strides(TWIN(x), W, 1), par_shape(H, W), TWIN(turned), queue));
    OK(transform_p(TWIN(a), par_shape(H, W), par_strides(TWIN(b), W, 1), TWIN(a), par_plus, queue));
    for (int i = 0; i < W * H; i++) turned[i % W * H + i / W] = x[i], a[i % W * H + i / W] += b[i];
    VERIFY();
}

TEST(copies_between_every_pair_of_strided_layouts) {
    static const layout layouts[] = {DENSE, WINDOW, BOX, TURNED};
    FOR_CASES(k, 16) {
        grid g = random_grid(2 + k % 2, k % 3 ? fit(3001) : MANY);
        sequence x = new_grid(I32, g, layouts[k / 4]), out = new_grid(I32, g, layouts[k % 4]);
        for (size_t i = 0; i < x.n; i++) *(int *)element_of(x, i) = (int)i;
        RUN(transform_p(view_of(x), shape_of(g), view_of(out), par_negate, queue));
        for (size_t i = 0; i < x.n; i++) *(int *)element_of(out, i) = -(int)i;
        VERIFY();
    }
}

PAR_FUNCTION(int, add_three, (int a, int b, int c), { return a + b + c; });

TEST(a_stride_of_zero_repeats) {
    FOR_VOLUMES(g) {
        size_t n = size_of(g), w = g.extent[0], h = g.extent[1], d = g.extent[2];
        int *per_x = random_ints(w, 1000), *per_y = random_ints(h, 1000), *per_xz = random_ints(w * d, 1000),
            *out = NEW(int, n);
        RUN(copy_p(par_map(add_three, par_strides(TWIN(per_x), 1, 0, 0), par_strides(TWIN(per_y) + h - 1, 0, -1, 0),
                           par_strides(TWIN(per_xz), d, 0, 1)),
                   shape_of(g), TWIN(out), queue));
        for (size_t i = 0; i < n; i++) out[i] = per_x[i % w] + per_y[h - 1 - i / w % h] + per_xz[i % w * d + i / w / h];
        VERIFY();
    }
}

TEST(an_input_may_repeat_elements_in_any_way) {
    int *x = ARRAY(int, 1, 2, 4, 8), *out = NEW(int, 6);
    RUN(copy_p(par_strides(TWIN(x), 1, 1), par_shape(3, 2), TWIN(out), queue));
    EXPECT(out, 1, 2, 4, 2, 4, 8);
    RUN(copy_p(par_strides(TWIN(x) + 2, 0, 0), par_shape(3, 2), TWIN(out), queue));
    EXPECT(out, 4, 4, 4, 4, 4, 4);
}

/* Each call leaves its results in `out`, which has room for twice the range, and in `found`. */
static void call_everything(par_view x, par_shape last, size_t n, int *out, size_t *found, int which) {
    int k = 0;
#define CALL(call) \
    if (k++ == which) OK(call)
    CALL(adjacent_difference_p(x, last, out, par_minus, queue));
    CALL(reduce_p(x, last, 0, par_plus, out, queue));
    CALL(inner_product_p(x, last, x, 0, out, queue));
    CALL(count_if_p(x, last, is_marked, found, queue));
    CALL(minmax_element_p(x, last, found, found + 1, queue));
    CALL(histogram_p(x, last, 0, 1000, out, 7, queue));
    CALL(find_p(x, last, 996, found, queue));
    CALL(adjacent_find_p(x, last, coarse_equal, found, queue));
    CALL(is_sorted_until_p(x, last, found, queue));
    CALL(inclusive_scan_p(x, last, out, par_plus, queue));
    CALL(exclusive_scan_by_key_p(par_map(is_marked, x), last, x, out, 1, par_plus, queue));
    CALL(copy_if_p(x, last, out, is_marked, found, queue));
    CALL(unique_copy_p(x, last, out, coarse_equal, found, queue));
    CALL(partition_copy_p(x, last, out, out + n, is_marked, found, queue));
    CALL(max_element_along_p(x, last, par_y, out, queue));
    CALL(inclusive_scan_along_p(x, last, par_z, out, par_plus, queue));
    CALL(argsort_p(x, last, out, queue));
    CALL(reduce_by_key_p(par_map(is_marked, x), last, x, out, out + n, par_plus, found, queue));
    CALL(segmented_reduce_p(x, last, par_map(par_multiplies, par_index, 5), n / 5, out, 0, par_plus, queue));
    /* From here on they do not stream. */
    CALL(gather_p(x, last, par_index, 997, out, queue));
    CALL(scatter_p(x, last, par_index, out, n, queue));
    CALL(lower_bound_p(par_index, 500, x, last, out, queue));
    CALL(top_k_along_p(x, last, par_x, 2, out, out + n, par_greater, queue));
#undef CALL
}

enum { STREAMING_CALLS = 19, ALL_CALLS = 23 };

/* Each algorithm's own tests compare its result on a plain array with a loop. */
TEST_WITH_REACH(every_family_takes_coordinates_as_it_takes_an_array, MAIN_TARGETS) {
    FOR_CASES(which, scratch_is_capped() ? STREAMING_CALLS : ALL_CALLS) {
        grid g = fit_grid(GRID(37, 29, 150));
        size_t n = size_of(g), *found = NEW(size_t, 2);
        int *labels = SCRATCH(int, n), *out = NEW(int, 2 * n);
        for (size_t i = 0; i < n; i++) labels[i] = label_of(g, i);
        upload_arrays();
        call_everything(par_each(labels), shape_of(g), n, out, found, which);
        call_everything(case_view(par_keep(par_map(label, par_x, par_y, par_z))), shape_of(g), n, TWIN(out),
                        TWIN(found), which);
        VERIFY();
    }
}

TEST(sorted_ranges_have_a_shape_each) {
    int *out = NEW(int, 10), *x = ARRAY(int, 1, 2, 3, 4, 5, 6);
    size_t *count = NEW(size_t, 1);
    RUN(merge_p(par_y, par_shape(2, 3), par_z, par_shape(1, 2, 2), TWIN(out), queue));
    EXPECT(out, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2);
    RUN(set_difference_p(par_y, par_shape(2, 3), par_x, 2, par_strides(TWIN(out), 2), TWIN(count), queue));
    *count = 4;
    EXPECT(out, 0, 0, 1, 0, 2, 1, 2);
    RUN(upper_bound_p(par_y, par_shape(2, 3), par_x, par_shape(2, 2), par_strides(TWIN(out), 2, 1), queue));
    EXPECT(out, 2, 2, 4, 4);
    RUN(sort_on_p(TWIN(x), par_shape(3, 2), par_x, queue));
    EXPECT(x, 1, 4, 2, 5, 3, 6);
}

TEST(an_extent_of_zero_makes_a_range_empty) {
    int *none = NULL, *sum = NEW(int, 1);
    RUN(fill_p(none, par_shape(5, 0), 1, queue));
    RUN(copy_p(par_strides(none, 1, 0, 0), par_shape(0, 5, 5), par_strides(none, 0, 0, 0), queue));
    RUN(sort_p(none, par_shape(5, 5, 0), queue));
    RUN(reduce_p(par_y, par_shape(0, 5), 7, par_plus, TWIN(sum), queue));
    EXPECT(sum, 7);
}

BACKEND_TEST(bad_shapes_and_strides) {
    int *x = TWIN(counting_ints(60)), *y = TWIN(counting_ints(60));
    size_t count;
    const int64_t huge = INT64_C(1) << 32;
    BAD(ARGUMENT, fill_p(x, par_shape(-1), 1, queue));
    BAD(ARGUMENT, fill_p(x, par_shape(-3, -4), 1, queue));
    BAD(ARGUMENT, fill_p(x, par_shape(0, 4, -1), 1, queue));
    BAD(ARGUMENT, fill_p(x, par_shape(3, (size_t)0 - 1), 1, queue));
    BAD(ARGUMENT, fill_p(x, par_shape(huge, huge), 1, queue));
    BAD(ARGUMENT, count_p(par_x, par_shape(huge, 2, huge), 1, &count, queue));
    BAD(ARGUMENT, fill_p(par_strides(x, 1), par_shape(3, 4), 1, queue));
    BAD(ARGUMENT, fill_p(par_strides(x, 1, 3), 12, 1, queue));
    BAD(ARGUMENT, fill_p(par_strides(x, 1, 3), par_shape(3, 4, 1), 1, queue));
    BAD(ARGUMENT, copy_p(par_map(par_negate, par_strides(x, 1, 3, 0)), par_shape(3, 4), y, queue));
    BAD(ARGUMENT, fill_p(par_strides(x, 1, INT64_MAX / 2), par_shape(3, 4), 1, queue));
    BAD(ARGUMENT, fill_p(par_strides(x, INT64_MIN, 1), par_shape(3, 4), 1, queue));
    BAD(ARGUMENT, fill_p(par_strides(x, 1, 3, INT64_C(1) << 56), par_shape(3, 4, 2), 1, queue));
    BAD(ARGUMENT, fill_p(par_strides((int *)NULL, 1, 3), par_shape(3, 4), 1, queue));
    BAD(ARGUMENT, fill_p(par_strides((const int *)x, 1, 3), par_shape(3, 4), 1, queue));
    BAD(ARGUMENT, fill_p(par_x, par_shape(3, 4), 1, queue));
}

BACKEND_TEST(some_arrays_have_one_axis_whatever_the_range_has) {
    int *x = TWIN(random_ints(12, 1)), *y = TWIN(random_ints(12, 1)), *z = TWIN(random_ints(12, 1));
    size_t count;
    par_shape shape = par_shape(3, 4);
    BAD(ARGUMENT, gather_p(x, shape, par_strides(y, 1, 3), 12, z, queue));
    BAD(ARGUMENT, scatter_p(x, shape, y, par_strides(z, 1, 3), 12, queue));
    BAD(ARGUMENT, copy_if_p(x, shape, par_strides(y, 1, 3), is_marked, &count, queue));
    BAD(ARGUMENT, segmented_reduce_p(x, shape, par_strides(y, 1, 3), 11, z, 0, par_plus, queue));
}

BACKEND_TEST(an_output_may_not_meet_itself) {
    int *x = TWIN(counting_ints(60));
    BAD(OVERLAP, fill_p(par_strides(x, 1, 0), par_shape(3, 4), 1, queue));
    BAD(OVERLAP, fill_p(par_strides(x, 0, 1), par_shape(3, 4), 1, queue));
    BAD(OVERLAP, fill_p(par_strides(x, 0), 2, 1, queue));
    BAD(OVERLAP, fill_p(par_strides(x, 1, 2), par_shape(3, 4), 1, queue));
    BAD(OVERLAP, fill_p(par_strides(x + 9, 3, -1), par_shape(3, 4), 1, queue));
    BAD(OVERLAP, fill_p(par_strides(x, 1, 3, 11), par_shape(3, 4, 2), 1, queue));
    BAD(OVERLAP, sort_p(par_strides(x, 2, 3), par_shape(4, 3), queue));
    /* Along an extent of 1, a stride means nothing. */
    RUN(fill_p(par_strides(x, 0, 1, 0), par_shape(1, 4, 1), 1, queue));
}

BACKEND_TEST(a_square_cannot_be_transposed_or_flipped_in_place) {
    int *x = TWIN(counting_ints(60));
    BAD(OVERLAP, copy_p(par_strides(x, 4, 1), par_shape(4, 4), x, queue));
    BAD(OVERLAP, copy_p(par_strides(x + 12, 1, -4), par_shape(4, 4), x, queue));
    BAD(OVERLAP, transform_p(x, par_shape(4, 4), par_strides(x, 1, 0), x, par_minus, queue));
    RUN(transform_p(par_strides(x, 1, 4), par_shape(4, 4), x, par_negate, queue));
    RUN(transform_p(par_strides(x, 4, 1), par_shape(4, 4), par_strides(x, 4, 1), par_negate, queue));
}

/* Two boxes of one volume conflict exactly if they share a cell and are not the same box. */
CPU_TEST(the_overlap_of_two_boxes_is_exact) {
    static const size_t sides[] = {7, 6, 5};
    const ptrdiff_t strides[] = {1, 7, 42};
    FOR_CASES(k, 2000) {
        grid box = GRID(1, 1, 1);
        int *volume = counting_ints(7 * 6 * 5), *corner[] = {volume, volume};
        bool meet = true;
        for (int axis = 0; axis < MOST_AXES; axis++) {
            size_t extent = box.extent[axis] = 1 + random_below(sides[axis] - 1);
            size_t a = random_below(sides[axis] - extent + 1), b = random_below(sides[axis] - extent + 1);
            corner[0] += (ptrdiff_t)a * strides[axis], corner[1] += (ptrdiff_t)b * strides[axis];
            meet &= a < b + extent && b < a + extent;
        }
        par_status status = transform_p(par_strides(corner[0], 1, 7, 42), shape_of(box),
                                        par_strides(corner[1], 1, 7, 42), par_negate, queue);
        if (status != (meet && corner[0] != corner[1] ? PAR_ERROR_OVERLAP : PAR_OK))
            FAIL("%s for boxes of %zu x %zu x %zu at %td and %td", par_status_name(status), box.extent[0],
                 box.extent[1], box.extent[2], corner[0] - volume, corner[1] - volume);
    }
}

/* Other strides may be refused needlessly, but never accepted wrongly. */
CPU_TEST(no_overlap_of_any_strides_is_missed) {
    enum { ROOM = 200 };
    FOR_CASES(k, 4000) {
        int cells[ROOM] = {0}, writers[ROOM] = {0}, start[2], s[2][MOST_AXES], place[2][27];
        grid g = GRID(1 + random_below(3), 1 + random_below(3), 1 + random_below(3));
        int n = (int)size_of(g);
        for (int side = 0; side < 2; side++) {
            start[side] = ROOM / 2 + random_between(-12, 12);
            for (int axis = 0; axis < MOST_AXES; axis++)
                s[side][axis] = side && k % 2 ? s[0][axis] : random_between(-12, 12);
            for (int i = 0; i < n; i++) {
                place[side][i] = start[side];
                for (int axis = 0; axis < MOST_AXES; axis++)
                    place[side][i] += s[side][axis] * (int)coordinate_of(g, (size_t)i, axis);
            }
        }
        bool conflict = false;
        for (int i = 0; i < n; i++) conflict |= writers[place[1][i]]++;
        for (int i = 0; i < n; i++) conflict |= writers[place[0][i]] && place[0][i] != place[1][i];
        par_status status = transform_p(par_strides(cells + start[0], s[0][0], s[0][1], s[0][2]), shape_of(g),
                                        par_strides(cells + start[1], s[1][0], s[1][1], s[1][2]), par_negate, queue);
        CHECK(status == PAR_ERROR_OVERLAP || (status == PAR_OK && !conflict));
    }
}
