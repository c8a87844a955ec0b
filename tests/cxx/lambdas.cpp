/* PAR_LAMBDA on every backend, and plain lambdas on the CPU. */
#include "lambdas.hpp"
#include "common.hpp"

#include <functional>
#include <memory>

// clang-format off
PAR_CODE(
    struct money { long cents; };
    struct nothing { int one() const { return 1; } };
    inline int kind(long) { return 1; }
);
PAR_CODE(inline money operator+(money a, money b) { return {a.cents + b.cents}; });

static const auto kind_above = PAR_LAMBDA((), (int x), { return kind(x); });

PAR_CODE(inline int kind(int) { return 2; });
namespace local {
PAR_CODE(inline int kind(int) { return 3; });
static auto kind_inside() { return PAR_LAMBDA((), (int x), { return kind(x); }); }
}
// clang-format on

#define OFFSET 7

TEST(captures_are_copied_when_it_is_made) {
    ints x = {1, 2, 3}, y(3);
    for (int k = 0; k < 3; k++) {
        int scale = k;
        auto scaled = PAR_LAMBDA((scale), (int v), { return scale * v + OFFSET; });
        scale = -1;
        OK(transform_p(ALL(x), y.begin(), scaled, queue));
        CHECK(y == ints{k + 7, 2 * k + 7, 3 * k + 7});
        EQUAL(scaled(1), k + 7);
    }
}

static auto with_every_kind_of_capture() {
    const char letter = 3;
    const double &real = 0.5;
    const nothing none{};
    const auto [first, second] = std::pair(true, short{40});
    const std::array<int, 2> pair = {500, 6000};
    const money price = {70000};
    return PAR_LAMBDA((letter, real, none, first, pair, second, price), (unsigned char x, int, const money &), {
        return x + letter + real + none.one() + first + second + pair[0] + pair[1] + int(price.cents);
    });
}

TEST(captures_of_mixed_sizes) {
    double y = 0;
    OK(transform_p(2, 1, &y, par_bind(with_every_kind_of_capture(), 0, money{}), queue));
    EQUAL(y, 76547.5);
}

struct simulation {
    float rate;
    floats state;

    par_status advance() {
        return for_each_p(ALL(state), PAR_LAMBDA((rate), (float &x), { x += rate * x; }), queue);
    }
};

TEST(a_member_is_captured_by_name) {
    simulation s = {0.5, {2, 4}};
    OK(s.advance());
    CHECK(s.state == floats{3, 6});
}

TEST(lambdas_in_every_role) {
    ints x = {5, 12, 7, 21, 30}, y(5);
    const int base = 10;
    OK(stable_sort_p(ALL(x), PAR_LAMBDA((base), (int a, int b), { return a % base < b % base; }), queue));
    CHECK(x == ints{30, 21, 12, 5, 7});
    OK(inclusive_scan_p(ALL(x), y.begin(), PAR_LAMBDA((), (auto a, auto b), { return std::min(a, b); }), queue));
    CHECK(y == ints{30, 21, 12, 5, 5});

    auto pick = PAR_LAMBDA((base), (int64_t i, const int *table), { return base * table[4 - i]; });
    par_functor kept = par_keep(par_bind(pick, par_table(x.data(), x.size())));
    OK(generate_p(ALL(y), kept, queue));
    CHECK(y == ints{70, 50, 120, 210, 300});
    par_release(kept);

    int total = 0;
    OK(reduce_p(par_map(cube_plus(1), par_index), 4, 0, par_plus, &total, queue));
    EQUAL(total, 40);
}

TEST(lambdas_in_templates) {
    float real = 0;
    money cash = {};
    OK(transform_p(1.5F, 1, &real, added_to(2.0F), queue));
    OK(transform_p(money{5}, 1, &cash, added_to(money{100}), queue));
    CHECK(real == 3.5F && cash.cents == 105);
}

