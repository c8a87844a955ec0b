/* How do several ranks compare with one process that has all their cores?
 *
 *     mpirun -n 4 --bind-to none bench-ranks [backend [log2 of the elements]]
 *
 * Rank 0 runs each call alone on the whole range while the others sleep, and then all run it on their parts. The two
 * results must be the same. */
#include "measure.h"

#include <malloc.h>
#include <parallel_mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SAMPLES = 5, PLANE_EDGE = 512, SMALL_CALLS = 1000 };

static int rank, ranks;

/* One contender's arrays, of 4-byte elements. */
typedef struct {
    par_queue *queue;
    size_t n;
    void *in, *out;
    double sum;
} work;

PAR_FUNCTION(uint32_t, random_key, (uint64_t i, uint64_t mask), { return (uint32_t)(par_random_bits(i, 1) & mask); });
PAR_FUNCTION(uint64_t, fingerprint, (uint32_t x, uint64_t i), { return (x + UINT64_C(1)) * (2 * i + 1); });
PAR_FUNCTION(float, seven_points, (const float *at, ptrdiff_t row, ptrdiff_t plane), { return at[-1] + at[1] + at[-row] + at[row] + at[-plane] + at[plane] - 6 * at[0];
});

static void random_floats(work *w) { generate_p((float *)w->in, w->n, par_bind(par_random_uniformf, 1), w->queue); }
static void random_keys(work *w) { generate_p((uint32_t *)w->in, w->n, par_bind(random_key, UINT32_MAX), w->queue); }
static void equal_keys(work *w) { fill_p((uint32_t *)w->in, w->n, 7, w->queue); }
static void copy_in(work *w) { copy_p((uint32_t *)w->in, w->n, (uint32_t *)w->out, w->queue); }

static void sum(work *w) {
    float total;
    reduce_p((float *)w->in, w->n, 0, par_plus, &total, w->queue);
    w->sum = total;
}

static void scan(work *w) { inclusive_scan_p((uint32_t *)w->in, w->n, (uint32_t *)w->out, par_plus, w->queue); }
static void sort(work *w) { sort_p((uint32_t *)w->out, w->n, w->queue); }
static void sort_pairs(work *w) {
    sort_by_key_p((uint32_t *)w->out, w->n / 2, (uint32_t *)w->out + w->n / 2, w->queue);
}

static void stencil(work *w) {
    transform_p(par_around((float *)w->in, 1, PAR_EDGE_CLAMP),
                par_shape(PLANE_EDGE, PLANE_EDGE, w->n / PLANE_EDGE / PLANE_EDGE), (float *)w->out,
                par_bind(seven_points, par_row, par_plane), w->queue);
}

typedef struct {
    const char *name;
    void (*fill)(work *), (*reset)(work *), (*run)(work *);
    double target;
} row;

/* A rank that waits in MPI would take a core from the one that is being timed. */
static void sleep_until_all_are_here(void) {
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int done; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done;)
        nanosleep(&(struct timespec){0, 2000000}, NULL);
}

static double largest(double own, MPI_Comm comm) {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_MAX, comm);
    return own;
}

/* Every rank must make as many calls, so their number is fixed. The first is a warm-up. */
static double median_seconds(const row *r, work *w, MPI_Comm comm, uint64_t *result) {
    double seconds[1 + SAMPLES];
    r->fill(w);
    copy_in(w);
    for (int k = 0; k <= SAMPLES; k++) {
        if (r->reset) r->reset(w);
        MPI_Barrier(comm);
        double start = bench_seconds();
        r->run(w);
        seconds[k] = largest(bench_seconds() - start, comm);
    }
    reduce_p(par_map(fingerprint, (uint32_t *)w->out, par_index), w->n, 0, par_plus, result, w->queue);
    sort_p(seconds + 1, SAMPLES, USING_SERIAL);
    return seconds[1 + SAMPLES / 2];
}

static bool compare(const row *r, work *alone, work *together) {
    uint64_t results[2] = {0};
    double one = rank == 0 ? median_seconds(r, alone, MPI_COMM_SELF, &results[0]) : 0;
    sleep_until_all_are_here();
    double all = median_seconds(r, together, MPI_COMM_WORLD, &results[1]);
    if (rank) return true;
    bool same = results[0] == results[1] && alone->sum == together->sum;
    printf("%-28s %10s alone %10s on ranks %6.2f   target %.1f %s\n", r->name, bench_time_text(one).text,
           bench_time_text(all).text, one / all, r->target,
           !same                    ? "FAILED"
           : one / all >= r->target ? "met"
                                    : "MISSED");
    return same;
}

