/* A template: the kernels of sort_keys.h, for keys of KEY_BITS bits. */
#include "backend_serial/sort/sort_keys.h"

#define INLINE __attribute__((always_inline)) static inline

/* The keys may really be floats. */
typedef PAR_CAT_(PAR_CAT_(uint, KEY_BITS), _t) __attribute__((may_alias)) word;
typedef PAR_CAT_(PAR_CAT_(int, KEY_BITS), _t) __attribute__((may_alias)) key;

#define ONES ((word)-1)
#define SIGN ((word)((word)1 << (KEY_BITS - 1)))
#define FRACTION ((word)(KEY_BITS == 64 ? (UINT64_C(1) << 52) - 1 : (UINT64_C(1) << 23) - 1))
#define INFINITE ((word)(ONES & ~SIGN & ~FRACTION))

static inline bool has_floats(par_key_order order) { return KEY_BITS >= 32 && order.is_float; }
static inline word spread_sign(word bits) { return (word)((key)bits >> (KEY_BITS - 1)); }
static inline word direction(par_key_order order) { return order.descending ? ONES : 0; }
static inline word integer_flip(par_key_order order) { return direction(order) ^ (order.is_signed ? SIGN : 0); }

INLINE word rank_of(word bits, bool is_float, word flip) {
    if (!is_float) return bits ^ flip;
    word magnitude = bits & (word)~SIGN, negative = spread_sign(bits ^ flip);
    return (word)(((magnitude ^ negative) - negative) ^ SIGN) | spread_sign((word)(INFINITE - magnitude));
}

INLINE word is_twin(word bits) { return (word)(bits == SIGN) | (word)((key)(bits & ~SIGN) > (key)INFINITE); }

INLINE par_survey survey_as(const word *keys, size_t count, bool is_float, word flip) {
    /* Signed, since only AVX-512 compares unsigned numbers. */
    key low = (key)(rank_of(keys[0], is_float, flip) ^ SIGN), high = low;
    word rises = 0, falls = 0, least_change = ONES, twins = is_float && is_twin(keys[0]);
    for (size_t i = 1; i < count; i++) {
        key before = (key)(rank_of(keys[i - 1], is_float, flip) ^ SIGN);
        key here = (key)(rank_of(keys[i], is_float, flip) ^ SIGN);
        low = here < low ? here : low;
        high = here > high ? here : high;
        /* Without tests, on which GCC would branch instead of vectorising. */
        key greater = here > before ? here : before;
        word change = (word)(here ^ before);
        rises |= (word)(greater ^ before), falls |= (word)(greater ^ here);
        least_change = change < least_change ? change : least_change;
        if (is_float) twins |= is_twin(keys[i]);
    }
    return (par_survey){(word)((word)low ^ SIGN), (word)((word)high ^ SIGN), rises, falls, !least_change, twins};
}

static par_survey survey(par_key_order order, const void *keys, size_t count) {
    return has_floats(order) ? survey_as(keys, count, true, direction(order))
                             : survey_as(keys, count, false, integer_flip(order));
}

INLINE void digits_as(par_digit digit, const word *keys, size_t count, uint32_t *restrict out, bool is_float,
                      word flip) {
    for (size_t i = 0; i < count; i++)
        out[i] = (uint32_t)((word)(rank_of(keys[i], is_float, flip) - (word)digit.low) >> digit.shift);
}

static void digits(par_key_order order, par_digit digit, const void *keys, size_t count, uint32_t *out) {
    if (has_floats(order))
        digits_as(digit, keys, count, out, true, direction(order));
    else
        digits_as(digit, keys, count, out, false, integer_flip(order));
}

static void mirror(void *keys, size_t count, size_t first, size_t last) {
    word *restrict low = keys, *restrict high = (word *)keys + count - 1;
    for (size_t i = first; i < last; i++) {
        word held = low[i];
        low[i] = *(high - i), *(high - i) = held;
    }
}

static void spell_out(par_key_order order, uint64_t low, const size_t *ends, size_t first, size_t last, void *keys) {
    for (size_t b = 0; first < last; b++) {
        word bits = (word)(low + b) ^ integer_flip(order);
        for (size_t end = ends[b] < last ? ends[b] : last; first < end; first++) ((word *)keys)[first] = bits;
    }
}

#if KEY_BITS >= 32
#include "backend_serial/sort/sort_quick.h"

/* Unlike ranks, codes keep every bit. By sign and magnitude, half of the NaNs come first; taking away their number
 * wraps them round to the end. */
static coding coding_of(par_key_order order) {
    if (order.is_float) return (coding){~SIGN, direction(order), FRACTION};
    return (coding){0, integer_flip(order) ^ SIGN, 0};
}

static void quicksort(par_key_order order, const void *from, size_t count, void *to) {
    sort_coded(coding_of(order), from, count, to);
}
#endif

#if KEY_BITS == 32
static void sort_tagged(uint32_t *tags, size_t count, int shift) {
    for (uint32_t i = 0; i < (uint32_t)count; i++) tags[i] = tags[i] << shift | i;
    sort_coded((coding){0, 0, 0}, tags, count, tags);
}
#endif

const par_key_kernels PAR_ISA_NAME(PAR_CAT_(par_keys, KEY_BITS)) = {
    .survey = survey,
    .digits = digits,
    .mirror = mirror,
    .spell_out = spell_out,
#if KEY_BITS >= 32
    .quicksort = quicksort,
#endif
#if KEY_BITS == 32
    .sort_tagged = sort_tagged,
#endif
};
