/* Built twice, with another STEP. The two differ in text, but not in any name, and the loader tends to put them in one
 * place. */
#include <parallel.h>

PAR_CODE(struct advance { int operator()(int x) const { return x + STEP;
}
}
;);

inline auto plus(int more) {
    return PAR_LAMBDA((more), (int x), { return x + more * STEP; });
}

/* 11 times STEP, or -1. */
extern "C" int plugin_result(par_backend backend) {
    int result = 0;
    return transform_p(par_map(advance{}, 0), 1, &result, plus(10), backend) == PAR_OK ? result : -1;
}
