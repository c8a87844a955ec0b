/* Well-known jobs, each put together from a few calls, as a test that the algorithms and views compose. */
#include "support/harness.h"

#define RECIPE_SIZE fit(20011)

TEST(run_length_encoding) {
    size_t n = RECIPE_SIZE, runs, wanted = 0;
    int *text = random_runs(n, 5), *letters = NEW(int, n), *lengths = NEW(int, n);

    RUN(reduce_by_key_p(TWIN(text), n, 1, TWIN(letters), TWIN(lengths), par_plus, &runs, queue));

    for (size_t i = 0; i < n; i++) {
        if (i == 0 || text[i] != text[i - 1]) letters[wanted] = text[i], lengths[wanted++] = 0;
        lengths[wanted - 1]++;
    }
    EQUAL(runs, wanted);
    VERIFY();
}

/* Runs may be empty. */
TEST(run_length_decoding) {
    size_t runs = RECIPE_SIZE / 4, n = 0;
    int *letters = random_ints(runs, 26), *lengths = random_ints(runs + 1, 9), *starts = NEW(int, runs + 1);
    for (size_t r = 0; r < runs; r++) n += (size_t)lengths[r];
    int *text = NEW(int, n);

    RUN(exclusive_scan_p(TWIN(lengths), runs + 1, TWIN(starts), 0, par_plus, queue));
    OK(copy_p(par_gather(TWIN(letters), runs, par_segment(TWIN(starts), runs)), n, TWIN(text), queue));

    starts[0] = 0;
    for (int r = 0, i = 0; r < (int)runs; starts[++r] = i)
        for (int k = 0; k < lengths[r]; k++) text[i++] = letters[r];
    VERIFY();
}

TEST(summed_area_table) {
    size_t width = 131, height = RECIPE_SIZE / width + 1, n = width * height;
    int *image = random_ints(n, 256), *table = NEW(int, n);

    RUN(inclusive_scan_along_p(TWIN(image), par_shape(width, height), par_x, TWIN(table), par_plus, queue));
    OK(inclusive_scan_along_p(TWIN(table), par_shape(width, height), par_y, TWIN(table), par_plus, queue));

    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            size_t i = y * width + x;
            table[i] =
                image[i] + (x ? table[i - 1] : 0) + (y ? table[i - width] : 0) - (x && y ? table[i - width - 1] : 0);
        }
    VERIFY();
}

/* The products make a volume that is never stored. */
TEST(matrix_product) {
    enum { M = 23, K = 37, N = 19 };
    int *a = random_ints(M * K, 100), *b = random_ints(K * N, 100), *c = NEW(int, M *N);

    RUN(reduce_along_p(par_map(par_multiplies, par_strides(TWIN(a), 0, 1, K), par_strides(TWIN(b), 1, N, 0)),
                       par_shape(N, K, M), par_y, TWIN(c), 0, par_plus, queue));

    memset(c, 0, M * N * sizeof *c);
    for (int i = 0; i < M * N; i++)
        for (int k = 0; k < K; k++) c[i] += a[i / N * K + k] * b[k * N + i % N];
    VERIFY();
}

PAR_FUNCTION(int, distance, (int a, int b), { return abs(a - b); });

/* The step of k-means that gives each point its centre, over a matrix of distances that is never stored. */
TEST(nearest_centres) {
    enum { CENTRES = 12 };
    size_t n = RECIPE_SIZE;
    int *points = random_ints(n, 1000), *centres = random_ints(CENTRES, 1000), *nearest = NEW(int, n);

    RUN(min_element_along_p(par_map(distance, par_strides(TWIN(centres), 1, 0), par_strides(TWIN(points), 0, 1)),
                            par_shape(CENTRES, n), par_x, TWIN(nearest), queue));

    for (size_t i = 0; i < n; i++) {
        nearest[i] = 0;
        for (int c = 1; c < CENTRES; c++)
            if (distance(centres[c], points[i]) < distance(centres[nearest[i]], points[i])) nearest[i] = c;
    }
    VERIFY();
}

PAR_CODE(typedef struct { float x, y; } vertex;);
PAR_FUNCTION(bool, vertex_before, (vertex a, vertex b), { return a.x < b.x || (a.x == b.x && a.y < b.y); });
PAR_FUNCTION(bool, same_vertex, (vertex a, vertex b), { return a.x == b.x && a.y == b.y; });

