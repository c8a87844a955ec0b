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
    PAR_DEVICE_FN i64 past_corner(point) const { return 0; } // where item 0 lies
    PAR_DEVICE_FN i64 between_groups(point strides) const { return strides.y; }
    PAR_DEVICE_FN i64 index(int k) const { return first + k / vector * row + k % vector; }
    PAR_DEVICE_FN bool has(int) const { return true; }
    PAR_DEVICE_FN bool has_whole_vectors() const { return true; }
};

// Keeps a partial sum as it is. The compiler would otherwise multiply each item's address out anew.
PAR_DEVICE_FN u64 kept(u64 value) {
#ifdef __CUDA_ARCH__
    asm("" : "+l"(value));
#endif
    return value;
}

// One coordinate. Its word is the value at the grid's corner.
template <int which> struct axis {
    using type = i64;
    static constexpr int words = 1;

    PAR_GET {
        const point unit = {which == 0, which == 1, which == 2};
        PAR_EACH_ITEM(k, Items)
        out[k] = i64(w[0]) + it.corner.dot(unit) + it.past_corner(unit) + k / Items::vector * it.between_groups(unit) +
                 k % Items::vector * unit.x;
    }
};

// An array with a stride for each axis; its words are the base and those. With `vectors`, the host has checked that
// whole vectors are contiguous and aligned.
template <class T, int align, step_kind kind, bool vectors> struct box {
    using type = T;
    using stored = either<align == alignof(T), T, blob<sizeof(T), align>>;
    static constexpr int words = 4;

    template <class Items> struct addresses {
        u64 of[Items::size];

        PAR_DEVICE_FN addresses(const u64 *w, const Items &it) {
            const point strides = {kind == any_step    ? i64(w[1])
                                   : kind == unit_step ? i64(sizeof(T))
                                                       : 0,
                                   i64(w[2]), i64(w[3])};
            const u64 column = kept(kept(w[0] + it.corner.z * strides.z) + it.corner.x * strides.x);
            u64 start = column + kept(it.corner.y * strides.y) + it.past_corner(strides);
            const u64 onward = kept(it.between_groups(strides));
            PAR_EACH_ITEM(k, Items) {
                if (k && k % Items::vector == 0) start = kept(start + onward);
                of[k] = start + k % Items::vector * strides.x;
            }
        }
    };

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *w, Items it, Operands, T *out) {
        const addresses<Items> at(w, it);
        if constexpr (vectors && Items::vector > 1) {
            if (it.has_whole_vectors()) {
                PAR_EACH_VECTOR(k, Items) run<T, Items::vector>::load(at.of[k], out + k);
                return;
            }
        }
        PAR_EACH_ITEM(k, Items) out[k] = it.has(k) ? bit_cast<T>(*global<stored>(at.of[k])) : T();
    }

    template <class Items> static PAR_DEVICE_FN void put(const u64 *w, Items it, const T *values) {
        const addresses<Items> at(w, it);
        if constexpr (vectors && Items::vector > 1) {
            if (it.has_whole_vectors()) {
                PAR_EACH_VECTOR(k, Items) run<T, Items::vector>::store(at.of[k], values + k);
                return;
            }
        }
        PAR_EACH_ITEM(k, Items) if (it.has(k)) * global<stored>(at.of[k]) = bit_cast<stored>(values[k]);
    }
};

// The corner of tile t, for tiles of these extents.
PAR_DEVICE_FN point corner_of_tile(const par_gpu_grid_job &job, u32 t, int width, int height, int depth) {
    const auto [row, x] = divide(t >> job.band, job.tiles_across);
    const auto [z, band] = divide(row, job.tiles_down);
    const u32 y = band << job.band | (t & ((1u << job.band) - 1));
    return {job.low[0] + i64(u64(x) * u32(width)), job.low[1] + i64(u64(y) * u32(height)),
            job.low[2] + i64(u64(z) * u32(depth))};
}

// Whether the items of a patch are all the job's.
template <class Patch> PAR_DEVICE_FN bool is_within(const par_gpu_grid_job &job, const Patch &it) {
    return (it.corner.x >= 0) & (it.corner.x + Patch::vector <= job.high[0]) &
           (it.corner.y + Patch::groups <= job.high[1]) & (it.corner.z < job.high[2]) & (it.first >= job.first) &
           (it.index(Patch::size - 1) < job.end);
}

} // namespace par
