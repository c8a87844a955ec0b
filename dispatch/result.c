#include "dispatch/result.h"

#include <string.h>

par_expr *par_local_result(par_frame *f, int64_t *variable) {
    par_expr *e = par_array(f, par_number(PAR_I64), par_dense_layout(variable, par_number(PAR_I64)), PAR_HOST);
    e->temporary = true;
    return e;
}

void *par_shared_cells(par_frame *f, int64_t count, par_type type) {
    if (par_on_gpu(f)) return par_take(f, PAR_PINNED, count, type.size);
    return par_new(f, (size_t)count * type.size, type.align);
}

void *par_landing(par_frame *f, const par_expr *result, par_type type) {
    bool on_gpu = par_on_gpu(f);
    if (!result && on_gpu) return par_take(f, PAR_DEVICE, 1, type.size); /* nobody need wait for it */
    if (result && par_reaches(on_gpu, result->place) && par_is_dense(result)) return result->layout.base;
    return par_shared_cells(f, 1, type);
}

typedef struct {
    par_step step;
    const par_expr *result;
    const void *value;
} delivery;

static par_status store(par_call *call, par_step *step) {
    const delivery *d = (delivery *)step;
    const par_expr *result = d->result;
    if (result->place == PAR_DEVICE || (result->place == PAR_MANAGED && call->backend->id == USING_CUDA))
        return call->device->copy(call, PAR_COMPUTE, result->layout.base, d->value, result->type.size);
    PAR_OR_RETURN(par_wait(call));
    memcpy(result->layout.base, d->value, result->type.size);
    return PAR_OK;
}

/* The second wait ends the copy from the landing, which a later step may use again. */
static par_status store_from_landing(par_call *call, par_step *step) {
    PAR_OR_RETURN(par_wait(call));
    PAR_OR_RETURN(store(call, step));
    return par_wait(call);
}

void par_deliver(par_frame *f, const par_expr *result, const void *landing) {
    if (!result || landing == result->layout.base) return;
    par_add_step(f, &PAR_NEW(f, (delivery){{store_from_landing}, result, landing})->step, !result->temporary);
}

void par_set_result(par_frame *f, const par_expr *result, const void *value) {
    if (!result) return;
    const void *copy = memcpy(par_new(f, result->type.size, 1), value, result->type.size);
    par_add_step(f, &PAR_NEW(f, (delivery){{store}, result, copy})->step, !result->temporary);
}

par_expr *par_element_of(par_frame *f, const par_expr *array, int64_t i) {
    size_t size = array->type.size;
    void *address = par_address_of(&array->layout, i);
    par_catch_up(f);
    if (array->place == PAR_DEVICE) {
        void *pinned = par_take(f, PAR_PINNED, 1, size);
        par_try(f, f->call.device->copy(&f->call, PAR_COMPUTE, pinned, address, size));
        address = pinned;
    }
    if (array->place != PAR_HOST) par_try(f, par_wait(&f->call));
    return par_constant(f, array->type, memcpy(par_new(f, size, array->type.align), address, size));
}
