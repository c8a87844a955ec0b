/* The inputs of each comparison, and the check of its result. A Place is Host or Device: it has buffers, and runs a
 * function, or sums one, over a range of indices. Inputs are functions of the index, so a check needs no copy. */
#ifndef BENCH_JOBS_HPP
#define BENCH_JOBS_HPP

#include "ours.h"
#include "suite.hpp"

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif
#define AT(i) [=] ANYWHERE(size_t i)

/* The output function of SplitMix64. */
ANYWHERE inline uint64_t scramble(uint64_t x) {
    x = (x + 1) * 0x9E3779B97F4A7C15U;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
    x = (x ^ x >> 27) * 0x94D049BB133111EBU;
    return x ^ x >> 31;
}

/* In [0, 1). */
ANYWHERE inline float uniform(size_t i) { return static_cast<float>(static_cast<int>(scramble(i) >> 40)) * 0x1p-24f; }

/* Sums and stencils get random whole numbers, so that every order of addition gives one exact answer. The steps from
 * i up to j add up to level(j) - level(i). */
ANYWHERE inline float level(size_t i) { return static_cast<float>(static_cast<int>(scramble(i) >> 56)); }
ANYWHERE inline float step(size_t i) { return level(i + 1) - level(i); }

/* No job has this for a result. */
constexpr float SPOILT = -12345.5f;

template <class Place, class T> T *array(int slot, size_t n) {
    return static_cast<T *>(Place::buffer(slot, n * sizeof(T)));
}

template <class Place, class F> bool always(size_t n, F holds) { return Place::sum(n, holds) == n; }

template <class Place> void spoil(float *out, size_t n) {
    Place::each(
        n, AT(i) { out[i] = SPOILT; });
}

template <class Place> float *uniform_floats(size_t n) {
    float *x = array<Place, float>(0, n);
    Place::each(
        n, AT(i) { x[i] = uniform(i); });
    return x;
}

template <class Place> float *level_floats(size_t n) {
    float *x = array<Place, float>(0, n);
    Place::each(
        n, AT(i) { x[i] = level(i); });
    return x;
}

template <class Place> float *step_floats(size_t n) {
    float *x = array<Place, float>(0, n);
    Place::each(
        n, AT(i) { x[i] = step(i); });
    return x;
}

/* A job that should leave out[i] == expected(i). */
template <class Place, class F> Job writing(float *out, size_t n, F expected) {
    return {[=] { spoil<Place>(out, n); },
            [=] { return always<Place>(n, [=] ANYWHERE(size_t i) { return out[i] == expected(i); }); }};
}

template <class Place> Job fill_job(float *out, size_t n) {
    return writing<Place>(
        out, n, AT() { return 4.0f; });
}

/* out = 2 * x + y, where `out` may be y. */
template <class Place> Job saxpy_job(const float *x, float *y, float *out, size_t n) {
    Job job = writing<Place>(
        out, n, AT(i) { return 2 * x[i] + uniform(n + i); });
    job.reset = [=] {
        Place::each(
            n, AT(i) { out[i] = SPOILT, y[i] = uniform(n + i); });
    };
    return job;
}

template <class Place> Job blur_job(const float *in, float *out, size_t width, size_t height) {
    return writing<Place>(
        out, width * height, AT(i) {
            size_t y = i / width, x = i % width;
            const float *mid = in + y * width, *up = y ? mid - width : mid, *down = y + 1 < height ? mid + width : mid;
            return BLUR(up, mid, down, x - (x > 0), x, x + (x + 1 < width));
        });
}

/* These two are for step_floats. */
inline Job sum_job(size_t n, float *sum) {
    return {[=] { *sum = SPOILT; }, [=] { return *sum == level(n) - level(0); }};
}

template <class Place> Job scan_job(float *out, size_t n) {
    return writing<Place>(
        out, n, AT(i) { return level(i + 1) - level(0); });
}

template <class Place> Job min_element_job(const float *x, size_t n, size_t *index) {
    return {[=] { *index = n; },
            [=] {
                size_t at = *index;
                return at < n && always<Place>(
                                     n, AT(i) { return i < at ? x[i] > x[at] : x[i] >= x[at]; });
            }};
}

/* A checksum of each uniform float below 0.5 together with the next such, which therefore depends on their order. */
template <class Place> uint64_t kept_checksum(const float *x, size_t n) {
    return Place::sum(
        n, AT(i) {
            if (!(x[i] >= 0 && x[i] < 0.5f)) return uint64_t{0};
            size_t next = i + 1;
            while (next < n && x[next] >= 0.5f) next++;
            return scramble(static_cast<uint64_t>(x[i] * 0x1p24f) << 32 |
                            static_cast<uint32_t>(next < n ? x[next] * 0x1p24f : 0));
        });
}

template <class Place> Job copy_if_job(const float *x, float *out, size_t n, size_t *count) {
    size_t kept = Place::sum(
        n, AT(i) { return x[i] < 0.5f; });
    uint64_t checksum = kept_checksum<Place>(x, n);
    return {[=] { *count = n + 1, spoil<Place>(out, kept); },
            [=] { return *count == kept && kept_checksum<Place>(out, kept) == checksum; }};
}

enum Pattern { RANDOM, SORTED, REVERSED, FEW_DISTINCT };
constexpr const char *pattern_names[] = {"random", "sorted", "reversed", "few_distinct"};

ANYWHERE inline uint32_t key_at(size_t i, size_t n, Pattern pattern) {
    if (pattern == RANDOM) return static_cast<uint32_t>(scramble(i));
    if (pattern == FEW_DISTINCT) return static_cast<uint32_t>(scramble(scramble(i) % 16));
    size_t gap = UINT32_MAX / n;
    return static_cast<uint32_t>((pattern == SORTED ? i : n - 1 - i) * gap +
                                 (scramble(i) >> 32) * gap / UINT32_MAX / 2);
}

template <class Place> uint64_t keys_checksum(const uint32_t *keys, size_t n) {
    return Place::sum(
        n, AT(i) { return scramble(keys[i]); });
}

template <class Place> bool ascends(const uint32_t *keys, size_t n) {
    return always<Place>(
        n - 1, AT(i) { return keys[i] <= keys[i + 1]; });
}

/* A job that should leave the same keys, in an order that `in_order` accepts. */
template <class Place>
Job reordering(uint32_t *keys, size_t n, Pattern pattern, const std::function<bool()> &in_order) {
    uint64_t checksum = Place::sum(
        n, AT(i) { return scramble(key_at(i, n, pattern)); });
    return {[=] {
                Place::each(
                    n, AT(i) { keys[i] = key_at(i, n, pattern); });
            },
            [=] { return in_order() && keys_checksum<Place>(keys, n) == checksum; }, true};
}

template <class Place> Job sort_job(uint32_t *keys, size_t n, Pattern pattern = RANDOM) {
    return reordering<Place>(keys, n, pattern, [=] { return ascends<Place>(keys, n); });
}

template <class Place> Job nth_element_job(uint32_t *keys, size_t n, size_t k) {
    return reordering<Place>(keys, n, RANDOM, [=] {
        return always<Place>(
            n, AT(i) { return i < k ? keys[i] <= keys[k] : keys[i] >= keys[k]; });
    });
}

#endif
