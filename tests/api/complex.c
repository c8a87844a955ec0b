/* Complex elements under the built-in operators, against C's own arithmetic. */
#include "support/harness.h"

#include <complex.h>

/* Unlike re + im * I, this keeps infinities and the signs of zeros. */
static double complex from_parts(double re, double im) {
    double complex z;
    return memcpy(&z, (double[]){re, im}, sizeof z), z;
}

/* Never 0, and with so few digits that sums and products are exact. */
static double random_part(void) { return random_between(-20, 20) + 0.5; }

static float complex *random_floats(size_t n) {
    float complex *z = NEW(float complex, n);
    for (size_t i = 0; i < n; i++) z[i] = (float complex)from_parts(random_part(), random_part());
    return z;
}

static double complex *random_doubles(size_t n) {
    double complex *z = NEW(double complex, n);
    for (size_t i = 0; i < n; i++) z[i] = from_parts(random_part(), random_part());
    return z;
}

static bool is_near(double complex got, double complex wanted) {
    return got == wanted || cabs(got - wanted) <= 4 * DBL_EPSILON * cabs(wanted);
}

TEST(adds_subtracts_and_multiplies_as_c_does) {
    size_t n = fit(20001);
    float complex *a = random_floats(n), *b = random_floats(n), *sum = NEW(float complex, n);
    double complex *c = random_doubles(n), *mixed = NEW(double complex, n);
    RUN(transform_p(TWIN(a), n, TWIN(b), TWIN(sum), par_plus, queue));
    OK(transform_p(par_map(par_square, TWIN(a)), n, par_map(par_negate, TWIN(c)), TWIN(mixed), par_minus, queue));
    OK(transform_p(TWIN(a), n, TWIN(b), TWIN(a), par_multiplies, queue));
    for (size_t i = 0; i < n; i++) sum[i] = a[i] + b[i], mixed[i] = a[i] * a[i] + c[i], a[i] *= b[i];
    VERIFY();
}

/* A fused multiply-add would leave the rounding error of one product in the real part. */
TEST(rounds_each_product) {
    float complex *z = ARRAY(float complex, (float complex)from_parts(1 + 0x1p-12, 1 + 0x1p-12));
    RUN(transform_p(TWIN(z), 1, TWIN(z), TWIN(z), par_multiplies, queue));
    EXPECT(z, (float complex)from_parts(0, 2 + 0x1p-10));
}

TEST(a_real_operand_has_no_imaginary_part) {
    double complex *z = ARRAY(double complex, from_parts(1, -3), from_parts(INFINITY, 1));
    RUN(for_each_p(TWIN(z), 2, par_bind(par_multiplies, 2), queue));
    EXPECT(z, from_parts(2, -6), from_parts(INFINITY, 2));
    RUN(for_each_p(TWIN(z), 2, par_bind(par_divides, 4.0), queue));
    EXPECT(z, from_parts(0.5, -1.5), from_parts(INFINITY, 0.5));
}

TEST(quotients_roots_and_magnitudes_hold_at_every_scale) {
    FOR_CASES(k, 3) {
        size_t n = 500;
        double scale = (double[]){1, 1e300, 1e-300}[k], *magnitude = NEW(double, n);
        double complex *a = random_doubles(n), *b = random_doubles(n);
        double complex *quotient = NEW(double complex, n), *root = NEW(double complex, n);
        a[0] = 0, a[1] = from_parts(-4, 0.0), a[2] = from_parts(-4, -0.0), b[3] = 2, b[4] = from_parts(0, 2);
        for (size_t i = 0; i < n; i++) {
            a[i] = from_parts(creal(a[i]) * scale, cimag(a[i]) * scale);
            b[i] = from_parts(creal(b[i]) * scale, cimag(b[i]) * scale);
        }
        RUN(transform_p(TWIN(a), n, TWIN(b), TWIN(quotient), par_divides, queue));
        OK(transform_p(TWIN(a), n, TWIN(root), par_sqrt, queue));
        OK(transform_p(TWIN(a), n, TWIN(magnitude), par_abs, queue));
        FETCH(quotient, n), FETCH(root, n), FETCH(magnitude, n);
        for (size_t i = 0; i < n; i++) {
            CHECK(is_near(quotient[i], a[i] / b[i]));
            CHECK(is_near(root[i], csqrt(a[i])));
            CHECK(is_near(magnitude[i], cabs(a[i])));
        }
        VERIFY();
    }
}

