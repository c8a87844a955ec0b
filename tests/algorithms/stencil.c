#include "trials/stencil.h"

SWEEP(stencil)

// clang-format off
PAR_FUNCTION(float, blur, (const float *at, ptrdiff_t row, const float *weights), {
    float sum = 0;
    for (int k = 0; k < 9; k++) sum += weights[k] * at[(k / 3 - 1) * row + k % 3 - 1];
    return sum;
});
PAR_FUNCTION(int, neighbour, (const int *at, ptrdiff_t row, int dx, int dy), { return at[dy * row + dx]; });
PAR_FUNCTION(int64_t, tagged, (const uint8_t *at, ptrdiff_t row, int64_t i, int extra), {
    return i * 1000 + at[row] + extra;
});
PAR_FUNCTION(interval, corners, (const interval *at, ptrdiff_t row, int radius), {
    interval both = {at[-radius * row - radius].low, at[radius * row + radius].high, at->whole};
    return both;
});
// clang-format on

static void check_image(size_t width, size_t height, int radius, par_edge edge) {
    sequence in = new_sequence(I32, width * height, DENSE);
    random_bytes(in.storage, in.storage_bytes);
    run_stencil(in, width, height, new_sequence(I32, in.n, DENSE), radius, edge);
    VERIFY();
}

TEST(edges_give_the_documented_neighbours) {
    static const int wanted[][2][3] = {[PAR_EDGE_CLAMP] = {{1, 1, 1}, {3, 3, 3}},
                                       [PAR_EDGE_WRAP] = {{2, 3, 1}, {2, 3, 1}},
                                       [PAR_EDGE_MIRROR] = {{2, 1, 1}, {2, 1, 1}},
                                       [PAR_EDGE_ZERO] = {{0, 0, 1}, {0, 0, 0}}};
    FOR_CASES(k, 4 * LENGTH(wanted)) {
        int *x = ARRAY(int, 1, 2, 3), *out = NEW(int, 3), offset = k % 2 ? 4 : -2;
        if (k / 2 % 2)
            RUN(stencil_p(TWIN(x), 1, 3, TWIN(out), 4, (par_edge)(k / 4), par_bind(neighbour, 0, offset), queue));
        else
            RUN(stencil_p(TWIN(x), 3, 1, TWIN(out), 4, (par_edge)(k / 4), par_bind(neighbour, offset, 0), queue));
        memcpy(out, wanted[k / 4][k % 2], sizeof **wanted);
        VERIFY();
    }
}

TEST(one_dimension_at_every_size) {
    FOR_SIZES_UP_TO(n, 300000) check_image(n, 1, 2, (par_edge)random_below(PAR_EDGE_NONE));
}

TEST(images_of_every_proportion) {
    static const size_t sides[][2] = {{1, 2},   {2, 2},    {1, 700},  {700, 2},   {31, 33},   {32, 32},   {33, 31},
                                      {64, 65}, {129, 17}, {255, 40}, {257, 130}, {4001, 37}, {70001, 3}, {3, 50001}};
    FOR_CASES(k, LENGTH(sides) * 2) {
        size_t width = sides[k / 2][0], height = sides[k / 2][1];
        /* An image streams in whole rows, and a few of them must fit. */
        if (scratch_is_capped() && width > 10000) width = 10000;
        if (fit(width * height) == width * height) check_image(width, height, 1, (par_edge)((k + k / 4) % 4));
    }
}

TEST(a_radius_may_exceed_the_image) {
    FOR_CASES(edge, PAR_EDGE_NONE) {
        check_image(5, 3, 32, (par_edge)edge);
        check_image(5, 1, 32, (par_edge)edge);
        check_image(40, 35, 0, (par_edge)edge);
    }
    check_image(70, fit(4900) / 70, 32, PAR_EDGE_MIRROR);
}

