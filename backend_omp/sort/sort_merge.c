/* The merge sort on all cores: each thread sorts a run, and then all share each round of merges. */
#include "backend_omp/sort/sort.h"
#include "backend_omp/tuning.h"

typedef struct {
    const par_comparer *comparer;
    par_items home, spare;
    size_t count, runs;
    bool to_spare;
} run_sorting;

static size_t run_count(size_t count, int threads) {
    return (size_t)par_max64(1, par_min64(threads, (int64_t)count / PAR_OMP_SORT_RUN));
}

static void sort_run(void *context, int64_t index, int member) {
    (void)member;
    const run_sorting *s = context;
    size_t first = par_part_start(s->count, s->runs, (size_t)index);
    size_t last = par_part_start(s->count, s->runs, (size_t)index + 1);
    par_merge_sort(s->comparer, par_items_at(s->comparer->sizes, s->home, first),
                   par_items_at(s->comparer->sizes, s->spare, first), last - first, s->to_spare);
}

size_t par_omp_merge_bytes(const par_sort_team *team, size_t count) {
    return run_count(count, team->threads) * sizeof(par_merge_part);
}

void par_omp_merge_sort(const par_sort_team *team, par_items home, par_items spare, size_t count) {
    const par_comparer *comparer = &team->sorter->comparer;
    size_t runs = run_count(count, team->threads);
    bool in_spare = par_bit_width(runs - 1) % 2; /* so that the last round ends at home */
    par_omp_for(team->call, team->threads, (int64_t)runs, sort_run,
                &(run_sorting){comparer, home, spare, count, runs, in_spare});

    par_merge_part *parts = team->memory;
    for (size_t width = 1; width < runs; width *= 2, in_spare = !in_spare) {
        par_items from = in_spare ? spare : home, to = in_spare ? home : spare;
        for (size_t r = 0; r < runs; r += 2 * width) {
            size_t middle = r + width < runs ? r + width : runs, end = middle + width < runs ? middle + width : runs;
            size_t a = par_part_start(count, runs, r), b = par_part_start(count, runs, middle);
            par_stretch pair[2] = {{par_items_at(comparer->sizes, from, a), b - a},
                                   {par_items_at(comparer->sizes, from, b), par_part_start(count, runs, end) - b}};
            par_divide_merge(comparer, pair, par_items_at(comparer->sizes, to, a), parts + r, end - r);
        }
        par_omp_merge_parts(team->call, team->threads, comparer, parts, runs);
    }
}
