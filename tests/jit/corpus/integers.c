/* Promotions, conversions, constants and the types that C gives to expressions. */
#include "corpus.h"

// clang-format off
// NOLINTBEGIN
CASE(char_promotion, { unsigned char c = u; return (c << 4) + ~c + -c; });
CASE(short_product, { short s = u; unsigned short t = u >> 20; return s * t; });
CASE(signed_meets_unsigned, { return (a < u) + 2 * (a < (long)u) + 4 * (-1 < 1U) + 8 * (-1L < 1U); });
CASE(long_long_meets_unsigned_long, { return ((long long)a / 2UL) >> 60; });
CASE(division_truncates, { return b ? mix(a / b, a % b) : 0; });
CASE(right_shifts, { return mix(a >> 2, (u >> (b & 31)) + ((int64_t)a >> 40)); });
CASE(shift_keeps_its_left_type, { return sizeof(a << 1L) + (u << 4ULL); });
CASE(unsigned_wraps, { return u * 2654435761U + 4000000000U; });
CASE(narrowing_assignment, { int8_t n = u; uint16_t w = a; return mix(n, w); });
CASE(compound_assignment, { uint8_t c = u; c += a; c <<= 1; c ^= 0x155; c /= -3; c %= 77; return c; });
CASE(compound_with_a_float, { int n = a; n *= 1.5; n += x; n /= 0.7f; return n; });
CASE(size_of_a_comparison, { return sizeof(a < b) + 10 * sizeof(!a) + 100 * sizeof(a && b); });
CASE(size_of_a_character, { return sizeof 'a' + 10 * sizeof((char)'a'); });
CASE(size_of_a_conditional, { char c = a, d = b; return sizeof(u ? c : d) + 10 * sizeof(u ? 1 : 1.0); });
CASE(size_after_a_comma, { char row[40]; return sizeof(0, row) + 100 * sizeof(row) + sizeof(a ? row : row); });
CASE(size_evaluates_nothing, { size_t n = sizeof(a++); return mix(n, a); });
CASE(size_is_unsigned, { return (sizeof(int) - 5 > 0) + a % sizeof(short); });
CASE(size_of_true, { return sizeof true + 10 * sizeof(bool); });
CASE(bool_normalises, { bool p = u & 0x100, q = x, r = 0.25; return p + 2 * q + 4 * r; });
CASE(bool_steps, { bool p = a & 1, q = b & 1; int old = p++ + 2 * q--; return old + 4 * p + 8 * q + 16 * --p; });
CASE(bool_arithmetic, { bool p = a > 0; p += 2; p -= b & 1; return -p + ~(a > b); });
CASE(decimal_constants, { return mix(sizeof 2147483647 + sizeof 2147483648, -2147483648 < 0); });
CASE(hex_and_octal_constants, { return mix(-0x80000000 > 0, 0777 + 0xFFFFFFFFFFFFFFFF + 0b101 + 0xe + 1); });
CASE(suffixes, { return sizeof 1u + sizeof 1l + sizeof 1LLU + (1ULL << 63) + UINT64_C(5) + INT32_C(7); });
CASE(character_constants, { return mix('\xff' + '\377', '\n' + '\'' + '\\' + '\0' + '"' + 'ab'); });
CASE(plain_char, { char c = u; return c + (c < 0) + CHAR_MIN; });
CASE(integer_limits, { return mix(INT_MIN, LONG_MAX) ^ UINT_MAX ^ LLONG_MIN ^ SIZE_MAX ^ INT16_MIN ^ CHAR_BIT; });
CASE(stdint_types, { uint_fast16_t f = a; int_least8_t l = b; uintptr_t p = f; intmax_t m = l; return p + m + sizeof f; });
CASE(specifier_order, { long unsigned int p = a; int long signed long q = b; char unsigned c = a; return p + q + c; });
CASE(wide_product, { unsigned __int128 p = (unsigned __int128)mix(u, a) * 0x9E3779B97F4A7C15; return p >> 64 ^ p; });
CASE(absolute_values, { return abs(a) + labs(-5000000000L * b) + llabs(a) + abs((short)u); });
CASE(abs_takes_an_int, { return bits(abs(x)); });
CASE(population_count, { return __builtin_popcount(a) + 100 * __builtin_popcountll(a) + __builtin_parity(u); });
CASE(leading_and_trailing_zeros, { u |= 64; return mix(__builtin_clz(u), __builtin_ctz(u)) + __builtin_clzl(u) + __builtin_ffs(a); });
CASE(byte_swaps, { return __builtin_bswap32(u) ^ __builtin_bswap64(mix(u, a)) ^ __builtin_bswap16(u); });
CASE(expectations, { if (__builtin_expect(a > 1000, 0)) __builtin_unreachable(); return a; });
CASE(rotation, { int n = b & 31; return u << n | u >> (-n & 31); });
CASE(signs_in_a_row, { int n = a - -b + +a - - -b; return n-- - --b + - -a; });
CASE(precedence, { return (a & b == b | a ^ 3 + b * 2 >> 1) + (a < b < 1) + (a || b && !u); });
CASE(chained_assignment, { int8_t n; float f; int m = f = n = u; return mix(m, bits(f)); });
CASE(folded_constants, { return mix(-7 / 2 + -7 % 2 + (-8 >> 1) + (uint8_t)300 + (1 ? -1 : 1U), ~0U / 3 + !5 + (0 && 1 / 0)); });
// NOLINTEND
