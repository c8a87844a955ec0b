#include "dispatch/arguments/argument.h"

#include "dispatch/arguments/around.h"
#include "dispatch/arguments/columns.h"
#include "dispatch/arguments/functor.h"
#include "dispatch/arguments/overlap.h"
#include "dispatch/recordings/recording.h"
#include "dispatch/result.h"
#include "dispatch/tuple.h"

#include <inttypes.h>

static const par_grid one = {1, 1, .extent = {1, 1, 1}};

static inline bool is_view(const par_arg *arg, uint64_t kind) {
    return par_view_in(arg) && par_view_kind_(par_view_in(arg)) == kind;
}

bool par_is_bare_null(const par_arg *arg) {
    return par_is_pointer(arg) && par_class_of(arg->type) == PAR_CLASS_VOID_ && !par_pointer_in(arg);
}

void par_count_arguments(par_frame *f, int count) {
    if ((f->facts.arguments += count) > PAR_MAX_ARGUMENTS)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "the maps and bindings have more than %d arguments in all; split the call in two", PAR_MAX_ARGUMENTS);
}

void par_refuse_element(par_frame *f, par_type_code code, const char *role) {
    switch (par_class_of(code)) {
    case PAR_CLASS_STRUCT_:
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "%s is a struct of %" PRIu64 " bytes, and the limit is %d; work on indices or on a par_field of it",
                  role, code >> 32, PAR_MAX_ELEMENT);
    case PAR_CLASS_VOID_:
        par_throw(f, PAR_ERROR_ARGUMENT, "%s is a void *, which has no element type; cast it, as in (float *)p", role);
    case PAR_CLASS_SHAPE_:
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "%s is a par_shape, which stands only where `last` does; check the order of the arguments", role);
    case PAR_CLASS_FUNCTION_:
    case PAR_CLASS_FUNCTOR_:
    case PAR_CLASS_OBJECT_:
    case PAR_CLASS_BINDING_:
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "%s is a functor, where data belongs; check the order of the arguments, or use par_map", role);
    default:
        par_throw(f, PAR_ERROR_TYPE,
                  "%s has a type that no backend takes; use double for long double, pass &a[0][0] for a 2-D array, "
                  "or else wrap it in a struct",
                  role);
    }
}

/* The one element of an array of step 0. */
static par_expr *read_scalar(par_frame *f, par_expr *array, bool needed_now) {
    if (f->recording) {
        if (!needed_now) return par_as_late_constant(f, array);
        par_throw(
            f, PAR_ERROR_ARGUMENT,
            "a par_scalar for a count, a radius or a bound cannot be recorded or captured; pass the value itself");
    }
    if (array->place == PAR_DEVICE && !needed_now && par_may_detach(f)) {
        f->facts.device_data = true;
        return array;
    }
    if (array->place != PAR_HOST) par_reach_gpu(f);
    return par_element_of(f, array, 0);
}

static par_expr *read_part_of_value(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role) {
    return (void)grid, par_read_value(f, arg, role);
}

static par_expr *read_value(par_frame *f, const par_arg *arg, const char *role, bool needed_now) {
    if (is_view(arg, PAR_VIEW_SCALAR_)) {
        par_expr *scalar = par_read_storage(f, arg, &one, role);
        /* Every element reads it, not element 0 alone. */
        if (!needed_now) par_note_access(f, scalar, 2, false, role);
        return read_scalar(f, scalar, needed_now);
    }
    if (!par_is_pointer(arg) && !par_is_a(arg, PAR_CLASS_VIEW_) && !par_is_a(arg, PAR_CLASS_MAP_))
        return par_constant(f, par_element_type(f, arg->type, role), arg->value);
    if (needed_now || !par_list_in(arg, PAR_OP_ZIP_))
        par_throw(f, PAR_ERROR_ARGUMENT, "%s must be one value; pass the value itself, or par_scalar(pointer)", role);
    return par_read_zip_by(f, par_list_in(arg, PAR_OP_ZIP_), &one, role, read_part_of_value);
}

par_expr *par_read_value(par_frame *f, const par_arg *arg, const char *role) { return read_value(f, arg, role, false); }

