// A map in which some arrays are contiguous along y rather than x, as in a transposition. A block has a tile, which its
// threads sweep along x for most arrays and along y for those. Their elements change hands in shared memory.
#pragma once

#include "grid.cuh"

namespace par {

// A thread's items in one sweep of a tile. In a sweep along y, x and y have changed places throughout.
template <int vector_, int groups_> struct sweep {
    static constexpr int vector = vector_, groups = groups_, size = vector * groups;
    static constexpr u32 all = ~0u >> (32 - size);

    point corner;
    int x, y, dx, dy;   // the first item's place in the tile, and the way from one group to the next
    int cell_x, cell_y; // the strides of the tile's copy in shared memory
    i64 first, index_x, index_y;
    u32 present = all;
    bool aligned;

    // The tile has 2^along x 2^across elements.
    PAR_DEVICE_FN sweep(point tile, int along, int across) {
        constexpr int vector_shift = vector == 4 ? 2 : vector - 1;
        // The threads cover whole lines where they can; else they cover all lines, and move along them.
        const bool whole_lines = along - vector_shift <= PAR_GRID_THREADS_SHIFT;
        const int lanes = whole_lines ? along - vector_shift : PAR_GRID_THREADS_SHIFT - across;
        x = int(threadIdx.x & ((1 << lanes) - 1)) * vector, y = int(threadIdx.x >> lanes);
        dx = whole_lines ? 0 : vector << lanes, dy = whole_lines ? PAR_GRID_THREADS >> lanes : 0;
        corner = {tile.x + x, tile.y + y, tile.z};
    }

    static PAR_DEVICE_FN u32 first_items(int count) { return count >= size ? all : (1u << greater(count, 0)) - 1; }

    // Drops the items outside the tile's first `width` x `height` elements. The groups lie along just one axis, a power
    // of two apart.
    PAR_DEVICE_FN void clip(int width, int height) {
        constexpr u32 each_vector = all / ((1u << vector) - 1);
        const int columns = width - x, rows = height - y, shift = __ffs(dx | dy) - 1;
        if (dy)
            present =
                first_items(lesser(columns, vector)) * each_vector & first_items(((rows + dy - 1) >> shift) * vector);
        else
            present = rows > 0 ? first_items((columns >> shift) * vector + lesser(columns & (dx - 1), vector)) : 0;
    }

    PAR_DEVICE_FN void clip_to_range(i64 from, i64 end) {
#pragma unroll 1
        for (int k = 0; k < size; k++)
            if (index(k) < from || index(k) >= end) present &= ~(1u << k);
    }

    PAR_DEVICE_FN i64 past_corner(point) const { return 0; }
    PAR_DEVICE_FN i64 between_groups(point strides) const { return dx * strides.x + dy * strides.y; }
    PAR_DEVICE_FN i64 index(int k) const {
        return first + k / vector * between_groups({index_x, index_y}) + k % vector * index_x;
    }
    PAR_DEVICE_FN int cell(int k) const {
        return x * cell_x + y * cell_y + k / vector * (dx * cell_x + dy * cell_y) + k % vector * cell_x;
    }
    PAR_DEVICE_FN bool has(int k) const { return present >> k & 1; }
    PAR_DEVICE_FN bool has_whole_vectors() const { return aligned && present == all; }
};

// The sweep along x, which is how expressions see the items, together with the one along y.
template <int vector, int groups> struct both_sweeps : sweep<vector, groups> {
    sweep<vector, groups> turned;
    void *shared;
};

// Every thread of the block calls this, with its items of one sweep, and gets those of the other.
template <class T, class Sweep>
PAR_DEVICE_FN void exchange(void *shared, const Sweep &from, const T *given, const Sweep &to, T *taken) {
    T *const cells = static_cast<T *>(shared);
    __syncthreads();
    PAR_EACH_ITEM(k, Sweep) cells[from.cell(k)] = given[k];
    __syncthreads();
    PAR_EACH_ITEM(k, Sweep) taken[k] = cells[to.cell(k)];
}

// An array that is swept along y. Its strides for x and y have changed places.
template <class Box> struct turned {
    using type = typename Box::type;
    static constexpr int words = Box::words;

    PAR_GET {
        type loaded[Items::size];
        Box::get(w, it.turned, ops, loaded);
        exchange<type, decltype(it.turned)>(it.shared, it.turned, loaded, it, out);
    }

    template <class Items> static PAR_DEVICE_FN void put(const u64 *w, Items it, const type *values) {
        type moved[Items::size];
        exchange<type, decltype(it.turned)>(it.shared, it, values, it.turned, moved);
        Box::put(w, it.turned, moved);
    }
};

// The copy's lines run along the tile's longer side. They are padded, so that a sweep across them meets every bank.
template <int size, class Sweep>
PAR_DEVICE_FN void lay_out_cells(int width_shift, int height_shift, Sweep &along_x, Sweep &along_y) {
    constexpr int per_bank = size < 4 ? 4 / size : 1;
    const int padding = greater(warp_size >> lesser(width_shift, height_shift), 1) * per_bank;
    const bool wide = width_shift >= height_shift;
    along_x.cell_x = along_y.cell_y = wide ? 1 : (1 << height_shift) + padding;
    along_x.cell_y = along_y.cell_x = wide ? (1 << width_shift) + padding : 1;
}

// `size` is that of the widest element.
template <int size, int vector, class Stores>
__global__ void __launch_bounds__(PAR_GRID_THREADS)
    map_turned(const __grid_constant__ arguments<par_gpu_grid_job, Stores> a) {
    constexpr int items = PAR_FITTING(PAR_TURNED_BYTES, size), most_padding = 256;
    using Items = both_sweeps<vector, items / vector>;
    __shared__ alignas(16) u8 shared[(PAR_GRID_THREADS * items + most_padding) * size];
    const auto &job = a.job;

    // Find this thread's items in both sweeps.
    const int width = 1 << job.shift[0], height = 1 << job.shift[1];
    const point tile = corner_of_tile(job, blockIdx.x, width, height, 1);
    if (tile.y >= job.high[1]) return;
    Items it{{tile, job.shift[0], job.shift[1]}, {{tile.y, tile.x, tile.z}, job.shift[1], job.shift[0]}, shared};
    lay_out_cells<size, decltype(it.turned)>(job.shift[0], job.shift[1], it, it.turned);
    it.aligned = it.turned.aligned = job.whole;
    it.index_x = it.turned.index_y = 1;
    it.index_y = it.turned.index_x = job.row;
    it.first = it.corner.dot({1, job.row, job.plane});
    it.turned.first = it.turned.corner.dot({job.row, 1, job.plane});

    // Drop those that lie outside the grid, or the range.
    const int columns = int(lesser<i64>(job.high[0] - tile.x, width)),
              rows = int(lesser<i64>(job.high[1] - tile.y, height));
    if (columns < width || rows < height) it.clip(columns, rows), it.turned.clip(rows, columns);
    const i64 first = tile.dot({1, job.row, job.plane});
    if (first < job.first || first + (rows - 1) * job.row + columns > job.end)
        it.clip_to_range(job.first, job.end), it.turned.clip_to_range(job.first, job.end);

    pending<Stores, Items>(a.words(), it).put(a.words(), it);
}

} // namespace par
