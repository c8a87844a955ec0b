/* A reduction with large windows. A block's tile of the grid is no stretch of the flat index, so it cannot be a branch
 * of the reduction's tree. The values of a piece of the range are mapped to a buffer that the cache holds, and reduced
 * from there. A piece has a power of two of elements, so its total is a node of the same tree. */
#include "backend_cuda/grids/grids.h"
#include "backend_cuda/primitives.h"

enum { PIECE_BYTES = 16 << 20 };

typedef struct {
    par_step step;
    const par_reduce_job *job;
    int64_t piece;
    char *memory; /* the buffer's */
    par_expr buffer, totals;
    par_store store;
    par_map_job fill;
    par_reduce_job of_piece, of_totals;
    par_step *filling, *reducing, *finishing;
} pieces_step;

static par_status run_pieces(par_call *call, par_step *step) {
    pieces_step *s = (pieces_step *)step;
    const par_range range = s->job->range;
    const int64_t pieces = par_ceil_div(range.count, s->piece);
    for (int64_t p = 0; p < pieces; p++) {
        par_range part = {range.first + p * s->piece, par_min64(s->piece, range.count - p * s->piece)};
        s->buffer.layout = par_advance(par_dense_layout(s->memory, s->buffer.type), -part.first);
        s->fill.range = s->of_piece.range = part;
        s->of_piece.result = par_address_of(&s->totals.layout, p);
        PAR_OR_RETURN(s->filling->run(call, s->filling));
        PAR_OR_RETURN(s->reducing->run(call, s->reducing));
    }
    s->of_totals.range.count = pieces;
    s->of_totals.result = s->job->result;
    return s->finishing->run(call, s->finishing);
}

par_status par_reduce_in_pieces(par_call *call, const par_reduce_job *job, par_step **step) {
    pieces_step *s = par_new_step(call, sizeof *s, run_pieces, step);
    if (!s) return PAR_ERROR_MEMORY;
    const par_type type = job->value->type;
    int64_t room = par_min64(PIECE_BYTES, (int64_t)par_gpu_capacity(call) / 8);
    s->job = job;
    s->piece = INT64_C(1) << par_log2_above(room / type.size / 2 + 1);
    const par_range largest = {job->range.first, par_min64(s->piece, job->range.count)};
    const int64_t pieces = par_ceil_div(job->range.count, s->piece);
    PAR_OR_RETURN(par_scratch_array(call, type, largest.count, &s->buffer));
    PAR_OR_RETURN(par_scratch_array(call, type, pieces, &s->totals));
    s->memory = s->buffer.layout.base;

    s->store = (par_store){&s->buffer, job->value};
    s->fill = (par_map_job){.range = largest, .stores = {1, &s->store}};
    s->of_piece = (par_reduce_job){.range = largest, .value = &s->buffer, .op = job->op};
    s->of_totals = (par_reduce_job){.range = {0, pieces}, .value = &s->totals, .op = job->op, .init = job->init};
    PAR_OR_RETURN(par_cuda_map(call, &s->fill, &s->filling));
    PAR_OR_RETURN(par_cuda_reduce(call, &s->of_piece, &s->reducing));
    return par_cuda_reduce(call, &s->of_totals, &s->finishing);
}
