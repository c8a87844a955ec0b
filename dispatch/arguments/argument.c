#include "dispatch/arguments/argument.h"

#include "dispatch/arguments/around.h"
#include "dispatch/arguments/footprint.h"
#include "dispatch/arguments/functor.h"
#include "dispatch/arguments/overlap.h"
#include "dispatch/result.h"

#include <inttypes.h>
#include <string.h>

/* Far beyond any memory, and small enough that sums of counts and offsets cannot overflow. */
#define MOST_BYTES (INT64_C(1) << 56)

static const par_grid one = {1, 1, {1, 1, 1}};

static bool is_pointer(const par_arg *arg) { return arg->type & PAR_POINTER_; }

static char *pointer_in(const par_arg *arg) {
    char *pointer;
    memcpy(&pointer, arg->value, sizeof pointer);
    return pointer;
}

static inline bool is_view(const par_arg *arg, uint64_t kind) {
    return par_view_in(arg) && par_view_kind_(par_view_in(arg)) == kind;
}

bool par_is_bare_null(const par_arg *arg) {
    return is_pointer(arg) && par_class_of(arg->type) == PAR_CLASS_VOID_ && !pointer_in(arg);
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
    case PAR_CLASS_BINDING_:
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "%s is a functor, where data belongs; check the order of the arguments, or use par_map", role);
    default:
        par_throw(
            f, PAR_ERROR_TYPE,
            "%s is no bool, integer, float, double or struct; wrap it in a struct or, for a 2-D array, pass &a[0][0]",
            role);
    }
}

static par_place locate(par_frame *f, const void *pointer) {
    par_home home = {NULL, -1};
    par_place place = par_device()->place(pointer, &home);
    f->facts.cuda_memory |= place != PAR_HOST;
    if (place != PAR_HOST && f->facts.home.device < 0) f->facts.home.context = home.context;
    if (place != PAR_DEVICE) return place;
    if (f->facts.home.device >= 0 && f->facts.home.device != home.device)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "the arrays are on two GPUs, %d and %d; bring them to one, through host memory", f->facts.home.device,
                  home.device);
    if (f->facts.home.device < 0) f->facts.home = home;
    return place;
}

/* Rows that follow each other, or are single elements, are no rows. */
static par_layout rect_layout(char *base, int64_t size, int64_t width, int64_t pitch, int64_t n) {
    if (n <= width || pitch == width * size) return (par_layout){base, .step = size};
    return width == 1 ? (par_layout){base, .step = pitch} : (par_layout){base, size, width, .pitch = pitch};
}

static inline int64_t bytes_of(par_frame *f, int64_t count, int64_t size, const char *role) {
    int64_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > MOST_BYTES || bytes < -MOST_BYTES)
        par_throw(f, PAR_ERROR_ARGUMENT, "the extent of %s overflows; check its count, step and pitch", role);
    return bytes;
}

static int64_t pitch_of(par_frame *f, const par_view *rect, int64_t size, const char *role) {
    return bytes_of(f, rect->b_, rect->kind_ == PAR_VIEW_RECT_ ? size : 1, role);
}

void par_strides_of(par_frame *f, const par_view *view, int64_t size, const par_grid *grid, int64_t stride[3],
                    const char *role) {
    if (par_view_kind_(view) != PAR_VIEW_STRIDES_) {
        stride[0] = size, stride[1] = pitch_of(f, view, size, role),
        stride[2] = bytes_of(f, grid->extent[1], stride[1], role);
        return;
    }
    if (par_stride_count_(view) != grid->axes)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "%s is a par_strides of %d, but its shape has %d extent%s; give one stride for each extent", role,
                  par_stride_count_(view), grid->axes, grid->axes == 1 ? "" : "s");
    if (par_stride_along_(view, 2) == PAR_STRIDE_TOO_LARGE_)
        par_throw(f, PAR_ERROR_ARGUMENT, "the third stride of %s overflows; keep it below 2^55", role);
    for (int k = 0; k < 3; k++) {
        stride[k] = bytes_of(f, par_stride_along_(view, k), size, role);
        bytes_of(f, grid->extent[k] - 1, stride[k], role);
    }
}

static par_layout strided_layout(par_frame *f, const par_view *view, int64_t size, const par_grid *grid,
                                 const char *role) {
    int64_t stride[3];
    par_strides_of(f, view, size, grid, stride, role);
    return grid->count > 1 ? par_box_layout(view->data_, grid->extent, stride)
                           : (par_layout){(char *)view->data_, .step = size};
}

