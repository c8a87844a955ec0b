/* par_around, with par_row and par_plane. */
#include "trials/stencil.h"

SWEEP(transform_around)
SWEEP(reduce_around)

#define BAD(status, call) REFUSED_AS(#call, PAR_ERROR_##status, "", call)

PAR_FUNCTION(int, neighbour, (const int *at, ptrdiff_t row, ptrdiff_t plane, int dx, int dy, int dz), { return at[dz * plane + dy * row + dx];
});
PAR_FUNCTION(int, slope, (const int *at), { return at[1] - at[-1]; });

static sequence random_cells(grid g, layout l) {
    sequence x = new_grid(I32, g, l);
    random_bytes(x.storage, x.storage_bytes);
    return x;
}

static void check_grid(grid g, radii r, par_edge edge) {
    run_around(random_cells(g, DENSE), new_grid(I32, g, DENSE), r, edge);
    VERIFY();
}

TEST(edges_give_the_documented_neighbours_along_each_axis) {
    static const int wanted[][2][3] = {[PAR_EDGE_CLAMP] = {{1, 1, 1}, {3, 3, 3}},
                                       [PAR_EDGE_WRAP] = {{2, 3, 1}, {2, 3, 1}},
                                       [PAR_EDGE_MIRROR] = {{2, 1, 1}, {2, 1, 1}},
                                       [PAR_EDGE_ZERO] = {{0, 0, 1}, {0, 0, 0}}};
    FOR_CASES(k, 6 * LENGTH(wanted)) {
        int *x = ARRAY(int, 1, 2, 3), *out = NEW(int, 3), axis = k / 2 % 3, d[MOST_AXES] = {0};
        d[axis] = k % 2 ? 4 : -2;
        RUN(transform_p(par_around(TWIN(x), 4, (par_edge)(k / 6)), shape_of(with_extent(GRID(1, 1, 1), axis, 3)),
                        TWIN(out), par_bind(neighbour, par_row, par_plane, d[0], d[1], d[2]), queue));
        memcpy(out, wanted[k / 6][k % 2], sizeof **wanted);
        VERIFY();
    }
}

/* Unlike stencil_p, a shape that is one row high keeps its second axis. */
TEST(one_row_still_has_neighbours_above) {
    int *x = ARRAY(int, 1, 2, 3), *out = NEW(int, 3);
    RUN(transform_p(par_around(TWIN(x), 1, PAR_EDGE_CLAMP), par_shape(3, 1), TWIN(out),
                    par_bind(neighbour, par_row, 0, 1, -1, 0), queue));
    EXPECT(out, 2, 3, 3);
}

TEST(a_plain_count_has_one_axis) {
    FOR_SIZES_UP_TO(n, 300000) {
        int *x = random_ints(n, 1000), *out = NEW(int, n);
        RUN(transform_p(par_around(TWIN(x), 1, PAR_EDGE_WRAP), n, TWIN(out), slope, queue));
        for (size_t i = 0; i < n; i++) out[i] = x[(i + 1) % n] - x[(i + n - 1) % n];
        VERIFY();
    }
}

TEST(grids_of_every_proportion) {
    const grid grids[] = {GRID(1, 700),     GRID(4, 30001),   GRID(257, 130),   GRID(4001, 37),
                          GRID(1, 1, 900),  GRID(2, 2, 2),    GRID(33, 31, 32), GRID(64, 64, 70),
                          GRID(515, 9, 17), GRID(3, 300, 40), GRID(4, 5, 3001), GRID(130, 67, 2)};
    FOR_CASES(k, LENGTH(grids))
    check_grid(fit_grid(grids[k]), (radii){1, 1, grids[k].axes > 2}, (par_edge)random_below(PAR_EDGE_NONE));
}

TEST(each_axis_has_its_own_radius) {
    static const radii all[] = {{0, 0, 0}, {3, 0, 0}, {0, 3, 0}, {0, 0, 3}, {1, 2, 0}, {2, 1, 4}, {8, 0, 8}};
    FOR_CASES(k, LENGTH(all)) check_grid(GRID(37, 11, 13), all[k], (par_edge)(k % PAR_EDGE_NONE));
    check_grid(GRID(70, 90), (radii){0, 32, 0}, PAR_EDGE_MIRROR);
    check_grid(GRID(70, 90), (radii){32, 1, 0}, PAR_EDGE_WRAP);
}

