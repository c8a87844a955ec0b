/* The paths of the GPU's kernels along an axis that only aligned arrays, large grids or large elements reach. */
#include "support/harness.h"
#include "support/random.h"

/* Lines along y: along x too, where the width is 1. */
typedef struct {
    size_t width, length, depth;
} extents;

static size_t count_of(extents e) { return e.width * e.length * e.depth; }
static par_shape as_shape(extents e) { return par_shape(e.width, e.length, e.depth); }

/* Halves the longest side until the grid is within the cap on sizes. */
static extents fitted(extents e) {
    while (fit(count_of(e)) < count_of(e)) {
        size_t *longest = e.length > e.width ? &e.length : &e.width;
        if (e.depth > *longest) longest = &e.depth;
        *longest = (*longest + 1) / 2;
    }
    return e;
}

/* Each kind of tile, with and without vectors and gaps, and with one piece or many. */
static const extents usual[] = {{1, 2, 20011}, {1, 31, 3001},  {1, 124, 1000}, {1, 1024, 77}, {1, 300000, 2},
                                {1, 70001, 3}, {4, 4, 5000},   {4, 90000, 1},  {33, 9001, 2}, {64, 10000, 1},
                                {96, 3000, 2}, {1001, 600, 1}, {40000, 3, 2},  {4096, 100, 1}};

/* A scan of 4 bytes takes these in several boxes: of rows, of columns and of blocks. A fold takes them in rounds. */
static const extents huge[] = {{64, 1100000, 1}, {70001, 1100, 1}, {64, 300, 3000}};

/* Random bytes on the host, and a copy of them in aligned memory of the GPU. */
static void *random_array(size_t bytes, void *twin) {
    void *host = SCRATCH(char, bytes);
    random_bytes(host, bytes);
    copy_bytes(twin, host, bytes);
    return host;
}

static void *fetch(const void *twin, size_t bytes) {
    void *host = SCRATCH(char, bytes);
    copy_bytes(host, twin, bytes);
    return host;
}

static void check_element(const char *what, extents e, size_t i, const void *got, const void *expected, size_t size) {
    if (memcmp(got, expected, size) != 0)
        FAIL("%s of %zu x %zu x %zu: element %zu differs", what, e.width, e.length, e.depth, i);
}

