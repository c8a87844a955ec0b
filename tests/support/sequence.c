#include "support/sequence.h"

#include "support/arrays.h"
#include "support/target.h"

#include <string.h>

static bool has_strides(sequence x) { return x.layout == BOX || x.layout == TURNED; }

/* Sets x's strides and the place of its element 0, and returns how many elements of storage it needs. */
static size_t draw_strides(sequence *x, size_t *start) {
    size_t axes = (size_t)x->grid.axes, closest = x->layout == BOX || axes == 1 ? 0 : 1 + random_below(axes - 1);
    size_t length = x->layout == TURNED && axes == 1 ? 2 : 1,
           turn = x->layout == TURNED && random_below(2) ? axes - 1 : 1;
    for (size_t k = 0; k < axes; k++) {
        size_t axis = (closest + k * turn) % axes, extent = x->grid.extent[axis] ? x->grid.extent[axis] : 1;
        bool flipped = random_below(5) == 0;
        x->strides[axis] = flipped ? -(ptrdiff_t)length : (ptrdiff_t)length;
        if (flipped) *start += (extent - 1) * length;
        length = length * extent + (random_below(2) ? random_below(4) : 0);
    }
    return length;
}

sequence new_grid(number_type t, grid g, layout l) {
    size_t n = size_of(g), length = n, start = 0, size = traits[t].size;
    sequence x = {.type = t, .layout = l, .grid = g, .n = n, .step = 1};
    if (has_strides(x)) {
        length = draw_strides(&x, &start);
    } else if (l == STRIDED || l == BACKWARD) {
        size_t gap = random_below(3) + (l == STRIDED ? 2 : 1);
        length = n * gap;
        x.step = l == STRIDED ? (ptrdiff_t)gap : -(ptrdiff_t)gap;
        if (l == BACKWARD && n) start = length - gap;
    } else if (l == WINDOW || l == FLIPPED_WINDOW) {
        x.width = 1 + random_below(random_below(2) ? 40 : 3000);
        size_t pitch = x.width + 1 + random_below(4), rows = (n + x.width - 1) / x.width;
        length = rows * pitch;
        x.pitch = l == WINDOW ? (ptrdiff_t)pitch : -(ptrdiff_t)pitch;
        if (l == FLIPPED_WINDOW && n) start = length - pitch;
    }
    x.storage = new_array(traits[t].name, size, size, length);
    label_array(g.extent, g.axes, has_strides(x) ? x.strides : NULL);
    x.storage_bytes = length * size;
    x.first = x.storage + start * size;
    /* The usual pattern is no valid bool. */
    if (t == BOOL) memset(x.storage, 1, length);
    return x;
}

sequence new_sequence(number_type t, size_t n, layout l) { return new_grid(t, GRID(n), l); }

sequence random_sequence(number_type t, size_t n, layout l) {
    sequence x = new_sequence(t, n, l);
    for (size_t i = 0; i < n; i++) put(x, i, random_number(t));
    return x;
}

void *element_of(sequence x, size_t i) {
    ptrdiff_t at = x.width ? (ptrdiff_t)(i / x.width) * x.pitch + (ptrdiff_t)(i % x.width) : (ptrdiff_t)i * x.step;
    if (has_strides(x)) {
        at = 0;
        for (int axis = 0; axis < x.grid.axes; axis++)
            at += (ptrdiff_t)coordinate_of(x.grid, i, axis) * x.strides[axis];
    }
    return x.first + at * (ptrdiff_t)traits[x.type].size;
}

number *values_of(sequence x) {
    number *values = SCRATCH(number, x.n);
    for (size_t i = 0; i < x.n; i++) values[i] = get(x, i);
    return values;
}

par_view view_of(sequence x) {
    if (has_strides(x)) return traits[x.type].strides(twin_of(x.first), x.grid.axes, x.strides);
    if (x.width) return traits[x.type].rect(twin_of(x.first), x.width, x.pitch);
    par_view plain = traits[x.type].stride(twin_of(x.first), x.step);
    return x.layout == COMPUTED ? case_view(par_keep(par_map(par_min, plain, plain))) : plain;
}

par_view scalar_of(sequence x) { return traits[x.type].scalar(twin_of(x.first)); }

void fetch_elements(sequence x, size_t start) {
    char *copy = SCRATCH(char, x.storage_bytes);
    copy_bytes(copy, twin_of(x.storage), x.storage_bytes);
    for (size_t i = start; i < x.n; i++) {
        char *element = element_of(x, i);
        memcpy(element, copy + (element - x.storage), traits[x.type].size);
    }
}
