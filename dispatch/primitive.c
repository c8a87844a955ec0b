#include "dispatch/primitive.h"

#include "dispatch/result.h"
#include "dispatch/staging/stage.h"
#include "dispatch/temporary.h"

/* Runs one job, and takes back its scratch. */
#define RUN(f, primitive, job)                                     \
    do {                                                           \
        par_checkpoint before_ = par_here(f);                      \
        par_try(f, (f)->call.backend->primitive(&(f)->call, job)); \
        par_go_back(f, before_);                                   \
    } while (0)

/* Without a lane, the call has seen host memory alone. */
static bool all_on_host(par_frame *f) {
    par_start(f);
    return !f->call.lane;
}

static par_staging staging(par_frame *f, par_range range) { return par_begin_staging(f, par_on_gpu(f), range); }

static void stage_store(par_staging *s, par_store *store, par_writing writing) {
    par_stage_input(s, &store->value);
    par_stage_output(s, &store->out, writing);
}

static bool is_copy_through_gpu(par_frame *f, const par_map_job *job) {
    const par_expr *to = job->store[0].out, *from = job->store[0].value;
    return to && to->kind == PAR_ARRAY && from->kind == PAR_ARRAY && !job->store[1].value &&
           (par_on_gpu(f) || to->place == PAR_DEVICE || from->place == PAR_DEVICE);
}

void par_run_map(par_frame *f, par_map_job job) {
    if (!job.range.count) return;
    if (all_on_host(f)) {
        RUN(f, map, &job);
        return;
    }
    if (is_copy_through_gpu(f, &job)) {
        par_transfer(f, job.store[0].out, job.store[0].value, job.range);
        return;
    }
    par_checkpoint start = par_here(f);
    par_staging s = staging(f, job.range);
    stage_store(&s, &job.store[0], PAR_IN_STEP);
    stage_store(&s, &job.store[1], PAR_IN_STEP);
    par_plan(&s);
    while (par_next_chunk(&s, &job.range)) RUN(f, map, &job);
    par_go_back(f, start);
}

void par_assign(par_frame *f, par_expr *out, par_expr *value, int64_t n) {
    if (!n) return;
    par_run_map(f,
                (par_map_job){{0, n}, .store = {{out, out ? par_convert(f, value, out->type, "the output") : value}}});
}

static par_reach stencil_reach(const par_stencil_job *job) {
    int64_t row = job->height == 1 ? 1 : job->width, border = 2 * (int64_t)job->radius;
    if (job->edge != PAR_EDGE_NONE)
        return (par_reach){job->range.count, job->radius * row, job->radius * row, .wraps = job->edge == PAR_EDGE_WRAP};
    if (job->height == 1) return (par_reach){job->width + border, .after = border};
    return (par_reach){(job->height + border) * (row + border), .after = border * (row + border), row, row + border};
}

void par_run_stencil(par_frame *f, par_stencil_job job) {
    par_checkpoint start = par_here(f);
    par_staging s = staging(f, job.range);
    stage_store(&s, &job.store, PAR_IN_STEP);
    s.reach = stencil_reach(&job);
    par_stage_input(&s, &job.in);
    if (job.height > 1) s.unit = job.width;
    par_plan(&s);
    while (par_next_chunk(&s, &job.range)) RUN(f, stencil, &job);
    par_go_back(f, start);
}

/* Chunks are powers of two, so reducing their results continues the tree of a floating-point sum. */
void par_run_reduce(par_frame *f, par_reduce_job job, par_expr *result) {
    if (!job.range.count) {
        if (job.init->kind == PAR_CONSTANT)
            par_set_result(f, result, job.init->value);
        else
            par_assign(f, result, job.init, 1);
        return;
    }
    par_checkpoint start = par_here(f);
    par_type type = job.value->type;
    job.result = par_landing(f, result, type);
    if (all_on_host(f)) {
        RUN(f, reduce, &job);
    } else {
        par_staging s = staging(f, job.range);
        par_stage_input(&s, &job.value);
        par_stage_input(&s, &job.op);
        par_plan(&s);
        par_reduce_job last = job;
        if (s.chunks > 1) {
            last.range = (par_range){0, s.chunks};
            last.value = par_temporary(f, type, s.chunks);
            job.init = NULL;
            PAR_REHEARSAL(f) RUN(f, reduce, &last);
        }
        while (par_next_chunk(&s, &job.range)) {
            if (s.chunks > 1) job.result = par_address_of(&last.value->layout, s.issued - 1);
            RUN(f, reduce, &job);
            if (s.chunks > 1 && s.issued == s.chunks) RUN(f, reduce, &last);
        }
        job.result = last.result;
    }
    par_deliver(f, result, job.result);
    par_go_back(f, start);
}

static int64_t extreme_of_chunks(par_frame *f, par_staging *s, par_extreme_job job) {
    int64_t *indices = par_shared_cells(f, s->chunks + 1, par_number(PAR_I64));
    par_expr *best = par_temporary(f, job.value->type, s->chunks);
    par_extreme_job last = {{0, s->chunks}, best, job.order, job.reversed, &indices[s->chunks], NULL};
    while (par_next_chunk(s, &job.range)) {
        job.index = &indices[s->issued - 1];
        job.best = par_address_of(&best->layout, s->issued - 1);
        RUN(f, extreme, &job);
    }
    RUN(f, extreme, &last);
    par_wait(f);
    return f->call.rehearsal ? 0 : indices[*last.index];
}

