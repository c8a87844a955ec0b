/* The first best element of each line. Row after row challenges the best of each column so far. */
#include "backend_serial/along/lines.h"

typedef struct {
    par_task task;
    par_line_cut cut;
    par_lines *partial;
    const par_term *value, *order, *out, *best;
    bool reversed;
    const par_number_kernels *kernels; /* NULL for a user's order */
    bool least;                        /* with those: whether the order is ascending */
    par_apply_kernel *to_index;        /* converts places to the output's type */
    const int64_t *chunk_places;       /* if the lines are chunks' results, the places of those in the job's lines */
    size_t size, turned, leaders, rows, places, indices, flags;
} extreme_task;

/* The best element so far of each of some columns, and its row. */
typedef struct {
    char *value;
    uint32_t *row;
} leaders;

static leaders leaders_from(const extreme_task *t, const par_worker *w, int64_t column) {
    return (leaders){w->room + t->leaders + (size_t)column * t->size, (uint32_t *)(w->room + t->rows) + column};
}

static const bool *which_beat(const extreme_task *t, const par_worker *w, int64_t n, const void *a, const void *b) {
    return par_evaluate_pairs(t->order, w, (size_t)n, t->reversed ? b : a, t->reversed ? a : b, NULL);
}

/* Lets rows, numbered from `first` and `pitch` elements apart, challenge the leaders. Row 0 sets them. */
static void challenge(const extreme_task *t, const par_worker *w, leaders l, int64_t first, int64_t rows, int64_t width,
                      int64_t pitch, const char *in) {
    size_t n = (size_t)width, bytes = (size_t)pitch * t->size;
    if (!first) {
        memcpy(l.value, in, n * t->size);
        memset(l.row, 0, n * sizeof *l.row);
        first++, rows--, in += bytes;
    }
    if (t->kernels) {
        t->kernels->challenge[t->least]((size_t)rows, n, (size_t)pitch, in, (uint32_t)first, l.value, l.row);
        return;
    }
    for (int64_t y = 0; y < rows; y++, in += bytes) {
        const bool *wins = which_beat(t, w, width, in, l.value);
        if (!memchr(wins, true, n)) continue;
        w->move->choose(n, t->size, l.value, wins, in, l.value);
        for (size_t i = 0; i < n; i++) l.row[i] = wins[i] ? (uint32_t)(first + y) : l.row[i];
    }
}

/* For a part of one line of numbers. Most parts hold nothing better, and the place is sought only in the others. */
static void challenge_by_folding(const extreme_task *t, leaders l, int64_t first, int64_t count, const char *in) {
    const uint32_t won = UINT32_MAX;
    uint64_t winner[2];
    t->kernels->fold[t->least ? PAR_OP_MIN_ : PAR_OP_MAX_]((size_t)count, in, winner);
    if (first)
        t->kernels->challenge[t->least](1, 1, 1, winner, won, l.value, l.row);
    else
        memcpy(l.value, winner, t->size), *l.row = won;
    if (*l.row != won) return;
    size_t place = t->kernels->locate((size_t)count, in, winner);
    *l.row = (uint32_t)(first + (place < (size_t)count ? (int64_t)place : 0)); /* a NaN equals nothing */
}

/* Short rows are taken `abreast` at a time as one long row, which leaves that many leaders for each column. These play
 * off, and of two that tie the earlier wins. */
static void play_off(const extreme_task *t, const par_worker *w, leaders l, int64_t abreast, int64_t width) {
    for (int64_t k = 0, i = 0; k < abreast; k++)
        for (int64_t x = 0; x < width; x++, i++) l.row[i] = (uint32_t)(l.row[i] * abreast + k);
    bool *wins = (bool *)(w->room + t->flags);
    for (int64_t n = abreast * width / 2; n >= width; n /= 2) {
        const char *rival = l.value + (size_t)n * t->size;
        memcpy(wins, which_beat(t, w, n, rival, l.value), (size_t)n);
        const bool *loses = which_beat(t, w, n, l.value, rival);
        for (int64_t i = 0; i < n; i++) {
            wins[i] |= !loses[i] & (l.row[n + i] < l.row[i]);
            l.row[i] = wins[i] ? l.row[n + i] : l.row[i];
        }
        w->move->choose((size_t)n, t->size, l.value, wins, rival, l.value);
    }
}

