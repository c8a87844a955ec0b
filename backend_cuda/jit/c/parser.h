/* A C front end that writes C++ as it reads.
 *
 * It works out the type of every expression by C's rules, and spells each conversion, size and initialiser in full, so
 * that C++'s different rules never apply. Names are made unique, enums become integers, and structs and static objects
 * move to namespace scope. The user's compiler has accepted the text, so whatever is not understood is just refused. */
#ifndef PAR_JIT_C_PARSER_H
#define PAR_JIT_C_PARSER_H

#include "backend_cuda/jit/c/types.h"

typedef struct {
    const char *code; /* binds as tightly as the C expression did */
    const c_type *type;
    int bits;      /* a bit-field's width, else 0 */
    bool packed;   /* it lies in a packed struct, and so may be misaligned */
    bool is_half;  /* a _Float16 to C. As GCC and Clang do, its expression is worked out in float */
    bool constant; /* then it is `integer`, sign-extended, or `real` */
    uint64_t integer;
    long double real;
    const par_text *string;  /* the bytes of a string literal */
    const char *initializer; /* the braces that a constant struct was made from */
} c_value;

static inline c_value c_make(const char *code, const c_type *type) { return (c_value){.code = code, .type = type}; }

typedef enum { C_OBJECT, C_TYPEDEF, C_TAG } c_symbol_kind;

typedef struct c_symbol {
    c_symbol_kind kind;
    par_name *name;
    c_value value;
    int depth; /* of its scope; 0 is the file's */
    struct c_symbol *shadowed, *older;

    /* Functions and static objects are written out only if the function needs them. */
    bool lasting, needed;
    const par_source *source;
    par_token *body;
    const char *definition;
    struct c_use *uses;
    struct c_symbol *next_defined, *next_to_write;
} c_symbol;

typedef struct {
    par_translation *t;
    par_token *at;
    int nesting, unevaluated;
    unsigned names_made;

    int depth;
    c_symbol *newest;
    c_symbol *owner; /* the function or static object being read */
    c_symbol *defined, **defined_end;
    par_text records;

    /* Within a function. */
    bool jumps; /* it has a goto or a switch */
    par_text temporaries;
    par_text extents;     /* assignments of array lengths, each before a comma, that have not been written out yet */
    const c_type *result; /* NULL inside a statement expression */
    const c_type *switched;
} c_parser;

/* ---- parser.c ---- */

bool c_accept(c_parser *p, const char *text);
bool c_accept_any(c_parser *p, const char *words);
void c_expect(c_parser *p, const char *text);
par_name *c_expect_name(c_parser *p);
_Noreturn void c_unexpected(c_parser *p);

/* Every recursion passes through these, which bounds the stack. */
enum { C_MAX_NESTING = 256 };
void c_descend(c_parser *p);
static inline void c_ascend(c_parser *p) { p->nesting--; }

static inline void c_open_scope(c_parser *p) { p->depth++; }
void c_close_scope(c_parser *p);
/* In ASCII letters, digits and underscores, which is all that NVRTC takes. */
const char *c_spell_name(c_parser *p, const par_name *name);
const char *c_unique_name(c_parser *p, const par_name *name);
/* Without a name, the symbol is in no scope. */
c_symbol *c_declare(c_parser *p, c_symbol_kind kind, par_name *name, const c_type *type);
/* Notes that p->owner refers to the symbol. */
void c_use(c_parser *p, c_symbol *symbol);
void c_define_static(c_parser *p, c_symbol *symbol, size_t alignment, const char *initializer);

/* ---- undefined.c ---- */

/* Refuses a name that is not in scope, with the remedy that suits it. */
_Noreturn void c_undefined(c_parser *p, const par_name *name);
/* Writes the text of a refusal from c_refuse_undefined, with every other such name that the function uses. */
_Noreturn void c_refuse_all_undefined(c_parser *p);

/* ---- specifiers.c, records.c, declarations.c ---- */

typedef struct {
    size_t alignment; /* 0 if none was asked for */
    bool packed;
} c_attributes;

typedef struct {
    const c_type *type; /* NULL if it is that of the initialiser */
    bool is_typedef, is_static, is_extern, is_constexpr;
    unsigned qualifiers;
    c_attributes attributes;
} c_specifiers;