PAR_INLINE_ par_layout layout_of(par_frame *f, const par_view *view, int64_t size, const par_grid *grid,
                                 const char *role) {
    char *base = (char *)view->data_;
    int64_t n = grid->count;
    switch (par_view_kind_(view)) {
    case PAR_VIEW_STRIDES_: return strided_layout(f, view, size, grid, role);
    case PAR_VIEW_STRIDE_: return (par_layout){.base = base, .step = bytes_of(f, view->a_, size, role)};
    case PAR_VIEW_FIELD_: return (par_layout){.base = base ? base + view->b_ : NULL, .step = view->a_};
    case PAR_VIEW_RECT_:
    case PAR_VIEW_RECT_BYTES_:
        if (view->a_ < 0 || (n && !view->a_))
            par_throw(f, PAR_ERROR_ARGUMENT, "%s is a par_rect of width %" PRId64 "; the width must be positive", role,
                      view->a_);
        bytes_of(f, view->a_, size, role);
        return rect_layout(base, size, view->a_, pitch_of(f, view, size, role), n);
    case PAR_VIEW_SCALAR_: return (par_layout){.base = base};
    case PAR_VIEW_TABLE_: return (par_layout){.base = base, .step = size};
    default:
        par_throw(f, PAR_ERROR_ARGUMENT, "%s is not a valid view; make it with par_each, par_keep or their kin", role);
    }
}

static inline bool is_in_memory(const par_view *view) {
    return view->kind_ != PAR_VIEW_INDEX_ && view->kind_ != PAR_VIEW_DISCARD_ && view->kind_ != PAR_VIEW_COORDINATE_ &&
           view->kind_ != PAR_VIEW_NEIGHBOUR_STEP_;
}

/* Inlined, so that a plain pointer skips all that is about other views. */
PAR_INLINE_ par_expr *storage_of(par_frame *f, const par_view *view, const par_grid *grid, const char *role) {
    if (!is_in_memory(view)) return NULL;
    if (!view->kind_)
        par_throw(f, PAR_ERROR_ARGUMENT, "%s is an empty par_view; make it with par_each, par_keep or their kin", role);

    bool table = view->kind_ == PAR_VIEW_TABLE_;
    int64_t n = table ? view->a_ : grid->count;
    if (n < 0) par_throw(f, PAR_ERROR_ARGUMENT, "%s is a par_table of %" PRId64 " elements; check the count", role, n);
    if (n && !view->data_)
        par_throw(f, PAR_ERROR_ARGUMENT, "%s is NULL, but has elements; check that it was allocated", role);
    /* A bare NULL has no type, and an empty range needs none. */
    bool bare_null = !view->data_ && par_class_of(view->type_) == PAR_CLASS_VOID_;
    par_type type = bare_null ? par_number(PAR_I64) : par_element_type(f, view->type_, role);

    par_layout layout = layout_of(f, view, type.size, grid, role);
    if (!layout.width)
        bytes_of(f, n, layout.step, role);
    else if (!layout.height)
        bytes_of(f, n / layout.width, layout.pitch, role);
    bytes_of(f, layout.width ? n : 0, type.size, role);
    bool walks = !par_stands_still(&layout);
    par_expr *e = par_array(f, type, layout, n && f->ask_the_gpu ? locate(f, layout.base) : PAR_HOST);
    e->writable = !(view->type_ & PAR_CONST_) && (walks || par_view_kind_(view) == PAR_VIEW_STRIDES_);
    if (table) e->kind = PAR_TABLE, e->length = n;
    if (n && walks) *(par_reaches(true, e->place) ? &f->facts.device_data : &f->facts.host_data) = true;
    return e;
}

par_expr *par_read_storage(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role) {
    if (is_pointer(arg))
        return storage_of(f, &(par_view){PAR_VIEW_STRIDE_, arg->type, pointer_in(arg), 1, 0}, grid, role);
    const par_view *view = par_view_in(arg);
    return view ? storage_of(f, view, grid, role) : NULL;
}

/* The one element of an array of step 0. */
static par_expr *read_scalar(par_frame *f, par_expr *array, bool needed_now) {
    if (array->place == PAR_DEVICE && !needed_now && par_may_detach(f)) {
        f->facts.device_data = true;
        return array;
    }
    if (array->place != PAR_HOST) par_reach_gpu(f);
    return par_element_of(f, array, 0);
}

static par_expr *read_value(par_frame *f, const par_arg *arg, const char *role, bool needed_now) {
    if (is_view(arg, PAR_VIEW_SCALAR_)) {
        par_expr *scalar = par_read_storage(f, arg, &one, role);
        /* Every element reads it, not element 0 alone. */
        if (!needed_now) par_note_access(f, scalar, 2, false, role);
        return read_scalar(f, scalar, needed_now);
    }
    if (is_pointer(arg) || par_is_a(arg, PAR_CLASS_VIEW_) || par_is_a(arg, PAR_CLASS_MAP_))
        par_throw(f, PAR_ERROR_ARGUMENT, "%s must be one value; pass the value itself, or par_scalar(pointer)", role);
    return par_constant(f, par_element_type(f, arg->type, role), arg->value);
}

par_expr *par_read_value(par_frame *f, const par_arg *arg, const char *role) { return read_value(f, arg, role, false); }

par_wide par_read_number(par_frame *f, const par_arg *arg, const char *role) {
    const par_expr *e = read_value(f, arg, role, true);
    if (e->type.id == PAR_STRUCT) par_throw(f, PAR_ERROR_TYPE, "%s is a struct; pass a number", role);
    return par_load_number(e->value, e->type);
}

