/* What the trials do not draw. Each test makes a call on the ranks' parts, and the same call on the whole range in one
 * process. */
#include "mpi/group.h"

#include <complex.h>

/* A copy of some elements, in the target's memory. */
#define PLACED(p, count) ((__typeof__(p))placed(p, (count) * sizeof *(p)))
/* Elements in the target's memory have the bits of some on the host. */
#define SAME(got, wanted, count) CHECK(holds_bytes(got, wanted, (count) * sizeof *(wanted)))

static void *placed(const void *elements, size_t bytes) {
    void *block = take_block(bytes + 1);
    copy_bytes(block, elements, bytes);
    return block;
}

static bool holds_bytes(const void *got, const void *wanted, size_t bytes) {
    void *copy = SCRATCH(char, bytes);
    copy_bytes(copy, got, bytes);
    return !memcmp(copy, wanted, bytes);
}

static float *random_floats(size_t n) {
    float *x = SCRATCH(float, n);
    for (size_t i = 0; i < n; i++) x[i] = ldexpf((float)random_between(-999999, 999999), -(int)(i % 30));
    return x;
}

#define ROUNDS(count) for (int round = 0; free_arrays(), round < (count); round++)

/* ---- Neighbourhoods ---- */

PAR_FUNCTION(float, corners, (const float *at, ptrdiff_t row, ptrdiff_t plane, int r), { return at[r * (plane + row + 1)] - 2 * at[-r * (plane + row + 1)] + at[plane - row] / 3 + at[-plane];
});

PAR_FUNCTION(float, store_corners, (float *out, const float *at, ptrdiff_t row, ptrdiff_t plane, int r), { return *out = corners(at, row, plane, r);
});

RANKS_TEST(real_neighbours_come_from_other_ranks_but_at_the_ends) {
    ROUNDS(12) {
        int r = random_between(1, 3);
        size_t w = 5, h = 4, depth = 1 + random_below(24), rim = (size_t)r, row = w + 2 * rim,
               plane = row * (h + 2 * rim);
        size_t inside = rim * (plane + row + 1);
        division d = divide(depth);
        float *whole = random_floats(plane * (depth + 2 * rim)), *wanted = SCRATCH(float, w *h *depth), sum[2];
        OK(reduce_p(par_map(store_corners, par_each(wanted),
                            par_around(par_strides(whole + inside, 1, row, plane), r, PAR_EDGE_NONE), par_row,
                            par_plane, r),
                    par_shape(w, h, depth), 1, par_plus, &sum[0], USING_SERIAL));

        size_t bytes = rim * plane * sizeof(float);
        float *own = SAVED(whole + d.first * plane, plane * (d.count + 2 * rim)), *out = PLACED(own, w * h * d.count);
        if (d.first) memset(own, 0xff, bytes);
        if (d.first + d.count < depth) memset(own + (rim + d.count) * plane, 0xff, bytes);
        own = PLACED(own, plane * (d.count + 2 * rim));
        OK(reduce_p(par_map(store_corners, par_each(out),
                            par_around(par_strides(own + inside, 1, row, plane), r, PAR_EDGE_NONE), par_row, par_plane,
                            r),
                    par_shape(w, h, d.count), 1, par_plus, &sum[1], queue));
        SAME(out, wanted + d.first * w * h, d.count * w * h);
        EQUAL(sum[1], sum[0]);
    }
}

PAR_FUNCTION(float, slope, (const float *at, ptrdiff_t row, int64_t y), { return at[row] - at[1 - row] + (float)y; });

PAR_FUNCTION(float, mixture, (const float *deep, ptrdiff_t row, const float *flat, int64_t i, int64_t x), { return deep[3 * row] - deep[-3 * row - 1] * 2 + flat[2] + (float)(i % 7 - x);
});

static void mix(float *u, size_t width, size_t height, float *out, par_edge inner, par_edge outer, par_queue *q) {
    OK(transform_p(par_around(par_map(slope, par_around(u, 1, inner), par_row, par_y), 3, outer),
                   par_shape(width, height), out,
                   par_bind(mixture, par_row, par_around(u, 2, 0, inner), par_index, par_x), q));
}

RANKS_TEST(neighbourhoods_nest_and_differ_in_radius_and_edge) {
    par_queue *alone;
    OK(par_queue_create(&alone, .backend = USING_SERIAL));
    ROUNDS(16) {
        size_t w = 1 + random_below(40), h = 1 + random_below(40);
        division d = divide(h);
        par_edge inner = (par_edge)(round % 4), outer = (par_edge)(round / 4);
        float *u = random_floats(w * h), *wanted = SCRATCH(float, w *h), *out = PLACED(u, w * d.count);
        mix(u, w, h, wanted, inner, outer, alone);
        mix(PLACED(u + w * d.first, w * d.count), w, d.count, out, inner, outer, queue);
        SAME(out, wanted + w * d.first, w * d.count);
    }
    OK(par_queue_destroy(alone));
}

