/* Statements and function bodies. */
#include "backend_cuda/jit/c/parser.h"

enum { MAX_CASE_RANGE = 1024 };

static void read_statement(c_parser *p, par_text *out, c_value *last);

/* `last` gets the value of a final expression, which is returned. */
static void read_block(c_parser *p, par_text *out, c_value *last) {
    c_expect(p, "{");
    c_open_scope(p);
    par_append(p->t, out, "{ ");
    while (!c_accept(p, "}")) read_statement(p, out, last);
    par_append(p->t, out, "} ");
    c_close_scope(p);
}

static void read_substatement(c_parser *p, par_text *out) {
    bool bare = !par_is(p->at, "{");
    if (bare) par_append(p->t, out, "{ ");
    read_statement(p, out, NULL);
    if (bare) par_append(p->t, out, "} ");
}

static c_value read_condition(c_parser *p) {
    c_expect(p, "(");
    c_value condition = c_promote(p, c_read_expression(p));
    c_expect(p, ")");
    return condition;
}

/* An expression that may be left out, and the token after it. */
static const char *read_clause(c_parser *p, const char *end) {
    if (c_accept(p, end)) return "";
    c_value v = c_read_expression(p);
    c_expect(p, end);
    return (v.type->kind == C_HALF ? c_promote : c_rvalue)(p, v).code;
}

static void read_if(c_parser *p, par_text *out) {
    do {
        par_append(p->t, out, "if (%s) ", read_condition(p).code);
        read_substatement(p, out);
        if (!c_accept(p, "else")) return;
        par_append(p->t, out, "else ");
    } while (c_accept(p, "if"));
    read_substatement(p, out);
}

static void read_for(c_parser *p, par_text *out) {
    c_expect(p, "(");
    c_open_scope(p);
    par_append(p->t, out, "{ ");
    read_statement(p, out, NULL);
    const char *condition = read_clause(p, ";"), *step = read_clause(p, ")");
    par_append(p->t, out, "for (; %s; %s) ", condition, step);
    read_substatement(p, out);
    par_append(p->t, out, "} ");
    c_close_scope(p);
}

static void read_while(c_parser *p, par_text *out) {
    par_append(p->t, out, "while (%s) ", read_condition(p).code);
    read_substatement(p, out);
}

static void read_do(c_parser *p, par_text *out) {
    par_append(p->t, out, "do ");
    read_substatement(p, out);
    c_expect(p, "while");
    par_append(p->t, out, "while (%s); ", read_condition(p).code);
    c_expect(p, ";");
}

static void read_switch(c_parser *p, par_text *out) {
    const c_type *outer = p->switched;
    c_value value = read_condition(p);
    if (!c_is_integer(value.type)) c_unexpected(p);
    p->switched = value.type;
    par_append(p->t, out, "switch (%s) ", value.code);
    read_substatement(p, out);
    p->switched = outer;
}

static void read_return(c_parser *p, par_text *out) {
    if (!p->result) par_refuse(p->t, "the GPU cannot return from inside a statement expression; use plain statements");
    const char *code = par_is(p->at, ";") ? "" : c_convert(p, c_read_expression(p), p->result).code;
    par_append(p->t, out, "return %s; ", code);
    c_expect(p, ";");
}

static void read_goto(c_parser *p, par_text *out) {
    par_append(p->t, out, "goto l_%s; ", c_spell_name(p, c_expect_name(p)));
    c_expect(p, ";");
}

static void read_case(c_parser *p, par_text *out) {
    if (!p->switched) c_unexpected(p);
    uint64_t first = (uint64_t)c_read_constant(p), last = c_accept(p, "...") ? (uint64_t)c_read_constant(p) : first;
    if (last - first >= MAX_CASE_RANGE) par_refuse(p->t, "a case range is too wide; test it with an if");
    for (uint64_t k = 0; k <= last - first; k++)
        par_append(p->t, out, "case %s:; ", c_integer(p->t, p->switched, first + k).code);
}

