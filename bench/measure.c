#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { FEWEST_SAMPLES = 3, MOST_SAMPLES = 1001 };

/* Shorter runs are timed in batches, so that reading the clock does not count. */
static const double shortest_sample = 5e-6;

double bench_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double sample(const bench_task *task, bool reset, int batch) {
    if (reset) task->reset(task->context);
    double start = bench_seconds();
    for (int i = 0; i < batch; i++)
        if (!task->run(task->context)) return -1;
    return (bench_seconds() - start) / batch;
}

static int compare(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double bench_median(const bench_task *task, double budget) {
    /* The warm-up also outlasts the spinning of threads that an earlier task left behind. */
    task->reset(task->context);
    double seconds = sample(task, false, 1);
    if (seconds >= 0 && seconds < budget)
        for (double end = bench_seconds() + budget / 3; seconds >= 0 && bench_seconds() < end;)
            seconds = sample(task, task->consumes, 1);
    if (seconds < 0) return -1;

    int batch = task->consumes ? 1 : 1 + (int)(shortest_sample / (seconds + 1e-8));
    double samples[MOST_SAMPLES], end = bench_seconds() + budget;
    size_t count = 0, fewest = task->hasty && seconds > budget ? 1 : FEWEST_SAMPLES;
    for (bool last = false; !last; count++) {
        last = count + 1 == MOST_SAMPLES || (count + 1 >= fewest && (fewest == 1 || bench_seconds() >= end));
        samples[count] = sample(task, task->consumes || last, last ? 1 : batch);
        if (samples[count] < 0) return -1;
    }
    qsort(samples, count, sizeof *samples, compare);
    return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

bench_text bench_time_text(double seconds) {
    static const char *const units[] = {"s", "ms", "us", "ns"};
    int unit = 0;
    for (; seconds < 1 && unit < 3; unit++) seconds *= 1000;
    bench_text result;
    snprintf(result.text, sizeof result.text, "%.*f %s", (seconds < 10) + (seconds < 100), seconds, units[unit]);
    return result;
}

bench_text bench_count_text(size_t count) {
    bench_text result;
    bool power = count > 1 && !(count & (count - 1));
    snprintf(result.text, sizeof result.text, power ? "2^%zu" : "%zu", power ? (size_t)__builtin_ctzll(count) : count);
    return result;
}
