/* A sort by regular sampling, in two passes over the bus.
 *
 * The first sorts runs that fit, into a copy on the host. Evenly spaced samples of the runs are then sorted, and every
 * so many of them bounds a bucket. The second pass collects each bucket from all runs, in their order, and sorts it.
 * Positions break ties, so equal keys are cut like any others, and no bucket is too large whatever the comparator does.
 * Where there would be too many runs, they are longer, and are sorted in this way themselves. */
#include "algorithms/external_sort.h"

#include "algorithms/sort.h"
#include "core/tuning.h"
#include "dispatch/arguments/functor.h"
#include "dispatch/bisect.h"
#include "dispatch/primitive.h"
#include "dispatch/staging/portions.h"
#include "dispatch/temporary.h"

#include <math.h>
#include <string.h>

enum { COLUMNS = 2 };

/* The second pass, whose `from` is the runs. */
struct par_sorted_runs {
    par_external_job job;
    par_route *buckets;
};

par_external_job par_sorting_in_place(par_expr *order, par_expr *keys, par_expr *values, int64_t n) {
    return (par_external_job){n, n, order, {keys, values}, {keys, values}, NULL};
}

par_external_job par_ranking(par_frame *f, par_expr *order, par_expr *keys, int64_t n, par_expr *keys_out,
                             par_expr *positions_out, int64_t wanted) {
    par_expr *positions = NULL;
    if (positions_out) {
        par_type type = par_as_words(f, positions_out) ? positions_out->type : par_index_type(n);
        positions = par_cast(f, par_position(f), type.id);
    }
    return (par_external_job){n, wanted, order, {keys, positions}, {keys_out, positions_out}, NULL};
}

/* ---- Keys that lie in their records ---- */

static bool lies_within(const par_expr *field, const par_expr *records) {
    par_layout moved = field->layout;
    uintptr_t offset = (uintptr_t)moved.base - (uintptr_t)records->layout.base;
    moved.base = records->layout.base;
    return offset < records->type.size && offset + field->type.size <= records->type.size &&
           !memcmp(&moved, &records->layout, sizeof moved);
}

/* In the result, an array's base is its offset in a record. */
par_expr *par_key_of_records(par_frame *f, const par_expr *keys, const par_expr *records) {
    if (records->kind != PAR_ARRAY || keys->kind == PAR_INDEX || keys->kind == PAR_COORDINATE) return NULL;
    if (keys->kind == PAR_ARRAY) {
        if (!lies_within(keys, records)) return NULL;
        uintptr_t offset = (uintptr_t)keys->layout.base - (uintptr_t)records->layout.base;
        return par_array(f, keys->type, (par_layout){.base = (char *)offset}, PAR_DEVICE);
    }
    par_expr *key = par_clone(f, keys);
    for (int k = par_first_walking_child(key); k < key->children; k++)
        if (!(key->child[k] = par_key_of_records(f, key->child[k], records))) return NULL;
    return key;
}

static par_expr *keys_of(par_frame *f, const par_expr *key, const par_expr *records) {
    if (key->kind == PAR_ARRAY) {
        par_expr *field = par_retyped(f, records, key->type);
        field->layout.base += (uintptr_t)key->layout.base;
        return field;
    }
    par_expr *keys = par_clone(f, key);
    for (int k = par_first_walking_child(key); k < key->children; k++)
        keys->child[k] = keys_of(f, key->child[k], records);
    return keys;
}

/* ---- One pass ---- */

static int64_t portion_size(par_frame *f, const par_external_job *job) {
    int64_t fed = 0, row = 0;
    for (int c = 0; c < COLUMNS && job->from[c]; c++) {
        int64_t size = job->from[c]->type.size;
        fed += par_max64(par_staged_bytes(f, job->from[c]), size);
        fed += par_max64(job->to[c] ? job->to[c]->type.size : 0, size);
        row += size;
    }
    if (job->key) row += par_operand_type(job->order).size;
    par_expr *keys = job->key ? job->key : job->from[0], *values = job->from[!job->key];
    return par_portion_size(f, fed, row + par_scratch_to_sort(f, job->order, keys, values));
}

