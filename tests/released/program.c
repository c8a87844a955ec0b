/* Usage: program BACKEND
 * A program as it was built with a released header, in C or C++. It uses each struct that crosses into the library. */
#include <math.h>
#include <parallel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) require(condition, __LINE__)

static void require(bool holds, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed\n", __FILE__, line);
    exit(1);
}

enum { COUNT = 1003 };

PAR_CODE(typedef struct { int key; float weight; } record;);
PAR_FUNCTION(float, saxpy, (float x, float y, float a), { return a * x + y; });
PAR_FUNCTION(float, add, (float x, float y), { return x + y; });
PAR_FUNCTION(bool, by_key, (record a, record b), { return a.key < b.key; });
PAR_FUNCTION(float, slope, (const float *at, ptrdiff_t row), { return at[1] - at[0] + (float)(row * 0); });
PAR_FUNCTION(void, tally, (int key, int *bins), { par_atomic_add(&bins[key % 2], 1); });

static float x[COUNT], y[COUNT];
static record records[COUNT];

static void functions(par_queue *queue) {
    REQUIRE(!iota_p(x, COUNT, 0, queue) && !fill_p(y, y + COUNT, 1, queue));
    REQUIRE(!transform_p(x, COUNT, y, y, par_bind(saxpy, 2), queue));
    REQUIRE(!inclusive_scan_p(y, COUNT, y, add, queue));
    REQUIRE(!transform_p(y, COUNT, y, sqrtf, queue));
    for (int i = 0; i < COUNT; i++) REQUIRE(y[i] == (float)(i + 1));
    REQUIRE(!stencil_p(x, COUNT, 1, y, 1, PAR_EDGE_WRAP, slope, queue));
    REQUIRE(y[0] == 1 && y[COUNT - 1] == 1 - COUNT);

    REQUIRE(!transform_p(par_index, COUNT, par_field(records, key), par_negate, queue));
    REQUIRE(!copy_p(x, COUNT, par_field(records, weight), queue) && !sort_p(records, COUNT, by_key, queue));
    for (int i = 0; i < COUNT; i++) REQUIRE(records[i].weight == (float)(COUNT - 1 - i));

    int bins[2] = {0, 0};
    REQUIRE(!for_each_p(par_index, COUNT, par_bind(tally, par_table(bins, 2)), queue));
    REQUIRE(bins[0] == 502 && bins[1] == 501);
}

static void kept_views(par_queue *queue) {
    float scale = 3, sum = 0;
    par_functor scaled = par_keep(par_bind(saxpy, par_scalar(&scale)));
    par_view views[] = {par_keep(par_map(scaled, par_stride(x, 2), par_rect(x, 2, 10))), par_each(x)};
    par_release(scaled);
    REQUIRE(!reduce_p(views[0], 4, 0, par_plus, &sum, queue) && sum == 3 * (0 + 2 + 4 + 6) + (0 + 1 + 10 + 11));
    REQUIRE(!reduce_p(views[1], 4, 0, par_plus, &sum, queue) && sum == 6);
    par_release(views[0]);
}

/* The library must not take what follows the options, their padding included, for options of a later version. */
static void options_end_where_they_did(par_backend backend) {
    par_queue_options *options = (par_queue_options *)malloc(sizeof *options);
    REQUIRE(options != NULL);
    memset(options, 0xFF, sizeof *options);
    memset(options, 0, offsetof(par_queue_options, end_));
    options->backend = backend, options->device = -1;
    par_queue *queue;
    REQUIRE(!par_call_queue_create(PAR_HERE_, &queue, options));
    free(options);
    REQUIRE(!fill_p(y, COUNT, 5, queue) && y[COUNT - 1] == 5 && !par_queue_destroy(queue));
}

int main(int argc, char **argv) {
    par_backend backend = USING_AUTO;
    REQUIRE(PAR_ABI_VERSION_ == 1 && argc == 2 && !par_backend_parse(argv[1], &backend));
    if (!par_backend_available(backend)) return 77;

    par_queue *queue;
    REQUIRE(!par_queue_create(&queue, .backend = backend, .threads = 2, .no_fallback = true));
    functions(queue);
    kept_views(queue);
    REQUIRE(par_last_backend() == backend);
    par_set_error_handler(NULL, NULL);
    REQUIRE(fill_p(x, -1, 0, queue) == PAR_ERROR_ARGUMENT && strstr(par_last_error(), "program.c"));
    REQUIRE(!par_queue_wait(queue) && !par_queue_destroy(queue));
    options_end_where_they_did(backend);
    return 0;
}
