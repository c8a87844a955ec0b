/* par_gather, the view that reads an array through indices. */
#include "support/harness.h"

TEST(feeds_copies_sums_and_scans) {
    FOR_SIZES_UP_TO(n, 70000) {
        size_t length = n / 3 + 1;
        int *source = random_ints(length, 1000), *indices = random_ints(n, length);
        int *copy = NEW(int, n), *running = NEW(int, n), *total = NEW(int, 1), sum = 0;
        RUN(copy_p(par_gather(TWIN(source), length, TWIN(indices)), n, TWIN(copy), queue));
        OK(inclusive_scan_p(par_gather(TWIN(source), length, TWIN(indices)), n, TWIN(running), par_plus, queue));
        OK(reduce_p(par_gather(TWIN(source), length, TWIN(indices)), n, 0, par_plus, TWIN(total), queue));
        for (size_t i = 0; i < n; i++) copy[i] = source[indices[i]], running[i] = sum += copy[i];
        EXPECT(total, sum);
    }
}

TEST(feeds_selections) {
    size_t n = MANY, count, kept = 0;
    int *source = random_ints(100, 1000), *indices = random_ints(n, 100), *out = NEW(int, n);
    RUN(copy_if_p(par_gather(TWIN(source), 100, TWIN(indices)), n, TWIN(out), is_marked, &count, queue));
    for (size_t i = 0; i < n; i++)
        if (is_marked(source[indices[i]])) out[kept++] = source[indices[i]];
    EQUAL(count, kept);
    VERIFY();
}

TEST(nests_in_its_source_and_in_its_indices) {
    size_t n = MANY;
    int *a = random_ints(50, 1000), *b = random_ints(700, 50), *c = random_ints(n, 700);
    int *inner = NEW(int, n), *outer = NEW(int, n);
    RUN(copy_p(par_gather(TWIN(a), 50, par_gather(TWIN(b), 700, TWIN(c))), n, TWIN(inner), queue));
    OK(copy_p(par_gather(par_gather(TWIN(a), 50, TWIN(b)), 700, TWIN(c)), n, TWIN(outer), queue));
    for (size_t i = 0; i < n; i++) inner[i] = outer[i] = a[b[c[i]]];
    VERIFY();
}

/* In a source, par_index counts the source's elements. */
TEST(the_source_and_the_indices_may_be_views) {
    int *x = ARRAY(int, 10, 20, 30, 40), *indices = ARRAY(int, 3, 0, 0, 2, 1), *out = NEW(int, 5);
    RUN(copy_p(par_gather(par_map(par_plus, TWIN(x), par_index), 4, TWIN(indices)), 5, TWIN(out), queue));
    EXPECT(out, 43, 10, 10, 32, 21);
    RUN(copy_p(par_gather(par_stride(TWIN(x) + 3, -1), 4, par_map(par_divides, par_index, 2)), 5, TWIN(out), queue));
    EXPECT(out, 40, 40, 30, 30, 20);
}

TEST(takes_whole_rows_of_a_zip) {
    int *ids = ARRAY(int, 1, 2, 3), *indices = ARRAY(int, 2, 2, 0, 1), *ids_out = NEW(int, 4);
    double *weights = ARRAY(double, 0.5, 1.5, 2.5), *weights_out = NEW(double, 4);
    RUN(copy_p(par_gather(par_zip(TWIN(ids), TWIN(weights)), 3, TWIN(indices)), 4,
               par_zip(TWIN(ids_out), TWIN(weights_out)), queue));
    for (size_t i = 0; i < 4; i++) ids_out[i] = ids[indices[i]], weights_out[i] = weights[indices[i]];
    VERIFY();
}

/* Each bad index would be a good one if it lost its sign or its high bits. */
#define INDEX_TEST(T, bad)                                                                       \
    TEST(takes_indices_of_##T) {                                                                 \
        int *source = counting_ints(256), *out = NEW(int, 3);                                    \
        __typeof__(T) *indices = ARRAY(T, 127, 0, 5);                                            \
        RUN(copy_p(par_gather(TWIN(source), 256, TWIN(indices)), 3, TWIN(out), queue));          \
        EXPECT(out, 127, 0, 5);                                                                  \
        indices[1] = (bad);                                                                      \
        OUT_OF_RANGE(copy_p(par_gather(TWIN(source), 256, TWIN(indices)), 3, TWIN(out), queue)); \
    }

INDEX_TEST(int8_t, -1)
INDEX_TEST(uint16_t, 256)
INDEX_TEST(int64_t, INT64_MIN)
INDEX_TEST(uint64_t, UINT64_C(1) << 32)

TEST(reports_one_bad_index_anywhere) {
    FOR_CASES(k, 3) {
        size_t n = MANY;
        int *source = random_ints(100, 1000), *indices = random_ints(n, 100), *out = NEW(int, n), sum;
        indices[(n - 1) * (size_t)k / 2] = (int[]){-1, 100, INT_MAX}[k];
        OUT_OF_RANGE(copy_p(par_gather(TWIN(source), 100, TWIN(indices)), n, TWIN(out), queue));
        OUT_OF_RANGE(reduce_p(par_gather(TWIN(source), 100, TWIN(indices)), n, 0, par_plus, &sum, queue));
        FETCH(out, n);
        VERIFY();
    }
}

TEST(a_search_reports_bad_indices_up_to_its_answer) {
    int *source = ARRAY(int, 10, 20, 30), *indices = ARRAY(int, 0, 1, 3, 2);
    size_t where;
    RUN(find_p(par_gather(TWIN(source), 3, TWIN(indices)), 4, 20, &where, queue));
    EQUAL(where, 1);
    OUT_OF_RANGE(find_p(par_gather(TWIN(source), 3, TWIN(indices)), 4, 30, &where, queue));
}

TEST(an_empty_source_serves_only_an_empty_range) {
    int *indices = ARRAY(int, 0), *out = NEW(int, 1), *none = NULL;
    RUN(copy_p(par_gather(none, 0, none), 0, none, queue));
    REFUSED(PAR_ERROR_RANGE, "", copy_p(par_gather(none, 0, TWIN(indices)), 1, TWIN(out), queue));
}

TEST(may_overwrite_its_indices_but_not_its_source) {
    int *source = ARRAY(int, 10, 20, 30), *indices = ARRAY(int, 2, 0, 1);
    REFUSED(PAR_ERROR_OVERLAP, "", copy_p(par_gather(TWIN(source), 3, TWIN(indices)), 3, TWIN(source), queue));
    RUN(copy_p(par_gather(TWIN(source), 3, TWIN(indices)), 3, TWIN(indices), queue));
    EXPECT(indices, 30, 10, 20);
}

TEST(refuses_writes_and_bad_arguments) {
    int *source = ARRAY(int, 10, 20, 30), *indices = ARRAY(int, 2, 0, 1), *out = NEW(int, 3);
    float *reals = ARRAY(float, 2, 0, 1);
    REFUSED(PAR_ERROR_ARGUMENT, "is read-only", fill_p(par_gather(TWIN(source), 3, TWIN(indices)), 3, 0, queue));
    REFUSED(PAR_ERROR_TYPE, "the indices", copy_p(par_gather(TWIN(source), 3, TWIN(reals)), 3, TWIN(out), queue));
    REFUSED(PAR_ERROR_ARGUMENT, "the source's count",
            copy_p(par_gather(TWIN(source), -1, TWIN(indices)), 3, TWIN(out), queue));
}
