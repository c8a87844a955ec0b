/* Expressions: how dispatch tells a backend what element i is.
 *
 * Views, functors and conversions all become one tree. The CPU backends evaluate it a block at a time, and the CUDA
 * backend spells it as a C++ type. Dispatch has checked it and made every conversion explicit. A node may have
 * several parents, and is then evaluated for each. */
#ifndef PAR_EXPR_H
#define PAR_EXPR_H

#include "core/layout.h"
#include "core/operator.h"

enum {
    PAR_MAX_ELEMENT = 4096,    /* bytes */
    PAR_MAX_ACCUMULATOR = 256, /* bytes */
    PAR_MAX_PARAMETERS = 64,
    PAR_MAX_DEPTH = 16,      /* of maps inside maps */
    PAR_MAX_ARGUMENTS = 256, /* of all the maps and bindings in one call */
    PAR_MAX_RADIUS = 32,
    PAR_MAX_VOLUME_RADIUS = 8, /* in a shape of three extents */
};

typedef enum { PAR_HOST, PAR_PINNED, PAR_MANAGED, PAR_DEVICE } par_place;

/* Whether the GPU, or else the CPU, works on such memory in place. */
static inline bool par_reaches(bool on_gpu, par_place place) {
    return on_gpu ? place == PAR_MANAGED || place == PAR_DEVICE : place != PAR_DEVICE;
}

/* The neighbours that a PAR_AROUND offers. The job's elements are a grid of these extents, which are the same in all
 * its windows. */
typedef struct {
    int64_t extent[3];
    int radius[3];
    par_edge edge;
} par_window;

/* What a PAR_SEGMENT or a PAR_SEARCH needs beside its children. Only the GPU gets a directory, which is dense.
 *
 * A segment's entry t is the int64_t count of offsets that are not above t << shift, up to one past the last position.
 * A search's entry t is the last element of the t-th whole stretch of 2^shift. A directory of those entries follows,
 * with PAR_TOP_SHIFT. */
enum { PAR_TOP_SHIFT = 9 };

typedef struct {
    int *flag;
    const void *directory;
    int shift;
    bool is_short; /* a segment's length and positions are all below 2^31 */
} par_guide;

typedef enum {
    /* Element i of `layout`. */
    PAR_ARRAY,
    /* A pointer to all `length` elements at layout.base. Only a child of PAR_CALL. */
    PAR_TABLE,
    /* *value, which is aligned host memory. */
    PAR_CONSTANT,
    /* i, as PAR_I64. */
    PAR_INDEX,
    /* The address of element i of `layout`, as a PAR_I64 that is never followed: x, y, z or a sum of multiples of them.
     * The layout has rows, and its `base` is that number for the first row's start. */
    PAR_COORDINATE,
    /* Value number `operand`, 0 or 1, of those that the job or an enclosing PAR_SEARCH supplies. */
    PAR_OPERAND,
    /* child[0] as another number type: as in C, but floats saturate into integers, with NaN giving 0. */
    PAR_CONVERT,
    /* Arithmetic `op` (a PAR_OP_*_; no comparison, no identity) on children of this node's type. It is computed in the
     * promoted type, or in double for the root of an integer, then converted back. Integers wrap and x / 0 is 0. The
     * children of min and max may also be a PAR_I64 and a PAR_U64; min then gives a PAR_I64, and max a PAR_U64. */
    PAR_OPERATOR,
    /* Whether child[0] stands to child[1] in one of `relations`. They have one type, or are a PAR_I64 and a PAR_U64. */
    PAR_COMPARE,
    /* child[0] ? child[1] : child[2], of any element type. Both may be evaluated. */
    PAR_CHOOSE,
    /* A pointer to child[0]'s value, or to a copy. If `writable`, child[0] is a PAR_ARRAY or a PAR_ZIP of such, and a
     * copy is written back. Only a child of PAR_CALL. */
    PAR_ADDRESS,
    /* A pointer `at` to the value of child[0] at i, such that at[dz * plane + dy * row + dx] is that of its neighbour,
     * for offsets within the radii of `window`. Past the grid's faces, the window's edge mode says what that is. With
     * PAR_EDGE_NONE, child[0] is itself a grid that is larger by the radius on all sides, and its element 0 is the
     * corner of that border. Only a child of PAR_CALL, in the values of a map or a reduction, and never under another
     * PAR_AROUND, a PAR_PREVIOUS or the first child of a PAR_AT.
     *
     * child[0] writes nothing, may be evaluated any number of times, and overlaps nothing that is written. It is
     * evaluated only in the slabs that the range touches or that lie within the radius of those, once the edge mode has
     * mapped them. A slab is the elements that share a coordinate along par_slab_axis. */
    PAR_AROUND,
    /* `row` if `axis` is 1, and `plane` if it is 2, as PAR_I64. It stands only where a PAR_AROUND may, in a job that
     * has one. The backend chooses both, for each element if it likes, but alike for all windows. Along an axis on
     * which no window has a radius, it is 0. */
    PAR_NEIGHBOUR_STEP,
    /* `function` on the children, which have its parameters' types. */
    PAR_CALL,
    /* A value whose bytes are zero, but for those of each child at its place in `offsets`. They do not overlap, and
     * need not be aligned. It may be a struct or a number. */
    PAR_ZIP,
    /* The bytes of child[0] from `offset` on, which need not be aligned, as this node's type. */
    PAR_PART,
    /* The last child, which gets the one or two before it as operands. It has no other leaves than those and constants.
     */
    PAR_LET,
    /* Only an output: it stores child[1], which gets the value as operand 0, to the output child[0]. */
    PAR_CONVERTING,
    /* child[0] at max(i - 1, 0). */
    PAR_PREVIOUS,
    /* child[0], of `length` elements, at the PAR_I64 child[1]. A negative index reads element 0 and stores nothing. */
    PAR_AT,
    /* The PAR_I64 child[0] if it lies in [0, length). Otherwise -1, and *flag becomes PAR_BAD_INDEX or, if it
     * is `of_offsets`, PAR_BAD_OFFSET. */
    PAR_CHECKED,
    /* A binary search, as PAR_I64: how many of child[0]'s `length` (at least 1) elements satisfy child[2], which gets
     * the element as operand 0 and the query child[1] as operand 1. With a child[3] of the same form, the PAR_BOOL
     * instead that says whether the search stopped at an element and child[3] holds for it. It may have a `guide`. */
    PAR_SEARCH,
    /* The PAR_I64 s with child[0][s] <= child[1] < child[0][s + 1]. If there is none, 0, and the guide's flag becomes
     * PAR_BAD_OFFSET. child[0] is a dense array of `length` integers of 4 or 8 bytes, and child[1] a PAR_I64 position.
     * Offsets that decrease give any s below length - 1. */
    PAR_SEGMENT,
    PAR_EXPR_KINDS
} par_expr_kind;

