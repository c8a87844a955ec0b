#include "dispatch/check.h"

#include "core/error.h"
#include "core/registry.h"
#include "dispatch/arguments/overlap.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The inaccessible addresses on each side of a copy: enough to catch an index that is some rows too far. */
enum { GUARD_BYTES = 16 << 20 };

/* The bits of a definition's state.checks_. */
enum { COMPILED = 1, SEARCHED_FOR_ATOMICS = 2, HAS_ATOMICS = 4 };

typedef struct noted_function {
    struct noted_function *next;
    par_definition *function;
} noted_function;

typedef struct noted_table {
    struct noted_table *next;
    par_expr *node;
    char *original;
    size_t bytes;
    bool atomic;
    char *copy;    /* or NULL, if it stays where it is */
    char *before;  /* of a writable one: the bytes that it had at first */
    char *mapping; /* the memory of both, if this entry owns it */
    size_t mapping_bytes;
} noted_table;

typedef struct par_checks {
    noted_function *functions;
    noted_table *tables;
    bool running; /* par_run_checks has been called */
} par_checks;

void par_begin_checks(par_frame *f) { f->facts.checks = PAR_NEW(f, (par_checks){0}); }

/* ---- Functions ---- */

static void compile_once(par_frame *f, par_definition *function) {
    if (!par_device() || __atomic_fetch_or(&function->state.checks_, COMPILED, __ATOMIC_RELAXED) & COMPILED) return;
    par_status status = par_device()->compile_check(&f->call, function);
    if (status == PAR_ERROR_COMPILE || status == PAR_ERROR_ARGUMENT)
        fprintf(stderr, "libparallel: PAR_CHECK: %s\n", par_last_error());
}

static bool mentions(const par_definition *d, const char *text) {
    return d->source.text && strstr(d->source.text, text);
}

static bool is_called_in_its_file(const par_definition *function) {
    for (const par_definition *d = function->source.unit->first; d; d = d->state.next_in_unit)
        if (d != function && mentions(d, function->name)) return true;
    return false;
}

/* It goes by the text of the function, and of whatever in its file it might call, and so errs towards true. */
static bool search_for_atomics(const par_definition *function) {
    if (!function->source.text || !function->source.unit) return true;
    bool found = false;
    par_lock_registry();
    for (const par_definition *d = function->source.unit->first; d; d = d->state.next_in_unit)
        found |= (mentions(d, "atomic") || mentions(d, "__sync_")) &&
                 (d == function || !d->name || is_called_in_its_file(d));
    par_unlock_registry();
    return found;
}

static bool may_use_atomics(par_definition *function) {
    uint64_t known = __atomic_load_n(&function->state.checks_, __ATOMIC_RELAXED);
    if (!(known & SEARCHED_FOR_ATOMICS)) {
        known = SEARCHED_FOR_ATOMICS | (search_for_atomics(function) ? HAS_ATOMICS : 0);
        __atomic_fetch_or(&function->state.checks_, known, __ATOMIC_RELAXED);
    }
    return known & HAS_ATOMICS;
}

/* ---- Tables ---- */

/* An algorithm may apply one functor twice, and then its tables are noted twice. */
static bool is_same(const noted_table *a, const noted_table *b) {
    return a->original == b->original && a->bytes == b->bytes && a->node->writable == b->node->writable;
}

static bool overlap(const noted_table *a, const noted_table *b) {
    uintptr_t x = (uintptr_t)a->original, y = (uintptr_t)b->original;
    return x < y + b->bytes && y < x + a->bytes;
}

/* Other threads may update a table that atomics update, and the call's other arguments would not see a copy. */
static bool must_stay(const par_frame *f, const noted_table *table) {
    if (!table->original || table->node->place == PAR_DEVICE) return true;
    for (const noted_table *other = f->facts.checks->tables; other; other = other->next)
        if (is_same(table, other) ? other->atomic : overlap(table, other)) return true;
    return par_is_accessed(f, table->node, table->node->length);
}

/* The mapping is: a guard, the copy's pages with the copy at their end, a guard, and `before`. */
static void make_copy(par_frame *f, noted_table *table) {
    bool writable = table->node->writable;
    size_t pages = par_round_up(table->bytes, (size_t)sysconf(_SC_PAGESIZE));
    size_t bytes = 2 * (size_t)GUARD_BYTES + (writable ? 2 * pages : pages);
    char *mapping = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping != MAP_FAILED) table->mapping = mapping, table->mapping_bytes = bytes;
    if (!table->mapping || mprotect(mapping + GUARD_BYTES, pages, PROT_READ | PROT_WRITE) != 0 ||
        (writable && mprotect(mapping + bytes - pages, pages, PROT_READ | PROT_WRITE) != 0))
        par_throw(f, PAR_ERROR_MEMORY, "there is no memory to copy a table of %zu bytes; free some, or unset PAR_CHECK",
                  table->bytes);
    table->copy = memcpy(mapping + GUARD_BYTES + pages - table->bytes, table->original, table->bytes);
    if (writable)
        table->before = memcpy(mapping + bytes - pages, table->copy, table->bytes);
    else
        (void)mprotect(mapping + GUARD_BYTES, pages, PROT_READ);
}

static void move(par_frame *f, noted_table *table) {
    for (const noted_table *other = f->facts.checks->tables; other && !table->copy; other = other->next)
        if (is_same(table, other)) table->copy = other->copy;
    if (!table->copy && !must_stay(f, table)) make_copy(f, table);
    if (!table->copy) return;
    table->node->layout.base = table->copy;
    table->node->place = PAR_HOST;
}

/* Only bytes that changed go back, so that what another thread wrote to the original meanwhile is kept. */
static void copy_back(const noted_table *table) {
    for (size_t i = 0; i < table->bytes; i++)
        if (table->copy[i] != table->before[i]) table->original[i] = table->copy[i];
}

/* ---- The call ---- */

void par_note_function(par_frame *f, par_expr *call) {
    par_checks *checks = f->facts.checks;
    checks->functions = PAR_NEW(f, (noted_function){checks->functions, call->function});
    for (int k = 0; k < call->children; k++) {
        par_expr *e = call->child[k];
        if (e->kind != PAR_TABLE) continue;
        checks->tables = PAR_NEW(f, (noted_table){checks->tables, e, e->layout.base, (size_t)e->length * e->type.size,
                                                  .atomic = e->writable && may_use_atomics(call->function)});
    }
    if (checks->running) par_run_checks(f);
}

void par_run_checks(par_frame *f) {
    par_checks *checks = f->facts.checks;
    checks->running = true;
    for (; checks->functions; checks->functions = checks->functions->next) compile_once(f, checks->functions->function);
    if (f->recording) return; /* its steps would outlive the copies */
    for (noted_table *table = checks->tables; table; table = table->next) move(f, table);
}

void par_end_checks(par_frame *f) {
    for (const noted_table *table = f->facts.checks->tables; table; table = table->next) {
        if (table->before) copy_back(table);
        if (table->mapping) munmap(table->mapping, table->mapping_bytes);
    }
}
