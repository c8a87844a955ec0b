/* Each bad call gives its status and its message, and writes nothing. overlap.c and limits.c have theirs. */
#include "support/harness.h"

#include <pthread.h>
#include <stdio.h>

#define BAD_ARGUMENT(words, call) REFUSED_AS(#call, PAR_ERROR_ARGUMENT, words, call)
#define BAD_TYPE(words, call) REFUSED_AS(#call, PAR_ERROR_TYPE, words, call)

PAR_FUNCTION(int, three_way, (int a, int b), { return (a > b) - (a < b); });
PAR_FUNCTION(void, clear, (int *x), { *x = 0; });
PAR_FUNCTION(void, ignore, (int x), { (void)x; });
PAR_FUNCTION(float, look_up, (int i, const float *table), { return table[i]; });
PAR_FUNCTION(bool, within, (int a, int b, int margin), { return a + margin < b; });

static int ordinary(int x) { return x; }

static int *ints(void) { return TWIN(counting_ints(300)); }

/* `first` is the range's start, and `n` its end or count. */
#define EVERY_CALL(X, first, n)                                                   \
    X(fill_p(first, n, 1, queue));                                                \
    X(transform_p(first, n, y, par_negate, queue));                               \
    X(for_each_p(first, n, par_negate, queue));                                   \
    X(generate_p(first, n, par_square, queue));                                   \
    X(iota_p(first, n, 1, queue));                                                \
    X(copy_p(first, n, y, queue));                                                \
    X(swap_ranges_p(first, n, y, queue));                                         \
    X(replace_p(first, n, 1, 2, queue));                                          \
    X(replace_if_p(first, n, is_marked, 2, queue));                               \
    X(adjacent_difference_p(first, n, y, par_minus, queue));                      \
    X(stencil_p(first, n, 1, y, 1, PAR_EDGE_ZERO, par_bind(weigh, 1, 0), queue)); \
    X(gather_p(first, n, z, 9, y, queue));                                        \
    X(scatter_p(first, n, z, y, 9, queue));                                       \
    X(reverse_p(first, n, queue));                                                \
    X(rotate_p(first, n, 1, queue));                                              \
    X(shuffle_p(first, n, 1, queue));                                             \
    X(reduce_p(first, n, 0, par_plus, y, queue));                                 \
    X(transform_reduce_p(first, n, 0, par_plus, par_abs, y, queue));              \
    X(inner_product_p(first, n, z, 0, y, queue));                                 \
    X(count_p(first, n, 1, count, queue));                                        \
    X(count_if_p(first, n, is_marked, count, queue));                             \
    X(min_element_p(first, n, count, queue));                                     \
    X(max_element_p(first, n, count, queue));                                     \
    X(minmax_element_p(first, n, count, count + 1, queue));                       \
    X(histogram_p(first, n, 0, 9, count, 2, queue));                              \
    X(find_p(first, n, 1, count, queue));                                         \
    X(find_if_p(first, n, is_marked, count, queue));                              \
    X(find_if_not_p(first, n, is_marked, count, queue));                          \
    X(adjacent_find_p(first, n, count, queue));                                   \
    X(mismatch_p(first, n, y, count, queue));                                     \
    X(equal_p(first, n, y, yes, queue));                                          \
    X(all_of_p(first, n, is_marked, yes, queue));                                 \
    X(any_of_p(first, n, is_marked, yes, queue));                                 \
    X(none_of_p(first, n, is_marked, yes, queue));                                \
    X(is_sorted_p(first, n, yes, queue));                                         \
    X(is_sorted_until_p(first, n, count, queue));                                 \
    X(is_partitioned_p(first, n, is_marked, yes, queue));                         \
    X(lower_bound_p(first, n, z, 2, count, queue));                               \
    X(upper_bound_p(z, 9, first, n, y, queue));                                   \
    X(binary_search_p(first, n, z, 1, yes, queue));                               \
    X(inclusive_scan_p(first, n, y, par_plus, queue));                            \
    X(exclusive_scan_p(first, n, y, 0, par_plus, queue));                         \
    X(copy_if_p(first, n, y, is_marked, count, queue));                           \
    X(remove_p(first, n, 1, count, queue));                                       \
    X(remove_if_p(first, n, is_marked, count, queue));                            \
    X(unique_p(first, n, count, queue));                                          \
    X(unique_copy_p(first, n, y, count, queue));                                  \
    X(partition_p(first, n, is_marked, count, queue));                            \
    X(partition_copy_p(first, n, y, z, is_marked, count, queue));                 \
    X(sort_p(first, n, queue));                                                   \
    X(stable_sort_p(first, n, queue));                                            \
    X(sort_by_key_p(first, n, y, queue));                                         \
    X(sort_on_p(first, n, par_each(y), queue));                                   \
    X(argsort_p(first, n, y, queue));                                             \
    X(nth_element_p(first, n, 1, queue));                                         \
    X(partial_sort_p(first, n, 1, queue));                                        \
    X(merge_p(first, n, z, 9, y, queue));                                         \
    X(merge_by_key_p(z, 9, first, n, z, z, y, y + 100, queue));                   \
    X(set_union_p(first, n, z, 9, y, count, queue));                              \
    X(set_intersection_p(z, 9, first, n, y, count, queue));                       \
    X(set_difference_p(first, n, z, 9, y, count, queue));                         \
    X(set_symmetric_difference_p(z, 9, first, n, y, count, queue));               \
    X(includes_p(first, n, z, 9, yes, queue));                                    \
    X(reduce_by_key_p(first, n, z, y, y + 100, par_plus, count, queue));          \
    X(inclusive_scan_by_key_p(first, n, z, y, par_plus, queue));                  \
    X(exclusive_scan_by_key_p(first, n, z, y, 0, par_plus, queue));               \
    X(unique_by_key_p(first, n, y, count, queue));                                \
    X(segmented_reduce_p(first, n, z, 2, y, 0, par_plus, queue));                 \
    X(segmented_sort_p(first, n, z, 2, queue))

