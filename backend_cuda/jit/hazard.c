/* This reads the tokens of all that a function reaches, so that it serves C and C++. It knows no types, and errs
 * towards finding a hazard, which costs only speed. */
#include "backend_cuda/jit/hazard.h"

#include "backend_cuda/jit/tokens.h"

#include <stdlib.h>

typedef enum { UNKNOWN, NONE, UNREADABLE, PRINTS, ASSERTS, RECURSES, HOLDS_POINTER, MAKES_POINTER } hazard;

static const char *const reasons[] = {
    [UNKNOWN] = "there was no memory to read it",
    [NONE] = NULL,
    [UNREADABLE] = "the GPU refuses it",
    [PRINTS] = "it prints",
    [ASSERTS] = "it asserts",
    [RECURSES] = "it may recurse",
    [HOLDS_POINTER] = "its data may hold a pointer",
    [MAKES_POINTER] = "it may make a pointer from an integer",
};

static const char qualifiers[] = " const volatile restrict __restrict __restrict__ ";
static const char type_operators[] = " typeof __typeof __typeof__ typeof_unqual __typeof_unqual__ decltype ";
static const char attributes[] = " __attribute__ __attribute _Alignas alignas ";
static const char statements[] = " if for while switch catch return sizeof _Alignof __alignof__ alignof constexpr ";

static par_token *skip_qualifiers(par_token *at) {
    while (par_is_any(at, qualifiers)) at++;
    return at;
}

/* ---- Pointers in data ---- */

/* Whether the declaration from `at` to `end` declares a pointer or a reference, or might. Those of functions do not. */
static bool declares_pointer(par_token *at, const par_token *end) {
    bool found = false, in_initializer = false;
    for (; at < end; at = par_skip_group(at)) {
        if (par_is_any(at, " = , ")) in_initializer = par_is(at, "=");
        if (in_initializer) continue;
        if (par_is_any(at, " operator _Static_assert static_assert ")) return false;
        if (par_is(at, "(") && !par_is_any(at - 1, attributes))
            return par_is_any(at + 1, " * & ") || par_is_any(at - 1, type_operators);
        found |= par_is_any(at, " * & && ");
    }
    return found;
}

/* A member ends at its semicolon, or with its body if it is a function. */
static par_token *end_of_member(par_token *at, const par_token *end) {
    for (bool has_parameters = false; at < end && !par_is(at, ";"); at = par_skip_group(at)) {
        if (par_is(at, "{") && has_parameters) return par_skip_group(at);
        has_parameters |= par_is(at, "(") && !par_is_any(at - 1, attributes);
    }
    return at < end ? at + 1 : at;
}

/* Whether `struct`, `union` or `class` starts the definition of a type that has a pointer among its own members. */
static bool record_holds_pointer(par_token *keyword) {
    par_token *at = keyword + 1;
    bool in_bases = false;
    for (; !par_is(at, "{"); at = par_skip_group(at)) {
        in_bases |= par_is(at, ":");
        bool in_head =
            in_bases || at->kind == TOKEN_WORD || par_is_any(at, " :: [ < > ") || par_is_any(at - 1, attributes);
        if (at->kind == TOKEN_END || par_is(at, ";") || !in_head) return false;
    }
    const par_token *end = par_skip_group(at) - 1;
    for (at++; at < end; at = end_of_member(at, end))
        if (declares_pointer(at, end_of_member(at, end))) return true;
    return false;
}

/* A pointer's type under another name could stand in a struct or a cast unseen. */
static bool names_pointer_type(par_token *keyword) {
    par_token *first = keyword + 1, *end = first;
    if (par_is(keyword, "using")) {
        if (!par_is(first + 1, "=") || par_is(first, "par_signature_")) return false;
        if (par_is(first, "par_captures_")) first += 2; /* void(the captures' types) */
        first += 2;
    }
    while (end->kind != TOKEN_END && !par_is(end, ";")) end = par_skip_group(end);
    return declares_pointer(first, end);
}

/* ---- Pointers from integers ---- */

/* Whether `name` follows a star among these tokens. Outside a list of parameters, that may be a product. */
static bool follows_star(const par_name *name, par_token *at, const par_token *end) {
    for (; at < end; at++)
        if (par_is(at, "*") && skip_qualifiers(at + 1)->name == name) return true;
    return false;
}

/* The function that is being read. */
typedef struct {
    par_token *parameters, *body, *end;
} function_text;

static bool is_address_of_pointer(par_token *at, const function_text *in) {
    return par_is(at, "&") && in->body && follows_star(at[1].name, in->parameters, in->end);
}