/* Turns a strip of triangles, each with its own corners, into shared vertices and indices. */
TEST(welding_vertices) {
    size_t squares = RECIPE_SIZE / 6 + 1, n = 6 * squares, count;
    vertex *corners = NEW(vertex, n), *vertices = NEW(vertex, n);
    int *indices = NEW(int, n), *wanted = SCRATCH(int, n);
    for (size_t i = 0; i < n; i++) {
        static const int across[] = {0, 1, 0, 1, 1, 0}, up[] = {0, 0, 1, 0, 1, 1};
        int x = (int)(squares - 1 - i / 6) + across[i % 6], y = up[i % 6];
        corners[i] = (vertex){(float)x, (float)y};
        wanted[i] = 2 * x + y;
    }

    RUN(copy_p(TWIN(corners), n, TWIN(vertices), queue));
    OK(sort_p(TWIN(vertices), n, vertex_before, queue));
    OK(unique_p(TWIN(vertices), n, same_vertex, &count, queue));
    OK(lower_bound_p(TWIN(vertices), count, TWIN(corners), n, TWIN(indices), vertex_before, queue));

    EQUAL(count, 2 * squares + 2);
    FETCH(vertices, n);
    for (size_t i = 0; i < n; i++) indices[i] = wanted[i], vertices[wanted[i]] = corners[i];
    VERIFY();
}

/* The order of the rows of three columns. */
TEST(lexicographic_sort) {
    size_t n = RECIPE_SIZE;
    int *columns[] = {random_ints(n, 10), random_ints(n, 10), random_ints(n, 10)}, *order = NEW(int, n);

    RUN(argsort_p(par_zip(TWIN(columns[0]), TWIN(columns[1]), TWIN(columns[2])), n, TWIN(order), queue));

    for (int digits = 0, *next = order; digits < 1000; digits++)
        for (int i = 0; i < (int)n; i++)
            if (100 * columns[0][i] + 10 * columns[1][i] + columns[2][i] == digits) *next++ = i;
    VERIFY();
}

PAR_FUNCTION(double, mean, (int64_t after, int64_t before, int window), { return (double)(after - before) / window; });

/* Differences of running sums cost the same for any window, where a stencil's radius is limited. */
TEST(moving_average) {
    int window = 100;
    size_t averages = RECIPE_SIZE, n = averages + (size_t)window - 1;
    int *x = random_ints(n, INT_MAX);
    int64_t *sums = NEW(int64_t, n + 1);
    double *means = NEW(double, averages);

    RUN(fill_p(TWIN(sums), 1, 0, queue));
    OK(inclusive_scan_p(TWIN(x), n, TWIN(sums) + 1, par_plus, queue));
    OK(transform_p(TWIN(sums) + window, averages, TWIN(sums), TWIN(means), par_bind(mean, window), queue));

    for (size_t i = 0; i < averages; i++) {
        double sum = 0;
        for (int k = 0; k < window; k++) sum += x[i + (size_t)k];
        means[i] = sum / window;
    }
    FETCH(sums, n + 1);
    VERIFY();
}

TEST(mode) {
    enum { BOUND = 1000 };
    size_t n = RECIPE_SIZE, different, commonest;
    int *x = random_ints(n, BOUND), *values = NEW(int, n), *counts = NEW(int, n), mode;

    RUN(sort_p(TWIN(x), n, queue));
    OK(reduce_by_key_p(TWIN(x), n, 1, TWIN(values), TWIN(counts), par_plus, &different, queue));
    OK(max_element_p(TWIN(counts), different, &commonest, queue));
    OK(copy_p(TWIN(values) + commonest, 1, &mode, queue));

    int tally[BOUND] = {0}, wanted = 0;
    for (size_t i = 0; i < n; i++) tally[x[i]]++;
    for (int value = 0; value < BOUND; value++)
        if (tally[value] > tally[wanted]) wanted = value;
    EQUAL(mode, wanted);
}

typedef struct {
    int *indices;
    float *values;
    size_t count;
} sparse_vector;

static sparse_vector new_sparse_vector(size_t room) { return (sparse_vector){NEW(int, room), NEW(float, room), 0}; }

static void append(sparse_vector *v, size_t index, float value) {
    v->indices[v->count] = (int)index;
    v->values[v->count++] = value;
}

TEST(sparse_vector_sum) {
    size_t n = RECIPE_SIZE, count;
    sparse_vector a = new_sparse_vector(n), b = new_sparse_vector(n), both = new_sparse_vector(2 * n),
                  sum = new_sparse_vector(n);
    int *dense_a = random_ints(n, 3), *dense_b = random_ints(n, 2);
    for (size_t i = 0; i < n; i++) {
        if (dense_a[i]) append(&a, i, (float)dense_a[i]);
        if (dense_b[i]) append(&b, i, (float)i);
    }

    RUN(merge_by_key_p(TWIN(a.indices), a.count, TWIN(b.indices), b.count, TWIN(a.values), TWIN(b.values),
                       TWIN(both.indices), TWIN(both.values), queue));
    OK(reduce_by_key_p(TWIN(both.indices), a.count + b.count, TWIN(both.values), TWIN(sum.indices), TWIN(sum.values),
                       par_plus, &count, queue));

    for (size_t i = 0; i < n; i++)
        if (dense_a[i] || dense_b[i]) append(&sum, i, (float)dense_a[i] + (dense_b[i] ? (float)i : 0));
    EQUAL(count, sum.count);
    FETCH(both.indices, 2 * n);
    FETCH(both.values, 2 * n);
    VERIFY();
}
