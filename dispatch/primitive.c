#include "dispatch/primitive.h"

#include "dispatch/fastest/relay.h"
#include "dispatch/prepare.h"
#include "dispatch/range_check.h"
#include "dispatch/result.h"
#include "dispatch/temporary.h"

/* Where a job that is not cut into chunks puts its result. That may be the caller's memory. */
static bool lands_with_caller(const par_expr *result, const void *landing) {
    /* NOLINTNEXTLINE(clang-analyzer-core.*): no result is the caller's if it is NULL */
    return par_is_callers(result) && landing == result->layout.base;
}

/* ---- Reductions and searches ---- */

/* Each chunk's result is an element of the second job's value. */
static void aim_at_partial(par_staging *s, void *jobs) {
    par_reduce_job *job = jobs;
    job[0].result = par_address_of(&job[1].value->layout, s->issued - 1);
}

/* Chunks are powers of two, so reducing their results continues the tree of a floating-point sum. */
static par_step *prepare_reduce(par_frame *f, par_reduce_job given) {
    par_reduce_job *job = par_new(f, 2 * sizeof *job, alignof(par_reduce_job));
    job[0] = given;
    bool all_on_host = par_all_on_host(f);
    if (f->facts.relays && par_can_relay_reduce(f, job)) return par_prepare_reduce_relay(f, job);
    if (all_on_host) return PAR_PREPARE(f, reduce, job);
    par_staging *s = par_stage_job(f, &job->range);
    par_stage_input(s, &job->value);
    par_stage_input(s, &job->op);
    s->unit = 0; /* even if a neighbourhood would like whole slabs */
    par_plan_staging(s);
    if (s->chunks > 1) {
        job[1] = (par_reduce_job){
            {0, s->chunks}, par_temporary(f, job->value->type, s->chunks), job->op, job->init, job->result};
        job[0].init = NULL;
        s->aim = aim_at_partial, s->context = job;
        s->finale = PAR_PREPARE(f, reduce, &job[1]);
    }
    return par_staged_step(s, PAR_PREPARE(f, reduce, job));
}

void par_add_reduce(par_frame *f, par_reduce_job job, par_expr *result) {
    if (result && result->kind != PAR_ARRAY && job.range.count) {
        par_expr *whole = par_temporary(f, result->type, 1);
        par_add_reduce(f, job, whole);
        par_assign(f, result, whole, 1);
        return;
    }
    if (!job.range.count) {
        if (par_is_known(job.init) && (!result || result->kind == PAR_ARRAY))
            par_set_result(f, result, job.init->value);
        else
            par_assign(f, result, job.init, 1);
        return;
    }
    par_checkpoint start = par_here(f);
    if (f->facts.nests_arounds) par_store_inner_maps(f, job.value, job.range.count);
    job.result = par_landing(f, result, job.value->type);
    par_add_step(f, prepare_reduce(f, job), f->facts.functor_writes || lands_with_caller(result, job.result));
    par_deliver(f, result, job.result);
    par_release_since(f, start);
}

/* The extreme of a range in chunks is that of the chunks' own extremes. */
typedef struct {
    par_step step;
    par_extreme_job *each, among;
    par_step *choose;
    int64_t *indices; /* each chunk's, and then the number of the chunk that won */
    int64_t index;
} tournament;

static void aim_at_contestant(par_staging *s, void *context) {
    const tournament *t = context;
    t->each->index = &t->indices[s->issued - 1];
    t->each->best = par_address_of(&t->among.value->layout, s->issued - 1);
}

static par_status run_final(par_call *call, par_step *step) {
    tournament *t = (tournament *)step;
    PAR_OR_RETURN(t->choose->run(call, t->choose));
    PAR_OR_RETURN(par_wait(call));
    t->index = t->indices[*t->among.index];
    return PAR_OK;
}

/* Returns where the answer will be. */
static int64_t *hold_tournament(par_frame *f, par_staging *s, par_extreme_job *job) {
    int64_t *indices = par_shared_cells(f, s->chunks + 1, par_number(PAR_I64));
    par_expr *best = par_temporary(f, job->value->type, s->chunks);
    par_extreme_job among = {{0, s->chunks}, best, job->order, job->reversed, .index = &indices[s->chunks]};
    tournament *t = PAR_NEW(f, (tournament){{run_final}, job, among, .indices = indices});
    t->choose = PAR_PREPARE(f, extreme, &t->among);
    job->index = indices, job->best = best->layout.base;
    s->aim = aim_at_contestant, s->context = t, s->finale = &t->step;
    return &t->index;
}

void par_add_extreme(par_frame *f, par_extreme_job given, par_expr *index) {
    if (!given.range.count) {
        par_set_size(f, index, 0);
        return;
    }
    par_checkpoint start = par_here(f);
    par_extreme_job *job = PAR_NEW(f, given);
    par_staging *s = par_stage_job(f, &job->range);
    par_stage_input(s, &job->value);
    par_stage_input(s, &job->order);
    par_plan_staging(s);
    int64_t *landing =
        s->chunks > 1 ? hold_tournament(f, s, job) : (job->index = par_landing(f, index, par_number(PAR_I64)));
    par_add_step(f, par_staged_step(s, PAR_PREPARE(f, extreme, job)), lands_with_caller(index, landing));
    par_deliver(f, index, landing);
    par_release_since(f, start);
}

