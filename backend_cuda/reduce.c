#include "backend_cuda/grids/grids.h"
#include "backend_cuda/primitives.h"

enum { MOST_ROUNDS = 32, MOST_GRID_ROUNDS = 4, WARPS = PAR_REDUCE_THREADS / 32 };

/* Where the blocks' partial results are too many for the last block to join, they are a job of their own. */
typedef struct {
    par_expr partials;
    par_reduce_job job;
    par_step *step;
} second_pass;

/* What the kernel needs to find the coordinates of a value that has windows. */
typedef struct {
    par_grid_plan plan;
    par_gpu_grid words;
    par_expr constant;
} reduction_grid;

typedef struct {
    par_step step;
    const par_reduce_job *job;
    par_kernel kernel;
    int64_t tile, vector;
    void *partials;
    second_pass *second;
    reduction_grid *grid;
} reduce_step;

/* Blocks that read neighbours find them in the cache only if all move through the range together. */
static int most_rounds(const reduce_step *s) { return s->grid ? MOST_GRID_ROUNDS : MOST_ROUNDS; }

static bool needs_second_pass(const reduce_step *s, int64_t blocks) {
    return blocks > (int64_t)MOST_ROUNDS * PAR_REDUCE_THREADS * PAR_PARTIALS_VECTOR(s->job->value->type.size);
}

/* The elements for each block. A few tiles are cut smaller, so that all multiprocessors have some. */
static int64_t share_of(const par_call *call, const reduce_step *s, int64_t count) {
    int64_t share = s->tile, processors = par_min64(call->lane->context->multiprocessors, PAR_REDUCE_BLOCKS);
    if (count <= share) return share;
    while (share < most_rounds(s) * s->tile && count > share * PAR_REDUCE_BLOCKS) share *= 2;
    while (share > PAR_REDUCE_THREADS * s->vector && 2 * count <= share * processors) share /= 2;
    return share;
}

static par_status run_reduce(par_call *call, par_step *step) {
    const reduce_step *s = (reduce_step *)step;
    const par_reduce_job *job = s->job;
    const int64_t share = share_of(call, s, job->range.count), blocks = par_ceil_div(job->range.count, share);
    par_gpu_reduce_job gpu = {
        job->range.first,     job->range.first + job->range.count, s->partials, job->result, par_counters(call),
        (int)(share / WARPS), .has_init = job->init != NULL};
    if (s->grid) s->grid->words.whole = par_vectors_are_aligned(&s->kernel);
    if (!needs_second_pass(s, blocks))
        return par_launch(call, &s->kernel, blocks, PAR_REDUCE_THREADS, &gpu, sizeof gpu);

    gpu.result = NULL;
    PAR_OR_RETURN(par_launch(call, &s->kernel, blocks, PAR_REDUCE_THREADS, &gpu, sizeof gpu));
    s->second->job.range.count = blocks;
    s->second->job.result = job->result;
    return s->second->step->run(call, s->second->step);
}

static par_status prepare_second_pass(par_call *call, reduce_step *s, int64_t blocks) {
    const par_reduce_job *job = s->job;
    second_pass *p = s->second = par_call_memory(call, sizeof *p, _Alignof(second_pass));
    if (!p) return PAR_ERROR_MEMORY;
    par_type type = job->value->type;
    p->partials = (par_expr){PAR_ARRAY, type, .place = PAR_DEVICE, .layout = par_dense_layout(s->partials, type)};
    p->job = (par_reduce_job){.range = {0, blocks}, .value = &p->partials, .op = job->op, .init = job->init};
    return par_cuda_reduce(call, &p->job, &p->step);
}

/* A short range leaves most of a tile idle, yet its code must be fetched. That shows where calls follow closely, so a
 * graph gets a smaller kernel, unless it would have needed no compiler. */
static bool is_short_replay(const par_call *call, const reduce_step *s) {
    const par_reduce_job *job = s->job;
    const bool may_be_precompiled =
        job->op->kind != PAR_CALL && (job->value->kind == PAR_ARRAY || job->value->kind == PAR_CONVERT);
    return call->lane->graph && !may_be_precompiled &&
           job->range.count <= PAR_REDUCE_THREADS * s->vector * 2 * call->lane->context->multiprocessors;
}

