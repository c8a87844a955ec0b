#include "backend_cuda/runtime/postponed.h"

#include "backend_cuda/jit/snapshot.h"

#include <stdatomic.h>
#include <stdlib.h>

/* It makes no call to the driver, so it does not matter what becomes of the call's context meanwhile. */
typedef struct par_waiting_image {
    par_errand errand;
    par_arena arena; /* of the request */
    par_kernel_request request;
    par_image_slot *slot;
    par_kernel_image image;
} compilation;

static void drop(par_errand *errand) {
    compilation *c = (compilation *)errand;
    par_arena_free(&c->arena);
    par_free_image(&c->image);
    free(c);
}

static par_status run(par_errand *errand) {
    compilation *c = (compilation *)errand, *none = NULL;
    par_status status = par_compile_kernel(&(par_call){.algorithm = "compiling"}, &c->request, &c->image);
    par_arena_free(&c->arena);
    if (status != PAR_OK || !atomic_compare_exchange_strong(c->slot, &none, c)) drop(errand);
    return status;
}

static par_status postpone(const par_call *call, const par_kernel_request *request, par_image_slot *slot) {
    compilation *c = malloc(sizeof *c);
    if (c) *c = (compilation){{run, drop}, .slot = slot};
    if (c && par_snapshot_request(&c->arena, request, &c->request)) {
        if (*call->postponed) (*call->postponed)->drop(*call->postponed);
        *call->postponed = &c->errand;
        return par_fail(call, PAR_ERROR_UNAVAILABLE, "a kernel has not been compiled yet; make the call again later");
    }
    if (c) drop(&c->errand);
    return par_fail(call, PAR_ERROR_MEMORY, "there is no memory left to compile for the GPU; free some and try again");
}

par_status par_obtain_image(const par_call *call, const par_kernel_request *request, par_image_slot *slot,
                            par_kernel_image *image) {
    compilation *c = atomic_exchange(slot, NULL);
    if (!c) return call->postponed ? postpone(call, request, slot) : par_compile_kernel(call, request, image);
    *image = c->image;
    free(c);
    return PAR_OK;
}
