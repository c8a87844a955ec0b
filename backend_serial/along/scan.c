/* A scan of each line. Each row of totals is the row before it joined with a row of elements.
 *
 * A unit has whole lines where there are enough of those to share out. Else the slabs are cut into chunks, which form a
 * chain as a plain scan's tiles do: each is scanned by itself, and the totals before it are then joined to its rows. */
#include "backend_serial/along/lines.h"
#include "backend_serial/plan/parts.h"

typedef struct {
    par_task task;
    const par_scan_along_job *job;
    par_line_cut cut;
    const par_term *value, *op, *out;
    par_scan_loop *scan;
    bool exclusive;
    size_t size;
    size_t totals, other_totals; /* each has room for one more row before it */
    size_t spare, running;       /* a block, and one element */
    size_t carry;                /* in the calling thread's worker: the totals after the last chunk that was linked */
} scan_task;

/* Stores the running totals of dense rows to `out`, going on from the row `before` if they are `started`. */
static void scan_rows(const scan_task *t, const par_worker *w, int64_t rows, int64_t width, const char *in,
                      bool started, const char *before, char *out) {
    size_t bytes = (size_t)width * t->size;
    if (!started) {
        before = memcpy(out, in, bytes);
        rows--, in += bytes, out += bytes;
    }
    if (width == 1) {
        void *running = memcpy(w->room + t->running, before, bytes);
        par_scan_with(t->scan, t->op, w, (size_t)rows, in, NULL, out, running);
        return;
    }
    for (; rows; rows--, in += bytes, before = out, out += bytes) par_join_rows(t->op, w, width, out, before, in);
}

/* Puts the totals from which some lines start in `row`. False if they start from nothing. */
static bool start_lines(const scan_task *t, const par_worker *w, int64_t column, int64_t count, char *row) {
    const par_scan_along_job *job = t->job;
    if (job->carry_in)
        memcpy(row, (const char *)job->carry_in + (size_t)column * t->size, (size_t)count * t->size);
    else if (job->init)
        w->move->fill((size_t)count, t->size, row, job->init->value);
    return job->carry_in || job->init;
}

static void end_lines(const scan_task *t, int64_t column, int64_t count, const char *totals) {
    if (t->job->carry_out)
        memcpy((char *)t->job->carry_out + (size_t)column * t->size, totals, (size_t)count * t->size);
}

/* An exclusive scan's results are the same totals, from one row earlier. */
static const char *results_of(const scan_task *t, const char *totals, int64_t width) {
    return totals - (t->exclusive ? (size_t)width * t->size : 0);
}

/* Scans whole lines. The row before `totals` gets their start, if they have one. */
static void scan_lines(const scan_task *t, const par_worker *w, int64_t rows, int64_t width, const char *in,
                       char *totals) {
    size_t bytes = (size_t)width * t->size;
    bool started = start_lines(t, w, 0, width, totals - bytes);
    scan_rows(t, w, rows, width, in, started, totals - bytes, totals);
    end_lines(t, 0, width, totals + (size_t)(rows - 1) * bytes);
}

static void scan_slabs(const scan_task *t, const par_worker *w, par_line_unit u) {
    int64_t slab = u.rows * u.columns, count = u.slabs * slab;
    const char *in = par_evaluate_range(t->value, w, u.first, count), *results;
    char *totals = w->room + t->totals, *turned = w->room + t->spare;
    if (t->cut.turned) {
        size_t bytes = (size_t)u.columns * t->size;
        par_turn(w, u.rows, u.slabs, bytes, turned, in);
        scan_lines(t, w, u.rows, u.slabs * u.columns, turned, totals);
        par_turn(w, u.slabs, u.rows, bytes, turned, results_of(t, totals, u.slabs * u.columns));
        results = turned;
    } else {
        /* A slab's start overwrites the last totals of the one before, which an exclusive scan does not store. */
        for (int64_t done = 0; done < count; done += slab)
            scan_lines(t, w, u.rows, u.columns, in + (size_t)done * t->size, totals + (size_t)done * t->size);
        results = results_of(t, totals, u.columns);
    }
    par_store_range(t->out, w, u.first, (size_t)count, results);
}

