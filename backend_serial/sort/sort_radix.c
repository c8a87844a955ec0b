/* Sorting in a built-in order. A survey of the keys picks the method. The general one is a stable radix sort, which
 * splits by leading digits until a bucket is small, and then sorts that by vectors. */
#include "backend_serial/sort/sort.h"
#include "backend_serial/tuning.h"

#define INLINE __attribute__((always_inline)) static inline

enum { BLOCK = 512 }; /* digits worked out at a time */

/* Calls f(key size, value size, ...) with both as constants. */
#define WITH_VALUE_SIZE(key, sizes, f, ...) \
    ((sizes).value == 0 ? f(key, 0, __VA_ARGS__) : (sizes).value == 4 ? f(key, 4, __VA_ARGS__) : f(key, 8, __VA_ARGS__))
#define WITH_SIZES(sizes, ...)                                   \
    ((sizes).key == 4   ? WITH_VALUE_SIZE(4, sizes, __VA_ARGS__) \
     : (sizes).key == 8 ? WITH_VALUE_SIZE(8, sizes, __VA_ARGS__) \
     : (sizes).key == 2 ? WITH_VALUE_SIZE(2, sizes, __VA_ARGS__) \
                        : WITH_VALUE_SIZE(1, sizes, __VA_ARGS__))

INLINE void move(size_t key, size_t value, par_items from, size_t i, par_items to, size_t k) {
    memcpy(to.keys + k * key, from.keys + i * key, key);
    if (value) memcpy(to.values + k * value, from.values + i * value, value);
}

/* The processor's own prefetcher cannot follow this many streams. */
INLINE void scatter(size_t key, size_t value, par_items from, size_t count, const uint32_t *buckets, par_items to,
                    size_t *next) {
    for (size_t i = 0; i < count; i++) {
        size_t k = next[buckets[i]]++;
        move(key, value, from, i, to, k);
        __builtin_prefetch((void *)((uintptr_t)to.keys + k * key + 64), 1);
        if (value) __builtin_prefetch((void *)((uintptr_t)to.values + k * value + 64), 1);
    }
}

INLINE void gather(size_t key, size_t value, par_items from, size_t count, const uint32_t *tags, uint32_t mask,
                   par_items to) {
    for (size_t k = 0; k < count; k++) move(key, value, from, tags[k] & mask, to, k);
}

par_digit par_leading_digit(par_survey survey, int bits) {
    uint64_t span = survey.high - survey.low;
    int shift = par_bit_width(span) > bits ? par_bit_width(span) - bits : 0;
    return (par_digit){survey.low, shift, (size_t)(span >> shift) + 1};
}

__attribute__((noinline)) void par_radix_count(const par_sorter *sorter, par_digit digit, const char *keys,
                                               size_t count, size_t *counts) {
    uint32_t digits[BLOCK];
    for (size_t first = 0; first < count; first += BLOCK) {
        size_t n = count - first < BLOCK ? count - first : BLOCK;
        sorter->kernels->digits(sorter->order, digit, keys + first * sorter->sizes.key, n, digits);
        for (size_t i = 0; i < n; i++) counts[digits[i]]++;
    }
}

__attribute__((noinline)) void par_radix_scatter(const par_sorter *sorter, par_digit digit, const uint16_t *bucket_of,
                                                 par_items from, size_t count, par_items to, size_t *next) {
    uint32_t buckets[BLOCK];
    for (size_t first = 0; first < count; first += BLOCK) {
        size_t n = count - first < BLOCK ? count - first : BLOCK;
        par_items block = par_items_at(sorter->sizes, from, first);
        sorter->kernels->digits(sorter->order, digit, block.keys, n, buckets);
        if (bucket_of)
            for (size_t i = 0; i < n; i++) buckets[i] = bucket_of[buckets[i]];
        WITH_SIZES(sorter->sizes, scatter, block, n, buckets, to, next);
    }
}

static void sort_part(const par_sorter *sorter, par_items home, par_items spare, size_t first, size_t last,
                      bool in_spare) {
    par_radix_sort(sorter, par_items_at(sorter->sizes, home, first), par_items_at(sorter->sizes, spare, first),
                   last - first, in_spare);
}

enum { WORD_BITS = 64, LEAF_WORDS = PAR_RADIX_LEAF / WORD_BITS };

static bool has_bit(const uint64_t *bits, size_t i) { return bits[i / WORD_BITS] >> i % WORD_BITS & 1; }

/* Packs each key's leading bits and its place into one tag. No two tags are equal, so sorting them is stable. Sets bit
 * i of `undecided` if those bits do not settle the order of items i - 1 and i. */
__attribute__((noinline)) static void sort_leading_bits(const par_sorter *sorter, par_survey survey, par_items home,
                                                        par_items spare, size_t count, bool in_spare,
                                                        uint64_t *undecided) {
    uint32_t tags[PAR_RADIX_LEAF];
    int place_bits = par_bit_width(count - 1);
    uint32_t place_mask = (1U << place_bits) - 1;
    par_digit digit = par_leading_digit(survey, 31 - place_bits);
    sorter->kernels->digits(sorter->order, digit, in_spare ? spare.keys : home.keys, count, tags);
    if (!in_spare) par_copy_items(sorter->sizes, home, count, spare);
    sorter->tag_kernels->sort_tagged(tags, count, place_bits);
    WITH_SIZES(sorter->sizes, gather, spare, count, tags, place_mask, home);
    if (!digit.shift) return;
    for (size_t i = 1; i < count; i++)
        if ((tags[i - 1] ^ tags[i]) <= place_mask) undecided[i / WORD_BITS] |= (uint64_t)1 << i % WORD_BITS;
}

