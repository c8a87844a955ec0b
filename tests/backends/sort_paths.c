/* Reaches each path of the CPU sorts, merges and set operations, on both sides of each threshold. It is run once for
 * each instruction set. */
#include "../../backend_omp/tuning.h"
#include "../../backend_serial/tuning.h"
#include "support/harness.h"
#include "support/sequence.h"

enum { WIDEST_NETWORK = 256, SPREAD = 2 * PAR_OMP_RADIX_MIN + 77 };

typedef enum {
    SHUFFLED,
    RISING,
    FALLING,
    FALLING_WITH_TIES,
    RISING_BUT_THE_LAST,
    NARROW,   /* is counted */
    ZEROS,    /* of both signs, and NaNs */
    ONE_HEAP, /* gives lopsided pivots, and a bucket that the whole team must take */
    CLUSTERS, /* differ in their lowest bits alone, which a tag has no room for */
    PATTERNS
} pattern;

static long double pattern_value(pattern p, number_type t, size_t i, size_t n) {
    static const long double zeros[] = {0.0L, -0.0L, NAN, -NAN, 1, -1};
    size_t left = n - i, third = left / 3;
    switch (p) {
    case RISING: return i;
    case FALLING: return left;
    case FALLING_WITH_TIES: return third;
    case RISING_BUT_THE_LAST: return left == 1 ? 0 : i + 1;
    case NARROW: return random_between(3, 18);
    case ZEROS: return zeros[random_below(LENGTH(zeros))];
    case ONE_HEAP: return random_below(20) ? 7 : random_number(t).value;
    case CLUSTERS: return ldexpl(random_between(0, 2), 8 * (int)traits[t].size - 3) + random_between(0, 1 << 13);
    default: return random_number(t).value;
    }
}

static sequence patterned_sequence(pattern p, number_type t, size_t n) {
    sequence x = new_sequence(t, n, DENSE);
    for (size_t i = 0; i < n; i++) put(x, i, convert((number){F64, pattern_value(p, t, i, n)}, t));
    return x;
}

static sequence ints_between(size_t n, int low, int high) {
    sequence x = new_sequence(I32, n, DENSE);
    for (size_t i = 0; i < n; i++) put(x, i, integer(random_between(low, high)));
    return x;
}

typedef struct {
    long double key;
    int place;
} entry;

static int compare_entries(const void *first, const void *second, void *order) {
    const entry *a = first, *b = second;
    if (precedes(*(operator_id *)order, a->key, b->key)) return -1;
    return precedes(*(operator_id *)order, b->key, a->key) ? 1 : a->place - b->place;
}

/* Sorts part of a mirror stably. Where each key came from goes to `places`, unless that is NULL. */
static void sort_mirror(sequence x, size_t first, size_t last, operator_id order, int *places) {
    entry *entries = malloc((last - first + 1) * sizeof *entries);
    CHECK(entries);
    for (size_t i = first; i < last; i++) entries[i - first] = (entry){get(x, i).value, (int)i};
    qsort_r(entries, last - first, sizeof *entries, compare_entries, &order);
    for (size_t i = first; i < last; i++) {
        put(x, i, (number){x.type, entries[i - first].key});
        if (places) places[i] = entries[i - first].place;
    }
    free(entries);
}

/* Sorts the same keys in three ways: as they come, stably, and with values of 4 or 8 bytes. */
static void check_built_in_order(pattern p, number_type t, size_t n) {
    next_case();
    bool directed = p >= RISING && p <= RISING_BUT_THE_LAST;
    operator_id order = directed || random_below(2) ? LESS : GREATER;
    sequence stable = patterned_sequence(p, t, n), loose = new_sequence(t, n, DENSE), keys = new_sequence(t, n, DENSE);
    sequence values = new_sequence(random_below(2) ? I32 : I64, n, DENSE);
    memcpy(loose.first, stable.first, n * traits[t].size);
    memcpy(keys.first, stable.first, n * traits[t].size);
    for (size_t i = 0; i < n; i++) put(values, i, integer((int64_t)i));

    RUN(sort_p(view_of(loose), n, operator_functor(order), queue));
    OK(stable_sort_p(view_of(stable), n, operator_functor(order), queue));
    OK(sort_by_key_p(view_of(keys), n, view_of(values), operator_functor(order), queue));

    int *places = SCRATCH(int, n), sign_surplus = 0;
    sort_mirror(stable, 0, n, order, places);
    memcpy(keys.first, stable.first, n * traits[t].size);
    FETCH(loose.first, n * traits[t].size);
    for (size_t i = 0; i < n; i++) {
        put(values, i, integer(places[i]));
        EQUAL(get(loose, i).value, get(stable, i).value);
        sign_surplus += !signbit(get(loose, i).value) - !signbit(get(stable, i).value);
    }
    EQUAL(sign_surplus, 0);
    VERIFY();
}

