/* Tokens, scopes, and the walk from a function to all that it needs. */
#include "backend_cuda/jit/c/parser.h"

typedef struct c_use {
    c_symbol *symbol;
    struct c_use *next;
} use;

bool c_accept(c_parser *p, const char *text) { return par_is(p->at, text) && p->at++; }
bool c_accept_any(c_parser *p, const char *words) { return par_is_any(p->at, words) && p->at++; }

void c_expect(c_parser *p, const char *text) {
    if (!c_accept(p, text)) c_unexpected(p);
}

par_name *c_expect_name(c_parser *p) {
    if (p->at->kind != TOKEN_WORD) c_unexpected(p);
    return p->at++->name;
}

void c_unexpected(c_parser *p) {
    par_refuse(p->t, "the code at `%.40s` is not C11, or uses an extension that the GPU lacks; write it in plain C11",
               p->at->kind == TOKEN_END ? "its end" : p->at->name->text);
}

void c_descend(c_parser *p) {
    if (++p->nesting > C_MAX_NESTING) par_refuse(p->t, "the code is nested too deeply; split it up");
}

static c_symbol **binding(par_name *name, c_symbol_kind kind) { return kind == C_TAG ? &name->tag : &name->symbol; }

void c_close_scope(c_parser *p) {
    p->depth--;
    for (; p->newest && p->newest->depth > p->depth; p->newest = p->newest->older)
        *binding(p->newest->name, p->newest->kind) = p->newest->shadowed;
}

const char *c_spell_name(c_parser *p, const par_name *name) {
    par_text out = {0};
    for (const char *at = name->text; *at; at++)
        par_append(p->t, &out, *at & 0x80 || strchr("$\\Z", *at) ? "Z%02x" : "%c", (uint8_t)*at);
    return out.data;
}

const char *c_unique_name(c_parser *p, const par_name *name) {
    return par_format(p->t, "c%u_%s", p->names_made++, name ? c_spell_name(p, name) : "");
}

c_symbol *c_declare(c_parser *p, c_symbol_kind kind, par_name *name, const c_type *type) {
    c_symbol *symbol = par_allocate(p->t, sizeof *symbol);
    *symbol = (c_symbol){.kind = kind,
                         .name = name,
                         .value = c_make(kind == C_OBJECT ? c_unique_name(p, name) : NULL, type),
                         .depth = p->depth};
    symbol->source = p->t->source;
    if (!name) return symbol;
    symbol->shadowed = *binding(name, kind);
    symbol->older = p->newest;
    return p->newest = *binding(name, kind) = symbol;
}

void c_use(c_parser *p, c_symbol *symbol) {
    if (!symbol->lasting || !p->owner || p->unevaluated) return;
    use *entry = par_allocate(p->t, sizeof *entry);
    *entry = (use){symbol, p->owner->uses};
    p->owner->uses = entry;
}

static void define(c_parser *p, c_symbol *symbol, const char *text) {
    if (!symbol->definition) *p->defined_end = symbol, p->defined_end = &symbol->next_defined;
    symbol->definition = par_format(p->t, "%s%s\n", par_line_directive(p->t, p->t->source), text);
}

void c_define_static(c_parser *p, c_symbol *symbol, size_t alignment, const char *initializer) {
    const c_type *type = symbol->value.type;
    if (alignment < c_alignment(p->t, type)) alignment = c_alignment(p->t, type);
    symbol->lasting = true;
    define(p, symbol,
           par_format(p->t, "alignas(%zu) static %s %s = %s;", alignment,
                      c_spell(p->t, c_requalify(p->t, type, C_CONST)), symbol->value.code, initializer));
}

