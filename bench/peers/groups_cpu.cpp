/* Sums by key on the multi-core backend, beside OpenMP's array reduction and its atomics; and the largest k. */
#include "groups.hpp"
#include "host.hpp"

namespace {

constexpr double MET = 0.95; /* of a ratio of 1 */

template <class T> void reduce_arrays(const T *x, const uint32_t *keys, size_t n, T *sums, size_t slots) {
#pragma omp parallel for reduction(+ : sums[:slots])
    for (size_t i = 0; i < n; i++) sums[keys[i]] += x[i];
}

template <class T> void add_atomically(const T *x, const uint32_t *keys, size_t n, T *sums) {
#pragma omp parallel for
    for (size_t i = 0; i < n; i++) {
#pragma omp atomic
        sums[keys[i]] += x[i];
    }
}

struct OnCores {
    using Place = Host;
    static constexpr par_backend backend = USING_MULTI_CORE;
    static constexpr double sums_per_top_k = 2;

    /* Atomics take seconds on a hot slot, so they are timed only where there is a target. */
    template <class T> static void compare(KeyedSum<T> w) {
        if (w.slots <= FEW_SLOTS) {
            report_ratio("", w.ours, "array reduction",
                         w.job.peer([&] { reduce_arrays(w.x, w.keys, w.n, w.sums, w.slots); }),
                         w.has_target ? MET : NO_TARGET);
        } else if (w.has_target) {
            w.job.hasty = true;
            report_ratio("", w.ours, "atomics", w.job.peer([&] { add_atomically(w.x, w.keys, w.n, w.sums); }), 2);
        } else {
            T total;
            Job reading = {[] {}, [] { return true; }};
            double read = reading.peer([&] {
                total = static_cast<T>(Host::sum(
                    w.n, AT(i) { return w.keys[i] + (w.x[i] > 0); }));
            });
            report_ratio("", w.ours, "reading", read, NO_TARGET);
        }
    }
};

} // namespace

int main(int argc, char **argv) {
    return run_suite(argc, argv, {describe_host, [] { return true; }, 0.05, group_cases<OnCores>()});
}
