/* Definitions made in C++ keep their C++ meaning. */
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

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
// NOLINTEND
