/* The text that calls a C++ function object on the GPU. Its class stands in a PAR_CODE and needs only to be named. A
 * PAR_LAMBDA becomes a class whose members are its captures. Either way the types come as the user's compiler spelled
 * them, since the source may call them by a template's parameter or a local alias. */
#include "backend_cuda/jit/object.h"

#include "backend_cuda/jit/scope.h"
#include "core/registry.h"

static const char type_keywords[] =
    " const volatile void bool char short int long signed unsigned float double wchar_t "
    "char8_t char16_t char32_t __int128 _Float16 _Complex __complex__ ";

static bool is_closure(const char *type) { return strstr(type, "<lambda(") || strstr(type, "(lambda at "); }

static const char *type_in(par_translation *t, const char *spelling) {
    int length;
    const char *type = par_spelled_type(spelling, &length);
    return par_without_hidden_namespaces(t, par_format(t, "%.*s", length, type));
}

/* Whether the name stands outside all the declaration's brackets, where it cannot be a mere use in a body. */
static bool heads(const par_name *name, const par_declaration *d) {
    for (par_token *at = d->first; at < d->end; at = par_skip_group(at))
        if (at->name == name && at->declared && (at == d->first || !par_is_any(at - 1, " :: : public "))) return true;
    return false;
}

/* The first source that declares `name` and stands in `scope` or in a namespace around it. */
static const par_source *source_of(par_translation *t, const par_name *name, const char *scope) {
    const par_source *first = NULL;
    for (const par_declarer *entry = name->declarers; entry; entry = entry->next) {
        const par_source *source = entry->declaration->source;
        const char *around = par_scope_of(t, source);
        if (strncmp(around, scope, strlen(around)) == 0 && heads(name, entry->declaration)) first = source;
    }
    return first;
}

/* Refuses the qualified name at `at` unless a PAR_CODE has it. A template may be used with a type from below it, and
 * then sees all of its file. */
static void require_in_code(par_translation *t, const par_token *at, uint32_t *horizon) {
    if (par_is(at, "std")) return;
    par_text scope = {0}, whole = {0};
    for (; at->name->is_namespace && par_is(at + 1, "::"); at += 2) par_append(t, &scope, "%s::", at->name->text);
    const par_source *source = source_of(t, at->name, par_contents(&scope));
    if (source) {
        if (source->order > *horizon) *horizon = UINT32_MAX;
        return;
    }
    par_append(t, &whole, "%s%s", par_contents(&scope), at->name->text);
    if (par_is(at + 1, "("))
        par_refuse(t, "a type is declared inside the function `%.200s`; define it in a PAR_CODE, at file scope",
                   whole.data);
    for (; par_is(at + 1, "::"); at += 2) par_append(t, &whole, "::%s", at[2].name->text);
    par_refuse(t, "`%.200s` is not in a PAR_CODE, so the library has no source of it; put its definition in one",
               whole.data);
}

/* Appends `using alias = type;`, with each name looked up from the user's global namespace. */
static void write_alias(par_translation *t, const char *alias, const char *spelling, uint32_t *horizon, par_text *out) {
    const char *type = type_in(t, spelling);
    if (is_closure(type))
        par_refuse(t, "the library cannot see the source of a plain lambda; write it as a PAR_LAMBDA, or as a class in "
                      "PAR_CODE where it is part of another type");
    par_append(t, out, "using %s =", alias);
    const par_token *first = par_tokenize(t, type);
    for (const par_token *at = first; at->kind != TOKEN_END; at++) {
        if (at->kind == TOKEN_NUMBER && strchr(at->name->text, '.'))
            par_refuse(t, "a template argument is a floating-point number, which compilers spell inexactly; make it a "
                          "member");
        bool starts_name = at->kind == TOKEN_WORD && (at == first || !par_is(at - 1, "::")) &&
                           !par_is_any(at, type_keywords) && !par_is_any(at, " true false nullptr ");
        if (starts_name) require_in_code(t, at, horizon);
        par_append(t, out, "%s%s%s", at->spaced || at == first ? " " : "", starts_name ? "file::" : "", at->name->text);
    }
    par_append(t, out, ";");
}

