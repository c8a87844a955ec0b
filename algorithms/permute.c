#include "algorithms/algorithm.h"
#include "core/tuning.h"
#include "dispatch/arguments/columns.h"
#include "dispatch/range_check.h"

#include <math.h>

/* A random permutation of [0, n) is a Feistel network on the bits that hold n, applied until the result is in range.
 * Small networks mix slowly, so they have at least 8 bits and take more rounds. */
// clang-format off
PAR_CODE(
    static inline uint64_t feistel_round(uint64_t i, int round, int bits, uint64_t key) {
        int low_bits = (bits + (round & 1)) / 2, high_bits = bits - low_bits;
        uint64_t low = i & ((UINT64_C(1) << low_bits) - 1);
        uint64_t mix = (low + (key >> 1) + ((uint64_t)round << 32)) * UINT64_C(0x9e3779b97f4a7c15);
        mix = (mix ^ mix >> 32) * UINT64_C(0xd6e8feb86659fd93);
        return low << high_bits | (i >> low_bits ^ mix >> (64 - high_bits));
    }

    typedef struct { uint64_t n, key; int bits; } network;
);
// clang-format on

// NOLINTBEGIN(clang-analyzer-core.*): it follows the scan loop, which is never used
/* One pass through a large network, unless `i` is in range and has been through already. It has no loop, so that it can
 * be vectorised. */
PAR_FUNCTION(uint64_t, through_large_network, (uint64_t i, const network *net, const bool *again), {
    uint64_t x = feistel_round(feistel_round(i, 0, net->bits, net->key), 1, net->bits, net->key);
    x = feistel_round(feistel_round(x, 2, net->bits, net->key), 3, net->bits, net->key);
    x = feistel_round(feistel_round(x, 4, net->bits, net->key), 5, net->bits, net->key);
    return (*again & (i < net->n)) ? i : x;
});

/* A network only makes even permutations, which all but fixes the parity when n is near a power of two. So one bit of
 * the key says whether results 0 and 1 then change places. */
PAR_FUNCTION(int64_t, shuffled_index, (uint64_t i, const network *net, bool again), {
    for (; !again || i >= net->n; again = true)
        for (int round = 0; round < (net->bits > 16 ? 6 : 16); round++) i = feistel_round(i, round, net->bits, net->key);
    return (int64_t)(i < 2 ? i ^ (net->key & 1) : i);
});
// NOLINTEND(clang-analyzer-core.*)

PAR_FUNCTION(uint32_t, word_of_bit, (int64_t bit), { return (uint32_t)((uint64_t)bit >> 5); });
PAR_FUNCTION(uint32_t, bit_in_word, (int64_t bit), { return UINT32_C(1) << (bit & 31); });
PAR_FUNCTION(int64_t, bits_set, (uint32_t word), { return __builtin_popcount(word); });

PAR_ALGORITHM(gather) {
    par_report_range_at_once(f);
    const par_grid *grid = par_read_grid(f, a.indices, a.indices_last);
    int64_t length = par_read_count(f, a.source_count, "the source's count");
    par_expr *indices = par_read_indices(f, a.indices, grid, 0);
    par_expr *source = par_read_source(f, a.source, length, "the source", 0);
    par_expr *out = par_read_output(f, a.out, grid, "the output");
    if (!grid->count) return;
    if (out) source = par_convert(f, source, out->type, "the output");
    par_assign(f, out, par_at(f, source, length, par_watched(f, indices, length)), grid->count);
}

static bool stored_in_one_piece(const par_expr *array) {
    par_type word = par_word_of(array->type.size);
    return array->kind == PAR_ARRAY && word.id != PAR_VOID && par_alignment_of(&array->layout, word) == word.size;
}

/* The indices, with -1 for all but one of each set of duplicates. Each element writes its own position at its index,
 * and the one whose position stays there wins. */
static par_expr *winners(par_frame *f, par_expr *indices, int64_t n) {
    par_type type = par_index_type(n);
    par_expr *slot = par_at(f, par_temporary(f, type, indices->length), indices->length, indices);
    par_expr *name = par_cast(f, par_position(f), type.id);
    par_assign(f, slot, name, n);
    par_add_range_check(f);
    return par_choose(f, par_comparison(f, PAR_EQUAL, slot, name), indices, par_integer(f, PAR_I64, -1));
}

static bool rise_strictly(par_frame *f, par_expr *indices, int64_t n) {
    par_expr *stalls = par_comparison(f, PAR_BELOW | PAR_EQUAL, indices, par_previous(f, indices));
    return par_find_now(f, (par_range){1, n - 1}, stalls) == n;
}

/* Whether the indices are known to be distinct and in range. Setting a bit for each stays in the cache, and so costs
 * far less than finding winners. */
