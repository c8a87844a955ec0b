/* The library's side of the grid benchmarks. grid_calls.c is an ordinary C file, built once for each element type. */
#ifndef BENCH_GRID_CALLS_H
#define BENCH_GRID_CALLS_H

#include <parallel.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A matrix, and the direction of its lines. */
typedef struct {
    size_t width, height;
    bool along_y;
} grid_lines;

/* Means of a cell's neighbours and itself. They are exact for whole numbers, in any order of addition. */
#define MEAN_OF_7(centre, a, b, c, d, e, f) ((2 * (centre) + (a) + (b) + (c) + (d) + (e) + (f)) / 8)
#define MEAN_OF_5(centre, a, b, c, d) ((4 * (centre) + (a) + (b) + (c) + (d)) / 8)

typedef struct {
    par_status (*sum)(const void *in, grid_lines m, void *out, par_backend backend);
    par_status (*min_element)(const void *in, grid_lines m, uint32_t *indices, par_backend backend);
    par_status (*scan)(const void *in, grid_lines m, bool exclusive, void *out, par_backend backend);
    par_status (*sort)(void *keys, grid_lines m, par_backend backend);
    par_status (*transpose)(const void *in, grid_lines m, void *out, par_backend backend);

    /* Takes each line's own value from its elements. */
    par_status (*subtract_per_line)(const void *in, grid_lines m, const void *values, void *out, par_backend backend);
    /* out = in - 1, on n elements, or on a cube without its faces. */
    par_status (*decrement)(const void *in, size_t n, void *out, par_backend backend);
    par_status (*decrement_box)(const void *in, size_t side, void *out, par_backend backend);

    /* MEAN_OF_7 on a cube: all of it, with clamped edges, and all but its faces. */
    par_status (*heat_by_around)(const void *in, size_t side, void *out, par_backend backend);
    par_status (*heat_by_index)(const void *in, size_t side, void *out, par_backend backend);

    /* On squares that wrap: new_u = MEAN_OF_5 of u, plus v; new_v = MEAN_OF_5 of v, minus u. */
    par_status (*couple)(const void *u, const void *v, size_t side, void *new_u, void *new_v, par_backend backend);
} grid_calls;

extern const grid_calls grid_calls_float, grid_calls_double, grid_calls_uint8_t;

#ifdef __cplusplus
}
#endif

#endif
