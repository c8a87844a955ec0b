/* The grammar of expressions. What the operators mean is in operators.c. */
#include "backend_cuda/jit/c/parser.h"

static c_value read_unary(c_parser *p);

static c_value read_identifier(c_parser *p) {
    const par_token *token = p->at++;
    c_symbol *symbol = token->name->symbol;
    c_value function;
    if (symbol) {
        if (symbol->kind != C_OBJECT) c_unexpected(p);
        c_use(p, symbol);
        return symbol->value;
    }
    /* C23 has keywords for what C11 has as macros. */
    if (par_is_any(token, " true false ")) return c_integer(p->t, c_basic(C_BOOL), par_is(token, "true"));
    if (par_is(token, "nullptr"))
        return c_convert(p, c_integer(p->t, c_basic(C_INT), 0), c_pointer_to(p->t, c_basic(C_VOID)));
    if (par_is_any(token, " __func__ __FUNCTION__ __PRETTY_FUNCTION__ ") && p->owner && p->owner->body) {
        par_text *name = par_allocate(p->t, sizeof *name);
        par_append(p->t, name, "%s", p->owner->name->text);
        return c_string(p, name);
    }
    if (token->name->refusal || !c_library_function(p->t, token, &function)) c_undefined(p, token->name);
    return function;
}

/* Only the chosen expression is read, so the others may hold anything. */
static c_value read_generic(c_parser *p) {
    par_token *chosen = NULL, *otherwise = NULL;
    c_expect(p, "(");
    const c_type *type = c_decay(p->t, c_read_type_of(p, c_read_assignment, NULL));
    while (c_accept(p, ",")) {
        const c_type *candidate = c_accept(p, "default") ? NULL : c_read_type_name(p);
        c_expect(p, ":");
        if (!candidate) otherwise = p->at;
        if (candidate && c_compatible(candidate, type)) chosen = p->at;
        while (p->at->kind != TOKEN_END && !par_is_any(p->at, " , ) ")) p->at = par_skip_group(p->at);
    }
    if (!chosen && !otherwise) c_unexpected(p);
    c_expect(p, ")");
    par_token *end = p->at;
    p->at = chosen ? chosen : otherwise;
    c_value v = c_read_assignment(p);
    if (!par_is_any(p->at, " , ) ")) c_unexpected(p);
    p->at = end;
    v.code = par_format(p->t, "(%s)", v.code);
    return v;
}

/* Adds the member's offset to *offset. */
static c_value read_member(c_parser *p, c_value v, size_t *offset) {
    const par_name *name = c_expect_name(p);
    if (v.type->kind != C_RECORD) c_unexpected(p);
    c_size(p->t, v.type);
    for (;;) {
        const c_field *member = c_find_member(v.type->record, name);
        if (!member) c_unexpected(p);
        v = (c_value){.code = par_format(p->t, "%s.%s", v.code, member->code),
                      .type = c_qualify(p->t, member->type, v.type->qualifiers),
                      .bits = member->bits,
                      .packed = v.packed || v.type->record->has_packed_members};
        *offset += member->offset;
        if (member->name) return v;
    }
}

static c_value read_offsetof(c_parser *p) {
    size_t offset = 0;
    c_expect(p, "(");
    c_value v = c_make("", c_read_type_name(p));
    c_expect(p, ",");
    v = read_member(p, v, &offset);
    while (!c_accept(p, ")")) {
        if (c_accept(p, ".")) {
            v = read_member(p, v, &offset);
            continue;
        }
        if (v.type->kind != C_ARRAY) c_unexpected(p);
        c_expect(p, "[");
        v.type = v.type->target;
        offset += (size_t)c_read_constant(p) * c_size(p->t, v.type);
        c_expect(p, "]");
    }
    return c_integer(p->t, c_basic(C_ULONG), offset);
}

/* What CMPLX expands to. */
static c_value read_complex(c_parser *p) {
    c_expect(p, "(");
    c_value re = c_settle(p, c_read_assignment(p));
    c_expect(p, ",");
    c_value im = c_convert(p, c_read_assignment(p), re.type);
    c_expect(p, ")");
    return c_make_complex(p->t, re, im);
}

