/* A call raises no floating-point exception that the plain loop would not, so a program may turn traps on. Vector code
 * breaks this easily, by working on elements that are dropped, or on lanes past the end. */
#include "support/harness.h"

#include <fenv.h>

/* The flags tell what a trap would, on processors without traps too. */
#define QUIETLY(call) \
    (feclearexcept(FE_ALL_EXCEPT), RUN(call), EQUAL(fetestexcept(FE_OVERFLOW | FE_INVALID | FE_DIVBYZERO), 0))

/* Sizes that end at many places within a vector, and within a block. */
#define FOR_TAILS(n) for (size_t n = 3; next_case(), n < 5000; n += n < 40 ? 1 : n)

/* Ones, but for one `odd` element. */
static double *ones_and(double odd, size_t n) {
    double *x = NEW(double, n);
    for (size_t i = 0; i < n; i++) x[i] = 1;
    x[random_below(n)] = odd;
    return x;
}

CPU_TEST(a_histogram_does_no_sums_on_what_it_drops) {
    FOR_TAILS(n) {
        double *x = ones_and(n % 2 ? DBL_MAX : -INFINITY, n);
        int *counts = NEW(int, 10);
        int64_t *wide = ARRAY(int64_t, INT64_MIN, 50, INT64_MAX);
        QUIETLY(histogram_p(TWIN(x), n, 0, 10, TWIN(counts), 10, queue));
        EXPECT(counts, 0, (int)n - 1, 0, 0, 0, 0, 0, 0, 0, 0);
        QUIETLY(histogram_p(TWIN(x), n, -DBL_MAX, DBL_MAX, TWIN(counts), 2, queue));
        EXPECT(counts, 0, (int)n - 1);
        QUIETLY(histogram_p(TWIN(x), n, 0, DBL_TRUE_MIN, TWIN(counts), 2, queue));
        EXPECT(counts, 0, 0);
        QUIETLY(histogram_p(TWIN(wide), 3, 0, 100, TWIN(counts), 2, queue));
        EXPECT(counts, 0, 1);
    }
}

CPU_TEST(a_saturating_conversion_converts_only_what_fits) {
    FOR_TAILS(n) {
        double *x = ones_and(DBL_MAX, n);
        int *narrow = NEW(int, n);
        uint64_t *wide = NEW(uint64_t, n);
        QUIETLY(copy_p(TWIN(x), n, TWIN(narrow), queue));
        for (size_t i = 0; i < n; i++) narrow[i] = x[i] > 1 ? INT_MAX : 1;
        QUIETLY(copy_p(TWIN(x), n, TWIN(wide), queue));
        for (size_t i = 0; i < n; i++) wide[i] = x[i] > 1 ? UINT64_MAX : 1;
        VERIFY();
    }
}

CPU_TEST(lanes_past_the_end_are_left_alone) {
    FOR_TAILS(n) {
        double *x = ones_and(INFINITY, n), *y = ones_and(1, n), *out = NEW(double, n), result;
        QUIETLY(transform_p(TWIN(x), n, TWIN(y), TWIN(out), par_divides, queue));
        QUIETLY(transform_p(TWIN(y), n, TWIN(out), log, queue));
        QUIETLY(inclusive_scan_p(TWIN(x), n, TWIN(out), par_plus, queue));
        QUIETLY(inclusive_scan_p(TWIN(x), n, TWIN(out), par_multiplies, queue));
        QUIETLY(reduce_p(TWIN(x), n, 1, par_multiplies, &result, queue));
        QUIETLY(inner_product_p(TWIN(x), n, TWIN(y), 0, &result, queue));
        EQUAL(result, INFINITY);
    }
}

CPU_TEST(a_value_is_compared_without_narrowing_it) {
    float *x = ARRAY(float, 1, FLT_MAX, INFINITY);
    size_t count;
    QUIETLY(count_if_p(TWIN(x), 3, par_bind(par_less, DBL_MAX), &count, queue));
    EQUAL(count, 2);
}
