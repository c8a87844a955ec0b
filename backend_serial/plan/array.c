/* Reading the elements of any layout, and storing to any output.
 *
 * A batch falls into a few boxes, each with one step and one pitch, so nothing is divided for each element or row. */
#include "backend_serial/plan/parts.h"

/* What is done with each box of a batch, whose other side is dense memory. */
typedef struct {
    enum { READ, WRITE, STREAM, COUNT } action;
    const par_move_kernels *move;
    const par_layout *layout;
    size_t size;
} transfer;

static void do_box(const transfer *t, int64_t width, int64_t height, par_box there, char *dense, int64_t dense_pitch) {
    par_box here = {dense, (int64_t)t->size, dense_pitch};
    if (t->action == COUNT) {
        t->move->count_box(width, height, here, there);
    } else if (t->action == READ) {
        t->move->copy_box(width, height, t->size, here, there);
    } else if (t->action == STREAM && there.step == here.step) {
        for (int64_t y = 0; y < height; y++)
            t->move->stream(there.start + y * there.pitch, dense + y * dense_pitch, (size_t)width * t->size);
    } else {
        t->move->copy_box(width, height, t->size, there, here);
    }
}

/* Small planes go row by row through all of them, so that the boxes are few. */
static void do_planes(const transfer *t, char *start, int64_t planes, char *dense) {
    const par_layout *l = t->layout;
    int64_t row = l->width * (int64_t)t->size, plane = row * l->height;
    if (planes <= l->height)
        for (int64_t z = 0; z < planes; z++)
            do_box(t, l->width, l->height, (par_box){par_moved(start, z * l->slice), l->step, l->pitch},
                   dense + z * plane, row);
    else
        for (int64_t y = 0; y < l->height; y++)
            do_box(t, l->width, planes, (par_box){par_moved(start, y * l->pitch), l->step, l->slice}, dense + y * row,
                   plane);
}

/* At most a part of a row, whole rows, whole planes, and then whole rows and a part of one again. */
static void do_range(const transfer *t, int64_t first, int64_t count, char *dense) {
    const par_layout *l = t->layout;
    for (int64_t done; count; first += done, count -= done, dense += done * (int64_t)t->size) {
        par_box there = {par_address_of(l, first), l->step, l->pitch};
        done = (int64_t)par_count_in_row(l, first, (size_t)count);
        if (done == count || done < l->width) {
            do_box(t, done, 1, there, dense, 0);
            continue;
        }
        int64_t rows = count / l->width, y = l->height ? (first + l->skip) / l->width % l->height : 0;
        if (l->height && !y && rows >= l->height) {
            rows -= rows % l->height;
            do_planes(t, there.start, rows / l->height, dense);
        } else {
            if (l->height) rows = par_min64(rows, l->height - y);
            do_box(t, l->width, rows, there, dense, l->width * (int64_t)t->size);
        }
        done = rows * l->width;
    }
}

/* Whether a patch is one box of the layout, and if so the bytes between its rows. */
static bool find_pitch(const par_layout *l, int64_t first, par_patch patch, int64_t *pitch) {
    size_t reach = (size_t)((patch.height - 1) * patch.pitch + patch.width);
    size_t in_row = par_count_in_row(l, first, reach);
    if (in_row == reach) return *pitch = patch.pitch * l->step, true;
    if (in_row < (size_t)patch.width || patch.pitch % l->width) return false;
    int64_t rows = patch.pitch / l->width;
    bool in_one_plane = !l->height || (first + l->skip) / l->width % l->height + (patch.height - 1) * rows < l->height;
    if (in_one_plane) return *pitch = rows * l->pitch, true;
    *pitch = rows / l->height * l->slice;
    return rows % l->height == 0;
}

bool par_find_dense_rows(const par_expr *array, int64_t first, par_patch patch, par_box *box) {
    const par_layout *l = &array->layout;
    *box = (par_box){par_address_of(l, first), l->step, 0};
    return l->step == array->type.size && par_alignment_of(l, array->type) == array->type.align &&
           find_pitch(l, first, patch, &box->pitch);
}

static void do_patch(const transfer *t, int64_t first, par_patch patch, char *dense) {
    int64_t pitch, row = patch.width * (int64_t)t->size, half = patch.height / 2;
    if (patch.height == 1) {
        do_range(t, first, patch.width, dense);
    } else if (find_pitch(t->layout, first, patch, &pitch)) {
        do_box(t, patch.width, patch.height, (par_box){par_address_of(t->layout, first), t->layout->step, pitch}, dense,
               row);
    } else {
        do_patch(t, first, (par_patch){patch.width, half, patch.pitch}, dense);
        do_patch(t, first + half * patch.pitch, (par_patch){patch.width, patch.height - half, patch.pitch},
                 dense + half * row);
    }
}

static void do_batch(const transfer *t, const par_batch *batch, void *dense) {
    if (batch->patch)
        do_patch(t, batch->first, *batch->patch, dense);
    else
        do_range(t, batch->first, (int64_t)batch->count, dense);
}

void par_read_array(const par_worker *w, const par_expr *array, const par_batch *batch, void *out) {
    if (batch->index)
        w->move->gather_at(batch->count, array->type.size, out, &array->layout, batch->index);
    else
        do_batch(&(transfer){READ, w->move, &array->layout, array->type.size}, batch, out);
}

void par_read_addresses(const par_worker *w, const par_layout *layout, const par_batch *batch, int64_t *out) {
    if (batch->index)
        for (size_t i = 0; i < batch->count; i++) out[i] = (intptr_t)par_address_of(layout, batch->index[i]);
    else
        do_batch(&(transfer){COUNT, w->move, layout, sizeof *out}, batch, out);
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
    const par_layout *l = &out->expr->layout;
    if (out->expr->kind == PAR_AT) {
        const int64_t *index =
            batch->index ? indices_for_list(out, w, batch) : par_evaluate(out->child[1], w, batch, NULL);
        par_store_batch(out->child[0], w, &(par_batch){.count = batch->count, .index = index}, values);
    } else if (out->expr->kind != PAR_ARRAY) {
        par_store_parts(out, w, batch, values);
    } else if (batch->index) {
        w->move->scatter_at(batch->count, out->size, l, values, batch->index);
    } else if (batch->patch || out->streaming || !par_is_contiguous(l, out->expr->type)) {
        do_batch(&(transfer){out->streaming ? STREAM : WRITE, w->move, l, out->size}, batch, (void *)values);
    } else if (batch->count && par_address_of(l, batch->first) != values) {
        memmove(par_address_of(l, batch->first), values, batch->count * out->size);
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
    if (array && array->kind == PAR_ZIP) {
        bool pays = true;
        for (int k = 0; k < array->children; k++)
            pays &= par_streaming_pays(array->child[k], count * array->type.size / array->child[k]->type.size, source);
        return pays;
    }
    if (!array || array->kind != PAR_ARRAY || count * array->type.size < PAR_STREAM_BYTES) return false;
    const par_layout *l = &array->layout;
    if (l->step != array->type.size || (l->width && l->width * l->step < PAR_STREAM_ROW_BYTES)) return false;
    return !reads(source, l->base);
}
