/* Stands in for the GPU's primitives: the serial ones run, but only on arrays that a GPU could reach. */
#include "core/backend.h"
#include "staging/device.h"
#include "staging/require.h"

#include <string.h>

static void require_reach(const par_expr *e) {
    if (!e) return;
    if (par_kinds[e->kind].in_memory) REQUIRE(par_reaches(true, e->place) || !e->layout.base);
    for (int k = 0; k < e->children; k++) require_reach(e->child[k]);
}

static void require_stores_in_reach(par_stores stores) {
    for (int k = 0; k < stores.count; k++) require_reach(stores.store[k].out), require_reach(stores.store[k].value);
}

static const par_stores none;

par_status (*stand_in_load)(par_call *call);

#define PRIMITIVE(name, stores, ...)                                                                         \
    static par_status checked_##name(par_call *call, const par_##name##_job *j, par_step **step) {           \
        const par_expr *expressions[] = {__VA_ARGS__};                                                       \
        for (size_t k = 0; k < sizeof expressions / sizeof *expressions; k++) require_reach(expressions[k]); \
        require_stores_in_reach(stores);                                                                     \
        if (stand_in_load) PAR_OR_RETURN(stand_in_load(call));                                               \
        return par_serial_backend.name(call, j, step);                                                       \
    }

PRIMITIVE(map, j->stores, NULL)
PRIMITIVE(reduce, none, j->value, j->op, j->init)
PRIMITIVE(extreme, none, j->value, j->order)
PRIMITIVE(find, none, j->test)
PRIMITIVE(sift, none, j->value, j->order)
PRIMITIVE(scan, j->keys, j->value, j->op, j->init, j->heads, j->out)
PRIMITIVE(reduce_along, none, j->value, j->op, j->init, j->out)
PRIMITIVE(extreme_along, none, j->value, j->order, j->out, j->best)
PRIMITIVE(scan_along, none, j->value, j->op, j->init, j->out)
PRIMITIVE(segmented_reduce, none, j->offsets, j->value, j->op, j->init, j->out)
PRIMITIVE(select, j->kept, j->test, j->rejected)

static void require_on_device(const void *array) {
    REQUIRE(!array || stand_in_device.place(array, &(par_home){0}) == PAR_DEVICE);
}

/* It asks for the spare arrays that a GPU's sort needs, so that it runs out of room where that would. */
static par_status checked_sort(par_call *call, const par_sort_job *j, par_step **step) {
    require_reach(j->order), require_reach(j->records);
    require_on_device(j->keys), require_on_device(j->values), require_on_device(j->offsets);
    if (!par_scratch(call, PAR_DEVICE, (size_t)j->count * j->key_type.size) ||
        (j->values && !par_scratch(call, PAR_DEVICE, (size_t)j->count * j->value_size)))
        return PAR_ERROR_MEMORY;
    return par_serial_backend.sort(call, j, step);
}

PRIMITIVE(merge, none, j->order)
PRIMITIVE(set, none, j->order)

typedef struct {
    par_step step;
    const par_scatter_job *job;
    par_step *scatter;
} resetting;

static par_status reset_and_scatter(par_call *call, par_step *step) {
    const resetting *r = (resetting *)step;
    const par_scatter_column *c = r->job->column;
    for (int64_t slot = 0; slot < r->job->slots; slot++)
        memcpy(par_address_of(&c->totals->layout, slot), c->identity->value, c->totals->type.size);
    return r->scatter->run(call, r->scatter);
}

static par_status checked_scatter(par_call *call, const par_scatter_job *j, par_step **step) {
    require_reach(j->slot);
    for (const par_scatter_column *c = j->column; c < j->column + j->columns; c++) {
        require_reach(c->totals), require_reach(c->value), require_reach(c->op);
        REQUIRE(c->identity || par_fits_a_block(j->slots, c->value->type));
    }
    if (!j->resets) return par_serial_backend.scatter(call, j, step);
    REQUIRE(j->columns == 1 && par_fits_one_launch(j));
    resetting *r = par_call_memory(call, sizeof *r, _Alignof(resetting));
    if (!r) return PAR_ERROR_MEMORY;
    *r = (resetting){{reset_and_scatter}, j, NULL};
    *step = &r->step;
    return par_serial_backend.scatter(call, j, &r->scatter);
}

static const char *absence(void) { return NULL; }

const par_backend_table par_cuda_backend = {
    .id = USING_CUDA,
    .device = &stand_in_device,
    .absence = absence,
    .map = checked_map,
    .reduce = checked_reduce,
    .extreme = checked_extreme,
    .find = checked_find,
    .sift = checked_sift,
    .scatter = checked_scatter,
    .scan = checked_scan,
    .reduce_along = checked_reduce_along,
    .extreme_along = checked_extreme_along,
    .scan_along = checked_scan_along,
    .segmented_reduce = checked_segmented_reduce,
    .select = checked_select,
    .sort = checked_sort,
    .merge = checked_merge,
    .set = checked_set,
};
