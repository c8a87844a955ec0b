/* Shapes, neighbourhoods and the calls along an axis, as C++ writes them. */
#include "common.hpp"

PAR_FUNCTION(int, cell_number, (int x, int y), { return 10 * y + x; });
PAR_FUNCTION(void, mirror_cell, (int x, int y, int *to, const int *from), { to[3 * y + x] = from[3 * y + 2 - x]; });
PAR_FUNCTION(int, next_cell, (const int *at, ptrdiff_t step), { return at[step]; });
PAR_FUNCTION(bool, odd_first, (int a, int b), { return a % 2 > b % 2; });

TEST(shapes_and_strides) {
    const par_shape shape = par_shape(3, 2U);
    const std::array<int, 2> per_row = {100, 200};
    ints x(6), y(6);
    OK(generate_p(x.begin(), shape, cell_number, queue));
    CHECK(x == ints{0, 1, 2, 10, 11, 12});
    OK(for_each_index_p(shape, par_bind(mirror_cell, par_table(y.begin(), 6), par_table(x.cbegin(), 6)), queue));
    CHECK(y == ints{2, 1, 0, 12, 11, 10});
    OK(copy_p(par_strides(x.cbegin(), 3, 1), par_shape(size_t{2}, 3), y.begin(), queue));
    CHECK(y == ints{0, 10, 1, 11, 2, 12});
    OK(transform_p(par_x, shape, par_strides(per_row.begin(), 0, 1), par_strides(y.end() - 1, -1, -3), par_plus,
                   queue));
    CHECK(y == ints{202, 201, 200, 102, 101, 100});
    OK(copy_p(par_map(cell_number, par_y, par_z), par_shape(1, 2, 3), par_strides(y.data(), 0, 1, 2), queue));
    CHECK(y == ints{0, 1, 10, 11, 20, 21});
}

TEST(neighbourhoods) {
    const ints x = {1, 2, 3, 4, 5, 6};
    ints y(6);
    int sum = 0;
    OK(transform_p(par_around(x.begin(), 1, PAR_EDGE_WRAP), par_shape(2, 3), y.begin(), par_bind(next_cell, par_row),
                   queue));
    CHECK(y == ints{3, 4, 5, 6, 1, 2});
    OK(transform_p(par_around(x.data(), 1, 0, PAR_EDGE_CLAMP), par_shape(2, 3), y.begin(), par_bind(next_cell, -1),
                   queue));
    CHECK(y == ints{1, 1, 3, 3, 5, 5});

    par_view kept = par_keep(par_around(par_map(par_square, x.begin()), 0, 0, 1, PAR_EDGE_ZERO));
    OK(reduce_p(par_map(next_cell, kept, par_plane), par_shape(1, 2, 3), 0, par_plus, &sum, queue));
    EQUAL(sum, 9 + 16 + 25 + 36);
    par_release(kept);
}

TEST(along_an_axis) {
    const par_shape shape = par_shape(3, 2);
    ints m = {3, 1, 2, 0, 5, 5}, out(6), places(4);
    OK(reduce_along_p(m.cbegin(), shape, par_y, out.begin(), 1, par_plus, queue));
    CHECK(head(out, 3) == ints{4, 7, 8});
    OK(min_element_along_p(m.cbegin(), shape, par_x, places.begin(), queue));
    CHECK(head(places, 2) == ints{1, 0});
    OK(max_element_along_p(m.cbegin(), shape, par_x, odd_first, places.begin(), queue));
    CHECK(head(places, 2) == ints{2, 0});
    OK(inclusive_scan_along_p(m.cbegin(), shape, par_x, out.begin(), par_plus, queue));
    CHECK(out == ints{3, 4, 6, 0, 5, 10});
    OK(exclusive_scan_along_p(m.cbegin(), shape, par_y, out.begin(), 10, par_plus, queue));
    CHECK(out == ints{10, 10, 10, 13, 11, 12});
    OK(top_k_along_p(m.cbegin(), shape, par_x, 2, out.begin(), places.begin(), par_greater, queue));
    CHECK(head(out, 4) == ints{3, 2, 5, 5} && places == ints{0, 2, 1, 2});
    OK(sort_along_p(m.begin(), shape, par_y, queue));
    CHECK(m == ints{0, 1, 2, 3, 5, 5});
    OK(sort_along_p(m.begin(), shape, par_x, odd_first, queue));
    CHECK(m == ints{1, 0, 2, 3, 5, 5});
}
