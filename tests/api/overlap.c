/* The overlap rule: what may share bytes with an output, and what may not. */
#include "support/harness.h"

#define OVERLAPS(call) REFUSED_AS(#call, PAR_ERROR_OVERLAP, "overlap", call)

PAR_FUNCTION(void, add_to, (int x, int *total), { *total += x; });
PAR_FUNCTION(int, plus_entry, (int x, const int *table, int k), { return x + table[k]; });
PAR_FUNCTION(void, mark_own, (const int *x, int64_t i, int *table), { table[i] = *x + 1; });

TEST(reads_never_conflict) {
    int *x = ARRAY(int, 1, 2, 4, 8), *out = NEW(int, 6);
    RUN(transform_p(TWIN(x) + 1, 3, TWIN(x), TWIN(out), par_minus, queue));
    EXPECT(out, 1, 2, 4);
    RUN(merge_p(TWIN(x), 3, TWIN(x) + 1, 3, TWIN(out), queue));
    EXPECT(out, 1, 2, 2, 4, 4, 8);
}

TEST(an_element_may_share_bytes_with_itself) {
    size_t n = MANY;
    record *x = random_records(n, 1000, 0), *twin = TWIN(x);
    int *ints = counting_ints(n);
    RUN(copy_p(par_map(par_plus, par_field(twin, key), par_field(twin, id)), n, par_field(twin, key), queue));
    OK(copy_p(TWIN(ints), n, (float *)TWIN(ints), queue));
    for (size_t i = 0; i < n; i++) {
        float converted = (float)i;
        memcpy(&ints[i], &converted, sizeof converted);
        x[i].key += x[i].id;
    }
    VERIFY();
}

PAR_FUNCTION(double, weight_of, (const record *r), { return r->key + r->id; });

TEST(a_field_may_be_computed_from_its_own_record) {
    size_t n = MANY;
    record *x = random_records(n, 1000, 0);
    RUN(transform_p(TWIN(x), n, par_field(TWIN(x), weight), weight_of, queue));
    for (size_t i = 0; i < n; i++) x[i].weight = weight_of(&x[i]);
    VERIFY();
}

TEST(ranges_that_only_touch_do_not_overlap) {
    int *x = ARRAY(int, 2, 3, 0, 0), *twin = TWIN(x);
    RUN(transform_p(twin, 2, twin + 2, par_negate, queue));
    EXPECT(x, 2, 3, -2, -3);
    RUN(copy_if_p(twin + 2, 2, twin, par_bind(par_less, -2), par_discard, queue));
    EXPECT(x, -3, 3, -2, -3);
}

/* The output is exactly sized, and the input comes right after it. */
TEST(a_short_output_may_start_before_its_input) {
    int *x = ARRAY(int, 0, 1, 1, 2, 1), *twin = TWIN(x);
    RUN(copy_if_p(twin + 1, 4, twin, is_marked, par_discard, queue));
    EXPECT(x, 2, 1, 1, 2, 1);
}

TEST(a_table_is_the_same_memory_as_the_range_that_it_overlaps) {
    size_t n = fit(40001);
    int *x = counting_ints(n), *twin = TWIN(x);
    x[0] = 5;
    RUN(transform_p(twin + 1, n - 1, twin + 1, par_bind(plus_entry, par_table(twin, n), 0), queue));
    for (size_t i = 1; i < n; i++) x[i] += 5;
    VERIFY();
    RUN(for_each_p(twin, n, par_bind(mark_own, par_index, par_table(twin, n)), queue));
    for (size_t i = 0; i < n; i++) x[i]++;
    VERIFY();
}

TEST(shifted_outputs_are_refused) {
    int *x = TWIN(counting_ints(40)), *y = TWIN(counting_ints(40));
    OVERLAPS(transform_p(x, 9, x + 1, par_negate, queue));
    OVERLAPS(transform_p(x + 8, 9, x, par_negate, queue));
    OVERLAPS(transform_p(y, 9, x + 1, x, par_plus, queue));
    OVERLAPS(transform_p(x, 9, (int64_t *)((uintptr_t)x & ~(uintptr_t)7), par_negate, queue));
    OVERLAPS(transform_p(par_stride(x + 8, -1), 9, x, par_negate, queue));
    OVERLAPS(transform_p(par_stride(x, 2), 9, x, par_negate, queue));
    OVERLAPS(transform_p(par_rect(x, 3, 8), 9, par_rect(x + 2, 3, 8), par_negate, queue));
    OVERLAPS(transform_p(par_rect(x, 3, 8), 9, par_rect(x + 8, 3, 8), par_negate, queue));
    OVERLAPS(swap_ranges_p(x, 9, x + 4, queue));
    OVERLAPS(inclusive_scan_p(x, 9, x + 1, par_plus, queue));
    OVERLAPS(exclusive_scan_p(x + 1, 9, x, 0, par_plus, queue));
    OVERLAPS(inclusive_scan_by_key_p(x, 9, y, x + 1, par_plus, queue));
    OVERLAPS(exclusive_scan_by_key_p(x, 9, y + 1, y, 0, par_plus, queue));
    OVERLAPS(adjacent_difference_p(x, 9, x + 1, par_minus, queue));
}