static const number_type some_types[] = {I8, U16, U32, I64, F32, F64};

static number_type any_type(void) { return some_types[random_below(LENGTH(some_types))]; }

CPU_TEST(every_network_and_every_remainder_of_a_partition) {
    for (size_t n = 1; n <= 2 * WIDEST_NETWORK + 1; n++) {
        check_built_in_order(SHUFFLED, n % 3 ? I32 : F32, n);
        check_built_in_order(SHUFFLED, n % 3 ? U64 : F64, n);
    }
}

CPU_TEST(every_pattern_at_the_serial_thresholds) {
    const size_t sizes[] = {PAR_SORT_UNSURVEYED, PAR_SORT_UNSURVEYED + 1, PAR_RADIX_LEAF, PAR_RADIX_LEAF + 1,
                            PAR_RADIX_LEAF * 4};
    for (size_t k = 0; k < LENGTH(sizes); k++)
        for (pattern p = 0; p < PATTERNS; p++)
            for (size_t t = 0; t < LENGTH(some_types); t++) check_built_in_order(p, some_types[t], sizes[k]);
}

BACKEND_TEST(every_pattern_in_buckets) {
    for (pattern p = 0; p < PATTERNS; p++) {
        check_built_in_order(p, p % 2 ? I32 : U64, fit(SPREAD));
        check_built_in_order(p, p % 2 ? F64 : F32, fit(SPREAD));
    }
    check_built_in_order(SHUFFLED, U8, fit(PAR_OMP_BYTE_MIN - 1));
    check_built_in_order(SHUFFLED, U16, fit(SPREAD));
}

TEST(where_a_team_takes_over) {
    for (size_t n = PAR_OMP_RADIX_MIN / 2; n <= PAR_OMP_RADIX_MIN; n *= 2) {
        check_built_in_order(SHUFFLED, any_type(), fit(n - 1));
        check_built_in_order(SHUFFLED, any_type(), fit(n));
    }
    check_built_in_order(SHUFFLED, I8, fit(PAR_OMP_BYTE_MIN));
}

CPU_TEST(the_widest_span_that_is_counted) {
    FOR_CASES(k, 4) {
        int span = PAR_COUNTING_BINS - 1 + k % 2, low = k < 2 ? INT_MIN : INT_MAX - span;
        size_t n = (PAR_COUNTING_BINS + 1) * PAR_COUNTING_REPEATS;
        sequence x = ints_between(n, low, low + span);
        put(x, 0, integer(low + span));
        put(x, 1, integer(low));
        RUN(sort_p(view_of(x), n, queue));
        sort_mirror(x, 0, n, LESS, NULL);
        VERIFY();
    }
}

/* Each thread sees its own part in order, and only the step from one part to the next is not. */
TEST(disorder_between_parts_is_seen) {
    size_t parts = target.threads ? (size_t)target.threads : 2, n = parts * PAR_OMP_RADIX_MIN;
    FOR_CASES(falling, 2) {
        int *x = NEW(int, n);
        for (size_t i = 0; i < n; i++) x[i] = (int)((falling ? n - 1 - i : i) % PAR_OMP_RADIX_MIN);
        RUN(sort_p(TWIN(x), n, queue));
        for (size_t i = 0; i < n; i++) x[i] = (int)(i / parts);
        VERIFY();
    }
}

/* With a comparator */