static void scan_band(const scan_task *t, const par_worker *w, par_line_unit u) {
    size_t bytes = (size_t)u.columns * t->size;
    char *totals = w->room + t->totals, *other = w->room + t->other_totals;
    const char *before = totals - bytes;
    bool started = start_lines(t, w, u.column, u.columns, totals - bytes);
    for (int64_t done = 0; done < u.rows; done += t->cut.batch) {
        int64_t rows = par_min64(t->cut.batch, u.rows - done), first = u.first + done * t->cut.inner;
        par_prefetch_after(&t->task.plan, &t->cut, first, rows * u.columns);
        if (t->exclusive && done) memcpy(totals - bytes, before, bytes);
        scan_rows(t, w, rows, u.columns, par_evaluate_range(t->value, w, first, rows * u.columns), started || done,
                  before, totals);
        par_store_range(t->out, w, first, (size_t)(rows * u.columns), results_of(t, totals, u.columns));
        before = totals + (size_t)(rows - 1) * bytes;
        char *used = totals;
        totals = other, other = used;
    }
    end_lines(t, u.column, u.columns, before);
}

/* ---- Chunks ---- */

static par_line_unit unit_of(const scan_task *t, const par_chained_tile *tile) {
    return par_line_unit_at(&t->cut, tile->range.first / t->task.unit);
}

static void load(par_task *task, const par_worker *w, par_chained_tile *tile) {
    const scan_task *t = (scan_task *)task;
    par_line_unit u = unit_of(t, tile);
    size_t bytes = (size_t)u.columns * t->size;
    for (int64_t done = 0; done < u.rows; done += t->cut.batch) {
        int64_t rows = par_min64(t->cut.batch, u.rows - done);
        char *totals = w->room + t->totals + (size_t)done * bytes;
        const char *in = par_evaluate_range(t->value, w, u.first + done * u.columns, rows * u.columns);
        scan_rows(t, w, rows, u.columns, in, done > 0, totals - bytes, totals);
    }
}

/* Puts the totals before a chunk in the row before its own, and notes in `open` whether there are any. */
static void link_chunk(par_task *task, const par_worker *w, par_chained_tile *tile) {
    const scan_task *t = (scan_task *)task;
    par_line_unit u = unit_of(t, tile);
    size_t bytes = (size_t)u.columns * t->size;
    char *carry = task->worker.room + t->carry, *before = w->room + t->totals - bytes;
    const char *last = before + (size_t)u.rows * bytes;
    if (u.row) memcpy(before, carry, bytes);
    tile->open = u.row || start_lines(t, w, 0, u.columns, before);
    if (tile->open)
        par_join_rows(t->op, w, u.columns, carry, before, last);
    else
        memcpy(carry, last, bytes);
    if (u.row + u.rows == t->cut.length) end_lines(t, 0, u.columns, carry);
}

static void store(par_task *task, const par_worker *w, const par_chained_tile *tile) {
    const scan_task *t = (scan_task *)task;
    par_line_unit u = unit_of(t, tile);
    size_t bytes = (size_t)u.columns * t->size;
    char *totals = w->room + t->totals, *carries = w->room + t->spare;
    if (tile->open) {
        w->move->fill((size_t)t->cut.batch, bytes, carries, totals - bytes);
        for (int64_t done = 0; done < u.rows; done += t->cut.batch) {
            char *rows = totals + (size_t)done * bytes;
            par_join_rows(t->op, w, par_min64(t->cut.batch, u.rows - done) * u.columns, rows, carries, rows);
        }
    }
    par_store_range(t->out, w, u.first, (size_t)(u.rows * u.columns), results_of(t, totals, u.columns));
}

static const par_tile_phases phases = {load, link_chunk, store};