TEST(copy_moves_only_plain_arrays_of_one_type) {
    int *x = TWIN(counting_ints(40));
    OVERLAPS(copy_p(x, 9, (float *)x + 1, queue));
    OVERLAPS(copy_p(par_stride(x, 2), 9, x + 2, queue));
    OVERLAPS(copy_p(par_map(par_negate, x), 9, x + 1, queue));
}

TEST(the_rule_looks_through_maps_and_bindings) {
    int *x = TWIN(counting_ints(40)), *y = TWIN(counting_ints(40));
    OVERLAPS(copy_p(par_map(par_plus, y, par_map(par_negate, x + 1)), 9, x, queue));
    OVERLAPS(transform_p(y, 9, x, par_bind(par_plus, par_each(x + 1)), queue));
    OVERLAPS(for_each_p(x, 9, par_bind(add_to, par_each(x + 1)), queue));
    OVERLAPS(transform_p(y, 9, x, par_bind(par_plus, par_scalar(x + 3)), queue));
    OVERLAPS(fill_p(x, 9, par_scalar(x + 3), queue));
    OVERLAPS(replace_p(x, 9, par_scalar(x), 7, queue));
    OVERLAPS(exclusive_scan_p(y, 9, x, par_scalar(x + 8), par_plus, queue));
}

TEST(an_output_may_not_overlap_itself) {
    int *x = TWIN(counting_ints(40));
    OVERLAPS(iota_p(par_rect(x, 4, 2), 12, 0, queue));
}

TEST(other_algorithms_share_nothing_with_their_outputs) {
    int *x = TWIN(counting_ints(40)), *y = TWIN(counting_ints(40)), *z = TWIN(counting_ints(40));
    size_t *n = TWIN(NEW(size_t, 1));
    OVERLAPS(stencil_p(x, 4, 4, x, 1, PAR_EDGE_CLAMP, par_bind(weigh, 1, 1), queue));
    OVERLAPS(
        stencil_p(par_rect(x + 9, 2, 8), 2, 2, par_rect(x + 11, 2, 8), 1, PAR_EDGE_NONE, par_bind(weigh, 1, 1), queue));
    OVERLAPS(gather_p(y, 9, x, 9, x, queue));
    OVERLAPS(gather_p(y, 9, x, 20, y + 1, queue));
    OVERLAPS(scatter_p(x, 9, y, x, 9, queue));
    OVERLAPS(scatter_p(x, 9, y + 12, y, 30, queue));
    OVERLAPS(histogram_p(x, 9, 0, 4, x + 8, 4, queue));
    OVERLAPS(lower_bound_p(x, 9, y, 9, x, queue));
    OVERLAPS(copy_if_p(x, 9, x, is_marked, n, queue));
    OVERLAPS(copy_if_p(x, 9, x + 8, is_marked, n, queue));
    OVERLAPS(unique_copy_p(x, 9, x + 1, n, queue));
    OVERLAPS(partition_copy_p(x, 9, y, x + 2, is_marked, n, queue));
    OVERLAPS(partition_copy_p(x, 9, y, y, is_marked, n, queue));
    OVERLAPS(sort_by_key_p(x, 9, x + 4, queue));
    OVERLAPS(argsort_p(x, 9, x, queue));
    OVERLAPS(merge_p(x, 9, y, 9, x, queue));
    OVERLAPS(merge_p(x, 9, y + 17, 9, y, queue));
    OVERLAPS(merge_by_key_p(x, 4, x + 4, 4, y, y + 4, z, z + 7, queue));
    OVERLAPS(set_union_p(x, 9, y, 9, y + 3, n, queue));
    OVERLAPS(reduce_by_key_p(x, 9, y, x, z, par_plus, n, queue));
    OVERLAPS(reduce_by_key_p(x, 9, y, z, z, par_plus, n, queue));
    OVERLAPS(unique_by_key_p(x, 9, x + 1, n, queue));
    OVERLAPS(segmented_reduce_p(x, 9, y, 3, y + 1, 0, par_plus, queue));
    OVERLAPS(segmented_sort_p(x, 9, x + 2, 3, queue));
}

TEST(the_place_of_the_minimum_may_not_lie_in_the_input) {
    size_t *x = TWIN(ARRAY(size_t, 5, 9, 3, 4)), most;
    OVERLAPS(minmax_element_p(x, 4, x + 1, &most, queue));
}

TEST(the_outputs_of_a_partition_may_lie_end_to_end) {
    FOR_CASES(k, 4) {
        int *x = counting_ints(3), *out = NEW(int, 3);
        size_t n;
        RUN(partition_copy_p(TWIN(x), 3, TWIN(out), TWIN(out) + k, par_bind(par_less, k), &n, queue));
        EQUAL(n, k);
        EXPECT(out, 0, 1, 2);
    }
}
