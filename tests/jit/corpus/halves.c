/* _Float16. Each operation's result is rounded before it is used, since compilers differ on longer expressions. */
#include "corpus.h"

#ifdef __FLT16_MAX__
// clang-format off
// NOLINTBEGIN
PAR_CODE(
    typedef _Float16 half;
    static uint64_t raw(half h) { uint16_t word; memcpy(&word, &h, sizeof h); return word; }
    static const half levels[] = {0.1, -0.0, 1e-7, 2049, 2051, 65519.9, 65520, 0x1p-25, 0x1.0001p-25, -1e30, 1.5f16, (half)0.3 * 2};
    typedef struct { char tag; half scale, v[2]; } block;
    typedef struct __attribute__((packed)) { char tag; half h; } tight;
);

CASE(half_from_numbers, { return mix(raw(x), raw(x * 1e-7f)) + mix(raw(x * 100.1), raw(u)) + mix(raw(a * 77), raw(a < b)) + raw(1 + 0x1p-11 + a * 0x1p-40); });
CASE(half_to_numbers, { half h = x, tiny = x * 1e-8; bool t = h; return mix(bits(h), bits(tiny)) + (int)h + t + bits(sqrtf(fabsf(h))) + !!isfinite(h) + !!signbit(h); });
CASE(half_arithmetic, { half h = x, g = a / 7.0 + 0.01; return mix(raw(h + g), raw(h - g)) + mix(raw(h * g), raw(h / g)) + raw(-h) + raw(+g); });
CASE(half_beside_others, { half h = x; return mix(raw(h * a), bits(h * 0.1f)) + bits(0.1 + h) + raw(a > 0 ? h : b) + bits(a > 0 ? h : 0.1f); });
CASE(half_types, { half h = x; __auto_type sum = h + 1; __typeof__(-h) g = x / 3; return sizeof(h * h) + 10 * sizeof(h + 1.0f) + 100 * sizeof(a ? h : 1) + _Generic(2 * h, half: 1000, default: 0) + sizeof sum + bits(g) + sizeof((float)(h + h)) + bits(({ h * h; })); });
CASE(half_conditions, { half h = a % 2 * -1.0, g = x; int n = !h + 2 * (h && g) + (h ? 4 : 0) + 8 * (h < g) + 16 * (h == 0) + 32 * (g >= 0.1); for (; h; h = -0.0) n += 64; return n; });
CASE(half_assignments, { half v[] = {x, 3}, *p = v; *p++ *= (half)0.3; *p += x; *p -= 0.1; v[0] /= 7; volatile half w = x; w += 1; float f = 1; f += v[0]; half old = v[1]++; return mix(raw(--v[0]), raw(v[1])) + mix(raw(old), raw(w)) + bits(f); });
CASE(half_constants, { return mix(raw(levels[u % 12]), raw(__FLT16_MAX__)) + bits((half)0.1) + (int)(half)2049 + raw(__FLT16_DENORM_MIN__); });
CASE(half_members, { block k = {.scale = x, .v = {a}}; k.v[1] = k.scale; k.v[0] *= k.v[1]; tight t = {1, k.v[0]}; union { half h; uint16_t word; } pun = {t.h}; return pun.word + sizeof k + 16 * sizeof t; });
CASE(half_beside_a_complex, { half h = x; float _Complex z = h; z *= h; h = z / 1024.0f; return raw(h); });
// NOLINTEND
#endif
