/* The paths of the GPU's grid kernels that only long, aligned arrays reach: vectors, whole patches and whole tiles. */
#include "support/harness.h"
#include "support/random.h"

typedef struct {
    ptrdiff_t width, height, depth;
} extents;

static size_t count_of(extents e) { return (size_t)(e.width * e.height * e.depth); }
static par_shape as_shape(extents e) { return par_shape(e.width, e.height, e.depth); }

/* Random bytes on the host, and a copy of them in aligned memory of the target. */
typedef struct {
    void *host, *twin;
    size_t bytes;
} aligned_array;

static aligned_array random_array(size_t bytes) {
    aligned_array a = {SCRATCH(char, bytes), take_block(bytes), bytes};
    random_bytes(a.host, bytes);
    copy_bytes(a.twin, a.host, bytes);
    return a;
}

static void check_array(aligned_array a) {
    char *got = SCRATCH(char, a.bytes);
    copy_bytes(got, a.twin, a.bytes);
    for (size_t k = 0; k < a.bytes; k++)
        if (got[k] != ((char *)a.host)[k]) FAIL("byte %zu of %zu differs", k, a.bytes);
}

/* The coordinate that stands for c, or -1 for a zero. */
static ptrdiff_t mapped(ptrdiff_t c, ptrdiff_t length, par_edge edge) {
    if ((c >= 0 && c < length) || edge == PAR_EDGE_ZERO) return c >= 0 && c < length ? c : -1;
    if (edge == PAR_EDGE_CLAMP) return c < 0 ? 0 : length - 1;
    ptrdiff_t period = edge == PAR_EDGE_WRAP ? length : 2 * length, within = (c % period + period) % period;
    return within < length ? within : period - 1 - within;
}

#define FOR_POINTS(e, x, y, z, i)                    \
    for (ptrdiff_t z = 0, i = 0; z < (e).depth; z++) \
        for (ptrdiff_t y = 0; y < (e).height; y++)   \
            for (ptrdiff_t x = 0; x < (e).width; x++, i++)

enum { TAPS = 5 };

/* The offsets that `probe` reads, in units of the radius. */
static const int taps[TAPS][3] = {{-1, -1, 0}, {1, 0, -1}, {0, 1, 1}, {1, 1, 0}, {0, 0, 0}};

#define PROBE(name, T, r, rz)                                                                                   \
    PAR_FUNCTION(T, name, (const T *at, ptrdiff_t row, ptrdiff_t plane), {                                    \
        return (T)(at[-r - r * row] + 2U * at[r - rz * plane] + 3U * at[r * row + rz * plane] +               \
                   4U * at[r + r * row] + 5U * at[0]);                                                        \
    }); \
    static void check_##name(extents e, par_edge edge) {                                                        \
        aligned_array in = random_array(count_of(e) * sizeof(T)), out = random_array(in.bytes);                 \
        const T *from = in.host;                                                                                \
        uint64_t total, wanted = 0;                                                                             \
        par_view at = case_view(par_keep(par_around((T *)in.twin, r, r, rz, edge)));                            \
        OK(transform_p(at, as_shape(e), (T *)out.twin, par_bind(name, par_row, par_plane), queue));             \
        OK(reduce_p(par_map(name, at, par_row, par_plane), as_shape(e), 0, par_plus, &total, queue));           \
        FOR_POINTS(e, x, y, z, i) {                                                                             \
            T sum = 0;                                                                                          \
            for (unsigned t = 0; t < TAPS; t++) {                                                               \
                ptrdiff_t a = mapped(x + r * taps[t][0], e.width, edge),                                        \
                          b = mapped(y + r * taps[t][1], e.height, edge),                                       \
                          c = mapped(z + rz * taps[t][2], e.depth, edge);                                       \
                if ((a | b | c) >= 0) sum = (T)(sum + (t + 1) * from[(c * e.height + b) * e.width + a]);        \
            }                                                                                                   \
            wanted += ((T *)out.host)[i] = sum;                                                                 \
        }                                                                                                       \
        check_array(out);                                                                                       \
        CHECK(total == wanted);                                                                                 \
    }

PROBE(near_bytes, uint8_t, 1, 1)
PROBE(near_words, uint32_t, 1, 1)
PROBE(plane_words, uint32_t, 2, 0)
PROBE(near_longs, uint64_t, 1, 1)
PROBE(far_words, uint32_t, 3, 2)

static void check_grids(void (*check)(extents, par_edge), int first_edge) {
    static const extents grids[] = {{256, 67, 23}, {1000, 403, 1}, {4, 90001, 1}, {131, 130, 21}, {400012, 1, 1}};
    FOR_CASES(k, LENGTH(grids)) check(grids[k], (par_edge)((first_edge + k) % PAR_EDGE_NONE));
}

GPU_TEST(patches_of_bytes_have_their_neighbours) { check_grids(check_near_bytes, 0); }
GPU_TEST(patches_of_words_have_their_neighbours) { check_grids(check_near_words, 1); }
GPU_TEST(patches_of_longs_have_their_neighbours) { check_grids(check_near_longs, 2); }
GPU_TEST(patches_reach_two_cells_away) { check_grids(check_plane_words, 3); }
GPU_TEST(tiles_have_their_neighbours) { check_grids(check_far_words, 3); }

