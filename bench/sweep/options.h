/* par-bench's command line. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "case.h"

typedef enum { HOST, PINNED, DEVICE, MEMORY_KINDS } memory_kind;

extern const char *const memory_names[MEMORY_KINDS];

enum { TYPES = 4, MOST_SIZES = 64, MOST_TARGETS = 4 * MEMORY_KINDS };

extern const bench_type *const bench_types[TYPES];

typedef struct {
    par_backend backend;
    memory_kind memory;
} bench_target;

typedef struct {
    uint64_t cases, types; /* a bit for each */
    size_t sizes[MOST_SIZES], size_count;
    bench_target targets[MOST_TARGETS];
    size_t target_count;
    double budget; /* seconds for each measurement */
    const char *csv;
} bench_options;

/* Ends the program after --help, --list or a mistake. */
bench_options parse_options(int argc, char **argv);

__attribute__((format(printf, 1, 2))) _Noreturn void give_up(const char *format, ...);

#endif
