/* Running the terms of a plan on one block. */
#include "backend_serial/plan/calls.h"
#include "backend_serial/plan/gather.h"
#include "backend_serial/plan/parts.h"
#include "backend_serial/plan/segment.h"

static const void *read_elements(const par_term *term, const par_worker *w, const par_batch *batch, void *out) {
    const void *in_place = batch->index || batch->patch ? NULL : par_dense_at(term->expr, batch->first, batch->count);
    if (in_place) return in_place;
    par_read_array(w, term->expr, batch, out);
    return out;
}

static const int64_t *positions(const par_worker *w, const par_batch *batch, int64_t *out) {
    static const par_layout numbers = {.step = 1};
    if (batch->index) return batch->index;
    par_read_addresses(w, &numbers, batch, out);
    return out;
}

static const void *evaluate_at(const par_term *term, const par_worker *w, size_t count, const int64_t *index,
                               void *out) {
    return par_compute_term(term, w, &(par_batch){.count = count, .index = index}, out);
}

static const void *previous(const par_term *term, const par_worker *w, const par_batch *batch, void *out) {
    if (!batch->index && !batch->patch && batch->first > 0)
        return par_compute_term(term->child[0], w, &(par_batch){.first = batch->first - 1, .count = batch->count}, out);
    int64_t *index = par_strip(w, term->spare);
    const int64_t *own = positions(w, batch, index);
    for (size_t i = 0; i < batch->count; i++) index[i] = par_max64(own[i] - 1, 0);
    return evaluate_at(term->child[0], w, batch->count, index, out);
}

static const void *at(const par_term *term, const par_worker *w, const par_batch *batch, void *out) {
    void *to = out ? out : par_strip(w, term->child[0]->strip);
    if (par_gather_directly(term, batch, to)) return to;
    if (par_repeats_by_segment(term->expr)) {
        par_compute_segment(term->child[1], w, batch, term->expr->child[0], to);
        return to;
    }
    int64_t *index = par_strip(w, term->spare);
    w->move->confine(batch->count, index, par_evaluate(term->child[1], w, batch, NULL), INT64_MAX, 0);
    return evaluate_at(term->child[0], w, batch->count, index, out);
}

/* The searches of a block take their rounds together, so that their cache misses overlap. */
static const void *search(const par_term *term, const par_worker *w, const par_batch *batch, void *out) {
    const par_term *sorted = term->child[0];
    size_t n = batch->count;
    int64_t length = term->expr->length, half = length / 2, *probe = par_strip(w, term->spare);
    par_batch pair = *batch;
    pair.operand[1] = par_evaluate(term->child[1], w, batch, NULL);

    /* The answer lies in [probe - half, probe - half + left]. */
    w->move->fill(n, sizeof half, (char *)probe, (const char *)&half);
    for (int64_t left = length;; half = left / 2) {
        pair.operand[0] = evaluate_at(sorted, w, n, probe, NULL);
        const bool *before = par_evaluate(term->child[2], w, &pair, NULL);
        if (left == 1) {
            w->move->bisect(n, probe, before, 1, 1);
            break;
        }
        left -= half;
        w->move->bisect(n, probe, before, half, left / 2);
    }
    if (term->expr->children == 3) return probe;

    bool *found = par_strip(w, term->strip);
    for (size_t i = 0; i < n; i++) found[i] = probe[i] < length;
    w->move->confine(n, probe, probe, length, 0);
    pair.operand[0] = evaluate_at(sorted, w, n, probe, NULL);
    const bool *matches = par_evaluate(term->child[3], w, &pair, NULL);
    for (size_t i = 0; i < n; i++) ((bool *)out)[i] = found[i] & matches[i];
    return out;
}

/* The terms that are one kernel on their children's values. */
static const void *compute(const par_term *term, const par_worker *w, const par_batch *batch, void *out) {
    const par_expr *e = term->expr;
    const void *in[3] = {NULL, NULL, NULL};
    for (int k = 0; k < e->children; k++) in[k] = par_evaluate(term->child[k], w, batch, NULL);
    switch (e->kind) {
    case PAR_COMPARE: term->compare(batch->count, out, in[0], in[1], e->relations); break;
    case PAR_CHOOSE: w->move->choose(batch->count, term->size, out, in[0], in[1], in[2]); break;
    case PAR_CHECKED:
        if (w->move->confine(batch->count, out, in[0], e->length, -1))
            __atomic_store_n(e->flag, e->of_offsets ? PAR_BAD_OFFSET : PAR_BAD_INDEX, __ATOMIC_RELAXED);
        break;
    default: term->kernel(batch->count, out, in[0], in[1]);
    }
    return out;
}

const void *par_compute_term(const par_term *term, const par_worker *w, const par_batch *batch, void *out) {
    const par_expr *e = term->expr;
    void *to = out ? out : par_strip(w, term->strip);
    switch (e->kind) {
    case PAR_CONSTANT: return par_strip(w, term->strip);
    case PAR_OPERAND: return batch->operand[e->operand];
    case PAR_ARRAY: return read_elements(term, w, batch, to);
    case PAR_INDEX: return positions(w, batch, to);
    case PAR_COORDINATE: par_read_addresses(w, &e->layout, batch, to); return to;
    case PAR_AROUND: return NULL; /* its call finds the neighbours row by row */
    case PAR_CALL: return par_compute_call(term, w, batch, to);
    case PAR_PREVIOUS: return previous(term, w, batch, out);
    case PAR_AT: return at(term, w, batch, out);
    case PAR_SEARCH: return search(term, w, batch, to);
    case PAR_SEGMENT: par_compute_segment(term, w, batch, NULL, to); return to;
    case PAR_ZIP:
    case PAR_PART:
    case PAR_LET: return par_compute_parts(term, w, batch, to);
    default: return compute(term, w, batch, to);
    }
}
