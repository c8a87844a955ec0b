/* The cases of the benchmarks on segments. A Bench names a Place and a backend, and times the peer of each work. */
#ifndef BENCH_SEGMENTS_HPP
#define BENCH_SEGMENTS_HPP

#include "jobs.hpp"
#include "segment_calls.h"

#include <algorithm>
#include <cmath>

namespace segments {

constexpr double PARITY = 0.95;

/* In place of one length for all segments. */
enum : size_t { POWER_LAW = 0, ONE_HUGE = SIZE_MAX };

inline size_t length_of(size_t segment, size_t length, size_t n) {
    if (length == ONE_HUGE) return segment == n / 128 ? n - n / 64 : 1;
    if (length == POWER_LAW) return static_cast<size_t>(4 / std::pow(uniform(segment) + 0x1p-24, 0.75));
    return length;
}

template <class Bench> segment_list lay_out(size_t n, size_t length) {
    static std::vector<int> cuts;
    static size_t last_length;
    if (cuts.empty() || length != last_length) cuts = {0};
    for (size_t end; (end = static_cast<size_t>(cuts.back())) < n;)
        cuts.push_back(static_cast<int>(std::min(end + length_of(cuts.size() - 1, length, n), n)));
    last_length = length;
    int *offsets = array<typename Bench::Place, int>(2, cuts.size());
    require(copy_offsets(cuts.data(), cuts.size(), offsets, Bench::backend));
    return {cuts.size() - 1, n, offsets};
}

template <class Place, class T, class F> T *filled(int slot, size_t n, F value) {
    T *x = array<Place, T>(slot, n);
    Place::each(
        n, AT(i) { x[i] = static_cast<T>(value(i)); });
    return x;
}

template <class Place, class T, class F> Job judged_by(T *out, size_t n, F is_right) {
    return {[=] {
                Place::each(
                    n, AT(i) { out[i] = static_cast<T>(SPOILT); });
            },
            [=] { return always<Place>(n, is_right); }};
}

/* Something that the library has done in `ours` seconds, and that must move `bytes`. */
struct Work {
    Job job;
    segment_list list;
    double ours, bytes;
};

template <class T> struct Sums : Work {
    const T *x;
    T *out;
};

template <class T> struct Product : Work {
    const T *value, *x;
    const int *column;
    T *out;
    bool banded;
};

/* Without an `x`, each segment's value is its number. */
template <class T> struct Repetition : Work {
    const T *x;
    T *out;
};

template <class Place, class T> Job summing_steps(segment_list s, T *out) {
    return judged_by<Place>(
        out, s.count, AT(k) { return out[k] == level(s.offsets[k + 1]) - level(s.offsets[k]); });
}

template <class Bench, class T, auto call> void sums_case(segment_list s) {
    using Place = typename Bench::Place;
    const T *x = filled<Place, T>(
        0, s.elements, AT(i) { return step(i); });
    T *out = array<Place, T>(1, s.count);
    Job job = summing_steps<Place>(s, out);
    double ours = job.ours([&] { return call(s, x, out, Bench::backend); });
    double bytes = static_cast<double>(s.elements * sizeof(T) + s.count * (sizeof(T) + sizeof(int)));
    Bench::compare(Sums<T>{{job, s, ours, bytes}, x, out});
}

ANYWHERE inline float sign_of(size_t column) { return scramble(column) % 2 ? 1.0f : -1.0f; }

/* A band is as wide as the mean row, and moves on by one column with each. */
template <class Bench, class T, auto call, bool banded> void product_case(segment_list s) {
    using Place = typename Bench::Place;
    const size_t band = s.elements / s.count, columns = banded ? s.elements / band + band : size_t{1} << 20;
    const int *column = filled<Place, int>(
        3, s.elements, AT(i) { return banded ? i / band + i % band : scramble(i) % columns; });
    const T *value = filled<Place, T>(
        0, s.elements, AT(i) { return step(i) * sign_of(static_cast<size_t>(column[i])); });
    const T *x = filled<Place, T>(
        4, columns, AT(c) { return sign_of(c); });
    T *out = array<Place, T>(1, s.count);
    Job job = summing_steps<Place>(s, out);
    double ours = job.ours([&] { return call(s, value, column, x, columns, out, Bench::backend); });
    double bytes = static_cast<double>((s.elements + s.count) * (sizeof(T) + sizeof(int)) + columns * sizeof(T));
    Bench::compare(Product<T>{{job, s, ours, bytes}, value, x, column, out, banded});
}

/* Values are the segments' numbers, which every type here holds exactly. */
template <class Place, class T> Job numbering(segment_list s, T *out) {
    return judged_by<Place>(
        out, s.elements, AT(i) {
            size_t k = static_cast<size_t>(static_cast<int64_t>(out[i]));
            return k < s.count && static_cast<size_t>(s.offsets[k]) <= i && i < static_cast<size_t>(s.offsets[k + 1]);
        });
}

template <class Bench, class T, auto call> void repetition_case(segment_list s) {
    using Place = typename Bench::Place;
    const T *x = filled<Place, T>(
        1, s.count, AT(k) { return k; });
    T *out = array<Place, T>(0, s.elements);
    Job job = numbering<Place>(s, out);
    double ours = job.ours([&] { return call(s, x, out, Bench::backend); });
    double bytes = static_cast<double>(s.elements * sizeof(T) + s.count * (sizeof(T) + sizeof(int)));
    Bench::compare(Repetition<T>{{job, s, ours, bytes}, x, out});
}

template <class Bench> void numbers_case(segment_list s) {
    int *out = array<typename Bench::Place, int>(0, s.elements);
    Job job = numbering<typename Bench::Place>(s, out);
    double ours = job.ours([&] { return number_segments(s, out, Bench::backend); });
    double bytes = static_cast<double>((s.elements + s.count) * sizeof(int));
    Bench::compare(Repetition<int>{{job, s, ours, bytes}, nullptr, out});
}

template <class Bench> std::vector<Case> cases() {
    const std::pair<const char *, size_t> lengths[] = {
        {"4", 4}, {"32", 32}, {"1000", 1000}, {"2^20", 1 << 20}, {"power_law", POWER_LAW}, {"one_huge", ONE_HUGE}};
    const std::pair<const char *, void (*)(segment_list)> works[] = {
        {"sums", sums_case<Bench, float, sum_segments_float>},
        {"csr_banded", product_case<Bench, float, multiply_sparse_float, true>},
        {"csr_random", product_case<Bench, float, multiply_sparse_float, false>},
        {"numbers", numbers_case<Bench>},
        {"repeat", repetition_case<Bench, float, repeat_by_segment_float>},
        {"double_sums", sums_case<Bench, double, sum_segments_double>},
        {"double_csr_banded", product_case<Bench, double, multiply_sparse_double, true>},
        {"double_repeat", repetition_case<Bench, double, repeat_by_segment_double>}};
    std::vector<Case> all;
    for (auto rows : lengths)
        for (auto work : works)
            all.push_back({std::string(work.first) + "/" + rows.first, 26,
                           [=](size_t n) { work.second(lay_out<Bench>(n, rows.second)); }});
    return all;
}

} // namespace segments

#endif
