/* Declaration specifiers, attributes and declarators. */
#include "backend_cuda/jit/c/parser.h"

static const char const_words[] = " const __const __const__ ";
static const char volatile_words[] = " volatile __volatile __volatile__ ";
static const char restrict_words[] = " restrict __restrict __restrict__ ";
static const char attribute_words[] = " __attribute__ __attribute ";
static const char typeof_words[] = " __typeof__ __typeof typeof __typeof_unqual__ ";
static const char ignored_words[] = " auto register inline __inline __inline__ _Noreturn ";
static const char other_words[] = " struct union enum __auto_type _Static_assert static_assert ";
static const char storage_words[] = " typedef static extern _Alignas alignas ";
static const char missing_words[] =
    " _Imaginary _Atomic _Thread_local __thread _Float128 __float128 __fp16 __bf16 _BitInt ";
static const char number_words[] = " void _Bool char short int long float double signed __signed __signed__ unsigned "
                                   "__int128 _Float16 _Complex __complex__ ";

/* Those that cannot change a result. */
static const char harmless_attributes[] =
    " always_inline artificial cold const deprecated fallthrough flatten format gnu_inline hot leaf maybe_unused "
    "nodiscard reproducible unsequenced _Noreturn "
    "no_sanitize noclone noinline nonnull noreturn nothrow pure target unused used visibility warn_unused_result ";

static const c_type *named_type(const par_token *token) {
    const c_symbol *symbol = token->name->symbol;
    if (!symbol) return token->name->refusal ? NULL : c_library_type(token);
    return symbol->kind == C_TYPEDEF ? symbol->value.type : NULL;
}

/* Before C23, these are ordinary names. */
static bool is_constexpr(const par_token *at) {
    return par_is(at, "constexpr") && !at->name->symbol && at[1].kind == TOKEN_WORD &&
           !par_is_any(at + 1, attribute_words);
}
static bool is_typeof_unqual(const par_token *at) {
    return par_is(at, "typeof_unqual") && !at->name->symbol && par_is(at + 1, "(");
}

bool c_is_modifier(const par_token *token) {
    static const char *const lists[] = {const_words,     volatile_words, restrict_words,
                                        attribute_words, ignored_words,  storage_words};
    for (size_t i = 0; !token->name->symbol && i < sizeof lists / sizeof *lists; i++)
        if (par_is_any(token, lists[i])) return true;
    return is_constexpr(token);
}

bool c_starts_type(const par_token *token) {
    static const char *const lists[] = {number_words, typeof_words, other_words, missing_words};
    if (token->kind != TOKEN_WORD) return c_starts_attribute_list(token);
    for (size_t i = 0; !token->name->symbol && i < sizeof lists / sizeof *lists; i++)
        if (par_is_any(token, lists[i])) return true;
    return c_is_modifier(token) || is_typeof_unqual(token) || named_type(token) != NULL;
}

static void align(c_parser *p, c_attributes *attributes, int64_t alignment) {
    if (alignment < 0 || alignment > 4096) par_refuse(p->t, "an alignment is too large; use at most 4096");
    if ((size_t)alignment > attributes->alignment) attributes->alignment = (size_t)alignment;
}

static void read_attribute(c_parser *p, c_attributes *attributes) {
    if (par_is(p->at + 1, "::")) p->at += 2;
    const char *text = c_expect_name(p)->text;
    size_t length = strlen(text);
    if (length > 4 && strncmp(text, "__", 2) == 0) text += 2, length -= 4;
    const par_token word = {.name = par_intern(p->t, text, length)};
    if (par_is(&word, "packed")) {
        attributes->packed = true;
    } else if (par_is(&word, "aligned")) {
        bool given = c_accept(p, "(");
        align(p, attributes, given ? c_read_constant(p) : 16);
        if (given) c_expect(p, ")");
    } else if (!par_is_any(&word, harmless_attributes)) {
        par_refuse(p->t, "the GPU has no attribute `%.40s`; do without it", word.name->text);
    } else if (par_is(p->at, "(")) {
        p->at = par_skip_group(p->at);
    }
}

static void read_attribute_list(c_parser *p, c_attributes *attributes, const char *open, const char *close) {
    c_expect(p, open);
    c_expect(p, open);
    while (!c_accept(p, close))
        if (!c_accept(p, ",")) read_attribute(p, attributes);
    c_expect(p, close);
}

void c_read_attributes(c_parser *p, c_attributes *attributes) {
    for (;;) {
        if (c_accept_any(p, attribute_words))
            read_attribute_list(p, attributes, "(", ")");
        else if (c_starts_attribute_list(p->at))
            read_attribute_list(p, attributes, "[", "]");
        else
            return;
    }
}

