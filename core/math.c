/* <math.h> and par_random_* functions as functors: each stands for a PAR_FUNCTION that calls it. */
#include "core/registry.h"

#include <dlfcn.h>
#include <math.h>
#include <stdatomic.h>

// clang-format off
#define UNARY(X)                                                                                                       \
    X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cos) X(cosh) X(erf) X(erfc) X(exp) X(exp10)   \
    X(exp2) X(expm1) X(fabs) X(floor) X(j0) X(j1) X(lgamma) X(log) X(log10) X(log1p) X(log2) X(logb) X(nearbyint)      \
    X(rint) X(round) X(sin) X(sinh) X(sqrt) X(tan) X(tanh) X(tgamma) X(trunc) X(y0) X(y1)
#define BINARY(X) X(atan2) X(copysign) X(fdim) X(fmax) X(fmin) X(fmod) X(hypot) X(nextafter) X(pow) X(remainder)
#define TO_INTEGER(X) X(int, ilogb) X(long, lrint) X(long, lround) X(long long, llrint) X(long long, llround)
#define RANDOM(X)                                                                                                      \
    X(uint64_t, par_random_bits) X(double, par_random_uniform) X(float, par_random_uniformf)                           \
    X(double, par_random_normal)

#define WRAP_ONE(R, T, name) PAR_FUNCTION(R, call_##name, (T x), { return name(x); });
#define WRAP_TWO(R, T, name) PAR_FUNCTION(R, call_##name, (T x, T y), { return name(x, y); });
#define WRAP_UNARY(name) WRAP_ONE(double, double, name) WRAP_ONE(float, float, name##f)
#define WRAP_BINARY(name) WRAP_TWO(double, double, name) WRAP_TWO(float, float, name##f)
#define WRAP_TO_INTEGER(R, name) WRAP_ONE(R, double, name) WRAP_ONE(R, float, name##f)
#define WRAP_RANDOM(R, name) WRAP_TWO(R, uint64_t, name)

UNARY(WRAP_UNARY) BINARY(WRAP_BINARY) TO_INTEGER(WRAP_TO_INTEGER) RANDOM(WRAP_RANDOM)

#define ROW(R, name) {#name, (void (*)(void))(name), (void (*)(void))call_##name},
#define TYPED_ROWS(R, name) ROW(R, name) ROW(R, name##f)
#define ROWS(name) TYPED_ROWS(, name)

static const struct {
    const char *name;
    void (*function)(void), (*wrapper)(void);
} wrappers[] = {UNARY(ROWS) BINARY(ROWS) TO_INTEGER(TYPED_ROWS) RANDOM(ROW)};
// clang-format on

enum { WRAPPERS = sizeof wrappers / sizeof *wrappers };

/* glibc keeps several versions of some functions, each at an address of its own. A program has the one that was the
 * latest when it was linked, which may be older or newer than the library's. */
static bool is_a_version_of(const char *name, void (*address)(void)) {
    bool found = dlsym(RTLD_DEFAULT, name) == (void *)address;
#ifdef __GLIBC__
    static const char *const versions[] = {"GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.23", "GLIBC_2.27", "GLIBC_2.29",
                                           "GLIBC_2.35",  "GLIBC_2.38", "GLIBC_2.39", "GLIBC_2.43"};
    for (size_t v = 0; v < sizeof versions / sizeof *versions && !found; v++)
        found = dlvsym(RTLD_DEFAULT, name, versions[v]) == (void *)address;
#endif
    dlerror(); /* the program must not take these misses for its own */
    return found;
}

void (*par_math_wrapper(void (*address)(void)))(void) {
    static void (*_Atomic other_version[WRAPPERS])(void);
    if (!address) return NULL;
    for (size_t i = 0; i < WRAPPERS; i++)
        if (wrappers[i].function == address || other_version[i] == address) return wrappers[i].wrapper;
    for (size_t i = 0; i < WRAPPERS; i++)
        if (is_a_version_of(wrappers[i].name, address)) {
            other_version[i] = address;
            return wrappers[i].wrapper;
        }
    return NULL;
}
