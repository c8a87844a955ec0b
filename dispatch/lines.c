/* Staged arrays stream in whole blocks of lines. A block that is larger than a chunk is cut across its lines into
 * bands of rows, each of which is a block to the backend, and the bands' results are then combined. */
#include "dispatch/lines.h"

#include "dispatch/prepare.h"
#include "dispatch/primitive.h"
#include "dispatch/temporary.h"

/* With this many rows in a band, the bands' results are few beside the data. */
enum { FEWEST_ROWS = 1024 };

int64_t par_widest_block(par_frame *f, int64_t length, int64_t element_bytes, int64_t line_bytes) {
    int64_t widest = par_largest_chunk(f, element_bytes) / par_min64(length, FEWEST_ROWS);
    return par_max64(par_min64(widest, par_largest_chunk(f, line_bytes)), 1);
}

static int64_t block_of(par_lines lines) { return lines.inner * lines.length; }

static par_lines make_lines(int64_t inner, int64_t length, int64_t blocks) {
    return (par_lines){{0, inner * length * blocks}, inner, length, 0};
}

/* How a block is cut: `whole` bands of a power of two of rows, so that a float sum keeps its tree, and a shorter one.
 */
typedef struct {
    int64_t rows, whole, rest;
    int64_t count; /* 1 if there is no need to cut */
} bands;

static bands bands_of(par_frame *f, par_lines lines, int64_t element_bytes) {
    int64_t fitting = par_max64(par_largest_chunk(f, element_bytes) / lines.inner, 2);
    if (lines.length <= fitting) return (bands){.count = 1};
    int64_t rows = par_floor_power(fitting);
    return (bands){rows, lines.length / rows, lines.length % rows, par_ceil_div(lines.length, rows)};
}

static void aim_at_first_line(par_staging *s, void *context) {
    par_lines *lines = context;
    lines->first_line = s->range->first / lines->length;
}

static par_staging *stage_lines(par_frame *f, par_lines *lines, par_expr **value, par_expr **op) {
    par_staging *s = par_stage_job(f, &lines->range);
    s->unit = block_of(*lines);
    s->aim = aim_at_first_line, s->context = lines;
    par_stage_input(s, value);
    par_stage_input(s, op);
    return s;
}

static void stage_per_line(par_staging *s, par_lines lines, par_expr **out) {
    s->reach = (par_reach){lines.range.count / lines.length, .slab = block_of(lines), .own_slab = lines.inner};
    par_stage_output(s, out, PAR_IN_STEP);
}

/* ---- Reductions ---- */

static void reduce_blocks(par_frame *f, par_reduce_along_job given) {
    par_checkpoint start = par_here(f);
    par_reduce_along_job *job = PAR_NEW(f, given);
    par_staging *s = stage_lines(f, &job->lines, &job->value, &job->op);
    stage_per_line(s, job->lines, &job->out);
    par_plan_staging(s);
    par_add_step(f, par_staged_step(s, PAR_PREPARE(f, reduce_along, job)), par_is_callers(given.out));
    par_release_since(f, start);
}

static void reduce_bands(par_frame *f, par_reduce_along_job job, bands b, par_expr *value, par_expr *out) {
    par_checkpoint start = par_here(f);
    int64_t inner = job.lines.inner;
    par_expr *partials = par_temporary_beside(f, value, value->type, b.count * inner);
    reduce_blocks(f, (par_reduce_along_job){make_lines(inner, b.rows, b.whole), value, job.op, NULL, partials});
    if (b.rest)
        reduce_blocks(f, (par_reduce_along_job){make_lines(inner, b.rest, 1),
                                                par_slice(f, value, b.whole * b.rows * inner), job.op, NULL,
                                                par_slice(f, partials, b.whole * inner)});
    par_add_reduce_along(f, (par_reduce_along_job){make_lines(inner, b.count, 1), partials, job.op, job.init, out});
    par_release_since(f, start);
}

void par_add_reduce_along(par_frame *f, par_reduce_along_job job) {
    bands b = bands_of(f, job.lines, par_staged_bytes(f, job.value));
    if (b.count == 1) {
        reduce_blocks(f, job);
        return;
    }
    for (int64_t first = 0; first < job.lines.range.count; first += block_of(job.lines))
        reduce_bands(f, job, b, par_slice(f, job.value, first), par_slice(f, job.out, first / job.lines.length));
}

/* ---- Extremes ---- */

static void search_blocks(par_frame *f, par_extreme_along_job given, par_lines lines, par_expr *value, par_expr *out,
                          par_expr *best) {
    par_checkpoint start = par_here(f);
    par_extreme_along_job *job =
        PAR_NEW(f, (par_extreme_along_job){lines, value, given.order, given.reversed, out, best});
    par_staging *s = stage_lines(f, &job->lines, &job->value, &job->order);
    stage_per_line(s, lines, &job->out);
    stage_per_line(s, lines, &job->best);
    par_plan_staging(s);
    par_add_step(f, par_staged_step(s, PAR_PREPARE(f, extreme_along, job)), par_is_callers(out));
    par_release_since(f, start);
}

