/* One wide case: the library and its peers do a job on the same arrays, and must agree. The fastest peer counts.
 *
 * Inputs are made, and results are checked, on the host. A Side has a backend, and these:
 *     buffer(slot, bytes)      memory for the contenders, in slots 0 to 4
 *     cell()                   a little memory that they and the host can reach
 *     copy(to, from, bytes)    between any of those
 *     spoil(to, bytes)         fills a buffer with what no job gives
 *     finish()                 waits for a peer */
#ifndef BENCH_WIDE_ROW_HPP
#define BENCH_WIDE_ROW_HPP

#include "../host.hpp"
#include "../jobs.hpp"
#include "calls.h"
#include "functions.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace wide {

constexpr double TARGET = 0.9;
constexpr int SMALL = 16; /* up to 2^this elements, a job for one core competes too */

/* How many results a job gives. With IN_PLACE they start as x, and with BOTH there are as many in `out2`, for y. */
enum Result { EACH, ONE, COUNTED, M_OF_THEM, HOW_MANY = 3, IN_PLACE = 4, BOTH = 8, ANY_ORDER = 16 };

/* What `index` holds: a permutation, the offsets of m segments, numbers below m, or keys in about m runs. */
enum Indices { PERMUTATION, OFFSETS, SLOTS, RUNS };

template <class In, class Out> struct Arrays {
    const In *x, *y;
    const uint32_t *index;
    Out *out, *out2;
    size_t n, m, *count;
};

template <class In, class Out> struct Peer {
    const char *name;
    void (*run)(Arrays<In, Out>);
    bool is_serial = false;
};

/* Each call's types, and the peers that a side has given it. */
namespace calls {
// NOLINTBEGIN(bugprone-macro-parentheses): these are names and types
#define WIDE_DESCRIBE(name, In_, Out_, ...)                  \
    struct name {                                            \
        using In = In_;                                      \
        using Out = Out_;                                    \
        static constexpr wide_call *ours = wide_##name;      \
        static inline std::vector<Peer<In, Out>> peers = {}; \
    };
// NOLINTEND(bugprone-macro-parentheses)
WIDE_CALLS(WIDE_DESCRIBE)
WIDE_DESCRIBE(waves, float, float, )
} // namespace calls

#define PEERS(name, ...)             \
    {                                \
        using Call = calls::name;    \
        Call::peers = {__VA_ARGS__}; \
    }

/* Element i of x and of y, of n. With OFFSETS or RUNS, `m` is their mean length. */
template <class In> struct Input {
    In (*element)(size_t i, size_t n, int which);
    size_t m = 0;
    Indices indices = PERMUTATION;

    Input with(size_t given, Indices kind = PERMUTATION) const { return {element, given, kind}; }
};

/* Rounds of steps that each permute the numbers below n, which is a power of two. */
inline size_t permuted(size_t i, size_t n) {
    for (int round = 0; round < 3; round++) i = (i * 0x2545F491U + 1) & (n - 1), i ^= i >> __builtin_ctzll(n) / 2;
    return i;
}

inline size_t index_at(Indices kind, size_t i, size_t n, size_t m) {
    const size_t mean = n / std::max<size_t>(m, 1);
    switch (kind) {
    case OFFSETS: return i >= m ? n : i ? i * mean - scramble(i) % mean : 0;
    case SLOTS: return scramble(i) % m;
    case RUNS: return i / mean + (i % mean > scramble(i / mean) % mean);
    default: return permuted(i, n);
    }
}

/* The host's slots after a Side's own. */
enum { PASSING = 5, FIRST, FIRST2 };

template <class Side, class T, class F> T *filled(int slot, size_t n, F element) {
    T *made = array<Host, T>(PASSING, n), *placed = array<Side, T>(slot, n);
    Host::each(n, [=](size_t i) { made[i] = static_cast<T>(element(i)); });
    Side::copy(placed, made, n * sizeof(T));
    return placed;
}

