/* Empty ranges succeed, NULL or not. They give their results, and write nothing else. */
#include "support/harness.h"

#define GIVES(result, wanted, call) (*(result) = !(wanted), RUN(call), EXPECT(result, wanted))

/* The first case has NULL for every array. */
#define FOR_NULL_OR_NOT(x) FOR_CASES(k, 2) for (int *x = k ? TWIN(NEW(int, 1)) : NULL, once = 1; once--;)

TEST(calls_without_results) {
    FOR_NULL_OR_NOT(x) {
        RUN(fill_p(x, x, 1, queue));
        RUN(transform_p(x, x, x, par_negate, queue));
        RUN(for_each_p(x, 0, par_negate, queue));
        RUN(generate_p(x, 0, par_square, queue));
        RUN(iota_p(x, 0, 1, queue));
        RUN(copy_p(par_rect(x, 3, 5), 0, par_stride(x, -1), queue));
        RUN(swap_ranges_p(x, 0, x, queue));
        RUN(replace_p(x, 0, 1, 2, queue));
        RUN(replace_if_p(x, 0, is_marked, 2, queue));
        RUN(adjacent_difference_p(x, 0, x, par_minus, queue));
        RUN(stencil_p(x, 0, 5, x, 1, PAR_EDGE_WRAP, par_bind(weigh, 1, 1), queue));
        RUN(stencil_p(x, 5, 0, x, 1, PAR_EDGE_MIRROR, par_bind(weigh, 1, 1), queue));
        RUN(gather_p(x, 0, x, 0, x, queue));
        RUN(scatter_p(x, 0, x, x, 0, queue));
        RUN(reverse_p(x, 0, queue));
        RUN(rotate_p(x, 0, 0, queue));
        RUN(shuffle_p(x, 0, 1, queue));
        RUN(lower_bound_p(x, 0, x, 0, x, queue));
        RUN(inclusive_scan_p(x, 0, x, par_plus, queue));
        RUN(exclusive_scan_p(x, 0, x, 1, par_plus, queue));
        RUN(sort_p(x, x, queue));
        RUN(stable_sort_p(x, 0, coarse_less, queue));
        RUN(sort_by_key_p(x, 0, x, queue));
        RUN(sort_on_p(x, 0, par_map(par_negate, x), queue));
        RUN(argsort_p(x, 0, x, queue));
        RUN(nth_element_p(x, 0, 0, queue));
        RUN(partial_sort_p(x, 0, 0, queue));
        RUN(merge_p(x, 0, x, 0, x, queue));
        RUN(merge_by_key_p(x, 0, x, 0, x, x, x, x, queue));
        RUN(inclusive_scan_by_key_p(x, 0, x, x, par_plus, queue));
        RUN(exclusive_scan_by_key_p(x, 0, x, x, 1, par_plus, queue));
        RUN(segmented_reduce_p(x, 0, 0, 0, x, 1, par_plus, queue));
        RUN(segmented_sort_p(x, 0, 0, 0, queue));
        VERIFY();
    }
}

/* A sum comes first, so that a stale one would show. */
TEST(reductions_give_init) {
    FOR_NULL_OR_NOT(x) {
        int *sum = NEW(int, 1), *to = TWIN(sum);
        GIVES(sum, 1000, reduce_p(1, 1000, 0, par_plus, to, queue));
        GIVES(sum, 42, reduce_p(x, x, 42, par_plus, to, queue));
        GIVES(sum, 42, transform_reduce_p(x, 0, 42, par_min, par_square, to, queue));
        GIVES(sum, 42, inner_product_p(x, 0, x, 42, to, queue));
        GIVES(sum, 42, segmented_reduce_p(x, 0, 0, 1, to, 42, par_plus, queue));
        GIVES(sum, 0, histogram_p(x, 0, 0, 1, to, 1, queue));
        GIVES(sum, 0, lower_bound_p(x, 0, 7, 1, to, queue));
        GIVES(sum, 0, upper_bound_p(x, 0, 7, 1, to, queue));
        GIVES(sum, 0, binary_search_p(x, 0, 7, 1, to, queue));
    }
}

