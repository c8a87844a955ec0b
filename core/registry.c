#include "core/registry.h"

#include "core/vetting.h"

#include <ctype.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* Definitions link themselves in, so registering allocates nothing and cannot fail. */
enum { BUCKETS = 512, RECENT = 8 };
static par_definition *buckets[BUCKETS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Each thread remembers its latest lookups, until any file is unloaded. */
static atomic_uint unloads;
static _Thread_local struct {
    void (*address)(void);
    par_definition *definition;
    unsigned unloads;
} recent[RECENT];

static size_t hash(void (*address)(void)) { return (size_t)((uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15) >> 40); }

void par_lock_registry(void) { pthread_mutex_lock(&lock); }
void par_unlock_registry(void) { pthread_mutex_unlock(&lock); }

__attribute__((constructor)) static void survive_forks(void) {
    pthread_atfork(par_lock_registry, par_unlock_registry, par_unlock_registry);
}

/* A definition from a later header is left alone. The calls in its file are refused, with the reason. */
void par_register(par_definition *definition) {
    if (definition->source.version > PAR_ABI_VERSION_) return;
    par_lock_registry();
    par_definition **link = &definition->source.unit->first;
    while (*link && (*link)->source.order < definition->source.order) link = &(*link)->state.next_in_unit;
    definition->state.next_in_unit = *link;
    *link = definition;
    if (definition->address) {
        link = &buckets[hash(definition->address) % BUCKETS];
        definition->state.next_in_bucket = *link;
        *link = definition;
    }
    par_unlock_registry();
}

void par_unregister(par_unit *unit) {
    par_lock_registry();
    for (par_definition *d = unit->first; d; d = d->state.next_in_unit) {
        if (!d->address) continue;
        par_definition **link = &buckets[hash(d->address) % BUCKETS];
        while (*link != d) link = &(*link)->state.next_in_bucket;
        *link = d->state.next_in_bucket;
    }
    unit->first = NULL;
    unloads++;
    par_unlock_registry();
}

const char *par_spelled_type(const char *spelling, int *length) {
    const char *equals = strstr(spelling, " = "), *type = equals ? equals + strlen(" = ") : spelling;
    *length = (int)strlen(type) - (equals != NULL);
    return type;
}

static void complete(par_definition *definition, const par_object_text *text) {
    par_object_text *own = definition->object;
    int length;
    const char *type = par_spelled_type(text->type, &length);
    *own = *text;
    snprintf(own->name, sizeof own->name, "%.*s", length, type);
    definition->name = text->lambda.body ? "PAR_LAMBDA" : own->name;
    definition->source.file = text->lambda.site.file;
    definition->source.line = text->lambda.site.line;
    definition->source.order = text->order;
    /* Such an object may change itself, or whatever it refers to. */
    if (text->flags & PAR_OBJECT_BY_ADDRESS_) definition->source.flags |= PAR_DEFINED_SIDE_EFFECTS_;
    par_vet_loops(definition);
}

/* The call carries a function object's definition, so the library keeps no pointer that unloading could leave behind.
 * The lock is also for `describe`, which uses a flag of its file's. */
par_definition *par_define(par_definition **made, par_definition *(*describe)(void), const par_object_text *text) {
    if (text->lambda.site.version > PAR_ABI_VERSION_) return NULL;
    par_lock_registry();
    par_definition *definition = *made;
    if (!definition) {
        definition = describe();
        complete(definition, text);
        __atomic_store_n(made, definition, __ATOMIC_RELEASE);
    }
    par_unlock_registry();
    return definition;
}

static bool is_in_word(char c) { return isalnum((unsigned char)c) || c == '_'; }

static bool ends_with_word(const char *last, const char *word) {
    for (size_t k = strlen(word); k--; last--)
        if (*last != word[k]) return false;
    return !is_in_word(*last);
}

/* In C, every call and every loop but a goto's has a parenthesis after a word or a closing bracket. Other things that
 * have one are taken for calls, which costs only speed. */
static bool reads_straight(const par_source *source) {
    const char *body = strchr(source->text, '{');
    if (!body || source->flags & PAR_DEFINED_IN_CXX_ || strstr(body, "goto")) return false;
    for (const char *open = body; (open = strchr(open + 1, '('));) {
        const char *last = open - 1;
        while (isspace((unsigned char)*last)) last--;
        bool may_call = is_in_word(*last) || *last == ')' || *last == ']';
        if (may_call && !ends_with_word(last, "if") && !ends_with_word(last, "return")) return false;
    }
    return true;
}

/* A function's loops are vetted before its first use, so that loading a program costs nothing. */
static par_definition *search(void (*address)(void)) {
    par_lock_registry();
    par_definition *d = buckets[hash(address) % BUCKETS];
    while (d && d->address != address) d = d->state.next_in_bucket;
    if (d && !d->state.vetted) {
        par_vet_loops(d);
        d->state.vetted = PAR_VETTED | (reads_straight(&d->source) ? PAR_STRAIGHT : 0);
    }
    par_unlock_registry();
    return d;
}

par_definition *par_find_function(void (*address)(void)) {
    __typeof__(recent[0]) *memo = &recent[hash(address) % RECENT];
    unsigned now = unloads;
    if (memo->definition && memo->address == address && memo->unloads == now) return memo->definition;

    par_definition *definition = search(address);
    if (!definition) definition = search(par_math_wrapper(address));
    memo->address = address;
    memo->definition = definition;
    memo->unloads = now;
    return definition;
}
