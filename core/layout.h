/* Where the elements of an array lie. */
#ifndef PAR_LAYOUT_H
#define PAR_LAYOUT_H

#include "core/type.h"

/* Elements make rows, and rows make planes. Element i is the one at (x, y, z) with
 *     i + skip = (z * height + y) * width + x,    and lies at    base + x * step + y * pitch + z * slice.
 * Those three are in bytes, and may be 0 or negative. A field of a packed struct may lie at less than its type's
 * alignment. Axes that one stride serves have been merged, so two layouts of one job may have different widths. */
typedef struct {
    char *base;
    int64_t step;
    int64_t width; /* elements in a row; 0 when there are no rows, and x is all there is */
    int64_t pitch;
    int64_t skip;   /* elements of the first row, or of the first plane if there are planes, before element 0 */
    int64_t height; /* rows in a plane; 0 when there are no planes, and y has no end */
    int64_t slice;
} par_layout;

static inline par_layout par_dense_layout(const void *base, par_type type) {
    return (par_layout){.base = (char *)base, .step = type.size};
}

/* The bytes from `base` to element i. */
static inline int64_t par_offset_of(const par_layout *l, int64_t i) {
    if (!l->width) return i * l->step;
    int64_t row = (i + l->skip) / l->width, within = (i + l->skip) % l->width * l->step;
    return within + (l->height ? row / l->height * l->slice + row % l->height * l->pitch : row * l->pitch);
}

static inline char *par_address_of(const par_layout *l, int64_t i) {
    /* A staged chunk's base may lie outside any object, so the sum is taken as an integer. */
    return (char *)((uintptr_t)l->base + (uintptr_t)par_offset_of(l, i));
}

/* The elements after which the pattern repeats, further on: those of a plane, else of a row, else one. */
static inline int64_t par_period_of(const par_layout *l) {
    return !l->width ? 1 : l->height ? l->width * l->height : l->width;
}

/* The layout without its first `count` elements. Only one that has no rows can go back. */
static inline par_layout par_advance(par_layout layout, int64_t count) {
    int64_t skip = layout.width ? (layout.skip + count) % par_period_of(&layout) : 0;
    layout.base = par_address_of(&layout, count - skip);
    layout.skip = skip;
    return layout;
}

/* The alignment that every element really has, at most its type's. */
static inline unsigned par_alignment_of(const par_layout *l, par_type type) {
    unsigned bits = (unsigned)((uintptr_t)l->base | (uintptr_t)(l->step | l->pitch | l->slice)) | type.align;
    return bits & -bits;
}

/* Whether the elements follow each other with no gap. */
static inline bool par_is_contiguous(const par_layout *l, par_type type) { return !l->width && l->step == type.size; }

/* Whether all elements are one. */
static inline bool par_stands_still(const par_layout *l) { return !l->width && !l->step; }

/* The simplest layout for a box with these extents, and these strides in bytes. */
par_layout par_box_layout(const void *base, const int64_t extent[3], const int64_t stride[3]);

#endif