TEST(a_radius_may_exceed_the_grid) {
    FOR_CASES(edge, PAR_EDGE_NONE) {
        check_grid(GRID(5, 3), (radii){32, 32, 0}, (par_edge)edge);
        check_grid(GRID(5, 3, 2), (radii){8, 8, 8}, (par_edge)edge);
    }
    check_grid(GRID(19, 9, 10), (radii){8, 8, 8}, PAR_EDGE_MIRROR);
}

TEST(no_edge_reads_the_real_neighbours_of_a_box) {
    FOR_CASES(k, 4) {
        int r = 1 + k / 2;
        grid whole = fit_grid(k < 2 ? GRID(47, 43, 141) : GRID(9, 8, 7)), box = whole;
        for (int axis = 0; axis < MOST_AXES; axis++) box.extent[axis] -= 2 * (size_t)r;
        ptrdiff_t row = (ptrdiff_t)whole.extent[0], plane = row * (ptrdiff_t)whole.extent[1];
        int *corner = random_ints(size_of(whole), INT_MAX) + r * (1 + row + plane), *out = NEW(int, size_of(box));
        if (k % 2) corner += (ptrdiff_t)(box.extent[1] - 1) * row, row = -row;
        RUN(transform_p(par_around(par_strides(TWIN(corner), 1, row, plane), r, PAR_EDGE_NONE), shape_of(box),
                        TWIN(out), par_bind(weigh_box, par_row, par_plane, r, r, r), queue));
        for (size_t i = 0; i < size_of(box); i++)
            out[i] = weigh_box(around((padded_grid){corner, box, row, plane}, i), row, plane, r, r, r);
        VERIFY();
    }
}

TEST(no_edge_reads_the_real_neighbours_of_a_window) {
    int *image = counting_ints(20), *out = NEW(int, 6), *corner = TWIN(image) + 6;
    RUN(transform_p(par_around(par_rect(corner, 3, 5), 1, PAR_EDGE_NONE), par_shape(3, 2), TWIN(out),
                    par_bind(neighbour, par_row, 0, 1, 1, 0), queue));
    EXPECT(out, 12, 13, 14, 17, 18, 19);
    RUN(transform_p(par_around(par_strides(corner, 5, 1), 1, PAR_EDGE_NONE), par_shape(2, 3), TWIN(out),
                    par_bind(neighbour, par_row, 0, -1, 1, 0), queue));
    EXPECT(out, 2, 7, 3, 8, 4, 9);
    RUN(transform_p(par_around(par_strides(corner, 2), 2, PAR_EDGE_NONE), 3, TWIN(out),
                    par_bind(neighbour, 0, 0, -2, 0, 0), queue));
    EXPECT(out, 2, 4, 6);
}

PAR_FUNCTION(void, couple,
             (int *sum, double *mixed, const int *u, const int *v, const uint8_t *mask, ptrdiff_t row, int64_t y), {
                 *sum += u[-1] + v[2 - row] + (int)y;
                 *mixed = mask[3 * row] * 0.5 + u[row] - v[-2];
             });

