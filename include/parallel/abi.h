/* The descriptors that the macros bake into a program, and the functions that they call.
 *
 * Programs outlive the library that they were built against, so nothing here is ever renumbered, moved or removed.
 * Whatever an older library would misread comes with a higher PAR_ABI_VERSION_. Each call carries that in its
 * par_site, and each definition in its par_source. A library serves all versions up to its own, and refuses later ones.
 *
 * How each struct grows:
 *   par_definition     by new fields after `state`. The library reads one only if source.version has it, and never
 *                      copies a definition or takes its size.
 *   par_source         by flags alone, since it stands first in par_definition. Other facts go at that struct's end.
 *   par_vector_loops   not at all, nor does `vector`. Further loops, for other instruction sets or other ways to pass a
 *                      parameter, go in a list at par_definition's end, each tagged with what it is for.
 *   par_view           by kinds alone, since programs hold views by value. A kind may use the upper bits of kind_. A
 *                      view that needs more room is a map that begins with an operator, as par_around is.
 *   par_queue_options  by new fields before `end_`. The library copies the fields that the call's version has, and
 *                      the others are 0, which must mean what the library did before.
 *   par_object_text    by new fields at its end. The library copies the fields that its site's version has.
 * The other structs never change; a new kind of argument gets a new PAR_CLASS_*.
 *
 * Version 2 added the classes from PAR_CLASS_SHAPE_ on, the views of shapes, the maps that begin with an operator,
 * tagged loops, the option `repeatable`, PAR_PLAIN_CHAR_, and the flags from PAR_DEFINED_SIDE_EFFECTS_ on. */
#ifndef PARALLEL_ABI_H
#define PARALLEL_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PAR_ABI_VERSION_ 2
#define PAR_API_ __attribute__((__visibility__("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* A C type in one word: its class, three flags, alignment and size. A pointer is described by what it points to. */
typedef uint64_t par_type_code;

enum {
    PAR_CLASS_VOID_,
    PAR_CLASS_BOOL_,
    PAR_CLASS_SIGNED_,
    PAR_CLASS_UNSIGNED_,
    PAR_CLASS_FLOAT_,
    PAR_CLASS_STRUCT_,
    PAR_CLASS_OTHER_, /* no element type: long double, a pointer, an array, ... */
    PAR_CLASS_FUNCTION_,
    PAR_CLASS_VIEW_,
    PAR_CLASS_MAP_,
    PAR_CLASS_FUNCTOR_,
    PAR_CLASS_BINDING_,
    PAR_CLASS_QUEUE_,
    PAR_CLASS_SHAPE_,
    PAR_CLASS_COMPLEX_, /* of floats or doubles; version 1 called std::complex a struct */
    PAR_CLASS_HALF_,    /* _Float16 */
    PAR_CLASS_OBJECT_   /* a C++ function object */
};

#define PAR_CLASS_MASK_ UINT64_C(0xff)
#define PAR_CONST_ UINT64_C(0x100)
#define PAR_POINTER_ UINT64_C(0x200)
#define PAR_PLAIN_CHAR_                                                  \
    UINT64_C(0x400) /* char, as opposed to signed char and unsigned char \
                     */
#define PAR_SIZE_AND_ALIGN_(size, align) ((uint64_t)(size) << 32 | (uint64_t)(align) << 12)

/* One argument of a call: a copy of it, and its type. */
typedef struct par_arg {
    const void *value;
    par_type_code type;
} par_arg;

/* A functor, then the arguments that par_map or par_bind gave it. */
typedef struct par_arg_list {
    const par_arg *args;
    size_t count;
} par_arg_list;

/* Types of their own, so that neither can be assigned to a par_view or a par_functor. */
typedef struct par_map_needs_par_keep {
    par_arg_list list;
} par_map_needs_par_keep;

typedef struct par_bind_needs_par_keep {
    par_arg_list list;
} par_bind_needs_par_keep;

