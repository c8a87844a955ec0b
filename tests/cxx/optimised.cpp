/* Whatever the optimiser makes of their loops, function objects give the plain loop's results. */
#include "common.hpp"

// clang-format off
PAR_CODE(
    struct multiply_add { float a, c; float operator()(float x) const { return a * x + c; } };
    template <class T> struct generic_multiply_add { T a; template <class X> X operator()(X x, X c) const { return a * x + c; } };
    struct two { float re, im; };
    struct turn { two by; two operator()(two z) const { return {z.re * by.re - z.im * by.im, z.re * by.im + z.im * by.re}; } };
);
// clang-format on

static float rounded(float x) {
    volatile float stored = x;
    return stored;
}

static floats awkward_numbers() {
    floats x(1003);
    std::generate(ALL(x), [at = 1.0F]() mutable { return at = rounded(at * 1.0003F); });
    return x;
}

TEST(nothing_is_contracted) {
    const floats x = awkward_numbers();
    const float a = rounded(1.1F), c = rounded(-1.2F);
    floats got(x.size()), wanted(x.size());
    std::transform(ALL(x), wanted.begin(), [&](float v) { return rounded(a * v) + c; });
    for (size_t n : {x.size(), size_t{3}}) {
        auto check = [&](auto functor) {
            std::fill_n(got.begin(), n, 0);
            OK(transform_p(x.begin(), n, got.begin(), functor, queue));
            CHECK(got == wanted);
        };
        check(multiply_add{a, c});
        check(par_bind(generic_multiply_add<float>{a}, c));
        check(PAR_LAMBDA((a, c), (float v), { return a * v + c; }));
        check(PAR_LAMBDA((a, c), (auto v), { return a * v + c; }));
    }
}

TEST(alternating_sums_are_not_contracted) {
    const two by = {rounded(0.6F), rounded(0.8F)};
    std::vector<two> z, got(1003);
    for (float v : awkward_numbers()) z.push_back({v, 2 - v});
    auto check = [&](auto functor) {
        OK(transform_p(ALL(z), got.begin(), functor, queue));
        for (size_t i = 0; i < z.size(); i++) {
            EQUAL(got[i].re, rounded(z[i].re * by.re) - rounded(z[i].im * by.im));
            EQUAL(got[i].im, rounded(z[i].re * by.im) + rounded(z[i].im * by.re));
        }
    };
    check(turn{by});
    check(PAR_LAMBDA((by), (two v), { return two{v.re * by.re - v.im * by.im, v.re * by.im + v.im * by.re}; }));
}

static int global_bins[4];

TEST(serial_keeps_every_side_effect) {
    if (target.backend != USING_SERIAL) return;
    ints x(1000), y(1000), bins(4);
    std::generate(ALL(x), [i = 0]() mutable { return i++ / 10 % 4; });
    int *counts = bins.data();
    OK(for_each_p(
        ALL(x), [counts](int v) { counts[v]++; }, queue));
    CHECK(bins == ints(4, 250));
    OK(transform_p(
        ALL(x), y.begin(), [](int v) { return global_bins[v]++; }, queue));
    CHECK(global_bins[3] == 250 && y[999] == 249);

    int *running = y.data();
    running[0] = 1;
    OK(for_each_p(
        par_index, 999, [running](int64_t i) { running[i + 1] = running[i] + 2; }, queue));
    EQUAL(y[999], 1999);
}
