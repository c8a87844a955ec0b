/* A built-in order on all cores: the team deals the items into buckets, which its threads then sort one by one.
 *
 * The keys are counted in many narrow bins, and neighbouring bins are joined into buckets of like size. That evens out
 * skewed keys, floats above all. A bin that is still too much for one thread goes round again. */
#include "backend_omp/sort/sort.h"
#include "backend_omp/tuning.h"

/* Any two neighbouring buckets hold more than their target together, which bounds their number. */
enum { MAX_BUCKETS = 2 * PAR_OMP_RADIX_BUCKETS + 1 };

/* Items that still wait for the whole team. */
typedef struct {
    size_t first, count;
    bool in_spare;
} heavy_range;

/* Heavy ranges do not overlap, which bounds their number. */
static size_t most_heavy_ranges(const par_sort_team *team) { return PAR_OMP_HEAVY_DIVISOR * (size_t)team->threads; }

/* One range of the items, and what the team has found out about it. Each part of it has one row of counts. */
typedef struct {
    const par_sort_team *team;
    par_items home, spare;
    size_t count, parts;
    bool in_spare;
    size_t heavy; /* a bucket larger than this is for the whole team */
    par_digit digit;
    size_t *counts, row;
    size_t *totals; /* of each bin, over all parts */
    par_survey *surveys;
    uint16_t *bucket_of;
    size_t buckets, starts[MAX_BUCKETS + 1];
} dealing;

/* The fewest items for a thread. Bytes alone need more, to pay for a bin for each value. */
static int64_t least_part(const par_sorter *sorter) {
    return sorter->sizes.key + sorter->sizes.value == 1 ? PAR_OMP_BYTE_PART : PAR_OMP_RADIX_PART;
}

static size_t part_count(const par_sort_team *team, size_t count) {
    return (size_t)par_max64(1, par_min64(team->threads, (int64_t)count / least_part(team->sorter)));
}

/* A bin for every 64 items of a part at most, so that the counts stay a small share of the scratch. */
static int bin_bits(const par_sort_team *team, size_t count) {
    int64_t part = par_max64((int64_t)count / team->threads, least_part(team->sorter));
    int64_t most = par_min64(8 * (int64_t)team->sorter->sizes.key, PAR_OMP_RADIX_BITS);
    return (int)par_min64(par_bit_width((uint64_t)part / 128), most);
}

size_t par_omp_radix_bytes(const par_sort_team *team, size_t count) {
    size_t parts = part_count(team, count), bins = (size_t)1 << bin_bits(team, count);
    return most_heavy_ranges(team) * sizeof(heavy_range) + (parts + 1) * bins * sizeof(size_t) +
           parts * sizeof(par_survey) + bins * sizeof(uint16_t);
}

static par_stretch part_of(const dealing *d, int64_t index) {
    size_t first = par_part_start(d->count, d->parts, (size_t)index);
    return (par_stretch){par_items_at(d->team->sorter->sizes, d->in_spare ? d->spare : d->home, first),
                         par_part_start(d->count, d->parts, (size_t)index + 1) - first};
}

static void each_part(dealing *d, par_team_task *task) {
    par_omp_for(d->team->call, d->team->threads, (int64_t)d->parts, task, d);
}

static void survey_part(void *context, int64_t index, int member) {
    (void)member;
    dealing *d = context;
    const par_sorter *sorter = d->team->sorter;
    par_stretch part = part_of(d, index);
    bool has_next = (size_t)index + 1 < d->parts; /* whose first key must be in order with this part's last */
    d->surveys[index] = sorter->kernels->survey(sorter->order, part.items.keys, part.count + has_next);
}

static par_survey survey_all(dealing *d) {
    each_part(d, survey_part);
    par_survey all = d->surveys[0];
    for (size_t p = 1; p < d->parts; p++) {
        if (d->surveys[p].low < all.low) all.low = d->surveys[p].low;
        if (d->surveys[p].high > all.high) all.high = d->surveys[p].high;
        all.rises |= d->surveys[p].rises, all.falls |= d->surveys[p].falls;
        all.stays |= d->surveys[p].stays, all.twins |= d->surveys[p].twins;
    }
    return all;
}

static void bring_part_home(void *context, int64_t index, int member) {
    (void)member;
    const dealing *d = context;
    par_item_sizes sizes = d->team->sorter->sizes;
    par_stretch part = part_of(d, index);
    par_copy_items(sizes, part.items, part.count,
                   par_items_at(sizes, d->home, par_part_start(d->count, d->parts, (size_t)index)));
}

static void mirror_part(void *context, int64_t index, int member) {
    (void)member;
    const dealing *d = context;
    par_mirror(d->team->sorter, d->home, d->count, par_part_start(d->count / 2, d->parts, (size_t)index),
               par_part_start(d->count / 2, d->parts, (size_t)index + 1));
}

static void count_part(void *context, int64_t index, int member) {
    (void)member;
    const dealing *d = context;
    par_stretch part = part_of(d, index);
    size_t *counts = d->counts + (size_t)index * d->row;
    memset(counts, 0, d->digit.bins * sizeof *counts);
    par_radix_count(d->team->sorter, d->digit, part.items.keys, part.count, counts);
}