static bool scan(par_task *task, const par_worker *w, par_range piece) {
    const scan_task *t = (scan_task *)task;
    PAR_EACH_UNIT(number, task, piece) {
        if (task->phases) {
            par_chained_tile tile = {.range = {number * task->unit, task->unit}};
            load(task, w, &tile);
            link_chunk(task, w, &tile);
            store(task, w, &tile);
        } else {
            (t->cut.slabs ? scan_slabs : scan_band)(t, w, par_line_unit_at(&t->cut, number));
        }
    }
    if (t->out && t->out->streaming) par_end_streaming();
    return true;
}

/* Bands start with a cache line of the output, so that no two threads write one. */
static void begin(par_task *task) {
    scan_task *t = (scan_task *)task;
    const char *out = par_dense_output_at(t->out, t->job->lines.range.first, 1);
    int64_t shift = (int64_t)((uintptr_t)out % PAR_LINE / t->size), band = t->cut.band;
    t->cut.shift = t->cut.bands > 1 && shift < band && band + shift <= (int64_t)task->plan.block ? shift : 0;
    par_begin_lines(task, &t->cut, NULL);
}

/* How the totals are grouped depends on the job and on the backend, but not on the number of threads. */
static void cut_lines(scan_task *t, int threads) {
    const par_cpu_plan *plan = &t->task.plan;
    const par_lines *lines = &t->job->lines;
    const int64_t size = (int64_t)t->size, row = lines->inner * size;
    const int64_t slabs = lines->range.count / (lines->inner * lines->length);
    bool has_few_units = threads && slabs < PAR_ENOUGH_SLABS && row < PAR_ENOUGH_ROW_BYTES;
    int64_t chunk = par_max64(PAR_TILE_BYTES, par_min64(PAR_SCAN_CHUNK_ROWS * row, PAR_LARGE_TILE_BYTES)) / row;
    /* Chunks also keep the rounding error of a long sum small. */
    bool rounds = lines->inner == 1 && !par_is_integer(t->job->op->type);
    if ((has_few_units || rounds) && lines->length > chunk && lines->inner <= (int64_t)plan->block) {
        t->cut = par_cut_lines(plan, lines, INT64_MAX, 0);
        par_cut_into_chunks(&t->cut, chunk);
        t->task.phases = &phases;
        return;
    }
    int64_t bands = par_ceil_div(par_max64(threads, 1), slabs);
    int64_t bytes = (int64_t)par_round_up((size_t)par_ceil_div(row, bands), PAR_LINE);
    int64_t band = par_min64(par_max64(bytes, PAR_NARROWEST_BAND_BYTES), PAR_BAND_BYTES) / size;
    t->cut = par_cut_lines(plan, lines, band, band);
}

par_status par_prepare_scan_along_task(par_call *call, const par_scan_along_job *job, int threads, par_step **step) {
    static const par_task_parts parts = {.begin = begin, .work = scan};
    scan_task *t = PAR_NEW_TASK(scan_task, call, &parts, &job->lines.range);
    if (!t) return PAR_ERROR_MEMORY;
    par_cpu_plan *plan = &t->task.plan;
    par_type type = job->value->type;
    t->job = job;
    t->size = type.size;
    t->exclusive = job->mode == PAR_EXCLUSIVE;
    t->scan = par_scan_loop_of(plan, job->op);
    t->value = par_add_term(plan, job->value);
    t->op = par_add_term(plan, job->op);
    t->out = par_add_output(plan, job->out, par_streaming_pays(job->out, job->lines.range.count, job->value));
    if (job->lines.inner < PAR_VECTOR_ROW) plan->cost += PAR_COST_SCALAR;
    par_choose_block(plan, job->lines.range.count);
    cut_lines(t, threads);

    size_t block = plan->block, most = t->task.phases ? (size_t)(t->cut.chunk * t->cut.inner) : block;
    t->totals = par_reserve_rows(plan, block + most, type) + block * type.size;
    t->other_totals = par_reserve_rows(plan, t->task.phases || t->cut.slabs ? 0 : 2 * block, type) + block * type.size;
    t->spare = par_reserve_rows(plan, block, type);
    t->running = par_reserve_rows(plan, 1, type);
    t->carry = par_reserve_rows(plan, t->task.phases ? (size_t)t->cut.inner + PAR_LINE : 0, type);
    return par_task_to_step(&t->task, step);
}
