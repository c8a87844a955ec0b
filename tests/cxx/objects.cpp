/* Objects of classes in PAR_CODE, wherever a functor is taken. */
#include "common.hpp"

// clang-format off
PAR_CODE(
    struct affine {
        float scale, shift;
        float operator()(float x) const { return scale * x + shift; }
    };
    class multiple_of {
        int divisor;

      public:
        explicit multiple_of(int by) : divisor(by) {}
        bool operator()(int x) const noexcept;
    };
    inline bool multiple_of::operator()(int x) const noexcept { return x % divisor == 0; }

    template <class T, int times = 1> struct add_to final {
        T step;
        void operator()(T &x) const { x += times * step; }
    };
    struct last_digit_less { bool operator()(const int &a, const int &b) const { return a % 10 < b % 10; } };
    struct then_digits { int base; long operator()(long a, long b) const { return (a + b) % base; } };
    struct look_up { int offset; int operator()(int i, const int *table) const { return table[i + offset]; } };
    struct swap_with { void operator()(int &x, int &other) const { std::swap(x, other); } };
    struct slope { int weight; int operator()(const int *at, ptrdiff_t) const { return weight * (at[1] - at[-1]); } };
    struct scaled { int operator()(int x, int by = 3) const { return x * by; } };
    struct number_cell { int width; void operator()(int x, int y, int *cells) const { cells[y * width + x] = 10 - y * width - x; } };
    struct large { int table[500]; int operator()(int i) const { return table[i]; } };

    struct size_of { template <class T> int operator()(const T &) const { return sizeof(T); } };
    struct sum { template <class A, class B> auto operator()(A a, B b) const { return a + b; } };
    struct halve { template <class T> void operator()(T &&x) const { x /= 2; } };
    struct before { template <class T> bool operator()(T a, T b) const { return a < b; } };
    struct left_of { template <class T> T operator()(const T *at, ptrdiff_t) const { return at[-1]; } };
    struct which {
        int operator()(int) const { return 1; }
        int operator()(float) const { return 2; }
        int operator()(double, int) const { return 3; }
    };
    struct person { int age; float height; };
    struct by_age {
        bool operator()(const person &p, int age) const { return p.age < age; }
        bool operator()(int age, const person &p) const { return age < p.age; }
    };

    struct matrix {
        int cells[4];
        int operator()(int i, int j) const { return cells[2 * i + j]; }
    };

    enum class mode { keep, negate };
    namespace inside { template <mode m> struct apply { int operator()(int x) const { return m == mode::keep ? x : -x; } }; }
    namespace { struct hidden { int operator()(int x) const { return x + 100; } }; }
    template <class F, class G> struct composed {
        F outer;
        G inner;
        template <class T> auto operator()(T x) const { return outer(inner(x)); }
    };
);

namespace east { PAR_CODE(struct step { int operator()(int x) const { return x + 1; } };); }
namespace west::far { PAR_CODE(struct step { int operator()(int x) const { return x - 1; } };); }
namespace { PAR_CODE(struct unnamed { int operator()(int x) const { return east::step{}(x) * 2; } };); }
// clang-format on

PAR_FUNCTION(void, increase, (int &x, const int &by), { x += by; });
PAR_FUNCTION(int, trace, (const matrix &m, matrix other), { return m(0, 0) + m(1, 1) + other(0, 1); });

TEST(objects_in_element_wise_calls) {
    floats x = {1, 2, 3};
    OK(transform_p(ALL(x), x.begin(), affine{2, 1}, queue));
    CHECK(x == floats{3, 5, 7});
    OK(for_each_p(ALL(x), add_to<float, 2>{0.25F}, queue));
    CHECK(x == floats{3.5, 5.5, 7.5});
    OK(generate_p(ALL(x), affine{10, 0}, queue));
    CHECK(x == floats{0, 10, 20});

    ints y = {1, 2, 4, 8}, z(4);
    OK(stencil_p(y.begin(), 4, 1, z.begin(), 1, PAR_EDGE_ZERO, slope{2}, queue));
    CHECK(z == ints{4, 6, 12, -8});
    OK(transform_p(ALL(y), z.begin(), scaled{}, queue));
    CHECK(z == ints{3, 6, 12, 24});

    large squares{};
    for (int i = 0; i < 500; i++) squares.table[i] = i * i;
    OK(transform_p(ALL(y), z.begin(), squares, queue));
    CHECK(z == ints{1, 4, 16, 64});
}

