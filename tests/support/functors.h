/* Types and functions that many tests use. They are compiled once, and the library finds them by their addresses. */
#ifndef TESTS_FUNCTORS_H
#define TESTS_FUNCTORS_H

#include <parallel.h>

// clang-format off
PAR_CODE(
    typedef struct { int low, high, whole; } interval;
    typedef struct { int key, id; double weight; } record;
);
// clang-format on

/* x & 2, so that true is not 1. */
extern int (*const is_marked)(int x);

/* They compare x >> 2, so that the order of ties shows. */
extern bool (*const coarse_less)(int a, int b);
extern bool (*const coarse_equal)(int a, int b);

/* They compare keys alone. */
extern bool (*const record_less)(const record *a, const record *b);
extern bool (*const record_equal)(record a, record b);

/* Associative but not commutative: each operand packs the 16-bit halves of x -> (high | 1) * x + low. */
extern uint32_t (*const compose)(uint32_t first, uint32_t then);

/* The result is whole only if both were, and b starts where a ends. */
extern interval (*const join)(interval a, interval b);

/* Adds 1 to visits[x], and returns x & 2. */
extern int (*const visit)(int x, int *visits);

/* A stencil that gives every neighbour within `across` columns and `down` rows another weight. */
extern int (*const weigh)(const int *at, ptrdiff_t row, int across, int down);

/* Mirrors: {i, i, 1} for each i; records with keys in [0, bound), whose ids count up from `first_id`. */
interval *unit_intervals(size_t n);
record *random_records(size_t n, size_t bound, int first_id);

/* A stable sort by key, for records whose ids rise. */
void sort_records(record *x, size_t n);

#endif
