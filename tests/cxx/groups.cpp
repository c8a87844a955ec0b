/* scatter_reduce_p and top_k_p on containers. */
#include "common.hpp"

#include <complex>

PAR_CODE(
    struct bounds { int least, most;
    };
);

PAR_FUNCTION(bounds, enclose, (bounds a, bounds b), { return {std::min(a.least, b.least), std::max(a.most, b.most)}; });
PAR_FUNCTION(bool, is_nearer_zero, (int a, int b), { return a * a < b * b; });

TEST(reduces_by_index) {
    const ints shop{2, 0, 2, 1, 0, 2}, quantity{1, 5, 3, 2, 3, 1};
    std::vector<long> sales(4), units{0, 0, 0, 7};
    OK(scatter_reduce_p(par_zip(1, quantity.begin()), quantity.size(), shop.begin(),
                        par_zip(sales.begin(), units.begin()), sales.size(), par_plus, queue));
    CHECK(sales == std::vector<long>{2, 1, 3, 0} && units == std::vector<long>{8, 2, 5, 7});

    std::vector<bounds> spans(3, bounds{2, 2});
    OK(scatter_reduce_p(par_zip(quantity.begin(), quantity.begin()), quantity.size(), shop.begin(), spans.begin(),
                        spans.size(), enclose, queue));
    CHECK(spans[0].least == 2 && spans[0].most == 5 && spans[2].least == 1 && spans[2].most == 3);

    using complex = std::complex<double>;
    const std::vector<complex> z{{1, 2}, {3, 4}, {5, 6}};
    std::vector<complex> sums(3);
    OK(scatter_reduce_p(ALL(z), shop.begin(), sums.begin(), sums.size(), par_plus, queue));
    CHECK(sums == std::vector<complex>{{3, 4}, {0, 0}, {6, 8}});
}

TEST(takes_the_first_k) {
    const ints x{4, -1, 7, 1, -9, 7};
    ints values(3);
    std::array<size_t, 3> where{};
    OK(top_k_p(ALL(x), 3, values.begin(), where.begin(), par_greater, queue));
    CHECK(values == ints{7, 7, 4} && where == std::array<size_t, 3>{2, 5, 0});
    OK(top_k_p(ALL(x), 3, values.begin(), par_discard, is_nearer_zero, queue));
    CHECK(values == ints{-1, 1, 4});
}