static bool read_label(c_parser *p, par_text *out) {
    if (c_accept(p, "case"))
        read_case(p, out);
    else if (p->at->kind != TOKEN_WORD || !par_is(p->at + 1, ":") || par_is(p->at, "enum"))
        return false;
    else if (c_accept(p, "default"))
        par_append(p->t, out, "default:; ");
    else
        par_append(p->t, out, "l_%s:; ", c_spell_name(p, c_expect_name(p)));
    c_expect(p, ":");
    return true;
}

static bool read_keyword_statement(c_parser *p, par_text *out) {
    static const struct {
        const char *keyword;
        void (*read)(c_parser *, par_text *);
    } kinds[] = {{"if", read_if},         {"for", read_for},       {"while", read_while}, {"do", read_do},
                 {"switch", read_switch}, {"return", read_return}, {"goto", read_goto}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (c_accept(p, kinds[i].keyword)) return kinds[i].read(p, out), true;
    if (!par_is_any(p->at, " break continue ")) return false;
    par_append(p->t, out, "%s; ", c_expect_name(p)->text);
    c_expect(p, ";");
    return true;
}

static void read_simple_statement(c_parser *p, par_text *out, c_value *last) {
    par_token *start = p->at;
    c_read_attributes(p, &(c_attributes){0});
    if (c_accept(p, ";")) return;
    p->at = start;
    if (c_starts_type(p->at)) {
        c_read_declaration(p, out);
        return;
    }
    c_value value = c_read_expression(p);
    c_expect(p, ";");
    bool returned = last && par_is(p->at, "}");
    if (returned) value = *last = c_settle(p, value);
    par_append(p->t, out, returned ? "return %s; " : "(void)(%s); ", value.code);
}

/* Those of a declaration are left for it. */
static bool skip_statement_attributes(c_parser *p) {
    if (!c_starts_attribute_list(p->at) || c_starts_type(par_skip_group(p->at))) return false;
    p->at = par_skip_group(p->at);
    return true;
}

static void read_statement(c_parser *p, par_text *out, c_value *last) {
    c_descend(p);
    while (read_label(p, out) || c_accept(p, "__extension__") || skip_statement_attributes(p)) continue;
    if (par_is(p->at, "{"))
        read_block(p, out, NULL);
    else if (!par_is(p->at, "}") && !read_keyword_statement(p, out))
        read_simple_statement(p, out, last);
    c_ascend(p);
}

c_value c_read_statement_expression(c_parser *p) {
    const c_type *result = p->result;
    c_value last = {.type = c_basic(C_VOID)};
    par_text body = {0};
    p->result = NULL;
    read_block(p, &body, &last);
    p->result = result;
    return c_make(par_format(p->t, "[&]() -> %s %s()", c_spell(p->t, last.type), body.data), last.type);
}

const char *c_read_body(c_parser *p, const c_symbol *function) {
    const c_type *type = function->value.type;
    par_text parameters = {0}, body = {0};
    c_spell(p->t, type);
    c_size(p->t, type->target);
    c_open_scope(p);
    p->temporaries = (par_text){0};
    for (const c_field *f = type->parameters; f; f = f->next) {
        par_name *name = f->name;
        p->at = f->declaration;
        const c_type *parameter = c_is_variably_modified(f->type) ? c_read_parameter(p, &name) : f->type;
        c_size(p->t, parameter);
        par_append(p->t, &parameters, "%s%s %s", parameters.length ? ", " : "", c_spell_writable(p->t, parameter),
                   c_declare(p, C_OBJECT, name, parameter)->value.code);
    }
    c_set_extents(p, &body);
    p->at = function->body;
    p->jumps = false;
    for (const par_token *at = p->at, *end = par_skip_group(p->at); at < end; at++)
        p->jumps |= par_is(at, "goto") || par_is(at, "switch");
    p->result = type->target;
    read_block(p, &body, NULL);
    c_close_scope(p);
    /* C lets a function run off its end if the caller ignores the result. */
    return par_format(p->t, "inline %s %s(%s) { %s%s%s}", c_spell(p->t, type->target), function->value.code,
                      par_contents(&parameters), par_contents(&p->temporaries), body.data,
                      type->target->kind == C_VOID ? "" : "return {}; ");
}
