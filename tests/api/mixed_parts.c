/* A zip or a complex number beside another type loses nothing, and neither does an array that a zip or a gather shares.
 */
#include "support/harness.h"

#include <complex.h>

TEST(a_number_beside_a_zip_keeps_its_type) {
    int *x = ARRAY(int, 10, 21);
    double *p = NEW(double, 2), *q = NEW(double, 2);
    RUN(transform_p(par_zip(TWIN(x), TWIN(x)), 2, par_zip(TWIN(p), TWIN(q)), par_bind(par_multiplies, 0.5), queue));
    p[0] = q[0] = 5, p[1] = q[1] = 10.5;
    VERIFY();

    uint8_t *bytes = ARRAY(uint8_t, 0, 1);
    size_t count;
    RUN(count_p(par_zip(TWIN(bytes), TWIN(bytes)), 2, 256, &count, queue));
    EQUAL(count, 0);
    RUN(count_p(par_zip(TWIN(bytes), TWIN(bytes)), 2, 1, &count, queue));
    EQUAL(count, 1);
}

TEST(the_larger_of_two_zips_is_whole) {
    int8_t *narrow = ARRAY(int8_t, 5, 5);
    int *wide = ARRAY(int, 256, -256), *p = NEW(int, 2), *q = NEW(int, 2);
    RUN(transform_p(par_zip(TWIN(narrow), TWIN(narrow)), 2, par_zip(TWIN(wide), TWIN(wide)), par_zip(TWIN(p), TWIN(q)),
                    par_max, queue));
    p[0] = q[0] = 256, p[1] = q[1] = 5;
    VERIFY();
}

TEST(zips_are_multiplied_in_the_types_of_their_sums) {
    int *x = ARRAY(int, 100000, 100000);
    int64_t whole;
    double real;
    RUN(inner_product_p(par_zip(TWIN(x), TWIN(x)), 2, par_zip(TWIN(x), TWIN(x)), 0, par_zip(&whole, &real), queue));
    CHECK(whole == 20000000000 && real == 2e10);
}

TEST(iota_counts_from_a_complex_start) {
    double complex *z = NEW(double complex, 3);
    RUN(iota_p(TWIN(z), 3, 1.5 + 2.0 * I, queue));
    for (int i = 0; i < 3; i++) z[i] = 1.5 + i + 2.0 * I;
    VERIFY();
}

TEST(partition_copy_counts_by_a_test_on_complex_numbers) {
    float complex *z = ARRAY(float complex, 1, 2, 3, 4), *w = ARRAY(float complex, 1, 0, 3, 0),
                  *out = NEW(float complex, 5);
    size_t count;
    REFUSED(PAR_ERROR_OVERLAP, "overlaps",
            partition_copy_p(TWIN(z), 4, TWIN(out) + 1, TWIN(out), par_bind(par_equal_to, par_each(TWIN(w))), &count,
                             queue));
    RUN(partition_copy_p(TWIN(z), 4, TWIN(out), TWIN(out) + 2, par_bind(par_equal_to, par_each(TWIN(w))), &count,
                         queue));
    out[0] = 1, out[1] = 3, out[2] = 2, out[3] = 4;
    VERIFY();
}

TEST(a_selection_may_grow_into_the_source_of_its_gather) {
    size_t n = MANY, count;
    int *x = NEW(int, n + 1), *reversed = NEW(int, n);
    for (size_t i = 0; i < n; i++) x[i + 1] = (int)i, reversed[i] = (int)(n - 1 - i);
    RUN(copy_if_p(par_gather(TWIN(x) + 1, n, TWIN(reversed)), n, TWIN(x), par_bind(par_greater_equal, 0), &count,
                  queue));
    memcpy(x, reversed, n * sizeof *x);
    VERIFY();
}

PAR_CODE(typedef struct { int a, b; } two_ints;);
PAR_FUNCTION(bool, keep_and_mark, (two_ints x, int *seen), { return *seen = 1, x.a >= 0; });

TEST(written_parts_may_not_overlap) {
    int *x = ARRAY(int, 1, 2, 3, 4), *out = NEW(int, 8), *seen = ARRAY(int, 0, 0, 0, 0);
    size_t count;
    REFUSED(PAR_ERROR_OVERLAP, "parts 1 and 2",
            copy_p(par_zip(TWIN(x), TWIN(seen)), 4, par_zip(TWIN(out), TWIN(out)), queue));
    REFUSED(PAR_ERROR_OVERLAP, "overlaps",
            copy_if_p(par_zip(TWIN(x), TWIN(x)), 4, par_zip(TWIN(out), TWIN(out) + 1),
                      par_bind(keep_and_mark, par_each(TWIN(seen))), &count, queue));
    VERIFY();
}
