/* Reductions and extremes along an axis. Where lines are cut into pieces, a pass leaves a result for each piece, and
 * those are the lines of the next pass. */
#include "backend_cuda/primitives.h"
#include "backend_cuda/tiling.h"

/* What either job asks for. */
typedef struct {
    const par_lines *lines;
    const par_expr *value, *op, *init; /* `op` is the order, for an extreme */
    const par_expr *totals;            /* gets the reduction, or the extreme element */
    const par_expr *positions;
    bool is_extreme, reversed;
} fold;

typedef struct fold_pass {
    par_step step;
    const par_lines *lines;
    const long long *source_positions; /* in a later pass of an extreme */
    bool has_init;
    par_tiler tiler;
    par_kernel kernel;
    /* If there are pieces: their results, and the pass that folds those. */
    par_expr totals, positions;
    par_lines pieces;
    par_step *next;
} fold_pass;

static par_status run_pass(par_call *call, par_step *step) {
    fold_pass *p = (fold_pass *)step;
    const par_gpu_fold_job gpu = {par_tile_range(&p->tiler, p->lines->range), p->next ? 0 : p->lines->first_line,
                                  p->source_positions, p->has_init};
    const par_line_tiling *t = &gpu.tiling;
    PAR_OR_RETURN(par_launch(call, &p->kernel, par_thread_blocks(t), p->tiler.threads, &gpu, sizeof gpu));
    if (!p->next) return PAR_OK;
    p->pieces.range.count = t->blocks * t->pieces * t->inner;
    p->pieces.first_line = p->lines->first_line;
    return p->next->run(call, p->next);
}

static bool holds_indices(const fold *f) { return f->value->type.size > PAR_MAX_ACCUMULATOR; }

/* The bytes of a tile to allow for each element. The rows beside an extreme's totals outweigh the smallest elements. */
static unsigned room_for_element(const fold *f) {
    const unsigned size = f->value->type.size;
    return holds_indices(f) ? sizeof(int64_t) : f->is_extreme && size <= 2 ? 2 * size : size;
}

static par_status load_kernel(par_call *call, fold_pass *p, const fold *f) {
    par_kernel *k = &p->kernel;
    par_name_tiled_kernel(k, call, f->is_extreme ? "extreme_along" : "reduce_along", &p->tiler);
    if (f->is_extreme) {
        par_text_put(&k->name, f->reversed ? ",true" : ",false");
        par_text_put(&k->name, holds_indices(f) ? ",true" : ",false");
        par_spell(k, f->positions);
    }
    par_spell(k, f->totals);
    par_spell(k, f->value);
    par_spell(k, f->op);
    if (!f->is_extreme) par_spell_init(k, f->init, f->value->type);
    p->has_init = f->init != NULL;
    return par_load_kernel(call, k, "fold_along.cuh");
}

static par_status prepare_passes(par_call *call, fold f, par_step **step) {
    for (const long long *source_positions = NULL;;) {
        fold_pass *p = par_new_step(call, sizeof *p, run_pass, step);
        if (!p) return PAR_ERROR_MEMORY;
        p->lines = f.lines;
        p->source_positions = source_positions;
        p->tiler = par_tile_lines(f.lines, room_for_element(&f), f.value, NULL, true);
        const par_line_tiling *t = &p->tiler.tiling;
        PAR_OR_RETURN(par_check_blocks(call, par_thread_blocks(t)));
        if (t->pieces == 1) return load_kernel(call, p, &f);

        const int64_t count = t->blocks * t->pieces * t->inner;
        p->pieces = (par_lines){.range = {0, count}, t->inner, t->pieces};
        PAR_OR_RETURN(par_scratch_array(call, f.value->type, count, &p->totals));
        if (f.is_extreme) PAR_OR_RETURN(par_scratch_array(call, par_number(PAR_I64), count, &p->positions));
        fold of_pieces = f;
        of_pieces.totals = &p->totals, of_pieces.positions = &p->positions, of_pieces.init = NULL;
        PAR_OR_RETURN(load_kernel(call, p, &of_pieces));

        f.lines = &p->pieces, f.value = &p->totals;
        source_positions = (const long long *)p->positions.layout.base;
        step = &p->next;
    }
}

par_status par_cuda_reduce_along(par_call *call, const par_reduce_along_job *job, par_step **step) {
    return prepare_passes(call, (fold){&job->lines, job->value, job->op, job->init, .totals = job->out}, step);
}

par_status par_cuda_extreme_along(par_call *call, const par_extreme_along_job *job, par_step **step) {
    const fold f = {&job->lines,
                    job->value,
                    job->order,
                    .totals = job->best,
                    .positions = job->out,
                    .is_extreme = true,
                    .reversed = job->reversed};
    return prepare_passes(call, f, step);
}
