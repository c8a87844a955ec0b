#include "trials/trial.h"

SWEEP(top_k)

PAR_FUNCTION(bool, always, (int a, int b), { return a != b || a == b; });
PAR_FUNCTION(bool, never, (int a, int b), { return a != b && a == b; });

/* The positions of the first k elements of the stable order, by insertion. */
static void find_first(const void *x, size_t n, size_t k, bool (*before)(const void *x, size_t i, size_t j),
                       uint32_t *first) {
    for (size_t i = 0; i < n; i++) {
        size_t place = i < k ? i : k;
        for (; place && before(x, i, first[place - 1]); place--)
            if (place < k) first[place] = first[place - 1];
        if (place < k) first[place] = (uint32_t)i;
    }
}

static bool float_is_above(const void *x, size_t i, size_t j) {
    float a = ((const float *)x)[i], b = ((const float *)x)[j];
    return a > b || (isnan(b) && !isnan(a));
}

static bool key_is_below(const void *x, size_t i, size_t j) {
    return ((const record *)x)[i].key < ((const record *)x)[j].key;
}

static bool key_and_weight_are_above(const void *x, size_t i, size_t j) {
    const record *a = (const record *)x + i, *b = (const record *)x + j;
    return a->key != b->key ? a->key > b->key : a->weight > b->weight;
}

CAPPED_TEST(the_first_k_need_not_fit_either) {
    size_t n = fit(200003), k = n / 3 * 2;
    int *x = NEW(int, n);
    double *values = NEW(double, k);
    uint32_t *where = NEW(uint32_t, k);
    for (size_t i = 0; i < n; i++) x[i] = (int)(i % 2);
    RUN(top_k_p(TWIN(x), n, k, TWIN(values), TWIN(where), par_greater, queue));
    for (size_t i = 0; i < k; i++) {
        where[i] = (uint32_t)(i < n / 2 ? 2 * i + 1 : 2 * (i - n / 2));
        values[i] = x[where[i]];
    }
    VERIFY();
}

TEST(known_answers) {
    float *x = ARRAY(float, 0.5f, 2, NAN, 2, -0.0f, 8, 0);
    double *values = NEW(double, 3);
    uint8_t *where = ARRAY(uint8_t, 9, 9, 9, 9, 9, 9, 9);
    RUN(top_k_p(TWIN(x), 7, 3, TWIN(values), TWIN(where), par_greater, queue));
    where[0] = 5, where[1] = 1, where[2] = 3;
    EXPECT(values, 8, 2, 2);
    RUN(top_k_p(TWIN(x), TWIN(x) + 7, 3, TWIN(values), par_discard, par_less, queue));
    EXPECT(values, -0.0, 0, 0.5);
    RUN(top_k_p(TWIN(x), 7, 7, par_discard, TWIN(where), par_less, queue));
    EXPECT(where, 4, 6, 0, 1, 3, 5, 2);
    RUN(top_k_p(TWIN(x), 7, 0, TWIN(values), TWIN(where), par_less, queue));
    VERIFY();
}

enum { RANDOM, RISING, FALLING, ALL_EQUAL, FEW_VALUES, MOSTLY_NAN, PERIODIC, PATTERNS };

static float patterned(int pattern, size_t i) {
    switch (pattern) {
    case RISING: return (float)i;
    case FALLING: return -(float)i;
    case ALL_EQUAL: return i % 2 ? 0.0f : -0.0f;
    case FEW_VALUES: return (float)random_below(3);
    case MOSTLY_NAN: return random_below(5000) ? NAN : (float)random_below(9);
    case PERIODIC: return (float)(i % 1024);
    default: return (float)random_below(1 << 24);
    }
}