static par_expr *times(par_frame *f, par_expr *e, int64_t factor) {
    return par_arithmetic(f, PAR_OP_MULTIPLIES_, e, par_integer(f, PAR_I64, factor));
}

static void search_bands(par_frame *f, par_extreme_along_job job, bands b, par_expr *value, par_expr *out) {
    par_checkpoint start = par_here(f);
    int64_t inner = job.lines.inner, n = b.count * inner;
    par_expr *rows = par_temporary(f, par_index_type(b.rows), n), *best = par_temporary(f, value->type, n);
    par_expr *band = par_temporary(f, par_number(PAR_I64), inner);
    search_blocks(f, job, make_lines(inner, b.rows, b.whole), value, rows, best);
    if (b.rest)
        search_blocks(f, job, make_lines(inner, b.rest, 1), par_slice(f, value, b.whole * b.rows * inner),
                      par_slice(f, rows, b.whole * inner), par_slice(f, best, b.whole * inner));
    search_blocks(f, job, make_lines(inner, b.count, 1), best, band, NULL);
    par_expr *row = par_at(f, rows, n, par_arithmetic(f, PAR_OP_PLUS_, times(f, band, inner), par_position(f)));
    par_assign(f, out, par_arithmetic(f, PAR_OP_PLUS_, times(f, band, b.rows), par_cast(f, row, PAR_I64)), inner);
    par_release_since(f, start);
}

void par_add_extreme_along(par_frame *f, par_extreme_along_job job) {
    bands b = bands_of(f, job.lines, par_staged_bytes(f, job.value));
    if (b.count == 1) {
        search_blocks(f, job, job.lines, job.value, job.out, job.best);
        return;
    }
    for (int64_t first = 0; first < job.lines.range.count; first += block_of(job.lines))
        search_bands(f, job, b, par_slice(f, job.value, first), par_slice(f, job.out, first / job.lines.length));
}

/* ---- Scans ---- */

typedef struct {
    par_scan_along_job job;
    char *carries[2]; /* band k leaves its totals in carries[k % 2] */
} banded_scan;

static void pass_carries_on(par_staging *s, void *context) {
    banded_scan *scan = context;
    int64_t band = s->issued - 1;
    scan->job.carry_in = band ? scan->carries[(band - 1) % 2] : NULL;
    scan->job.carry_out = scan->carries[band % 2];
}

/* With carries, the blocks are bands, and each goes on from the one before. */
static void scan_blocks(par_frame *f, banded_scan given) {
    par_checkpoint start = par_here(f);
    banded_scan *scan = PAR_NEW(f, given);
    par_scan_along_job *job = &scan->job;
    par_staging *s = stage_lines(f, &job->lines, &job->value, &job->op);
    par_stage_output(s, &job->out, PAR_IN_STEP);
    if (scan->carries[0]) {
        s->aim = pass_carries_on, s->context = scan;
        s->one_unit_each = true;
        job->carry_out = scan->carries[0];
    }
    par_plan_staging(s);
    par_add_step(f, par_staged_step(s, PAR_PREPARE(f, scan_along, job)), par_is_callers(given.job.out));
    par_release_since(f, start);
}

static par_scan_along_job scan_from(par_frame *f, par_scan_along_job job, int64_t first, par_lines lines) {
    job.lines = lines;
    job.value = par_slice(f, job.value, first);
    job.out = par_slice(f, job.out, first);
    return job;
}

void par_add_scan_along(par_frame *f, par_scan_along_job job) {
    bands b = bands_of(f, job.lines, par_staged_bytes(f, job.value) + par_staged_bytes(f, job.out));
    if (b.count == 1) {
        scan_blocks(f, (banded_scan){.job = job});
        return;
    }
    par_checkpoint start = par_here(f);
    int64_t inner = job.lines.inner;
    const par_layout *totals = &par_temporary(f, job.value->type, 2 * inner)->layout;
    char *carries[] = {totals->base, par_address_of(totals, inner)};
    for (int64_t first = 0; first < job.lines.range.count; first += block_of(job.lines)) {
        scan_blocks(
            f, (banded_scan){scan_from(f, job, first, make_lines(inner, b.rows, b.whole)), {carries[0], carries[1]}});
        if (!b.rest) continue;
        par_scan_along_job last = scan_from(f, job, first + b.whole * b.rows * inner, make_lines(inner, b.rest, 1));
        last.carry_in = carries[(b.whole - 1) % 2];
        scan_blocks(f, (banded_scan){.job = last});
    }
    par_release_since(f, start);
}
