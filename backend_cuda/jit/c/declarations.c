/* Declarations of types, objects and functions, in a block or at file scope. */
#include "backend_cuda/jit/c/parser.h"

/* A static assertion needs no second check: the user's compiler has made it. */
bool c_skip_assertion(c_parser *p) {
    if (!c_accept_any(p, " _Static_assert static_assert ")) return false;
    p->at = par_skip_group(p->at);
    c_expect(p, ";");
    return true;
}

/* Keeps the value of a const object, since compilers accept it in some constant expressions. */
static void keep_value(c_symbol *symbol, const c_value *initial) {
    symbol->value.type = initial->type;
    if (c_qualifiers(initial->type) != C_CONST) return;
    symbol->value.constant = initial->constant;
    symbol->value.integer = initial->integer;
    symbol->value.real = initial->real;
    if (symbol->lasting && initial->type->kind == C_RECORD) symbol->value.initializer = initial->code;
}

/* All declarations of one function or file-scope object share a symbol. */
static c_symbol *declare_lasting(c_parser *p, par_name *name, const c_type *type) {
    c_symbol *symbol = name->symbol;
    if (!symbol || !symbol->lasting || symbol->depth != p->depth) symbol = c_declare(p, C_OBJECT, name, type);
    if (symbol->value.type->kind != type->kind) c_unexpected(p);
    if (!symbol->body && !(type->kind == C_ARRAY && type->length < 0)) symbol->value.type = type;
    symbol->lasting = true;
    return symbol;
}

static void declare_static(c_parser *p, const c_specifiers *s, par_name *name, const c_type *type) {
    if (!(c_qualifiers(type) & C_CONST))
        par_refuse(p->t,
                   "`%.80s` is static but not const, so the GPU would get a copy of its own; make it const, or pass it "
                   "with par_bind or par_table",
                   name->text);
    c_symbol *symbol = declare_lasting(p, name, type), *owner = p->owner;
    if (c_accept(p, "=")) {
        p->owner = symbol;
        c_value initial = c_read_initializer(p, symbol->value.type);
        p->owner = owner;
        keep_value(symbol, &initial);
        c_define_static(p, symbol, s->attributes.alignment, initial.code);
    } else if (!s->is_extern && !symbol->definition) {
        c_define_static(p, symbol, s->attributes.alignment, "{}");
    }
}

/* C++ lets no jump pass an initialisation. Where one might, the variable is a box, and is assigned instead. */
static void declare_local(c_parser *p, const c_specifiers *s, par_name *name, const c_type *type, par_text *out) {
    c_value initial = {0};
    if (type && c_is_variable(type)) c_refuse_variable_length(p->t);
    if (!type) {
        c_expect(p, "=");
        initial = c_settle(p, c_read_assignment(p));
        initial = c_convert(p, initial, initial.type);
        type = c_qualify(p->t, initial.type, s->qualifiers);
    }
    c_symbol *symbol = c_declare(p, C_OBJECT, name, type);
    const char *variable = symbol->value.code;
    if (p->jumps) symbol->value.code = par_format(p->t, "%s.value", variable);
    if (c_accept(p, "=")) initial = c_read_initializer(p, type), keep_value(symbol, &initial);

    const char *spelling = c_spell_writable(p->t, symbol->value.type);
    if (s->attributes.alignment > c_alignment(p->t, type))
        par_append(p->t, out, "alignas(%zu) ", s->attributes.alignment);
    par_append(p->t, out, p->jumps ? "box<%s> %s" : "%s %s", spelling, variable);
    if (initial.code && p->jumps)
        par_append(p->t, out, "; %s = box<%s>{%s}", variable, spelling, initial.code);
    else if (initial.code)
        par_append(p->t, out, " = %s", initial.code);
    par_append(p->t, out, "; ");
}

/* An extern declaration in a block refers to the file's own symbol, so it declares nothing new. */
static void declare_external(c_parser *p, par_name *name) {
    if (name->symbol && name->symbol->depth)
        par_refuse(p->t, "an inner declaration of `%.80s` hides a local name; rename one of them", name->text);
}

static void define_function(c_parser *p, par_name *name, const c_type *type) {
    if (p->depth) par_refuse(p->t, "the GPU has no nested functions; move `%.80s` to a PAR_CODE", name->text);
    c_symbol *function = declare_lasting(p, name, type);
    if (function->body) c_unexpected(p);
    function->source = p->t->source;
    function->body = p->at;
    p->at = par_skip_group(p->at);
}

static void declare(c_parser *p, const c_specifiers *s, par_name *name, const c_type *type, par_text *out) {
    if (s->is_typedef) {
        if (s->attributes.alignment)
            par_refuse(p->t, "the GPU cannot align the typedef `%.80s`; align a struct's first member instead",
                       name->text);
        c_declare(p, C_TYPEDEF, name, type);
    } else if (out && (s->is_extern || type->kind == C_FUNCTION)) {
        declare_external(p, name);
    } else if (type->kind == C_FUNCTION) {
        declare_lasting(p, name, type);
    } else if (!out || s->is_static) {
        declare_static(p, s, name, type);
    } else {
        declare_local(p, s, name, type, out);
    }
}

static par_name *read_deduced_name(c_parser *p, c_specifiers *s) {
    par_name *name = c_expect_name(p);
    c_read_attributes(p, &s->attributes);
    return name;
}

/* Looks ahead at the initialiser of a static object that is declared with `auto`. */
static const c_type *deduce_static_type(c_parser *p, c_specifiers *s) {
    par_token *start = p->at;
    read_deduced_name(p, s);
    c_expect(p, "=");
    const c_type *type = c_decay(p->t, c_read_type_of(p, c_read_assignment, NULL));
    p->at = start;
    return c_qualify(p->t, type, s->qualifiers);
}

void c_read_declaration(c_parser *p, par_text *out) {
    if (c_skip_assertion(p)) return;
    const c_specifiers shared = c_read_specifiers(p);
    c_set_extents(p, out);
    if (c_accept(p, ";")) return;
    do {
        c_specifiers s = shared;
        par_name *name;
        if (!s.type && out && !s.is_static) {
            declare_local(p, &s, read_deduced_name(p, &s), NULL, out);
            continue;
        }
        if (!s.type) s.type = deduce_static_type(p, &s);
        const c_type *type = c_read_declarator(p, s.type, &name, false);
        c_read_attributes(p, &s.attributes);
        c_set_extents(p, out);
        if (!name) c_unexpected(p);
        if (s.is_constexpr) type = c_qualify(p->t, type, C_CONST);
        if (type->kind == C_FUNCTION && par_is(p->at, "{")) {
            define_function(p, name, type);
            return;
        }
        declare(p, &s, name, type, out);
    } while (c_accept(p, ","));
    c_expect(p, ";");
}