/* Sorts each portion of a route by itself, and stores them one after another. */
static void sort_portions(par_frame *f, const par_external_job *job, const par_route *route) {
    par_route *out_route = par_new_route(f, job->wanted, route->portions, 1);
    out_route->portions = 0;
    for (int64_t done = 0; done < job->wanted; out_route->portions++) {
        int64_t count = par_min64(par_elements_on(route, out_route->portions), job->wanted - done);
        out_route->piece[out_route->portions] = (par_range){done, count};
        done += count;
    }

    par_portions *p = par_begin_portions(f, out_route->portions);
    par_expr *order = par_feed_tables(p, job->order), *key = par_feed_tables(p, job->key);
    par_feed in[COLUMNS], out[COLUMNS];
    for (int c = 0; c < COLUMNS; c++) {
        in[c] = par_feed_in(p, job->from[c], route);
        out[c] = par_feed_out(p, job->to[c], out_route, PAR_IN_STEP);
    }
    PAR_EACH_PORTION(k, p) {
        const par_sort_job sort = {par_elements_on(route, k), .order = order, .stable = true};
        par_expr *column[COLUMNS] = {0};
        for (int c = 0; c < COLUMNS && job->from[c]; c++)
            column[c] = par_stored(f, par_portion_of(p, in[c]), sort.count);
        if (key)
            par_sort_records(f, sort, keys_of(f, key, column[0]), column[0]);
        else
            par_sort_array(f, sort, column[0], column[1]);
        for (int c = 0; c < COLUMNS; c++)
            if (job->to[c]) par_assign(f, par_portion_of(p, out[c]), column[c], out_route->piece[k].count);
    }
}

/* ---- Buckets ---- */

/* Each run's elements 0, `spacing`, and so on. They are numbered run by run. */
typedef struct {
    const par_route *runs;
    int64_t spacing, per_run, count;
} sampling;

static int64_t position_of(const sampling *s, int64_t sample) {
    return s->runs->piece[sample / s->per_run].first + sample % s->per_run * s->spacing;
}

/* The samples' numbers, in the order of their keys. */
static const int64_t *rank_samples(par_frame *f, const sampling *s, par_searched keys, par_expr *order) {
    int64_t *positions = par_new(f, (size_t)s->count * sizeof *positions, alignof(int64_t));
    for (int64_t k = 0; k < s->count; k++) positions[k] = position_of(s, k);
    par_expr *ranked = par_host_temporary(f, par_number(PAR_I64), s->count);
    par_expr *samples = par_picked(f, keys, positions, s->count);
    par_sort_externally(f, par_ranking(f, order, samples, s->count, NULL, ranked, s->count));
    par_catch_up(f);
    return (const int64_t *)ranked->layout.base;
}

/* A run that has `passed` samples before a bound is cut between the last of those and the next. */
static par_bisection search_for(const sampling *s, int64_t bound, int64_t run, int64_t passed) {
    par_range all = s->runs->piece[run];
    int64_t own_run = bound / s->per_run, high = par_min64(passed * s->spacing, all.count);
    int64_t low = !passed || run == own_run ? high : (passed - 1) * s->spacing + 1;
    return (par_bisection){all.first + low, all.first + high, position_of(s, bound), .ties_precede = run < own_run};
}

