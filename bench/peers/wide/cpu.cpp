/* Many types and algorithms on all cores, each beside the best of oneTBB, libstdc++'s parallel mode, IPS4o and a loop.
 */
#include "functions.h"
#include "row.hpp"

#include <execution>
#include <ips4o.hpp>
#include <numeric>
#include <parallel/algorithm>
#include <parallel/numeric>

namespace {

using namespace wide;
using std::execution::par_unseq;
namespace gnu = __gnu_parallel;

// clang-format off
/* ---- Inputs: an expression of i, n, which array it is, and 64 random bits ---- */

#define INPUT(T, ...)                                                                                                  \
    Input<T>{[]([[maybe_unused]] size_t i, [[maybe_unused]] size_t n, int which) -> T {                                \
        [[maybe_unused]] const uint64_t bits = scramble(2 * i + which);                                                \
        return __VA_ARGS__;                                                                                            \
    }}

template <class T> const Input<T> any = INPUT(T, static_cast<T>(bits));
template <class T> const Input<T> digits = INPUT(T, static_cast<T>(bits % 16));
template <class T> const Input<T> rising = INPUT(T, static_cast<T>(i + i / 2 + bits % 2));
const auto quads = INPUT(quad, {level(i), level(i + 1), level(i + 2), level(i + 3)});

/* Records that tie are equal, so a sort has one right result. A Zipf key is the scrambled rank. */
uint64_t zipf(uint64_t bits, size_t n) { return scramble(static_cast<uint64_t>(std::pow(n, uniform(bits)))); }
template <class R> R keyed(uint64_t key) { return {static_cast<decltype(R::key)>(key), static_cast<uint32_t>(~key)}; }
template <class R> const Input<R> records = INPUT(R, keyed<R>(bits));
template <class R> const Input<R> skewed = INPUT(R, keyed<R>(zipf(bits, n)));
template <class R> const Input<R> nearly_sorted = INPUT(R, keyed<R>(bits % 100 ? i : (bits >> 8) % n));

template <class T> Input<T> in_segments(Input<T> input, size_t mean) { return {input.element, 0, mean}; }

/* ---- Peers: statements on x, y, index, out, n, m and count ---- */

#define PEER(name, is_serial, ...)                                                                                     \
    {name, [](auto a) {                                                                                                \
        [[maybe_unused]] const auto x = a.x, y = a.y;                                                                  \
        [[maybe_unused]] const auto index = a.index;                                                                   \
        [[maybe_unused]] const auto out = a.out;                                                                       \
        [[maybe_unused]] const size_t n = a.n, m = a.m;                                                                \
        [[maybe_unused]] size_t &count = *a.count;                                                                     \
        __VA_ARGS__;                                                                                                   \
    }, is_serial}
#define TBB(...) PEER("oneTBB", false, __VA_ARGS__)
#define GNU(...) PEER("gnu parallel", false, __VA_ARGS__)
#define IPS4O(...) PEER("IPS4o", false, ips4o::parallel::sort(out, out + n, __VA_ARGS__))
#define OMP(...) PEER("OpenMP loop", false, __VA_ARGS__)
#define SERIAL(...) PEER("one core", true, __VA_ARGS__)

#define FOR(end, clauses) PAR_PRAGMA_(omp parallel for clauses) for (size_t i = 0; i < (end); i++)
#define SIMD(clauses) PAR_PRAGMA_(omp simd clauses) for (size_t i = 0; i < n; i++)
#define LOOPS(...) OMP(FOR(n, simd) { __VA_ARGS__; }), SERIAL(SIMD() { __VA_ARGS__; })
#define FOLDS(op, ...)                                                                                                 \
    OMP(std::decay_t<decltype(*out)> s = 0; FOR(n, simd reduction(op : s)) { __VA_ARGS__; } *out = s),                 \
    SERIAL(std::decay_t<decltype(*out)> s = 0; SIMD(reduction(op : s)) { __VA_ARGS__; } *out = s)
#define MAPS(f) {LOOPS(out[i] = f(x[i])), TBB(std::transform(par_unseq, x, x + n, out, f))}
#define SUMS {FOLDS(+, s += x[i]), TBB(*out = std::reduce(par_unseq, x, x + n, decltype(+*out){}))}
#define SCANS(op) {GNU(gnu::partial_sum(x, x + n, out, op)), SERIAL(std::partial_sum(x, x + n, out, op)),              \
                   TBB(*out = *x; std::inclusive_scan(par_unseq, x + 1, x + n, out + 1, op, *x))}
