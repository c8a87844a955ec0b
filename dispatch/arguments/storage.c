/* Reading the extent of a range, and the pointers and views that say where its elements lie. */
#include "dispatch/arguments/argument.h"
#include "dispatch/arguments/footprint.h"
#include "dispatch/ranks/part.h"
#include "dispatch/recordings/recording.h"

#include <inttypes.h>

/* Far beyond any memory, and small enough that sums of counts and offsets cannot overflow. */
#define MOST_BYTES (INT64_C(1) << 56)

static int64_t distance(par_frame *f, const par_arg *first, const par_arg *last) {
    if (!par_is_pointer(first))
        par_throw(f, PAR_ERROR_ARGUMENT, "`first` is a view or a value, but `last` is a pointer; pass the count");
    uintptr_t from = (uintptr_t)par_pointer_in(first), to = (uintptr_t)par_pointer_in(last);
    if (from == to) return 0;
    if (to < from) par_throw(f, PAR_ERROR_ARGUMENT, "`last` comes before `first`; pass first + n, or the count n");
    par_type type = par_element_type(f, first->type, "`first`");
    bool same_type = last->type == first->type || par_same_type(type, par_decode(last->type));
    if (!same_type || (to - from) % type.size || to - from > MOST_BYTES)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "`last` is not the end of the array at `first`; pass first + n, or the count n");
    return (int64_t)((to - from) / type.size);
}

par_grid par_checked_grid(par_frame *f, int axes, const int64_t extent[3]) {
    par_grid grid = {extent[0] && extent[1] && extent[2], axes, .extent = {extent[0], extent[1], extent[2]}};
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
    f->facts.elements += (uint64_t)grid.count;
    return grid;
}

static inline const par_grid *read_own_grid(par_frame *f, const par_arg *first, const par_arg *last) {
    if (par_is_a(last, PAR_CLASS_SHAPE_)) {
        const par_shape *shape = last->value;
        if (shape->axes_ < 1 || shape->axes_ > 3)
            par_throw(f, PAR_ERROR_ARGUMENT, "the shape has no extents; make it with par_shape(width, height)");
        return PAR_NEW(f, par_checked_grid(f, (int)shape->axes_, shape->extents_));
    }
    int64_t count = par_is_pointer(last) ? distance(f, first, last) : par_read_count(f, last, "the count");
    f->facts.elements += (uint64_t)count;
    return par_line(f, count);
}

const par_grid *par_read_grid(par_frame *f, const par_arg *first, const par_arg *last) {
    const par_grid *grid = read_own_grid(f, first, last);
    return f->ranks ? par_join_parts(f, grid, last) : grid;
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

static par_layout layout_of(par_frame *f, const par_view *view, int64_t size, const par_grid *grid, const char *role) {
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

/* The type of the n elements at `data`. A bare NULL has none, and an empty range needs none. */
PAR_INLINE_ par_type type_at(par_frame *f, const void *data, par_type_code code, int64_t n, const char *role) {
    if (data) return par_element_type(f, code, role);
    if (n) par_throw(f, PAR_ERROR_ARGUMENT, "%s is NULL, but has elements; check that it was allocated", role);
    return par_class_of(code) == PAR_CLASS_VOID_ ? par_number(PAR_I64) : par_element_type(f, code, role);
}

PAR_INLINE_ par_expr *callers_array(par_frame *f, par_type type, par_layout layout, int64_t n, const char *role) {
    par_expr *e = par_array(f, type, layout, n && f->ask_the_gpu ? locate(f, layout.base) : PAR_HOST);
    if (f->recording && n) par_require_in_place(f, e, role);
    if (!n || par_stands_still(&layout)) return e;
    *(par_reaches(true, e->place) ? &f->facts.device_data : &f->facts.host_data) = true;
    f->facts.bytes += (uint64_t)n * type.size;
    return e;
}

__attribute__((noinline)) static par_expr *read_view(par_frame *f, const par_view *view, const par_grid *grid,
                                                     const char *role) {
    if (!is_in_memory(view)) return NULL;
    if (!view->kind_)
        par_throw(f, PAR_ERROR_ARGUMENT, "%s is an empty par_view; make it with par_each, par_keep or their kin", role);
    bool table = view->kind_ == PAR_VIEW_TABLE_;
    int64_t n = table ? view->a_ : grid->count;
    if (n < 0) par_throw(f, PAR_ERROR_ARGUMENT, "%s is a par_table of %" PRId64 " elements; check the count", role, n);

    par_type type = type_at(f, view->data_, view->type_, n, role);
    par_layout layout = layout_of(f, view, type.size, grid, role);
    bytes_of(f, n, layout.width ? type.size : layout.step, role);
    if (layout.width && !layout.height) bytes_of(f, n / layout.width, layout.pitch, role);

    par_expr *e = callers_array(f, type, layout, n, role);
    /* Strides of 0 are refused later, as an overlap. */
    e->writable =
        !(view->type_ & PAR_CONST_) && (!par_stands_still(&layout) || par_view_kind_(view) == PAR_VIEW_STRIDES_);
    if (table) e->kind = PAR_TABLE, e->length = n;
    return e;
}

par_expr *par_read_storage(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role) {
    if (!par_is_pointer(arg)) return par_view_in(arg) ? read_view(f, par_view_in(arg), grid, role) : NULL;
    const char *data = par_pointer_in(arg);
    par_type type = type_at(f, data, arg->type, grid->count, role);
    bytes_of(f, grid->count, type.size, role);
    par_expr *e = callers_array(f, type, par_dense_layout(data, type), grid->count, role);
    e->writable = !(arg->type & PAR_CONST_);
    return e;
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