static void name_flat_kernel(par_call *call, reduce_step *s, const par_survey *survey) {
    const int held = survey->size, size = survey->array_size ? survey->array_size : held;
    s->vector = PAR_REDUCE_VECTOR(size, held);
    s->tile = (int64_t)PAR_REDUCE_THREADS * PAR_REDUCE_ITEMS(size, held);
    if (is_short_replay(call, s)) {
        s->tile = PAR_REDUCE_THREADS * s->vector;
        par_name_kernel(&s->kernel, call, "reduce<shape<%d,%d,1>", PAR_REDUCE_THREADS, (int)s->vector);
    } else if (held == size)
        par_name_kernel(&s->kernel, call, "reduce<reduce_shape<%d>", size);
    else
        par_name_kernel(&s->kernel, call, "reduce<reduce_shape<%d,%d>", size, held);
    par_spell(&s->kernel, s->job->value);
}

static par_status name_grid_kernel(par_call *call, reduce_step *s, const par_survey *survey) {
    reduction_grid *g = s->grid = par_call_memory(call, sizeof *g, _Alignof(reduction_grid));
    if (!g) return PAR_ERROR_MEMORY;
    g->plan = (par_grid_plan){.lattice = par_lattice_of(survey)};
    memcpy(g->plan.reach, survey->reach, sizeof survey->reach);
    const int64_t *extent = g->plan.lattice.extent;
    g->plan.names_edges = par_fills_the_gpu(call, s->job->range);
    int vector = g->plan.names_edges ? par_patch_vector(survey, &g->plan.lattice) : 1;
    /* Vectors start at multiples of their length in the flat index, so they must not run from row to row. */
    while (extent[0] % vector && extent[1] * extent[2] > 1) vector /= 2;
    int groups = survey->size > PAR_LARGEST_ON_LATTICE || !g->plan.names_edges ? 1 : vector > 1 ? 2 : 4;
    g->plan.vector = vector;
    g->words = (par_gpu_grid){.width = par_divisor(extent[0]), .height = par_divisor(extent[1])};
    g->constant =
        (par_expr){PAR_CONSTANT, {PAR_STRUCT, sizeof g->words, _Alignof(par_gpu_grid), 0}, .value = &g->words};
    s->vector = vector;
    s->tile = (int64_t)PAR_REDUCE_THREADS * vector * groups;
    par_name_kernel(&s->kernel, call, "reduce<grid_reduce_shape<%d,%d>", vector, groups);
    par_spell_on_grid(&s->kernel, &g->constant, s->job->value, &g->plan);
    return PAR_OK;
}

par_status par_cuda_reduce(par_call *call, const par_reduce_job *job, par_step **step) {
    par_store value = {NULL, job->value};
    const par_survey survey = par_survey_stores((par_stores){1, &value});
    if (survey.window && !par_windows_fit_a_thread(&survey, 1, 1)) return par_reduce_in_pieces(call, job, step);

    reduce_step *s = par_new_step(call, sizeof *s, run_reduce, step);
    if (!s) return PAR_ERROR_MEMORY;
    par_type type = job->value->type;
    s->job = job;
    if (survey.window)
        PAR_OR_RETURN(name_grid_kernel(call, s, &survey));
    else
        name_flat_kernel(call, s, &survey);
    s->kernel.awaits = true;
    par_spell(&s->kernel, job->op);
    par_spell_init(&s->kernel, job->init, type);
    PAR_OR_RETURN(par_load_kernel(call, &s->kernel, survey.window ? "reduce_grid.cuh" : "reduce.cuh"));

    if (job->range.count <= s->tile) return PAR_OK;
    /* A shorter range may take more blocks, with smaller shares. */
    int64_t most_blocks = par_min64(par_ceil_div(job->range.count, PAR_REDUCE_THREADS), PAR_REDUCE_BLOCKS);
    most_blocks = par_max64(most_blocks, par_ceil_div(job->range.count, most_rounds(s) * s->tile));
    PAR_OR_RETURN(par_check_blocks(call, most_blocks));
    s->partials = par_scratch(call, PAR_DEVICE, (size_t)most_blocks * type.size);
    if (!s->partials) return PAR_ERROR_MEMORY;
    return needs_second_pass(s, most_blocks) ? prepare_second_pass(call, s, most_blocks) : PAR_OK;
}