/* They differ in type, radius and edge, and yet share one par_row. */
TEST(several_inputs_give_several_outputs) {
    const grid grids[] = {GRID(3, 2), GRID(37, 21), GRID(517, 400)};
    FOR_CASES(k, LENGTH(grids)) {
        grid g = fit_grid(grids[k]);
        ptrdiff_t w = (ptrdiff_t)g.extent[0], h = (ptrdiff_t)g.extent[1];
        size_t n = size_of(g);
        int *u = random_ints(n, 1000), *v = random_ints(n, 1000), *sum = random_ints(n, 1000);
        uint8_t *mask = NEW(uint8_t, n);
        double *mixed = NEW(double, n);
        random_bytes(mask, n);
        RUN(for_each_p(TWIN(sum), shape_of(g),
                       par_bind(couple, par_each(TWIN(mixed)), par_around(TWIN(u), 1, PAR_EDGE_ZERO),
                                par_around(TWIN(v), 2, 1, PAR_EDGE_WRAP), par_around(TWIN(mask), 0, 3, PAR_EDGE_CLAMP),
                                par_row, par_y),
                       queue));
        for (ptrdiff_t y = 0, i = 0; y < h; y++)
            for (ptrdiff_t x = 0; x < w; x++, i++) {
                sum[i] += (x ? u[i - 1] : 0) + v[(y + h - 1) % h * w + (x + 2) % w] + (int)y;
                mixed[i] = mask[inside(y + 3, h, PAR_EDGE_CLAMP) * w + x] * 0.5 + (y + 1 < h ? u[i + w] : 0) -
                           v[y * w + (x + w - 2) % w];
            }
        VERIFY();
    }
}

PAR_FUNCTION(int, left_and_right, (const int *a, const int *b), { return 10 * a[-1] + b[1]; });
PAR_FUNCTION(bool, is_peak, (const int *at), { return at[0] > at[-1] && at[0] > at[1]; });
PAR_FUNCTION(void, store_slope, (const int *at, int *out), { *out = at[1] - at[-1]; });
PAR_FUNCTION(int, shifted, (int x, int y, const int *at), { return 100 * y + 10 * x + at[1]; });
PAR_FUNCTION(void, store_shifted, (int x, int y, const int *at, int *out), { *out = shifted(x, y, at); });

TEST(it_stands_in_every_place_that_takes_it) {
    int *x = ARRAY(int, 1, 5, 2, 4), *out = NEW(int, 4), *total = NEW(int, 1), *twin = TWIN(x), *to = TWIN(out);
    size_t *count = NEW(size_t, 1);
    par_view zeros = case_view(par_keep(par_around(twin, 1, PAR_EDGE_ZERO)));
    RUN(transform_p(zeros, 4, par_around(twin, 1, PAR_EDGE_WRAP), to, left_and_right, queue));
    EXPECT(out, 5, 12, 54, 21);
    RUN(for_each_p(zeros, 4, par_bind(store_slope, par_each(to)), queue));
    EXPECT(out, 5, 1, -1, -2);
    RUN(copy_p(par_map(par_plus, par_map(slope, zeros), twin), 4, to, queue));
    EXPECT(out, 6, 6, 1, 2);
    RUN(generate_p(to, par_shape(2, 2), par_bind(shifted, zeros), queue));
    EXPECT(out, 5, 10, 104, 110);
    RUN(for_each_index_p(par_shape(4, 1), par_bind(store_shifted, zeros, par_each(to)), queue));
    EXPECT(out, 5, 12, 24, 30);
    RUN(count_if_p(zeros, 4, is_peak, TWIN(count), queue));
    EXPECT(count, 2);
    RUN(transform_reduce_p(zeros, 4, 0, par_plus, slope, TWIN(total), queue));
    EXPECT(total, 3);
}

PAR_FUNCTION(int, label, (int x, int y), { return 10 * y + x; });

TEST(it_takes_views_and_maps) {
    int *x = ARRAY(int, 1, 5, 2), *out = NEW(int, 6), *to = TWIN(out);
    record *records = random_records(3, 9, 5);
    par_functor below_right = case_functor(par_keep(par_bind(neighbour, par_row, 0, 1, 1, 0)));
    RUN(transform_p(par_around(par_map(label, par_x, par_y), 1, PAR_EDGE_WRAP), par_shape(3, 2), to, below_right,
                    queue));
    EXPECT(out, 11, 12, 10, 1, 2, 0);
    RUN(transform_p(par_around(par_map(label, par_index, 7), 1, PAR_EDGE_ZERO), par_shape(3, 2), to, below_right,
                    queue));
    EXPECT(out, 74, 75, 0, 0, 0, 0);
    RUN(transform_p(par_around(par_strides(TWIN(x), 1, 0), 1, PAR_EDGE_CLAMP), par_shape(3, 2), to, below_right,
                    queue));
    EXPECT(out, 5, 2, 2, 5, 2, 2);
    RUN(transform_p(par_around(par_field(TWIN(records), id), 1, PAR_EDGE_MIRROR), 3, to, slope, queue));
    EXPECT(out, 1, 2, 1);
}