TEST(objects_as_predicates_comparators_and_operators) {
    ints x(5003), wanted;
    std::iota(ALL(x), 0);
    size_t count = 0;
    OK(count_if_p(ALL(x), multiple_of(7), &count, queue));
    EQUAL(count, 715);

    long rest = 0;
    OK(reduce_p(ALL(x), 0, then_digits{997}, &rest, queue));
    EQUAL(rest, 5003L * 5002 / 2 % 997);
    std::vector<long> rests(x.size());
    OK(inclusive_scan_p(ALL(x), rests.begin(), then_digits{997}, queue));
    for (long i = 0; i < 5003; i++) EQUAL(rests.data()[i], i * (i + 1) / 2 % 997);

    wanted = x;
    std::stable_sort(ALL(wanted), last_digit_less{});
    OK(stable_sort_p(ALL(x), last_digit_less{}, queue));
    CHECK(x == wanted);
}

TEST(objects_in_maps_bindings_and_kept) {
    const ints table = {10, 20, 30, 40};
    ints x = {0, 1, 2}, y(3);
    OK(transform_p(ALL(x), y.begin(), par_bind(look_up{1}, par_table(table.data(), 4)), queue));
    CHECK(y == ints{20, 30, 40});

    affine twice{2, 0};
    auto doubled = par_map(twice, x.begin());
    par_view kept_view = par_keep(par_map(twice, par_map(twice, x.begin())));
    par_functor kept = par_keep(twice);
    twice.scale = 0; /* each of those has its own copy */
    OK(transform_p(doubled, 3, kept_view, y.begin(), par_plus, queue));
    CHECK(y == ints{0, 6, 12});
    OK(transform_p(ALL(y), y.begin(), kept, queue));
    CHECK(y == ints{0, 12, 24});
    par_release(kept_view);
    par_release(kept);
}

TEST(a_reference_acts_as_a_pointer) {
    ints x = {1, 2, 3}, y = {4, 5, 6};
    OK(for_each_p(ALL(x), par_bind(increase, 10), queue));
    OK(for_each_p(ALL(x), par_bind(swap_with{}, par_each(y.begin())), queue));
    CHECK(x == ints{4, 5, 6} && y == ints{11, 12, 13});
    EQUAL(for_each_p(x.cbegin(), x.cend(), add_to<int>{1}, queue), PAR_ERROR_ARGUMENT);
    CHECK(failed_with(for_each_p(ALL(x), add_to<float>{1}, queue), PAR_ERROR_TYPE, "pointers never convert"));
}

TEST(arguments_choose_a_generic_objects_types) {
    const std::array<short, 2> shorts = {1, 2};
    const floats halves = {0.5, 1.5};
    ints y(2);
    OK(transform_p(ALL(shorts), y.begin(), size_of{}, queue));
    CHECK(y == ints{2, 2});
    OK(transform_p(par_map(par_bind(sum{}, 1.0), halves.rbegin()), 2, y.begin(), size_of{}, queue));
    CHECK(y == ints{8, 8});
    OK(copy_p(par_map(sum{}, par_map(which{}, shorts.begin()), par_map(which{}, halves.begin())), 2, y.begin(), queue));
    CHECK(y == ints{3, 3});
    OK(transform_p(0.5, 2, shorts.begin(), y.begin(), which{}, queue));
    CHECK(y == ints{3, 3});
    OK(generate_p(ALL(y), size_of{}, queue));
    CHECK(y == ints{8, 8});
    OK(for_each_p(ALL(y), halve{}, queue));
    CHECK(y == ints{4, 4});
    OK(stencil_p(shorts.begin(), 2, 1, y.begin(), 1, PAR_EDGE_ZERO, left_of{}, queue));
    CHECK(y == ints{0, 1});
}

TEST(an_operator_takes_the_accumulators_type) {
    const std::vector<uint8_t> bytes(3, 200);
    int wide = 0;
    uint8_t narrow = 0;
    OK(reduce_p(ALL(bytes), 0, sum{}, &wide, queue));
    OK(reduce_p(ALL(bytes), 0, sum{}, &narrow, queue));
    CHECK(wide == 600 && narrow == 88);
    ints y(3);
    OK(exclusive_scan_p(ALL(bytes), y.begin(), 1, sum{}, queue));
    CHECK(y == ints{1, 201, 401});
}

TEST(generic_comparators) {
    const std::vector<person> people = {{20, 3}, {30, 1}, {30, 2}};
    const ints ages = {30};
    ints at(1);
    OK(lower_bound_p(ALL(people), ALL(ages), at.begin(), by_age{}, queue));
    EQUAL(at[0], 1);
    OK(upper_bound_p(ALL(people), ALL(ages), at.begin(), by_age{}, queue));
    EQUAL(at[0], 3);

    const floats between = {29.5, 30.5};
    floats merged(3);
    OK(merge_p(ALL(ages), ALL(between), merged.begin(), before{}, queue));
    CHECK(merged == floats{29.5, 30, 30.5});

    ints x = {1, 2, 3};
    OK(sort_on_p(ALL(x), par_map(affine{-0.25F, 0}, x.begin()), before{}, queue));
    CHECK(x == ints{3, 2, 1});
}