void par_add_two_extremes(par_frame *f, par_extreme_job given[2], par_expr *index[2]) {
    if (!given->range.count || !par_all_on_host(f)) {
        for (int k = 0; k < 2; k++) par_add_extreme(f, given[k], index[k]);
        return;
    }
    par_checkpoint start = par_here(f);
    par_extreme_job *job[2] = {PAR_NEW(f, given[0]), PAR_NEW(f, given[1])};
    job[0]->also = job[1];
    for (int k = 0; k < 2; k++) job[k]->index = par_landing(f, index[k], par_number(PAR_I64));
    par_add_step(f, PAR_PREPARE(f, extreme, job[0]),
                 lands_with_caller(index[0], job[0]->index) || lands_with_caller(index[1], job[1]->index));
    for (int k = 0; k < 2; k++) par_deliver(f, index[k], job[k]->index);
    par_release_since(f, start);
}

typedef struct {
    par_find_job job;
    int64_t *found;  /* by each chunk */
    int64_t checked; /* chunks that are known to have no match */
} finder;

static bool has_match_before(const par_staging *s, finder *search, int64_t end) {
    for (; search->checked < end; search->checked++) {
        par_range chunk = par_chunk(s, search->checked);
        if (search->found[search->checked] < chunk.first + chunk.count) return true;
    }
    return false;
}

/* Once a chunk has had a match, the one that is already on its way becomes the last. */
static void aim_at_found(par_staging *s, void *context) {
    finder *search = context;
    search->job.index = &search->found[s->issued - 1];
    if (has_match_before(s, search, s->computed)) s->chunks = s->issued;
}

int64_t par_find_now(par_frame *f, par_range range, par_expr *test) {
    if (range.count <= 0) return range.first + range.count;
    par_checkpoint start = par_here(f);
    finder search = {{range, test, NULL}, NULL, 0};
    par_staging *s = par_stage_job(f, &search.job.range);
    par_stage_input(s, &search.job.test);
    par_plan_staging(s);
    search.job.index = search.found = par_shared_cells(f, s->chunks, par_number(PAR_I64));
    s->aim = aim_at_found, s->context = &search;
    par_add_step(f, par_staged_step(s, PAR_PREPARE(f, find, &search.job)), false);
    par_catch_up(f);
    par_try(f, par_wait(&f->call));
    int64_t match = has_match_before(s, &search, s->chunks) ? search.found[search.checked] : range.first + range.count;
    par_release_since(f, start);
    return match;
}

int64_t par_sift_now(par_frame *f, par_sift_job job) {
    par_checkpoint start = par_here(f);
    par_staging *s = par_stage_job(f, &job.range);
    s->reach.whole = true;
    par_stage_input(s, &job.value);
    par_stage_input(s, &job.order);
    par_plan_staging(s);
    job.count = par_shared_cells(f, 1, par_number(PAR_I64));
    par_add_step(f, par_staged_step(s, PAR_PREPARE(f, sift, &job)), false);
    par_catch_up(f);
    par_try(f, par_wait(&f->call));
    int64_t count = *job.count;
    par_release_since(f, start);
    return count;
}

void par_add_scatter(par_frame *f, par_scatter_job given, bool checked) {
    par_checkpoint start = par_here(f);
    par_scatter_job *job = PAR_NEW(f, given);
    job->column = par_new(f, (size_t)job->columns * sizeof *job->column, alignof(par_scatter_column));
    par_staging *s = par_stage_job(f, &job->range);
    if (checked) par_want_range_flag(f, &job->flag);
    par_stage_input(s, &job->slot);
    bool writes = false;
    for (int k = 0; k < job->columns; k++) {
        job->column[k] = given.column[k];
        par_stage_input(s, &job->column[k].value);
        par_stage_input(s, &job->column[k].op);
        writes |= par_is_callers(job->column[k].totals);
    }
    par_plan_staging(s);
    par_add_step(f, par_staged_step(s, PAR_PREPARE(f, scatter, job)), writes);
    par_release_since(f, start);
}

/* ---- Scans and selections ---- */

static void aim_at_tally(par_staging *s, void *counter) { *(int64_t **)counter = par_tally(s); }

/* Plans a job that counts into *counter, and returns where the count of its whole range will be. */
static int64_t *plan_counting(par_frame *f, par_staging *s, int64_t **counter, const par_expr *result) {
    if (!par_plan_staging(s)) return *counter = par_landing(f, result, par_number(PAR_I64));
    *counter = s->tallies;
    s->aim = aim_at_tally, s->context = counter;
    return &s->total;
}

typedef struct {
    par_scan_job job;
    par_expr *carries; /* two, which take turns */
} chunked_scan;