/* Finds the leaders of one slab's part of a unit. `values` are its elements, if they have been evaluated. */
static void search_rows(const extreme_task *t, const par_worker *w, par_line_unit u, const char *values, leaders l) {
    const int64_t inner = t->cut.inner, batch = values ? u.rows : t->cut.batch;
    const bool folds = inner == 1 && t->kernels;
    int64_t abreast = par_min64(PAR_ABREAST / inner, u.rows / PAR_ABREAST_ROUNDS);
    abreast = folds ? 1 : par_floor_power(par_min64(abreast, batch));
    for (int64_t done = 0; done < u.rows; done += batch) {
        int64_t rows = par_min64(batch, u.rows - done), whole = rows / abreast, width = abreast * u.columns;
        if (batch == 1) par_prefetch_after(&t->task.plan, &t->cut, u.first + done * inner, rows * u.columns);
        const char *in =
            values ? values : par_evaluate_range(t->value, w, u.first + done * inner, (rows - 1) * inner + u.columns);
        if (folds) {
            challenge_by_folding(t, l, done, rows, in);
            continue;
        }
        if (whole) challenge(t, w, l, done / abreast, whole, width, abreast * inner, in);
        if (rows % abreast)
            challenge(t, w, l, done / abreast + whole, 1, rows % abreast * u.columns, 0,
                      in + (size_t)(whole * width) * t->size);
    }
    if (abreast > 1) play_off(t, w, l, abreast, u.columns);
}

static void search_unit(const extreme_task *t, const par_worker *w, par_line_unit u) {
    if (!t->cut.slabs) {
        search_rows(t, w, u, NULL, leaders_from(t, w, 0));
        return;
    }
    size_t bytes = (size_t)u.columns * t->size;
    const char *in = par_evaluate_range(t->value, w, u.first, u.slabs * u.rows * u.columns);
    if (t->cut.turned) {
        par_turn(w, u.rows, u.slabs, bytes, w->room + t->turned, in);
        challenge(t, w, leaders_from(t, w, 0), 0, u.rows, u.slabs * u.columns, u.slabs * u.columns,
                  w->room + t->turned);
        return;
    }
    for (int64_t s = 0; s < u.slabs; s++)
        search_rows(t, w, u, in + (size_t)(s * u.rows) * bytes, leaders_from(t, w, s * u.columns));
}

/* The leaders' places in their lines, in the output's type. */
static const void *places_of(const extreme_task *t, const par_worker *w, par_line_unit u) {
    const uint32_t *row = leaders_from(t, w, 0).row;
    int64_t *places = (int64_t *)(w->room + t->places), count = u.slabs * u.columns;
    const void *from = row;
    if (t->chunk_places) {
        for (int64_t s = 0, i = 0; s < u.slabs; s++)
            for (int64_t x = u.column; x < u.column + u.columns; x++, i++)
                places[i] = t->chunk_places[((u.slab + s) * t->cut.length + row[i]) * t->cut.inner + x];
        from = places;
    } else if (t->partial) {
        for (int64_t i = 0; i < count; i++) places[i] = u.row + row[i];
        return places;
    }
    t->to_index((size_t)count, w->room + t->indices, from, NULL);
    return w->room + t->indices;
}

static bool search(par_task *task, const par_worker *w, par_range piece) {
    const extreme_task *t = (extreme_task *)task;
    PAR_EACH_UNIT(number, task, piece) {
        par_line_unit u = par_line_unit_at(&t->cut, number);
        search_unit(t, w, u);
        size_t count = (size_t)(u.slabs * u.columns);
        if (t->out) par_store_range(t->out, w, par_first_result(&t->cut, u), count, places_of(t, w, u));
        par_store_range(t->best, w, par_first_result(&t->cut, u), count, w->room + t->leaders);
    }
    if (t->out && t->out->streaming) par_end_streaming();
    return true;
}