TEST(converts_as_c_does) {
    int *x = ARRAY(int, 3, 0, -7), *real = NEW(int, 3);
    float complex *z = NEW(float complex, 3);
    double complex *w = ARRAY(double complex, from_parts(2.5, 1), from_parts(0, 0.1), 0);
    bool *truth = NEW(bool, 3);
    RUN(copy_p(TWIN(x), 3, TWIN(z), queue));
    EXPECT(z, 3, 0, -7);
    RUN(copy_p(TWIN(w), 3, par_each(TWIN(z)), queue));
    OK(copy_p(par_zip(TWIN(w), TWIN(w)), 3, par_zip(TWIN(real), TWIN(truth)), queue));
    for (size_t i = 0; i < 3; i++) z[i] = (float complex)w[i], real[i] = (int)creal(w[i]), truth[i] = w[i] != 0;
    VERIFY();
}

TEST(matches_a_zip_of_its_two_parts) {
    float complex *z = random_floats(3);
    float *re = NEW(float, 3), *im = NEW(float, 3);
    RUN(copy_p(TWIN(z), 3, par_zip(TWIN(re), TWIN(im)), queue));
    for (size_t i = 0; i < 3; i++) re[i] = crealf(z[i]), im[i] = cimagf(z[i]);
    VERIFY();
}

TEST(equality_needs_both_parts) {
    double complex *z = ARRAY(double complex, from_parts(1, 2), from_parts(1, 0), from_parts(1, -0.0), from_parts(0, 2),
                              from_parts(1, NAN));
    size_t count;
    RUN(count_p(TWIN(z), 5, from_parts(1, 2), &count, queue));
    EQUAL(count, 1);
    RUN(count_p(TWIN(z), 5, 1, &count, queue));
    EQUAL(count, 2);
}

TEST(a_sum_has_the_bits_of_two_real_sums) {
    FOR_SIZES_UP_TO(n, 70000) {
        float complex *z = NEW(float complex, n), sum;
        float *re = SCRATCH(float, n), *im = SCRATCH(float, n), re_sum, im_sum;
        for (size_t i = 0; i < n; i++) {
            re[i] = (float)random_part() / 7, im[i] = (float)random_part() / 3;
            z[i] = (float complex)from_parts(re[i], im[i]);
        }
        RUN(reduce_p(TWIN(z), n, 1, par_plus, &sum, queue));
        OK(reduce_p(re, n, 1, par_plus, &re_sum, USING_SERIAL));
        OK(reduce_p(im, n, 0, par_plus, &im_sum, USING_SERIAL));
        EQUAL(crealf(sum), re_sum);
        EQUAL(cimagf(sum), im_sum);
    }
}

TEST(an_inner_product_does_not_conjugate) {
    size_t n = fit(70001);
    double complex *a = random_doubles(n), *b = random_doubles(n), *dot = NEW(double complex, 1), sum = 0;
    RUN(inner_product_p(TWIN(a), n, TWIN(b), 0, TWIN(dot), queue));
    for (size_t i = 0; i < n; i++) sum += a[i] * b[i];
    EXPECT(dot, sum);
}

TEST(scans_sums_and_products) {
    size_t n = fit(70001);
    double complex *z = random_doubles(n), *sums = NEW(double complex, n), sum = from_parts(1, 2), product = 1;
    float complex *turns = NEW(float complex, n), *products = NEW(float complex, n);
    for (size_t i = 0; i < n; i++) turns[i] = (float complex)from_parts(0, random_below(2) ? 1 : -1);
    RUN(exclusive_scan_p(TWIN(z), n, TWIN(sums), sum, par_plus, queue));
    OK(inclusive_scan_p(TWIN(turns), n, TWIN(products), par_multiplies, queue));
    FETCH(products, n); /* the signs of their zeros depend on the grouping */
    for (size_t i = 0; i < n; i++) {
        sums[i] = sum, sum += z[i], product *= turns[i];
        CHECK(products[i] == product);
    }
    VERIFY();
}

