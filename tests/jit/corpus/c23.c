/* What C23 adds. The file is built only by a compiler that has all of it. */
#include "corpus.h"

#include <stddef.h>

// clang-format off
// NOLINTBEGIN
PAR_CODE(
    constexpr int lanes = 0b11;
    constexpr double third = 1.0 / 3;
    struct span { int low, high; };
    constexpr struct span limits = {-1'000, 1'000};
    constexpr short steps[lanes] = {1, 2, lanes};
    static const auto half = 0.5f;
    enum level : uint8_t;
    enum level : uint8_t { QUIET, LOUD [[maybe_unused]] = 200, LOUDER };
    typedef enum : uint64_t { NONE, ALL = UINT64_MAX } mask;
    enum wide { SMALL = 1, HUGE_ONE = 0x1'0000'0000 };
    struct [[gnu::packed]] tight { char c; [[maybe_unused]] int n; };
    [[nodiscard("why"), maybe_unused]] static int first [[gnu::cold]] (int n, [[maybe_unused]] int, float v [[maybe_unused]]) { return n; }
    static int twice(int n) [[unsequenced]] { return 2 * n; }
    static bool is_null(nullptr_t p) { return p == nullptr; }
);

CASE(c23_constexpr, { constexpr int n = lanes + 1; constexpr float f = 0.25f; int v[n] = {a}; static const int k = n * 2; switch (b & 7) { case n: return k; } return mix(sizeof v, bits(x * third + f)) + limits.high + steps[u % 3]; });
CASE(c23_constexpr_objects, { constexpr struct span s = limits; constexpr int *none = nullptr; constexpr auto n = 3u; return s.low + !none + (a < n); });
CASE(c23_auto, { auto f = x * half; auto d = x * 0.5; const auto c = (char)a; auto p = steps; auto int old = 2.5; for (auto k = u % 3; k; k--) f++; return mix(bits(f), bits(d)) + sizeof f + sizeof d + sizeof c + p[1] + old; });
CASE(c23_nullptr, { int *p = a > 0 ? &b : nullptr; nullptr_t null = nullptr; return (p == nullptr) + 2 * is_null(null) + (p ? *p : 0) + sizeof nullptr; });
CASE(c23_typeof, { const short s = a; typeof(s) t = s; typeof_unqual(s) w = b; typeof(int[2]) v = {a, b}; typeof_unqual(const float) f = x; w++, f /= 3; return mix(t + w, v[1]) + bits(f) + sizeof w; });
CASE(c23_attributes, { [[maybe_unused]] int n [[gnu::aligned(16)]] = first(a, b, x), v [[maybe_unused]] [2]; switch (b & 1) { case 0: n++; [[fallthrough]]; default: n += twice(n); } [[maybe_unused]] done: return n + sizeof(struct tight) + (uintptr_t)&n % 16; });
CASE(c23_literals, { return mix(u & 0b1010'0101u, 1'000'000 + 0xff'ff + 0'17) + bits(x * 1'0.2'5e0'1) + sizeof u8'a' + u8'a' + sizeof 0b1'0000'0000'0000'0000'0000'0000'0000'0000; });
CASE(c23_typed_enums, { enum level l = LOUDER; mask m = ALL; enum : short { LOW = -2 } s = LOW; l += a; return mix(l, m >> 60) + sizeof l + sizeof LOUD + sizeof NONE + (s < 0) + (NONE - 1 > 0) + _Generic(LOUD, uint8_t: 1, default: 2); });
CASE(c23_wide_enums, { return sizeof SMALL + (SMALL - 2 < 0) + HUGE_ONE; });
CASE(c23_keywords, { static_assert(sizeof(bool) == 1); alignas(8) bool set = true; struct span s = {}; int v[3] = {}; if (a > 100) unreachable(); return set + s.high + v[2] + alignof(short) + sizeof false; });
CASE(c23_labels, { if (a > 0) goto late; b++; late: int n = b; { if (b > 0) goto end; n++; end: } return n; });
#ifndef __clang__
CASE(c23_static_literals, { const int *p, *q = (constexpr int[]){1, 2}; { p = (static const int[]){4, 5, 6}; } return p[u % 3] + q[b & 1]; });
#endif
// NOLINTEND