enum {
    PAR_VIEW_STRIDE_ = 1, /* a: step, in elements */
    PAR_VIEW_FIELD_,      /* a: step, b: offset, both in bytes */
    PAR_VIEW_RECT_,       /* a: width, b: pitch, both in elements */
    PAR_VIEW_RECT_BYTES_, /* a: width, in elements; b: pitch, in bytes */
    PAR_VIEW_SCALAR_,
    PAR_VIEW_TABLE_, /* a: count */
    PAR_VIEW_INDEX_,
    PAR_VIEW_DISCARD_,
    PAR_VIEW_KEPT_,           /* data: a par_arg that the library owns */
    PAR_VIEW_COORDINATE_,     /* a: the axis, 0 to 2 */
    PAR_VIEW_NEIGHBOUR_STEP_, /* a: the axis, 1 or 2 */
    PAR_VIEW_STRIDES_         /* a: sx, b: sy, in elements; see par_strides_kind_ for the rest */
};

typedef struct par_view {
    uint64_t kind_;
    par_type_code type_;
    const void *data_;
    int64_t a_, b_;
} par_view;

typedef struct par_shape {
    int64_t extents_[3]; /* width, height and depth; 1 where none was given */
    uint64_t axes_;      /* how many were given */
} par_shape;

enum {
    PAR_OP_PLUS_ = 1,
    PAR_OP_MINUS_,
    PAR_OP_MULTIPLIES_,
    PAR_OP_DIVIDES_,
    PAR_OP_MIN_,
    PAR_OP_MAX_,
    PAR_OP_BIT_AND_,
    PAR_OP_BIT_OR_,
    PAR_OP_BIT_XOR_,
    PAR_OP_LESS_,
    PAR_OP_GREATER_,
    PAR_OP_LESS_EQUAL_,
    PAR_OP_GREATER_EQUAL_,
    PAR_OP_EQUAL_TO_,
    PAR_OP_NOT_EQUAL_TO_,
    PAR_OP_NEGATE_,
    PAR_OP_ABS_,
    PAR_OP_SQUARE_,
    PAR_OP_SQRT_,
    PAR_OP_IDENTITY_,

    /* These are no functors. As the first argument of a map, one names the view that the other arguments describe. */
    PAR_OP_AROUND_ = 64,
    PAR_OP_ZIP_,
    PAR_OP_GATHER_,
    PAR_OP_SEGMENT_
};

typedef struct par_functor {
    uint64_t op_;         /* a built-in operator, or 0 */
    const par_arg *kept_; /* else what par_keep made */
} par_functor;

/* Where a call stands in the user's source. */
typedef struct par_site {
    uint32_t version, line;
    const char *file;
} par_site;

/* A C++ function object: a call of its operator(), or an operator of <functional> that is built in. */
typedef struct par_object {
    struct par_definition *function; /* what par_define gave, or NULL */
    par_arg state;                   /* the object; its type is 0 unless it is trivially copyable */
    uint64_t op;                     /* else the operator, */
    par_type_code operand;           /* and the type that its operands are converted to first, or 0 */
} par_object;

/* Where a PAR_LAMBDA stands, as __PRETTY_FUNCTION__ says it, and its three parts, macro-expanded. */
typedef struct par_lambda_text {
    par_site site;
    const char *scope, *captures, *parameters, *body;
} par_lambda_text;

enum {
    PAR_OBJECT_EMPTY_ = 1,          /* the function has no parameter for it; otherwise its last one is the object, */
    PAR_OBJECT_BY_ADDRESS_ = 2,     /* or a struct that holds the object's address */
    PAR_OBJECT_LOCAL_TYPE_ = 1 << 2 /* one of its types is declared in a function, though its name does not say so */
};

/* What the GPU's text for a function object is made from. Types are spelled by a __PRETTY_FUNCTION__ that ends in
 * `= type]`. */
