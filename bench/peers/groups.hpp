/* Sums by key and the largest k, for either backend. A Side has a Place, a backend, the limits of its targets, and
 * compare(), which times the peers of a sum by key. */
#ifndef BENCH_GROUPS_HPP
#define BENCH_GROUPS_HPP

#include "group_calls.h"
#include "jobs.hpp"

#include <cmath>

enum Keys { UNIFORM, ZIPF, ONE_SLOT, IN_ORDER };
enum Order { SHUFFLED, RISING, ALL_EQUAL };

constexpr size_t FEW_SLOTS = 4096;

template <class T> using SumByKey = par_status (*)(const T *, size_t, const uint32_t *, T *, size_t, par_backend);

template <class T> struct Calls {
    const char *type;
    SumByKey<T> sum_by_key;
    par_status (*sum)(const T *, size_t, T *, par_backend);
    par_status (*largest)(const T *, size_t, size_t, T *, uint32_t *, par_backend);
};

/* Under Zipf's law the r-th commonest key has a share of about 1 / r. The slots are a power of two. */
ANYWHERE inline uint32_t key_of(Keys keys, size_t i, size_t n, size_t slots) {
    if (keys == IN_ORDER) return static_cast<uint32_t>(i * slots / n);
    uint64_t rank = keys == ONE_SLOT ? 1 : scramble(i);
    if (keys == ZIPF) rank = static_cast<uint64_t>(exp2f(uniform(i) * log2f(static_cast<float>(slots + 1)))) - 1;
    return static_cast<uint32_t>(rank * 0x9E3779B1U & (slots - 1));
}

/* 1 or -1, so that every order of addition gives one exact answer. */
ANYWHERE inline int sign_of(size_t i) { return static_cast<int>(scramble(~i) >> 63) * 2 - 1; }

template <class T> struct KeyedSum {
    Keys kind;
    const T *x;
    const uint32_t *keys;
    T *sums;
    size_t n, slots;
    bool has_target;
    Job job;
    double ours;
};

/* The check gives each slot a random weight. */
template <class Side, class T>
void keyed_sum_case(SumByKey<T> call, Keys kind, size_t slots, bool has_target, size_t n) {
    using Place = typename Side::Place;
    T *x = array<Place, T>(0, n), *sums = array<Place, T>(2, slots);
    uint32_t *keys = array<Place, uint32_t>(1, n);
    Place::each(
        n, AT(i) { x[i] = static_cast<T>(sign_of(i)), keys[i] = key_of(kind, i, n, slots); });
    uint64_t weighed = Place::sum(
        n, AT(i) { return static_cast<uint64_t>(sign_of(i)) * scramble(keys[i]); });
    auto clear = AT(s) { sums[s] = 0; };
    auto weigh = AT(s) { return static_cast<uint64_t>(static_cast<int64_t>(sums[s])) * scramble(s); };
    Job job = {[=] { Place::each(slots, clear); }, [=] { return Place::sum(slots, weigh) == weighed; }};
    double ours = job.ours([&] { return call(x, n, keys, sums, slots, Side::backend); });
    Side::compare(KeyedSum<T>{kind, x, keys, sums, n, slots, has_target, job, ours});
}

/* The results must be in the stable order, and exactly k elements must not come after the last. */
template <class Side, class T> void largest_case(Calls<T> calls, Order order, size_t k, bool has_target, size_t n) {
    using Place = typename Side::Place;
    T *x = array<Place, T>(0, n), *values = array<Place, T>(2, k), total;
    uint32_t *positions = array<Place, uint32_t>(1, k);
    Place::each(
        n, AT(i) {
            x[i] = static_cast<T>(order == SHUFFLED ? scramble(i) >> 34 : order == RISING ? i : 7);
        });
    auto before = [=] ANYWHERE(size_t i, size_t j) { return x[i] > x[j] || (x[i] == x[j] && i < j); };
    auto spoil_one = AT(r) { positions[r] = 0, values[r] = -1; };
    auto in_order = AT(r) { return values[r] == x[positions[r]] && (!r || before(positions[r - 1], positions[r])); };
    auto leads = AT(i) { return !before(positions[k - 1], i); };
    Job job = {[=] { Place::each(k, spoil_one); },
               [=] { return always<Place>(k, in_order) && Place::sum(n, leads) == k; }};
    double ours = job.ours([&] { return calls.largest(x, n, k, values, positions, Side::backend); });
    double sum = Job{[] {}, [] { return true; }}.ours([&] { return calls.sum(x, n, &total, Side::backend); });
    report_ratio("", ours, "our sum", sum, !has_target ? NO_TARGET : 1 / (order == RISING ? 8 : Side::sums_per_top_k));
}

template <class Side, class T>
void add_sums(std::vector<Case> &cases, const std::string &name, SumByKey<T> call, bool has_target,
              const std::vector<Keys> &kinds, const std::vector<int> &log2_slots) {
    const char *const names[] = {"uniform", "zipf", "one_slot", "sorted"};
    for (Keys kind : kinds)
        for (int log2 : log2_slots)
            cases.push_back({"by_key/" + name + "/" + names[kind] + "/2^" + std::to_string(log2), 26,
                             [=](size_t n) { keyed_sum_case<Side>(call, kind, size_t{1} << log2, has_target, n); }});
}

template <class Side, class T>
void add_largest(std::vector<Case> &cases, Calls<T> calls, bool has_target, const std::vector<size_t> &ks) {
    const char *const names[] = {"random", "sorted", "equal"};
    for (Order order : {SHUFFLED, RISING, ALL_EQUAL})
        for (size_t k : ks)
            cases.push_back({std::string("top_k/") + calls.type + "/" + names[order] + "/k" + std::to_string(k), 26,
                             [=](size_t n) { largest_case<Side>(calls, order, std::min(k, n), has_target, n); }});
}

template <class Side> std::vector<Case> group_cases() {
    const Calls<float> floats = {"float", sum_by_key_float, sum_float, largest_float};
    const Calls<double> doubles = {"double", sum_by_key_double, sum_double, largest_double};
    const Calls<int32_t> ints = {"int32", sum_by_key_int32_t, sum_int32_t, largest_int32_t};
    std::vector<Case> cases;
    add_sums<Side>(cases, floats.type, floats.sum_by_key, true, {UNIFORM, ZIPF}, {3, 8, 10, 12, 16, 20, 24});
    add_sums<Side>(cases, floats.type, floats.sum_by_key, false, {ONE_SLOT, IN_ORDER}, {12, 24});
    add_sums<Side>(cases, doubles.type, doubles.sum_by_key, false, {UNIFORM, ZIPF}, {3, 12, 22});
    add_sums<Side>(cases, ints.type, ints.sum_by_key, false, {ZIPF}, {3, 12, 22});
    add_sums<Side>(cases, "function", sum_by_key_with_function, false, {ZIPF}, {3, 12, 22});
    add_sums<Side>(cases, "repeatable", sum_by_key_repeatably, false, {ZIPF}, {12});
    add_largest<Side>(cases, floats, true, {1, 1000});
    add_largest<Side>(cases, doubles, true, {100});
    add_largest<Side>(cases, ints, false, {100000});
    return cases;
}

#endif
