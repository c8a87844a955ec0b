// Neighbourhoods of a small radius. Each thread copies the cells around its items into an array of its own, and `at`
// points into that. Once the function is inlined, the array becomes registers and the unused loads are dropped.
#pragma once

#include "grid.cuh"

namespace par {

enum edge_mode { edge_clamp, edge_wrap, edge_mirror, edge_zero, edge_none };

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

// What a window reads. Its words are the grid's extents, then those of In.
template <class Radii, edge_mode edge, class In> struct window {
    using element = typename In::type;
    using own = Radii;
    static constexpr edge_mode mode = edge;
    static constexpr int words = 3 + In::words;

    // Brings a coordinate one length nearer to the grid.
    static PAR_DEVICE_FN i64 fold(i64 c, i64 length) {
        if (edge == edge_wrap) return c < 0 ? c + length : c >= length ? c - length : c;
        if (edge == edge_mirror) return c < 0 ? -1 - c : c >= length ? 2 * length - 1 - c : c;
        return greater<i64>(lesser(c, length - 1), 0);
    }

    // Reads `vector` neighbours, from a point that the edge mode has mapped.
    template <int vector> static PAR_DEVICE_FN void read(const u64 *w, point p, element *out) {
        constexpr int border = edge == edge_none;
        const i64 row = i64(w[0]) + 2 * border * own::x, plane = row * (i64(w[1]) + 2 * border * own::y);
        const patch<vector, 1> it({p.x + border * own::x, p.y + border * own::y, p.z + border * own::z}, row, plane);
        In::get(w + 3, it, no_operands{}, out);
    }
};

// A coordinate next to a thread's items, once the edge mode has mapped it.
template <class Window> struct neighbour {
    i64 coordinate;
    bool is_zero = false;

    // `offset` counts from `first`, where the thread has `own` items. It is a constant, so this needs no branch.
    PAR_DEVICE_FN neighbour(i64 first, int offset, int own, i64 length) : coordinate(first + offset) {
        const int outside = offset < 0 ? -offset : offset - own + 1;
        if (Window::mode == edge_none || outside <= 0) return;
        is_zero = Window::mode == edge_zero && u64(coordinate) >= u64(length);
        const int folds = Window::mode == edge_wrap || Window::mode == edge_mirror ? outside : 1;
#pragma unroll
        for (int k = 0; k < folds; k++) coordinate = Window::fold(coordinate, length);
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
            const Neighbour x(left, dx, vector, i64(w[0]));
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
                load_row(w, it.corner.x, {it.corner.y, dy, Items::groups, i64(w[1])}, {it.corner.z, dz, 1, i64(w[2])},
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
