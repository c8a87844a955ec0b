/* C's types, as GCC and Clang have them on 64-bit Linux. */
#ifndef PAR_JIT_C_TYPES_H
#define PAR_JIT_C_TYPES_H

#include "backend_cuda/jit/tokens.h"

/* Numbers are in order of rank, and each unsigned type follows its signed one. */
typedef enum {
    C_VOID,
    C_BOOL,
    C_PLAIN_SCHAR,
    C_PLAIN_UCHAR,
    C_SCHAR,
    C_UCHAR,
    C_SHORT,
    C_USHORT,
    C_INT,
    C_UINT,
    C_LONG,
    C_ULONG,
    C_LLONG,
    C_ULLONG,
    C_INT128,
    C_UINT128,
    C_HALF,
    C_FLOAT,
    C_DOUBLE,
    C_LONG_DOUBLE,
    C_FLOAT_COMPLEX,
    C_DOUBLE_COMPLEX,
    C_LONG_DOUBLE_COMPLEX,
    C_POINTER,
    C_ARRAY,
    C_FUNCTION,
    C_RECORD,
} c_kind;

enum { C_CONST = 1, C_VOLATILE = 2 };

/* The most parts that a type may be built from, and the deepest that structs may nest. */
enum { C_MAX_WEIGHT = 512 };

/* A member or a parameter. */
typedef struct c_field {
    par_name *name; /* NULL for an anonymous struct or union */
    const char *code;
    const struct c_type *type;
    size_t offset;
    int bits;
    par_token *declaration; /* where a parameter's starts */
    struct c_field *next;
} c_field;

/* What a tag stands for. */
typedef struct {
    par_name *tag;
    const char *code;
    bool is_union, complete, has_packed_members;
    size_t size, alignment;
    int weight;
    c_field *members; /* without the unnamed bit-fields */
} c_record;

typedef struct c_type {
    c_kind kind;
    unsigned qualifiers;         /* an array's are on its elements */
    const struct c_type *target; /* what it points to, holds or returns */
    int64_t length;              /* negative if unknown */
    const char *extent;          /* of a variable-length array: the variable that holds its length */
    c_record *record;            /* also of an enum, whose kind is that of its integer type */
    c_field *parameters;
    bool variadic;
    int weight;
} c_type;

static inline bool c_is_integer(const c_type *type) { return type->kind >= C_BOOL && type->kind <= C_UINT128; }
static inline bool c_is_real(const c_type *type) { return type->kind >= C_HALF && type->kind <= C_LONG_DOUBLE; }
static inline bool c_is_complex(const c_type *type) {
    return type->kind >= C_FLOAT_COMPLEX && type->kind <= C_LONG_DOUBLE_COMPLEX;
}
/* A complex number is not counted, since little of what holds for the others holds for it. */
static inline bool c_is_number(const c_type *type) { return c_is_integer(type) || c_is_real(type); }
static inline bool c_is_signed(const c_type *type) { return c_is_integer(type) && type->kind % 2 == 0; }
static inline bool c_is_aggregate(const c_type *type) { return type->kind == C_ARRAY || type->kind == C_RECORD; }

/* Whether it is an array whose size is known only at run time; and whether it is one or points to one. */
bool c_is_variable(const c_type *type);
bool c_is_variably_modified(const c_type *type);

const c_type *c_basic(c_kind kind);
const c_type *c_plain_char(const par_translation *t);
/* The complex type whose parts are `real`; and the type of those parts, which for any other type is that type. */
const c_type *c_complex_of(par_translation *t, const c_type *real);
const c_type *c_part_type(const c_type *type);
const c_type *c_pointer_to(par_translation *t, const c_type *target);
const c_type *c_array_of(par_translation *t, const c_type *element, int64_t length);
const c_type *c_variable_array_of(par_translation *t, const c_type *element, const char *extent);
const c_type *c_function_of(par_translation *t, const c_type *result, c_field *parameters, bool variadic);
const c_type *c_tagged(par_translation *t, c_kind kind, c_record *record);

unsigned c_qualifiers(const c_type *type);
const c_type *c_requalify(par_translation *t, const c_type *type, unsigned qualifiers);
static inline const c_type *c_qualify(par_translation *t, const c_type *type, unsigned more) {
    return c_requalify(t, type, c_qualifiers(type) | more);
}

/* The type of its value: unqualified, and a pointer in place of an array or a function. */
const c_type *c_decay(par_translation *t, const c_type *type);
bool c_compatible(const c_type *a, const c_type *b);

/* These refuse a type that is not complete. */
size_t c_size(par_translation *t, const c_type *type);
size_t c_alignment(par_translation *t, const c_type *type);

/* The member that has this name, or the anonymous one that holds it, or NULL. */
const c_field *c_find_member(const c_record *record, const par_name *name);

/* The type in C++, in a form that a name may follow. A variable-length array is spelled as its elements are. */
const char *c_spell(par_translation *t, const c_type *type);
/* Likewise, but without const, which C++ takes to forbid more than C does. */
const char *c_spell_writable(par_translation *t, const c_type *type);

/* The refusal's text is left for c_refuse_all_undefined. */
_Noreturn void c_refuse_undefined(par_translation *t, const char *name);
_Noreturn void c_refuse_long_double(par_translation *t);
_Noreturn void c_refuse_variable_length(par_translation *t);

#endif
