/* Grids and matrices on the multi-core backend, beside plain OpenMP loops and std::sort. */
#include "grid_loops.hpp"
#include "host.hpp"

#include <cmath>

namespace {

template <class T, class Out>
void beside(const Work<T, Out> &work, const char *name, double target, const std::function<void()> &loop) {
    report_ratio("", work.ours, name, work.job.peer(loop), target);
}

template <class T, class Out> void beside_loop(const Work<T, Out> &work, const std::function<void()> &loop) {
    beside(work, "OpenMP loop", target_for<T>(PARITY), loop);
}

/* Between these widths it is not clear which of two loops is faster, so both are timed. */
struct Doubt {
    size_t least, most;
};
constexpr Doubt ALONG_X = {32, 32}, ALONG_Y = {1001, 8192};

template <class T, class Out> using Loop = void (*)(const T *in, Lines m, Out *out);

template <class T, class Out>
void beside_better(const Work<T, Out> &work, Lines m, Loop<T, Out> for_narrow, Loop<T, Out> for_wide) {
    Doubt doubt = m.along_y ? ALONG_Y : ALONG_X;
    /* A loop by bands needs a row for each thread. */
    bool try_narrow = m.width <= doubt.most && m.height >= static_cast<size_t>(omp_get_max_threads());
    double best = NAN;
    if (try_narrow) best = work.job.peer([&] { for_narrow(work.in, m, work.out); });
    if (!try_narrow || m.width >= doubt.least)
        best = std::fmin(best, work.job.peer([&] { for_wide(work.in, m, work.out); }));
    report_ratio("", work.ours, "OpenMP loop", best, target_for<T>(PARITY));
}

template <bool exclusive, class T> void beside_scans(const Scans<T> &w) {
    if (w.m.along_y)
        beside_better(w, w.m, scan_columns_by_bands<exclusive, T>, scan_columns_by_strips<exclusive, T>);
    else
        beside_loop(w, [&] { scan_rows<exclusive>(w.in, w.m, w.out); });
}

struct OnCores {
    using Place = Host;
    static constexpr par_backend backend = USING_MULTI_CORE;

    template <class T> static void compare(const Sums<T> &w) {
        if (w.m.along_y)
            beside_better(w, w.m, sum_columns_by_bands<T>, sum_columns_by_strips<T>);
        else
            beside_better(w, w.m, sum_rows<false, T>, sum_rows<true, T>);
    }

    template <class T> static void compare(const Minima<T> &w) {
        if (w.m.along_y)
            beside_better(w, w.m, find_column_minima_by_bands<T>, find_column_minima_by_strips<T>);
        else
            beside_better(w, w.m, find_row_minima<false, T>, find_row_minima<true, T>);
    }

    template <class T> static void compare(const Scans<T> &w) {
        w.exclusive ? beside_scans<true>(w) : beside_scans<false>(w);
    }

    template <class T> static void compare(const Sorts<T> &w) {
        beside(w, "std::sort", target_for<T>(2), [&] { sort_rows(w.out, w.m); });
    }

    template <class T> static void compare(const Transposition<T> &w) {
        beside(w, "blocked loop", target_for<T>(1.2), [&] { transpose_in_blocks(w.in, w.m, w.out); });
    }

    template <class T> static void compare(const Subtraction<T> &w) {
        auto *loop = w.m.along_y ? subtract_per_line<true, T> : subtract_per_line<false, T>;
        beside_loop(w, [&] { loop(w.in, w.m, w.values, w.out); });
    }

    template <class T> static void compare(const Box<T> &w) {
        beside_loop(w, [&] { decrement_box(w.in, w.side, w.out); });
    }

    template <class T> static void compare(const Heat<T> &w) {
        beside_loop(w, [&] { spread_heat(w.in, w.side, w.with_faces, w.out); });
    }

    template <class T> static void compare(const Coupling<T> &w) {
        beside_loop(w, [&] { couple(w.in, w.v, w.side, w.out, w.new_v); });
    }

    template <class T> static void compare(const Blur<T, 1> &w) {
        beside(w, "OpenMP loop", PARITY, [&] { blur(w.in, w.m, w.out); });
    }

    static void compare(const Blur<float, 2> &w) {
        beside_loop(w, [&] { blur_widely(w.in, w.m, w.out); });
    }
};

std::string describe_machine() { return describe_host() + "; peers built with -O3 -march=" PEERS_MARCH; }

} // namespace

int main(int argc, char **argv) {
    return run_suite(argc, argv, {describe_machine, [] { return true; }, 0.012, grid_cases<OnCores>()});
}
