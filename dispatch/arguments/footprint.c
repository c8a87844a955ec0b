#include "dispatch/arguments/footprint.h"

#include <stdlib.h>

/* The most places at which two boxes are tried before they are taken to meet. */
enum { MOST_TRIES = 1 << 16 };

/* The multiples of `stride`, from 0 to `most` times. */
typedef struct {
    int64_t stride, most;
} progression;

/* Offsets that are sums of one member of each progression. Their strides are positive, differ, and fall. */
typedef struct {
    progression axis[6];
    int axes;
} lattice;

/* Runs of `size` bytes at the points of a lattice. */
typedef struct {
    uintptr_t start;
    int64_t size;
    lattice points;
} box;

/* A range is whole planes, with whole rows on either side, and a part of a row on either side of those. */
typedef struct {
    box part[5];
    int parts;
} footprint;

static void add_axis(lattice *l, progression p) {
    if (!p.stride || !p.most) return;
    int at = 0;
    while (at < l->axes && l->axis[at].stride > p.stride) at++;
    if (at < l->axes && l->axis[at].stride == p.stride) {
        l->axis[at].most += p.most;
        return;
    }
    for (int k = l->axes++; k > at; k--) l->axis[k] = l->axis[k - 1];
    l->axis[at] = p;
}

/* The largest sum of the axes from `first` on. */
static int64_t reach_of(const lattice *l, int first) {
    int64_t reach = 0;
    for (int k = first; k < l->axes; k++) reach += l->axis[k].stride * l->axis[k].most;
    return reach;
}

static void add_box(footprint *print, const par_expr *array, int64_t first, const int64_t extent[3]) {
    const par_layout *l = &array->layout;
    const int64_t stride[] = {l->step, l->pitch, l->slice};
    box *b = &print->part[print->parts++];
    b->start = (uintptr_t)par_address_of(l, first), b->size = array->type.size, b->points.axes = 0;
    for (int k = 0; k < 3; k++) {
        if (stride[k] < 0) b->start += (uintptr_t)(stride[k] * (extent[k] - 1));
        add_axis(&b->points, (progression){llabs(stride[k]), extent[k] - 1});
    }
    /* Runs that touch are one run. */
    for (lattice *p = &b->points; p->axes && p->axis[p->axes - 1].stride <= b->size; p->axes--)
        b->size += reach_of(p, p->axes - 1);
}

static void find_footprint(footprint *print, const par_expr *array, par_range r) {
    const par_layout *l = &array->layout;
    int64_t width = l->width ? l->width : INT64_MAX, height = l->height ? l->height : INT64_MAX;
    print->parts = 0;
    while (r.count > 0) {
        int64_t x = (r.first + l->skip) % width, y = (r.first + l->skip) / width % height;
        int64_t extent[] = {par_min64(r.count, width - x), 1, 1};
        if (extent[0] == width) extent[1] = par_min64(r.count / width, height - y);
        if (extent[0] == width && extent[1] == height) extent[2] = r.count / width / height;
        add_box(print, array, r.first, extent);
        int64_t count = extent[0] * extent[1] * extent[2];
        r = (par_range){r.first + count, r.count - count};
    }
}

static par_span span_of_box(const box *b) {
    return (par_span){b->start, b->start + (uintptr_t)(reach_of(&b->points, 0) + b->size)};
}

par_span par_span_of(const par_expr *array, par_range range) {
    footprint print;
    find_footprint(&print, array, range);
    par_span all = {UINTPTR_MAX, 0};
    for (int k = 0; k < print.parts; k++) {
        par_span s = span_of_box(&print.part[k]);
        if (s.start < all.start) all.start = s.start;
        if (s.end > all.end) all.end = s.end;
    }
    return all;
}

static int64_t gcd(int64_t a, int64_t b) { return b ? gcd(b, a % b) : a; }

/* Whether the axes from `first` on have a sum from `low` to `high`, which is not negative. */
static bool has_point(const lattice *l, int first, int64_t low, int64_t high, int64_t *tries) {
    int64_t unit = 0;
    for (int k = first; k < l->axes; k++) unit = gcd(l->axis[k].stride, unit);
    if (low <= 0) return true;
    if (!unit || high / unit * unit < low) return false;

    progression p = l->axis[first];
    int64_t least = par_ceil_div(par_max64(low - reach_of(l, first + 1), 0), p.stride);
    for (int64_t k = least; k <= par_min64(high / p.stride, p.most); k++)
        if (--*tries < 0 || has_point(l, first + 1, low - k * p.stride, high - k * p.stride, tries)) return true;
    return false;
}

/* Counting b's points down from its last makes the distance between a point of each a sum over the axes of both. */
static bool boxes_meet(const box *a, const box *b) {
    if (!par_spans_meet(span_of_box(a), span_of_box(b))) return false;
    lattice both = a->points;
    for (int k = 0; k < b->points.axes; k++) add_axis(&both, b->points.axis[k]);
    int64_t distance = (int64_t)(b->start - a->start) + reach_of(&b->points, 0);
    int64_t tries = both.axes > 2 ? MOST_TRIES : INT64_MAX;
    return has_point(&both, 0, distance - a->size + 1, distance + b->size - 1, &tries);
}

bool par_ranges_meet(const par_expr *a, par_range in_a, const par_expr *b, par_range in_b) {
    footprint x, y;
    find_footprint(&x, a, in_a);
    find_footprint(&y, b, in_b);
    for (int i = 0; i < x.parts; i++)
        for (int j = 0; j < y.parts; j++)
            if (boxes_meet(&x.part[i], &y.part[j])) return true;
    return false;
}

/* Elements stay apart if each axis steps over all that the finer ones cover. */
bool par_overlaps_itself(const par_expr *array, int64_t count) {
    const par_layout *l = &array->layout;
    if (!l->width) return count > 1 && llabs(l->step) < array->type.size;
    int64_t rows = par_ceil_div(count, l->width);
    const progression given[] = {{llabs(l->step), l->width - 1},
                                 {llabs(l->pitch), (l->height ? l->height : rows) - 1},
                                 {llabs(l->slice), l->height ? rows / l->height - 1 : 0}};
    for (int k = 0; k < 3; k++) {
        int64_t covered = array->type.size;
        for (int finer = 0; finer < 3; finer++)
            if (finer != k && given[finer].stride <= given[k].stride)
                covered += given[finer].stride * given[finer].most;
        if (given[k].most && given[k].stride < covered) return true;
    }
    return false;
}