static double resident_bytes(const char *field) {
    char line[256];
    double kib = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (!strncmp(line, field, strlen(field))) kib = strtod(line + strlen(field), NULL);
    if (status) fclose(status);
    return kib * 1024;
}

/* The part itself, and the growth of peak resident memory. */
static void weigh(const row *r, work *w) {
    r->fill(w);
    copy_in(w);
    par_trim();
    malloc_trim(0);
    FILE *peak = fopen("/proc/self/clear_refs", "w");
    if (peak) fputs("5", peak), fclose(peak);
    double before = resident_bytes("VmRSS:");
    r->run(w);
    double parts = largest(1 + (resident_bytes("VmHWM:") - before) / (4.0 * (double)w->n), MPI_COMM_WORLD);
    if (rank == 0)
        printf("%-28s %.2f times a rank's part   target %.1f %s\n", r->name, parts, r->target,
               parts <= r->target ? "met" : "MISSED");
}

static void small_fill(work *w) { fill_p((float *)w->out, 1, 0, w->queue); }
static void small_sum(work *w) { reduce_p((float *)w->out, 1, 0, par_plus, (float *)w->in, w->queue); }

static void time_small_call(const char *name, void (*run)(work *), work *w) {
    run(w);
    double start = bench_seconds();
    for (int k = 0; k < SMALL_CALLS; k++) run(w);
    if (rank == 0) printf("%-28s %10s\n", name, bench_time_text((bench_seconds() - start) / SMALL_CALLS).text);
}

static void give_up(par_status status, const char *message, void *context) {
    (void)context;
    fprintf(stderr, "bench-ranks: %s\n", message);
    MPI_Abort(MPI_COMM_WORLD, status);
}

static void allocate(work *w, size_t n) {
    w->n = n;
    w->in = par_alloc(4 * n, w->queue), w->out = par_alloc(4 * n, w->queue);
}

static void release(work *w) {
    par_free(w->in), par_free(w->out);
    par_queue_destroy(w->queue);
}

int main(int argc, char **argv) {
    static const row timed[] = {
        {"sum", random_floats, NULL, sum, 0.9},
        {"inclusive scan", random_keys, NULL, scan, 0.6},
        {"7-point stencil", random_floats, NULL, stencil, 0.8},
        {"sort", random_keys, copy_in, sort, 0.4},
    };
    static const row weighed[] = {
        {"memory: sort", random_keys, NULL, sort, 3.5},
        {"memory: sort, equal keys", equal_keys, NULL, sort, 3.5},
        {"memory: sort of pairs", random_keys, NULL, sort_pairs, 3.5},
    };
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    par_set_error_handler(give_up, NULL);
    par_backend backend = USING_MULTI_CORE;
    if (argc > 1) par_backend_parse(argv[1], &backend);
    char *end = "";
    long power = argc > 2 ? strtol(argv[2], &end, 10) : 28;
    if (argc > 3 || *end || power < 18 || power > 40)
        give_up(PAR_ERROR_ARGUMENT, "the arguments are [backend [log2 of the elements, 18 to 40]]", NULL);

    const size_t plane = (size_t)PLANE_EDGE * PLANE_EDGE, planes = ((size_t)1 << power) / plane;
    work alone = {0}, together = {0};
    par_queue_create(&alone.queue, .backend = backend);
    par_mpi_queue_create(&together.queue, MPI_COMM_WORLD, .backend = backend);
    allocate(&alone, rank ? 0 : planes * plane);
    allocate(&together, (planes + (size_t)(ranks - 1 - rank)) / (size_t)ranks * plane);
    if (rank == 0) printf("2^%ld elements on %d ranks, %s\n", power, ranks, par_backend_name(backend));

    bool right = true;
    for (size_t k = 0; k < sizeof timed / sizeof *timed; k++) right &= compare(&timed[k], &alone, &together);
    if (planes >= (size_t)ranks) {
        for (size_t k = 0; k < sizeof weighed / sizeof *weighed && backend != USING_CUDA; k++)
            weigh(&weighed[k], &together);
        time_small_call("fill, one element each", small_fill, &together);
        time_small_call("sum, one element each", small_sum, &together);
    }
    release(&alone), release(&together);
    MPI_Finalize();
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
