/* The loops that join values into slots, for each built-in operator and type. They are scalar on every processor. */
#include "backend_serial/scatter/scatter.h"

#include <math.h>

typedef void joiner(void *cells, size_t cell, const void *values, size_t i);

/* A tally sends what it drops to the spare cell, since a histogram may drop every other element. */
PAR_INLINE_ bool join_one(joiner *join, bool tallies, size_t size, uint64_t slot, const void *values, size_t i,
                          par_cells cells, size_t copy) {
    if (tallies && size > 1 && slot > cells.count) slot = cells.count;
    if (!tallies && __builtin_expect(slot >= cells.count, 0)) return true;
    join(cells.at, copy * cells.stride + slot, values, i);
    return false;
}

/* Slots are read eight at a time, so that the addresses of the stores are known early. */
PAR_INLINE_ bool join_all(joiner *join, bool tallies, par_slot_list slots, const void *values, par_cells cells) {
    bool dropped = false;
    size_t i = 0;
    for (; i + PAR_SCATTER_COPIES <= slots.count; i += PAR_SCATTER_COPIES) {
        uint64_t slot[PAR_SCATTER_COPIES];
#pragma GCC unroll 8
        for (size_t k = 0; k < PAR_SCATTER_COPIES; k++) slot[k] = par_slot_at(slots.at, slots.size, i + k);
#pragma GCC unroll 8
        for (size_t k = 0; k < PAR_SCATTER_COPIES; k++)
            if (join_one(join, tallies, slots.size, slot[k], values, i + k, cells, k)) dropped = true;
    }
    for (; i < slots.count; i++)
        dropped |= join_one(join, tallies, slots.size, par_slot_at(slots.at, slots.size, i), values, i, cells, 0);
    return dropped;
}

/* Gives each size of slot a loop of its own. The usual one has another for cells that have no copies. */
PAR_INLINE_ bool join_by_size(joiner *join, bool tallies, par_slot_list s, const void *values, par_cells cells) {
    if (s.size == 4 && !cells.stride)
        return join_all(join, tallies, (par_slot_list){s.at, 4, s.count}, values,
                        (par_cells){cells.at, cells.count, 0});
    switch (s.size) {
    case 1: return join_all(join, tallies, (par_slot_list){s.at, 1, s.count}, values, cells);
    case 2: return join_all(join, tallies, (par_slot_list){s.at, 2, s.count}, values, cells);
    case 4: return join_all(join, tallies, (par_slot_list){s.at, 4, s.count}, values, cells);
    default: return join_all(join, tallies, (par_slot_list){s.at, 8, s.count}, values, cells);
    }
}

PAR_INLINE_ void merge_all(joiner *join, size_t size, size_t n, void *totals, const char *copy, const void *identity) {
    for (size_t i = 0; i < n; i++)
        if (memcmp(copy + i * size, identity, size) != 0) join(totals, i, copy, i);
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define LOOPS(name, T, formula)                                                                        \
    PAR_INLINE_ void join_##name(void *cells, size_t cell, const void *values, size_t i) {             \
        T a = ((T *)cells)[cell], b = ((const T *)values)[i];                                          \
        ((T *)cells)[cell] = formula;                                                                  \
    }                                                                                                  \
    static bool scatter_##name(par_slot_list slots, const void *values, par_cells cells) {             \
        return join_by_size(join_##name, false, slots, values, cells);                                 \
    }                                                                                                  \
    static void merge_##name(size_t n, void *totals, const void *copy, const void *identity) {         \
        merge_all(join_##name, sizeof(T), n, totals, copy, identity);                                  \
    }

#define INTEGER_EXTREMES(id, T) LOOPS(min_##id, T, b < a ? b : a) LOOPS(max_##id, T, b > a ? b : a)

#define WORD_LOOPS(id, T)                                                                              \
    LOOPS(plus_##id, T, a + b) LOOPS(and_##id, T, a & b) LOOPS(or_##id, T, a | b) LOOPS(xor_##id, T, a ^ b) \
    INTEGER_EXTREMES(id, T)                                                                            \
    PAR_INLINE_ void count_##id(void *cells, size_t cell, const void *values, size_t i) {              \
        (void)values, (void)i;                                                                         \
        ((T *)cells)[cell]++;                                                                          \
    }                                                                                                  \
    static bool tally_##id(par_slot_list slots, const void *values, par_cells cells) {                 \
        return join_by_size(count_##id, true, slots, values, cells);                                   \
    }

#define FLOAT_LOOPS(id, T)                                                                             \
    LOOPS(plus_##id, T, a + b)                                                                         \
    LOOPS(min_##id, T, isless(b, a) || (isnan(a) && !isnan(b)) ? b : a)                                \
    LOOPS(max_##id, T, isgreater(b, a) || (isnan(a) && !isnan(b)) ? b : a)

WORD_LOOPS(u32, uint32_t) WORD_LOOPS(u64, uint64_t)
INTEGER_EXTREMES(i32, int32_t) INTEGER_EXTREMES(i64, int64_t)
FLOAT_LOOPS(f32, float) FLOAT_LOOPS(f64, double)
// NOLINTEND(bugprone-macro-parentheses)

#define ENTRY(name) {scatter_##name, .merge = merge_##name}
#define EXTREMES(id) [PAR_OP_MIN_] = ENTRY(min_##id), [PAR_OP_MAX_] = ENTRY(max_##id)
#define INTEGER_ROW(id, word) {                                                                        \
    EXTREMES(id), [PAR_OP_PLUS_] = {scatter_plus_##word, tally_##word, merge_plus_##word},             \
    [PAR_OP_BIT_AND_] = ENTRY(and_##word), [PAR_OP_BIT_OR_] = ENTRY(or_##word), [PAR_OP_BIT_XOR_] = ENTRY(xor_##word)}

static const par_scatter_loops loops[PAR_STRUCT][PAR_OP_BIT_XOR_ + 1] = {
    [PAR_I32] = INTEGER_ROW(i32, u32),
    [PAR_U32] = INTEGER_ROW(u32, u32),
    [PAR_I64] = INTEGER_ROW(i64, u64),
    [PAR_U64] = INTEGER_ROW(u64, u64),
    [PAR_F32] = {EXTREMES(f32), [PAR_OP_PLUS_] = ENTRY(plus_f32)},
    [PAR_F64] = {EXTREMES(f64), [PAR_OP_PLUS_] = ENTRY(plus_f64)},
};
// clang-format on

const par_scatter_loops *par_scatter_loops_for(const par_expr *op) { return &loops[op->type.id][op->op]; }