unsigned c_read_qualifiers(c_parser *p) {
    for (unsigned qualifiers = 0;;) {
        if (c_accept_any(p, const_words))
            qualifiers |= C_CONST;
        else if (c_accept_any(p, volatile_words))
            qualifiers |= C_VOLATILE;
        else if (!c_accept_any(p, restrict_words))
            return qualifiers;
    }
}

typedef struct {
    bool is_signed, is_unsigned, is_complex;
    int words;
    int longs;
    c_kind kind;
} number_name;

static void add_number_word(c_parser *p, number_name *n) {
    static const struct {
        const char *word;
        c_kind kind;
    } kinds[] = {{"void", C_VOID},   {"_Bool", C_BOOL},    {"char", C_SCHAR},      {"short", C_SHORT},
                 {"float", C_FLOAT}, {"double", C_DOUBLE}, {"__int128", C_INT128}, {"_Float16", C_HALF}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (par_is(p->at, kinds[i].word)) n->kind = kinds[i].kind;
    n->is_signed |= par_is_any(p->at, " signed __signed __signed__ ");
    n->is_unsigned |= par_is(p->at, "unsigned");
    n->longs += par_is(p->at, "long");
    n->is_complex |= par_is_any(p->at, " _Complex __complex__ ");
    n->words++;
    p->at++;
}

static const c_type *number_type(c_parser *p, number_name n) {
    if (n.longs) n.kind = n.kind == C_DOUBLE ? C_LONG_DOUBLE : n.longs == 1 ? C_LONG : C_LLONG;
    if (n.is_complex) return c_complex_of(p->t, c_basic(n.words == 1 ? C_DOUBLE : n.kind));
    if (n.kind == C_SCHAR && !n.is_signed && !n.is_unsigned) return c_plain_char(p->t);
    return c_basic(n.is_unsigned && c_is_signed(c_basic(n.kind)) ? n.kind + 1 : n.kind);
}

static const c_type *read_typeof(c_parser *p) {
    bool unqualified = strstr(p->at++->name->text, "unqual");
    c_expect(p, "(");
    const c_type *type =
        c_starts_type(p->at) ? c_read_type_name(p) : c_read_type_of(p, c_read_expression, c_is_variably_modified);
    c_expect(p, ")");
    return unqualified ? c_requalify(p->t, type, 0) : type;
}

static int64_t read_alignas(c_parser *p) {
    c_expect(p, "(");
    int64_t alignment = c_starts_type(p->at) ? (int64_t)c_alignment(p->t, c_read_type_name(p)) : c_read_constant(p);
    c_expect(p, ")");
    return alignment;
}

static bool read_storage(c_parser *p, c_specifiers *s) {
    if (c_accept(p, "typedef")) return s->is_typedef = true;
    if (c_accept(p, "static")) return s->is_static = true;
    if (c_accept(p, "extern")) return s->is_extern = true;
    if (is_constexpr(p->at)) return p->at++, s->is_static = s->is_constexpr = true;
    return c_accept_any(p, ignored_words) || c_accept(p, "__extension__");
}

c_specifiers c_read_specifiers(c_parser *p) {
    c_specifiers s = {0};
    number_name number = {.kind = C_INT};
    bool deduced = false, has_auto = false;
    c_descend(p);
    for (const par_token *before = NULL; p->at != before;) {
        before = p->at;
        s.qualifiers |= c_read_qualifiers(p);
        c_read_attributes(p, &s.attributes);
        deduced |= c_accept(p, "__auto_type");
        has_auto |= par_is(p->at, "auto");
        if (read_storage(p, &s)) continue;
        if (par_is_any(p->at, missing_words)) {
            par_check_atomics(p->t, p->at->name);
            par_refuse(p->t, "the GPU has no %s; use plain numbers, or a struct of them", p->at->name->text);
        } else if (par_is_any(p->at, number_words)) {
            add_number_word(p, &number);
        } else if (par_is_any(p->at, " struct union enum ")) {
            s.type = c_read_tagged_type(p);
        } else if (c_accept_any(p, " _Alignas alignas ")) {
            align(p, &s.attributes, read_alignas(p));
        } else if (s.type || number.words || deduced) {
            continue;
        } else if ((s.type = named_type(p->at))) {
            p->at++;
        } else if (par_is_any(p->at, typeof_words) || is_typeof_unqual(p->at)) {
            s.type = read_typeof(p);
        }
    }
    if (number.words) s.type = number_type(p, number);
    if (!s.type && has_auto && !(p->t->source->flags & PAR_DEFINED_IN_C23_))
        par_refuse(p->t, "`auto` without a type means int to this compiler; name the type, or compile as C23");
    if (!s.type && !deduced && !has_auto) c_undefined(p, c_expect_name(p));
    if (s.type) s.type = c_qualify(p->t, s.type, s.qualifiers);
    c_ascend(p);
    return s;
}

/* Where a layout attribute would apply to no member or object, it cannot be honoured. */
static void skip_attributes(c_parser *p) {
    c_attributes attributes = {0};
    c_read_attributes(p, &attributes);
    if (attributes.alignment || attributes.packed) c_unexpected(p);
}

const c_type *c_read_parameter(c_parser *p, par_name **name) {
    const c_type *type = c_read_declarator(p, c_read_specifiers(p).type, name, true);
    skip_attributes(p);
    return type->kind == C_ARRAY || type->kind == C_FUNCTION ? c_decay(p->t, type) : type;
}

/* Array lengths here are not evaluated. A function's body reads such parameters again. */
static const c_type *read_parameters(c_parser *p, const c_type *result) {
    const par_text outer_extents = p->extents;
    c_field *first = NULL, **link = &first;
    bool variadic = false;
    p->extents = (par_text){0};
    c_open_scope(p);
    if (par_is(p->at, "void") && par_is(p->at + 1, ")")) p->at++;
    while (!c_accept(p, ")")) {
        if (first) c_expect(p, ",");
        if (first && (variadic = c_accept(p, "..."))) continue;
        c_field *parameter = *link = par_allocate(p->t, sizeof *parameter);
        link = &parameter->next;
        parameter->declaration = p->at;
        parameter->type = c_read_parameter(p, &parameter->name);
        c_declare(p, C_OBJECT, parameter->name, parameter->type);
    }
    c_close_scope(p);
    p->extents = outer_extents;
    return c_function_of(p->t, result, first, variadic);
}

static const c_type *read_suffixes(c_parser *p, const c_type *type, bool parameter);

static const c_type *read_array(c_parser *p, const c_type *type, bool parameter) {
    do c_read_qualifiers(p);
    while (c_accept(p, "static"));
    if (c_accept(p, "]")) return c_array_of(p->t, read_suffixes(p, type, parameter), -1);
    bool unspecified = par_is(p->at + 1, "]") && c_accept(p, "*");
    c_value length = unspecified ? c_make("0", c_basic(C_INT)) : c_read_assignment(p);
    c_expect(p, "]");
    const c_type *element = read_suffixes(p, type, parameter);
    if (length.constant && c_is_integer(length.type))
        return c_array_of(p->t, element, (int64_t)(length.integer & INT64_MAX));
    if (!parameter && !(p->owner && p->owner->body)) c_refuse_variable_length(p->t);
    return c_variable_array_of(p->t, element, c_keep_extent(p, length));
}

static const c_type *read_suffixes(c_parser *p, const c_type *type, bool parameter) {
    c_descend(p);
    /* Attributes that end the declarator are left for its reader. */
    if (c_starts_attribute_list(p->at) && par_is_any(par_skip_group(p->at), " ( [ ")) skip_attributes(p);
    if (c_accept(p, "("))
        type = read_parameters(p, type);
    else if (!c_starts_attribute_list(p->at) && c_accept(p, "["))
        type = read_array(p, type, parameter);
    c_ascend(p);
    return type;
}

const c_type *c_read_declarator(c_parser *p, const c_type *type, par_name **name, bool parameter) {
    if (!type) c_unexpected(p);
    while (c_accept(p, "*")) {
        type = c_qualify(p->t, c_pointer_to(p->t, type), c_read_qualifiers(p));
        skip_attributes(p);
    }
    if (!par_is(p->at, "(") || par_is(p->at + 1, ")") || c_starts_type(p->at + 1)) {
        *name = p->at->kind == TOKEN_WORD && !par_is_any(p->at, attribute_words) ? c_expect_name(p) : NULL;
        return read_suffixes(p, type, parameter);
    }
    /* What follows the parentheses applies before what is in them. */
    par_token *inside = p->at + 1;
    p->at = par_skip_group(p->at);
    type = read_suffixes(p, type, parameter);
    par_token *end = p->at;
    p->at = inside;
    c_descend(p);
    type = c_read_declarator(p, type, name, parameter);
    c_ascend(p);
    c_expect(p, ")");
    p->at = end;
    return type;
}

const c_type *c_read_type_name(c_parser *p) {
    par_name *name;
    const c_type *type = c_read_declarator(p, c_read_specifiers(p).type, &name, false);
    if (name) c_unexpected(p);
    return type;
}
