#include "dispatch/arguments/argument.h"
#include "dispatch/arguments/functor.h"
#include "dispatch/primitive.h"
#include "dispatch/result.h"
#include "dispatch/temporary.h"

#include <inttypes.h>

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

static par_expr *read_indices(par_frame *f, const par_arg *arg, int64_t n) {
    par_expr *indices = par_input(f, arg, n, "the indices");
    par_require_index_type(f, indices, 0, "the indices");
    return indices;
}

static void refuse_index(par_frame *f, int64_t length) {
    par_throw(f, PAR_ERROR_RANGE,
              "an index is negative, or not below the count of %" PRId64 "; check the indices and the count", length);
}

/* Indices that say when they leave [0, length). */
static par_expr *watched(par_frame *f, par_expr *indices, int64_t length) {
    int *flag = par_shared_cells(f, 1, par_number(PAR_I32));
    if (!length) refuse_index(f, length);
    *flag = 0;
    return par_checked(f, indices, length, flag);
}

static void check_watched(par_frame *f, const par_expr *indices) {
    par_wait(f);
    if (*indices->flag) refuse_index(f, indices->length);
}

PAR_ALGORITHM(gather) {
    int64_t n = par_length(f, f->args), length = par_count(f, &f->args[3], "the source's count");
    par_expr *indices = read_indices(f, &f->args[0], n), *source = par_input(f, &f->args[2], length, "the source");
    par_expr *out = par_output(f, &f->args[4], n, "the output");
    if (!n) return;
    if (out) source = par_convert(f, source, out->type, "the output");
    indices = watched(f, indices, length);
    par_assign(f, out, par_at(f, source, length, indices), n);
    check_watched(f, indices);
}

static bool stored_in_one_piece(const par_expr *array) {
    par_type word = {array->type.id, array->type.size, array->type.size};
    return word.size <= 8 && !(word.size & (word.size - 1)) && par_alignment_of(&array->layout, word) == word.size;
}

/* The indices, with -1 for all but one of each set of duplicates: each element signs its slot, and one name stays. */
static par_expr *winners(par_frame *f, par_expr *indices, int64_t n) {
    par_type type = par_index_type(n);
    par_expr *slot = par_at(f, par_temporary(f, type, indices->length), indices->length, indices);
    par_expr *name = par_cast(f, par_position(f), type.id);
    par_assign(f, slot, name, n);
    check_watched(f, indices);
    return par_choose(f, par_comparison(f, PAR_EQUAL, slot, name), indices, par_integer(f, PAR_I64, -1));
}

PAR_ALGORITHM(scatter) {
    int64_t n = par_length(f, f->args), length = par_count(f, &f->args[4], "the output's count");
    par_expr *x = par_input(f, &f->args[0], n, "the input"), *indices = read_indices(f, &f->args[2], n);
    par_expr *out = par_output(f, &f->args[3], length, "the output");
    if (!n) return;
    if (out && length) x = par_convert(f, x, out->type, "the output");
    indices = watched(f, indices, length);
    if (out)
        par_assign(f, par_at(f, out, length, stored_in_one_piece(out) ? indices : winners(f, indices, n)), x, n);
    else
        par_assign(f, NULL, indices, n);
    check_watched(f, indices);
}

PAR_ALGORITHM(reverse) {
    int64_t n = par_length(f, f->args);
    par_expr *front = par_in_place(f, &f->args[0], n, "the range");
    if (n < 2) return;
    par_expr *back = par_reversed(f, front, n);
    par_run_map(f, (par_map_job){{0, n / 2}, .store = {{front, back}, {back, front}}});
}

PAR_ALGORITHM(rotate) {
    int64_t n = par_length(f, f->args);
    par_expr *x = par_in_place(f, &f->args[0], n, "the range");
    int64_t middle = par_position_in(f, &f->args[2], n, "the middle index");
    if (middle == 0 || middle == n) return;
    par_expr *old = par_stored(f, x, n);
    PAR_ALL_OR_NOTHING(f) {
        par_assign(f, x, par_slice(f, old, middle), n - middle);
        par_assign(f, par_slice(f, x, n - middle), old, middle);
    }
}

PAR_ALGORITHM(shuffle) {
    int64_t n = par_length(f, f->args);
    par_expr *x = par_in_place(f, &f->args[0], n, "the range");
    par_wide seed = par_number_value(f, &f->args[2], "the seed");
    if (seed.id == PAR_F64) par_throw(f, PAR_ERROR_TYPE, "the seed is a floating-point number; pass an integer");
    if (n < 2) return;
    int bits = 64 - __builtin_clzll((uint64_t)(n - 1) | 0xff);
    par_expr *index =
        PAR_APPLY_OWN(f, shuffled_index, par_position(f), par_integer(f, PAR_U64, n), par_integer(f, PAR_I32, bits),
                      par_integer(f, PAR_U64, (int64_t)par_random_bits(0, seed.u)));
    par_assign(f, x, par_at(f, par_stored(f, x, n), n, index), n);
}
