/* How every benchmark here takes a time, and prints one. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    void (*reset)(void *context); /* restores the inputs and spoils the outputs; it is not timed */
    bool (*run)(void *context);   /* has finished when it returns; false is a failure */
    void *context;
    bool consumes; /* a run changes what the next would cost, as a sort does, so each needs a reset */
    bool hasty;    /* one sample is enough, if it uses up the budget */
} bench_task;

/* The median seconds of a run, or a negative number if one failed. After a warm-up it takes at least three samples,
 * and goes on for `budget` seconds. The last run follows a reset, so the caller can verify what it left. */
double bench_median(const bench_task *task, double budget);

double bench_seconds(void);

typedef struct {
    char text[24];
} bench_text;

/* Such as "12.3 us". */
bench_text bench_time_text(double seconds);

/* Such as "2^20" or "1000". */
bench_text bench_count_text(size_t count);

#ifdef __cplusplus
}
#endif

#endif
