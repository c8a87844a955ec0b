#ifndef TESTS_STENCIL_H
#define TESTS_STENCIL_H

#include "trials/trial.h"

/* Runs `weigh` over a sequence of ints, and puts what a plain loop gives into out's mirror. Not for PAR_EDGE_NONE. */
void run_stencil(sequence in, size_t width, size_t height, sequence out, int radius, par_edge edge);

#endif
