#include "backend_serial/tasks.h"

/* Joins neighbours level by level, which lets a user's operator be vectorised. */
static void fold_by_levels(const par_reduce_task *t, const par_worker *w, size_t n, const char *in, void *total) {
    size_t size = t->size;
    char *left = par_strip(w, t->halves), *right = left + w->block / 2 * size, *level = par_strip(w, t->op->strip);
    for (; n > 1; n -= n / 2, in = level) {
        w->move->gather(n / 2, size, left, in, 2 * (int64_t)size);
        w->move->gather(n / 2, size, right, in + size, 2 * (int64_t)size);
        par_evaluate_to(t->op, w, &(par_batch){.count = n / 2, .operand = {left, right}}, level);
        if (n % 2) memcpy(level + n / 2 * size, in + (n - 1) * size, size);
    }
    memcpy(total, in, size);
}

static void join_with(const par_reduce_task *t, void **args, void *result, const void *left, const void *right) {
    args[0] = (void *)left, args[1] = (void *)right;
    t->op->expr->function->once(result, args);
}

/* The total of one to four values, along the tree. */
static void join_few(const par_reduce_task *t, const par_worker *w, void **args, size_t n, const char *in,
                     char *total) {
    char *left = w->room + t->pairs, *right = left + t->size;
    if (n == 1) memcpy(total, in, t->size);
    if (n > 1) join_with(t, args, n > 2 ? left : total, in, in + t->size);
    if (n > 3) join_with(t, args, right, in + 2 * t->size, in + 3 * t->size);
    if (n > 2) join_with(t, args, total, left, n > 3 ? right : in + 2 * t->size);
}

/* Takes two levels at a time, with the operator inlined. The levels lie in the two halves of a strip by turns. */
static void fold_in_fours(const par_reduce_task *t, const par_worker *w, size_t n, const char *in, void *total) {
    char *sides[2] = {par_strip(w, t->halves), (char *)par_strip(w, t->halves) + w->block / 2 * t->size};
    void **args = par_bound_arguments(t->op, w);
    for (int side = 0; n > 4; n = (n + 3) / 4, in = sides[side], side = !side) {
        size_t done = 0;
        args[0] = (void *)in;
        for (int isa = t->op->isa; isa >= 0 && done < n / 4; isa--)
            if (t->fours->by_isa[isa]) done = t->fours->by_isa[isa](done, n / 4, sides[side], args, 0);
        for (; 4 * done < n; done++)
            join_few(t, w, args, n - 4 * done < 4 ? n - 4 * done : 4, in + 4 * done * t->size,
                     sides[side] + done * t->size);
    }
    join_few(t, w, args, n, in, total);
}

static void fold_batch(const par_reduce_task *t, const par_worker *w, const par_batch *batch, void *total) {
    const void *values = par_evaluate(t->value, w, batch, NULL);
    if (t->fold)
        t->fold(batch->count, values, total);
    else if (t->fours)
        fold_in_fours(t, w, batch->count, values, total);
    else
        fold_by_levels(t, w, batch->count, values, total);
}

static char *next_total(const par_reduce_task *t, const par_subtrees *s) { return s->totals + s->depth * t->size; }

static void join_last_two(const par_reduce_task *t, const par_worker *w, par_subtrees *s) {
    s->depth--;
    char *right = next_total(t, s), *left = right - t->size;
    par_join(t->op, w, left, left, right);
}

/* Takes the next total as that of `width` more elements. Subtrees merge as the bits of a counter carry. */
static void push(const par_reduce_task *t, const par_worker *w, par_subtrees *s, int64_t width) {
    s->depth++;
    for (int64_t bit = width; s->count & bit; bit *= 2) join_last_two(t, w, s);
    s->count += width;
}

