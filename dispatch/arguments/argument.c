#include "dispatch/arguments/argument.h"

#include "dispatch/arguments/functor.h"
#include "dispatch/arguments/overlap.h"
#include "dispatch/result.h"

#include <inttypes.h>
#include <stdlib.h>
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
    if (n <= width || pitch == width * size) return (par_layout){base, size, 0, 0, 0};
    return width == 1 ? (par_layout){base, pitch, 0, 0, 0} : (par_layout){base, size, width, pitch, 0};
}

static inline int64_t bytes_of(par_frame *f, int64_t count, int64_t size, const char *role) {
    int64_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > MOST_BYTES || bytes < -MOST_BYTES)
        par_throw(f, PAR_ERROR_ARGUMENT, "the extent of %s overflows; check its count, step and pitch", role);
    return bytes;
}

PAR_INLINE_ par_layout layout_of(par_frame *f, const par_view *view, int64_t size, int64_t n, const char *role) {
    char *base = (char *)view->data_;
    switch (view->kind_) {
    case PAR_VIEW_STRIDE_: return (par_layout){.base = base, .step = bytes_of(f, view->a_, size, role)};
    case PAR_VIEW_FIELD_: return (par_layout){.base = base ? base + view->b_ : NULL, .step = view->a_};
    case PAR_VIEW_RECT_:
    case PAR_VIEW_RECT_BYTES_:
        if (view->a_ < 0 || (n && !view->a_))
            par_throw(f, PAR_ERROR_ARGUMENT, "%s is a par_rect of width %" PRId64 "; the width must be positive", role,
                      view->a_);
        bytes_of(f, view->a_, size, role);
        return rect_layout(base, size, view->a_, bytes_of(f, view->b_, view->kind_ == PAR_VIEW_RECT_ ? size : 1, role),
                           n);
    case PAR_VIEW_SCALAR_: return (par_layout){.base = base};
    case PAR_VIEW_TABLE_: return (par_layout){.base = base, .step = size};
    default:
        par_throw(f, PAR_ERROR_ARGUMENT, "%s is not a valid view; make it with par_each, par_keep or their kin", role);
    }
}

/* Inlined, so that a plain pointer skips all that is about other views. */
PAR_INLINE_ par_expr *storage_of(par_frame *f, const par_view *view, const par_grid *grid, const char *role) {
    if (view->kind_ == PAR_VIEW_INDEX_ || view->kind_ == PAR_VIEW_DISCARD_) return NULL;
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

    par_layout layout = layout_of(f, view, type.size, n, role);
    bytes_of(f, n, layout.step, role);
    if (layout.width) bytes_of(f, n / layout.width, layout.pitch, role);
    par_expr *e = par_array(f, type, layout, n && f->ask_the_gpu ? locate(f, layout.base) : PAR_HOST);
    e->writable = !(view->type_ & PAR_CONST_) && layout.step;
    if (table) e->kind = PAR_TABLE, e->length = n;
    if (n && layout.step) *(par_reaches(true, e->place) ? &f->facts.device_data : &f->facts.host_data) = true;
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

const par_grid *par_read_grid(par_frame *f, const par_arg *first, const par_arg *last) {
    return par_line(f, is_pointer(last) ? distance(f, first, last) : par_read_count(f, last, "the count"));
}

par_expr *par_read_nested_input(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role, int depth) {
    arg = par_unwrap(arg);
    if (par_is_a(arg, PAR_CLASS_MAP_)) return par_read_map(f, arg->value, grid, depth + 1);
    if (is_view(arg, PAR_VIEW_INDEX_)) return par_position(f);
    if (is_view(arg, PAR_VIEW_DISCARD_))
        par_throw(f, PAR_ERROR_ARGUMENT, "%s is par_discard, which cannot be read; pass an array", role);
    par_expr *e = par_read_storage(f, arg, grid, role);
    if (!e) return par_read_value(f, arg, role);
    if (e->kind == PAR_TABLE)
        par_throw(f, PAR_ERROR_TYPE, "%s is a par_table, which only a pointer parameter takes; use par_each", role);
    par_note_access(f, e, grid->count, false, role);
    return e->layout.step || !grid->count ? e : read_scalar(f, e, false);
}

par_expr *par_read_input(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role) {
    return par_read_nested_input(f, arg, grid, role, 0);
}

par_expr *par_read_second_input(par_frame *f, const par_arg *arg, par_sequence first) {
    return !first.n && par_is_bare_null(arg) ? first.x : par_read_input(f, arg, first.grid, "the second input");
}

void par_require_writable(par_frame *f, const par_expr *array, int64_t n, const char *role) {
    if (!array || !array->writable)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "%s is read-only; pass a pointer that is not const, or a view such as par_stride of one", role);
    const par_layout *l = &array->layout;
    if (l->width ? llabs(l->pitch) < l->width * l->step : n > 1 && llabs(l->step) < array->type.size)
        par_throw(f, PAR_ERROR_OVERLAP, "the rows of %s overlap each other; make the pitch at least the width", role);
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