/* Drops a declaration that was refused. Its refusal is repeated if the function uses one of its names. */
static void leave_out(c_parser *p, const par_declaration *declaration) {
    const par_refusal *refusal = memcpy(par_allocate(p->t, sizeof *refusal), &p->t->refusal, sizeof *refusal);
    for (const par_token *at = declaration->first; at < declaration->end; at++)
        if (at->declared && !at->name->refusal) at->name->refusal = refusal;
    while (p->depth) c_close_scope(p);
    p->nesting = p->unevaluated = 0;
    p->owner = NULL;
    p->extents = (par_text){0};
}

static void read_file_scope(c_parser *p, const par_declaration *declaration) {
    jmp_buf way_out, *const outer = p->t->way_out;
    p->t->source = declaration->source;
    p->t->way_out = &way_out;
    p->at = declaration->first;
    if (setjmp(way_out) == 0) {
        while (p->at < declaration->end)
            if (!c_accept(p, ";")) c_read_declaration(p, NULL);
        p->t->way_out = outer;
        return;
    }
    p->t->way_out = outer;
    if (p->t->status != PAR_ERROR_COMPILE || declaration->source == &p->t->function->source)
        par_give_up(p->t, p->t->status);
    leave_out(p, declaration);
}

/* Reads the bodies of the function and of all that it calls. Others stay unread, and so cannot cause a refusal. */
static void read_needed_bodies(c_parser *p, c_symbol *function) {
    function->needed = true;
    for (c_symbol *symbol = function, *last = function; symbol; symbol = symbol->next_to_write) {
        p->t->source = symbol->source;
        if (symbol->body) {
            p->owner = symbol;
            define(p, symbol, c_read_body(p, symbol));
        }
        if (!symbol->definition) c_undefined(p, symbol->name);
        for (const use *entry = symbol->uses; entry; entry = entry->next) {
            if (entry->symbol->needed) continue;
            entry->symbol->needed = true;
            last = last->next_to_write = entry->symbol;
        }
    }
}

static void check_signature(c_parser *p, const c_type *function) {
    c_size(p->t, function->target);
    for (const c_field *f = function->parameters; f; f = f->next)
        c_size(p->t, f->type->kind == C_POINTER ? f->type->target : f->type);
}

static c_symbol *read_function(c_parser *p, const par_declaration *declarations) {
    par_translation *t = p->t;
    for (const par_declaration *d = declarations; d; d = d->next) read_file_scope(p, d);
    t->source = &t->function->source;
    par_name *name = par_intern(t, t->function->name, strlen(t->function->name));
    if (!name->symbol || !name->symbol->body) c_undefined(p, name);
    check_signature(p, name->symbol->value.type);
    read_needed_bodies(p, name->symbol);
    return name->symbol;
}

/* If one name has no definition, the refusal lists them all. */
static c_symbol *read_function_or_list_undefined(c_parser *p, const par_declaration *declarations) {
    jmp_buf way_out, *const outer = p->t->way_out;
    p->t->way_out = &way_out;
    if (setjmp(way_out) == 0) {
        c_symbol *function = read_function(p, declarations);
        p->t->way_out = outer;
        return function;
    }
    p->t->way_out = outer;
    if (p->t->status == PAR_ERROR_COMPILE && p->t->refusal.undefined) c_refuse_all_undefined(p);
    par_give_up(p->t, p->t->status);
}

const char *par_write_c(par_translation *t, const par_declaration *declarations, par_text *out) {
    c_parser *p = par_allocate(t, sizeof *p);
    *p = (c_parser){.t = t, .defined_end = &p->defined};
    const c_symbol *function = read_function_or_list_undefined(p, declarations);

    par_append(t, out, "%s", par_contents(&p->records));
    for (const c_symbol *s = p->defined; s; s = s->next_defined)
        if (s->needed && s->body) par_append(t, out, "inline %s %s;\n", c_spell(t, s->value.type), s->value.code);
    for (int functions = 0; functions < 2; functions++)
        for (const c_symbol *s = p->defined; s; s = s->next_defined)
            if (s->needed && (s->body != NULL) == functions) par_append(t, out, "%s", s->definition);
    return function->value.code;
}