static void pass_carry_on(par_staging *s, void *context) {
    chunked_scan *scan = context;
    scan->job.carry_in = s->issued > 1 ? scan->job.carry_out : NULL;
    scan->job.carry_out = par_address_of(&scan->carries->layout, s->issued % 2);
}

void par_add_scan(par_frame *f, par_scan_job given, par_expr *runs) {
    if (!given.range.count) {
        par_set_size(f, runs, 0);
        return;
    }
    par_checkpoint start = par_here(f);
    bool writes = par_is_callers(given.out) || par_writes_callers(f, given.keys) || par_is_callers(runs);
    chunked_scan *scan = PAR_NEW(f, (chunked_scan){given, NULL});
    par_scan_job *job = &scan->job;
    par_staging *s = par_stage_job(f, &job->range);
    s->reach.whole = job->mode == PAR_RUNS;
    par_stage_input(s, &job->value);
    par_stage_input(s, &job->op);
    par_stage_input(s, &job->heads);
    par_stage_output(s, &job->out, job->mode == PAR_RUNS ? PAR_KEPT : PAR_IN_STEP);
    par_stage_stores(s, job->keys, PAR_KEPT);
    const int64_t *landing = NULL;
    if (job->mode == PAR_RUNS) {
        landing = plan_counting(f, s, &job->runs, runs);
    } else if (par_plan_staging(s) && s->chunks > 1) {
        scan->carries = par_temporary(f, job->value->type, 2);
        s->aim = pass_carry_on, s->context = scan;
    }
    par_add_step(f, par_staged_step(s, PAR_PREPARE(f, scan, job)), writes);
    par_deliver(f, runs, landing);
    par_release_since(f, start);
}

void par_add_select(par_frame *f, par_select_job given, par_expr *count) {
    if (!given.range.count) {
        par_set_size(f, count, 0);
        return;
    }
    par_checkpoint start = par_here(f);
    bool writes = par_writes_callers(f, given.kept) || par_is_callers(given.rejected) || par_is_callers(count);
    par_select_job *job = PAR_NEW(f, given);
    par_staging *s = par_stage_job(f, &job->range);
    job->kept = par_new_stores(f, given.kept.count, given.kept.store);
    par_stage_stores(s, job->kept, PAR_KEPT);
    par_stage_input(s, &job->test);
    par_stage_output(s, &job->rejected, PAR_REJECTED);
    const int64_t *landing = plan_counting(f, s, &job->count, count);
    par_add_step(f, par_staged_step(s, PAR_PREPARE(f, select, job)), writes);
    par_deliver(f, count, landing);
    par_release_since(f, start);
}

int64_t par_select_now(par_frame *f, par_select_job job) {
    int64_t kept;
    par_add_select(f, job, par_local_result(f, &kept));
    par_catch_up(f);
    return kept;
}

/* ---- Jobs on dense keys, which have only the tables of their order to stage ---- */

static par_staging *stage_order(par_frame *f, par_expr **order) {
    par_staging *s = par_stage_job(f, PAR_NEW(f, (par_range){0, 1}));
    par_stage_input(s, order);
    par_plan_staging(s);
    return s;
}

void par_add_sort(par_frame *f, par_sort_job given, const par_expr *keys, const par_expr *values) {
    par_checkpoint start = par_here(f);
    par_sort_job *job = PAR_NEW(f, given);
    job->keys = keys->layout.base, job->key_type = keys->type;
    job->may_wait = !par_may_detach(f) && !f->recording && !f->call.workspace.next;
    if (values) job->values = values->layout.base, job->value_size = values->type.size;
    par_staging *s = stage_order(f, &job->order);
    par_add_step(f, par_staged_step(s, PAR_PREPARE(f, sort, job)), par_is_callers(keys) || par_is_callers(values));
    par_release_since(f, start);
}

void par_add_merge(par_frame *f, par_merge_job given, const par_expr *keys_out, const par_expr *values_out) {
    par_checkpoint start = par_here(f);
    par_merge_job *job = PAR_NEW(f, given);
    job->keys_out = keys_out->layout.base;
    if (values_out) job->values_out = values_out->layout.base, job->value_size = values_out->type.size;
    par_staging *s = stage_order(f, &job->order);
    par_add_step(f, par_staged_step(s, PAR_PREPARE(f, merge, job)),
                 par_is_callers(keys_out) || par_is_callers(values_out));
    par_release_since(f, start);
}

void par_add_set(par_frame *f, par_set_job given, const par_expr *out, par_expr *kept) {
    par_checkpoint start = par_here(f);
    par_set_job *job = PAR_NEW(f, given);
    job->out = out ? out->layout.base : NULL;
    job->kept = par_landing(f, kept, par_number(PAR_I64));
    par_staging *s = stage_order(f, &job->order);
    par_add_step(f, par_staged_step(s, PAR_PREPARE(f, set, job)),
                 par_is_callers(out) || lands_with_caller(kept, job->kept));
    par_deliver(f, kept, job->kept);
    par_release_since(f, start);
}
