/* Scans along an axis. The pieces of long lines post their totals on a board of bounded size, so a large grid is
 * scanned a box at a time, with a carry from each box to the one below it. */
#include "backend_cuda/primitives.h"
#include "backend_cuda/tiling.h"

enum { FEWEST_PIECES = 8 }; /* of a line in a box, which keeps the carry small beside the board */

typedef struct {
    par_step step;
    const par_scan_along_job *job;
    par_tiler tiler;
    par_kernel kernel;
    int64_t blocks, rows, columns; /* of the largest box */
    par_gpu_board *board;
    void *carry;
} scan_step;

static int64_t words_per_tile(const scan_step *s) {
    return s->tiler.tiling.tile_columns * par_ceil_div(s->job->value->type.size, sizeof(uint32_t));
}

static size_t board_bytes(const scan_step *s, const par_line_tiling *box) {
    return offsetof(par_gpu_board, words) + (size_t)(par_thread_blocks(box) * words_per_tile(s)) * sizeof(uint64_t);
}

/* Scans some columns of some blocks from top to bottom. */
static par_status scan_columns(par_call *call, const scan_step *s, int64_t first, int64_t blocks, int64_t column) {
    const par_scan_along_job *job = s->job;
    const int64_t inner = job->lines.inner, length = job->lines.length, skipped = column * job->value->type.size;
    par_gpu_scan_along_job gpu = {.board = s->board,
                                  .carry_in = job->carry_in ? (const char *)job->carry_in + skipped : NULL,
                                  .carry_out = s->carry,
                                  .exclusive = job->mode == PAR_EXCLUSIVE};
    for (int64_t row = 0; row < length; row += s->rows, gpu.carry_in = s->carry) {
        gpu.tiling = par_tile_box(&s->tiler, first + row * inner + column, blocks, par_min64(length - row, s->rows),
                                  par_min64(inner - column, s->columns));
        if (row + s->rows >= length) gpu.carry_out = job->carry_out ? (char *)job->carry_out + skipped : NULL;
        if (gpu.tiling.pieces > 1) PAR_OR_RETURN(par_clear(call, s->board, board_bytes(s, &gpu.tiling)));
        PAR_OR_RETURN(par_launch(call, &s->kernel, par_thread_blocks(&gpu.tiling), s->tiler.threads, &gpu, sizeof gpu));
    }
    return PAR_OK;
}

static par_status run_scan(par_call *call, par_step *step) {
    const scan_step *s = (scan_step *)step;
    const par_lines *lines = &s->job->lines;
    const int64_t block_size = lines->length * lines->inner, blocks = lines->range.count / block_size;
    for (int64_t block = 0; block < blocks; block += s->blocks) {
        const int64_t first = lines->range.first + block * block_size;
        for (int64_t column = 0; column < lines->inner; column += s->columns)
            PAR_OR_RETURN(scan_columns(call, s, first, par_min64(blocks - block, s->blocks), column));
    }
    return PAR_OK;
}

/* Shrinks the box until its tiles fit on the board. */
static par_status prepare_board(par_call *call, scan_step *s) {
    const par_line_tiling *t = &s->tiler.tiling;
    const int64_t tiles = PAR_CHAIN_WORDS / words_per_tile(s);
    const int64_t pieces = par_min64(t->pieces, par_max64(tiles / t->strips, FEWEST_PIECES));
    s->rows = par_min64(s->rows, pieces * t->tile_rows);
    s->columns = par_min64(s->columns, tiles / pieces * t->tile_columns);
    s->blocks = par_min64(s->blocks, par_max64(tiles / (t->pieces * t->strips), 1));

    const par_line_tiling box = par_tile_box(&s->tiler, 0, s->blocks, s->rows, s->columns);
    s->board = par_scratch(call, PAR_DEVICE, board_bytes(s, &box));
    if (!s->board) return PAR_ERROR_MEMORY;
    if (s->rows == t->length) return PAR_OK;
    s->carry = par_scratch(call, PAR_DEVICE, (size_t)s->columns * s->job->value->type.size);
    return s->carry ? PAR_OK : PAR_ERROR_MEMORY;
}

par_status par_cuda_scan_along(par_call *call, const par_scan_along_job *job, par_step **step) {
    scan_step *s = par_new_step(call, sizeof *s, run_scan, step);
    if (!s) return PAR_ERROR_MEMORY;
    s->job = job;
    s->tiler = par_tile_lines(&job->lines, job->value->type.size, job->value, job->out, false);

    par_kernel *k = &s->kernel;
    par_name_tiled_kernel(k, call, "scan_along", &s->tiler);
    par_spell(k, job->out);
    par_spell(k, job->value);
    par_spell(k, job->op);
    par_spell_init(k, job->init, job->value->type);
    PAR_OR_RETURN(par_load_kernel(call, k, "scan_along.cuh"));

    const par_line_tiling *t = &s->tiler.tiling;
    s->blocks = t->blocks, s->rows = t->length, s->columns = t->inner;
    return t->pieces > 1 ? prepare_board(call, s) : par_check_blocks(call, par_thread_blocks(t));
}
