/* A reduction of each line. Rows are joined two by two, along the tree of a floating-point sum, so neither the chunks
 * nor the bands show in the result. */
#include "backend_serial/along/lines.h"

/* A worker's buffers, each of a block. Those that come in pairs take turns as input and output. */
enum { SLAB_LEVELS, ROW_LEVELS = 2, TURNED = 4, EVEN_ROWS, ODD_ROWS, RESULTS, INITS, BUFFERS };

typedef struct {
    par_task task;
    par_line_cut cut;
    par_lines *partial;
    const par_term *value, *op, *out;
    const par_expr *init; /* NULL for partial results */
    par_fold_kernel *fold;
    par_sum_rows_kernel *sum_rows;
    bool any_order; /* of the joins gives the same result */
    size_t size, buffer[BUFFERS], subtrees;
} reduce_task;

static char *buffer_of(const reduce_task *t, const par_worker *w, int which) { return w->room + t->buffer[which]; }

static char *other_buffer(const reduce_task *t, const par_worker *w, int pair, const char *in) {
    return buffer_of(t, w, pair + (in == buffer_of(t, w, pair)));
}

/* How many rows sum_rows adds at once, of a number that is even. */
static int64_t group_for(int64_t rows) { return par_min64(rows & -rows, PAR_MOST_SUMMED_ROWS); }

/* Some rows of a band, `pitch` elements apart. */
typedef struct {
    const char *start;
    int64_t count, width, pitch;
} rows;

/* Joins neighbouring rows into the dense `out`, and returns how many that has. */
static int64_t shorten(const reduce_task *t, const par_worker *w, rows in, char *out) {
    int64_t pairs = in.count / 2, bytes = in.width * (int64_t)t->size, pitch = in.pitch * (int64_t)t->size;
    if (t->sum_rows) {
        int64_t group = in.count % 2 ? 2 : group_for(in.count);
        pairs = in.count / group;
        t->sum_rows((int)group, (size_t)pairs, (size_t)in.width, (size_t)in.pitch, out, in.start);
    } else if (t->any_order && in.pitch == in.width) {
        par_join_rows(t->op, w, pairs * in.width, out, in.start, in.start + pairs * pitch);
    } else if (in.width >= PAR_VECTOR_ROW) {
        for (int64_t k = 0; k < pairs; k++)
            par_join_rows(t->op, w, in.width, out + k * bytes, in.start + 2 * k * pitch,
                          in.start + (2 * k + 1) * pitch);
    } else {
        char *even = buffer_of(t, w, EVEN_ROWS), *odd = buffer_of(t, w, ODD_ROWS);
        w->move->gather((size_t)pairs, (size_t)bytes, even, in.start, 2 * pitch);
        w->move->gather((size_t)pairs, (size_t)bytes, odd, in.start + pitch, 2 * pitch);
        par_join_rows(t->op, w, pairs * in.width, out, even, odd);
    }
    if (in.count % 2) memcpy(out + pairs * bytes, in.start + (in.count - 1) * pitch, (size_t)bytes);
    return pairs + in.count % 2;
}

static void fold_rows(const reduce_task *t, const par_worker *w, rows in, char *totals) {
    if (in.pitch == 1 && t->fold) {
        t->fold((size_t)in.count, in.start, totals);
        return;
    }
    while (in.count > 1) {
        bool is_last = in.count == 2 || (t->sum_rows && in.count == group_for(in.count));
        char *out = is_last ? totals : other_buffer(t, w, ROW_LEVELS, in.start);
        in = (rows){out, shorten(t, w, in, out), in.width, in.width};
    }
    if (in.start != totals) memcpy(totals, in.start, (size_t)in.width * t->size);
}

static const char *fold_slabs(const reduce_task *t, const par_worker *w, par_line_unit u) {
    int64_t length = u.rows, inner = u.columns, bytes = inner * (int64_t)t->size;
    const char *in = par_evaluate_range(t->value, w, u.first, u.slabs * length * inner);
    /* While the length is even, no group of rows crosses into the next slab. */
    while (t->sum_rows && length % 2 == 0) {
        char *out = other_buffer(t, w, SLAB_LEVELS, in);
        int64_t group = group_for(length);
        length /= group;
        t->sum_rows((int)group, (size_t)(u.slabs * length), (size_t)inner, (size_t)inner, out, in);
        in = out;
    }
    if (length == 1) return in;
    char *totals = buffer_of(t, w, RESULTS), *turned = buffer_of(t, w, TURNED);
    if (t->cut.turned) {
        par_turn(w, length, u.slabs, (size_t)bytes, turned, in);
        fold_rows(t, w, (rows){turned, length, u.slabs * inner, u.slabs * inner}, totals);
    } else {
        for (int64_t s = 0; s < u.slabs; s++)
            fold_rows(t, w, (rows){in + s * length * bytes, length, inner, inner}, totals + s * bytes);
    }
    return totals;
}

