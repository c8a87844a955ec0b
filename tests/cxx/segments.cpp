/* Segments, as C++ writes them. */
#include "common.hpp"

TEST(segments_of_a_sparse_matrix) {
    const std::vector<size_t> offsets = {0, 2, 2, 5};
    const ints value = {1, 2, 3, 4, 5}, column = {0, 2, 0, 1, 2}, x = {1, 10, 100};
    ints y(3), each(5);
    OK(segmented_reduce_p(par_map(par_multiplies, value.begin(), par_gather(x.begin(), x.size(), column.begin())), 5,
                          offsets.begin(), 3, y.begin(), 0, par_plus, queue));
    CHECK(y == ints{201, 0, 543});
    OK(copy_p(par_gather(x.data(), 3, par_segment(offsets.data(), 3)), 5, each.begin(), queue));
    CHECK(each == ints{1, 1, 100, 100, 100});
    OK(inclusive_scan_by_key_p(par_segment(offsets.begin(), 3), 5, value.begin(), each.begin(), par_plus, queue));
    CHECK(each == ints{1, 3, 3, 7, 12});
}