#define SAYS_WHY(call) REFUSED_AS(#call, PAR_ERROR_ARGUMENT, cause, call)

BACKEND_TEST(every_algorithm_checks_its_range) {
    FOR_CASES(k, 3) {
        int *x = k ? ints() : NULL, *y = ints(), *z = ints();
        size_t *count = TWIN(NEW(size_t, 2));
        bool *yes = TWIN(NEW(bool, 1));
        const int64_t lengths[] = {9, -1, INT64_MAX / 2};
        const char *const causes[] = {"NULL", "negative", "overflow"}, *cause = causes[k];
        EVERY_CALL(SAYS_WHY, x, lengths[k]);
    }
}

TEST(bad_ends_and_counts) {
    int *x = ints(), *y = ints();
    BAD_ARGUMENT("before", fill_p(x + 5, x, 1, queue));
    BAD_ARGUMENT("before", merge_p(x, 3, x + 5, x + 4, y, queue));
    BAD_ARGUMENT("overflow", fill_p(x, (size_t)0 - 1, 1, queue));
    BAD_ARGUMENT("overflow", fill_p(par_stride(x, INT64_MAX / 8), 9, 1, queue));
    BAD_ARGUMENT("overflow", fill_p(par_rect(x, 1, INT64_MIN), 9, 1, queue));
    BAD_ARGUMENT("count", fill_p(par_each(x), x + 5, 1, queue));
    BAD_ARGUMENT("last", fill_p(x, (char *)x + 5, 1, queue));
    BAD_ARGUMENT("integer", fill_p(x, 2.5, 1, queue));
    BAD_ARGUMENT("width", fill_p(par_rect(x, 0, 4), 9, 1, queue));
    BAD_ARGUMENT("negative", gather_p(x, 9, x, -1, y, queue));
    BAD_ARGUMENT("negative", scatter_p(x, 9, x, y, -1, queue));
    BAD_ARGUMENT("negative", segmented_sort_p(x, 9, y, -1, queue));
    BAD_ARGUMENT("past", rotate_p(x, 9, 10, queue));
    BAD_ARGUMENT("past", nth_element_p(x, 9, 10, queue));
    BAD_ARGUMENT("past", partial_sort_p(x, 9, 10, queue));
    BAD_ARGUMENT("negative", nth_element_p(x, 9, -1, queue));
}

