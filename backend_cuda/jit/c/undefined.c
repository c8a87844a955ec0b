/* Refusing a name that has no definition, together with all the others of the function.
 *
 * The parser cannot go on past a name whose type it does not know, so the others are found from the tokens alone. When
 * in doubt, that search takes a word for a local variable and leaves it out. */
#include "backend_cuda/jit/c/parser.h"
#include "backend_cuda/jit/name_list.h"

static const char statement_words[] = " break case continue default do else for goto if return switch while ";
static const char expression_words[] = " sizeof _Alignof alignof _Generic true false nullptr asm ";

static bool is_keyword(const par_token *at) {
    return par_is_any(at, statement_words) || par_is_any(at, expression_words) || !strncmp(at->name->text, "__", 2);
}

/* Whether a declaration starts here: with a type, or with an unknown word that stands as only a type can. */
static bool starts_declaration(const par_token *at) {
    if (c_starts_type(at)) return true;
    if (at->kind != TOKEN_WORD || is_keyword(at)) return false;
    const par_token *next = at + 1;
    while (par_is(next, "*")) next++;
    return next->kind == TOKEN_WORD && (next == at + 1 || c_starts_type(next) || par_is_any(next + 1, " = ; [ "));
}

static void find_locals(c_parser *p, par_token *at, const par_token *end, bool declarators, bool parameters);

/* Looks into the brackets at `open`, and returns their end. `naming` is whether they stand before an initialiser in a
 * declaration. */
static par_token *find_locals_inside(c_parser *p, par_token *open, bool naming) {
    par_token *end = par_skip_group(open);
    bool enumerators = par_is(open, "{") && (par_is(open - 1, "enum") || (naming && par_is(open - 2, "enum")));
    bool declarator = naming && par_is(open, "(") && par_is(open + 1, "*");
    if (par_is(open, "[") || p->nesting == C_MAX_NESTING) return end;
    p->nesting++;
    find_locals(p, open + 1, end, enumerators || declarator, naming && par_is(open, "(") && !declarator);
    p->nesting--;
    return end;
}

/* Marks the names that the tokens declare. They are statements, unless they are `declarators` or `parameters`. */
static void find_locals(c_parser *p, par_token *at, const par_token *end, bool declarators, bool parameters) {
    bool at_start = !declarators, declaring = declarators, initializing = false, has_type = declarators;
    while (at < end) {
        if (at_start) declaring = parameters || starts_declaration(at), initializing = has_type = false;
        bool naming = declaring && !initializing;
        at_start = par_is_any(at, " ; { ") ? !naming || par_is(at, ";") : parameters && par_is(at, ",");
        if (at->kind == TOKEN_WORD && naming && !par_is_any(at, " struct union enum ")) {
            if (has_type && !c_starts_type(at)) at->name->is_local = true;
            has_type |= !c_is_modifier(at);
        }
        has_type |= par_is(at, "{");
        if (par_is_any(at, " = , ")) initializing = par_is(at, "=");
        if (par_is(at, ":") && !declaring) at_start = true;
        if (par_is(at, "{") && initializing) at_start = false;
        if (par_is(at, "goto") && at[1].kind == TOKEN_WORD) at[1].name->is_local = true;
        at = par_is_any(at, " ( [ { ") ? find_locals_inside(p, at, naming) : at + 1;
    }
}

static bool is_undefined(c_parser *p, const par_token *at) {
    const c_symbol *symbol = at->name->symbol;
    c_value function;
    if (at->name->refusal) return false;
    if (symbol) return symbol->lasting && !symbol->body && !symbol->definition;
    return !at->name->declarers && !is_keyword(at) && !c_starts_type(at) && !c_library_function(p->t, at, &function);
}

/* Whether the tag at `at` is the type of an object, and its struct has no members here. */
static bool is_undefined_tag(const par_token *at) {
    const c_symbol *tag = at->name->tag;
    return at[1].kind == TOKEN_WORD && !at->name->is_local && !at->name->refusal &&
           (!tag || (tag->value.type->kind == C_RECORD && !tag->value.type->record->complete));
}

/* The declarations that the function uses form a queue, through next_to_visit. */
typedef struct {
    par_declaration *last;
    par_name_list names;
} search;

static void queue_declarers(search *s, const par_name *name) {
    for (const par_declarer *entry = name->declarers; entry; entry = entry->next) {
        if (entry->declaration->searched) continue;
        entry->declaration->searched = true;
        entry->declaration->next_to_visit = NULL;
        s->last->next_to_visit = entry->declaration;
        s->last = entry->declaration;
    }
}

static void search_declaration(c_parser *p, const par_declaration *d, search *s) {
    for (par_token *at = d->first; at < d->end; at++) at->name->is_local = false;
    find_locals(p, d->first, d->end, false, false);
    for (par_token *at = d->first; at < d->end; at++) {
        const char *text = at->name->text;
        if (par_is_any(at, " __attribute__ __builtin_offsetof _Generic ")) {
            at = par_skip_group(at + 1) - 1;
        } else if (c_starts_attribute_list(at)) {
            at = par_skip_group(at) - 1;
        } else if (par_is_any(at, " . -> ")) {
            at++;
        } else if (par_is_any(at, " struct union enum ") && at[1].kind == TOKEN_WORD) {
            par_name *tag = (++at)->name;
            tag->is_local |= par_is(at + 1, "{");
            queue_declarers(s, tag);
            if (is_undefined_tag(at) && !par_is(d->first, "typedef"))
                par_list_name(&s->names, par_format(p->t, "%s ", text), tag->text, strlen(tag->text));
        } else if (at->kind == TOKEN_WORD && !at->name->is_local) {
            queue_declarers(s, at->name);
            if (is_undefined(p, at)) par_list_name(&s->names, "", text, strlen(text));
        }
    }
}

void c_refuse_all_undefined(c_parser *p) {
    par_refusal refusal = p->t->refusal;
    par_declaration head = {0};
    search s = {.last = &head};
    while (p->depth) c_close_scope(p);
    p->nesting = 0;
    par_list_name(&s.names, "", refusal.undefined, strlen(refusal.undefined));
    queue_declarers(&s, par_intern(p->t, p->t->function->name, strlen(p->t->function->name)));
    for (const par_declaration *d = head.next_to_visit; d; d = d->next_to_visit) search_declaration(p, d, &s);
    par_describe_undefined(&s.names, refusal.text, sizeof refusal.text);
    par_repeat_refusal(p->t, &refusal);
}

void c_undefined(c_parser *p, const par_name *name) {
    const par_token token = {.name = (par_name *)name};
    if (name->refusal) par_repeat_refusal(p->t, name->refusal);
    par_check_atomics(p->t, name);
    if (par_is_any(&token, " asm __asm __asm__ ")) par_refuse(p->t, "the GPU cannot run asm; write it in C");
    if (par_is(&token, "__builtin_tgmath")) par_refuse(p->t, "the GPU has no <tgmath.h>; include <math.h> instead");
    if (strncmp(name->text, "__", 2) == 0)
        par_refuse(p->t, "the GPU has no `%.80s`; write it in plain C11, in a PAR_CODE", name->text);
    c_refuse_undefined(p->t, name->text);
}
