/* Reading a call's arguments: counts, values, ranges and results. `role` names one in an error, as in "the output". */
#ifndef PAR_ARGUMENT_H
#define PAR_ARGUMENT_H

#include "dispatch/grid.h"

#include <string.h>

static inline bool par_is_pointer(const par_arg *arg) { return arg->type & PAR_POINTER_; }

static inline char *par_pointer_in(const par_arg *arg) {
    char *pointer;
    memcpy(&pointer, arg->value, sizeof pointer);
    return pointer;
}

/* Whether an argument is of that PAR_CLASS_*_, and no pointer to one. */
static inline bool par_is_a(const par_arg *arg, int class) {
    return (arg->type & (PAR_POINTER_ | PAR_CLASS_MASK_)) == (par_type_code) class;
}

/* What a kept view or functor stands for; any other argument itself. */
static inline const par_arg *par_unwrap(const par_arg *arg) {
    const par_view *view = arg->value;
    const par_functor *functor = arg->value;
    if (par_is_a(arg, PAR_CLASS_VIEW_) && par_view_kind_(view) == PAR_VIEW_KEPT_) return view->data_;
    if (par_is_a(arg, PAR_CLASS_FUNCTOR_) && functor->kept_) return functor->kept_;
    return arg;
}

/* The par_view that an argument is, or NULL. */
static inline const par_view *par_view_in(const par_arg *arg) {
    if (!par_is_a(arg, PAR_CLASS_VIEW_)) return NULL;
    arg = par_unwrap(arg);
    return par_is_a(arg, PAR_CLASS_VIEW_) ? arg->value : NULL;
}

/* The arguments of a par_around, par_zip or their kin, if the argument is the view that this PAR_OP_*_ names; else
 * NULL. */
static inline const par_arg_list *par_list_in(const par_arg *arg, uint64_t op) {
    arg = par_unwrap(arg);
    if (!par_is_a(arg, PAR_CLASS_MAP_)) return NULL;
    const par_arg_list *list = arg->value;
    return par_is_a(list->args, PAR_CLASS_FUNCTOR_) && ((const par_functor *)list->args->value)->op_ == op ? list
                                                                                                           : NULL;
}

/* Counts arguments of maps, bindings and views against the call's limit. */
void par_count_arguments(par_frame *f, int count);

/* Whether an argument is a NULL that has no element type. */
bool par_is_bare_null(const par_arg *arg);

__attribute__((noreturn, cold)) void par_refuse_element(par_frame *f, par_type_code code, const char *role);

/* The element type in `code`, which must be one. */
static inline par_type par_element_type(par_frame *f, par_type_code code, const char *role) {
    par_type type = par_decode(code);
    if (type.id == PAR_VOID) par_refuse_element(f, code, role);
    if (type.id == PAR_STRUCT) f->facts.has_struct = true;
    return type;
}

/* A plain value or a par_scalar. The latter is left for the steps to read in a recording, and in device memory on an
 * async queue. */
par_expr *par_read_value(par_frame *f, const par_arg *arg, const char *role);

/* Such a value, as a job's `init` of that type. */
par_expr *par_read_init(par_frame *f, const par_arg *arg, par_type type);

/* A deep copy, which lasts as long as the frame's arena. */
const par_arg *par_copy_arguments(par_frame *f, const par_arg *args, size_t count);

/* A number that dispatch itself needs. */
par_wide par_read_number(par_frame *f, const par_arg *arg, const char *role);
int64_t par_read_count(par_frame *f, const par_arg *arg, const char *role);

/* A place in a range of n, from 0 to n. */
int64_t par_read_position(par_frame *f, const par_arg *arg, int64_t n, const char *role);

/* The elements from `first` to `last`, which is the end pointer, a count or a par_shape. */
const par_grid *par_read_grid(par_frame *f, const par_arg *first, const par_arg *last);

/* The grid of these extents. Throws if one is negative, or their product overflows. */
par_grid par_checked_grid(par_frame *f, int axes, const int64_t extent[3]);

/* The strides in bytes of a par_strides, or of a par_rect as wide as the grid. */
void par_strides_of(par_frame *f, const par_view *view, int64_t size, const par_grid *grid, int64_t stride[3],
                    const char *role);

/* An array, a view or a value, with the elements of that grid. */
par_expr *par_read_input(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role);

/* The same for an input that goes straight to a functor, and so may be a par_around. It lies inside `depth` maps. */
par_expr *par_read_nested_input(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role, int depth);

/* A range that is only read. */
typedef struct {
    const par_grid *grid;
    int64_t n;
    par_expr *x;
} par_sequence;

static inline par_sequence par_read_sequence(par_frame *f, const par_arg *first, const par_arg *last,
                                             const char *role) {
    const par_grid *grid = par_read_grid(f, first, last);
    return (par_sequence){grid, grid->count, par_read_input(f, first, grid, role)};
}

/* The input that goes with a first one, whose type an empty bare NULL takes. */
par_expr *par_read_second_input(par_frame *f, const par_arg *arg, par_sequence first);

/* A PAR_ARRAY, or a PAR_ZIP of such, whose elements are written; or NULL for par_discard and for an empty bare NULL. */
par_expr *par_read_output(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role);

/* An output of at most n elements, whose length the data decides. Only its first element is checked for overlap, so
 * the algorithm must ask par_growth_of what the rest might run into. */
par_expr *par_read_growing_output(par_frame *f, const par_arg *arg, int64_t n, const char *role);

/* An array or a zip whose elements are both read and written. */
par_expr *par_read_in_place(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role);

static inline par_sequence par_read_mutable(par_frame *f, const par_arg *first, const par_arg *last, const char *role) {
    const par_grid *grid = par_read_grid(f, first, last);
    return (par_sequence){grid, grid->count, par_read_in_place(f, first, grid, role)};
}

/* A PAR_ARRAY or, for a par_table, a PAR_TABLE, left out of the overlap check. NULL if the argument is neither. */
par_expr *par_read_storage(par_frame *f, const par_arg *arg, const par_grid *grid, const char *role);

/* Throws unless `array` is an array or table that can be written. */
void par_require_writable(par_frame *f, const par_expr *array, int64_t n, const char *role);

/* Throws unless e is an integer type that holds `largest`. */
void par_require_index_type(par_frame *f, const par_expr *e, int64_t largest, const char *role);

/* A result, as an output of one element, or NULL for par_discard. */
par_expr *par_read_result(par_frame *f, const par_arg *arg);
par_expr *par_read_size_result(par_frame *f, const par_arg *arg);
par_expr *par_read_bool_result(par_frame *f, const par_arg *arg);

#endif
