/* Every algorithm from C++, beside its namesake in the standard library where there is one. */
#include "common.hpp"

PAR_FUNCTION(bool, odd, (int x), { return x & 1; });
PAR_FUNCTION(int, triple, (int x), { return 3 * x; });
PAR_FUNCTION(void, add_to, (int *x, int amount), { *x += amount; });
PAR_FUNCTION(bool, lower_digit, (int a, int b), { return a % 10 < b % 10; });
PAR_FUNCTION(int, neighbours, (const int *at, ptrdiff_t row), { return at[-1] + at[row]; });

static const ints input = {31, 14, 41, 15, 15, 92, 26, 53, 58, 97};
static const ints left = {1, 2, 2, 4, 7}, right = {2, 3, 4, 4, 9};
static const ints keys = {5, 5, 8, 8, 8, 5}, values = {1, 2, 3, 4, 5, 6};
static const size_t n = input.size();

TEST(element_wise) {
    ints x(4), y(4);
    OK(fill_p(ALL(x), 4, queue));
    CHECK(x == ints{4, 4, 4, 4});
    OK(iota_p(ALL(y), 1, queue));
    CHECK(y == ints{1, 2, 3, 4});
    OK(transform_p(ALL(x), y.cbegin(), x.begin(), par_minus, queue));
    CHECK(x == ints{3, 2, 1, 0});
    OK(transform_p(ALL(x), x.begin(), triple, queue));
    CHECK(x == ints{9, 6, 3, 0});
    OK(for_each_p(ALL(x), par_bind(add_to, 1), queue));
    CHECK(x == ints{10, 7, 4, 1});
    OK(swap_ranges_p(ALL(x), y.begin(), queue));
    CHECK(x == ints{1, 2, 3, 4} && y == ints{10, 7, 4, 1});
    OK(generate_p(ALL(x), triple, queue));
    CHECK(x == ints{0, 3, 6, 9});
    OK(replace_p(ALL(x), 6, 8, queue));
    OK(replace_if_p(ALL(x), odd, -1, queue));
    CHECK(x == ints{0, -1, 8, -1});
    OK(adjacent_difference_p(ALL(x), y.begin(), par_minus, queue));
    CHECK(y == ints{0, -1, 9, -9});
    OK(copy_p(input.begin(), 4, x.begin(), queue));
    CHECK(x == head(input, 4));
    OK(stencil_p(x.cbegin(), 2, 2, y.begin(), 1, PAR_EDGE_ZERO, neighbours, queue));
    CHECK(y == ints{41, 31 + 15, 0, 41});
}

TEST(permute) {
    const std::array<size_t, 3> indices = {2, 0, 1};
    ints x(3), y(3);
    OK(gather_p(ALL(indices), input.begin(), n, x.begin(), queue));
    CHECK(x == ints{41, 31, 14});
    OK(scatter_p(ALL(x), indices.begin(), y.begin(), y.size(), queue));
    CHECK(y == head(input, 3));
    OK(reverse_p(ALL(y), queue));
    CHECK(y == ints{41, 14, 31});
    OK(rotate_p(ALL(y), 1, queue));
    CHECK(y == ints{14, 31, 41});
    x = input;
    OK(shuffle_p(ALL(x), 7, queue));
    CHECK(x != input && std::is_permutation(ALL(x), input.begin()));
}