TEST(a_body_sees_what_stands_above_and_around_it) {
    ints y(2);
    OK(transform_p(0, 1, &y[0], kind_above, queue));
    OK(transform_p(0, 1, &y[1], local::kind_inside(), queue));
    CHECK(y == ints{1, 3});
}

/* Whether the call worked. On CUDA it must have been refused instead. */
static bool ran_on_the_cpu(par_status status) {
    if (target.backend != USING_CUDA) return OK(status), true;
    CHECK(failed_with(status, PAR_ERROR_COMPILE, "PAR_LAMBDA"));
    return false;
}

TEST(plain_lambdas) {
    ints x = {3, 1, 2};
    const ints table = {10, 20, 30, 40};
    int a = 2, b = 1;
    if (!ran_on_the_cpu(transform_p(
            ALL(x), x.begin(), [a, b](int v) { return (v - b) * a / 2; }, queue))) {
        CHECK(x == ints{3, 1, 2});
        return;
    }
    OK(sort_p(
        ALL(x), [&](size_t i, size_t j) { return table[i] > table[j]; }, queue));
    CHECK(x == ints{2, 1, 0});
    OK(for_each_p(
        ALL(x), [](auto &v) { v++; }, queue));
    CHECK(x == ints{3, 2, 1});
}

TEST(objects_that_own_memory) {
    ints x = {0, 1}, y(2);
    auto owner = [table = ints{5, 6}](size_t i) { return table[i]; };
    if (!ran_on_the_cpu(transform_p(ALL(x), y.begin(), owner, queue))) return;
    CHECK(y == ints{5, 6});

    const std::function<int(int)> erased = [](int v) { return -v; };
    OK(transform_p(ALL(y), y.begin(), erased, queue));
    CHECK(y == ints{-5, -6});

    auto moved = par_map([more = std::make_unique<int>(8)](int v) { return v + *more; }, x.begin());
    OK(copy_p(std::move(moved), 2, y.begin(), queue));
    CHECK(y == ints{8, 9});

    par_functor kept = par_keep(owner);
    CHECK(std::string(par_last_error()).find("not trivially copyable") != std::string::npos);
    EQUAL(transform_p(ALL(x), y.begin(), kept, queue), PAR_ERROR_ARGUMENT);
}

TEST(a_mutable_lambda_is_held_by_address) {
    if (target.backend != USING_SERIAL) return;
    ints y(100), wanted(100);
    auto next = [calls = 0](int) mutable { return calls++; };
    OK(generate_p(ALL(y), next, queue));
    std::iota(ALL(wanted), 0);
    CHECK(y == wanted && next(0) == 100);

    par_functor kept = par_keep(next);
    OK(generate_p(y.begin(), 2, kept, queue));
    CHECK(y[1] == 102 && next(0) == 101);
    par_release(kept);
}

COMPILE_TEST(the_gpu_compiler_accepts_lambdas) {
    OK(par_compile_check(with_every_kind_of_capture()));
    OK(par_compile_check(cube_plus(1)));
    OK(par_compile_check(added_to(money{})));
    OK(par_compile_check(local::kind_inside()));
    using row = std::array<float, 2>;
    OK(par_compile_check(PAR_LAMBDA((), (row & x, std::array<int, 2> y, const float z[]), { x[0] = z[y[1]]; })));
    OK(par_compile_check(par_bind(PAR_LAMBDA((), (const auto &a, int b), { return a + b; }), 1.0, 2)));
}

COMPILE_TEST(the_gpu_compiler_refuses_what_it_cannot_see) {
    constexpr int uncaptured = 2;
    GPU_REFUSES("`uncaptured`", PAR_LAMBDA((), (int x), { return x * uncaptured; }));
    GPU_REFUSES("not const", PAR_LAMBDA((), (int x), {
                    static int calls;
                    return x + calls++;
                }));
    GPU_REFUSES("PAR_LAMBDA", [](int x) { return x; });
    GPU_REFUSES("trivially copyable", std::function<int(int)>());
}
