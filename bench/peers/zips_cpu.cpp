/* Zips on the multi-core backend, beside plain OpenMP loops over the columns. */
#include "host.hpp"
#include "zips.hpp"

#include <numeric>
#include <omp.h>

namespace {

struct OnCores {
    using Place = Host;
    static constexpr par_backend backend = USING_MULTI_CORE;
    static constexpr const char *peer = "OpenMP loop";

    /* Each thread counts its share, and then copies it without a branch. */
    template <class Table> static size_t keep_large(Table in, size_t n, Table out) {
        std::vector<size_t> ends(static_cast<size_t>(omp_get_max_threads()) + 1);
#pragma omp parallel firstprivate(in, out)
        {
            const auto me = static_cast<size_t>(omp_get_thread_num()),
                       threads = static_cast<size_t>(omp_get_num_threads());
            const size_t first = n * me / threads, last = n * (me + 1) / threads;
            size_t kept = 0;
            for (size_t i = first; i < last; i++) kept += ROW(IS_LARGE, in, i);
            ends[me + 1] = kept;
#pragma omp barrier
#pragma omp single
            std::partial_sum(ends.begin(), ends.end(), ends.begin());
            for (size_t i = first, at = ends[me], end = ends[me + 1]; at < end; i++) {
                const auto shop = in.shop[i];
                const auto quantity = in.quantity[i];
                const auto price = in.price[i];
                out.shop[at] = shop, out.quantity[at] = quantity, out.price[at] = price;
                at += IS_LARGE(shop, quantity, price);
            }
        }
        return ends.back();
    }

    template <class Table> static void takings(Table in, size_t n, zips::Price<Table> *out) {
#pragma omp parallel for simd firstprivate(in)
        for (size_t i = 0; i < n; i++) out[i] = ROW(TAKINGS, in, i);
    }

    template <class Table> static void revise(Table in, size_t n, Table out) {
#pragma omp parallel for simd firstprivate(in, out)
        for (size_t i = 0; i < n; i++) {
            out.shop[i] = static_cast<zips::Shop<Table>>(ROW(NEXT_SHOP, in, i));
            out.quantity[i] = ROW(NEXT_QUANTITY, in, i);
            out.price[i] = ROW(TAKINGS, in, i);
        }
    }
};

} // namespace

int main(int argc, char **argv) {
    return run_suite(argc, argv, {describe_host, [] { return true; }, 0.05, zips::cases<OnCores>()});
}
