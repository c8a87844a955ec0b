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

// One element of a tile. The corner is that of the thread's first, so that only the small step changes as it moves on.
template <class Shape> struct tile_item : patch<1, 1> {
    using Cells = typename Shape::Cells;
    u8 *copies;
    int cell;
    point step;

    PAR_DEVICE_FN i64 past_corner(point strides) const { return step.dot(strides); }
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
        for (int axis = 0; axis < 3 && !Window::has_border; axis++) {
            if (Window::mode(w) == edge_zero && u64(c[axis]) >= w[axis]) return zero<T>();
            while (u64(c[axis]) >= w[axis]) c[axis] = Window::fold(w, axis, c[axis]);
        }
        return inside(w, {c[0], c[1], c[2]});
    }

    static PAR_DEVICE_FN T inside(const u64 *w, point p) {
        T value;
        Window::template read<1>(w, p, &value);
        return value;
    }

    // The cells of a tile and its border, in order.
    template <class Shape, class Border> struct border_box {
        static constexpr u32 width = Shape::width + 2 * Border::x, height = Shape::height + 2 * Border::y;
        static constexpr u32 depth = Shape::depth + 2 * Border::z;
        static constexpr int count = width * height * depth;
        int x, y, z;

        PAR_DEVICE_FN explicit border_box(u32 c)
            : x(int(height * depth > 1 ? c % width : c) - Border::x), y(int(depth > 1    ? c / width % height
                                                                            : height > 1 ? c / width
                                                                                         : 0) -
                                                                        Border::y),
              z(int(depth > 1 ? c / (width * height) : 0) - Border::z) {}
        PAR_DEVICE_FN int cell() const { return Shape::Cells::of(x, y, z); }
        PAR_DEVICE_FN point from(point corner) const { return {corner.x + x, corner.y + y, corner.z + z}; }
    };

    // For a whole tile that meets no edge. A batch's loads are all under way before the first is stored.
    template <class Box> static PAR_DEVICE_FN void copy_inside(const u64 *w, point corner, T *copy) {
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

    // Copies the cells within `Border` of the part of the tile that the job covers, which has the extents `used`.
    template <class Shape, class Border>
    static PAR_DEVICE_FN void copy_cells(const u64 *w, point corner, point used, T *copy) {
        using Box = border_box<Shape, Border>;
        const auto clear_of_edges = [](i64 first, i64 count, int radius, u64 length) {
            return Window::has_border || (first >= radius && u64(first + count + radius) <= length);
        };
        if (used.x * used.y * used.z == Shape::size && clear_of_edges(corner.x, used.x, Border::x, w[0]) &&
            clear_of_edges(corner.y, used.y, Border::y, w[1]) && clear_of_edges(corner.z, used.z, Border::z, w[2]))
            return copy_inside<Box>(w, corner, copy);
#pragma unroll(unrolling <T, 2>)
        for (int c = int(threadIdx.x); c < Box::count; c += PAR_GRID_THREADS) {
            const Box b(c);
            const bool needed = b.x < used.x + Border::x && b.y < used.y + Border::y && b.z < used.z + Border::z;
            copy[b.cell()] = needed ? past_edges(w, b.from(corner)) : zero<T>();
        }
    }

    // With `again`, the block has made a copy before. Around a single row, its rows of zeros are then still there.
    template <class Shape>
    static PAR_DEVICE_FN void run(const u64 *w, point corner, point used, bool again, u8 *copies) {
        T *const copy = reinterpret_cast<T *>(copies + offset);
        if constexpr (!Window::has_border && Shape::height * Shape::depth == 1 && own::y + own::z > 0)
            if (again && Window::mode(w) == edge_zero && w[1] == 1 && w[2] == 1)
                return copy_cells<Shape, radii<own::x, 0, 0>>(w, corner, used, copy);
        copy_cells<Shape, own>(w, corner, used, copy);
    }
};

// The place of element k in a tile. Its extents are powers of two, so places add as a thread's first and its step do.
template <class Shape> PAR_DEVICE_FN point place_in_tile(u32 k) {
    return {k % Shape::width, k / Shape::width % Shape::height, k / (Shape::width * Shape::height) % Shape::depth};
}

template <class Shape, class Stores>
PAR_DEVICE_FN void map_tile(const par_gpu_grid_job &job, const u64 *w, point corner, bool is_whole, u8 *copies) {
    if (threadIdx.x >= Shape::size) return;
    const point own = place_in_tile<Shape>(threadIdx.x), start = {corner.x + own.x, corner.y + own.y, corner.z + own.z};
    const patch<1, 1> first(start, job.row, job.plane);
#pragma unroll 1
    for (u32 k = 0; k < Shape::size; k += PAR_GRID_THREADS) {
        const point step = place_in_tile<Shape>(k);
        tile_item<Shape> it{first, copies,
                            Shape::Cells::of(int(own.x + step.x), int(own.y + step.y), int(own.z + step.z)), step};
        it.first += step.dot({1, job.row, job.plane});
        if (is_whole ||
            is_within(job, patch<1, 1>({start.x + step.x, start.y + step.y, start.z + step.z}, job.row, job.plane)))
            pending<Stores, tile_item<Shape>>(w, it).put(w, it);
    }
}

template <class Shape, class Stores, class... Copies>
__global__ void __launch_bounds__(PAR_GRID_THREADS)
    map_tiles(const __grid_constant__ arguments<par_gpu_grid_job, Stores, Copies...> a) {
    __shared__ alignas(PAR_TILE_ALIGNMENT) u8 shared[Shape::shared_bytes ? Shape::shared_bytes : 1];
    const auto &job = a.job;
    u8 *const copies = Shape::shared_bytes ? shared : global<u8>(job.scratch + blockIdx.x * job.scratch_per_block);
    for (u32 t = blockIdx.x; t < job.tiles; t += gridDim.x) {
        const point corner = corner_of_tile(job, t, Shape::width, Shape::height, Shape::depth);
        const point used = {lesser<i64>(job.high[0] - corner.x, Shape::width),
                            lesser<i64>(job.high[1] - corner.y, Shape::height),
                            lesser<i64>(job.high[2] - corner.z, Shape::depth)};
        const u64 *w = a.template words<1>();
        __syncthreads();
        ((Copies::template run<Shape>(w, corner, used, t != blockIdx.x, copies), w += Copies::words), ...);
        __syncthreads();
        const i64 first = corner.dot({1, job.row, job.plane});
        const bool is_whole = used.x * used.y * used.z == Shape::size && first >= job.first &&
                              first + point{used.x, used.y - 1, used.z - 1}.dot({1, job.row, job.plane}) <= job.end;
        map_tile<Shape, Stores>(job, a.words(), corner, is_whole, copies);
    }
}

} // namespace par
