#include "dispatch/packed_key.h"

#include "dispatch/arguments/functor.h"

#include <math.h>
#include <string.h>

enum { WORD = sizeof(uint64_t), MOST_NUMBERS = 64 };

// clang-format off
/* The rank of a float is its bits, with those of a negative one turned round. NaNs come last in both directions. */
#define RANK(name, Float, Bits) \
    PAR_FUNCTION(Bits, name, (Float x, Bits reverse), { \
        Bits bits, sign = (Bits)1 << (8 * sizeof x - 1); \
        memcpy(&bits, &x, sizeof x); \
        bits = x == 0 ? sign : bits & sign ? ~bits : bits | sign; \
        return x != x ? ~(Bits)0 : bits ^ reverse; \
    });

#define LONG_KEY(words) \
    PAR_CODE(typedef struct { uint64_t word[words]; } key_of_##words;); \
    PAR_FUNCTION(bool, below_of_##words, (const key_of_##words *a, const key_of_##words *b, int lowest), { \
        int k = words - 1; \
        while (k > lowest && a->word[k] == b->word[k]) k--; \
        return a->word[k] < b->word[k]; \
    });
#define LONG_KEY_ROW(words) {words, (void (*)(void))below_of_##words},
#define LONG_KEYS(X) X(2) X(3) X(4) X(8) X(16) X(48)

RANK(rank_of_float, float, uint32_t)
RANK(rank_of_double, double, uint64_t)
/* NOLINTNEXTLINE(clang-analyzer-core.*): `lowest` is a word of the key */
LONG_KEYS(LONG_KEY)

static const struct long_key {
    size_t words;
    void (*below)(void);
} long_keys[] = {LONG_KEYS(LONG_KEY_ROW) {0, NULL}};
// clang-format on

/* What the numbers of a zip, and of those inside it, add up to. */
typedef struct {
    size_t bytes;
    int count;
    bool has_float;
} census;

static void count_numbers(const par_frame *f, par_type type, census *c) {
    if (par_kind_of(f, type) == PAR_ZIPPED) {
        const par_tuple *zip = par_tuple_of(f, type);
        for (int k = 0; k < zip->count; k++) count_numbers(f, zip->part[k], c);
        return;
    }
    c->bytes += type.parts == PAR_HALF_PARTS ? sizeof(float) : type.size;
    c->count++;
    c->has_float |= !par_is_integer(type);
}

static census census_of(const par_frame *f, par_type zip) {
    census c = {0};
    count_numbers(f, zip, &c);
    return c;
}

/* A key that carries its zip has that in its lowest words. */
static size_t carried_bytes(const par_tuple *key) {
    return key->carries_zip ? par_round_up(key->part[0].size, WORD) : 0;
}

par_range par_ranked_words(const par_frame *f, par_type key) {
    const par_tuple *t = par_tuple_of(f, key);
    return (par_range){(int64_t)(carried_bytes(t) / WORD), par_ceil_div((int64_t)census_of(f, t->part[0]).bytes, WORD)};
}

par_expr *par_packed_order(par_frame *f, par_type zip, bool descending, bool keep) {
    census c = census_of(f, zip);
    const par_tuple tuple = {PAR_PACKED_KEY, 1, {zip}, .descending = descending, keep && c.has_float};
    size_t bytes = carried_bytes(&tuple) + c.bytes;
    if (bytes <= WORD) {
        par_type key = par_with_parts(f, par_word_of(bytes <= 2 ? 2 : bytes <= 4 ? 4 : 8), &tuple);
        return par_comparison(f, PAR_ASCENDING, par_operand(f, key, 0), par_operand(f, key, 1));
    }
    const struct long_key *size = long_keys;
    while (size->words && size->words * WORD < bytes) size++;
    if (!size->words || c.count > MOST_NUMBERS)
        par_throw(f, PAR_ERROR_ARGUMENT, "the par_zip has %d numbers, too many for a built-in order; pass a comparator",
                  c.count);
    par_type key = par_with_parts(f, (par_type){PAR_STRUCT, (uint16_t)(size->words * WORD), WORD, 0}, &tuple);
    par_expr *lowest = par_integer(f, PAR_I32, par_ranked_words(f, key).first);
    return par_apply_own(f, size->below, 3, (par_expr *[]){par_operand(f, key, 0), par_operand(f, key, 1), lowest});
}

