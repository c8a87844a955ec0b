#include "backend_serial/plan/gather.h"

/* Each returns whether an index was not below the limit. Such a one reads element 0. */
#define GATHER(name, Index, size)                                                                    \
    static bool name(size_t n, char *out, const char *source, const void *indices, uint64_t limit) { \
        bool bad = false;                                                                            \
        _Pragma("GCC unroll 8") for (size_t i = 0; i < n; i++) {                                     \
            uint64_t index = ((const Index *)indices)[i];                                            \
            if (__builtin_expect_with_probability(index >= limit, false, 1)) bad = true, index = 0;  \
            memmove(out + i * (size), source + index * (size), size);                                \
        }                                                                                            \
        return bad;                                                                                  \
    }

GATHER(gather_4_by_32, uint32_t, 4)
GATHER(gather_8_by_32, uint32_t, 8)
GATHER(gather_4_by_64, uint64_t, 4)
GATHER(gather_8_by_64, uint64_t, 8)

static bool is_word(const par_term *term) { return term->size == 4 || term->size == 8; }

bool par_gather_directly(const par_term *at, const par_batch *batch, void *out) {
    const par_expr *source = at->expr->child[0], *checked = at->expr->child[1];
    if (checked->kind != PAR_CHECKED || !is_word(at) || !par_is_dense(source)) return false;
    const par_term *index = at->child[1]->child[0];
    if (index->expr->kind == PAR_CONVERT) index = index->child[0];
    if (!index->base || index->expr->kind != PAR_ARRAY || !par_is_integer(index->expr->type) || !is_word(index))
        return false;

    int64_t limit = index->expr->type.id == PAR_I32 ? par_min64(checked->length, INT64_C(1) << 31) : checked->length;
    __typeof__(gather_4_by_32) *gather = index->size == 4 ? (at->size == 4 ? gather_4_by_32 : gather_8_by_32)
                                                          : (at->size == 4 ? gather_4_by_64 : gather_8_by_64);
    if (gather(batch->count, out, source->layout.base, par_address_of(&index->expr->layout, batch->first),
               (uint64_t)limit))
        __atomic_store_n(checked->flag, PAR_BAD_INDEX, __ATOMIC_RELAXED);
    return true;
}