/* ---- Elements with parts ---- */

RANKS_TEST(sums_of_complex_numbers_keep_their_bits) {
    ROUNDS(4) {
        size_t n = random_size(fit(100000));
        division d = divide(n);
        float complex *z = (float complex *)random_floats(2 * n), sum[2];
        OK(reduce_p(z, n, 0, par_plus, &sum[0], USING_SERIAL));
        OK(reduce_p(PLACED(z + d.first, d.count), d.count, 0, par_plus, &sum[1], queue));
        CHECK(sum[0] == sum[1]);
    }
}

RANKS_TEST(zips_are_sorted_and_scattered) {
    ROUNDS(4) {
        enum { SLOTS = 9 };
        size_t n = random_size(fit(5000));
        division d = divide(n);
        int *a = random_ints(n, SLOTS), *b = random_ints(n, 1000), *own_a = PLACED(a + d.first, d.count);
        int *own_b = PLACED(b + d.first, d.count);
        long counts[2][SLOTS] = {{5}, {5}};
        double sums[2][SLOTS] = {{0, 3}, {0, 3}};
        OK(scatter_reduce_p(par_zip(1, b), n, a, par_zip(counts[0], sums[0]), SLOTS, par_plus, USING_SERIAL));
        OK(scatter_reduce_p(par_zip(1, own_b), d.count, own_a, par_zip(counts[1], sums[1]), SLOTS, par_plus, queue));
        for (int s = 0; s < SLOTS; s++) CHECK(counts[1][s] == counts[0][s] && sums[1][s] == sums[0][s]);

        OK(sort_p(par_zip(a, b), n, par_greater, USING_SERIAL));
        OK(sort_p(par_zip(own_a, own_b), d.count, par_greater, queue));
        SAME(own_a, a + d.first, d.count);
        SAME(own_b, b + d.first, d.count);
    }
}

RANKS_TEST(segments_and_sources_have_each_ranks_own_indices) {
    const int offsets[] = {0, 1, 3}, wanted[] = {100 * rank, 100 * rank + 1, 100 * rank + 1};
    int *out = PLACED((int *)offsets, 3), *source = PLACED((int *)wanted, 2);
    OK(copy_p(par_gather(source, 2, par_segment(offsets, 2)), 3, out, queue));
    SAME(out, wanted, 3);
}

/* ---- Sorts ---- */

PAR_CODE(typedef struct { int key, origin, payload[9]; } entry;);

RANKS_TEST(equal_and_ordered_keys_keep_their_order_and_their_counts) {
    ROUNDS(4) {
        size_t n = fit(20000);
        division d = divide(n);
        entry *all = SCRATCH(entry, n);
        for (size_t i = 0; i < n; i++) {
            const int keys[] = {7, random_between(0, 2), (int)i, -(int)i};
            all[i] = (entry){keys[round], (int)i, {(int)i * 3}};
        }
        entry *own = PLACED(all + d.first, d.count);
        OK(sort_on_p(all, n, par_field(all, key), USING_SERIAL));
        OK(sort_on_p(own, d.count, par_field(own, key), queue));
        SAME(own, all + d.first, d.count);
    }
}

PAR_FUNCTION(bool, at_random, (int a, int b), { return par_random_bits((uint64_t)a, (uint64_t)b) & 1; });

RANKS_TEST(an_inconsistent_comparator_leaves_a_permutation) {
    ROUNDS(3) {
        size_t n = fit(3000);
        division d = divide(n);
        int *own = PLACED(counting_ints(n) + d.first, d.count);
        bool counts_up;
        OK(sort_p(own, d.count, at_random, queue));
        OK(sort_p(own, d.count, queue));
        OK(equal_p(own, d.count, par_index, &counts_up, queue));
        CHECK(counts_up);
    }
}

/* ---- Past 2^31, which takes 7 GiB on each of two ranks ---- */

PAR_FUNCTION(uint8_t, falling, (uint64_t i, uint64_t part), { return (uint8_t)(i < part ? 200 + i % 2 : i % 2); });

RANKS_TEST(large_parts_change_places) {
    if (!number_from_environment("PAR_TEST_LARGE", 0) || ranks != 2) return;
    const size_t n = ((size_t)1 << 31) + 6;
    uint8_t *x = take_block(n);
    size_t place, sum;
    OK(generate_p(x, n, par_bind(falling, n), queue));
    OK(sort_p(x, n, queue));
    OK(is_sorted_until_p(x, n, &place, queue));
    EQUAL(place, 2 * n);
    OK(find_p(x, n, 201, &place, queue));
    CHECK(place == n + n / 2);
    OK(reduce_p(x, n, 0, par_plus, &sum, queue));
    EQUAL(sum, 201 * n);
}