PAR_CODE(
    typedef struct { int key, place; } pair;
    typedef struct { int key, place, cargo[9]; } crate; /* so large that it is sorted by its index */
);
PAR_FUNCTION(bool, int_less, (int a, int b), { return a < b; });
PAR_FUNCTION(bool, pair_less, (pair a, pair b), { return a.key < b.key; });
PAR_FUNCTION(bool, crate_less, (const crate *a, const crate *b), { return a->key < b->key; });
PAR_FUNCTION(bool, less_when_turned, (int a, int b, int sign), { return sign * a < sign * b; });

static void check_comparator(pattern p, size_t n) {
    next_case();
    sequence x = patterned_sequence(p, I32, n);
    int *key = (int *)x.first, *keys = NEW(int, n), *places = counting_ints(n), *wide_keys = NEW(int, n);
    int64_t *wide = NEW(int64_t, n);
    pair *pairs = NEW(pair, n);
    crate *crates = NEW(crate, n);
    for (size_t i = 0; i < n; i++) {
        keys[i] = wide_keys[i] = key[i], wide[i] = -(int64_t)i;
        pairs[i] = (pair){key[i], (int)i}, crates[i] = (crate){.key = key[i], .place = (int)i};
    }
    RUN(sort_p(view_of(x), n, int_less, queue));
    OK(sort_by_key_p(TWIN(keys), n, TWIN(places), int_less, queue));
    OK(sort_by_key_p(TWIN(wide_keys), n, TWIN(wide), int_less, queue));
    OK(stable_sort_p(TWIN(pairs), n, pair_less, queue));
    OK(stable_sort_p(TWIN(crates), n, crate_less, queue));
    sort_mirror(x, 0, n, LESS, places);
    for (size_t i = 0; i < n; i++) {
        keys[i] = wide_keys[i] = key[i], wide[i] = -places[i];
        pairs[i] = (pair){key[i], places[i]}, crates[i] = (crate){.key = key[i], .place = places[i]};
    }
    VERIFY();
}

CPU_TEST(every_length_of_a_merged_block) {
    for (size_t n = 1; n <= PAR_MERGE_SORT_BLOCK + 1; n++) check_comparator(SHUFFLED, n);
}

TEST(every_pattern_with_a_comparator) {
    const size_t sizes[] = {PAR_MERGE_SORT_GLANCE, PAR_OMP_MERGE_SORT_MIN - 1, PAR_OMP_MERGE_SORT_MIN,
                            2 * PAR_MERGE_PIECE + 5};
    for (size_t k = 0; k < LENGTH(sizes); k++)
        for (pattern p = 0; p < PATTERNS; p++) check_comparator(p, sizes[k]);
}

TEST(every_pattern_in_sampled_buckets) {
    const size_t sizes[] = {PAR_SAMPLE_SORT_MIN - 1, PAR_SAMPLE_SORT_MIN + 1, 2 * PAR_SAMPLE_CHUNK - 1,
                            2 * PAR_SAMPLE_CHUNK, fit(9 * PAR_SAMPLE_CHUNK + 3)};
    for (size_t k = 0; k < LENGTH(sizes); k++)
        for (pattern p = 0; p < PATTERNS; p++) check_comparator(p, sizes[k]);
}

/* With few values all keys tie with a splitter, and with many the tree is full. Large buckets take a second round. */
TEST(any_number_of_distinct_keys) {
    const int distinct[] = {2, 3, 127, 128, 129, 255, 256, 257, 5000, INT_MAX};
    FOR_CASES(k, LENGTH(distinct)) {
        size_t n = fit(k % 3 ? 20 * PAR_SAMPLE_CHUNK + 1 : 100 * PAR_SAMPLE_CHUNK + 1);
        pair *pairs = NEW(pair, n);
        for (size_t i = 0; i < n; i++) pairs[i] = (pair){(int)random_below((size_t)distinct[k]), (int)i};
        uint64_t before = FINGERPRINT(pairs, n);
        RUN(stable_sort_p(TWIN(pairs), n, pair_less, queue));
        FETCH(pairs, n);
        CHECK(FINGERPRINT(pairs, n) == before);
        for (size_t i = 1; i < n; i++)
            CHECK(pairs[i - 1].key < pairs[i].key ||
                  (pairs[i - 1].key == pairs[i].key && pairs[i - 1].place < pairs[i].place));
    }
}

