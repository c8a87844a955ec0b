/* Choosing where a block keeps its share of a scatter: see kernels/scatter.cuh. */
#include "backend_cuda/kernels/scatter_plan.h"
#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/launch.h"

enum { WARP = 32, CELL_MULTIPLE = 4 /* keeps each column's cells aligned */ };

typedef struct {
    const char *method;
    int copies, cells, row_bytes;
    int64_t hot_slots, used_cells;
} cell_plan;

typedef struct {
    par_step step;
    const par_scatter_job *job;
    par_kernel kernel, join_blocks;
    cell_plan plan;
    int64_t share; /* the fewest elements that are worth a block */
    void *partials;
    uint8_t *present;
} scatter_step;

static bool counts(const par_scatter_column *c) {
    return c->identity && c->op->op == PAR_OP_PLUS_ && c->value->kind == PAR_CONSTANT && par_is_integer(c->value->type);
}

static int cell_bytes(const par_scatter_column *c) {
    return counts(c) ? (int)sizeof(uint32_t) : c->identity ? c->value->type.size : par_locked_bytes(c->value->type);
}

/* Whether shared memory has an instruction for it, so that threads which collide need not try again. */
static bool is_native(const par_scatter_column *c) {
    return c->identity && par_is_integer(c->value->type) && (c->value->type.size == 4 || c->op->op == PAR_OP_PLUS_);
}

static cell_plan plan_cells(const par_scatter_job *job) {
    cell_plan p = {.row_bytes = cell_bytes(job->column)};
    bool native = is_native(job->column);
    for (int k = 1; k < job->columns; k++)
        p.row_bytes += cell_bytes(&job->column[k]), native &= is_native(&job->column[k]);
    p.cells = PAR_SCATTER_CELL_BYTES / p.row_bytes / CELL_MULTIPLE * CELL_MULTIPLE;
    p.copies = (int)par_max64(PAR_FITTING(PAR_SCATTER_COPY_BYTES, p.row_bytes), PAR_SCATTER_FEWEST_COPIES);

    if (job->slots < p.cells / (native ? 1 : p.copies)) {
        p.method = "copied";
        p.copies = PAR_FITTING(p.cells, job->slots + 1);
        p.used_cells = job->slots * p.copies;
        return p;
    }
    bool shared = !job->column->identity || job->slots <= p.cells - PAR_SCATTER_FEWEST_HOT * p.copies;
    p.method = shared ? "hot_or_shared" : "hot_or_total";
    p.used_cells = shared ? job->slots : 0;
    p.hot_slots = par_min64((p.cells - p.used_cells) / p.copies, PAR_SCATTER_MOST_HOT);
    return p;
}

/* A cell counts in 32 bits, which limits a block's share. */
static int64_t blocks_for(const scatter_step *s, int64_t count) {
    int64_t blocks = par_max64(par_resident_blocks(&s->kernel, PAR_SCATTER_THREADS), par_ceil_div(count, INT32_MAX));
    return par_min64(blocks, par_ceil_div(count, s->share));
}

static par_status run_scatter(par_call *call, par_step *step) {
    const scatter_step *s = (scatter_step *)step;
    const par_scatter_job *job = s->job;
    int64_t blocks = job->resets ? 1 : blocks_for(s, job->range.count);
    par_gpu_scatter_job gpu = {
        job->range.first, job->range.first + job->range.count, (uint64_t)job->slots, job->flag,  s->partials,
        s->present,       (unsigned)s->plan.hot_slots,         (unsigned)blocks,     job->resets};
    PAR_OR_RETURN(par_launch(call, &s->kernel, blocks, PAR_SCATTER_THREADS, &gpu, sizeof gpu));
    if (!s->partials) return PAR_OK;
    return par_launch(call, &s->join_blocks, par_ceil_div(job->slots, PAR_JOIN_BLOCKS_THREADS / WARP),
                      PAR_JOIN_BLOCKS_THREADS, &gpu, sizeof gpu);
}

static par_status prepare_join(par_call *call, scatter_step *s) {
    const par_scatter_column *c = s->job->column;
    size_t places = (size_t)(blocks_for(s, s->job->range.count) * s->job->slots);
    s->partials = par_scratch(call, PAR_DEVICE, places * (c->value->type.size + sizeof *s->present));
    if (!s->partials) return PAR_ERROR_MEMORY;
    s->present = (uint8_t *)s->partials + places * c->value->type.size;
    par_name_kernel(&s->join_blocks, call, "join_blocks<");
    par_spell(&s->join_blocks, c->totals);
    par_spell(&s->join_blocks, c->op);
    return par_load_kernel(call, &s->join_blocks, "scatter.cuh");
}

static void spell_columns(par_kernel *k, const par_scatter_job *job, int cells) {
    int byte = 0;
    for (const par_scatter_column *c = job->column; c < job->column + job->columns; byte += cells * cell_bytes(c++)) {
        par_text_printf(&k->name, ",column<%zu,%d,%s", k->words, byte, counts(c) ? "true" : "false");
        par_spell(k, c->totals);
        par_spell(k, c->value);
        par_spell(k, c->op);
        par_spell(k, c->identity);
        par_text_put(&k->name, ">");
    }
}

/* The bytes of an element's values in registers, where a count takes none. */
static int held_bytes(const par_scatter_job *job) {
    int bytes = 0;
    for (int k = 0; k < job->columns; k++) bytes += counts(&job->column[k]) ? 0 : job->column[k].value->type.size;
    return bytes;
}

static int item_size(const par_scatter_job *job, const cell_plan *plan) {
    int size = par_shaping_size(job->slot);
    for (int k = 0; k < job->columns; k++) size = par_widest(size, job->column[k].value);
    return (int)par_max64(par_max64(size, held_bytes(job)), plan->hot_slots ? (int)sizeof(uint32_t) : 1);
}

static int blocks_per_multiprocessor(const par_scatter_job *job) {
    if (job->columns == 1 && job->column->identity) return PAR_SCATTER_BLOCKS;
    return held_bytes(job) > PAR_SCATTER_BYTES ? 1 : 2;
}

par_status par_cuda_scatter(par_call *call, const par_scatter_job *job, par_step **step) {
    scatter_step *s = par_new_step(call, sizeof *s, run_scatter, step);
    if (!s) return PAR_ERROR_MEMORY;
    s->job = job;
    s->plan = plan_cells(job);
    int size = item_size(job, &s->plan), blocks = blocks_per_multiprocessor(job);
    s->share = par_max64(par_tile_elements(PAR_SCATTER_THREADS, PAR_SCATTER_BYTES, size), s->plan.used_cells);
    par_name_kernel(&s->kernel, call, "scatter<scatter_shape<%d,%d>,%s,%d,%d,%s", size, blocks, s->plan.method,
                    s->plan.copies, s->plan.cells, job->flag ? "true" : "false");
    par_spell(&s->kernel, job->slot);
    spell_columns(&s->kernel, job, s->plan.cells);
    PAR_OR_RETURN(par_load_kernel(call, &s->kernel, "scatter.cuh"));
    return job->column->identity ? PAR_OK : prepare_join(call, s);
}
