/* The view par_segment. */
#include "trials/draw.h"

/* Offsets that leave no element out, and in `segment` each element's. */
static sequence draw_cover(size_t n, size_t *segment) {
    sequence offsets;
    do offsets = draw_offsets(n);
    while (offsets.n < 2);
    put(offsets, 0, integer(0));
    put(offsets, offsets.n - 1, integer((int64_t)n));
    for (size_t s = 0; s + 1 < offsets.n; s++)
        for (size_t i = get_index(offsets, s); i < get_index(offsets, s + 1); i++) segment[i] = s;
    return offsets;
}

void try_copy_segments(size_t n) {
    size_t *segment = SCRATCH(size_t, n);
    sequence out = draw_output(index_type(), n), offsets = draw_cover(n, segment);
    RUN(copy_p(par_segment(view_of(offsets), offsets.n - 1), last_of(out), view_of(out), queue));
    for (size_t i = 0; i < n; i++) put(out, i, integer((int64_t)segment[i]));
}

void try_repeat_by_segment(size_t n) {
    size_t *segment = SCRATCH(size_t, n);
    sequence out = draw_output(form.other, n), offsets = draw_cover(n, segment);
    sequence x = flat_input(form.type, offsets.n - 1);
    RUN(copy_p(par_gather(view_of(x), x.n, par_segment(view_of(offsets), x.n)), last_of(out), view_of(out), queue));
    for (size_t i = 0; i < n; i++) put(out, i, get(x, segment[i]));
}
