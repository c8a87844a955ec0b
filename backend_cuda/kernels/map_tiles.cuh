// A map with neighbourhoods that are too large for a thread to hold. A block copies each window's cells around its
// tile, with the edge mode applied, and `at` points into that copy.
#pragma once

#include "window.cuh"

namespace par {

// With 0 `shared_bytes`, the copies lie in scratch.
template <class Reach, int width_, int height_, int depth_, int shared_bytes_> struct tile_shape {
    using Cells = cells<Reach, width_, height_, depth_>;
    static constexpr int width = width_, height = height_, depth = depth_, size = width * height * depth;
    static constexpr int shared_bytes = shared_bytes_;
};

// One element of a tile.
template <class Shape> struct tile_item : patch<1, 1> {
    using Cells = typename Shape::Cells;
    u8 *copies;
    int cell;
};

// A pointer into the window's copy, which starts `offset` bytes into the block's copies.
template <class T, int offset> struct tiled {
    using type = void *;
    static constexpr int words = 0;

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *, Items it, Operands, void **out) {
        out[0] = reinterpret_cast<T *>(it.copies + offset) + it.cell;
    }
};

template <int axis> struct tile_step {
    using type = i64;
    static constexpr int words = 0;

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *, Items, Operands, i64 *out) {
        out[0] = Items::Cells::template step<axis>;
    }
};

// Makes the copy of one window, at `offset` in the block's copies.
template <int offset, class Window> struct copy_window {
    using T = typename Window::element;
    using own = typename Window::own;
    static constexpr int words = Window::words;

    static PAR_DEVICE_FN T past_edges(const u64 *w, point p) {
        i64 c[] = {p.x, p.y, p.z};
#pragma unroll
        for (int axis = 0; axis < 3 && Window::mode != edge_none; axis++) {
            if (Window::mode == edge_zero && u64(c[axis]) >= w[axis]) return zero<T>();
            while (u64(c[axis]) >= w[axis]) c[axis] = Window::fold(c[axis], i64(w[axis]));
        }
        return inside(w, {c[0], c[1], c[2]});
    }

    static PAR_DEVICE_FN T inside(const u64 *w, point p) {
        T value;
        Window::template read<1>(w, p, &value);
        return value;
    }

    // The cells of a tile of this shape and its border, in order.
    template <class Shape> struct border_box {
        static constexpr u32 width = Shape::width + 2 * own::x, height = Shape::height + 2 * own::y;
        static constexpr int count = width * height * (Shape::depth + 2 * own::z);
        int x, y, z;

        PAR_DEVICE_FN explicit border_box(u32 c)
            : x(int(c % width) - own::x), y(int(c / width % height) - own::y), z(int(c / (width * height)) - own::z) {}
        PAR_DEVICE_FN int cell() const { return Shape::Cells::of(x, y, z); }
        PAR_DEVICE_FN point from(point corner) const { return {corner.x + x, corner.y + y, corner.z + z}; }
    };

    // For a whole tile that meets no edge. A batch's loads are all under way before the first is stored.
    template <class Shape> static PAR_DEVICE_FN void copy_inside(const u64 *w, point corner, T *copy) {
        using Box = border_box<Shape>;
        constexpr int rounds = (Box::count + PAR_GRID_THREADS - 1) / PAR_GRID_THREADS;
        constexpr int most = sizeof(T) <= 4 ? 20 : PAR_FITTING(64, sizeof(T)), batch = rounds < most ? rounds : most;
#pragma unroll 1
        for (int first = int(threadIdx.x); first < Box::count; first += batch * PAR_GRID_THREADS) {
            T loaded[batch];
#pragma unroll
            for (int k = 0, c = first; k < batch; k++, c += PAR_GRID_THREADS)
                if (c < Box::count) loaded[k] = inside(w, Box(c).from(corner));
#pragma unroll
            for (int k = 0, c = first; k < batch; k++, c += PAR_GRID_THREADS)
                if (c < Box::count) copy[Box(c).cell()] = loaded[k];
        }
    }

    // `used` is how much of the tile the job covers. With `again`, the block has made a copy before.
    template <class Shape>
    static PAR_DEVICE_FN void run(const u64 *w, point corner, point used, bool again, u8 *copies) {
        using Box = border_box<Shape>;
        T *const copy = reinterpret_cast<T *>(copies + offset);
        const bool meets_no_edge =
            Window::mode == edge_none ||
            (corner.x >= own::x && corner.x + used.x + own::x <= i64(w[0]) && corner.y >= own::y &&
             corner.y + used.y + own::y <= i64(w[1]) && corner.z >= own::z && corner.z + used.z + own::z <= i64(w[2]));
        if (meets_no_edge && used.x * used.y * used.z == Shape::size) return copy_inside<Shape>(w, corner, copy);

        // Around a single row, the other rows of zeros are still there from the last tile.
        const bool row_alone = again && Window::mode == edge_zero && w[1] == 1 && w[2] == 1;
        const int first = row_alone ? (own::z * Box::height + own::y) * Box::width : 0;
        const int end = row_alone ? first + Box::width : Box::count;
#pragma unroll(unrolling <T, 4>)
        for (int c = first + int(threadIdx.x); c < end; c += PAR_GRID_THREADS) {
            const Box b(c);
            const bool needed = b.x < used.x + own::x && b.y < used.y + own::y && b.z < used.z + own::z;
            copy[b.cell()] = needed ? past_edges(w, b.from(corner)) : zero<T>();
        }
    }
};

template <class Shape, class Stores>
PAR_DEVICE_FN void map_tile(const par_gpu_grid_job &job, const u64 *w, point corner, u8 *copies) {
#pragma unroll 1
    for (u32 k = threadIdx.x; k < Shape::size; k += PAR_GRID_THREADS) {
        const int x = k % Shape::width, y = k / Shape::width % Shape::height, z = k / (Shape::width * Shape::height);
        const tile_item<Shape> it{
            {{corner.x + x, corner.y + y, corner.z + z}, job.row, job.plane}, copies, Shape::Cells::of(x, y, z)};
        if (is_within(job, it)) pending<Stores, tile_item<Shape>>(w, it).put(w, it);
    }
}

template <class Shape, class Stores, class... Copies>
__global__ void __launch_bounds__(PAR_GRID_THREADS)
    map_tiles(const __grid_constant__ arguments<par_gpu_grid_job, Stores, Copies...> a) {
    __shared__ alignas(PAR_TILE_ALIGNMENT) u8 shared[Shape::shared_bytes ? Shape::shared_bytes : 1];
    const auto &job = a.job;
    u8 *const copies = Shape::shared_bytes ? shared : global<u8>(job.scratch + blockIdx.x * job.scratch_per_block);
    for (i64 t = blockIdx.x; t < job.tiles; t += gridDim.x) {
        const point corner = corner_of_tile(job, t, {Shape::width, Shape::height, Shape::depth});
        const point used = {lesser<i64>(job.high[0] - corner.x, Shape::width),
                            lesser<i64>(job.high[1] - corner.y, Shape::height),
                            lesser<i64>(job.high[2] - corner.z, Shape::depth)};
        const u64 *w = a.template words<1>();
        __syncthreads();
        ((Copies::template run<Shape>(w, corner, used, t != blockIdx.x, copies), w += Copies::words), ...);
        __syncthreads();
        map_tile<Shape, Stores>(job, a.words(), corner, copies);
    }
}

} // namespace par
