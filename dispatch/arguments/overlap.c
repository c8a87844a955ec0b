#include "dispatch/arguments/overlap.h"

#include "dispatch/node.h"

#include <stdlib.h>

typedef struct par_access {
    struct par_access *next;
    const par_expr *array;
    int64_t count, most; /* elements that are sure to be touched, and that may be */
    bool written;
    const char *role;
} access;

/* `count` runs of `length` bytes, one every `period`, in rising order. */
typedef struct {
    uintptr_t start, length, period, count;
} comb;

/* The bytes of some elements: whole rows, and a part of a row on either side. */
typedef struct {
    comb part[3];
    int parts;
} footprint;

static void add_comb(footprint *print, const char *first, int64_t length, int64_t period, int64_t count) {
    if (count <= 0 || length <= 0) return;
    comb c = {(uintptr_t)first + (uintptr_t)(period < 0 ? period * (count - 1) : 0), (uintptr_t)length,
              (uintptr_t)llabs(period), (uintptr_t)count};
    if (c.period <= c.length) c = (comb){c.start, c.length + c.period * (c.count - 1), 1, 1};
    print->part[print->parts++] = c;
}

/* Within a row, elements touch. */
static void add_rows(footprint *print, const par_layout *l, int64_t size, int64_t first, int64_t width, int64_t rows) {
    if (width > 0)
        add_comb(print, par_address_of(l, l->step < 0 ? first + width - 1 : first), width * size, l->pitch, rows);
}

static footprint footprint_of(const par_layout *l, size_t size, par_range r) {
    footprint print;
    print.parts = 0;
    if (!l->width) {
        add_comb(&print, par_address_of(l, r.first), (int64_t)size, l->step, r.count);
        return print;
    }
    int64_t head = par_min64(r.count, (l->width - (r.first + l->skip) % l->width) % l->width);
    int64_t rows = (r.count - head) / l->width, tail = (r.count - head) % l->width;
    add_rows(&print, l, (int64_t)size, r.first, head, 1);
    add_rows(&print, l, (int64_t)size, r.first + head, l->width, rows);
    add_rows(&print, l, (int64_t)size, r.first + r.count - tail, tail, 1);
    return print;
}

static par_span span_of_comb(const comb *c) {
    return (par_span){c->start, c->start + c->period * (c->count - 1) + c->length};
}

par_span par_span_of(const par_layout *layout, size_t size, par_range range) {
    footprint print = footprint_of(layout, size, range);
    par_span all = {UINTPTR_MAX, 0};
    for (int k = 0; k < print.parts; k++) {
        par_span s = span_of_comb(&print.part[k]);
        if (s.start < all.start) all.start = s.start;
        if (s.end > all.end) all.end = s.end;
    }
    return all;
}

/* Whether run k of `a` meets any run of `b`. */
static bool run_meets(const comb *a, uintptr_t k, const comb *b) {
    uintptr_t start = a->start + k * a->period;
    uintptr_t next = start < b->start + b->length ? 0 : (start - b->start - b->length) / b->period + 1;
    return next < b->count && b->start + next * b->period < start + a->length;
}

static uintptr_t gcd(uintptr_t a, uintptr_t b) { return b ? gcd(b, a % b) : a; }

static bool combs_meet(const comb *a, const comb *b) {
    if (!par_spans_meet(span_of_comb(a), span_of_comb(b))) return false;
    if (a->count > b->count) return combs_meet(b, a);
    if (a->count == 1) return run_meets(a, 0, b);
    /* With one period, two runs meet or not by the difference of their numbers, and a first run shows each. */
    if (a->period == b->period) return run_meets(a, 0, b) || run_meets(b, 0, a);
    uintptr_t unit = gcd(a->period, b->period), gap = (b->start % unit + unit - a->start % unit) % unit;
    if (gap >= a->length && unit - gap >= b->length) return false;
    for (uintptr_t k = 0; k < a->count; k++)
        if (run_meets(a, k, b)) return true;
    return false;
}

