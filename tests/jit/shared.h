/* What the tests of run-time compilation share: a folder to work in, and other processes. */
#ifndef TESTS_JIT_SHARED_H
#define TESTS_JIT_SHARED_H

#include "support/harness.h"

#include <sys/types.h>

/* Skips the test if there is no NVRTC. */
void need_nvrtc(void);

/* Makes an empty folder the current one, until the next test does or the program ends. */
void enter_new_folder(void);

/* The path of a file in this program's folder. It lasts until the next call. */
const char *beside_this_program(const char *name);

void write_file(const char *path, const void *bytes, size_t size);

/* The first 64 KiB of a file and a NUL; they last until the next call. `size` may be NULL. */
char *read_file(const char *path, size_t *size);

/* Starts a program. Words such as NAME=value before its name change its environment, and NAME= unsets. All that it
 * prints is added to the file that output() reads. */
pid_t start_program(const char *const *words);
/* Its exit status, or 128 plus the signal that ended it. */
int wait_for(pid_t child);
void clear_output(void);
const char *output(void);

#define start(...) start_program((const char *const[]){__VA_ARGS__, NULL})
#define run(...) (clear_output(), wait_for(start(__VA_ARGS__)))

#define CHECK_OUTPUT(words) (strstr(output(), words) ? (void)0 : FAIL("\"%s\" is not in: %s", words, output()))

#endif