static c_value read_primary(c_parser *p) {
    if (p->at->kind == TOKEN_NUMBER) return c_number(p->t, p->at++->name->text);
    if (p->at->kind == TOKEN_CHARACTER) return c_read_character(p);
    if (p->at->kind == TOKEN_STRING) return c_read_string(p);
    if (c_accept(p, "_Generic")) return read_generic(p);
    if (c_accept(p, "__builtin_offsetof")) return read_offsetof(p);
    if (c_accept(p, "__builtin_complex")) return read_complex(p);
    if (p->at->kind == TOKEN_WORD) return read_identifier(p);
    c_expect(p, "(");
    c_value v = par_is(p->at, "{") ? c_read_statement_expression(p) : c_read_expression(p);
    c_expect(p, ")");
    v.code = par_format(p->t, "(%s)", v.code);
    return v;
}

/* A compound literal lasts to the end of its block, longer than a C++ temporary, so it gets a variable. */
static c_value read_local_literal(c_parser *p, const c_type *type) {
    c_value initial = c_read_initializer(p, type), v = c_declare(p, C_OBJECT, NULL, initial.type)->value;
    if (p->unevaluated) return v;
    const char *box = par_format(p->t, "box<%s>", c_spell(p->t, c_requalify(p->t, v.type, 0)));
    par_append(p->t, &p->temporaries, "%s %s; ", box, v.code);
    v.code = par_format(p->t, "(%s = %s{%s}).value", v.code, box, initial.code);
    return v;
}

static c_value read_static_literal(c_parser *p, const c_type *type) {
    c_symbol *object = c_declare(p, C_OBJECT, NULL, type), *owner = p->owner;
    p->owner = object;
    c_value initial = c_read_initializer(p, type);
    p->owner = owner;
    object->value.type = initial.type;
    c_value v = object->value;
    if (p->unevaluated) return v;
    if ((v.type->kind == C_ARRAY || (owner && owner->body)) && !(c_qualifiers(v.type) & C_CONST))
        par_refuse(p->t, "a static compound literal is not const; make it const");
    c_define_static(p, object, 0, initial.code);
    c_use(p, object);
    if (v.type->kind == C_RECORD) v.initializer = initial.code;
    return v;
}

/* `type_name` is the first token in its parentheses, where C23 allows a storage class. */
static c_value read_compound_literal(c_parser *p, const c_type *type, const par_token *type_name) {
    bool is_static = !p->owner || !p->owner->body;
    if (c_is_variably_modified(type)) c_refuse_variable_length(p->t);
    for (; c_starts_type(type_name); type_name++) {
        is_static |= par_is_any(type_name, " static constexpr ");
        if (par_is(type_name, "constexpr")) type = c_qualify(p->t, type, C_CONST);
    }
    return is_static ? read_static_literal(p, type) : read_local_literal(p, type);
}

static c_value read_subscript(c_parser *p, c_value array) {
    c_value a = c_promote(p, array), b = c_promote(p, c_read_expression(p));
    const c_type *pointer = a.type->kind == C_POINTER ? a.type : b.type;
    if (pointer->kind != C_POINTER) c_unexpected(p);
    c_expect(p, "]");
    if (c_is_variable(pointer->target)) return c_unary(p, "*", c_binary(p, "+", a, b));
    return (c_value){.code = par_format(p->t, "%s[(%s)]", a.code, b.code),
                     .type = pointer->target,
                     .packed = array.packed && array.type->kind == C_ARRAY};
}

static c_value read_suffixes(c_parser *p, c_value v) {
    for (size_t offset = 0;;) {
        if (c_accept(p, "[")) {
            v = read_subscript(p, v);
        } else if (c_accept(p, "(")) {
            v = c_read_call(p, v);
        } else if (c_accept(p, ".")) {
            v = read_member(p, v, &offset);
        } else if (c_accept(p, "->")) {
            v = read_member(p, c_unary(p, "*", v), &offset);
        } else if (par_is(p->at, "++") || par_is(p->at, "--")) {
            v = c_step(p, p->at++->name->text, v, true);
        } else {
            return v;
        }
    }
}

/* Reads (type), if that is what comes next. */
static const c_type *read_parenthesized_type(c_parser *p) {
    if (!par_is(p->at, "(") || !c_starts_type(p->at + 1)) return NULL;
    p->at++;
    const c_type *type = c_read_type_name(p);
    c_expect(p, ")");
    return type;
}

const c_type *c_read_type_of(c_parser *p, c_value (*read)(c_parser *), bool (*matters)(const c_type *)) {
    par_token *start = p->at;
    p->unevaluated++;
    c_value v = read(p);
    p->unevaluated--;
    if (v.is_half) return c_basic(C_HALF);
    if (p->unevaluated || !matters || !matters(v.type)) return v.type;
    p->at = start;
    v = read(p);
    par_append(p->t, &p->extents, "(void)(%s), ", v.code);
    return v.type;
}

