// A block copies a tile with its border, with the edge mode applied, and the function reads that copy.
#pragma once

#include "call.cuh"

namespace par {

enum : int { edge_clamp, edge_wrap, edge_mirror, edge_zero, edge_none };

// A tile of width_ x height_ outputs. In the 1-D case, the border has rows only if they must be zeros.
template <int width_, int height_, int across_, int down_, bool line_, bool in_shared_> struct stencil_shape {
    static constexpr int width = width_, height = height_, across = across_, down = down_;
    static constexpr bool line = line_, in_shared = in_shared_;
    static constexpr int pitch = width + 2 * across, cells = pitch * (height + 2 * down);
    static constexpr int per_thread = (width * height + PAR_STENCIL_THREADS - 1) / PAR_STENCIL_THREADS;
};

// The coordinate that stands in for c, or -1 for a zero.
PAR_DEVICE_FN i64 past_edge(i64 c, i64 length, int edge) {
    if (c >= 0 && c < length) return c;
    if (edge == edge_zero) return -1;
    if (edge == edge_clamp) return c < 0 ? 0 : length - 1;
    while (c < 0 || c >= length)
        c = edge == edge_wrap ? c + (c < 0 ? length : -length) : (c < 0 ? 0 : 2 * length) - 1 - c;
    return c;
}

// (x, y) is the corner of the tile's outputs.
template <class Shape, class In>
PAR_DEVICE_FN void load_tile(const u64 *w, const par_gpu_stencil_job &job, i64 x, i64 y, typename In::type *tile) {
    using T = typename In::type;
    constexpr int threads = PAR_STENCIL_THREADS, down = Shape::line ? 0 : Shape::down;
    constexpr int cells = Shape::pitch * (Shape::height + 2 * down), rounds = (cells + threads - 1) / threads;
    constexpr int most = sizeof(T) <= 4 ? 20 : PAR_FITTING(64, sizeof(T)), batch = rounds < most ? rounds : most;
    tile += (Shape::down - down) * Shape::pitch;

    const int edge = int(job.edge), columns = int(lesser<i64>(job.x_end - x, Shape::width)) + 2 * Shape::across;
    const int rows = int(lesser<i64>(job.y_end - y, Shape::height)) + 2 * down;
    const i64 width = edge == edge_none ? job.width + 2 * Shape::across : job.width;
    const i64 height = edge == edge_none ? job.height + 2 * down : job.height;
    if (edge != edge_none) x -= Shape::across, y -= down;

    if (x >= 0 && y >= 0 && x + columns <= width && y + rows <= height && columns * rows == cells) {
        const i64 corner = y * width + x;
#pragma unroll 1
        for (int first = int(threadIdx.x); first < cells; first += batch * threads) {
            T loaded[batch];
#pragma unroll
            for (int k = 0, c = first; k < batch; k++, c += threads)
                if (c < cells)
                    loaded[k] = value_at<In>(w, corner + u32(c) / Shape::pitch * width + u32(c) % Shape::pitch);
#pragma unroll
            for (int k = 0, c = first; k < batch; k++, c += threads)
                if (c < cells) tile[c] = loaded[k];
        }
        return;
    }
#pragma unroll 1
    for (int c = int(threadIdx.x); c < rows * Shape::pitch; c += threads) {
        if (c % Shape::pitch >= columns) continue;
        const i64 column = past_edge(x + c % Shape::pitch, width, edge),
                  row = past_edge(y + c / Shape::pitch, height, edge);
        tile[c] = column < 0 || row < 0 ? zero<T>() : value_at<In>(w, row * width + column);
    }
}

// A thread's outputs lie one below the other, so that they can share their loads from the tile.
template <class Shape, class Out, class Value, class In>
__global__ void __launch_bounds__(PAR_STENCIL_THREADS)
    stencil(const __grid_constant__ arguments<par_gpu_stencil_job, Out, Value, In> a) {
    using T = typename In::type;
    __shared__ T shared_tile[Shape::in_shared ? Shape::cells : 1];
    const auto &job = a.job;
    T *const tile = Shape::in_shared ? shared_tile : static_cast<T *>(job.scratch) + u64(blockIdx.x) * Shape::cells;
    const i64 row = Shape::down ? Shape::pitch : 0;
    for (int c = int(threadIdx.x); Shape::line && Shape::down && c < Shape::cells; c += PAR_STENCIL_THREADS)
        tile[c] = zero<T>();

    for (i64 t = blockIdx.x; t < job.tiles; t += gridDim.x) {
        const i64 x = job.x_first + t % job.tiles_across * Shape::width,
                  y = job.y_first + t / job.tiles_across * Shape::height;
        const int columns = int(lesser<i64>(job.x_end - x, Shape::width)),
                  rows = int(lesser<i64>(job.y_end - y, Shape::height));
        __syncthreads();
        load_tile<Shape, In>(a.words() + Out::words + Value::words, job, x, y, tile);
        __syncthreads();

        const auto compute = [&](int dx, int dy) {
            void *const at = tile + (dy + Shape::down) * Shape::pitch + dx + Shape::across;
            const i64 i = (y + dy) * job.width + x + dx;
            Out::put_at(a.words(), i, value_at<Value>(a.words() + Out::words, i, operands<void *, i64>{&at, &row}));
        };
        const int dx = int(Shape::line ? threadIdx.x : threadIdx.x % Shape::width);
        const int dy = int(Shape::line ? 0 : threadIdx.x / Shape::width * Shape::per_thread);
        constexpr int right = Shape::line ? PAR_STENCIL_THREADS : 0, below = !Shape::line;
        if (Shape::across <= 2 && Shape::per_thread > 1 && sizeof(T) <= 8 &&
            columns * rows == Shape::width * Shape::height) {
#pragma unroll
            for (int k = 0; k < Shape::per_thread; k++) compute(dx + k * right, dy + k * below);
        } else {
#pragma unroll 1
            for (int k = 0; k < Shape::per_thread; k++)
                if (dx + k * right < columns && dy + k * below < rows) compute(dx + k * right, dy + k * below);
        }
    }
}

} // namespace par
