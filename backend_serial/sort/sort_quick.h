/* Part of the sort_kernels.h template: an in-place quicksort of signed keys, a vector at a time. */
#include "backend_serial/tuning.h"

#include <string.h>

#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

#include "backend_serial/sort/sort_vector.h"

enum {
    ROWS = 16,           /* vectors in the largest sorting network */
    LEAF = ROWS * LANES, /* keys in it */
    BATCH = ROWS / 2,    /* vectors that a partition reads from one side in a row */
};

#define KEY_MIN ((key)SIGN)
#define KEY_MAX ((key)~SIGN)

INLINE vec splat(key x) { return (vec){0} + x; }
INLINE void store(key *p, vec v) { memcpy(p, &v, sizeof v); }
INLINE vec load(const key *p) {
    vec v;
    memcpy(&v, p, sizeof v);
    return v;
}

/* A reversible map from the caller's bits to the signed keys that are sorted. */
typedef struct {
    word if_negative, flip, bias;
} coding;

#if LANES > 1
typedef PAR_CAT_(PAR_CAT_(uint, KEY_BITS), _t) unsigned_vec __attribute__((vector_size(sizeof(vec))));
#else
typedef word unsigned_vec;
#endif

INLINE vec fold_negatives(coding c, vec v) { return v ^ (v >> (KEY_BITS - 1) & (key)c.if_negative); }
INLINE vec encode(coding c, vec v) { return (vec)(((unsigned_vec)fold_negatives(c, v) ^ c.flip) - c.bias); }
INLINE vec decode(coding c, vec v) { return fold_negatives(c, (vec)(((unsigned_vec)v + c.bias) ^ c.flip)); }

INLINE void exchange(vec *a, vec *b) {
    vec low = lower(*a, *b);
    *b = higher(*a, *b), *a = low;
}

/* Exchanges rows that lie `distance` apart, then half as far, and so on. */
INLINE void clean_rows(vec *v, int rows, int distance) {
    UNROLLED for (int level = 3; level >= 0; level--) {
        UNROLLED for (int r = 0; r < rows; r++) {
            if (1 << level <= distance && !(r >> level & 1)) exchange(&v[r], &v[r + (1 << level)]);
        }
    }
}

#if LANES > 1
INLINE vec swap_lanes(vec v, int bits) { return shuffle(v, v, LANE_NUMBERS ^ bits); }
INLINE vec blend(vec clear, vec set, int bit) {
    return shuffle(clear, set, LANE_NUMBERS + (LANE_NUMBERS & bit) * (LANES / bit));
}

/* Merges neighbouring groups of `width` columns. */
INLINE void merge_columns(vec *v, int rows, int width) {
    UNROLLED for (int r = 0; r < (rows + 1) / 2; r++) {
        vec low = v[r], high = swap_lanes(v[rows - 1 - r], 2 * width - 1);
        exchange(&low, &high);
        v[rows - 1 - r] = swap_lanes(blend(high, low, width), 2 * width - 1);
        v[r] = blend(low, high, width);
    }
    UNROLLED for (int level = 2; level >= 0; level--) {
        UNROLLED for (int r = 0; r < rows; r++) {
            if (1 << level >= width) continue;
            vec other = swap_lanes(v[r], 1 << level);
            v[r] = blend(lower(v[r], other), higher(v[r], other), 1 << level);
        }
    }
    clean_rows(v, rows, rows / 2);
}

INLINE void interleave_rows(vec *v, int rows) {
    vec zip = (LANE_NUMBERS >> 1) + (LANE_NUMBERS & 1) * LANES, was[ROWS];
    UNROLLED for (int r = 0; r < rows; r++) was[r] = v[r];
    UNROLLED for (int r = 0; r < rows; r++) v[r] = shuffle(was[r / 2], was[(r + rows) / 2], zip + r % 2 * LANES / 2);
}
#endif

/* A bitonic network. It sorts column by column, since an exchange between rows needs no shuffle, and then transposes.
 */
INLINE void sort_rows(vec *v, int rows) {
    UNROLLED for (int level = 0; level < 4; level++) {
        if (1 << level >= rows) continue;
        UNROLLED for (int r = 0; r < rows; r++) {
            if (!(r >> level & 1)) exchange(&v[r], &v[r ^ ((2 << level) - 1)]);
        }
        clean_rows(v, rows, (1 << level) / 2);
    }
#if LANES > 1
    UNROLLED for (int level = 0; level < 4; level++) {
        if (1 << level < LANES) merge_columns(v, rows, 1 << level);
    }
    UNROLLED for (int level = 0; level < 4; level++) {
        if (1 << level < rows) interleave_rows(v, rows);
    }
#endif
}

/* More than half of the rows hold keys. */
INLINE void sort_in_rows(coding c, key *keys, int count, int rows) {
    vec v[ROWS];
    UNROLLED for (int r = 0; r < rows; r++) {
        v[r] = r < rows / 2 ? load(keys + r * LANES) : load_some(keys + r * LANES, count - r * LANES, splat(KEY_MAX));
    }
    sort_rows(v, rows);
    UNROLLED for (int r = 0; r < rows; r++) {
        if (r < rows / 2)
            store(keys + r * LANES, decode(c, v[r]));
        else
            store_some(keys + r * LANES, count - r * LANES, decode(c, v[r]));
    }
}