/* Each batch of rows is a subtree. Their totals wait on a stack, and merge as the bits of a counter carry. */
static const char *fold_chunk(const reduce_task *t, const par_worker *w, par_line_unit u) {
    int64_t batch = t->cut.batch, inner = t->cut.inner;
    size_t level = par_round_up((size_t)u.columns * t->size, PAR_LINE);
    char *bottom = w->room + t->subtrees, *top = bottom;
    for (int64_t done = 0, number = 0; done < u.rows; done += batch, number++) {
        int64_t count = par_min64(batch, u.rows - done);
        const char *in = par_evaluate_range(t->value, w, u.first + done * inner, (count - 1) * inner + u.columns);
        fold_rows(t, w, (rows){in, count, u.columns, inner}, top);
        bool is_last = done + count == u.rows;
        for (int64_t bit = 1; top > bottom && (number & bit || is_last); bit *= 2, top -= level)
            par_join_rows(t->op, w, u.columns, top - level, top - level, top);
        top += level;
    }
    return bottom;
}

static bool reduce(par_task *task, const par_worker *w, par_range piece) {
    const reduce_task *t = (reduce_task *)task;
    char *inits = buffer_of(t, w, INITS), *results = buffer_of(t, w, RESULTS);
    int64_t filled = 0;
    PAR_EACH_UNIT(number, task, piece) {
        par_line_unit u = par_line_unit_at(&t->cut, number);
        int64_t count = u.slabs * u.columns;
        const char *totals = t->cut.slabs ? fold_slabs(t, w, u) : fold_chunk(t, w, u);
        if (t->init) {
            if (filled < count) w->move->fill((size_t)(filled = count), t->size, inits, t->init->value);
            par_join_rows(t->op, w, count, results, inits, totals);
            totals = results;
        }
        par_store_range(t->out, w, par_first_result(&t->cut, u), (size_t)count, totals);
    }
    if (t->out && t->out->streaming) par_end_streaming();
    return true;
}

static void begin(par_task *task) {
    par_begin_lines(task, &((reduce_task *)task)->cut, ((reduce_task *)task)->partial);
}

/* The task that joins the chunks' totals. */
static par_status prepare_second(par_call *call, reduce_task *t, const par_reduce_along_job *job, int threads) {
    par_cpu_plan *plan = &t->task.plan;
    par_reduce_along_job *second = par_plan_memory(plan, sizeof *second, alignof(par_reduce_along_job));
    par_expr *totals = par_partial_results(plan, t->partial, job->value->type);
    if (plan->failed) return PAR_ERROR_MEMORY;
    *second = (par_reduce_along_job){*t->partial, totals, job->op, job->init, job->out};
    t->partial = &second->lines;
    t->init = NULL;
    t->out = par_add_output(plan, totals, false);
    return par_prepare_reduce_along_task(call, second, threads, &t->task.next);
}

par_status par_prepare_reduce_along_task(par_call *call, const par_reduce_along_job *job, int threads,
                                         par_step **step) {
    static const par_task_parts parts = {.begin = begin, .work = reduce};
    reduce_task *t = PAR_NEW_TASK(reduce_task, call, &parts, &job->lines.range);
    if (!t) return PAR_ERROR_MEMORY;
    par_cpu_plan *plan = &t->task.plan;
    par_type type = job->value->type;
    const par_number_kernels *kernels = job->op->kind == PAR_OPERATOR ? par_kernels_of(plan, type) : NULL;
    t->size = type.size;
    t->fold = kernels ? kernels->fold[job->op->op] : NULL;
    t->sum_rows = kernels && job->op->op == PAR_OP_PLUS_ ? kernels->sum_rows : NULL;
    t->any_order = kernels && par_is_integer(type);
    t->init = job->init;
    t->value = par_add_term(plan, job->value);
    t->op = par_add_term(plan, job->op);
    t->out = par_add_output(plan, job->out,
                            par_streaming_pays(job->out, job->lines.range.count / job->lines.length, job->value));
    if (plan->failed) return PAR_ERROR_MEMORY;
    par_choose_block(plan, job->lines.range.count);

    t->cut = par_cut_lines(plan, &job->lines, (int64_t)plan->block, PAR_BAND_BYTES / type.size);
    /* A dense array needs no strip, so only the rows that are left after the first joins must fit a block. */
    if (t->value->base) t->cut.batch *= t->sum_rows ? PAR_MOST_SUMMED_ROWS : 2;
    t->partial = par_cut_for_threads(&t->cut, plan, threads);
    if (t->partial) PAR_OR_RETURN(prepare_second(call, t, job, threads));

    /* A last batch of an odd number of rows is only halved at first. */
    size_t level = t->cut.slabs ? plan->block : (size_t)((t->cut.batch + 1) / 2 * t->cut.band);
    for (int k = 0; k < BUFFERS; k++)
        t->buffer[k] = par_reserve_rows(plan, k == ROW_LEVELS || k == ROW_LEVELS + 1 ? level : plan->block, type);
    size_t depth = t->cut.slabs ? 0 : 2 + (size_t)__builtin_ctzll((uint64_t)par_ceil_power(t->cut.chunk));
    t->subtrees = par_reserve_rows(plan, depth * ((size_t)t->cut.band + PAR_LINE), type);
    return par_task_to_step(&t->task, step);
}
