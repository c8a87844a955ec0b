/* Zips, gathers and std::complex on containers. */
#include "common.hpp"

#include <complex>

// clang-format off
PAR_CODE(struct line_item { int quantity; double price; };);
// clang-format on

PAR_FUNCTION(bool, is_costly, (line_item item), { return item.quantity * item.price >= 6; });

TEST(filters_and_sorts_columns) {
    const ints quantity{1, 4, 3, 2, 3};
    const std::vector<double> price{0.5, 2, 5, 1, 2};
    ints q(3);
    std::vector<double> p(3);
    size_t count = 0;
    OK(copy_if_p(par_zip(quantity.begin(), price.begin()), quantity.size(), par_zip(q.begin(), p.begin()), is_costly,
                 &count, queue));
    OK(sort_p(par_zip(q.begin(), p.begin()), count, queue));
    CHECK(count == 3 && q == ints{3, 3, 4} && p == std::vector<double>{2, 5, 2});
}

TEST(scans_a_gather_from_an_init) {
    const ints x{10, 20, 30}, indices{2, 0, 0, 1};
    ints out(4);
    OK(inclusive_scan_p(par_gather(x.begin(), x.size(), indices.begin()), out.size(), out.begin(), par_plus, 1, queue));
    CHECK(out == ints{31, 41, 51, 71});
}

PAR_FUNCTION(std::complex<float>, turn, (std::complex<float> z, const std::complex<float> &by), { return z * by + conj(z); });

TEST(a_function_takes_and_gives_std_complex) {
    using complex = std::complex<float>;
    std::vector<complex> z{{1, 2}, {3, -1}};
    OK(transform_p(ALL(z), z.begin(), par_bind(turn, complex(0, 1)), queue));
    CHECK(z == std::vector<complex>{{-1, -1}, {4, 4}});
    OK(transform_p(ALL(z), z.begin(), PAR_LAMBDA((), (complex w), { return w * w; }), queue));
    CHECK(z == std::vector<complex>{{0, 2}, {0, 32}});
}

#ifdef __FLT16_MAX__
TEST(computes_with_halves) {
    std::vector<_Float16> h(3000, 2);
    _Float16 sum = 0;
    OK(transform_p(ALL(h), h.begin(), PAR_LAMBDA((), (_Float16 x), { return x * x - 3; }), queue));
    OK(reduce_p(ALL(h), 0, par_plus, &sum, queue));
    CHECK(sum == 3000);
}
#endif

TEST(computes_with_std_complex) {
    using complex = std::complex<float>;
    std::vector<complex> z{{1, 2}, {3, -1}};
    OK(for_each_p(ALL(z), par_bind(par_multiplies, complex(0, 1)), queue));
    CHECK(z == std::vector<complex>{{-2, 1}, {1, 3}});

    std::complex<double> sum;
    OK(reduce_p(ALL(z), 0, par_plus, &sum, queue));
    CHECK(sum == std::complex<double>(-1, 4));

    std::vector<float> re(2), im(2);
    OK(copy_p(ALL(z), par_zip(re.begin(), im.begin()), queue));
    CHECK(re == std::vector<float>{-2, 1} && im == std::vector<float>{1, 3});
}