TEST(objects_on_grids) {
    ints x(6), y(6), rows(2);
    const par_shape grid = par_shape(3, 2);
    OK(generate_p(x.begin(), grid, sum{}, queue));
    CHECK(x == ints{0, 1, 2, 1, 2, 3});
    OK(transform_p(par_around(x.begin(), 1, 0, PAR_EDGE_ZERO), grid, y.begin(), par_bind(slope{1}, par_row), queue));
    CHECK(y == ints{1, 2, -1, 2, 2, -2});
    OK(reduce_along_p(y.begin(), grid, par_y, x.begin(), 10, sum{}, queue));
    CHECK(head(x, 3) == ints{13, 14, 7});
    OK(min_element_along_p(y.begin(), grid, par_x, before{}, rows.begin(), queue));
    CHECK(rows == ints{2, 2});
    OK(for_each_index_p(grid, par_bind(number_cell{3}, par_table(y.begin(), 6)), queue));
    OK(sort_along_p(y.begin(), grid, par_x, last_digit_less{}, queue));
    CHECK(y == ints{10, 8, 9, 5, 6, 7});
}

template <class Functor> static int applied(Functor functor, int x) {
    OK(transform_p(&x, 1, &x, functor, queue));
    return x;
}

TEST(namespaces_and_class_templates) {
    EQUAL(applied(east::step{}, 5), 6);
    EQUAL(applied(west::far::step{}, 5), 4);
    EQUAL(applied(unnamed{}, 5), 12);
    EQUAL(applied(hidden{}, 5), 105);
    EQUAL(applied(composed<inside::apply<mode::negate>, east::step>{}, 5), -6);
}

TEST(a_class_with_a_call_operator_is_still_data) {
    matrix m = {{1, 2, 3, 4}};
    std::vector<matrix> all(2);
    ints y(2);
    OK(fill_p(ALL(all), m, queue));
    OK(transform_p(ALL(all), y.begin(), par_bind(trace, m), queue));
    CHECK(y == ints{7, 7});
    OK(transform_p(m, 2, y.begin(), par_bind(trace, matrix{{0, 10, 0, 0}}), queue));
    CHECK(y == ints{15, 15});
}

TEST(errors_name_the_class_and_count_the_users_parameters) {
    floats x(1);
    CHECK(failed_with(sort_p(x.begin(), 1, affine{}, queue), PAR_ERROR_TYPE,
                      "affine takes 1 argument, but gets 2 from the call and 0 from par_bind"));
}

struct outside {
    int operator()(int x) const { return 3 * x; }
};
struct step { /* PAR_CODE has others of this name */
    int operator()(int x) const { return 4 * x; }
};
namespace elsewhere {
struct scaled {
    int operator()(int x) const { return 5 * x; }
};
} // namespace elsewhere

TEST(a_class_outside_par_code_runs_on_the_cpu) {
    int x = 2;
    par_status status = transform_p(&x, 1, &x, outside{}, queue);
    if (target.backend == USING_CUDA)
        CHECK(failed_with(status, PAR_ERROR_COMPILE, "`outside` is not in a PAR_CODE") && x == 2);
    else
        CHECK(status == PAR_OK && x == 6);
}

COMPILE_TEST(the_gpu_compiler_accepts_objects) {
    OK(par_compile_check(multiple_of(1)));
    OK(par_compile_check(add_to<float, 2>{}));
    OK(par_compile_check(last_digit_less{}));
    OK(par_compile_check(slope{}));
    OK(par_compile_check(increase));
    OK(par_compile_check(par_bind(by_age{}, person{}, 1)));
    OK(par_compile_check(par_bind(composed<inside::apply<mode::negate>, hidden>{}, 1)));
    OK(par_compile_check(par_bind(composed<west::far::step, unnamed>{}, uint8_t{1})));
}

COMPILE_TEST(the_gpu_never_takes_another_class_of_the_same_name) {
    GPU_REFUSES("`outside` is not in a PAR_CODE", par_bind(composed<east::step, outside>{}, 1));
    GPU_REFUSES("`step` is not in a PAR_CODE", step{});
    GPU_REFUSES("`elsewhere::scaled` is not in a PAR_CODE", elsewhere::scaled{});
    struct hidden {
        int operator()(int x) const { return x; }
    };
    GPU_REFUSES("at file scope", hidden{});
}
