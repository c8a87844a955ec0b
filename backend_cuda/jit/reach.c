/* Cuts a file's PAR_CODE and PAR_FUNCTIONs into top-level declarations, and keeps those that one function reaches.
 * It goes by names alone, so that it serves C and C++, and errs towards keeping too much. */
#include "backend_cuda/jit/object.h"
#include "backend_cuda/jit/scope.h"
#include "core/registry.h"

/* Words whose parentheses hold no parameters. */
static const char operators[] =
    " __attribute__ __attribute _Alignas alignas __typeof__ __typeof typeof typeof_unqual __typeof_unqual__ decltype "
    "_Static_assert static_assert ";

/* Marks the tags and enumerators inside the braces of a type. */
static void mark_nested(par_token *open, bool is_enum) {
    const par_token *end = par_skip_group(open), *enumerators_end = is_enum ? end : open;
    for (par_token *at = open + 1; at < end; at++) {
        if (par_is(at, "enum")) is_enum = true;
        if (par_is(at, ";")) is_enum = false;
        if (par_is(at, "{") && is_enum && at >= enumerators_end) enumerators_end = par_skip_group(at);
        if (at->kind == TOKEN_WORD)
            at->declared = par_is(at + 1, "{") || (at < enumerators_end && par_is_any(at - 1, " { , "));
    }
}

static par_token *skip_template_head(par_token *at) {
    long depth = 0;
    do {
        depth += par_is(at, "<") - par_is(at, ">") - 2 * par_is(at, ">>");
        at = par_skip_group(at);
    } while (depth > 0 && at->kind != TOKEN_END);
    return at;
}

/* A C++ operator is not called by name, so it counts as declaring the words in its parameter list: whoever uses one
 * of those types reaches it. */
static void mark_words(par_token *at, const par_token *end) {
    for (; at < end; at++)
        at->declared = at->kind == TOKEN_WORD && !par_is_any(at, " const static inline return int float double bool ");
}

static par_token *skip_initializer(par_token *at) {
    while (at->kind != TOKEN_END && !par_is_any(at, " , ; ")) at = par_skip_group(at);
    return at;
}

/* The head and the closing brace of a namespace count as declarations, so that its members can be told apart. Returns
 * the end of the one at `at`, or NULL. */
static par_token *skip_frame(par_token *at) {
    if (par_is(at, "}")) return at + 1;
    if (par_is(at, "extern") && at[1].kind == TOKEN_STRING && par_is(at + 2, "{")) return at + 3;
    at += par_is(at, "inline");
    if (!par_is(at, "namespace")) return NULL;
    for (at++; at->kind == TOKEN_WORD || par_is(at, "::"); at++) at->name->is_namespace = true;
    return par_is(at, "{") ? at + 1 : NULL;
}

/* Marks the names that the declaration at `at` declares, and returns its end. */
static par_token *read_declaration(par_token *at, bool cxx) {
    const par_token *const first = at;
    bool has_parameters = false, is_enum = false;
    if (cxx && skip_frame(at)) return skip_frame(at);
    while (at->kind != TOKEN_END && !par_is(at, ";")) {
        par_token *next = at + 1;
        if (par_is(next, "(") && par_is_any(at, operators)) {
            next = par_skip_group(next);
        } else if (cxx && par_is(at, "template") && par_is(next, "<")) {
            next = skip_template_head(next);
        } else if (cxx && par_is(at, "operator")) {
            if (at - first >= 2 && par_is(at - 1, "::") && at[-2].kind == TOKEN_WORD)
                at[-2].declared = true; /* the class of an operator that is defined outside it */
            while (next->kind != TOKEN_END && !par_is(next, "(")) next++;
            mark_words(at + 1, par_skip_group(next));
        } else if (par_is(at, "=")) {
            next = skip_initializer(next);
        } else if (par_is(at, "{")) {
            next = par_skip_group(at);
            if (has_parameters) return next;
            mark_nested(at, is_enum);
        } else if (par_is(at, "(") || par_is(at, "[")) {
            bool declarator = par_is(next, "*") ||
                              (next->kind == TOKEN_WORD && par_is(next + 1, ")") && par_is_any(next + 2, " ( [ = "));
            has_parameters |= par_is(at, "(");
            if (!declarator) next = par_skip_group(at);
        } else if (at->kind == TOKEN_WORD) {
            is_enum |= par_is(at, "enum");
            at->declared = !par_is_any(at, " struct union enum const ") && !par_is(next + 1, "*") &&
                           par_is_any(next, " ( ) [ = , ; { : < __attribute__ final ");
        }
        at = next;
    }
    return at + (at->kind != TOKEN_END);
}

static par_declaration **add_source(par_translation *t, const par_source *source, const char *text,
                                    par_declaration **link) {
    for (par_token *at = par_tokenize(t, text); at->kind != TOKEN_END; link = &(*link)->next) {
        par_declaration *declaration = *link = par_allocate(t, sizeof **link);
        *declaration = (par_declaration){
            .source = source, .first = at, .end = read_declaration(at, source->flags & PAR_DEFINED_IN_CXX_)};
        for (; at < declaration->end; at++) {
            if (!at->declared) continue;
            par_declarer *entry = par_allocate(t, sizeof *entry);
            *entry = (par_declarer){declaration, at->name->declarers};
            at->name->declarers = entry;
        }
    }
    return link;
}

par_definition *par_next_definition(par_definition *const *link) {
    par_lock_registry();
    par_definition *next = *link;
    par_unlock_registry();
    return next;
}

static void visit(par_declaration *declaration, par_declaration **to_visit) {
    if (declaration->reached) return;
    declaration->reached = true;
    declaration->next_to_visit = *to_visit;
    *to_visit = declaration;
}

par_declaration *par_reach(par_translation *t) {
    const par_source *own = &t->function->source;
    const bool cxx = own->flags & PAR_DEFINED_IN_CXX_;
    par_declaration *all = NULL, **link = &all, *to_visit = NULL;

    /* C goes on past the function, where a helper that has a prototype above may be defined. */
    for (const par_definition *d = par_next_definition(&own->unit->first); d;
         d = par_next_definition(&d->state.next_in_unit)) {
        if (d->source.flags & PAR_DEFINED_FINGERPRINT_) continue;
        link = add_source(t, &d->source, par_in_scope(t, par_scope_of(t, &d->source), d->source.text), link);
        if (cxx && d == t->function) break;
    }
    uint32_t horizon = UINT32_MAX;
    if (par_object_of(t->function)) add_source(t, own, par_object_source(t, &horizon), link);
    for (par_declaration *d = all; d; d = d->next)
        if (d->source == own ||
            (cxx && (skip_frame(d->first) || (par_is(d->first, "using") && par_is(d->first + 1, "namespace")))))
            visit(d, &to_visit);

    size_t size = 0;
    while (to_visit) {
        const par_declaration *d = to_visit;
        to_visit = d->next_to_visit;
        for (const par_token *at = d->first; at < d->end; at++) {
            size += strlen(at->name->text) + at->spaced;
            if (at > d->first && par_is_any(at - 1, " . -> ") && !cxx) continue;
            for (const par_declarer *entry = at->name->declarers; entry && !at->name->reached; entry = entry->next)
                if (entry->declaration->source->order <= horizon) visit(entry->declaration, &to_visit);
            at->name->reached = true;
        }
    }
    if (size > PAR_MAX_SOURCE) par_refuse_size(t);

    for (link = &all; *link;)
        if ((*link)->reached)
            link = &(*link)->next;
        else
            *link = (*link)->next;
    return all;
}