TEST(finds_the_first_in_any_pattern) {
    FOR_CASES(c, 3 * PATTERNS) {
        size_t n = MANY, k = (size_t[]){1, 40, c / 3 == RISING ? 100 : 1000}[c % 3];
        float *x = NEW(float, n), *values = NEW(float, k);
        uint32_t *where = NEW(uint32_t, k);
        for (size_t i = 0; i < n; i++) x[i] = patterned(c / 3, i);
        RUN(top_k_p(TWIN(x), n, k, TWIN(values), TWIN(where), par_greater, queue));
        find_first(x, n, k, float_is_above, where);
        for (size_t i = 0; i < k; i++) values[i] = x[where[i]];
        VERIFY();
    }
}

/* From this length on, the elements that pass are thinned out again, and the GPU's partial sort takes the same path. */
BACKEND_TEST(finds_the_first_of_millions) {
    FOR_CASES(c, 3) {
        size_t n = fit(5000011), k = 300;
        float *x = NEW(float, n), *values = NEW(float, k);
        uint32_t *where = NEW(uint32_t, k);
        for (size_t i = 0; i < n; i++) x[i] = patterned((int[]){RANDOM, FALLING, FEW_VALUES}[c], i);
        RUN(top_k_p(TWIN(x), n, k, TWIN(values), TWIN(where), par_greater, queue));
        OK(partial_sort_p(TWIN(x), n, k, par_greater, queue));
        find_first(x, n, k, float_is_above, where);
        for (size_t i = 0; i < k; i++) values[i] = x[where[i]];
        uint64_t before = FINGERPRINT(x, n);
        FETCH(x, n);
        EQUAL(FINGERPRINT(x, n), before);
        for (size_t i = 0; i < k; i++) EQUAL(x[i], values[i]);
        VERIFY();
    }
}

TEST(takes_a_comparator_and_a_zip) {
    size_t n = MANY, k = 100;
    record *x = random_records(n, 20000, 0), *values = NEW(record, k);
    uint32_t *where = NEW(uint32_t, k);
    RUN(top_k_p(TWIN(x), n, k, TWIN(values), TWIN(where), record_less, queue));
    find_first(x, n, k, key_is_below, where);
    for (size_t i = 0; i < k; i++) values[i] = x[where[i]];
    VERIFY();

    int *keys = NEW(int, k);
    double *weights = NEW(double, k);
    RUN(top_k_p(par_zip(par_field(TWIN(x), key), par_field(TWIN(x), weight)), n, k, par_zip(TWIN(keys), TWIN(weights)),
                TWIN(where), par_greater, queue));
    find_first(x, n, k, key_and_weight_are_above, where);
    for (size_t i = 0; i < k; i++) keys[i] = x[where[i]].key, weights[i] = x[where[i]].weight;
    VERIFY();
}

TEST(an_inconsistent_comparator_still_gives_different_elements) {
    FOR_CASES(c, 2) {
        size_t n = fit(100003), k = 50;
        int *x = counting_ints(n), *values = NEW(int, k), *where = NEW(int, k);
        RUN(top_k_p(TWIN(x), n, k, TWIN(values), TWIN(where), c ? always : never, queue));
        FETCH(where, k);
        for (size_t i = 0; i < k; i++) {
            values[i] = where[i];
            CHECK(where[i] >= 0 && where[i] < (int)n);
            for (size_t j = 0; j < i; j++) CHECK(where[j] != where[i]);
        }
        VERIFY();
    }
}

BACKEND_TEST(refuses_what_it_cannot_do) {
    int *x = counting_ints(300), *out = NEW(int, 9);
    uint8_t *narrow = NEW(uint8_t, 9);
    REFUSED(PAR_ERROR_ARGUMENT, "k is 10", top_k_p(TWIN(x), 9, 10, TWIN(out), par_discard, par_less, queue));
    REFUSED(PAR_ERROR_TYPE, "no order", top_k_p(TWIN(x), 9, 3, TWIN(out), par_discard, par_plus, queue));
    REFUSED(PAR_ERROR_TYPE, "the indices", top_k_p(TWIN(x), 300, 3, TWIN(out), TWIN(narrow), par_less, queue));
    REFUSED(PAR_ERROR_OVERLAP, "", top_k_p(TWIN(x), 9, 3, TWIN(x) + 8, par_discard, par_less, queue));
}