TEST(null_anywhere_else) {
    int *x = ints(), *y = ints(), *none = NULL;
    BAD_ARGUMENT("NULL", copy_p(x, 9, none, queue));
    BAD_ARGUMENT("NULL", transform_p(x, 9, none, y, par_plus, queue));
    BAD_ARGUMENT("NULL", copy_p(par_map(par_negate, none), 9, y, queue));
    BAD_ARGUMENT("NULL", fill_p(x, 9, par_scalar(none), queue));
    BAD_ARGUMENT("NULL", transform_p(x, 9, y, par_bind(visit, par_table(none, 9)), queue));
    BAD_ARGUMENT("NULL", copy_p(par_field((record *)NULL, id), 9, y, queue));
    BAD_ARGUMENT("NULL", reduce_p(x, 9, 0, par_plus, none, queue));
    BAD_ARGUMENT("NULL", remove_p(x, 9, 1, (size_t *)NULL, queue));
    BAD_ARGUMENT("NULL", sort_by_key_p(x, 9, none, queue));
    BAD_ARGUMENT("NULL", segmented_sort_p(x, 9, none, 2, queue));
    BAD_ARGUMENT("NULL", fill_p(x, 9, 1, (par_queue *)NULL));
    BAD_ARGUMENT("functor", transform_p(x, 9, y, (int (*)(int))NULL, queue));
    BAD_ARGUMENT("backend", fill_p(x, 9, 1, (par_backend)7));
}

TEST(read_only_outputs) {
    int *x = ints(), *y = ints();
    const int *fixed = y;
    BAD_ARGUMENT("read-only", copy_p(x, 9, fixed, queue));
    BAD_ARGUMENT("read-only", copy_p(x, 9, par_rect(fixed, 3, 4), queue));
    BAD_ARGUMENT("read-only", copy_p(x, 9, par_stride(y, 0), queue));
    BAD_ARGUMENT("read-only", copy_p(x, 9, par_index, queue));
    BAD_ARGUMENT("read-only", copy_p(x, 9, par_scalar(y), queue));
    BAD_ARGUMENT("read-only", copy_p(x, 9, 5, queue));
    BAD_ARGUMENT("read-only", copy_p(x, 9, par_map(par_negate, y), queue));
    BAD_ARGUMENT("read-only", for_each_p(fixed, 9, clear, queue));
    BAD_ARGUMENT("read-only", for_each_p(fixed, 9, par_negate, queue));
    BAD_ARGUMENT("read-only", transform_p(x, 9, x, par_bind(visit, par_table(fixed, 9)), queue));
    BAD_ARGUMENT("read-only", swap_ranges_p(x, 9, fixed, queue));
    BAD_ARGUMENT("read-only", reduce_p(x, 9, 0, par_plus, fixed, queue));
    BAD_ARGUMENT("read-only", remove_p(fixed, 9, 1, par_discard, queue));
    BAD_ARGUMENT("read-only", reverse_p(fixed, 9, queue));
    BAD_ARGUMENT("read-only", sort_p(fixed, 9, queue));
    BAD_ARGUMENT("read-only", sort_by_key_p(x, 9, fixed, queue));
    BAD_ARGUMENT("par_discard", copy_p(par_discard, 9, y, queue));
}

TEST(functors_that_the_library_cannot_use) {
    int *x = ints(), *y = ints(), *z = ints();
    size_t *n = TWIN(NEW(size_t, 1));
    BAD_ARGUMENT("PAR_FUNCTION", transform_p(x, 9, y, ordinary, queue));
    BAD_ARGUMENT("PAR_FUNCTION", copy_p(par_map(ordinary, x), 9, y, queue));
    BAD_ARGUMENT("PAR_FUNCTION", count_if_p(x, 9, ordinary, n, queue));
    BAD_ARGUMENT("par_each", transform_p(x, 9, y, par_bind(par_plus, z), queue));
    BAD_ARGUMENT("par_table", transform_p(x, 9, y, par_bind(visit, z), queue));
    BAD_ARGUMENT("par_scalar", transform_p(x, 9, y, par_bind(three_way, z), queue));
    BAD_ARGUMENT("view", sort_p(x, 9, par_bind(within, par_each(z)), queue));
    BAD_ARGUMENT("view", sort_p(x, 9, par_bind(within, par_index), queue));
    BAD_ARGUMENT("writable", find_if_p(x, 9, par_bind(visit, par_table(z, 9)), n, queue));
    BAD_ARGUMENT("writable", count_if_p(x, 9, par_bind(visit, par_table(z, 9)), n, queue));
    BAD_ARGUMENT("writable", partition_p(x, 9, par_bind(visit, par_table(z, 9)), n, queue));
    BAD_ARGUMENT("writable", inclusive_scan_p(par_map(visit, x, par_table(z, 9)), 9, y, par_plus, queue));
}

