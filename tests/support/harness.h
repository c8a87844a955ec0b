/* Runs each test on every target: a backend, a thread count and a kind of memory.
 *
 * A test works on mirrors, which are ordinary host arrays. Each has a twin in the target's memory, at an odd offset and
 * between guard bytes. The library gets the twins, a plain loop gets the mirrors, and then they must agree:
 *
 *     TEST(negates) {
 *         FOR_SIZES(n) {
 *             int *x = random_ints(n, 100), *y = NEW(int, n);
 *             RUN(transform_p(TWIN(x), n, TWIN(y), par_negate, queue));
 *             for (size_t i = 0; i < n; i++) y[i] = -x[i];
 *             VERIFY();
 *         }
 *     }
 *
 * PAR_TEST_TARGETS   a list such as "serial,cuda/device" of backends, kinds of memory or whole targets; "gpu" stands
 *                    for those that need a GPU, and "cpu" for the rest
 * PAR_TEST_FILTER    a part of the names of the tests to run, which may have wildcards
 * PAR_TEST_SEED      another seed than 1
 * PAR_TEST_LARGEST   a cap on the sizes, for slow tools
 * PAR_TEST_STEP      takes only every so many sizes of a sweep, likewise
 * PAR_TEST_TURNS     if set, has the threads of guest/crowd.h run one after another, likewise
 * PAR_TEST_RECORDED  1 has RUN replay a recording of its call, wherever one can be made
 *
 * A program exits with 77 if all its tests were skipped. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include "support/arrays.h"
#include "support/check.h"
#include "support/functors.h"
#include "support/numbers.h"
#include "support/target.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* MAIN_TARGETS are those of EVERY_BACKEND, and CUDA on host memory. */
typedef enum { EVERY_TARGET, MAIN_TARGETS, EVERY_BACKEND, CUDA_TARGETS, ONE_CPU_TARGET, ONE_GPU_TARGET } test_reach;

void add_test(const char *name, void (*body)(void), test_reach reach);

#define TEST_WITH_REACH(name, reach)                                                            \
    static void name(void);                                                                     \
    __attribute__((constructor)) static void add_##name(void) { add_test(#name, name, reach); } \
    static void name(void)

#define TEST(name) TEST_WITH_REACH(name, EVERY_TARGET)
/* Once for each backend, on the memory that it is fastest on. */
#define BACKEND_TEST(name) TEST_WITH_REACH(name, EVERY_BACKEND)
/* On CUDA, with each kind of memory. */
#define CUDA_TEST(name) TEST_WITH_REACH(name, CUDA_TARGETS)
/* Once, with serial/host as the target. */
#define CPU_TEST(name) TEST_WITH_REACH(name, ONE_CPU_TARGET)
/* Once, with cuda/device as the target. */
#define GPU_TEST(name) TEST_WITH_REACH(name, ONE_GPU_TARGET)

/* On CUDA, where PAR_DEVICE_MEMORY is set. */
#define CAPPED_TEST(name)                      \
    static void name##_capped(void);           \
    CUDA_TEST(name) {                          \
        if (!scratch_is_capped()) skip_test(); \
        name##_capped();                       \
    }                                          \
    static void name##_capped(void)

/* Counts the running test as skipped. */
_Noreturn void skip_test(void);

/* A size that has several tiles on the GPU, and that spreads over threads. */
#define MANY fit(300001)

/* Each round of these loops is a new case, which frees the arrays of the one before. */
#define FOR_SIZES(n) FOR_SIZES_UP_TO(n, SIZE_MAX)
#define FOR_SIZES_UP_TO(n, most) for (size_t n = 0; (n = next_size(n, most)) != 0;)
#define FOR_CASES(k, count) for (int k = 0; next_case(), k < (int)(count); k++)
#define FOR_NUMBERS(t) for (number_type t = BOOL; next_case(), t < NUMBER_TYPES; t++)

size_t next_size(size_t previous, size_t most);
void next_case(void);

#endif