PAR_FUNCTION(float, relax, (float *next, const float *at, ptrdiff_t row, ptrdiff_t plane), {
    *next = (at[-1] + at[1] + at[-row] + at[row] + at[-plane] + at[plane]) / 6;
    return *next - *at;
});

/* A solver's step: the map writes the next state, and its changes are summed with the bits of any other sum. */
TEST(a_reduction_may_write_the_next_state) {
    const grid grids[] = {GRID(5, 4, 3), GRID(61, 47, 50)};
    FOR_CASES(k, LENGTH(grids)) {
        grid g = fit_grid(grids[k]);
        size_t n = size_of(g);
        float *now = NEW(float, n), *next = NEW(float, n), *total = NEW(float, 1);
        number *changes = SCRATCH(number, n);
        for (size_t i = 0; i < n; i++) now[i] = (float)random_below(100000) / 7;
        RUN(reduce_p(par_map(relax, par_each(TWIN(next)), par_around(TWIN(now), 1, PAR_EDGE_CLAMP), par_row, par_plane),
                     shape_of(g), 0, par_plus, TWIN(total), queue));
        for (size_t i = 0; i < n; i++) {
            float sum = 0;
            for (int axis = 0; axis < MOST_AXES; axis++) {
                size_t place = coordinate_of(g, i, axis), step = step_along(g, axis);
                sum += now[place ? i - step : i];
                sum += now[place + 1 < g.extent[axis] ? i + step : i];
            }
            next[i] = sum / 6;
            changes[i] = (number){F32, next[i] - now[i]};
        }
        EXPECT(total, (float)pairwise_sum(changes, n).value);
    }
}

PAR_FUNCTION(interval, corners, (const interval *at, ptrdiff_t row, ptrdiff_t plane, int radius), {
    ptrdiff_t reach = radius * (plane + row + 1);
    interval both = {at[-reach].low, at[reach].high, at->whole};
    return both;
});

/* At the larger radius a tile of these outgrows the GPU's default shared memory. */
TEST(cells_may_be_structs) {
    enum { SIDE = 19, CELLS = SIDE * SIDE * SIDE };
    FOR_CASES(k, 2) {
        int radius = k ? 8 : 1, reach = radius * (SIDE * SIDE + SIDE + 1);
        interval *x = unit_intervals(CELLS), *out = NEW(interval, CELLS);
        RUN(transform_p(par_around(TWIN(x), radius, PAR_EDGE_ZERO), par_shape(SIDE, SIDE, SIDE), TWIN(out),
                        par_bind(corners, par_row, par_plane, radius), queue));
        for (int i = 0; i < CELLS; i++) {
            int a = i % SIDE, b = i / SIDE % SIDE, c = i / SIDE / SIDE, far = SIDE - radius;
            out[i] = (interval){a >= radius && b >= radius && c >= radius ? i - reach : 0,
                                a < far && b < far && c < far ? i + reach : 0, 1};
        }
        VERIFY();
    }
}

TEST(an_empty_grid_succeeds) {
    int *none = NULL, *total = NEW(int, 1);
    RUN(transform_p(par_around(none, 1, PAR_EDGE_WRAP), par_shape(0, 5), none, slope, queue));
    RUN(transform_reduce_p(par_around(none, 1, PAR_EDGE_MIRROR), par_shape(5, 5, 0), 9, par_plus, slope, TWIN(total),
                           queue));
    EXPECT(total, 9);
}

PAR_FUNCTION(int, scribble, (int *at), { return (*at)++; });
PAR_FUNCTION(int, first_real, (const float *at), { return (int)*at; });

