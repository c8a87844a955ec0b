/* What the C and C++ files of one program share. */
#ifndef TESTS_CXX_MIXED_H
#define TESTS_CXX_MIXED_H

#include <parallel.h>

PAR_CODE(typedef struct { float position, velocity; } particle;);

PAR_FUNCTION(void, advance, (particle *p, float dt), { p->position += p->velocity * dt; });

#ifdef __cplusplus
extern "C" {
#endif

void add_cxx_test(const char *name, void (*body)(void));
void add_compile_test(const char *name, void (*body)(void));
void need_nvrtc(void);

/* Each language has a function called `root`, with the same text and another meaning. */
par_functor root_from_c(void);
par_functor root_from_cxx(void);
extern double (*const root_in_c)(float);

par_status advance_in_c(particle *particles, size_t n, par_queue *where);

#ifdef __cplusplus
}
#endif

#endif