void par_run_extreme(par_frame *f, par_extreme_job job, par_expr *index) {
    if (!job.range.count) {
        par_set_size(f, index, 0);
        return;
    }
    par_checkpoint start = par_here(f);
    par_staging s = staging(f, job.range);
    par_stage_input(&s, &job.value);
    par_stage_input(&s, &job.order);
    par_plan(&s);
    if (s.chunks > 1) {
        par_set_size(f, index, extreme_of_chunks(f, &s, job));
    } else {
        job.index = par_landing(f, index, par_number(PAR_I64));
        while (par_next_chunk(&s, &job.range)) RUN(f, extreme, &job);
        par_deliver(f, index, job.index);
    }
    par_go_back(f, start);
}

/* The first match in the chunks from *checked up to `computed`, or -1. */
static int64_t first_match(const par_staging *s, const int64_t *found, int64_t *checked, int64_t computed) {
    for (; *checked < computed; ++*checked) {
        par_range chunk = par_chunk(s, *checked);
        if (found[*checked] < chunk.first + chunk.count) return found[*checked];
    }
    return -1;
}

int64_t par_run_find(par_frame *f, par_range range, par_expr *test) {
    int64_t end = range.first + range.count, checked = 0;
    if (range.count <= 0) return end;
    par_checkpoint start = par_here(f);
    par_staging s = staging(f, range);
    par_stage_input(&s, &test);
    par_plan(&s);
    int64_t *found = par_shared_cells(f, s.chunks, par_number(PAR_I64));
    while (par_next_chunk(&s, &range)) {
        RUN(f, find, (&(par_find_job){range, test, &found[s.issued - 1]}));
        if (first_match(&s, found, &checked, s.on_gpu ? s.computed : s.issued) >= 0) s.chunks = s.issued;
    }
    par_wait(f);
    int64_t match = first_match(&s, found, &checked, s.issued);
    par_go_back(f, start);
    return match < 0 ? end : match;
}

void par_run_histogram(par_frame *f, par_histogram_job job) {
    par_checkpoint start = par_here(f);
    par_staging s = staging(f, job.range);
    par_stage_input(&s, &job.bin);
    par_plan(&s);
    for (job.restart = true; par_next_chunk(&s, &job.range); job.restart = false) RUN(f, histogram, &job);
    par_go_back(f, start);
}

/* Runs a job that counts into *counter. */
#define RUN_COUNTING(f, s, primitive, job, counter, result)                                       \
    do {                                                                                          \
        bool staged_ = par_plan(s);                                                               \
        while (par_next_chunk(s, &(job).range)) {                                                 \
            (job).counter = staged_ ? par_tally(s) : par_landing(f, result, par_number(PAR_I64)); \
            RUN(f, primitive, &(job));                                                            \
        }                                                                                         \
        if (staged_)                                                                              \
            par_set_size(f, result, (s)->total);                                                  \
        else                                                                                      \
            par_deliver(f, result, (job).counter);                                                \
    } while (0)

static void scan_chunks(par_frame *f, par_staging *s, par_scan_job job) {
    par_plan(s);
    par_expr *carries = s->chunks > 1 ? par_temporary(f, job.value->type, 2) : NULL;
    while (par_next_chunk(s, &job.range)) {
        job.carry_in = job.carry_out;
        job.carry_out = carries ? par_address_of(&carries->layout, s->issued % 2) : NULL;
        RUN(f, scan, &job);
    }
}

void par_run_scan(par_frame *f, par_scan_job job, par_expr *runs) {
    if (!job.range.count) {
        par_set_size(f, runs, 0);
        return;
    }
    par_checkpoint start = par_here(f);
    par_staging s = staging(f, job.range);
    s.reach.whole = job.mode == PAR_RUNS;
    par_stage_input(&s, &job.value);
    par_stage_input(&s, &job.op);
    par_stage_input(&s, &job.heads);
    par_stage_output(&s, &job.out, job.mode == PAR_RUNS ? PAR_KEPT : PAR_IN_STEP);
    stage_store(&s, &job.keys, PAR_KEPT);
    if (job.mode == PAR_RUNS)
        RUN_COUNTING(f, &s, scan, job, runs, runs);
    else
        scan_chunks(f, &s, job);
    par_go_back(f, start);
}

void par_run_select(par_frame *f, par_select_job job, par_expr *count) {
    if (!job.range.count) {
        par_set_size(f, count, 0);
        return;
    }
    par_checkpoint start = par_here(f);
    par_staging s = staging(f, job.range);
    stage_store(&s, &job.kept[0], PAR_KEPT);
    stage_store(&s, &job.kept[1], PAR_KEPT);
    par_stage_input(&s, &job.test);
    par_stage_output(&s, &job.rejected, PAR_REJECTED);
    RUN_COUNTING(f, &s, select, job, count, count);
    par_go_back(f, start);
}

/* Brings an order's tables within reach. It writes none, so nothing is left to do afterwards. */
static void stage_order(par_frame *f, par_expr **order) {
    par_staging s = staging(f, (par_range){0, 1});
    par_stage_input(&s, order);
    par_plan(&s);
}

void par_run_sort(par_frame *f, par_sort_job job) {
    par_checkpoint start = par_here(f);
    stage_order(f, &job.order);
    RUN(f, sort, &job);
    par_go_back(f, start);
}

void par_run_merge(par_frame *f, par_merge_job job) {
    par_checkpoint start = par_here(f);
    stage_order(f, &job.order);
    RUN(f, merge, &job);
    par_go_back(f, start);
}

int64_t par_run_set(par_frame *f, par_set_job job) {
    if (!job.count[0] && !job.count[1]) return 0;
    par_checkpoint start = par_here(f);
    stage_order(f, &job.order);
    job.kept = par_shared_cells(f, 1, par_number(PAR_I64));
    RUN(f, set, &job);
    par_wait(f);
    int64_t kept = *job.kept;
    par_go_back(f, start);
    return kept;
}
