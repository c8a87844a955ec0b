/* PAR_LAMBDAs in a header, which lambdas.cpp and standard.cpp both include. */
#ifndef TESTS_CXX_LAMBDAS_HPP
#define TESTS_CXX_LAMBDAS_HPP

#include <parallel.h>

PAR_CODE(inline int cubed(int x) { return x * x * x; });

inline auto cube_plus(int more) {
    return PAR_LAMBDA((more), (int x), { return cubed(x) + more; });
}

/* T may be declared below this. */
template <class T> auto added_to(T start) {
    return PAR_LAMBDA((start), (const T &x), { return start + x; });
}

#endif
