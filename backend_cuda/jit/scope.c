#include "backend_cuda/jit/scope.h"

const char *par_without_hidden_namespaces(par_translation *t, const char *name) {
    static const char *const hidden[] = {"{anonymous}::", "(anonymous namespace)::", "__cxx11::", "__1::"};
    char *copy = par_format(t, "%s", name);
    for (size_t k = 0; k < sizeof hidden / sizeof *hidden; k++)
        for (char *at; (at = strstr(copy, hidden[k]));) {
            const char *rest = at + strlen(hidden[k]);
            memmove(at, rest, strlen(rest) + 1);
        }
    return copy;
}

static const char *scope_around(par_translation *t, const char *pretty_function, bool known_only) {
    par_text scope = {0};
    const par_token *at = par_tokenize(t, par_without_hidden_namespaces(t, pretty_function));
    at += par_is_any(at, " void auto ");
    for (; at->kind == TOKEN_WORD && par_is(at + 1, "::") && (!known_only || at->name->is_namespace); at += 2)
        par_append(t, &scope, "%s::", at->name->text);
    return par_contents(&scope);
}

const char *par_scope_of(par_translation *t, const par_source *source) {
    const par_definition *definition = (const par_definition *)source;
    return source->version >= 2 && definition->scope_ ? scope_around(t, definition->scope_, false) : "";
}

const char *par_namespaces_around(par_translation *t, const char *pretty_function) {
    return scope_around(t, pretty_function, true);
}

/* A `using` outside PAR_CODE does not reach the GPU, so each namespace also lends its names to the one around it. */
const char *par_in_scope(par_translation *t, const char *scope, const char *text) {
    for (const char *end = scope + strlen(scope); end > scope;) {
        const char *name = end -= strlen("::");
        while (name > scope && name[-1] != ':') name--;
        text = par_format(t, "namespace %.*s { %s } using namespace file::%.*s;", (int)(end - name), name, text,
                          (int)(end - scope), scope);
        end = name;
    }
    return text;
}
