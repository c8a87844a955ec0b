/* Function calls, with each argument converted as C would. */
#include "backend_cuda/jit/c/parser.h"

enum { MAX_PRINTF_ARGUMENTS = 32 };

/* The GPU's printf knows no length but h, l and ll. Returns what follows the conversion at `at`. */
static const char *write_conversion(c_parser *p, const char *at, par_text *out) {
    int flags = (int)strspn(at, "-+ #0123456789.*");
    par_append(p->t, out, "%.*s", flags, at);
    at += flags;
    int length = (int)strspn(at, "hlzjt");
    if (!at[length] || !strchr("diouxXeEfFgGaAcsp%", at[length]) || strncmp(at, "hh", 2) == 0)
        par_refuse(p->t, "the GPU's printf has no %%%.*s; use a plainer conversion", length + 1, at);
    if (length && strchr("zjt", *at))
        par_append(p->t, out, "ll%c", at[length]);
    else
        par_append(p->t, out, "%.*s", length + 1, at);
    return at + length + 1;
}

static const char *read_format(c_parser *p) {
    par_text out = {0};
    p->unevaluated++;
    c_value format = c_read_assignment(p);
    p->unevaluated--;
    if (!format.string) par_refuse(p->t, "printf's format is not a string literal; make it one");
    for (const char *at = par_contents(format.string); *at;) {
        unsigned char c = (unsigned char)*at++;
        par_append(p->t, &out, c < ' ' || c > '~' || c == '"' || c == '\\' ? "\\%03o" : "%c", c);
        if (c == '%') at = write_conversion(p, at, &out);
    }
    return par_contents(&out);
}

/* The GPU's printf returns another number than C's, so its type is made void, and a use of its result is refused. */
static c_value read_printf(c_parser *p) {
    par_text out = {0};
    par_append(p->t, &out, "((void)::printf(\"%s\"", read_format(p));
    for (int count = 0; c_accept(p, ",");) {
        if (++count > MAX_PRINTF_ARGUMENTS) par_refuse(p->t, "the GPU's printf takes 32 values; split the call");
        c_value v = c_promote(p, c_read_assignment(p));
        par_append(p->t, &out, ", %s", (v.type->kind == C_FLOAT ? c_convert(p, v, c_basic(C_DOUBLE)) : v).code);
    }
    c_expect(p, ")");
    return c_make(par_format(p->t, "%s))", out.data), c_basic(C_VOID));
}

c_value c_read_call(c_parser *p, c_value function) {
    /* Under _FORTIFY_SOURCE, printf may be a macro for a function that takes a level first. */
    bool fortified = strcmp(function.code, "::__printf_chk") == 0;
    if (fortified) c_read_constant(p), c_expect(p, ",");
    if (fortified || strcmp(function.code, "::printf") == 0) return read_printf(p);
    const c_type *pointer = c_decay(p->t, function.type), *type = pointer->target;
    if (pointer->kind != C_POINTER || type->kind != C_FUNCTION) c_unexpected(p);
    par_text arguments = {0};
    for (const c_field *parameter = type->parameters; parameter || !par_is(p->at, ")");) {
        if (!parameter && !type->variadic)
            par_refuse(p->t, "a function is called with more arguments than its prototype has; complete the prototype");
        if (arguments.length) c_expect(p, ",");
        c_value v = c_read_assignment(p);
        v = parameter ? c_convert(p, v, parameter->type) : c_promote(p, v);
        par_append(p->t, &arguments, "%s%s", arguments.length ? ", " : "", v.code);
        if (parameter) parameter = parameter->next;
    }
    p->at++;
    return c_make(par_format(p->t, "%s(%s)", function.code, par_contents(&arguments)), type->target);
}
