#include "backend_serial/plan/gather.h"

/* Each returns whether an index was not below the limit. Such a one reads element 0. */
#define GATHER(name, Index, size)                                                                                      \
    static bool name(size_t n, char *out, const char *source, const void *indices, uint64_t limit) {                   \
        bool bad = false;                                                                                              \
        const size_t prefetched =                                                                                      \
            limit > PAR_FAR_SOURCE_BYTES / (size) && n > PAR_PLACES_AHEAD ? n - PAR_PLACES_AHEAD : 0;                  \
        _Pragma("GCC unroll 8") for (size_t i = 0; i < n; i++) {                                                       \
            uint64_t index = ((const Index *)indices)[i];                                                              \
            if (i < prefetched)                                                                                        \
                __builtin_prefetch(                                                                                    \
                    (void *)((uintptr_t)source + ((const Index *)indices)[i + PAR_PLACES_AHEAD] * (uintptr_t)(size))); \
            if (__builtin_expect_with_probability(index >= limit, false, 1)) bad = true, index = 0;                    \
            memmove(out + i * (size), source + index * (size), size);                                                  \
        }                                                                                                              \
        return bad;                                                                                                    \
    }

GATHER(gather_4_by_32, uint32_t, 4)
GATHER(gather_8_by_32, uint32_t, 8)
GATHER(gather_4_by_64, uint64_t, 4)
GATHER(gather_8_by_64, uint64_t, 8)

static bool is_word(const par_expr *e) { return e->type.size == 4 || e->type.size == 8; }

bool par_find_plain_gather(const par_expr *e, par_plain_gather *g) {
    if (e->kind != PAR_AT || e->child[1]->kind != PAR_CHECKED) return false;
    const par_expr *checked = e->child[1], *index = checked->child[0];
    if (index->kind == PAR_CONVERT) index = index->child[0];
    int64_t limit = index->type.id == PAR_I32 ? par_min64(checked->length, INT64_C(1) << 31) : checked->length;
    *g = (par_plain_gather){e->child[0], index, (uint64_t)limit};
    return is_word(e) && par_is_dense(g->source) && is_word(index) && par_is_integer(index->type) &&
           par_is_dense(index);
}

bool par_gather_directly(const par_term *at, const par_batch *batch, void *out) {
    par_plain_gather g;
    if (batch->index || batch->patch || !par_find_plain_gather(at->expr, &g)) return false;
    __typeof__(gather_4_by_32) *gather = g.index->type.size == 4 ? (at->size == 4 ? gather_4_by_32 : gather_8_by_32)
                                                                 : (at->size == 4 ? gather_4_by_64 : gather_8_by_64);
    if (gather(batch->count, out, g.source->layout.base, par_address_of(&g.index->layout, batch->first), g.limit))
        __atomic_store_n(at->expr->child[1]->flag, PAR_BAD_INDEX, __ATOMIC_RELAXED);
    return true;
}