PAR_CODE(typedef struct { int key, place, cargo[5]; } parcel;);
PAR_FUNCTION(bool, parcel_less, (parcel a, parcel b, unsigned odds), { return odds ? ((unsigned)a.place * 2654435761U + (unsigned)b.place * 2246822519U) >> 28 < odds : a.key < b.key;
});

/* Items this large need few buffers, so a team of three moves them in blocks. The last case's order is none. */
BACKEND_TEST(a_long_range_is_divided_in_place) {
    const int distinct[] = {2, 200, INT_MAX};
    FOR_CASES(k, 2 * LENGTH(distinct) + 1) {
        const size_t n = fit(90 * PAR_SAMPLE_CHUNK + k * 701);
        const unsigned odds = k == 2 * (int)LENGTH(distinct) ? 8 : 0;
        parcel *keys = NEW(parcel, n);
        int64_t *values = NEW(int64_t, n);
        for (size_t i = 0; i < n; i++) {
            int key = (int)random_below((size_t)distinct[k % LENGTH(distinct)]);
            bool in_order = k >= (int)LENGTH(distinct) && i % 50;
            keys[i] = (parcel){.key = in_order ? (int)(i / 3) : key, .place = (int)i}, values[i] = -(int64_t)i;
        }
        uint64_t before = FINGERPRINT(keys, n);
        RUN(sort_by_key_p(TWIN(keys), n, TWIN(values), par_bind(parcel_less, odds), queue));
        FETCH(keys, n);
        FETCH(values, n);
        CHECK(FINGERPRINT(keys, n) == before);
        for (size_t i = 0; i < n; i++) CHECK(values[i] == -keys[i].place);
        for (size_t i = 1; i < n && !odds; i++)
            CHECK(keys[i - 1].key < keys[i].key ||
                  (keys[i - 1].key == keys[i].key && keys[i - 1].place < keys[i].place));
    }
}

TEST(long_segments_are_sampled_side_by_side) {
    enum { SEGMENTS = 40 };
    int64_t *offsets = NEW(int64_t, SEGMENTS + 1);
    offsets[0] = 0;
    for (int s = 0; s < SEGMENTS; s++) offsets[s + 1] = offsets[s] + random_between(0, 3 * PAR_SAMPLE_CHUNK);
    sequence x = ints_between((size_t)offsets[SEGMENTS], -9999, 9999);
    RUN(segmented_sort_p(view_of(x), x.n, TWIN(offsets), SEGMENTS, int_less, queue));
    for (int s = 0; s < SEGMENTS; s++) sort_mirror(x, (size_t)offsets[s], (size_t)offsets[s + 1], LESS, NULL);
    VERIFY();
}

TEST(a_bound_value_reaches_every_comparison) {
    size_t n = fit(SPREAD);
    sequence x = ints_between(n, -1000, 1000);
    RUN(sort_p(view_of(x), n, par_bind(less_when_turned, -1), queue));
    sort_mirror(x, 0, n, GREATER, NULL);
    VERIFY();
}

/* Segments */

/* Lengths are below 2^bits, but for one of `giant` in the middle. */
static int64_t *segment_offsets(size_t segments, int bits, size_t giant) {
    int64_t *offsets = NEW(int64_t, segments + 1);
    offsets[0] = 0;
    for (size_t s = 0; s < segments; s++) {
        size_t length = random_below((size_t)1 << random_between(0, bits));
        offsets[s + 1] = offsets[s] + (int64_t)(giant && s == segments / 2 ? giant : length);
    }
    return offsets;
}

TEST(segments_of_any_mix) {
    const struct {
        size_t segments;
        int bits;
        size_t giant;
    } mixes[] = {
        {PAR_OMP_RADIX_MIN, 3, 0}, {1000, 0, PAR_OMP_RADIX_MIN}, {200, 12, PAR_OMP_RADIX_MIN + 1}, {12, 15, 0}};
    FOR_CASES(k, 2 * LENGTH(mixes)) {
        size_t segments = mixes[k / 2].segments;
        int64_t *offsets = segment_offsets(segments, mixes[k / 2].bits, mixes[k / 2].giant);
        sequence x = random_sequence(k % 2 ? I32 : any_type(), (size_t)offsets[segments], DENSE);
        if (k % 2)
            RUN(segmented_sort_p(view_of(x), x.n, TWIN(offsets), segments, int_less, queue));
        else
            RUN(segmented_sort_p(view_of(x), x.n, TWIN(offsets), segments, queue));
        for (size_t s = 0; s < segments; s++) sort_mirror(x, (size_t)offsets[s], (size_t)offsets[s + 1], LESS, NULL);
        VERIFY();
    }
}

