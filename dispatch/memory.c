/* Memory for the user. */
#include "core/pool.h"
#include "dispatch/node.h"
#include "dispatch/queue.h"

#include <stdlib.h>

typedef struct {
    par_place place; /* if the backend is CUDA */
    size_t bytes;
    void *memory;
} request;

/* A program may read what USING_AUTO gave it, whatever PAR_BACKEND says. */
static bool named_auto(const par_frame *f) {
    if (f->queue) return f->queue->options.backend == USING_AUTO;
    return par_load_number(f->args->value, par_decode(f->args->type)).i == USING_AUTO;
}

static void allocate(par_frame *f) {
    request *r = f->answer;
    if (named_auto(f) || (r->place == PAR_PINNED && par_cuda_backend.absence())) f->wanted = USING_SERIAL;
    if (r->bytes > PTRDIFF_MAX)
        par_throw(f, PAR_ERROR_MEMORY, "%zu bytes are more than any memory; check the size for a negative count",
                  r->bytes);
    if (f->wanted == USING_CUDA && par_on_gpu(f)) {
        par_try(f, f->call.device->alloc(&f->call, r->place, r->bytes, &r->memory));
        return;
    }
    r->memory = par_host_alloc(r->bytes);
    if (!r->memory)
        par_throw(f, PAR_ERROR_MEMORY, "there is no room for %zu bytes in host memory; free some, or ask for less",
                  r->bytes);
}

static void *run(par_site site, const char *name, request r, par_arg where) {
    if (par_run(site, name, allocate, &where, 1, &r) == PAR_OK) return r.memory;
    par_free(r.memory);
    return NULL;
}

void *par_call_alloc(par_site site, size_t bytes, par_arg where) {
    return run(site, "par_alloc", (request){PAR_DEVICE, bytes, NULL}, where);
}

void *par_alloc_pinned(size_t bytes) {
    return run((par_site){0}, "par_alloc_pinned", (request){PAR_PINNED, bytes, NULL}, PAR_ARG_(USING_CUDA));
}

void par_free(void *memory) {
    if (memory && !(par_device() && par_device()->free(memory))) free(memory);
}

void par_trim(void) {
    if (par_device()) par_device()->trim();
    par_pool_trim(&par_host_pool, 0);
}