BACKEND_TEST(bad_arguments) {
    int *x = TWIN(counting_ints(60)), *y = TWIN(counting_ints(60));
    size_t count;
    par_view fine = case_view(par_keep(par_around(x, 1, PAR_EDGE_ZERO)));
    BAD(ARGUMENT, transform_p(par_around(x, 33, PAR_EDGE_ZERO), par_shape(3, 4), y, slope, queue));
    BAD(ARGUMENT, transform_p(par_around(x, 1, 33, PAR_EDGE_ZERO), par_shape(3, 4), y, slope, queue));
    BAD(ARGUMENT, transform_p(par_around(x, 9, PAR_EDGE_ZERO), par_shape(3, 4, 5), y, slope, queue));
    BAD(ARGUMENT, transform_p(par_around(x, 9, 1, PAR_EDGE_ZERO), par_shape(3, 4, 5), y, slope, queue));
    BAD(ARGUMENT, transform_p(par_around(x, -1, PAR_EDGE_ZERO), 12, y, slope, queue));
    BAD(ARGUMENT, transform_p(par_around(x, 1.5, PAR_EDGE_ZERO), 12, y, slope, queue));
    BAD(ARGUMENT, transform_p(par_around(x, 1, 17), 12, y, slope, queue));
    BAD(ARGUMENT, transform_p(par_around(x + 1, 1, PAR_EDGE_NONE), 12, y, slope, queue));
    BAD(ARGUMENT, transform_p(par_around((int *)NULL, 1, PAR_EDGE_ZERO), 12, y, slope, queue));
    BAD(ARGUMENT, transform_p(par_around(par_map(scribble, par_each(x)), 1, PAR_EDGE_ZERO), 12, y, slope, queue));
    BAD(ARGUMENT, transform_p(x, 12, fine, par_negate, queue));
    BAD(ARGUMENT, transform_p(x, par_shape(3, 4), y, par_bind(label, par_row), queue));
    BAD(ARGUMENT, copy_p(par_plane, par_shape(3, 4, 5), y, queue));
    BAD(ARGUMENT, find_if_p(fine, 12, is_peak, &count, queue));
    BAD(ARGUMENT, inclusive_scan_p(par_map(slope, fine), 12, y, par_plus, queue));
    BAD(ARGUMENT, reduce_along_p(par_map(slope, fine), par_shape(3, 4), par_x, y, 0, par_plus, queue));
}

/* The contract leaves open which of these two a function that does not fit gets. */
#define MISFIT(call) \
    (upload_arrays(), status = call, CHECK(status == PAR_ERROR_TYPE || status == PAR_ERROR_ARGUMENT), VERIFY())

BACKEND_TEST(only_a_const_pointer_of_its_type_takes_it) {
    int *x = TWIN(counting_ints(12)), *y = TWIN(counting_ints(12));
    par_view neighbours = case_view(par_keep(par_around(x, 1, PAR_EDGE_ZERO)));
    par_status status;
    MISFIT(transform_p(neighbours, 12, y, first_real, queue));
    MISFIT(transform_p(neighbours, 12, y, is_marked, queue));
    MISFIT(transform_p(neighbours, 12, y, par_negate, queue));
    MISFIT(copy_p(neighbours, 12, y, queue));
    MISFIT(copy_p(par_map(scribble, neighbours), 12, y, queue));
}

BACKEND_TEST(its_input_may_not_overlap_anything_written) {
    int *x = TWIN(counting_ints(60)), *y = TWIN(counting_ints(60));
    BAD(OVERLAP, transform_p(par_around(x, 1, PAR_EDGE_ZERO), 12, x, slope, queue));
    BAD(OVERLAP, transform_p(par_around(x, 0, PAR_EDGE_ZERO), 12, x + 11, slope, queue));
    BAD(OVERLAP, transform_p(par_around(par_map(label, x, y), 1, PAR_EDGE_ZERO), 12, y, slope, queue));
    BAD(OVERLAP, for_each_p(par_around(x, 1, PAR_EDGE_ZERO), 12, par_bind(store_slope, par_each(x)), queue));
    BAD(OVERLAP, transform_p(par_around(par_strides(x + 11, 1, 10), 1, PAR_EDGE_NONE), par_shape(3, 3),
                             par_strides(x + 14, 1, 10), slope, queue));
    RUN(transform_p(par_around(par_strides(x + 11, 1, 10), 1, PAR_EDGE_NONE), par_shape(3, 3),
                    par_strides(x + 15, 1, 10), slope, queue));
}