static bool mark_distinct_bits(par_frame *f, par_expr *indices, int64_t n, int64_t length) {
    if (length / 32 >= UINT32_MAX || length / 64 > n) return false;
    const par_type word = par_number(PAR_U32);
    const int64_t words = par_ceil_div(length, 32);
    par_checkpoint start = par_here(f);
    par_scatter_column marks = {par_temporary(f, word, words), PAR_APPLY_OWN(f, bit_in_word, indices),
                                par_combiner(f, &PAR_ARG_(par_bit_or), word), par_integer(f, word.id, 0)};
    par_assign(f, marks.totals, marks.identity, words);
    par_add_scatter(f, (par_scatter_job){{0, n}, PAR_APPLY_OWN(f, word_of_bit, indices), words, .columns = 1, &marks},
                    false);

    int64_t marked;
    par_expr *counts = PAR_APPLY_OWN(f, bits_set, marks.totals),
             *sum = par_combiner(f, &PAR_ARG_(par_plus), counts->type);
    par_add_reduce(f, (par_reduce_job){{0, words}, counts, .op = sum}, par_local_result(f, &marked));
    par_catch_up(f);
    par_release_since(f, start);
    return marked == n;
}

/* False also where finding out would not pay. `watched` is `given`, with a check of its range. */
static bool are_distinct(par_frame *f, par_expr *given, par_expr *watched, int64_t n) {
    if (f->recording || n < PAR_LEAST_MARKED || n > watched->length || par_staged_bytes(f, watched)) return false;
    return rise_strictly(f, given, n) || mark_distinct_bits(f, watched, n, watched->length);
}

PAR_ALGORITHM(scatter) {
    par_report_range_at_once(f);
    par_sequence in = par_read_sequence(f, a.first, a.last, "the input");
    int64_t n = in.n, length = par_read_count(f, a.out_count, "the output's count");
    par_expr *x = in.x, *given = par_read_indices(f, a.indices, in.grid, 0);
    par_expr *out = par_read_output(f, a.out, par_line(f, length), "the output");
    if (!n) return;
    if (out && length) x = par_convert(f, x, out->type, "the output");
    par_expr *indices = par_watched(f, given, length);
    if (!out) {
        par_assign(f, NULL, indices, n);
        return;
    }
    if (!stored_in_one_piece(out) && !are_distinct(f, given, indices, n)) indices = winners(f, indices, n);
    par_assign(f, par_at(f, out, length, indices), x, n);
}

PAR_ALGORITHM(reverse) {
    par_sequence r = par_read_mutable(f, a.first, a.last, "the range");
    if (r.n < 2) return;
    par_expr *front = r.x, *back = par_reversed(f, front, r.n);
    par_add_map(f, (par_range){0, r.n / 2}, PAR_STORES(f, {front, back}, {back, front}));
}

PAR_ALGORITHM(rotate) {
    par_sequence r = par_read_mutable(f, a.first, a.last, "the range");
    int64_t middle = par_read_position(f, a.middle_index, r.n, "the middle index");
    if (middle == 0 || middle == r.n) return;
    par_expr *old = par_stored(f, r.x, r.n);
    par_assign(f, r.x, par_slice(f, old, middle), r.n - middle);
    par_assign(f, par_slice(f, r.x, r.n - middle), old, middle);
}

PAR_ALGORITHM(shuffle) {
    par_sequence r = par_read_mutable(f, a.first, a.last, "the range");
    int64_t n = r.n;
    par_wide seed = par_read_number(f, a.seed, "the seed");
    if (seed.id == PAR_F64) par_throw(f, PAR_ERROR_TYPE, "the seed is a floating-point number; pass an integer");
    if (n < 2) return;
    const network *net =
        PAR_NEW(f, (network){(uint64_t)n, par_random_bits(0, seed.u), par_bit_width((uint64_t)(n - 1) | 0xff)});
    par_expr *bound = par_constant(f, (par_type){PAR_STRUCT, sizeof *net, alignof(network), 0}, net);
    par_expr *index = par_position(f);
    /* The CPU takes passes in vectors for as long as they leave over an eighth of the elements out of range. */
    const double share_out = 1 - ldexp((double)n, -net->bits);
    int passes = 0;
    while (net->bits > 16 && !par_on_gpu(f) && pow(share_out, passes) > 0.125)
        index = PAR_APPLY_OWN(f, through_large_network, index, bound, par_integer(f, PAR_BOOL, passes++ > 0));
    index = PAR_APPLY_OWN(f, shuffled_index, index, bound, par_integer(f, PAR_BOOL, passes > 0));
    par_assign(f, r.x, par_at(f, par_stored(f, r.x, n), n, index), n);
}
