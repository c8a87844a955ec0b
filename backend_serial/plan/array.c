/* Reading the elements of any layout, and storing to any output. */
#include "backend_serial/plan/plan.h"

/* A walk over the rows that some elements touch, which divides only once. */
typedef struct {
    char *start;
    size_t count, left;
} run;

static run first_run(const par_layout *l, int64_t first, size_t count) {
    return (run){par_address_of(l, first), par_count_in_row(l, first, count), count};
}

static run next_run(const par_layout *l, run r) {
    size_t left = r.left - r.count;
    if (!left) return (run){0};
    return (run){r.start + (((int64_t)r.count - l->width) * l->step + l->pitch),
                 (size_t)par_min64((int64_t)left, l->width), left};
}

void par_read_array(const par_worker *w, const par_expr *array, int64_t first, size_t count, void *out) {
    const par_layout *l = &array->layout;
    size_t size = array->type.size;
    char *to = out;
    for (run r = first_run(l, first, count); r.left; to += r.count * size, r = next_run(l, r)) {
        if (l->step == (int64_t)size)
            memmove(to, r.start, r.count * size);
        else
            w->move->gather(r.count, size, to, r.start, l->step);
    }
}

static void write_array(const par_worker *w, const par_expr *array, int64_t first, size_t count, const void *in,
                        bool streaming) {
    const par_layout *l = &array->layout;
    size_t size = array->type.size;
    const char *from = in;
    for (run r = first_run(l, first, count); r.left; from += r.count * size, r = next_run(l, r)) {
        if (l->step != (int64_t)size)
            w->move->scatter(r.count, size, r.start, from, l->step);
        else if (streaming)
            w->move->stream(r.start, from, r.count * size);
        else if (r.start != from)
            memmove(r.start, from, r.count * size);
    }
}

/* The indices of a PAR_AT for a batch that is itself a list. A negative index stays negative, and so stores nothing. */
static const int64_t *indices_for_list(const par_term *at, const par_worker *w, const par_batch *batch) {
    int64_t *valid = par_strip(w, at->spare), *index = par_strip(w, at->strip);
    w->move->confine(batch->count, valid, batch->index, INT64_MAX, 0);
    par_evaluate_to(at->child[1], w, &(par_batch){.count = batch->count, .index = valid}, index);
    for (size_t i = 0; i < batch->count; i++)
        if (batch->index[i] < 0) index[i] = -1;
    return index;
}

void par_store_batch(const par_term *out, const par_worker *w, const par_batch *batch, const void *values) {
    if (!out) return;
    if (out->expr->kind == PAR_AT) {
        const int64_t *index =
            batch->index ? indices_for_list(out, w, batch) : par_evaluate(out->child[1], w, batch, NULL);
        par_store_batch(out->child[0], w, &(par_batch){.count = batch->count, .index = index}, values);
    } else if (batch->index) {
        w->move->scatter_at(batch->count, out->size, &out->expr->layout, values, batch->index);
    } else {
        write_array(w, out->expr, batch->first, batch->count, values, out->streaming);
    }
}

static bool reads(const par_expr *e, const char *base) {
    if (par_kinds[e->kind].in_memory) return e->layout.base == base;
    for (int k = 0; k < e->children; k++)
        if (reads(e->child[k], base)) return true;
    return false;
}

/* An ordinary store first reads its cache line, which is a waste unless the line is an input too. */
bool par_streaming_pays(const par_expr *array, int64_t count, const par_expr *source) {
    if (!array || array->kind != PAR_ARRAY || count * array->type.size < PAR_STREAM_BYTES) return false;
    const par_layout *l = &array->layout;
    if (l->step != array->type.size || (l->width && l->width * l->step < PAR_STREAM_ROW_BYTES)) return false;
    return !reads(source, l->base);
}
