/* One algorithm on one element type: its inputs, the call, and a plain loop that checks the result. */
#ifndef BENCH_CASE_H
#define BENCH_CASE_H

#include <parallel.h>

/* Every array has room for n elements, and at least for BINS. INDEX holds uint32_t; the rest, the element type. */
typedef enum { FIRST, SECOND, INDEX, OUT, ARRAYS } array_role;

enum { BINS = 256, MEAN_SEGMENT = 64 };

typedef enum {
    UNUSED,
    RANDOM,      /* any integer, or a float in [0, 1) */
    LEVELS,      /* random whole numbers below BINS */
    STEPS,       /* the differences of such, whose sums are exact in any order */
    SIGNS,       /* 1 or -1 at random, so that any of them have an exact sum */
    SORTED,      /* RANDOM, sorted */
    HALVES,      /* RANDOM, with each half sorted */
    RUNS,        /* sorted, with about 16 of each value */
    PERMUTATION, /* for INDEX: 0 to n - 1 in random order */
    SLOTS,       /* for INDEX: random whole numbers below both BINS and n */
    OFFSETS,     /* for INDEX: the bounds of segments of random lengths */
    WRITTEN      /* no input */
} array_content;

typedef struct {
    size_t n, height, segments; /* the height divides n, and makes it as square as it can be */
    void *arrays[ARRAYS];
    size_t count; /* where a call leaves its count or position */
    void *value;  /* and its result of the element type */
} bench_data;

typedef struct {
    const char *name, *family;
    array_content contents[ARRAYS];
    unsigned rewrites; /* a bit for each input that the call changes */
    double bytes;      /* that it must read and write for each element, at the least */
    par_status (*run)(bench_data *data, par_backend backend);
    bool (*is_right)(const bench_data *before, const bench_data *after);
} bench_case;

typedef struct {
    const char *name;
    size_t size;
    par_status (*generate)(void *host_array, const bench_data *shape, array_content content, uint64_t seed);
    const bench_case *cases; /* the first is copy, and the last has no name */
} bench_type;

/* cases.c is compiled once for each. */
extern const bench_type bench_float, bench_double, bench_uint32, bench_uint64;

#endif
