/* The library's side of the benchmarks on zips, in plain C. */
#ifndef BENCH_ZIP_CALLS_H
#define BENCH_ZIP_CALLS_H

#include <parallel.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What every contender computes of a sale. About half of them are large. */
#define IS_LARGE(shop, quantity, price) ((quantity) * (int32_t)(price) + (shop) >= 240)
#define TAKINGS(shop, quantity, price) ((price) * (int16_t)((quantity) - (shop)))
#define NEXT_SHOP(shop, quantity, price) ((shop) ^ ((quantity)&1))
#define NEXT_QUANTITY(shop, quantity, price) ((quantity) + (shop))

// NOLINTBEGIN(bugprone-macro-parentheses): these are types
#define DECLARE_ZIP_CALLS(name, Shop, Price)                                                                  \
    typedef struct {                                                                                          \
        Shop *shop;                                                                                           \
        int32_t *quantity;                                                                                    \
        Price *price;                                                                                         \
    } name##_table;                                                                                           \
    par_status keep_large_##name(name##_table in, size_t n, name##_table out, size_t *count, par_backend on); \
    par_status takings_of_##name(name##_table in, size_t n, Price *out, par_backend on);                      \
    par_status revise_##name(name##_table in, size_t n, name##_table out, par_backend on);
// NOLINTEND(bugprone-macro-parentheses)

DECLARE_ZIP_CALLS(even, int32_t, float)
DECLARE_ZIP_CALLS(mixed, uint8_t, double)

par_status sort_columns(uint32_t *high, uint32_t *low, size_t n, par_backend on);
par_status sort_words(uint64_t *keys, size_t n, par_backend on);

#ifdef __cplusplus
}
#endif

#endif
