/* The types and functions that every contender uses. For the library they are PAR_FUNCTIONs, and for a peer function
 * objects. */
#ifndef BENCH_WIDE_FUNCTIONS_H
#define BENCH_WIDE_FUNCTIONS_H

#include <math.h>
#include <parallel.h>

#ifdef __CUDACC__
#define TYPES(...) __VA_ARGS__
#define FUNCTION(type, name, parameters, ...)                            \
    struct name {                                                        \
        __host__ __device__ type operator() parameters const __VA_ARGS__ \
    }
#elif defined __cplusplus
#define TYPES(...) __VA_ARGS__
#define FUNCTION(type, name, parameters, ...) inline constexpr auto name = [] parameters -> type __VA_ARGS__
#else
#define TYPES PAR_CODE
#define FUNCTION PAR_FUNCTION
#endif

// clang-format off
TYPES(
    typedef struct { uint8_t red, green, blue; } colour;
    typedef struct { float x, y; } point;
    typedef struct { float x, y, z, w; } quad;
    typedef struct { uint32_t key, value; } short_record;
    typedef struct { uint64_t key, value; } long_record;
    typedef struct { double sum, least, most; } summary;
);

FUNCTION(float, saxpy, (float x, float y, float a), { return a * x + y; });
FUNCTION(uint8_t, lighter, (uint8_t x), { return (uint8_t)(x < 200 ? x + 55 : 255); });
FUNCTION(uint8_t, mixed, (uint8_t x, uint8_t y, int share), { return (uint8_t)((share * x + (64 - share) * y) / 64); });
FUNCTION(uint8_t, luma, (colour c), { return (uint8_t)((2 * c.red + 5 * c.green + c.blue) / 8); });
FUNCTION(quad, sheared, (quad q), { return q.x += 2 * q.y, q.z -= q.w, q; });
FUNCTION(float, product, (float x, float y), { return x * y; });
FUNCTION(float, distance, (float x, float y), { return sqrtf(x * x + y * y); });
FUNCTION(float, stepped, (float x), { return x < 4 ? x * x : x < 9 ? 20 - x : x / 2; });
FUNCTION(float, entry, (uint8_t i, const float *table), { return table[i]; });
FUNCTION(float, larger, (float a, float b), { return a > b ? a : b; });
FUNCTION(int32_t, larger_int, (int32_t a, int32_t b), { return a > b ? a : b; });
FUNCTION(summary, summary_of, (double x), { summary s = {x, x, x}; return s; });
FUNCTION(summary, joined, (summary a, summary b), {
    summary s = {a.sum + b.sum, b.least < a.least ? b.least : a.least, b.most > a.most ? b.most : a.most};
    return s;
});
FUNCTION(double, squared_gap, (double x, double y), { return (x - y) * (x - y); });
FUNCTION(long_record, composed, (long_record f, long_record g), { return f.value = f.value * g.key + g.value, f.key *= g.key, f; });
FUNCTION(bool, is_small, (float x), { return x < 8; });
FUNCTION(float, cross_sum, (const float *at, ptrdiff_t row), { return at[-row] + at[-1] + at[0] + at[1] + at[row]; });
FUNCTION(point, turned, (point p), { point q = {p.x - p.y, p.x + p.y}; return q; });
FUNCTION(bool, is_low, (point p), { return p.y < p.x; });
FUNCTION(bool, is_odd, (uint32_t x), { return x % 2; });
FUNCTION(bool, has_odd_key, (long_record r), { return r.key % 2; });
FUNCTION(bool, by_key, (long_record a, long_record b), { return a.key < b.key; });
FUNCTION(bool, by_short_key, (short_record a, short_record b), { return a.key < b.key; });
// clang-format on

#endif
