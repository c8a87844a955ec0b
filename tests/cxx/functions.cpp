/* A function's body keeps its C++ meaning: on every backend it gives what a direct call gives. */
#include "common.hpp"

#include <cmath>

PAR_CODE(
    struct vec {
        float x, y;
        float dot(const vec &other) const { return x * other.x + y * other.y; }
    };
    inline vec operator+(vec a, vec b) { return {a.x + b.x, a.y + b.y}; }
    template <class T, int power> constexpr T raised(T x) {
        if constexpr (power == 0) return 1; else return x * raised<T, power - 1>(x);
    }
    enum class sign { negative = -1, positive = 1 };
);

PAR_FUNCTION(double, root, (float x), { return sqrt(x); });
PAR_FUNCTION(double, standard_math, (float x), {
    float narrow = std::sqrt(std::abs(x)) + std::floor(x) + std::fma(x, x, 1.0F);
    return narrow + std::copysign(0.1, x) + std::isnan(x);
});
PAR_FUNCTION(float, clamped, (float x), { return std::min(std::max(x, -1.0F), 2.5F); });
PAR_FUNCTION(size_t, cxx_sizes, (float x), { return sizeof(x < 0) + 10 * sizeof 'a' + 100 * sizeof(fabs(x)); });
PAR_FUNCTION(float, modern, (float x), {
    const float weights[] = {1, 2, 3};
    float sum = 0;
    auto add = [&sum, x](float weight) { sum += weight * raised<float, 3>(x); };
    for (auto weight : weights) add(weight);
    return sum * static_cast<float>(x < 0 ? sign::negative : sign::positive);
});
PAR_FUNCTION(vec, add_vecs, (vec a, const vec &b), { return a + b; });
PAR_FUNCTION(bool, shorter, (const vec &a, const vec &b), { return a.dot(a) < b.dot(b); });
PAR_FUNCTION(void, tally, (int x, unsigned *counts), { par_atomic_add(&counts[x % 2], 1); });

namespace inner {
PAR_FUNCTION(float, twice, (float x), { return 2 * x; });
}

template <class Result> static void matches_a_direct_call(Result (*function)(float)) {
    std::vector<float> x(1001);
    std::vector<Result> got(x.size());
    std::generate(ALL(x), [at = -3.0F]() mutable { return at += 0.013F; });
    OK(transform_p(ALL(x), got.begin(), function, queue));
    for (size_t i = 0; i < x.size(); i++) EQUAL(got[i], function(x[i]));
}

TEST(bodies_match_direct_calls) {
    matches_a_direct_call(root);
    matches_a_direct_call(standard_math);
    matches_a_direct_call(clamped);
    matches_a_direct_call(cxx_sizes);
    matches_a_direct_call(modern);
    matches_a_direct_call(inner::twice);
    EQUAL(cxx_sizes(0), 411);
}

TEST(classes_and_references) {
    std::vector<vec> v = {{3, 4}, {0, 1}, {-2, 0}};
    vec sum{};
    OK(reduce_p(ALL(v), (vec{10, 20}), add_vecs, &sum, queue));
    CHECK(sum.x == 11 && sum.y == 25);
    OK(sort_p(ALL(v), shorter, queue));
    CHECK(v[0].x == 0 && v[1].x == -2 && v[2].x == 3);
}

TEST(library_functions) {
    std::vector<double> x = {4, 6.25}, y(2);
    OK(transform_p(ALL(x), y.begin(), sqrt, queue));
    CHECK(y[0] == 2 && y[1] == 2.5);
    OK(transform_p(ALL(x), y.begin(), par_bind(std::fmod, 2), queue));
    CHECK(y[0] == 0 && y[1] == 0.25);
    OK(transform_p(ALL(x), y.begin(), floorf, queue));
    CHECK(y[0] == 4 && y[1] == 6);
    OK(generate_p(ALL(y), par_bind(par_random_uniform, 42), queue));
    EQUAL(y[1], par_random_uniform(1, 42));

    std::array<unsigned, 2> counts{};
    OK(for_each_p(par_index, 1001, par_bind(tally, par_table(counts.begin(), 2)), queue));
    CHECK(counts[0] == 501 && counts[1] == 500);
}

par_functor root_from_cxx() { return par_keep(root); }

TEST(c_and_cxx_files_mix) {
    par_functor c = root_from_c();
    double y = 0;
    OK(transform_p(2.0F, 1, &y, c, queue));
    EQUAL(y, std::sqrt(2.0));
    OK(transform_p(2.0F, 1, &y, root, queue));
    EQUAL(y, std::sqrt(2.0F));
    OK(transform_p(3.0F, 1, &y, root_in_c, queue));
    EQUAL(y, std::sqrt(3.0));
    par_release(c);

    std::vector<particle> particles = {{0, 1}, {2, -4}};
    OK(advance_in_c(particles.data(), particles.size(), queue));
    OK(for_each_p(ALL(particles), par_bind(advance, 0.5F), queue));
    CHECK(particles[0].position == 1.5F && particles[1].position == -4);
}

COMPILE_TEST(the_gpu_compiler_accepts_functions) {
    OK(par_compile_check(root));
    OK(par_compile_check(standard_math));
    OK(par_compile_check(clamped));
    OK(par_compile_check(modern));
    OK(par_compile_check(add_vecs));
    OK(par_compile_check(tally));
    OK(par_compile_check(inner::twice));
}
