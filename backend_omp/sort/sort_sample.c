/* The sample sort on all cores: the team moves the items into buckets, which its threads then sort one by one. */
#include "backend_omp/sort/sort_blocks.h"
#include "backend_omp/tuning.h"

/* One round. Each part is some neighbouring chunks, and has a row of numbers by bucket: sizes, and later places. */
typedef struct {
    const par_sort_team *team;
    const par_comparer *comparer;
    const par_splitters *splitters;
    par_sample_range range;
    size_t (*rows)[PAR_SAMPLE_BUCKETS];
    size_t heavy; /* a bucket larger than this is for the whole team */
    size_t parts, buckets, starts[PAR_SAMPLE_BUCKETS + 1];
    bool has_ties, in_blocks;
    par_blocks blocks;
} division;

static size_t part_count(const par_sort_team *team, size_t count) {
    return (size_t)par_min64((int64_t)team->threads * PAR_OMP_SAMPLE_PARTS, (int64_t)(count / PAR_SAMPLE_CHUNK));
}

size_t par_omp_sample_bytes(const par_sort_team *team, size_t count) {
    return part_count(team, count) * sizeof(size_t[PAR_SAMPLE_BUCKETS]) + par_blocks_bytes(team, count) +
           par_omp_merge_bytes(team, count);
}

static size_t first_chunk(const division *d, int64_t part) {
    return par_part_start(par_chunk_count(&d->range), d->parts, (size_t)part);
}

static void group_part(void *context, int64_t part, int member) {
    (void)member;
    const division *d = context;
    memset(d->rows[part], 0, sizeof d->rows[part]);
    par_group_chunks(d->comparer, d->splitters, &d->range, first_chunk(d, part), first_chunk(d, part + 1),
                     d->rows[part]);
}

static void sizes_to_places(division *d) {
    size_t place = 0;
    for (size_t b = 0; b < d->buckets; b++) {
        d->starts[b] = place;
        for (size_t p = 0, size; p < d->parts; p++, place += size) size = d->rows[p][b], d->rows[p][b] = place;
    }
    d->starts[d->buckets] = place;
}

static void bring_part_home(void *context, int64_t part, int member) {
    (void)member;
    const division *d = context;
    par_bring_groups_home(d->comparer, &d->range, d->buckets, first_chunk(d, part), first_chunk(d, part + 1),
                          d->rows[part]);
}

/* Not inlined, so that a recursion does not keep the splitters on the stack. */
__attribute__((noinline)) static void divide(division *d) {
    const par_sort_team *team = d->team;
    par_splitters splitters;
    int enough_to_share = par_bit_width((uint64_t)team->threads * PAR_OMP_BUCKETS_EACH - 1);
    par_choose_splitters(d->comparer, &d->range, (int)par_max64(par_sample_levels(d->range.count), enough_to_share),
                         &splitters);
    d->buckets = splitters.buckets, d->has_ties = splitters.has_ties;
    d->in_blocks = par_plan_blocks(&d->blocks, team, d->range, (size_t)team->threads * d->heavy);
    if (d->in_blocks) {
        par_divide_into_blocks(&d->blocks, &splitters, d->starts);
        return;
    }
    d->splitters = &splitters;
    par_omp_for(team->call, team->threads, (int64_t)d->parts, group_part, d);
    d->splitters = NULL;
    sizes_to_places(d);
    par_omp_for(team->call, team->threads, (int64_t)d->parts, bring_part_home, d);
}

/* What is left to sort of a bucket. */
static par_sample_range unsorted_in(const division *d, size_t b) {
    size_t count = par_holds_ties(d->has_ties, d->buckets, b) ? 0 : d->starts[b + 1] - d->starts[b];
    return par_bucket_of(d->comparer, &d->range, d->starts[b], count);
}

static void sort_light_bucket(void *context, int64_t bucket, int member) {
    const division *d = context;
    par_sample_range range = unsorted_in(d, (size_t)bucket);
    if (d->in_blocks) { /* a thread uses the same part of the spare for each bucket */
        const par_sample_range own = par_bucket_of(d->comparer, &d->range, (size_t)member * d->heavy, 0);
        range.spare = own.spare, range.counts = own.counts;
        par_settle_bucket(&d->blocks, (size_t)bucket);
    }
    if (range.count <= d->heavy) par_sample_sort(d->comparer, range);
}

static void sort_range(const par_sort_team *team, par_sample_range range, size_t heavy) {
    division d = {team, &team->sorter->comparer, .range = range, team->memory, heavy, part_count(team, range.count)};
    if (d.parts < (size_t)team->threads || !par_suits_sampling(d.comparer, &range)) {
        par_omp_merge_sort(team, range.home, range.spare, range.count);
        return;
    }
    divide(&d);
    par_omp_for(team->call, team->threads, (int64_t)d.buckets, sort_light_bucket, &d);
    for (size_t b = 0; b < d.buckets; b++)
        if (unsorted_in(&d, b).count > heavy) sort_range(team, unsorted_in(&d, b), heavy);
}

void par_omp_sample_sort(const par_sort_team *team, par_items home, par_items spare, size_t count) {
    sort_range(team, par_whole_sample_range(team->sorter, home, spare, count),
               count / PAR_OMP_HEAVY_DIVISOR / (size_t)team->threads);
}
