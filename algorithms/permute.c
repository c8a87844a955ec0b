#include "algorithms/algorithm.h"
#include "dispatch/arguments/columns.h"
#include "dispatch/range_check.h"

/* Element i of a random permutation of [0, n): a Feistel network on the bits that hold n, applied until the result is
 * in range. Small networks mix slowly, so they have at least 8 bits and take more rounds.
 *
 * A network only makes even permutations, which all but fixes the parity when n is near a power of two. So one bit of
 * the key says whether results 0 and 1 then change places. */
PAR_FUNCTION(int64_t, shuffled_index, (uint64_t i, uint64_t n, int bits, uint64_t key), {
    int rounds = bits > 16 ? 6 : 16;
    do {
        for (int round = 0; round < rounds; round++) {
            int low_bits = (bits + (round & 1)) / 2, high_bits = bits - low_bits;
            uint64_t low = i & ((UINT64_C(1) << low_bits) - 1);
            uint64_t mix = (low + (key >> 1) + ((uint64_t)round << 32)) * UINT64_C(0x9e3779b97f4a7c15);
            mix = (mix ^ mix >> 32) * UINT64_C(0xd6e8feb86659fd93);
            i = low << high_bits | (i >> low_bits ^ mix >> (64 - high_bits));
        }
    } while (i >= n);
    return (int64_t)(i < 2 ? i ^ (key & 1) : i);
});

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

PAR_ALGORITHM(scatter) {
    par_report_range_at_once(f);
    par_sequence in = par_read_sequence(f, a.first, a.last, "the input");
    int64_t n = in.n, length = par_read_count(f, a.out_count, "the output's count");
    par_expr *x = in.x, *indices = par_read_indices(f, a.indices, in.grid, 0);
    par_expr *out = par_read_output(f, a.out, par_line(f, length), "the output");
    if (!n) return;
    if (out && length) x = par_convert(f, x, out->type, "the output");
    indices = par_watched(f, indices, length);
    if (out)
        par_assign(f, par_at(f, out, length, stored_in_one_piece(out) ? indices : winners(f, indices, n)), x, n);
    else
        par_assign(f, NULL, indices, n);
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
    int bits = 64 - __builtin_clzll((uint64_t)(n - 1) | 0xff);
    par_expr *index =
        PAR_APPLY_OWN(f, shuffled_index, par_position(f), par_integer(f, PAR_U64, n), par_integer(f, PAR_I32, bits),
                      par_integer(f, PAR_U64, (int64_t)par_random_bits(0, seed.u)));
    par_assign(f, r.x, par_at(f, par_stored(f, r.x, n), n, index), n);
}
