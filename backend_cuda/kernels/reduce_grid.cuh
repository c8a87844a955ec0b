// A reduction of values that have neighbourhoods. It is reduce.cuh's kernel, so its tree is the same.
#pragma once

#include "reduce.cuh"
#include "window.cuh"

namespace par {

template <int vector, int groups> using grid_reduce_shape = shape<PAR_REDUCE_THREADS, vector, groups>;

// Gives Value the coordinates of flat items. Its words are a par_gpu_grid, then Value's.
template <class Value> struct on_grid {
    using type = typename Value::type;
    static constexpr int own = sizeof(par_gpu_grid) / 8, words = own + Value::words;

    template <int vector> static PAR_DEVICE_FN patch<vector, 1> patch_at(const par_gpu_grid &grid, i64 i) {
        const auto [row, x] = divide(u64(i), grid.width);
        const auto [z, y] = divide(row, grid.height);
        return {{i64(x), i64(y), i64(z)}, i64(grid.width.value), i64(grid.width.value * grid.height.value)};
    }

    // A vector that is cut short, or that runs into the next row, goes one element at a time.
    template <int vector> static PAR_DEVICE_FN void get_vector(const u64 *w, i64 first, int count, type *out) {
        const auto &grid = *reinterpret_cast<const par_gpu_grid *>(w);
        const auto it = patch_at<vector>(grid, first);
        if (vector > 1 && grid.whole && count >= vector && it.corner.x % vector == 0 && it.corner.x + vector <= it.row)
            return Value::get(w + own, it, no_operands{}, out);
#pragma unroll
        for (int k = 0; k < vector; k++) out[k] = type();
#pragma unroll 1
        for (int next = 0; next < lesser(count, vector); next++) {
            type value;
            Value::get(w + own, patch_at<1>(grid, first + next), no_operands{}, &value);
#pragma unroll
            for (int k = 0; k < vector; k++)
                if (k == next) out[k] = value;
        }
    }

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *w, Items it, Operands, type *out) {
        PAR_EACH_VECTOR(k, Items) get_vector<Items::vector>(w, it.index(k), it.limit - it.offset(k), out + k);
    }
};

} // namespace par