int64_t par_read_count(par_frame *f, const par_arg *arg, const char *role) {
    par_type type = par_decode(arg->type);
    par_wide n =
        !is_pointer(arg) && par_is_integer(type) ? par_load_number(arg->value, type) : par_read_number(f, arg, role);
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

static int64_t distance(par_frame *f, const par_arg *first, const par_arg *last) {
    if (!is_pointer(first))
        par_throw(f, PAR_ERROR_ARGUMENT, "`first` is a view or a value, but `last` is a pointer; pass the count");
    uintptr_t from = (uintptr_t)pointer_in(first), to = (uintptr_t)pointer_in(last);
    if (from == to) return 0;
    if (to < from) par_throw(f, PAR_ERROR_ARGUMENT, "`last` comes before `first`; pass first + n, or the count n");
    par_type type = par_element_type(f, first->type, "`first`");
    if (!par_same_type(type, par_decode(last->type)) || (to - from) % type.size || to - from > MOST_BYTES)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "`last` is not the end of the array at `first`; pass first + n, or the count n");
    return (int64_t)((to - from) / type.size);
}

par_grid par_checked_grid(par_frame *f, int axes, const int64_t extent[3]) {
    par_grid grid = {extent[0] && extent[1] && extent[2], axes, {extent[0], extent[1], extent[2]}};
    for (int k = 0; k < 3; k++) {
        if (extent[k] < 0)
            par_throw(f, PAR_ERROR_ARGUMENT,
                      "the %s is negative or has overflowed (%" PRId64 "); check how it was computed",
                      k == 0   ? "width"
                      : k == 1 ? "height"
                               : "depth",
                      extent[k]);
        if (__builtin_mul_overflow(grid.count, extent[k], &grid.count) || grid.count > INT64_MAX / 2)
            par_throw(f, PAR_ERROR_ARGUMENT, "width * height%s overflows; check each", axes == 3 ? " * depth" : "");
    }
    return grid;
}

const par_grid *par_read_grid(par_frame *f, const par_arg *first, const par_arg *last) {
    if (par_is_a(last, PAR_CLASS_SHAPE_)) {
        const par_shape *shape = last->value;
        if (shape->axes_ < 1 || shape->axes_ > 3)
            par_throw(f, PAR_ERROR_ARGUMENT, "the shape has no extents; make it with par_shape(width, height)");
        return PAR_NEW(f, par_checked_grid(f, (int)shape->axes_, shape->extents_));
    }
    return par_line(f, is_pointer(last) ? distance(f, first, last) : par_read_count(f, last, "the count"));
}

par_expr *par_read_nested_input(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role, int depth) {
    arg = par_unwrap(arg);
    if (par_is_a(arg, PAR_CLASS_MAP_))
        return (par_around_in(arg) ? par_read_around : par_read_map)(f, arg->value, grid, depth + 1);
    const par_view *view = par_view_in(arg);
    switch (view ? view->kind_ : 0) {
    case PAR_VIEW_INDEX_: return par_position(f);
    case PAR_VIEW_COORDINATE_: return par_coordinate(f, grid, (int)view->a_);
    case PAR_VIEW_NEIGHBOUR_STEP_: return par_neighbour_step(f, (int)view->a_);
    case PAR_VIEW_DISCARD_:
        par_throw(f, PAR_ERROR_ARGUMENT, "%s is par_discard, which cannot be read; pass an array", role);
    default: break;
    }
    par_expr *e = par_read_storage(f, arg, grid, role);
    if (!e) return par_read_value(f, arg, role);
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

void par_require_writable(par_frame *f, const par_expr *array, int64_t n, const char *role) {
    if (!array || !array->writable)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "%s is read-only; pass a pointer that is not const, or a view such as par_stride of one", role);
    if (!par_is_contiguous(&array->layout, array->type) && par_overlaps_itself(array, n))
        par_throw(f, PAR_ERROR_OVERLAP,
                  "the rows or elements of %s overlap each other; make a pitch at least the width, and let each stride "
                  "step over all that the smaller ones cover",
                  role);
}

par_expr *par_read_in_place(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role) {
    par_expr *e = par_read_storage(f, arg, grid, role);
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

par_expr *par_read_result(par_frame *f, const par_arg *arg) {
    if (is_view(arg, PAR_VIEW_DISCARD_)) return NULL;
    if (!is_pointer(arg) && !par_view_in(arg))
        par_throw(f, PAR_ERROR_ARGUMENT, "the result must be a pointer; pass &result, or par_discard");
    if (is_pointer(arg) && !pointer_in(arg))
        par_throw(f, PAR_ERROR_ARGUMENT, "the result pointer is NULL; pass &result, or par_discard");
    bool device_data = f->facts.device_data; /* USING_AUTO follows the arrays, not the result */
    par_expr *e = par_read_storage(f, arg, &one, "the result");
    f->facts.device_data = device_data;
    par_require_writable(f, e && e->kind == PAR_ARRAY ? e : NULL, 1, "the result");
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
