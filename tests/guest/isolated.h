/* A harness for tests that need a process of their own. It stands in for support/harness.c, with the same macros for
 * tests and the same settings. The program itself stays clear of the library, and runs each test in a child.
 *
 * The targets are serial/host, multi_core4/host and cuda/device. A test starts in an empty folder, with `target` set
 * but with no queue. */
#ifndef TESTS_GUEST_ISOLATED_H
#define TESTS_GUEST_ISOLATED_H

#include "jit/shared.h"

/* The program's first argument, or NULL. */
extern const char *program_argument;

/* Makes `queue`, or skips the test. On CUDA this starts the driver. */
void start_target(void);

/* Runs `body` in a child, which may take a minute. The test fails or is skipped if the child does or is. */
#define IN_CHILD(body) run_in_child(__FILE__, __LINE__, body)
void run_in_child(const char *file, int line, void (*body)(void));

/* From now on, stderr goes where output() reads it, until the test fails. */
void capture_stderr(void);

#endif