bool par_key_unpacks(const par_frame *f, par_type key) {
    const par_tuple *t = par_tuple_of(f, key);
    return t->kind == PAR_PACKED_KEY && (t->carries_zip || !census_of(f, t->part[0]).has_float);
}

/* Turns an integer's bits into its rank, and back. */
static par_expr *flipped(par_frame *f, par_expr *bits, par_type integer, bool descending) {
    uint64_t flip =
        (par_is_signed(integer) ? UINT64_C(1) << (8 * integer.size - 1) : 0) ^ (descending ? UINT64_MAX : 0);
    return flip ? par_arithmetic(f, PAR_OP_BIT_XOR_, bits, par_integer(f, bits->type.id, (int64_t)flip)) : bits;
}

static par_expr *rank_of(par_frame *f, par_expr *x, bool descending) {
    x = par_widen_half(f, x);
    par_expr *reverse = par_integer(f, par_word_of(x->type.size).id, descending ? -1 : 0);
    if (x->type.id == PAR_F32) return PAR_APPLY_OWN(f, rank_of_float, x, reverse);
    if (x->type.id == PAR_F64) return PAR_APPLY_OWN(f, rank_of_double, x, reverse);
    return flipped(f, par_cast(f, x, reverse->type.id), x->type, descending);
}

typedef struct {
    bool descending;
    size_t end; /* of the next rank */
    int count;
    par_expr *value[MOST_NUMBERS + 1];
    uint16_t *offset;
} packing;

static packing begin_packing(par_frame *f, const par_tuple *key) {
    return (packing){key->descending, .end = carried_bytes(key) + census_of(f, key->part[0]).bytes};
}

static void add_ranks(par_frame *f, par_expr *x, packing *p) {
    if (par_kind_of(f, x->type) == PAR_ZIPPED) {
        for (int k = 0; k < par_tuple_of(f, x->type)->count; k++) add_ranks(f, par_part_of(f, x, k), p);
        return;
    }
    par_expr *rank = p->value[p->count] = rank_of(f, x, p->descending);
    p->offset[p->count++] = (uint16_t)(p->end -= rank->type.size);
}

par_expr *par_pack_key(par_frame *f, par_expr *zip, par_type key, const char *role) {
    const par_tuple *t = par_tuple_of(f, key);
    zip = par_convert(f, zip, t->part[0], role);
    par_let let = t->carries_zip ? par_begin_let(f, zip, NULL) : par_begin_split(f, zip);
    packing p = begin_packing(f, t);
    p.offset = par_new(f, (MOST_NUMBERS + 1) * sizeof *p.offset, alignof(uint16_t));
    add_ranks(f, let.x[0], &p);
    if (t->carries_zip) p.value[p.count] = let.x[0], p.offset[p.count++] = 0;
    return par_end_let(f, let, par_assemble(f, key, p.count, p.value, p.offset));
}

static par_expr *take_ranks(par_frame *f, par_expr *key, par_type type, packing *p) {
    if (par_kind_of(f, type) == PAR_ZIPPED) {
        const par_tuple *zip = par_tuple_of(f, type);
        par_expr *parts[PAR_MAX_PARTS];
        for (int k = 0; k < zip->count; k++) parts[k] = take_ranks(f, key, zip->part[k], p);
        return par_from_parts(f, type, parts);
    }
    par_expr *rank = par_bytes_of(f, key, p->end -= type.size, par_word_of(type.size));
    return par_cast(f, flipped(f, rank, type, p->descending), type.id);
}

par_expr *par_unpack_key(par_frame *f, par_expr *key) {
    const par_tuple *t = par_tuple_of(f, key->type);
    if (t->carries_zip) return par_bytes_of(f, key, 0, t->part[0]);
    par_let let = par_begin_let(f, key, NULL);
    packing p = begin_packing(f, t);
    return par_end_let(f, let, take_ranks(f, let.x[0], t->part[0], &p));
}
