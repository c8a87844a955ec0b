/* What the examples share: their command line, a clock, and files. Anything that fails here ends the program with a
 * message, and so does any failed call into the library, which is why the examples check no status. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <parallel.h>

/* Returns the backend that the first argument names, or USING_AUTO. Up to `most` arguments may follow it, and `usage`
 * describes them. */
par_backend example_start(int argc, char **argv, int most, const char *usage);

/* argv[position] as a count from 1 to `most`, or `otherwise` if the command line is shorter. */
size_t example_count(int argc, char **argv, int position, size_t otherwise, size_t most);

__attribute__((format(printf, 1, 2))) _Noreturn void example_fail(const char *format, ...);

/* Zeroed host memory. */
void *example_alloc(size_t count, size_t size);

/* A whole file, which may be a pipe, with a zero byte after it. The caller frees it. */
unsigned char *example_read(const char *path, size_t *size);

double example_seconds(void);

/* Prints where the last call ran, and the time since `start`. */
void example_report(double start);

#endif