static bool ranges_meet(const par_expr *a, par_range in_a, const par_expr *b, par_range in_b) {
    footprint x = footprint_of(&a->layout, a->type.size, in_a), y = footprint_of(&b->layout, b->type.size, in_b);
    for (int i = 0; i < x.parts; i++)
        for (int j = 0; j < y.parts; j++)
            if (combs_meet(&x.part[i], &y.part[j])) return true;
    return false;
}

/* Whether a[i] shares bytes with an element of b other than b[i]. */
static bool strays(const access *a, const access *b, int64_t i) {
    par_range one = {i, 1};
    return ranges_meet(a->array, one, b->array, (par_range){0, par_min64(i, b->count)}) ||
           ranges_meet(a->array, one, b->array, (par_range){i + 1, par_max64(b->count - i - 1, 0)});
}

/* A quick answer for the commonest case: arrays that rise, and lie one after the other. */
static bool ends_before(const access *a, const access *b) {
    const par_layout *l = &a->array->layout, *next = &b->array->layout;
    return !l->width && !next->width && l->step > 0 && next->step > 0 &&
           (uintptr_t)par_address_of(l, a->count - 1) + a->array->type.size <= (uintptr_t)next->base;
}

static bool conflicts(const access *written, const access *other, bool element_wise) {
    const par_layout *a = &written->array->layout, *b = &other->array->layout;
    bool in_step = a->step == b->step && a->width == b->width && a->pitch == b->pitch;
    if (element_wise && in_step && a->base == b->base) return false;
    if (ends_before(written, other) || ends_before(other, written)) return false;
    if (!ranges_meet(written->array, (par_range){0, written->count}, other->array, (par_range){0, other->count}))
        return false;
    if (!element_wise) return true;
    if (in_step && !a->width) return strays(written, other, 0) || strays(written, other, written->count - 1);
    for (int64_t i = 0; i < written->count; i++)
        if (strays(written, other, i)) return true;
    return false;
}

void par_note_access(par_frame *f, const par_expr *array, int64_t count, bool written, const char *role) {
    if (!count) return;
    access *a = par_new(f, sizeof *a, alignof(access));
    *a = (access){f->facts.accesses, array, count, count, written, role};
    f->facts.accesses = a;
}

static access *access_to(const par_frame *f, const par_expr *out) {
    access *a = f->facts.accesses;
    while (a && a->array != out) a = a->next;
    return a;
}

void par_note_length(par_frame *f, const par_expr *out, int64_t count) {
    access *a = access_to(f, out);
    if (a) a->count = count;
}

static bool trails(const par_expr *out, const access *input) {
    const par_expr *in = input->array;
    return !input->written && par_is_dense(out) && par_is_dense(in) && out->type.size <= in->type.size &&
           (uintptr_t)out->layout.base < (uintptr_t)in->layout.base;
}

par_growth par_growth_of(const par_frame *f, const par_expr *out) {
    const access *own = access_to(f, out);
    par_growth growth = PAR_STAYS_CLEAR;
    for (const access *other = f->facts.accesses; own && other; other = other->next) {
        if (other == own || !ranges_meet(out, (par_range){0, own->most}, other->array, (par_range){0, other->most}))
            continue;
        if (!trails(out, other)) return PAR_MAY_COLLIDE;
        growth = PAR_TRAILS_INPUT;
    }
    return growth;
}

void par_check_overlaps(par_frame *f) {
    for (const access *a = f->facts.accesses; a; a = a->next)
        for (const access *b = f->facts.accesses; b && a->written; b = b->next)
            if (a != b && a->count && b->count && conflicts(a, b, f->facts.element_wise))
                par_throw(f, PAR_ERROR_OVERLAP, "%s overlaps %s%s; write to a separate array", a->role, b->role,
                          f->facts.element_wise ? ", and not element for element" : "");
}

bool par_shares_bytes(const par_expr *e, const par_expr *array, int64_t count) {
    if (e->kind == PAR_ARRAY) return ranges_meet(e, (par_range){0, count}, array, (par_range){0, count});
    for (int k = 0; k < e->children; k++)
        if (par_shares_bytes(e->child[k], array, count)) return true;
    return false;
}
