#include "backend_cuda/runtime/lattice.h"

#include <stdlib.h>

static void swap(int64_t *a, int64_t *b) {
    int64_t first = *a;
    *a = *b, *b = first;
}

par_lattice par_lattice_of_input(const par_lattice *outer, const par_window *window) {
    int with_border = window->edge == PAR_EDGE_NONE;
    par_lattice lattice = {.start = (outer ? outer->start : 0) + with_border * window->radius[0]};
    for (int k = 0; k < 3; k++) lattice.extent[k] = window->extent[k] + (int64_t)2 * with_border * window->radius[k];
    return lattice;
}

bool par_strides_on(const par_lattice *lattice, const par_layout *l, int64_t stride[3]) {
    const int64_t width = lattice->extent[0], height = lattice->extent[1];
    const bool has_rows = height > 1, has_planes = lattice->extent[2] > 1;
    stride[0] = l->step;
    if (!l->width) {
        stride[1] = l->step * width;
        stride[2] = has_planes ? stride[1] * height : 0;
    } else if (l->skip) {
        return false;
    } else if (l->width == width && (has_rows || has_planes) && (!l->height || l->height == height)) {
        stride[1] = l->pitch;
        stride[2] = !has_planes ? 0 : l->height ? l->slice : l->pitch * height;
    } else if (has_planes && l->width == width * height && !l->height) {
        stride[1] = l->step * width;
        stride[2] = l->pitch;
    } else {
        return false;
    }
    if (!has_rows) stride[1] = 0;
    if (lattice->swapped) swap(&stride[1], &stride[2]);
    return true;
}

bool par_has_vectors(const par_lattice *lattice, const par_expr *array, const int64_t stride[3], int vector) {
    const uint64_t size = array->type.size, bytes = size * (uint64_t)vector;
    uint64_t start = (uintptr_t)array->layout.base + size * (uint64_t)lattice->start;
    bool is_power_of_two = !(size & (size - 1));
    return is_power_of_two && stride[0] == (int64_t)size && (start | (uint64_t)(stride[1] | stride[2])) % bytes == 0;
}

bool par_is_turned(const int64_t stride[3]) { return stride[1] && llabs(stride[1]) < llabs(stride[0]); }

void par_turn(int64_t stride[3]) { swap(&stride[0], &stride[1]); }

void par_visit_walkers(const par_expr *e, const par_lattice *lattice, bool written, par_node_visitor *visit,
                       void *context) {
    if (!e) return;
    visit(context, e, lattice, written);
    par_lattice of_input;
    if (e->kind == PAR_AROUND) of_input = par_lattice_of_input(lattice, e->window), lattice = &of_input;
    for (int c = par_first_walking_child(e); c < e->children; c++)
        par_visit_walkers(e->child[c], lattice, e->kind == PAR_ADDRESS && e->writable, visit, context);
}

void par_visit_stores(par_stores stores, const par_lattice *lattice, par_node_visitor *visit, void *context) {
    for (int s = 0; s < stores.count; s++) {
        par_visit_walkers(stores.store[s].out, lattice, true, visit, context);
        par_visit_walkers(stores.store[s].value, lattice, false, visit, context);
    }
}

static void find_coordinates(const par_lattice *lattice, int64_t i, int64_t c[3]) {
    int64_t row = i / lattice->extent[0];
    c[0] = i % lattice->extent[0], c[1] = row % lattice->extent[1], c[2] = row / lattice->extent[1];
}

par_gpu_grid_job par_box_of(const par_lattice *lattice, par_range range) {
    int64_t low[3], last[3];
    find_coordinates(lattice, range.first, low);
    find_coordinates(lattice, range.first + range.count - 1, last);
    /* A range that has several planes takes all their rows, and one that has several rows all their elements. */
    for (int k = 1; k >= 0; k--)
        if (low[2] != last[2] || low[k + 1] != last[k + 1]) low[k] = 0, last[k] = lattice->extent[k] - 1;
    int64_t apart[] = {1, lattice->extent[0], lattice->extent[2] > 1 ? lattice->extent[0] * lattice->extent[1] : 0};
    const int y = lattice->swapped ? 2 : 1, z = 3 - y;
    return (par_gpu_grid_job){.first = range.first,
                              .end = range.first + range.count,
                              .low = {low[0], low[y], low[z]},
                              .high = {last[0] + 1, last[y] + 1, last[z] + 1},
                              .row = apart[y],
                              .plane = apart[z]};
}

void par_cover_box(par_gpu_grid_job *job, const int64_t tile[3]) {
    int64_t count[3];
    for (int k = 0; k < 3; k++) count[k] = par_ceil_div(job->high[k] - job->low[k], tile[k]);
    count[1] = par_ceil_div(count[1], 1 << job->band);
    job->tiles_across = par_divisor(count[0]);
    job->tiles_down = par_divisor(count[1]);
    job->tiles = count[0] * count[1] * count[2] << job->band;
}
