/* Under PAR_FAST_MATH, loops may call vector forms of <math.h>, wherever that is included. Other code keeps errno. */
#define PAR_FAST_MATH
#define cosh (7 + 7) /* the header declares that name, and must leave the macro alone */
#include <parallel.h>
_Static_assert(cosh == 14, "the macro is still there");
#undef cosh

#include "support/harness.h"

#include <dlfcn.h>
#include <errno.h>

PAR_FUNCTION(float, decay, (float x), { return expf(-x); });
PAR_FUNCTION(double, raised, (double x, double y), { return pow(x, y); });
PAR_FUNCTION(float, root, (float x), { return sqrtf(x); });

BACKEND_TEST(results_are_within_four_ulps) {
    enum { COUNT = 1003 };
    static float x[COUNT], decays[COUNT], roots[COUNT];
    static double powers[COUNT];
    for (int i = 0; i < COUNT; i++) x[i] = (float)(i + 1) / 64;
    OK(transform_p(x, COUNT, decays, decay, queue));
    OK(transform_p(x, COUNT, x, powers, raised, queue));
    OK(transform_p(x, COUNT, roots, root, queue));
    for (int i = 0; i < COUNT; i++) {
        CHECK(fabsl(decays[i] / expl(-x[i]) - 1) <= 4 * FLT_EPSILON);
        CHECK(fabsl(powers[i] / powl(x[i], x[i]) - 1) <= 4 * DBL_EPSILON);
        CHECK(roots[i] == (float)sqrtl(x[i]));
    }
}

PAR_FUNCTION(bool, decays_below, (float x, float bound), { return expf(-x) < bound; });
PAR_FUNCTION(bool, by_sine, (float a, float b), { return sinf(a) < sinf(b); });

/* A count that differed from the selection's would overflow the array that was made for it. */
BACKEND_TEST(whatever_decides_gets_one_answer) {
    enum { COUNT = 1003 };
    static float x[COUNT], out[COUNT];
    for (int k = 0; k < 200; k++) {
        size_t counts[2];
        float value = (float)k / 37, bound;
        OK(fill_p(x, COUNT, value, queue));
        OK(transform_p(x, 1, &bound, decay, queue));
        OK(count_if_p(x, COUNT, par_bind(decays_below, bound), &counts[0], queue));
        OK(copy_if_p(par_map(decay, x), COUNT, out, par_bind(par_less, bound), &counts[1], queue));
        CHECK(counts[0] == 0 && counts[1] == 0);
    }
    bool sorted;
    for (int i = 0; i < COUNT; i++) x[i] = 1.4F + (float)random_below(COUNT) * FLT_EPSILON;
    OK(sort_p(x, COUNT, by_sine, queue));
    OK(is_sorted_p(x, COUNT, by_sine, &sorted, queue));
    CHECK(sorted);
}

CPU_TEST(other_code_still_sees_errno) {
    volatile float huge = 1000;
    errno = 0;
    CHECK(isinf(expf(huge)));
    EQUAL(errno, ERANGE);
}

/* The linker takes glibc's vector library only if some loop calls it. */
CPU_TEST(gcc_calls_the_vector_library) {
#if defined __x86_64__ && !defined __clang__ && !defined __SANITIZE_ADDRESS__
    CHECK(dlsym(RTLD_DEFAULT, "_ZGVbN4v_expf"));
#else
    skip_test();
#endif
}