/* What a backend stores in a flag, when the data gives an index or an offset that is out of range. */
enum { PAR_BAD_INDEX = 1, PAR_BAD_OFFSET = 2 };

typedef struct {
    bool in_memory;     /* it has a `layout` and a `place` */
    bool is_pointer;    /* its type is that of what it points to */
    bool indexes_first; /* child[0] has `length` elements of its own, and any of them may be read for any i */
    bool shifts_first;  /* child[0] is read near i, but not at i alone */
} par_kind_facts;

static const par_kind_facts par_kinds[PAR_EXPR_KINDS] = {
    [PAR_ARRAY] = {.in_memory = true},
    [PAR_TABLE] = {.in_memory = true, .is_pointer = true},
    [PAR_ADDRESS] = {.is_pointer = true},
    [PAR_PREVIOUS] = {.shifts_first = true},
    [PAR_AROUND] = {.is_pointer = true, .shifts_first = true},
    [PAR_AT] = {.indexes_first = true},
    [PAR_SEARCH] = {.indexes_first = true},
    [PAR_SEGMENT] = {.indexes_first = true},
};

typedef struct par_expr {
    par_expr_kind kind;
    par_type type; /* for the pointer kinds, of what they point to */
    int children;
    struct par_expr **child;
    int64_t length;
    bool writable;   /* of an array, a table or an address */
    bool temporary;  /* of an array: it is the call's scratch, and not the caller's memory */
    bool of_offsets; /* of a PAR_CHECKED */
    bool late;       /* of a constant: an earlier step sets its value, which only a running step may read */
    par_place place;
    union {
        par_layout layout;
        const void *value;
        int operand;
        int op;
        int relations;
        par_definition *function;
        int *flag;
        const par_window *window;
        const par_guide *guide;
        int axis;
        const uint16_t *offsets;
        size_t offset;
    };
} par_expr;

/* The first of e's children that walks with i. Any before it is indexed freely. */
static inline int par_first_walking_child(const par_expr *e) { return par_kinds[e->kind].indexes_first; }

/* How many of an output's first children are outputs themselves. */
static inline int par_output_children(const par_expr *out) {
    return out->kind == PAR_ZIP ? out->children : out->kind != PAR_ARRAY;
}

/* The last axis that has more than one coordinate, a PAR_EDGE_NONE window's border included. */
static inline int par_slab_axis(const par_window *w) {
    int axis = 2;
    while (axis && w->extent[axis] == 1 && !(w->edge == PAR_EDGE_NONE && w->radius[axis])) axis--;
    return axis;
}

/* Whether e is a constant whose value can be read now. */
static inline bool par_is_known(const par_expr *e) { return e->kind == PAR_CONSTANT && !e->late; }

/* Whether e is an ordinary aligned C array. */
static inline bool par_is_dense(const par_expr *e) {
    return e->kind == PAR_ARRAY && par_is_contiguous(&e->layout, e->type) &&
           !((uintptr_t)e->layout.base & (e->type.align - 1U));
}

#endif
