#include "dispatch/arguments/columns.h"

#include "dispatch/arguments/argument.h"
#include "dispatch/arguments/around.h"
#include "dispatch/range_check.h"
#include "dispatch/segments.h"
#include "dispatch/tuple.h"

static par_expr *read_elements(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role, int depth) {
    par_expr *e = par_read_nested_input(f, arg, grid, role, depth);
    if (e->kind == PAR_AROUND) par_refuse_around(f, role);
    return e;
}

static int count_parts(par_frame *f, const par_arg_list *zip) {
    if (zip->count < 3 || zip->count > PAR_MAX_PARTS + 1)
        par_throw(f, PAR_ERROR_ARGUMENT, "a par_zip has %zu parts; give it 2 to %d", zip->count - 1, PAR_MAX_PARTS);
    par_count_arguments(f, (int)zip->count - 1);
    f->facts.has_struct = true;
    return (int)zip->count - 1;
}

par_expr *par_read_zip(par_frame *f, const par_arg_list *zip, const par_grid *grid, int depth) {
    int count = count_parts(f, zip);
    par_expr *parts[PAR_MAX_PARTS];
    for (int k = 0; k < count; k++) parts[k] = read_elements(f, &zip->args[k + 1], grid, "a part of a par_zip", depth);
    return par_zip_of(f, count, parts);
}

par_expr *par_read_zip_by(par_frame *f, const par_arg_list *zip, const par_grid *grid, const char *role,
                          par_expr *(*read)(par_frame *, const par_arg *, const par_grid *, const char *)) {
    int count = count_parts(f, zip);
    par_expr *parts[PAR_MAX_PARTS];
    for (int k = 0; k < count; k++) {
        const par_view *view = par_view_in(&zip->args[k + 1]);
        if (view && view->kind_ == PAR_VIEW_DISCARD_)
            par_throw(f, PAR_ERROR_ARGUMENT,
                      "a part of %s is par_discard, which has no type to lay out; zip the wanted parts alone", role);
        parts[k] = read(f, &zip->args[k + 1], grid, role);
    }
    return par_zip_of(f, count, parts);
}

par_expr *par_read_source(par_frame *f, const par_arg *arg, int64_t length, const char *role, int depth) {
    const par_facts outside = f->facts;
    f->facts.element_wise = f->facts.may_write = f->facts.may_look_around = f->facts.has_neighbour_step = false;
    f->facts.has_around = false, f->facts.indexed_freely = true;
    par_expr *source = read_elements(f, arg, par_line(f, length), role, depth);
    par_check_neighbour_steps(f);
    f->facts.element_wise = outside.element_wise, f->facts.may_write = outside.may_write;
    f->facts.may_look_around = outside.may_look_around, f->facts.indexed_freely = outside.indexed_freely;
    f->facts.has_around = outside.has_around, f->facts.has_neighbour_step = outside.has_neighbour_step;
    return source;
}

par_expr *par_read_indices(par_frame *f, const par_arg *arg, const par_grid *grid, int depth) {
    par_expr *indices = read_elements(f, arg, grid, "the indices", depth);
    par_require_index_type(f, indices, 0, "the indices");
    return indices;
}

par_expr *par_read_gather(par_frame *f, const par_arg_list *gather, const par_grid *grid, int depth) {
    if (gather->count != 4)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "par_gather has %zu arguments; write par_gather(source, source_count, indices)", gather->count - 1);
    par_count_arguments(f, 3);
    int64_t length = par_read_count(f, &gather->args[2], "the source's count");
    par_expr *source = par_read_source(f, &gather->args[1], length, "the source", depth);
    par_expr *indices = par_read_indices(f, &gather->args[3], grid, depth);
    bool stays_inside = !grid->count || (indices->kind == PAR_SEGMENT && indices->length - 1 <= length);
    return par_at(f, source, length, stays_inside ? indices : par_watched(f, indices, length));
}

par_expr *par_read_segment(par_frame *f, const par_arg_list *segment, const par_grid *grid, int depth) {
    if (segment->count != 3)
        par_throw(f, PAR_ERROR_ARGUMENT, "par_segment has %zu arguments; write par_segment(offsets, segments)",
                  segment->count - 1);
    par_count_arguments(f, 2);
    int64_t segments = par_read_count(f, &segment->args[2], "the number of segments");
    par_expr *offsets = par_read_source(f, &segment->args[1], segments ? segments + 1 : 0, "the offsets", depth);
    par_require_index_type(f, offsets, 0, "the offsets");
    return grid->count ? par_segment_of(f, offsets, segments, grid->count) : par_position(f);
}
