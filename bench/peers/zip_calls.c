#include "zip_calls.h"

#define ZIP(table) par_zip((table).shop, (table).quantity, (table).price)
#define OF(formula, s) formula((s).shop, (s).quantity, (s).price)

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these are types
#define DEFINE_ZIP_CALLS(name, Shop, Price)                                                                            \
    PAR_CODE(typedef struct { Shop shop; int32_t quantity; Price price; } name##_sale;);                               \
    PAR_FUNCTION(bool, name##_is_large, (name##_sale s), { return OF(IS_LARGE, s); });                                 \
    PAR_FUNCTION(Price, name##_takings, (name##_sale s), { return OF(TAKINGS, s); });                                  \
    PAR_FUNCTION(name##_sale, name##_revised, (name##_sale s), {                                                       \
        return (name##_sale){(Shop)OF(NEXT_SHOP, s), OF(NEXT_QUANTITY, s), OF(TAKINGS, s)};                            \
    });                                                                                                                \
    par_status keep_large_##name(name##_table in, size_t n, name##_table out, size_t *count, par_backend on) {         \
        return copy_if_p(ZIP(in), n, ZIP(out), name##_is_large, count, on);                                            \
    }                                                                                                                  \
    par_status takings_of_##name(name##_table in, size_t n, Price *out, par_backend on) {                              \
        return transform_p(ZIP(in), n, out, name##_takings, on);                                                       \
    }                                                                                                                  \
    par_status revise_##name(name##_table in, size_t n, name##_table out, par_backend on) {                            \
        return transform_p(ZIP(in), n, ZIP(out), name##_revised, on);                                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

DEFINE_ZIP_CALLS(even, int32_t, float)
DEFINE_ZIP_CALLS(mixed, uint8_t, double)

par_status sort_columns(uint32_t *high, uint32_t *low, size_t n, par_backend on) {
    return sort_p(par_zip(high, low), n, on);
}
par_status sort_words(uint64_t *keys, size_t n, par_backend on) { return sort_p(keys, n, on); }