/* Whether what starts here is a pointer parameter, perhaps with something added, or the address of other data. */
static bool is_plainly_pointer(par_token *at, const function_text *in) {
    if (par_is(at, "&")) return !is_address_of_pointer(at, in);
    bool is_bracketed = par_is(at, "(");
    if (is_bracketed && par_is_any(par_skip_group(at), " [ . -> ( ")) return false;
    at += is_bracketed;
    return at->kind == TOKEN_WORD && in->body && follows_star(at->name, in->parameters, in->body) &&
           (is_bracketed ? par_is_any(at + 1, " + ) ") : !par_is_any(at + 1, " [ . -> ( "));
}

/* If the parenthesis holds the name of a type, how many stars that has, or might have; else 0. */
static int stars_in_type(par_token *open) {
    int stars = 0;
    bool ends_as_pointer = false;
    for (par_token *at = open + 1, *end = par_skip_group(open) - 1; at < end; at = par_skip_group(at)) {
        if (par_is(at, "(") && par_is_any(at - 1, type_operators)) {
            stars++, ends_as_pointer = true;
        } else if (par_is(at, "(") && par_is(at + 1, "*") && par_is(skip_qualifiers(at + 2), ")")) {
            return stars + 1; /* a pointer to an array or a function */
        } else if (!par_is_any(at, qualifiers)) {
            stars += ends_as_pointer = par_is(at, "*");
        }
    }
    return ends_as_pointer ? stars : 0;
}

static bool casts_to_pointer(par_token *open, const function_text *in) {
    const par_token *before = open - 1;
    bool is_call = before->kind == TOKEN_WORD && !par_is_any(before, " return else do case ");
    int stars = is_call ? 0 : stars_in_type(open);
    par_token *operand = stars ? par_skip_group(open) : open;
    if (!stars || par_is_any(operand, " , ) ; { 0 ")) return false;
    return stars > 1 || !is_plainly_pointer(operand, in);
}

/* A star that ends a template's argument, as in a C++ cast. */
static hazard check_template_argument(par_token *star, const function_text *in) {
    par_token *next = skip_qualifiers(star + 1), *open = star;
    if (!par_is_any(next, " > >> , ")) return NONE;
    while (open->kind != TOKEN_END && !par_is_any(open, " < ( ; { ")) open--;
    if (!par_is(open, "<")) return NONE;
    if (!par_is_any(open - 1, " reinterpret_cast static_cast const_cast ")) return HOLDS_POINTER;
    return !par_is(star - 1, "*") && is_plainly_pointer(next + 2, in) ? NONE : MAKES_POINTER;
}

/* Whether a memcpy's target is a pointer's own bytes, or an array of pointers. */
static bool copies_into_pointer(par_token *target, const function_text *in) {
    if (is_address_of_pointer(target, in)) return true;
    for (par_token *at = in->parameters; in->body && at < in->end; at++)
        if (par_is(at, "*") && at[1].name == target->name && (par_is(at + 2, "[") || par_is(at - 1, "*"))) return true;
    return false;
}

/* ---- Recursion ---- */

/* A function's body, or the initialiser of a table that may hold functions. */
typedef struct routine {
    struct routine *next;
    const par_name *name;
    par_token *first, *end;
    bool is_cleared; /* it leads into no cycle */
} routine;

/* If a function's definition starts at this name, its parts; else one without a body. */
static function_text function_at(par_token *name, const par_token *end) {
    function_text none = {0};
    par_token *parameters = name + 1;
    if (name->kind != TOKEN_WORD || par_is_any(name, statements) || par_is_any(name, attributes) ||
        par_is_any(name, type_operators))
        return none;
    if (par_is(name, "operator"))
        for (parameters++; parameters < end && !par_is(parameters, "(");) parameters++;
    if (parameters >= end || !par_is(parameters, "(")) return none;
    par_token *body = par_skip_group(parameters), *at = body;
    bool has_initializers = false;
    for (; at < end; at = par_skip_group(at)) {
        has_initializers |= par_is(at, ":");
        if (par_is(at, "{") && !(has_initializers && at[-1].kind == TOKEN_WORD))
            return (function_text){parameters, body, par_skip_group(at)};
        if (par_is_any(at, " ; = ) } ") || (par_is(at, ",") && !has_initializers)) break;
    }
    return none;
}

static bool mentions(const routine *r, const par_name *name) {
    bool is_operator = strcmp(name->text, "operator") == 0;
    for (const par_token *at = r->first; at < r->end; at++) {
        bool is_data_member = par_is_any(at - 1, " . -> ") && !par_is_any(at + 1, " ( < ");
        if (at->name == name && !is_data_member) return true;
        if (is_operator && par_is(at, "this") && par_is(at + 1, ")") && par_is_any(at + 2, " ( [ ")) return true;
    }
    return false;
}