#define KEEPS(f) {TBB(count = std::copy_if(par_unseq, x, x + n, out, f) - out),                                        \
                  SERIAL(size_t k = 0; for (size_t i = 0; i < n; i++) out[k] = x[i], k += f(x[i]); count = k)}
#define SORTS(less) {IPS4O(less), SERIAL(std::sort(out, out + n, less))}
#define OF_TWO_RUNS(name) {GNU(count = gnu::name(writable(x), writable(x) + n / 2, writable(y), writable(y) + n / 2, out) - out), \
                           TBB(count = std::name(par_unseq, x, x + n / 2, y, y + n / 2, out) - out)}
#define EACH_SEGMENT(hint) OMP(FOR(m, ) { float s = 0; hint for (size_t k = index[i]; k < index[i + 1]; k++) s += x[k]; out[i] = s; })

/* The parallel mode's merges do not take pointers to const. */
template <class T> T *writable(const T *p) { return const_cast<T *>(p); }

void add_maps(Rows &r) {
    r.add<float>("map/saxpy", {12, 16, 26}, wide_saxpy, digits<float>, EACH, {LOOPS(out[i] = saxpy(x[i], y[i], 2))});
    r.add<uint8_t>("map/bytes", {12, 16, 26}, wide_lighten, any<uint8_t>, EACH, MAPS(lighter));
    r.add<uint8_t>("map/bound_value", {26}, wide_mix, {any<uint8_t>.element, 20}, EACH, {LOOPS(out[i] = mixed(x[i], y[i], static_cast<int>(m)))});
    r.add<colour, uint8_t>("map/3_bytes", {25}, wide_luma, INPUT(colour, {uint8_t(bits), uint8_t(bits >> 8), uint8_t(i)}), EACH, MAPS(luma));
    r.add<quad>("map/16_bytes", {24}, wide_shear, quads, EACH, MAPS(sheared));
    r.add<quad, float>("map/from_fields", {24}, wide_from_fields, quads, EACH, {LOOPS(out[i] = x[i].x * x[i].w)});
    r.add<quad>("map/into_field", {24}, wide_into_field, quads, IN_PLACE, {LOOPS(out[i].w = out[i].x * out[i].y)});
    r.add<float>("map/sqrtf", {25}, wide_distance, digits<float>, EACH, {LOOPS(out[i] = distance(x[i], y[i]))});
    r.add<float>("map/branches", {25}, wide_step, digits<float>, EACH, MAPS(stepped));
    r.add<float>("map/table", {25}, wide_look_up, digits<float>, EACH, {LOOPS(out[i] = x[reinterpret_cast<const uint8_t *>(index)[i]])});
    r.add<float>("map/fast_math", {24}, wide_waves, INPUT(float, 1 + uniform(i)), EACH,
                 {OMP(const wide_arrays all = {x, y, index, out, n, m, &count, USING_MULTI_CORE}; wide_waves_by_loop(&all))});
}

