/* The built-in operators, on every type and on mixed types. */
#include "trials/trial.h"

/* CUDA would compile each of these, so there it gets a sample; precompiled.c has the rest. */
static bool is_sampled(int combination, int one_in) {
    return (target.backend != USING_CUDA && target.memory == HOST) || combination % one_in == 0;
}

BACKEND_TEST(every_operator_on_every_pair_of_types) {
    FOR_CASES(k, OPERATORS * NUMBER_TYPES * NUMBER_TYPES) {
        trial_form f = plain_form((number_type)(k % NUMBER_TYPES), (size_t)k / NUMBER_TYPES % OPERATORS);
        f.other = (number_type)(k / NUMBER_TYPES / OPERATORS);
        if (is_sampled(k, 41)) run_trial(try_transform, f, 150);
    }
}

BACKEND_TEST(every_conversion) {
    FOR_CASES(k, NUMBER_TYPES * NUMBER_TYPES) {
        if (!is_sampled(k, 7)) continue;
        sequence x = random_sequence((number_type)(k / NUMBER_TYPES), 500, DENSE);
        sequence out = new_sequence((number_type)(k % NUMBER_TYPES), x.n, DENSE);
        RUN(copy_p(view_of(x), x.n, view_of(out), queue));
        for (size_t i = 0; i < x.n; i++) put(out, i, get(x, i));
        VERIFY();
    }
}

TEST(integers_wrap_and_divide_by_zero) {
    int *x = ARRAY(int, INT_MAX, INT_MIN, -7, 7), *y = ARRAY(int, 1, -1, 2, 0), *out = NEW(int, 4);
    RUN(transform_p(TWIN(x), 4, TWIN(y), TWIN(out), par_plus, queue));
    EXPECT(out, INT_MIN, INT_MAX, -5, 7);
    RUN(transform_p(TWIN(x), 4, TWIN(y), TWIN(out), par_divides, queue));
    EXPECT(out, INT_MAX, INT_MIN, -3, 0);
    RUN(transform_p(TWIN(x), 4, TWIN(out), par_abs, queue));
    EXPECT(out, INT_MAX, INT_MIN, 7, 7);
}

TEST(narrow_integers_are_promoted) {
    uint8_t *x = ARRAY(uint8_t, 200, 255, 0);
    int *out = NEW(int, 3);
    RUN(transform_p(TWIN(x), 3, TWIN(x), TWIN(out), par_plus, queue));
    EXPECT(out, 400, 510, 0);
    RUN(transform_p(par_map(par_plus, TWIN(x), TWIN(x)), 3, TWIN(x), par_bind(par_divides, 4), queue));
    EXPECT(x, 100, 127, 0);
}

TEST(mixed_signs_compare_by_value) {
    int64_t *x = ARRAY(int64_t, -1, -1, 5, INT64_MAX);
    uint64_t *y = ARRAY(uint64_t, UINT64_MAX, 0, 5, 0);
    bool *out = NEW(bool, 4);
    RUN(transform_p(TWIN(x), 4, TWIN(y), TWIN(out), par_less, queue));
    EXPECT(out, true, true, false, false);
    RUN(transform_p(TWIN(y), 4, TWIN(out), par_bind(par_equal_to, -1), queue));
    EXPECT(out, false, false, false, false);
}

TEST(a_double_constant_is_not_rounded_to_float) {
    float *x = ARRAY(float, 0.1f, 0.5f);
    bool *out = NEW(bool, 2);
    RUN(transform_p(TWIN(x), 2, TWIN(out), par_bind(par_greater, 0.1), queue));
    EXPECT(out, true, true);
}

TEST(min_and_max_skip_nans_and_take_the_first_of_equals) {
    float *x = ARRAY(float, NAN, 1, NAN, 0.0f, -0.0f), *y = ARRAY(float, 2, NAN, NAN, -0.0f, 0.0f),
          *out = NEW(float, 5);
    RUN(transform_p(TWIN(x), 5, TWIN(y), TWIN(out), par_min, queue));
    EXPECT(out, 2, 1, NAN, 0.0f, -0.0f);
    RUN(transform_p(TWIN(x), 5, TWIN(y), TWIN(out), par_max, queue));
    VERIFY();
}

TEST(subnormals_are_kept) {
    float *x = ARRAY(float, FLT_MIN, 4 * FLT_TRUE_MIN);
    RUN(for_each_p(TWIN(x), 2, par_bind(par_divides, 4), queue));
    EXPECT(x, FLT_MIN / 4, FLT_TRUE_MIN);
}
