/* A set operation in rounds. Each thread takes an even part into a buffer of its own, and once all know how many keys
 * the others keep, copies that to its place. */
#include "backend_omp/sort/sort.h"
#include "backend_omp/tuning.h"

#include "backend_serial/kernels/kernels.h"

#include <string.h>

typedef struct {
    par_stretch a, b;
    char *buffer;
    size_t kept, place;
} set_part;

typedef struct {
    const par_set_job *job;
    set_part *parts;
    int part_count;
    size_t buffer_keys;
    par_comparer comparer;
} set_round;

/* A cut among equivalent keys may come one short of its aim, which lengthens the next part. */
static size_t buffer_keys(const par_set_job *job, int threads) {
    int64_t even = par_ceil_div(job->count[0] + job->count[1], threads);
    return (size_t)par_min64(even, PAR_OMP_SET_PART_BYTES / job->key_type.size) + 1;
}

static size_t buffer_bytes(const par_set_job *job, int threads) {
    return job->out ? par_round_up(buffer_keys(job, threads) * job->key_type.size, PAR_LINE) : 0;
}

static void combine_part(void *context, int member, int members) {
    const set_round *r = context;
    for (set_part *part = r->parts + member; part < r->parts + r->part_count; part += members)
        part->kept = par_set_runs(&r->comparer, part->a, part->b, r->job->keep, part->buffer, r->buffer_keys);
}

static void deliver_part(void *context, int member, int members) {
    const set_round *r = context;
    const size_t size = r->job->key_type.size;
    for (const set_part *part = r->parts + member; part < r->parts + r->part_count; part += members)
        memcpy((char *)r->job->out + part->place * size, part->buffer, part->kept * size);
}

static par_status run_set(par_call *call, par_step *step) {
    const par_merging_step *s = (par_merging_step *)step;
    const par_set_job *job = s->job;
    const size_t count = (size_t)(job->count[0] + job->count[1]), room = (size_t)job->room;
    const par_stretch runs[2] = {par_set_input(job, 0), par_set_input(job, 1)};
    set_round r = {job, s->parts, s->threads, .buffer_keys = buffer_keys(job, s->threads)};
    par_comparer_init(&r.comparer, job->order, job->key_type, 0, NULL);
    char *buffers = (char *)(r.parts + r.part_count);

    par_merge_point from = {{0, 0}};
    size_t kept = 0;
    for (size_t aim = 0; aim < count;) {
        for (int p = 0; p < r.part_count; p++) {
            aim += (size_t)par_min64((int64_t)r.buffer_keys - 1, (int64_t)(count - aim));
            par_merge_point cut = par_find_set_point(&r.comparer, runs, from, aim);
            r.parts[p] = (set_part){par_stretch_between(&r.comparer, runs, 0, from, cut),
                                    par_stretch_between(&r.comparer, runs, 1, from, cut),
                                    .buffer = job->out ? buffers + (size_t)p * buffer_bytes(job, s->threads) : NULL};
            from = cut;
        }
        par_omp_run(call, s->threads, combine_part, &r);
        for (set_part *part = r.parts; part < r.parts + r.part_count; kept += part++->kept) {
            part->place = kept;
            if (part->kept > room - kept) part->kept = room - kept;
        }
        if (job->out) par_omp_run(call, s->threads, deliver_part, &r);
    }
    *job->kept = (int64_t)kept;
    return PAR_OK;
}

par_status par_omp_set(par_call *call, const par_set_job *job, par_step **step) {
    int threads = job->count[0] + job->count[1] < PAR_OMP_MERGE_MIN ? 1 : par_omp_threads(call);
    if (threads == 1) return par_serial_set(call, job, step);
    return par_prepare_merging(call, (par_merging_step){{run_set}, job, .threads = threads},
                               sizeof(set_part) + buffer_bytes(job, threads), step);
}
