#include "dispatch/result.h"

#include "dispatch/staging/stage.h"

#include <string.h>

par_expr *par_local_result(par_frame *f, int64_t *variable) {
    return par_array(f, par_number(PAR_I64), par_dense_layout(variable, par_number(PAR_I64)), PAR_HOST);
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

void par_deliver(par_frame *f, const par_expr *result, const void *landing) {
    if (!result || landing == result->layout.base || f->call.rehearsal) return;
    par_wait(f);
    par_set_result(f, result, landing);
    par_wait(f);
}

void par_set_result(par_frame *f, const par_expr *result, const void *value) {
    par_start(f);
    if (!result || f->call.rehearsal) return;
    if (result->place == PAR_DEVICE) {
        par_try(f, par_gpu_copy(&f->call, PAR_COMPUTE, result->layout.base, value, result->type.size));
    } else {
        par_wait(f);
        memcpy(result->layout.base, value, result->type.size);
    }
}

par_expr *par_element_of(par_frame *f, const par_expr *array, int64_t i) {
    size_t size = array->type.size;
    void *address = par_address_of(&array->layout, i);
    if (array->place == PAR_DEVICE) {
        void *pinned = par_take(f, PAR_PINNED, 1, size);
        par_try(f, par_gpu_copy(&f->call, PAR_COMPUTE, pinned, address, size));
        address = pinned;
    }
    if (array->place != PAR_HOST) par_wait(f);
    return par_constant(f, array->type, memcpy(par_new(f, size, array->type.align), address, size));
}
