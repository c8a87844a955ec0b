#include "support/grid.h"

#include "support/random.h"
#include "support/target.h"

grid make_grid(int axes, const size_t *extents) {
    grid g = {axes, {1, 1, 1}};
    for (int axis = 0; axis < axes; axis++) g.extent[axis] = extents[axis];
    return g;
}

par_shape shape_of(grid g) {
    const size_t *e = g.extent;
    return g.axes == 1 ? par_shape(e[0]) : g.axes == 2 ? par_shape(e[0], e[1]) : par_shape(e[0], e[1], e[2]);
}

par_view axis_view(int axis) { return axis == X_AXIS ? par_x : axis == Y_AXIS ? par_y : par_z; }

size_t step_along(grid g, int axis) { return axis ? g.extent[axis - 1] * step_along(g, axis - 1) : 1; }

size_t coordinate_of(grid g, size_t i, int axis) { return i / step_along(g, axis) % g.extent[axis]; }

grid without_axis(grid g, int axis) {
    for (int k = axis; k < MOST_AXES; k++) g.extent[k] = k + 1 < MOST_AXES ? g.extent[k + 1] : 1;
    g.axes -= g.axes > 1;
    return g;
}

grid with_extent(grid g, int axis, size_t extent) {
    g.extent[axis] = extent;
    return g;
}

size_t index_in_line(grid g, int axis, size_t line, size_t place) {
    size_t step = step_along(g, axis);
    return (line / step * g.extent[axis] + place) * step + line % step;
}

grid random_grid(int axes, size_t n) {
    grid g = {axes, {1, 1, 1}};
    size_t left = n ? n : 30, first = random_below((size_t)axes);
    for (int k = 0; k < axes; k++) {
        size_t extent = k + 1 < axes ? 1 + random_size(left - 1) : left;
        g.extent[(first + (size_t)k) % (size_t)axes] = extent;
        left /= extent;
    }
    if (!n) g.extent[random_below((size_t)axes)] = 0;
    return g;
}

grid fit_grid(grid g) {
    while (fit(size_of(g)) < size_of(g)) {
        int longest = 0;
        for (int axis = 1; axis < g.axes; axis++)
            if (g.extent[axis] > g.extent[longest]) longest = axis;
        g.extent[longest] /= 2;
    }
    return g;
}
