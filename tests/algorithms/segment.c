/* The view par_segment, in the algorithms that take a view. */
#include "trials/trial.h"

SWEEP(copy_segments)
SWEEP(repeat_by_segment)

enum { ONE_HUGE, SINGLES, TINY_OR_EMPTY, MEDIUM, SKEWED, MOSTLY_EMPTY, MIXES };

typedef struct {
    int *offsets;
    size_t count;
    int *of; /* each element's segment */
} cover;

static cover lay_out(size_t n, int layout) {
    size_t count = 0;
    int *cuts = SCRATCH(int, 8 * n + 2), *of = SCRATCH(int, n);
    for (cuts[0] = 0; (size_t)cuts[count] < n; count++) {
        size_t dice = random_below(2000), first = (size_t)cuts[count];
        const size_t lengths[] = {
            count == 9 ? n - n / 50 : 1, 1, dice % 4, dice, dice ? dice % 8 : n / 3, dice ? 0 : 500};
        size_t end = count < 8 * n && first + lengths[layout] < n ? first + lengths[layout] : n;
        for (size_t i = first; i < end; i++) of[i] = (int)count;
        cuts[count + 1] = (int)end;
    }
    return (cover){memcpy(NEW(int, count + 1), cuts, (count + 1) * sizeof *cuts), count, of};
}

#define SEGMENTS(c) par_segment(TWIN((c).offsets), (c).count)

TEST(known_answers) {
    int8_t *offsets = ARRAY(int8_t, -2, 0, 2, 2, 5, 9);
    uint64_t *endless = ARRAY(uint64_t, 0, 4, UINT64_MAX);
    int *x = ARRAY(int, 10, 20, 30, 40, 50), *out = NEW(int, 6);
    RUN(copy_p(par_segment(TWIN(offsets), 5), 6, TWIN(out), queue));
    EXPECT(out, 1, 1, 3, 3, 3, 4);
    RUN(copy_p(par_gather(TWIN(x), 5, par_segment(TWIN(offsets), 5)), 6, TWIN(out), queue));
    EXPECT(out, 20, 20, 40, 40, 40, 50);
    RUN(copy_p(par_segment(TWIN(endless), 2), 6, TWIN(out), queue));
    EXPECT(out, 0, 0, 0, 0, 1, 1);
    RUN(copy_p(par_segment(par_map(par_square, par_index), 3), 6, TWIN(out), queue));
    EXPECT(out, 0, 1, 1, 1, 2, 2);
    RUN(copy_p(par_segment(par_segment(par_index, 7), 6), 6, TWIN(out), queue));
    EXPECT(out, 0, 1, 2, 3, 4, 5);
    RUN(copy_p(par_segment(TWIN(offsets), 0), 0, TWIN(out), queue));
    VERIFY();
}

TEST(numbers_and_repeats_every_layout) {
    FOR_CASES(layout, MIXES) {
        size_t n = MANY;
        cover c = lay_out(n, layout);
        int *out = NEW(int, n);
        record *x = random_records(c.count, 50, 0), *repeated = NEW(record, n);
        RUN(copy_p(SEGMENTS(c), n, TWIN(out), queue));
        OK(copy_p(par_gather(TWIN(x), c.count, SEGMENTS(c)), n, TWIN(repeated), queue));
        for (size_t i = 0; i < n; i++) out[i] = c.of[i], repeated[i] = x[c.of[i]];
        VERIFY();
    }
}

TEST(is_the_key_of_keyed_calls) {
    FOR_CASES(layout, MIXES) {
        size_t n = fit(70001), runs, wanted = 0;
        cover c = lay_out(n, layout);
        int *x = random_ints(n, 100), *sums = NEW(int, n), *keys = NEW(int, n), *totals = NEW(int, n);
        RUN(inclusive_scan_by_key_p(SEGMENTS(c), n, TWIN(x), TWIN(sums), par_plus, queue));
        OK(reduce_by_key_p(SEGMENTS(c), n, TWIN(x), TWIN(keys), TWIN(totals), par_plus, &runs, queue));
        for (size_t i = 0; i < n; i++) {
            bool starts = !i || c.of[i] != c.of[i - 1];
            sums[i] = x[i] + (starts ? 0 : sums[i - 1]);
            wanted += starts;
            keys[wanted - 1] = c.of[i], totals[wanted - 1] = sums[i];
        }
        EQUAL(runs, wanted);
        VERIFY();
    }
}

