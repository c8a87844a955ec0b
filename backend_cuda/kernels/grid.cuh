// Kernels that know their elements' coordinates. A leaf that has one stride per axis then needs no division at all.
// Every other leaf still works here, by the flat index.
#pragma once

#include "stores.cuh"

namespace par {

struct point {
    i64 x, y, z;

    PAR_DEVICE_FN i64 dot(point strides) const { return x * strides.x + y * strides.y + z * strides.z; }
};

// The items of one thread: `groups` rows of `vector` neighbours, all of which exist.
template <int vector_, int groups_> struct patch {
    static constexpr int vector = vector_, groups = groups_, size = vector * groups;

    point corner;
    i64 first, row; // the flat index of the corner, and its stride along y

    PAR_DEVICE_FN patch(point corner, i64 row, i64 plane)
        : corner(corner), first(corner.dot({1, row, plane})), row(row) {}
    PAR_DEVICE_FN i64 between_groups(point strides) const { return strides.y; }
    PAR_DEVICE_FN i64 index(int k) const { return first + k / vector * row + k % vector; }
    PAR_DEVICE_FN bool has(int) const { return true; }
    PAR_DEVICE_FN bool has_whole_vectors() const { return true; }
};

// start + the dot product of item k's coordinates with the strides.
template <class Items> PAR_DEVICE_FN u64 place_of(const Items &it, int k, u64 start, point strides) {
    return start + it.corner.dot(strides) + k / Items::vector * it.between_groups(strides) +
           k % Items::vector * strides.x;
}

// One coordinate. Its word is the value at the grid's corner.
template <int which> struct axis {
    using type = i64;
    static constexpr int words = 1;

    PAR_GET { PAR_EACH_ITEM(k, Items) out[k] = i64(place_of(it, k, w[0], {which == 0, which == 1, which == 2})); }
};

// An array with a stride for each axis; its words are the base and those. With `vectors`, the host has checked that
// whole vectors are contiguous and aligned.
template <class T, int align, step_kind kind, bool vectors> struct box {
    using type = T;
    using stored = either<align == alignof(T), T, blob<sizeof(T), align>>;
    static constexpr int words = 4;

    template <class Items> static PAR_DEVICE_FN u64 address(const u64 *w, const Items &it, int k) {
        const i64 step = kind == any_step ? i64(w[1]) : kind == unit_step ? i64(sizeof(T)) : 0;
        return place_of(it, k, w[0], {step, i64(w[2]), i64(w[3])});
    }

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *w, Items it, Operands, T *out) {
        if constexpr (vectors && Items::vector > 1) {
            if (it.has_whole_vectors()) {
                PAR_EACH_VECTOR(k, Items) run<T, Items::vector>::load(address(w, it, k), out + k);
                return;
            }
        }
        PAR_EACH_ITEM(k, Items) out[k] = it.has(k) ? bit_cast<T>(*global<stored>(address(w, it, k))) : T();
    }

    template <class Items> static PAR_DEVICE_FN void put(const u64 *w, Items it, const T *values) {
        if constexpr (vectors && Items::vector > 1) {
            if (it.has_whole_vectors()) {
                PAR_EACH_VECTOR(k, Items) run<T, Items::vector>::store(address(w, it, k), values + k);
                return;
            }
        }
        PAR_EACH_ITEM(k, Items) if (it.has(k)) * global<stored>(address(w, it, k)) = bit_cast<stored>(values[k]);
    }
};

// A table that is about as long as the range, and so probably read near each item's own share of it. A function's loads
// come one after the other, so a share further on is sent to the L2 cache meanwhile. The words are the address, the
// size in bytes, and the bytes per item in units of 2^-16.
struct walked_table {
    using type = void *;
    static constexpr int words = 3;

    PAR_GET {
        PAR_EACH_ITEM(k, Items) out[k] = global<void>(w[0]);
        PAR_EACH_VECTOR(k, Items) {
            const u64 ahead = (u64(it.index(k)) * w[2] >> 16) + PAR_TABLE_PREFETCH_BYTES;
            if (ahead < w[1]) prefetch_address(w[0] + ahead);
        }
    }
};

// The corner of tile t, for tiles of these extents.
PAR_DEVICE_FN point corner_of_tile(const par_gpu_grid_job &job, u64 t, point tile) {
    const auto [row, x] = divide(t, job.tiles_across);
    const auto [z, y] = divide(row, job.tiles_down);
    return {job.low[0] + i64(x) * tile.x, job.low[1] + i64(y) * tile.y, job.low[2] + i64(z) * tile.z};
}

// Whether the items of a patch are all the job's.
template <class Patch> PAR_DEVICE_FN bool is_within(const par_gpu_grid_job &job, const Patch &it) {
    return it.corner.x + Patch::vector <= job.high[0] && it.corner.y + Patch::groups <= job.high[1] &&
           it.corner.z < job.high[2] && it.first >= job.first && it.index(Patch::size - 1) < job.end;
}

} // namespace par