TEST(reduce) {
    int64_t sum = 0;
    size_t i = 0, j = 0;
    OK(reduce_p(ALL(input), 0, par_plus, &sum, queue));
    EQUAL(sum, std::accumulate(ALL(input), 0));
    OK(transform_reduce_p(ALL(input), 0, par_max, triple, &sum, queue));
    EQUAL(sum, 3 * 97);
    OK(inner_product_p(ALL(left), right.begin(), 1, &sum, queue));
    EQUAL(sum, std::inner_product(ALL(left), right.begin(), 1));
    OK(count_p(ALL(input), 15, &i, queue));
    EQUAL(i, 2);
    OK(count_if_p(ALL(input), odd, &i, queue));
    EQUAL(i, std::count_if(ALL(input), odd));
    OK(min_element_p(ALL(input), &i, queue));
    EQUAL(i, 1);
    OK(max_element_p(ALL(input), lower_digit, &i, queue));
    EQUAL(i, 8);
    OK(minmax_element_p(ALL(input), &i, &j, queue));
    CHECK(i == 1 && j == 9);
    ints counts(4);
    OK(histogram_p(ALL(input), 0, 100, counts.begin(), counts.size(), queue));
    CHECK(counts == ints{3, 3, 2, 2});
}

TEST(search) {
    size_t i = 0;
    OK(find_p(ALL(input), 92, &i, queue));
    EQUAL(i, 5);
    OK(find_if_p(ALL(right), odd, &i, queue));
    EQUAL(i, 1);
    OK(find_if_not_p(input.begin() + 2, input.end(), odd, &i, queue));
    EQUAL(i, 3);
    OK(adjacent_find_p(ALL(right), &i, queue));
    EQUAL(i, 2);
    OK(mismatch_p(ALL(left), values.begin(), &i, queue));
    EQUAL(i, 2);
    OK(is_sorted_until_p(ALL(keys), &i, queue));
    EQUAL(i, 5);

    ints places(right.size());
    std::array<bool, 5> found{};
    OK(lower_bound_p(ALL(left), ALL(right), places.begin(), queue));
    CHECK(places == ints{1, 3, 3, 3, 5});
    OK(upper_bound_p(ALL(left), ALL(right), places.begin(), queue));
    CHECK(places == ints{3, 3, 4, 4, 5});
    OK(binary_search_p(ALL(left), ALL(right), found.begin(), queue));
    CHECK(found == std::array{true, false, true, true, false});
}

TEST(questions) {
    bool yes = false;
    OK(equal_p(left.begin(), 2, values.begin(), &yes, queue));
    CHECK(yes);
    OK(all_of_p(ALL(input), odd, &yes, queue));
    CHECK(!yes);
    OK(any_of_p(ALL(input), odd, &yes, queue));
    CHECK(yes);
    OK(none_of_p(ALL(input), odd, &yes, queue));
    CHECK(!yes);
    OK(is_sorted_p(ALL(left), &yes, queue));
    CHECK(yes);
    OK(is_partitioned_p(ALL(left), odd, &yes, queue));
    CHECK(!yes);
    OK(includes_p(ALL(values), right.begin(), right.begin() + 3, &yes, queue));
    CHECK(yes);
}

TEST(scan) {
    ints got(n), wanted(n);
    OK(inclusive_scan_p(ALL(input), got.begin(), par_plus, queue));
    std::inclusive_scan(ALL(input), wanted.begin());
    CHECK(got == wanted);
    OK(exclusive_scan_p(ALL(input), got.begin(), 5, par_plus, queue));
    std::exclusive_scan(ALL(input), wanted.begin(), 5);
    CHECK(got == wanted);
}

TEST(selection) {
    const ints odds = {31, 41, 15, 15, 53, 97}, evens = {14, 92, 26, 58};
    ints x(n), y(n);
    size_t count = 0;
    OK(copy_if_p(ALL(input), x.begin(), odd, &count, queue));
    CHECK(head(x, count) == odds);
    OK(remove_p(x.begin(), count, 15, &count, queue));
    CHECK(head(x, count) == ints{31, 41, 53, 97});
    x = input;
    OK(remove_if_p(ALL(x), odd, &count, queue));
    CHECK(head(x, count) == evens);
    x = left;
    OK(unique_p(ALL(x), &count, queue));
    CHECK(head(x, count) == ints{1, 2, 4, 7});
    OK(unique_copy_p(ALL(keys), x.begin(), &count, queue));
    CHECK(head(x, count) == ints{5, 8, 5});
    x = y = input;
    OK(partition_p(ALL(x), odd, &count, queue));
    std::stable_partition(ALL(y), odd);
    CHECK(x == y && count == odds.size());
    OK(partition_copy_p(ALL(input), y.begin(), x.begin(), odd, &count, queue));
    CHECK(head(y, count) == odds && head(x, n - count) == evens);
}

