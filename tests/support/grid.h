/* The extents of a range, and the index arithmetic that plain loops over it need. */
#ifndef TESTS_GRID_H
#define TESTS_GRID_H

#include <parallel.h>

enum { X_AXIS, Y_AXIS, Z_AXIS, MOST_AXES };

typedef struct {
    int axes;
    size_t extent[MOST_AXES]; /* 1 from `axes` on */
} grid;

/* GRID(width[, height[, depth]]) */
#define GRID(...) make_grid(sizeof((size_t[]){__VA_ARGS__}) / sizeof(size_t), (size_t[]){__VA_ARGS__})
grid make_grid(int axes, const size_t *extents);

static inline size_t size_of(grid g) { return g.extent[0] * g.extent[1] * g.extent[2]; }
par_shape shape_of(grid g);

/* par_x, par_y or par_z. */
par_view axis_view(int axis);

/* How far the index moves with one step along an axis. */
size_t step_along(grid g, int axis);
size_t coordinate_of(grid g, size_t i, int axis);

/* The grid of one result per line. Where g has one axis, that is one element. */
grid without_axis(grid g, int axis);
grid with_extent(grid g, int axis, size_t extent);

/* The index of a line's element; lines are numbered as the elements of without_axis are. */
size_t index_in_line(grid g, int axis, size_t line, size_t place);

/* A grid of at most n elements, and of at least a quarter of that. It is often very thin along some axis. */
grid random_grid(int axes, size_t n);

/* g, with its longest extent halved until this target should see it. */
grid fit_grid(grid g);

#endif