static void add_piece(const par_reduce_task *t, const par_worker *w, par_subtrees *s, par_range piece) {
    bool last = par_end_of(piece) == par_end_of(t->task.range);
    bool whole = t->value->base && t->fold; /* no strip is used, so there is no need for blocks */
    while (piece.count) {
        int64_t width = last ? par_ceil_power(piece.count) : par_floor_power(piece.count);
        if (!whole) width = par_min64(width, (int64_t)w->block);
        if (s->count) width = par_min64(width, s->count & -s->count);
        int64_t count = par_min64(width, piece.count);
        if (piece.count - count >= (int64_t)w->block) par_prefetch_pages(&t->task.plan, piece.first + count);
        fold_batch(t, w, &(par_batch){.first = piece.first, .count = (size_t)count}, next_total(t, s));
        push(t, w, s, width);
        piece = (par_range){piece.first + count, piece.count - count};
    }
}

static const void *collapse(const par_reduce_task *t, const par_worker *w, par_subtrees *s) {
    while (s->depth > 1) join_last_two(t, w, s);
    return s->totals;
}

static bool reduce(par_task *task, const par_worker *w, par_range piece) {
    par_reduce_task *t = (par_reduce_task *)task;
    add_piece(t, w, &t->so_far, piece);
    return true;
}

void par_reduce_subtree(const par_reduce_task *t, const par_worker *w, par_range piece, void *total) {
    par_subtrees s = {.totals = w->room + t->totals};
    add_piece(t, w, &s, piece);
    memcpy(total, collapse(t, w, &s), t->size);
}

void par_reduce_append(par_reduce_task *t, const void *total, int64_t width) {
    memcpy(next_total(t, &t->so_far), total, t->size);
    push(t, &t->task.worker, &t->so_far, width);
}

static void begin(par_task *task) {
    par_reduce_task *t = (par_reduce_task *)task;
    t->so_far = (par_subtrees){.totals = task->worker.room + t->own_totals};
}

static void end(par_task *task) {
    par_reduce_task *t = (par_reduce_task *)task;
    const par_worker *w = &t->task.worker;
    const void *total = collapse(t, w, &t->so_far);
    if (t->job->init) par_join(t->op, w, t->so_far.totals, t->job->init->value, total);
    memcpy(t->job->result, total, t->size);
}

/* The kernel for a sum of integers that are only widened on their way to it, or NULL. */
static par_fold_kernel *widening_sum_of(const par_cpu_plan *plan, const par_reduce_job *job) {
    const par_expr *value = job->value;
    if (job->op->kind != PAR_OPERATOR || job->op->op != PAR_OP_PLUS_ || value->kind != PAR_CONVERT) return NULL;
    par_type from = value->child[0]->type, to = value->type;
    if (!par_is_integer(to) || to.size < sizeof(uint32_t) || to.size <= from.size) return NULL;
    return PAR_ISA_AT(par_conversion_kernels, plan->isa)->sum[from.id][to.size == sizeof(uint64_t)];
}

par_status par_prepare_reduce_task(par_call *call, const par_reduce_job *job, par_step **step) {
    static const par_task_parts parts = {begin, reduce, end};
    par_reduce_task *t = PAR_NEW_TASK(par_reduce_task, call, &parts, &job->range);
    if (!t) return PAR_ERROR_MEMORY;
    par_cpu_plan *plan = &t->task.plan;
    par_type type = job->value->type;
    t->job = job;
    t->size = type.size;
    t->fold = widening_sum_of(plan, job);
    t->value = par_add_final_term(plan, t->fold ? job->value->child[0] : job->value);
    t->op = par_add_term(plan, job->op);
    if (!t->fold && job->op->kind == PAR_OPERATOR) t->fold = par_kernels_of(plan, type)->fold[job->op->op];
    t->fours = job->op->kind == PAR_CALL ? par_tagged_loops_of(job->op->function, PAR_LOOPS_FOURS_) : NULL;
    if (!t->fold) t->halves = par_reserve_strip(plan, type);
    if (t->fours) {
        t->pairs = par_reserve_room(plan, 2 * (size_t)type.size, type.align);
        plan->idle_strips += type.size + type.size / 2; /* the operator's own strip, and what the levels leave free */
    }
    size_t bytes = (size_t)(2 + __builtin_ctzll((uint64_t)par_ceil_power(job->range.count))) * type.size;
    t->own_totals = par_reserve_room(plan, bytes, type.align);
    t->totals = par_reserve_room(plan, bytes, type.align);
    par_choose_prefetched_block(plan, job->range.count);
    return par_task_to_step(&t->task, step);
}