/* Merges and sets */

static const struct {
    size_t count[2], distinct;
} meetings[] = {
    {{PAR_MERGE_PIECE / 2, PAR_MERGE_PIECE / 2}, 5000},
    {{PAR_MERGE_PIECE / 2, PAR_MERGE_PIECE / 2 + 1}, 5000},
    {{PAR_MERGE_LOPSIDED * 10 - 1, 9}, 300},
    {{PAR_MERGE_LOPSIDED * 10, 9}, 300},
    {{9, PAR_MERGE_LOPSIDED * 10}, 300},
    {{PAR_OMP_MERGE_MIN / 2, PAR_OMP_MERGE_MIN / 2 - 1}, 9000},
    {{PAR_OMP_MERGE_MIN / 2, PAR_OMP_MERGE_MIN / 2}, 9000},
    {{PAR_OMP_MERGE_MIN, PAR_OMP_MERGE_MIN / 3}, 1}, /* every cut falls among equal keys */
    {{PAR_OMP_MERGE_MIN / 3, PAR_OMP_MERGE_MIN}, 3},
    {{PAR_OMP_MERGE_MIN, 20}, 9000},
    {{0, PAR_OMP_MERGE_MIN}, 9000},
};

static pair *sorted_pairs(size_t n, size_t distinct, int first_place) {
    sequence keys = ints_between(n, 1, (int)distinct);
    sort_mirror(keys, 0, n, LESS, NULL);
    pair *x = NEW(pair, n);
    for (size_t i = 0; i < n; i++) x[i] = (pair){(int)get(keys, i).value, first_place + (int)i};
    return x;
}

TEST(merges_at_each_threshold) {
    FOR_CASES(k, LENGTH(meetings)) {
        size_t n = meetings[k].count[0], m = meetings[k].count[1];
        pair *a = sorted_pairs(n, meetings[k].distinct, 0), *b = sorted_pairs(m, meetings[k].distinct, (int)n);
        pair *out = NEW(pair, n + m);
        int *keys = NEW(int, n + m), *places = NEW(int, n + m);
        RUN(merge_p(TWIN(a), n, TWIN(b), m, TWIN(out), pair_less, queue));
        OK(merge_by_key_p(par_field(TWIN(a), key), n, par_field(TWIN(b), key), m, par_field(TWIN(a), place),
                          par_field(TWIN(b), place), TWIN(keys), TWIN(places), queue));
        for (size_t i = 0, j = 0, at = 0; at < n + m; at++) {
            out[at] = j == m || (i < n && a[i].key <= b[j].key) ? a[i++] : b[j++];
            keys[at] = out[at].key, places[at] = out[at].place;
        }
        VERIFY();
    }
}

TEST(sets_at_each_threshold) {
    FOR_CASES(k, LENGTH(meetings)) {
        size_t n = meetings[k].count[0], m = meetings[k].count[1], got[3], wanted[3] = {0};
        pair *a = sorted_pairs(n, meetings[k].distinct, 0), *b = sorted_pairs(m, meetings[k].distinct, (int)n);
        pair *both = NEW(pair, n), *either = NEW(pair, n + m);
        int *first = NEW(int, n);
        RUN(set_intersection_p(TWIN(a), n, TWIN(b), m, TWIN(both), pair_less, &got[0], queue));
        OK(set_symmetric_difference_p(TWIN(a), n, TWIN(b), m, TWIN(either), pair_less, &got[1], queue));
        OK(set_difference_p(par_field(TWIN(a), key), n, par_field(TWIN(b), key), m, TWIN(first), &got[2], queue));
        for (size_t i = 0, j = 0; i < n || j < m;) {
            if (j == m || (i < n && a[i].key < b[j].key))
                first[wanted[2]++] = a[i].key, either[wanted[1]++] = a[i++];
            else if (i == n || b[j].key < a[i].key)
                either[wanted[1]++] = b[j++];
            else
                both[wanted[0]++] = a[i++], j++;
        }
        for (size_t r = 0; r < LENGTH(got); r++) EQUAL(got[r], wanted[r]);
        VERIFY();
    }
}

