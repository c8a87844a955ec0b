/* Reading and writing the elements of any layout, row by row. */
#include "backend_serial/plan/plan.h"

/* A walk over the rows that some elements touch, which divides only once. */
typedef struct {
    char *start;
    size_t count, left;
} run;

static run first_run(const par_layout *l, int64_t first, size_t count) {
    return (run){par_address_of(l, first), par_run_length(l, first, count), count};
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

void par_write_array(const par_worker *w, const par_expr *array, int64_t first, size_t count, const void *in,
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

static bool reads(const par_expr *e, const char *base) {
    if (e->kind == PAR_ARRAY || e->kind == PAR_TABLE) return e->layout.base == base;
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
