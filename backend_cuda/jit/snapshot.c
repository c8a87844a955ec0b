#include "backend_cuda/jit/snapshot.h"

#include "backend_cuda/jit/tokens.h"
#include "core/registry.h"

#include <stdalign.h>

typedef struct {
    par_arena *arena;
    bool failed;
} copier;

/* NULL for NULL, and if memory has run out. */
static void *copy_bytes(copier *c, const void *bytes, size_t size) {
    void *copy = bytes ? par_arena_alloc(c->arena, size, alignof(max_align_t)) : NULL;
    c->failed |= bytes && !copy;
    return copy ? memcpy(copy, bytes, size) : NULL;
}

static const char *copy_text(copier *c, const char *text) { return copy_bytes(c, text, text ? strlen(text) + 1 : 0); }

static par_object_text *copy_object(copier *c, const par_object_text *object) {
    par_object_text *copy = copy_bytes(c, object, sizeof *object);
    if (!copy) return NULL;
    par_lambda_text *lambda = &copy->lambda;
    const char **texts[] = {&copy->type,       &copy->signature,    &lambda->site.file, &lambda->scope,
                            &lambda->captures, &lambda->parameters, &lambda->body};
    for (size_t k = 0; k < sizeof texts / sizeof *texts; k++) *texts[k] = copy_text(c, *texts[k]);
    return copy;
}

static par_definition *copy_definition(copier *c, const par_definition *d, par_unit *unit) {
    par_definition copy = {.source = d->source, .name = copy_text(c, d->name), .result = d->result, .arity = d->arity};
    copy.source.file = copy_text(c, d->source.file);
    copy.source.text = copy_text(c, d->source.text);
    copy.source.unit = unit;
    copy.parameters = copy_bytes(c, d->parameters, d->arity * sizeof *d->parameters);
    if (d->source.flags & PAR_DEFINED_FINGERPRINT_)
        copy.state.vetted = __atomic_load_n(&d->state.vetted, __ATOMIC_RELAXED);
    if (d->source.version >= 2) {
        copy.scope_ = copy_text(c, d->scope_);
        copy.object = copy_object(c, d->object);
    }
    return copy_bytes(c, &copy, sizeof copy);
}

/* A function comes with its whole unit. A function object is in no unit's list. */
static par_definition *copy_function(copier *c, const par_definition *function) {
    par_unit *unit = copy_bytes(c, &(par_unit){NULL}, sizeof *unit);
    if (!unit) return NULL;
    par_definition **link = &unit->first, *own = NULL;
    for (const par_definition *d = par_next_definition(&function->source.unit->first); d;
         d = par_next_definition(&d->state.next_in_unit)) {
        *link = copy_definition(c, d, unit);
        if (!*link) return NULL;
        if (d == function) own = *link;
        link = &(*link)->state.next_in_unit;
    }
    return own ? own : copy_definition(c, function, unit);
}

bool par_snapshot_request(par_arena *arena, const par_kernel_request *request, par_kernel_request *copy) {
    copier c = {arena, false};
    size_t count = (size_t)request->function_count;
    par_definition **functions = copy_bytes(&c, request->functions, count * sizeof *functions);
    for (size_t k = 0; functions && k < count; k++) functions[k] = copy_function(&c, functions[k]);
    *copy = *request;
    copy->header = copy_text(&c, request->header);
    copy->kernel = copy_text(&c, request->kernel);
    copy->functions = functions;
    return !c.failed;
}