static inline bool c_starts_attribute_list(const par_token *at) { return par_is(at, "[") && par_is(at + 1, "["); }
bool c_starts_type(const par_token *token);
/* Whether it is a qualifier, a storage class or the like, which names no type by itself. */
bool c_is_modifier(const par_token *token);
void c_read_attributes(c_parser *p, c_attributes *attributes);
unsigned c_read_qualifiers(c_parser *p);
c_specifiers c_read_specifiers(c_parser *p);
const c_type *c_read_declarator(c_parser *p, const c_type *type, par_name **name, bool parameter);
const c_type *c_read_type_name(c_parser *p);
/* Its type is a pointer in place of an array or a function. */
const c_type *c_read_parameter(c_parser *p, par_name **name);
const c_type *c_read_tagged_type(c_parser *p);
bool c_skip_assertion(c_parser *p);
/* `out` takes what must stand in the enclosing block. */
void c_read_declaration(c_parser *p, par_text *out);

/* ---- initializers.c ---- */

/* The result's type has a length where `type` had none. */
c_value c_read_initializer(c_parser *p, const c_type *type);

/* ---- statements.c ---- */

const char *c_read_body(c_parser *p, const c_symbol *function);
c_value c_read_statement_expression(c_parser *p);

/* ---- expressions.c, calls.c ---- */

c_value c_read_expression(c_parser *p);
c_value c_read_assignment(c_parser *p);
c_value c_read_conditional(c_parser *p);
int64_t c_read_constant(c_parser *p);
/* Reads an expression of which only the type counts, unless `matters` holds for that type. Then it goes to p->extents,
 * to be evaluated with them. */
const c_type *c_read_type_of(c_parser *p, c_value (*read)(c_parser *), bool (*matters)(const c_type *));
c_value c_read_call(c_parser *p, c_value function);

/* ---- operators.c ---- */

c_value c_rvalue(c_parser *p, c_value v);
/* The rvalue in the type that C gives it: a float that stands for a half is rounded. */
c_value c_settle(c_parser *p, c_value v);
c_value c_promote(c_parser *p, c_value v);
c_value c_convert(c_parser *p, c_value v, const c_type *type);
c_value c_unary(c_parser *p, const char *op, c_value v);
c_value c_binary(c_parser *p, const char *op, c_value a, c_value b);
c_value c_choose(c_parser *p, c_value condition, c_value a, c_value b);
c_value c_assign(c_parser *p, const char *op, c_value a, c_value b);
c_value c_step(c_parser *p, const char *op, c_value v, bool postfix);

/* ---- complex.c ---- */

/* The real part `re` and the imaginary part `im` have one real type. */
c_value c_make_complex(par_translation *t, c_value re, c_value im);
/* GNU C's __real__ and __imag__, of any number. */
c_value c_complex_part(c_parser *p, c_value v, bool imaginary);
/* These take promoted values. In each, some value or the type is complex. */
c_value c_convert_complex(c_parser *p, c_value v, const c_type *type);
const c_type *c_common_complex(c_parser *p, const c_type *a, const c_type *b);
c_value c_complex_binary(c_parser *p, const char *op, c_value a, c_value b);

/* ---- variable_length.c ---- */

/* Makes the variable for an array's length, and adds its assignment to p->extents. */
const char *c_keep_extent(c_parser *p, c_value length);
/* Moves p->extents to a statement in `out`, which is NULL at file scope. */
void c_set_extents(c_parser *p, par_text *out);
/* The value, evaluated after these assignments. */
c_value c_after_extents(c_parser *p, par_text extents, c_value v);
c_value c_variable_size(c_parser *p, const c_type *array);
bool c_points_to_variable(const c_value *v);
/* + - += or -= on such a pointer. `count` may be another pointer. */
c_value c_move_by_arrays(c_parser *p, const char *op, c_value pointer, c_value count);

/* ---- literals.c ---- */

c_value c_integer(par_translation *t, const c_type *type, uint64_t integer);
c_value c_real(par_translation *t, const c_type *type, long double real);
c_value c_number(par_translation *t, const char *text);
c_value c_read_character(c_parser *p);
c_value c_read_string(c_parser *p);
c_value c_string(c_parser *p, const par_text *bytes);

/* ---- library.c ---- */

/* A type or function of the standard library, of the compiler or of parallel.h. NULL or false if there is none. */
const c_type *c_library_type(const par_token *token);
bool c_library_function(par_translation *t, const par_token *token, c_value *function);

#endif