// clang-format off
#define FUNCTIONS 20
#define ALL_FUNCTIONS(name, Complex, f) \
    PAR_FUNCTION(Complex, name, (Complex z, int k), { \
        const Complex all[FUNCTIONS] = {cacos##f(z), cacosh##f(z), casin##f(z), casinh##f(z), catan##f(z), catanh##f(z), \
            ccos##f(z), ccosh##f(z), cexp##f(z), clog##f(z), csin##f(z), csinh##f(z), csqrt##f(z), ctan##f(z), \
            ctanh##f(z), cabs##f(z), carg##f(z), cpow##f(z, conj##f(z) / 64), cproj##f(z), (z + 1) / conj##f(z)}; \
        return all[k]; \
    })
ALL_FUNCTIONS(function_of_float, float complex, f);
ALL_FUNCTIONS(function_of_double, double complex, );
// clang-format on

/* The points include both sides of each branch cut. */
TEST(a_body_has_the_functions_of_complex_h) {
    static const double parts[] = {0.0, -0.0, 1e-5, -0.3, 0.9, 1.0625, -2, 25};
    const size_t n = FUNCTIONS * LENGTH(parts) * LENGTH(parts);
    double complex *z = NEW(double complex, n), *wide = NEW(double complex, n);
    float complex *narrow = NEW(float complex, n);
    int *which = NEW(int, n);
    for (size_t i = 0; i < n; i++) {
        size_t point = i / FUNCTIONS;
        z[i] = from_parts(parts[point % LENGTH(parts)], parts[point / LENGTH(parts)]);
        if (z[i] == 0) z[i] = 0.5;
        which[i] = (int)(i % FUNCTIONS);
    }
    RUN(transform_p(TWIN(z), n, TWIN(which), TWIN(wide), function_of_double, queue));
    OK(transform_p(TWIN(z), n, TWIN(which), TWIN(narrow), function_of_float, queue));
    FETCH(wide, n), FETCH(narrow, n);
    for (size_t i = 0; i < n; i++) {
        double complex wanted = function_of_double(z[i], which[i]);
        if (!(cabs(wide[i] - wanted) <= 16 * DBL_EPSILON * cabs(wanted) &&
              cabs(narrow[i] - wanted) <= 16 * FLT_EPSILON * cabs(wanted)))
            FAIL("function %d is wrong at %g%+gi", which[i], creal(z[i]), cimag(z[i]));
    }
    VERIFY();
}

PAR_FUNCTION(float complex, times, (float complex a, float complex b), { return a * b; });
PAR_FUNCTION(void, add_scaled, (double complex *z, float complex by, const double complex *table), { *z += by * table[1]; });

TEST(is_a_parameter_and_a_result) {
    size_t n = fit(5001);
    float complex *a = random_floats(n), *turns = NEW(float complex, n), product, wanted = 1;
    double complex *z = random_doubles(n), *table = random_doubles(2);
    for (size_t i = 0; i < n; i++) turns[i] = (float complex)from_parts(0, random_below(2) ? 1 : -1);
    RUN(for_each_p(TWIN(z), n, par_bind(add_scaled, par_each(TWIN(a)), par_table(TWIN(table), 2)), queue));
    OK(reduce_p(TWIN(turns), n, 1, times, &product, queue));
    for (size_t i = 0; i < n; i++) z[i] += a[i] * table[1], wanted *= turns[i];
    CHECK(product == wanted);
    VERIFY();
}

TEST(has_no_order_and_no_bits) {
    float complex *z = random_floats(4), *out = NEW(float complex, 4);
    size_t where;
    REFUSED(PAR_ERROR_TYPE, "complex numbers have none", sort_p(TWIN(z), 4, queue));
    REFUSED(PAR_ERROR_TYPE, "complex numbers have none", min_element_p(TWIN(z), 4, &where, queue));
    REFUSED(PAR_ERROR_TYPE, "complex numbers have none", reduce_p(TWIN(z), 4, 0, par_max, TWIN(out), queue));
    REFUSED(PAR_ERROR_TYPE, "complex numbers have none", sort_p(par_zip(TWIN(z), TWIN(out)), 4, queue));
    REFUSED(PAR_ERROR_TYPE, "par_bit_and", transform_p(TWIN(z), 4, TWIN(z), TWIN(out), par_bit_and, queue));
}