TEST(is_read_at_any_index_and_along_any_axis) {
    enum { WIDTH = 37 };
    size_t height = fit(50001) / WIDTH + 1, n = WIDTH * height;
    cover c = lay_out(n, SKEWED);
    int *indices = shuffled_ints(n), *picked = NEW(int, n), *turned = NEW(int, n), *steps = NEW(int, n);
    int64_t *columns = NEW(int64_t, WIDTH);
    RUN(copy_p(par_gather(SEGMENTS(c), n, TWIN(indices)), n, TWIN(picked), queue));
    OK(copy_p(SEGMENTS(c), par_shape(WIDTH, height), par_strides(TWIN(turned), height, 1), queue));
    OK(reduce_along_p(SEGMENTS(c), par_shape(WIDTH, height), par_y, TWIN(columns), 0, par_plus, queue));
    OK(adjacent_difference_p(SEGMENTS(c), n, TWIN(steps), par_minus, queue));
    memset(columns, 0, WIDTH * sizeof *columns);
    for (size_t i = 0; i < n; i++) {
        picked[i] = c.of[indices[i]];
        turned[i % WIDTH * height + i / WIDTH] = c.of[i];
        columns[i % WIDTH] += c.of[i];
        steps[i] = c.of[i] - (i ? c.of[i - 1] : 0);
    }
    VERIFY();
}

TEST(bad_offsets_are_out_of_range) {
    const int64_t n = (int64_t)fit(20000), half = n / 2;
    const int64_t bad[][4] = {{1, 2, 3, n},         {0, 1, half, n - 1},  {0, half, half - 1, n}, {0, n, n + 2, n + 1},
                              {0, INT64_MAX, 3, n}, {0, INT64_MIN, 3, n}, {n, half, 1, 0}};
    FOR_CASES(k, LENGTH(bad)) {
        int *x = counting_ints(3), *out = NEW(int, (size_t)n);
        int64_t *offsets = memcpy(NEW(int64_t, 4), bad[k], sizeof *bad);
        OUT_OF_RANGE(copy_p(par_gather(TWIN(x), 3, par_segment(TWIN(offsets), 3)), n, TWIN(out), queue));
        CHECK(strstr(par_last_error(), "offsets"));
        FETCH(out, (size_t)n), VERIFY();
    }
    int *offsets = ARRAY(int, 0, 2, 4), *out = NEW(int, 4);
    OUT_OF_RANGE(copy_p(par_segment(TWIN(offsets), 0), 4, TWIN(out), queue));
    OUT_OF_RANGE(copy_p(par_gather(TWIN(offsets), 1, par_segment(TWIN(offsets), 2)), 4, TWIN(out), queue));
}

TEST(a_search_reports_elements_of_no_segment_only_up_to_its_answer) {
    int *offsets = ARRAY(int, 0, 2, 5), *falling = ARRAY(int, 0, 2, 9, 8);
    size_t at;
    RUN(find_p(par_segment(TWIN(offsets), 2), MANY, 1, &at, queue));
    EQUAL(at, 2);
    OUT_OF_RANGE(find_p(par_segment(TWIN(offsets), 2), MANY, 2, &at, queue));
    OUT_OF_RANGE(find_p(par_segment(TWIN(falling), 3), 8, 1, &at, queue));
}

BACKEND_TEST(misuse_is_refused) {
    int *offsets = ARRAY(int, 0, 2, 3), *out = NEW(int, 3);
    float *reals = ARRAY(float, 0, 2, 3);
    REFUSED(PAR_ERROR_TYPE, "integers", copy_p(par_segment(TWIN(reals), 2), 3, TWIN(out), queue));
    REFUSED(PAR_ERROR_ARGUMENT, "negative", copy_p(par_segment(TWIN(offsets), -1), 3, TWIN(out), queue));
    REFUSED(PAR_ERROR_ARGUMENT, "", fill_p(par_segment(TWIN(offsets), 2), 3, 0, queue));
    REFUSED(PAR_ERROR_OVERLAP, "", copy_p(par_segment(TWIN(offsets), 2), 3, TWIN(offsets), queue));
}
