// Neighbourhoods of a small radius. Each thread copies the cells around its items into an array of its own, and `at`
// points into that. Once the function is inlined, the array becomes registers and the unused loads are dropped.
#pragma once

#include "grid.cuh"

namespace par {

// The values of par_edge, and one for a kernel that takes any of the first four from a word.
enum edge_mode { edge_clamp, edge_wrap, edge_mirror, edge_zero, edge_none, edge_any };

template <int x_, int y_, int z_> struct radii { static constexpr int x = x_, y = y_, z = z_; };

// The cells that `width` x `height` x `depth` elements need. `Reach` has the largest radii of a job's windows, so that
// all of them have the same steps.
template <class Reach, int width, int height, int depth> struct cells {
    static constexpr int row = width + 2 * Reach::x, plane = row * (height + 2 * Reach::y);
    static constexpr int count = plane * (depth + 2 * Reach::z);

    // The cell of an element, or of one that lies outside them.
    static PAR_DEVICE_FN int of(int x, int y, int z) {
        return (z + Reach::z) * plane + (y + Reach::y) * row + x + Reach::x;
    }
    template <int axis> static constexpr i64 step = axis == 1 ? (Reach::y ? row : 0) : (Reach::z ? plane : 0);
};

// What a window reads. Its words are the grid's extents and the edge mode, then those of In.
template <class Radii, edge_mode edge, class In> struct window {
    using element = typename In::type;
    using own = Radii;
    static constexpr bool has_border = edge == edge_none;
    static constexpr int words = 4 + In::words;

    static PAR_DEVICE_FN edge_mode mode(const u64 *w) { return edge == edge_any ? edge_mode(w[3]) : edge; }

    // Brings a coordinate one length nearer to the grid.
    static PAR_DEVICE_FN i64 fold(const u64 *w, int axis, i64 c) {
        const i64 length = i64(w[axis]);
        if (mode(w) == edge_wrap) return c < 0 ? c + length : c >= length ? c - length : c;
        if (mode(w) == edge_mirror) return c < 0 ? -1 - c : c >= length ? 2 * length - 1 - c : c;
        return greater<i64>(lesser(c, length - 1), 0);
    }

    // Reads `vector` neighbours, from a point that the edge mode has mapped.
    template <int vector> static PAR_DEVICE_FN void read(const u64 *w, point p, element *out) {
        constexpr int border = has_border;
        const i64 row = i64(w[0]) + 2 * border * own::x, plane = row * (i64(w[1]) + 2 * border * own::y);
        const patch<vector, 1> it({p.x + border * own::x, p.y + border * own::y, p.z + border * own::z}, row, plane);
        In::get(w + 4, it, no_operands{}, out);
    }
};

// A coordinate next to a thread's items, once the edge mode has mapped it.
template <class Window> struct neighbour {
    i64 coordinate;
    bool is_zero = false;

    // `offset` counts from `first`, where the thread has `own` items. It is a constant, so this needs no branch.
    PAR_DEVICE_FN neighbour(const u64 *w, int axis, i64 first, int offset, int own) : coordinate(first + offset) {
        const int outside = offset < 0 ? -offset : offset - own + 1;
        if (Window::has_border || outside <= 0) return;
        is_zero = Window::mode(w) == edge_zero && u64(coordinate) >= w[axis];
        const bool clamps = Window::mode(w) == edge_clamp || Window::mode(w) == edge_zero;
#pragma unroll
        for (int k = 0; k < outside; k++)
            if (!k || !clamps) coordinate = Window::fold(w, axis, coordinate);
    }
};

template <class Reach, class Window> struct around {
    using type = void *;
    static constexpr int words = Window::words;
};

template <class Reach, class Window, class Items> struct argument<around<Reach, Window>, Items, false> {
    using T = typename Window::element;
    using own = typename Window::own;
    using Cells = cells<Reach, Items::vector, Items::groups, 1>;
    using Neighbour = neighbour<Window>;
    static constexpr int vector = Items::vector;

    T cell[Cells::count];

    // Fills one row: the cells in line with the items as a vector, and those on either side one by one.
    static PAR_DEVICE_FN void load_row(const u64 *w, i64 left, Neighbour y, Neighbour z, T *row) {
        Window::template read<vector>(w, {left, y.coordinate, z.coordinate}, row);
#pragma unroll
        for (int dx = -own::x; dx < vector + own::x; dx++) {
            const Neighbour x(w, 0, left, dx, vector);
            if (dx < 0 || dx >= vector)
                Window::template read<1>(w, {x.coordinate, y.coordinate, z.coordinate}, row + dx);
            if (x.is_zero || y.is_zero || z.is_zero) row[dx] = T();
        }
    }

    template <class Operands> PAR_DEVICE_FN argument(const u64 *w, Items it, Operands) {
#pragma unroll
        for (int dz = -own::z; dz <= own::z; dz++) {
#pragma unroll
            for (int dy = -own::y; dy < Items::groups + own::y; dy++)
                load_row(w, it.corner.x, {w, 1, it.corner.y, dy, Items::groups}, {w, 2, it.corner.z, dz, 1},
                         cell + Cells::of(0, dy, dz));
        }
    }

    PAR_DEVICE_FN void *passed(int k) { return cell + Cells::of(k % vector, k / vector, 0); }
    PAR_DEVICE_FN void write_back(const u64 *, Items) {}
};

// `row` for axis 1, and `plane` for axis 2.
template <class Reach, int axis> struct neighbour_step {
    using type = i64;
    static constexpr int words = 0;

    template <class Items, class Operands> static PAR_DEVICE_FN void get(const u64 *, Items, Operands, i64 *out) {
        PAR_EACH_ITEM(k, Items) out[k] = cells<Reach, Items::vector, Items::groups, 1>::template step<axis>;
    }
};

} // namespace par
