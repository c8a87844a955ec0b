/* The ranks that a test runs on. They all draw the same random numbers, and `queue` is theirs together. */
#ifndef TESTS_GROUP_H
#define TESTS_GROUP_H

#include "support/harness.h"

#include <parallel_mpi.h>

enum { MOST_RANKS = 64 };

extern MPI_Comm group;
extern int rank, ranks;

typedef struct {
    size_t starts[MOST_RANKS + 1];
    size_t first, count; /* of this rank's part */
} division;

/* Parts that are often empty, tiny or lopsided. */
division divide(size_t n);

void add_ranks_test(const char *name, void (*body)(void));

#define RANKS_TEST(name)                                                                       \
    static void name(void);                                                                    \
    __attribute__((constructor)) static void add_##name(void) { add_ranks_test(#name, name); } \
    static void name(void)

#endif
