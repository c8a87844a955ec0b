/* The wide cases: a name, a call of calls.h, its sizes as powers of two, its input and its kind of result. */
#ifndef BENCH_WIDE_CASES_HPP
#define BENCH_WIDE_CASES_HPP

#include "row.hpp"

namespace wide {

// clang-format off
/* An expression of i, n, which array it is, and 64 random bits. */
#define INPUT(T, ...)                                                                                                  \
    Input<T>{[]([[maybe_unused]] size_t i, [[maybe_unused]] size_t n, int which) -> T {                                \
        [[maybe_unused]] const uint64_t bits = scramble(2 * i + which);                                                \
        return __VA_ARGS__;                                                                                            \
    }}

template <class T> Input<T> any() { return INPUT(T, static_cast<T>(bits)); }
template <class T> Input<T> digits() { return INPUT(T, static_cast<T>(bits % 16)); }
template <class T> Input<T> rising() { return INPUT(T, static_cast<T>(2 * i + bits % 2)); }

/* Records that tie are equal, so a sort has one right result. A Zipf key is the scrambled rank. */
inline uint64_t zipf(uint64_t bits, size_t n) { return scramble(static_cast<uint64_t>(std::pow(n, uniform(bits)))); }
template <class R> R keyed(uint64_t key) { return {static_cast<decltype(R::key)>(key), static_cast<uint32_t>(~key)}; }
template <class R> Input<R> records() { return INPUT(R, keyed<R>(bits)); }
template <class R> Input<R> skewed() { return INPUT(R, keyed<R>(zipf(bits, n))); }
template <class R> Input<R> nearly_sorted() { return INPUT(R, keyed<R>(bits % 100 ? i : (bits >> 8) % n)); }

#define ROWS(name, call, ...) add_rows<Side, calls::call>(all, name, __VA_ARGS__)

template <class Side> std::vector<Case> cases() {
    std::vector<Case> all;
    const auto floats = digits<float>();
    const auto words = any<uint32_t>();
    const auto quads = INPUT(quad, {level(i), level(i + 1), level(i + 2), level(i + 3)});

    ROWS("map/saxpy", saxpy, {12, 16, 26}, floats, EACH);
    ROWS("map/bytes", lighten, {12, 16, 26}, any<uint8_t>(), EACH);
    ROWS("map/bound_value", mix, {26}, any<uint8_t>().with(20), EACH);
    ROWS("map/3_bytes", luma, {25}, INPUT(colour, {uint8_t(bits), uint8_t(bits >> 8), uint8_t(i)}), EACH);
    ROWS("map/16_bytes", shear, {24}, quads, EACH);
    ROWS("map/from_fields", from_fields, {24}, quads, EACH);
    ROWS("map/into_field", into_field, {24}, quads, IN_PLACE);
    ROWS("map/sqrtf", distance, {25}, floats, EACH);
    ROWS("map/branches", step, {25}, floats, EACH);
    ROWS("map/table", look_up, {25}, floats, EACH);
    ROWS("map/fast_math", waves, {24}, INPUT(float, 1 + uniform(i)), EACH);

    ROWS("sum/bytes", sum_bytes, {26}, any<uint8_t>(), ONE);
    ROWS("sum/shorts", sum_shorts, {26}, any<int16_t>(), ONE);
    ROWS("sum/doubles", sum_doubles, {12, 16, 25}, digits<double>(), ONE);
    ROWS("sum/floats_as_doubles", sum_as_doubles, {26}, floats, ONE);
    ROWS("sum/map", sum_gaps, {25}, digits<double>(), ONE);
    ROWS("sum/products", dot, {25}, digits<double>(), ONE);
    ROWS("reduce/own_max", largest, {12, 16, 26}, INPUT(float, uniform(i)), ONE);
    ROWS("reduce/24_bytes", summarise, {25}, digits<double>(), ONE);
    ROWS("count_if", count_small, {12, 16, 26}, floats, ONE);
    ROWS("min_element/records", least_record, {24}, records<long_record>(), ONE);
    ROWS("histogram/floats", histogram, {12, 26}, INPUT(float, uniform(i)).with(256), M_OF_THEM);
    ROWS("find", find, {26}, INPUT(int32_t, i == n - n / 10 ? -1 : 1), ONE);
    ROWS("mismatch", mismatch, {26}, INPUT(int32_t, i == n - 1 ? which : 7), ONE);
    ROWS("lower_bound", lower_bound, {20, 24}, INPUT(uint32_t, static_cast<uint32_t>(i & ~1)), EACH);

    ROWS("scan/int64", scan, {12, 16, 25}, digits<int64_t>(), EACH);
    ROWS("scan/doubles", scan_doubles, {25}, digits<double>(), EACH);
    ROWS("scan/own_max", scan_larger, {26}, INPUT(int32_t, static_cast<int32_t>(i + bits % 50)), EACH);
    ROWS("scan/16_bytes", scan_composed, {24}, INPUT(long_record, {bits | 1, i}), EACH);
    ROWS("by_key/scan", scan_by_key, {25}, words.with(50, RUNS), EACH);
    ROWS("by_key/reduce/4", reduce_by_key, {25}, words.with(4, RUNS), COUNTED | BOTH);
    ROWS("by_key/reduce/5000", reduce_by_key, {25}, words.with(5000, RUNS), COUNTED | BOTH);
    ROWS("copy_if/floats", keep_small, {12, 16, 26}, floats, COUNTED);
    ROWS("copy_if/records", keep_records, {24}, records<long_record>(), COUNTED);
    ROWS("remove_if", remove_odd, {25}, words, COUNTED | IN_PLACE);
    ROWS("unique", unique, {25}, INPUT(uint32_t, bits % 2), COUNTED | IN_PLACE);

    ROWS("reverse", reverse, {26}, words, IN_PLACE);
    ROWS("rotate", rotate, {26}, words, IN_PLACE);
    ROWS("shuffle", shuffle, {24}, words, IN_PLACE | ANY_ORDER);
    ROWS("gather/words", gather, {25}, words, EACH);
    ROWS("gather/records", gather_records, {24}, records<long_record>(), EACH);
    ROWS("scatter/words", scatter, {25}, words, EACH);
    ROWS("scatter/records", scatter_records, {24}, records<long_record>(), EACH);

    ROWS("sort/bytes", sort_bytes, {25}, any<uint8_t>(), IN_PLACE);
    ROWS("sort/uint64", sort_words, {12, 16, 24}, any<uint64_t>(), IN_PLACE);
    ROWS("sort/uint64/below_2^20", sort_words, {25}, INPUT(uint64_t, bits >> 44), IN_PLACE);
    ROWS("sort/double", sort_doubles, {24}, any<double>(), IN_PLACE);
    ROWS("sort/8_bytes", sort_short_records, {25}, records<short_record>(), IN_PLACE);
    ROWS("sort/8_bytes/zipf", sort_short_records, {25}, skewed<short_record>(), IN_PLACE);
    ROWS("sort/16_bytes", sort_records, {12, 16, 25}, records<long_record>(), IN_PLACE);
    ROWS("sort/16_bytes/zipf", sort_records, {25}, skewed<long_record>(), IN_PLACE);
    ROWS("sort/16_bytes/nearly_sorted", sort_records, {25}, nearly_sorted<long_record>(), IN_PLACE);
    ROWS("sort_on", sort_on_key, {24}, records<long_record>(), IN_PLACE);
    ROWS("sort_on/zipf", sort_on_key, {24}, skewed<long_record>(), IN_PLACE);
    ROWS("sort_by_key", sort_by_key, {25}, words, IN_PLACE | BOTH);
    ROWS("merge", merge, {25}, rising<uint64_t>(), EACH);
    ROWS("set_intersection", intersect, {25}, rising<uint64_t>(), COUNTED);
    ROWS("set_union", unite, {25}, rising<uint64_t>(), COUNTED);

    ROWS("segments/sum/8", sum_segments, {25}, floats.with(8, OFFSETS), M_OF_THEM);
    ROWS("segments/sum/1000", sum_segments, {25}, floats.with(1000, OFFSETS), M_OF_THEM);
    ROWS("segments/sort/8", sort_segments, {24}, words.with(8, OFFSETS), IN_PLACE);
    ROWS("segments/sort/1000", sort_segments, {24}, words.with(1000, OFFSETS), IN_PLACE);

    ROWS("grid/row_sums", row_sums, {25}, floats.with(1 << 15), M_OF_THEM);
    ROWS("grid/column_sums", column_sums, {25}, floats.with(1 << 12), M_OF_THEM);
    ROWS("grid/row_scans", row_scans, {25}, floats.with(1 << 15), EACH);
    ROWS("grid/transpose", transpose, {25}, floats.with(1 << 12), EACH);
    ROWS("grid/stencil", cross_sums, {25}, floats.with(1 << 12), EACH);

    ROWS("columns/transform", turn_columns, {25}, floats, BOTH);
    ROWS("columns/copy_if", keep_columns, {25}, floats, COUNTED | BOTH);
    ROWS("groups/sum/64", sum_groups, {25}, floats.with(64, SLOTS), M_OF_THEM);
    ROWS("groups/sum/2^20", sum_groups, {25}, floats.with(1 << 20, SLOTS), M_OF_THEM);
    ROWS("top_k", top_k, {25}, words.with(100), M_OF_THEM);
    return all;
}
// clang-format on

} // namespace wide

#endif
