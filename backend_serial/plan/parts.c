#include "backend_serial/plan/parts.h"

enum { MOST_MEMBERS = 65 }; /* a packed key's numbers, and the zip that it carries */

/* The size of the zip's widest member, if it is a few words of that size, and each member lies within one; else 0. */
static size_t word_of(const par_expr *zip) {
    size_t word = 0;
    for (int k = 0; k < zip->children; k++) {
        size_t size = zip->child[k]->type.size;
        if (size & (size - 1) || zip->offsets[k] % size) return 0;
        if (size > word) word = size;
    }
    size_t size = zip->type.size;
    return (word == 4 || word == 8) && size % word == 0 && size > word && size <= PAR_MOST_WOVEN * word ? word : 0;
}

static bool has_narrow_member(const par_term *zip) {
    for (int k = 0; k < zip->expr->children; k++)
        if (zip->expr->child[k]->type.size < zip->word) return true;
    return false;
}

void par_plan_parts(par_cpu_plan *plan, par_term *term) {
    const par_expr *e = term->expr;
    if (e->kind == PAR_LET) return;
    plan->cost += e->children * PAR_COST_SCALAR;
    if (e->kind != PAR_ZIP) return;
    /* A zip that is written back is an output too. Else its strips hold at most the words that members share. */
    par_plan_zip_output(plan, term);
    plan->idle_strips += e->type.size;
}

/* It is split into the spare strip, where each member has the columns that it has in the struct. Narrow members get
 * there from a second such strip, of whole words. */
void par_plan_zip_output(par_cpu_plan *plan, par_term *term) {
    const par_type type = term->expr->type;
    term->word = word_of(term->expr);
    term->spare = par_reserve(plan, &plan->strips, (size_t)type.size << has_narrow_member(term), type.align);
}

static char *word_column(const par_term *zip, const par_worker *w, size_t index) {
    return par_strip(w, zip->spare + (has_narrow_member(zip) ? zip->size : 0) + index * zip->word);
}

/* Copies the bytes at one offset of `count` wholes to a dense column, and back. */
static void extract(const par_worker *w, size_t count, size_t size, void *column, const char *first, size_t whole) {
    w->move->gather(count, size, column, first, (int64_t)whole);
}

static void insert(const par_worker *w, size_t count, size_t size, const void *column, char *first, size_t whole) {
    w->move->copy_box((int64_t)count, 1, size, (par_box){first, (int64_t)whole, 0},
                      (par_box){(char *)column, (int64_t)size, 0});
}

static void weave_members(const par_term *zip, const par_worker *w, size_t count, const void *const *member,
                          char *out) {
    const size_t word = zip->word, words = zip->size / word;
    char *column[PAR_MOST_WOVEN] = {NULL};
    for (int k = 0; k < zip->expr->children; k++) {
        const size_t size = zip->child[k]->size, offset = zip->expr->offsets[k], index = offset / word;
        const bool is_first = !column[index];
        column[index] = size == word ? (char *)member[k] : word_column(zip, w, index);
        if (size < word) w->move->deposit(count, word, size, offset % word, column[index], member[k], is_first);
    }
    for (size_t index = 0; index < words; index++)
        if (!column[index]) column[index] = memset(word_column(zip, w, index), 0, count * word);
    w->move->weave(count, word, words, out, column);
}

/* Every member is evaluated before `out` is written, since that may be an input. */
static void *assemble(const par_term *zip, const par_worker *w, const par_batch *batch, char *out) {
    const par_expr *e = zip->expr;
    const void *member[MOST_MEMBERS];
    size_t covered = 0;
    for (int k = 0; k < e->children; k++) {
        member[k] = par_evaluate(zip->child[k], w, batch, NULL);
        covered += zip->child[k]->size;
    }
    if (zip->word) return weave_members(zip, w, batch->count, member, out), out;
    if (covered < zip->size) memset(out, 0, batch->count * zip->size);
    for (int k = 0; k < e->children; k++)
        insert(w, batch->count, zip->child[k]->size, member[k], out + e->offsets[k], zip->size);
    return out;
}

static const void *take_part(const par_term *part, const par_worker *w, const par_batch *batch, void *out) {
    const par_term *whole = part->child[0];
    const char *values = par_evaluate(whole, w, batch, NULL);
    if (part->size == whole->size && (uintptr_t)values % part->expr->type.align == 0) return values;
    if (out == values) out = par_strip(w, part->strip);
    extract(w, batch->count, part->size, out, values + part->expr->offset, whole->size);
    return out;
}