/* Sorts up to LEAF keys, and decodes them. */
__attribute__((noinline)) static void sort_leaf(const coding *c, key *keys, int count) {
    if (count > 8 * LANES)
        sort_in_rows(*c, keys, count, 16);
    else if (count > 4 * LANES)
        sort_in_rows(*c, keys, count, 8);
    else if (count > 2 * LANES)
        sort_in_rows(*c, keys, count, 4);
    else if (count > LANES)
        sort_in_rows(*c, keys, count, 2);
    else
        sort_in_rows(*c, keys, count, 1);
}

/* The free places of a partition lie from `left` up, and from `right` down. */
typedef struct {
    key *left, *right;
} gap;

/* Stores the whole vector on both sides, and then keeps what belongs there of its first `count` lanes. */
INLINE void deal(gap *to, vec v, vec pivot, unsigned count) {
    unsigned bits = above(v, pivot) & ((1U << count) - 1);
    size_t high = count_lanes(bits);
    v = split(v, bits);
    store(to->left, v);
    store(to->right - LANES, v);
    to->left += count - high, to->right -= high;
}

/* Deals `vectors` vectors from the side of the unread keys that has less room. Both sides then have enough. */
INLINE void deal_next(gap *to, gap *unread, vec pivot, int vectors) {
    const key *from;
    uintptr_t ahead;
    if (unread->left - to->left <= BATCH * LANES) {
        from = unread->left, unread->left += vectors * LANES;
        ahead = (uintptr_t)from + PAR_PARTITION_AHEAD;
    } else {
        unread->right -= vectors * LANES, from = unread->right;
        ahead = (uintptr_t)from - PAR_PARTITION_AHEAD;
    }
    UNROLLED for (size_t at = 0; at < (size_t)vectors * sizeof(vec); at += 64) __builtin_prefetch((void *)(ahead + at));
    vec v[BATCH];
    UNROLLED for (int k = 0; k < vectors; k++) v[k] = load(from + k * LANES);
    UNROLLED for (int k = 0; k < vectors; k++) deal(to, v[k], pivot, LANES);
}

/* Moves the keys above the pivot, of more than LEAF, to the end. Returns how many others there are. */
static size_t partition(key *keys, size_t count, key pivot_key) {
    vec pivot = splat(pivot_key), held[2 * BATCH];
    gap to = {keys, keys + count}, unread = {keys + BATCH * LANES, keys + count - BATCH * LANES};
    UNROLLED for (int k = 0; k < BATCH; k++) {
        held[k] = load(keys + k * LANES), held[BATCH + k] = load(unread.right + k * LANES);
    }
    if (LANES > 1) {
        deal(&to, load(unread.left), pivot, count % LANES);
        unread.left += count % LANES;
    }
    for (size_t odd = count / LANES % BATCH; odd; odd--) deal_next(&to, &unread, pivot, 1);
    while (unread.left != unread.right) deal_next(&to, &unread, pivot, BATCH);
    UNROLLED for (int k = 0; k < 2 * BATCH; k++) deal(&to, held[k], pivot, LANES);
    return (size_t)(to.left - keys);
}

INLINE vec median(vec a, vec b, vec c) { return higher(lower(a, b), lower(higher(a, b), c)); }
INLINE vec median_at(const key *keys, size_t step) {
    return median(load(keys), load(keys + step), load(keys + 2 * step));
}

static key choose_pivot(const key *keys, size_t count) {
    size_t step = (count - LANES) / 9;
    keys += step / 2;
    vec v[ROWS];
    v[0] = median(median_at(keys, 3 * step), median_at(keys + step, 3 * step), median_at(keys + 2 * step, 3 * step));
    sort_rows(v, 1);
    key sample[LANES];
    store(sample, v[0]);
    return sample[LANES / 2];
}

/* All keys lie in [low, high], which ends the work on equal keys early. After a few lopsided splits in a row comes one
 * at the middle of that interval, which can be halved only KEY_BITS times, so no input is quadratic. */
static void sort_between(const coding *c, key *keys, size_t count, key low, key high) {
    unsigned lopsided = 0;
    while (count > LEAF && low < high) {
        key pivot = choose_pivot(keys, count);
        if (lopsided % 4 == 3) pivot = low + (key)(((word)high - (word)low) / 2);
        if (pivot == high) pivot--;
        size_t left = partition(keys, count, pivot), right = count - left;
        lopsided = (left < right ? left : right) < count / 16 ? lopsided + 1 : 0;
        if (left < right) {
            sort_between(c, keys, left, low, pivot);
            keys += left, count = right, low = pivot + 1;
        } else {
            sort_between(c, keys + left, right, pivot + 1, high);
            count = left, high = pivot;
        }
    }
    if (count <= LEAF) {
        sort_leaf(c, keys, (int)count);
        return;
    }
    vec same = decode(*c, splat(low));
    for (size_t i = 0; i < count - LANES; i += LANES) store(keys + i, same);
    store(keys + count - LANES, same);
}

static void sort_coded(coding c, const void *from, size_t count, void *to) {
    const key *in = from;
    key *keys = to;
    if (in != keys || c.flip || c.bias) {
        size_t i = 0;
        for (; i + LANES <= count; i += LANES) store(keys + i, encode(c, load(in + i)));
        if (i < count) store_some(keys + i, (int)(count - i), encode(c, load_some(in + i, (int)(count - i), splat(0))));
    }
    sort_between(&c, keys, count, KEY_MIN, KEY_MAX);
}
