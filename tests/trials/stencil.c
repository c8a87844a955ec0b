#include "trials/stencil.h"

#include "trials/draw.h"

ptrdiff_t inside(ptrdiff_t i, ptrdiff_t size, par_edge edge) {
    while (i < 0 || i >= size) {
        if (edge == PAR_EDGE_ZERO) return -1;
        if (edge == PAR_EDGE_CLAMP) i = i < 0 ? 0 : size - 1;
        if (edge == PAR_EDGE_WRAP) i = i < 0 ? i + size : i - size;
        if (edge == PAR_EDGE_MIRROR) i = i < 0 ? -1 - i : 2 * size - 1 - i;
    }
    return i;
}

void run_stencil(sequence in, size_t width, size_t height, sequence out, int radius, par_edge edge) {
    int down = height == 1 ? 0 : radius;
    RUN(stencil_p(view_of(in), width, height, view_of(out), radius, edge, par_bind(weigh, radius, down), queue));
    if (!width || !height) return;

    ptrdiff_t w = (ptrdiff_t)width, h = (ptrdiff_t)height, row = w + 2 * radius;
    int *origin = SCRATCH(int, (size_t)(row * (h + 2 * down))) + down * row + radius;
    for (ptrdiff_t y = -down; y < h + down; y++)
        for (ptrdiff_t x = -radius; x < w + radius; x++) {
            ptrdiff_t from_y = inside(y, h, edge), from_x = inside(x, w, edge);
            origin[y * row + x] = from_y < 0 || from_x < 0 ? 0 : *(int *)element_of(in, (size_t)(from_y * w + from_x));
        }
    for (ptrdiff_t y = 0; y < h; y++)
        for (ptrdiff_t x = 0; x < w; x++)
            put(out, (size_t)(y * w + x), (number){I32, weigh(origin + y * row + x, row, radius, down)});
}

void try_stencil(size_t n) {
    size_t height = random_below(4) ? 1 + random_size(n) : 1, width = n / height;
    if (random_below(2) && height > 1) height = width, width = height ? n / height : 0;
    grid image = GRID(width, height);
    sequence in = with_values(grid_input(I32, image)), out = grid_output(form.other, image);
    int radius = random_between(0, n < 300 || height == 1 ? 32 : 3);
    run_stencil(in, width, height, out, radius, (par_edge)(form.pick % PAR_EDGE_NONE));
}
