/* The OpenMP peers that are longer than a line. Each thread takes one part of the range. */
#ifndef BENCH_WIDE_LOOPS_HPP
#define BENCH_WIDE_LOOPS_HPP

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <omp.h>
#include <vector>

namespace wide {

/* Calls work(first, end, place) on each part, where `place` is the sum of count(first, end) over the parts before.
 * A part starts at start(its even share's first element). Returns the sum over all. */
template <class Start, class Count, class Work> size_t in_parts(size_t n, Start start, Count count, Work work) {
    std::vector<size_t> counts(static_cast<size_t>(omp_get_max_threads()));
#pragma omp parallel
    {
        const size_t own = omp_get_thread_num(), parts = omp_get_num_threads();
        const size_t first = start(n * own / parts), end = start(n * (own + 1) / parts);
        counts[own] = count(first, end);
#pragma omp barrier
        work(first, end, std::accumulate(counts.data(), counts.data() + own, size_t{0}));
    }
    return std::accumulate(counts.begin(), counts.end(), size_t{0});
}

template <class Test> size_t count_between(size_t first, size_t end, Test test) {
    size_t count = 0;
    for (size_t i = first; i < end; i++) count += test(i);
    return count;
}

/* Parts that no run of keys straddles. Their runs are counted only if the work is `numbered`. */
template <class Work> size_t in_whole_runs(const uint32_t *keys, size_t n, Work work, bool numbered) {
    const auto start = [=](size_t i) {
        while (i && i < n && keys[i] == keys[i - 1]) i++;
        return i;
    };
    const auto runs = [=](size_t first, size_t end) -> size_t {
        if (!numbered || first == end) return 0;
        return 1 + count_between(first + 1, end, [=](size_t i) { return keys[i] != keys[i - 1]; });
    };
    return in_parts(n, start, runs, work);
}

/* Calls keep(i, place) for the elements that pass, and returns their number. Storing every element saves a branch. */
template <class Test, class Keep> size_t in_counted_parts(size_t n, Test test, Keep keep) {
    return in_parts(
        n, [](size_t i) { return i; }, [=](size_t first, size_t end) { return count_between(first, end, test); },
        [=](size_t first, size_t end, size_t place) {
            while (end > first && !test(end - 1)) end--;
            for (size_t i = first; i < end; i++) keep(i, place), place += test(i);
        });
}

/* Keeps the elements that pass, by way of a buffer that stays from call to call. */
template <class T, class Test> size_t keep_in_place(T *data, size_t n, Test test) {
    static std::vector<T> buffer;
    buffer.resize(std::max(n, buffer.size()));
    T *const kept = buffer.data();
    const size_t count = in_counted_parts(n, test, [=](size_t i, size_t to) { kept[to] = data[i]; });
#pragma omp parallel for simd
    for (size_t i = 0; i < count; i++) data[i] = kept[i];
    return count;
}

inline void least_of_each_part(const uint32_t *x, size_t n, size_t k, uint32_t *out) {
    std::vector<uint32_t> least(k * omp_get_max_threads(), UINT32_MAX);
    in_parts(
        n, [](size_t i) { return i; }, [=](size_t, size_t) { return k; },
        [&](size_t first, size_t end, size_t place) {
            std::partial_sort_copy(x + first, x + end, least.data() + place, least.data() + place + k);
        });
    std::partial_sort_copy(least.begin(), least.end(), out, out + k);
}

/* The rows above and below are so many elements away. */
inline void cross_sums_of_row(const float *row, size_t up, size_t down, size_t width, float *out) {
    const float *above = row - up, *below = row + down;
    const auto at = [=](size_t k, size_t left, size_t right) {
        out[k] = above[k] + row[left] + row[k] + row[right] + below[k];
    };
    at(0, 0, 1), at(width - 1, width - 2, width - 1);
#pragma omp simd
    for (size_t k = 1; k < width - 1; k++) at(k, k - 1, k + 1);
}

} // namespace wide

#endif
