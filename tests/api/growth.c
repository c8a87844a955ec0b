/* An output whose length the data decides may start clear of everything, and then grow into another argument. */
#include "support/harness.h"

/* A call on the sorted ranges a and b, each of n. It has one output, or two of the same length. */
typedef par_status growing_call(int *a, int *b, size_t n, par_view out, par_view second, size_t *count);

#define GROWING(name, call)                                                                          \
    static par_status name(int *a, int *b, size_t n, par_view out, par_view second, size_t *count) { \
        return (void)a, (void)b, (void)second, call;                                                 \
    }

PAR_FUNCTION(bool, is_even, (int x), { return x % 2 == 0; });
PAR_FUNCTION(bool, at_even_index, (int x, int64_t i), { return x >= 0 && i % 2 == 0; });

GROWING(copy_if, copy_if_p(a, n, out, is_even, count, queue))
GROWING(copy_if_bound, copy_if_p(b, n, out, par_bind(par_greater, par_each(a)), count, queue))
GROWING(copy_if_mapped, copy_if_p(par_map(par_plus, a, b), n, out, is_even, count, queue))
GROWING(unique_copy, unique_copy_p(a, n, out, coarse_equal, count, queue))
GROWING(partition_true, partition_copy_p(a, n, out, second, par_bind(at_even_index, par_index), count, queue))
GROWING(partition_false, partition_copy_p(a, n, second, out, par_bind(at_even_index, par_index), count, queue))
GROWING(union_ab, set_union_p(a, n, b, n, out, count, queue))
GROWING(union_ba, set_union_p(b, n, a, n, out, count, queue))
GROWING(intersection_ab, set_intersection_p(a, n, b, n, out, count, queue))
GROWING(intersection_ba, set_intersection_p(b, n, a, n, out, count, queue))
GROWING(difference_ab, set_difference_p(a, n, b, n, out, count, queue))
GROWING(difference_ba, set_difference_p(b, n, a, n, out, count, queue))
GROWING(symmetric_difference, set_symmetric_difference_p(a, n, b, n, out, count, queue))
GROWING(keys_by_keys, reduce_by_key_p(a, n, b, out, second, coarse_equal, par_plus, count, queue))
GROWING(sums_by_keys, reduce_by_key_p(a, n, b, second, out, coarse_equal, par_plus, count, queue))
GROWING(keys_by_values, reduce_by_key_p(b, n, a, out, second, coarse_equal, par_plus, count, queue))
GROWING(sums_by_values, reduce_by_key_p(b, n, a, second, out, coarse_equal, par_plus, count, queue))

static growing_call *const with_two_outputs[] = {partition_true, partition_false, keys_by_keys,
                                                 sums_by_keys,   keys_by_values,  sums_by_values};
static growing_call *const with_one_output[] = {copy_if,       copy_if_bound, copy_if_mapped,      unique_copy,
                                                union_ab,      union_ba,      intersection_ab,     intersection_ba,
                                                difference_ab, difference_ba, symmetric_difference};

/* `a` has `margin` free elements on either side. `out` and `second` hold what the call gives in separate arrays, which
 * each algorithm's own tests compare with a loop. */
typedef struct {
    growing_call *call;
    size_t n, margin, count;
    int *a, *b, *out, *second;
} scene;

static scene set_scene(growing_call *call, size_t n) {
    scene s = {call, n, 2 * n, 0, NEW(int, 5 * n) + 2 * n, NEW(int, n), NEW(int, 2 * n), NEW(int, n)};
    for (int i = 0; i < (int)n; i++) s.a[i] = 3 * i, s.b[i] = 2 * i + (int)n / 2;
    RUN(call(TWIN(s.a), TWIN(s.b), n, par_each(TWIN(s.out)), par_each(TWIN(s.second)), &s.count));
    FETCH(s.out, s.count), FETCH(s.second, n);
    VERIFY();
    CHECK(s.count >= 2);
    return s;
}

/* The output runs towards `a` from below or from above, and has room for all but `excess` elements. */
static void grow_towards_input(scene s, ptrdiff_t step, size_t excess) {
    ptrdiff_t room = (ptrdiff_t)(s.count - excess);
    int *out = step > 0 ? s.a - room : s.a + s.n - 1 + room, *second = NEW(int, s.n);
    size_t count = 0;
    upload_arrays();
    par_status status = s.call(TWIN(s.a), TWIN(s.b), s.n, par_stride(TWIN(out), step), par_each(TWIN(second)), &count);
    if (excess && status == PAR_ERROR_OVERLAP) {
        CHECK(strstr(par_last_error(), "overlap") || strstr(par_last_error(), "grow"));
        EQUAL(count, 0);
    } else {
        OK(status);
        EQUAL(count, s.count);
        for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++) out[i * step] = s.out[i];
        memcpy(second, s.second, s.n * sizeof *second);
    }
    VERIFY();
}

