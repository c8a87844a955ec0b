/* Many types and algorithms on all cores, each beside the best of oneTBB, libstdc++'s parallel mode, IPS4o and a loop.
 */
#include "cases.hpp"
#include "loops.hpp"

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
/* A peer is statements on x, y, index, out, out2, n, m and count. */

#define PEER(name, is_serial, ...)                                                                                     \
    {name, [](auto a) {                                                                                                \
        [[maybe_unused]] const auto x = a.x, y = a.y;                                                                  \
        [[maybe_unused]] const auto index = a.index;                                                                   \
        [[maybe_unused]] const auto out = a.out, out2 = a.out2;                                                        \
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
#define MAPS(f) LOOPS(out[i] = f(x[i])), TBB(std::transform(par_unseq, x, x + n, out, f))
#define SUMS FOLDS(+, s += x[i]), TBB(*out = std::reduce(par_unseq, x, x + n, decltype(+*out){}))
#define SCANS(op) GNU(gnu::partial_sum(x, x + n, out, op)), SERIAL(std::partial_sum(x, x + n, out, op)),              \
                   TBB(*out = *x; std::inclusive_scan(par_unseq, x + 1, x + n, out + 1, op, *x))
#define KEEPS(f) TBB(count = std::copy_if(par_unseq, x, x + n, out, f) - out),                                        \
                  OMP(count = in_counted_parts(n, [=](size_t i) { return f(x[i]); }, [=](size_t i, size_t to) { out[to] = x[i]; })), \
                  SERIAL(size_t k = 0; for (size_t i = 0; i < n; i++) out[k] = x[i], k += f(x[i]); count = k)
#define SORTS(less) IPS4O(less), SERIAL(std::sort(out, out + n, less))
#define OF_TWO_RUNS(name) GNU(count = gnu::name(writable(x), writable(x) + n / 2, writable(y), writable(y) + n / 2, out) - out), \
                           TBB(count = std::name(par_unseq, x, x + n / 2, y, y + n / 2, out) - out)
#define EACH_SEGMENT(first, end, hint) OMP(FOR(m, ) { float s = 0; const size_t stop = end; hint for (size_t k = first; k < stop; k++) s += x[k]; out[i] = s; })
#define SUM_INTO_SLOTS(...) auto sums = std::fill_n(out, m, 0) - m; FOR(n, reduction(+ : sums[:m])) __VA_ARGS__

/* The parallel mode's merges do not take pointers to const. */
template <class T> T *writable(const T *p) { return const_cast<T *>(p); }

void add_maps() {
    PEERS(saxpy, LOOPS(out[i] = saxpy(x[i], y[i], 2)))
    PEERS(lighten, MAPS(lighter))
    PEERS(mix, LOOPS(out[i] = mixed(x[i], y[i], static_cast<int>(m))))
    PEERS(luma, MAPS(luma))
    PEERS(shear, MAPS(sheared))
    PEERS(from_fields, LOOPS(out[i] = x[i].x * x[i].w))
    PEERS(into_field, LOOPS(out[i].w = out[i].x * out[i].y))
    PEERS(distance, LOOPS(out[i] = distance(x[i], y[i])))
    PEERS(step, MAPS(stepped))
    PEERS(look_up, LOOPS(out[i] = x[reinterpret_cast<const uint8_t *>(index)[i]]))
    PEERS(waves, OMP(const wide_arrays all = {x, y, index, out, out2, n, m, &count, USING_MULTI_CORE}; wide_waves_by_loop(&all)))
}

void add_reductions() {
    PEERS(sum_bytes, SUMS)
    PEERS(sum_shorts, SUMS)
    PEERS(sum_doubles, SUMS)
    PEERS(sum_as_doubles, SUMS)
    PEERS(sum_gaps, FOLDS(+, s += squared_gap(x[i], y[i])))
    PEERS(dot, FOLDS(+, s += x[i] * y[i]), TBB(*out = std::transform_reduce(par_unseq, x, x + n, y, 0.0)))
    PEERS(largest, FOLDS(max, s = larger(s, x[i])), TBB(*out = std::reduce(par_unseq, x, x + n, 0.0F, larger)))
    PEERS(summarise, OMP(double s = 0, least = 99, most = -99; FOR(n, simd reduction(+ : s) reduction(min : least) reduction(max : most)) s += x[i], least = x[i] < least ? x[i] : least, most = x[i] > most ? x[i] : most; *out = {s, least, most}))
    PEERS(count_small, FOLDS(+, s += is_small(x[i])), TBB(*out = std::count_if(par_unseq, x, x + n, is_small)))
    PEERS(least_record, TBB(*out = std::min_element(par_unseq, x, x + n, by_key) - x), GNU(*out = gnu::min_element(x, x + n, by_key) - x))
    PEERS(histogram, OMP(SUM_INTO_SLOTS(if (x[i] >= 0 && x[i] < 1) sums[static_cast<size_t>(x[i] * static_cast<float>(m))]++)))
    PEERS(find, TBB(*out = std::find(par_unseq, x, x + n, -1) - x), GNU(*out = gnu::find(x, x + n, -1) - x))
    PEERS(mismatch, TBB(*out = std::mismatch(par_unseq, x, x + n, y).first - x))
    PEERS(lower_bound, OMP(FOR(n, ) out[i] = std::lower_bound(x, x + n, index[i]) - x))
}

void add_scans_and_selections() {
    PEERS(scan, SCANS(std::plus<>()))
    PEERS(scan_doubles, SCANS(std::plus<>()))
    PEERS(scan_larger, SCANS(larger_int))
    PEERS(scan_composed, SCANS(composed))
    PEERS(scan_by_key, OMP(in_whole_runs(index, n, [&](size_t i, size_t end, size_t) { for (uint32_t s = 0; i < end; i++) out[i] = s = (i && index[i] == index[i - 1] ? s : 0) + x[i]; }, false)))
    PEERS(reduce_by_key, OMP(count = in_whole_runs(index, n, [&](size_t i, size_t end, size_t run) { for (; i < end; run++) { uint32_t s = 0; for (out2[run] = index[i]; i < end && index[i] == out2[run]; i++) s += x[i]; out[run] = s; } }, true)))
    PEERS(keep_small, KEEPS(is_small))
    PEERS(keep_records, KEEPS(has_odd_key))
    PEERS(remove_odd, TBB(count = std::remove_if(par_unseq, out, out + n, is_odd) - out), OMP(count = keep_in_place(out, n, [=](size_t i) { return !is_odd(out[i]); })))
    PEERS(unique, TBB(count = std::unique(par_unseq, out, out + n) - out), OMP(count = keep_in_place(out, n, [=](size_t i) { return !i || out[i] != out[i - 1]; })))
}

void add_permutations() {
    PEERS(reverse, OMP(FOR(n / 2, simd) std::swap(out[i], out[n - 1 - i])), TBB(std::reverse(par_unseq, out, out + n)))
    PEERS(rotate, TBB(std::rotate(par_unseq, out, out + n / 5, out + n)))
    PEERS(shuffle, GNU(gnu::random_shuffle(out, out + n)))
    PEERS(gather, LOOPS(out[i] = x[index[i]]))
    PEERS(gather_records, LOOPS(out[i] = x[index[i]]))
    PEERS(scatter, LOOPS(out[index[i]] = x[i]))
    PEERS(scatter_records, LOOPS(out[index[i]] = x[i]))
}

void add_sorts() {
    PEERS(sort_bytes, SORTS(std::less<>()))
    PEERS(sort_words, SORTS(std::less<>()))
    PEERS(sort_doubles, SORTS(std::less<>()))
    PEERS(sort_short_records, SORTS(by_short_key))
    PEERS(sort_records, SORTS(by_key))
    PEERS(sort_on_key, SORTS(by_key))
    PEERS(merge, OF_TWO_RUNS(merge))
    PEERS(intersect, OF_TWO_RUNS(set_intersection))
    PEERS(unite, OF_TWO_RUNS(set_union))
    PEERS(top_k, OMP(least_of_each_part(x, n, m, out)))
}

void add_segments_and_grids() {
    PEERS(sum_segments, EACH_SEGMENT(index[i], index[i + 1], ), EACH_SEGMENT(index[i], index[i + 1], PAR_PRAGMA_(omp simd reduction(+ : s))))
    PEERS(sort_segments, OMP(FOR(m, ) std::sort(out + index[i], out + index[i + 1])))
    PEERS(row_sums, EACH_SEGMENT(i * (n / m), (i + 1) * (n / m), PAR_PRAGMA_(omp simd reduction(+ : s))))
    PEERS(column_sums, OMP(auto sums = std::fill_n(out, m, 0) - m; FOR(n / m, reduction(+ : sums[:m])) for (size_t k = 0; k < m; k++) sums[k] += x[i * m + k]))
    PEERS(row_scans, OMP(FOR(m, ) std::partial_sum(x + i * (n / m), x + (i + 1) * (n / m), out + i * (n / m))))
    PEERS(transpose, OMP(const size_t h = n / m; FOR((h + 31) / 32, ) for (size_t c = 0; c < m; c++) for (size_t r = 32 * i; r < std::min(32 * i + 32, h); r++) out[c * h + r] = x[r * m + c]))
    PEERS(cross_sums, OMP(FOR(n / m, ) cross_sums_of_row(x + i * m, i ? m : 0, i + 1 < n / m ? m : 0, m, out + i * m)))
}

void add_columns() {
    PEERS(turn_columns, LOOPS(const point p = turned({x[i], y[i]}); out[i] = p.x, out2[i] = p.y))
    PEERS(keep_columns, OMP(count = in_counted_parts(n, [&](size_t i) { return is_low({x[i], y[i]}); }, [&](size_t i, size_t to) { out[to] = x[i], out2[to] = y[i]; })))
    PEERS(sum_groups, OMP(if (m > 1 << 16) { FOR(m, ) out[i] = 0; FOR(n, ) { PAR_PRAGMA_(omp atomic) out[index[i]] += x[i]; } } else { SUM_INTO_SLOTS(sums[index[i]] += x[i]); }))
}
// clang-format on

struct OnCores : Host {
    static constexpr par_backend backend = USING_MULTI_CORE;

    static void *cell() {
        static size_t words[4];
        return words;
    }

    template <class F> static void by_pieces(size_t bytes, F f) {
        constexpr size_t piece = 4096;
#pragma omp parallel for if (bytes > 1 << 20)
        for (size_t at = 0; at < bytes; at += piece) f(at, std::min(piece, bytes - at));
    }

    static void copy(void *to, const void *from, size_t bytes) {
        by_pieces(bytes, [=](size_t at, size_t count) {
            memcpy(static_cast<char *>(to) + at, static_cast<const char *>(from) + at, count);
        });
    }

    static void spoil(void *to, size_t bytes) {
        by_pieces(bytes, [=](size_t at, size_t count) { memset(static_cast<char *>(to) + at, 0x5A, count); });
    }

    static void finish() {}
};

} // namespace

int main(int argc, char **argv) {
    for (auto add : {add_maps, add_reductions, add_scans_and_selections, add_permutations, add_sorts,
                     add_segments_and_grids, add_columns})
        add();
    return run_suite(argc, argv, {describe_host, [] { return true; }, 0.05, cases<OnCores>()});
}
