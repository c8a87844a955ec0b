/* Arithmetic that vectorisers like to rewrite gives the bits of separate multiplications and additions. */
#include "support/harness.h"
#include "support/random.h"

/* The functions multiply plainly. The oracle rounds each product through memory, which no compiler can undo. */
#define PLAIN(a, b) ((a) * (b))
#define ROUNDED(a, b)                                   \
    __extension__({                                     \
        volatile __typeof__((a) * (b)) one = (a) * (b); \
        one;                                            \
    })

// clang-format off
PAR_CODE(
    typedef struct { float re, im; } pair;
    typedef struct { double re, im; } wide_pair;
    typedef struct { float a, b, c, d; } quad;
);

#define PRODUCT(M, T, x, y) ((T){M(x.re, y.re) - M(x.im, y.im), M(x.re, y.im) + M(x.im, y.re)})
#define CONJUGATE_PRODUCT(M, T, x, y) ((T){M(x.re, y.re) + M(x.im, y.im), M(x.im, y.re) - M(x.re, y.im)})
#define DOT_AND_CROSS(M, T, x, y) \
    ((T){M(x.a, y.a) + M(x.b, y.b) + M(x.c, y.c), M(x.b, y.c) - M(x.c, y.b), M(x.c, y.a) - M(x.a, y.c), M(x.a, y.b) - M(x.b, y.a)})
#define INTERLEAVED(M, T, x, y) ((T){M(x.a, y.a) - y.b, M(x.b, y.b) + y.a, M(x.c, y.c) - y.d, M(x.d, y.d) + y.c})
#define BUTTERFLY(M, T, x, y) \
    ((T){x.a + (M(x.c, y.a) - M(x.d, y.b)), x.b + (M(x.c, y.b) + M(x.d, y.a)), \
         x.a - (M(x.c, y.a) - M(x.d, y.b)), x.b - (M(x.c, y.b) + M(x.d, y.a))})

/* A formula as a result, as a write through a pointer, and with its second operand in a table. */
#define FORMULA(name, formula, T, number)                                                                              \
    PAR_FUNCTION(T, name##_of, (T x, T y), { return formula(PLAIN, T, x, y); });                                       \
    PAR_FUNCTION(void, name##_into, (T *p, const T *table), { T x = *p; *p = formula(PLAIN, T, x, table[0]); });       \
    BACKEND_TEST(name) {                                                                                               \
        T *x = RANDOM(T, number), *y = RANDOM(T, number), *out = NEW(T, COUNT);                                        \
        RUN(transform_p(TWIN(x), COUNT, TWIN(y), TWIN(out), name##_of, queue));                                        \
        for (size_t i = 0; i < COUNT; i++) out[i] = formula(ROUNDED, T, x[i], y[i]);                                   \
        VERIFY();                                                                                                      \
        RUN(for_each_p(TWIN(x), COUNT, par_bind(name##_into, par_table(TWIN(y), 1)), queue));                          \
        for (size_t i = 0; i < COUNT; i++) x[i] = formula(ROUNDED, T, x[i], y[0]);                                     \
        VERIFY();                                                                                                      \
        RUN(for_each_p(TWIN(x), COUNT, par_bind(name##_into, par_each(TWIN(y))), queue));                              \
        for (size_t i = 0; i < COUNT; i++) x[i] = formula(ROUNDED, T, x[i], y[i]);                                     \
        VERIFY();                                                                                                      \
    }
// clang-format on

enum { COUNT = 1001 };

#define RANDOM(T, number)                                                  \
    __extension__({                                                        \
        number *parts = NEW(number, COUNT * sizeof(T) / sizeof(number));   \
        for (size_t k = 0; k < COUNT * sizeof(T) / sizeof(number); k++)    \
            parts[k] = (number)((double)(int64_t)random_bits() * 0x1p-63); \
        (T *)parts;                                                        \
    })

FORMULA(complex_product, PRODUCT, pair, float)
FORMULA(wide_conjugate_product, CONJUGATE_PRODUCT, wide_pair, double)
FORMULA(dot_and_cross, DOT_AND_CROSS, quad, float)
FORMULA(interleaved, INTERLEAVED, quad, float)
FORMULA(butterfly, BUTTERFLY, quad, float)

/* Here the signature shows no sign of pairs: they are a local array, in the body or in a helper. */
#define TURNS(M, x)                                                         \
    pair z[32], w = {x, 0.7F}, sum = {0, 0};                                \
    for (int k = 0; k < 32; k++) z[k] = (pair){x + (float)k, x - (float)k}; \
    for (int round = 0; round < 3; round++)                                 \
        for (int k = 0; k < 32; k++) z[k] = PRODUCT(M, pair, z[k], w);      \
    for (int k = 0; k < 32; k++) sum.re += z[k].re, sum.im += z[k].im;      \
    return sum.re + sum.im

PAR_CODE(__attribute__((noinline)) static float turns_apart(float x) { TURNS(PLAIN, x); });
PAR_FUNCTION(float, turns, (float x), { TURNS(PLAIN, x); });
PAR_FUNCTION(float, turns_by_helper, (float x), { return turns_apart(x); });
static float rounded_turns(float x) { TURNS(ROUNDED, x); }

BACKEND_TEST(inner_loops) {
    float *x = RANDOM(float, float), *out = NEW(float, COUNT), *out2 = NEW(float, COUNT);
    RUN(transform_p(TWIN(x), COUNT, TWIN(out), turns, queue) |
        transform_p(TWIN(x), COUNT, TWIN(out2), turns_by_helper, queue));
    for (size_t i = 0; i < COUNT; i++) out[i] = out2[i] = rounded_turns(x[i]);
    VERIFY();
}

PAR_FUNCTION(pair, builtin_product, (pair x, pair y), {
    float _Complex a, b;
    __builtin_memcpy(&a, &x, sizeof a), __builtin_memcpy(&b, &y, sizeof b);
    a *= b;
    __builtin_memcpy(&x, &a, sizeof a);
    return x;
});

CPU_TEST(the_compilers_own_complex_product) {
    pair *x = RANDOM(pair, float), *y = RANDOM(pair, float), *out = NEW(pair, COUNT);
    RUN(transform_p(TWIN(x), COUNT, TWIN(y), TWIN(out), builtin_product, queue));
    for (size_t i = 0; i < COUNT; i++) out[i] = PRODUCT(ROUNDED, pair, x[i], y[i]);
    VERIFY();
}

/* A scan regroups its operands, but each result of two elements is one product. */
BACKEND_TEST(operators) {
    pair *x = RANDOM(pair, float), *out = NEW(pair, 2);
    for (size_t i = 0; i < 40; i += 2) {
        RUN(inclusive_scan_p(TWIN(x + i), 2, TWIN(out), complex_product_of, queue));
        out[0] = x[i], out[1] = PRODUCT(ROUNDED, pair, x[i], x[i + 1]);
        VERIFY();
    }
}
