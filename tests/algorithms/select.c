#include "trials/trial.h"

SWEEP(copy_if)
SWEEP(remove)
SWEEP(remove_if)
SWEEP(unique)
SWEEP(unique_copy)
SWEEP(partition)
SWEEP(partition_copy)

PAR_FUNCTION(bool, key_below, (const record *r, int bound), { return r->key < bound; });

/* None, few, half, most or all of them are marked, and all differ. */
static int *marked_ints(size_t n, size_t *marked) {
    static const size_t per_thousand[] = {0, 2, 500, 500, 998, 1000};
    size_t share = per_thousand[random_below(LENGTH(per_thousand))];
    int *x = NEW(int, n);
    *marked = 0;
    for (size_t i = 0; i < n; i++) {
        bool mark = random_below(1000) < share;
        x[i] = 4 * (int)i + 2 * mark;
        *marked += mark;
    }
    return x;
}

static void split(const int *x, size_t n, int *marked, int *others) {
    for (size_t i = 0; i < n; i++) *(x[i] & 2 ? marked++ : others++) = x[i];
}

TEST(known_answers) {
    int *x = ARRAY(int, 1, 2, 2, 5, 3, 3, 1), *out = NEW(int, 5);
    size_t *count = ARRAY(size_t, 5);
    RUN(unique_copy_p(TWIN(x), TWIN(x) + 7, TWIN(out), TWIN(count), queue));
    EXPECT(out, 1, 2, 5, 3, 1);
    RUN(partition_p(TWIN(x), TWIN(x) + 7, is_marked, TWIN(count), queue));
    *count = 4;
    EXPECT(x, 2, 2, 3, 3, 1, 5, 1);
    RUN(remove_p(TWIN(x), TWIN(x) + 7, 3, TWIN(count), queue));
    *count = 5, FETCH(x + 5, 2);
    EXPECT(x, 2, 2, 1, 5, 1);
    RUN(unique_p(TWIN(x), TWIN(x) + 5, TWIN(count), queue));
    *count = 4, FETCH(x + 4, 1);
    EXPECT(x, 2, 1, 5, 1);
}

TEST(fills_exactly_sized_outputs_at_every_size) {
    FOR_SIZES(n) {
        size_t marked, *counts = NEW(size_t, 2);
        int *x = marked_ints(n, &marked), *kept = NEW(int, marked), *yes = NEW(int, marked), *no = NEW(int, n - marked);
        RUN(copy_if_p(TWIN(x), n, TWIN(kept), is_marked, TWIN(counts), queue));
        OK(partition_copy_p(TWIN(x), n, TWIN(yes), TWIN(no), is_marked, TWIN(counts) + 1, queue));
        split(x, n, yes, no);
        memcpy(kept, yes, marked * sizeof *yes);
        EXPECT(counts, marked, marked);
    }
}

TEST(removes_in_place_at_every_size) {
    FOR_SIZES(n) {
        size_t marked, *count = NEW(size_t, 1);
        int *x = marked_ints(n, &marked);
        RUN(remove_if_p(TWIN(x), n, is_marked, TWIN(count), queue));
        split(x, n, SCRATCH(int, n), x);
        FETCH(x + n - marked, marked);
        EXPECT(count, n - marked);
    }
}

TEST(partitions_stably_at_every_size) {
    FOR_SIZES(n) {
        size_t marked, *count = NEW(size_t, 1);
        int *x = marked_ints(n, &marked);
        RUN(partition_p(TWIN(x), n, is_marked, TWIN(count), queue));
        split(SAVED(x, n), n, x, x + marked);
        EXPECT(count, marked);
    }
}

TEST(keeps_the_first_of_each_run_at_every_size) {
    FOR_SIZES(n) {
        int *x = random_runs(n, 1 + random_size(n / 4 + 1));
        size_t runs = (size_t)x[n - 1] + 1, *counts = NEW(size_t, 2);
        int *out = NEW(int, runs);
        for (size_t i = 0; i < n; i++) x[i] = 4 * x[i] + (int)random_below(4);
        RUN(unique_copy_p(TWIN(x), n, TWIN(out), coarse_equal, TWIN(counts), queue));
        OK(unique_p(TWIN(x), n, coarse_equal, TWIN(counts) + 1, queue));
        for (size_t i = n; i--;) out[x[i] / 4] = x[i];
        memcpy(x, out, runs * sizeof *x);
        FETCH(x + runs, n - runs);
        EXPECT(counts, runs, runs);
    }
}

TEST(selects_records) {
    size_t n = MANY, kept = 0, *count = NEW(size_t, 1);
    record *x = random_records(n, 100, 0), *out = NEW(record, n);
    RUN(copy_if_p(TWIN(x), n, TWIN(out), par_bind(key_below, 30), TWIN(count), queue));
    for (size_t i = 0; i < n; i++)
        if (x[i].key < 30) out[kept++] = x[i];
    EXPECT(count, kept);
}

PAR_FUNCTION(int, flag_of, (int64_t i, int flag), { return i >= 0 && flag; });

TEST(selects_indices_by_a_bound_array) {
    size_t n = MANY, kept = 0, *count = NEW(size_t, 1);
    int *flags = random_ints(n, 2), *out = NEW(int, n);
    RUN(copy_if_p(par_index, n, TWIN(out), par_bind(flag_of, par_each(TWIN(flags))), TWIN(count), queue));
    for (size_t i = 0; i < n; i++)
        if (flags[i]) out[kept++] = (int)i;
    EXPECT(count, kept);
}

TEST(the_predicate_sees_an_element_before_it_converts) {
    double *x = ARRAY(double, 0.25, 0.75, 300);
    uint8_t *out = NEW(uint8_t, 2);
    RUN(copy_if_p(TWIN(x), 3, TWIN(out), par_bind(par_greater, 0.5), par_discard, queue));
    EXPECT(out, 0, 255);
}

TEST(equality_is_that_of_c) {
    float *x = ARRAY(float, NAN, NAN, -0.0f, 0.0f, 1), *out = NEW(float, 4);
    RUN(unique_copy_p(TWIN(x), 5, TWIN(out), par_discard, queue));
    EXPECT(out, NAN, NAN, -0.0f, 1);
}