TEST(arities_that_do_not_fit) {
    int *x = ints(), *y = ints();
    BAD_TYPE("argument", transform_p(x, 9, y, three_way, queue));
    BAD_TYPE("argument", transform_p(x, 9, y, par_plus, queue));
    BAD_TYPE("argument", transform_p(x, 9, x, y, par_negate, queue));
    BAD_TYPE("argument", transform_p(x, 9, x, y, expf, queue));
    BAD_TYPE("argument", transform_p(x, 9, y, par_bind(three_way, 1, 2), queue));
    BAD_TYPE("argument", copy_p(par_map(three_way, x), 9, y, queue));
    BAD_TYPE("argument", sort_p(x, 9, within, queue));
}

TEST(types_that_do_not_fit) {
    int *x = ints(), *y = ints();
    float *reals = TWIN(NEW(float, 9));
    record *records = TWIN(random_records(9, 9, 0));
    interval *intervals = TWIN(unit_intervals(9)), value = {0, 0, 1};
    size_t *n = TWIN(NEW(size_t, 1));
    BAD_TYPE("transform_p", for_each_p(x, 9, is_marked, queue));
    BAD_TYPE("void", transform_p(x, 9, y, ignore, queue));
    BAD_TYPE("for_each_p", transform_p(x, 9, y, clear, queue));
    BAD_TYPE("convert", for_each_p(reals, 9, clear, queue));
    BAD_TYPE("convert", transform_p(x, 9, y, par_bind(look_up, par_table(x, 9)), queue));
    BAD_TYPE("integer", transform_p(reals, 9, reals, y, par_bit_and, queue));
    BAD_TYPE("struct", copy_p(records, 9, intervals, queue));
    BAD_TYPE("struct", copy_p(records, 9, y, queue));
    BAD_TYPE("struct", fill_p(records, 9, 0, queue));
    BAD_TYPE("struct", fill_p(x, 9, value, queue));
    BAD_TYPE("struct", transform_p(records, 9, y, is_marked, queue));
    BAD_TYPE("struct", sort_p(intervals, 9, record_less, queue));
    BAD_TYPE("struct", sort_p(records, 9, queue));
    BAD_TYPE("struct", min_element_p(records, 9, n, queue));
    BAD_TYPE("struct", find_p(intervals, 9, value, n, queue));
    BAD_TYPE("struct", histogram_p(records, 9, 0, 9, y, 9, queue));
    BAD_TYPE("size_t", count_p(x, 9, 1, y, queue));
    BAD_TYPE("bool", is_sorted_p(x, 9, y, queue));
}

TEST(comparators_return_bool) {
    int *x = ints(), *y = ints();
    size_t *n = TWIN(NEW(size_t, 1));
    BAD_TYPE("qsort", sort_p(x, 9, three_way, queue));
    BAD_TYPE("qsort", min_element_p(x, 9, three_way, n, queue));
    BAD_TYPE("qsort", lower_bound_p(x, 9, x, 9, y, three_way, queue));
    BAD_TYPE("qsort", merge_p(x, 9, x, 9, y, three_way, queue));
    BAD_TYPE("qsort", unique_p(x, 9, three_way, n, queue));
    BAD_TYPE("par_less", sort_p(x, 9, par_plus, queue));
}

TEST(operators_fit_the_accumulator) {
    int *x = ints(), *y = ints(), *z = ints();
    double *real = TWIN(NEW(double, 9));
    BAD_TYPE("associative", reduce_p(x, 9, 0, par_minus, y, queue));
    BAD_TYPE("associative", transform_reduce_p(x, 9, 1, par_divides, par_abs, y, queue));
    BAD_TYPE("associative", inclusive_scan_p(x, 9, y, par_divides, queue));
    BAD_TYPE("associative", exclusive_scan_by_key_p(x, 9, x, y, 0, par_minus, queue));
    BAD_TYPE("associative", reduce_by_key_p(x, 9, x, y, z, par_minus, par_discard, queue));
    BAD_TYPE("associative", segmented_reduce_p(x, 9, x, 2, y, 0, par_minus, queue));
    BAD_TYPE("accumulator", reduce_p(x, 9, 0, three_way, real, queue));
    BAD_TYPE("accumulator", inclusive_scan_p(x, 9, y, compose, queue));
    BAD_TYPE("accumulator", reduce_p(x, 9, 0, coarse_less, y, queue));
    BAD_TYPE("integer", reduce_p(x, 9, 0, par_bit_or, real, queue));
}

