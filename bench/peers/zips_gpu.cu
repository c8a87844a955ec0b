/* Zips on the CUDA backend, beside Thrust's zip_iterator. */
#include "device.cuh"
#include "zips.hpp"

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/transform.h>

template <class Table> using Sale = thrust::tuple<zips::Shop<Table>, int32_t, zips::Price<Table>>;

#define OF(formula, sale) formula(thrust::get<0>(sale), thrust::get<1>(sale), thrust::get<2>(sale))

template <class Table> struct IsLarge {
    ANYWHERE bool operator()(Sale<Table> s) const { return OF(IS_LARGE, s); }
};

template <class Table> struct Takings {
    ANYWHERE zips::Price<Table> operator()(Sale<Table> s) const { return OF(TAKINGS, s); }
};

template <class Table> struct Revised {
    ANYWHERE Sale<Table> operator()(Sale<Table> s) const {
        return {static_cast<zips::Shop<Table>>(OF(NEXT_SHOP, s)), OF(NEXT_QUANTITY, s), OF(TAKINGS, s)};
    }
};

template <class Table> auto rows_of(Table t) { return thrust::make_zip_iterator(t.shop, t.quantity, t.price); }

struct OnGpu {
    using Place = Device;
    static constexpr par_backend backend = GPU;
    static constexpr const char *peer = "Thrust";

    template <class Table> static size_t keep_large(Table in, size_t n, Table out) {
        return thrust::copy_if(thrust::device, rows_of(in), rows_of(in) + n, rows_of(out), IsLarge<Table>()) -
               rows_of(out);
    }

    template <class Table> static void takings(Table in, size_t n, zips::Price<Table> *out) {
        thrust::transform(thrust::device, rows_of(in), rows_of(in) + n, out, Takings<Table>());
    }

    template <class Table> static void revise(Table in, size_t n, Table out) {
        thrust::transform(thrust::device, rows_of(in), rows_of(in) + n, rows_of(out), Revised<Table>());
    }
};

int main(int argc, char **argv) {
    return run_suite(argc, argv, {describe_gpu, gpu_is_usable, 0.004, zips::cases<OnGpu>()});
}
