#include "backend_cuda/tiling.h"

enum { ALL_BANKS_BYTES = 128 };

static int floor_power_of_two(int64_t n) { return (int)par_floor_power(par_max64(n, 1)); }
static int ceil_power_of_two(int64_t n) { return floor_power_of_two(2 * n - 1); }

/* Whether each array that walks with the index has an aligned vector at element `first`, and at the start of any
 * row. */
static bool suits_vectors(const par_expr *e, int64_t first, int vector) {
    if (!e) return true;
    if (e->kind == PAR_ARRAY && e->layout.step) {
        const par_layout *l = &e->layout;
        const uintptr_t starts = (uintptr_t)par_address_of(l, first) | (uintptr_t)(l->pitch | l->slice);
        return l->step == e->type.size && l->width % vector == 0 && starts % (e->type.size * (unsigned)vector) == 0;
    }
    for (int c = par_first_walking_child(e); c < e->children; c++)
        if (!suits_vectors(e->child[c], first, vector)) return false;
    return true;
}

/* Chooses among the three kinds of tile, and returns a number of elements that divides the start of each, and of each
 * row of a strip. */
static int64_t shape_tiles(par_tiler *t, int size, int strip, bool pairwise) {
    par_line_tiling *g = &t->tiling;
    const int64_t block = g->length * g->inner;
    t->flat = block <= size || g->inner <= par_min64(strip + strip / 2, PAR_PIECE_COLUMNS(size));
    if (!t->flat) {
        /* Short columns leave room for a wider strip. */
        g->tile_columns = g->length <= size / strip ? size / ceil_power_of_two(g->length) : strip;
        g->tile_rows = size / g->tile_columns;
        return g->inner | g->tile_columns;
    }
    g->tile_columns = (int)g->inner;
    if (block > size) {
        g->tile_rows = size / g->tile_columns;
        g->tile_rows = pairwise ? floor_power_of_two(g->tile_rows) : g->tile_rows / 16 * 16;
        return g->tile_rows * g->inner | block;
    }
    g->tile_rows = (int)g->length;
    g->tile_blocks = size / (int)block;
    if (block % t->vector && g->tile_blocks >= 2 * t->vector) g->tile_blocks -= g->tile_blocks % t->vector;
    return g->tile_blocks * block;
}

/* Whether neighbouring threads' runs in a flat tile start a multiple of a large power of two apart. A scan is free to
 * choose its runs within a line, but the pairwise tree is not. */
static bool needs_gaps(const par_lines *lines, int size, unsigned held, bool pairwise) {
    if (pairwise && lines->length > PAR_FOLD_SHORT_LINE) return true;
    /* Gaps would stretch some blocks to whole rounds of the banks, which is the worst of all. */
    const int64_t block = lines->length * lines->inner, gap = par_min64(par_max64(held, 4), 8);
    return 2 * block <= size && block % 4 == 0 && block * held % (ALL_BANKS_BYTES - gap) != 0;
}

par_tiler par_tile_lines(const par_lines *lines, unsigned held, const par_expr *in, const par_expr *out,
                         bool pairwise) {
    const int moved = par_widest(par_shaping_size(in), out), widest = (int)par_max64(moved, held);
    const int bytes = held <= PAR_LINE_SMALL_VALUE ? PAR_LINE_TILE_BYTES : PAR_LINE_TILE_BYTES / 2;
    par_tiler t = {.tiling = {.inner = lines->inner, .length = lines->length, .tile_blocks = 1, .rounds = 1}};
    t.threads = (int)par_min64(floor_power_of_two(bytes / (int)held), PAR_LINE_THREADS);
    const int items = PAR_FITTING(bytes / t.threads, widest);
    t.batches = (int)par_min64(floor_power_of_two(bytes / (int)held / (t.threads * items)), PAR_LINE_BATCHES);
    const int size = t.threads * items * t.batches;
    t.vector = (int)par_min64(PAR_VECTOR(moved), items);

    const int strip = (int)par_min64(floor_power_of_two(PAR_STRIP_BYTES / moved), PAR_PIECE_COLUMNS(size));
    const int64_t starts = shape_tiles(&t, size, strip, pairwise), first = lines->range.first;
    if (starts % t.vector || !suits_vectors(in, first, t.vector) || !suits_vectors(out, first, t.vector)) t.vector = 1;
    t.spaced = t.flat && needs_gaps(lines, size, held, pairwise);
    t.groups = items / t.vector;

    t.tiling = par_tile_range(&t, lines->range);
    while (pairwise && t.tiling.pieces > 1 && t.tiling.rounds < 1 << PAR_FOLD_DOUBLINGS &&
           t.tiling.blocks * t.tiling.pieces * lines->inner > PAR_FOLD_RESULTS) {
        t.tiling.rounds *= 2;
        t.tiling = par_tile_range(&t, lines->range);
    }
    return t;
}

par_line_tiling par_tile_box(const par_tiler *t, int64_t first, int64_t blocks, int64_t rows, int64_t columns) {
    par_line_tiling g = t->tiling;
    g.first = first, g.blocks = blocks, g.length = rows, g.columns = columns;
    g.strips = par_ceil_div(columns, g.tile_columns);
    g.pieces = par_ceil_div(rows, (int64_t)g.tile_rows * g.rounds);
    return g;
}

par_line_tiling par_tile_range(const par_tiler *t, par_range range) {
    const par_line_tiling *g = &t->tiling;
    return par_tile_box(t, range.first, range.count / (g->length * g->inner), g->length, g->inner);
}

void par_name_tiled_kernel(par_kernel *k, par_call *call, const char *name, const par_tiler *t) {
    /* One kernel serves all narrow grids, whatever their width. */
    const int width = t->flat && t->tiling.inner > 1 ? 0 : t->tiling.tile_columns;
    par_name_kernel(k, call, "%s<line_shape<%s,%s,%d,%d,%d,%d,%d>", name, t->flat ? "true" : "false",
                    t->spaced ? "true" : "false", width, t->threads, t->vector, t->groups, t->batches);
}