par_expr *par_read_init(par_frame *f, const par_arg *arg, par_type type) {
    return par_as_late_constant(f, par_convert(f, par_read_value(f, arg, "init"), type, "init"));
}

par_wide par_read_number(par_frame *f, const par_arg *arg, const char *role) {
    const par_expr *e = par_widen_half(f, read_value(f, arg, role, true));
    if (e->type.id == PAR_STRUCT) par_throw(f, PAR_ERROR_TYPE, "%s is a struct; pass a number", role);
    return par_load_number(e->value, e->type);
}

int64_t par_read_count(par_frame *f, const par_arg *arg, const char *role) {
    par_type type = par_decode(arg->type);
    par_wide n = !par_is_pointer(arg) && par_is_integer(type) ? par_load_number(arg->value, type)
                                                              : par_read_number(f, arg, role);
    if (n.id == PAR_F64) par_throw(f, PAR_ERROR_ARGUMENT, "%s is a floating-point number; pass an integer", role);
    if (n.i < 0 || n.i > INT64_MAX / 2)
        par_throw(f, PAR_ERROR_ARGUMENT, "%s is negative or has overflowed (%" PRId64 "); check how it was computed",
                  role, n.i);
    return n.i;
}

int64_t par_read_position(par_frame *f, const par_arg *arg, int64_t n, const char *role) {
    int64_t position = par_read_count(f, arg, role);
    if (position > n)
        par_throw(f, PAR_ERROR_ARGUMENT, "%s is %" PRId64 ", past the range's end; pass 0 to %" PRId64, role, position,
                  n);
    return position;
}

static par_expr *read_list(par_frame *f, const par_arg *arg, const par_grid *grid, int depth) {
    static const struct {
        uint64_t op;
        par_expr *(*read)(par_frame *, const par_arg_list *, const par_grid *, int depth);
    } views[] = {{PAR_OP_AROUND_, par_read_around},
                 {PAR_OP_ZIP_, par_read_zip},
                 {PAR_OP_GATHER_, par_read_gather},
                 {PAR_OP_SEGMENT_, par_read_segment}};
    if (depth > PAR_MAX_DEPTH)
        par_throw(f, PAR_ERROR_ARGUMENT, "maps are nested more than %d deep; join some in one PAR_FUNCTION",
                  PAR_MAX_DEPTH);
    for (size_t k = 0; k < sizeof views / sizeof *views; k++)
        if (par_list_in(arg, views[k].op)) return views[k].read(f, arg->value, grid, depth);
    return par_read_map(f, arg->value, grid, depth);
}

/* An input that is no array, or NULL if the argument is one. */
static par_expr *read_computed(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role, int depth) {
    if (par_is_a(arg, PAR_CLASS_MAP_)) return read_list(f, arg, grid, depth + 1);
    if (!par_is_a(arg, PAR_CLASS_VIEW_)) return par_read_value(f, arg, role);
    const par_view *view = arg->value;
    switch (view->kind_) {
    case PAR_VIEW_INDEX_: return par_position_in(f, grid);
    case PAR_VIEW_COORDINATE_: return par_coordinate(f, grid, (int)view->a_);
    case PAR_VIEW_NEIGHBOUR_STEP_: return par_neighbour_step(f, (int)view->a_);
    case PAR_VIEW_DISCARD_:
        par_throw(f, PAR_ERROR_ARGUMENT, "%s is par_discard, which cannot be read; pass an array", role);
    default: return NULL;
    }
}

par_expr *par_read_nested_input(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role, int depth) {
    par_expr *e = par_is_pointer(arg) ? NULL : read_computed(f, par_unwrap(arg), grid, role, depth);
    if (e) return e;
    e = par_read_storage(f, arg, grid, role);
    if (e->kind == PAR_TABLE)
        par_throw(f, PAR_ERROR_TYPE, "%s is a par_table, which only a pointer parameter takes; use par_each", role);
    par_note_access(f, e, grid->count, false, role);
    return !par_stands_still(&e->layout) || !grid->count ? e : read_scalar(f, e, false);
}