TEST(no_edge_reads_the_real_neighbours) {
    FOR_CASES(k, 6) {
        int radius = k + 1, down = k == 2 ? 0 : radius;
        ptrdiff_t width = k < 2 ? 301 : 9, height = down ? (ptrdiff_t)(k < 2 ? MANY / 602 + 2 : 7) : 1;
        ptrdiff_t pitch = width + 2 * radius, rows = height + 2 * down, row = k % 2 ? -pitch : pitch;
        int *image = random_ints((size_t)(pitch * rows), INT_MAX), *out = NEW(int, (size_t)(width * height));
        int *corner = image + (k % 2 ? rows - 1 - down : down) * pitch + radius;
        RUN(stencil_p(par_rect(TWIN(corner), width, row), width, height, TWIN(out), radius, PAR_EDGE_NONE,
                      par_bind(weigh, radius, down), queue));
        for (ptrdiff_t i = 0; i < width * height; i++)
            out[i] = weigh(corner + i / width * row + i % width, row, radius, down);
        VERIFY();
    }
}

/* The window lies in a larger image, whose other pixels must not show. */
TEST(blurs_a_window_with_a_table_of_weights) {
    enum { WIDTH = 203, PITCH = 211 };
    size_t height = MANY / PITCH + 2;
    float *image = NEW(float, height *PITCH), *out = NEW(float, height *PITCH);
    float *weights = ARRAY(float, .1f, .2f, .3f, .4f, .5f, .6f, .7f, .8f, .9f);
    float *zeroed = memset(SCRATCH(float, (height + 2) * PITCH), 0, (height + 2) * PITCH * sizeof(float));
    for (size_t i = 0; i < height * PITCH; i++) image[i] = (float)random_below(1000) / 7;
    RUN(stencil_p(par_rect(TWIN(image) + 3, WIDTH, PITCH), WIDTH, height, par_rect(TWIN(out) + 3, WIDTH, PITCH), 1,
                  PAR_EDGE_ZERO, par_bind(blur, par_table(TWIN(weights), 9)), queue));
    for (size_t y = 0; y < height; y++)
        memcpy(zeroed + (y + 1) * PITCH + 3, image + y * PITCH + 3, WIDTH * sizeof(float));
    for (size_t y = 0; y < height; y++)
        for (size_t x = 3; x < 3 + WIDTH; x++) out[y * PITCH + x] = blur(zeroed + (y + 1) * PITCH + x, PITCH, weights);
    VERIFY();
}

TEST(bound_views_walk_with_the_pixel) {
    enum { WIDTH = 77 };
    size_t height = MANY / WIDTH + 2, n = WIDTH * height;
    uint8_t *image = NEW(uint8_t, n);
    int *extra = random_ints(n, 500);
    int64_t *out = NEW(int64_t, n);
    random_bytes(image, n);
    RUN(stencil_p(TWIN(image), WIDTH, height, TWIN(out), 1, PAR_EDGE_WRAP,
                  par_bind(tagged, par_index, par_each(TWIN(extra))), queue));
    for (size_t i = 0; i < n; i++) out[i] = (int64_t)i * 1000 + image[(i + WIDTH) % n] + extra[i];
    VERIFY();
}

/* At the larger radius a tile of these outgrows the GPU's default shared memory. */
TEST(pixels_may_be_structs) {
    enum { SIDE = 75 };
    FOR_CASES(k, 2) {
        int radius = k ? 32 : 2;
        interval *image = unit_intervals(SIDE * SIDE), *out = NEW(interval, SIDE * SIDE);
        RUN(stencil_p(TWIN(image), SIDE, SIDE, TWIN(out), radius, PAR_EDGE_ZERO, par_bind(corners, radius), queue));
        for (int i = 0; i < SIDE * SIDE; i++) {
            int x = i % SIDE, y = i / SIDE, reach = radius * (SIDE + 1);
            out[i] = (interval){x >= radius && y >= radius ? i - reach : 0,
                                x + radius < SIDE && y + radius < SIDE ? i + reach : 0, 1};
        }
        VERIFY();
    }
}
