/* Settings and NVRTC are read once in a process, so tests of them start this program again, as a child that gets one
 * kernel and exits with the status. It logs, prints any error, and keeps its cache in ./cache.
 *
 * PAR_TEST_ROLE `mock` asks the mock NVRTC for a kernel and prints it; `real` asks the real one; `gpu` runs the
 * function FUNCTION      0, 1 or 2, for x * 1.5 + that GPU, DRIVER   what the kernel is for; 90 and 13000 by default
 * NO_NVRTC      a place that has no NVRTC, to look in
 * TWIST         any of: full-disk, killed, no-links, nobody, locale, thread-locale, small-files, fork */
#ifndef TESTS_JIT_CHILD_H
#define TESTS_JIT_CHILD_H

#include "shared.h"

/* role gpu on a CUDA target, else role mock. Without the mock, the test is skipped. */
const char *child_role(void);

#define start_child(...) \
    start(child_role(), "PAR_LOG=1", "PAR_CACHE_DIR=cache", "PAR_CACHE_SIZE=", __VA_ARGS__, "/proc/self/exe")
#define run_child(...) (clear_output(), wait_for(start_child(__VA_ARGS__)))
#define AS_USUAL "TWIST="

/* The child succeeds, and its output has the words. */
#define CHILD_SAYS(words, ...) \
    (run_child(__VA_ARGS__) == 0 ? CHECK_OUTPUT(words) : FAIL("the child failed: %s", output()))

#endif