GPU_TEST(patches_have_the_real_neighbours_of_a_box) {
    const ptrdiff_t row = 520, plane = 66 * row;
    FOR_CASES(k, 2) {
        const extents e = {512, 63, 12};
        const ptrdiff_t corner = plane + row + 4 - k;
        aligned_array in = random_array((size_t)(14 * plane) * sizeof(uint32_t)),
                      out = random_array(count_of(e) * sizeof(uint32_t));
        OK(transform_p(par_around(par_strides((uint32_t *)in.twin + corner, 1, row, plane), 1, PAR_EDGE_NONE),
                       as_shape(e), (uint32_t *)out.twin, par_bind(near_words, par_row, par_plane), queue));
        FOR_POINTS(e, x, y, z, i)
        ((uint32_t *)out.host)[i] = near_words((uint32_t *)in.host + corner + z * plane + y * row + x, row, plane);
        check_array(out);
    }
}

/* Copies a strided box to a dense one, and then adds a dense one to it. */
#define STRIDED(name, T)                                                                                   \
    static void name(extents e, ptrdiff_t first, ptrdiff_t sx, ptrdiff_t sy, ptrdiff_t sz) {               \
        size_t span = (size_t)(first + (e.width - 1) * sx + (e.height - 1) * sy + (e.depth - 1) * sz + 1); \
        aligned_array box = random_array(span * sizeof(T)), dense = random_array(count_of(e) * sizeof(T)); \
        aligned_array copy = random_array(dense.bytes);                                                    \
        par_view view = par_strides((T *)box.twin + first, sx, sy, sz);                                    \
        T *strided = (T *)box.host + first;                                                                \
        OK(copy_p(view, as_shape(e), (T *)copy.twin, queue));                                              \
        FOR_POINTS(e, x, y, z, i)((T *)copy.host)[i] = strided[x * sx + y * sy + z * sz];                  \
        check_array(copy);                                                                                 \
        OK(transform_p((T *)dense.twin, as_shape(e), view, (T *)dense.twin, par_plus, queue));             \
        FOR_POINTS(e, x, y, z, i)((T *)dense.host)[i] += strided[x * sx + y * sy + z * sz];                \
        check_array(dense);                                                                                \
        if (!sx || !sy || !sz) return;                                                                     \
        OK(copy_p((T *)dense.twin, as_shape(e), view, queue));                                             \
        FOR_POINTS(e, x, y, z, i) strided[x * sx + y * sy + z * sz] = ((T *)dense.host)[i];                \
        check_array(box);                                                                                  \
    }

STRIDED(check_bytes, uint8_t)
STRIDED(check_halves, uint16_t)
STRIDED(check_words, uint32_t)
STRIDED(check_longs, uint64_t)

static void check_every_size(extents e, ptrdiff_t first, ptrdiff_t sx, ptrdiff_t sy, ptrdiff_t sz) {
    check_bytes(e, first, sx, sy, sz);
    check_halves(e, first, sx, sy, sz);
    check_words(e, first, sx, sy, sz);
    check_longs(e, first, sx, sy, sz);
}

GPU_TEST(transpositions_go_through_tiles) {
    static const extents grids[] = {{512, 260, 1}, {301, 203, 1}, {4, 20000, 1}, {20000, 4, 1},
                                    {3, 20001, 1}, {20001, 3, 1}, {32, 2052, 1}, {68, 60, 44}};
    FOR_CASES(k, LENGTH(grids)) {
        const extents e = grids[k];
        check_every_size(e, 0, e.height, 1, e.width * e.height);
        if (e.depth > 1) check_every_size(e, 0, e.height * e.depth, e.depth, 1);
    }
}

GPU_TEST(boxes_and_repeated_lines_move_as_vectors) {
    static const extents grids[] = {{256, 50, 25}, {253, 51, 25}, {4, 301, 300},
                                    {3, 7, 20000}, {20000, 6, 3}, {1100003, 2, 1}};
    FOR_CASES(k, LENGTH(grids)) {
        const extents e = grids[k];
        const ptrdiff_t pitch = (e.width + 31) / 16 * 16;
        check_every_size(e, k == 1, 1, pitch, pitch * (e.height + 1));
        check_every_size(e, 0, 1, 0, 0);
        check_every_size(e, 0, 0, 1, e.height);
    }
}

PAR_FUNCTION(void, label, (int64_t x, int64_t y, int64_t z, const uint32_t *in, uint32_t *out, int64_t row, int64_t rows), {
    int64_t i = (z * rows + y) * row + x;
    out[i] += in[i] + (uint32_t)(x + 3 * y + 5 * z);
});

GPU_TEST(a_loop_nest_visits_each_point_once) {
    static const extents grids[] = {{150, 141, 103}, {160, 67, 31}, {3, 5, 30001}, {40001, 2, 5}};
    FOR_CASES(k, LENGTH(grids)) {
        const extents e = grids[k];
        const size_t n = count_of(e);
        aligned_array in = random_array(n * sizeof(uint32_t)), out = random_array(in.bytes);
        OK(for_each_index_p(as_shape(e),
                            par_bind(label, par_table((const uint32_t *)in.twin, n), par_table((uint32_t *)out.twin, n),
                                     e.width, e.height),
                            queue));
        FOR_POINTS(e, x, y, z, i) label(x, y, z, in.host, out.host, e.width, e.height);
        check_array(out);
    }
}
