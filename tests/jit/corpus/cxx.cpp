/* Definitions made in C++ keep their C++ meaning. */
#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <utility>

#include "corpus.h"

// clang-format off
// NOLINTBEGIN
PAR_CODE(
    struct vec {
        float x = 1, y = 2;
        float dot(const vec &o) const { return x * o.x + y * o.y; }
        static vec unit() { return {1, 0}; }
    };
    inline vec operator+(vec p, vec q) { return {p.x + q.x, p.y + q.y}; }
    template <class T, int n = 2> constexpr T power(T v) { T r = 1; for (int k = 0; k < n; k++) r *= v; return r; }
    static int which(int) { return 1; }
    static int which(bool) { return 2; }
    static int which(char) { return 3; }
    enum class mode : std::uint8_t { off, on = 200 };
    namespace physics { constexpr double g = 9.81; inline double fall(double t) { return g * t * t / 2; } }
    constexpr int table[] = {3, 1, 4, 1};
    using real = double;
    namespace { int host_only = 0; inline namespace v1 { constexpr int bias = 2; } }
    extern "C" { static inline int plain_c(int v) { return v + bias; } }
);

CASE(cxx_sqrt_is_float, { return mix(bits(sqrt(fabs(x))), sizeof std::sqrt(x)); });
CASE(cxx_integers_become_doubles, { return mix(bits(std::sqrt(u)), sizeof std::pow(x, 2)) + bits(std::fmax(x, a | 1)) + sizeof ::pow(x, 2); });
CASE(cxx_abs, { return mix(bits(std::abs(x)), abs(a)) + bits(abs(x * 0.1)) + sizeof std::abs(short(a)); });
CASE(cxx_min_and_max, { return mix(std::min(a, b), bits(std::max(x, 0.0f))) + std::clamp(a, -5, 5) + std::max<long>(a, u); });
CASE(cxx_min_of_a_list, { return mix(std::min({a, b, 3}), std::max({a, b, 3})); });
CASE(cxx_using_namespace, { using namespace std; swap(a, b); return mix(min(a, 3), bits(floor(x) + sqrtf(4))); });
CASE(cxx_float_names, { return bits(std::fabs(x) + fmaxf(x, 1) + std::fma(x, x, 1.0f) + std::ldexp(x, 2)); });
CASE(cxx_classification, { return std::isnan(x * INFINITY) + 2 * std::signbit(x) + 4 * isfinite(x) + 8 * std::isinf(-HUGE_VAL); });
CASE(cxx_limits, { return bits(DBL_MAX) ^ bits(FLT_MIN) ^ bits(DBL_EPSILON) ^ INT64_MAX ^ (NAN != NAN); });
CASE(cxx_comparisons_are_bool, { return which(a < b) + 10 * which('a') + 100 * sizeof(a < b); });
CASE(cxx_members_and_operators, { vec v{x}; return bits((v + vec::unit()).dot(vec{})); });
CASE(cxx_templates, { return mix(power(a), bits(power<real, 3>(x))); });
CASE(cxx_scoped_enum, { auto m = a > 0 ? mode::on : mode::off; return static_cast<int>(m) + sizeof m; });
CASE(cxx_namespaces, { return bits(physics::fall(x) + ::physics::g) + table[u % 4] + plain_c(a); });
CASE(cxx_lambdas_and_references, { int n = 0; auto add = [&](const int &v) { n += v; }; int v[] = {a, b, 1'000}; for (int &k : v) add(k); return n; });
CASE(cxx_null_and_memcpy, { int *p = NULL; std::uint32_t w; std::memcpy(&w, &x, sizeof w); return (p == nullptr) + w + __builtin_popcount(u); });
CASE(cxx_random, { return par_random_bits(u, 3); });
CASE(cxx_offsetof, { return offsetof(vec, y); });
CASE(cxx_remquo_and_labs, { int q; std::int_fast32_t n = std::labs(a); return bits(std::remquo(x, 512.0f, &q)) + q + n + sizeof n; });
CASE(cxx_assert, { assert(a >= -100 && "in range"); return a; });

PAR_CODE(
    using triple = std::array<float, 3>;
    constexpr std::array<int, 4> primes = {2, 3, 5, 7};
    static triple scaled(triple v, float s) { for (float &e : v) e *= s; return v; }
    static std::pair<int, int> divide(int n, int d) { return {n / d, n % d}; }
    template <class T> constexpr T span = std::numeric_limits<T>::max() / 2 - std::numeric_limits<T>::lowest() / 2;
);
CASE(cxx_numeric_limits, { using L = std::numeric_limits<float>; return mix(bits(x * L::epsilon() + L::denorm_min()), bits(std::min(L::infinity(), x))) + std::numeric_limits<std::int64_t>::min() + span<short> + bits(span<double>); });
CASE(cxx_array_elements, { triple v = scaled({x, 2, float(a)}, 0.3f); return mix(bits(v[u % v.size()]), bits(v.front() + v.back())) + primes[u % 4] + sizeof v; });
CASE(cxx_array_members, { std::array<int, 3> p{}, q = {{a, b}}; p.fill(7); p.swap(q); std::swap(p, q); return mix(*q.data(), *(q.end() - 2)) + std::get<2>(p) + (p.cend() - p.cbegin()) + p.empty(); });
CASE(cxx_array_order, { std::array p{a % 2, b % 2}, q{b % 2, 0}; return (p == q) + 2 * (p != q) + 4 * (p < q) + 8 * (p <= q) + 16 * (p > q) + 32 * (p >= q); });
CASE(cxx_array_of_arrays, { std::array<std::array<short, 2>, 2> m = {{{1, 2}, {3, 4}}}; m[a & 1][b & 1] = 9; return m[0][1] + 10 * m[1][0] + sizeof m; });
CASE(cxx_array_bindings, { triple v{x, 1, 2}; auto &[p, q, r] = v; q = p; const auto [s, t, w] = scaled(v, 2); auto [c, d, e, f] = primes; return bits(t + r) + f; });
CASE(cxx_pair_members, { auto [q, r] = divide(a, 7); std::pair<long, double> wide = divide(b, 3); std::pair<int, float> zero; return mix(q, r) + bits(wide.second + zero.second) + std::get<0>(wide) + std::get<1>(divide(a, 5)); });
CASE(cxx_pair_order, { auto p = std::make_pair(a % 2, x); std::pair q{b % 2, 0.0f}; return (p == q) + 2 * (p != q) + 4 * (p < q) + 8 * (p <= q) + 16 * (p > q) + 32 * (p >= q) + bits(std::max(p, q).second); });
CASE(cxx_pair_assignment, { std::pair<int, int> p{a, b}, q; q = p; q.first++; p.swap(q); std::pair<int &, int &>(a, b) = q; q = {p.second, 1}; return mix(p.first, q.first) + a; });
// NOLINTEND