static void count_all(dealing *d) {
    each_part(d, count_part);
    memset(d->totals, 0, d->digit.bins * sizeof *d->totals);
    for (size_t p = 0; p < d->parts; p++)
        for (size_t bin = 0; bin < d->digit.bins; bin++) d->totals[bin] += d->counts[p * d->row + bin];
}

static void spell_out_part(void *context, int64_t index, int member) {
    (void)member;
    const dealing *d = context;
    const par_sorter *sorter = d->team->sorter;
    sorter->kernels->spell_out(sorter->order, d->digit.low, d->totals,
                               par_part_start(d->count, d->parts, (size_t)index),
                               par_part_start(d->count, d->parts, (size_t)index + 1), d->home.keys);
}

/* Joins the bins into buckets, and turns each part's counts by bin into its first places by bucket. */
static void plan_buckets(dealing *d) {
    /* Buckets fit the cache, and each thread gets several, unless that makes too many. */
    int64_t count = (int64_t)d->count, shared_out = par_min64(count / 8 / d->team->threads, PAR_OMP_RADIX_BUCKET);
    int64_t most = PAR_OMP_RADIX_BUCKETS / (d->team->sorter->sizes.value ? 2 : 1);
    size_t target = (size_t)par_max64(shared_out, count / most) + 1, place = 0, bins = d->digit.bins;
    const size_t *totals = d->totals;

    d->buckets = 0;
    for (size_t first = 0, last; first < bins; first = last, d->buckets++) {
        size_t size = 0;
        for (last = first; last < bins && (!size || !totals[last] || size + totals[last] <= target); last++) {
            size += totals[last];
            d->bucket_of[last] = (uint16_t)d->buckets;
        }
        d->starts[d->buckets] = place;
        for (size_t p = 0; p < d->parts; p++) {
            size_t *row = d->counts + p * d->row, start = place;
            for (size_t bin = first; bin < last; bin++) place += row[bin];
            row[d->buckets] = start;
        }
    }
    d->starts[d->buckets] = place;
}

static void scatter_part(void *context, int64_t index, int member) {
    (void)member;
    const dealing *d = context;
    par_stretch part = part_of(d, index);
    par_radix_scatter(d->team->sorter, d->digit, d->bucket_of, part.items, part.count, d->in_spare ? d->home : d->spare,
                      d->counts + (size_t)index * d->row);
}

static void sort_light_bucket(void *context, int64_t index, int member) {
    (void)member;
    const dealing *d = context;
    const par_sorter *sorter = d->team->sorter;
    size_t first = d->starts[index], count = d->starts[index + 1] - first;
    if (count > d->heavy) return;
    par_radix_sort(sorter, par_items_at(sorter->sizes, d->home, first), par_items_at(sorter->sizes, d->spare, first),
                   count, !d->in_spare);
}

/* Sorts the range, except for the heavy buckets that it leaves in d->starts. */
static void sort_range(dealing *d, void *memory) {
    const par_sort_team *team = d->team;
    int bits = bin_bits(team, d->count);
    d->parts = part_count(team, d->count);
    d->row = (size_t)1 << bits;
    d->counts = memory;
    d->totals = d->counts + d->parts * d->row;
    d->surveys = (par_survey *)(d->totals + d->row);
    d->bucket_of = (uint16_t *)(d->surveys + d->parts);

    par_survey survey = survey_all(d);
    if (!survey.falls || par_is_reversed(team->sorter, survey)) {
        if (d->in_spare) each_part(d, bring_part_home);
        if (survey.falls) each_part(d, mirror_part);
        return;
    }
    d->digit = par_leading_digit(survey, bits);
    count_all(d);
    if (!d->digit.shift && par_is_countable(team->sorter)) {
        for (size_t bin = 1; bin < d->digit.bins; bin++) d->totals[bin] += d->totals[bin - 1];
        each_part(d, spell_out_part);
        return;
    }
    plan_buckets(d);
    each_part(d, scatter_part);
    par_omp_for(team->call, team->threads, (int64_t)d->buckets, sort_light_bucket, d);
}

/* Heavy buckets wait in a list, since a recursion would keep each level's buckets on the stack. */
void par_omp_radix_sort(const par_sort_team *team, par_items home, par_items spare, size_t count) {
    par_item_sizes sizes = team->sorter->sizes;
    size_t heavy = (size_t)par_max64((int64_t)count / PAR_OMP_HEAVY_DIVISOR / team->threads, PAR_OMP_RADIX_MIN);
    heavy_range *waiting = team->memory;
    waiting[0] = (heavy_range){0, count, false};
    for (size_t left = 1; left;) {
        heavy_range r = waiting[--left];
        dealing d = {team,
                     par_items_at(sizes, home, r.first),
                     par_items_at(sizes, spare, r.first),
                     r.count,
                     .in_spare = r.in_spare,
                     .heavy = heavy};
        sort_range(&d, waiting + most_heavy_ranges(team));
        for (size_t b = 0; b < d.buckets; b++) {
            size_t size = d.starts[b + 1] - d.starts[b];
            if (size > heavy) waiting[left++] = (heavy_range){r.first + d.starts[b], size, !r.in_spare};
        }
    }
}
