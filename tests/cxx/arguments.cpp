/* Views, iterators, values and queues, as C++ writes them. */
#include "common.hpp"

#include <string>
#include <string_view>

PAR_FUNCTION(int, look_up, (int i, const int *table), { return table[i]; });
PAR_FUNCTION(void, also_store, (int x, int *copy), { *copy = x; });

TEST(views) {
    const ints x = {0, 10, 20, 30, 40, 50};
    const int seven = 7;
    ints y(4);
    OK(copy_p(par_index, 4, y.begin(), queue));
    CHECK(y == ints{0, 1, 2, 3});
    OK(transform_p(ALL(y), y.begin(), par_bind(look_up, par_table(x.begin(), x.size())), queue));
    CHECK(y == head(x, 4));
    OK(transform_p(par_each(y.begin()), 4, par_scalar(&seven), y.begin(), par_plus, queue));
    CHECK(y == ints{7, 17, 27, 37});
    OK(copy_p(par_stride(x.end() - 1, -2), 3, y.begin(), queue));
    CHECK(y == ints{50, 30, 10, 37});
    OK(copy_p(par_rect(x.begin() + 1, 2, 3), 4, y.begin(), queue));
    CHECK(y == ints{10, 20, 40, 50});
    OK(copy_p(par_rect_bytes(x.data(), 2, 3 * sizeof(int)), 4, y.begin(), queue));
    CHECK(y == ints{0, 10, 30, 40});
    OK(copy_p(par_map(par_plus, par_map(par_negate, x.begin()), 1), 4, y.begin(), queue));
    CHECK(y == ints{1, -9, -19, -29});
    OK(for_each_p(x.begin(), 4, par_bind(also_store, par_each(y.begin())), queue));
    CHECK(y == head(x, 4));

    size_t count = 0;
    OK(copy_if_p(ALL(x), par_discard, par_bind(par_greater, 25), &count, queue));
    EQUAL(count, 3);

    std::vector<particle> particles = {{1, 2}, {3, 4}};
    OK(copy_p(par_field(particles.cbegin(), velocity), 2, par_field(particles.data(), position), queue));
    CHECK(particles[0].position == 2 && particles[1].position == 4);
}

TEST(maps_and_bindings_last) {
    const ints x = {1, 2, 3};
    ints y(3);
    auto negated = par_map(par_negate, x.begin());
    auto add_five = par_bind(par_plus, 5);
    OK(transform_p(negated, 3, y.begin(), add_five, queue));
    CHECK(y == ints{4, 3, 2});

    par_view squares = par_keep(par_map(par_square, x.begin()));
    par_functor halve = par_keep(par_bind(par_divides, 2));
    OK(transform_p(squares, 3, y.begin(), halve, queue));
    CHECK(y == ints{0, 2, 4});
    par_release(squares);
    par_release(halve);
}

TEST(contiguous_containers) {
    std::string text = "parallel";
    size_t count = 0;
    OK(sort_p(ALL(text), queue));
    CHECK(text == "aaelllpr");
    const std::string_view view = text;
    OK(count_p(ALL(view), 'l', &count, queue));
    EQUAL(count, 3);

    int plain[3] = {};
    OK(iota_p(std::begin(plain), std::end(plain), 1, queue));
    EQUAL(plain[2], 3);

    ints none;
    int sum = 0;
    OK(reduce_p(ALL(none), 42, par_plus, &sum, queue));
    EQUAL(sum, 42);
    OK(fill_p(nullptr, 0, 1, queue));
}

TEST(element_types) {
    enum class suit : int8_t { clubs = -1, hearts, spades };
    std::array hand = {suit::spades, suit::clubs, suit::hearts};
    OK(sort_p(ALL(hand), queue));
    CHECK(hand == std::array{suit::clubs, suit::hearts, suit::spades});

    using triple = std::array<short, 3>;
    std::vector<triple> rows(2);
    OK(fill_p(ALL(rows), (triple{1, 2, 3}), queue));
    CHECK(rows[1] == triple{1, 2, 3});

    const struct { unsigned count : 3; } packed = {2};
    ints x(3);
    OK(fill_p(x.begin(), packed.count, true, queue));
    CHECK(x == ints{1, 1, 0});
}

TEST(each_argument_is_evaluated_once) {
    std::vector<particle> particles(2);
    int evaluations = 0;
    auto counted = [&](auto x) { return evaluations++, x; };
    OK(fill_p(par_field(counted(particles.begin()), velocity), counted(2), counted(3), counted(queue)));
    CHECK(evaluations == 4 && particles[1].velocity == 3);
    OK(for_each_p(counted(particles.begin()), 2, par_bind(counted(advance), counted(2)), queue));
    CHECK(evaluations == 7 && particles[1].position == 6);
}

TEST(a_const_iterator_is_read_only) {
    ints x(3);
    EQUAL(fill_p(x.cbegin(), x.cend(), 1, queue), PAR_ERROR_ARGUMENT);
    CHECK(std::string(par_last_error()).find("arguments.cpp") != std::string::npos && x == ints(3));
}

TEST(queues_and_memory) {
    par_queue *plain = nullptr, *detailed = nullptr;
    OK(par_queue_create(&plain));
    OK(par_queue_create(&detailed, .async = true, .threads = 2, .no_fallback = true, .backend = target.backend));

    auto *x = static_cast<int *>(par_alloc(3 * sizeof(int), detailed));
    ints y(3);
    OK(iota_p(x, 3, 1, detailed));
    OK(par_queue_wait(detailed));
    EQUAL(par_last_backend(), target.backend);
    OK(copy_p(x, 3, y.begin(), plain));
    CHECK(y == ints{1, 2, 3});
    OK(reverse_p(ALL(y), target.backend));
    CHECK(y == ints{3, 2, 1});

    par_free(x);
    OK(par_queue_destroy(plain));
    OK(par_queue_destroy(detailed));
}

template <class Container> static auto largest(const Container &x) {
    typename Container::value_type result{};
    OK(reduce_p(ALL(x), x.front(), par_max, &result, queue));
    return result;
}

TEST(calls_in_templates) {
    EQUAL(largest(ints{1, 5, 2}), 5);
    EQUAL(largest(std::array{0.5, -1.0}), 0.5);
}