par_expr *par_read_input(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role) {
    par_expr *e = par_read_nested_input(f, arg, grid, role, 0);
    if (e->kind == PAR_AROUND) par_refuse_around(f, role);
    return e;
}

par_expr *par_read_second_input(par_frame *f, const par_arg *arg, par_sequence first) {
    return !first.n && par_is_bare_null(arg) ? first.x
                                             : par_read_nested_input(f, arg, first.grid, "the second input", 0);
}

par_expr *par_read_in_place(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role) {
    par_expr *e = par_read_storage(f, arg, grid, role);
    if (!e && par_list_in(arg, PAR_OP_ZIP_)) {
        e = par_read_zip_by(f, par_list_in(arg, PAR_OP_ZIP_), grid, role, par_read_in_place);
        if (grid->count) par_require_separate_parts(f, e, role);
        return e;
    }
    if (e && e->kind == PAR_TABLE) par_throw(f, PAR_ERROR_ARGUMENT, "%s is a par_table; pass the pointer itself", role);
    par_require_writable(f, e, grid->count, role);
    par_note_access(f, e, grid->count, true, role);
    return e;
}

par_expr *par_read_output(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role) {
    bool unwanted = is_view(arg, PAR_VIEW_DISCARD_) || (!grid->count && par_is_bare_null(arg));
    return unwanted ? NULL : par_read_in_place(f, arg, grid, role);
}

par_expr *par_read_growing_output(par_frame *f, const par_arg *arg, int64_t n, const char *role) {
    par_expr *out = par_read_output(f, arg, par_line(f, n), role);
    par_note_length(f, out, 1);
    return out;
}

void par_require_index_type(par_frame *f, const par_expr *e, int64_t largest, const char *role) {
    const par_expr limit = {PAR_CONSTANT, par_number(PAR_I64), .value = &largest};
    if (!par_is_integer(e->type))
        par_throw(f, PAR_ERROR_TYPE, "%s must be integers, not %s; use a type such as size_t", role,
                  par_type_name(f, e->type));
    if (!par_constant_fits(&limit, e->type))
        par_throw(f, PAR_ERROR_TYPE, "%s are %s, which cannot hold %" PRId64 "; use a wider type such as size_t", role,
                  par_type_name(f, e->type), largest);
}

static par_expr *read_part_of_result(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role) {
    return (void)grid, (void)role, par_read_result(f, arg);
}

par_expr *par_read_result(par_frame *f, const par_arg *arg) {
    if (is_view(arg, PAR_VIEW_DISCARD_)) return NULL;
    if (par_list_in(arg, PAR_OP_ZIP_))
        return par_read_zip_by(f, par_list_in(arg, PAR_OP_ZIP_), &one, "the result", read_part_of_result);
    if (!par_is_pointer(arg) && !par_view_in(arg))
        par_throw(f, PAR_ERROR_ARGUMENT, "the result must be a pointer; pass &result, or par_discard");
    if (par_is_pointer(arg) && !par_pointer_in(arg))
        par_throw(f, PAR_ERROR_ARGUMENT, "the result pointer is NULL; pass &result, or par_discard");
    bool device_data = f->facts.device_data; /* USING_AUTO follows the arrays, not the result */
    par_expr *e = par_read_storage(f, arg, &one, "the result");
    f->facts.device_data = device_data;
    par_require_writable(f, e && e->kind == PAR_ARRAY ? e : NULL, 1, "the result");
    /* NOLINTNEXTLINE(clang-analyzer-core.*): par_require_writable throws on NULL */
    e->layout = par_dense_layout(e->layout.base, e->type);
    return e;
}

static par_expr *typed_result(par_frame *f, const par_arg *arg, par_type_id id, const char *name) {
    par_expr *e = par_read_result(f, arg);
    if (e && e->type.id != id)
        par_throw(f, PAR_ERROR_TYPE, "the result points to %s; declare it as %s", par_type_name(f, e->type), name);
    return e;
}

par_expr *par_read_size_result(par_frame *f, const par_arg *arg) { return typed_result(f, arg, PAR_U64, "size_t"); }
par_expr *par_read_bool_result(par_frame *f, const par_arg *arg) { return typed_result(f, arg, PAR_BOOL, "bool"); }
