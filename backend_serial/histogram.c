/* Neighbours are counted in different copies of the counts, so that equal ones do not wait for each other's stores. */
#include "backend_serial/tasks.h"

enum { COPIES = 8, BYTE_VALUES = 256 };

PAR_INLINE_ size_t bin_at(const void *in, size_t size, size_t i) {
    return size == 1 ? ((const uint8_t *)in)[i] : size == 2 ? ((const uint16_t *)in)[i] : ((const uint32_t *)in)[i];
}

/* A copy has a place for every byte, and one past the bins for the wider values that are dropped. */
PAR_INLINE_ void count_in_copies(size_t size, size_t n, const void *in, size_t bins, uint64_t *counts, size_t stride) {
    size_t i = 0;
    for (; i + COPIES <= n; i += COPIES) {
#pragma GCC unroll 8
        for (size_t k = 0; k < COPIES; k++) {
            size_t bin = bin_at(in, size, i + k);
            counts[k * stride + (size == 1 || bin < bins ? bin : bins)]++;
        }
    }
    for (; i < n; i++)
        if (bin_at(in, size, i) < bins) counts[bin_at(in, size, i)]++;
}

PAR_INLINE_ void count_block(size_t size, const par_histogram_task *t, const par_worker *w, size_t n, const void *in) {
    size_t bins = (size_t)t->job->bins;
    uint64_t *own = (uint64_t *)(w->state + t->counts), *counts = t->job->counts;
    if (t->copies) {
        count_in_copies(size, n, in, bins, own, t->copies == COPIES ? t->stride : 0);
        return;
    }
    bool shared = t->shared;
    for (size_t i = 0; i < n; i++) {
        size_t bin = bin_at(in, size, i);
        if (bin >= bins) continue;
        if (shared)
            __atomic_fetch_add(&counts[bin], 1, __ATOMIC_RELAXED);
        else
            counts[bin]++;
    }
}

static bool histogram(par_task *task, const par_worker *w, par_range piece) {
    const par_histogram_task *t = (par_histogram_task *)task;
    for (par_batch batch = {.first = piece.first}; batch.first < par_end_of(piece);
         batch.first += (int64_t)batch.count) {
        batch.count = par_block_length(&task->plan, batch.first, par_end_of(piece));
        const void *in = par_evaluate(t->bin, w, &batch, NULL);
        switch (t->bin->size) {
        case 1: count_block(1, t, w, batch.count, in); break;
        case 2: count_block(2, t, w, batch.count, in); break;
        default: count_block(4, t, w, batch.count, in);
        }
    }
    return true;
}

void par_histogram_collect(const par_histogram_task *t, const par_worker *w, par_range bins) {
    uint64_t *counts = t->job->counts;
    for (size_t k = 0; k < t->copies; k++) {
        const uint64_t *copy = (uint64_t *)(w->state + t->counts) + k * t->stride;
        for (int64_t bin = bins.first; bin < par_end_of(bins); bin++) counts[bin] += copy[bin];
    }
}

static void begin(par_task *task) {
    par_histogram_task *t = (par_histogram_task *)task;
    t->shared = false;
    if (t->job->restart) memset(t->job->counts, 0, (size_t)t->job->bins * sizeof(uint64_t));
}

/* A team collects its own counts. */
static void end(par_task *task) {
    const par_histogram_task *t = (par_histogram_task *)task;
    if (!t->shared) par_histogram_collect(t, &task->worker, (par_range){0, t->job->bins});
}

/* Copies must be cleared and added up, which pays only if there are many more elements than places. */
static size_t copies_for(int64_t places, int64_t count, bool for_team) {
    if (places <= PAR_HISTOGRAM_CACHED_BINS && count >= places * COPIES * PAR_HISTOGRAM_USES) return COPIES;
    return for_team && count >= places * PAR_HISTOGRAM_USES;
}

par_status par_prepare_histogram_task(par_call *call, const par_histogram_job *job, bool for_team, par_step **step) {
    static const par_task_parts parts = {begin, histogram, end};
    par_histogram_task *t = PAR_NEW_TASK(par_histogram_task, call, &parts, &job->range);
    if (!t) return PAR_ERROR_MEMORY;
    par_cpu_plan *plan = &t->task.plan;
    t->job = job;
    t->bin = par_add_term(plan, job->bin);
    /* An odd number of cache lines keeps the copies of a bin in different cache sets. */
    size_t line = PAR_LINE / sizeof(uint64_t);
    t->stride = par_round_up((size_t)par_max64(job->bins, BYTE_VALUES), 2 * line) + line;
    t->copies = copies_for((int64_t)t->stride, job->range.count, for_team);
    t->counts = par_reserve_state(plan, t->copies * t->stride * sizeof(uint64_t), alignof(uint64_t));
    plan->cost += PAR_COST_SCALAR;
    par_choose_block(plan, job->range.count);
    return par_task_to_step(&t->task, step);
}
