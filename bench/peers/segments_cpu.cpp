/* Segments on the multi-core backend, beside the best of a few plain OpenMP loops. */
#include "host.hpp"
#include "segments.hpp"

using namespace segments;

namespace {

/* Rows are shared out evenly, and then in small lots, which suits uneven ones. */
template <class Row> double time_rows(const Work &w, Row row) {
    const size_t rows = w.list.count, lot = std::max<size_t>(rows / 4096, 1);
    const int *offsets = w.list.offsets;
    double even = w.job.peer([&] {
#pragma omp parallel for schedule(static)
        for (size_t k = 0; k < rows; k++) row(k, offsets[k], offsets[k + 1]);
    });
    double in_lots = w.job.peer([&] {
#pragma omp parallel for schedule(dynamic, lot)
        for (size_t k = 0; k < rows; k++) row(k, offsets[k], offsets[k + 1]);
    });
    return std::min(even, in_lots);
}

/* Short rows are quicker without vectors. */
template <class T, class Term> void beside_sums(const Work &w, T *out, Term term) {
    double best = time_rows(w, [=](size_t k, int first, int end) {
        T sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int i = first; i < end; i++) sum += term(i);
        out[k] = sum;
    });
    if (w.list.elements / w.list.count <= 32)
        best = std::min(best, time_rows(w, [=](size_t k, int first, int end) {
                            T sum = 0;
                            for (int i = first; i < end; i++) sum += term(i);
                            out[k] = sum;
                        }));
    report_ratio("", w.ours, "OpenMP loop", best, PARITY);
}

struct OnCores {
    using Place = Host;
    static constexpr par_backend backend = USING_MULTI_CORE;

    template <class T> static void compare(const Sums<T> &w) {
        beside_sums(w, w.out, [x = w.x](int i) { return x[i]; });
    }

    template <class T> static void compare(const Product<T> &w) {
        beside_sums(w, w.out, [value = w.value, x = w.x, column = w.column](int i) { return value[i] * x[column[i]]; });
    }

    template <class T> static void compare(const Repetition<T> &w) {
        double loop = time_rows(w, [x = w.x, out = w.out](size_t k, int first, int end) {
            std::fill(out + first, out + end, x ? x[k] : static_cast<T>(k));
        });
        report_ratio("", w.ours, "OpenMP loop", loop, 0.9);
    }
};

std::string describe_machine() { return describe_host() + "; peers built with -O3 -march=" PEERS_MARCH; }

} // namespace

int main(int argc, char **argv) {
    return run_suite(argc, argv, {describe_machine, [] { return true; }, 0.012, cases<OnCores>()});
}