typedef struct par_object_text {
    uint32_t flags, order;
    par_lambda_text lambda; /* any other object has a site alone, that of its first use */
    const char *type;       /* its class or, for a PAR_LAMBDA, `void(the captures' types)` */
    const char *signature;  /* `result(parameters)`, without the object */
    char name[96];          /* the library's own */
} par_object_text;

/* The definitions of one translation unit, in source order. */
typedef struct par_unit {
    struct par_definition *first;
} par_unit;

/* In all the routines below, args[k] is the address of parameter k's value or, for a pointer parameter, the pointer
 * itself. Everything is aligned for its type. */

enum { PAR_MOST_ARGUMENTS_ = 66 }; /* room for 64 parameters, and for a function object */

/* *result = f(args...) */
typedef void par_once(void *result, void *const *args);

/* out[i] = f(args...) for i from `first` up to `end`. Parameter k moves on by one element with each i if bit k of
 * `walks` is set. Returns where it stopped. */
typedef size_t par_loop(size_t first, size_t end, void *out, void *const *args, uint64_t walks);

/* *total = heads && heads[i] ? in[i] : f(*total, in[i], args[2]...) for i < n, each stored to out[i] if there is an
 * `out`, which may be `in`. */
typedef void par_scan_loop(size_t n, const void *in, const bool *heads, void *out, void *total, void *const *args);

/* totals[slots[i]] = f(totals[slots[i]], in[i], args[2]...) for i < n, in order. It passes over a slot that is not
 * below `count`, and returns whether there was one. */
typedef bool par_slot_loop(size_t n, const uint32_t *slots, const void *in, void *totals, size_t count,
                           void *const *args);

struct par_merge_task;
typedef void par_merge_loop(struct par_merge_task *task, void *const *args);

struct par_descend_task;
typedef void par_descend_loop(const struct par_descend_task *task, void *const *args);

enum { PAR_ISA_BASE_, PAR_ISA_AVX2_, PAR_ISA_AVX512_, PAR_ISA_COUNT_ };

/* Vectorised loops for one fixed choice of `walks`; they ignore that argument. Iterations may run side by side, so
 * they are not for writable tables. Each may stop after its last whole vector, and any may be NULL. */
typedef struct par_vector_loops {
    uint64_t walks;
    par_loop *by_isa[PAR_ISA_COUNT_];
} par_vector_loops;

/* What further loops are for. The library passes over those whose tag it does not know. */
enum {
    /* As above, with the walks that neighbourhoods need. */
    PAR_LOOPS_AROUND_ = 1,
    /* No parameter walks, but the first, an integer of 4 or 8 bytes, is its argument plus i. The library sees to it
     * that this stays below half the type's range. These loops do all their iterations, in order. */
    PAR_LOOPS_COUNTING_,
    /* For (T, T) -> T, two levels of a reduction: out[i] = f(f(x[0], x[1]), f(x[2], x[3])), where x is args[0] moved on
     * by 4 * i elements. `out` lies apart from that. */
    PAR_LOOPS_FOURS_
};

typedef struct par_tagged_loops {
    uint64_t kind; /* a PAR_LOOPS_*_, or 0 at the end of a list */
    par_vector_loops vector;
} par_tagged_loops;

