#include "dispatch/grid.h"

par_grid par_resized(par_grid grid, int axis, int64_t extent) {
    grid.extent[axis] = extent;
    grid.count = extent && grid.extent[(axis + 1) % 3] && grid.extent[(axis + 2) % 3]
                     ? grid.extent[0] * grid.extent[1] * grid.extent[2]
                     : 0;
    return grid;
}

par_expr *par_weighted_position(par_frame *f, const int64_t extent[3], const int64_t weight[3], int64_t start) {
    par_layout layout = par_box_layout((void *)(intptr_t)start, extent, weight);
    if (par_stands_still(&layout)) return par_integer(f, PAR_I64, start);
    par_expr *e = par_position(f);
    if (layout.width) {
        e->kind = PAR_COORDINATE;
        e->layout = layout;
        return e;
    }
    if (layout.step != 1) e = par_arithmetic(f, PAR_OP_MULTIPLIES_, e, par_integer(f, PAR_I64, layout.step));
    return start ? par_arithmetic(f, PAR_OP_PLUS_, e, par_integer(f, PAR_I64, start)) : e;
}

static int64_t slab_of(const par_grid *grid) { return par_resized(*grid, grid->axes - 1, 1).count; }

int64_t par_whole_count(const par_grid *grid) {
    return grid->before || grid->after ? grid->count + (grid->before + grid->after) * slab_of(grid) : grid->count;
}

par_expr *par_position_in(par_frame *f, const par_grid *grid) {
    return grid->before ? par_slice(f, par_position(f), grid->before * slab_of(grid)) : par_position(f);
}

par_expr *par_coordinate(par_frame *f, const par_grid *grid, int axis) {
    if (!grid->count) return par_position(f);
    return par_weighted_position(f, grid->extent, (int64_t[]){axis == 0, axis == 1, axis == 2},
                                 axis == grid->axes - 1 ? grid->before : 0);
}

static bool has_layout(const par_expr *e) { return e->kind == PAR_ARRAY || e->kind == PAR_COORDINATE; }

bool par_can_crop(const par_expr *e, const par_grid *grid) {
    if (!e) return true;
    if (has_layout(e)) {
        const par_layout *l = &e->layout;
        int64_t row = grid->extent[0], plane = row * grid->extent[1];
        return !l->width || (!l->skip && (l->width == row || l->width == plane));
    }
    for (int k = par_first_walking_child(e); k < e->children; k++)
        if (!par_can_crop(e->child[k], grid)) return false;
    return true;
}

par_expr *par_crop(par_frame *f, const par_expr *e, const par_grid *grid, int axis, par_range part) {
    if (!e) return NULL;
    par_expr *cropped = par_clone(f, e);
    if (!has_layout(e) && e->kind != PAR_INDEX) {
        for (int k = par_first_walking_child(e); k < e->children; k++)
            cropped->child[k] = par_crop(f, e->child[k], grid, axis, part);
        return cropped;
    }
    const par_layout whole = e->kind == PAR_INDEX ? (par_layout){.step = 1} : e->layout;
    const int64_t apart[] = {1, grid->extent[0], grid->extent[0] * grid->extent[1]};
    int64_t stride[3];
    for (int k = 0; k < 3; k++) stride[k] = par_offset_of(&whole, apart[k]);
    char *corner = par_address_of(&whole, part.first * apart[axis]);
    par_grid smaller = par_resized(*grid, axis, part.count);
    if (e->kind != PAR_ARRAY) return par_weighted_position(f, smaller.extent, stride, (int64_t)(intptr_t)corner);
    if (smaller.count == 1) stride[0] = e->type.size;
    cropped->layout = par_box_layout(corner, smaller.extent, stride);
    return cropped;
}