/* A bucket has at most `spacing` elements for each of its own samples, and as many more from each run. */
static par_route *cut_into_buckets(par_frame *f, const par_route *runs, par_searched keys, par_expr *order,
                                   int64_t size) {
    int64_t run_count = runs->portions, spacing = par_max64(size / (PAR_SAMPLES_PER_RUN * run_count), 2);
    sampling s = {runs, spacing, .per_run = par_ceil_div(runs->piece->count, spacing)};
    s.count = (run_count - 1) * s.per_run + par_ceil_div(runs->piece[run_count - 1].count, spacing);
    int64_t per_bucket = size / spacing - run_count, bounds = (s.count - 1) / per_bucket;

    par_checkpoint start = par_here(f);
    const int64_t *ranked = rank_samples(f, &s, keys, order);
    par_bisection *cut = par_new(f, (size_t)(bounds * run_count) * sizeof *cut, alignof(par_bisection));
    int64_t *passed = par_new(f, (size_t)run_count * sizeof *passed, alignof(int64_t));
    memset(passed, 0, (size_t)run_count * sizeof *passed);
    for (int64_t b = 0; b < bounds; b++) {
        for (int64_t k = 0; k < per_bucket; k++) passed[*ranked++ / s.per_run]++;
        for (int64_t r = 0; r < run_count; r++) cut[b * run_count + r] = search_for(&s, *ranked, r, passed[r]);
    }
    par_release_since(f, start);
    par_bisect(f, order, keys, keys, cut, bounds * run_count);

    par_route *buckets = par_new_route(f, runs->length, bounds + 1, run_count);
    for (int64_t r = 0; r < run_count; r++) {
        int64_t first = runs->piece[r].first, last = first + runs->piece[r].count;
        for (int64_t b = 0; b <= bounds; b++) {
            int64_t end = b < bounds ? par_max64(cut[b * run_count + r].low, first) : last;
            buckets->piece[b * run_count + r] = (par_range){first, end - first};
            first = end;
        }
    }
    return buckets;
}

/* ---- The whole ---- */

/* A zip stays in parts, which have no padding. */
static par_expr *host_copy_for(par_frame *f, const par_expr *e, int64_t n) {
    if (e->kind != PAR_ZIP) return par_host_temporary(f, e->type, n);
    par_expr *zip = par_clone(f, e);
    for (int k = 0; k < zip->children; k++) zip->child[k] = host_copy_for(f, e->child[k], n);
    return zip;
}

static par_external_job part_of(par_frame *f, par_external_job job, par_range part) {
    job.count = job.wanted = part.count;
    for (int c = 0; c < COLUMNS && job.from[c]; c++) {
        job.from[c] = par_slice(f, job.from[c], part.first);
        job.to[c] = par_slice(f, job.to[c], part.first);
    }
    return job;
}

/* Each run gives each bucket a piece, which takes a search to find. Those must stay few beside the elements, though
 * where portions are small, short pieces cost less than more passes would. */
static int64_t most_runs(int64_t size) {
    return par_max64(size / PAR_LEAST_MEAN_PIECE, par_max64((int64_t)sqrt((double)size) / 2, PAR_LEAST_PORTION / 4));
}

par_sorted_runs *par_sort_runs(par_frame *f, par_external_job job) {
    int64_t n = job.count, size = portion_size(f, &job);
    if (n <= size) return PAR_NEW(f, (par_sorted_runs){job, par_even_route(f, n, n, n)});

    par_external_job first_pass = job;
    first_pass.wanted = n;
    for (int c = 0; c < COLUMNS && job.from[c]; c++) job.from[c] = first_pass.to[c] = host_copy_for(f, job.from[c], n);

    int64_t length = par_ceil_div(n, par_min64(par_ceil_div(n, size), most_runs(size)));
    const par_route *runs = par_even_route(f, n, length, length);
    if (length <= size)
        sort_portions(f, &first_pass, runs);
    else
        for (int64_t r = 0; r < runs->portions; r++) par_sort_externally(f, part_of(f, first_pass, runs->piece[r]));

    par_searched keys = {job.key ? keys_of(f, job.key, job.from[0]) : job.from[0], n};
    return PAR_NEW(f, (par_sorted_runs){job, cut_into_buckets(f, runs, keys, job.order, size)});
}

void par_combine_runs(par_frame *f, const par_sorted_runs *runs) { sort_portions(f, &runs->job, runs->buckets); }

void par_sort_externally(par_frame *f, par_external_job job) {
    par_checkpoint start = par_here(f);
    par_combine_runs(f, par_sort_runs(f, job));
    par_release_since(f, start);
}
