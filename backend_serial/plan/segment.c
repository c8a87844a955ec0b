/* An element's rank is the number of offsets that are not above it, which is one more than its segment. Each worker
 * remembers the last rank that it found, so that a walk in order searches hardly at all. */
#include "backend_serial/plan/segment.h"

enum { SEGMENTS_AT_ONCE = 513 };

static bool counts_up(const par_expr *e) {
    if (e->kind != PAR_OPERATOR) return e->kind == PAR_INDEX;
    return e->op == PAR_OP_PLUS_ && e->child[1]->kind == PAR_CONSTANT && counts_up(e->child[0]);
}

void par_plan_segment(par_cpu_plan *plan, par_term *term) {
    term->spare = par_reserve_state(plan, sizeof(int64_t), alignof(int64_t));
    term->isa = plan->isa;
    plan->cost += PAR_COST_SCALAR / 2;
}

static int64_t rank_of(const par_expr *segment, int64_t i, int64_t guess) {
    const par_expr *offsets = segment->child[0];
    int64_t low = 0, high = guess - 1;
    if (!guess || par_offset_at(offsets, guess - 1) <= i) {
        low = high = guess;
        for (int64_t leap = 1; high < segment->length && par_offset_at(offsets, high) <= i; leap *= 2)
            low = high + 1, high = par_min64(high + leap, segment->length);
    }
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (par_offset_at(offsets, middle) <= i)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_left_out(const par_expr *segment, int64_t rank) { return rank == 0 || rank == segment->length; }

/* Returns false, and may have stored some, if an element is in no segment. */
static bool fill_runs(const par_term *term, int64_t *rank, par_range range, const par_expr *values, char *out) {
    const par_expr *e = term->expr, *offsets = e->child[0];
    const par_segment_kernels *kernels = PAR_ISA_AT(par_segment_kernels, term->isa);
    size_t size = values ? values->type.size : sizeof(int64_t);
    uint32_t ends[SEGMENTS_AT_ONCE];
    int64_t numbers[SEGMENTS_AT_ONCE];
    while (range.count) {
        int64_t next = *rank = rank_of(e, range.first, *rank);
        if (is_left_out(e, next)) return false;
        size_t n = kernels->bounds[offsets->type.id]((size_t)par_min64(SEGMENTS_AT_ONCE, e->length - next), ends,
                                                     par_address_of(&offsets->layout, next), range.first,
                                                     (uint32_t)range.count);
        *rank += (int64_t)n;
        if (!n) ends[n++] = (uint32_t)range.count;
        if (!values)
            for (size_t k = 0; k < n; k++) numbers[k] = next - 1 + (int64_t)k;
        kernels->repeat(n, size, out, values ? par_address_of(&values->layout, next - 1) : (char *)numbers, ends);
        out += ends[n - 1] * size;
        range = (par_range){range.first + ends[n - 1], range.count - ends[n - 1]};
    }
    return true;
}

void par_compute_segment(const par_term *term, const par_worker *w, const par_batch *batch, const par_expr *values,
                         void *out) {
    const par_expr *e = term->expr;
    int64_t *rank = (int64_t *)(w->state + term->spare);
    if (!batch->index && !batch->patch && counts_up(e->child[1])) {
        const int64_t *first = par_evaluate(term->child[1], w, &(par_batch){.first = batch->first, .count = 1}, NULL);
        if (fill_runs(term, rank, (par_range){*first, (int64_t)batch->count}, values, out)) return;
    }
    const int64_t *position = par_evaluate(term->child[1], w, batch, NULL);
    int64_t *segment = values ? par_strip(w, term->strip) : out;
    for (size_t k = 0; k < batch->count; k++) {
        *rank = rank_of(e, position[k], *rank);
        segment[k] = is_left_out(e, *rank) ? 0 : *rank - 1;
        if (is_left_out(e, *rank)) __atomic_store_n(e->guide->flag, PAR_BAD_OFFSET, __ATOMIC_RELAXED);
    }
    if (values) w->move->gather_at(batch->count, values->type.size, out, &values->layout, segment);
}