enum {
    PAR_DEFINED_IN_CXX_ = 1,
    PAR_DEFINED_FAST_MATH_ = 1 << 1,
    PAR_DEFINED_RESTRICT_ = 1 << 2,      /* the vector loops' `out` must not overlap their inputs */
    PAR_DEFINED_UNSIGNED_CHAR_ = 1 << 3, /* plain char is unsigned */
    PAR_DEFINED_PACKED_ = 1 << 4,        /* under #pragma pack */
    PAR_DEFINED_SIDE_EFFECTS_ = 1 << 5,  /* it may write to more than its arguments, so its vector loops are unsafe */
    PAR_DEFINED_MAY_FUSE_ = 1 << 6,      /* its compiler may have contracted the vector loops, though told not to */
    PAR_DEFINED_VECTOR_MATH_ = 1 << 7,   /* its vector loops may round <math.h>'s functions differently */
    PAR_DEFINED_EMBEDDED_ = 1 << 8,      /* text that par-embed took from a file */
    PAR_DEFINED_FINGERPRINT_ = 1 << 9,   /* no code: `text` is the hash of `file` */
    PAR_DEFINED_IN_C23_ = 1 << 10,       /* `auto` deduces a type */
    PAR_DEFINED_WIDE_ENUMS_ = 1 << 11,   /* if one enumerator fits no int, all have the enum's type */
    PAR_DEFINED_ZERO_IMAG_ = 1 << 12     /* an integer beside a complex number gets an imaginary part of 0 */
};

typedef struct par_source {
    uint32_t version, flags;
    uint32_t order, line;
    const char *file;
    const char *text; /* macro-expanded, on one line */
    par_unit *unit;
} par_source;

/* One PAR_FUNCTION, one way to call a function object, or one PAR_CODE, which has a `source` alone. */
typedef struct par_definition {
    par_source source;
    const char *name;
    void (*address)(void);
    par_type_code result;
    uint64_t arity;
    const par_type_code *parameters;
    par_once *once;
    par_loop *loop;             /* for any `walks`, strictly in order */
    par_vector_loops vector[2]; /* every parameter walks; some that are likely to be bound stand still */
    par_scan_loop *scan;        /* only for (T, T, ...) -> T */
    par_merge_loop *merge;      /* only for (T, T, ...) -> bool */
    struct {                    /* the library's own; it starts as zeros */
        struct par_definition *next_in_unit, *next_in_bucket;
        uint64_t digest[2];
        uint64_t cost;
        uint64_t vetted;
        uint64_t checks_;
        uint64_t hazard_;
    } state;
    par_tagged_loops *list;    /* or NULL; from version 2 */
    par_descend_loop *descend; /* wherever there is a `merge`; from version 2 */
    par_slot_loop *by_slot;    /* wherever there is a `scan`; from version 2 */
    const char *scope_;        /* in C++, the __PRETTY_FUNCTION__ of a function in the same namespace; from version 2 */
    par_object_text *object;   /* only for a function object, which is in no unit's list; from version 2 */
} par_definition;

struct par_queue_options;
struct par_queue;
struct par_recording;

PAR_API_ void par_register(par_definition *definition);
PAR_API_ void par_unregister(par_unit *unit);
/* Sets *made, once, to what `describe` gives, completed with `text`, and returns it. */
PAR_API_ par_definition *par_define(par_definition **made, par_definition *(*describe)(void),
                                    const par_object_text *text);
PAR_API_ void *par_call_alloc(par_site site, size_t bytes, par_arg where);
PAR_API_ int par_call_compile_check(par_site site, par_arg functor);
PAR_API_ int par_call_queue_create(par_site site, struct par_queue **queue, const struct par_queue_options *options);
PAR_API_ int par_call_record(par_site site, struct par_queue *queue);
PAR_API_ int par_call_record_end(par_site site, struct par_queue *queue, struct par_recording **out);
PAR_API_ int par_call_replay(par_site site, struct par_recording *kept, par_arg count);
PAR_API_ par_view par_call_keep_view(par_site site, par_arg view);
PAR_API_ par_functor par_call_keep_functor(par_site site, par_arg functor);
PAR_API_ void par_call_release(par_arg kept);

/* Every algorithm takes its macro's arguments as they were written, the backend last. */
typedef int par_algorithm(par_site site, const par_arg *args, size_t count);