/* The comma or parenthesis that ends the item of a list that starts at `at`. */
static par_token *end_of_item(par_token *at) {
    for (long depth = 0; at->kind != TOKEN_END && !par_is(at, ")") && (depth > 0 || !par_is(at, ","));
         at = par_skip_group(at))
        depth += par_is(at, "<") - par_is(at, ">") - 2 * par_is(at, ">>");
    return at;
}

/* The name that a capture or a parameter declares, or "" if a parameter has none. */
static const char *name_in(par_token *first, const par_token *end, bool has_type) {
    const char *name = "";
    for (par_token *at = first; at < end && !par_is(at, "="); at = par_skip_group(at)) {
        if (par_is_any(at,
                       " const volatile struct class union enum typename __restrict __restrict__ __attribute__ ( [ "))
            continue;
        bool is_name = at->kind == TOKEN_WORD && !par_is_any(at, type_keywords) && !has_type &&
                       (at == first || !par_is(at - 1, "::"));
        name = is_name ? at->name->text : "";
        has_type = false;
    }
    return name;
}

/* Declares each name of a list in parentheses with its type, which is a parameter of the function type `types`. */
static void write_declarations(par_translation *t, const char *list, const char *types, bool parameters,
                               par_text *out) {
    par_token *at = par_tokenize(t, list) + 1;
    if (par_is(at, "void") && par_is(at + 1, ")")) return;
    for (int k = 0; at->kind != TOKEN_END && !par_is(at, ")"); k++) {
        par_token *end = end_of_item(at);
        par_append(t, out, "%spar_user::par_parameter<%d, %s> %s%s", parameters && k ? ", " : "", k, types,
                   name_in(at, end, parameters), parameters ? "" : "; ");
        at = end + par_is(end, ",");
    }
}

static bool is_generic(par_translation *t, const char *parameters) {
    const par_token *at = par_tokenize(t, parameters);
    while (at->kind != TOKEN_END && !par_is(at, "auto")) at++;
    return at->kind != TOKEN_END;
}

static void write_lambda(par_translation *t, const par_lambda_text *lambda, par_text *out) {
    par_text class = {0};
    par_append(t, &class, "struct par_lambda_ { ");
    write_declarations(t, lambda->captures, "par_captures_", false, &class);
    if (is_generic(t, lambda->parameters)) {
        par_append(t, &class, "auto operator()%s", lambda->parameters);
    } else {
        par_append(t, &class, "auto operator()(");
        write_declarations(t, lambda->parameters, "par_signature_", true, &class);
        par_append(t, &class, ")");
    }
    par_append(t, &class, " const %s };", lambda->body);
    const char *scope = par_namespaces_around(t, lambda->scope);
    par_append(t, out, " %s using par_object_ = file::%spar_lambda_;", par_in_scope(t, scope, class.data), scope);
}

const char *par_object_source(par_translation *t, uint32_t *horizon) {
    const par_object_text *object = par_object_of(t->function);
    const bool lambda = object->lambda.body;
    par_text out = {0};
    *horizon = lambda ? object->order : UINT32_MAX;
    if (object->flags & PAR_OBJECT_BY_ADDRESS_ && !is_closure(type_in(t, object->type)))
        par_refuse(t, "the object cannot be copied there; use a PAR_LAMBDA, or a class in PAR_CODE that is trivially "
                      "copyable, has at most 4096 bytes, and whose operator() is const");
    write_alias(t, lambda ? "par_captures_" : "par_object_", object->type, horizon, &out);
    write_alias(t, "par_signature_", object->signature, horizon, &out);
    if (object->flags & PAR_OBJECT_LOCAL_TYPE_)
        par_refuse(t, "a type is declared inside a function; define it in a PAR_CODE, at file scope");
    if (lambda) write_lambda(t, &object->lambda, &out);
    par_append(t, &out, " using par_caller_ = par_user::par_caller<par_object_, par_signature_>;");
    return out.data;
}

const char *par_object_function(const par_definition *function) {
    return par_object_of(function)->flags & PAR_OBJECT_EMPTY_ ? "par_caller_::without_state" : "par_caller_::by_value";
}
