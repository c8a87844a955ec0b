/* _Float16 elements under the built-in operators, against the compiler's own conversions. */
#include "support/harness.h"

#ifdef __FLT16_MAX__

__extension__ typedef _Float16 half;

enum { HALVES = 1 << 16, INFINITE = 0x7c00 };

static half from_bits(size_t bits) {
    half h;
    return memcpy(&h, &(uint16_t){(uint16_t)bits}, sizeof h), h;
}

static half *every_half(void) {
    half *x = NEW(half, HALVES);
    for (size_t i = 0; i < HALVES; i++) x[i] = from_bits(i);
    return x;
}

static half *random_halves(size_t n) {
    half *x = NEW(half, n);
    random_bytes(x, n * sizeof *x);
    return x;
}

/* Takes the twin's elements where both they and the mirror's are NaN, whose bits are not promised. */
static void accept_nans(half *x, size_t n) {
    const half *wanted = SAVED(x, n);
    FETCH(x, n);
    for (size_t i = 0; i < n; i++)
        if (!isnan((float)x[i]) || !isnan((float)wanted[i])) x[i] = wanted[i];
}

TEST(every_half_widens_exactly) {
    half *x = every_half();
    float *out = NEW(float, HALVES);
    RUN(copy_p(TWIN(x), HALVES, TWIN(out), queue));
    for (size_t i = 0; i < HALVES; i++) out[i] = (float)x[i];
    VERIFY();
}

/* The middle of two neighbours goes to the even one. A double just off it would land on it, were it first a float. */
TEST(rounds_once_at_every_boundary) {
    size_t n = (size_t)3 * INFINITE;
    float *floats = NEW(float, n);
    double *doubles = NEW(double, n);
    half *from_floats = NEW(half, n), *from_doubles = NEW(half, n);
    for (size_t i = 0; i < n; i++) {
        size_t low = i / 3;
        double above = low + 1 == INFINITE ? 65536 : (double)from_bits(low + 1);
        double middle = ((double)from_bits(low) + above) / 2, towards = (double[]){0, middle, INFINITY}[i % 3];
        floats[i] = nextafterf((float)middle, (float)towards), doubles[i] = -nextafter(middle, towards);
    }
    RUN(copy_p(TWIN(floats), n, TWIN(from_floats), queue));
    OK(copy_p(TWIN(doubles), n, TWIN(from_doubles), queue));
    for (size_t i = 0; i < n; i++) {
        size_t low = i / 3, bits = low + (i % 3 == 1 ? low % 2 : i % 3 / 2);
        from_floats[i] = from_bits(bits), from_doubles[i] = from_bits(bits | 0x8000);
    }
    VERIFY();
}

TEST(converts_to_and_from_integers) {
    int *x = ARRAY(int, -3, 2049, 2051, 65519, 65520, INT_MIN);
    half *h = NEW(half, 6);
    RUN(copy_p(TWIN(x), 6, TWIN(h), queue));
    EXPECT(h, -3, 2048, 2052, 65504, (half)INFINITY, (half)-INFINITY);
    h[0] = (half)-2.75, h[1] = (half)NAN;
    RUN(copy_p(TWIN(h), 6, TWIN(x), queue));
    EXPECT(x, -2, 0, 2052, 65504, INT_MAX, INT_MIN);
}