void add_reductions(Rows &r) {
    r.add<uint8_t, uint64_t>("sum/bytes", {26}, wide_sum_bytes, any<uint8_t>, ONE, SUMS);
    r.add<int16_t, int64_t>("sum/shorts", {26}, wide_sum_shorts, any<int16_t>, ONE, SUMS);
    r.add<double>("sum/doubles", {12, 16, 25}, wide_sum_doubles, digits<double>, ONE, SUMS);
    r.add<float, double>("sum/floats_as_doubles", {26}, wide_sum_as_doubles, digits<float>, ONE, SUMS);
    r.add<double>("sum/map", {25}, wide_sum_gaps, digits<double>, ONE, {FOLDS(+, s += squared_gap(x[i], y[i]))});
    r.add<double>("sum/products", {25}, wide_dot, digits<double>, ONE, {FOLDS(+, s += x[i] * y[i]), TBB(*out = std::transform_reduce(par_unseq, x, x + n, y, 0.0))});
    r.add<float>("reduce/own_max", {12, 16, 26}, wide_largest, INPUT(float, uniform(i)), ONE, {FOLDS(max, s = larger(s, x[i])), TBB(*out = std::reduce(par_unseq, x, x + n, 0.0F, larger))});
    r.add<double, summary>("reduce/24_bytes", {25}, wide_summarise, digits<double>, ONE,
        {OMP(double s = 0, least = 99, most = -99; FOR(n, simd reduction(+ : s) reduction(min : least) reduction(max : most)) s += x[i], least = x[i] < least ? x[i] : least, most = x[i] > most ? x[i] : most; *out = {s, least, most})});
    r.add<float, size_t>("count_if", {12, 16, 26}, wide_count_small, digits<float>, ONE, {FOLDS(+, s += is_small(x[i])), TBB(*out = std::count_if(par_unseq, x, x + n, is_small))});
    r.add<long_record, size_t>("min_element/records", {24}, wide_least_record, records<long_record>, ONE, {TBB(*out = std::min_element(par_unseq, x, x + n, by_key) - x), GNU(*out = gnu::min_element(x, x + n, by_key) - x)});
    r.add<int32_t, size_t>("find", {26}, wide_find, INPUT(int32_t, i == n - n / 10 ? -1 : 1), ONE, {TBB(*out = std::find(par_unseq, x, x + n, -1) - x), GNU(*out = gnu::find(x, x + n, -1) - x)});
    r.add<int32_t, size_t>("mismatch", {26}, wide_mismatch, INPUT(int32_t, i == n - 1 ? which : 7), ONE, {TBB(*out = std::mismatch(par_unseq, x, x + n, y).first - x)});
    r.add<uint32_t>("lower_bound", {22}, wide_lower_bound, rising<uint32_t>, EACH, {OMP(FOR(n, ) out[i] = std::lower_bound(x, x + n, index[i]) - x)});
}

void add_scans_and_selections(Rows &r) {
    r.add<int64_t>("scan/int64", {12, 16, 25}, wide_scan, digits<int64_t>, EACH, SCANS(std::plus<>()));
    r.add<int32_t>("scan/own_max", {26}, wide_scan_larger, INPUT(int32_t, static_cast<int32_t>(i + bits % 50)), EACH, SCANS(larger_int));
    r.add<long_record>("scan/16_bytes", {24}, wide_scan_composed, INPUT(long_record, {bits | 1, i}), EACH, SCANS(composed));
    r.add<float>("copy_if/floats", {12, 16, 26}, wide_keep_small, digits<float>, COUNTED, KEEPS(is_small));
    r.add<long_record>("copy_if/records", {24}, wide_keep_records, records<long_record>, COUNTED, KEEPS(has_odd_key));
    r.add<uint32_t>("remove_if", {25}, wide_remove_odd, any<uint32_t>, COUNTED_IN_PLACE, {TBB(count = std::remove_if(par_unseq, out, out + n, is_odd) - out)});
    r.add<uint32_t>("unique", {25}, wide_unique, INPUT(uint32_t, bits % 2), COUNTED_IN_PLACE, {TBB(count = std::unique(par_unseq, out, out + n) - out)});
}

