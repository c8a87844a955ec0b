/* The C side of a program that is otherwise C++. */
#include "mixed.h"
#include "support/harness.h"

void add_cxx_test(const char *name, void (*body)(void)) { add_test(name, body, EVERY_BACKEND); }
void add_compile_test(const char *name, void (*body)(void)) { add_test(name, body, ONE_CPU_TARGET); }

PAR_FUNCTION(double, root, (float x), { return sqrt(x); }); // NOLINT(performance-type-promotion-in-math-fn)

double (*const root_in_c)(float) = root;

par_functor root_from_c(void) { return par_keep(root); }

par_status advance_in_c(particle *particles, size_t n, par_queue *where) {
    return for_each_p(particles, n, par_bind(advance, 1), where);
}

BACKEND_TEST(c_runs_a_cxx_function) {
    par_functor cxx = root_from_cxx();
    double y;
    OK(transform_p(2.0F, 1, &y, cxx, queue));
    EQUAL(y, sqrtf(2));
    par_release(cxx);
}

void need_nvrtc(void) {
    if (par_compile_check(root) == PAR_ERROR_UNAVAILABLE) skip_test();
}
