/* Stands in for the GPU's primitives: the serial ones run, but only on arrays that a GPU could reach. */
#include "core/backend.h"
#include "staging/require.h"

static void require_reach(const par_expr *e) {
    if (!e) return;
    if (e->kind == PAR_ARRAY || e->kind == PAR_TABLE) REQUIRE(e->place >= PAR_MANAGED || !e->layout.base);
    for (int k = 0; k < e->children; k++) require_reach(e->child[k]);
}

#define PRIMITIVE(name, ...)                                                                                 \
    static par_status checked_##name(par_call *call, const par_##name##_job *j) {                            \
        const par_expr *expressions[] = {__VA_ARGS__};                                                       \
        for (size_t k = 0; k < sizeof expressions / sizeof *expressions; k++) require_reach(expressions[k]); \
        return par_serial_backend.name(call, j);                                                             \
    }

PRIMITIVE(map, j->store[0].out, j->store[0].value, j->store[1].out, j->store[1].value)
PRIMITIVE(stencil, j->in, j->store.out, j->store.value)
PRIMITIVE(reduce, j->value, j->op, j->init)
PRIMITIVE(extreme, j->value, j->order)
PRIMITIVE(find, j->test)
PRIMITIVE(histogram, j->bin)
PRIMITIVE(scan, j->value, j->op, j->init, j->heads, j->out, j->keys.out, j->keys.value)
PRIMITIVE(select, j->kept[0].out, j->kept[0].value, j->kept[1].out, j->kept[1].value, j->test, j->rejected)
PRIMITIVE(sort, j->order, j->records)
PRIMITIVE(merge, j->order)
PRIMITIVE(set, j->order)

static const char *absence(void) { return NULL; }

const par_backend_table par_cuda_backend = {
    .id = USING_CUDA,
    .absence = absence,
    .map = checked_map,
    .stencil = checked_stencil,
    .reduce = checked_reduce,
    .extreme = checked_extreme,
    .find = checked_find,
    .histogram = checked_histogram,
    .scan = checked_scan,
    .select = checked_select,
    .sort = checked_sort,
    .merge = checked_merge,
    .set = checked_set,
};
