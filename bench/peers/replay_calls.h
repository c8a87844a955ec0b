/* The library's side of replays.cpp, which is built at plain -O2. */
#ifndef BENCH_REPLAY_CALLS_H
#define BENCH_REPLAY_CALLS_H

#include <parallel.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A matrix in compressed sparse rows, and the vectors and scalars of conjugate gradient. */
typedef struct {
    size_t rows, entries;
    const int *offsets, *column;
    const double *value;
    double *x, *r, *p, *q;
    double *rr, *next, *pq;
} solver;

par_status solver_start(const solver *s, par_queue *queue);
par_status solver_step(const solver *s, par_queue *queue);

/* So many calls, each of which adds 1 to every element. */
par_status count_up(float *x, size_t n, int calls, par_queue *queue);

#ifdef __cplusplus
}
#endif

#endif
