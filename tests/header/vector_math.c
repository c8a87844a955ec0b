/* Under PAR_FAST_MATH, loops may call vector forms of <math.h>, wherever that is included. Other code keeps errno. */
#define PAR_FAST_MATH
#include <parallel.h>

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
