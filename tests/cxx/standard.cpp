/* The operators of <functional>, and reverse iterators. */
#include "common.hpp"
#include "lambdas.hpp"

#include <functional>

// clang-format off
PAR_CODE(
    struct version { int major, minor; };
    inline bool operator<(version a, version b) { return a.major != b.major ? a.major < b.major : a.minor < b.minor; }
    inline version operator+(version a, version b) { return {a.major + b.major, a.minor + b.minor}; }
    enum class rank { first = 1, second, third };
    inline bool operator<(rank a, rank b) { return int(a) > int(b); }
);
// clang-format on

template <class Operator> static void matches_the_stl(Operator op) {
    const ints x = {7, -3, 0, 12, 5}, y = {2, 5, -1, 12, 3};
    ints got(5), wanted(5);
    if constexpr (std::is_invocable_v<Operator, int>) {
        OK(transform_p(ALL(x), got.begin(), op, queue));
        std::transform(ALL(x), wanted.begin(), op);
    } else {
        OK(transform_p(ALL(x), y.begin(), got.begin(), op, queue));
        std::transform(ALL(x), y.begin(), wanted.begin(), op);
    }
    CHECK(got == wanted);
}

template <template <class> class... Operator> static void all_match_the_stl() {
    (matches_the_stl(Operator<void>()), ...);
    (matches_the_stl(Operator<uint8_t>()), ...);
}

TEST(every_standard_operator) {
    all_match_the_stl<std::plus, std::minus, std::multiplies, std::divides, std::modulus, std::negate, std::bit_and,
                      std::bit_or, std::bit_xor, std::bit_not, std::logical_and, std::logical_or, std::logical_not,
                      std::less, std::greater, std::less_equal, std::greater_equal, std::equal_to, std::not_equal_to>();
}

TEST(a_typed_operator_converts_first) {
    floats x = {2.75, 1.5, 2.25, 1.25};
    size_t at = 9;
    OK(min_element_p(ALL(x), std::less<int>(), &at, queue));
    EQUAL(at, 1);
    OK(stable_sort_p(ALL(x), std::less<int>(), queue));
    CHECK(x == floats{1.5, 1.25, 2.75, 2.25});
    OK(sort_p(ALL(x), std::greater<double>(), queue));
    CHECK(x == floats{2.75, 2.25, 1.5, 1.25});
    OK(count_if_p(par_each(x.begin()), 4, par_bind(std::equal_to<int>(), 2.5), &at, queue));
    EQUAL(at, 2);

    double total = 0;
    OK(reduce_p(ALL(x), 0, std::plus<int>(), &total, queue));
    EQUAL(total, 6);
    CHECK(failed_with(reduce_p(ALL(x), 0, std::plus<int>(), par_each(&total), queue), PAR_ERROR_TYPE, "std::plus<>"));
}

TEST(mixed_signs_compare_as_in_cxx) {
    bool below = true;
    OK(transform_p(-1, 1, 1U, &below, std::less<>(), queue));
    CHECK(!below);
}

TEST(a_standard_sum_has_the_built_in_ones_bits) {
    floats x(10007);
    std::generate(ALL(x), [at = 1.0F]() mutable { return at *= -1.001F; });
    float built_in = 0, typed = 1, transparent = 2;
    OK(reduce_p(ALL(x), 0, par_plus, &built_in, queue));
    OK(reduce_p(ALL(x), 0, std::plus<float>(), &typed, queue));
    OK(reduce_p(par_each(x.begin()), x.size(), 0, std::plus<>(), &transparent, queue));
    CHECK(typed == built_in && transparent == built_in);
}

TEST(standard_operators_call_the_users) {
    std::vector<version> v = {{2, 0}, {1, 5}, {1, 2}};
    version total = {};
    OK(sort_p(ALL(v), std::less<>(), queue));
    CHECK(v[0].minor == 2 && v[1].minor == 5);
    OK(reduce_p(ALL(v), version{0, 10}, std::plus<version>(), &total, queue));
    CHECK(total.major == 4 && total.minor == 17);

    std::array ranks = {rank::second, rank::first, rank::third};
    OK(sort_p(ALL(ranks), std::less<rank>(), queue));
    CHECK(ranks[0] == rank::third && ranks[2] == rank::first);
}

TEST(reverse_iterators) {
    ints x = {1, 3, 2, 4}, y(4), none;
    OK(copy_p(x.crbegin(), x.crend(), y.begin(), queue));
    CHECK(y == ints{4, 2, 3, 1});
    OK(sort_p(x.rbegin(), x.rend() - 1, queue));
    CHECK(x == ints{1, 4, 3, 2});
    OK(transform_p(x.rbegin(), 2, x.begin(), y.rbegin(), par_minus, queue));
    CHECK(y == ints{4, 2, -1, 1});
    OK(copy_p(par_stride(x.rbegin(), 2), 2, std::make_reverse_iterator(y.rend()), queue));
    CHECK(y == ints{2, 4, -1, 1});
    OK(merge_p(x.rbegin(), x.rend() - 1, x.rend() - 1, x.rend(), y.begin(), queue));
    CHECK(y == ints{1, 2, 3, 4});
    OK(transform_p(y.rbegin(), y.rend(), x.begin(), cube_plus(0), queue));
    CHECK(x == ints{64, 27, 8, 1});

    const std::vector<version> v = {{1, 2}, {3, 4}};
    OK(copy_p(par_field(v.rbegin(), minor), 2, y.begin(), queue));
    CHECK(y[0] == 4 && y[1] == 2);

    OK(fill_p(none.rbegin(), none.rend(), 1, queue));
    EQUAL(fill_p(x.rend(), x.rbegin(), 1, queue), PAR_ERROR_ARGUMENT);
    EQUAL(fill_p(x.crbegin(), x.crend(), 1, queue), PAR_ERROR_ARGUMENT);
    EQUAL(copy_p(x.rbegin(), x.rend(), x.begin(), queue), PAR_ERROR_OVERLAP);
}

COMPILE_TEST(the_gpu_compiler_accepts_standard_operators) {
    OK(par_compile_check(std::less<version>()));
    OK(par_compile_check(par_bind(std::plus<>(), version{}, version{})));
    OK(par_compile_check(std::modulus<long>()));
    OK(par_compile_check(par_bind(std::logical_not<>(), 1.0F)));
    OK(par_compile_check(cube_plus(0)));
}
