#include "trials/draw.h"

/* They add to the element, so that a second visit shows. */
PAR_FUNCTION(void, stamp_x, (int64_t x, uint32_t *cell), { *cell += (uint32_t)(x + 1); });
PAR_FUNCTION(void, stamp_xy, (int x, int y, uint32_t *cell), { *cell += (uint32_t)(x + 1) + 1000003U * (uint32_t)y; });
PAR_FUNCTION(void, stamp_xyz, (size_t x, size_t y, size_t z, uint32_t *cell), { *cell += (uint32_t)(x + 1 + 1000003 * y + 7654321 * z);
});

void try_for_each_index(size_t n) {
    grid g = draw_grid(n);
    sequence cells = with_values(grid_output(U32, g));
    bool by_index = g.axes == 1 || form.user;
    par_view v = view_of(cells);
    par_functor stamp = case_functor(by_index      ? par_keep(par_bind(stamp_x, v))
                                     : g.axes == 2 ? par_keep(par_bind(stamp_xy, v))
                                                   : par_keep(par_bind(stamp_xyz, v)));
    RUN(for_each_index_p(shape_of(g), stamp, queue));
    for (size_t i = 0; i < cells.n; i++)
        if (by_index)
            stamp_x((int64_t)i, element_of(cells, i));
        else
            stamp_xyz(coordinate_of(g, i, X_AXIS), coordinate_of(g, i, Y_AXIS), coordinate_of(g, i, Z_AXIS),
                      element_of(cells, i));
}