template <class Side, class In, class Out> Arrays<In, Out> prepare(Input<In> input, int result, size_t n) {
    const bool has_mean = input.indices == OFFSETS || input.indices == RUNS;
    const size_t length = std::max<size_t>(n, 256),
                 m = has_mean ? std::max<size_t>(n / input.m, 1) : std::min(input.m, n);
    size_t *const cell = static_cast<size_t *>(Side::cell());
    return {filled<Side, In>(0, length, [=](size_t i) { return input.element(i, n, 0); }),
            filled<Side, In>(1, length, [=](size_t i) { return input.element(i, n, 1); }),
            filled<Side, uint32_t>(2, n + 1, [=](size_t i) { return index_at(input.indices, i, n, m); }),
            result == ONE ? reinterpret_cast<Out *>(cell) : array<Side, Out>(3, n),
            result & BOTH ? array<Side, Out>(4, n) : nullptr,
            n,
            m,
            cell};
}

/* Inputs are such that only <math.h> can round differently. */
template <class T> bool agree(const T &a, const T &b) { return !memcmp(&a, &b, sizeof a); }
inline bool agree(float a, float b) { return std::fabs(a - b) <= 1e-6F * std::fabs(a); }

/* The first contender's output is kept in a slot, and the others must agree with it. */
template <class Side, class Out> bool matches(int slot, bool is_first, const Out *out, size_t length, int result) {
    Out *first = array<Host, Out>(slot, length + 1), *seen = is_first ? first : array<Host, Out>(PASSING, length + 1);
    Side::copy(seen, out, length * sizeof(Out));
    if constexpr (std::is_arithmetic_v<Out>)
        if (result & ANY_ORDER) require(sort_p(seen, length, USING_MULTI_CORE));
    return always<Host>(length, [=](size_t i) { return agree(seen[i], first[i]); });
}

template <class Side, class In, class Out> Job job_on(Arrays<In, Out> a, int result, size_t *first_length) {
    auto reset = [=] {
        const size_t bytes = (result == ONE ? 1 : a.n) * sizeof(Out);
        (result & IN_PLACE) ? Side::copy(a.out, a.x, bytes) : Side::spoil(a.out, bytes);
        if (a.out2) (result & IN_PLACE) ? Side::copy(a.out2, a.y, bytes) : Side::spoil(a.out2, bytes);
    };
    auto is_right = [=] {
        const size_t lengths[] = {a.n, 1, *a.count, a.m}, length = lengths[result & HOW_MANY];
        const bool is_first = *first_length == SIZE_MAX;
        if (is_first) *first_length = length;
        return length == *first_length && length <= a.n && matches<Side>(FIRST, is_first, a.out, length, result) &&
               (!a.out2 || matches<Side>(FIRST2, is_first, a.out2, length, result));
    };
    return {reset, is_right, (result & IN_PLACE) != 0};
}

template <class Side, class Call> void race(size_t n, Input<typename Call::In> input, int result) {
    size_t first_length = SIZE_MAX;
    const auto a = prepare<Side, typename Call::In, typename Call::Out>(input, result, n);
    const Job job = job_on<Side>(a, result, &first_length);
    const wide_arrays for_us = {a.x, a.y, a.index, a.out, a.out2, a.n, a.m, a.count, Side::backend};
    const double ours = job.ours([&] { return Call::ours(&for_us); });
    double best = INFINITY;
    const char *winner = "";
    for (const auto &peer : Call::peers) {
        if (peer.is_serial && n > size_t{1} << SMALL) continue;
        const double seconds = job.peer([&] { peer.run(a), Side::finish(); });
        if (!(seconds >= best)) best = seconds, winner = peer.name;
    }
    report_ratio("", ours, winner, best, TARGET);
}

/* A call that has no peers on this side has no rows. */
template <class Side, class Call>
void add_rows(std::vector<Case> &cases, const char *name, std::initializer_list<int> sizes,
              Input<typename Call::In> input, int result) {
    if (Call::peers.empty()) return;
    for (int log2 : sizes) cases.push_back({name, log2, [=](size_t n) { race<Side, Call>(n, input, result); }});
}

} // namespace wide

#endif
