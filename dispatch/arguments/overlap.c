#include "dispatch/arguments/overlap.h"

#include "dispatch/arguments/footprint.h"

typedef struct par_access {
    struct par_access *next;
    const par_expr *array;
    int64_t count, most; /* elements that are sure to be touched, and that may be */
    par_span span;       /* of all that may be */
    bool written, indexed_freely;
    bool element_wise; /* element i is touched for i alone */
    const char *role;
} access;

/* Whether a[i] shares bytes with an element of b other than b[i]. */
static bool strays(const access *a, const access *b, int64_t i) {
    par_range one = {i, 1};
    return par_ranges_meet(a->array, one, b->array, (par_range){0, par_min64(i, b->count)}) ||
           par_ranges_meet(a->array, one, b->array, (par_range){i + 1, par_max64(b->count - i - 1, 0)});
}

static bool conflicts(const access *written, const access *other) {
    bool element_wise = written->element_wise && other->element_wise;
    const par_layout *a = &written->array->layout, *b = &other->array->layout;
    bool in_step = a->step == b->step && a->width == b->width &&
                   (!a->width || (a->pitch == b->pitch && a->height == b->height && a->slice == b->slice));
    if (element_wise && in_step && a->base == b->base) return false;
    if (!par_ranges_meet(written->array, (par_range){0, written->count}, other->array, (par_range){0, other->count}))
        return false;
    if (!element_wise) return true;
    if (in_step && !a->width) return strays(written, other, 0) || strays(written, other, written->count - 1);
    /* Looking from both arrays finds a stray soon, wherever in the other it lies. */
    for (int64_t i = 0; i < written->count; i++)
        if (strays(written, other, i) || (i < other->count && strays(other, written, i))) return true;
    return false;
}

void par_note_access(par_frame *f, const par_expr *array, int64_t count, bool written, const char *role) {
    if (!count) return;
    uintptr_t base = (uintptr_t)array->layout.base;
    par_span span = {base, base + (uintptr_t)count * array->type.size};
    access *a = PAR_NEW(f, (access){f->facts.accesses, array, count, count, span, written, f->facts.indexed_freely,
                                    f->facts.element_wise, role});
    f->facts.accesses = a;
    if (!par_is_contiguous(&array->layout, array->type)) a->span = par_span_of(array, (par_range){0, count});
}

static access *access_to(const par_frame *f, const par_expr *out) {
    access *a = f->facts.accesses;
    while (a && a->array != out) a = a->next;
    return a;
}

bool par_is_accessed(const par_frame *f, const par_expr *array, int64_t count) {
    for (const access *a = f->facts.accesses; a; a = a->next)
        if (par_ranges_meet(array, (par_range){0, count}, a->array, (par_range){0, a->most})) return true;
    return false;
}

void par_note_length(par_frame *f, const par_expr *out, int64_t count) {
    for (int k = 0; out && k < par_output_children(out); k++) par_note_length(f, out->child[k], count);
    access *a = access_to(f, out);
    if (a) a->count = count;
}

static bool trails(const par_expr *out, const access *input) {
    const par_expr *in = input->array;
    return !input->written && !input->indexed_freely && par_is_dense(out) && par_is_dense(in) &&
           out->type.size <= in->type.size && (uintptr_t)out->layout.base < (uintptr_t)in->layout.base;
}

par_growth par_growth_of(const par_frame *f, const par_expr *out) {
    if (!out) return PAR_STAYS_CLEAR;
    const access *own = access_to(f, out);
    par_growth growth = PAR_STAYS_CLEAR;
    for (int k = 0; k < par_output_children(out); k++) {
        par_growth part = par_growth_of(f, out->child[k]);
        if (part != PAR_STAYS_CLEAR && growth != PAR_MAY_COLLIDE) growth = part;
    }
    for (const access *other = f->facts.accesses; own && other; other = other->next) {
        if (other == own || !par_spans_meet(own->span, other->span) ||
            !par_ranges_meet(out, (par_range){0, own->most}, other->array, (par_range){0, other->most}))
            continue;
        if (!trails(out, other)) return PAR_MAY_COLLIDE;
        growth = PAR_TRAILS_INPUT;
    }
    return growth;
}

void par_check_overlaps(par_frame *f) {
    for (const access *a = f->facts.accesses; a; a = a->next)
        for (const access *b = f->facts.accesses; b && a->written; b = b->next)
            if (a != b && par_spans_meet(a->span, b->span) && a->count && b->count && conflicts(a, b))
                par_throw(f, PAR_ERROR_OVERLAP, "%s overlaps %s%s; write to a separate array", a->role, b->role,
                          a->element_wise && b->element_wise ? ", and not element for element" : "");
}

void par_require_room(par_frame *f, const par_expr *out, int64_t count) {
    if (out->kind != PAR_ZIP) return;
    par_note_length(f, out, count);
    par_check_overlaps(f);
}

void par_require_separate_parts(par_frame *f, const par_expr *zip, const char *role) {
    for (int k = 0; k < zip->children; k++)
        for (int j = 0; j < k; j++)
            if (par_shares_bytes(zip->child[j], zip->child[k], 1))
                par_throw(f, PAR_ERROR_OVERLAP, "parts %d and %d of %s overlap; give each an array of its own", j + 1,
                          k + 1, role);
}

bool par_shares_bytes(const par_expr *e, const par_expr *array, int64_t count) {
    for (int k = 0; k < par_output_children(array); k++)
        if (par_shares_bytes(e, array->child[k], count)) return true;
    if (array->kind != PAR_ARRAY) return false;
    if (e->kind == PAR_ARRAY) return par_ranges_meet(e, (par_range){0, count}, array, (par_range){0, count});
    for (int k = par_first_walking_child(e); k < e->children; k++)
        if (par_shares_bytes(e->child[k], array, count)) return true;
    return false;
}