static void begin(par_task *task) {
    par_begin_lines(task, &((extreme_task *)task)->cut, ((extreme_task *)task)->partial);
}

static par_status prepare(par_call *call, const par_extreme_along_job *job, const int64_t *chunk_places, int threads,
                          par_step **step);

/* The task that finds the best of the chunks' best. Its lines are short, and are not cut again. */
static par_status prepare_second(par_call *call, extreme_task *t, const par_extreme_along_job *job) {
    par_cpu_plan *plan = &t->task.plan;
    par_extreme_along_job *second = par_plan_memory(plan, sizeof *second, alignof(par_extreme_along_job));
    par_expr *best = par_partial_results(plan, t->partial, job->value->type);
    par_expr *places = par_partial_results(plan, t->partial, par_number(PAR_I64));
    if (plan->failed) return PAR_ERROR_MEMORY;
    *second = (par_extreme_along_job){*t->partial, best, job->order, job->reversed, job->out, job->best};
    t->partial = &second->lines;
    t->best = par_add_output(plan, best, false);
    t->out = par_add_output(plan, places, false);
    return prepare(call, second, (int64_t *)places->layout.base, 1, &t->task.next);
}

static par_status prepare(par_call *call, const par_extreme_along_job *job, const int64_t *chunk_places, int threads,
                          par_step **step) {
    static const par_task_parts parts = {.begin = begin, .work = search};
    extreme_task *t = PAR_NEW_TASK(extreme_task, call, &parts, &job->lines.range);
    if (!t) return PAR_ERROR_MEMORY;
    par_cpu_plan *plan = &t->task.plan;
    par_type type = job->value->type, wide = par_number(PAR_I64), narrow = par_number(PAR_U32);
    t->size = type.size;
    t->reversed = job->reversed;
    t->kernels = job->order->kind == PAR_COMPARE ? par_kernels_of(plan, type) : NULL;
    t->least = t->kernels && job->order->relations == PAR_ASCENDING;
    t->chunk_places = chunk_places;
    t->to_index = job->out ? par_conversion_of(plan, chunk_places ? wide : narrow, job->out->type) : NULL;
    t->value = par_add_term(plan, job->value);
    t->order = par_add_term(plan, job->order);
    t->out = par_add_output(plan, job->out,
                            par_streaming_pays(job->out, job->lines.range.count / job->lines.length, job->value));
    t->best = par_add_output(plan, job->best, false);
    par_reserve_strip(plan, type); /* unused, but a block of elements must fit the cache */
    par_choose_block(plan, job->lines.range.count);

    t->cut = par_cut_lines(plan, &job->lines, PAR_BAND_BYTES / type.size, PAR_BAND_BYTES / type.size);
    /* A dense array needs no strip, so a batch may be more than a block. */
    if (t->value->base && t->cut.band >= PAR_ABREAST) t->cut.batch = par_max64(t->cut.batch, 2 * PAR_CHALLENGED_ROWS);
    t->partial = par_cut_for_threads(&t->cut, plan, threads);
    if (t->partial) PAR_OR_RETURN(prepare_second(call, t, job));
    t->turned = par_reserve_rows(plan, t->cut.turned ? plan->block : 0, type);
    t->leaders = par_reserve_rows(plan, plan->block, type);
    t->rows = par_reserve_rows(plan, plan->block, narrow);
    t->places = par_reserve_rows(plan, plan->block, wide);
    t->indices = par_reserve_rows(plan, plan->block, wide);
    t->flags = par_reserve_room(plan, PAR_ABREAST, 1);
    return par_task_to_step(&t->task, step);
}

par_status par_prepare_extreme_along_task(par_call *call, const par_extreme_along_job *job, int threads,
                                          par_step **step) {
    return prepare(call, job, NULL, threads, step);
}