/* Each pair of bytes is a map x -> ax + b with an odd a, so joining them does not commute and forgets nothing. */
// clang-format off
#define ACCUMULATOR(name, size, Word)                                                                                  \
    PAR_CODE(typedef struct { Word word[size / sizeof(Word)]; } name;);                                                \
    PAR_FUNCTION(name, join_##name, (name a, name b), {                                                                \
        for (unsigned k = 0; k < size / sizeof(Word); k++) {                                                           \
            unsigned scale = (b.word[k] & 0xffu) | 1, shift = (a.word[k] >> 8 & 0xffu) * scale + (b.word[k] >> 8);     \
            a.word[k] = (Word)((((a.word[k] | 1u) * scale & 0xff) | shift << 8) & 0xffff);                             \
        }                                                                                                              \
        return a;                                                                                                      \
    });                                                                                                                \
    static void check_##name(extents e) {                                                                              \
        size_t n = count_of(e), lines = n / e.length;                                                                  \
        name *twin = take_block(n * size), *results = take_block(lines * size), *x = random_array(n * size, twin);     \
        name init = {{0x0305}}, *running = SCRATCH(name, e.width);                                                     \
        OK(reduce_along_p(twin, as_shape(e), par_y, results, init, join_##name, queue));                               \
        OK(exclusive_scan_along_p(twin, as_shape(e), par_y, twin, init, join_##name, queue));                          \
        const name *totals = fetch(results, lines * size), *scanned = fetch(twin, n * size);                           \
        for (size_t z = 0, i = 0; z < e.depth; z++) {                                                                  \
            for (size_t j = 0; j < e.width; j++) running[j] = init;                                                    \
            for (size_t y = 0; y < e.length; y++) {                                                                    \
                for (size_t j = 0; j < e.width; j++, i++) {                                                            \
                    check_element("the scan", e, i, &scanned[i], &running[j], size);                                   \
                    running[j] = join_##name(running[j], x[i]);                                                        \
                }                                                                                                      \
            }                                                                                                          \
            check_element("the totals", e, z, &totals[z * e.width], running, e.width * size);                          \
        }                                                                                                              \
    }
ACCUMULATOR(two_bytes, 2, uint16_t)
ACCUMULATOR(four_bytes, 4, uint32_t)
ACCUMULATOR(twelve_bytes, 12, uint32_t)
ACCUMULATOR(largest, 256, uint32_t)

#define KEYED(name, size)                                                                                              \
    PAR_CODE(typedef struct { uint32_t key[size / 4]; } name;);                                                        \
    PAR_FUNCTION(bool, less_##name, (const name *a, const name *b), { return a->key[0] >> 20 < b->key[0] >> 20; })
KEYED(small_key, 4);
KEYED(large_key, 384);
// clang-format on

GPU_TEST(two_bytes_join_in_order) { FOR_CASES(k, LENGTH(usual)) check_two_bytes(fitted(usual[k])); }
GPU_TEST(four_bytes_join_in_order) { FOR_CASES(k, LENGTH(usual)) check_four_bytes(fitted(usual[k])); }

GPU_TEST(large_accumulators_join_in_order) {
    const extents grids[] = {{1, 5, 3000}, {1, 20001, 2}, {100, 301, 1}};
    FOR_CASES(k, LENGTH(grids)) check_twelve_bytes(fitted(grids[k])), check_largest(fitted(grids[k]));
}

GPU_TEST(huge_grids_join_in_order) { FOR_CASES(k, LENGTH(huge)) check_four_bytes(fitted(huge[k])); }

/* Checks the positions of the first least keys, which are the top 12 bits of each element's first word. */
static void check_minima(extents e, const uint32_t *x, size_t words, const int *twin) {
    size_t lines = count_of(e) / e.length;
    const int *got = fetch(twin, lines * sizeof(int));
    for (size_t line = 0; line < lines; line++) {
        const uint32_t *first = x + (line / e.width * e.width * e.length + line % e.width) * words;
        int best = 0;
        for (int k = 1; k < (int)e.length; k++)
            if (first[(size_t)k * e.width * words] >> 20 < first[(size_t)best * e.width * words] >> 20) best = k;
        check_element("the minima", e, line, &got[line], &best, sizeof best);
    }
}

#define TRY_MINIMA(name, grid)                                                         \
    do {                                                                               \
        const extents e = fitted(grid);                                                \
        name *twin = take_block(count_of(e) * sizeof(name));                           \
        int *places = take_block(count_of(e) / e.length * sizeof(int));                \
        const uint32_t *x = random_array(count_of(e) * sizeof(name), twin);            \
        OK(min_element_along_p(twin, as_shape(e), par_y, less_##name, places, queue)); \
        check_minima(e, x, sizeof(name) / sizeof *x, places);                          \
    } while (0)

GPU_TEST(minima_are_the_first_of_their_ties) {
    const extents of_large[] = {{1, 7, 300}, {1, 9001, 2}, {50, 300, 1}};
    FOR_CASES(k, LENGTH(usual)) TRY_MINIMA(small_key, usual[k]);
    FOR_CASES(k, LENGTH(of_large)) TRY_MINIMA(large_key, of_large[k]);
    TRY_MINIMA(small_key, huge[0]);
}

GPU_TEST(bytes_add_up_in_wider_accumulators) {
    FOR_CASES(k, LENGTH(usual)) {
        const extents e = fitted(usual[k]);
        size_t n = count_of(e), lines = n / e.length;
        uint8_t *twin = take_block(n), *x = random_array(n, twin);
        uint64_t *results = take_block(lines * sizeof *results), *sums = SCRATCH(uint64_t, lines);
        OK(reduce_along_p(twin, as_shape(e), par_y, results, 0, par_plus, queue));
        OK(inclusive_scan_along_p(twin, as_shape(e), par_y, twin, par_plus, queue));
        memset(sums, 0, lines * sizeof *sums);
        for (size_t i = 0; i < n; i++) x[i] = (uint8_t)(sums[i / e.width / e.length * e.width + i % e.width] += x[i]);
        check_element("the totals", e, 0, fetch(results, lines * sizeof *sums), sums, lines * sizeof *sums);
        check_element("the scan", e, 0, fetch(twin, n), x, n);
    }
}

/* Numbers that have no NaN and no -0 among them go through networks, and long lines of bytes are counted. */
#define SORTS(T)                                                                              \
    static int rising_##T(const void *a, const void *b) {                                     \
        return (*(const T *)a > *(const T *)b) - (*(const T *)a < *(const T *)b);             \
    }                                                                                         \
    static int falling_##T(const void *a, const void *b) { return rising_##T(b, a); }         \
    GPU_TEST(lines_of_##T##_are_sorted) {                                                     \
        const size_t lengths[] = {2, 16, 21, 1000, 8192, 30011};                              \
        FOR_CASES(k, 2 * LENGTH(lengths)) {                                                   \
            const extents e = fitted((extents){1, lengths[k / 2], 1000000 / lengths[k / 2]}); \
            size_t n = count_of(e);                                                           \
            T *twin = take_block(n * sizeof(T)), *x = SCRATCH(T, n);                          \
            for (size_t i = 0; i < n; i++) x[i] = (T)((int)random_below(2000) - 1000);        \
            copy_bytes(twin, x, n * sizeof(T));                                               \
            OK(k % 2 ? sort_along_p(twin, as_shape(e), par_y, par_greater, queue)             \
                     : sort_along_p(twin, as_shape(e), par_y, queue));                        \
            for (size_t i = 0; i < n; i += e.length)                                          \
                qsort(x + i, e.length, sizeof(T), k % 2 ? falling_##T : rising_##T);          \
            check_element("the sort", e, 0, fetch(twin, n * sizeof(T)), x, n * sizeof(T));    \
        }                                                                                     \
    }
SORTS(int8_t)
SORTS(uint8_t)
SORTS(float)
SORTS(int64_t)

/* So many tiles, in such long lines, that a kernel of its own finds their cuts. */
GPU_TEST(huge_lines_are_sorted_stably) {
    const extents e = fitted((extents){1, 3000001, 15});
    size_t n = count_of(e), *counts = SCRATCH(size_t, 1 << 12);
    small_key *twin = take_block(n * sizeof *twin);
    uint32_t *x = random_array(n * sizeof *x, twin), *sorted = SCRATCH(uint32_t, n);
    OK(sort_along_p(twin, as_shape(e), par_y, less_small_key, queue));
    for (size_t first = 0; first < n; first += e.length) {
        memset(counts, 0, sizeof *counts << 12);
        for (size_t i = first; i < first + e.length; i++) counts[x[i] >> 20]++;
        for (size_t key = 0, end = first; key < 1 << 12; key++) end += counts[key], counts[key] = end;
        for (size_t i = first + e.length; i-- > first;) sorted[--counts[x[i] >> 20]] = x[i];
    }
    check_element("the sort", e, 0, fetch(twin, n * sizeof *twin), sorted, n * sizeof *twin);
}