/* Orders that are none */

PAR_FUNCTION(bool, fickle, (int a, int b, unsigned odds), { return ((unsigned)a * 2654435761U + (unsigned)b * 2246822519U) >> 28 < odds;
});

static const unsigned fickle_odds[] = {0, 1, 8, 15, 16}; /* in 16, that any key comes first */

TEST(a_fickle_order_leaves_a_permutation) {
    FOR_CASES(k, 2 * LENGTH(fickle_odds)) {
        size_t n = k % 2 ? PAR_MERGE_SORT_BLOCK - 1 : 9 * PAR_SAMPLE_CHUNK;
        int *keys = counting_ints(n), *values = counting_ints(n);
        RUN(sort_by_key_p(TWIN(keys), n, TWIN(values), par_bind(fickle, fickle_odds[k / 2]), queue));
        FETCH(keys, n);
        EQUAL(FINGERPRINT(keys, n), FINGERPRINT(values, n));
        memcpy(values, keys, n * sizeof *keys);
        OK(sort_p(TWIN(keys), n, par_bind(fickle, fickle_odds[k / 2]), queue));
        FETCH(keys, n);
        EQUAL(FINGERPRINT(keys, n), FINGERPRINT(values, n));
        VERIFY();
    }
}

TEST(a_fickle_order_keeps_sets_inside_their_output) {
    FOR_CASES(k, LENGTH(meetings) * LENGTH(fickle_odds)) {
        const size_t *count = meetings[(size_t)k / LENGTH(fickle_odds)].count;
        size_t room = count[0] < count[1] ? count[0] : count[1], kept;
        int *a = counting_ints(count[0]), *b = random_ints(count[1], 1000), *out = NEW(int, room);
        RUN(set_intersection_p(TWIN(a), count[0], TWIN(b), count[1], TWIN(out),
                               par_bind(fickle, fickle_odds[(size_t)k % LENGTH(fickle_odds)]), &kept, queue));
        CHECK(kept <= room);
        FETCH(out, kept);
        VERIFY();
    }
}

/* Short cuts */

static size_t comparisons;
PAR_FUNCTION(bool, counted_less, (int a, int b), { return comparisons++, a < b; });

CPU_TEST(ordered_input_takes_few_comparisons) {
    const pattern patterns[] = {RISING, FALLING, FALLING_WITH_TIES, RISING_BUT_THE_LAST};
    FOR_CASES(k, LENGTH(patterns)) {
        sequence x = patterned_sequence(patterns[k], I32, SPREAD);
        comparisons = 0;
        RUN(sort_p(view_of(x), x.n, counted_less, queue));
        CHECK(comparisons < 4 * x.n);
    }
}

CPU_TEST(a_short_run_is_sought_in_a_long_one) {
    size_t n = SPREAD, kept;
    int *many = counting_ints(n), *few = ARRAY(int, 5, 5000, 50000), *out = NEW(int, n + 3);
    comparisons = 0;
    RUN(merge_p(TWIN(many), n, TWIN(few), 3, TWIN(out), counted_less, queue));
    OK(set_union_p(TWIN(few), 3, TWIN(many), n, TWIN(out), counted_less, &kept, queue));
    CHECK(comparisons < n / 10);
}

/* Auto names the multi-core backend only if threads were used. */
CPU_TEST(small_sorts_wake_no_threads) {
    if (!par_backend_available(USING_MULTI_CORE) || getenv("PAR_BACKEND")) skip_test();
    par_queue *two;
    OK(par_queue_create(&two, .threads = 2));
    FOR_CASES(large, 2) {
        int *x = random_ints(PAR_OMP_RADIX_MIN, INT_MAX);
        OK(sort_p(x, PAR_OMP_RADIX_MIN - 1 + large, two));
        EQUAL(par_last_backend(), large ? USING_MULTI_CORE : USING_SERIAL);
    }
    par_queue_destroy(two);
}
