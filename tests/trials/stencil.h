#ifndef TESTS_STENCIL_H
#define TESTS_STENCIL_H

#include "trials/trial.h"

/* Runs `weigh` over a sequence of ints, and puts what a plain loop gives into out's mirror. Not for PAR_EDGE_NONE. */
void run_stencil(sequence in, size_t width, size_t height, sequence out, int radius, par_edge edge);

/* The place in [0, size) that stands for i, or -1 where a zero does. */
ptrdiff_t inside(ptrdiff_t i, ptrdiff_t size, par_edge edge);

/* How far a function looks along each axis. */
typedef struct {
    int x, y, z;
} radii;

/* A copy of a sequence of ints, with a margin of what lies past its edges. */
typedef struct {
    const int *origin;
    grid grid;
    ptrdiff_t row, plane;
} padded_grid;

padded_grid padded_copy(sequence in, radii r, par_edge edge);

/* What a par_around would give for element i. */
const int *around(padded_grid p, size_t i);

/* Gives every neighbour within the radii another weight. */
extern int (*const weigh_box)(const int *at, ptrdiff_t row, ptrdiff_t plane, int rx, int ry, int rz);

/* Like run_stencil, by transform_p of a par_around. Radii that are all the same take its short form. */
void run_around(sequence in, sequence out, radii r, par_edge edge);

#endif