static size_t length_for(int k) { return k % 2 ? fit(40000) & ~(size_t)1 : 24; }

static void try_every_call(size_t (*excess)(size_t count)) {
    FOR_CASES(k, 4 * (LENGTH(with_one_output) + LENGTH(with_two_outputs))) {
        size_t which = (size_t)k / 4, ones = LENGTH(with_one_output);
        scene s = set_scene(which < ones ? with_one_output[which] : with_two_outputs[which - ones], length_for(k));
        grow_towards_input(s, k / 2 % 2 ? -1 : 1, excess(s.count));
    }
}

static size_t none(size_t count) { return 0 * count; }
static size_t one_or_nearly_all(size_t count) { return random_below(2) ? 1 : count - 1; }

TEST_WITH_REACH(an_exactly_sized_output_may_touch_its_input, MAIN_TARGETS) { try_every_call(none); }
TEST_WITH_REACH(an_output_that_reaches_its_input_is_right_or_refused, MAIN_TARGETS) {
    try_every_call(one_or_nearly_all);
}

TEST(a_union_does_not_overwrite_what_it_has_yet_to_read) {
    int *buffer = ARRAY(int, 0, 10, 20, 30, 0, 0), *other = ARRAY(int, 1, 2, 3);
    upload_arrays();
    if (set_union_p(TWIN(buffer) + 1, 3, TWIN(other), 3, TWIN(buffer), par_discard, queue) == PAR_ERROR_OVERLAP)
        VERIFY();
    else
        EXPECT(buffer, 1, 2, 3, 10, 20, 30);
}

/* Two outputs that share an element have no right answer. */
TEST_WITH_REACH(two_outputs_may_touch_but_not_meet, MAIN_TARGETS) {
    FOR_CASES(k, 2 * LENGTH(with_two_outputs)) {
        scene s = set_scene(with_two_outputs[k / 2], length_for(k));
        int *both = NEW(int, 2 * s.count), *a = TWIN(s.a), *b = TWIN(s.b), *to = TWIN(both);
        size_t count = 0;
        upload_arrays();
        EQUAL(s.call(a, b, s.n, par_each(to), par_each(to + s.count - 1), &count), PAR_ERROR_OVERLAP);
        EQUAL(s.call(a, b, s.n, par_each(to), par_stride(to + 2 * s.count - 2, -1), &count), PAR_ERROR_OVERLAP);
        EQUAL(count, 0);
        VERIFY();
        OK(s.call(a, b, s.n, par_each(to), par_each(to + s.count), &count));
        for (size_t i = 0; i < s.count; i++) both[i] = s.out[i], both[s.count + i] = s.second[i];
        VERIFY();
    }
}

TEST(the_predicate_runs_once_when_the_output_lies_just_before_the_input) {
    FOR_CASES(k, 2) {
        size_t n = length_for(k) & ~(size_t)3, count;
        int *out = NEW(int, n / 2 + n), *x = out + n / 2, *visits = NEW(int, n);
        for (int i = 0; i < (int)n; i++) x[i] = i, visits[i] = 0;
        RUN(copy_if_p(TWIN(x), n, TWIN(out), par_bind(visit, par_table(TWIN(visits), n)), &count, queue));
        EQUAL(2 * count, n);
        for (int i = 0; i < (int)n; i++) {
            visits[i] = 1;
            if (i & 2) *out++ = i;
        }
        VERIFY();
    }
}

PAR_FUNCTION(int, take, (int *x), { return (*x)--; });

TEST(a_reduction_writes_its_elements_through_a_map) {
    int *x = ARRAY(int, 1, 2, 3), *sum = NEW(int, 1);
    REFUSED(PAR_ERROR_TYPE, "par_map", transform_reduce_p(TWIN(x), 3, 0, par_plus, take, TWIN(sum), queue));
    CHECK(strstr(par_last_error(), "par_each") && !strstr(par_last_error(), "only for_each_p"));
    RUN(reduce_p(par_map(take, par_each(TWIN(x))), 3, 0, par_plus, TWIN(sum), queue));
    *sum = 6;
    EXPECT(x, 0, 1, 2);
}