/* The tags have left the stack before the undecided runs are sorted. */
__attribute__((noinline)) static void sort_by_tags(const par_sorter *sorter, par_survey survey, par_items home,
                                                   par_items spare, size_t count, bool in_spare) {
    uint64_t undecided[LEAF_WORDS] = {0};
    sort_leading_bits(sorter, survey, home, spare, count, in_spare, undecided);
    for (size_t i = 0; i < count;) {
        uint64_t ahead = undecided[i / WORD_BITS] >> i % WORD_BITS;
        if (!ahead) {
            i += WORD_BITS - i % WORD_BITS;
            continue;
        }
        i += (size_t)__builtin_ctzll(ahead);
        size_t first = i - 1;
        while (i < count && has_bit(undecided, i)) i++;
        sort_part(sorter, home, spare, first, i, false);
    }
}

__attribute__((noinline)) static void sort_by_buckets(const par_sorter *sorter, par_survey survey, par_items home,
                                                      par_items spare, size_t count, bool in_spare) {
    int bits = par_bit_width(count / PAR_RADIX_BUCKET);
    if (bits > PAR_RADIX_BITS || par_bit_width(survey.high - survey.low) <= PAR_RADIX_BITS) bits = PAR_RADIX_BITS;
    par_digit digit = par_leading_digit(survey, bits);
    par_items from = in_spare ? spare : home;

    /* No longer than it must be: the levels share a key's 64 bits, so together they then take at most 16 KiB. */
    size_t next[digit.bins];
    memset(next, 0, sizeof next);
    par_radix_count(sorter, digit, from.keys, count, next);
    for (size_t b = 0, start = 0; b < digit.bins; b++) {
        size_t size = next[b];
        next[b] = start, start += size;
    }
    par_radix_scatter(sorter, digit, NULL, from, count, in_spare ? home : spare, next);
    if (digit.shift)
        for (size_t b = 0; b < digit.bins; b++) sort_part(sorter, home, spare, b ? next[b - 1] : 0, next[b], !in_spare);
    else if (!in_spare)
        par_copy_items(sorter->sizes, spare, count, home);
}

static bool is_worth_counting(const par_sorter *sorter, par_survey survey, size_t count) {
    uint64_t span = survey.high - survey.low;
    return par_is_countable(sorter) && span < PAR_COUNTING_BINS && span < count / PAR_COUNTING_REPEATS;
}

__attribute__((noinline)) static void sort_by_counting(const par_sorter *sorter, par_survey survey, const char *keys,
                                                       size_t count, char *to) {
    par_digit digit = {survey.low, 0, (size_t)(survey.high - survey.low) + 1};
    size_t ends[PAR_COUNTING_BINS];
    memset(ends, 0, digit.bins * sizeof *ends);
    par_radix_count(sorter, digit, keys, count, ends);
    for (size_t b = 1; b < digit.bins; b++) ends[b] += ends[b - 1];
    sorter->kernels->spell_out(sorter->order, survey.low, ends, 0, count, to);
}

void par_mirror(const par_sorter *sorter, par_items items, size_t count, size_t first, size_t last) {
    sorter->kernels->mirror(items.keys, count, first, last);
    if (sorter->value_kernels) sorter->value_kernels->mirror(items.values, count, first, last);
}

/* Whether the quicksort can start at once: the keys are few, or the first show that a survey would find no short cut.
 */
static bool is_plainly_quick(const par_sorter *sorter, const char *keys, size_t count) {
    if (!par_is_always_quick(sorter)) return false;
    if (count <= PAR_SORT_UNSURVEYED) return true;
    par_survey glance = sorter->kernels->survey(sorter->order, keys, PAR_SORT_GLANCE);
    return glance.falls && glance.rises && !is_worth_counting(sorter, glance, count);
}

void par_radix_sort(const par_sorter *sorter, par_items home, par_items spare, size_t count, bool in_spare) {
    if (!count) return;
    const char *keys = in_spare ? spare.keys : home.keys;
    if (is_plainly_quick(sorter, keys, count)) {
        sorter->kernels->quicksort(sorter->order, keys, count, home.keys);
        return;
    }
    if (count <= PAR_SORT_UNSURVEYED && sorter->sizes.key <= sizeof(uint16_t)) { /* a tag holds all of such a key */
        sort_by_tags(sorter, (par_survey){.high = UINT16_MAX}, home, spare, count, in_spare);
        return;
    }
    par_survey survey = sorter->kernels->survey(sorter->order, keys, count);
    if (!survey.falls || par_is_reversed(sorter, survey)) {
        if (in_spare) par_copy_items(sorter->sizes, spare, count, home);
        if (survey.falls) par_mirror(sorter, home, count, 0, count / 2);
    } else if (is_worth_counting(sorter, survey, count)) {
        sort_by_counting(sorter, survey, keys, count, home.keys);
    } else if (sorter->kernels->quicksort && !par_minds_ties(sorter, survey.twins)) {
        sorter->kernels->quicksort(sorter->order, keys, count, home.keys);
    } else if (count <= PAR_RADIX_LEAF) {
        sort_by_tags(sorter, survey, home, spare, count, in_spare);
    } else {
        sort_by_buckets(sorter, survey, home, spare, count, in_spare);
    }
}
