/* Reaches the CPU's paths for grids that only a size, a width or a type selects. It is run once for each instruction
 * set. */
#include "../../backend_serial/tuning.h"
#include "trials/along.h"
#include "trials/stencil.h"

static along_trial *const along_trials[] = {check_reduce_along, check_min_element_along, check_inclusive_scan_along,
                                            check_exclusive_scan_along};

/* Rows that share a vector, fill one, end in a part of one, or make several bands; in groups of 2, 4 and 8, or odd. */
BACKEND_TEST(rows_of_every_width_are_joined_in_groups_of_every_size) {
    static const size_t widths[] = {1, 2, 3, 4, 8, 16, 37, 1030, PAR_LONG_BLOCK + 9}, lengths[] = {2, 12, 32, 41};
    static const number_type types[] = {F32, F64, U8};
    FOR_CASES(k, LENGTH(widths) * LENGTH(lengths)) {
        size_t width = widths[k / 4], length = lengths[k % 4];
        grid g = fit_grid(GRID(width, length, 1 + 9000 / (width * length)));
        for (size_t t = 0; t < LENGTH(types); t++) {
            run_along(check_reduce_along, plain_form(types[t], 0), g, Y_AXIS);
            run_along(along_trials[1 + ((size_t)k + t) % 3], plain_form(types[t], 0), g, Y_AXIS);
        }
    }
}

BACKEND_TEST(long_columns_are_cut_into_chunks_and_prefetched) {
    static const size_t widths[] = {5, 1001, PAR_LONG_BLOCK + 9};
    FOR_CASES(k, LENGTH(widths) * LENGTH(along_trials)) {
        grid g = fit_grid(GRID(widths[k / 4], PAR_PREFETCHED_ELEMENTS / widths[k / 4] + 3));
        run_along(along_trials[k % 4], plain_form(k % 4 < 2 ? F32 : I32, 0), g, Y_AXIS);
    }
}

/* Only a group of lines that holds a -0.0 or a NaN needs the stable sort. */
BACKEND_TEST(one_negative_zero_among_short_lines_keeps_its_place) {
    enum { WIDTH = 8, HEIGHT = 1000, LINE = 700 };
    float *x = NEW(float, WIDTH *HEIGHT);
    for (size_t i = 0; i < WIDTH * HEIGHT; i++) x[i] = i % WIDTH ? 0.0F : 1.0F;
    x[LINE * WIDTH + 4] = -0.0F;
    RUN(sort_along_p(TWIN(x), par_shape(WIDTH, HEIGHT), par_x, queue));
    for (size_t i = 0; i < WIDTH * HEIGHT; i++) x[i] = i % WIDTH < WIDTH - 1 ? 0.0F : 1.0F;
    x[LINE * WIDTH + 3] = -0.0F;
    VERIFY();
}

/* Doubles that are written past the caches, in rows that start anywhere in a cache line. */
enum { WIDE = 4099, HIGH = PAR_STREAM_BYTES / sizeof(double) / WIDE + 1, STREAMED = WIDE * HIGH };

BACKEND_TEST(streamed_patches_and_bands_stay_within_their_outputs) {
    if (fit(STREAMED) < STREAMED) skip_test();
    double *x = NEW(double, STREAMED), *y = NEW(double, STREAMED);
    for (size_t i = 0; i < STREAMED; i++) x[i] = (double)(i % 1009);
    RUN(copy_p(par_strides(TWIN(x), HIGH, 1), par_shape(WIDE, HIGH), TWIN(y), queue));
    for (size_t i = 0; i < STREAMED; i++) y[i] = x[i % WIDE * HIGH + i / WIDE];
    VERIFY();
    RUN(exclusive_scan_along_p(TWIN(x), par_shape(WIDE, HIGH), par_y, TWIN(y), 0, par_plus, queue));
    for (size_t i = 0; i < STREAMED; i++) y[i] = i < WIDE ? 0 : y[i - WIDE] + x[i - WIDE];
    VERIFY();
}

