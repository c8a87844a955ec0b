// Finding elements by their flat index. A layout finds the `address` of one element. If it spans(d), then after(k)
// cheaply finds the element that is k further on, for k < d.
#pragma once

#include "base.cuh"

namespace par {

template <class T> struct division { T quotient, remainder; };

PAR_DEVICE_FN u32 rough_quotient(u32 n, u64 reciprocal) { return __umulhi(n, u32(reciprocal >> 32)); }
PAR_DEVICE_FN u64 rough_quotient(u64 n, u64 reciprocal) { return __umul64hi(n, reciprocal); }

// T is u32 or u64, and holds the divisor. The rough quotient is at most one too small.
template <class T> PAR_DEVICE_FN division<T> divide(T n, par_gpu_divisor by) {
    division<T> d = {rough_quotient(n, by.reciprocal)};
    d.remainder = n - d.quotient * T(by.value);
    if (d.remainder >= T(by.value)) d.quotient++, d.remainder -= T(by.value);
    return d;
}

template <int size> struct stepped_layout {
    static constexpr int words = size ? 1 : 2; // the base and, if the size is 0, the step
    u64 step, address;

    PAR_DEVICE_FN stepped_layout(const u64 *w, i64 i)
        : step(size ? size : w[words - 1]), address(w[0] + u64(i) * step) {}
    PAR_DEVICE_FN bool spans(int) const { return true; }
    PAR_DEVICE_FN u64 after(i64 distance) const { return address + distance * step; }
};

// Counts how often a coordinate wraps around within a short distance, with one 32-bit multiplication. A long axis can
// wrap only once in that distance, so its last `reach` places stand for it.
struct wrap_counter {
    static constexpr u32 reach = 1 << 14;
    u32 start = 0, factor = 0; // 2^31 / the length, rounded up

    PAR_DEVICE_FN wrap_counter() {}
    PAR_DEVICE_FN wrap_counter(u64 coordinate, par_gpu_divisor length)
        : start(length.value < reach ? u32(coordinate) : reach - u32(lesser<u64>(length.value - coordinate, reach))),
          factor(greater(u32(length.reciprocal >> 33) + 1, (1u << 31) / reach)) {}
    PAR_DEVICE_FN u32 within(u32 distance) const { return __umulhi(2 * (start + distance), factor); }
};

// What a kernel knows of the step between the elements of a row: nothing, that it is 0, or that it is their size.
enum step_kind { any_step, no_step, unit_step };

// Its words are a par_gpu_layout, which without `planes` ends after the pitch.
template <bool planes, step_kind kind, int size> struct rows_layout {
    static constexpr int words = planes ? sizeof(par_gpu_layout) / 8 : PAR_ROWS_WORDS;
    u64 step, address, row_gap, plane_gap = 0;
    wrap_counter rows, slices;

    PAR_DEVICE_FN rows_layout(const u64 *w, i64 i) {
        const auto &l = *reinterpret_cast<const par_gpu_layout *>(w);
        const auto [row, x] = divide(u64(i + l.skip), l.width);
        step = kind == any_step ? l.step : kind == unit_step ? size : 0;
        rows = {x, l.width};
        row_gap = l.pitch - l.width.value * step;
        if constexpr (planes) {
            const auto [z, y] = divide(row, l.height);
            slices = {y, l.height};
            plane_gap = l.slice - l.height.value * l.pitch;
            address = l.base + z * l.slice + y * l.pitch + x * step;
        } else {
            address = l.base + row * l.pitch + x * step;
        }
    }

    PAR_DEVICE_FN bool spans(int distance) const { return u32(distance) <= wrap_counter::reach; }
    PAR_DEVICE_FN u32 rows_within(int distance) const { return distance ? rows.within(distance) : 0; }
    PAR_DEVICE_FN u64 after(int distance) const {
        const u32 down = rows_within(distance), deeper = planes && distance ? slices.within(down) : 0;
        return address + distance * step + down * row_gap + deeper * plane_gap;
    }
};

} // namespace par
