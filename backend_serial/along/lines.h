/* What the primitives along an axis share: cutting a grid's lines into units of work.
 *
 * A job's blocks are called slabs here, since a block is what a worker evaluates at once. Each slab is `length` rows of
 * `inner` elements, and the work is done on whole rows at once, so that it runs in vectors across the lines. Slabs
 * whose rows are too short for that are turned first: several are laid side by side. */
#ifndef PAR_ALONG_LINES_H
#define PAR_ALONG_LINES_H

#include "backend_serial/tasks.h"

/* A unit is some whole slabs that fit a block, or else one chunk of the rows of one band of a slab's columns. */
typedef struct {
    const par_lines *lines;
    int64_t inner, length;
    int64_t slabs; /* in a unit; 0 if a slab does not fit a block */
    bool turned;   /* whether they are laid side by side */
    int64_t band;  /* columns */
    int64_t shift; /* columns by which each band but the first starts early */
    int64_t chunk; /* rows */
    int64_t bands, chunks;
    int64_t batch; /* rows of a band that fit a block; a power of two */
    bool prefetches;
} par_line_cut;

typedef struct {
    int64_t first; /* element */
    int64_t slab, slabs, column, columns, row, rows;
    int64_t chunk;
} par_line_unit;

/* Cuts into bands of at most `band` columns, if a row is longer than `widest`. Each slab is one chunk. */
par_line_cut par_cut_lines(const par_cpu_plan *plan, const par_lines *lines, int64_t widest, int64_t band);

/* Cuts slabs into chunks of so many rows. */
void par_cut_into_chunks(par_line_cut *cut, int64_t rows);

/* For a job with one result per line: chunks, if the threads would otherwise have too few units. Each chunk then gives
 * a partial result, and those are the elements of the lines that this returns. NULL after a failure, or without chunks.
 */
par_lines *par_cut_for_threads(par_line_cut *cut, par_cpu_plan *plan, int threads);

/* A dense array in scratch for those partial results, or NULL after a failure. */
par_expr *par_partial_results(par_cpu_plan *plan, const par_lines *partial, par_type type);

/* Sets the task's range to this run's units, and aims the lines of the partial results, if any, likewise. */
void par_begin_lines(par_task *task, const par_line_cut *cut, par_lines *partial);

par_line_unit par_line_unit_at(const par_line_cut *cut, int64_t number);

/* While some elements are worked on, asks for as many of a later row or batch, up to a band's length. Hardware
 * prefetchers do not follow a band from row to row, and stop at the end of a page. */
void par_prefetch_after(const par_cpu_plan *plan, const par_line_cut *cut, int64_t first, int64_t count);

/* Where a unit's results go, among the job's or among the partial ones. */
static inline int64_t par_first_result(const par_line_cut *cut, par_line_unit u) {
    return (cut->chunks > 1 ? 0 : cut->lines->first_line) + (u.slab * cut->chunks + u.chunk) * cut->inner + u.column;
}

/* Room for `count` elements that starts a cache line. */
static inline size_t par_reserve_rows(par_cpu_plan *plan, size_t count, par_type type) {
    return par_reserve_room(plan, count * type.size, type.align > PAR_LINE ? type.align : PAR_LINE);
}

/* Transposes `height` rows of `width` cells, each of `bytes`. That turns slabs, and turns them back. */
static inline void par_turn(const par_worker *w, int64_t width, int64_t height, size_t bytes, void *out,
                            const void *in) {
    int64_t cell = (int64_t)bytes;
    w->move->copy_box(height, width, bytes, (par_box){out, cell, height * cell},
                      (par_box){(char *)in, width * cell, cell});
}

/* out[i] = op(left[i], right[i]) for up to a block of elements. `out` may be either. */
static inline void par_join_rows(const par_term *op, const par_worker *w, int64_t count, void *out, const void *left,
                                 const void *right) {
    if (op->expr->kind == PAR_OPERATOR)
        op->kernel((size_t)count, out, left, right);
    else
        par_evaluate_to(op, w, &(par_batch){.count = (size_t)count, .operand = {left, right}}, out);
}

static inline const char *par_evaluate_range(const par_term *term, const par_worker *w, int64_t first, int64_t count) {
    return par_evaluate(term, w, &(par_batch){.first = first, .count = (size_t)count}, NULL);
}

#endif