static c_value read_size(c_parser *p, bool alignment) {
    const c_type *type = par_is(par_skip_group(p->at), "{") ? NULL : read_parenthesized_type(p);
    if (!type) {
        type = c_read_type_of(p, read_unary, c_is_variable);
        if (alignment) par_refuse(p->t, "_Alignof is given an expression; give it a type");
    }
    if (!alignment && c_is_variable(type)) return c_after_extents(p, p->extents, c_variable_size(p, type));
    return c_integer(p->t, c_basic(C_ULONG), alignment ? c_alignment(p->t, type) : c_size(p->t, type));
}

static c_value read_prefixed(c_parser *p) {
    const char *op = p->at->name->text;
    if (p->at->kind == TOKEN_NUMBER) return read_suffixes(p, read_primary(p));
    if (c_accept_any(p, " ++ -- ")) return c_step(p, op, read_unary(p), false);
    if (c_accept_any(p, " & * + - ~ ! ")) return c_unary(p, op, read_unary(p));
    if (c_accept_any(p, " __real__ __real __imag__ __imag ")) return c_complex_part(p, read_unary(p), op[2] == 'i');
    if (c_accept(p, "sizeof")) return read_size(p, false);
    if (c_accept_any(p, " _Alignof alignof __alignof__ __alignof ")) return read_size(p, true);
    if (c_accept(p, "__extension__")) return read_unary(p);
    const par_token *type_name = p->at + 1;
    const c_type *type = read_parenthesized_type(p);
    if (!type) return read_suffixes(p, read_primary(p));
    if (par_is(p->at, "{")) return read_suffixes(p, read_compound_literal(p, type, type_name));
    const par_text extents = p->extents;
    p->extents = (par_text){0};
    return c_after_extents(p, extents, c_convert(p, read_unary(p), type));
}

static c_value read_unary(c_parser *p) {
    /* The lengths of a type that is being read around this expression are not the expression's to set. */
    const par_text outer_extents = p->extents;
    p->extents = (par_text){0};
    c_descend(p);
    c_value v = read_prefixed(p);
    p->extents = outer_extents;
    c_ascend(p);
    return v;
}

/* 0 for what is no binary operator. */
static int precedence(const par_token *token) {
    static const char *const levels[] = {" || ",    " && ",        " | ",     " ^ ",   " & ",
                                         " == != ", " < > <= >= ", " << >> ", " + - ", " * / % "};
    if (strchr(",;)]}", token->name->text[0])) return 0;
    for (int i = 0; i < (int)(sizeof levels / sizeof *levels); i++)
        if (par_is_any(token, levels[i])) return i + 1;
    return 0;
}

static c_value read_binary(c_parser *p, int lowest) {
    c_value v = read_unary(p);
    for (int level; (level = precedence(p->at)) >= lowest;) {
        const char *op = p->at++->name->text;
        v = c_binary(p, op, v, read_binary(p, level + 1));
    }
    return v;
}

c_value c_read_conditional(c_parser *p) {
    c_value condition = read_binary(p, 1);
    if (!c_accept(p, "?")) return condition;
    c_descend(p);
    c_value a = c_read_expression(p);
    c_expect(p, ":");
    c_value v = c_choose(p, condition, a, c_read_conditional(p));
    c_ascend(p);
    return v;
}

c_value c_read_assignment(c_parser *p) {
    c_value v = c_read_conditional(p);
    const char *op = p->at->name->text;
    if (!c_accept_any(p, " = += -= *= /= %= &= |= ^= <<= >>= ")) return v;
    c_descend(p);
    v = c_assign(p, op, v, c_read_assignment(p));
    c_ascend(p);
    return v;
}

c_value c_read_expression(c_parser *p) {
    c_value v = c_read_assignment(p);
    while (c_accept(p, ",")) {
        c_value next = c_settle(p, c_read_assignment(p));
        v = (c_value){
            .code = par_format(p->t, "(void)(%s), %s", v.code, next.code), .type = next.type, .bits = next.bits};
    }
    return v;
}

int64_t c_read_constant(c_parser *p) {
    c_value v = c_read_conditional(p);
    if (!v.constant || !c_is_integer(v.type))
        par_refuse(p->t, "the value before `%.40s` is not an integer constant of C11; write it as one",
                   p->at->name->text);
    return (int64_t)v.integer;
}