TEST(counts_and_positions_are_zero) {
    FOR_NULL_OR_NOT(x) {
        size_t *n = NEW(size_t, 1), *to = TWIN(n);
        GIVES(n, 0, count_p(x, x, 1, to, queue));
        GIVES(n, 0, count_if_p(x, 0, is_marked, to, queue));
        GIVES(n, 0, min_element_p(x, 0, to, queue));
        GIVES(n, 0, max_element_p(x, 0, to, queue));
        GIVES(n, 0, minmax_element_p(x, 0, to, par_discard, queue));
        GIVES(n, 0, minmax_element_p(x, 0, par_discard, to, queue));
        GIVES(n, 0, find_p(x, 0, 1, to, queue));
        GIVES(n, 0, find_if_p(x, 0, is_marked, to, queue));
        GIVES(n, 0, find_if_not_p(x, 0, is_marked, to, queue));
        GIVES(n, 0, adjacent_find_p(x, 0, to, queue));
        GIVES(n, 0, mismatch_p(x, 0, x, to, queue));
        GIVES(n, 0, is_sorted_until_p(x, 0, to, queue));
        GIVES(n, 0, copy_if_p(x, 0, x, is_marked, to, queue));
        GIVES(n, 0, remove_p(x, 0, 1, to, queue));
        GIVES(n, 0, remove_if_p(x, 0, is_marked, to, queue));
        GIVES(n, 0, unique_p(x, 0, to, queue));
        GIVES(n, 0, unique_copy_p(x, 0, x, to, queue));
        GIVES(n, 0, partition_p(x, 0, is_marked, to, queue));
        GIVES(n, 0, partition_copy_p(x, 0, x, x, is_marked, to, queue));
        GIVES(n, 0, set_union_p(x, 0, x, 0, x, to, queue));
        GIVES(n, 0, set_intersection_p(x, 0, x, 0, x, to, queue));
        GIVES(n, 0, set_difference_p(x, 0, x, 0, x, to, queue));
        GIVES(n, 0, set_symmetric_difference_p(x, 0, x, 0, x, to, queue));
        GIVES(n, 0, reduce_by_key_p(x, 0, x, x, x, par_plus, to, queue));
        GIVES(n, 0, unique_by_key_p(x, 0, x, to, queue));
    }
}

TEST(answers_are_those_of_logic) {
    FOR_NULL_OR_NOT(x) {
        bool *yes = NEW(bool, 1), *to = TWIN(yes);
        GIVES(yes, true, equal_p(x, x, x, to, queue));
        GIVES(yes, true, all_of_p(x, 0, is_marked, to, queue));
        GIVES(yes, false, any_of_p(x, 0, is_marked, to, queue));
        GIVES(yes, true, none_of_p(x, 0, is_marked, to, queue));
        GIVES(yes, true, is_sorted_p(x, 0, to, queue));
        GIVES(yes, true, is_partitioned_p(x, 0, is_marked, to, queue));
        GIVES(yes, true, includes_p(x, 0, x, 0, to, queue));
        GIVES(yes, false, includes_p(x, 0, 7, 1, to, queue));
    }
}

TEST(an_exactly_sized_output_may_be_empty) {
    int *x = ARRAY(int, 1, 4, 5), *none = NEW(int, 0);
    size_t *n = NEW(size_t, 1);
    GIVES(n, 0, copy_if_p(TWIN(x), 3, TWIN(none), is_marked, TWIN(n), queue));
    GIVES(n, 0, set_difference_p(TWIN(x), 3, TWIN(x), 3, TWIN(none), TWIN(n), queue));
}

TEST(a_bare_null_suits_any_type) {
    interval *x = TWIN(unit_intervals(1));
    record *records = TWIN(random_records(1, 1, 0));
    size_t *n = NEW(size_t, 1);
    RUN(inclusive_scan_p(x, 0, NULL, join, queue));
    RUN(transform_p(x, 0, NULL, NULL, join, queue));
    RUN(merge_p(records, 0, NULL, 0, NULL, record_less, queue));
    GIVES(n, 0, unique_copy_p(records, 0, NULL, record_equal, TWIN(n), queue));
    GIVES(n, 0, mismatch_p(records, 0, NULL, record_equal, TWIN(n), queue));
}
