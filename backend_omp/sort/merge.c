/* A merge, cut into even parts along its merge path. */
#include "backend_omp/sort/sort.h"
#include "backend_omp/tuning.h"

/* Each cut is sought past the one before, so that the parts cannot overlap even if the runs are unsorted. */
void par_divide_merge(const par_comparer *comparer, const par_stretch runs[2], par_items to, par_merge_part *parts,
                      size_t count) {
    par_merge_point from = {{0, 0}};
    for (size_t p = 0; p < count; p++) {
        par_merge_point cut =
            par_find_merge_point(comparer, runs, from, par_part_start(runs[0].count + runs[1].count, count, p + 1));
        parts[p] = (par_merge_part){par_stretch_between(comparer, runs, 0, from, cut),
                                    par_stretch_between(comparer, runs, 1, from, cut),
                                    par_items_at(comparer->sizes, to, from.taken[0] + from.taken[1])};
        from = cut;
    }
}

typedef struct {
    const par_comparer *comparer;
    const par_merge_part *parts;
} merging;

static void merge_part(void *context, int64_t index, int member) {
    (void)member;
    const merging *m = context;
    par_merge_runs(m->comparer, m->parts[index].a, m->parts[index].b, m->parts[index].to);
}

void par_omp_merge_parts(par_call *call, int threads, const par_comparer *comparer, const par_merge_part *parts,
                         size_t count) {
    par_omp_for(call, threads, (int64_t)count, merge_part, &(merging){comparer, parts});
}

static par_status run_merge(par_call *call, par_step *step) {
    const par_merging_step *s = (par_merging_step *)step;
    const par_merge_job *job = s->job;
    par_merge_part *parts = s->parts;
    int threads = s->threads;
    par_comparer comparer;
    par_comparer_for_merge(&comparer, job);
    par_stretch runs[2] = {par_merge_input(job, 0), par_merge_input(job, 1)};
    par_divide_merge(&comparer, runs, (par_items){job->keys_out, job->values_out}, parts, (size_t)threads);
    par_omp_merge_parts(call, threads, &comparer, parts, (size_t)threads);
    return PAR_OK;
}

par_status par_omp_merge(par_call *call, const par_merge_job *job, par_step **step) {
    int threads = job->count[0] + job->count[1] < PAR_OMP_MERGE_MIN ? 1 : par_omp_threads(call);
    if (threads == 1) return par_serial_merge(call, job, step);
    return par_prepare_merging(call, (par_merging_step){{run_merge}, job, .threads = threads}, sizeof(par_merge_part),
                               step);
}
