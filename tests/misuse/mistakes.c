/* The likeliest mistakes that compile. Each is refused when it runs, in words that name the remedy. */
#include "support/harness.h"

static float plain_double(float x) { return 2 * x; }

PAR_FUNCTION(float, scale, (float x, float factor), { return x * factor; });
PAR_FUNCTION(float, look_up, (int i, const float *table), { return table[i]; });
PAR_FUNCTION(int, qsort_style, (float a, float b), { return (a > b) - (a < b); });
PAR_FUNCTION(float, calls_a_hidden_helper, (float x), { return plain_double(x); });

static float *floats(void) { return TWIN(ARRAY(float, 3, 1, 2)); }

BACKEND_TEST(an_ordinary_function) {
    float *x = floats();
    REFUSED(PAR_ERROR_ARGUMENT, "define it with PAR_FUNCTION", transform_p(x, 3, x, plain_double, queue));
}

BACKEND_TEST(a_void_pointer) {
    void *x = floats();
    REFUSED(PAR_ERROR_ARGUMENT, "cast it", fill_p(x, 3, 0, queue));
}

BACKEND_TEST(a_missing_binding) {
    float *x = floats();
    REFUSED(PAR_ERROR_TYPE, "with par_bind", transform_p(x, 3, x, scale, queue));
}

BACKEND_TEST(a_bare_pointer_in_a_binding) {
    float *x = floats(), *table = floats();
    REFUSED(PAR_ERROR_ARGUMENT, "par_table(p, count)", generate_p(x, 3, par_bind(look_up, table), queue));
}

BACKEND_TEST(an_int_for_a_count) {
    float *x = floats();
    int count;
    REFUSED(PAR_ERROR_TYPE, "declare it as size_t", count_p(x, 3, 1, &count, queue));
}

BACKEND_TEST(a_result_without_its_ampersand) {
    float *x = floats(), sum = 0;
    REFUSED(PAR_ERROR_ARGUMENT, "pass &result", reduce_p(x, 3, 0, par_plus, sum, queue));
}

BACKEND_TEST(a_comparator_for_qsort) {
    float *x = floats();
    REFUSED(PAR_ERROR_TYPE, "return a < b", sort_p(x, 3, qsort_style, queue));
}

BACKEND_TEST(for_each_in_place_of_transform) {
    float *x = floats();
    REFUSED(PAR_ERROR_TYPE, "transform_p", for_each_p(x, 3, par_bind(scale, 2), queue));
}

CPU_TEST(a_helper_outside_par_code) {
    par_status status = par_compile_check(calls_a_hidden_helper);
    if (status == PAR_ERROR_UNAVAILABLE) skip_test();
    EQUAL(status, PAR_ERROR_COMPILE);
    CHECK(strstr(par_last_error(), "plain_double") && strstr(par_last_error(), "PAR_CODE"));
}