TEST(indices_are_integers_that_can_hold_them) {
    int *x = ints(), *y = ints();
    float *reals = TWIN(NEW(float, 300));
    uint8_t *bytes = NEW(uint8_t, 300);
    BAD_TYPE("integer", gather_p(reals, 9, x, 9, y, queue));
    BAD_TYPE("integer", scatter_p(x, 9, reals, y, 9, queue));
    BAD_TYPE("integer", argsort_p(x, 9, reals, queue));
    BAD_TYPE("integer", histogram_p(x, 9, 0, 9, reals, 9, queue));
    BAD_TYPE("integer", segmented_sort_p(x, 9, reals, 2, queue));
    BAD_TYPE("hold", argsort_p(x, 257, TWIN(bytes), queue));
    BAD_TYPE("hold", lower_bound_p(x, 256, y, 9, TWIN(bytes), queue));
    RUN(argsort_p(x, 256, TWIN(bytes), queue));
    for (int i = 0; i < 256; i++) bytes[i] = (uint8_t)i;
    VERIFY();
}

TEST(bad_bins_and_stencils) {
    int *x = ints(), *y = ints();
    BAD_ARGUMENT("bins", histogram_p(x, 9, 0, 9, y, 0, queue));
    BAD_ARGUMENT("low", histogram_p(x, 9, 9, 9, y, 3, queue));
    BAD_ARGUMENT("low", histogram_p(x, 9, 1u, -1, y, 3, queue));
    BAD_ARGUMENT("low", histogram_p(x, 9, NAN, 9, y, 3, queue));
    BAD_ARGUMENT("finite", histogram_p(x, 9, 0, INFINITY, y, 3, queue));
    BAD_ARGUMENT("negative", stencil_p(x, 3, -3, y, 1, PAR_EDGE_WRAP, par_bind(weigh, 1, 1), queue));
    BAD_ARGUMENT("negative", stencil_p(x, 3, 3, y, -1, PAR_EDGE_WRAP, par_bind(weigh, 1, 1), queue));
    BAD_ARGUMENT("overflow", stencil_p(x, 1LL << 32, 1LL << 32, y, 1, PAR_EDGE_WRAP, par_bind(weigh, 1, 1), queue));
    BAD_ARGUMENT("PAR_EDGE_", stencil_p(x, 3, 3, y, 1, 5, par_bind(weigh, 1, 1), queue));
    BAD_ARGUMENT("par_rect", stencil_p(x + 9, 3, 3, y, 1, PAR_EDGE_NONE, par_bind(weigh, 1, 1), queue));
    BAD_TYPE("row", stencil_p(x, 3, 3, y, 1, PAR_EDGE_WRAP, three_way, queue));
    BAD_TYPE("convert", stencil_p((float *)x, 3, 3, y, 1, PAR_EDGE_WRAP, par_bind(weigh, 1, 1), queue));
}

typedef struct {
    int calls;
    par_status status;
    char message[512];
} report;

static void take_report(par_status status, const char *message, void *context) {
    report *r = context;
    r->calls++, r->status = status;
    snprintf(r->message, sizeof r->message, "%s", message);
}

CPU_TEST(the_handler_gets_each_error_once) {
    static report r;
    char site[sizeof __FILE__ + 16];
    int x;
    par_set_error_handler(take_report, &r);
    OK(fill_p(&x, 1, 0, queue));
    EQUAL(r.calls, 0);
    snprintf(site, sizeof site, "%s:%d: ", __FILE__, __LINE__ + 1);
    fill_p(&x, -1, 0, queue);
    CHECK(r.calls == 1 && r.status == PAR_ERROR_ARGUMENT && strcmp(r.message, par_last_error()) == 0);
    CHECK(strstr(r.message, site));
}

static void *fail_to_sort(void *context) {
    sort_p((int *)NULL, 9, USING_SERIAL);
    return strstr(par_last_error(), "sort_p") ? context : NULL;
}

CPU_TEST(each_thread_has_its_own_last_error) {
    pthread_t thread;
    void *result;
    fill_p((int *)NULL, 9, 0, queue);
    CHECK(pthread_create(&thread, NULL, fail_to_sort, queue) == 0 && pthread_join(thread, &result) == 0);
    CHECK(result == queue && strstr(par_last_error(), "fill_p"));
}

CPU_TEST(statuses_have_names) {
    CHECK(PAR_OK == 0 && strcmp(par_status_name(PAR_OK), "PAR_OK") == 0);
    CHECK(strcmp(par_status_name(PAR_ERROR_OVERLAP), "PAR_ERROR_OVERLAP") == 0);
    CHECK(strcmp(par_status_name(PAR_ERROR_DEVICE), "PAR_ERROR_DEVICE") == 0);
    CHECK(strstr(par_status_name(-1), "unknown") && strstr(par_status_name(PAR_ERROR_DEVICE + 1), "unknown"));
}