TEST(sorting) {
    ints sorted = input, by_digit = input, x = input, indices(n);
    std::sort(ALL(sorted));
    std::stable_sort(ALL(by_digit), lower_digit);
    OK(sort_p(ALL(x), queue));
    CHECK(x == sorted);
    x = input;
    OK(stable_sort_p(ALL(x), lower_digit, queue));
    CHECK(x == by_digit);
    OK(sort_on_p(ALL(x), par_map(triple, x.begin()), queue));
    CHECK(x == sorted);
    OK(argsort_p(ALL(input), indices.begin(), queue));
    CHECK(indices == ints{1, 3, 4, 6, 0, 2, 7, 8, 5, 9});
    OK(sort_by_key_p(ALL(indices), x.begin(), queue));
    CHECK(x == input);
    OK(nth_element_p(ALL(x), 4, queue));
    EQUAL(x[4], sorted[4]);
    x = input;
    OK(partial_sort_p(ALL(x), 3, par_greater, queue));
    CHECK(head(x, 3) == ints{97, 92, 58});
}

TEST(sorted_ranges) {
    ints x(10), y(10);
    size_t count = 0;
    OK(merge_p(ALL(left), ALL(right), x.begin(), queue));
    std::merge(ALL(left), ALL(right), y.begin());
    CHECK(x == y);
    OK(merge_by_key_p(ALL(left), ALL(right), values.begin(), input.begin(), x.begin(), y.begin(), queue));
    CHECK(y == ints{1, 2, 3, 31, 14, 4, 41, 15, 5, 15});
    OK(set_union_p(ALL(left), ALL(right), x.begin(), &count, queue));
    CHECK(head(x, count) == ints{1, 2, 2, 3, 4, 4, 7, 9});
    OK(set_intersection_p(ALL(left), ALL(right), x.begin(), &count, queue));
    CHECK(head(x, count) == ints{2, 4});
    OK(set_difference_p(ALL(left), ALL(right), x.begin(), &count, queue));
    CHECK(head(x, count) == ints{1, 2, 7});
    OK(set_symmetric_difference_p(ALL(left), ALL(right), x.begin(), &count, queue));
    CHECK(head(x, count) == ints{1, 2, 3, 4, 7, 9});
}

TEST(by_key_and_segment) {
    ints x(6), y(6);
    size_t count = 0;
    OK(reduce_by_key_p(ALL(keys), values.begin(), x.begin(), y.begin(), par_plus, &count, queue));
    CHECK(head(x, count) == ints{5, 8, 5} && head(y, count) == ints{3, 12, 6});
    OK(inclusive_scan_by_key_p(ALL(keys), values.begin(), x.begin(), par_plus, queue));
    CHECK(x == ints{1, 3, 3, 7, 12, 6});
    OK(exclusive_scan_by_key_p(ALL(keys), values.begin(), x.begin(), 0, par_plus, queue));
    CHECK(x == ints{0, 1, 0, 3, 7, 0});
    x = keys, y = values;
    OK(unique_by_key_p(ALL(x), y.begin(), &count, queue));
    CHECK(head(x, count) == ints{5, 8, 5} && head(y, count) == ints{1, 3, 6});

    const std::array offsets = {0, 2, 2, 6};
    OK(segmented_reduce_p(ALL(values), offsets.begin(), 3, x.begin(), 0, par_plus, queue));
    CHECK(head(x, 3) == ints{3, 0, 18});
    x = values;
    OK(segmented_sort_p(ALL(x), offsets.begin(), 3, par_greater, queue));
    CHECK(x == ints{2, 1, 6, 5, 4, 3});
}
