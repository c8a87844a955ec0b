/* Shares out a sort's segments. Short ones go to single threads, in batches; the whole team takes each long one. */
#include "backend_omp/sort/sort.h"
#include "backend_omp/tuning.h"

typedef struct {
    const par_sorter *sorter;
    const par_sort_job *job;
    size_t segments, batches;
    size_t longest; /* that a single thread takes */
    par_items spare;
    bool spare_by_member; /* it has room for one line each, and not for all the items */
} batching;

/* The first segment s whose start + s * toll is at least `mark`. */
static size_t segment_at(const batching *b, size_t mark, size_t toll) {
    size_t low = 0, high = b->segments;
    while (low < high) {
        size_t s = low + (high - low) / 2;
        if (par_segment_start(b->job, s) + s * toll < mark)
            low = s + 1;
        else
            high = s;
    }
    return low;
}

/* A segment counts as one item more than it has, so that empty ones are shared out too. */
static void sort_batch(void *context, int64_t index, int member) {
    const batching *b = context;
    size_t work = (size_t)b->job->count + b->segments;
    size_t first = segment_at(b, par_part_start(work, b->batches, (size_t)index), 1);
    size_t last = segment_at(b, par_part_start(work, b->batches, (size_t)index + 1), 1);
    size_t own = b->spare_by_member ? (size_t)member * (size_t)b->job->line : par_segment_start(b->job, first);
    par_sort_segments(b->sorter, b->job, first, last, b->longest, par_items_at(b->sorter->sizes, b->spare, own));
}

/* Finds the next long segment from item `*mark` on, without reading the offsets of all the short ones. */
static bool next_long_segment(const batching *b, size_t *mark, par_range *found) {
    for (; *mark < (size_t)b->job->count; *mark += b->longest) {
        size_t next = segment_at(b, *mark + 1, 0);
        size_t start = par_segment_start(b->job, next - 1), end = par_segment_start(b->job, next);
        *found = (par_range){(int64_t)start, (int64_t)(end - start)};
        if ((size_t)found->count <= b->longest) continue;
        *mark = end;
        return true;
    }
    return false;
}

/* The fewest items that a team sorts sooner than one thread. */
static int64_t team_minimum(const par_sort_job *job) {
    if (job->order->kind == PAR_CALL) return PAR_OMP_MERGE_SORT_MIN;
    if (job->values) return PAR_OMP_RADIX_MIN / 2;
    return job->key_type.size == 1 ? PAR_OMP_BYTE_MIN : PAR_OMP_RADIX_MIN;
}

static bool has_many_lines(const par_sort_job *job, int threads) {
    return job->line && job->count / job->line > threads;
}

typedef struct {
    par_step step;
    const par_sort_job *job;
    par_sort_team team;
    par_items spare;
    par_sorter sorter;
} sort_step;

static par_status run_sort(par_call *call, par_step *step) {
    sort_step *s = (sort_step *)step;
    const par_sort_job *job = s->job;
    const par_sorter *sorter = &s->sorter;
    int threads = s->team.threads;
    batching b = {
        .sorter = sorter,
        .job = job,
        .segments = par_segment_count(job),
        .batches = (size_t)threads * PAR_OMP_SORT_BATCHES,
        .longest = (size_t)par_max64(job->count / PAR_OMP_HEAVY_DIVISOR / threads, team_minimum(job) - 1),
        .spare = s->spare,
        .spare_by_member = has_many_lines(job, threads),
    };
    s->team.call = call;
    if (b.segments > 1) par_omp_for(call, threads, (int64_t)b.batches, sort_batch, &b);
    par_range segment;
    for (size_t mark = 0; next_long_segment(&b, &mark, &segment);) {
        par_items home = par_items_at(sorter->sizes, sorter->items, (size_t)segment.first);
        (sorter->kernels ? par_omp_radix_sort : par_omp_sample_sort)(&s->team, home, b.spare, (size_t)segment.count);
    }
    return PAR_OK;
}

par_status par_omp_sort(par_call *call, const par_sort_job *job, par_step **step) {
    int threads = job->count < team_minimum(job) ? 1 : par_omp_threads(call);
    if (threads == 1) return par_serial_sort(call, job, step);

    sort_step *s = par_call_memory(call, sizeof *s, alignof(sort_step));
    if (!s) return PAR_ERROR_MEMORY;
    s->step.run = run_sort;
    s->job = job;
    s->team = (par_sort_team){call, &s->sorter, threads, NULL};
    par_sorter_init(&s->sorter, job);
    *step = &s->step;
    size_t count = (size_t)job->count;
    size_t bytes = (s->sorter.kernels ? par_omp_radix_bytes : par_omp_sample_bytes)(&s->team, count);
    s->team.memory = par_scratch(call, PAR_HOST, bytes);
    size_t spare = has_many_lines(job, threads) ? (size_t)threads * (size_t)job->line : count;
    return s->team.memory ? par_sort_scratch(call, &s->sorter, spare, &s->spare) : PAR_ERROR_MEMORY;
}
