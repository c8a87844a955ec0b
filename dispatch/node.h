/* Types, numbers, and building expressions in a frame. */
#ifndef PAR_NODE_H
#define PAR_NODE_H

#include "dispatch/frame.h"

static inline int par_class_of(par_type_code code) { return (int)(code & PAR_CLASS_MASK_); }

/* The values of a type's `parts` that every call has. See tuple.h. */
enum { PAR_HALF_PARTS = 1, PAR_FLOAT_COMPLEX_PARTS, PAR_DOUBLE_COMPLEX_PARTS, PAR_FIXED_TUPLES };
#define PAR_HALF_TYPE ((par_type){PAR_STRUCT, 2, 2, PAR_HALF_PARTS})

static inline bool par_identical_types(par_type a, par_type b) { return par_same_type(a, b) && a.parts == b.parts; }

/* The element type in a code, or PAR_VOID if it is none or is too large. */
par_type par_decode_compound(par_type_code code);

static inline par_type par_decode(par_type_code code) {
    static const par_type numbers[PAR_CLASS_FLOAT_ + 1][9] = {
        [PAR_CLASS_BOOL_][1] = {PAR_BOOL, 1, 1, 0},
        [PAR_CLASS_SIGNED_] =
            {[1] = {PAR_I8, 1, 1, 0}, [2] = {PAR_I16, 2, 2, 0}, [4] = {PAR_I32, 4, 4, 0}, [8] = {PAR_I64, 8, 8, 0}},
        [PAR_CLASS_UNSIGNED_] =
            {[1] = {PAR_U8, 1, 1, 0}, [2] = {PAR_U16, 2, 2, 0}, [4] = {PAR_U32, 4, 4, 0}, [8] = {PAR_U64, 8, 8, 0}},
        [PAR_CLASS_FLOAT_] = {[4] = {PAR_F32, 4, 4, 0}, [8] = {PAR_F64, 8, 8, 0}},
    };
    uint64_t size = code >> 32;
    return par_class_of(code) <= PAR_CLASS_FLOAT_ && size <= 8 ? numbers[par_class_of(code)][size]
                                                               : par_decode_compound(code);
}

/* For messages: "float", "a struct of 12 bytes, aligned to 4". */
const char *par_type_name(par_frame *f, par_type type);

/* Whether every value of `narrow` is one of `wide`. */
bool par_holds_type(par_type wide, par_type narrow);

/* Any number, in the widest type of its kind. */
typedef struct {
    par_type_id id; /* PAR_I64, PAR_U64 or PAR_F64 */
    union {
        int64_t i;
        uint64_t u;
        double d;
    };
} par_wide;

par_wide par_load_number(const void *value, par_type type);
double par_as_double(par_wide x);

/* Whether e is a constant whose value `type` holds exactly. */
bool par_constant_fits(const par_expr *e, par_type type);

static inline par_expr *par_node(par_frame *f, par_expr_kind kind, par_type type, int children,
                                 par_expr *const *child) {
    par_expr *e = par_new(f, sizeof *e + (size_t)children * sizeof(par_expr *), alignof(par_expr));
    *e = (par_expr){.kind = kind, .type = type, .children = children, .child = (par_expr **)(e + 1)};
    /* NOLINTNEXTLINE(clang-analyzer-core.*): the caller has set that many */
    for (int k = 0; k < children; k++) e->child[k] = child[k];
    return e;
}

#define PAR_NODE(f, kind, type, ...) par_node(f, kind, type, PAR_COUNT_(__VA_ARGS__), (par_expr *[]){__VA_ARGS__})

static inline par_expr *par_array(par_frame *f, par_type type, par_layout layout, par_place place) {
    par_expr *e = par_node(f, PAR_ARRAY, type, 0, NULL);
    /* Copying it whole would read back, in wide loads, what was just stored in parts, and that stalls. */
    e->layout.base = layout.base, e->layout.step = layout.step;
    e->layout.width = layout.width, e->layout.pitch = layout.pitch, e->layout.skip = layout.skip;
    e->layout.height = layout.height, e->layout.slice = layout.slice;
    e->place = place;
    return e;
}

/* A copy that shares e's children. */
par_expr *par_clone(par_frame *f, const par_expr *e);

/* `value` must outlive the body. */
par_expr *par_constant(par_frame *f, par_type type, const void *value);
par_expr *par_integer(par_frame *f, par_type_id type, int64_t value);
par_expr *par_position(par_frame *f);
par_expr *par_operand(par_frame *f, par_type type, int which);
par_expr *par_previous(par_frame *f, par_expr *e);
par_expr *par_at(par_frame *f, par_expr *e, int64_t length, par_expr *index);
par_expr *par_checked(par_frame *f, par_expr *index, int64_t length, int *flag);
par_expr *par_choose(par_frame *f, par_expr *test, par_expr *yes, par_expr *no);

/* A PAR_OPERATOR or a PAR_COMPARE on operands that already have one type. */
par_expr *par_arithmetic(par_frame *f, int op, par_expr *a, par_expr *b);
par_expr *par_comparison(par_frame *f, int relations, par_expr *a, par_expr *b);
par_expr *par_not(par_frame *f, par_expr *test);

/* The relations in which b stands to a, given those of a to b. */
int par_mirrored(int relations);

/* A job's `order` or `op`, applied to a and b. */
par_expr *par_with_operands(par_frame *f, const par_expr *order, par_expr *a, par_expr *b);

/* e as `type`. If it cannot be, the error names `role`, such as "the output". */
par_expr *par_convert_to_other(par_frame *f, par_expr *e, par_type type, const char *role);
static inline par_expr *par_convert(par_frame *f, par_expr *e, par_type type, const char *role) {
    return par_identical_types(e->type, type) ? e : par_convert_to_other(f, e, type, role);
}

par_expr *par_cast(par_frame *f, par_expr *e, par_type_id id);

/* Whether e or any node under it is of that kind. */
bool par_contains(const par_expr *e, par_expr_kind kind);

/* e, which has no PAR_AROUND, without its first `count` elements. */
par_expr *par_slice(par_frame *f, const par_expr *e, int64_t count);

/* An array's or a zip's first `count` elements, last to first. */
par_expr *par_reversed(par_frame *f, const par_expr *array, int64_t count);

/* An array's bytes as another type of the same size, or any value as its own type with other `parts`. */
par_expr *par_retyped(par_frame *f, const par_expr *array, par_type type);

#endif
