#include "backend_serial/patches.h"

#include <stdlib.h>

static bool is_closer(int64_t stride, const par_layout *l) {
    return stride && llabs(stride) < llabs(l->step) && llabs(stride) < PAR_LINE;
}

/* Notes the first transposed array that walks in e. False if e cannot be evaluated in patches. */
static bool look_at(const par_expr *e, par_patches *p) {
    if (!e) return true;
    if (e->kind == PAR_AROUND) return false;
    const par_layout *l = &e->layout;
    if (e->kind == PAR_ARRAY && l->width && !p->layout) {
        if (is_closer(l->pitch, l))
            p->layout = l, p->pitch = l->width;
        else if (l->height && is_closer(l->slice, l))
            p->layout = l, p->pitch = l->width * l->height;
    }
    for (int k = par_first_walking_child(e); k < e->children; k++)
        if (!look_at(e->child[k], p)) return false;
    return true;
}

bool par_find_patches(par_stores stores, par_patches *p) {
    p->layout = NULL;
    for (const par_store *s = stores.store; s < stores.store + stores.count; s++)
        if ((s->out && s->out->kind != PAR_ARRAY) || !look_at(s->value, p) || !look_at(s->out, p)) return false;
    return p->layout;
}

int64_t par_aim_patches(par_patches *p, par_range range, size_t block, const par_term *out) {
    const par_layout *l = p->layout;
    int64_t into_row = (range.first + l->skip) % p->pitch;
    p->head = (par_range){range.first, into_row ? par_min64(p->pitch - into_row, range.count) : 0};
    p->rows = (range.count - p->head.count) / p->pitch;
    p->tail.first = par_end_of(p->head) + p->rows * p->pitch;
    p->tail.count = par_end_of(range) - p->tail.first;

    int64_t stride = llabs(p->pitch == l->width ? l->pitch : l->slice), most = (int64_t)block;
    int64_t height = par_min64(par_min64(PAR_PATCH_COLUMN_BYTES / stride, PAR_PATCH_ROWS), par_min64(p->rows, most));
    int64_t width = par_floor_power(most / par_max64(height, 1));
    /* Rows of a strip that lie a large power of two apart would all share a few sets of the cache. */
    if (width * stride >= PAR_ALIASING_BYTES && width > PAR_LINE) width -= PAR_LINE;
    p->width = par_min64(width, l->width);
    p->height = p->width < l->width ? par_floor_power(most / p->width) : most / p->width;
    const char *start = par_dense_output_at(out, par_end_of(p->head), 1);
    p->shift = start && p->width < l->width ? (int64_t)((uintptr_t)start % PAR_LINE / out->size) % p->width : 0;
    p->across = par_ceil_div(l->width + p->shift, p->width);
    p->down = par_ceil_div(p->rows, p->height);
    return p->pitch / l->width * p->across * p->down;
}

par_batch par_patch_at(const par_patches *p, int64_t number, par_patch *patch) {
    int64_t top = number % p->down * p->height, column = number / p->down, row_length = p->layout->width;
    int64_t left = column % p->across * p->width - p->shift, right = par_min64(left + p->width, row_length);
    left = par_max64(left, 0);
    *patch = (par_patch){right - left, par_min64(p->height, p->rows - top), p->pitch};
    return par_batch_of(par_end_of(p->head) + top * p->pitch + column / p->across * row_length + left, patch);
}