void add_permutations(Rows &r) {
    r.add<uint32_t>("reverse", {26}, wide_reverse, any<uint32_t>, IN_PLACE, {OMP(FOR(n / 2, simd) std::swap(out[i], out[n - 1 - i])), TBB(std::reverse(par_unseq, out, out + n))});
    r.add<uint32_t>("rotate", {26}, wide_rotate, any<uint32_t>, IN_PLACE, {TBB(std::rotate(par_unseq, out, out + n / 5, out + n))});
    r.add<uint32_t>("shuffle", {24}, wide_shuffle, any<uint32_t>, ANY_ORDER_IN_PLACE, {GNU(gnu::random_shuffle(out, out + n))});
    r.add<uint32_t>("gather/words", {25}, wide_gather, any<uint32_t>, EACH, {LOOPS(out[i] = x[index[i]])});
    r.add<long_record>("gather/records", {24}, wide_gather_records, records<long_record>, EACH, {LOOPS(out[i] = x[index[i]])});
    r.add<uint32_t>("scatter/words", {25}, wide_scatter, any<uint32_t>, EACH, {LOOPS(out[index[i]] = x[i])});
    r.add<long_record>("scatter/records", {24}, wide_scatter_records, records<long_record>, EACH, {LOOPS(out[index[i]] = x[i])});
}

void add_sorts(Rows &r) {
    r.add<uint64_t>("sort/uint64", {12, 16, 24}, wide_sort_words, any<uint64_t>, IN_PLACE, SORTS(std::less<>()));
    r.add<double>("sort/double", {24}, wide_sort_doubles, any<double>, IN_PLACE, SORTS(std::less<>()));
    const std::vector<Peer<short_record, short_record>> of_short = SORTS(by_short_key);
    const std::vector<Peer<long_record, long_record>> of_long = SORTS(by_key);
    r.add("sort/8_bytes", {25}, wide_sort_short_records, records<short_record>, IN_PLACE, of_short);
    r.add("sort/8_bytes/zipf", {25}, wide_sort_short_records, skewed<short_record>, IN_PLACE, of_short);
    r.add("sort/16_bytes", {12, 16, 25}, wide_sort_records, records<long_record>, IN_PLACE, of_long);
    r.add("sort/16_bytes/zipf", {25}, wide_sort_records, skewed<long_record>, IN_PLACE, of_long);
    r.add("sort/16_bytes/nearly_sorted", {25}, wide_sort_records, nearly_sorted<long_record>, IN_PLACE, of_long);
    r.add("sort_on", {24}, wide_sort_on_key, records<long_record>, IN_PLACE, of_long);
    r.add("sort_on/zipf", {24}, wide_sort_on_key, skewed<long_record>, IN_PLACE, of_long);
    r.add<uint64_t>("merge", {25}, wide_merge, rising<uint64_t>, EACH, OF_TWO_RUNS(merge));
    r.add<uint64_t>("set_intersection", {25}, wide_intersect, rising<uint64_t>, COUNTED, OF_TWO_RUNS(set_intersection));
    r.add<uint64_t>("set_union", {25}, wide_unite, rising<uint64_t>, COUNTED, OF_TWO_RUNS(set_union));
}

void add_segments(Rows &r) {
    for (auto [sums, sorts, mean] : {std::tuple{"segments/sum/8", "segments/sort/8", 8}, {"segments/sum/1000", "segments/sort/1000", 1000}}) {
        r.add<float>(sums, {25}, wide_sum_segments, in_segments(digits<float>, mean), BY_SEGMENT, {EACH_SEGMENT(), EACH_SEGMENT(PAR_PRAGMA_(omp simd reduction(+ : s)))});
        r.add<uint32_t>(sorts, {24}, wide_sort_segments, in_segments(any<uint32_t>, mean), IN_PLACE, {OMP(FOR(m, ) std::sort(out + index[i], out + index[i + 1]))});
    }
}
// clang-format on

} // namespace

int main(int argc, char **argv) {
    Rows rows;
    for (auto add : {add_maps, add_reductions, add_scans_and_selections, add_permutations, add_sorts, add_segments})
        add(rows);
    return run_suite(argc, argv, {describe_host, [] { return true; }, 0.05, rows.cases});
}