#pragma GCC visibility push(default)
par_algorithm par_call_fill, par_call_transform, par_call_for_each, par_call_generate, par_call_iota, par_call_copy,
    par_call_swap_ranges, par_call_replace, par_call_replace_if, par_call_adjacent_difference, par_call_stencil,
    par_call_gather, par_call_scatter, par_call_reverse, par_call_rotate, par_call_shuffle, par_call_reduce,
    par_call_transform_reduce, par_call_inner_product, par_call_count, par_call_count_if, par_call_min_element,
    par_call_max_element, par_call_minmax_element, par_call_histogram, par_call_find, par_call_find_if,
    par_call_find_if_not, par_call_adjacent_find, par_call_mismatch, par_call_equal, par_call_all_of, par_call_any_of,
    par_call_none_of, par_call_is_sorted, par_call_is_sorted_until, par_call_is_partitioned, par_call_lower_bound,
    par_call_upper_bound, par_call_binary_search, par_call_inclusive_scan, par_call_exclusive_scan, par_call_copy_if,
    par_call_remove, par_call_remove_if, par_call_unique, par_call_unique_copy, par_call_partition,
    par_call_partition_copy, par_call_sort, par_call_stable_sort, par_call_sort_by_key, par_call_sort_on,
    par_call_argsort, par_call_nth_element, par_call_partial_sort, par_call_merge, par_call_merge_by_key,
    par_call_set_union, par_call_set_intersection, par_call_set_difference, par_call_set_symmetric_difference,
    par_call_includes, par_call_reduce_by_key, par_call_inclusive_scan_by_key, par_call_exclusive_scan_by_key,
    par_call_unique_by_key, par_call_segmented_reduce, par_call_segmented_sort, par_call_for_each_index,
    par_call_reduce_along, par_call_min_element_along, par_call_max_element_along, par_call_inclusive_scan_along,
    par_call_exclusive_scan_along, par_call_sort_along, par_call_top_k_along, par_call_scatter_reduce, par_call_top_k;
#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

static inline par_site par_make_site_(const char *par_file_, uint32_t par_line_) {
    par_site par_made_ = {PAR_ABI_VERSION_, par_line_, par_file_};
    return par_made_;
}

static inline par_view par_make_view_(uint64_t par_kind_, par_type_code par_type_, const void *par_data_,
                                      int64_t par_a_, int64_t par_b_) {
    par_view par_made_ = {par_kind_, par_type_, par_data_, par_a_, par_b_};
    return par_made_;
}

/* The word kind_ holds a PAR_VIEW_* in its low 6 bits. A par_strides puts the number of its strides in the next 2, and
 * sz in the top 56. An sz that does not fit is stored as PAR_STRIDE_TOO_LARGE_, which the library refuses. */
#define PAR_STRIDE_TOO_LARGE_ (-(INT64_C(1) << 55))

static inline uint64_t par_strides_kind_(uint64_t par_axes_, int64_t par_sz_) {
    bool par_fits_ = par_sz_ > PAR_STRIDE_TOO_LARGE_ && par_sz_ < -PAR_STRIDE_TOO_LARGE_;
    return (uint64_t)(par_fits_ ? par_sz_ : PAR_STRIDE_TOO_LARGE_) << 8 | par_axes_ << 6 | PAR_VIEW_STRIDES_;
}

static inline uint64_t par_view_kind_(const par_view *par_view_) { return par_view_->kind_ & 63; }
static inline int par_stride_count_(const par_view *par_view_) { return (int)(par_view_->kind_ >> 6 & 3); }

/* 0 for an axis that was given no stride. */
static inline int64_t par_stride_along_(const par_view *par_view_, int par_axis_) {
    return par_axis_ == 0 ? par_view_->a_ : par_axis_ == 1 ? par_view_->b_ : (int64_t)par_view_->kind_ >> 8;
}

static inline par_functor par_make_operator_(uint64_t par_op_) {
    par_functor par_made_ = {par_op_, NULL};
    return par_made_;
}

#define PAR_HERE_ par_make_site_(__FILE__, __LINE__)

#endif