BACKEND_TEST(thin_matrices_are_transposed_and_turned) {
    static const size_t sides[] = {2, 4, 8, 17};
    static const number_type types[] = {U8, I16, F32, U64};
    enum { LONG = PAR_LONG_BLOCK + 5 };
    FOR_CASES(k, 4 * LENGTH(sides) * LENGTH(types)) {
        size_t width = k % 2 ? LONG : sides[k / 16], height = k % 2 ? sides[k / 16] : LONG, n = width * height;
        number_type t = types[k / 4 % 4];
        size_t size = traits[t].size, start = k & 2 ? height - 1 : 0;
        ptrdiff_t strides[] = {(ptrdiff_t)height, k & 2 ? -1 : 1};
        sequence x = new_sequence(t, n, DENSE), y = new_sequence(t, n, DENSE);
        random_bytes(x.storage, x.storage_bytes);
        RUN(copy_p(traits[t].strides((char *)twin_of(x.first) + start * size, 2, strides), par_shape(width, height),
                   view_of(y), queue));
        for (size_t i = 0; i < n; i++)
            memcpy(y.first + i * size, x.first + (i % width * height + (k & 2 ? start - i / width : i / width)) * size,
                   size);
        VERIFY();
    }
}

PAR_FUNCTION(int, place_of, (int x, int y, int seed), { return x * 3 + y * 1000 + seed; });
PAR_FUNCTION(void, add_to, (int *to, int amount), { *to += amount; });
PAR_FUNCTION(int, doubled, (int x), { return 2 * x; });

BACKEND_TEST(rows_of_a_box_are_used_where_they_lie) {
    static const size_t widths[] = {PAR_VECTOR_ROW, 70, 300};
    enum { HEIGHT = 23, DEPTH = 5 };
    FOR_CASES(k, LENGTH(widths)) {
        size_t width = widths[k], pitch = width + 3, slice = pitch * (HEIGHT + 1);
        int *x = random_ints(slice * DEPTH, 100), *y = NEW(int, slice *DEPTH), *row = random_ints(width, 100);
        par_shape box = par_shape(width, HEIGHT, DEPTH);
        par_view in = par_strides(TWIN(x), 1, pitch, slice), out = par_strides(TWIN(y), 1, pitch, slice);
        RUN(transform_p(in, box, par_strides(TWIN(row), 1, 0, 0), out, par_minus, queue));
        OK(for_each_p(out, box, par_bind(add_to, par_z), queue));
        OK(transform_p(out, box, out, doubled, queue));
        for (size_t i = 0; i < slice * DEPTH; i++)
            if (i % pitch < width && i % slice / pitch < HEIGHT) y[i] = 2 * (x[i] - row[i % pitch] + (int)(i / slice));
        VERIFY();
    }
}

BACKEND_TEST(a_loop_nest_may_fill_a_transposed_array) {
    enum { WIDTH = 301, HEIGHT = 203 };
    int *x = NEW(int, WIDTH *HEIGHT);
    RUN(generate_p(par_strides(TWIN(x), HEIGHT, 1), par_shape(WIDTH, HEIGHT), par_bind(place_of, 7), queue));
    for (int i = 0; i < WIDTH * HEIGHT; i++) x[i] = place_of(i / HEIGHT, i % HEIGHT, 7);
    VERIFY();
}

PAR_FUNCTION(void, carry_on, (int x, int y, int *a, int width), {
    int i = (y + 1) * width + x + 1;
    a[i] = (a[i - 1] + a[i - width]) % 1009;
});

CPU_TEST(a_vectorised_loop_nest_keeps_its_order) {
    enum { SIDE = 100 };
    int *a = random_ints(SIDE * SIDE, 100);
    RUN(for_each_index_p(par_shape(SIDE - 1, SIDE - 1), par_bind(carry_on, par_table(TWIN(a), SIDE * SIDE), SIDE),
                         queue));
    for (int y = 0; y < SIDE - 1; y++)
        for (int x = 0; x < SIDE - 1; x++) carry_on(x, y, a, SIDE);
    VERIFY();
}

/* Rows that are read in place with sides of one vector or of several, and rows too long for a window. */
BACKEND_TEST(neighbourhoods_of_long_rows) {
    const struct {
        grid g;
        radii r;
    } cases[] = {{GRID(131, 90), {1, 2, 0}},  {GRID(401, 9), {17, 1, 0}},  {GRID(140, 6, 7), {2, 1, 2}},
                 {GRID(30011, 4), {2, 1, 0}}, {GRID(20011, 1), {3, 0, 0}}, {GRID(9001, 3, 3), {1, 1, 1}}};
    FOR_CASES(k, 2 * LENGTH(cases)) {
        grid g = fit_grid(cases[k / 2].g);
        sequence in = new_grid(I32, g, k % 2 ? STRIDED : DENSE);
        random_bytes(in.storage, in.storage_bytes);
        run_around(in, new_grid(I32, g, DENSE), cases[k / 2].r, (par_edge)(k / 2 % PAR_EDGE_NONE));
        VERIFY();
    }
}
