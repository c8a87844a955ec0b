/* One wide case: the library and its peers do a job on the same arrays, and must agree. The fastest peer counts. */
#ifndef BENCH_WIDE_ROW_HPP
#define BENCH_WIDE_ROW_HPP

#include "../host.hpp"
#include "../jobs.hpp"
#include "calls.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace wide {

constexpr double TARGET = 0.9;
constexpr int SMALL = 16; /* up to 2^this elements, a job for one core competes too */

/* What a job gives, and where it starts from. */
enum Result { EACH, ONE, COUNTED, BY_SEGMENT, IN_PLACE, COUNTED_IN_PLACE, ANY_ORDER_IN_PLACE };

template <class In, class Out> struct Arrays {
    const In *x, *y;
    const uint32_t *index;
    Out *out;
    size_t n, m, *count;
};

template <class In, class Out> struct Peer {
    const char *name;
    void (*run)(Arrays<In, Out>);
    bool is_serial = false;
};

/* Element i of x and of y, of n. The indices are a permutation, unless there are segments of some mean length. */
template <class In> struct Input {
    In (*element)(size_t i, size_t n, int which);
    size_t m = 0, segment = 0;
};

/* Rounds of steps that each permute the numbers below n, which is a power of two. */
inline uint32_t permuted(size_t i, size_t n) {
    for (int round = 0; round < 3; round++) i = (i * 0x2545F491U + 1) & (n - 1), i ^= i >> __builtin_ctzll(n) / 2;
    return static_cast<uint32_t>(i);
}

template <class In, class Out> Arrays<In, Out> prepare(Input<In> input, size_t n, size_t *count) {
    const size_t length = std::max<size_t>(n, 256),
                 m = input.segment ? std::max<size_t>(n / input.segment, 1) : input.m;
    In *x = array<Host, In>(0, length), *y = array<Host, In>(1, length);
    uint32_t *index = array<Host, uint32_t>(2, n + 1);
    Host::each(length, [=](size_t i) { x[i] = input.element(i, n, 0), y[i] = input.element(i, n, 1); });
    if (input.segment)
        Host::each(m + 1, [=](size_t s) {
            index[s] = static_cast<uint32_t>(s == m ? n : s ? s * input.segment - scramble(s) % input.segment : 0);
        });
    else
        Host::each(n, [=](size_t i) { index[i] = permuted(i, n); });
    return {x, y, index, array<Host, Out>(3, n), n, m, count};
}

/* Inputs are such that only <math.h> can round differently. */
template <class T> bool agree(const T &a, const T &b) { return !memcmp(&a, &b, sizeof a); }
inline bool agree(float a, float b) { return std::fabs(a - b) <= 1e-6F * std::fabs(a); }

/* The first result is kept, and the others must agree with it. */
template <class In, class Out> Job job_on(Arrays<In, Out> a, Result result, size_t *first_length) {
    Out *first = array<Host, Out>(4, a.n);
    auto reset = [=] {
        if constexpr (std::is_same_v<In, Out>)
            if (result >= IN_PLACE) return Host::each(a.n, [=](size_t i) { a.out[i] = a.x[i]; });
        Host::each(result == ONE ? 1 : a.n, [=](size_t i) { memset(&a.out[i], 0x5A, sizeof(Out)); });
    };
    auto is_right = [=] {
        const bool counted = result == COUNTED || result == COUNTED_IN_PLACE;
        const size_t length = counted ? *a.count : result == ONE ? 1 : result == BY_SEGMENT ? a.m : a.n;
        if constexpr (std::is_arithmetic_v<Out>)
            if (result == ANY_ORDER_IN_PLACE) require(sort_p(a.out, length, USING_MULTI_CORE));
        if (*first_length == SIZE_MAX) std::copy_n(a.out, *first_length = length, first);
        return length == *first_length && always<Host>(length, [=](size_t i) { return agree(a.out[i], first[i]); });
    };
    return {reset, is_right, result >= IN_PLACE};
}

template <class In, class Out>
void race(size_t n, wide_call *call, Input<In> input, Result result, const std::vector<Peer<In, Out>> &peers) {
    size_t count = 0, first_length = SIZE_MAX;
    const Arrays<In, Out> a = prepare<In, Out>(input, n, &count);
    const Job job = job_on(a, result, &first_length);
    const wide_arrays for_us = {a.x, a.y, a.index, a.out, a.n, a.m, a.count, USING_MULTI_CORE};
    const double ours = job.ours([&] { return call(&for_us); });
    double best = INFINITY;
    const char *winner = "";
    for (const Peer<In, Out> &peer : peers) {
        if (peer.is_serial && n > size_t{1} << SMALL) continue;
        const double seconds = job.peer([&] { peer.run(a); });
        if (!(seconds >= best)) best = seconds, winner = peer.name;
    }
    report_ratio("", ours, winner, best, TARGET);
}

struct Rows {
    std::vector<Case> cases;

    template <class In, class Out = In>
    void add(const char *name, std::initializer_list<int> sizes, wide_call *call, Input<In> input, Result result,
             const std::vector<Peer<In, Out>> &peers) {
        for (int log2 : sizes) cases.push_back({name, log2, [=](size_t n) { race(n, call, input, result, peers); }});
    }
};

} // namespace wide

#endif
