/* A set operation in two passes over even parts: one counts what each keeps, and one writes it. */
#include "backend_omp/sort/sort.h"
#include "backend_omp/tuning.h"

typedef struct {
    par_stretch a, b;
    char *out; /* NULL while counting */
    size_t room;
} set_part;

typedef struct {
    const par_comparer *comparer;
    int keep;
    set_part *parts;
} set_pass;

static void run_part(void *context, int64_t index, int member) {
    (void)member;
    const set_pass *pass = context;
    set_part *part = &pass->parts[index];
    part->room = par_set_runs(pass->comparer, part->a, part->b, pass->keep, part->out, part->room);
}

static par_status run_set(par_call *call, par_step *step) {
    const par_merging_step *s = (par_merging_step *)step;
    const par_set_job *job = s->job;
    set_part *parts = s->parts;
    int threads = s->threads;
    size_t count = (size_t)(job->count[0] + job->count[1]), room = (size_t)job->room;
    par_comparer comparer;
    par_comparer_init(&comparer, job->order, job->key_type, 0, NULL);
    par_stretch runs[2] = {par_set_input(job, 0), par_set_input(job, 1)};
    par_merge_point from = {{0, 0}};
    for (int p = 0; p < threads; p++) {
        par_merge_point cut =
            par_find_set_point(&comparer, runs, from, par_part_start(count, (size_t)threads, (size_t)p + 1));
        parts[p] = (set_part){par_stretch_between(&comparer, runs, 0, from, cut),
                              par_stretch_between(&comparer, runs, 1, from, cut), NULL, room};
        from = cut;
    }
    set_pass pass = {&comparer, job->keep, parts};
    par_omp_for(call, threads, threads, run_part, &pass);

    size_t kept = 0;
    for (int p = 0; p < threads; p++) {
        if (parts[p].room > room - kept) parts[p].room = room - kept;
        if (job->out) parts[p].out = (char *)job->out + kept * comparer.sizes.key;
        kept += parts[p].room;
    }
    if (job->out) par_omp_for(call, threads, threads, run_part, &pass);
    *job->kept = (int64_t)kept;
    return PAR_OK;
}

par_status par_omp_set(par_call *call, const par_set_job *job, par_step **step) {
    int threads = job->count[0] + job->count[1] < PAR_OMP_MERGE_MIN ? 1 : par_omp_threads(call);
    if (threads == 1) return par_serial_set(call, job, step);
    return par_prepare_merging(call, (par_merging_step){{run_set}, job, .threads = threads}, sizeof(set_part), step);
}