const void *par_compute_parts(const par_term *term, const par_worker *w, const par_batch *batch, void *out) {
    const par_expr *e = term->expr;
    if (e->kind == PAR_ZIP) return assemble(term, w, batch, out);
    if (e->kind == PAR_PART) return take_part(term, w, batch, out);
    par_batch bound = {.count = batch->count};
    for (int k = 0; k < e->children - 1; k++) bound.operand[k] = par_evaluate(term->child[k], w, batch, NULL);
    return par_evaluate(term->child[e->children - 1], w, &bound, out);
}

static char *member_column(const par_term *zip, const par_worker *w, int k) {
    return par_strip(w, zip->spare + zip->expr->offsets[k]);
}

static void unweave_members(const par_term *zip, const par_worker *w, size_t count, const char *values) {
    const size_t word = zip->word, words = zip->size / word;
    char *column[PAR_MOST_WOVEN];
    for (size_t index = 0; index < words; index++) column[index] = word_column(zip, w, index);
    for (int k = 0; k < zip->expr->children; k++)
        if (zip->child[k]->size == word) column[zip->expr->offsets[k] / word] = member_column(zip, w, k);
    w->move->unweave(count, word, words, values, column);
    for (int k = 0; k < zip->expr->children; k++) {
        const size_t size = zip->child[k]->size, offset = zip->expr->offsets[k];
        if (size < word)
            w->move->withdraw(count, word, size, offset % word, column[offset / word], member_column(zip, w, k));
    }
}

/* Every member is set aside before any is stored, since `values` may be the very memory that they go to. */
static void store_block(const par_term *out, const par_worker *w, const par_batch *batch, const char *values) {
    const par_expr *e = out->expr;
    if (e->kind == PAR_CONVERTING) {
        const par_batch given = {.count = batch->count, .operand = {values}};
        par_store_batch(out->child[0], w, batch, par_evaluate(out->child[1], w, &given, NULL));
        return;
    }
    if (out->word) unweave_members(out, w, batch->count, values);
    for (int k = 0; k < e->children && !out->word; k++)
        extract(w, batch->count, out->child[k]->size, member_column(out, w, k), values + e->offsets[k], out->size);
    for (int k = 0; k < e->children; k++) par_store_batch(out->child[k], w, batch, member_column(out, w, k));
}

void par_store_parts(const par_term *out, const par_worker *w, const par_batch *batch, const void *values) {
    if (batch->count <= w->block) {
        store_block(out, w, batch, values);
        return;
    }
    for (size_t done = 0; done < batch->count; done += w->block) {
        const par_batch block = {.first = batch->first + (int64_t)done,
                                 .count = batch->count - done < w->block ? batch->count - done : w->block};
        store_block(out, w, &block, (const char *)values + done * out->size);
    }
}

par_scan_loop *par_scan_loop_of(const par_cpu_plan *plan, const par_expr *op) {
    if (op->kind == PAR_LET) return NULL;
    return op->kind == PAR_CALL ? op->function->scan : par_kernels_of(plan, op->type)->scan[op->op];
}

/* Whether each member of the result is a built-in operator on that member of the two operands. */
static bool goes_part_by_part(const par_expr *formula) {
    for (int k = 0; k < formula->children; k++) {
        const par_expr *member = formula->child[k];
        if (member->kind != PAR_OPERATOR || member->children != 2) return false;
        for (int side = 0; side < 2; side++)
            if (member->child[side]->kind != PAR_PART || member->child[side]->child[0]->kind != PAR_OPERAND)
                return false;
    }
    return formula->kind == PAR_ZIP;
}

static void scan_each_member(const par_term *zip, const par_worker *w, size_t n, const char *in, const bool *heads,
                             char *out, char *running) {
    const par_arithmetic_kernels *kernels = PAR_ISA_BEST(par_arithmetic_kernels);
    for (int k = 0; k < zip->expr->children; k++) {
        const par_term *member = zip->child[k];
        size_t offset = zip->expr->offsets[k];
        void *column = par_strip(w, member->strip);
        extract(w, n, member->size, column, in + offset, zip->size);
        kernels->of[member->expr->type.id]->scan[member->expr->op](n, column, heads, column, running + offset, NULL);
        insert(w, n, member->size, column, out + offset, zip->size);
    }
}

void par_scan_by_formula(const par_term *op, const par_worker *w, size_t n, const char *in, const bool *heads,
                         char *out, char *running) {
    const par_term *formula = op->child[2];
    const size_t size = op->size, step = goes_part_by_part(formula->expr) ? w->block : 0;
    for (size_t i = 0; step && i < n; i += step)
        scan_each_member(formula, w, n - i < step ? n - i : step, in + i * size, heads ? heads + i : NULL,
                         out + i * size, running);
    for (size_t i = 0; !step && i < n; i++) {
        if (heads && heads[i])
            memcpy(running, in + i * size, size);
        else
            par_join(op, w, running, running, in + i * size);
        memcpy(out + i * size, running, size);
    }
}
