/* Functions are found whatever the linker does to them, and the header's own functions give known answers. */
#include "support/harness.h"

/* These have the same machine code, and this program is linked with identical code folded, where a linker can. */
PAR_FUNCTION(int32_t, twice_signed, (int32_t x), { return x + x; });
PAR_FUNCTION(uint32_t, twice_unsigned, (uint32_t x), { return x + x; });

BACKEND_TEST(identical_code_keeps_its_types) {
    double *out = NEW(double, 1);
    RUN(transform_p(-3, 1, TWIN(out), twice_signed, queue));
    EXPECT(out, -6);
    RUN(transform_p(0x40000000U, 1, TWIN(out), twice_unsigned, queue));
    EXPECT(out, 0x1p31);
}

#if defined __GLIBC__ && defined __x86_64__
float old_hypotf(float x, float y);
double old_exp(double x);
__asm__(".symver old_hypotf, hypotf@GLIBC_2.2.5\n.symver old_exp, exp@GLIBC_2.2.5");

BACKEND_TEST(math_functions_of_an_older_glibc) {
    float *out = NEW(float, 1);
    RUN(transform_p(3.0F, 1, 4.0F, TWIN(out), old_hypotf, queue));
    EXPECT(out, 5);
    RUN(transform_p(0.0, 1, TWIN(out), old_exp, queue));
    EXPECT(out, 1);
}
#endif

PAR_FUNCTION(float, draw, (uint64_t i), { return par_random_uniformf(i, 3); });

BACKEND_TEST(uniform_floats_stay_below_one) {
    enum { ROUNDS_TO_ONE = 4752673, FIRST = ROUNDS_TO_ONE - 100, COUNT = 200 };
    EQUAL((float)par_random_uniform(ROUNDS_TO_ONE, 3), 1);
    EQUAL(par_random_uniformf(ROUNDS_TO_ONE, 3), 1 - 0x1p-24);
    float *out = NEW(float, COUNT), *out2 = NEW(float, COUNT);
    RUN(transform_p(par_map(par_plus, par_index, FIRST), COUNT, TWIN(out), par_bind(par_random_uniformf, 3), queue) |
        transform_p(par_map(par_plus, par_index, FIRST), COUNT, TWIN(out2), draw, queue));
    for (size_t i = 0; i < COUNT; i++) out[i] = out2[i] = ldexpf((float)(par_random_bits(FIRST + i, 3) >> 40), -24);
    VERIFY();
}

PAR_FUNCTION(void, combine_bits, (uint32_t v, uint32_t *words, uint64_t *taken), {
    par_atomic_or(&words[0], 1U << v % 20);
    par_atomic_and(&words[1], ~(1U << v % 20));
    par_atomic_xor(&words[2], v);
    par_atomic_add(&taken[1], par_atomic_exchange(&taken[0], (uint64_t)7));
});

BACKEND_TEST(bitwise_atomics_and_exchange) {
    uint32_t *words = ARRAY(uint32_t, 0, UINT32_MAX, 0);
    uint64_t *taken = ARRAY(uint64_t, 1, 0);
    RUN(for_each_p(par_index, 100001, par_bind(combine_bits, par_table(TWIN(words), 3), par_table(TWIN(taken), 2)),
                   queue));
    taken[0] = 7, taken[1] = 1 + 7 * 100000;
    EXPECT(words, 0xFFFFF, 0xFFF00000, 100000);
}

#define PLUS_ONE(x) (par_map(par_plus, (x), 1))
#define PLUS_FOUR(x) PLUS_ONE(par_map(par_bind(par_plus, 1), PLUS_ONE(PLUS_ONE(x))))

BACKEND_TEST(maps_nest_as_deep_as_the_limit) {
    int *out = NEW(int, 2), evaluations = 0;
    RUN(copy_p(PLUS_FOUR(PLUS_FOUR(PLUS_FOUR(PLUS_FOUR(++evaluations)))), 2, TWIN(out), queue));
    EXPECT(out, 17, 17);
    EQUAL(evaluations, 1);
}

CPU_TEST(strides_keep_their_third) {
    int *p = NULL;
    const int64_t most = (INT64_C(1) << 55) - 1, fitting[] = {0, -1, most, -most}, others[] = {most + 1, INT64_MIN};
    for (size_t k = 0; k < LENGTH(fitting); k++) {
        par_view view = par_strides(p, 5, -6, fitting[k]);
        CHECK(par_view_kind_(&view) == PAR_VIEW_STRIDES_ && par_stride_count_(&view) == 3);
        CHECK(par_stride_along_(&view, 0) == 5 && par_stride_along_(&view, 1) == -6);
        EQUAL(par_stride_along_(&view, 2), fitting[k]);
    }
    for (size_t k = 0; k < LENGTH(others); k++) {
        par_view view = par_strides(p, 1, 1, others[k]);
        EQUAL(par_stride_along_(&view, 2), PAR_STRIDE_TOO_LARGE_);
    }
}

CPU_TEST(complex_and_half_have_classes_of_their_own) {
    const double _Complex *p = NULL;
    EQUAL(PAR_ARG_(p).type, PAR_SIZE_AND_ALIGN_(16, 8) | PAR_POINTER_ | PAR_CONST_ | PAR_CLASS_COMPLEX_);
    EQUAL(PAR_ARG_((float _Complex)1).type, PAR_SIZE_AND_ALIGN_(8, 4) | PAR_CLASS_COMPLEX_);
    EQUAL(PAR_ARG_((long double _Complex)1).type & PAR_CLASS_MASK_, PAR_CLASS_OTHER_);
#ifdef __FLT16_MAX__
    EQUAL(PAR_ARG_((_Float16)1).type, PAR_SIZE_AND_ALIGN_(2, 2) | PAR_CLASS_HALF_);
#endif
}