/* The output is wider, which shows that the result is a half before it is stored. */
#define OPERATOR_TEST(op, symbol)                                                              \
    TEST(op##_rounds_to_a_half) {                                                              \
        size_t n = 20001;                                                                      \
        half *a = random_halves(n), *b = random_halves(n);                                     \
        float *out = NEW(float, n);                                                            \
        RUN(transform_p(TWIN(a), n, TWIN(b), TWIN(out), par_##op, queue));                     \
        for (size_t i = 0; i < n; i++) out[i] = (float)(half)((float)a[i] symbol(float) b[i]); \
        VERIFY();                                                                              \
    }

OPERATOR_TEST(plus, +)
OPERATOR_TEST(minus, -)
OPERATOR_TEST(multiplies, *)
OPERATOR_TEST(divides, /)

TEST(takes_roots_of_magnitudes) {
    half *x = every_half();
    RUN(transform_p(par_map(par_abs, TWIN(x)), HALVES, TWIN(x), par_sqrt, queue));
    for (size_t i = 0; i < HALVES; i++) x[i] = (half)sqrtf(fabsf((float)x[i]));
    accept_nans(x, HALVES);
    VERIFY();
}

TEST(a_float_operand_widens_it_and_an_integer_does_not) {
    half *x = ARRAY(half, 2048);
    float *out = NEW(float, 1);
    RUN(transform_p(TWIN(x), 1, 1.0f, TWIN(out), par_plus, queue));
    EXPECT(out, 2049);
    RUN(transform_p(TWIN(x), 1, 1, TWIN(out), par_plus, queue));
    EXPECT(out, 2048);
}

/* In halves, a sum of ones would stop at 2048, and one of products would overflow on the way. */
TEST(sums_accumulate_in_float) {
    size_t n = 50001;
    half *ones = NEW(half, n), *running = NEW(half, n), *sum = NEW(half, 1), *dot = NEW(half, 1);
    half *a = ARRAY(half, 1000, 3, -1000), *b = ARRAY(half, 1000, 5, 1000);
    for (size_t i = 0; i < n; i++) ones[i] = 1;
    RUN(reduce_p(TWIN(ones), n, 0, par_plus, TWIN(sum), queue));
    OK(inclusive_scan_p(TWIN(ones), n, TWIN(running), par_plus, queue));
    OK(inner_product_p(TWIN(a), 3, TWIN(b), 0, TWIN(dot), queue));
    for (size_t i = 0; i < n; i++) *sum = running[i] = (half)(float)(i + 1);
    EXPECT(dot, 15);
}

TEST(compares_by_value) {
    half *x = ARRAY(half, (half)NAN, 0, -2, (half)-0.0, 7, -1), *most = NEW(half, 1);
    size_t zeros, least;
    RUN(count_p(TWIN(x), 6, 0, &zeros, queue));
    OK(min_element_p(TWIN(x), 6, &least, queue));
    OK(reduce_p(TWIN(x), 6, -9, par_max, TWIN(most), queue));
    EQUAL(zeros, 2);
    EQUAL(least, 2);
    EXPECT(most, 7);
}

TEST(folds_by_other_operators_than_a_sum) {
    size_t n = fit(70001);
    half *x = NEW(half, n), *running = NEW(half, n), *least = NEW(half, 1), *product = NEW(half, 1);
    for (size_t i = 0; i < n; i++) x[i] = random_below(2) ? 1 : -1;
    x[n / 3] = -3, x[n - 1] = 5;
    RUN(reduce_p(TWIN(x), n, 9, par_min, TWIN(least), queue));
    OK(reduce_p(TWIN(x), n, 2, par_multiplies, TWIN(product), queue));
    OK(inclusive_scan_p(TWIN(x), n, TWIN(running), par_multiplies, queue));
    float so_far = 1;
    for (size_t i = 0; i < n; i++) so_far *= (float)x[i], running[i] = (half)so_far;
    *least = -3;
    EXPECT(product, (half)(2 * so_far));
}

/* The zeros tie, and so do the NaNs, so these keep their order and their bits. */
BACKEND_TEST(sorts_every_half) {
    half *x = every_half();
    size_t next = 0;
    RUN(stable_sort_p(TWIN(x), HALVES, queue));
    for (size_t bits = INFINITE; bits > 0; bits--) x[next++] = from_bits(bits | 0x8000);
    x[next++] = from_bits(0), x[next++] = from_bits(0x8000);
    for (size_t bits = 1; bits < HALVES; bits++)
        if (bits < 0x8000 || bits > (INFINITE | 0x8000)) x[next++] = from_bits(bits);
    VERIFY();
}

PAR_FUNCTION(_Float16, multiply_add, (_Float16 a, _Float16 b, _Float16 *sum), {
    _Float16 product = a * b;
    *sum += product;
    return product;
});

TEST(is_a_parameter_and_a_result) {
    half *a = every_half(), *b = random_halves(HALVES), *sums = random_halves(HALVES), *products = NEW(half, HALVES);
    RUN(transform_p(TWIN(a), HALVES, TWIN(b), TWIN(products), par_bind(multiply_add, par_each(TWIN(sums))), queue));
    for (size_t i = 0; i < HALVES; i++) products[i] = multiply_add(a[i], b[i], &sums[i]);
    accept_nans(products, HALVES), accept_nans(sums, HALVES);
    VERIFY();
}

TEST(has_no_bits) {
    half *x = random_halves(4), *out = NEW(half, 4);
    REFUSED(PAR_ERROR_TYPE, "par_bit_xor", transform_p(TWIN(x), 4, TWIN(x), TWIN(out), par_bit_xor, queue));
}

#else

CPU_TEST(the_compiler_has_no_halves) { skip_test(); }

#endif