static bool mentions_uncleared(const routine *r, const routine *all) {
    for (; all; all = all->next)
        if (!all->is_cleared && mentions(r, all->name)) return true;
    return false;
}

/* Clears each routine that names only cleared ones. What remains is in a cycle, or leads to one. */
static bool has_cycle(routine *all) {
    bool progress = true, remains = false;
    while (progress) {
        progress = remains = false;
        for (routine *r = all; r; r = r->next) {
            if (r->is_cleared) continue;
            r->is_cleared = !mentions_uncleared(r, all);
            *(r->is_cleared ? &progress : &remains) = true;
        }
    }
    return remains;
}

/* ---- The search ---- */

static hazard check_token(par_token *at, const function_text *in) {
    if (par_is(at, "(")) return casts_to_pointer(at, in) ? MAKES_POINTER : NONE;
    if (par_is(at, "*")) return check_template_argument(at, in);
    if (at->kind != TOKEN_WORD) return NONE;
    if (par_is_any(at, " printf __builtin_printf __printf_chk ")) return PRINTS;
    if (par_is(at, "__assert_fail")) return ASSERTS;
    if (par_is_any(at, " struct union class ") && record_holds_pointer(at)) return HOLDS_POINTER;
    if (par_is_any(at, " typedef using ") && names_pointer_type(at)) return HOLDS_POINTER;
    if (par_is_any(at, " memcpy memmove __builtin_memcpy __builtin_memmove ") && copies_into_pointer(at + 2, in))
        return MAKES_POINTER;
    bool gets_itself = par_is(at + 1, "(") && at[2].name == at->name && par_is_any(at + 3, " , ) ");
    return gets_itself && !par_is_any(at - 1, " : , ") ? RECURSES : NONE; /* as a lambda must, to recurse */
}

/* par_reach may take a keyword for a declared name, as in `const {`, and so keeps unrelated code. This marks as
 * `searched` what the function reaches by true names. */
static void mark_used(const par_source *own, par_declaration *all) {
    static const char keywords[] = " const struct union enum class else do noexcept void bool char short int long "
                                   "signed unsigned float double auto ";
    par_declaration *to_visit = NULL;
    for (par_declaration *d = all; d; d = d->next)
        if (d->source == own) d->searched = true, d->next_to_visit = to_visit, to_visit = d;
    while (to_visit) {
        const par_declaration *user = to_visit;
        to_visit = user->next_to_visit;
        for (const par_token *at = user->first; at < user->end; at++) {
            if (!at->name->declarers || par_is_any(at, keywords)) continue;
            for (const par_declarer *entry = at->name->declarers; entry; entry = entry->next) {
                par_declaration *d = entry->declaration;
                if (d->reached && !d->searched) d->searched = true, d->next_to_visit = to_visit, to_visit = d;
            }
        }
    }
}

static hazard search(par_translation *t) {
    routine *routines = NULL, **link = &routines;
    par_declaration *all = par_reach(t);
    mark_used(&t->function->source, all);
    for (const par_declaration *d = all; d; d = d->next) {
        if (!d->searched) continue;
        function_text in = {0};
        for (par_token *at = d->first; at < d->end; at++) {
            if (in.body && at >= in.end) in = (function_text){0};
            routine found = {.name = at->name};
            if (!in.body && (in = function_at(at, d->end)).body)
                found.first = in.body, found.end = in.end;
            else if (!in.body && at->declared && par_is_any(at + 1, " [ = "))
                found.first = at + 1, found.end = end_of_member(at, d->end);
            if (found.first) {
                *link = memcpy(par_allocate(t, sizeof found), &found, sizeof found);
                link = &(*link)->next;
            }
            hazard h = check_token(at, &in);
            if (h != NONE) return h;
        }
    }
    return has_cycle(routines) ? RECURSES : NONE;
}

static hazard read_function(const par_definition *function) {
    jmp_buf way_out;
    par_translation *const t = calloc(1, sizeof *t);
    if (!t) return UNKNOWN;
    t->function = function;
    t->source = &function->source;
    t->way_out = &way_out;
    hazard found;
    if (setjmp(way_out) == 0)
        found = search(t);
    else
        found = t->status == PAR_ERROR_MEMORY ? UNKNOWN : UNREADABLE;
    par_arena_free(&t->arena);
    free(t);
    return found;
}

const char *par_hazard_of(par_definition *function) {
    uint64_t known = __atomic_load_n(&function->state.hazard_, __ATOMIC_RELAXED);
    if (known == UNKNOWN) __atomic_store_n(&function->state.hazard_, known = read_function(function), __ATOMIC_RELAXED);
    return reasons[known];
}
