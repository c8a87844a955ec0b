/* Times one case on one target, and checks what it left. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "options.h"

typedef struct {
    const bench_type *type;
    const bench_case *test;
    bench_data input; /* in host memory */
} bench_trial;

/* Generates the inputs, which last until the next call. Both functions return NULL, or what went wrong. */
const char *prepare_trial(bench_trial *trial, const bench_type *type, const bench_case *test, size_t n);
const char *run_trial(const bench_trial *trial, bench_target target, double budget, double *seconds);

/* Frees the buffers that trials share. */
void end_trials(void);

#endif
